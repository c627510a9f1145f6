"""Compiled code against CPython: the same graphs, predicates and faults."""

from typing import get_args

import pytest

from tests.xval.engines.graph.support import every_claim, load, model
from translator import ir
from translator.ir.traversal import declarations_of, expressions_of, functions_called, walk
from xval.engines.cpython import Fault, Machine
from xval.engines.graph.labelled import fingerprint
from xval.engines.search import labelled_graph, survey
from xval.system.limits import Limits

RAISING = [it.name for it in load("operators").claims if it.name.startswith("raises")]


def fingerprint_of(spec, graph):
    return fingerprint(spec, graph.states, range(graph.survey.initial_states), graph.transitions)


def meaning(graph):
    """The graph without its numbering."""
    state = graph.states.__getitem__
    return (
        set(graph.states[: graph.survey.initial_states]),
        {(state(source), step, state(target)) for source, step, target in graph.transitions},
        [
            {
                (name, args, state(k))
                for name in it
                for args, where in it[name].items()
                for k in where
            }
            for it in (graph.values, graph.goals)
        ],
        {(name, state(k), step) for name, it in graph.broken_steps.items() for k, step in it},
    )


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("operators", {}),
        ("ricart_agrawala", {"nodes": 2, "budget": 2}),
        ("ricart_agrawala", {"nodes": 2, "reduce": True}),
        ("ricart_agrawala", {"nodes": 0}),
        ("raymond", {"toward": [1, 1], "budget": 2}),
    ],
    ids=str,
)
def test_engines_give_the_same_graph(name, values):
    spec, instance = model(name, **values)
    names = [it for it in every_claim(spec) if it not in RAISING]
    names += [spec.proper_end.name] if spec.proper_end else []
    python, explorer = (
        labelled_graph(spec, instance, names, engine=engine, limits=Limits())
        for engine in ("python", "explorer")
    )
    assert python.survey.complete
    assert explorer.survey.complete
    assert python.survey.transitions == explorer.survey.transitions == len(explorer.transitions)
    assert meaning(python) == meaning(explorer)
    assert fingerprint_of(spec, python) == fingerprint_of(spec, explorer)
    if name == "operators":
        assert explorer.survey.fired == {it.name for it in spec.actions}
        assert all([explorer.broken_steps["picks_nothing"], *explorer.values.values()])


def test_the_operator_spec_uses_every_operator():
    roots = [it for owner in declarations_of(load("operators")) for it in expressions_of(owner)]
    roots += [it.body for it in functions_called(roots)]
    exprs = [it for root in roots for it in walk(root)]
    used = {it.op for it in exprs if isinstance(it, ir.Op | ir.Binder)}
    assert used == {*get_args(ir.Operator), *get_args(ir.BinderKind)} - {"copy"}
    assert {type(it) for it in exprs} == set(ir.Expr.__subclasses__())


@pytest.mark.parametrize("name", RAISING)
def test_engines_fault_alike(name):
    spec, instance = model("operators")
    python, explorer = (
        survey(spec, instance, [name], engine=engine, limits=Limits())
        for engine in ("python", "explorer")
    )
    assert not explorer.complete
    assert explorer.fault == python.fault
    claim = next(it for it in spec.claims if it.name == name)
    with pytest.raises(Fault):
        Machine(spec, instance).holds(claim, explorer.fault.states[-1])


def test_fingerprint_sees_every_part_of_a_graph_but_its_order():
    spec, instance = model("raymond", toward=[0, 0], budget=1)
    graph = labelled_graph(spec, instance, engine="explorer", limits=Limits())
    states, edges, last = graph.states, graph.transitions, len(graph.states) - 1
    original = fingerprint_of(spec, graph)
    mirrored = [(last - source, step, last - target) for source, step, target in edges[::-1]]
    assert fingerprint(spec, states[::-1], [last], mirrored) == original
    source, step, target = edges[0]
    variants = [
        fingerprint(spec, states, [1], edges),
        fingerprint(spec, states, [0], edges[1:]),
        fingerprint(spec, states, [0], [(source, step._replace(args=(1,)), target), *edges[1:]]),
        fingerprint(spec, states, [0], [(source, step, target + 1), *edges[1:]]),
    ]
    assert len({original, *variants}) == 5
