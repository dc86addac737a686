"""Works out what an expression stands for from its syntax alone. Any syntax that is not listed here is refused."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from tree_sitter import Node

from strictlab import limits
from strictlab.intake.code.zod import builders, javascript, primitives
from strictlab.intake.code.zod.primitives import UNDEFINED, Unknown, as_text, in_order, is_number, is_truthy, number
from strictlab.intake.code.zod.scopes import ZodBinding, ZodScope, is_zod_module
from strictlab.intake.code.zod.syntax import FUNCTIONS, ZodSource, bare, part, parts, unescape, word
from strictlab.intake.code.zod.values import Lazy, Library, Members, Regex, Type, ZodCall, ZodFunction, expect, known

_WORDS = {"true": True, "false": False, "null": None, "undefined": UNDEFINED}


class Evaluator:
    def __init__(self, source: ZodSource, changed: set[int]) -> None:
        self.source = source
        self._changed = changed
        """The nodes that declare names whose values the code changes later."""
        self.visited: set[int] = set()
        self.readers: dict[int, set[int]] = {}
        """By the node that declares a name, the offsets at which it was read."""
        self._depth = 0

    def _lazy(self, node: Node, scope: ZodScope) -> Lazy:
        return Lazy(self.source.span(node), partial(self.value, node, scope))

    def value(self, node: Node, scope: ZodScope) -> Any:
        span = self.source.span(node)
        self.source.spend(1, span)
        if node.has_error and node.type not in FUNCTIONS:
            raise self.source.broken(node)
        if self._depth > limits.NESTING.maximum:
            raise self.source.error(span, limits.NESTING.breach, "Check that no constant is built from itself.")
        node = bare(node)
        self.visited.add(node.id)
        if node.type in _WORDS:
            return _WORDS[node.type]
        self._depth += 1
        try:
            if node.type not in _SYNTAX:
                raise Unknown
            result = _SYNTAX[node.type](self, node, scope)
        except Unknown:
            raise self.source.unknown(node) from None
        finally:
            self._depth -= 1
        self.source.spend(_weight(result), span)
        return result

    def bound(self, binding: ZodBinding) -> Any:
        if binding.name.id in self._changed:
            raise Unknown
        if binding.value is None and binding.code is not None:
            binding.value = self._lazy(binding.code, binding.scope)
        if binding.value is None:
            return expect(binding.library, Library)
        value = binding.value.get()
        return value if binding.key is None else self._member_of(value, binding.key)

    def _name(self, node: Node, scope: ZodScope) -> Any:
        name, span = word(node), self.source.span(node)
        binding = scope.find(name)
        if binding is not None:
            self.readers.setdefault(binding.name.id, set()).add(span.start)
            if binding.code or binding.value or binding.library:
                return self.bound(binding)
        elif name in ("z", "zod"):
            return Library()
        elif name in primitives.CONSTANTS:
            return primitives.CONSTANTS[name]
        reason = f"The value of {self.source.quote(node)} is not given in this text."
        raise self.source.error(span, reason, "Paste its definition too, or write its value out.")

    def _number(self, node: Node, scope: ZodScope) -> float:
        digits = word(node).replace("_", "").lower()
        try:
            return number(float(int(digits, 0) if digits[:2] in ("0x", "0o", "0b") else digits))
        except (ValueError, OverflowError):
            raise Unknown from None

    def _string(self, node: Node, scope: ZodScope) -> str:
        whole = self.source.span(node)
        pieces, start = [], whole.start + 1
        for gap in parts(node):
            if gap.type == "template_substitution":
                span = self.source.span(gap)
                pieces += [unescape(self.source.text[start : span.start]), as_text(self.value(parts(gap)[0], scope))]
                start = span.end
        return "".join([*pieces, unescape(self.source.text[start : whole.end - 1])])

    def _regex(self, node: Node, scope: ZodScope) -> Regex:
        return Regex(word(part(node, "pattern")), word(node.child_by_field_name("flags")))

    def _items(self, node: Node, scope: ZodScope) -> list[Lazy]:
        items = []
        for item in parts(node):
            if item.type == "spread_element":
                span = self.source.span(item)
                items += [known(span, each) for each in expect(self.value(parts(item)[0], scope), list)]
            else:
                items.append(self._lazy(item, scope))
        return items

    def _array(self, node: Node, scope: ZodScope) -> list[Any]:
        return [each.get() for each in self._items(node, scope)]

    def _key(self, node: Node, scope: ZodScope) -> str:
        if node.type == "property_identifier":
            return word(node)
        return as_text(self.value(parts(node)[0] if node.type == "computed_property_name" else node, scope))

    def _object(self, node: Node, scope: ZodScope) -> Members:
        members: Members = {}
        for member in parts(node):
            span = self.source.span(member)
            if member.type == "spread_element":
                spread = self.value(parts(member)[0], scope)
                if is_truthy(spread):
                    members |= expect(spread, dict)
            elif member.type == "pair":
                value = self._lazy(part(member, "value"), scope)
                value.span = replace(value.span, key=span.start)
                members[self._key(part(member, "key"), scope)] = value
            elif any(child.type == "get" for child in member.children):
                members[self._key(part(member, "name"), scope)] = Lazy(span, partial(self._apply, member, scope, []))
            else:
                name = member.child_by_field_name("name")
                members[self._key(name, scope) if name else word(member)] = self._lazy(member, scope)
        return in_order(members.items())

    def _enum(self, node: Node, scope: ZodScope) -> Members:
        members: Members = {}
        value: Any = -1
        for member in parts(part(node, "body")):
            if member.type == "enum_assignment":
                name, value = part(member, "name"), self.value(part(member, "value"), scope)
            else:
                name, value = member, expect(value, int) + 1
            key, span = self._key(name, scope), self.source.span(member)
            members[key] = known(span, value)
            if is_number(value):
                # TypeScript also maps each number back to its name.
                members[as_text(value)] = known(span, key)
        return in_order(members.items())

    def _global(self, node: Node, scope: ZodScope) -> str:
        """The dotted name of something that JavaScript may have built in, or else nothing."""
        first = node.child_by_field_name("object") or node
        return word(node) if first.type == "identifier" and scope.find(word(first)) is None else ""

    def _member(self, node: Node, scope: ZodScope) -> Any:
        if self._global(node, scope) in primitives.CONSTANTS:
            return primitives.CONSTANTS[word(node)]
        owner = self.value(part(node, "object"), scope)
        if node.type == "subscript_expression":
            return self._member_of(owner, as_text(self.value(part(node, "index"), scope)))
        return self._member_of(owner, word(part(node, "property")))

    def _member_of(self, owner: Any, name: str) -> Any:
        if isinstance(owner, Library):
            return owner.member(name)
        if isinstance(owner, Type):
            return builders.attribute(owner, name)
        if isinstance(owner, list):
            return _item(owner, name)
        if isinstance(owner, Regex) and name == "source":
            return owner.source
        if name not in expect(owner, dict):
            raise Unknown
        return owner[name].get()

    def _unary(self, node: Node, scope: ZodScope) -> Any:
        sign, value = word(part(node, "operator")), self.value(part(node, "argument"), scope)
        if sign == "!":
            return not is_truthy(value)
        if sign not in ("+", "-") or not is_number(value):
            raise Unknown
        return -value if sign == "-" else value

    def _binary(self, node: Node, scope: ZodScope) -> Any:
        # A long description may be hundreds of joined strings, which is not nesting.
        steps = []
        while node.type == "binary_expression":
            steps.append(node)
            node = part(node, "left")
        value = self.value(node, scope)
        for step in reversed(steps):
            right = self._lazy(part(step, "right"), scope)
            value = primitives.operate(word(part(step, "operator")), value, right.get)
        return value

    def _ternary(self, node: Node, scope: ZodScope) -> Any:
        holds = is_truthy(self.value(part(node, "condition"), scope))
        return self.value(part(node, "consequence" if holds else "alternative"), scope)

    def _call(self, node: Node, scope: ZodScope) -> Any:
        callee = bare(node.child_by_field_name("function") or part(node, "constructor"))
        given = node.child_by_field_name("arguments")
        if given is None or given.type != "arguments":
            raise Unknown
        name = callee.child_by_field_name("property") or callee
        call = ZodCall(self.source, word(name), self.source.span(name, node), self._items(given, scope))
        built_in = self._global(callee, scope)
        if built_in in javascript.FUNCTIONS:
            return javascript.FUNCTIONS[built_in](call)
        if built_in == "require" and is_zod_module(call.get(str)):
            return Library()
        if callee.type == "member_expression":
            owner = self.value(part(callee, "object"), scope)
            if isinstance(owner, Type):
                dot = self.source.offset(callee.children[-2].start_byte)
                return builders.call_method(owner, replace(call, span=replace(call.span, key=dot, start=dot)))
            if (type(owner), call.name) in javascript.METHODS:
                return javascript.METHODS[type(owner), call.name](owner, call)
            function = self._member_of(owner, call.name)
        else:
            function = self.value(callee, scope)
        if isinstance(function, Library):
            return builders.build(replace(call, name=function.path, span=self.source.span(node)))
        return expect(function, ZodFunction).apply(call.arguments)

    def _function(self, node: Node, scope: ZodScope) -> ZodFunction:
        return ZodFunction(partial(self._apply, node, scope))

    def _apply(self, function: Node, outer: ZodScope, arguments: list[Lazy]) -> Any:
        """The result of a function that only names some constants and returns."""
        if function.has_error:
            raise self.source.broken(function)
        if any(child.type in ("async", "*") for child in function.children):
            raise self.source.unknown(function)
        scope = ZodScope(outer)
        listed = function.child_by_field_name("parameters")
        for at, parameter in enumerate(parts(listed) if listed else [part(function, "parameter")]):
            scope.hide(parameter)
            name = parameter.child_by_field_name("pattern") or parameter
            if name.type == "identifier":
                given = arguments[at] if at < len(arguments) else known(self.source.span(name), UNDEFINED)
                default = parameter.child_by_field_name("value")
                if default is not None and given.get() is UNDEFINED:
                    given = self._lazy(default, scope)
                scope.names[word(name)].value = given
        body = part(function, "body")
        if body.type != "statement_block":
            return self.value(body, scope)
        self.source.spend(body.named_child_count, self.source.span(body))
        scope.declare(parts(body))
        for statement in parts(body):
            if statement.type == "return_statement" and parts(statement):
                return self.value(parts(statement)[0], scope)
            if statement.type != "lexical_declaration":
                raise self.source.unknown(statement)
        raise self.source.unknown(function)


def _item(items: list[Any], name: str) -> Any:
    if name == "length":
        return len(items)
    if not primitives.is_index(name) or int(name) >= len(items):
        raise Unknown
    return items[int(name)]


def _weight(value: Any) -> int:
    """Large values count as more work, which stops constants that double."""
    if isinstance(value, str):
        return len(value) // 50
    if isinstance(value, Type):
        return (len(value.shape) + len(value.unchecked) + len(value.patterns) + len(value.meta)) // 10
    return len(value) // 2 if isinstance(value, list | dict) else 0


_SYNTAX: dict[str, Callable[[Evaluator, Node, ZodScope], Any]] = {
    "identifier": Evaluator._name,
    "shorthand_property_identifier": Evaluator._name,
    "number": Evaluator._number,
    "string": Evaluator._string,
    "template_string": Evaluator._string,
    "regex": Evaluator._regex,
    "array": Evaluator._array,
    "object": Evaluator._object,
    "enum_declaration": Evaluator._enum,
    "member_expression": Evaluator._member,
    "subscript_expression": Evaluator._member,
    "unary_expression": Evaluator._unary,
    "binary_expression": Evaluator._binary,
    "ternary_expression": Evaluator._ternary,
    "call_expression": Evaluator._call,
    "new_expression": Evaluator._call,
    **dict.fromkeys(FUNCTIONS, Evaluator._function),
}
