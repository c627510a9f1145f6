"""TLC's side of a comparison."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from translator import ir
from translator.ir.datatypes import Type
from translator.ir.questions import Question
from translator.ir.values import Value
from translator.tla import MachineModule, machine_of
from translator.tla.data import decode
from translator.tla.probe import Probe
from xval.cross.baseline import Baseline
from xval.cross.rows import Answer, Answers, Observed, Row
from xval.engines.tlc import EvaluationFailed, Passed, Stopped, TlcRunner, parse_value
from xval.engines.traces import Arguments, State, Step
from xval.system.errors import Incomplete
from xval.system.limits import Limits


def tlc_questions(baseline: Baseline) -> list[Question]:
    spec = baseline.spec
    subjects = [it.declaration for it in baseline.questions]
    checked = [it for it in subjects if isinstance(it, ir.Invariant | ir.Witness)]
    return [
        *baseline.questions,
        *(Question(it, "checked") for it in (*checked, spec.claim(ir.NoStuckState.name))),
    ]


def ask_tlc(
    baseline: Baseline, runner: TlcRunner, limits: Limits, about: Sequence[State] = ()
) -> Observed:
    """TLC searches from the initial states, or else is asked `about` these states alone."""
    machine = machine_of(baseline.source, baseline.instance.reduce, baseline.restricted_by)
    questions = tlc_questions(baseline)
    # One more than the whole graph, so that a state which only TLC has shows up.
    most = len(about) or len(baseline.states) + (1 if baseline.whole else 0)
    model = Probe(machine, questions, baseline.live).model(baseline.instance, most, about)
    outcome = runner.run(model.files, model.name, limits=limits, workers=1, temporal=False)
    if isinstance(outcome, Stopped):
        raise Incomplete(outcome.reason)
    reader = Reader(machine, questions)
    lines = outcome.printed if isinstance(outcome, Passed) else []
    observed = reader.read(lines, sampled=not baseline.whole)
    if about:
        observed = replace(observed, initial=None)
    if isinstance(outcome, EvaluationFailed):
        return replace(
            observed, failure=" ".join(outcome.message.split()), failed_in=reader.last(outcome)
        )
    if isinstance(outcome, Passed):
        generated = sum(it.lstrip("< ").startswith(('"initial', '"next')) for it in lines)
        whole = baseline.whole and len(observed.rows) < most
        if generated != outcome.generated or (whole and len(observed.rows) != outcome.states):
            raise Incomplete("what TLC printed does not add up to its own counts")
    return observed


def _parse(field: str) -> Any:
    return parse_value(field.replace("'", '"'))


class Reader:
    """Reads the lines of a probe. Most values recur, so each text is decoded once."""

    def __init__(self, machine: MachineModule, questions: Sequence[Question]) -> None:
        self._spec, self._names = machine.spec, machine.names
        self._of_states = [it for it in questions if not it.is_about_steps]
        self._of_steps = [it for it in questions if it.is_about_steps]
        self._variable = cache(self._read_variable)
        self._step = cache(self._read_step)
        self._answers = cache(self._read_answers)

    def read(self, lines: Iterable[str], *, sampled: bool) -> Observed:
        width = len(self._spec.variables)
        initial: set[State] = set()
        rows: list[Row] = []
        for line in lines:
            # A string in a value is percent-encoded, so only its quotes need escaping.
            word, *fields = line.replace('\\"', "'").split('"')[1::2]
            state = tuple(
                self._variable(k, text) if text else rows[-1].state[k]
                for k, text in enumerate(fields[:width])
            )
            rest = fields[width:]
            if word == "initial":
                initial.add(state)
            elif word == "state":
                given = zip(self._of_states, rest, strict=True)
                answers = {it: self._answers(it, text) for it, text in given}
                answers |= dict.fromkeys(self._of_steps, frozenset())
                successors: list[State] = []
                rows.append(Row(state, answers, unlabelled=successors))
            elif word == "next":
                successors.append(state)
            else:
                step = self._step(*rest[:2])
                rows[-1].steps.append((step, state))
                for question, text in zip(self._of_steps, rest[2:], strict=True):
                    if state != rows[-1].state:
                        answers[question] |= {Answer((), text == "TRUE", step)}
        return Observed("tlc", frozenset(initial), rows, sampled)

    def last(self, failure: EvaluationFailed) -> State | None:
        """The last whole state of the trace."""
        variables = [(self._names.member(it.name), it.type) for it in self._spec.variables]
        for state in reversed(failure.trace):
            if len(state) == len(variables):
                return tuple(self._decode(state[name], kind) for name, kind in variables)
        return None

    def _decode(self, value: Any, kind: Type) -> Value:
        return decode(value, kind, self._names)

    def _read_variable(self, position: int, text: str) -> Value:
        return self._decode(_parse(text), self._spec.variables[position].type)

    def _arguments(self, declaration: ir.Declaration, values: Any) -> Arguments:
        return tuple(map(self._decode, values, (it.type for it in declaration.args)))

    def _read_step(self, position: str, arguments: str) -> Step:
        action = self._spec.actions[int(position)]
        return Step(action.name, self._arguments(action, _parse(arguments)))

    def _read_answers(self, question: Question, text: str) -> Answers:
        pairs = _parse(text)
        subject = question.declaration
        return frozenset(Answer(self._arguments(subject, args), value) for args, value in pairs)
