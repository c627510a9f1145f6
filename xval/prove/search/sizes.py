"""The ladder of scopes on which lemmas must be inductive, and instances of those sizes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from random import Random

from translator import ir
from translator.ir import build
from translator.ir.datatypes import INT
from translator.ir.traversal import all_expressions, children
from translator.lean.data import nonempty_kinds
from xval.prove.search.circuit import TooLarge
from xval.prove.search.scopes import Scope, counts_of
from xval.prove.search.sorts import Sorts
from xval.prove.search.system import System

ROOMY = {2: 5_000, 3: 900, 4: 350, 5: 120}
"""By size, how many unknowns a scope may have in which every dimension is of that size."""
LARGEST = 1_500
"""The same, for a scope that is larger than the last such one in one dimension."""
INSTANCES_BY_SIZE = {1: 3, 2: 5, 3: 8, 4: 5}
MOST_NODES = 7
HIGH_BOUND = 7


def ladder(spec: ir.Spec, sorts: Sorts, check: Callable[[], None]) -> list[System]:
    """Smaller ones first. Those whose parameters cannot meet the assumptions are left out."""

    def within(scope: Scope, room: int) -> System | None:
        with suppress(TooLarge):
            system = System(spec, sorts, scope, check)
            if system.size <= room:
                return system
        return None

    found = [System(spec, sorts, Scope.uniform(spec, 1), check)]
    for size, room in ROOMY.items():
        if (system := within(Scope.uniform(spec, size), room)) is None:
            break
        found.append(system)
    last = found[-1]
    room = max(LARGEST, 2 * last.size)
    larger = filter(
        None, (within(scope, room) for scope in dict.fromkeys(_beyond(spec, last.scope)))
    )
    for system in sorted(larger, key=lambda it: it.size):
        if all((it.size, it.scope.counts) != (system.size, system.scope.counts) for it in found):
            found.append(system)
    # A theorem is also about no nodes of a kind, unless the spec may need a default one.
    for kind in (it.counts for it in spec.parameters if it.counts):
        empty = within(found[0].scope.with_count(kind.count, 0), room)
        if kind not in nonempty_kinds(spec) and empty and all(empty.unknowns.alternatives):
            found.append(empty)
    return [system for system in found if system.solver.satisfiable([system.assumed])]


def _beyond(spec: ir.Spec, last: Scope) -> Iterator[Scope]:
    """Scopes that are larger than the last uniform one in some dimension."""
    if last.top < 4:
        yield from last.grown()
    for instance in spec.instances:
        counts = counts_of(spec, dict(instance.values))
        if any(last.top + 1 < count <= MOST_NODES for _, count in counts):
            yield replace(last, counts=counts)
    # Among three nodes any two are a majority, and among six no more than one is below a third.
    small = replace(Scope.uniform(spec, 2), top=min(3, last.top))
    sizes = (it for it in all_expressions(spec) if isinstance(it, ir.Op) and it.op == "size")
    counted = {size.args[0].type.parts()[0] for size in sizes}
    has_thirds = any(
        getattr(it, "op", "") in ("mul", "div") and build.integer(3) in children(it)
        for it in all_expressions(spec)
    )
    for parameter in spec.parameters:
        if parameter.counts in counted:
            if last.top < 5:
                yield small.with_count(parameter.name, 5)
            if has_thirds and last.top > 3:
                yield small.with_count(parameter.name, MOST_NODES)


def instances(spec: ir.Spec, sorts: Sorts, systems: Sequence[System]) -> list[ir.Instance]:
    """To sample: the listed ones that are small, and some of each size. A repeat adds weight."""
    listed = [ir.Instance(instance.values) for instance in spec.instances]
    small = [
        it for it in listed if all(n <= MOST_NODES for _, n in counts_of(spec, dict(it.values)))
    ]
    made = (_random_instances(it, INSTANCES_BY_SIZE.get(it.scope.top, 3)) for it in systems)
    found = [*small, *chain.from_iterable(made)]
    # Where a parameter bounds some numbers, much is true only because the bound is low.
    if any(INT in parameter.type.walk() and not parameter.counts for parameter in spec.parameters):
        for system in (it for it in systems if it.scope.top > 1):
            scope = replace(system.scope, top=HIGH_BOUND)
            found += _random_instances(System(spec, sorts, scope, system.check), 5)
    return found


def larger_too(
    spec: ir.Spec, sorts: Sorts, known: Sequence[ir.Instance], check: Callable[[], None]
) -> list[ir.Instance]:
    """To explore: some of the known instances, and some that are larger than the ladder goes."""
    found = list(dict.fromkeys(known))[::2]
    for size in (6, 8):
        with suppress(TooLarge):
            found += _random_instances(System(spec, sorts, Scope.uniform(spec, size), check), 2)
    return list(dict.fromkeys(found))


def _random_instances(system: System, count: int) -> Iterator[ir.Instance]:
    """With parameters that meet the assumptions, and are otherwise random."""
    random, solver = Random(0), system.solver
    for _ in range(count):
        unknowns = [literals for literals in system.parameter_alternatives if literals]
        granted = [system.assumed]
        for literals in random.sample(unknowns, len(unknowns)):
            # A negative number, which comes last, or a small one tends to allow few steps.
            wish = random.choice([*literals, *literals[1:-1], *literals[3:-2]])
            if solver.satisfiable([*granted, wish]):
                granted.append(wish)
        if solver.satisfiable(granted):
            yield system.instance(solver.model())
