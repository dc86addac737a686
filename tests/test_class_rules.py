"""What rules see of a Python type, and what the type alone judges."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from decimal import Decimal
from enum import IntEnum
from re import Pattern
from typing import Annotated, Any, Literal, NamedTuple, NotRequired
from uuid import UUID

import pytest
from pydantic import (
    AfterValidator,
    AliasChoices,
    AliasPath,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    HttpUrl,
    Json,
    NaiveDatetime,
    RootModel,
    create_model,
    model_validator,
)
from pydantic.alias_generators import to_camel
from typing_extensions import TypedDict

import strictlab as sl
from strictlab.vendors import TARGETS
from tests.builders import codes

ID = "123e4567-e89b-42d3-a456-426614174000"
Currency = Literal["usd", "rub"]


def holding(annotation, **config):
    return create_model("Holder", __config__=ConfigDict(**config), a=(annotation, ...))


def with_rule(annotation, expression):
    return sl.Contract(annotation, json.dumps({"business": [{"code": "r", "require": expression}]}))


def verdicts(contract, *values, **context):
    return [contract.run(json.dumps({"a": value}), **context).verdict for value in values]


class Aliased(TypedDict):
    unit_price: NotRequired[Annotated[int, Field(alias="unitPrice")]]


class OtherwiseAliased(TypedDict):
    unit_price: Annotated[int, Field(alias="price")]


class Chosen(TypedDict):
    unit_price: Annotated[int, Field(validation_alias=AliasChoices(AliasPath("x", 0), "unitPrice"))]


@dataclass
class Line:
    unit_price: int = 0


@dataclass
class AliasedLine:
    unit_price: Annotated[int, Field(alias="unitPrice")] = 0


class Pair(NamedTuple):
    line: Aliased


class Tree(TypedDict):
    sub_trees: NotRequired[Annotated[list["Tree"], Field(alias="subTrees")]]
    line: NotRequired[Aliased]


@pytest.mark.parametrize(
    ("annotation", "path", "wrap"),
    [
        *((holding(each), "", None) for each in (Aliased, Chosen, AliasedLine, RootModel[Aliased], Aliased | None)),
        (holding(OtherwiseAliased | Aliased), "", None),
        (holding(Annotated[Aliased, AfterValidator(dict)]), "", None),
        (holding(Line, alias_generator=to_camel), "", None),
        (holding(list[Aliased]), "[0]", lambda line: [line]),
        (holding(Pair), "[0]", lambda line: [line]),
        (holding(dict[str, AliasedLine]), ".k", lambda line: {"k": line}),
        (holding(Tree), ".subTrees[0].line", lambda line: {"subTrees": [{"line": line}]}),
        (holding(Json[Aliased]), "", json.dumps),
    ],
)
def test_rules_see_every_member_under_the_name_in_the_schema(annotation, path, wrap):
    contract = with_rule(annotation, f'get(output.a{path}, "unitPrice", 0) <= 100')
    lines = map(wrap or dict, [{"unitPrice": 9}, {"unitPrice": 900}])
    assert (verdicts(contract, *lines), contract.warnings) == (["pass", "reject"], [])


class Shouting(BaseModel):
    a: Currency

    @model_validator(mode="after")
    def shout(self):
        self.a = self.a.upper()
        return self


@dataclass
class ShoutingLater:
    a: Currency

    def __post_init__(self):
        self.a = self.a.upper()


@pytest.mark.parametrize("rule", ['output.a != "RUB"', 'output.a != "rub"', 'output.a == "USD"'])
@pytest.mark.parametrize(
    "annotation",
    [
        holding(Annotated[Currency, AfterValidator(lambda text: text.upper())]),
        holding(Annotated[str, Field(pattern="^[a-z]{3}$")], str_to_upper=True),
        Shouting,
        ShoutingLater,
    ],
)
def test_a_changed_text_is_no_slip_and_switches_no_rule_off(annotation, rule):
    contract = with_rule(annotation, rule)
    assert (verdicts(contract, "usd", "rub"), contract.warnings) == (["pass", "reject"], [])


def test_slips_are_still_found_where_nothing_can_change():
    checked = Annotated[Currency, BeforeValidator(lambda text: text)]
    mixed = create_model("Mixed", a=(checked, ...), b=(Annotated[str, AfterValidator(lambda text: text)], ""))
    assert "Did you mean rub?" in with_rule(mixed, 'output.a != "RUB"').warnings[0]
    assert "slip" in with_rule(Shouting, 'get(output, "b", 0) == 0').warnings[0]
    assert with_rule(create_model("Unset", a=(Currency, "none")), 'output.a != "none"').warnings == []


@pytest.mark.parametrize(
    ("annotation", "rule", "good", "bad"),
    [
        (HttpUrl, 'output.a != "https://bad.example"', "https://a.example", "https://bad.example"),
        (HttpUrl, 'output.a != "https://bad.example/"', "https://a.example", "https://BAD.example"),
        (HttpUrl, 'output.a == "https://a.example"', "https://a.example", "https://bad.example"),
        (HttpUrl, "output.a not in facts.blocked", "https://a.example", "https://bad.example"),
        (set[HttpUrl], '"https://bad.example" not in output.a', ["https://a.example"], ["https://bad.example"]),
        (dict[HttpUrl, int], '"https://bad.example" not in output.a', {}, {"https://bad.example": 1}),
        (UUID, "output.a not in facts.blocked", ID.replace("1", "2").upper(), ID.upper()),
        (datetime, 'output.a == "2027-01-01T10:00:00+00:00"', "2027-01-01T10:00:00+00:00", "2027-01-02T10:00:00Z"),
        (Annotated[list[str], AfterValidator(sorted)], 'unique(output.a) and "b" in output.a', ["b", "a"], ["a"]),
    ],
)
def test_a_type_that_respells_a_text_switches_no_rule_off(annotation, rule, good, bad):
    facts = {"blocked": [ID, "https://bad.example"]}
    assert verdicts(with_rule(holding(annotation), rule), good, bad, facts=facts) == ["pass", "reject"]


class Priority(IntEnum):
    LOW = 1


@pytest.mark.parametrize(
    ("annotation", "good", "bad"),
    [
        (NaiveDatetime, "2027-01-01T10:00:00", "2027-01-01T10:00:00Z"),
        (datetime | None, "2027-01-01T10:00:00", "soon"),
        (time, "10:00:00", "25:00:00"),
        (timedelta, "PT1H5S", "long"),
        (list[timedelta], ["PT1.5S"], [[]]),
        (Pattern, r"(?P<a>x)\Z", "("),
        (dict[time, int], {"10:00": 1}, {"noon": 1}),
        (dict[Priority, int], {"1": 2}, {"2": 2}),
        (Annotated[str, Field(json_schema_extra={"format": "email"})], "a@b.example", "a"),
    ],
)
def test_the_class_is_the_judge_of_its_formats_and_keys(annotation, good, bad):
    contract = sl.Contract(holding(annotation))
    assert verdicts(contract, good, bad) == ["pass", "field_error"]
    assert b"x-strictlab" not in contract.document.text


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(
    ("annotation", "good"), [(NaiveDatetime, "2027-01-01T10:00:00"), (dict[Priority, int], {"1": 2})]
)
def test_what_is_sent_allows_the_values_of_the_class(annotation, good, target):
    wire = sl.adapt(holding(annotation), target)
    answer = sl.to_json(wire.encode({"a": good}))
    assert sl.Contract(wire.schema).run(answer).verdict == "pass"
    assert sl.Contract(holding(annotation)).run(answer, sent_to=wire).value == {"a": good}


@pytest.mark.parametrize(
    ("annotation", "text", "pointer"),
    [
        (float, "1e400", "/a"),
        (float, "-1" + "0" * 400, "/a"),
        (list[float | None], "[1, null, -1.5E+999]", "/a/2"),
        (Any, '{"k": 1e400}', "/a/k"),
        (dict[float, int], '{"1e400": 1}', "/a"),
        (Json[list[float]], '"[1e400]"', "/a"),
    ],
)
def test_a_finite_number_never_becomes_an_infinity(annotation, text, pointer):
    report = sl.Contract(holding(annotation)).run(f'{{"a": {text}}}')
    assert (codes(report), report.problems[0].pointer) == (["finite_number"], pointer)


def test_a_huge_number_that_stays_exact_and_an_infinite_default_pass():
    model = create_model(
        "Huge", exact=(Decimal, ...), note=(str, ...), cap=(float, Field(default_factory=lambda: math.inf))
    )
    parsed = sl.Contract(model).run('{"exact": 1e400, "note": "1e400"}').parsed
    assert (parsed.exact, parsed.cap) == (Decimal("1e400"), math.inf)


def test_a_type_that_would_be_checked_after_the_gates_is_refused():
    with pytest.raises(sl.InputError, match="Iterable"):
        sl.Contract(holding(Iterable[int]))


class Bounds(BaseModel):
    most: float = math.inf
    mean: float = math.nan
    steps: list[float] = [-math.inf]


@pytest.mark.parametrize(
    ("rule", "verdict"),
    [
        ("output.most > 5", "pass"),
        ("output.most + 1 < 5", "reject"),
        ("round(output.most) > 5", "reject"),
        ("output.most / 2 > 5", "reject"),
        ("output.mean <= 5", "reject"),
        ("abs(output.mean) <= 5", "reject"),
        ("output.mean == null", "pass"),
    ],
)
def test_a_default_can_be_a_number_that_json_lacks(rule, verdict):
    assert sl.Contract(Bounds, f"business:\n  - code: c\n    require: {rule}").run("{}").verdict == verdict
    assert sl.adapt(Bounds, "openai").schema["required"] == ["most", "mean", "steps"]
