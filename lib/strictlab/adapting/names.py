"""Make up names that the target takes and that do not clash."""

import re
from collections import Counter
from collections.abc import Iterable


class TakenNames:
    """The names in use at one place, such as the keys of an object."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(taken)
        self._clashes = Counter[str]()

    def claim(self, wanted: str) -> str:
        """The name itself if it is free, and else the first free one of name_2, name_3 and so on."""
        name = wanted
        while name in self._taken:
            self._clashes[wanted] += 1
            name = f"{wanted}_{self._clashes[wanted] + 1}"
        self._taken.add(name)
        return name


def without_quotes(text: str, edition: int) -> str:
    """A curly quote still reads as a double one, where an apostrophe would turn inches into feet."""
    quote = "'" if edition == 1 else "”"
    return re.sub(r"[\r\n]+", " ", text.replace('"', quote))
