"""A reduction is tried on unreduced instances before any result under it counts."""

from collections.abc import Collection
from dataclasses import replace

from translator import ir
from translator.errors import SpecError
from translator.ir.instances import vary
from xval.checks.assumptions import require_assumptions
from xval.checks.context import Context
from xval.engines import search, trace_view
from xval.engines.graph.findings import Engine, ReductionProblem
from xval.reports.results import Finding

# A broken spec can be infinite even with a budget, and its states ever slower to expand.
MOST_STATES = 30_000


def validate(
    spec: ir.Spec, instance: ir.Instance, claims: Collection[str], engine: Engine, context: Context
) -> str | Finding:
    """How far the reduction was validated, or what is wrong with it."""
    reduction = spec.reduction
    assert reduction is not None
    limits = context.project.settings.limits
    limits = replace(limits, states=min(limits.states, MOST_STATES))
    extents = []
    for changes in reduction.validate:
        try:
            unreduced = vary(spec, instance, changes)
        except ValueError as error:
            raise SpecError(reduction.location, f"validate: {error}") from None
        require_assumptions(spec, unreduced)
        found = search.validate_reduction(
            spec, unreduced, claims, engine=engine, limits=limits, threads=context.workers
        )
        setting = " ".join(f"{name}={value}" for name, value in changes.items()) or "no change"
        if found.problem:
            message = f"the reduction {reduction.name} is wrong with {setting}: "
            trace = trace_view.view(spec, unreduced, found.problem.trace)
            return context.finding(
                "fail", message + _explain(spec, found.problem), reduction.location, trace
            )
        if found.fault:
            message = f"with {setting} and no reduction, the spec raises an exception"
            trace = trace_view.view(spec, unreduced, found.fault)
            return context.finding("fail", message, reduction.location, trace)
        if not found.complete and not found.states:
            message = f"the reduction could not be validated with {setting}: {found.stopped}"
            return context.finding("incomplete", message, reduction.location)
        extents.append(
            setting if found.complete else f"{setting} (its first {found.states:,} states)"
        )
    return f"validated with {' and with '.join(extents)}; beyond that it is an assumption"


def _explain(spec: ir.Spec, problem: ReductionProblem) -> str:
    states = {"the state": problem.state, f"its {problem.other_is}": problem.other}
    lines = [problem.message]
    for title, state in states.items():
        if state is not None:
            values = trace_view.state_text(spec, state).items()
            lines += [f"{title}:", *(f"  {name} = {value}" for name, value in values)]
    return "\n".join(lines)
