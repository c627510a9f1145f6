"""One verdict for each claim on one instance.

A graph engine searches first. That gives TLC its ranges, and says which claims to ask about alone
so that no violation hides another. With TLC as the engine, the verdicts and counts are its own,
and must agree with the search.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from translator import ir
from translator.ir.instances import describe
from translator.ir.transforms import restrict
from xval.checks import reductions
from xval.checks.context import Context
from xval.engines import search, trace_view
from xval.engines.cpython import Fault, Machine
from xval.engines.graph.findings import Engine, Survey
from xval.engines.replay import Disagreement, confirm, fault_at
from xval.engines.selection import is_existential, is_restricted, why_not_here
from xval.engines.traces import Trace
from xval.reports.results import ClaimResult, Finding, InstanceResult, worst
from xval.system import processes
from xval.system.errors import Incomplete

if TYPE_CHECKING:
    from xval.engines.ask_tlc import Broken, Held

_WHAT_FAILS = {
    ir.NoStuckState.name: (
        "no step is enabled in this state; if that is fine, say so with @proper_end"
    ),
    ir.ContractsCanBeMet.name: (
        "no run from this state meets all the contracts, so they assume it away"
    ),
}


def check_instance(
    spec: ir.Spec, instance: ir.Instance, names: Sequence[str], context: Context
) -> InstanceResult:
    check = _Check(spec, instance, context)
    chosen = []
    for name in names:
        if reason := check.why_not(name):
            check.claims[name] = ClaimResult(verdict="not checked", reason=reason)
        else:
            chosen.append(name)
    restricted = [name for name in chosen if is_restricted(spec.claim(name))]
    if len(restricted) < len(chosen) or not chosen:
        check.judge_together([name for name in chosen if name not in restricted])
    for name in restricted:
        check.judge_restricted(name)
    return check.result(names)


class _Check:
    def __init__(self, spec: ir.Spec, instance: ir.Instance, context: Context) -> None:
        self.spec = spec
        self.instance = instance
        self.context = context
        self.limits = context.project.settings.limits
        self.searcher: Engine = "python" if context.engine == "python" else "explorer"
        self.engine: str = self.searcher
        self.claims: dict[str, ClaimResult] = {}
        self.findings: list[Finding] = []
        self.counts: tuple[int, int | None] = (0, 0)
        self.survey: Survey | None = None
        self.validated = ""

    def why_not(self, name: str) -> str:
        is_invariant = name == ir.NoStuckState.name or isinstance(
            self.spec.claim(name), ir.Invariant
        )
        if self.context.engine == "distributed" and not is_invariant:
            return "distributed TLC checks invariants only"
        return why_not_here(self.spec, self.instance, self.spec.claim(name))

    def result(self, names: Sequence[str]) -> InstanceResult:
        survey = self.survey if self.survey and self.survey.complete else None
        progress = [
            name
            for name in names
            if isinstance(self.spec.claim(name), ir.Progress) and not self.why_not(name)
        ]
        verdicts = [it["verdict"] for it in (*self.claims.values(), *self.findings)]
        result = InstanceResult(
            verdict=worst(verdicts),
            spec=self.spec.key,
            instance=describe(self.spec, self.instance),
            reduced=self.instance.reduce,
            engine=self.engine,
            states=self.counts[0],
            transitions=self.counts[1],
            claims={name: self.claims[name] for name in names},
            findings=self.findings,
            never_fired=[
                it.name for it in self.spec.actions if survey and it.name not in survey.fired
            ],
            premises_never_reached=[
                it for it in progress if survey and it not in survey.premises_reached
            ],
        )
        if self.validated:
            result["reduction"] = self.validated
        return result

    def judge_together(self, names: list[str]) -> None:
        if self.instance.reduce:
            outcome = reductions.validate(
                self.spec, self.instance, names, self.searcher, self.context
            )
            if not isinstance(outcome, str):
                self.findings.append(outcome)
                self._leave_open(names, "the reduction did not pass its validation")
                return
            self.validated = outcome
        if self.context.engine != "distributed":
            self.survey = search.survey(
                self.spec,
                self.instance,
                names,
                engine=self.searcher,
                limits=self.limits,
                threads=self.context.workers,
                on_progress=self.context.on_progress,
            )
        self.counts = self._judge(names, self.instance, self.survey)

    def judge_restricted(self, name: str) -> None:
        claim = self.spec.claim(name)
        assert isinstance(claim, ir.Invariant)
        unreduced, survey = replace(self.instance, reduce=False), None
        if self.context.engine != "distributed":
            survey = search.survey(
                restrict(self.spec, claim),
                unreduced,
                [name],
                engine=self.searcher,
                limits=self.limits,
            )
        with self._deciding([name]):
            if not Machine(self.spec, unreduced).choices(claim, ()):
                reason = "its arguments have no values on this instance"
                self.claims[name] = ClaimResult(verdict="not checked", reason=reason)
        if name in self.claims:
            return
        counts = self._judge([name], unreduced, survey)
        self.claims[name]["states"] = counts[0]
        self.counts = self.counts if self.counts[0] or len(self.claims) > 1 else counts

    def _judge(
        self, names: list[str], instance: ir.Instance, survey: Survey | None
    ) -> tuple[int, int | None]:
        """Give each claim a result, and return the numbers of states and transitions."""
        machine = Machine(self.spec, instance)
        counts: tuple[int, int | None] = (
            (survey.states, survey.transitions) if survey else (0, None)
        )
        with_tlc = self.context.engine in ("tlc", "distributed") and not (survey and survey.fault)
        for name, trace in survey.traces.items() if survey else ():
            with self._deciding([name]):
                if with_tlc and name != ir.ContractsCanBeMet.name:
                    trace = self._borne_out_by_tlc(machine, name, trace, survey)
                self._show(machine, name, trace)
        rest = [name for name in names if name not in self.claims]
        if survey and (problem := self._obstacle(machine, names, survey)):
            self.findings.append(problem)
            self._leave_open(rest, problem["message"])
            return counts
        for name in rest:
            if is_existential(self.spec.claim(name)):
                self.claims[name] = ClaimResult(
                    verdict="not checked", reason="not shown on this instance"
                )
            elif name == ir.ContractsCanBeMet.name:
                self.claims[name] = ClaimResult(
                    verdict="pass", reason=f"judged by the {self.searcher} engine"
                )
        rest = [name for name in rest if name not in self.claims]
        only_traces = bool(names) and all(is_existential(self.spec.claim(it)) for it in names)
        if with_tlc and not only_traces:
            with self._deciding(rest):
                counts = self._hold_in_tlc(machine, rest, survey)
        for name in rest:
            self.claims.setdefault(name, ClaimResult(verdict="pass"))
        return counts

    def _obstacle(self, machine: Machine, names: list[str], survey: Survey) -> Finding | None:
        """Why claims with no counterexample do not pass."""
        if survey.fault is not None:
            width = len(self.spec.variables)
            trace = replace(survey.fault, states=tuple(it[:width] for it in survey.fault.states))
            shown = trace_view.view(self.spec, machine.instance, trace)
            if fault := fault_at(machine, names, trace, survey.ranges):
                return self.context.finding("fail", fault.message, fault.location, shown)
            message = "a claim or guard can raise here, depending on the order of a set"
            return self.context.finding("fail", message, self.spec.location, shown)
        if survey.stopped:
            return self.context.finding("incomplete", survey.stopped, self.spec.location)
        if not survey.initial_states:
            return self.context.finding(
                "fail", "there is no initial state", self.spec.initial.location
            )
        return None

    @contextmanager
    def _deciding(self, names: list[str]) -> Iterator[None]:
        """Whatever stops the work leaves these claims without a pass."""
        try:
            yield
        except (Disagreement, Fault, Incomplete) as error:
            self._leave_open(names, self._report(error, names))

    def _report(self, error: Exception, names: list[str]) -> str:
        processes.raise_if_stopping()
        if isinstance(error, Incomplete):
            finding = self.context.finding("incomplete", str(error), self.spec.location)
        elif isinstance(error, Fault):
            finding = self.context.finding("fail", error.message, error.location)
        else:
            subject = f" on {names[0]}" if len(names) == 1 else ""
            message = f"the engines disagree{subject}: {error}"
            finding = self.context.finding("fail", message, self.spec.location)
        self.findings += [finding] * (finding not in self.findings)
        return finding["message"]

    def _leave_open(self, names: list[str], reason: str) -> None:
        for name in names:
            self.claims.setdefault(name, ClaimResult(verdict="incomplete", reason=reason))

    def _ask(
        self, machine: Machine, names: list[str], survey: Survey | None, workers: int
    ) -> "Held | Broken":
        from xval.engines import ask_tlc

        runner = self.context.tlc.runner()
        self.engine = runner.description
        return ask_tlc.ask(
            self.spec,
            machine.instance,
            names,
            runner,
            self.limits,
            survey=survey,
            workers=workers,
            on_progress=self.context.on_progress,
        )

    def _borne_out_by_tlc(
        self, machine: Machine, name: str, trace: Trace, survey: Survey | None
    ) -> Trace:
        """The shorter of this trace and TLC's own, whose lassos tend to be long."""
        try:
            # One worker, so that a safety trace is a shortest one.
            answer = self._ask(machine, [name], survey, workers=1)
        except Incomplete as error:
            if is_existential(self.spec.claim(name)):
                raise
            # A counterexample that CPython replays is a failure, with TLC or without.
            self._report(error, [name])
            return trace
        its_own: Trace | None = getattr(answer, "trace", None)
        if its_own is None:
            raise Disagreement("the explorer finds a trace, and TLC finds none")
        confirm(machine, name, its_own)
        return min(its_own, trace, key=lambda it: len(it.steps))

    def _show(self, machine: Machine, name: str, trace: Trace) -> None:
        trace, args = confirm(machine, name, trace)
        claim = self.spec.claim(name)
        subject = claim.claim if isinstance(claim, ir.Needs) else claim
        reason = f"for {trace_view.arguments(subject, args)}" if subject and args else ""
        self.claims[name] = ClaimResult(
            verdict="pass" if is_existential(claim) else "fail",
            reason=_WHAT_FAILS.get(name, reason),
            trace=trace_view.view(self.spec, machine.instance, trace),
        )

    def _hold_in_tlc(
        self, machine: Machine, names: list[str], survey: Survey | None
    ) -> tuple[int, int | None]:
        """Run TLC until it has explored every state, dropping each claim that it breaks."""
        from xval.engines.ask_tlc import Held

        remaining = list(names)
        while not isinstance(
            answer := self._ask(machine, remaining, survey, self.context.workers), Held
        ):
            suspects = [answer.name] if answer.name else remaining
            broken = [name for name in suspects if _is_shown(machine, name, answer.trace)]
            if not broken:
                raise Disagreement("TLC's counterexample breaks no claim of the Python spec")
            for name in broken:
                self._show(machine, name, answer.trace)
                remaining.remove(name)
            if survey is not None:
                raise Disagreement(f"TLC breaks {', '.join(broken)}, and the explorer does not")
        counts = (answer.states, answer.transitions)
        if survey is not None and counts != (survey.states, survey.transitions):
            raise Disagreement(
                f"TLC counts {answer.states:,} states and {answer.transitions:,} transitions, "
                f"the explorer {survey.states:,} and {survey.transitions:,}"
            )
        return counts


def _is_shown(machine: Machine, name: str, trace: Trace) -> bool:
    try:
        confirm(machine, name, trace)
    except Disagreement:
        return False
    return True
