"""What `xval.check` returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from click import unstyle

from translator.frontend.language import Spec
from xval.api.states import States, Step
from xval.engines import trace_view, traces
from xval.reports import terminal, wording
from xval.reports.results import InstanceResult, Outcome, Verdict
from xval.system.plurals import counted

S = TypeVar("S", bound=Spec)

_STEPS_IN_A_SUMMARY = 6


class _ShownInFull:
    """A notebook shows the whole text, where `repr` is one line."""

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


class Trace(_ShownInFull, Generic[S]):
    """A run: `steps[k]` leads from `states[k]` to `states[k + 1]`.

    With `loop`, it is endless: the steps from that position on repeat, or if there are none, it
    idles in its last state.
    """

    def __init__(self, trace: traces.Trace, states: States[S]) -> None:
        self._trace, self._spec, self._instance = trace, states.spec, states.instance
        self.states: Sequence[S] = traces.looked_up(
            lambda position: states.state(trace.states[position]), range(len(trace.states))
        )
        self.steps: Sequence[Step] = traces.looked_up(
            lambda position: states.step(trace.steps[position]), range(len(trace.steps))
        )
        self.loop: int | None = trace.loop

    def __str__(self) -> str:
        shown = trace_view.view(self._spec, self._instance, self._trace)
        return unstyle("\n".join(terminal.trace_lines(shown)))

    def __repr__(self) -> str:
        return f"<Trace {_summary(self)}>"


@dataclass(frozen=True)
class ClaimOutcome(Generic[S]):
    """`trace` is the counterexample, or for a witness or need that passes, its example."""

    verdict: Outcome
    reason: str
    trace: Trace[S] | None

    def __bool__(self) -> bool:
        return self.verdict == "pass"


@dataclass(frozen=True)
class Problem:
    """What kept the check from passing, apart from a claim that is false."""

    verdict: Verdict
    message: str
    file: str
    line: int


@dataclass(frozen=True, repr=False)
class Result(_ShownInFull, Generic[S]):
    """True only if the verdict is "pass". `notes` say what was left out."""

    verdict: Verdict
    states: int
    transitions: int | None
    claims: Mapping[str, ClaimOutcome[S]]
    problems: Sequence[Problem]
    notes: Sequence[str]
    _data: InstanceResult = field(compare=False)

    def __bool__(self) -> bool:
        return self.verdict == "pass"

    def __str__(self) -> str:
        return unstyle(terminal.render_instance(self._data))

    def __repr__(self) -> str:
        """Short enough for pytest to show it whole."""
        reasons = [
            f"{name} fails {_summary(claim.trace) if claim.trace else claim.reason}"
            for name, claim in self.claims.items()
            if claim.verdict == "fail"
        ]
        reasons += [problem.message.partition("\n")[0] for problem in self.problems]
        said = reasons[0] if reasons else wording.counts(self.states, self.transitions)
        return f"<{self.verdict} on {self._data['instance']}: {said}>"

    def assert_passed(self) -> None:
        """Raise AssertionError, with every trace in its message, unless the verdict is "pass"."""
        __tracebackhide__ = True
        if not self:
            raise AssertionError(f"{self!r}\n\n{self}")


def result_of(
    data: InstanceResult, found: Mapping[str, traces.Trace], states: States[S]
) -> Result[S]:
    claims = {
        name: ClaimOutcome(
            claim["verdict"],
            claim.get("reason", ""),
            Trace(found[name], states) if name in found else None,
        )
        for name, claim in data["claims"].items()
    }
    problems = [
        Problem(it["verdict"], it["message"], it["file"], it["line"]) for it in data["findings"]
    ]
    notes = list(wording.instance_notes(data))
    return Result(
        data["verdict"], data["states"], data["transitions"], claims, problems, notes, data
    )


def _summary(trace: Trace[S]) -> str:
    if not trace.steps:
        return "at the start"
    labels = [repr(step) for step in trace.steps[-_STEPS_IN_A_SUMMARY:]]
    if earlier := len(trace.steps) - len(labels):
        labels.insert(0, counted(earlier, "earlier step"))
    return f"after {', '.join(labels)}"
