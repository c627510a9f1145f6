"""Whole graphs in frozen values, and their fingerprints."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache

from translator import ir
from translator.ir.datatypes import Type
from translator.ir.values import Value, show
from xval.engines.graph.allowance import Stop
from xval.engines.graph.analysis import analyze
from xval.engines.graph.findings import LabelledGraph
from xval.engines.graph.graph import Faulted, Graph
from xval.engines.graph.growth import describe_stop
from xval.engines.traces import Arguments, State, Step
from xval.system.processes import raise_if_stopping


def export(graph: Graph) -> LabelledGraph:
    survey = analyze(graph, ())
    rows, labels = graph.rows, graph.labels
    states: list[State] = []
    transitions: list[tuple[int, Step, int]] = []
    marked: dict[int, list[int]] = defaultdict(list)
    for state in range(graph.size):
        raise_if_stopping()
        states.append(graph.state(state))
        if state < graph.expanded:
            for edge in graph.edges(state):
                transitions.append((state, labels[rows.edge_label[edge]], rows.edge_target[edge]))
            for label in graph.marks(state):
                marked[label].append(state)
    values: dict[str, dict[Arguments, frozenset[int]]] = {
        it.name: {} for it in graph.watchlist.watched
    }
    for label, where in marked.items():
        name, args = labels[label]
        values.setdefault(name, {})[args] = frozenset(where)
    broken = {
        claim.name: frozenset(
            (s, step) for (step,), where in values.pop(claim.name).items() for s in where
        )
        for claim in graph.watchlist.watched
        if isinstance(claim, ir.StepProperty)
    }
    goals: dict[str, dict[Arguments, frozenset[int]]] = {}
    try:
        for claim in graph.watchlist.progress if survey.complete else ():
            goals[claim.name] = {
                args: frozenset(k for k, holds in enumerate(graph.goal(claim, args)) if holds)
                for args in values[claim.name]
            }
    except Stop as stop:
        survey = replace(survey, stopped=describe_stop(graph, str(stop)))
    except Faulted as faulted:
        survey = replace(survey, fault=graph.trace_to(faulted.state))
    return LabelledGraph(survey, states, transitions, values, goals, broken)


def fingerprint(
    spec: ir.Spec,
    states: Sequence[State],
    initial: Iterable[int],
    transitions: Iterable[tuple[int, Step, int]],
) -> str:
    """The same for the same graph, however it is numbered and whichever process loaded the spec."""
    actions = {it.name: it for it in spec.actions}

    def digest(data: bytes) -> bytes:
        return hashlib.blake2b(data, digest_size=16).digest()

    def of_value(value: Value, kind: Type) -> bytes:
        return digest(show(value, kind).encode())

    @cache
    def of_step(step: Step) -> bytes:
        types = (var.type for var in actions[step.action].args)
        return digest(step.action.encode() + b"".join(map(of_value, step.args, types)))

    columns = []
    for variable, column in zip(spec.variables, zip(*states, strict=True), strict=False):
        known = {value: of_value(value, variable.type) for value in set(column)}
        columns.append(map(known.__getitem__, column))
    prints = [digest(b"".join(parts)) for parts in zip(*columns, strict=True)]
    edges = {
        prints[source] + of_step(step) + prints[target] for source, step, target in transitions
    }
    parts = (prints, {prints[it] for it in initial}, edges)
    return digest(b"".join(digest(b"".join(sorted(part))) for part in parts)).hex()
