"""What Gemini says when it refuses a schema, on its own API and on Vertex AI."""

import re
from functools import partial

from strictlab.vendors.constructs import Budget, Construct, TableRule
from strictlab.vendors.messages import (
    DOTTED,
    Clue,
    Message,
    Nth,
    Phrasebook,
    PropertyStep,
    Step,
    dotted_steps,
    last,
    missing_definition,
    repeated_name,
    root_not_an_object,
)

_OPENAPI = "gemini-openapi"
_AT = r"at '[\w.\[\]]{0,80}?(?:\.parameters|response_?(?:json_?)?schema)[^']{0,2000}+'?"
_UNTYPED = (
    Construct.UNTYPED,
    Construct.UNTYPED_ENUM,
    Construct.EMPTY_ITEMS,
    Construct.BOOLEAN_SCHEMA,
    Construct.NULLABLE_TYPE_LIST,
    Construct.UNION_WITH_WORDS,
)
_COMPLEX = (Budget.MAX_ITEMS, Budget.ONE_ENUM, Budget.DEPTH)
_of_the_subset = partial(Message, target=_OPENAPI)

MESSAGES = (
    _of_the_subset(
        rf"Unknown name \"(?P<keyword>[^\"]{{1,80}})\" {_AT}: Proto field is not repeating",
        (Construct.NULLABLE_TYPE_LIST, Construct.MIXED_TYPE_LIST, Construct.ITEMS_LIST, TableRule.INVALID_SCHEMA),
        "A keyword holds a list, where the OpenAPI subset takes one value.",
    ),
    _of_the_subset(
        rf"Unknown name \"(?P<keyword>[^\"]{{1,80}})\" {_AT}",
        (TableRule.UNSUPPORTED_KEYWORD,),
        "The schema uses a keyword that the OpenAPI subset does not have.",
    ),
    _of_the_subset(
        r"specified unsupported field (?P<keyword>[\w$]{1,80})",
        (TableRule.UNSUPPORTED_KEYWORD,),
        "The schema uses a keyword that this model does not take.",
    ),
    _of_the_subset(
        r"Unknown field for Schema: (?P<keyword>[\w$]{1,80})|message Schema has no \"[^\"]{1,80}\" field",
        (TableRule.UNSUPPORTED_KEYWORD,),
        "The schema uses a keyword that the OpenAPI subset does not have.",
    ),
    _of_the_subset(
        r"additional_?properties`? (?:in JSON Schema )?(?:is|are) "
        r"(?:not supported (?:in the|by)|only supported in) Gemini",
        (TableRule.UNSUPPORTED_KEYWORD,),
        "The SDK refuses additionalProperties, which the OpenAPI subset does not have.",
        "Remove it, or send the schema as response_json_schema or parameters_json_schema.",
        "additionalProperties",
    ),
    _of_the_subset(
        r"Default value is not supported in the response schema",
        (TableRule.UNSUPPORTED_KEYWORD,),
        "Older versions of the SDK refuse a default value.",
        "Remove it, or upgrade google-genai.",
        "default",
    ),
    Message(
        r"Unknown name \"(?P<keyword>[^\"]{1,80})\" at '(?:request\.)?tools[^']{0,60}'",
        (),
        "A tool has a field beside its schema that Gemini does not know.",
        "Keep only the name, the description and the parameters, inside functionDeclarations.",
    ),
    Message(
        r"(?:parameters|response)_json_schema must not be set when",
        (),
        "The schema was sent twice, as JSON Schema and in the OpenAPI subset.",
        "Send only the field whose name ends in json_schema.",
    ),
    _of_the_subset(
        r"enum\[\d{1,9}\]' \(TYPE_STRING\)",
        (Construct.NUMBER_LITERAL, Construct.BOOLEAN_OR_NULL_LITERAL, Construct.COMPOSITE_LITERAL),
        "An enum holds a value that is not a string.",
    ),
    _of_the_subset(
        rf"Invalid value {_AT} \((?:type\.googleapis\.com|TYPE_)",
        (TableRule.INVALID_SCHEMA, Construct.BOOLEAN_SCHEMA, Construct.ITEMS_LIST),
        "A keyword has a value of the wrong kind, or a type that does not exist.",
    ),
    _of_the_subset(
        r"items: missing|(?:array )?schema didn't specify the (?:schema )?items",
        (Construct.ARRAY_WITHOUT_ITEMS, Construct.EMPTY_ITEMS),
        "An array does not describe its items.",
    ),
    _of_the_subset(
        r"should be non-empty for OBJECT type",
        (Construct.EMPTY_OBJECT, Construct.MAP, Construct.NO_PARAMETERS),
        "An object has no properties.",
    ),
    _of_the_subset(
        r"enum: only allowed for STRING type"
        r"|(?:specified incorrect schema type field\. )?for schema with enum values, schema type should",
        (
            Construct.UNTYPED_ENUM,
            Construct.NUMBER_LITERAL,
            Construct.BOOLEAN_OR_NULL_LITERAL,
            Construct.ENUM_BREAKS_SIBLINGS,
        ),
        "Only a string may have an enum.",
        'Give it "type": "string", and write its values as strings. For a list, move the enum into its items.',
    ),
    _of_the_subset(
        r"only '?enum'? and '?date-time'? are supported|format: only",
        (TableRule.UNSUPPORTED_FORMAT,),
        "The schema uses a format that this model does not take.",
        keyword="format",
    ),
    _of_the_subset(
        r"enum\[\d{1,9}\]: cannot be empty", (Construct.EMPTY_STRING_LITERAL,), "An enum holds an empty string."
    ),
    _of_the_subset(
        r"only allowed for (?:OBJECT|ARRAY) type|field predicate failed: \$type|specified incorrect schema type field",
        (Construct.MISPLACED_KEYWORD, Construct.UNION_WITH_CONSTRAINTS, Construct.UNTYPED),
        "A keyword stands on a value of a type that it does not apply to.",
    ),
    Message(
        r"required\[\d{1,9}\]: property is not defined|requires unspecified property '(?P<value>[^']{0,200})'"
        r"|required fields \[[^\]]{0,500}\] are not defined",
        (Construct.UNDECLARED_REQUIRED,),
        "A name in required is not among the properties.",
    ),
    _of_the_subset(
        r"type: must be specified|didn't specify the schema type", _UNTYPED, "A part of the schema has no type."
    ),
    root_not_an_object(r"parameters(?:`)? schema should be of type OBJECT", target=_OPENAPI),
    _of_the_subset(
        r"specified other fields alongside any_of",
        (Construct.UNION_WITH_WORDS, Construct.UNION_WITH_CONSTRAINTS, Construct.MIXED_TYPE_LIST),
        "anyOf must stand alone, with no keyword beside it.",
    ),
    Message(
        r"Schema\.ref (?:'(?P<value>[^']{0,300})' )?was set alongside",
        (Construct.REF_WITH_SIBLINGS, TableRule.UNSUPPORTED_KEYWORD),
        "A reference may have only a description and a default beside it.",
        "Write the definition out here, or remove the reference.",
        keyword="$ref",
    ),
    Message(
        r"ref loops are only supported if|a ref loop of required fields",
        (Construct.REQUIRED_LOOP, Construct.ENDLESS_RECURSION),
        "The schema refers to itself through required properties only.",
    ),
    missing_definition(r"reference to undefined schema"),
    Message(r"too many states for serving", _COMPLEX, "The schema is too complex to compile.", is_guess=True),
    Message(
        r"too much branching for serving",
        (Budget.OBJECT_OPTIONAL, Budget.ONE_ENUM),
        "The schema leaves the model too many choices.",
        is_guess=True,
    ),
    Message(r"exceeds the maximum allowed nesting depth", (Budget.DEPTH,), "The schema is nested too deeply."),
    Message(
        r"Invalid function name",
        (TableRule.TOOL_NAME,),
        "A tool's name must start with a letter or an underscore, be short, and hold no spaces or symbols.",
        "Start it with a letter, and use at most 64 letters, digits and underscores.",
    ),
    repeated_name(r"Duplicate function declaration found(?:: (?P<tool>[\w.:-]{1,200}))?"),
    Message(
        r"Request contains an invalid argument",
        (
            *_COMPLEX,
            Construct.UNDECLARED_REQUIRED,
            Construct.REQUIRED_LOOP,
            TableRule.INVALID_SCHEMA,
            TableRule.TOOL_NAME,
        ),
        "Gemini refused the request without saying why. The cause may also lie outside the schema.",
        is_guess=True,
    ),
)

_DECLARATION = r"(?:tools(?:\[(\d{1,9})\])?\.)?function_?[dD]eclarations\[(\d{1,9})\]"
_SCHEMA = rf"(_json_schema|JsonSchema|_schema|Schema)?({DOTTED})"


def place_in(text: str) -> Clue:
    if tool := last(rf"{_DECLARATION}(?:\.parameters{_SCHEMA})?", text):
        place = Clue(is_tool=True, index=int(tool[2]), group=int(tool[1] or 0))
        return place if tool[4] is None else place.completed_by(_in_schema(tool[3] or "", tool[4]))
    if output := last(rf"generation_?[cC]onfig\.response{_SCHEMA}", text):
        return Clue(is_tool=False).completed_by(_in_schema(output[1] or "", output[2]))
    declared = rf" ?functionDeclaration(?: ?[`'\"]?parameters({DOTTED}))?"
    # Markdown takes the backticks off a name that is pasted into a thread.
    named = last(rf"[`'\"]([^`'\"]{{1,200}})[`'\"]{declared}", text) or last(
        rf"because ([\w.:-]{{1,200}}){declared}", text
    )
    if named:
        steps = None if named[2] is None else tuple(map(PropertyStep, dotted_steps(named[2])))
        return Clue(named[1].replace(" ", ""), is_tool=True, steps=steps)
    if bare := last(rf"(?:schema|was found) at (top-level|(?:properties|\$?defs|items|anyOf)\b{DOTTED})", text):
        return Clue(steps=() if bare[1] == "top-level" else dotted_steps(bare[1]))
    if re.search(r"more function parameters|A FunctionDeclaration in", text):
        return Clue(is_tool=True)
    if re.search(r"more response schemas|schema in GenerationConfig", text):
        return Clue(is_tool=False)
    return Clue()


def _in_schema(kind: str, path: str) -> Clue:
    """The JSON parser names a property by position, as properties[1].value, and the validator by name."""
    steps: list[Step] = []
    for number, part in enumerate(re.split(r"(?<=properties)\[(\d{1,9})\]\.value\b", path)):
        steps += [Nth(int(part))] if number % 2 else dotted_steps(part)
    return Clue(steps=tuple(steps), target="gemini" if "json" in kind.lower() else _OPENAPI)


PHRASEBOOK = Phrasebook(MESSAGES, place_in, r"gemini|google|vertex|INVALID_ARGUMENT|GenerateContent")
