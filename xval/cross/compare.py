"""Finds the nearest place where an evaluator and CPython disagree, and puts it into words."""

from collections import Counter
from collections.abc import Iterable

from translator.immutable import immutable
from translator.ir.questions import Question
from xval.cross.baseline import Baseline
from xval.cross.rows import TITLES, Answer, Answers, Observed, Row
from xval.engines import trace_view
from xval.engines.traces import State, Step
from xval.system.errors import Incomplete
from xval.system.processes import raise_if_stopping

_SUBJECTS = {
    "premise": "the premise of {}",
    "goal": "the goal of {}",
    "allows": "the guard of {}",
    "checked": "the invariant that TLC checks for {}",
    "enabled": "whether {} can change the state",
}


@immutable()
class Difference:
    """`state` is one that CPython reaches, if the disagreement is in one."""

    message: str
    state: State | None


def find_disagreement(baseline: Baseline, observed: Observed) -> Difference | None:
    """Raises `Fault` if the spec's code raises in a state that the evaluator looked at."""
    return _Comparison(baseline, observed).first()


class _Comparison:
    def __init__(self, baseline: Baseline, observed: Observed) -> None:
        self.baseline = baseline
        self.spec = baseline.spec
        self.observed = observed
        self.other = TITLES[observed.evaluator]

    def first(self) -> Difference | None:
        baseline, observed = self.baseline, self.observed
        failed = observed.failure is not None
        if (observed.rows or not failed) and (found := self._initial_states()):
            return found
        rank = {state: position for position, state in enumerate(baseline.states)}
        rows = observed.rows
        seen: set[State] = set()
        for row in sorted(rows, key=lambda it: rank.get(it.state, len(rank))):
            raise_if_stopping()
            if not baseline.has_reached(row.state):
                return Difference(f"only {self.other} reaches {self._show(row.state)}", None)
            if row.state in seen:
                return Difference(f"{self.other} takes this state for two", row.state)
            seen.add(row.state)
            if found := self._steps(row) or self._answers(row):
                return found
        if failed:
            # A sample's edge is not the same in each evaluator, and the spec may raise just there.
            baseline.try_frontier()
            where = observed.failed_in
            message = f"CPython goes on, but {self.other} fails: {observed.failure}"
            return Difference(message, where if where and baseline.has_reached(where) else None)
        if observed.sampled and not rows:
            raise Incomplete(f"{self.other} reached a limit before it finished one state")
        missing = next((it for it in baseline.states if it not in seen), None)
        if missing is not None and not observed.sampled:
            return Difference(f"{self.other} does not reach this state", missing)
        return None

    def _initial_states(self) -> Difference | None:
        given = self.observed.initial
        if given is None:
            return None
        extra = min(map(self._show, given - set(self.baseline.initial)), default="")
        for state in self.baseline.initial:
            if state not in given:
                message = f"this state is initial in CPython, but not in {self.other}"
                if extra:
                    message += f", which starts in {extra}"
                return Difference(message, state)
        if extra:
            return Difference(f"{self.other} starts in {extra}; CPython does not", None)
        return None

    def _steps(self, row: Row) -> Difference | None:
        expected = self.baseline.steps(row.state)
        if differing := set(row.steps) ^ set(expected.items()):
            step = min((it for it, _ in differing), key=self._label)
            ours = self._results(row.state, [expected[step]] if step in expected else [])
            theirs = self._results(row.state, {after for it, after in row.steps if it == step})
            message = f"{self._label(step)} {ours} in CPython, but {theirs} in {self.other}"
            return Difference(message, row.state)
        if row.unlabelled is None or Counter(row.unlabelled) == Counter(expected.values()):
            return None
        counts = Counter(expected.values()), Counter(row.unlabelled)
        after = min((counts[0] - counts[1]) + (counts[1] - counts[0]), key=self._show)
        message = (
            f"the number of steps that {self._results(row.state, [after], 'give')} is "
            f"{counts[0][after]} in CPython, but {counts[1][after]} by {self.other}'s Next"
        )
        return Difference(message, row.state)

    def _answers(self, row: Row) -> Difference | None:
        for question, given in row.answers.items():
            expected = self.baseline.expected(question, row.state)
            if expected is None or expected == given:
                continue
            only = self.observed.only.get(question)
            shown = frozenset(it for it in expected if only is None or it.value == only)
            if shown != given:
                place = min(shown ^ given, key=lambda it: self._subject(question, it))
                silent = "outside its domain" if only is None else f"not {only}"
                message = (
                    f"{self._subject(question, place)} is "
                    f"{_value(expected, place, 'outside its domain')} in CPython, "
                    f"but {_value(given, place, silent)} in {self.other}"
                )
                return Difference(message, row.state)
        return None

    def _subject(self, question: Question, answer: Answer) -> str:
        subject = question.declaration
        name = subject.name
        if answer.args:
            name += f"({trace_view.arguments(subject, answer.args)})"
        text = _SUBJECTS.get(question.role, "{}").format(name)
        return text if answer.step is None else f"{text}, on the step {self._label(answer.step)},"

    def _results(self, state: State, results: Iterable[State], verb: str = "gives") -> str:
        def effect(after: State) -> str:
            changes = trace_view.changes(self.spec, state, after)
            words = [f"{it['path']} {it['operator']} {it['value']}" for it in changes]
            return f"{verb} {', '.join(words) or 'the same state'}"

        return " and also ".join(sorted(map(effect, results))) or "is not enabled"

    def _label(self, step: Step) -> str:
        return trace_view.label(self.spec, step)

    def _show(self, state: State) -> str:
        values = trace_view.state_text(self.spec, state)
        return ", ".join(f"{name}={value}" for name, value in values.items())


def _value(answers: Answers, place: Answer, otherwise: str) -> str:
    values = [str(it) for it in (False, True) if place._replace(value=it) in answers]
    return " and ".join(values) or otherwise
