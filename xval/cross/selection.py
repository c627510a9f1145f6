"""Which instances are compared, and how much of each. Only counts of states decide."""

from collections.abc import Collection, Mapping

from translator import ir
from translator.immutable import immutable
from translator.ir.instances import vary
from translator.tla.stored import node_count

SEVERAL_NODES = 3


@immutable()
class Effort:
    """All in states."""

    small: int
    """For all the instances of one sort, reduced or not, together."""
    whole: int
    """For one graph in CPython, TLC and the explorer."""
    lean: int
    """For one graph in Lean."""
    walked: int
    """For a sample of a larger graph, taken on random walks."""


USUAL = Effort(small=3_000, whole=30_000, lean=500, walked=300)
DEEP = Effort(small=50_000, whole=300_000, lean=5_000, walked=5_000)


def candidates(spec: ir.Spec, *, deep: bool) -> list[ir.Instance]:
    """Lean has no reduction, so reduced instances alone are joined by those that validate it."""
    found = [it for it in spec.instances if deep or not it.deep]
    if spec.reduction and all(it.reduce for it in found):
        found += [vary(spec, it, spec.reduction.validate[0]) for it in found]
    return list(dict.fromkeys(found))


def choose(spec: ir.Spec, sizes: Mapping[ir.Instance, int], effort: Effort) -> list[ir.Instance]:
    """Of each sort, the smallest and as many more as fit; and the smallest with several nodes."""
    chosen = []
    for reduced in (False, True):
        ordered = sorted((it for it in sizes if it.reduce == reduced), key=sizes.__getitem__)
        total, fitting = 0, ordered[:1]
        for instance in ordered:
            total += sizes[instance]
            if total <= effort.small:
                fitting.append(instance)
        if reduced:
            # Each costs a JVM, and the largest holds most of what the others would show.
            chosen += fitting[-1:]
        else:
            chosen += [
                *fitting,
                *[it for it in ordered if node_count(spec, it) >= SEVERAL_NODES][:1],
            ]
    if not any(node_count(spec, it) >= SEVERAL_NODES for it in chosen):
        several = [it for it in sizes if node_count(spec, it) >= SEVERAL_NODES]
        chosen += sorted(several, key=sizes.__getitem__)[:1]
    return list(dict.fromkeys(chosen))


def largest_left_out(
    sizes: Mapping[ir.Instance, int], chosen: Collection[ir.Instance]
) -> ir.Instance | None:
    """Of two that are as large, the one listed later."""
    others = [instance for instance in sizes if instance not in chosen and not instance.reduce]
    return max(reversed(others), key=sizes.__getitem__, default=None)
