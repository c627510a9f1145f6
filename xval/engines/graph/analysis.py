"""From a graph to the verdicts on its claims."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from translator import ir
from xval.engines.graph.allowance import Stop
from xval.engines.graph.findings import Survey
from xval.engines.graph.graph import Faulted, Graph
from xval.engines.graph.growth import describe_stop
from xval.engines.traces import Arguments, Trace


def analyze(graph: Graph, claims: Collection[str]) -> Survey:
    traces = dict(safety_traces(graph))
    survey = Survey(
        graph.size + graph.unstored - graph.outside,
        graph.initial,
        graph.transitions,
        stopped=graph.stopped and describe_stop(graph, graph.stopped),
        is_bounded=graph.outside > 0,
        settled=graph.expanded < graph.size and not graph.stopped and graph.fault is None,
        fault=None if graph.fault is None else graph.trace_to(graph.fault),
        traces=traces,
        tallies={name: count for name, count in graph.tallies.items() if count},
        fired=frozenset(it.name for it in graph.spec.actions if graph.tallies.get(it.name)),
        premises_reached=frozenset(it.name for it in graph.watchlist.progress).intersection(
            graph.sightings
        ),
    )
    if not (graph.watchlist.keep and survey.complete):
        return survey
    from xval.engines.graph.liveness import Liveness

    liveness = Liveness(graph)
    survey = replace(survey, acyclic=liveness.is_acyclic(), ranges=_ranges(graph))
    contracts, judgements = graph.spec.contracts, {}
    try:
        for claim in graph.spec.claims:
            if isinstance(claim, ir.Progress) and claim.name in claims:
                judgement = judgements[claim.name] = liveness.judge(claim, contracts)
            elif isinstance(claim, ir.Needs) and claim.name in claims:
                others = [contract for contract in contracts if contract != claim.contract]
                judgement = liveness.judge(claim.claim, others)
            else:
                continue
            if judgement.lasso is not None:
                traces[claim.name] = judgement.lasso
        if ir.ContractsCanBeMet.name in claims and (doomed := liveness.doomed()):
            traces[ir.ContractsCanBeMet.name] = doomed
    except Stop as stop:
        return replace(survey, stopped=describe_stop(graph, str(stop)))
    except Faulted as faulted:
        return replace(survey, fault=graph.trace_to(faulted.state))
    return replace(
        survey,
        cut_off=frozenset(name for name, it in judgements.items() if it.is_cut_off),
        restated={name: it.restates for name, it in judgements.items() if it.restates},
    )


def safety_traces(graph: Graph) -> Iterator[tuple[str, Trace]]:
    """A shortest trace for each claim that a mark has decided."""
    notable = graph.watchlist.notable
    for claim in graph.spec.all_claims:
        if claim.name in notable and claim.name in graph.sightings:
            yield claim.name, trace_of(graph, claim)


def trace_of(graph: Graph, claim: ir.Claim) -> Trace:
    sighting = graph.sightings[claim.name]
    trace = graph.trace_to(sighting.state)
    if isinstance(claim, ir.StepProperty):
        states = (trace.states[-1], graph.after(sighting))
        trace = trace.then(Trace(states, graph.label(sighting.label).args))
    return graph.for_reading(trace)


def _ranges(graph: Graph) -> dict[str, frozenset[Arguments]]:
    watchlist = graph.watchlist
    conditions = [it for it in watchlist.watched if isinstance(it, ir.Condition)]
    live: dict[str, list[Arguments]] = {
        it.name: [] for it in (*watchlist.progress, *conditions, *watchlist.fair)
    }
    for name, args in map(graph.label, graph.marking_labels()):
        if name in live:
            live[name].append(args)
    return {name: frozenset(found) for name, found in live.items()}
