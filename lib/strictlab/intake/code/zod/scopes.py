"""Which declaration a name refers to."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from strictlab.intake.code.zod.syntax import part, parts, unquoted, word
from strictlab.intake.code.zod.values import Lazy, Library

_NAMED = {"function_declaration", "enum_declaration", "class_declaration"}
_INSIDE = {"pair_pattern": "value", "assignment_pattern": "left", "object_assignment_pattern": "left"}
_INSIDE |= {"required_parameter": "pattern", "optional_parameter": "pattern"}


@dataclass(eq=False)
class ZodBinding:
    name: Node
    scope: "ZodScope"
    code: Node | None = None
    """What gives its value. An import and a parameter have none."""
    key: str | None = None
    """The member of that value that it takes, as in `const { key } = code`."""
    value: Lazy | None = None
    library: Library | None = None
    looks_like_zod: bool | None = None
    looks_like_shape: bool | None = None


@dataclass(eq=False)
class ZodScope:
    outer: "ZodScope | None" = None
    names: dict[str, ZodBinding] = field(default_factory=dict)

    def find(self, name: str) -> ZodBinding | None:
        scope: ZodScope | None = self
        while scope is not None:
            if name in scope.names:
                return scope.names[name]
            scope = scope.outer
        return None

    def hide(self, pattern: Node) -> None:
        """Bind a pattern's names to values that are not known."""
        for name in _names_in(pattern):
            self.names[word(name)] = ZodBinding(name, self)

    def declare(self, statements: list[Node]) -> None:
        for each in statements:
            statement = each.child_by_field_name("declaration") or each
            if statement.type == "import_statement":
                self._import(statement)
            elif statement.type in _NAMED:
                name = part(statement, "name")
                self.names[word(name)] = ZodBinding(name, self, statement)
            elif statement.type in ("lexical_declaration", "variable_declaration"):
                for declarator in parts(statement):
                    self._variable(declarator)

    def _variable(self, declarator: Node) -> None:
        pattern, code = declarator.child_by_field_name("name"), declarator.child_by_field_name("value")
        if pattern is None:
            return
        if pattern.type == "identifier":
            # A name that is declared twice has no one value.
            self.names[word(pattern)] = ZodBinding(pattern, self, None if word(pattern) in self.names else code)
            return
        self.hide(pattern)
        for member in parts(pattern):
            if member.type == "shorthand_property_identifier_pattern":
                self.names[word(member)] = ZodBinding(member, self, code, word(member))
            elif member.type == "pair_pattern" and part(member, "value").type == "identifier":
                name = part(member, "value")
                self.names[word(name)] = ZodBinding(name, self, code, word(part(member, "key")))

    def _import(self, statement: Node) -> None:
        is_zod = is_zod_module(unquoted(statement.child_by_field_name("source")))
        pending = parts(statement)
        while pending:
            node = pending.pop()
            if node.type == "import_specifier":
                name = node.child_by_field_name("alias") or part(node, "name")
                original = word(part(node, "name"))
                # Frameworks pass Zod on under its usual name.
                library = Library().member(original) if is_zod or original == "z" else None
                self.names[word(name)] = ZodBinding(name, self, library=library)
            elif node.type == "identifier":
                library = Library() if is_zod or word(node) == "z" else None
                self.names[word(node)] = ZodBinding(node, self, library=library)
            else:
                pending.extend(parts(node))


def is_zod_module(name: str) -> bool:
    return any(each.partition("@")[0] == "zod" for each in name.removeprefix("npm:").split("/")) and name[0] != "."


def _names_in(pattern: Node) -> Iterator[Node]:
    pending = [pattern]
    while pending:
        node = pending.pop()
        if node.type in ("identifier", "shorthand_property_identifier_pattern"):
            yield node
        elif node.type in _INSIDE:
            pending.extend(node.children_by_field_name(_INSIDE[node.type]))
        else:
            pending.extend(parts(node))
