"""The allowed list: all that a name in the source can stand for."""

import abc
import builtins
import collections
import collections.abc
import dataclasses
import datetime
import decimal
import enum
import fractions
import inspect
import ipaddress
import math
import pathlib
import re
import textwrap
import typing
import uuid
import zoneinfo
from typing import Any, NamedTuple

import annotated_types
import pydantic
import pydantic.alias_generators
import pydantic.dataclasses
import pydantic.json_schema
import pydantic_core
import typing_extensions
from pydantic_core import core_schema


class Module(NamedTuple):
    name: str


class _Text:
    @classmethod
    def __get_pydantic_core_schema__(cls, *_: Any) -> core_schema.CoreSchema:
        return core_schema.no_info_after_validator_function(str, core_schema.str_schema())


class EmailStr(_Text):
    """Pydantic's own needs the email-validator package, even to write a schema."""

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: Any) -> Any:
        return handler(schema) | {"type": "string", "format": "email"}


class NameEmail(_Text):
    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: Any) -> Any:
        return handler(schema) | {"type": "string", "format": "name-email"}


class ImportString(_Text):
    """Pydantic's own imports the text that it is given."""


def _take(module: Any, names: str, home: str = "") -> dict[str, Any]:
    return {f"{home or module.__name__}.{name}": getattr(module, name) for name in names.split()}


_COLLECTIONS = "Sequence MutableSequence Mapping MutableMapping MutableSet Iterable Generator Hashable Callable"
_TYPES = {
    **_take(builtins, "str int float bool bytes complex list dict set frozenset tuple object type"),
    **_take(
        typing_extensions,
        "Any List Dict Set FrozenSet Tuple Type Deque DefaultDict OrderedDict Counter AbstractSet Pattern Text Self "
        f"Optional Union Literal LiteralString Annotated ClassVar Final Required NotRequired ReadOnly {_COLLECTIONS} "
        "Generic Protocol TypedDict NamedTuple",
        "typing",
    ),
    **_take(collections.abc, f"Set {_COLLECTIONS}"),
    **_take(collections, "deque defaultdict OrderedDict Counter"),
    **_take(datetime, "date datetime time timedelta"),
    **_take(enum, "Enum IntEnum StrEnum Flag IntFlag"),
    **_take(pathlib, "Path PurePath PosixPath PurePosixPath PureWindowsPath"),
    **_take(ipaddress, "IPv4Address IPv6Address IPv4Network IPv6Network IPv4Interface IPv6Interface"),
    **_take(dataclasses, "InitVar KW_ONLY"),
    **_take(decimal, "Decimal"),
    **_take(fractions, "Fraction"),
    **_take(uuid, "UUID"),
    **_take(zoneinfo, "ZoneInfo"),
    **_take(re, "Pattern"),
    **_take(abc, "ABC"),
    **_take(
        pydantic,
        "BaseModel RootModel AnyUrl AnyHttpUrl FileUrl HttpUrl FtpUrl WebsocketUrl AnyWebsocketUrl IPvAnyAddress "
        "IPvAnyInterface IPvAnyNetwork PostgresDsn CockroachDsn AmqpDsn RedisDsn MongoDsn KafkaDsn NatsDsn MySQLDsn "
        "MariaDBDsn ClickHouseDsn SnowflakeDsn StrictStr StrictBool StrictBytes StrictInt StrictFloat PositiveInt "
        "NegativeInt NonNegativeInt NonPositiveInt PositiveFloat NegativeFloat NonNegativeFloat NonPositiveFloat "
        "FiniteFloat UUID1 UUID3 UUID4 UUID5 UUID6 UUID7 UUID8 FilePath DirectoryPath NewPath SocketPath Json Secret "
        "SecretStr SecretBytes PaymentCardNumber ByteSize PastDate FutureDate PastDatetime FutureDatetime "
        "AwareDatetime NaiveDatetime Base64Bytes Base64Str Base64UrlBytes Base64UrlStr JsonValue OnErrorOmit "
        "SerializeAsAny SkipValidation InstanceOf MISSING",
    ),
    **_take(pydantic.json_schema, "SkipJsonSchema", "pydantic"),
    **_take(annotated_types, "LowerCase UpperCase IsDigit IsAscii IsFinite IsNotNan"),
    "pydantic.GenericModel": pydantic.BaseModel,
    "instructor.OpenAISchema": pydantic.BaseModel,
    "pydantic.EmailStr": EmailStr,
    "pydantic.NameEmail": NameEmail,
    "pydantic.ImportString": ImportString,
}
GENERATORS = _take(pydantic.alias_generators, "to_camel to_pascal to_snake", "pydantic")
_PLAIN_CALLS = {
    **_take(
        pydantic,
        "Field AliasChoices AliasPath AliasGenerator StringConstraints UrlConstraints Strict AllowInfNan FailFast Tag "
        "Discriminator WithJsonSchema conint confloat constr conbytes condecimal condate conlist conset confrozenset",
    ),
    **_take(pydantic.json_schema, "Examples", "pydantic"),
    **_take(annotated_types, "Gt Ge Lt Le Interval MultipleOf MinLen MaxLen Len Timezone Unit"),
    **_take(typing_extensions, "deprecated Doc", "typing"),
    **_take(builtins, "len sorted min max"),
    **_take(dataclasses, "field"),
    **_take(enum, "auto"),
    **_take(textwrap, "dedent"),
    **_take(inspect, "cleandoc"),
    **_take(re, "compile"),
    **GENERATORS,
}
NAMES: dict[str, Any] = {
    **_TYPES,
    **_PLAIN_CALLS,
    **_take(typing_extensions, "TypeVar NewType TypeAliasType get_args cast final", "typing"),
    **_take(
        pydantic,
        "ConfigDict with_config create_model TypeAdapter PrivateAttr AfterValidator BeforeValidator PlainValidator "
        "WrapValidator PlainSerializer WrapSerializer field_validator model_validator validator root_validator "
        "field_serializer model_serializer computed_field",
    ),
    **_take(builtins, "range"),
    **_take(annotated_types, "Predicate"),
    **_take(dataclasses, "dataclass"),
    **_take(enum, "unique"),
    **_take(re, "I IGNORECASE M MULTILINE S DOTALL X VERBOSE A ASCII"),
    **_take(datetime, "UTC"),
    **_take(math, "inf nan pi e"),
    **{f"pydantic.Extra.{name}": name for name in ("allow", "forbid", "ignore")},
    "builtins.Ellipsis": ...,
    "datetime.timezone.utc": datetime.UTC,
    "pydantic.dataclasses.dataclass": pydantic.dataclasses.dataclass,
    "pydantic.PydanticUndefined": pydantic_core.PydanticUndefined,
}
_SAME_AS = {
    "typing_extensions": "typing",
    "pydantic_core": "pydantic",
    **{
        f"pydantic.{name}": "pydantic"
        for name in "main fields types networks config aliases alias_generators json_schema root_model generics "
        "functional_validators functional_serializers type_adapter".split()
    },
}
MODULES = {name.rpartition(".")[0] for name in NAMES} | set(_SAME_AS)

_TYPE_IDS = {id(each) for each in _TYPES.values()}
_MADE_FROM_DATA = (
    "builtins.str builtins.int builtins.float builtins.bool builtins.list builtins.dict builtins.set "
    "builtins.frozenset builtins.tuple datetime.date datetime.datetime datetime.time datetime.timedelta "
    "decimal.Decimal uuid.UUID pathlib.Path pathlib.PurePath pathlib.PurePosixPath pydantic.SecretStr pydantic.AnyUrl "
    "pydantic.HttpUrl pydantic.AnyHttpUrl pydantic.SkipJsonSchema ipaddress.IPv4Address ipaddress.IPv6Address"
).split()
_CALL_IDS = {id(each) for each in _PLAIN_CALLS.values()} | {id(NAMES[name]) for name in _MADE_FROM_DATA}

HIDDEN_CHECKS = frozenset(
    "PastDate FutureDate PastDatetime FutureDatetime NaiveDatetime FilePath DirectoryPath NewPath SocketPath "
    "PaymentCardNumber ImportString UrlConstraints Timezone LowerCase UpperCase IsDigit IsAscii HttpUrl AnyHttpUrl "
    "FileUrl FtpUrl WebsocketUrl AnyWebsocketUrl PostgresDsn CockroachDsn AmqpDsn RedisDsn MongoDsn KafkaDsn NatsDsn "
    "MySQLDsn MariaDBDsn ClickHouseDsn SnowflakeDsn".split()
)
"""Types that check more than their export shows."""

QUIET_CHECKS = frozenset(
    "Decimal condecimal Json SkipJsonSchema Fraction ZoneInfo ByteSize complex NameEmail InstanceOf Base64Bytes "
    "Base64Str Base64UrlBytes Base64UrlStr IPv4Network IPv6Network IPv4Interface IPv6Interface IPvAnyAddress "
    "IPvAnyInterface IPvAnyNetwork UUID1 UUID3 UUID4 UUID5 UUID6 UUID7 UUID8".split()
)
"""So do these, but a default that uses one can still be worked out."""

NEVER_VALIDATED = ("ZoneInfo", "Fraction")
"""To check a value, one opens the file that it names, and the other writes out any exponent."""

# A snippet has no imports. Where two modules have a name, the first one here has it.
_USUAL_MODULES = (
    "builtins typing pydantic datetime enum decimal uuid pathlib dataclasses annotated_types collections ipaddress "
    "fractions zoneinfo abc textwrap"
).split()


def canonical(dotted: str) -> str:
    module, _, name = dotted.rpartition(".")
    return f"{_SAME_AS.get(module, module)}.{name}"


def spellings_of(module: str) -> list[str]:
    """The modules that `canonical` gives this name."""
    return [module, *(spelling for spelling, same in _SAME_AS.items() if same == module)]


def usual_home(name: str) -> str:
    """What a name stands for when the text neither defines nor imports it, or nothing."""
    homes = (f"{module}.{name}" for module in _USUAL_MODULES)
    return next((home for home in homes if home in NAMES or home in MODULES), name if name in MODULES else "")


def is_callable(value: Any) -> bool:
    return id(value) in _CALL_IDS


def is_type(value: Any) -> bool:
    """Text is never one: Pydantic would evaluate it. Nor is a dict, which it would take as a core schema."""
    kinds = (type, typing.TypeVar, typing.NewType, typing_extensions.TypeAliasType, dataclasses.InitVar)
    return id(value) in _TYPE_IDS or isinstance(value, kinds) or typing.get_origin(value) is not None
