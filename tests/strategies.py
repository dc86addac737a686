"""Random schemas, and random values that fit a schema's plain keywords."""

from hypothesis import strategies as st

NAMES = st.sampled_from(["a", "b", "kind", "key", "value", "$ref", "properties", 'q"', "x y", "as_json"])
SCALARS = st.sampled_from([None, True, False, 0, 1, -3, 7, 2.5, "", "a", "A", "1", "null", 'say "hi"', "long text"])
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=2), max_leaves=5
)
LEAVES = st.one_of(
    st.sampled_from(
        [
            {},
            {"type": "null"},
            {"type": "boolean"},
            {"type": "string"},
            {"type": "string", "minLength": 1, "maxLength": 4},
            {"type": "integer", "exclusiveMinimum": 0},
            {"type": "number", "maximum": 3},
            {"type": ["string", "null"]},
            {"type": ["integer", "string"]},
            {"type": "object"},
            {"type": "array"},
        ]
    ),
    st.lists(VALUES, min_size=1, max_size=3, unique_by=repr).map(lambda values: {"enum": values}),
    SCALARS.map(lambda value: {"const": value}),
)


@st.composite
def _objects(draw, inner):
    properties = draw(st.dictionaries(NAMES, inner, max_size=3))
    schema = {"type": "object", "properties": properties, "required": [n for n in properties if draw(st.booleans())]}
    return schema | {"additionalProperties": draw(st.just(False) | inner.filter(bool))}


def _containers(inner):
    several = st.lists(inner, min_size=1, max_size=3)
    return st.one_of(
        _objects(inner),
        _objects(inner),
        st.builds(lambda items, most: {"type": "array", "items": items, "maxItems": most}, inner, st.integers(1, 3)),
        st.builds(
            lambda first, rest: {"type": "array", "prefixItems": first, "items": rest}, several, st.just(False) | inner
        ),
        st.builds(lambda keyword, branches: {keyword: branches}, st.sampled_from(["anyOf", "oneOf"]), several),
        st.just({"type": "array", "items": {"$ref": "#"}}),
    )


SCHEMAS = st.recursive(LEAVES, _containers, max_leaves=8)
_BY_TYPE = {
    "null": [None],
    "boolean": [True, False],
    "integer": [1, 2, -3],
    "number": [1, 2.5],
    "string": ["a", "1", "null", "[1]", '{"a":1}', "{"],
}


def value_for(draw, schema, root, depth=0):
    """Usually valid. Callers check."""
    if not isinstance(schema, dict) or not schema or depth > 8:
        return draw(VALUES)

    def inner(each):
        return value_for(draw, each, root, depth + 1)

    if "$ref" in schema:
        return inner(root if schema["$ref"] == "#" else root["$defs"][schema["$ref"].split("/")[-1]])
    if branches := schema.get("anyOf", schema.get("oneOf")):
        return inner(draw(st.sampled_from(branches)))
    if "enum" in schema or "const" in schema:
        return draw(st.sampled_from(schema.get("enum", [schema.get("const")])))
    name = schema["type"] if isinstance(schema["type"], str) else draw(st.sampled_from(schema["type"]))
    if name == "object":
        properties, others = schema.get("properties", {}), schema.get("additionalProperties", {})
        present = [key for key in properties if key in schema.get("required", ()) or draw(st.booleans())]
        extra = draw(st.lists(NAMES, max_size=2)) if others is not False and (others or not properties) else []
        return {key: inner(properties.get(key, others)) for key in [*present, *extra]}
    if name == "array":
        prefix, size = schema.get("prefixItems", []), draw(st.integers(0, 3 if depth < 4 else 0))
        size = min(size, len(prefix)) if schema.get("items") is False else size
        return [inner(prefix[n] if n < len(prefix) else schema.get("items", {})) for n in range(size)]
    return draw(st.sampled_from(_BY_TYPE[name]))
