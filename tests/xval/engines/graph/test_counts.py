"""The bundled specs against counts from an explorer written apart from xval."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.xval.engines.graph.support import assert_is_run, changed, every_claim, model
from translator.ir.instances import bind
from translator.ir.transforms import restrict
from xval.engines import interpreted
from xval.engines.search import survey
from xval.system.limits import Limits

RA = "ricart_agrawala"
# A budget of None stands for the reduced machine.
COUNTS = [
    (RA, {"nodes": 1, "budget": 2}, 7, 6),
    (RA, {"nodes": 2, "budget": 1}, 57, 78),
    (RA, {"nodes": 2, "budget": 2}, 391, 548),
    (RA, {"nodes": 2, "budget": 3}, 2349, 3291),
    (RA, {"nodes": 2, "budget": 6}, 562487, 784107),
    (RA, {"nodes": 3, "budget": 1}, 19599, 60981),
    (RA, {"nodes": 2, "budget": None}, 178, 300),
    ("raymond", {"toward": [0, 0], "budget": 1}, 104, 160),
    ("raymond", {"toward": [0, 0], "budget": 2}, 433, 698),
    ("raymond", {"toward": [0, 0, 1], "budget": 1}, 1534, 3257),
    ("raymond", {"toward": [0, 0, 0], "budget": 2}, 16226, 35582),
    ("raymond", {"toward": [0, 0, 1, 2], "budget": 1}, 22383, 60709),
    ("raymond", {"toward": [0, 0, 0, 0], "budget": 1}, 17656, 46980),
    ("raymond", {"toward": [0, 0, 1, 2], "budget": 2}, 884318, 2464795),
    ("raymond", {"toward": [0, 0], "budget": None}, 96, 166),
    ("raymond", {"toward": [0, 0, 1], "budget": None}, 1209, 2815),
    ("raymond", {"toward": [0, 0, 1, 2], "budget": None}, 14520, 43000),
    ("raymond", {"toward": [0, 0, 0, 0], "budget": None}, 13616, 39344),
    ("raymond", {"toward": [0, 0, 1, 2, 3], "budget": None}, 167616, 608274),
]
PROGRESS = {RA: "node_eventually_enters", "raymond": "starvation_freedom_under_liveness"}
STARVATION = PROGRESS["raymond"]


@pytest.mark.parametrize(("name", "values", "states", "transitions"), COUNTS, ids=str)
def test_reference_counts(name, values, states, transitions):
    spec, instance = model(name, values["budget"] is None, **values)
    claims = ["mutual_exclusion_safety", "no_stuck_state", "contracts_can_be_met", PROGRESS[name]]
    found = survey(spec, instance, claims, engine="explorer", limits=Limits())
    assert (found.states, found.initial_states, found.transitions) == (states, 1, transitions)
    assert found.complete
    assert not found.traces
    assert found.acyclic == (not instance.reduce)
    assert found.premises_reached == {PROGRESS[name]}
    if states < 3000:
        assert survey(spec, instance, claims, engine="python", limits=Limits()) == found


def test_every_claim_of_ricart_agrawala(engine):
    spec, instance = model(RA, nodes=2, budget=1)
    found = survey(spec, instance, every_claim(spec), engine=engine, limits=Limits())
    assert set(found.traces) == {"withheld_run", "weak_fairness_needed", "finite_cs_needed"}
    assert found.fired == {action.name for action in spec.actions}
    assert found.traces["withheld_run"].steps == (("request", (0,)),)
    assert found.traces["withheld_run"].loop == 1
    assert found.ranges["enter"] == {(0, 1), (1, 1), (0, 3), (1, 3)}
    assert found.ranges["request_eventually_enters"] == found.ranges["enter"]
    assert found.ranges["held"] == {(0,), (1,)}
    for trace in found.traces.values():
        assert_is_run(spec, instance, trace)


def test_python_engine_gives_large_graphs_to_the_compiled_analysis(monkeypatch):
    spec, instance = model("raymond", True, toward=[0, 0])
    small = survey(spec, instance, every_claim(spec), engine="python", limits=Limits())
    monkeypatch.setattr(interpreted, "LARGEST_INTERPRETED_ANALYSIS", 0)
    assert survey(spec, instance, every_claim(spec), engine="python", limits=Limits()) == small


def test_stuck_state_that_is_no_proper_end(tmp_path, engine):
    spec = changed(tmp_path, RA, "r < Request(mode.timestamp, j)", "r.timestamp < mode.timestamp")
    instance = bind(spec.parameters, {"nodes": 2, "budget": 1})
    claims = ["no_stuck_state", "request_eventually_enters", "mutual_exclusion_safety"]
    traces = survey(spec, instance, claims, engine=engine, limits=Limits()).traces
    assert {name: len(it.steps) for name, it in traces.items()} == dict.fromkeys(claims[:2], 4)


def test_broken_step_property_ends_with_its_step(tmp_path, engine):
    spec = changed(tmp_path, RA, "] = max(self.clock[j], r.timestamp) + 1", "] = self.clock[j]")
    instance = bind(spec.parameters, {"nodes": 2, "budget": 1})
    name = "lamport_clock_condition"
    trace = survey(spec, instance, [name], engine=engine, limits=Limits()).traces[name]
    assert [step.action for step in trace.steps] == ["request", "receive"]
    assert_is_run(spec, instance, trace)


def test_witness_has_a_shortest_trace(engine):
    spec, instance = model("raymond", toward=[0, 0], budget=1)
    name = "raw_holder_two_cycle_reachable"
    trace = survey(spec, instance, [name], engine=engine, limits=Limits()).traces[name]
    steps = [step.action for step in trace.steps]
    assert steps == ["request", "assign", "make_request", "receive", "assign"]


def test_one_violation_hides_no_other(tmp_path, engine):
    spec = changed(tmp_path, "raymond", " and self.mode[i] != Mode.in_cs", "")
    instance = bind(spec.parameters, {"toward": [0, 0], "budget": 1})
    claims = ["mutual_exclusion_safety", "in_cs_is_owner", "edge_locality"]
    found = survey(spec, instance, claims, engine=engine, limits=Limits())
    assert found.complete
    assert set(found.traces) == set(claims[:2])
    assert len(found.traces["mutual_exclusion_safety"].steps) == 10
    assert_is_run(spec, instance, found.traces["mutual_exclusion_safety"])


def test_unfair_queue_starves_only_without_a_budget(tmp_path):
    pop = "j = self.queue[i].pop(0)"
    unfair = "j = i if i in self.queue[i] else min(self.queue[i]); self.queue[i].remove(j)"
    spec = changed(tmp_path, "raymond", pop, unfair)
    budgeted = bind(spec.parameters, {"toward": [0, 0, 0], "budget": 2})
    assert not survey(spec, budgeted, [STARVATION], engine="explorer", limits=Limits()).traces
    reduced = bind(spec.parameters, {"toward": [0, 0, 0]}, reduce=True)
    lasso = survey(spec, reduced, [STARVATION], engine="explorer", limits=Limits()).traces[
        STARVATION
    ]
    assert lasso.loop < len(lasso.steps)
    assert_is_run(spec, reduced, lasso)


def test_contracts_that_assume_a_bug_away(tmp_path, engine):
    arrive = "self.begin_event(r.destination)"
    deaf = f"require(r.destination != 0 or r.sender != 2); {arrive}"
    spec = changed(tmp_path, "raymond", arrive, deaf)
    instance = bind(spec.parameters, {"toward": [0, 0, 0]}, reduce=True)
    claims = [STARVATION, "contracts_can_be_met"]
    traces = survey(spec, instance, claims, engine=engine, limits=Limits()).traces
    assert set(traces) == {"contracts_can_be_met"}
    assert traces["contracts_can_be_met"].steps == (("request", (2,)),)


def test_restricted_runs(tmp_path):
    spec = changed(
        tmp_path, "raymond", "self.privilege_sends == distance", "self.privilege_sends < 2"
    )
    instance = bind(spec.parameters, {"toward": [0, 0, 1], "budget": 2})
    claim = next(it for it in spec.claims if it.name == "isolated_request_message_bound")
    python, explorer = (
        survey(restrict(spec, claim), instance, [claim.name], engine=engine, limits=Limits())
        for engine in ("python", "explorer")
    )
    assert python == explorer
    assert (python.initial_states, python.complete) == (3, True)
    trace = python.traces[claim.name]
    assert {state[-1] for state in trace.states} == {2}
    assert [step.args for step in trace.steps if step.action == "request"] == [(2,)]


def test_results_do_not_depend_on_threads():
    spec, instance = model("raymond", toward=[0, 0, 1, 2], budget=1)

    def run(threads, limits):
        claims = every_claim(spec)
        return survey(spec, instance, claims, engine="explorer", limits=limits, threads=threads)

    for limits in (Limits(), Limits(states=15000)):
        with ThreadPoolExecutor(4) as pool:
            first, *others = pool.map(run, [1, 2, 3, 5], [limits] * 4)
        assert first.states > 15000
        assert others == [first] * 3


def test_unknown_claim_is_refused():
    with pytest.raises(ValueError, match="cannot judge isolated_request_message_bound, typo"):
        claims = ["typo", "isolated_request_message_bound"]
        survey(*model("raymond", toward=[0]), claims, engine="python", limits=Limits())
