"""Write the parts of docs/ that come from tables in the code: `make reference`."""

import inspect
import re
from pathlib import Path

from strictlab import limits
from strictlab.gates.expressions.functions import FUNCTIONS
from strictlab.jsondata.syntax import CAUSES
from strictlab.lint.advice import ADVICE
from strictlab.lint.rules import RULES
from strictlab.lint.rules.budgets import UNITS
from strictlab.schema.keywords import STANDARD
from strictlab.vendors import TARGETS
from strictlab.vendors.constructs import Budget, Construct
from strictlab.workshop.samples import samples

DOCS = Path(__file__).resolve().parents[1] / "docs"
BLOCK = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
SOURCES = sorted(
    {
        fact.source
        for target in TARGETS.values()
        for fact in (
            *target.keywords.values(),
            *target.constructs.values(),
            *target.tool_constructs.values(),
            *(target.loose_constructs or {}).values(),
            *(ceiling.fact for ceiling in target.budgets.values()),
            *filter(
                None,
                [target.other_standard_keywords, target.other_keywords, target.other_formats, target.number_formats],
            ),
            *filter(None, [target.tool_name, target.tool_key, target.format_name]),
        )
    },
    key=repr,
)


def table(headers, rows):
    lines = [headers, ["---"] * len(headers), *rows]
    return "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines)


def cited(text, source):
    return f"[{text}][{SOURCES.index(source) + 1}]"


def verdict(fact):
    return cited(fact.support, fact.source) if fact else ""


def by_target(first, rows):
    """Each row is a label and a function from a target to its cell."""
    return table([first, *TARGETS], [[label, *map(cell, TARGETS.values())] for label, cell in rows])


def targets():
    return table(["Target", "Covers"], [[f"`{name}`", target.covers] for name, target in TARGETS.items()])


def keywords():
    def cell_for(name):
        return lambda t: verdict(t.keyword_fact(name))

    names = sorted(STANDARD.union(*(target.keywords for target in TARGETS.values())))
    return by_target("Keyword", [*((f"`{name}`", cell_for(name)) for name in names), ("any other", cell_for(""))])


def formats():
    rows = [
        [name, ", ".join(sorted(t.formats)), verdict(t.other_formats), verdict(t.number_formats)]
        for name, t in TARGETS.items()
    ]
    return table(["Target", "Enforced formats", "Any other", "Any on a number"], rows)


def constructs():
    def cell_for(construct):
        def cell(target):
            as_tool = target.tool_constructs.get(construct)
            parts = [verdict(target.constructs.get(construct)), as_tool and f"as a tool, {verdict(as_tool)}"]
            return "; ".join(filter(None, parts))

        return cell

    return by_target("Rule", [(f"`{each}`", cell_for(each)) for each in Construct])


def loose():
    names = [each for each in Construct if any(each in (t.loose_constructs or ()) for t in TARGETS.values())]
    flagged = [t for t in TARGETS.values() if t.loose_constructs is not None]
    rows = [[f"`{each}`", *(verdict(t.loose_constructs.get(each)) for t in flagged)] for each in names]
    return table(["Rule", *(t.name for t in flagged)], rows)


def budgets():
    def cell_for(budget):
        return lambda t: cited(f"{c.maximum:,}", c.fact.source) if (c := t.budgets.get(budget)) else ""

    def name_rule(rule):
        return cited(f"`{rule.pattern}`", rule.source) if rule else ""

    rows = [(f"`{each}`: {UNITS[each]}", cell_for(each)) for each in Budget]
    rows += [
        ("`bad-tool-name`", lambda t: name_rule(t.tool_name)),
        ("`bad-format-name`", lambda t: name_rule(t.format_name)),
    ]
    return by_target("Rule", [*rows, ("`bad-tool-parameter-name`", lambda t: name_rule(t.tool_key))])


def fixes():
    rows = [[f"`{name}`", rule.about.format("…"), rule.fix] for name, rule in RULES.items() if name not in UNITS]
    return table(["Rule", "What it finds", "Fix"], rows).replace("$", "\\$")


def advice():
    return table(
        ["Rule", "Advice"], [[f"`{name}`", f"{each.message.format('…')} {each.fix}"] for name, each in ADVICE.items()]
    )


def sources():
    links = (f'[{n}]: {each.url} "{each.evidence}, {each.date}"\n' for n, each in enumerate(SOURCES, 1))
    return "\n" + "".join(links) + "\n"


def causes():
    return table(["Code", "Cause"], [[f"`{code}`", text] for code, text in CAUSES.items()])


def functions():
    def call(name, function):
        parameters = list(inspect.signature(function).parameters.values())[1:]
        return f"`{name}({', '.join(str(each.replace(annotation=each.empty)) for each in parameters)})`"

    return table(["Function", "Gives"], [[call(name, each), each.__doc__] for name, each in FUNCTIONS.items()])


def limit_table():
    found = [each for each in vars(limits).values() if isinstance(each, limits.Limit)]
    return table(["What", "Limit"], [[each.subject.rstrip(","), each.amount] for each in found])


def lessons():
    rows = [
        [step.title, f"`?sample={name}&step={number}`"]
        for name, sample in samples().items()
        for number, step in enumerate(sample.steps, 1)
    ]
    return table(["Step", "Link"], rows)


def regenerated(text):
    return BLOCK.sub(lambda match: match[1] + globals()[match[2]]() + match[3], text)


if __name__ == "__main__":
    for path in DOCS.glob("*.md"):
        path.write_text(regenerated(path.read_text(encoding="utf-8")), encoding="utf-8")
