import pytest

import strictlab as sl
from strictlab.jsondata import pointers
from strictlab.lint.advice import ADVICE
from strictlab.lint.rules import RULES
from strictlab.vendors import TARGETS
from strictlab.vendors.constructs import Budget, Construct
from tests.builders import INTEGER, NULL, REPORTS, STRING, array, closed, mapping, ref
from tests.test_loose_tools import CASES as LOOSE_CASES

A = "/properties/a"
DEFS = {"$defs": {"s": STRING}}


def nested(levels):
    return closed(a=nested(levels - 1)) if levels else STRING


def field(schema):
    return closed(a=schema)


def many(number, schema, **options):
    return closed({f"p{n}": schema for n in range(number)}, **options)


# The rule, a target that minds it, the severity, the pointer, and a schema with that fault.
CASES = [
    ("unsupported-keyword", "anthropic", "error", f"{A}/minimum", field(INTEGER | {"minimum": 0})),
    ("unsupported-keyword", "openai-ft", "error", f"{A}/pattern", field(STRING | {"pattern": "a"})),
    ("unsupported-keyword", "gemini", "warning", f"{A}/minLength", field(STRING | {"minLength": 1})),
    ("unsupported-keyword", "anthropic-5.6", "error", f"{A}/x-note", field(STRING | {"x-note": 1})),
    ("unsupported-keyword", "gemini-openapi", "error", "/additionalProperties", field(STRING)),
    ("unsupported-format", "openai", "error", f"{A}/format", field(STRING | {"format": "uri"})),
    ("root-not-object", "openai", "error", "", array(STRING)),
    ("root-union", "openai", "error", "/anyOf", {"anyOf": [field(STRING), closed()]}),
    ("root-union-beside-defs", "anthropic", "error", "/anyOf", {"anyOf": [field(STRING)]} | DEFS),
    ("optional-property", "openai", "error", A, closed(a=STRING, optional="a")),
    ("open-object", "anthropic", "error", "", {"type": "object", "properties": {"a": STRING}}),
    ("map", "openai", "error", A, field(mapping(STRING))),
    ("object-without-properties", "gemini-openapi", "error", A, field({"type": "object"})),
    ("missing-object-keyword", "openai", "error", A, field(mapping(False))),
    ("undeclared-required", "gemini-openapi", "error", "/required/0", closed() | {"required": ["b"]}),
    ("quote-in-key", "openai", "warning", '/properties/a"', closed({'a"': STRING})),
    ("keys-reordered", "gemini-openapi", "warning", "/properties", closed(b=STRING, a=STRING)),
    ("optional-before-required", "anthropic", "advice", A, closed(a=STRING, b=STRING, optional="a")),
    ("array-without-items", "openai", "error", A, field({"type": "array"})),
    ("empty-items", "gemini-openapi", "warning", f"{A}/items", field(array({}))),
    ("untyped-enum-of-numerals", "anthropic", "warning", f"{A}/enum", field({"enum": ["1"]})),
    ("recursion-without-exit", "gemini", "error", "/anyOf/0/properties/a/$ref", {"anyOf": [field({"$ref": "#"})] * 2}),
    ("items-as-list", "anthropic", "error", f"{A}/items", field(array([STRING]))),
    ("min-items-above-one", "anthropic", "error", f"{A}/minItems", field(array(STRING, minItems=2))),
    ("untyped-schema", "anthropic", "error", A, field({"description": "x"})),
    ("boolean-schema", "openai", "error", A, field(True)),
    ("nullable-type-list", "gemini-openapi", "error", f"{A}/type", field({"type": ["string", "null"]})),
    ("mixed-type-list", "openai", "warning", f"{A}/type", field({"type": ["string", "integer"]})),
    ("upper-case-type", "openai", "error", f"{A}/type", field({"type": "STRING"})),
    ("misplaced-keyword", "gemini-openapi", "error", f"{A}/items", field(STRING | {"items": STRING})),
    (
        "boolean-exclusive-bound",
        "openai",
        "warning",
        f"{A}/exclusiveMinimum",
        field(INTEGER | {"minimum": 0, "exclusiveMinimum": True}),
    ),
    ("unsatisfiable-bounds", "openai", "warning", f"{A}/minimum", field(INTEGER | {"minimum": 2, "maximum": 1})),
    ("untyped-enum", "openai", "error", f"{A}/enum", field({"enum": ["x"]})),
    (
        "enum-beside-type-list",
        "anthropic",
        "error",
        f"{A}/enum",
        field({"type": ["string", "null"], "enum": ["x", None]}),
    ),
    ("enum-breaks-siblings", "openai", "error", f"{A}/enum", field(STRING | {"enum": ["xy"], "maxLength": 1})),
    ("null-not-in-enum", "openai", "warning", f"{A}/enum", field({"type": ["string", "null"], "enum": ["x"]})),
    ("empty-enum", "anthropic", "error", f"{A}/enum", field(STRING | {"enum": []})),
    ("repeated-enum-value", "anthropic", "error", f"{A}/enum", field({"type": "string", "enum": ["x", "y", "x"]})),
    ("mixed-enum", "openai", "error", f"{A}/enum", field({"enum": ["x", 1]})),
    ("number-literal", "gemini-openapi", "error", f"{A}/enum", field(INTEGER | {"enum": [1]})),
    ("boolean-or-null-literal", "gemini", "warning", f"{A}/enum", field({"type": "boolean", "enum": [True]})),
    ("object-or-array-literal", "anthropic", "error", f"{A}/const", field({"const": [1]})),
    ("empty-string-literal", "gemini-openapi", "error", f"{A}/enum", field(STRING | {"enum": [""]})),
    ("quote-in-literal", "openai", "error", f"{A}/enum", field(STRING | {"enum": ["a\nb"]})),
    ("regex-lookaround", "openai", "error", f"{A}/pattern", field(STRING | {"pattern": "(?!a)"})),
    ("regex-backreference", "anthropic", "error", f"{A}/pattern", field(STRING | {"pattern": r"(a)\1"})),
    ("regex-word-boundary", "anthropic", "error", f"{A}/pattern", field(STRING | {"pattern": r"\ba"})),
    ("regex-unicode-class", "openai", "error", f"{A}/pattern", field(STRING | {"pattern": r"\p{L}"})),
    ("regex-wide-repeat", "anthropic", "warning", f"{A}/pattern", field(STRING | {"pattern": "a{1,500}"})),
    ("union-beside-constraints", "anthropic", "error", f"{A}/anyOf", field(STRING | {"anyOf": [STRING]})),
    ("union-beside-description", "gemini-openapi", "error", f"{A}/anyOf", field({"anyOf": [STRING], "title": "t"})),
    ("union-of-constants", "gemini", "warning", f"{A}/anyOf", field({"anyOf": [{"enum": ["x"]}, {"enum": ["y"]}]})),
    ("branches-share-first-key", "openai", "warning", f"{A}/anyOf", field({"anyOf": [field(STRING), field(INTEGER)]})),
    ("nested-all-of", "anthropic", "error", f"{A}/allOf/0", field({"allOf": [ref("s"), STRING]}) | DEFS),
    ("conflicting-all-of", "anthropic", "error", f"{A}/allOf", field({"allOf": [field(STRING), closed(b=STRING)]})),
    ("ref-beside-description", "openai", "error", f"{A}/title", field(ref("s") | {"title": "t"}) | DEFS),
    ("ref-beside-keywords", "gemini", "error", f"{A}/minLength", field(ref("s") | {"minLength": 1}) | DEFS),
    ("ref-outside-defs", "openai", "error", f"{A}/$ref", closed(a={"$ref": "#/properties/b"}, b=STRING)),
    ("external-ref", "anthropic", "error", f"{A}/$ref", field({"$ref": "http://json-schema.org/draft-07/schema#"})),
    ("defs-beside-definitions", "anthropic", "error", "/definitions", closed() | DEFS | {"definitions": {}}),
    ("malformed-id", "openai", "error", "/$id", closed() | {"$id": "My Schema"}),
    ("nested-id", "openai", "error", f"{A}/$id", field(STRING | {"$id": "a.json"})),
    ("recursion", "anthropic", "error", "/$defs/t/items/$ref", field(ref("t")) | {"$defs": {"t": array(ref("t"))}}),
    ("root-recursion", "anthropic", "warning", f"{A}/items/$ref", field(array({"$ref": "#"}))),
    ("recursion-without-exit", "gemini", "error", f"{A}/$ref", field({"$ref": "#"})),
    ("recursion-ends-only-in-null", "gemini", "warning", f"{A}/anyOf/0/$ref", field({"anyOf": [{"$ref": "#"}, NULL]})),
    ("loop-of-required-properties", "gemini", "error", f"{A}/anyOf/0/$ref", field({"anyOf": [{"$ref": "#"}, STRING]})),
    (
        "loop-of-required-properties",
        "gemini",
        "error",
        "/anyOf/0/items/$ref",
        {"anyOf": [array({"$ref": "#"}, minItems=1), STRING]},
    ),
    ("undeclared-required", "gemini", "error", "/required/0", {"type": "object", "required": ["a"]}),
]
BUDGETS = [
    ("too-many-optional-properties-in-one-object", "anthropic", 23, lambda n: many(n, STRING) | {"required": []}),
    ("too-many-unions-in-one-object", "anthropic", 15, lambda n: many(n, {"type": ["string", "null"]})),
    (
        "too-many-optional-or-union-properties-in-one-object",
        "anthropic",
        10,
        lambda n: many(n, STRING) | {"required": []},
    ),
    ("too-many-values-in-one-enum", "gemini", 99, lambda n: field(INTEGER | {"enum": list(range(n))})),
    ("too-many-object-levels", "openai", 10, nested),
    ("too-many-levels", "gemini-openapi", 32, nested),
    ("too-many-properties", "openai", 5_000, lambda n: many(n, STRING)),
    ("too-many-enum-values", "openai", 1_000, lambda n: field(INTEGER | {"enum": list(range(n))})),
    ("too-much-text", "openai", 120_000, lambda n: closed({"x" * n: STRING})),
    (
        "too-much-text-in-one-enum",
        "openai",
        15_000,
        lambda n: field({"enum": [*map(chr, range(200, 450)), "x" * (n - 250)]}),
    ),
    ("too-many-optional-properties", "anthropic", 24, lambda n: many(n, STRING) | {"required": []}),
    ("too-many-unions", "anthropic", 16, lambda n: many(n, {"type": ["string", "null"]})),
    ("too-many-array-positions", "gemini", 960, lambda n: field(array(STRING, maxItems=n))),
]
ABOUT_TOOLS = {
    "root-all-of",
    "too-many-strict-tools",
    "too-many-tools",
    "repeated-tool-name",
    "tool-without-parameters",
}


def found(schema, target, **options):
    return [(each.rule, each.severity, each.pointer) for each in sl.check(schema, target, **options)]


@pytest.mark.parametrize(
    ("rule", "target", "severity", "pointer", "schema"), CASES, ids=[f"{c[0]} {c[1]}" for c in CASES]
)
def test_each_rule_finds_its_fault_and_adapt_cures_it(rule, target, severity, pointer, schema):
    assert (rule, severity, pointer) in found(schema, target)
    try:
        wire = sl.adapt(schema, target).schema
    except sl.CannotAdapt:
        assert rule in (
            "unsatisfiable-bounds",
            "empty-enum",
            "enum-breaks-siblings",
            "recursion-without-exit",
            "undeclared-required",
            "conflicting-all-of",
        )
    else:
        assert all(RULES[each.rule].outlasts_adapt for each in sl.check(wire, target, advice=False))


@pytest.mark.parametrize(("rule", "target", "limit", "schema_with"), BUDGETS, ids=[each[0] for each in BUDGETS])
def test_each_budget_is_met_exactly_at_its_limit(rule, target, limit, schema_with):
    assert rule not in [each[0] for each in found(schema_with(limit), target)]
    assert rule in [each[0] for each in found(schema_with(limit + 1), target)]


def test_every_construct_and_budget_has_words_and_a_case():
    tested = {case[0] for case in CASES + BUDGETS} | ABOUT_TOOLS | {case[0] for case in LOOSE_CASES}
    assert {*Construct, *Budget} <= tested & RULES.keys()


@pytest.mark.parametrize(
    ("schema", "rule"),
    [({"allOf": [closed()], "type": "object"}, "root-all-of"), (closed({"a b": STRING}), "bad-tool-parameter-name")],
)
def test_some_rules_hold_only_for_tools(schema, rule):
    assert rule in [each[0] for each in found(schema, "anthropic", tool=True)]
    assert rule not in [each[0] for each in found(schema, "anthropic")]


@pytest.mark.parametrize("target", sorted(TARGETS.keys() - {"gemini-openapi"}))
def test_property_names_are_never_taken_for_keywords(target):
    schema = closed(dict.fromkeys(["definitions", "$ref", "not", "minimum", "properties", "format"], closed(id=STRING)))
    assert found(schema, target, advice=False) == []


@pytest.mark.parametrize(
    ("target", "schema"),
    [
        ("openai", field(STRING | {"pattern": r"^[(?!)]\(?=\\b$"})),
        ("anthropic", field({"enum": ["a", "b"]})),
        ("gemini", array({"$ref": "#"}, prefixItems=[STRING], minItems=1)),
    ],
)
def test_what_only_looks_like_a_fault_is_not_flagged(target, schema):
    assert found(schema, target, advice=False) == []


def test_all_faults_come_at_once_with_their_evidence_and_errors_first():
    schema = closed(
        a=array(STRING | {"format": "x"}, uniqueItems=True, examples=[]), b={"not": {"minimum": 1}}, optional="a"
    )
    findings = sl.check(schema, "openai", advice=False)
    assert [each.severity for each in findings] == ["error"] * 5 + ["warning"]
    assert all(each.source.startswith("https://") and each.date and each.evidence and each.fix for each in findings)


def test_common_findings_say_what_to_change_in_pydantic_and_zod():
    [finding] = sl.check(field({"oneOf": [STRING, INTEGER]}), "openai")
    assert ("discriminator" in finding.pydantic, "z.union" in finding.zod) == (True, True)


def test_an_unknown_target_lists_the_known_ones():
    with pytest.raises(sl.InputError, match="gemini-openapi"):
        sl.check({}, "claude")


ADVISED = {
    "misspelt-keyword": (closed() | {"requierd": []}, closed() | {"x-required": []}),
    "ignored-keyword": (field(STRING | {"maximum": 5}), field(STRING | {"maxLength": 5})),
    "answer-before-reasoning": (closed(answer=STRING, reasoning=STRING), closed(reasoning=STRING, answer=STRING)),
    "forced-choice": (closed(label={"enum": ["yes", "no"]}), closed(label={"enum": ["yes", "no", "unknown"]})),
    "enum-case-twins": (field({"enum": ["a", "A"]}), field({"enum": ["a", "b"]})),
    "asks-for-thinking": (field({"description": "Think step by step."}), field({"description": "A short reason."})),
    "identity-field": (closed(userId=STRING), closed(order_id=STRING)),
    "missing-descriptions": (closed(a=STRING, b=STRING), closed(a=STRING, b={"description": "b"})),
    "deep-nesting": (nested(6), nested(5)),
    "unbounded-text": (closed(summary=STRING), closed(summary=STRING | {"maxLength": 9})),
}


@pytest.mark.parametrize("rule", ADVICE)
def test_advice_is_given_only_where_it_applies(rule):
    assert [(rule, "advice") in [each[:2] for each in found(s, "anthropic")] for s in ADVISED[rule]] == [True, False]


def test_advice_is_given_once_however_often_it_applies():
    [advice] = [each for each in sl.check(many(30, closed(user_id=STRING)), "openai") if each.rule == "identity-field"]
    assert "29 more places" in advice.message


@pytest.mark.parametrize("case", [each for each in REPORTS if each["kind"] == "schema"], ids=lambda case: case["id"])
def test_public_bug_reports_are_flagged_and_their_values_round_trip(case):
    schema, target, tool = case["schema"], case["target"], case["tool"]
    enough = {"error", case["at_least"]}
    assert any(
        each.severity in enough and case["pointer"] in pointers.lineage(each.pointer)
        for each in sl.check(schema, target, tool)
    )
    wire = sl.adapt(schema, target, tool)
    sent = wire.encode(case["valid_instance"])
    assert sl.Contract(wire.schema).run(sl.to_json(sent)).verdict == "pass"
    assert wire.restore(sent) == case["valid_instance"]
    assert all(each.severity == "advice" for each in sl.check(wire.schema, target, tool))
