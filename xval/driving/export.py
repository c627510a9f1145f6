"""The paths that a driver would be led along, as files for a test in another language."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from translator import ir
from translator.ir.datatypes import Type
from translator.ir.instances import describe
from translator.ir.values import Value, to_json
from xval.driving.coverage import Coverage, Tally
from xval.driving.graph import Edge, SpecGraph
from xval.driving.interface import Call, Method
from xval.driving.oracle import Oracle
from xval.driving.schedule import Effort, Schedule
from xval.driving.walks import Follower
from xval.engines.trace_view import itf_value
from xval.system.errors import Incomplete
from xval.system.files import writing
from xval.system.processes import raise_if_stopping

# The names that Quint gives them, which tools that replay ITF look for.
ACTION, ARGUMENTS = "mbt::actionTaken", "mbt::nondetPicks"


class _Path:
    """A run of the spec itself."""

    def __init__(self, oracle: Oracle, tally: Tally) -> None:
        self.at = oracle.start
        self.edges: list[Edge] = []
        self._oracle, self._tally = oracle, tally

    def make(self, call: Call) -> None:
        raise_if_stopping()
        [edge] = self._oracle.edges(self.at, call)
        self.edges.append(edge)
        self.at = self._oracle.situation([edge.target])
        self._tally.count(call, [edge], self.at, ())


def export_paths(graph: SpecGraph, effort: Effort, folder: Path, *, as_itf: bool) -> Coverage:
    """One file for each path. They replace those that an earlier export of the spec left there."""
    spec = graph.spec
    oracle = Oracle(graph, {it.name: Method.whole(it) for it in (spec.initial, *graph.actions)})
    tally = Tally(oracle)
    suffix, text = (".itf.json", _itf) if as_itf else (".jsonl", _json_lines)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        for old in folder.iterdir():
            if re.fullmatch(rf"{re.escape(spec.key)}-\d{{6,}}{re.escape(suffix)}", old.name):
                old.unlink()

    def perform(lead: Callable[[Follower], None]) -> None:
        lead(path := _Path(oracle, tally))
        if path.edges:
            file = folder / f"{spec.key}-{tally.runs:06}{suffix}"
            with writing(file):
                file.write_bytes(text(graph, path.edges).encode())

    coverage = Schedule(oracle, tally, effort).follow(perform)
    if not coverage.steps:
        raise Incomplete(f"no path of {spec.key} on {coverage.instance} has a step")
    return replace(coverage, not_compared=())


def _json_lines(graph: SpecGraph, edges: Sequence[Edge]) -> str:
    lines = [
        {"action": action, "args": args, "state": state} if k else {"state": state}
        for k, (action, args, state) in enumerate(_steps(graph.spec, edges, to_json))
    ]
    return "".join(json.dumps(line) + "\n" for line in lines)


def _itf(graph: SpecGraph, edges: Sequence[Edge]) -> str:
    spec = graph.spec
    names = (arg.label for action in (spec.initial, *spec.actions) for arg in action.args)
    absent = {name: {"tag": "None", "value": {"#tup": []}} for name in names}
    states = []
    for index, (action, args, state) in enumerate(_steps(spec, edges, itf_value)):
        given = {name: {"tag": "Some", "value": value} for name, value in args.items()}
        states.append(
            {"#meta": {"index": index}, ACTION: action, ARGUMENTS: absent | given} | state
        )
    meta = {"format": "ITF", "source": spec.key, "instance": describe(spec, graph.instance)}
    variables = [*(it.name for it in spec.variables), ACTION, ARGUMENTS]
    return json.dumps({"#meta": meta, "vars": variables, "states": states}) + "\n"


def _steps(
    spec: ir.Spec, edges: Sequence[Edge], spell: Callable[[Value, Type], Any]
) -> Iterator[tuple[str, dict[str, Any], dict[str, Any]]]:
    """Each action's name, its arguments and the state after it."""
    actions = {it.name: it for it in (spec.initial, *spec.actions)}
    for edge in edges:
        args = zip(actions[edge.step.action].args, edge.step.args, strict=True)
        state = zip(spec.variables, edge.target.state, strict=True)
        yield (
            edge.step.action,
            {arg.label: spell(value, arg.type) for arg, value in args},
            {variable.name: spell(value, variable.type) for variable, value in state},
        )
