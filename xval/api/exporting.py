"""A small state graph as a file: Graphviz's DOT, or JSON."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from translator import ir
from translator.ir.instances import describe
from translator.ir.values import to_json
from xval.engines import trace_view
from xval.engines.graph.findings import LabelledGraph
from xval.engines.search import labelled_graph
from xval.system.errors import Incomplete, UsageError
from xval.system.files import replace_file
from xval.system.limits import Limits

MOST_STATES = 10_000


def export_graph(spec: ir.Spec, instance: ir.Instance, path: Path, limits: Limits) -> None:
    writers = {".dot": _dot, ".gv": _dot, ".json": _json}
    if path.suffix.lower() not in writers:
        raise UsageError(f"--graph: the name {path.name} must end in .dot or .json")
    limits = replace(limits, states=min(limits.states, MOST_STATES))
    graph = labelled_graph(spec, instance, engine="explorer", limits=limits)
    if len(graph.states) > limits.states:
        raise UsageError(
            f"--graph is for at most {limits.states:,} states; choose a smaller instance"
        )
    if not graph.survey.complete:
        raise Incomplete(
            f"no graph was written: {graph.survey.stopped or 'the spec raises an exception'}"
        )
    replace_file(
        path, writers[path.suffix.lower()](spec, instance, graph).encode(errors="backslashreplace")
    )


def _json(spec: ir.Spec, instance: ir.Instance, graph: LabelledGraph) -> str:
    actions = {action.name: action for action in spec.actions}

    def named(owners: Sequence[ir.Field | ir.Var], values: tuple[Any, ...]) -> dict[str, Any]:
        return {it.name: to_json(value, it.type) for it, value in zip(owners, values, strict=True)}

    data = {
        "spec": spec.key,
        "instance": describe(spec, instance),
        "states": [named(spec.variables, state) for state in graph.states],
        "initial": list(range(graph.survey.initial_states)),
        "steps": [
            {
                "from": source,
                "action": step.action,
                "args": named(actions[step.action].args, step.args),
                "to": target,
            }
            for source, step, target in graph.transitions
        ],
    }
    return json.dumps(data, indent=1) + "\n"


def _dot(spec: ir.Spec, instance: ir.Instance, graph: LabelledGraph) -> str:
    title = _escaped(f"{spec.key} on {describe(spec, instance)}")
    lines = [f'digraph "{title}" {{', "  node [shape=box]"]
    for number, state in enumerate(graph.states):
        values = trace_view.state_text(spec, state).items()
        label = "".join(f"{_escaped(f'{name} = {text}')}\\l" for name, text in values)
        border = ", peripheries=2" if number < graph.survey.initial_states else ""
        lines.append(f'  {number} [label="{label}"{border}]')
    for source, step, target in graph.transitions:
        lines.append(f'  {source} -> {target} [label="{_escaped(trace_view.label(spec, step))}"]')
    return "\n".join([*lines, "}\n"])


def _escaped(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
