"""One package a vendor: its targets' tables, its request bodies and its reply readers."""

from importlib import import_module

from strictlab.errors import InputError
from strictlab.vendors.editions import editions_of
from strictlab.vendors.lone_calls import LONE_CALL
from strictlab.vendors.requests import Api
from strictlab.vendors.tables import Target
from strictlab.vendors.vendor import Vendor

_PACKAGES = ("openai", "anthropic", "gemini")

VENDORS: tuple[Vendor, ...] = tuple(import_module(f"{__name__}.{name}").VENDOR for name in _PACKAGES)
TARGETS = {target.name: target for vendor in VENDORS for target in vendor.targets}
MAIN_TARGETS = tuple(vendor.targets[0].name for vendor in VENDORS)
APIS = tuple(api for vendor in VENDORS for api in vendor.apis)
FORMATS = (*(each for vendor in VENDORS for each in vendor.formats), LONE_CALL)
STREAMS = tuple(each.stream for each in FORMATS if each.stream)
ENVELOPES = tuple(each for vendor in VENDORS for each in vendor.envelopes)
ENDINGS = {reason: ending for vendor in VENDORS for reason, ending in vendor.endings.items()}
ANY_VENDOR = f"{', '.join(vendor.name for vendor in VENDORS[:-1])} or {VENDORS[-1].name}"
"""The vendors' names, for a message."""


def target_named(name: str) -> Target:
    """Today's table, or with a name such as `anthropic@1` that edition of it."""
    base, is_pinned, number = name.partition("@") if isinstance(name, str) else ("", "", "")
    if base not in TARGETS:
        raise InputError(f"There is no target named {name!r}.", f"Use one of: {', '.join(TARGETS)}.")
    if not is_pinned:
        return TARGETS[base]
    for edition in editions_of(TARGETS[base]):
        if str(edition.edition) == number:
            return edition
    raise InputError(f"{base} has no edition {number!r}.", "It may come from a newer Strictlab.")


def apis_for(target: str) -> dict[str, Api]:
    """Newest first."""
    return {api.label: api for api in APIS if target_named(target).name in api.targets}


def api_for(target: str, label: str | None = None) -> Api:
    """The API of that name, or else the target's newest."""
    apis = apis_for(target)
    if label is not None and label not in apis:
        raise InputError(f"{target} has no API named {label!r}.", f"Use one of: {'; '.join(apis)}.")
    return apis[label or next(iter(apis))]


def vendor_of(target: str) -> Vendor:
    return next(vendor for vendor in VENDORS if vendor.name == target_named(target).vendor)
