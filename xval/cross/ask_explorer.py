"""The explorer's side of a comparison."""

from collections import defaultdict
from dataclasses import replace

from translator import ir
from translator.ir.questions import Question
from xval.cross.baseline import Baseline
from xval.cross.rows import Answer, Observed, Row
from xval.engines.graph.findings import LabelledGraph
from xval.engines.search import labelled_graph
from xval.system.errors import Incomplete
from xval.system.limits import Limits


def ask_explorer(baseline: Baseline, limits: Limits) -> Observed:
    spec, questions = baseline.spec, baseline.questions
    names = {it.declaration.name for it in questions}
    # Room for the graph to be wrong, but not to be endless.
    most = len(baseline.states) * (2 if baseline.whole else 1)
    graph = labelled_graph(
        spec, baseline.instance, names, engine="explorer", limits=replace(limits, states=most)
    )
    if graph.survey.stopped and graph.survey.states <= most:
        raise Incomplete(f"the explorer {graph.survey.stopped}")
    if any(it.role == "premise" for it in questions):
        fair = {it for contract in spec.contracts for it in (*contract.weak, *contract.strong)}
        questions = questions + [Question(it, "enabled") for it in spec.actions if it in fair]
    return observe(graph, questions, sampled=not baseline.whole)


def observe(graph: LabelledGraph, questions: list[Question], *, sampled: bool) -> Observed:
    states, survey = graph.states, graph.survey
    if not survey.complete:
        questions = [it for it in questions if it.role != "goal"]
    columns = {it: _column(graph, it) for it in questions}
    last = graph.transitions[-1][0] if graph.transitions else -1
    rows = [
        Row(state, {it: frozenset(column.get(k, ())) for it, column in columns.items()})
        for k, state in enumerate(states if survey.complete else states[: last + 1])
    ]
    for source, step, target in graph.transitions:
        rows[source].steps.append((step, states[target]))
    initial = frozenset(states[: survey.initial_states])
    observed = Observed("explorer", initial, rows, sampled, {it: _mark(it) for it in questions})
    if survey.fault is None:
        return observed
    where = survey.fault.states[-1] if survey.fault.states else None
    return replace(observed, failure="it finds that the spec's code raises", failed_in=where)


def _mark(question: Question) -> bool:
    return not isinstance(question.declaration, ir.Invariant | ir.StepProperty)


def _column(graph: LabelledGraph, question: Question) -> dict[int, list[Answer]]:
    name, found = question.declaration.name, defaultdict(list)
    if question.role == "across":
        for state, step in graph.broken_steps[name]:
            found[state].append(Answer((), False, step))
        return found
    table = graph.goals if question.role == "goal" else graph.values
    for args, where in table.get(name, {}).items():
        for state in where:
            found[state].append(Answer(args, _mark(question)))
    return found
