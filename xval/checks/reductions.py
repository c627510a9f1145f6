"""A reduction is tried on unreduced instances before any result under it counts."""

from collections.abc import Sequence
from dataclasses import replace

from translator import ir
from translator.errors import SpecError
from translator.ir.instances import vary
from xval.checks.assumptions import require_assumptions
from xval.checks.context import Context
from xval.checks.verdicts import Verdicts, view
from xval.engines import search, trace_view
from xval.engines.cpython import Machine
from xval.engines.graph.findings import ReductionProblem, Validation
from xval.engines.replay import fault_at
from xval.engines.selection import is_existential, is_restricted
from xval.reports.results import Finding

# A broken spec can be infinite even with a budget, and its states ever slower to expand.
MOST_STATES = 30_000
NEAREST_STATES = 5_000


def validate(
    reduced: Machine,
    claims: Sequence[ir.Claim],
    left_out: Sequence[ir.Claim],
    verdicts: Verdicts,
    context: Context,
) -> str:
    """How far the reduction was validated, or nothing if it did not pass.

    `left_out` are the claims that it does not keep. A run of the unreduced instance that breaks
    one of them, or one of the others, is a counterexample like any other.
    """
    spec, limits = reduced.spec, context.project.settings.limits
    assert spec.reduction is not None
    names = [claim.name for claim in claims]
    others = [
        claim
        for claim in left_out
        if isinstance(claim, ir.Invariant | ir.StepProperty) and not is_restricted(claim)
    ]
    unreduced = Machine(spec, replace(reduced.instance, reduce=False))
    sampled = search.sample_unreduced(
        spec,
        unreduced.instance,
        names,
        [claim.name for claim in others],
        engine=context.searcher,
        limits=replace(limits, states=min(limits.states, NEAREST_STATES)),
        threads=context.workers,
    )
    for claim in (*claims, *others):
        if claim.name in sampled.traces and not is_existential(claim):
            with verdicts.deciding([claim], unreduced):
                verdicts.show(unreduced, claim, sampled.traces[claim.name])
    if sampled.fault and (fault := fault_at(unreduced, [*claims, *others], sampled.fault, {})):
        verdicts.raised(fault, list(claims), unreduced, sampled.fault)
        return ""
    settings = []
    for changes in spec.reduction.validate:
        try:
            varied = Machine(spec, vary(spec, reduced.instance, changes))
        except ValueError as error:
            raise SpecError(spec.reduction.location, f"validate: {error}") from None
        require_assumptions(spec, varied.instance)
        found = search.validate_reduction(
            spec,
            varied.instance,
            names,
            engine=context.searcher,
            limits=replace(limits, states=min(limits.states, MOST_STATES)),
            threads=context.workers,
        )
        setting = " ".join(f"{name}={value}" for name, value in changes.items()) or "no change"
        if finding := _obstacle(varied, found, f"with {setting}", context):
            verdicts.add(finding, ())
            return ""
        settings.append(
            setting if found.complete else f"{setting} (its first {found.states:,} states)"
        )
    if finding := _obstacle(unreduced, sampled, "on the unreduced instance", context):
        verdicts.add(finding, ())
        return ""
    return (
        f"validated with {' and with '.join(settings)}, on a sample of the unreduced instance, "
        "and one step beyond each reduced state; further out it is an assumption"
    )


def _obstacle(machine: Machine, found: Validation, where: str, context: Context) -> Finding | None:
    reduction = machine.spec.reduction
    assert reduction is not None
    if found.problem:
        return finding_for(machine, found.problem, where, context)
    if found.fault:
        message = f"{where} and with no reduction, the spec raises an exception"
        return context.finding("fail", message, reduction.location, view(machine, found.fault))
    if not found.complete and not found.states:
        message = f"the reduction could not be validated {where}: {found.stopped}"
        return context.finding("incomplete", message, reduction.location)
    return None


def finding_for(
    machine: Machine, problem: ReductionProblem, where: str, context: Context
) -> Finding:
    spec = machine.spec
    assert spec.reduction is not None
    lines = [f"the reduction {spec.reduction.name} is wrong {where}: {problem.message}"]
    for title, state in (("the state", problem.state), (f"its {problem.other_is}", problem.other)):
        if state is not None:
            values = trace_view.state_text(spec, state).items()
            lines += [f"{title}:", *(f"  {name} = {value}" for name, value in values)]
    trace = view(machine, problem.trace)
    return context.finding("fail", "\n".join(lines), spec.reduction.location, trace)
