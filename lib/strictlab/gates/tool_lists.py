"""Tell a list of tools from a schema. Taken for a schema, `{"tools": [...]}` would accept every output."""

import re

from strictlab.errors import InputError
from strictlab.intake.finding.signs import TOOL_KEYS, is_plainly_a_schema
from strictlab.schema.keywords import STANDARD
from strictlab.toolsets.adapting import Toolset
from strictlab.toolsets.reading import tools_of

_ABOUT_TOOLS = re.compile(r"tool|function|\Aresult\Z", re.IGNORECASE)


def holds_tools(given: object) -> bool:
    if not isinstance(given, dict):
        return isinstance(given, (list, tuple, Toolset))
    if is_plainly_a_schema(given):
        return False
    foreign = [str(key) for key in given if key not in STANDARD and not str(key).startswith("x-")]
    # These count even if no tool can be read under them, which is then an error.
    if any(key in TOOL_KEYS or _ABOUT_TOOLS.search(key) for key in foreign):
        return True
    try:
        return bool(foreign) and any(each.named.is_tool for each in tools_of(given))
    except InputError:
        return False
