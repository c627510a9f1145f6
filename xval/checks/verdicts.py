"""What is known so far about the claims of one instance."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Literal

from translator import ir
from translator.errors import Location
from xval.checks.context import Context
from xval.engines import trace_view
from xval.engines.cpython import Fault, Machine, RestrictedMachine
from xval.engines.graph.allowance import Allowance, Stop
from xval.engines.replay import Disagreement, confirm
from xval.engines.selection import is_existential
from xval.engines.traces import Trace
from xval.reports.results import ClaimResult, Finding, TraceData
from xval.system import processes
from xval.system.errors import Incomplete

_WHAT_FAILS: dict[type[ir.Claim], str] = {
    ir.NoStuckState: "no step is enabled in this state; if that is fine, say so with @proper_end",
    ir.ContractsCanBeMet: "no run from this state meets all the contracts, so they assume it away",
}


class Verdicts:
    """`traces` holds, by claim, the runs that the results show as text."""

    def __init__(self, spec: ir.Spec, context: Context) -> None:
        self._spec = spec
        self._context = context
        self.claims: dict[str, ClaimResult] = {}
        self.findings: list[Finding] = []
        self.traces: dict[str, Trace] = {}

    def still_open(self, claims: Iterable[ir.Claim]) -> list[ir.Claim]:
        return [claim for claim in claims if claim.name not in self.claims]

    def leave_open(self, claims: Iterable[ir.Claim], reason: str) -> None:
        for claim in self.still_open(claims):
            self.claims[claim.name] = ClaimResult(verdict="incomplete", reason=reason)

    def skip(self, claim: ir.Claim, reason: str) -> None:
        self.claims.setdefault(claim.name, ClaimResult(verdict="not checked", reason=reason))

    def add(self, finding: Finding, claims: Iterable[ir.Claim]) -> None:
        """A finding leaves these claims without a pass."""
        if finding not in self.findings:
            self.findings.append(finding)
        self.leave_open(claims, finding["message"].partition("\n")[0])

    def find(
        self,
        verdict: Literal["fail", "incomplete"],
        message: str,
        claims: Iterable[ir.Claim],
        at: Location | None = None,
        trace: TraceData | None = None,
    ) -> None:
        self.add(self._context.finding(verdict, message, at or self._spec.location, trace), claims)

    def raised(
        self, fault: Fault, claims: list[ir.Claim], machine: Machine, trace: Trace | None = None
    ) -> None:
        for claim in claims:
            if fault.in_step and isinstance(claim, ir.NoStepRaises):
                self.claims[claim.name] = ClaimResult(verdict="fail", reason=fault.message)
                if trace is not None:
                    self.traces[claim.name] = trace
        shown = None if trace is None else view(machine, trace)
        self.find("fail", fault.message, claims, fault.location, shown)

    @contextmanager
    def deciding(self, claims: list[ir.Claim], machine: Machine) -> Iterator[None]:
        """Whatever stops the work leaves these claims without a pass."""
        try:
            yield
        except Fault as fault:
            self.raised(fault, claims, machine)
        except Disagreement as error:
            subject = f" on {claims[0].name}" if len(claims) == 1 else ""
            self.find("fail", f"the engines disagree{subject}: {error}", claims)
        except Incomplete as error:
            processes.raise_if_stopping()
            self.find("incomplete", str(error), claims)

    def show(self, machine: Machine, claim: ir.Claim, trace: Trace) -> None:
        """Replay a trace in CPython, and make it the claim's result."""
        allowance = Allowance(self._context.project.settings.limits)
        try:
            args = confirm(machine, claim, trace, lambda: allowance.check(0))
        except Stop as stop:
            length = f"{len(trace.steps):,} steps"
            raise Incomplete(f"{stop} while replaying the {length} to {claim.name}") from None
        subject: ir.Claim = claim.claim if isinstance(claim, ir.Needs) else claim
        if isinstance(machine, RestrictedMachine):
            subject, args = self._spec.claim(claim.name), machine.arguments(trace.states[0])
        reason = f"for {trace_view.arguments(subject, args)}" if args else ""
        machine, trace = _original(machine, trace)
        result = self.claims[claim.name] = ClaimResult(
            verdict="pass" if is_existential(claim) else "fail",
            reason=_WHAT_FAILS.get(type(claim), reason),
            trace=view(machine, trace, machine.explain(subject, trace, args)),
        )
        if isinstance(subject, ir.Progress):
            result["trace"]["waiting"] = trace_view.waiting(self._spec, subject, args)
        self.traces[claim.name] = trace
        if result["verdict"] == "fail" and self._context.on_failure:
            self._context.on_failure(self._spec.key, claim.name, result)


def view(machine: Machine, trace: Trace, explanation: list[str] | None = None) -> TraceData:
    machine, trace = _original(machine, trace)
    shown = trace_view.view(machine.spec, machine.instance, trace)
    if explanation:
        shown["explanation"] = explanation
    return shown


def _original(machine: Machine, trace: Trace) -> tuple[Machine, Trace]:
    """People see the runs of a restricted machine as runs of their own spec."""
    if isinstance(machine, RestrictedMachine):
        return machine.original, machine.original_trace(trace)
    return machine, trace
