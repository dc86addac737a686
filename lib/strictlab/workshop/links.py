"""Share links and workspace files (format 1). A link is the file, compressed, in the URL's fragment."""

import base64
import binascii
import ipaddress
import re
import zlib
from dataclasses import replace
from urllib.parse import urlsplit

from strictlab import limits
from strictlab.errors import InputError
from strictlab.jsondata import syntax
from strictlab.jsondata.values import plain, show, to_json
from strictlab.workshop.samples import is_sample_log, recorded_logs, short_query
from strictlab.workshop.workspace import Workspace

FORMAT = 1
FRAGMENT_START = "w="
_DAMAGED = ("This link is damaged or was cut short.", "Ask for it again, or for the workspace as a file.")


def to_file(workspace: Workspace) -> str:
    """Every field is written, so that a later change of a default cannot change an old link."""
    return to_json({"strictlab": FORMAT, "workspace": workspace.stored()})


def _for_link(workspace: Workspace) -> str:
    """A recorded log goes by its sample's name, since it alone is too long for a QR code or a chat message."""
    for name, log in recorded_logs().items():
        if workspace.outputs == log:
            return to_json({"strictlab": FORMAT, "workspace": replace(workspace, outputs="").stored(), "log_of": name})
    return to_file(workspace)


def from_file(text: str) -> Workspace:
    data = syntax.parse_or(text, None)
    if not isinstance(data, dict) or "strictlab" not in data or not isinstance(data.get("workspace"), dict):
        raise InputError("This is not a Strictlab workspace.", "Save one with the Share button.")
    if data["strictlab"] != FORMAT:
        raise InputError(f"This workspace has format {show(data['strictlab'])}.", "Open it in a newer Strictlab.")
    workspace = Workspace().with_fields(plain(data["workspace"]))
    if "log_of" in data:
        log = recorded_logs().get(str(data["log_of"]))
        if log is None:
            raise InputError(f"This server has no recorded log for {show(data['log_of'])}.", _DAMAGED[1])
        workspace = replace(workspace, outputs=log)
    if "example_for_log" in data["workspace"]:
        return workspace
    # Where the switch is not stored, it starts as it would on the page.
    return replace(workspace, example_for_log=is_sample_log(workspace.outputs))


def to_token(workspace: Workspace) -> str:
    return base64.urlsafe_b64encode(zlib.compress(_for_link(workspace).encode())).decode().rstrip("=")


def from_token(token: str) -> Workspace:
    inflater = zlib.decompressobj()
    try:
        packed = base64.urlsafe_b64decode(token + "=" * (-len(token) % 4))
        data = inflater.decompress(packed, limits.LINK_CONTENT.maximum + 1)
    except (binascii.Error, ValueError, zlib.error):
        raise InputError(*_DAMAGED) from None
    limits.LINK_CONTENT.enforce(len(data))
    if not inflater.eof:
        raise InputError(*_DAMAGED)
    return from_file(data.decode(errors="replace"))


def from_fragment(fragment: str) -> Workspace:
    limits.LINK_SIZE.enforce(len(fragment))
    # Chat programs often take the next full stop or bracket for part of the link.
    return from_token(re.sub(r"[^\w-]+$", "", fragment.removeprefix(FRAGMENT_START)))


def link_to(workspace: Workspace, base_url: str) -> str | None:
    """None when the workspace is too large for a link."""
    page = f"{base_url.rstrip('/')}/{'' if workspace.page == 'vendors' else workspace.page}"
    if query := short_query(workspace):
        return f"{page}?{query}"
    if len(to_file(workspace).encode()) > limits.LINK_CONTENT.maximum:
        return None
    fragment = FRAGMENT_START + to_token(workspace)
    return f"{page}#{fragment}" if len(fragment) <= limits.LINK_SIZE.maximum else None


def is_local(url: str) -> bool:
    host = urlsplit(url).hostname or "localhost"
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified
