"""What each wire's strict `encode` refuses, as calls of the helpers in checking.ts."""

from strictlab.codec.objects import Member, ObjectWire, Presence
from strictlab.codec.reshapes import MORE_ITEMS, Boxed, Entries, Positions, Wrapped
from strictlab.codec.unions import UnionWire
from strictlab.codec.wires import ArrayWire, JsonText, Link, LiteralsWire, ScalarWire, Wire
from strictlab.jsondata.values import Json
from strictlab.schema.keywords import BOUNDS
from strictlab.typescript.branches import written_outlines
from strictlab.typescript.parts import Parts
from strictlab.typescript.syntax import call, listing, literal, record

_STRING_BOUNDS = ("minLength", "maxLength", "pattern")
_SIZE_BOUNDS = ("minItems", "maxItems")


def branch_check(wire: Wire, parts: Parts) -> str:
    """It is named, since the check of each union around this one uses it too."""
    return parts.name(check, wire) if wire.links() else check(wire, parts)


def check(wire: Wire, parts: Parts) -> str:
    match wire:
        case Wrapped() | Boxed():
            return _of(wire.links()[0], parts)
        case Positions():
            return _tuple(wire, parts)
        case ObjectWire():
            return _object(wire, parts)
        case Entries(tail=Link(wire=entry)):
            key, value = (_of(link, parts) for link in entry.links())
            return call("checkMap", literal(_bounds(wire, _SIZE_BOUNDS)), key, value)
        case ArrayWire():
            return _array(wire, parts)
        case UnionWire():
            branches = [
                {"is": literal(written_outlines(each)), "check": branch_check(each, parts)} for each in wire.parts()
            ]
            return call("checkUnion", listing(map(record, branches)))
        case LiteralsWire():
            return call("checkListed", literal(wire.values))
        case JsonText():
            return call("checkKind", literal(wire.kinds))
        case ScalarWire():
            return _scalar(wire)
    raise NotImplementedError(type(wire))


def _of(link: Link, parts: Parts) -> str:
    return parts.code(check, link.wire)


def _bounds(wire: Wire, keywords: tuple[str, ...]) -> dict[str, Json]:
    return {keyword: value for keyword, value in wire.keywords.items() if keyword in keywords}


def _scalar(wire: ScalarWire) -> str:
    of_number, of_string = _bounds(wire, BOUNDS["number"]), _bounds(wire, _STRING_BOUNDS)
    if wire.type == "integer":
        return call("checkInteger", call("checkNumber", literal(of_number))) if of_number else call("checkInteger")
    if wire.type == "number" and of_number:
        return call("checkNumber", literal(of_number))
    if wire.type == "string" and of_string:
        return call("checkString", literal(of_string))
    return call("checkKind", literal([wire.type]))


def _array(wire: ArrayWire, parts: Parts) -> str:
    tail = _of(wire.tail, parts) if wire.tail else "same"
    first = [_of(link, parts) for link in wire.prefix]
    items = call("array", tail, listing(first)) if first else call("array", tail)
    size = _bounds(wire, _SIZE_BOUNDS)
    return call("checkArray", literal(size), items) if size else items


def _member(member: Member, parts: Parts) -> str:
    if member.presence is Presence.NULL:
        # The null branch is there for absence, and a value that is present must fit the other.
        return _of(member.link.wire.links()[0], parts)
    if member.presence is Presence.OMITTED_WHEN_NULL:
        return call("nullable", _of(member.link, parts))
    return _of(member.link, parts)


def _object(wire: ObjectWire, parts: Parts) -> str:
    members, rest = [], []
    for member in wire.members:
        if member.name is not None:
            required = ["true"] if member.presence is Presence.NEVER else []
            members.append(listing([literal(member.name), _member(member, parts), *required]))
        elif isinstance(member.link.wire, Entries):
            # The only other member with no name is a placeholder, which takes no keys.
            rest = [_of(member.link, parts)]
    if isinstance(wire.others, Link):
        rest = [call("object", "{}", _of(wire.others, parts))]
    elif wire.others:
        rest = ["same"]
    return call("checkObject", listing(members), *rest)


def _tuple(wire: Positions, parts: Parts) -> str:
    positions = [member for member in wire.members if member.key != MORE_ITEMS]
    fewest = sum(member.presence is Presence.NEVER for member in positions)
    rest = [_of(member.link, parts) for member in wire.members if member.key == MORE_ITEMS]
    return call("checkTuple", literal(fewest), listing(_member(member, parts) for member in positions), *rest)
