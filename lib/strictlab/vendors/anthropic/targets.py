"""What Anthropic accepts in `output_config.format` and in tools."""

from dataclasses import replace

from strictlab.vendors.constructs import Budget, Construct
from strictlab.vendors.tables import (
    PYDANTIC_AI,
    RIG,
    Ceiling,
    Citation,
    Evidence,
    Fact,
    NameRule,
    Support,
    Target,
    each,
    github,
    unrecorded,
)


def _docs(path: str, date: str) -> Citation:
    return Citation(f"https://platform.claude.com/docs/en/{path}", date, Evidence.DOCUMENTED)


RULES = _docs("build-with-claude/structured-outputs/schema-rules", "2026, before Claude 5.6")
EARLIER_MODELS = _docs("build-with-claude/structured-outputs/earlier-models", "2026-12")
TROUBLESHOOTING = _docs("build-with-claude/structured-outputs/troubleshooting", "2026, before Claude 5.6")
NEW_IN_5_6 = _docs("models/opus-5-6/whats-new-opus-5-6", "2026-12")
TOOLS = _docs("agents-and-tools/tool-use/define-tools", "2026-11")
LIMITS = _docs("build-with-claude/structured-outputs", "2026-11")
PYTHON_SDK = Citation("https://github.com/anthropics/anthropic-sdk-python", "2027-01", Evidence.SDK)  # 2.25.0
PROBE = github("experientiallabs/experiential/pull/804", "2026-09")
HEARSAY = RULES.weakened(Evidence.UNLINKED)
SILENCE = RULES.weakened(Evidence.INFERRED)

REFUSED = Fact(Support.REFUSED, RULES)
UNKNOWN = Fact(Support.UNKNOWN, SILENCE)
TOOL_ROOT = Fact(Support.REFUSED, github("anthropics/claude-code/issues/40075"))
TOOL_ROOTS = dict.fromkeys([Construct.ROOT_NOT_OBJECT, Construct.ROOT_UNION, Construct.ROOT_ALL_OF], TOOL_ROOT)
NOT_VALID = Fact(Support.REFUSED, github("openclaw/openclaw/issues/98588"), "It is not valid in JSON Schema 2020-12.")
SCHEMA_KEYWORD = each("$schema", Support.ACCEPTED, RIG)
TOO_COMPLEX = Fact(Support.REFUSED, RIG, "The same total passes when it is spread over many objects.")
# The real threshold is unknown. Failures are reported from 11 up, and Vercel's SDK stops at 10.
MAY_BE_TOO_COMPLEX = Fact(Support.RISKY, github("enricai/leerie/pull/157"), "It may call the schema too complex.")

ANTHROPIC_5_6 = Target(
    name="anthropic-5.6",
    label="Claude 5.6+",
    vendor="Anthropic",
    covers="Claude 5.6 and later, on the Claude API",
    keywords={
        **each(
            "type enum const properties required additionalProperties items minItems pattern format anyOf "
            "allOf $ref $defs definitions",
            Support.ENFORCED,
            RULES,
        ),
        **each("title description default", Support.ACCEPTED, RULES),
        **unrecorded(SCHEMA_KEYWORD),
        **each(
            "minimum maximum multipleOf maxItems uniqueItems unevaluatedItems oneOf not",
            Support.REFUSED,
            RULES,
        ),
        **each("minLength maxLength", Support.REFUSED, RULES, "One earlier probe saw it accepted."),
        **each(
            "patternProperties propertyNames minProperties maxProperties dependentRequired dependentSchemas "
            "unevaluatedProperties prefixItems contains minContains maxContains exclusiveMinimum "
            "exclusiveMaximum if then else",
            Support.REFUSED,
            PROBE,
        ),
    },
    other_standard_keywords=UNKNOWN,
    other_keywords=Fact(Support.REFUSED, NEW_IN_5_6, "Claude 5.6 refuses most non-standard keywords."),
    formats=frozenset("date-time time date duration email hostname ipv4 ipv6 uuid uri".split()),
    other_formats=Fact(Support.REFUSED, PROBE),
    constructs={
        Construct.ROOT_NOT_OBJECT: UNKNOWN,
        Construct.ROOT_UNION_BESIDE_DEFS: Fact(Support.REFUSED, HEARSAY),
        Construct.OPEN_OBJECT: REFUSED,
        Construct.MAP: Fact(Support.REFUSED, RULES, "The SDK closes it instead, so it always comes back empty."),
        Construct.UNDECLARED_REQUIRED: UNKNOWN,
        Construct.ARRAY_WITHOUT_ITEMS: UNKNOWN,
        Construct.EMPTY_ITEMS: Fact(Support.REFUSED, HEARSAY),
        Construct.ITEMS_LIST: Fact(Support.REFUSED, github("openclaw/openclaw/issues/98588")),
        Construct.MIN_ITEMS_ABOVE_ONE: REFUSED,
        Construct.UNTYPED: Fact(Support.REFUSED, HEARSAY),
        Construct.UNTYPED_NUMERALS: Fact(Support.RISKY, PYDANTIC_AI, "Numeric-looking strings came back as numbers."),
        Construct.BOOLEAN_SCHEMA: Fact(Support.SDK_REFUSED, PYTHON_SDK),
        Construct.UPPER_CASE_TYPE: Fact(Support.REFUSED, SILENCE),
        Construct.UNSATISFIABLE: UNKNOWN,
        Construct.ENUM_BESIDE_TYPE_LIST: Fact(Support.REFUSED, github("BerriAI/litellm/pull/37882")),
        Construct.ENUM_BREAKS_SIBLINGS: UNKNOWN,
        Construct.EMPTY_ENUM: Fact(Support.REFUSED, github("home-assistant/core/issues/173771")),
        Construct.REPEATED_ENUM_VALUE: Fact(Support.REFUSED, HEARSAY),
        Construct.COMPOSITE_LITERAL: REFUSED,
        Construct.LOOKAROUND: REFUSED,
        Construct.BACKREFERENCE: REFUSED,
        Construct.WORD_BOUNDARY: REFUSED,
        Construct.UNICODE_CLASS: UNKNOWN,
        Construct.WIDE_REPEAT: Fact(Support.RISKY, RULES, "Wide ranges are unsupported; no threshold is given."),
        Construct.UNION_WITH_CONSTRAINTS: REFUSED,
        Construct.ALL_OF_NESTED: REFUSED,
        Construct.ALL_OF_CONFLICT: REFUSED,
        Construct.REF_WITH_SIBLINGS: Fact(Support.UNKNOWN, PYTHON_SDK, "The SDK drops all but the description."),
        Construct.REF_OUTSIDE_DEFS: UNKNOWN,
        Construct.EXTERNAL_REF: REFUSED,
        Construct.BOTH_DEFS: Fact(Support.REFUSED, PYDANTIC_AI),
        Construct.RECURSION: REFUSED,
        Construct.ROOT_RECURSION: Fact(Support.RISKY, EARLIER_MODELS, "Claude 5.5 cannot nest a value there."),
        Construct.REPEATED_TOOL_NAME: Fact(Support.REFUSED, github("onyx-dot-app/onyx/issues/9229")),
    },
    tool_constructs=TOOL_ROOTS,
    loose_constructs={
        **TOOL_ROOTS,
        Construct.ITEMS_LIST: NOT_VALID,
        **dict.fromkeys(
            [Construct.UPPER_CASE_TYPE, Construct.BOOLEAN_BOUND],
            replace(NOT_VALID, source=NOT_VALID.source.weakened(Evidence.INFERRED)),
        ),
    },
    tool_name=NameRule(r"[a-zA-Z0-9_-]{1,128}", TOOLS),
    tool_key=NameRule(r"[a-zA-Z0-9_.-]{1,64}", github("anthropics/claude-code/issues/79418")),
    budgets={Budget.STRICT_TOOLS: Ceiling(256, Fact(Support.REFUSED, PYDANTIC_AI))},
    caching="Anthropic documents no grammar cache for these models. Schemas are kept for 24 hours, so keep "
    "sensitive data out of them.",
)

ANTHROPIC = replace(
    ANTHROPIC_5_6,
    name="anthropic",
    label="Anthropic",
    covers="Any current Claude model. Where 5.5 and 5.6 differ, the stricter rule applies",
    keywords={**ANTHROPIC_5_6.keywords, **SCHEMA_KEYWORD},
    tool_constructs={**ANTHROPIC_5_6.tool_constructs, Construct.ROOT_NOT_OBJECT: Fact(Support.REFUSED, RIG)},
    constructs={
        **ANTHROPIC_5_6.constructs,
        Construct.OPTIONAL_BEFORE_REQUIRED: Fact(Support.RISKY, EARLIER_MODELS, "Claude 5.5 can skip it for good."),
    },
    budgets={
        Budget.OPTIONAL: Ceiling(24, Fact(Support.REFUSED, RIG)),
        Budget.UNIONS: Ceiling(16, Fact(Support.REFUSED, RIG)),
        Budget.OBJECT_OPTIONAL: Ceiling(23, TOO_COMPLEX),
        Budget.OBJECT_UNIONS: Ceiling(15, TOO_COMPLEX),
        Budget.OBJECT_CHOICES: Ceiling(10, MAY_BE_TOO_COMPLEX),
        Budget.STRICT_TOOLS: Ceiling(20, Fact(Support.REFUSED, LIMITS)),
    },
    caching="Up to Claude 5.5, the first request compiles a grammar, which is kept for 24 hours from its last "
    "use. A change to the structure or to the set of tools compiles it again; a change to a name or description "
    "does not. Changing the output format also invalidates the prompt cache. A grammar can be too large with "
    "every budget in range.",
)
