"""Work out the members of an object or array shape from all the schemas that describe it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from strictlab.schema.bounds import size_range
from strictlab.schema.drafts import Draft
from strictlab.schema.graphs import DepthFirst
from strictlab.schema.keywords import DEPENDENCIES
from strictlab.schema.nodes import Node
from strictlab.schema.shapes import Array, Constraint, Field, Object, Scalar, Use
from strictlab.schema.validation import search

if TYPE_CHECKING:
    from strictlab.schema.reader import Reader


def conditional_schemas(own: list[Node], maybe: tuple[Node, ...]) -> tuple[Node, ...]:
    """Every schema that applies to this value under some condition."""
    roots = list(maybe)
    for node in own:
        roots += [node.one[keyword] for keyword in ("then", "else") if keyword in node.one]
        for keyword in DEPENDENCIES:
            roots += node.named.get(keyword, {}).values()
    if not roots:
        return ()
    return tuple(DepthFirst(roots, _positive_companions).edges)


def _positive_companions(node: Node) -> list[Node]:
    tests = (node.one.get("not"), node.one.get("if"))
    return [each for each in node.companions() if each not in tests]


def fill_object(reader: "Reader", shape: Object, own: list[Node], maybe: tuple[Node, ...]) -> None:
    required = dict.fromkeys(name for node in own for name in node.keywords.get("required", ()))
    described, conditional = _properties_of(own), _properties_of(maybe)
    names = dict.fromkeys(described) | required | _conditional_names(own, maybe)
    with_fallback = [node for node in own if "patternProperties" in node.named or "additionalProperties" in node.one]
    for name in names:
        must = described.get(name, []) + [each for node in with_fallback for each in _fallbacks(node, name)]
        use = _member(reader, must, conditional.get(name, ()), shape.node)
        shape.fields[name] = Field(use, name in required)
    _fill_rest(reader, shape, own, maybe)


def _properties_of(nodes: Sequence[Node]) -> dict[str, list[Node]]:
    found: dict[str, list[Node]] = {}
    for node in nodes:
        for name, member in node.properties.items():
            found.setdefault(name, []).append(member)
    return found


def _conditional_names(own: list[Node], maybe: tuple[Node, ...]) -> dict[str, None]:
    names: list[str] = []
    for node in (*maybe, *(node.one["if"] for node in (*own, *maybe) if "if" in node.one)):
        names += [*node.properties, *node.keywords.get("required", ())]
    for node in (*own, *maybe):
        for keyword in DEPENDENCIES:
            dependencies = node.keywords.get(keyword)
            if not isinstance(dependencies, dict):
                continue
            for name, needs in dependencies.items():
                names += [name, *needs] if isinstance(needs, list) else [name]
    return dict.fromkeys(names)


def _fallbacks(node: Node, name: str) -> list[Node]:
    """What applies to a key by pattern, or because this schema does not name it."""
    found = [each for pattern, each in _patterns(node).items() if search(pattern, name)]
    if not found and name not in node.properties and "additionalProperties" in node.one:
        return [node.one["additionalProperties"]]
    return found


def key_schemas(node: Node, name: str) -> list[Node]:
    """The subschemas of one schema that apply to the value under a key."""
    named = [node.properties[name]] if name in node.properties else []
    return named if named and "patternProperties" not in node.named else named + _fallbacks(node, name)


def _patterns(node: Node) -> dict[str, Node]:
    return node.named.get("patternProperties") or {}


def _member(reader: "Reader", must: list[Node], may: Sequence[Node], parent: Node) -> Use:
    if not may:
        return reader.use(must) if must else reader.anything(parent)
    if any(map(reader.says_something, must)):
        return reader.use(must, tuple(node for node in may if node.named or node.one or node.many or node.ref))
    # Only conditional schemas describe it, so it can look like any one of them.
    options = [reader.use([node, *must]) for node in may]
    return reader.either([*options, reader.use(must)] if must else options)


def _fill_rest(reader: "Reader", shape: Object, own: list[Node], maybe: tuple[Node, ...]) -> None:
    closers = [node for node in own if node.keywords.get("additionalProperties") is False]
    sealed = closers or any(node.keywords.get("unevaluatedProperties") is False for node in own)
    shape.is_open = not sealed
    name_schemas = [node.one["propertyNames"] for node in own if "propertyNames" in node.one]
    if any(not _patterns(node) for node in closers):
        broken = [each for each in name_schemas if not all(map(reader.test_of(each), shape.fields))]
        shape.conditions += [Constraint("propertyNames", each.keywords, each.pointer) for each in broken]
        return
    by_pattern = [(pattern, each) for node in (*own, *maybe) for pattern, each in _patterns(node).items()]
    must, may = _others(own), _others(maybe)
    options = [reader.use([each]) for _, each in by_pattern]
    if not sealed and (must or may):
        options.append(_member(reader, must, may, shape.node))
        shape.is_open = not must
    lists_properties = any(node.properties for node in (*own, *maybe))
    needs_more = size_range(shape, "Properties")[0] > len(shape.fields)
    if not sealed and not must and (needs_more or not lists_properties):
        options.append(reader.anything(shape.node))
    shape.conditions += [Constraint("propertyNames", each.keywords, each.pointer) for each in name_schemas]
    if not options:
        return
    shape.rest = reader.either(options)
    if sealed and len(by_pattern) == 1:
        pattern, each = by_pattern[0]
        bounds = [Constraint("pattern", pattern, each.pointer)]
        shape.keys = reader.add(Scalar(node=each, type="string", bounds=bounds))
        return
    shape.conditions += [Constraint("keyPattern", pattern, each.pointer) for pattern, each in by_pattern]
    if name_schemas:
        text = Node({"type": "string"}, name_schemas[0].pointer, {})
        shape.keys = reader.use([*name_schemas, text])


def _others(nodes: Sequence[Node]) -> list[Node]:
    found = [node.one.get("additionalProperties") or node.one.get("unevaluatedProperties") for node in nodes]
    return [each for each in found if each and each.keywords]


def fill_array(reader: "Reader", shape: Array, own: list[Node], maybe: tuple[Node, ...]) -> None:
    must = [item_schemas(node, reader.draft) for node in own]
    may = [item_schemas(node, reader.draft) for node in maybe]
    longest = size_range(shape, "Items")[1]
    length = min(max([len(prefix) for prefix, _ in must], default=0), longest)

    def at(index: int) -> Use:
        def pick(layouts: list[tuple[list[Node], Node | None]]) -> list[Node]:
            found = [prefix[index] if index < len(prefix) else tail for prefix, tail in layouts]
            return [each for each in found if each]

        conditional = pick(may)
        if index == length:
            conditional += [each for prefix, _ in may for each in prefix[index + 1 :]]
        return _member(reader, pick(must), conditional, shape.node)

    shape.prefix = [at(index) for index in range(int(length))]
    sealed = any(node.keywords.get("unevaluatedItems") is False and "contains" not in node.one for node in own)
    if (length < longest or not length) and (not sealed or any(tail for _, tail in must) or may):
        shape.tail = at(int(length))


def item_schemas(node: Node, draft: Draft) -> tuple[list[Node], Node | None]:
    """The subschemas for the first positions of an array, and the one for the rest."""
    if "items" in node.many:
        return node.many["items"], node.one.get("additionalItems")
    prefix = node.many.get("prefixItems", []) if draft.has("prefixItems") else []
    return prefix, node.one.get("items")
