"""What a page offers to take away."""

from typing import NamedTuple


class File(NamedTuple):
    """Text to copy or download."""

    name: str
    text: str
    title: str = ""
    caption: str = ""
