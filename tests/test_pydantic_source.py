import contextlib
import json
import re
import subprocess
import sys
import types
import typing
import warnings

import pydantic
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from strictlab import read_schemas
from strictlab.errors import InputError
from strictlab.intake.code.python import read
from strictlab.jsondata import pointers

IMPORTS = """\
import dataclasses, re
from collections import deque
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum, IntEnum, StrEnum, auto
from pathlib import Path
from typing import *
from uuid import UUID, uuid4
from annotated_types import Ge, Gt, Interval, Len, MaxLen, Predicate
from pydantic import *
from pydantic.alias_generators import to_camel, to_pascal
from pydantic.json_schema import SkipJsonSchema
from typing_extensions import TypeAliasType, TypedDict
"""


def last(text):
    return read(text)[-1]


def exported(text, monkeypatch):
    """What Pydantic gives for `M` when the text is really run."""
    module = types.ModuleType("really_run")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    for clear in typing._cleanups:
        clear()
    with warnings.catch_warnings(action="ignore"):
        exec(text, vars(module))
        adapter = module.M if isinstance(module.M, pydantic.TypeAdapter) else pydantic.TypeAdapter(module.M)
        adapter.rebuild(_types_namespace=vars(module))
        return adapter.json_schema()


def test_a_snippet_needs_no_imports(monkeypatch):
    text = "class M(BaseModel):\n    a: Optional[date] = Field(None, description='x')\n"
    assert json.dumps(last(text).schema) == json.dumps(exported(IMPORTS + text, monkeypatch))


def test_only_the_classes_that_need_an_import_fail():
    text = "from a import B\nclass M(BaseModel):\n    b: B\nclass N(BaseModel):\n    m: M\nclass O(BaseModel): ..."
    first, second, third = read(text)
    assert isinstance(first.schema, InputError)
    assert (second.schema.line, second.schema.column) == (3, 8)
    assert third.schema["title"] == "O"


CASES = r'''
class A(str, Enum):
    """Letters."""
    x = "x"
    add = auto()
class B(StrEnum):
    UP = auto()
class C(IntEnum):
    ONE = auto()
    TWO = 1 << 1
D = Enum("D", {"a": "b"}, type=str)
E = Enum("E", "p q")
class M(BaseModel):
    a: A = A.add
    b: B = Field(B.UP.value, description=f"One of {', '.join(e.value for e in B)}")
    c: list[C] = [C.ONE]
    d: Literal[A.x, "y", None]
    e: dict[D, E]
---
NAMES = ("a", "b")
LIMIT: Final = 2 * 5
Small = Annotated[int, Gt(0), Field(le=LIMIT), "a note"]
SHARED = {"description": "x" + "y"}
class M(BaseModel):
    """First.

    Second."""
    count: ClassVar[int] = uuid4()
    _secret: uuid4 = PrivateAttr(default_factory=uuid4)
    a: Literal[NAMES]
    b: Optional[Small] = Field(**SHARED)
    c: Literal[*NAMES, "c"] = NAMES[0]
    d: UUID = Field(default_factory=lambda: uuid4(), examples=["x"], deprecated=True, example=1)
    e: Annotated[list[Annotated[str, MaxLen(3)]], Len(1, 2)]
    f: Annotated[float, Interval(ge=-1, lt=1e3)] = ...
    g: Final[int] = 3
    model_name: str = Field(pattern=re.compile("^a(?=b)", re.I | re.M), json_schema_extra={"x": [1]})
---
class M(BaseModel):
    a: conint(ge=1, multiple_of=2)
    b: constr(pattern="^a", max_length=4)
    c: conlist("M", min_length=1)
    d: condecimal(gt=0, max_digits=4) = Decimal("1.5")
    e: tuple[HttpUrl, PositiveInt, SecretStr, UUID4, AwareDatetime, Json[int], JsonValue, ByteSize, IPvAnyAddress]
    f: tuple[int, ...] = (1,)
    g: tuple[()]
    h: set[int] | frozenset[str] | deque[bytes] | Sequence[Path] | Mapping[str, Any] | None
    i: timedelta = timedelta(days=1)
    j: date = date(2020, 1, 2)
    k: int | SkipJsonSchema[None] = None
    l: Annotated[int, WithJsonSchema({"type": "string"})]
    m: Annotated[str, StringConstraints(min_length=1), PlainSerializer(str, return_type="str")]
    n: ImportString
    o: SkipJsonSchema[Callable[[int], str]]
    p: Annotated[int, SkipJsonSchema()] = 1
    q: dict[Annotated[str, Field(pattern="^a")], FilePath]
---
class Base(BaseModel, extra="forbid"):
    model_config = ConfigDict(alias_generator=to_camel, json_schema_extra={"examples": [{}]}, frozen=True)
    first_name: str = Field(description="x")
class Mixin:
    mixed_in: int = 1
class M(Base, Mixin, title="Other"):
    last_name: str = Field(alias="surname")
    a_b: int = Field(validation_alias=AliasChoices(AliasPath("a", 0), "ab"))
---
def shout(name: str) -> str:
    return name.upper().replace("_", "-")
class A(BaseModel):
    a_b: int
    class Config:
        alias_generator = shout
        extra = Extra.allow
        str_max_length = 3
class M(A):
    model_config = {"alias_generator": AliasGenerator(validation_alias=lambda name: f"x{name}")}
    __pydantic_extra__: dict[str, int]
    c: A
    d: str
---
T = TypeVar("T")
U = TypeVar("U", bound="Item")
class Page(BaseModel, Generic[T]):
    items: list[T]
class Tree(BaseModel, Generic[T]):
    value: T
    children: list["Tree[T]"]
class Item(BaseModel):
    a: int
class Box(BaseModel, Generic[U]):
    item: U
Pair = tuple[T, T]
class M(Page[Item]):
    b: Page[list[int]]
    c: Tree[str]
    d: Box
    e: Pair[int]
---
class Tags(RootModel[list[str]]):
    """Tags."""
class M(RootModel):
    root: dict[str, Tags] = Field(min_length=1)
---
class A(TypedDict, total=False):
    """Doc."""
    a: Required[int]
    b: Annotated[str, Field(alias="B")]
B = TypedDict("B", {"a-b": int, "c": NotRequired["M"]})
@with_config(ConfigDict(extra="forbid"))
class M(A):
    c: B
    d: NotRequired[list["M"]]
---
import pydantic.dataclasses
@dataclass
class A:
    """Doc."""
    a: int
    b: list[int] = field(default_factory=list, metadata={"description": "x"})
    c: int = field(default=1, init=False)
@pydantic.dataclasses.dataclass(config=ConfigDict(extra="forbid"), frozen=True)
class B:
    """Doc."""
    a: int = Field(1, ge=0)
    b: Optional["B"] = None
@pydantic.dataclasses.dataclass
class C:
    a: int
class P(NamedTuple):
    """A point."""
    x: int
    y: str = "y"
@dataclasses.dataclass(kw_only=True)
class M(A):
    d: B
    e: P
    f: C
---
class Cat(BaseModel):
    kind: Literal["cat"]
    friend: Optional[Annotated[Union["Cat", "Dog"], Field(discriminator="kind")]] = None
class Dog(BaseModel):
    kind: Literal["dog"] = "dog"
def choose(value): ...
class M(BaseModel):
    a: Cat | Dog = Field(discriminator="kind")
    b: Annotated[Annotated[Cat, Tag("c")] | Annotated[int, Tag("i")], Discriminator(choose)]
    c: Dog = Dog()
---
class Node(BaseModel):
    children: list["Leaf"] = Field(min_length=1, alias="kids")
    me: Self | None = None
class Leaf(Node):
    up: "Annotated[Optional[Node], Field(description='x')]" = None
M = TypeAdapter(list[Leaf])
---
Value = TypeAliasType("Value", "Union[int, list[Value]]")
Id = NewType("Id", int)
class M(BaseModel):
    class Other(BaseModel):
        a: Id
    class Inner(BaseModel):
        a: "Other"
    a: Value
    b: Inner
---
class A(BaseModel):
    a: int
    b: Annotated[int, PlainValidator(int)]
    c: Annotated[int, BeforeValidator(int, json_schema_input_type=Union[int, str]), Ge(1)]
    d: Annotated[int, AfterValidator(abs), Predicate(bool), Field(lt=3)]
    @field_validator("a", mode="plain")
    @classmethod
    def check(cls, value): ...
    @computed_field
    @property
    def e(self) -> int: ...
M = create_model("M", __base__=A, f=(str, ...), g=(int, Field(1, ge=0)), h=bool)
---
import pydantic as p, typing as t, datetime as dt
from pydantic import Field as F
try:
    from enum import StrEnum
except ImportError:
    StrEnum = None
class E(StrEnum):
    a = "a"
class M(p.BaseModel):
    a: t.List[dt.date] = F(max_length=2)
    b: E
---
import abc
class A(BaseModel, abc.ABC):
    kind: ClassVar[str] = "a"
    a: int
    @field_validator("a", mode="plain")
    def check(cls, value): ...
class M(A):
    kind = "m"
    LIMIT: ClassVar[int] = 3
    b: int = Field(le=LIMIT, description="At most {}.".format(LIMIT))
    c: str = Field(A.kind, description="%d a" % LIMIT, examples=["-" * 3])
    def check(cls, value): ...
---
class Shape(BaseModel):
    a: int
class Old(BaseModel):
    shape: Shape
class Shape(BaseModel):
    model_config = ConfigDict(title="Replaced")
    model_config = ConfigDict(extra="allow")
    b: Shape
    c: "list[Shape]"
class M(BaseModel):
    shape: Shape
    old: Old
---
class M(BaseModel):
    model_config = ConfigDict(json_encoders={datetime: lambda value: "x"}, protected_namespaces=())
    a: Optional[datetime] = None
    b: float = Field(0, le=float("inf"))
---
class Closed:
    model_config = ConfigDict(extra="forbid")
@dataclass
class A:
    model_config = ConfigDict(extra="forbid")
    a: int
class B(Closed, BaseModel):
    a: list[int] = Field(default_factory=None)
class M(BaseModel):
    a: A
    b: B
---
from typing_extensions import deprecated
@deprecated("Old")
class A(BaseModel):
    a: Annotated[int, deprecated("Older")]
class M(A):
    b: A
'''.split("---\n")


@pytest.mark.parametrize("future", ["", "from __future__ import annotations\n"], ids=["eager", "postponed"])
@pytest.mark.parametrize("case", range(len(CASES)))
def test_the_schema_is_the_one_that_running_the_code_gives(case, future, monkeypatch):
    text = future + IMPORTS + CASES[case]
    wanted = json.dumps(exported(text, monkeypatch), indent=1).replace("really_run", "__source__")
    (found,) = [each for each in read(text) if each.name == "M"]
    assert not isinstance(found.schema, InputError), found.schema
    assert json.dumps(found.schema, indent=1) == wanted
    for pointer in found.spans:
        pointers.resolve(found.schema, pointer)


def test_attribute_docstrings_are_read_from_the_text():
    text = """
class A(BaseModel, use_attribute_docstrings=True): ...
class M(A):
    a: int
    "First."
    b: int = Field(description="Own.")
    "Second."
"""
    assert [each["description"] for each in last(text).schema["properties"].values()] == ["First.", "Own."]


def test_an_email_needs_no_other_package():
    schema = last("class M(BaseModel):\n    a: EmailStr").schema
    assert schema["properties"]["a"] == {"format": "email", "title": "A", "type": "string"}


def test_an_earlier_text_does_not_set_the_order_of_a_union():
    read("class M(BaseModel):\n    a: List[Literal['a', 'b']]")
    assert (
        last("class M(BaseModel):\n    a: List[Literal['b', 'a']]").schema["properties"]["a"]["items"]["enum"][0] == "b"
    )


def test_classes_in_functions_see_their_own_names():
    text = "N = 1\ndef f():\n    N = 2\n    class M(BaseModel):\n        a: int = N\n"
    assert last(text).schema["properties"]["a"]["default"] == 2


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("indent", ["", "    "])
def test_spans_count_characters_in_the_text_as_given(newline, indent):
    lines = [
        "class É(BaseModel):  ",
        "    é: list[int] | None = Field(description='😀', min_length=1, alias='a/b')",
        "class M(BaseModel):",
        "    model_config = ConfigDict(extra='allow')",
        "    e: É",
    ]
    text = "\ufeff" + newline.join(indent + line for line in lines)
    found = last(text)
    shown = {pointer: text[span.start : span.end] for pointer, span in found.spans.items()}
    assert shown["/$defs/_"] == "class É(BaseModel):"
    assert shown["/$defs/_/properties/a~1b/anyOf/0/minItems"] == "min_length=1"
    assert shown["/properties/e"] == "e: É"
    assert shown["/additionalProperties"] == "extra='allow'"
    assert [each.is_used for each in read(text)] == [True, False]


def test_validators_and_hidden_constraints_are_listed():
    text = """\
class A(BaseModel):
    price: Decimal = Field(gt=0)
    day: date = Field(ge=date(2020, 1, 1))
    born: PastDate
    count: int = Field(ge=0)
    @model_validator(mode="after")
    def check(self): ...
class M(BaseModel):
    a: A
    b: Annotated[int, AfterValidator(imported)]
"""
    assert last(text).unchecked == (
        ("Decimal", 2),
        ("gt=0", 2),
        ("ge=date(2020, 1, 1)", 3),
        ("PastDate", 4),
        ("check", 6),
        ("AfterValidator(imported)", 10),
    )


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("from a import Base\nclass M(Base):\n    a: int", 2),
        ("from pydantic.v1 import BaseModel\nclass M(BaseModel):\n    a: int", 2),
        ("from a import Field\nclass M(BaseModel):\n    a: int = Field(1)", 3),
        ("class M(BaseModel):\n    a: datetime = datetime.now()", 2),
        ("X = ['a']\nX.append('b')\nclass M(BaseModel):\n    a: list = X", 2),
        ("X = 1\nX += 1\nclass M(BaseModel):\n    a: int = X", 4),
        ("if a:\n    X = 1\nelse:\n    X = 2\nclass M(BaseModel):\n    a: int = X", 6),
        ("def f(str):\n    class M(BaseModel):\n        a: str", 3),
        ("class M(BaseModel):\n    def __get_pydantic_json_schema__(cls): ...", 2),
        ("class M(BaseModel):\n    a: int = Field(json_schema_extra=lambda schema: 1)", 2),
        ("class M(BaseModel):\n    a: int\nM.model_fields['a'].description = 'x'", 3),
        ("@register\nclass M(BaseModel):\n    a: int", 1),
        ("class M(BaseModel):\n    if a:\n        b: int", 2),
        ("class M(BaseModel):\n    a: Literal[tuple({'a', 'b'})]", 2),
        ("class A(BaseModel):\n    m: 'M'\n    b: Missing\nclass M(BaseModel):\n    a: A", 3),
        ("class A(BaseModel):\n    m: 'M | Missing'\nclass M(A):\n    a: A", 2),
        ("class M(BaseModel, json_encoders={date: f}):\n    a: date = date(2020, 1, 1)", 1),
        ("class A:\n    a = 1\nclass M(A, BaseModel):\n    a: int", 4),
        ("class M(BaseModel):\n    a: str = '{0.real}'.format(1)", 2),
        ("X = 1\ndef f():\n    class M(BaseModel):\n        a: int = X\nX = 2", 4),
        ("class M(BaseModel):\n    a: Literal[float('inf')]", 1),
        ("class M(M):\n    a: int", 1),
    ],
)
def test_what_only_a_run_could_tell_is_an_error_at_its_line(text, line):
    error = last(text).schema
    assert isinstance(error, InputError)
    assert error.line == line
    assert error.column >= 1


@pytest.mark.parametrize(
    ("first", "step"),
    [
        ("A0 = int", "A{1} = tuple[A{0}, A{0}]"),
        ("A0 = 'int'", "A{1} = A{0} + A{0}"),
        ("A0 = 9", "A{1} = A{0} ** A{0}"),
        ("A0 = 'aa'", "A{1} = A{0}.replace('a', A{0})"),
        ("class A0(Enum): a = 1", "class A{1}(Enum): a = [[each.value, each.value] for each in A{0}]"),
        ("A0 = list[T]", "A{1} = A{0}[tuple[T, T]]"),
        ("class A0(BaseModel, Generic[T]): a: T", "class A{1}(BaseModel, Generic[T]): a: A{0}[tuple[T, T]]"),
    ],
)
def test_what_doubles_is_refused(first, step):
    lines = ["T = TypeVar('T')", first, *(step.format(n, n + 1) for n in range(40)), "class M(BaseModel): a: A40"]
    assert re.search("over the limit|too large", last("\n".join(lines)).schema.reason)


def test_a_generic_that_grows_for_ever_is_refused():
    text = "T = TypeVar('T')\nclass M(BaseModel, Generic[T]):\n    a: 'M[tuple[T, T]]'"
    assert "recursive generic" in last(text).schema.reason


PLACES_THAT_EVALUATE = """
class M(BaseModel): a: TEXT
class M(BaseModel): a: Optional[TEXT]
class M(BaseModel): a: list[TEXT] | TEXT
class M(BaseModel): a: Annotated[TEXT, TEXT]
class M(BaseModel): a: ForwardRef(TEXT)
class M(BaseModel): a: conlist(item_type=TEXT)
class M(BaseModel): a: Json[TEXT]
class M(BaseModel): a: list[[TEXT]]
class M(BaseModel): a: Callable[[TEXT], TEXT]
class M(BaseModel): a: list[Literal[TEXT]]
class M(BaseModel): a: TypeVar("T", bound=TEXT)
class M(BaseModel): a: TypeVar("T", TEXT, TEXT, default=TEXT)
class M(BaseModel): a: NewType("T", TEXT)
class M(BaseModel): a: TypeAliasType("T", TEXT)
class M(BaseModel): a: TypeAliasType(TEXT, int, type_params=(TEXT,))
class M(BaseModel): a: Annotated[int, PlainSerializer(str, return_type=TEXT)]
class M(BaseModel): a: Annotated[int, BeforeValidator(str, TEXT)]
class M(BaseModel): a: int = Field(annotation=TEXT, discriminator=TEXT, alias=TEXT)
class M(BaseModel): a: {"type": TEXT}
class M(BaseModel): __annotations__ = {"a": TEXT}
class M(BaseModel): __annotations__: dict = {"a": TEXT}
class M(BaseModel): __module__: str = TEXT
class M(BaseModel): __pydantic_extra__: TEXT
class M(BaseModel): model_config = {"plugin_settings": {TEXT: 1}, "use_attribute_docstrings": True, TEXT: 1}
class M(RootModel[TEXT]): ...
class M(TypedDict, extra_items=TEXT): a: Required[TEXT]
class M(BaseModel): a: NamedTuple("P", [(TEXT, TEXT)])
class P(NamedTuple): canary: int;; class M(BaseModel): a: P
@dataclass(frozen=True, order=True);; class M: canary: int
@pydantic.dataclasses.dataclass;; class M: canary: int
class A(BaseModel): a: ImportString;; class M(BaseModel): a: A = A(a="canary")
class A(BaseModel): a: ZoneInfo;; class M(BaseModel): a: A = A(a="canary")
class E(Enum): a = TEXT;; class M(BaseModel): a: list[E.a.value]
class M(BaseModel): a: Enum("E", {"__annotations__": {"a": TEXT}})
import canary;; class M(BaseModel): a: canary.X = open("canary")
M = create_model("M", a=(TEXT, 1), __module__="canary")
M = create_model("M", __base__=TEXT)
M = TypedDict("M", {TEXT: TEXT})
M = TypeAdapter(TEXT)
"""
AUDIT = """
import ast, json, sys
from strictlab.intake.code.python import read

def listen(event, details):
    is_parsing = event == "compile" and sys._getframe(1).f_code is ast.parse.__code__
    if event == "exec":
        details = details[0].co_names, details[0].co_consts
    if event in ("compile", "exec", "import", "open") and not is_parsing and "canary" in repr(details):
        print(event)

texts = json.load(sys.stdin)
sys.addaudithook(listen)
for text in texts:
    assert read(text)
print("control")
eval("'canary'")
"""


def test_nothing_from_the_source_is_compiled_imported_or_opened():
    lines = PLACES_THAT_EVALUATE.strip().split("\n")
    payloads = ["\"__import__('canary')\"", "'canary'"]
    texts = [line.replace(";; ", "\n").replace("TEXT", payload) for line in lines for payload in payloads]
    heard = subprocess.check_output([sys.executable, "-c", AUDIT], input=json.dumps(texts), text=True)
    assert heard.split() == ["control", "compile", "exec"]


@settings(max_examples=300, deadline=None)
@given(st.sampled_from(CASES), st.randoms(use_true_random=False))
def test_fuzzed_source_raises_only_input_errors(text, random):
    words = re.findall(r"\w+|\"[^\"\n]*\"|\W", text)
    for _ in range(random.randint(1, 3)):
        words[random.randrange(len(words))] = random.choice([*words, "\0", "\ud800", "\f", "\\\n"])
    text = "".join(words)
    with contextlib.suppress(InputError):
        for each in read(text):
            assert all(0 <= span.start <= span.end <= len(text) for span in (each.span, *each.spans.values()))
            assert isinstance(each.schema, dict) or each.schema.line >= 1


@pytest.mark.parametrize("deep", ["list[" * 150 + "int" + "]" * 150, "-" * 5000 + "1", "a" + ".a" * 5000])
def test_deep_source_is_refused(deep):
    try:
        error = last(f"class M(BaseModel):\n    a: {deep}").schema
    except InputError as raised:
        error = raised
    assert isinstance(error, InputError)


def test_a_default_that_json_lacks_is_left_out():
    [found] = read_schemas(
        "import math\nclass Range(BaseModel):\n  low: float = -math.inf\n  high: float = float('inf')"
    )
    assert found.schema["properties"] == {name: {"title": name.title(), "type": "number"} for name in ("low", "high")}
