"""One pass over the tree, for the scope of each expression and the names whose values change."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from strictlab import limits
from strictlab.intake.code.zod.scopes import ZodBinding, ZodScope
from strictlab.intake.code.zod.syntax import FUNCTIONS, ZodSource, bare, parts, unquoted, word

_BLOCKS = {"program", "statement_block", "switch_case", "switch_default", "for_statement"}
_BINDERS = FUNCTIONS | {"for_in_statement", "catch_clause", "generator_function", "generator_function_declaration"}
_WANTED = {"variable_declarator", "call_expression", "object", "ERROR"}
_MUTATORS = set("push pop shift unshift splice sort reverse fill copyWithin".split())
_NAMERS = {"variable_declarator": "name", "pair": "key", "public_field_definition": "name"}
_NAMERS |= {"labeled_statement": "label", "function_declaration": "name"}


class ScopedNode(NamedTuple):
    node: Node
    scope: ZodScope
    name: str
    """Of the nearest constant or property around it."""
    outer: "ScopedNode | None"
    is_broken: bool = False
    """Whether it is in, or right before, text that does not parse, so that part of it may be lost."""


def survey(source: ZodSource) -> tuple[list[ScopedNode], set[int]]:
    """The places where a schema may be, in order, and the nodes that declare names whose values change."""
    places: list[ScopedNode] = []
    changed: set[int] = set()
    pending = [(ScopedNode(source.root, ZodScope(), "", None), 0)]
    while pending:
        place, scopes = pending.pop()
        node, scope = place.node, _scope_in(place.node, place.scope)
        scopes += scope is not place.scope
        if scopes > limits.NESTING.maximum:
            raise source.error(source.span(node), limits.NESTING.breach)
        if node.type in _WANTED:
            places.append(place)
        for changed_name in (*_changed_by(node), *_handed_over(node, scope)):
            _note_change(scope.find(changed_name), changed)
        name = _name_given_by(node) or place.name
        is_before_error = False
        for child in reversed(parts(node)):
            if child.named_child_count or child.is_error:
                pending.append((ScopedNode(child, scope, name, place, is_before_error or node.is_error), scopes))
            is_before_error = child.is_error and word(child).startswith((".", "?."))
    return places, changed


def _note_change(binding: ZodBinding | None, changed: set[int]) -> None:
    """A change through an alias is one to the value that it names."""
    while binding is not None and binding.name.id not in changed:
        changed.add(binding.name.id)
        is_alias = binding.code is not None and binding.code.type == "identifier"
        binding = binding.scope.find(word(binding.code)) if is_alias else None


def _name_given_by(node: Node) -> str:
    namer = node.child_by_field_name(_NAMERS[node.type]) if node.type in _NAMERS else None
    if namer is not None and namer.type in ("identifier", "property_identifier", "string", "statement_identifier"):
        return unquoted(namer)
    return ""


def _scope_in(node: Node, outer: ZodScope) -> ZodScope:
    if node.type in _BLOCKS or node.is_error:
        scope = ZodScope(outer)
        scope.declare([each for each in parts(node) if not each.is_error])
        return scope
    if node.type in _BINDERS:
        scope = ZodScope(outer)
        for field in ("parameters", "parameter", "left"):
            for pattern in node.children_by_field_name(field):
                scope.hide(pattern)
        return scope
    return outer


def _handed_over(node: Node, scope: ZodScope) -> Iterator[str]:
    """A function whose result is thrown away is called for its effect, which may be on a list or an object."""
    if node.type != "expression_statement":
        return
    call = node.children[0].children[-1] if node.children[0].type == "await_expression" else node.children[0]
    if call.type == "call_expression" and call.children[0].type == "identifier":
        for argument in parts(call.children[-1]):
            binding = scope.find(word(argument)) if argument.type == "identifier" else None
            if binding and binding.code and binding.code.type in ("array", "object"):
                yield word(argument)


def _changed_by(node: Node) -> Iterator[str]:
    targets: list[Node] = []
    if node.type in ("assignment_expression", "augmented_assignment_expression"):
        targets = node.children_by_field_name("left")
    elif node.type == "update_expression" or (node.type == "unary_expression" and node.children[0].type == "delete"):
        targets = node.children_by_field_name("argument")
    elif node.type == "call_expression":
        callee = node.children[0]
        method = word(callee.child_by_field_name("property"))
        if method in _MUTATORS:
            targets = [callee]
        elif method in ("assign", "defineProperty"):
            targets = parts(node.children[-1])[:1]
    while targets:
        target = bare(targets.pop())
        if target.type in ("identifier", "shorthand_property_identifier_pattern"):
            yield word(target)
        elif target.type.endswith("_pattern"):
            targets += parts(target)
        else:
            targets += target.children_by_field_name("object")
