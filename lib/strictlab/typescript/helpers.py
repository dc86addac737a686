"""Pick, from the .ts files beside this one, the declarations that some code needs.

In those files a blank line parts the declarations, so none may have one inside it.
"""

import re
from functools import cache
from importlib.resources import files

from strictlab import limits

_FILES = ("restoring.ts", "unions.ts", "checking.ts")
_DECLARED = re.compile(r"^(?:function|type|let) (\w+)", re.MULTILINE)
_NOT_CODE = re.compile(r'"(?:[^"\\\n]|\\.)*+"|/\*\*.*?\*/')
# A name after one dot is a member, and one before a colon is a key or a parameter.
_USED = re.compile(r"(?<![^.]\.)\b\w++(?!\??:)")


@cache
def _declarations() -> dict[str, str]:
    found = {"MAX_DEPTH": f"const MAX_DEPTH = {limits.NESTING.maximum};"}
    for file in _FILES:
        for block in files(__package__).joinpath(file).read_text("utf-8").split("\n\n"):
            if declared := _DECLARED.search(block):
                found[declared[1]] = block.strip()
    return found


def helpers_for(code: str) -> list[str]:
    needed, pending = set[str](), [code]
    while pending:
        new = (_declarations().keys() & _USED.findall(_NOT_CODE.sub('""', pending.pop()))) - needed
        needed |= new
        pending += [_declarations()[name] for name in new]
    return [text for name, text in _declarations().items() if name in needed]
