"""The small searches that some stored TLA+ models need: TLC wants constant ranges in fairness."""

from itertools import islice

from translator import ir, tla
from translator.tla.stored import Searched, by_size, claims_to_search, node_count
from xval.system.limits import Limits

MOST_INSTANCES = 4
MOST_STATES = 3_000


def tla_files(spec: ir.Spec) -> dict[str, str]:
    return tla.spec_files(spec, _search(spec))


def _search(spec: ir.Spec) -> Searched:
    """For each claim, the smallest instance that exercises it, of several nodes if possible."""
    waiting = claims_to_search(spec)
    if not waiting:
        return {}
    from xval.engines.cpython import Fault
    from xval.engines.search import survey

    searched = {}
    unreduced = (instance for instance in by_size(spec) if not instance.reduce)
    ordered = sorted(unreduced, key=lambda instance: node_count(spec, instance) < 2)
    for instance in islice(ordered, MOST_INSTANCES):
        try:
            found = survey(spec, instance, waiting, engine="python", limits=Limits(MOST_STATES))
        except Fault:
            continue  # `xval run` reports it.
        if found.stopped or found.fault:
            continue
        for name in waiting:
            is_need = isinstance(spec.claim(name), ir.Needs)
            if name in (found.traces if is_need else found.premises_reached):
                searched[name] = instance, tla.Shape(found.acyclic, found.ranges)
        if not (waiting := [name for name in waiting if name not in searched]):
            break
    return searched
