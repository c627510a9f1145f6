"""A search that keeps no edges only counts most repeats, and finds a trace's steps again."""

import pytest

from tests.xval.engines.graph.support import assert_is_run, model
from xval.engines.explorer.driver import CompiledGraph
from xval.engines.graph.allowance import Allowance
from xval.engines.graph.watchlist import watchlist_for
from xval.engines.search import guarded_survey, survey
from xval.system.limits import Limits

CLAIMS = ["few_are_lit", "is_dark_and_deep"]
MODELS = [
    ("amendments", {"nodes": 3}, CLAIMS),
    ("amendments", {"nodes": 3, "reduce": True}, CLAIMS),
    ("tables", {"nodes": 3}, ["notes_are_saved", "all_is_archived"]),
    ("magnitudes", {}, ["is_unseen"]),
]


def outcome(found):
    traces = {name: (list(it.states), list(it.steps)) for name, it in found.traces.items()}
    return found.states, found.transitions, found.tallies, found.fired, traces


@pytest.mark.parametrize(("name", "values", "claims"), MODELS, ids=str)
def test_counts_and_traces_are_those_of_the_python_engine(name, values, claims):
    spec, instance = model(name, **values)
    python = survey(spec, instance, claims, engine="python", limits=Limits())
    assert python.complete and set(python.traces) == set(claims)
    for threads in (1, 2, 5):
        found = survey(spec, instance, claims, engine="explorer", limits=Limits(), threads=threads)
        assert outcome(found) == outcome(python)


@pytest.mark.parametrize("most", [1, 2, 700, 701, 3000])
def test_steps_beyond_the_limit_are_not_counted(most):
    python, explorer = (
        survey(*model("amendments", nodes=2), CLAIMS, engine=it, limits=Limits(states=most))
        for it in ("python", "explorer")
    )
    assert explorer.states == most + 1
    assert outcome(explorer) == outcome(python)


def test_steps_beyond_a_pause_are_not_counted():
    spec, instance = model("magnitudes")
    python, explorer = (
        guarded_survey(spec, instance, ["is_unseen"], engine=it, limits=Limits())
        for it in ("python", "explorer")
    )
    assert explorer.settled
    assert outcome(explorer) == outcome(python)


def test_a_trace_is_found_after_the_memory_is_used_up():
    spec, instance = model("amendments", nodes=2)
    graph = CompiledGraph(spec, instance, watchlist_for(spec, []), Allowance(Limits()), 2).search()
    graph._session._heap.limit = 0
    trace = graph.trace_to(graph.size - 1)
    assert len(trace.steps) > 5
    assert_is_run(spec, instance, trace)
