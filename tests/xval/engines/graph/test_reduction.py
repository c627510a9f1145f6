"""Right reductions pass, and each way of being wrong is caught with its two states."""

import pytest

from tests.xval.engines.graph.support import assert_is_run, changed, model
from translator.ir.instances import bind
from xval.engines.cpython import Machine
from xval.engines.search import validate_reduction
from xval.system.limits import Limits

COMMON = ["mutual_exclusion_safety", "no_stuck_state", "contracts_can_be_met"]


@pytest.mark.parametrize(
    ("name", "values", "claims", "states"),
    [
        ("raymond", {"toward": [0, 0], "budget": 2}, [*COMMON, "finite_cs_needed"], 433),
        ("ricart_agrawala", {"nodes": 2, "budget": 2}, [*COMMON, "node_eventually_enters"], 391),
        ("tickets", {}, ["served"], 7),
    ],
)
def test_right_reductions(engine, name, values, claims, states):
    found = validate_reduction(*model(name, **values), claims, engine=engine, limits=Limits())
    assert (found.problem, found.fault, found.stopped) == (None, None, None)
    assert (found.states, found.complete) == (states, True)


@pytest.mark.parametrize(
    ("flaw", "claim", "message"),
    [
        ("counts", "served", "issue() is a step of its representative, but the state has no such"),
        ("forgets", "served", "issue() is a step of its representative, but the state has no such"),
        ("waits", "served", "unserved(n=0) holds in its representative, but not in the state"),
        ("", "few_issued", "few_issued() is false in the state, but not in its representative"),
        ("", "never_back", "serve(n=0) breaks never_back in its representative, but not in the"),
        ("", "numbered", "the goal of numbered() is True in the state, but not in its"),
        ("crowds", "served", "a contract waits for both unserved(n=0) and unserved(n=1)"),
        ("replaces", "served", "issue() replaces unserved(n=0) by unserved(n=1)"),
        ("withdraws", "served", "lose() disables file(n=0), and strong fairness on it cannot"),
        ("trips", "served", "the spec raises an exception in the representative, but not in"),
        ("raises", "served", "the reduction raises an exception in this state"),
    ],
)
def test_wrong_reductions(engine, flaw, claim, message):
    spec, instance = model("tickets", flaw=flaw)
    problem = validate_reduction(spec, instance, [claim], engine=engine, limits=Limits()).problem
    assert problem.message.startswith(message)
    assert_is_run(spec, instance, problem.trace)
    machine = Machine(spec, instance)
    if problem.other_is == "successor":
        assert problem.other in dict(machine.successors(problem.state)).values()
    else:
        assert problem.other == (None if flaw == "raises" else machine.reduce(problem.state))


def test_a_step_with_another_result(tmp_path, engine):
    spec = changed(
        tmp_path, "raymond", "for r in self.sent - self.received}", "for r in self.sent}"
    )
    instance = bind(spec.parameters, {"toward": [0, 0], "budget": 1})
    problem = validate_reduction(spec, instance, [], engine=engine, limits=Limits()).problem
    assert "no such step with the same result" in problem.message


def test_a_prefix_of_an_endless_graph():
    spec, instance = model("ricart_agrawala", nodes=2)
    python, explorer = (
        validate_reduction(spec, instance, COMMON, engine=engine, limits=Limits(states=1000))
        for engine in ("python", "explorer")
    )
    assert python == explorer
    assert (explorer.complete, explorer.problem) == (False, None)
    assert 700 < explorer.states <= 1000
    assert explorer.stopped.startswith("hit the limit of 1,000 states")
