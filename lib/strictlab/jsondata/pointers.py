"""JSON Pointers (RFC 6901)."""

from collections.abc import Iterable, Iterator

from strictlab.jsondata.values import Json


def child(pointer: str, key: str | int) -> str:
    return f"{pointer}/{str(key).replace('~', '~0').replace('/', '~1')}"


def join(path: Iterable[str | int]) -> str:
    return "".join([child("", key) for key in path])


def split(pointer: str) -> list[str]:
    return [part.replace("~1", "/").replace("~0", "~") for part in pointer.split("/")[1:]]


def lineage(pointer: str) -> Iterator[str]:
    """The pointer, then each of its ancestors up to the root."""
    while pointer:
        yield pointer
        pointer = pointer.rpartition("/")[0]
    yield ""


def resolve(value: Json, pointer: str) -> Json:
    """The value at a pointer. Raises LookupError when there is none."""
    for key in split(pointer):
        if isinstance(value, list) and key.isdecimal():
            value = value[int(key)]
        elif isinstance(value, dict):
            value = value[key]
        else:
            raise LookupError(pointer)
    return value


def nearest(value: Json, pointer: str) -> str:
    """The longest part of a pointer that exists in the value."""
    for candidate in lineage(pointer):
        try:
            resolve(value, candidate)
        except LookupError:
            continue
        return candidate
    return ""
