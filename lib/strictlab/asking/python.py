"""A Python program that sends a schema to a vendor and judges what comes back."""

from decimal import Decimal

from strictlab.adapting.adaptation import Adaptation
from strictlab.errors import InputError
from strictlab.jsondata.layout import pretty
from strictlab.jsondata.values import Json, to_json
from strictlab.toolsets.naming import name_for
from strictlab.vendors import vendor_of

_JUDGING = """
# One reply for each answer or tool call. The contract restores it, and judges it by your own schema.
contract = sl.Contract({contract})
reports = [contract.run(reply, sent_to=wire) for reply in sl.read_replies(response)]
for report in reports:
    print(report.verdict, report.value, report.problems)
"""


def python_for(schema: Json, wire: Adaptation, name: str, description: str | None, caveat: str = "") -> str:
    """`schema` is the original. The user's text enters only as literals. The program prints the `caveat`."""
    if _has_decimal(wire.schema):
        reason = "The schema holds a number that a float cannot, and the vendor's SDK cannot write it."
        raise InputError(reason, "Shorten the number, or send the request yourself.")
    sent_name = name_for(wire.target, name)
    setup = ["from decimal import Decimal", ""] if _has_decimal(schema) else []
    setup += [f"schema = {pretty(schema, _literal)}", f"name = {_literal(sent_name)}"]
    if sent_name != name:
        setup[-1] += f"  # The vendor would refuse {name!a}."
    arguments, options = ["wire", "prompt", "name=name"], ["schema", _literal(wire.target)]
    if description:
        setup.append(f"description = {_literal(description)}")
        arguments.append("description=description")
    if wire.tool:
        options.append("tool=True")
    if wire.keep_shape:
        options.append("keep_shape=True")
    setup += ['prompt = "YOUR PROMPT"', f"wire = sl.adapt({', '.join(options)})"]
    call = vendor_of(wire.target).example.format(setup="\n".join(setup), arguments=", ".join(arguments))
    judging = _JUDGING.format(contract="schema, tool=name" if wire.tool else "schema")
    return call + judging + (f"print({_literal(caveat)})\n" if caveat else "")


def _literal(value: Json) -> str:
    """Printable text is written alike in JSON and in Python, and JSON has the usual double quotes."""
    return to_json(value) if isinstance(value, str) and value.isprintable() else repr(value)


def _has_decimal(value: Json) -> bool:
    if isinstance(value, dict):
        return any(map(_has_decimal, value.values()))
    return any(map(_has_decimal, value)) if isinstance(value, list) else isinstance(value, Decimal)
