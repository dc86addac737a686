"""Work grows in step with the schema. These tests count steps, and never time them."""

import gc
import sys

import pytest

import strictlab as sl
from benchmarks.inputs import schema_of_size
from strictlab.schema.collector import OBJECTS_PER_COLLECTION, fewer_collections
from strictlab.schema.document import load
from strictlab.versions.cost import validation_steps
from tests.builders import NULL, STRING, closed, ref


@pytest.fixture
def thresholds():
    before = gc.get_threshold()
    gc.set_threshold(600, *before[1:])
    yield gc.get_threshold()
    gc.set_threshold(*before)


@pytest.mark.parametrize(
    "work",
    [
        lambda schema: sl.check(schema, "openai"),
        lambda schema: sl.adapt(schema, "anthropic"),
        lambda schema: sl.compare(schema, schema | {"required": []}),
    ],
)
def test_a_large_schema_sets_off_few_collections(thresholds, work):
    schema = schema_of_size(70_000)
    work(schema)
    before = sum(generation["collections"] for generation in gc.get_stats())
    work(schema)
    assert sum(generation["collections"] for generation in gc.get_stats()) - before < 10
    assert gc.get_threshold() == thresholds


def test_the_threshold_is_put_back_after_an_error(thresholds):
    with pytest.raises(sl.InputError):
        sl.adapt({"type": "strng"}, "openai")
    assert gc.get_threshold() == thresholds


def test_calls_that_overlap_as_in_threads_do_not_keep_the_threshold_raised(thresholds):
    first, second = fewer_collections(), fewer_collections()
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    assert gc.get_threshold() == thresholds
    second.__exit__(None, None, None)
    assert gc.get_threshold() == thresholds


@pytest.mark.parametrize("own", [0, 2 * OBJECTS_PER_COLLECTION])
def test_the_programs_own_threshold_stays(thresholds, own):
    with fewer_collections():
        gc.set_threshold(own)
    with fewer_collections():
        assert gc.get_threshold()[0] == own
    assert gc.get_threshold()[0] == own


def lines_run(function, *arguments):
    events = []

    def trace(frame, event, argument):
        events.append(event)
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        function(*arguments)
    finally:
        sys.settrace(before)
    return events.count("line")


def test_fields_that_a_value_leaves_out_add_nothing_to_the_cost_of_trying_it():
    small, large = (load({"properties": {f"f{n}": {"$ref": "#"} for n in range(size)}}) for size in (2, 500))
    value = {"f0": {"f1": {}}}
    assert lines_run(validation_steps, large, value, 100) == lines_run(validation_steps, small, value, 100)


def test_a_change_in_every_field_costs_the_same_for_each_field():
    def lines_for(size):
        old, new = ({"properties": {f"f{n}": {"maxLength": most} for n in range(size)}} for most in (9, 8))
        assert {change.backward for change in sl.compare(old, new).changes} == {"breaking"}
        return lines_run(sl.compare, old, new)

    assert lines_for(150) < 12 * lines_for(15)


def conditions(size):
    cases = [{"if": {"required": [f"k{n}"]}, "then": {"properties": {f"f{n}": STRING}}} for n in range(size)]
    return {"type": "object", "allOf": cases}


def parts_of_one_name(size):
    return closed(
        {f"p{n}": closed(a={"$ref": f"#/properties/p{n}/properties/b"}, b=closed(c=STRING)) for n in range(size)}
    )


def anchors(size, keyword="$anchor", address="#"):
    definitions = {f"d{n}": STRING | {keyword: f"{address}d{n}".lstrip("#")} for n in range(size)}
    return closed({name: {"$ref": address + name} for name in definitions}) | {"$defs": definitions}


def ids(size):
    return anchors(size, "$id", "urn:")


def one_definition_in_many_unions(size):
    shared = closed({f"f{n}": STRING for n in range(size)}, optional=["f0"])
    return closed({f"p{n}": {"anyOf": [ref("shared"), NULL]} for n in range(size)}) | {"$defs": {"shared": shared}}


def test_a_definition_in_many_unions_is_compared_once():
    def lines_for(size):
        old = one_definition_in_many_unions(size)
        return lines_run(sl.compare, old, old | {"description": "Reworded."})

    assert lines_for(200) < 10.5 * lines_for(20)


@pytest.mark.parametrize("make", [conditions, parts_of_one_name, anchors, ids, one_definition_in_many_unions])
def test_adapting_ten_times_the_schema_takes_ten_times_the_steps(make):
    sl.adapt(make(3), "openai")
    assert lines_run(sl.adapt, make(300), "openai") < 10.5 * lines_run(sl.adapt, make(30), "openai")
