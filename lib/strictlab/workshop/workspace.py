"""Everything that a visitor has typed or chosen. Its fields are those of share format 1."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from strictlab import limits
from strictlab.decoding.modes import DecodeMode
from strictlab.errors import InputError
from strictlab.intake.columns import column_names
from strictlab.intake.logs import Layout
from strictlab.jsondata.values import Json, show
from strictlab.logs.batch import LogOptions
from strictlab.vendors import MAIN_TARGETS, TARGETS, VENDORS

TARGET_FIELDS = {f"{vendor.targets[0].name}_target": tuple(each.name for each in vendor.targets) for vendor in VENDORS}
"""Each vendor has a stored field for the target in its column."""
CHOICES: dict[str, tuple[str, ...]] = {
    "page": ("vendors", "decode", "gates", "versions"),
    **TARGET_FIELDS,
    "vendor": MAIN_TARGETS,
    "vendors_view": ("diff", "schema", "request", "python", "typescript", "value"),
    "decode_target": ("none", *TARGETS),
    "decode_compare": ("modes", "vendors"),
    "decode_column": (*map(str, DecodeMode), *TARGETS),
    "decode_view": ("prefix", "replay"),
    "whitespace": ("compact", "spaced", "flexible"),
    "gates_view": ("one", "log"),
    "output_is": ("auto", "text", "reply"),
    "sent_to": ("none", *TARGETS),
    "log_sent_to": ("same", "none", *TARGETS),
    "layout": tuple(map(str, Layout)),
}
TEXT_FIELDS = (
    "schema",
    "next_schema",
    "rules",
    "output",
    "outputs",
    "intent",
    "prompt",
    "value",
    "prefix",
    "columns",
    "error",
)
"""The fields that have an editor."""
RANGES = {
    "step": (0, 1_000),
    "schema_index": (0, 1_000_000),
    "temperature": (0, 5),
    "seed": (0, 1_000_000),
    "max_tokens": (1, limits.DECODE_TOKENS.maximum),
}


@dataclass(frozen=True)
class Workspace:
    page: str = "vendors"
    sample: str = ""
    step: int = 0
    """The step of the sample's lesson that is open, counting from 1."""
    schema: str = ""
    schema_index: int = 0
    """Which schema, when the text holds several."""
    offered: str = ""
    """The example value that was filled in for the schema. Fields that still equal it are untouched."""

    targets: tuple[str, ...] = MAIN_TARGETS
    """One for each vendor. They are stored apart, under the names of TARGET_FIELDS."""
    tool: bool = False
    strict: bool = False
    """Whether every tool is taken as strict, whatever it says."""
    first_tools: tuple[str, ...] = ()
    """The tools that most need strict mode."""
    keep_shape: bool = False
    vendor: str = MAIN_TARGETS[0]
    """The vendor whose result is on show, by its main target."""
    vendors_view: str = "schema"
    value: str = ""
    error: str = ""
    """A vendor's message about the schema."""

    intent: str = ""
    prompt: str = ""
    """For a real model."""
    decode_target: str = "none"
    decode_compare: str = "modes"
    decode_column: str = "strict"
    """The mode or the target whose tokens are on show."""
    temperature: float = 0.0
    seed: int = 0
    max_tokens: int = 512
    whitespace: str = "compact"
    forced: tuple[str, ...] = ()
    """The first tokens of the chosen column, each as its bytes in Latin-1."""
    decode_view: str = "prefix"
    prefix: str = ""

    rules: str = ""
    gates_view: str = "one"
    """Format 1 has it. The page shows both the one output and the log, whichever it names."""
    output: str = ""
    output_is: str = "auto"
    outputs: str = ""
    log_notes: tuple[str, ...] = ()
    """What was assumed when the log's file was turned into text."""
    layout: str = "auto"
    columns: str = ""
    group_by: str = ""
    sent_to: str = "none"
    log_sent_to: str = "same"
    """The log follows `sent_to` until it is given a target of its own."""
    repair: bool = False
    example_for_output: bool = True
    example_for_log: bool = False
    """Whether the rules' example stands in for trusted data, for the one output and for the log."""

    next_schema: str = ""

    def with_fields(self, data: Mapping[str, Json]) -> "Workspace":
        """A copy with fields from a link, a file or a lesson, each one checked."""
        stored = self.stored() | {name: _checked(name, value) for name, value in data.items()}
        targets = tuple(stored.pop(name) for name in TARGET_FIELDS)
        return Workspace(targets=targets, **stored)

    def stored(self) -> dict[str, Json]:
        """The fields as links and files have them."""
        stored = vars(self).copy()
        targets = stored.pop("targets")
        return stored | dict(zip(TARGET_FIELDS, targets, strict=True))

    def aimed_at(self, target: str, position: int | None, *, as_tool: bool) -> "Workspace":
        """With the Vendors page on one target, and on one of the text's schemas."""
        column = next(index for index, names in enumerate(TARGET_FIELDS.values()) if target in names)
        targets = tuple(target if index == column else each for index, each in enumerate(self.targets))
        chosen = self.schema_index if position is None else position
        return replace(self, targets=targets, vendor=MAIN_TARGETS[column], schema_index=chosen, tool=as_tool)

    @property
    def log_options(self) -> LogOptions:
        return LogOptions(
            Layout(self.layout),
            column_names(self.columns) if self.layout == Layout.RECORDS else (),
            target_or_none(self.sent_to if self.log_sent_to == "same" else self.log_sent_to),
            self.repair,
            self.example_for_log,
            self.group_by or None,
        )


_DEFAULTS = Workspace().stored()


def _checked(name: str, value: Json) -> Json:
    if name not in _DEFAULTS:
        raise InputError(f"A workspace has no field {show(name)}.")
    kind = type(_DEFAULTS[name])
    if kind is tuple and isinstance(value, (list, tuple)) and all(isinstance(each, str) for each in value):
        value = tuple(value)
    elif kind is float and type(value) is int and abs(value) < 100:
        value = float(value)
    if type(value) is not kind or not _is_allowed(name, value):
        raise InputError(f"The workspace's {name} cannot be {show(value)}.")
    return value


def _is_allowed(name: str, value: Json) -> bool:
    if name in RANGES:
        low, high = RANGES[name]
        return bool(low <= value <= high)
    return name not in CHOICES or value in CHOICES[name]


def target_or_none(choice: str) -> str | None:
    return None if choice == "none" else choice
