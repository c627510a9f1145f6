"""CPython's side of every comparison."""

from collections.abc import Iterator
from functools import cached_property

from translator import ir
from translator.ir.instances import describe
from translator.ir.questions import Live, Question, shared_questions
from xval.cross.rows import Answer, Answers
from xval.engines.cpython import Fault, machine_for
from xval.engines.graph.allowance import Allowance
from xval.engines.traces import Arguments, State, Step, Trace


class Baseline:
    """One instance as CPython runs it. Its methods raise `Fault` where the spec's code does."""

    def __init__(self, spec: ir.Spec, instance: ir.Instance) -> None:
        self.spec = spec
        self.source = spec.origin.spec if spec.origin else spec
        self.restricted_by = spec.origin.claim if spec.origin else None
        self.instance = instance
        self.machine = machine_for(spec, instance)
        self.states: list[State] = []
        """Those that `explore` expanded, nearest first."""
        self.whole = False
        self._arrivals: dict[State, tuple[State, Step] | None] = {}
        self._steps: dict[State, dict[Step, State]] = {}
        self._answers: dict[Question, dict[State, Answers]] = {}
        self._shared: dict[Answers, Answers] = {}
        self._known: dict[State, State] = {}

    @property
    def title(self) -> str:
        runs = f", in the runs of {self.restricted_by.name}" if self.restricted_by else ""
        return describe(self.source, self.instance) + runs

    @cached_property
    def questions(self) -> list[Question]:
        return shared_questions(self.spec, reduced=self.instance.reduce)

    @cached_property
    def initial(self) -> list[State]:
        return list(dict.fromkeys(self.machine.initial_states()))

    def explore(self, most_states: int, allowance: Allowance) -> None:
        """Expand the nearest states, and answer the shared questions in them."""
        self._arrivals = dict.fromkeys(self.initial)
        queue = list(self.initial)
        for state in queue:
            if len(self.states) == most_states:
                break
            allowance.check(len(queue))
            self.states.append(state)
            known = len(self._arrivals)
            steps = self.steps(state)
            if len(self._arrivals) > known:
                arrivals = self._arrivals
                queue += (it for step, it in steps.items() if arrivals[it] == (state, step))
        self.whole = len(self.states) == len(queue)
        for state in self.states:
            allowance.check(len(queue))
            for question in self.questions:
                self.answers(question, state)

    @cached_property
    def live(self) -> Live:
        found: dict[ir.Declaration, list[Arguments]] = {}
        for question in self.questions:
            if question.role == "premise":
                claim = question.declaration
                asked = (
                    args
                    for state in self.states
                    for answers in [self.answers(question, state)]
                    for args in (self.machine.choices(claim, state) if answers else ())
                    if Answer(args, True) in answers
                )
                found[claim] = list(dict.fromkeys(asked))
        return found

    def steps(self, state: State) -> dict[Step, State]:
        if state not in self._steps:
            found = self.machine.successors(state)
            self._steps[state] = {step: self._known.setdefault(it, it) for step, it in found}
            for step, after in self._steps[state].items():
                self._arrivals.setdefault(after, (state, step))
        return self._steps[state]

    def answers(self, question: Question, state: State) -> Answers:
        known = self._answers.setdefault(question, {})
        if state not in known:
            found = frozenset(self._answer(question, state))
            known[state] = self._shared.setdefault(found, found)
        return known[state]

    def expected(self, question: Question, state: State) -> Answers | None:
        """None where CPython raises, as a restricted claim may outside its own runs."""
        try:
            return self.answers(question, state)
        except Fault:
            return None

    def has_reached(self, state: State) -> bool:
        return state in self._arrivals

    def trace_to(self, state: State) -> Trace:
        """A shortest one, if `explore` came that far."""
        states, steps = [state], []
        while arrival := self._arrivals.get(states[-1]):
            states.append(arrival[0])
            steps.append(arrival[1])
        return Trace(tuple(reversed(states)), tuple(reversed(steps)))

    def _answer(self, question: Question, state: State) -> Iterator[Answer]:
        machine, subject = self.machine, question.declaration
        match question.role, subject:
            case "checked", ir.NoStuckState():
                end = self.spec.proper_end
                yield Answer((), bool(self.steps(state) or (end and machine.holds(end, state))))
            case "checked", _:
                holds = all(it.value for it in self.answers(Question(subject, "holds"), state))
                yield Answer((), holds != isinstance(subject, ir.Witness))
            case "enabled", _:
                for step, after in self.steps(state).items():
                    if step.action == subject.name:
                        yield Answer(step.args, after != state)
            case "across", ir.StepProperty() as claim:
                for step, after in self.steps(state).items():
                    if after != state:
                        yield Answer((), machine.holds_across(claim, state, after), step)
            case "allows", ir.Invariant() as claim:
                for step in self.steps(state):
                    for args in machine.choices(claim, state):
                        yield Answer(args, machine.allows(claim, args, state, step), step)
            case role, _:
                chosen = self.live[subject] if role == "goal" else machine.choices(subject, state)
                for args in chosen:
                    value = machine.evaluate(subject, state, args)
                    yield Answer(args, bool(value if role == "holds" else getattr(value, role)))
