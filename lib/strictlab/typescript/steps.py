"""Each wire's `restore`, as calls of the helpers in restoring.ts and unions.ts."""

from strictlab.codec.objects import Member, ObjectWire, Presence
from strictlab.codec.reshapes import Boxed, Entries, Positions, Wrapped
from strictlab.codec.unions import UnionWire, all_but_null
from strictlab.codec.wires import ArrayWire, JsonText, Link, LiteralsWire, Wire
from strictlab.typescript.branches import discriminator, rivals, tags_of, written_outlines
from strictlab.typescript.checks import branch_check
from strictlab.typescript.parts import Parts
from strictlab.typescript.syntax import call, listing, literal, record

SAME = "same"


def root_step(wire: Wire, parts: Parts) -> str:
    """The commonest case, one object with optional fields, has a shorter form."""
    is_flat = not any(each.needs_restore for each in wire.parts())
    if is_flat and type(wire) is ObjectWire and all(each.key == each.name for each in wire.members):
        return call("withoutNulls", literal([each.key for each in wire.members if each.presence is Presence.NULL]))
    return _step(wire, parts)


def restore(wire: Wire, parts: Parts) -> str:
    match wire:
        case Wrapped(members=[member]):
            return call("under", literal(member.key), *_if_any(_step(member.link.wire, parts)))
        case Positions():
            return call("tuple", literal(wire.positions), _object(wire, parts))
        case ObjectWire():
            return _object(wire, parts)
        case Entries(tail=Link(wire=entry)):
            return call("map", *_if_any(_step(entry, parts)))
        case Boxed(tail=Link(wire=item)):
            return call("exactlyOne", *_if_any(_step(item, parts)))
        case ArrayWire():
            tail = _step(wire.tail.wire, parts) if wire.tail else SAME
            first = [_step(link.wire, parts) for link in wire.prefix]
            return call("array", tail, listing(first)) if first else call("array", tail)
        case UnionWire():
            return _union(wire, parts)
        case LiteralsWire():
            return call("aliases", literal(dict(zip(wire.spellings, wire.values, strict=True))))
        case JsonText():
            return call("jsonText", literal(wire.kinds))
    raise NotImplementedError(type(wire))


def _step(wire: Wire, parts: Parts) -> str:
    return parts.code(restore, wire) if wire.needs_restore else SAME


def _if_any(step: str) -> list[str]:
    """As a last argument, `same` is the default."""
    return [] if step == SAME else [step]


def _object(wire: ObjectWire, parts: Parts) -> str:
    others = _step(wire.others.wire, parts) if isinstance(wire.others, Link) else SAME
    steps = {member.key: _member(member, parts) for member in wire.members}
    if others == SAME:
        steps = {key: step for key, step in steps.items() if step != SAME}
    names = {member.key: member.name for member in wire.members if member.key != member.name}
    if names:
        return call("renamed", literal(names), record(steps), *_if_any(others))
    return call("object", record(steps), *_if_any(others))


def _member(member: Member, parts: Parts) -> str:
    wire = member.link.wire
    if member.presence is Presence.EMPTY_LIST:
        return call("noneOrOne", *_if_any(_step(wire.parts()[0], parts)))
    if member.presence is Presence.NULL:
        present = all_but_null(wire)
        return call("optional", *_if_any(_only_branch(present, parts) if present else _step(wire, parts)))
    return _step(wire, parts)


def _only_branch(wire: Wire, parts: Parts) -> str:
    """Its own step refuses a value of another kind, so only its tags are left for the union to check."""
    step = _step(wire, parts)
    if isinstance(wire, ObjectWire) and wire.needs_restore and (tags := tags_of(wire.outlines()[0])):
        return call("tagged", literal(tags), step)
    return step


def _union(union: UnionWire, parts: Parts) -> str:
    if present := all_but_null(union):
        return call("nullable", _only_branch(present, parts))
    candidates = rivals(union)
    alike, key = set(candidates), discriminator(candidates)
    needs_checks = bool(alike) and key is None
    branches = []
    for wire in union.parts():
        branch = {"is": literal(written_outlines(wire, in_full=needs_checks))}
        if wire.needs_restore:
            branch["step"] = _step(wire, parts)
        if wire in alike and needs_checks:
            branch["check"] = branch_check(wire, parts)
        elif wire in alike and isinstance(wire, ObjectWire) and not wire.others:
            names = [member.name for member in wire.members]
            if None not in names:
                branch["names"] = literal(names)
        branches.append(record(branch))
    if key is not None:
        return call("discriminated", literal(key), listing(branches))
    return call("closest" if needs_checks else "union", listing(branches))
