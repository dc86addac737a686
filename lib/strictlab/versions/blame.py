"""Trace what a schema refuses in a value back to the change that is responsible."""

from collections.abc import Iterable
from itertools import takewhile

from strictlab.gates.violations import Path, Violation
from strictlab.jsondata import pointers
from strictlab.schema.document import Document
from strictlab.schema.examples import Allowance
from strictlab.schema.keywords import ALL_CONDITIONS
from strictlab.schema.outlines import are_disjoint
from strictlab.schema.shapes import Array, Object, Union, reachable
from strictlab.versions.changes import ShapePair

SITES_PER_STEP = 20
_ABOUT_A_KEY = ("required", "unknown", "propertyNames")
_ABOUT_MORE_ITEMS = ("additionalItems", "unevaluatedItems")
_CLAIMING_LEFTOVERS = ("unevaluatedProperties", "unevaluatedItems", "patternProperties")


class Blame:
    def __init__(self, suspects: list[ShapePair], allowance: Allowance) -> None:
        self.suspects = suspects
        self.allowance = allowance
        # A site can explain only what lies under the names that its path starts with.
        self._by_names: dict[tuple[object, ...], list[ShapePair]] = {}
        for site in suspects:
            names = tuple(takewhile(lambda key: isinstance(key, str), site.keys))
            self._by_names.setdefault(names, []).append(site)

    def falls_on(self, sites: list[ShapePair], violation: Violation) -> bool:
        """Whether the change at these sites explains the violation, and no other change explains it better."""
        own = max(_fit(site, violation) for site in sites)
        if not own:
            return False
        self.allowance.spend(len(self.suspects) // SITES_PER_STEP)
        place = place_of(violation)
        rivals = (site for depth in range(len(place) + 1) for site in self._by_names.get(place[:depth], ()))
        return all(_fit(site, violation) <= own for site in rivals)


def place_of(violation: Violation) -> Path:
    return (*violation.path, violation.detail) if violation.keyword in _ABOUT_A_KEY else violation.path


def _fit(site: ShapePair, violation: Violation) -> tuple[int, ...]:
    """Empty when the site cannot explain the violation. Its own keyword beats a place, and a deeper place a higher."""
    place = place_of(violation)
    if violation.keyword in _ABOUT_MORE_ITEMS and not site.keyword:
        place = (*place, len(violation.instance) - 1)
    keys = site.keys
    if len(place) < len(keys) or not _leads_to(site, place[: len(keys)]):
        return ()
    if site.keyword in ALL_CONDITIONS:
        is_own = site.keyword in pointers.split(violation.pointer)
        return (is_own, len(keys), 0)
    if not site.keyword:
        return (False, len(keys), 1)
    # A value of another type than an enum's is refused for its type.
    is_own = site.keyword == violation.keyword or (site.keyword, violation.keyword) == ("enum", "type")
    return (True, len(keys), 1) if is_own and len(place) == len(keys) else ()


def _leads_to(site: ShapePair, place: Path) -> bool:
    for key in reversed(place):
        assert site.parent
        if not _covers(site.parent, site.key, key):
            return False
        site = site.parent
    return True


def _covers(holder: ShapePair, own: str | int | None, key: str | int) -> bool:
    """A site can stand for every key that has no name, or for all the items after those that are listed."""
    shapes = (holder.old, holder.new)
    if own is None:
        return isinstance(key, str) and not any(isinstance(each, Object) and key in each.fields for each in shapes)
    if isinstance(own, int) and isinstance(key, int) and key > own:
        return all(own >= len(each.prefix) for each in shapes if isinstance(each, Array))
    return own == key


def can_backfire(root: ShapePair, documents: Iterable[Document]) -> bool:
    """Whether allowing more in one place can refuse more elsewhere, as when two branches of a `oneOf` come to fit."""
    if any(key in node.keywords for each in documents for node in each.nodes.values() for key in _CLAIMING_LEFTOVERS):
        return True
    shapes = [shape for start in (root.old, root.new) if start for shape in reachable(start).finished]
    exclusive = [shape for shape in shapes if isinstance(shape, Union) and shape.exclusive_at]
    return not all(are_disjoint(union.options) for union in exclusive)
