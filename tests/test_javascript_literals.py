import json
from decimal import Decimal

import pytest
from hypothesis import given

from strictlab.errors import InputError
from strictlab.intake import javascript
from strictlab.intake.relaxed import read_data
from strictlab.jsondata import syntax
from tests.strategies import VALUES


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("{a: 0.1000000000000000000000001}", {"a": Decimal("0.1000000000000000000000001")}),
        ("{a: 123456789012345678901234567890}", {"a": 123456789012345678901234567890}),
        ("{a: [.5, -.5, +2, 5., 1.e2, -0x1F]}", {"a": [Decimal("0.5"), Decimal("-0.5"), 2, 5, 100, -31]}),
        ("{$ref: 1, true: 2, नाम: 3, \\u0061: 4}", {"$ref": 1, "true": 2, "नाम": 3, "a": 4}),
        ("{a /* : */ : [1, /* ] */ ], // }\n}", {"a": [1]}),
        ("{a: '// no /* comment */ ,]', b: \"c: 'd'\"}", {"a": "// no /* comment */ ,]", "b": "c: 'd'"}),
        ("{a: 'it\\'s \"\\x41\\v\\0\t\\\n\\\\d'}", {"a": "it's \"A\v\0\t\\d"}),
        ("{\u00a0a\u00a0:\u3000null}", {"a": None}),
    ],
)
def test_each_javascript_spelling_has_its_exact_value(text, value):
    parsed = read_data(text)
    assert (parsed.value, parsed.syntax) == (value, "JSON with comments or JavaScript syntax")


@pytest.mark.parametrize(
    ("before", "after", "code"),
    [
        ("{é: 'é', /* one\ntwo */ b: 1, ", "'é': 2}", "duplicate_key"),
        ("{a: 1,\n", "a: 2}", "duplicate_key"),
        ("{a: 1 /**/ ", "b: 2}", "missing_separator"),
        ("{a: 1/**/", "2}", "missing_separator"),
        ("{a: 1, b\n", "'x'}", "missing_separator"),
        ("{a: [ /**/ ", ",]}", "unexpected_character"),
        ("{a: [1", ",,]}", "trailing_comma"),
        ("{a: ", "string}", "unexpected_character"),
        ("{a: ", "NaN}", "nan"),
        ("{a: 1, ", "“b”: 2}", "curly_quotes"),
        ("{a: 'x", "\n', b: 1}", "control_character"),
        ("{a: 1} ", "/* open", "cut_off"),
        ("{a: 1, b", "", "cut_off"),
        ("{a: '^", "\\d'}", "bad_escape"),
    ],
)
def test_a_fault_has_its_cause_and_its_place_in_the_text_as_given(before, after, code):
    with pytest.raises(InputError) as caught:
        read_data(before + after)
    assert syntax.CAUSES[code] in caught.value.reason
    assert (caught.value.line, caught.value.column) == (before.count("\n") + 1, len(before.split("\n")[-1]) + 1)


@given(VALUES)
def test_comments_between_the_lines_of_any_json_change_nothing(value):
    text = json.dumps([value], indent=1)
    assert javascript.parse(text.replace("\n", " // it's \"\n/* , */")) == syntax.parse(text)
