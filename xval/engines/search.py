"""Explores an instance with the Python engine or the explorer, and judges claims on its graph.

Every function here may be called from several threads at once, and raises `Incomplete` if it is
interrupted. `on_progress` gets the number of states found so far, a few times a second.
"""

from collections.abc import Callable, Collection
from dataclasses import replace

from translator import ir
from xval.engines.graph.allowance import Allowance
from xval.engines.graph.analysis import analyze
from xval.engines.graph.findings import Engine, LabelledGraph, Survey, Validation
from xval.engines.graph.graph import Graph
from xval.engines.graph.plan import Plan, plan_for
from xval.system.limits import Limits


def survey(
    spec: ir.Spec,
    instance: ir.Instance,
    claims: Collection[str],
    *,
    engine: Engine,
    limits: Limits,
    threads: int = 2,
    on_progress: Callable[[int], None] | None = None,
) -> Survey:
    allowance = Allowance(limits, on_progress)
    graph = _search(spec, instance, plan_for(spec, claims), engine, allowance, threads)
    return analyze(graph, claims)


def validate_reduction(
    spec: ir.Spec,
    instance: ir.Instance,
    claims: Collection[str],
    *,
    engine: Engine,
    limits: Limits,
    threads: int = 2,
    on_progress: Callable[[int], None] | None = None,
) -> Validation:
    """Try the reduction on an unreduced instance, or on as much of it as `limits.states` allows.

    Contracts are compared if one of the claims is temporal.
    """
    from xval.engines.graph.reduction import validate

    assert spec.reduction is not None and not instance.reduce
    plan = replace(plan_for(spec, claims), keep=True, validates=True)
    return validate(_search(spec, instance, plan, engine, Allowance(limits, on_progress), threads))


def labelled_graph(
    spec: ir.Spec,
    instance: ir.Instance,
    predicates: Collection[str] = (),
    *,
    engine: Engine,
    limits: Limits,
    threads: int = 2,
) -> LabelledGraph:
    """The graph, with the engine's own values of the named claims and conditions."""
    from xval.engines.graph.labelled import export

    plan = replace(plan_for(spec, predicates), keep=True)
    return export(_search(spec, instance, plan, engine, Allowance(limits), threads))


def _search(
    spec: ir.Spec,
    instance: ir.Instance,
    plan: Plan,
    engine: Engine,
    allowance: Allowance,
    threads: int,
) -> Graph:
    if engine == "python":
        from xval.engines.interpreted import InterpretedGraph

        return InterpretedGraph(spec, instance, plan, allowance).search()
    from xval.engines.explorer.driver import CompiledGraph

    return CompiledGraph(spec, instance, plan, allowance, threads).search()
