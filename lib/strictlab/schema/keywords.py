"""The keywords of drafts 04 to 2020-12, grouped by what they do."""

# By where they hold subschemas. `items` holds one, or a list before 2020-12.
HOLD_ONE = frozenset(
    "additionalItems additionalProperties contains else if items not propertyNames then unevaluatedItems "
    "unevaluatedProperties".split()
)
HOLD_MANY = frozenset(["allOf", "anyOf", "items", "oneOf", "prefixItems"])
DEFINITIONS = ("$defs", "definitions")
HOLD_NAMED = frozenset([*DEFINITIONS, "dependencies", "dependentSchemas", "patternProperties", "properties"])
HOLDERS = HOLD_ONE | HOLD_MANY | HOLD_NAMED
REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")
UNIONS = ("anyOf", "oneOf")
SAME_VALUE = frozenset("allOf anyOf oneOf not if then else dependencies dependentSchemas".split())

# Constraints that hold no subschema, by the type that they apply to.
BOUNDS = {
    "string": ("minLength", "maxLength", "pattern", "format"),
    "number": ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    "array": ("minItems", "maxItems", "uniqueItems"),
    "object": ("minProperties", "maxProperties"),
}
LOWER_BOUNDS = frozenset(["minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"])
UPPER_BOUNDS = frozenset(["maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"])
INCLUSIVE = {"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"}
DEPENDENCIES = ("dependencies", "dependentRequired", "dependentSchemas")
# Constraints that shapes carry along unread, by type.
CONDITIONS = {
    "array": ("contains", "minContains", "maxContains", "unevaluatedItems"),
    "object": (*DEPENDENCIES, "unevaluatedProperties"),
}
LOGIC = ("not", "if", "then", "else")
ALL_CONDITIONS = frozenset([*LOGIC, *CONDITIONS["array"], *CONDITIONS["object"]])
MEMBERS = {
    "array": ("items", "prefixItems", "additionalItems"),
    "object": ("properties", "required", "additionalProperties", "patternProperties", "propertyNames"),
}
APPLIES_TO = {
    keyword: kind for table in (BOUNDS, CONDITIONS, MEMBERS) for kind, keywords in table.items() for keyword in keywords
}
CONSTRAINING = frozenset([*APPLIES_TO, *LOGIC, "type", "enum", "const"])

WORDS = ("title", "description", "default", "examples")
INERT = frozenset(
    "$schema $id id $anchor $dynamicAnchor $recursiveAnchor $vocabulary $comment deprecated readOnly "
    "writeOnly contentEncoding contentMediaType contentSchema".split()
)
STANDARD = CONSTRAINING | INERT | {*WORDS, *DEFINITIONS, *REFERENCES, *UNIONS, "allOf"}
TYPES = ("string", "number", "integer", "boolean", "null", "object", "array")
