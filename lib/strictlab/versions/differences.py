"""Walk the shapes of two schemas side by side, and list what differs."""

from collections import deque
from collections.abc import Iterator
from functools import cache

from strictlab.jsondata.values import identity, show, to_json, type_of
from strictlab.schema.keywords import LOWER_BOUNDS, UPPER_BOUNDS
from strictlab.schema.outlines import kinds_of
from strictlab.schema.phrases import listed, requirement
from strictlab.schema.shapes import Anything, Array, Constraint, Field, Literals, Object, Scalar, Shape, Union, Use
from strictlab.versions.changes import Effect, Places, SchemaChange, ShapePair, change_at
from strictlab.versions.matching import MAX_SCORED_PAIRS, breadth, match, name_of, signature_of, sort_of
from strictlab.versions.wording import Layer, layers_of, rewordings

_TYPE_CHANGES = {Effect.WIDENS: "type widened", Effect.NARROWS: "type narrowed"}
_RANGE_CHANGES = {Effect.WIDENS: "range widened", Effect.NARROWS: "range narrowed"}
Found = Iterator[tuple[SchemaChange, ShapePair]]


def _change(
    site: ShapePair, kind: str, effect: Effect, places: Places, message: str, keyword: str = ""
) -> tuple[SchemaChange, ShapePair]:
    return change_at(places, kind, effect, site.path, message), site._replace(keyword=keyword)


class Differ:
    def __init__(self, old: Use, new: Use, steps: int, redirected: set[str]) -> None:
        """Two recursive schemas can pair each shape with every other, so the walk ends after `steps`.

        `redirected` holds the pointers of the new schema's keywords that refer to something that has changed.
        """
        self.steps = steps
        self.redirected = redirected
        self.pending: deque[tuple[Use, Use, ShapePair | None, str | int | None]] = deque([(old, new, None, None)])
        self.seen: set[tuple[Shape, Shape]] = set()
        # One large definition can be a branch of many unions.
        self.signature = cache(signature_of)
        self.alike: set[tuple[Shape, Shape]] = set()

    def changes(self) -> Found:
        while self.pending:
            old, new, parent, key = self.pending.popleft()
            site = ShapePair(old.shape, new.shape, parent, key)
            if self.steps < 0:
                message = "The list stops here, and more may differ."
                yield _change(site, "other", Effect.BOTH, (old.pointer, new.pointer), message)
                return
            if (old.shape, new.shape) not in self.seen:
                self.seen.add((old.shape, new.shape))
                found = self._alternatives(site, old, new)
            else:
                found = self._rewording(site, old, new)
            self.steps -= 1
            for change, place in found:
                self.steps -= 1 + change.path.count("/")
                yield change, place

    def _rewording(self, site: ShapePair, old: Use, new: Use) -> Found:
        """A shape that was compared before can still have words of its own at this place."""
        if identity(old.words) != identity(new.words):
            before, after = (next(iter(layers_of(use).values()))[:2] for use in (old, new))
            yield from ((change, site) for change in rewordings(site, before, after))

    def _alternatives(self, site: ShapePair, old: Use, new: Use) -> Found:
        if isinstance(old.shape, Union) or isinstance(new.shape, Union):
            yield from _conditions(site, old.shape, new.shape, self.redirected)
        if isinstance(old.shape, Union) and isinstance(new.shape, Union):
            was, now = old.shape.exclusive_at, new.shape.exclusive_at
            if bool(was) != bool(now):
                effect, message = (Effect.NARROWS, "Exactly one") if now else (Effect.WIDENS, "More than one")
                places = was or old.shape.node.pointer, now or new.shape.node.pointer
                yield _change(site, "union changed", effect, places, f"{message} branch may now fit.", "oneOf")
        olds, news = layers_of(old), layers_of(new)
        self.steps -= min(len(olds) * len(news), MAX_SCORED_PAIRS) // 4
        pairs = match(list(olds), list(news), self.signature)
        for first, second in pairs:
            paired = site._replace(old=first, new=second)
            yield from ((change, paired) for change in rewordings(paired, olds[first], news[second]))
            if (first, second) not in self.alike:
                found = list(self._pair(paired, first, second))
                if not found:
                    self.alike.add((first, second))
                yield from found
        matched = {shape for pair in pairs for shape in pair}
        for shapes, others, is_gone in ((olds, news, True), (news, olds, False)):
            free = {kind for each in others if isinstance(each, Anything) for kind in each.kinds}
            definitions = {layer.pointer for layers in others.values() for layer in layers if layer.is_definition}
            for shape in (each for each in shapes if each not in matched):
                # What the other side leaves free was a restriction here, not an extra choice.
                is_restriction = free.issuperset(kinds_of(shape))
                if is_restriction and isinstance(shape, Scalar) and not shape.bounds and shape.type != "integer":
                    continue
                effect = Effect.WIDENS if is_gone == is_restriction else Effect.NARROWS
                verb = "restricts" if is_restriction else "accepts"
                message = f"{'No longer' if is_gone else 'Now'} {verb} {name_of(shape)}."
                own = site._replace(old=shape) if is_gone else site._replace(new=shape)
                shared = _innermost(shapes[shape], definitions)
                places = shared or old.pointer, shared or new.pointer
                yield _change(own, _TYPE_CHANGES[effect], effect, places, message)

    def _pair(self, site: ShapePair, old: Shape, new: Shape) -> Found:
        if isinstance(old, Literals) and isinstance(new, Literals):
            places = old.pointer, new.pointer
            before, after = ({identity(value): value for value in each.values} for each in (old, new))
            if added := [value for key, value in after.items() if key not in before]:
                yield _change(site, "enum widened", Effect.WIDENS, places, f"Adds {listed(added)}.", "enum")
            if gone := [value for key, value in before.items() if key not in after]:
                yield _change(site, "enum narrowed", Effect.NARROWS, places, f"Removes {listed(gone)}.", "enum")
        elif sort_of(old) != sort_of(new):
            widens = breadth(new) > breadth(old)
            effect = Effect.WIDENS if widens else Effect.NARROWS
            is_one_way = _has_types_of(new, old) if widens else _has_types_of(old, new)
            places, message = (old.node.pointer, new.node.pointer), f"Was {name_of(old)}, and is now {name_of(new)}."
            yield _change(site, _TYPE_CHANGES[effect], effect if is_one_way else Effect.BOTH, places, message)
        yield from _bounds(site, old, new)
        yield from _conditions(site, old, new, self.redirected)
        if isinstance(old, Object) and isinstance(new, Object):
            yield from self._objects(site, old, new)
        elif isinstance(old, Array) and isinstance(new, Array):
            for index in range(max(len(old.prefix), len(new.prefix)) + 1):
                uses = [each.prefix[index] if index < len(each.prefix) else each.tail for each in (old, new)]
                yield from self._member(site, index, uses[0], uses[1], "items")

    def _member(self, parent: ShapePair, key: str | int | None, old: Use | None, new: Use | None, noun: str) -> Found:
        if old and new:
            self.pending.append((old, new, parent, key))
        elif use := old or new:
            verb, effect = "added" if new else "removed", _effect_of_member(parent, is_added=not old)
            message = f"{name_of(use.shape).capitalize()}, {verb}."
            yield _change(_site(parent, key, old, new), f"{noun} {verb}", effect, _places(old, new), message)

    def _field(self, parent: ShapePair, name: str, old: Field | None, new: Field | None) -> Found:
        was, now = old.use if old else None, new.use if new else None
        site, places = _site(parent, name, was, now), _places(was, now)
        if old and new:
            self.pending.append((old.use, new.use, parent, name))
            if old.required != new.required:
                kind, effect = ("made required", Effect.NARROWS) if new.required else ("made optional", Effect.WIDENS)
                yield _change(site, kind, effect, places, f"The field is {kind}.", "required")
        elif field := old or new:
            verb, effect = "added" if new else "removed", _effect_of_member(parent, is_added=not old)
            if field.required and effect is (Effect.WIDENS if new else Effect.NARROWS):
                effect = Effect.BOTH
            message = f"{'Required' if field.required else 'Optional'} field {verb}."
            yield _change(site, f"field {verb}", effect, places, message)

    def _objects(self, site: ShapePair, old: Object, new: Object) -> Found:
        for name in old.fields | new.fields:
            yield from self._field(site, name, old.fields.get(name), new.fields.get(name))
        places = old.node.pointer, new.node.pointer
        if old.is_open != new.is_open and not (old.rest and new.rest):
            kind, effect = ("opened", Effect.WIDENS) if new.is_open else ("closed", Effect.NARROWS)
            message = f"{'Now accepts' if new.is_open else 'No longer accepts'} any other key."
            yield change_at(places, f"object {kind}", effect, site.path, message), _site(site, None, old.rest, new.rest)
        else:
            yield from self._member(site, None, old.rest, new.rest, "other keys")
        if [name for name in old.fields if name in new.fields] != [name for name in new.fields if name in old.fields]:
            message = "The keys come in another order, which is the order in which the model thinks."
            yield _change(site, "keys reordered", Effect.WORDING, places, message)


def _effect_of_member(parent: ShapePair, *, is_added: bool) -> Effect:
    """It depends on what the version without the member says of that place: anything, something else or nothing."""
    lacking = parent.old if is_added else parent.new
    if isinstance(lacking, Object) and lacking.is_open:
        return Effect.NARROWS if is_added else Effect.WIDENS
    if isinstance(lacking, Object) and lacking.rest:
        return Effect.BOTH
    return Effect.WIDENS if is_added else Effect.NARROWS


def _site(parent: ShapePair, key: str | int | None, old: Use | None, new: Use | None) -> ShapePair:
    return ShapePair(old.shape if old else None, new.shape if new else None, parent, key)


def _innermost(layers: list[Layer], definitions: set[str]) -> str | None:
    """The last definition on the way that both schemas go through. A change below it belongs to it, not to one use."""
    return next((layer.pointer for layer in reversed(layers) if layer.pointer in definitions), None)


def _has_types_of(wide: Shape, narrow: Shape) -> bool:
    if isinstance(wide, Scalar) and isinstance(narrow, Literals) and wide.type == "integer":
        return all(type_of(value) == "integer" for value in narrow.values)
    return set(kinds_of(narrow)) <= set(kinds_of(wide))


def _bounds(site: ShapePair, old: Shape, new: Shape) -> Found:
    before, after = ({bound.keyword: bound for bound in shape.bounds} for shape in (old, new))
    for keyword, bound in (before | after).items():
        was, now = before.get(keyword), after.get(keyword)
        if was and now and was.value == now.value:
            continue
        effect = _effect_of_bound(was, now)
        message = f"Must {'now' if now else 'no longer'} {requirement(keyword, bound.value)}"
        message += f" (was {show(was.value)})." if was and now else "."
        kind = _RANGE_CHANGES.get(effect, f"{keyword} changed")
        yield _change(site, kind, effect, _places(was, now), message, keyword)


def _effect_of_bound(was: Constraint | None, now: Constraint | None) -> Effect:
    if now is None:
        return Effect.WIDENS
    if was is None:
        return Effect.NARROWS
    if now.keyword in LOWER_BOUNDS:
        return Effect.WIDENS if now.value < was.value else Effect.NARROWS
    if now.keyword in UPPER_BOUNDS:
        return Effect.WIDENS if now.value > was.value else Effect.NARROWS
    return Effect.BOTH


def _places(was: Constraint | Use | None, now: Constraint | Use | None) -> Places:
    return was.pointer if was else None, now.pointer if now else None


def _conditions(site: ShapePair, old: Shape, new: Shape, redirected: set[str]) -> Found:
    before, after = ({(each.keyword, to_json(each.value)): each for each in s.conditions} for s in (old, new))
    gone = {key[0]: each for key, each in before.items() if key not in after}
    added = {key[0]: each for key, each in after.items() if key not in before}
    for keyword in gone | added:
        places = _places(gone.get(keyword), added.get(keyword))
        yield _change(site, "condition changed", Effect.BOTH, places, f"{keyword} is not the same.", keyword)
    for key, condition in after.items():
        if key in before and condition.pointer in redirected:
            message = f"{condition.keyword} refers to a schema that is not the same."
            yield _change(site, "condition changed", Effect.BOTH, _places(before[key], condition), message, key[0])
