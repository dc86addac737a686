"""Walk the shapes of two schemas side by side, and list what differs."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from strictlab.jsondata import pointers
from strictlab.jsondata.values import Json, identity, kind_of, kind_of_type, show, to_json
from strictlab.schema.outlines import outlines_of
from strictlab.schema.phrases import a_type, listed, requirement
from strictlab.schema.shapes import (
    Anything,
    Array,
    Literals,
    Object,
    Scalar,
    Shape,
    Use,
    alternatives,
    merge_words,
)


class Effect(StrEnum):
    WIDENS = "widens"
    NARROWS = "narrows"
    BOTH = "widens and narrows"
    WORDING = "wording"
    """Breaks nothing, but may change what the model writes."""


@dataclass(frozen=True)
class SchemaChange:
    """`pointer` is into the new schema, or the old one for what is gone. `path` is into a value."""

    kind: str
    effect: Effect
    pointer: str
    path: str
    message: str


class Site(NamedTuple):
    """One place in a value: its shape in each schema, and the way there. A key of None is any other key."""

    old: Shape | None
    new: Shape | None
    parent: "Site | None" = None
    key: str | int | None = None

    @property
    def path(self) -> str:
        keys, site = [], self
        while site.parent:
            keys.append(site.key if isinstance(site.key, str) else "*")
            site = site.parent
        return pointers.join(reversed(keys))


Found = Iterator[tuple[SchemaChange, Site]]


def _change(site: Site, kind: str, effect: Effect, pointer: str, message: str) -> tuple[SchemaChange, Site]:
    return SchemaChange(kind, effect, pointer, site.path, message), site


class Differ:
    def __init__(self, old: Use, new: Use) -> None:
        self.pending: deque[tuple[Use, Use, Site | None, str | int | None]] = deque([(old, new, None, None)])
        self.seen: set[tuple[Shape, Shape]] = set()

    def changes(self) -> Found:
        while self.pending:
            old, new, parent, key = self.pending.popleft()
            site = Site(old.shape, new.shape, parent, key)
            is_first_visit = (old.shape, new.shape) not in self.seen
            if is_first_visit or old.words != new.words:
                yield from _wording(site, old, new)
            if is_first_visit:
                self.seen.add((old.shape, new.shape))
                yield from self._alternatives(site, old, new)

    def _alternatives(self, site: Site, old: Use, new: Use) -> Found:
        olds, news = alternatives(old.shape), alternatives(new.shape)
        if olds != [old.shape] or news != [new.shape]:
            yield from _conditions(site, old.shape, new.shape)
        pairs = sorted(((_likeness(a, b), a, b) for a in olds for b in news), key=lambda pair: -pair[0])
        for likeness, first, second in pairs:
            if likeness and first in olds and second in news:
                olds.remove(first)
                news.remove(second)
                yield from self._pair(site._replace(old=first, new=second), first, second)
        for shapes, verb, effect in ((olds, "No longer", Effect.NARROWS), (news, "Now also", Effect.WIDENS)):
            for shape in shapes:
                own = site._replace(old=shape) if shapes is olds else site._replace(new=shape)
                kind = "type narrowed" if shapes is olds else "type widened"
                yield _change(own, kind, effect, new.pointer, f"{verb} accepts {_name(shape)}.")

    def _pair(self, site: Site, old: Shape, new: Shape) -> Found:
        pointer = new.node.pointer
        if isinstance(old, Literals) and isinstance(new, Literals):
            before, after = ({identity(value): value for value in each.values} for each in (old, new))
            if added := [value for key, value in after.items() if key not in before]:
                yield _change(site, "enum widened", Effect.WIDENS, new.pointer, f"Adds {listed(added)}.")
            if gone := [value for key, value in before.items() if key not in after]:
                yield _change(site, "enum narrowed", Effect.NARROWS, new.pointer, f"Removes {listed(gone)}.")
        elif _name(old) != _name(new) and not isinstance(old, Object):
            widens = _breadth(new) > _breadth(old)
            kind, effect = ("type widened", Effect.WIDENS) if widens else ("type narrowed", Effect.NARROWS)
            yield _change(site, kind, effect, pointer, f"Was {_name(old)}, and is now {_name(new)}.")
        yield from _bounds(site, old, new)
        yield from _conditions(site, old, new)
        if isinstance(old, Object) and isinstance(new, Object):
            yield from self._objects(site, old, new)
        elif isinstance(old, Array) and isinstance(new, Array):
            for index in range(max(len(old.prefix), len(new.prefix)) + 1):
                uses = [each.prefix[index] if index < len(each.prefix) else each.tail for each in (old, new)]
                yield from self._member(site, index, uses[0], uses[1], "items")

    def _member(self, parent: Site, key: str | int | None, old: Use | None, new: Use | None, noun: str) -> Found:
        site = Site(old.shape if old else None, new.shape if new else None, parent, key)
        if old and new:
            self.pending.append((old, new, parent, key))
        elif use := old or new:
            holder = parent.old if new else parent.new
            effect = Effect.WIDENS if bool(new) != (isinstance(holder, Object) and holder.is_open) else Effect.NARROWS
            verb = "added" if new else "removed"
            yield _change(site, f"{noun} {verb}", effect, use.pointer, f"{_name(use.shape).capitalize()}, {verb}.")

    def _objects(self, site: Site, old: Object, new: Object) -> Found:
        for name in old.fields | new.fields:
            before, after = old.fields.get(name), new.fields.get(name)
            was, now = (bool(field and field.required) for field in (before, after))
            uses = [field.use if field else None for field in (before, after)]
            for change, place in self._member(site, name, uses[0], uses[1], "field"):
                effect = Effect.BOTH if was or now else change.effect
                message = f"{'Required' if was or now else 'Optional'} field {change.kind.split()[1]}."
                yield SchemaChange(change.kind, effect, change.pointer, change.path, message), place
            if before and after and was != now:
                kind, effect = ("made required", Effect.NARROWS) if now else ("made optional", Effect.WIDENS)
                member = Site(before.use.shape, after.use.shape, site, name)
                yield _change(member, kind, effect, after.use.pointer, f"The field is {kind}.")
        if old.is_open != new.is_open and not (old.rest and new.rest):
            kind, effect = ("opened", Effect.WIDENS) if new.is_open else ("closed", Effect.NARROWS)
            message = f"{'Now accepts' if new.is_open else 'No longer accepts'} any other key."
            change = SchemaChange(f"object {kind}", effect, new.node.pointer, site.path, message)
            yield (
                change,
                Site(old.rest.shape if old.rest else None, new.rest.shape if new.rest else None, site),
            )
        else:
            yield from self._member(site, None, old.rest, new.rest, "other keys")
        if [name for name in old.fields if name in new.fields] != [name for name in new.fields if name in old.fields]:
            message = "The keys come in another order, which is the order in which the model thinks."
            yield _change(site, "keys reordered", Effect.WORDING, new.node.pointer, message)


def _wording(site: Site, old: Use, new: Use) -> Found:
    before, after = (merge_words(use.words, use.shape.words) for use in (old, new))
    for keyword in before | after:
        if before.get(keyword) != after.get(keyword):
            was, now = (show(words[keyword]) if keyword in words else "nothing" for words in (before, after))
            yield _change(site, f"{keyword} changed", Effect.WORDING, new.pointer, f"From {was} to {now}.")


def _bounds(site: Site, old: Shape, new: Shape) -> Found:
    before, after = ({bound.keyword: bound for bound in shape.bounds} for shape in (old, new))
    for keyword, bound in (before | after).items():
        was, now = before.get(keyword), after.get(keyword)
        if was and now and was.value == now.value:
            continue
        effect = Effect.BOTH if was and now else Effect.NARROWS if now else Effect.WIDENS
        if was and now and (side := keyword.lower().removeprefix("exclusive")[:3]) in ("min", "max"):
            effect = Effect.WIDENS if (now.value < was.value) == (side == "min") else Effect.NARROWS
        message = f"Must {'now' if now else 'no longer'} {requirement(keyword, bound.value)}"
        kind = {Effect.WIDENS: "range widened", Effect.NARROWS: "range narrowed"}.get(effect, f"{keyword} changed")
        yield _change(
            site,
            kind,
            effect,
            bound.pointer,
            f"{message} (was {show(was.value)})." if was and now else f"{message}.",
        )


def _conditions(site: Site, old: Shape, new: Shape) -> Found:
    before, after = ({(each.keyword, to_json(each.value)): each for each in s.conditions} for s in (old, new))
    changed = {key[0]: each for key, each in (before | after).items() if (key in before) != (key in after)}
    for keyword, condition in changed.items():
        yield _change(site, "condition changed", Effect.BOTH, condition.pointer, f"{keyword} is not the same.")


def _kinds(shape: Shape) -> set[str]:
    if isinstance(shape, Literals):
        return set(map(kind_of, shape.values))
    if isinstance(shape, Anything):
        return set(shape.kinds)
    return {
        kind_of_type(shape.type) if isinstance(shape, Scalar) else "object" if isinstance(shape, Object) else "array"
    }


def _likeness(old: Shape, new: Shape) -> float:
    """0 when one is no version of the other."""
    if _kinds(old).isdisjoint(_kinds(new)):
        return 0
    if isinstance(old, Object) and isinstance(new, Object):
        tags = [outlines_of(shape)[0].tags for shape in (old, new)]
        same_tags = sum(values == tags[1].get(key) for key, values in tags[0].items())
        return 2 + same_tags + len(old.fields.keys() & new.fields.keys()) / (len(old.fields | new.fields) or 1)
    return 1 + (type(old) is type(new)) + (_name(old) == _name(new))


def _breadth(shape: Shape) -> int:
    if isinstance(shape, Literals):
        return 0
    return len(shape.kinds) + 2 if isinstance(shape, Anything) else 1 + (getattr(shape, "type", "") != "integer")


def _name(shape: Shape) -> str:
    if isinstance(shape, Literals):
        return f"one of {listed(shape.values)}"
    if isinstance(shape, Object) and (tags := outlines_of(shape)[0].tags):
        key, values = next(iter(tags.items()))
        tag: Json = min(values, key=str)
        return f"an object whose {key} is {show(tag)}" if len(values) == 1 and isinstance(tag, str) else "an object"
    if isinstance(shape, Scalar):
        return a_type(shape.type)
    return {Anything: "any value", Object: "an object", Array: "an array"}.get(type(shape), "a union")
