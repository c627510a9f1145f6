"""CPython's side of every comparison."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from random import Random
from typing import TypeVar

from translator import ir
from translator.ir.instances import describe
from translator.ir.questions import Live, Question, shared_questions
from xval.cross.rows import Answer, Answers
from xval.engines.cpython import Fault, machine_for
from xval.engines.graph.allowance import Allowance, Stop
from xval.engines.traces import Arguments, State, Step, Trace
from xval.system.limits import Limits

T = TypeVar("T")

MET_FOR_EACH_EXPANDED = 5
"""Bounds the memory of a search in which states have very many successors."""
MANY_STEPS = 100_000
"""Steps may share their results, so this many are tried even under a lower limit on states."""
LONGEST_WALK = 1_000
STEPS_FOR_EACH_SAMPLED = 10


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
        self.initial: list[State] = []
        self.allowance = Allowance(Limits())
        """For the piece of work that is under way."""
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

    @property
    def reached(self) -> int:
        """How many states it has met, expanded or not."""
        return len(self._arrivals)

    def explore(self, most_states: int, allowance: Allowance) -> None:
        """Expand the nearest states, and answer the shared questions in them."""
        self.allowance = allowance
        self.initial = list(dict.fromkeys(self._limited(self.machine.each_initial_state())))
        self._arrivals = dict.fromkeys(self.initial)
        queue = list(self.initial)
        most_met = len(queue) + most_states * MET_FOR_EACH_EXPANDED
        for state in queue:
            if len(self.states) == most_states or len(queue) > most_met:
                break
            self.states.append(state)
            known = self.reached
            steps = self.steps(state)
            if self.reached > known:
                arrivals = self._arrivals
                queue += (
                    after for step, after in steps.items() if arrivals[after] == (state, step)
                )
        self.whole = len(self.states) == len(queue)
        self._answer_in(self.states)

    def walk(self, count: int) -> list[State]:
        """At most `count` states that `explore` did not expand, from seeded random walks."""
        random, options = Random(0), self.initial
        visited: list[State] = []
        for position in range(count * STEPS_FOR_EACH_SAMPLED):
            if not options or position % LONGEST_WALK == 0:
                options = self.initial
            state = random.choice(options)
            visited.append(state)
            options = [after for after in self.steps(state).values() if after != state]
        near = set(self.states)
        far = [state for state in dict.fromkeys(visited) if state not in near]
        sample = far[:: len(far) // count + 1]
        self._answer_in(sample)
        return sample

    def try_frontier(self) -> None:
        """Raises `Fault` if the spec's code does in a state that was met but not expanded."""
        expanded = set(self.states)
        for state in [it for it in self._arrivals if it not in expanded]:
            self.steps(state)
            self._answer_in([state])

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
            found = self._limited(self.machine.each_successor(state))
            self._steps[state] = {
                step: self._known.setdefault(after, after) for step, after in found
            }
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

    def _limited(self, items: Iterable[T]) -> Iterator[T]:
        """One state may have millions of successors, and a spec as many initial states."""
        most = max(self.allowance.limits.states, MANY_STEPS)
        for count, item in enumerate(items):
            if count % 1024 == 0:
                self.allowance.check(self.reached)
            if count > most:
                raise Stop(self.allowance.too_many_states)
            yield item

    def _answer_in(self, states: Iterable[State]) -> None:
        for state in states:
            self.allowance.check(self.reached)
            for question in self.questions:
                self.answers(question, state)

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
