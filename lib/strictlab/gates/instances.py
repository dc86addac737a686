"""An instance of a Python type, as the data that rules read: under the schema's names, and untouched by serializers."""

from collections import deque
from collections.abc import Callable, Collection, Mapping
from dataclasses import fields, is_dataclass
from decimal import Decimal
from enum import Enum
from functools import cached_property, lru_cache, partial
from types import NoneType
from typing import Any

from pydantic import BaseModel, RootModel
from pydantic_core import to_jsonable_python

from strictlab.gates.respelling import Speller
from strictlab.jsondata.values import Json, exact, to_json
from strictlab.schema.core import Core, Part, fields_of, parts_in, shown_name

Members = dict[str, tuple[str, "CorePlace"]]
"""For each Python name, the name in the schema and what can be under it."""
Converter = Callable[[Any, Json, "CorePlace", Speller], Json]
_UNSET = object()


class CorePlace:
    """What the core schema says of one place in a value. It knows the aliases, which an instance may not."""

    def __init__(self, core: Core, parts: list[Part], known: dict[frozenset[int], "CorePlace"]) -> None:
        self._core = core
        self._parts = core.unwrapped(parts)
        self._known = known
        self._by_class: dict[type, Members] = {}

    def _below(self, holder: object) -> "CorePlace":
        parts = list(parts_in(holder))
        key = frozenset(map(id, parts))
        if key not in self._known:
            self._known[key] = CorePlace(self._core, parts, self._known)
        return self._known[key]

    def _members(self, parts: list[Part]) -> Members:
        declared = {name: field for part in parts for name, field in fields_of(part).items()}
        return {name: (shown_name(name, field), self._below(field)) for name, field in declared.items()}

    @cached_property
    def inside(self) -> "CorePlace":
        """The place of any item, or of the value under any key that has no field."""
        named_tuples = [part["fields"] for part in self._parts if part["type"] == "named-tuple"]
        others = [part.get(key) for part in self._parts for key in ("items_schema", "values_schema", "extras_schema")]
        return self._below(named_tuples + others)

    @cached_property
    def _typed_dicts(self) -> list[Members]:
        found = [self._members([part]) for part in self._parts if part["type"] == "typed-dict"]
        is_also_plain = any(part["type"] in ("dict", "any") for part in self._parts)
        return [*found, {}] if is_also_plain or not found else found

    def of_mapping(self, made: Mapping[Any, Any], sent: Json) -> Members:
        """A dict does not say which branch of a union made it, so take the one that explains the most of it."""
        if len(self._typed_dicts) == 1:
            return self._typed_dicts[0]
        sent_keys = sent if isinstance(sent, dict) else {}

        def fit(members: Members) -> tuple[int, int]:
            shown = [members[key][0] if key in members else key for key in made]
            return sum(key in sent_keys for key in shown), len(members.keys() & made.keys())

        return max(self._typed_dicts, key=fit)

    def of_instance(self, made: Any) -> Members:
        kind = type(made)
        if kind not in self._by_class:
            # A validator or a default can put an instance where the schema does not expect one.
            everywhere = [*self._parts, *self._core.parts]
            own = [part for base in kind.__mro__[:-1] for part in everywhere if part.get("cls") is base]
            declared = self._members(self._core.unwrapped(own[:1]))
            names = list(kind.model_fields) if issubclass(kind, BaseModel) else [each.name for each in fields(made)]
            self._by_class[kind] = {name: declared.get(name, (name, self._below(None))) for name in names}
        return self._by_class[kind]


def as_data(made: Any, sent: Json, place: CorePlace, speller: Speller) -> Json:
    """`sent` is what the output had at this place, or None."""
    kind: type = type(made)
    return _converter_for(kind)(made, sent, place, speller)


@lru_cache(maxsize=1_024)
def _converter_for(kind: type) -> Converter:
    for kinds, convert in _CONVERTERS:
        if issubclass(kind, kinds):
            return convert
    if is_dataclass(kind):
        return _attributes
    if hasattr(kind, "get_secret_value"):
        return lambda made, *context: as_data(made.get_secret_value(), *context)
    return _as_written


def _number(made: float | Decimal, sent: Json, place: CorePlace, speller: Speller) -> Json:
    """NaN has no order, and Pydantic too writes it as null."""
    number = Decimal(exact(made))
    return None if number.is_nan() else number


def _as_written(made: Any, sent: Json, place: CorePlace, speller: Speller) -> Json:
    written = to_jsonable_python(made, serialize_unknown=True, bytes_mode="utf8")
    return speller.text(made, written, sent) if type(written) is str else as_data(written, None, place, speller)


def _model(made: BaseModel, sent: Json, place: CorePlace, speller: Speller) -> Json:
    named, extra = _attributes(made, sent, place, speller), made.model_extra
    return _others(extra, sent, place, speller) | named if extra else named


def _mapping(made: Mapping[Any, Any], sent: Json, place: CorePlace, speller: Speller) -> Json:
    members = place.of_mapping(made, sent)
    if not members:
        return _others(made, sent, place, speller)
    others = {key: item for key, item in made.items() if key not in members}
    return _others(others, sent, place, speller) | _named(made.get, sent, members, speller)


def _items(made: Collection[Any], sent: Json, place: CorePlace, speller: Speller) -> Json:
    sent = sent if isinstance(sent, list) else []
    are_texts = set(map(type, sent)) == {str}
    is_in_step = len(sent) == len(made) and not are_texts and not isinstance(made, (set, frozenset))
    pairs = zip(made, sent if is_in_step else [None] * len(made), strict=True)
    data = [as_data(item, was, place.inside, speller) for item, was in pairs]
    return speller.texts(made, data, sent) if are_texts and set(map(type, data)) <= {str} else data


def _attributes(made: Any, sent: Json, place: CorePlace, speller: Speller) -> dict[str, Json]:
    return _named(partial(getattr, made), sent, place.of_instance(made), speller)


def _named(read: Callable[[str, Any], Any], sent: Json, members: Members, speller: Speller) -> dict[str, Json]:
    """`read` takes a member's name and a default."""
    sent = sent if isinstance(sent, dict) else {}
    data = {}
    for name, (shown, place) in members.items():
        if (item := read(name, _UNSET)) is not _UNSET:
            data[shown] = as_data(item, sent[shown] if shown in sent else sent.get(name), place, speller)
    return data


def _others(made: Mapping[Any, Any], sent: Json, place: CorePlace, speller: Speller) -> dict[str, Json]:
    """The members under keys that are data, and so can be respelt too."""
    sent = sent if isinstance(sent, dict) else {}
    texts = [key if type(key) is str else _as_key(as_data(key, None, place, speller)) for key in made]
    sent_as = _sent_as(texts, sent)
    data = {}
    for text, (key, item) in zip(texts, made.items(), strict=True):
        was = sent_as.get(text, text)
        data[speller.text(key, text, was)] = as_data(item, sent.get(was), place.inside, speller)
    return data


def _sent_as(texts: list[str], sent: dict[str, Json]) -> dict[str, str]:
    """For each key that the type changed, the key that was sent."""
    kept = set(texts)
    if kept == sent.keys():
        return {}
    new, lost = [text for text in texts if text not in sent], [text for text in sent if text not in kept]
    return dict(zip(new, lost, strict=True)) if len(new) == len(lost) else {}


def _as_key(data: Json) -> str:
    return str(data) if isinstance(data, (str, Decimal)) else to_json(data)


_CONVERTERS: tuple[tuple[type | tuple[type, ...], Converter], ...] = (
    (Enum, lambda made, *context: as_data(made.value, *context)),
    (str, lambda made, sent, place, speller: made if made == sent else speller.text(made, made, sent)),
    ((int, NoneType), lambda made, sent, place, speller: made),
    ((float, Decimal), _number),
    (RootModel, lambda made, *context: as_data(made.root, *context)),
    ((list, tuple, set, frozenset, deque), _items),
    (BaseModel, _model),
    (Mapping, _mapping),
)
"""The first that fits a value's type converts it."""
