"""Send an adapted schema, judge with the original."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from strictlab.adapting.adaptation import Adaptation as Adaptation
    from strictlab.adapting.adaptation import adapt as adapt
    from strictlab.asking.calls import ask as ask
    from strictlab.asking.calls import ask_async as ask_async
    from strictlab.asking.requests import request_body as request_body
    from strictlab.decoding.modes import decode as decode
    from strictlab.decoding.prefix import check_prefix as check_prefix
    from strictlab.decoding.prefix import prefix_status as prefix_status
    from strictlab.decoding.sampler import Trace as Trace
    from strictlab.errors import CannotAdapt as CannotAdapt
    from strictlab.errors import InputError as InputError
    from strictlab.explaining.diagnosing import explain as explain
    from strictlab.explaining.diagnosis import Diagnosis as Diagnosis
    from strictlab.gates.contract import Contract as Contract
    from strictlab.gates.recovery import Extraction as Extraction
    from strictlab.gates.recovery import extract as extract
    from strictlab.gates.report import Problem as Problem
    from strictlab.gates.report import Report as Report
    from strictlab.intake.replies import read_replies as read_replies
    from strictlab.intake.schemas import NamedSchema as NamedSchema
    from strictlab.intake.schemas import read_schemas as read_schemas
    from strictlab.jsondata.values import to_json as to_json
    from strictlab.lint.checker import check as check
    from strictlab.lint.findings import Finding as Finding
    from strictlab.toolsets.adapting import Toolset as Toolset
    from strictlab.toolsets.adapting import adapt_tools as adapt_tools
    from strictlab.vendors.replies import Reply as Reply
    from strictlab.versions.comparison import Comparison as Comparison
    from strictlab.versions.comparison import compare as compare

# Each name loads on first use, so that a check does not wait for NumPy and the grammar engine.
_MODULES = {
    "decoding.modes": "decode",
    "decoding.prefix": "check_prefix prefix_status",
    "decoding.sampler": "Trace",
    "errors": "CannotAdapt InputError",
    "explaining.diagnosing": "explain",
    "explaining.diagnosis": "Diagnosis",
    "gates.contract": "Contract",
    "gates.recovery": "Extraction extract",
    "gates.report": "Problem Report",
    "intake.replies": "read_replies",
    "intake.schemas": "NamedSchema read_schemas",
    "jsondata.values": "to_json",
    "lint.checker": "check",
    "lint.findings": "Finding",
    "adapting.adaptation": "Adaptation adapt",
    "asking.calls": "ask ask_async",
    "asking.requests": "request_body",
    "toolsets.adapting": "Toolset adapt_tools",
    "vendors.replies": "Reply",
    "versions.comparison": "Comparison compare",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'strictlab' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"strictlab.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
