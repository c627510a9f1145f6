"""The explorer's side of a comparison."""

from collections import defaultdict
from dataclasses import replace

from translator import ir
from translator.ir.questions import Question
from translator.ir.traversal import fair_actions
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
    most = 2 * baseline.reached
    graph = labelled_graph(
        spec, baseline.instance, names, engine="explorer", limits=replace(limits, states=most)
    )
    if graph.survey.stopped and graph.survey.states <= most:
        raise Incomplete(f"the explorer {graph.survey.stopped}")
    if any(it.role == "premise" for it in questions):
        questions = questions + [Question(it, "enabled") for it in fair_actions(spec)]
    return _observe(graph, questions, None if baseline.whole else len(baseline.states))


def _observe(graph: LabelledGraph, questions: list[Question], sample: int | None) -> Observed:
    """With `sample`, only so many of the nearest states."""
    states, survey = graph.states, graph.survey
    # A goal is asked for the arguments that are live anywhere, so both sides need the whole graph.
    if sample is not None or not survey.complete:
        questions = [it for it in questions if it.role != "goal"]
    columns = {it: _column(graph, it) for it in questions}
    last_expanded = graph.transitions[-1][0] if graph.transitions else -1
    expanded = states if survey.complete else states[: last_expanded + 1]
    rows = [
        Row(state, {question: frozenset(column.get(k, ())) for question, column in columns.items()})
        for k, state in enumerate(expanded[:sample])
    ]
    for source, step, target in graph.transitions:
        if source < len(rows):
            rows[source].steps.append((step, states[target]))
    initial = frozenset(states[: survey.initial_states])
    marks = {it: _mark(it) for it in questions}
    observed = Observed("explorer", initial, rows, sample is not None, marks)
    if survey.fault is None:
        return observed
    where = survey.fault.states[-1] if survey.fault.states else None
    if sample is not None and where in states[sample:]:
        return observed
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
