"""Rules that need no detector, since a table lists the keywords, formats and names that its target takes."""

from strictlab.lint.rules.common import AFTERWARDS, IN_A_VALIDATOR, MAP, TUPLE, Wording
from strictlab.vendors.constructs import Construct, TableRule

_TAGGED_UNION = (
    "Use anyOf, with a different constant in each branch.",
    "Drop discriminator= from the field: a plain Union is written as anyOf.",
    "Use z.union([...]) instead of z.discriminatedUnion(...).",
)
FIXES_BY_KEYWORD = {
    **dict.fromkeys(
        "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems "
        "pattern format".split(),
        (AFTERWARDS, *IN_A_VALIDATOR),
    ),
    **dict.fromkeys(["oneOf", "discriminator"], _TAGGED_UNION),
    **dict.fromkeys(["prefixItems", "additionalItems"], TUPLE),
    **dict.fromkeys(["propertyNames", "patternProperties"], MAP),
    **dict.fromkeys(["$ref", "$defs"], ("Write each definition out where it is used.", "", "")),
    "uniqueItems": (AFTERWARDS, "Use list, not set.", ""),
    "allOf": ("Merge the members into one schema.", "", "Use .extend(), not .and()."),
    "const": ("Use an enum with one value.", "", 'Use z.enum(["a"]), not z.literal("a").'),
    "nullable": ('Add "null" to the type.', "", ""),
    "definitions": ("Rename it to $defs.", "", ""),
    "$schema": ("Remove it.", "", "Delete $schema from the result of z.toJSONSchema."),
    "additionalProperties": ("Remove it.", "", ""),
}
_PLAIN_NAME = "Use at most 64 ASCII letters, digits and underscores, and start with a letter."

RULES: dict[str, Wording] = {
    TableRule.UNSUPPORTED_KEYWORD: Wording(
        "the keyword {}", f"Remove it. If it constrains the value: {AFTERWARDS.lower()}"
    ),
    TableRule.UNSUPPORTED_FORMAT: Wording(
        "the format {}", AFTERWARDS, "Use str with a @field_validator.", IN_A_VALIDATOR[1]
    ),
    TableRule.TOOL_KEY: Wording("the parameter name {}", _PLAIN_NAME, "Set an alias."),
    TableRule.TOOL_NAME: Wording("the tool name {}", _PLAIN_NAME),
    TableRule.FORMAT_NAME: Wording("the format name {}", _PLAIN_NAME),
    TableRule.STRICT_FALLS_BACK: Wording(
        "a tool with no strict flag: Responses tries strict mode, and will drop it here without a word, for {}",
        'Write "strict": false if that is what you mean. Otherwise write "strict": true, and adapt the tool.',
    ),
    TableRule.STRICT_BY_DEFAULT: Wording(
        "a tool with no strict flag: Responses then makes it strict, so the model must fill in {}",
        'Write "strict": false, or write "strict": true and adapt the tool.',
    ),
    Construct.REPEATED_TOOL_NAME: Wording("two tools named {}", "Rename one, for example with its server's name."),
}
