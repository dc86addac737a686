"""Which constant holds each schema, so that other code can refer to it."""

from typing import NamedTuple

from strictlab.intake.code.zod.sites import is_shape, sites_at
from strictlab.intake.code.zod.survey import survey
from strictlab.intake.code.zod.syntax import ZodSource, bare, word
from strictlab.jsondata.spans import Span


class Constant(NamedTuple):
    name: str
    is_shape: bool
    """Whether it is an object of schemas, without `z.object` around it."""


def constants_in(text: str) -> dict[Span, Constant]:
    """By the span of each declaration. A schema that is written where it is used has no constant."""
    source, found = ZodSource(text), {}
    for place in survey(source)[0]:
        sites = list(sites_at(place))
        if len(sites) != 1 or sites[0].is_list or sites[0].takes_nothing:
            continue
        [site] = sites
        name = site.constant or bare(site.code)
        if name.type in ("identifier", "shorthand_property_identifier"):
            found[source.span(site.place.node)] = Constant(word(name), is_shape(site.code, place.scope))
    return found
