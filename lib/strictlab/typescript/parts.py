"""Turn a graph of wires into expressions, with a constant for each part that is shared, recursive or deep."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import chain

from strictlab.codec.wires import Wire
from strictlab.schema.graphs import DepthFirst

_DEEPEST = 6

Writer = Callable[[Wire, "Parts"], str]


class Parts:
    def __init__(self, roots: Iterable[Wire]) -> None:
        roots = list(roots)
        graph = DepthFirst(roots, Wire.parts)
        self._uses = Counter([*roots, *chain.from_iterable(graph.edges.values())])
        self._named: list[tuple[Writer, Wire]] = []
        self._numbers: dict[tuple[Writer, Wire], int] = {}
        self._written = 0
        self._depth = 0

    def code(self, write: Writer, wire: Wire) -> str:
        if wire.links() and (self._uses[wire] > 1 or self._depth >= _DEEPEST):
            return self.name(write, wire)
        self._depth += 1
        code = write(wire, self)
        self._depth -= 1
        return code

    def name(self, write: Writer, wire: Wire) -> str:
        if (write, wire) not in self._numbers:
            self._named.append((write, wire))
            self._numbers[write, wire] = len(self._named)
        name = self._name_of(write, wire)
        # Constants are declared last first, so one with a lower number is not yet set when this is evaluated.
        return name if self._numbers[write, wire] > self._written else f"(wire, at) => {name}(wire, at)"

    def constants(self) -> list[str]:
        """Call this last. Writing one constant can name more."""
        declarations = []
        for write, wire in self._named:
            self._written += 1
            declarations.append(f"const {self._name_of(write, wire)}: Step = {write(wire, self)};")
        return declarations[::-1]

    def _name_of(self, write: Writer, wire: Wire) -> str:
        label = re.sub(r"[^A-Za-z0-9]", "", wire.name or "")[:30]
        return f"{write.__name__}{label[:1].upper()}{label[1:]}_{self._numbers[write, wire]}"
