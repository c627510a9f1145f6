"""One verdict for each claim on one instance.

A graph engine searches first. That gives TLC its ranges, and says which claims to ask about alone
so that no violation hides another. With TLC as the engine, the verdicts and counts are its own,
and must agree with the search.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from translator import ir
from translator.ir.instances import describe
from translator.ir.transforms import restrict
from xval.checks import reductions
from xval.checks.context import Context
from xval.checks.verdicts import Verdicts, view
from xval.engines import search
from xval.engines.cpython import Machine, machine_for
from xval.engines.graph.findings import Survey
from xval.engines.replay import Disagreement, confirm, fault_at
from xval.engines.selection import is_existential, is_restricted, why_not_here
from xval.engines.traces import Trace
from xval.reports import wording
from xval.reports.results import ClaimResult, InstanceResult, worst

if TYPE_CHECKING:
    from xval.engines.ask_tlc import Broken, Held

LONGEST_FOR_TLC = 10_000
"""TLC is not asked to find a longer trace again. It prints every state, and CPython replayed it."""
STATES_LOOKED_AHEAD = 30_000
"""So that workers and random runs are held to CPython too, the explorer searches this far first."""
GUARD_SECONDS_BESIDE_TLC = 0.2
_NO_VALUES = "its arguments have no values on this instance"

_Counts = tuple[int, int | None]
"""Of states and transitions."""


def check_instance(
    spec: ir.Spec, instance: ir.Instance, names: Sequence[str], context: Context
) -> InstanceResult:
    return InstanceCheck(spec, instance, names, context).run()


class InstanceCheck:
    def __init__(
        self, spec: ir.Spec, instance: ir.Instance, names: Sequence[str], context: Context
    ) -> None:
        self.verdicts = Verdicts(spec, context)
        self._spec = spec
        self._instance = instance
        self._claims = [spec.claim(name) for name in names]
        self._context = context
        self._limits = context.project.settings.limits
        self._is_distributed = context.engine == "distributed"
        self._is_sample = self._is_distributed
        self._uses_tlc = context.engine in ("tlc", "distributed")
        self._engine: str = context.searcher
        self._counts: _Counts | None = None
        self._survey: Survey | None = None
        self._validated = ""

    def run(self) -> InstanceResult:
        together, restricted, left_out = [], [], {}
        for claim in self._claims:
            if reason := why_not_here(self._spec, self._instance, claim):
                left_out[claim] = reason
            elif self._is_distributed and not _can_be_served(claim):
                reason = "distributed TLC checks invariants only; check it without --serve"
                self.verdicts.leave_open([claim], reason)
            elif is_restricted(claim):
                restricted.append(claim)
            else:
                together.append(claim)
        if together or not restricted:
            self._judge_together(together, list(left_out))
        for invariant in restricted:
            self._judge_restricted(invariant)
        for claim, reason in left_out.items():
            self.verdicts.skip(claim, reason)
        return self._result()

    def look_ahead(self) -> Verdicts:
        """In place of `run`: what the nearest states show, with no claim passing."""
        self._is_sample = True
        machine = Machine(self._spec, self._instance)
        if self._instance.reduce and not reductions.validate(
            machine, self._claims, [], self.verdicts, self._context
        ):
            return self.verdicts
        self._report_obstacle(machine, self._claims, self._search(machine, self._claims))
        return self.verdicts

    def _result(self) -> InstanceResult:
        claims, findings = self.verdicts.claims, self.verdicts.findings
        states, transitions = self._counts or (0, 0)
        result = InstanceResult(
            verdict=worst(it["verdict"] for it in (*claims.values(), *findings)),
            spec=self._spec.key,
            instance=describe(self._spec, self._instance),
            reduced=self._instance.reduce,
            engine=self._engine,
            states=states,
            transitions=transitions,
            claims={claim.name: claims[claim.name] for claim in self._claims},
            findings=findings,
            never_fired=[],
            premises_never_reached=[],
        )
        if (survey := self._survey) and survey.complete:
            result["never_fired"] = [
                it.name for it in self._spec.actions if it.name not in survey.fired
            ]
            result["premises_never_reached"] = [
                claim.name
                for claim in self._claims
                if isinstance(claim, ir.Progress)
                and claims[claim.name]["verdict"] == "pass"
                and claim.name not in survey.premises_reached
            ]
            if survey.restated:
                result["restated"] = dict(survey.restated)
        elif survey and survey.settled:
            result["notes"] = ["The search ended early, as every claim was decided."]
        if survey:
            counted = (*self._spec.actions, *self._claims)
            result["counts"] = {
                it.name: survey.tallies.get(it.name, 0) for it in counted if _is_counted(it)
            }
            result["symmetry"] = list(survey.symmetry)
        if self._validated:
            result["reduction"] = self._validated
        return result

    def _judge_together(self, claims: list[ir.Claim], left_out: list[ir.Claim]) -> None:
        machine = Machine(self._spec, self._instance)
        if self._instance.reduce:
            self._validated = reductions.validate(
                machine, claims, left_out, self.verdicts, self._context
            )
            if not self._validated:
                self.verdicts.leave_open(claims, "the reduction did not pass its validation")
                return
        self._survey, self._counts = self._judge(machine, self.verdicts.still_open(claims))
        if self._survey.reduction_problem:
            self._validated = ""

    def _judge_restricted(self, claim: ir.Invariant) -> None:
        unreduced = replace(self._instance, reduce=False)
        original = Machine(self._spec, unreduced)
        with self.verdicts.deciding([claim], original):
            if not original.choices(claim, ()):
                self.verdicts.skip(claim, _NO_VALUES)
        if self.verdicts.still_open([claim]):
            machine = machine_for(restrict(self._spec, claim), unreduced)
            _, counts = self._judge(machine, [machine.spec.claim(claim.name)])
            self.verdicts.claims[claim.name]["states"] = counts[0]
            self._counts = self._counts or counts

    def _judge(self, machine: Machine, claims: list[ir.Claim]) -> tuple[Survey, _Counts]:
        """Give each claim a result."""
        verdicts = self.verdicts
        survey = self._search(machine, claims)
        counts: _Counts = (survey.states, survey.transitions)
        for claim in claims:
            if claim.name in survey.traces:
                with verdicts.deciding([claim], machine):
                    self._bear_out(machine, claim, survey)
        if self._report_obstacle(machine, claims, survey) or survey.settled:
            return survey, counts
        for claim in verdicts.still_open(claims):
            if is_existential(claim):
                verdicts.skip(claim, "not shown on this instance")
            elif claim.name in survey.never_judged and survey.complete:
                verdicts.skip(claim, _NO_VALUES)
            elif claim.name in survey.cut_off:
                reason = (
                    "a run can still be waiting for its goal where the constraint ends the search"
                )
                verdicts.leave_open([claim], reason)
            elif isinstance(claim, ir.ContractsCanBeMet):
                reason = f"judged by the {self._context.searcher} engine"
                verdicts.claims[claim.name] = ClaimResult(verdict="pass", reason=reason)
        rest = verdicts.still_open(claims)
        if self._uses_tlc and not (claims and all(map(is_existential, claims))):
            # Only a run without progress claims judges the states just past a constraint.
            apart: list[ir.Claim] = [
                it for it in rest if machine.spec.constraint and isinstance(it, ir.Progress)
            ]
            with verdicts.deciding(rest, machine):
                counts = self._hold_in_tlc(machine, [it for it in rest if it not in apart], survey)
                if apart:
                    self._hold_in_tlc(machine, apart, survey)
        unseen = [claim for claim in rest if claim.name in survey.never_judged]
        verdicts.leave_open(
            unseen, f"its arguments have no values in the first {survey.states:,} states"
        )
        for claim in verdicts.still_open(rest):
            verdicts.claims[claim.name] = ClaimResult(verdict="pass")
        if (bound := machine.spec.constraint) and (survey.is_bounded or not survey.complete):
            for result in (verdicts.claims[claim.name] for claim in claims):
                if result["verdict"] == "pass" and "trace" not in result:
                    within = f"within the constraint {bound.name}"
                    result["reason"] = ", ".join(filter(None, [result.get("reason"), within]))
        return survey, counts

    def _search(self, machine: Machine, claims: list[ir.Claim]) -> Survey:
        def show_at_once(claim: ir.Claim, trace: Trace) -> None:
            with self.verdicts.deciding([claim], machine):
                self.verdicts.show(machine, claim, trace)

        limits = self._limits
        if self._is_sample:
            limits = replace(limits, states=min(limits.states, STATES_LOOKED_AHEAD))
        return search.guarded_survey(
            machine.spec,
            machine.instance,
            [claim.name for claim in claims],
            engine=self._context.searcher,
            limits=limits,
            threads=self._context.workers,
            on_progress=self._context.on_progress,
            on_trace=show_at_once,
            is_sample=self._is_sample,
            guard_seconds=GUARD_SECONDS_BESIDE_TLC if self._uses_tlc else search.GUARD_SECONDS,
        )

    def _report_obstacle(self, machine: Machine, asked: list[ir.Claim], survey: Survey) -> bool:
        """Whether something keeps the claims that have no trace from passing."""
        verdicts, spec = self.verdicts, self._spec
        claims = verdicts.still_open(asked)
        if survey.fault is not None:
            if fault := fault_at(machine, asked, survey.fault, survey.ranges):
                verdicts.raised(fault, claims, machine, survey.fault)
            else:
                message = "a claim or guard can raise here, depending on the order of a set"
                verdicts.find("fail", message, claims, trace=view(machine, survey.fault))
        elif mismatch := survey.mismatch:
            message = f"the engines disagree: {mismatch.message}"
            verdicts.find("fail", message, claims, trace=view(machine, mismatch.trace))
        elif problem := survey.reduction_problem:
            where = "one unreduced step beyond a reduced state"
            verdicts.add(reductions.finding_for(machine, problem, where, self._context), claims)
        elif survey.stopped and not (self._is_sample and survey.guarded):
            verdicts.find("incomplete", survey.stopped, claims)
        elif not survey.initial_states:
            verdicts.find("fail", "there is no initial state", claims, spec.initial.location)
        elif not survey.states and spec.constraint:
            verdicts.find(
                "fail", "no initial state meets the constraint", claims, spec.constraint.location
            )
        else:
            return False
        return True

    def _ask(
        self, machine: Machine, claims: list[ir.Claim], survey: Survey, workers: int
    ) -> "Held | Broken":
        from xval.engines import ask_tlc

        runner = self._context.tlc.runner()
        self._engine = runner.description
        return ask_tlc.ask(
            machine,
            claims,
            runner,
            self._limits,
            survey=None if self._is_distributed else survey,
            eager=self._is_distributed,
            workers=workers,
            on_progress=self._context.on_progress,
        )

    def _bear_out(self, machine: Machine, claim: ir.Claim, survey: Survey) -> None:
        """Show the search's trace, which TLC must find too.

        A counterexample that CPython replays is a failure, with TLC or without.
        """
        verdicts, trace = self.verdicts, survey.traces[claim.name]
        if verdicts.still_open([claim]) and not is_existential(claim):
            verdicts.show(machine, claim, trace)
        is_for_tlc = (
            not isinstance(claim, ir.ContractsCanBeMet) and len(trace.steps) <= LONGEST_FOR_TLC
        )
        if self._context.engine == "tlc" and is_for_tlc and not survey.fault:
            # One worker, so that a safety trace is a shortest one.
            its_own: Trace | None = getattr(self._ask(machine, [claim], survey, 1), "trace", None)
            if its_own is None:
                raise Disagreement("the explorer finds a trace, and TLC finds none")
            confirm(machine, claim, its_own)
        if verdicts.still_open([claim]):
            verdicts.show(machine, claim, trace)

    def _hold_in_tlc(self, machine: Machine, claims: list[ir.Claim], survey: Survey) -> _Counts:
        """Run TLC until it has explored every state, dropping each claim that it breaks."""
        from xval.engines.ask_tlc import Held

        workers = self._context.workers
        while not isinstance(answer := self._ask(machine, claims, survey, workers), Held):
            suspects = [it for it in claims if answer.name in (None, it.name)]
            broken = [it for it in suspects if _is_shown(machine, it, answer.trace)]
            if not broken:
                raise Disagreement("TLC's counterexample breaks no claim of the Python spec")
            for claim in broken:
                self.verdicts.show(machine, claim, answer.trace)
            if survey.complete:
                names = ", ".join(claim.name for claim in broken)
                raise Disagreement(f"TLC breaks {names}, and the explorer does not")
            claims = self.verdicts.still_open(claims)
        is_alike = answer.states == survey.states and answer.transitions in (
            None,
            survey.transitions,
        )
        if survey.complete and not is_alike:
            raise Disagreement(
                f"TLC counts {wording.counts(answer.states, answer.transitions)}, and "
                f"the explorer {wording.counts(survey.states, survey.transitions)}"
            )
        return answer.states, answer.transitions


def _is_counted(declaration: ir.Declaration) -> bool:
    kinds = ir.Action | ir.Invariant | ir.StepProperty | ir.Witness | ir.Progress | ir.NoStuckState
    return isinstance(declaration, kinds) and not getattr(declaration, "restrictions", ())


def _can_be_served(claim: ir.Claim) -> bool:
    return isinstance(claim, ir.Invariant | ir.NoStuckState | ir.NoStepRaises)


def _is_shown(machine: Machine, claim: ir.Claim, trace: Trace) -> bool:
    if isinstance(claim, ir.NoStepRaises):
        return False
    try:
        confirm(machine, claim, trace)
    except Disagreement:
        return False
    return True
