"""Protocols as they were first written. They are text, so that no formatter tidies them."""

from pathlib import Path

import pytest

from tests.translator.passes import compile_checked
from translator.ir.instances import bind
from xval.engines.search import labelled_graph
from xval.system.limits import Limits


def compiled(name):
    path = Path(__file__).parent / "drafts" / f"{name}.txt"
    return compile_checked(path.with_suffix(".py"), path.read_bytes())


def states(spec, instance, engine):
    graph = labelled_graph(spec, instance, engine=engine, limits=Limits())
    assert graph.survey.complete
    return set(graph.states)


@pytest.mark.parametrize(
    ("name", "count"),
    [("ewd840", 302), ("peterson", 42), ("simple_allocator", 400)],
)
def test_published_counts(name, count):
    spec = compiled(name)
    assert len(states(spec, spec.instances[0], "explorer")) == count


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("lease", {"clients": 2}),
        ("lamport_mutex", {"procs": 2, "max_clock": 4}),
        ("raft", {"servers": 2, "max_term": 1, "max_in_flight": 1, "max_restarts": 0}),
        ("two_phase_commit", {"workers": 3}),
        ("paxos", {"acceptors": 2}),
        ("chang_roberts", {"nodes": 3}),
        ("mesi", {"cores": 3}),
        ("causal_broadcast", {"nodes": 2}),
    ],
)
def test_the_explorer_reaches_the_states_that_cpython_does(name, values):
    spec = compiled(name)
    instance = bind(spec.parameters, values)
    found = states(spec, instance, "explorer")
    assert len(found) > 20
    assert found == states(spec, instance, "python")
