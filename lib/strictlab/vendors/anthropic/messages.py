"""What Anthropic says when it refuses a schema, on its own API and on Bedrock."""

import re
from dataclasses import replace

from strictlab.vendors.constructs import Budget, Construct, TableRule
from strictlab.vendors.messages import (
    DOTTED,
    Clue,
    Message,
    Phrasebook,
    dotted_steps,
    last,
    missing_definition,
    repeated_name,
    root_not_an_object,
)

_TOOL = r"tools[./](\d{1,9})(?:\.member)?(?:[./](?:custom|toolSpec)\b|(?=[./](?:input_schema|name|description)|:))"
_FORMAT = r"output_(?:config\.)?format\.schema"
_COMPLEX = (
    Budget.OBJECT_OPTIONAL,
    Budget.OBJECT_UNIONS,
    Budget.OBJECT_CHOICES,
    Budget.OPTIONAL,
    Budget.UNIONS,
    Construct.WIDE_REPEAT,
    Budget.STRICT_TOOLS,
)
_INVALID = (TableRule.INVALID_SCHEMA, Construct.ITEMS_LIST, Construct.BOOLEAN_BOUND, Construct.UPPER_CASE_TYPE)
_KEYWORD = "The schema uses a keyword that Anthropic does not take there."

MESSAGES = (
    Message(
        r"does not support oneOf, allOf,? or anyOf at the top level",
        (Construct.ROOT_UNION, Construct.ROOT_ALL_OF, Construct.ROOT_NOT_OBJECT),
        "The root of a tool's schema must not be a union or an allOf.",
    ),
    Message(
        r"(?P<value>\[[^\]]{0,500}\])? has non-unique elements",
        (Construct.REPEATED_ENUM_VALUE, TableRule.INVALID_SCHEMA),
        "A list in the schema, such as an enum, repeats a value.",
        is_common=True,
    ),
    Message(
        r"JSON schema is invalid(?:\. It must match JSON Schema draft)?|must match JSON Schema draft"
        r"|The json schema definition at .{0,80}? is invalid",
        _INVALID,
        "The schema is not valid JSON Schema of draft 2020-12.",
    ),
    Message(
        r"(?P<value>'[^']{0,200}'|True|False|None)? is not (?:of type '|valid under any of the given schemas)",
        _INVALID,
        "The schema is not valid JSON Schema: a keyword has a value of the wrong kind.",
        is_common=True,
    ),
    Message(
        r"Property keys should match pattern",
        (TableRule.TOOL_KEY,),
        "A parameter's name must be 1 to 64 letters, digits, underscores, dots and hyphens.",
    ),
    root_not_an_object(
        r"input_schema\.type: (?:Field required|Input should be)|inputSchema\.json\.type must be one of"
    ),
    Message(
        r"input_schema: (?:Field required|Input should be)|toolSpec\.inputSchema is empty",
        (),
        "A tool has no schema where Anthropic looks for one.",
        'Put it under input_schema. For a tool with no arguments, send {"type": "object", "properties": {}}.',
    ),
    Message(
        r"tools\.\d{1,9}\.custom\.(?P<keyword>\w{1,80}): Extra inputs are not permitted",
        (),
        "A tool has a field beside its schema that this model or host does not take.",
        "Remove that field from the tool.",
    ),
    Message(
        r"additionalProperties'? must be explicitly set to false|'additionalProperties: true' is not supported",
        (Construct.OPEN_OBJECT, Construct.MAP),
        "Every object must forbid keys that it does not name.",
    ),
    Message(
        r"'additionalProperties: [^']{1,80}' is not supported",
        (Construct.MAP,),
        "An object whose keys are not named in advance is not supported.",
    ),
    Message(
        r"'?minItems'? values other than 0 or 1",
        (Construct.MIN_ITEMS_ABOVE_ONE,),
        "minItems may be only 0 or 1.",
    ),
    Message(
        r"type, format '(?P<value>[^']{0,80})' is not supported",
        (TableRule.UNSUPPORTED_FORMAT,),
        "The schema uses a format that Anthropic does not take.",
        keyword="format",
    ),
    Message(
        r"For '(?P<type>\w{1,20})' type, (?:propert(?:y|ies) )?'?(?P<keyword>[\w$-]{1,80}?)'?"
        r"(?:, [\w$,'-]{1,300}?)? (?:is|are) not supported",
        (TableRule.UNSUPPORTED_KEYWORD, Construct.MIN_ITEMS_ABOVE_ONE, TableRule.UNSUPPORTED_FORMAT),
        _KEYWORD,
    ),
    Message(
        r"Schema (?:type|keyword) '(?P<keyword>[\w$]{1,80})' is not supported",
        (TableRule.UNSUPPORTED_KEYWORD,),
        _KEYWORD,
    ),
    Message(
        r"For '(?:anyOf|allOf|\$ref)', '(?P<keyword>[\w$-]{1,80})[^']{0,200}' (?:is|are) not supported",
        (TableRule.UNSUPPORTED_KEYWORD, Construct.UNION_WITH_CONSTRAINTS, Construct.ROOT_UNION_BESIDE_DEFS),
        _KEYWORD,
    ),
    Message(
        r"extraneous key \[(?P<keyword>[^\]]{1,80})\] is not permitted", (TableRule.UNSUPPORTED_KEYWORD,), _KEYWORD
    ),
    Message(
        r"Array types must be specified with a single object schema",
        (Construct.ITEMS_LIST, Construct.ARRAY_WITHOUT_ITEMS, Construct.BOOLEAN_SCHEMA),
        "The items of an array must be one schema.",
    ),
    Message(
        r"Empty schema \(\{\}\) that accepts any",
        (Construct.UNTYPED, Construct.EMPTY_ITEMS, Construct.ARRAY_WITHOUT_ITEMS),
        "A part of the schema allows any value.",
    ),
    Message(
        r"Schema type is missing for schema: \{(?:'(?:name|strict)': [^,{}]{1,80}, ){0,2}'schema': \{",
        (),
        "What was sent as the schema is a wrapper around it, as OpenAI's json_schema is.",
        "Send only what is under its schema key.",
    ),
    Message(
        r"Schema type is missing(?: for schema: (?P<value>\{[^{}]{0,500}\}))?",
        (Construct.UNTYPED, Construct.EMPTY_ITEMS),
        "A part of the schema has no type.",
    ),
    Message(
        r"Enum value '?(?P<value>.{0,200}?)'? does not match declared type",
        (Construct.ENUM_BESIDE_TYPE_LIST, Construct.ENUM_BREAKS_SIBLINGS),
        "An enum stands beside a list of types, or holds a value of another type.",
    ),
    Message(r"Enum must be a non-empty array", (Construct.EMPTY_ENUM,), "An enum has no values."),
    missing_definition(
        r"Reference to non-existent definition(?:: (?P<value>#/[\w$]{1,20}/[\w.-]{1,200}))?",
        rules=(TableRule.INVALID_SCHEMA, Construct.REF_OUTSIDE_DEFS, Construct.BOTH_DEFS),
    ),
    Message(
        r"Circular reference detected in schema(?: definitions: (?P<definition>[\w.-]{1,200}?) ->)?"
        r"|Too many recursive definitions",
        (Construct.RECURSION, Construct.ROOT_RECURSION),
        "The schema refers to itself.",
    ),
    Message(r"pattern is too complex for structured output", (Construct.WIDE_REPEAT,), "A pattern is too complex."),
    Message(
        r"(?:Invalid regex|Unsupported regex feature) in pattern field(?!: pattern is too complex)",
        (Construct.LOOKAROUND, Construct.BACKREFERENCE, Construct.WORD_BOUNDARY, Construct.UNICODE_CLASS),
        "Anthropic cannot compile a pattern.",
        keyword="pattern",
    ),
    Message(r"too many optional parameters", (Budget.OPTIONAL,), "The request has too many optional properties."),
    Message(
        r"too many parameters with union types",
        (Budget.UNIONS,),
        "The request has too many properties that are unions or nullable.",
    ),
    Message(r"Too many strict tools", (Budget.STRICT_TOOLS,), "The request has too many strict tools."),
    Message(
        r"compiled grammar is too large|Schema is too complex|Grammar compilation timed out",
        _COMPLEX,
        "The request's schemas, taken together, are too complex to compile.",
        is_guess=True,
    ),
    Message(
        r"tools\.\d{1,9}\.(?:custom\.)?name: String should|toolSpec\.name' failed to satisfy",
        (TableRule.TOOL_NAME,),
        "A tool's name is too long, or holds a character other than a letter, a digit, an underscore or a hyphen.",
    ),
    repeated_name(r"Tool names must be unique|The tool '?(?P<tool>[\w.-]{1,200}?)'? is already defined at toolConfig"),
    Message(
        r"toolSpec\.description' failed to satisfy|toolSpec\.description, value: 0",
        (),
        "A tool's description is empty, which Bedrock refuses.",
        "Describe the tool, or leave the description out.",
    ),
)


def place_in(text: str) -> Clue:
    if tool := last(rf"{_TOOL}(?:[./](?:input_schema|inputSchema(?:[./]json)?)({DOTTED}))?", text):
        # Bedrock's own validator, which writes "member", counts from one.
        index = int(tool[1]) - 1 if ".member" in tool[0] else int(tool[1])
        place = Clue(is_tool=True, index=index, steps=dotted_steps(tool[2] or "") or None)
    elif listed := last(r"toolConfig\.tools(?:\[(\d{1,9})\]|\.(\d{1,9}))", text):
        place = Clue(is_tool=True, index=int(listed[1] or listed[2]))
    elif output := last(rf"{_FORMAT}({DOTTED})", text):
        place = Clue(is_tool=False, steps=dotted_steps(output[1]) or None)
    else:
        return Clue()
    if inner := re.search(rf"try again: \$({DOTTED})", text):
        return replace(place, steps=dotted_steps(inner[1]))
    return place


PHRASEBOOK = Phrasebook(MESSAGES, place_in, r"anthropic|claude|bedrock|ValidationException")
