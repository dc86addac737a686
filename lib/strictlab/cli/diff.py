"""`strictlab diff`."""

from argparse import Namespace

from strictlab.cli.terminal import FAILED, FINE, one_schema, say
from strictlab.jsondata.values import to_json
from strictlab.versions.comparison import Compatibility, compare


def run(arguments: Namespace) -> int:
    comparison = compare(*(one_schema(path, arguments.name)[0] for path in (arguments.old, arguments.new)))
    answers = {
        "backward": (comparison.backward, comparison.backward_evidence),
        "forward": (comparison.forward, comparison.forward_evidence),
    }
    if arguments.json:
        print(to_json(comparison))
    else:
        for change in comparison.changes:
            say(f"{change.kind}: {change.pointer or '(root)'}: {change.message}")
        for direction, (answer, evidence) in answers.items():
            say(f"{direction}: {answer}. {evidence.reason}")
            if answer is Compatibility.BREAKING:
                say(f"    {to_json(evidence.witness)}")
        for number, step in enumerate(comparison.plan, 1):
            say(f"{number}. {step}")
    required = [answer for direction, (answer, _) in answers.items() if arguments.require in (None, direction)]
    return FINE if set(required) == {Compatibility.COMPATIBLE} else FAILED
