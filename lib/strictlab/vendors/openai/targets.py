"""What OpenAI accepts, with `strict: true` and without."""

from dataclasses import replace

from strictlab.vendors.constructs import Budget, Construct
from strictlab.vendors.tables import (
    PYDANTIC_AI,
    RECORDED_EXCHANGES,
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
    recorded,
    unrecorded,
)

GUIDE = Citation("https://developers.openai.com/api/docs/guides/structured-outputs", "2026-11", Evidence.DOCUMENTED)
PYTHON_SDK = Citation("https://github.com/openai/openai-python", "2027-01", Evidence.SDK)  # 3.77.0
NODE_SDK = Citation("https://github.com/openai/openai-node", "2026-08", Evidence.SDK)
JAVA_SDK = Citation("https://github.com/openai/openai-java", "2026-08", Evidence.SDK)
HEARSAY = GUIDE.weakened(Evidence.UNLINKED)
SILENCE = GUIDE.weakened(Evidence.INFERRED)
REF_SIBLINGS = github("langchain-ai/langchainjs/pull/11382", "2026-08")

REFUSED = Fact(Support.REFUSED, GUIDE)
UNKNOWN = Fact(Support.UNKNOWN, SILENCE)
NODE_REFUSED = Fact(Support.SDK_REFUSED, NODE_SDK)
TOOL_ROOT = Fact(Support.REFUSED, github("nspady/google-calendar-mcp/issues/39", "2025"))
UNICODE_CLASS = Fact(Support.REFUSED, github("bman654/clodex/pull/195", "2026-09"))
NOT_VALID = Fact(Support.REFUSED, SILENCE, "It is not valid in JSON Schema 2020-12.")

OPENAI = Target(
    name="openai",
    label="OpenAI",
    vendor="OpenAI",
    covers="Responses and Chat Completions, as an output format or a function tool",
    keywords={
        **each(
            "type enum properties required additionalProperties items minItems maxItems pattern format "
            "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf anyOf $ref $defs",
            Support.ENFORCED,
            GUIDE,
        ),
        **each("const", Support.ENFORCED, RECORDED_EXCHANGES),
        **each("definitions", Support.ENFORCED, PYTHON_SDK),
        **each("minLength maxLength", Support.ENFORCED, PYDANTIC_AI, "Seen in practice; the guide is silent."),
        **each("title description", Support.ACCEPTED, GUIDE),
        **each("default", Support.ACCEPTED, REF_SIBLINGS, "It has no effect."),
        **each("$schema $id", Support.ACCEPTED, NODE_SDK),
        **each("discriminator", Support.ACCEPTED, HEARSAY),
        **each("allOf not if then else dependentRequired dependentSchemas", Support.REFUSED, GUIDE),
        **each("oneOf", Support.REFUSED, PYDANTIC_AI),
        **each("propertyNames", Support.REFUSED, github("can1357/oh-my-pi/issues/209")),
        **each("uniqueItems", Support.REFUSED, github("mastra-ai/mastra/issues/23321")),
        **each(
            "patternProperties minProperties maxProperties dependencies unevaluatedProperties additionalItems "
            "prefixItems contains minContains maxContains unevaluatedItems $anchor $dynamicRef $dynamicAnchor "
            "$recursiveRef $recursiveAnchor contentEncoding contentMediaType contentSchema",
            Support.SDK_REFUSED,
            NODE_SDK,
        ),
    },
    other_standard_keywords=UNKNOWN,
    other_keywords=UNKNOWN,
    formats=frozenset("date-time time date duration email hostname ipv4 ipv6 uuid".split()),
    other_formats=Fact(Support.REFUSED, github("BuilderIO/agent-native/pull/3085")),
    number_formats=Fact(Support.ACCEPTED, RIG),
    constructs={
        Construct.ROOT_NOT_OBJECT: REFUSED,
        Construct.ROOT_UNION: REFUSED,
        Construct.OPTIONAL_PROPERTY: Fact(Support.REFUSED, recorded("Mirascope/mirascope")),
        Construct.OPEN_OBJECT: REFUSED,
        Construct.MAP: REFUSED,
        Construct.MISSING_OBJECT_KEYWORD: Fact(Support.REFUSED, github("google/adk-go/pull/1614")),
        Construct.UNDECLARED_REQUIRED: Fact(Support.REFUSED, SILENCE),
        Construct.QUOTE_IN_KEY: UNKNOWN,
        Construct.ARRAY_WITHOUT_ITEMS: Fact(Support.REFUSED, PYDANTIC_AI),
        Construct.EMPTY_ITEMS: Fact(Support.REFUSED, PYDANTIC_AI),
        Construct.ITEMS_LIST: NODE_REFUSED,
        Construct.UNTYPED: Fact(Support.REFUSED, github("openai/openai-node/issues/1597")),
        Construct.UNTYPED_ENUM: Fact(Support.SDK_REFUSED, JAVA_SDK),
        Construct.BOOLEAN_SCHEMA: NODE_REFUSED,
        Construct.MIXED_TYPE_LIST: UNKNOWN,
        Construct.UPPER_CASE_TYPE: Fact(Support.REFUSED, SILENCE),
        Construct.BOOLEAN_BOUND: UNKNOWN,
        Construct.UNSATISFIABLE: Fact(Support.RISKY, HEARSAY, "One such request ran to the token limit."),
        Construct.ENUM_BREAKS_SIBLINGS: Fact(Support.REFUSED, github("can1357/oh-my-pi/issues/1835")),
        Construct.NULL_NOT_IN_ENUM: Fact(Support.RISKY, GUIDE, "The guide shows this form."),
        Construct.EMPTY_ENUM: UNKNOWN,
        Construct.MIXED_ENUM: Fact(Support.REFUSED, HEARSAY),
        Construct.COMPOSITE_LITERAL: UNKNOWN,
        Construct.QUOTE_IN_LITERAL: Fact(Support.REFUSED, github("kchanis1223/-SKALA-KVCache_Report_Agent/pull/61")),
        Construct.LOOKAROUND: Fact(Support.REFUSED, github("vercel/ai/pull/21037")),
        Construct.BACKREFERENCE: UNKNOWN,
        Construct.WORD_BOUNDARY: UNKNOWN,
        Construct.UNICODE_CLASS: UNICODE_CLASS,
        Construct.UNION_WITH_CONSTRAINTS: UNKNOWN,
        Construct.SAME_FIRST_KEY: Fact(Support.RISKY, HEARSAY, "It was refused once, and may no longer be."),
        Construct.REF_WITH_DESCRIPTION: Fact(Support.REFUSED, REF_SIBLINGS),
        Construct.REF_WITH_SIBLINGS: Fact(Support.REFUSED, REF_SIBLINGS),
        Construct.REF_OUTSIDE_DEFS: Fact(Support.REFUSED, PYDANTIC_AI),
        Construct.EXTERNAL_REF: Fact(Support.REFUSED, PYDANTIC_AI),
        Construct.NESTED_ID: NODE_REFUSED,
        Construct.MALFORMED_ID: Fact(Support.REFUSED, github("griptape-ai/griptape/issues/2150")),
        Construct.ENDLESS_RECURSION: Fact(Support.RISKY, SILENCE),
        Construct.REPEATED_TOOL_NAME: Fact(Support.RISKY, SILENCE, "A call does not say which of them it is for."),
    },
    loose_constructs={
        Construct.ROOT_NOT_OBJECT: Fact(Support.REFUSED, github("vercel/ai/issues/7005", "2025")),
        Construct.ROOT_UNION: TOOL_ROOT,
        Construct.ROOT_ALL_OF: TOOL_ROOT,
        Construct.ROOT_ENUM_OR_NOT: TOOL_ROOT,
        Construct.ROOT_WITHOUT_PROPERTIES: Fact(Support.REFUSED, github("NousResearch/hermes-agent/pull/2095")),
        Construct.ARRAY_WITHOUT_ITEMS: Fact(Support.REFUSED, github("kagent-dev/kagent/issues/711", "2025")),
        Construct.TUPLE_WITHOUT_ITEMS: Fact(Support.REFUSED, github("AnswerDotAI/fastcore/issues/798", "2026-04")),
        Construct.ITEMS_LIST: NOT_VALID,
        Construct.UPPER_CASE_TYPE: NOT_VALID,
        Construct.BOOLEAN_BOUND: NOT_VALID,
        Construct.LOOKAROUND: Fact(Support.REFUSED, github("anomalyco/opencode/issues/32073")),
        Construct.UNICODE_CLASS: UNICODE_CLASS,
    },
    tool_name=NameRule(r"[a-zA-Z0-9_-]{1,64}", PYTHON_SDK),
    format_name=NameRule(r"[a-zA-Z0-9_-]{1,64}", PYTHON_SDK),
    budgets={
        Budget.TOOLS: Ceiling(128, Fact(Support.REFUSED, github("0x4m4/hexstrike-ai/issues/29"))),
        Budget.OBJECT_DEPTH: Ceiling(10, REFUSED),
        Budget.PROPERTIES: Ceiling(5_000, REFUSED),
        Budget.ENUM_VALUES: Ceiling(1_000, REFUSED),
        Budget.TEXT: Ceiling(120_000, REFUSED),
        Budget.LARGE_ENUM_TEXT: Ceiling(15_000, REFUSED),
    },
    caching="The first request with a schema is slower, and later ones are not. How long that lasts is "
    "undocumented, so treat any change to the schema as a first request.",
)

OPENAI_FT = replace(
    OPENAI,
    name="openai-ft",
    label="OpenAI fine-tuned",
    covers="Model ids that start with ft:",
    keywords={
        **unrecorded(OPENAI.keywords),
        **each(
            "minLength maxLength pattern format minimum maximum multipleOf patternProperties minItems maxItems",
            Support.REFUSED,
            GUIDE,
        ),
        **each("exclusiveMinimum exclusiveMaximum", Support.REFUSED, SILENCE),
    },
    number_formats=None,
    constructs=unrecorded(OPENAI.constructs),
    caching=OPENAI.caching + " The cached schema is outside zero data retention.",
)
