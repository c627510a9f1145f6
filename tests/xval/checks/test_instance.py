from dataclasses import replace

import pytest

from tests.projects import LOCK
from translator import tla
from xval.engines import search

WHEEL = '''
from xval import *

class Wheel(Spec):
    """Only strong fairness makes a bell ring that can be rung at one position in three."""

    position: int
    waiting: set[int]

    @initial
    def start(self) -> None:
        self.position = 0
        self.waiting = set()

    @action
    def turn(self) -> None:
        self.position = (self.position + 1) % 3

    @action(k=lambda self: range(2))
    def ask(self, k: int) -> None:
        self.waiting.add(k)

    @action(k=lambda self: self.waiting)
    def ring(self, k: int) -> None:
        require(self.position == 0)
        self.waiting.remove(k)

    Fair = contract("", weakly_fair(turn), strongly_fair(ring))

    @progress(k=lambda self: self.waiting)
    def rung(self, k: int) -> LeadsTo:
        return LeadsTo(True, k not in self.waiting)

    @progress
    def turns(self) -> LeadsTo:
        return LeadsTo(self.position == 0, self.position == 2)
'''


def verdicts(result):
    return {name: it["verdict"] for name, it in result["claims"].items()}


def messages(result):
    return "\n".join(it["message"] for it in result["findings"])


def test_fairness_is_per_argument_in_a_graph_with_cycles(check):
    assert check(WHEEL)["verdict"] == "pass"
    result = check(WHEEL, {"strongly_fair": "weakly_fair"})
    assert (verdicts(result)["rung"], verdicts(result)["turns"]) == ("fail", "pass")
    assert result["claims"]["rung"]["reason"].startswith("for k=") and not result["findings"]


@pytest.mark.parametrize("name", ["ricart_agrawala", "raymond"])
def test_each_contract_is_needed(check, name):
    first = "withheld_run" if name == "ricart_agrawala" else "reliable_delivery_needed"
    values = {"nodes": 2} if name == "ricart_agrawala" else {"toward": [0, 0]}
    claims = [first, "weak_fairness_needed", "finite_cs_needed"]
    result = check(name, claims=claims, budget=1, **values)
    assert set(verdicts(result).values()) == {"pass"}
    assert all(it["trace"]["loop"] is not None for it in result["claims"].values())


def test_a_witness_has_its_shortest_trace(check):
    name = "raw_holder_two_cycle_reachable"
    trace = check("raymond", claims=[name], toward=[0, 0], budget=1)["claims"][name]["trace"]
    taken = [step["action"] for step in trace["steps"][1:]]
    assert taken == ["request", "assign", "make_request", "receive", "assign"]
    assert verdicts(check("raymond", claims=[name], toward=[0], budget=1))[name] == "not checked"


def test_a_restricted_invariant_is_about_its_own_runs(check):
    name = "isolated_request_message_bound"
    assert check("raymond", claims=[name], toward=[0, 0, 1], reduce=True)["verdict"] == "pass"
    change = {"self.request_sends += 1": "self.request_sends += 1 + self.holder[i]"}
    found = check("raymond", change, claims=[name], toward=[0, 0, 1], reduce=True)["claims"][name]
    assert (found["verdict"], found["reason"]) == ("fail", "for u=2")


def test_a_wrong_reduction_fails_with_both_states(check):
    forget = "self.sent = {replace("
    change = {forget: f"self.asked = dict.fromkeys(self.nodes, False)\n        {forget}"}
    result = check(
        "raymond", change, claims=["mutual_exclusion_safety"], toward=[0, 0], reduce=True
    )
    assert result["verdict"] == "fail" and "pass" not in verdicts(result).values()
    assert "the state:" in messages(result) and "its representative:" in messages(result)


def test_claims_that_a_reduction_cannot_judge_are_not_shown_as_passed(check):
    found = verdicts(check("ricart_agrawala", nodes=2, reduce=True))
    assert found["node_eventually_enters"] == found["mutual_exclusion_safety"] == "pass"
    for name in ("request_eventually_enters", "lamport_clock_condition", "fresh_request_unique"):
        assert found[name] == "not checked"


def test_no_initial_state_is_a_failure(check):
    result = check(LOCK, {"self.count = 0": "self.count = 0\n        require(False)"}, nodes=2)
    assert (result["verdict"], messages(result)) == ("fail", "there is no initial state")
    assert "pass" not in verdicts(result).values()


def test_a_stuck_state_fails_unless_it_is_a_proper_end(check):
    assert verdicts(check(LOCK, nodes=0))["no_stuck_state"] == "fail"
    end = "    @proper_end\n    def alone(self) -> bool:\n        return not self.nodes_exist()\n\n"
    end += (
        "    def nodes_exist(self) -> bool:\n        return len(self.nodes) > 0\n\n    @transient"
    )
    result = check(LOCK, {"    @transient": end, "witness,": "proper_end,"}, nodes=0)
    assert result["verdict"] == "pass"
    assert result["never_fired"] == ["acquire", "release"]
    assert result["premises_never_reached"] == ["freed"]


@pytest.mark.parametrize("engine", ["tlc", "python"])
def test_an_exception_in_a_step_is_reported_at_its_line(check, engine):
    result = check(
        LOCK, {"@action(i=lambda self: self.holders)": "@action"}, nodes=2, engine=engine
    )
    (finding,) = result["findings"]
    assert finding["message"] == "release raises KeyError: 0"
    assert "self.holders.remove(i)" in LOCK.splitlines()[finding["line"] - 1]
    assert result["verdict"] == "fail" and "pass" not in verdicts(result).values()


def test_an_integer_that_outgrows_tlc_is_incomplete(check):
    changes = {
        "self.count += 1": "self.count += 2_000_000_000 * (i + 1)",
        "self.count -= 1": "self.count = 0",
    }
    result = check(LOCK, changes, claims=["no_stuck_state"], nodes=2)
    assert result["verdict"] == "incomplete" and "32" in messages(result)


def tamper(monkeypatch, old, new):
    original = tla.model

    def model(*args, **options):
        made = original(*args, **options)
        assert old in made.files["Lock.tla"]
        return replace(
            made, files=made.files | {"Lock.tla": made.files["Lock.tla"].replace(old, new)}
        )

    monkeypatch.setattr(tla, "model", model)


def test_a_trace_that_does_not_replay_is_a_disagreement(check, monkeypatch):
    tamper(monkeypatch, "count + 1", "count + 2")
    result = check(LOCK, nodes=2)
    assert result["verdict"] == "fail" and "the engines disagree" in messages(result)
    assert not any("trace" in it for it in result["claims"].values())


def test_counts_that_differ_are_a_disagreement(check, monkeypatch):
    tamper(monkeypatch, "count = 0\n    /\\ holders'", "count = 0 /\\ i = 0\n    /\\ holders'")
    assert (
        "TLC counts 2 states, 2 transitions, and the explorer 3 states, 4 transitions"
        in messages(check(LOCK, nodes=2))
    )


def test_xval_names_the_progress_claim_that_tlc_breaks(check, monkeypatch):
    original = search.guarded_survey
    monkeypatch.setattr(
        search, "guarded_survey", lambda *a, **k: replace(original(*a, **k), traces={})
    )
    result = check(WHEEL, {"strongly_fair": "weakly_fair"})
    assert verdicts(result)["rung"] == "fail"
    assert "TLC breaks rung, and the explorer does not" in messages(result)


def test_a_step_property_that_ignores_the_next_state_is_checked_beyond_the_first(check):
    """TLC would check a bare state predicate under PROPERTY only initially."""
    claim = "    @step_property\n    def idle(self, after: Self) -> bool:\n"
    claim += "        return self.count == 0\n\n    @transient"
    imports = {"from xval import (": "from typing import Self\nfrom xval import (step_property,"}
    result = check(LOCK, {"    @transient": claim, **imports}, nodes=2)
    assert len(result["claims"]["idle"]["trace"]["steps"]) == 3 and not result["findings"]


def test_updating_a_dict_that_was_just_built(check):
    """TLC can lose an EXCEPT on a function constructor that it has not yet evaluated."""
    build = "marks = {j: self.count for j in self.nodes}\n        marks[i] += 1\n"
    build += "        marks[i] += 1\n        self.count = sum(marks.values()) - 1"
    result = check(LOCK, {"self.count += 1": build}, nodes=3)
    assert (result["verdict"], result["states"]) == ("pass", 4)
