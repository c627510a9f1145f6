"""The work on one hand-written model, ready to be run or found in the cache."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from translator import ir
from translator.immutable import immutable
from translator.ir.instances import bind, describe
from xval.checks.assumptions import require_assumptions
from xval.checks.context import Context
from xval.compare.modules import ModuleCheck
from xval.compare.tla import CLAIMS, TlaComparison
from xval.project import cache
from xval.project.comparisons import ModelComparison
from xval.reports.results import ModelResult
from xval.reports.wording import counts


@immutable()
class ModelTask:
    work: Callable[[], ModelResult]
    inputs: cache.Inputs

    def answer(self, *, fresh: bool) -> ModelResult:
        stored: ModelResult | None = None if fresh else cache.recall(self.inputs)
        return stored or cache.compute(self.inputs, self.work)


def module_task(module: Path, context: Context) -> ModelTask:
    check, project = ModuleCheck(module, context), context.project
    return ModelTask(
        check.run, lambda: [*check.inputs(), project.settings.limits, *cache.tlc_identity(project)]
    )


def comparison_task(
    spec: ir.Spec,
    comparison: ModelComparison,
    context: Context,
    *,
    only: ir.Instance | None = None,
    fresh: bool,
) -> ModelTask:
    project = context.project
    instances = [replace(only, reduce=False)] if only else _instances(spec, comparison)
    described = [describe(spec, instance) for instance in instances]
    shared = [cache.spec_identity(project, spec), described, project.settings.limits]
    if comparison.is_lean:
        sources = {project.relative(path): path.read_bytes() for path in comparison.files()}
        work = partial(_compare_lean, spec, comparison.model, instances, context, fresh)
        return ModelTask(work, lambda: [*shared, sources, *cache.lean_identity()])
    tla = TlaComparison(spec, comparison, context)
    return ModelTask(
        partial(tla.run, instances), lambda: [*shared, *tla.inputs(), *cache.tlc_identity(project)]
    )


def _instances(spec: ir.Spec, comparison: ModelComparison) -> list[ir.Instance]:
    """A hand-written model has no reduction."""
    try:
        instances = [bind(spec.parameters, values) for values in comparison.instances]
    except ValueError as error:
        raise comparison.mistake(f"in an instance, {error}") from None
    instances = instances or [it for it in spec.instances if not (it.reduce or it.deep)]
    if not instances and spec.parameters:
        raise comparison.mistake(f"{spec.name} lists no unreduced instance, so give one")
    for instance in instances:
        require_assumptions(spec, instance)
    return instances or [bind((), {})]


def _compare_lean(
    spec: ir.Spec, adapter: Path, instances: list[ir.Instance], context: Context, fresh: bool
) -> ModelResult:
    from xval.compare.lean import compare_lean

    compared = compare_lean(spec, adapter, instances, context.project.settings, fresh=fresh)
    return ModelResult(
        verdict=compared["verdict"],
        findings=compared["findings"],
        model=context.project.relative(adapter),
        spec=spec.key,
        held=[
            f"{CLAIMS['same']} on {graph['instance']}: "
            + counts(graph["states"], graph["transitions"])
            for graph in compared["graphs"]
        ],
        notes=compared["notes"],
    )
