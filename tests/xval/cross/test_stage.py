from dataclasses import replace
from pathlib import Path

import pytest

from translator.frontend.compiler import compile_spec
from translator.ir.instances import describe
from translator.tla.machine import MachineModule
from xval.cross import selection
from xval.engines import lean
from xval.system.errors import Incomplete

ONLY_PART_1 = (b"range(4)", b"[1]")


def counts(result, evaluator):
    return {
        it["instance"]: (it["states"], it["transitions"], it["sampled"])
        for it in result["comparisons"]
        if it["evaluator"] == evaluator
    }


@pytest.fixture(scope="module")
def turnstile(validate):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(selection, "USUAL", replace(selection.USUAL, lean=20, walked=20))
        return validate("turnstile", lean=True)


def test_all_four_agree_although_claims_are_false(turnstile):
    assert (turnstile["verdict"], turnstile["findings"]) == ("pass", [])
    whole = {
        "nodes=1 fare=2": (4, 4, False),
        "nodes=3 fare=2": (64, 192, False),
        "nodes=2 fare=2 reduced": (16, 32, False),
        "nodes=3 fare=2, in the runs of waits_alone": (21, 18, False),
    }
    assert counts(turnstile, "tlc") == counts(turnstile, "explorer") == whole


def test_lean_is_sampled_where_the_graph_is_large_and_says_so(turnstile):
    small, large = counts(turnstile, "lean").values()
    assert small == (4, 4, False)
    assert (large[0], large[2]) == (20, True)
    assert any("20 states of seeded random walks" in it for it in turnstile["notes"])


def test_the_kernel_proves_the_witness_and_refutes_each_false_claim(turnstile):
    assert {it["claim"]: (it["shows"], it["steps"]) for it in turnstile["traces"]} == {
        "crowded": ("reachable", 4),
        "stays_empty": ("violated", 2),
        "rides_free": ("violated", 2),
        "waits_alone": ("violated", 2),
        "amounts_are_small": ("violated", 0),
        "pays_by_ones": ("violated", 1),
    }


@pytest.fixture
def no_lean(monkeypatch):
    def find_lean(wanted):
        raise Incomplete("Lean is not installed")

    monkeypatch.setattr(lean, "find_lean", find_lean)


def test_a_missing_tool_keeps_what_finished(validate, no_lean):
    result = validate("dial", lean=True, change=ONLY_PART_1)
    assert result["findings"] == [
        {"verdict": "incomplete", "message": "Lean: Lean is not installed"}
    ]
    assert counts(result, "tlc") == {"part=1": (5, 10, False)}


def test_an_endless_graph_is_compared_in_part_and_lean_is_not_looked_for(
    validate, no_lean, monkeypatch
):
    monkeypatch.setattr(selection, "USUAL", replace(selection.USUAL, small=1, whole=30))
    result = validate("dial", change=(b"(self.hand + 1) % 5", b"self.hand + 1"))
    assert result["verdict"] == "pass"
    compared = counts(result, "tlc")
    assert compared["part=0"] == counts(result, "explorer")["part=0"] == (30, 60, True)
    assert list(compared)[1:] == ["part=0, along random walks", "part=3, along random walks"]
    assert result["notes"] == [
        "part=0: only the nearest 30 states were explored.",
        "Lean was left out: its graphs were not compared, and no trace crossed.",
    ]


@pytest.fixture
def small_sample(monkeypatch):
    monkeypatch.setattr(selection, "USUAL", replace(selection.USUAL, small=1, whole=30, walked=30))


@pytest.mark.parametrize(
    "change",
    [
        None,
        (b"STARTS = 1", b"STARTS = 100"),
        (b"WIDTH = 2", b"WIDTH = 100"),
        (b"STARTS = 1\nWIDTH = 2", b"STARTS = 100\nWIDTH = 0"),
    ],
    ids=["deep", "many initial states", "many successors", "no steps"],
)
def test_where_a_sample_is_cut_off_is_no_difference(validate, small_sample, change):
    result = validate("fan", change=change)
    assert (result["verdict"], result["findings"]) == ("pass", [])
    for evaluator in ("tlc", "explorer"):
        states, _, sampled = next(iter(counts(result, evaluator).values()))
        assert states > 0
        assert sampled


def test_an_exception_that_only_one_sample_holds_is_no_difference(validate, small_sample):
    result = validate("grid")
    assert result["verdict"] == "incomplete"
    assert all("pick raises AssertionError" in it["message"] for it in result["findings"])
    assert list(counts(result, "explorer")) == ["nodes=8"]
    assert counts(result, "tlc") == {}


def test_a_fault_of_the_back_end_far_from_the_start(validate, small_sample, monkeypatch):
    render = MachineModule._render
    monkeypatch.setattr(
        MachineModule, "_render", lambda self: render(self).replace("< 200", "< 150")
    )
    result = validate("fan")
    assert any(it["evaluator"] == "tlc" for it in result["comparisons"])
    (finding,) = result["findings"]
    assert finding["verdict"] == "fail"
    assert "is not enabled in TLC" in finding["message"]


def test_a_limit_is_incomplete(validate):
    result = validate("dial", change=ONLY_PART_1, states=3)
    assert (result["verdict"], result["comparisons"]) == ("incomplete", [])
    assert "hit the limit of 3 states" in result["findings"][-1]["message"]


def test_a_spec_that_raises_is_not_compared(validate):
    result = validate("dial", change=(b"(self.hand + 1) % 5", b"1 // self.hand"))
    assert (result["verdict"], result["comparisons"]) == ("incomplete", [])
    assert "tick raises ZeroDivisionError" in result["findings"][0]["message"]


def test_reduced_instances_alone_are_joined_by_unreduced_ones():
    spec = compile_spec(Path(__file__).with_name("turnstile.py"))
    found = selection.candidates(replace(spec, instances=spec.instances[2:]), deep=False)
    assert [describe(spec, it) for it in found] == ["nodes=2 fare=2 reduced", "nodes=2 fare=1"]


def test_a_constrained_spec_is_sampled_past_its_bound_and_says_so(validate):
    result = validate("meter")
    assert result["verdict"] == "pass"
    [(states, _, sampled)] = counts(result, "tlc").values()
    assert states >= 1_000 and sampled
    assert "The machines were compared without the constraint low." in result["notes"]
