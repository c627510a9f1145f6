import pytest

from tests.xval.engines.graph.test_counts import COUNTS


def size(result):
    assert result["verdict"] == "pass", result["findings"]
    return result["states"], result["transitions"]


@pytest.mark.parametrize(("name", "values", "states", "transitions"), COUNTS, ids=str)
def test_tlc_gives_the_reference_counts(check, name, values, states, transitions):
    reduce = values.get("budget") is None
    result = check(name, claims=["mutual_exclusion_safety"], reduce=reduce, **values)
    assert result["engine"].startswith("TLC")
    assert size(result) == (states, transitions)
    assert ("reduction" in result) == reduce


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("raymond", {"toward": [2, 2, 2], "budget": 1}),
        ("raymond", {"toward": [1, 1], "budget": 3}),
        ("raymond", {"toward": [0, 0], "budget": 0}),
        ("ricart_agrawala", {"nodes": 1, "budget": 5}),
        ("ricart_agrawala", {"nodes": 0, "budget": 1}),
    ],
    ids=str,
)
def test_tlc_and_cpython_agree_on_other_instances(check, name, values):
    assert size(check(name, **values)) == size(check(name, engine="python", **values))
