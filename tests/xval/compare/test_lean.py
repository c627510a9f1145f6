"""Hand-written Lean models against specs, in real Lean."""

from pathlib import Path

import pytest

from tests.projects import SPECS, replaced
from translator.frontend.compiler import compile_spec
from xval.compare.lean import compare_lean
from xval.project.settings import Settings

HERE = Path(__file__).with_name("lean")


def test_a_model_of_ricart_agrawala_has_the_specs_graph():
    spec = compile_spec(SPECS / "ricart_agrawala.py")
    instances = [spec.instances[0], spec.instances[1], spec.instances[4]]
    result = compare_lean(spec, HERE / "Mutex.lean", instances, Settings())
    assert (result["verdict"], result["findings"]) == ("pass", [])
    assert [(it["states"], it["transitions"]) for it in result["graphs"]] == [(7, 6), (57, 78)]
    assert "reduced" in result["notes"][0]


@pytest.fixture(scope="module")
def dial():
    return compile_spec(HERE / "dial.py")


@pytest.fixture(scope="module")
def planted(dial):
    return compare_lean(dial, HERE / "Dial.lean", dial.instances, Settings(max_states=200))


def test_the_faultless_model_alone_has_the_graph(planted):
    [graph] = planted["graphs"]
    assert "Fault.none" in graph["instance"]
    assert (graph["states"], graph["transitions"], planted["verdict"]) == (4, 4, "fail")


@pytest.mark.parametrize(
    ("fault", "steps", "message"),
    [
        ("start", 0, "but not the model, which starts in at = 1"),
        ("extra", 2, "only the model has reset() giving at = 0"),
        ("missing", 3, "only the spec has reset() giving at = 0"),
        ("renamed", 3, "only the spec has reset() giving at = 0; only the model has up()"),
        ("hidden", 5, "only the spec has up() giving at = 2"),
        ("endless", 3, "only the model has up() giving at = 4"),
    ],
)
def test_a_planted_difference_is_shown_by_a_shortest_trace(planted, fault, steps, message):
    failures = [it for it in planted["findings"] if it["verdict"] == "fail"]
    [finding] = [it for it in failures if f"Fault.{fault}" in it["trace"]["instance"]]
    assert message in finding["message"]
    assert len(finding["trace"]["steps"]) - 1 == steps


def test_a_model_that_never_closes_is_incomplete(planted):
    [message] = [it["message"] for it in planted["findings"] if it["verdict"] == "incomplete"]
    assert "Fault.ghost" in message and "limit of 200 states" in message


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"def model": "def other"}, "define `model`, which takes fault, label, marks"),
        ({'("at", data k)': '("at", data true)'}, "at: True is not of type int"),
        ({"import XvalAdapter": "import XvalAdapter\nimport Absent"}, "Absent"),
    ],
)
def test_an_adapter_that_does_not_build_or_fit_is_incomplete(dial, tmp_path, change, message):
    adapter = tmp_path / "Dial.lean"
    text = replaced((HERE / "Dial.lean").read_text("utf-8"), change)
    adapter.write_text(text, "utf-8-sig", newline="\r\n")
    result = compare_lean(dial, adapter, dial.instances[:1], Settings())
    assert (result["verdict"], result["graphs"]) == ("incomplete", [])
    assert message in result["findings"][0]["message"]
