"""Claims on random runs of an instance that is too large to search."""

from collections.abc import Sequence

from translator import ir
from translator.ir.instances import describe
from xval.checks.context import Context
from xval.checks.instance import InstanceCheck
from xval.checks.verdicts import Verdicts
from xval.engines.cpython import Fault, Machine
from xval.engines.explorer.driver import Ending
from xval.engines.graph.allowance import Allowance
from xval.engines.replay import Disagreement, fault_at, shown_for
from xval.engines.selection import is_restricted, why_not_here
from xval.engines.shrinking import shrink
from xval.engines.simulation import Effort, Sample, simulate
from xval.engines.traces import Trace
from xval.reports.results import ClaimResult, SampledClaim, SampleResult, SamplingResult, worst

_SAMPLED = ir.Invariant | ir.StepProperty | ir.NoStuckState | ir.NoStepRaises


def sample_instance(
    spec: ir.Spec, instance: ir.Instance, names: Sequence[str], effort: Effort, context: Context
) -> SampleResult:
    claims = [spec.claim(name) for name in names]
    left_out = {
        claim.name: reason for claim in claims if (reason := _why_not(spec, instance, claim))
    }
    judged = [claim for claim in claims if claim.name not in left_out]
    chosen = [claim.name for claim in judged]
    # The nearest states come first: that holds the compiled machine to CPython.
    verdicts = InstanceCheck(spec, instance, chosen, context).look_ahead()
    sample = Sample()
    if not verdicts.claims and not verdicts.findings and judged:
        allowance = Allowance(context.project.settings.limits)
        sample = simulate(spec, instance, chosen, effort, allowance, context.workers)
        machine = Machine(spec, instance)
        if sample.ending:
            with verdicts.deciding(judged, machine):
                _show(machine, judged, sample.ending, verdicts, allowance)
        elif sample.stopped:
            verdicts.find("incomplete", f"{sample.stopped} after {sample.runs:,} runs", judged)
    outcomes: dict[str, SampledClaim] = {}
    for name in names:
        if name in left_out:
            outcomes[name] = SampledClaim(verdict="not checked", reason=left_out[name])
        elif (found := verdicts.claims.get(name)) is None:
            outcomes[name] = SampledClaim(verdict="sampled" if sample.runs else "not checked")
        else:
            outcomes[name] = _as_sampled(found)
    verdict = worst(it["verdict"] for it in (*verdicts.claims.values(), *verdicts.findings))
    return SampleResult(
        verdict=verdict if verdict != "pass" else "sampled" if sample.runs else "incomplete",
        spec=spec.key,
        instance=describe(spec, instance),
        runs=sample.runs,
        steps=sample.taken.total(),
        depth=effort.depth,
        seed=effort.seed,
        claims=outcomes,
        findings=verdicts.findings,
        counts={action.name: sample.taken[action.name] for action in spec.actions},
    )


def sample_for_run(
    spec: ir.Spec, instance: ir.Instance, names: Sequence[str], context: Context
) -> SamplingResult:
    sample = sample_instance(spec, instance, names, Effort(), context)
    return SamplingResult(
        verdict=worst([sample["verdict"]]), findings=sample["findings"], sample=sample
    )


def _why_not(spec: ir.Spec, instance: ir.Instance, claim: ir.Claim) -> str:
    if not isinstance(claim, _SAMPLED) or is_restricted(claim):
        return "random runs judge only what holds of every state or step"
    return why_not_here(spec, instance, claim)


def _as_sampled(found: ClaimResult) -> SampledClaim:
    outcome = SampledClaim(
        verdict="fail" if found["verdict"] == "fail" else "incomplete",
        reason=found.get("reason", ""),
    )
    if "trace" in found:
        outcome["trace"] = found["trace"]
    return outcome


def _show(
    machine: Machine,
    claims: list[ir.Claim],
    ending: Ending,
    verdicts: Verdicts,
    allowance: Allowance,
) -> None:
    claim = machine.spec.claim(ending.broken) if ending.broken else None

    def fault_in(trace: Trace) -> Fault | None:
        return fault_at(machine, claims, trace, {})

    def fails(trace: Trace) -> bool:
        if claim is None:
            return fault_in(trace) is not None
        try:
            return next(shown_for(machine, claim, trace), None) is not None
        except Fault:
            return False

    trace = shrink(machine, ending.start, ending.steps, fails, allowance)
    if trace is None:
        raise Disagreement(f"run {ending.run} fails in compiled code, and not in CPython")
    if claim is not None:
        verdicts.show(machine, claim, trace)
    elif fault := fault_in(trace):
        verdicts.raised(fault, claims, machine, trace)
