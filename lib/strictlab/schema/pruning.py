"""Find the shapes that no value fits, and take them out of the others."""

from strictlab.schema.bounds import contradict, size_range
from strictlab.schema.shapes import Array, Constraint, Literals, Object, Scalar, Shape, Union, Use


def prune(shapes: list[Shape]) -> None:
    """Rank each shape once all that it needs is ranked. A loop with no exit is never ranked."""
    waiting: dict[Shape, list[Shape]] = {}
    missing: dict[Shape, int] = {}
    ready: list[Shape] = []
    for shape in shapes:
        if _is_impossible(shape):
            continue
        needs = needed_by(shape)
        missing[shape] = 1 if isinstance(shape, Union) else len(needs)
        for need in needs:
            waiting.setdefault(need.shape, []).append(shape)
        if not missing[shape]:
            ready.append(shape)
    for rank, shape in enumerate(ready):
        shape.rank = rank
        for parent in waiting.get(shape, ()):
            missing[parent] -= 1
            if missing[parent] == 0:
                ready.append(parent)
    if len(ready) < len(shapes):
        for shape in ready:
            _drop_impossible_parts(shape)


def needed_by(shape: Shape) -> list[Use]:
    """The parts that every value has. A union needs only one of them."""
    if isinstance(shape, Object):
        return [field.use for field in shape.fields.values() if field.required]
    if isinstance(shape, Array):
        return shape.uses()[: size_range(shape, "Items")[0]]
    return shape.uses()


def first_impossible(use: Use) -> str:
    """The pointer of the deepest part that makes a shape impossible."""
    seen: set[Shape] = set()
    while use.shape not in seen:
        seen.add(use.shape)
        use = next((need for need in needed_by(use.shape) if need.shape.rank is None), use)
    return use.pointer


def _is_impossible(shape: Shape) -> bool:
    if isinstance(shape, Literals):
        return not shape.values
    if isinstance(shape, Array) and not shape.tail and size_range(shape, "Items")[0] > len(shape.prefix):
        return True
    whole = isinstance(shape, Scalar) and shape.type == "integer"
    return len(shape.bounds) > 1 and contradict(shape.bounds, whole=whole)


def _drop_impossible_parts(shape: Shape) -> None:
    dead = [use for use in shape.uses() if use.shape.rank is None]
    shape.impossible = tuple(use.pointer for use in dead if use.shape.node.boolean is None)
    if isinstance(shape, Union):
        shape.options = [option for option in shape.options if option.shape.rank is not None]
    elif isinstance(shape, Array):
        for index, use in enumerate(shape.uses()):
            if use.shape.rank is None:
                shape.prefix, shape.tail = shape.prefix[:index], None
                break
    elif isinstance(shape, Object):
        if any(use and use.shape.rank is None for use in (shape.rest, shape.keys)):
            shape.rest, shape.keys, shape.is_open = None, None, False
        for name, field in list(shape.fields.items()):
            if field.use.shape.rank is None:
                del shape.fields[name]
                if shape.is_open or shape.rest:
                    shape.conditions.append(Constraint("not", {"required": [name]}, field.use.pointer))
