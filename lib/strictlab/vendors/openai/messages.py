"""What OpenAI and Azure OpenAI say when they refuse a schema."""

import re
from functools import partial

from strictlab.vendors.constructs import Budget, Construct, TableRule
from strictlab.vendors.messages import (
    DOTTED,
    Clue,
    Message,
    Phrasebook,
    dotted_steps,
    last,
    missing_definition,
    root_not_an_object,
)

_TOOL = r"(?:tools|functions)\[\d{1,9}\](?:\.function)?"
_FORMAT = r"(?:text\.format|response_format\.json_schema)"
_NAME_LIMITS = "1 to 64 letters, digits, underscores and hyphens"
_OBJECTS = (Construct.OPEN_OBJECT, Construct.MAP)
_ROOTS = (Construct.ROOT_NOT_OBJECT, Construct.ROOT_UNION, Construct.ROOT_ALL_OF)
_INVALID = (TableRule.INVALID_SCHEMA, Construct.UPPER_CASE_TYPE, Construct.ITEMS_LIST, Construct.BOOLEAN_BOUND)
_unsupported_keyword = partial(
    Message, rules=(TableRule.UNSUPPORTED_KEYWORD,), meaning="The schema uses a keyword that strict mode does not take."
)

MESSAGES = (
    Message(
        r"additionalProperties'? (?:is required to be supplied|(?:must|should) be (?:set to )?false)",
        _OBJECTS,
        "In strict mode, every object must forbid keys that it does not name.",
    ),
    Message(
        r"(?:every key in properties\. )?Extra required key '(?P<key>[^']{0,200})'",
        (Construct.UNDECLARED_REQUIRED, Construct.MAP),
        "A name in required is not among the properties. OpenAI also says this of a property that is a map.",
    ),
    Message(
        r"required'? is required to be supplied(?: and to be an array including every key in properties)?+"
        r"(?!\. Extra)(?:\. Missing '(?P<key>[^']{0,200})')?",
        (Construct.OPTIONAL_PROPERTY, Construct.MISSING_OBJECT_KEYWORD),
        "In strict mode, every property must be listed in required.",
    ),
    Message(
        r"schema must have a 'type' key",
        (Construct.UNTYPED, Construct.EMPTY_ITEMS, Construct.UNTYPED_ENUM, Construct.BOOLEAN_SCHEMA),
        "A part of the schema has no type.",
    ),
    Message(
        r"array schema (?:is )?missing items", (Construct.ARRAY_WITHOUT_ITEMS,), "An array does not describe its items."
    ),
    Message(
        r"array schema items is not an object",
        (Construct.ITEMS_LIST, Construct.BOOLEAN_SCHEMA),
        "The items of an array must be one schema.",
    ),
    Message(
        r"object schema (?:is )?missing properties",
        (Construct.MISSING_OBJECT_KEYWORD, Construct.MAP),
        "An object has no properties keyword.",
        'Name its properties, or add "properties": {} if it has none.',
    ),
    Message(
        r"\$ref cannot have keywords(?: \{'(?P<keyword>[^']{1,80})')?",
        (Construct.REF_WITH_DESCRIPTION, Construct.REF_WITH_SIBLINGS),
        "A $ref must stand alone, with no keyword beside it.",
    ),
    _unsupported_keyword(r"'(?P<keyword>[\w$-]{1,80})' is not permitted"),
    _unsupported_keyword(
        r"(?P<keyword>propertyNames|patternProperties|oneOf|allOf|uniqueItems|m(?:in|ax)Properties)`? is not permitted"
    ),
    _unsupported_keyword(r"Unsupported keywords? \(?'(?P<keyword>[\w$-]{1,80})'"),
    Message(
        r"'(?P<value>[^']{0,80})' is not a valid format",
        (TableRule.UNSUPPORTED_FORMAT,),
        "The schema uses a format that strict mode does not take.",
        keyword="format",
    ),
    root_not_an_object(
        r"schema must have type 'object' and not have|schema must be a JSON Schema of '?type",
        rules=_ROOTS,
        meaning='The root must have "type": "object", and must not be a union.',
    ),
    Message(
        r"reference can only point to definitions",
        (Construct.REF_OUTSIDE_DEFS, Construct.EXTERNAL_REF),
        "A $ref may point only to the $defs of the root.",
    ),
    missing_definition(r"reference to component '(?P<value>[^']{0,300})' which was not found"),
    Message(r"regex lookaround is not supported", (Construct.LOOKAROUND,), "A pattern looks ahead or behind."),
    Message(
        r"(?:'(?P<value>[^']{0,500})' )?is not a 'regex'",
        (Construct.UNICODE_CLASS, TableRule.INVALID_SCHEMA, Construct.BACKREFERENCE, Construct.LOOKAROUND),
        "OpenAI cannot compile a pattern.",
        keyword="pattern",
    ),
    Message(
        r"(?:'(?P<value>[^']{0,300})' )?is not a 'uri(?:-reference)?'",
        (Construct.MALFORMED_ID, TableRule.INVALID_SCHEMA),
        "An $id or a $ref is not a URI.",
    ),
    Message(
        r"(?P<value>'[^']{0,200}'|True|False|None|\[[^\]]{0,500}\]|\{[^{}]{0,500}\})? is not "
        r"(?:of type '|valid under any of the given schemas)",
        _INVALID,
        "The schema is not valid JSON Schema: a keyword has a value of the wrong kind.",
        is_common=True,
    ),
    Message(
        r"(?P<value>\[[^\]]{0,500}\])? (?:has non-unique elements|is too short|should be non-empty(?! for))",
        (TableRule.INVALID_SCHEMA, Construct.REPEATED_ENUM_VALUE, Construct.EMPTY_ENUM),
        "The schema is not valid JSON Schema: a list is empty or repeats a value.",
        is_common=True,
    ),
    Message(
        r"Please ensure it is a valid JSON Schema",
        (*_INVALID, Construct.COMPOSITE_LITERAL, Construct.UNTYPED_ENUM),
        "OpenAI could not read the schema.",
    ),
    Message(r"Expected at most \d{1,9} enum values", (Budget.ENUM_VALUES,), "The enums have too many values in all."),
    Message(
        r"levels of nesting exceeds limit|Expected at most \d{1,9} levels",
        (Budget.OBJECT_DEPTH,),
        "Objects are nested too deeply.",
    ),
    Message(
        r"parameters exceeds limit of|Expected at most \d{1,9} (?:object )?(?:properties|parameters)",
        (Budget.PROPERTIES,),
        "The schema has too many properties.",
    ),
    Message(
        r"total (?:string )?(?:length|size) of (?:all )?(?:strings|enum|property)",
        (Budget.TEXT, Budget.LARGE_ENUM_TEXT),
        "The names and enum values are too long in all.",
        is_common=True,
    ),
    Message(
        r"is not allowed in string literals",
        (Construct.QUOTE_IN_LITERAL, Construct.QUOTE_IN_KEY),
        "An enum value, a constant or a property name holds a double quote or a line break.",
    ),
    Message(
        r"enum value (?P<value>.{1,200}?) does not validate against",
        (Construct.ENUM_BREAKS_SIBLINGS,),
        "An enum value breaks the keywords beside it.",
    ),
    Message(
        r"must not share identical first keys",
        (Construct.SAME_FIRST_KEY,),
        "Two branches of a union start with the same key.",
    ),
    Message(rf"Invalid '{_TOOL}\.name'", (TableRule.TOOL_NAME,), f"A tool's name must be {_NAME_LIMITS}."),
    Message(
        rf"Invalid '{_FORMAT}\.name'", (TableRule.FORMAT_NAME,), f"The output format's name must be {_NAME_LIMITS}."
    ),
    Message(
        rf"Invalid '{_TOOL}\.description': string too long",
        (),
        "A tool's description is too long for this host.",
        "Shorten it to the length in the message, and move the rest into the prompt.",
    ),
    Message(r"Invalid '(?:tools|functions)': array too long", (Budget.TOOLS,), "The request has too many tools."),
    Message(
        rf"(?:Missing required|Unknown) parameter: '(?:{_TOOL}|{_FORMAT}|response_format)",
        (),
        "The wrapper around the schema has the wrong shape for this API.",
        "Chat Completions nests the name and schema under function or json_schema. Responses puts them beside type.",
    ),
)


def place_in(text: str) -> Clue:
    place = Clue()
    if named := last(r"(?i)schema ?for ?(function|tool|response_format|text\.format) ?['\"`]([^'\"`]{0,300})", text):
        place = Clue(named[2].replace(" ", ""), named[1].lower() in ("function", "tool"))
    if listed := last(r"\b(?:tools|functions)\[(\d{1,9})\]\.(function\b|parameters|name|description)", text):
        api = "Chat Completions" if listed[2] == "function" else None
        place = place.completed_by(Clue(is_tool=True, index=int(listed[1]), api=api))
    elif re.search(rf"{_FORMAT}|schema for response_format", text):
        place = place.completed_by(Clue(is_tool=False))
    if context := last(r"context ?= ?\(((?:'[^']{0,300}+'|\"[^\"]{0,300}+\"|[\d, ]){0,600}+)", text):
        steps = re.findall(r"'([^']*)'|\"([^\"]*)\"|(\d+)", context[1])
        return place.completed_by(Clue(steps=tuple(map("".join, steps))))
    if found := last(rf"Found at \$({DOTTED})", text):
        return place.completed_by(Clue(steps=dotted_steps(found[1])))
    return place


PHRASEBOOK = Phrasebook(MESSAGES, place_in, r"openai|azure|\bgpt-|invalid_function_parameters|invalid_json_schema")
