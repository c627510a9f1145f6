"""Searches that cannot finish."""

import threading

import pytest

from tests.xval.engines.graph.support import assert_is_run, model
from xval.engines import search
from xval.engines.search import survey
from xval.system import processes
from xval.system.errors import Incomplete
from xval.system.limits import Limits


def run(how, engine, on_progress=None, **limits):
    spec, instance = model("endless", how=how)
    limits = Limits(**limits)
    return survey(
        spec, instance, ["stays_small"], engine=engine, limits=limits, on_progress=on_progress
    )


def test_state_limit_keeps_violations_and_names_what_grew(engine):
    found = run("adds", engine, states=1000)
    why, depth, advice = found.stopped.splitlines()
    assert why == (
        "hit the limit of 1,000 states after 1,001 states and 1,998 transitions; count kept growing"
    )
    assert depth == "Every run of up to 498 steps was covered."
    assert "@constraint" in advice and "xval simulate" in advice
    assert not found.complete
    assert len(found.traces["stays_small"].steps) == 2


def test_a_graph_of_exactly_the_limit_is_complete(engine):
    spec, instance = model("ricart_agrawala", nodes=2, budget=1)
    assert survey(spec, instance, [], engine=engine, limits=Limits(states=57)).complete
    assert not survey(spec, instance, [], engine=engine, limits=Limits(states=56)).complete


def test_time_limit(engine):
    found = run("adds", engine, seconds=0.1, states=10**9)
    assert found.stopped.startswith("hit the time limit of 0.1 s after ")


def test_memory_limit(engine):
    found = run("appends", engine, memory_mb=3)
    assert found.stopped.startswith("hit the memory limit of 3 MB after ")


def test_integers_never_wrap(engine):
    found = run("triples", engine)
    assert found.stopped.startswith("an integer outgrew 64 bits after ")
    assert "; count kept growing" in found.stopped
    assert 78 <= found.states <= 80


def test_limits_hold_within_one_step():
    assert run("spins", "explorer", seconds=0.1).stopped.startswith("hit the time limit")
    assert run("hoards", "explorer", memory_mb=20).stopped.startswith("hit the memory limit")


def test_fault_in_an_action_keeps_earlier_violations(engine):
    found = run("divides", engine)
    assert [state[1] for state in found.fault.states] == [1, 2, 3, 4, 5]
    assert_is_run(*model("endless", how="divides"), found.fault)
    assert (found.stopped, found.complete, set(found.traces)) == (None, False, {"stays_small"})


def test_fault_in_the_initial_step(engine):
    found = run("never starts", engine)
    assert (found.states, found.fault.states, found.complete) == (0, (), False)


@pytest.mark.parametrize(("how", "engine"), [("adds", "python"), ("spins", "explorer")])
def test_interrupt_leaves_no_thread_running(how, engine):
    before = set(threading.enumerate())
    with pytest.raises(Incomplete, match="interrupted"), processes.handle_signals():
        run(how, engine, on_progress=lambda states: processes.stop_all())
    for thread in set(threading.enumerate()) - before:
        thread.join(30)
        assert not thread.is_alive()


def test_a_machine_that_grows_for_ever_is_stopped_unless_a_limit_was_chosen(monkeypatch):
    monkeypatch.setattr(search, "PATIENCE_SECONDS", 0)

    def stopped(limits):
        claims = ["mutual_exclusion_safety"]
        return search.guarded_survey(
            *model("ricart_agrawala", nodes=1), claims, engine="explorer", limits=limits
        ).stopped

    why = stopped(Limits())
    assert why.startswith("the search seems to have no end") and "--reduce" in why
    assert stopped(Limits(states=5000)).startswith("hit the limit of 5,000 states")
