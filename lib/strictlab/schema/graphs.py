"""Graph helpers that use no recursion, since chains of references can be long."""

from collections.abc import Callable, Hashable, Iterable
from typing import Generic, TypeVar

Vertex = TypeVar("Vertex", bound=Hashable)


class DepthFirst(Generic[Vertex]):
    """A depth-first search. `finished` numbers each vertex after all that it leads to, loops aside."""

    def __init__(self, roots: Iterable[Vertex], successors: Callable[[Vertex], Iterable[Vertex]]) -> None:
        self.finished: dict[Vertex, int] = {}
        self.edges: dict[Vertex, list[Vertex]] = {}
        self.back_edges: list[tuple[Vertex, Vertex]] = []
        for root in roots:
            if root not in self.edges:
                self._explore(root, successors)

    def _explore(self, root: Vertex, successors: Callable[[Vertex], Iterable[Vertex]]) -> None:
        edges, finished = self.edges, self.finished
        edges[root] = list(successors(root))
        stack = [(root, iter(edges[root]))]
        while stack:
            vertex, pending = stack[-1]
            for following in pending:
                if following not in edges:
                    edges[following] = list(successors(following))
                    stack.append((following, iter(edges[following])))
                    break
                if following not in finished:
                    self.back_edges.append((vertex, following))
            else:
                finished[vertex] = len(finished)
                stack.pop()

    def leading_to(self, goals: Iterable[Vertex]) -> set[Vertex]:
        """The goals, and every vertex with a path to one."""
        found = set(goals)
        if not found:
            return found
        sources: dict[Vertex, list[Vertex]] = {}
        for vertex, targets in self.edges.items():
            for target in targets:
                sources.setdefault(target, []).append(vertex)
        return set(DepthFirst(found, lambda vertex: sources.get(vertex, ())).finished)

    def leading_to_a_loop(self) -> set[Vertex]:
        return self.leading_to(source for source, _ in self.back_edges)
