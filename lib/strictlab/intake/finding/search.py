"""One walk over a file's data, which stops at each schema and keeps count of what it could not read."""

import re

from strictlab import limits
from strictlab.errors import InputError
from strictlab.intake.finding import signs, strings, tools
from strictlab.intake.finding.places import Found, Place, properties_at
from strictlab.jsondata.values import Json, plain
from strictlab.schema.keywords import TYPES, WORDS

_OTHER_FILE = re.compile(r"file://|\$\{file:")
_FORMAT_WORDS = frozenset("name description type strict schema".split())
_RESPONSE_SCHEMA = re.compile("response_?(?:json_?)?schema", re.IGNORECASE)


class Search:
    """Each string that holds JSON text is replaced in the data by its value, so pointers lead through it."""

    def __init__(self, root: Place) -> None:
        self.found: list[Found] = []
        self.built_in: list[Place] = []
        self.unread: list[Place] = []
        self._quoted: set[Place] = set()
        self._faults: dict[Place, str] = {}
        self._open(root)
        self._look_inside(root, is_minor=root in self._quoted)

    def _visit(self, place: Place, *, is_minor: bool) -> None:
        is_minor = is_minor or place in self._quoted or _is_a_parameter(place)
        is_announced = signs.announces_a_schema(place.key) and place.key != "parameters"
        if place in self._faults:
            self._add(Found(place, place.value, fault=self._faults[place]), is_minor)
        elif _holds_components(place):
            self.found += [
                Found(each, each.value, each.key, is_component=True, is_minor=is_minor) for each in place.children()
            ]
        elif is_announced and _is_a_schema_where_announced(place):
            self._add(Found(place, place.value), is_minor)
        elif signs.is_unmistakably_a_schema(place.value):
            self._add(Found(place, place.value, is_announced=False), is_minor)
        elif is_announced and signs.is_plainly_cut_out(place.value):
            self._add(properties_at(place), is_minor)
        elif not (place.in_openapi and place.key in ("example", "examples")):
            before = len(self.found)
            self._look_inside(place, is_minor=is_minor)
            if len(self.found) == before:
                self._account_for(place, is_announced=is_announced)

    def _look_inside(self, place: Place, *, is_minor: bool) -> None:
        children = place.children()
        if children:
            limits.NESTING.enforce(place.depth)
        for child in children:
            self._open(child)
        arguments = [each for each in tools.arguments_among(children, place) if not _wraps_a_format(each)]
        for each in arguments:
            self._add_tool(self._schema_of(each), place, is_minor)
        is_bare_tool = not arguments and tools.takes_no_arguments(place) and not _has_a_schema_key(place)
        if is_bare_tool:
            self._add_tool(Found(place, {"type": "object", "properties": {}}), place, is_minor)
        is_tool = is_bare_tool or bool(arguments and place.text("name"))
        are_minor = is_minor or is_tool or _lists_fields(place)
        for child in children:
            if child not in arguments:
                self._visit(child, is_minor=are_minor)

    def _open(self, place: Place) -> None:
        text = place.value
        if not isinstance(text, str):
            return
        is_expected = signs.announces_a_schema(place.key) and strings.opens_like_json(text)
        if not is_expected and not strings.seems_to_hold_a_schema(text):
            return
        try:
            embedded = strings.read_embedded(text)
        except InputError as error:
            if is_expected:
                self._faults[place] = f"The schema in this string cannot be read. {error.reason}"
            else:
                self.unread.append(place)
            return
        place.replace(plain(embedded.value))
        if embedded.is_quoted:
            self._quoted.add(place)
        if embedded.has_more:
            self.unread.append(place)

    def _schema_of(self, arguments: Place) -> Found:
        if misspelling := tools.misspelling_in(arguments):
            return Found(arguments, arguments.value, fault=misspelling)
        if tools.lists_arguments(arguments):
            return properties_at(arguments)
        # Bedrock and some SDKs put a tool's schema under one more key.
        if list(arguments.members) in (["json"], ["jsonSchema"]):
            [arguments] = arguments.children()
            self._open(arguments)
        return Found(arguments, arguments.value, fault=self._faults.get(arguments, ""))

    def _add(self, found: Found, is_minor: bool) -> None:
        place, holder = found.place, found.place.parent
        if holder and holder.text("name") and found.is_announced and not place.in_openapi:
            found.name, found.wrapper = holder.text("name"), holder
        found.is_minor = is_minor or (place.in_openapi and not _has_structure(found.schema))
        self.found.append(found)

    def _add_tool(self, found: Found, tool: Place, is_minor: bool) -> None:
        found.name, found.wrapper, found.entry = tool.text("name"), tool, tools.entry_of(tool)
        found.is_tool, found.is_minor = True, is_minor
        self.found.append(found)

    def _account_for(self, place: Place, *, is_announced: bool) -> None:
        """Nothing was found at this place. Keep it, if a schema was to be expected there."""
        if isinstance(place.value, str) and _OTHER_FILE.match(place.value):
            if is_announced or place.key.lower().endswith(("format", "tools", "functions")) or tools.is_listed(place):
                self.unread.append(place)
        elif tools.is_listed(place) and place.members and "cachePoint" not in place.members:
            (self.built_in if tools.is_built_in(place) else self.unread).append(place)
        elif is_announced and place.members:
            self.unread.append(place)


def _holds_components(place: Place) -> bool:
    if not place.parent or not place.members:
        return False
    is_swagger = place.key == "definitions" and "swagger" in place.parent.members
    return is_swagger or (place.parent.key, place.key) == ("components", "schemas")


def _lists_fields(place: Place) -> bool:
    """Among the plain fields of a form, one that is a list is no schema of its own."""
    return signs.is_plainly_cut_out(place.value) and not all(map(signs.is_unmistakably_a_schema, place.value.values()))


def _is_a_parameter(place: Place) -> bool:
    """Whether it describes a part of a URL, or a header."""
    return place.in_openapi and (place.text("in") not in ("", "body") or place.key == "headers")


def _is_a_schema_where_announced(place: Place) -> bool:
    if _is_a_format(place):
        return isinstance(place.value, dict) and not _wraps_a_format(place)
    # Shorthand such as `title: string` has only keywords for keys, and is no JSON Schema.
    is_shorthand = all(key in (*WORDS, "id") for key in place.members) or _names_types(place)
    return signs.could_be_a_schema(place.value) and not is_shorthand


def _names_types(place: Place) -> bool:
    named = [key for key in place.members if place.text(key).partition(",")[0] in TYPES]
    return len(named) > 1 and "properties" not in place.members and len(named) == len(place.members)


def _is_a_format(place: Place) -> bool:
    """Whether a vendor would take what is here for the schema of its answer, however it looks."""
    holder = place.parent
    if _RESPONSE_SCHEMA.fullmatch(place.key):
        return True
    if place.key != "schema" or not holder:
        return False
    is_named = bool(holder.text("name")) and holder.members.keys() <= _FORMAT_WORDS
    return is_named or not holder.parent or holder.text("type") == "json_schema" or holder.key == "json_schema"


def _wraps_a_format(place: Place) -> bool:
    if signs.could_be_a_schema(place.value) or signs.is_cut_out(place.value):
        return False
    return any(isinstance(place.members.get(key), dict) for key in ("schema", "json_schema", "response_format"))


def _has_a_schema_key(place: Place) -> bool:
    return any(place.members.get(key) is not None for key in ("schema", *signs.TOOL_KEYS))


def _has_structure(schema: Json) -> bool:
    return signs.is_unmistakably_a_schema(schema) or (isinstance(schema, dict) and "$ref" in schema)
