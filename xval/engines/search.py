"""Explores an instance with the Python engine or the explorer, and judges claims on its graph.

Every function here may be called from several threads at once, and raises `Incomplete` if it is
interrupted. `on_progress` gets the number of states found so far, a few times a second.
"""

import time
from collections.abc import Callable, Collection
from dataclasses import replace

from translator import ir
from xval.engines.graph.allowance import Allowance, Stop
from xval.engines.graph.analysis import analyze, trace_of
from xval.engines.graph.findings import Engine, LabelledGraph, Survey, Validation
from xval.engines.graph.graph import Graph
from xval.engines.graph.growth import grows_forever
from xval.engines.graph.watchlist import Watchlist, watchlist_for
from xval.engines.selection import is_existential
from xval.engines.symmetry.group import Symmetry, find_symmetry
from xval.engines.traces import Trace
from xval.system.limits import Limits

PATIENCE_SECONDS = 12
"""After this long, a search that seems to have no end is stopped, unless a limit was chosen."""
GUARD_SECONDS = 0.02
GUARD_SHARE = 0.04
"""The guard may take those seconds, and this share of the time that the search took."""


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
    graph = _graph(spec, instance, watchlist_for(spec, claims), engine, allowance, threads)
    return analyze(graph.search(), claims)


def guarded_survey(
    spec: ir.Spec,
    instance: ir.Instance,
    claims: Collection[str],
    *,
    engine: Engine,
    limits: Limits,
    threads: int = 2,
    on_progress: Callable[[int], None] | None = None,
    on_trace: Callable[[ir.Claim, Trace], None] = lambda claim, trace: None,
    guard_seconds: float = GUARD_SECONDS,
    is_sample: bool = False,
) -> Survey:
    """A survey that a pass may rest on. It ends early once every claim has a trace.

    The compiled machine is held to CPython, a reduction is tried one step beyond each reduced
    state, and claims that were never judged are named. `on_trace` hears of each counterexample to
    safety as soon as it is found. With `is_sample`, the nearest `limits.states` will do.
    """
    started = time.monotonic()
    allowance = Allowance(limits, on_progress)
    watchlist = watchlist_for(spec, claims)
    symmetry, notes = _symmetry(spec, instance, watchlist, engine)
    graph = _graph(spec, instance, watchlist, engine, allowance, threads, symmetry)
    open_claims = [spec.claim(name) for name in claims]

    def hear_news() -> bool:
        decided = graph.watchlist.notable.intersection(graph.sightings)
        for claim in [it for it in open_claims if it.name in decided]:
            open_claims.remove(claim)
            if not is_existential(claim):
                on_trace(claim, trace_of(graph, claim))
        if (
            limits.is_default
            and time.monotonic() - started > PATIENCE_SECONDS
            and grows_forever(graph)
        ):
            raise Stop("the search seems to have no end, and was stopped")
        return bool(open_claims) or not claims

    found = replace(analyze(graph.search(hear_news), claims), symmetry=notes)
    is_wanted_part = is_sample and graph.stopped == allowance.too_many_states
    if not (found.complete or is_wanted_part) or (claims and not open_claims):
        return found
    try:
        return _guard(
            graph, found, engine, guard_seconds + GUARD_SHARE * (time.monotonic() - started)
        )
    except Stop as stop:
        return replace(found, stopped=found.stopped or f"{stop} while its result was tested")


def _symmetry(
    spec: ir.Spec, instance: ir.Instance, watchlist: Watchlist, engine: Engine
) -> tuple[Symmetry | None, list[str]]:
    """The symmetry that the search may use, if any, and sentences that say why."""
    if engine == "python":
        return None, ["The python engine uses no symmetry."]
    if watchlist.keep:
        return None, [
            "Progress claims follow each node over time, so no symmetry is used; try --safety."
        ]
    optional = (
        spec.constraint,
        spec.proper_end if watchlist.stuck else None,
        spec.reduction if instance.reduce else None,
    )
    used = [spec.initial, *spec.actions, *watchlist.watched, *filter(None, optional)]
    found = find_symmetry(spec, instance, used)
    if (count := len(found.renumberings)) == 1:
        return None, [*found.notes, "No symmetry is used."]
    return found, [*found.notes, f"Each stored state stands for up to {count}."]


def _guard(graph: Graph, found: Survey, engine: Engine, seconds: float) -> Survey:
    empty = [claim.name for claim in graph.watchlist.quantified if not graph.has_choices(claim)]
    found = replace(found, guarded=True, never_judged=frozenset(empty))
    if engine != "python":
        from xval.engines.guard import find_mismatch

        found = replace(found, mismatch=find_mismatch(graph, seconds))
    if graph.instance.reduce and not found.mismatch:
        from xval.engines.graph.reduction import problem_one_step_beyond

        found = replace(found, reduction_problem=problem_one_step_beyond(graph))
    return found


def validate_reduction(
    spec: ir.Spec,
    instance: ir.Instance,
    claims: Collection[str],
    *,
    engine: Engine,
    limits: Limits,
    threads: int = 2,
) -> Validation:
    """Try the reduction on an unreduced instance, or on as much of it as `limits.states` allows.

    Contracts are compared if one of the claims is temporal.
    """
    from xval.engines.graph.reduction import validate

    assert spec.reduction is not None and not instance.reduce
    watchlist = replace(watchlist_for(spec, claims), keep=True, validates=True)
    return validate(_graph(spec, instance, watchlist, engine, Allowance(limits), threads).search())


def sample_unreduced(
    spec: ir.Spec,
    instance: ir.Instance,
    kept: Collection[str],
    others: Collection[str],
    *,
    engine: Engine,
    limits: Limits,
    threads: int = 2,
) -> Validation:
    """Try the reduction, and the claims, on the nearest states and long walks of an instance.

    The reduction is to keep the claims in `kept`. The `others` are only looked at.
    """
    from xval.engines.graph.reduction import validate_sample

    watchlist = replace(watchlist_for(spec, [*kept, *others]), keep=False, validates=True)
    nearest = _graph(spec, instance, watchlist, engine, Allowance(limits), threads).search()
    return validate_sample(nearest, replace(watchlist_for(spec, kept), validates=True))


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

    watchlist = replace(watchlist_for(spec, predicates), keep=True)
    return export(_graph(spec, instance, watchlist, engine, Allowance(limits), threads).search())


def _graph(
    spec: ir.Spec,
    instance: ir.Instance,
    watchlist: Watchlist,
    engine: Engine,
    allowance: Allowance,
    threads: int,
    symmetry: Symmetry | None = None,
) -> Graph:
    if engine == "python":
        from xval.engines.interpreted import InterpretedGraph

        return InterpretedGraph(spec, instance, watchlist, allowance)
    from xval.engines.explorer.driver import CompiledGraph

    return CompiledGraph(spec, instance, watchlist, allowance, threads, symmetry=symmetry)
