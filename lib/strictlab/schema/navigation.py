"""Follow a path into a value through the shapes that could describe it."""

from strictlab.schema.shapes import Array, Field, Object, Shape, alternatives


def fields_of(shapes: list[Shape]) -> dict[str, Field]:
    """The keys that any of these shapes names. A key that any of them requires counts as required."""
    found: dict[str, Field] = {}
    for shape in shapes:
        if not isinstance(shape, Object):
            continue
        for name, field in shape.fields.items():
            if name not in found or field.required:
                found[name] = field
    return found


def step(shapes: list[Shape], key: str | int | None) -> list[Shape]:
    """The shapes of a member. A key of None stands for any item of an array."""
    uses = []
    for shape in shapes:
        if isinstance(shape, Object) and isinstance(key, str):
            uses.append(shape.fields[key].use if key in shape.fields else shape.rest)
        elif isinstance(shape, Array) and key is None:
            uses += shape.uses()
        elif isinstance(shape, Array) and isinstance(key, int):
            uses.append(shape.prefix[key] if 0 <= key < len(shape.prefix) else shape.tail)
    return list(dict.fromkeys(each for use in uses if use for each in alternatives(use.shape)))
