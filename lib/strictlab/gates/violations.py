"""Find where a value breaks its schema.

The validator's own errors cover every branch of every union, which under recursion is exponential. So the validator
only says yes or no, and this walk goes down where it says no, into the branch that was meant.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from strictlab.jsondata.values import Json, identity, kind_of
from strictlab.schema.bounds import bounds_of
from strictlab.schema.document import Document
from strictlab.schema.keywords import UNIONS
from strictlab.schema.members import item_schemas, key_schemas
from strictlab.schema.nodes import Node
from strictlab.schema.validation import Test, Validator

Path = tuple[str | int, ...]


class Violation(NamedTuple):
    keyword: str
    detail: Json
    """The limit, the allowed types or values, or the key in question."""
    path: Path
    instance: Json
    pointer: str
    """Where the keyword is in the schema."""
    rivals: tuple[Json, ...] = ()
    """The enum values that other branches allow at the same place."""


class _Assertion(NamedTuple):
    keyword: str
    detail: Json
    pointer: str
    holds: Test


class Inspector:
    """What is worked out once for a schema, and serves for every value."""

    def __init__(self, document: Document) -> None:
        self.draft = document.draft
        self.root = document.root
        self._validator = document.validator
        self._left_to_class = document.left_to_class
        self.assertions = cache(self._assertions)
        self.tags = cache(self._tags)
        self.conjuncts = cache(self._conjuncts)
        self.test_of = cache(self._test_of)
        self.members = lru_cache(maxsize=2_048)(self._members)

    def violations(self, value: Json, most: int) -> list[Violation]:
        return [] if self.test_of(self.root)(value) else _Walk(self, most).explain(self.root, value, ())

    def _test_of(self, node: Node) -> Test:
        return self._validator.part(node.pointer) if node.boolean is None else lambda value: bool(node.boolean)

    def _members(self, node: Node, key: str) -> list[tuple[Node, Test]]:
        return [(member, self.test_of(member)) for member in key_schemas(node, key)]

    def _assertions(self, node: Node) -> list[_Assertion]:
        """The node's keywords that hold no subschema, each with its own test."""
        found = [("type", node.types, node.at("type"))] if node.types else []
        if "enum" in node.keywords:
            found.append(("enum", node.keywords["enum"], node.at("enum")))
        if "const" in node.keywords and self.draft.has("const"):
            found.append(("enum", [node.keywords["const"]], node.at("const")))
        for kind in ("string", "number", "array", "object"):
            found += [bound for bound in bounds_of([node], kind) if bound.pointer not in self._left_to_class]
        return [_Assertion(keyword, detail, at, Validator({keyword: detail}).is_valid) for keyword, detail, at in found]

    def _tags(self, node: Node) -> dict[str, _Assertion]:
        """The keys for which a branch allows only one value."""
        return {
            name: assertion
            for holder in self._outright(node)
            for name, member in holder.properties.items()
            for part in self._outright(member)
            for assertion in self.assertions(part)
            if assertion.keyword == "enum" and len(assertion.detail) == 1
        }

    def _outright(self, node: Node) -> list[Node]:
        """The node, and the schemas that apply whenever it does."""
        found = [] if self.draft.mutes(node.keywords) else [node]
        for inner in self.conjuncts(node):
            found += self._outright(inner)
        return found

    def _conjuncts(self, node: Node) -> list[Node]:
        members = [] if self.draft.mutes(node.keywords) else node.many.get("allOf", [])
        return [node.ref, *members] if node.ref else members


class _Walk:
    def __init__(self, inspector: Inspector, most: int) -> None:
        self.inspector = inspector
        self.draft = inspector.draft
        self.most = most
        self.known: dict[tuple[Node, Path], list[Violation]] = {}

    def explain(self, node: Node, value: Json, path: Path) -> list[Violation]:
        """Why a value that does not fit a node does not. Never empty."""
        if (node, path) not in self.known:
            # Two ways to one definition give the same objects, which count once.
            found: dict[int, Violation] = {}
            for violation in self._causes(node, value, path):
                found[id(violation)] = violation
                if len(found) == self.most:
                    break
            self.known[node, path] = list(found.values()) or [_unexplained(node, value, path)]
        return self.known[node, path]

    def fits(self, node: Node, value: Json) -> bool:
        return self.inspector.test_of(node)(value)

    def _within(self, node: Node, value: Json, path: Path) -> list[Violation]:
        return [] if self.fits(node, value) else self.explain(node, value, path)

    def _causes(self, node: Node, value: Json, path: Path) -> Iterator[Violation]:
        if not self.draft.mutes(node.keywords):
            for keyword, detail, pointer, holds in self.inspector.assertions(node):
                if not holds(value):
                    yield Violation(keyword, detail, path, value, pointer)
            if isinstance(value, dict):
                yield from self._in_object(node, value, path)
            elif isinstance(value, list):
                yield from self._in_array(node, value, path)
            if node.one or node.many:
                yield from self._in_logic(node, value, path)
        for inner in self.inspector.conjuncts(node):
            yield from self._within(inner, value, path)

    def _in_object(self, node: Node, value: dict[str, Json], path: Path) -> Iterator[Violation]:
        for name in node.keywords.get("required", ()):
            if name not in value:
                yield Violation("required", name, path, value, node.at("required"))
        names = node.one.get("propertyNames") if self.draft.has("propertyNames") else None
        for key, item in value.items():
            for member, fits in self.inspector.members(node, key):
                if fits(item):
                    continue
                if member.boolean is False and member.position == "additionalProperties":
                    yield Violation("unknown", key, path, None, member.pointer)
                else:
                    yield from self.explain(member, item, (*path, key))
            if names and not self.fits(names, key):
                yield Violation("propertyNames", key, path, None, names.pointer)
        for keyword in ("dependencies", "dependentRequired", "dependentSchemas"):
            if keyword in node.keywords and self.draft.has(keyword):
                yield from self._in_dependencies(node, keyword, value, path)
        if (rest := node.one.get("unevaluatedProperties")) and self.draft.has("unevaluatedProperties"):
            yield from self._in_unevaluated(node, rest, value, path)

    def _in_dependencies(self, node: Node, keyword: str, value: dict[str, Json], path: Path) -> Iterator[Violation]:
        for name, needs in node.keywords[keyword].items():
            if name in value and isinstance(needs, list):
                yield from (Violation("required", n, path, value, node.at(keyword)) for n in needs if n not in value)
            elif name in value:
                yield from self._within(node.named[keyword][name], value, path)

    def _in_unevaluated(self, node: Node, rest: Node, value: dict[str, Json], path: Path) -> Iterator[Violation]:
        """A key that only a failing branch names is left to that branch's own violations."""
        describers = [node]
        for each in describers:
            describers += each.companions()
        for key, item in value.items():
            if any(key_schemas(each, key) for each in describers):
                continue
            if rest.boolean is False:
                yield Violation("unknown", key, path, None, rest.pointer)
            else:
                yield from self._within(rest, item, (*path, key))

    def _in_array(self, node: Node, value: list[Json], path: Path) -> Iterator[Violation]:
        prefix, tail = item_schemas(node, self.draft)
        for index, item in enumerate(value):
            member = prefix[index] if index < len(prefix) else tail
            if member is None:
                break
            if member is tail and tail.boolean is False:
                yield Violation("additionalItems", None, path, value, tail.pointer)
                break
            if not self.fits(member, item):
                yield from self.explain(member, item, (*path, index))
        if (wanted := node.one.get("contains")) and self.draft.has("contains"):
            matches = sum(self.fits(wanted, item) for item in value)
            counts = node.keywords if self.draft.has("minContains") else {}
            if matches < counts.get("minContains", 1):
                yield Violation("minContains" if matches else "contains", None, path, value, wanted.pointer)
            elif matches > counts.get("maxContains", matches):
                yield Violation("maxContains", None, path, value, node.at("maxContains"))

    def _in_logic(self, node: Node, value: Json, path: Path) -> Iterator[Violation]:
        for keyword in UNIONS:
            if keyword in node.many:
                matches = sum(self.fits(branch, value) for branch in node.many[keyword])
                if not matches:
                    yield from self._in_union(node.many[keyword], value, path)
                elif matches > 1 and keyword == "oneOf":
                    yield Violation("oneOf", None, path, value, node.at("oneOf"))
        if "not" in node.one and self.fits(node.one["not"], value):
            yield Violation("not", None, path, value, node.at("not"))
        if "if" in node.one and self.draft.has("if"):
            outcome = node.one.get("then" if self.fits(node.one["if"], value) else "else")
            if outcome:
                yield from self._within(outcome, value, path)

    def _in_union(self, branches: list[Node], value: Json, path: Path) -> list[Violation]:
        """Rule out branches of another type, then those with another tag, and take the nearest of the rest."""
        causes = {each: self._wrong_tags(each, value, path) or self.explain(each, value, path) for each in branches}
        typed = [branch for branch in branches if not _wrong_type(causes[branch], path)]
        if len(typed) == 1 or len(branches) == 1:
            return self.explain((typed or branches)[0], value, path)
        if not typed:
            return [_pooled([_wrong_type(causes[branch], path)[0] for branch in branches])]
        tags = {branch: {each.path: each for each in causes[branch] if _is_tag(each, path)} for branch in typed}
        for place in tags[typed[0]]:
            if all(place in each for each in tags.values()):
                return [_pooled([each[place] for each in tags.values()])]
        nearest = min(typed, key=lambda branch: (len(tags[branch]), len(causes[branch])))
        others = [each for branch in typed if branch is not nearest for each in causes[branch]]
        return _with_rivals(self.explain(nearest, value, path), others)

    def _wrong_tags(self, branch: Node, value: Json, path: Path) -> list[Violation]:
        if not isinstance(value, dict):
            return []
        return [
            Violation("enum", tag.detail, (*path, key), value[key], tag.pointer)
            for key, tag in self.inspector.tags(branch).items()
            if key in value and not tag.holds(value[key])
        ]


def _unexplained(node: Node, value: Json, path: Path) -> Violation:
    if node.boolean is False:
        return Violation("falseSchema", None, path, value, node.pointer)
    if "unevaluatedItems" in node.one and kind_of(value) == "array":
        return Violation("unevaluatedItems", None, path, value, node.at("unevaluatedItems"))
    return Violation("schema", node.pointer, path, value, node.pointer)


def _wrong_type(violations: list[Violation], path: Path) -> list[Violation]:
    return [each for each in violations if each.keyword == "type" and each.path == path]


def _is_tag(violation: Violation, path: Path) -> bool:
    depth = len(violation.path) - len(path)
    return violation.keyword == "enum" and (depth == 0 or (depth == 1 and len(violation.detail) == 1))


def _distinct(values: list[Json]) -> list[Json]:
    return list({identity(value): value for value in values}.values())


def _pooled(alike: list[Violation]) -> Violation:
    return alike[0]._replace(detail=_distinct([value for each in alike for value in each.detail]))


def _with_rivals(violations: list[Violation], others: list[Violation]) -> list[Violation]:
    allowed: dict[Path, list[Json]] = {}
    for each in others:
        if each.keyword == "enum":
            allowed.setdefault(each.path, []).extend([*each.detail, *each.rivals])
    return [
        each._replace(rivals=tuple(_distinct([*each.rivals, *allowed[each.path]])))
        if each.keyword == "enum" and each.path in allowed
        else each
        for each in violations
    ]
