"""The words for each rule. Which target a rule applies to, and on whose word, is in the vendor tables."""

from typing import NamedTuple

from strictlab.vendors.constructs import Budget, Construct, TableRule


class Wording(NamedTuple):
    about: str
    """What the vendor objects to. `{}` stands for the detail of one finding."""
    fix: str
    pydantic: str = ""
    zod: str = ""
    is_advice: bool = False
    outlasts_adapt: bool = False
    """True where the only cure would change the design, which is the user's to do."""


_AFTERWARDS = "Say it in the description, and validate the output against the original schema."
_IN_A_VALIDATOR = ("Move the constraint into a @field_validator.", "Move the constraint into .refine().")
_TAGGED_UNION = (
    "Use anyOf, with a different constant in each branch.",
    "Drop discriminator= from the field: a plain Union is written as anyOf.",
    "Use z.union([...]) instead of z.discriminatedUnion(...).",
)
_TUPLE = (
    "Use an object with a key for each position.",
    "Use a small model, not a tuple.",
    "Use z.object, not z.tuple.",
)
_MAP = (
    "Use a list of objects with a key and a value.",
    "Use list[Entry], where Entry has key and value, not dict[str, T].",
    "Use z.array(z.object({ key, value })), not z.record.",
)
_BY_KEYWORD = {
    **dict.fromkeys(
        "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems "
        "pattern format".split(),
        (_AFTERWARDS, *_IN_A_VALIDATOR),
    ),
    **dict.fromkeys(["oneOf", "discriminator"], _TAGGED_UNION),
    **dict.fromkeys(["prefixItems", "additionalItems"], _TUPLE),
    **dict.fromkeys(["propertyNames", "patternProperties"], _MAP),
    **dict.fromkeys(["$ref", "$defs"], ("Write each definition out where it is used.", "", "")),
    "uniqueItems": (_AFTERWARDS, "Use list, not set.", ""),
    "allOf": ("Merge the members into one schema.", "", "Use .extend(), not .and()."),
    "const": ("Use an enum with one value.", "", 'Use z.enum(["a"]), not z.literal("a").'),
    "nullable": ('Add "null" to the type.', "", ""),
    "definitions": ("Rename it to $defs.", "", ""),
    "$schema": ("Remove it.", "", "Delete $schema from the result of z.toJSONSchema."),
    "additionalProperties": ("Remove it.", "", ""),
}
_WRAP = "Wrap it in an object with one property."
_WRAP_MODELS = ("Put it in a field of a BaseModel, not in a RootModel.", "Wrap it: z.object({ value: ... }).")
_SPLIT_BY_TYPE = "Use anyOf, with one branch for each type."
_REGEX = f"Simplify the pattern. Or drop it: {_AFTERWARDS.lower()}"
_UNROLL = "Unroll it to a fixed depth, or use a flat list whose items name their parent."
_ALIAS = "Use a plain word for it, and map it back afterwards."
_ANY_ITEMS = ("Write list[T], not list or list[Any].", "Give z.array a type other than z.any().")
_PLAIN_NAME = "Use at most 64 ASCII letters, digits and underscores, and start with a letter."
_SHRINK = "Split the schema over several requests."
_FEWER_CHOICES = Wording(
    "{}",
    "Make some required and not nullable, or group them into smaller objects.",
    "Remove defaults and `| None` from fields, or move some into a nested model.",
    "Remove .optional() and .nullable() from fields, or move some into a nested z.object.",
)

RULES: dict[str, Wording] = {
    TableRule.UNSUPPORTED_KEYWORD: Wording(
        "the keyword {}", f"Remove it. If it constrains the value: {_AFTERWARDS.lower()}"
    ),
    TableRule.UNSUPPORTED_FORMAT: Wording(
        "the format {}", _AFTERWARDS, "Use str with a @field_validator.", _IN_A_VALIDATOR[1]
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
    Construct.ROOT_NOT_OBJECT: Wording("a root that is not a plain object", _WRAP, *_WRAP_MODELS),
    Construct.ROOT_UNION: Wording("a union at the root", _WRAP, *_WRAP_MODELS),
    Construct.ROOT_UNION_BESIDE_DEFS: Wording("a union at the root beside definitions", _WRAP, *_WRAP_MODELS),
    Construct.ROOT_ALL_OF: Wording("allOf at the root", "Merge the members into one object."),
    Construct.ROOT_ENUM_OR_NOT: Wording("{} at the root", _AFTERWARDS),
    Construct.ROOT_WITHOUT_PROPERTIES: Wording("a tool whose schema leaves out properties", 'Add "properties": {}.'),
    Construct.OPTIONAL_PROPERTY: Wording(
        "a property that required leaves out",
        "Make it required and nullable, and read null as absent.",
        "Write `field: T | None` with no default.",
        "Use .nullable(), with no .optional() or .default().",
    ),
    Construct.OPEN_OBJECT: Wording(
        "an object without additionalProperties: false",
        'Add "additionalProperties": false.',
        'Set model_config = ConfigDict(extra="forbid").',
        "Use z.strictObject.",
    ),
    Construct.MAP: Wording("an object whose keys are not named in advance", *_MAP),
    Construct.EMPTY_OBJECT: Wording("an object with no properties", "Name its properties."),
    Construct.NO_PARAMETERS: Wording("a tool whose parameters have no properties", "Send no schema."),
    Construct.MISSING_OBJECT_KEYWORD: Wording("an object without {}", "Add it, even if it is empty."),
    Construct.UNDECLARED_REQUIRED: Wording("the required name {}, which properties lacks", "Declare it or remove it."),
    Construct.QUOTE_IN_KEY: Wording("a quote or line break in a property name", _ALIAS),
    Construct.KEYS_REORDERED: Wording(
        "this key order: it writes required keys first, and sorts them", "List the keys in propertyOrdering."
    ),
    Construct.OPTIONAL_BEFORE_REQUIRED: Wording(
        "an optional property that comes before a required one",
        "List optional properties last.",
        is_advice=True,
        outlasts_adapt=True,
    ),
    Construct.ARRAY_WITHOUT_ITEMS: Wording(
        "an array that does not describe its items", "Add items, with a type.", *_ANY_ITEMS
    ),
    Construct.TUPLE_WITHOUT_ITEMS: Wording("a tuple without items", *_TUPLE),
    Construct.EMPTY_ITEMS: Wording("an empty schema as items", "Give the items a type.", *_ANY_ITEMS),
    Construct.ITEMS_LIST: Wording("items as a list", *_TUPLE),
    Construct.MIN_ITEMS_ABOVE_ONE: Wording("minItems above 1", _AFTERWARDS, *_IN_A_VALIDATOR),
    Construct.UNTYPED: Wording(
        "a schema with no type",
        "Give it a type, or carry the value as JSON text in a string.",
        "Replace Any with a real type.",
        "Replace z.any() or z.unknown() with a real type.",
    ),
    Construct.BOOLEAN_SCHEMA: Wording("true or false as a schema", "Write a schema with a type, or remove it."),
    Construct.NULLABLE_TYPE_LIST: Wording("a list of types", "Use one type, with nullable: true for null."),
    Construct.MIXED_TYPE_LIST: Wording("a list of several types besides null", _SPLIT_BY_TYPE),
    Construct.UPPER_CASE_TYPE: Wording("a type in upper case", "Write it in lower case."),
    Construct.MISPLACED_KEYWORD: Wording("{} on a value of another type", "Remove it, or correct the type."),
    Construct.BOOLEAN_BOUND: Wording("{} as true or false", "Give the bound itself as its value."),
    Construct.UNSATISFIABLE: Wording("bounds that no value can meet", "Put the lower bound below the upper one."),
    Construct.UNTYPED_ENUM: Wording("an enum or const with no type", "Add the type."),
    Construct.UNTYPED_NUMERALS: Wording("an enum with no type whose strings look like numbers", "Add the type."),
    Construct.ENUM_BESIDE_TYPE_LIST: Wording("an enum beside a list of types", _SPLIT_BY_TYPE),
    Construct.ENUM_BREAKS_SIBLINGS: Wording(
        "the enum value {}, which the keywords beside it rule out", "Remove the value or the keyword."
    ),
    Construct.NULL_NOT_IN_ENUM: Wording(
        "a nullable enum that does not list null, so that null then fails validation", _SPLIT_BY_TYPE
    ),
    Construct.EMPTY_ENUM: Wording("an empty enum", "List a value, or remove the property."),
    Construct.REPEATED_ENUM_VALUE: Wording("an enum that lists {} twice", "List each value once."),
    Construct.MIXED_ENUM: Wording("an enum of mixed types", _SPLIT_BY_TYPE),
    Construct.NUMBER_LITERAL: Wording("numbers in an enum", "Write them as strings, and convert them afterwards."),
    Construct.BOOLEAN_OR_NULL_LITERAL: Wording("a boolean or null in an enum", "Use the type boolean or null."),
    Construct.COMPOSITE_LITERAL: Wording("an object or array as an enum or const value", _ALIAS),
    Construct.EMPTY_STRING_LITERAL: Wording("an empty string in an enum", _ALIAS),
    Construct.QUOTE_IN_LITERAL: Wording("a double quote or line break in an enum or const value", _ALIAS),
    Construct.LOOKAROUND: Wording("lookaround in a pattern", _REGEX, *_IN_A_VALIDATOR),
    Construct.BACKREFERENCE: Wording("a backreference in a pattern", _REGEX, *_IN_A_VALIDATOR),
    Construct.WORD_BOUNDARY: Wording("a word boundary in a pattern", _REGEX, *_IN_A_VALIDATOR),
    Construct.UNICODE_CLASS: Wording("a Unicode class in a pattern", _REGEX, *_IN_A_VALIDATOR),
    Construct.WIDE_REPEAT: Wording("a repeat count above 100 in a pattern", _REGEX, *_IN_A_VALIDATOR),
    Construct.UNION_WITH_CONSTRAINTS: Wording("{} beside anyOf", "Move it into each branch."),
    Construct.UNION_WITH_WORDS: Wording(
        "{} beside anyOf",
        "Leave anyOf with no keyword beside it: move any title, description or default into one of its branches.",
    ),
    Construct.UNION_OF_CONSTANTS: Wording("a union of single values", "Merge them into one enum."),
    Construct.SAME_FIRST_KEY: Wording(
        "branches that start with the same key",
        "Start each branch with its own constant.",
        outlasts_adapt=True,
    ),
    Construct.ALL_OF_NESTED: Wording("an allOf member that holds $ref, anyOf or allOf", "Merge the members."),
    Construct.ALL_OF_CONFLICT: Wording("allOf members that conflict", "Merge the members into one schema."),
    Construct.REF_WITH_DESCRIPTION: Wording(
        "{} beside $ref",
        "Write the definition out here, or wrap the $ref in an anyOf with one branch.",
        "Move the description from Field(...) to the nested model's docstring.",
        "Call .describe() where the shared schema is defined, not where it is used.",
    ),
    Construct.REF_WITH_SIBLINGS: Wording("{} beside $ref", "Write the definition out here."),
    Construct.REF_OUTSIDE_DEFS: Wording("a $ref that is not # or #/$defs/name", "Move its target into $defs."),
    Construct.EXTERNAL_REF: Wording("a $ref to another document", "Copy that schema into $defs."),
    Construct.BOTH_DEFS: Wording("$defs and definitions together", "Move all the definitions into $defs."),
    Construct.NESTED_ID: Wording("$id below the root", "Remove it."),
    Construct.MALFORMED_ID: Wording("an $id that is not a URI", "Remove it, or its spaces."),
    Construct.RECURSION: Wording("recursion", _UNROLL),
    Construct.ROOT_RECURSION: Wording("a reference to the root", _UNROLL),
    Construct.ENDLESS_RECURSION: Wording("recursion with no way to end", "Make one step of the loop optional."),
    Construct.NULL_ENDS_RECURSION: Wording(
        "recursion that only null can end", "Make one step of the loop optional.", outlasts_adapt=True
    ),
    Construct.REQUIRED_LOOP: Wording(
        "a loop of required properties",
        "Make one step of the loop optional or nullable.",
        "Write `field: T | None` on one step of the loop.",
        "Add .optional() to one step of the loop.",
    ),
    Budget.OBJECT_OPTIONAL: _FEWER_CHOICES,
    Budget.OBJECT_UNIONS: _FEWER_CHOICES,
    Budget.OBJECT_CHOICES: _FEWER_CHOICES,
    Budget.ONE_ENUM: Wording("{}", "Use a plain string, and check it afterwards.", outlasts_adapt=True),
    Budget.TOOLS: Wording("{}", "Send only the tools that this request needs."),
    Budget.OBJECT_DEPTH: Wording("{}", "Flatten it, or move deep objects into $defs."),
    Budget.DEPTH: Wording("{}", "Flatten it.", outlasts_adapt=True),
    Budget.PROPERTIES: Wording("{}", _SHRINK),
    Budget.ENUM_VALUES: Wording("{}", "List the largest enum in its description instead."),
    Budget.TEXT: Wording("{}", _SHRINK),
    Budget.LARGE_ENUM_TEXT: Wording("{}", "List the values in the description instead."),
    Budget.OPTIONAL: Wording(
        "{}",
        "Make some required. Each one made nullable spends a union instead.",
        "Remove defaults from fields.",
        "Remove .optional() from fields.",
    ),
    Budget.UNIONS: Wording("{}", "Make some nullable properties plain, or optional."),
    Budget.MAX_ITEMS: Wording("{}", "Move the largest maxItems into the description."),
    Budget.STRICT_TOOLS: Wording("{}", "Mark fewer tools as strict; the others are free."),
}


def fixes_for(rule: str, detail: str) -> tuple[str, str, str]:
    """The fix in a schema, in Pydantic and in Zod. Some unsupported keywords have their own."""
    if rule == TableRule.UNSUPPORTED_KEYWORD and detail in _BY_KEYWORD:
        return _BY_KEYWORD[detail]
    wording = RULES[rule]
    return wording.fix, wording.pydantic, wording.zod
