"""The ladder of scopes on which lemmas must be inductive, and instances of those sizes."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from random import Random

from translator import ir
from xval.prove.search.circuit import TooLarge
from xval.prove.search.scopes import Scope, counts_of
from xval.prove.search.sorts import Sorts
from xval.prove.search.system import System

ROOMY = {1: 20_000, 2: 5_000, 3: 900, 4: 350, 5: 120}
"""By size, how many unknowns a scope may have in which every dimension is of that size."""
LARGEST = 1_500
"""The same, for a scope that is larger than the last such one in one dimension."""


def ladder(spec: ir.Spec, sorts: Sorts, check: Callable[[], None]) -> list[System]:
    """Smaller ones first. Those whose parameters cannot meet the assumptions are left out."""

    def build(scope: Scope, room: int) -> System | None:
        with suppress(TooLarge):
            system = System(spec, sorts, scope, check)
            if system.size <= room:
                return system
        return None

    found = [System(spec, sorts, Scope.uniform(spec, 1), check)]
    for size in (2, 3, 4, 5):
        system = build(Scope.uniform(spec, size), ROOMY[size])
        if system is None:
            break
        found.append(system)
    last = found[-1]
    scopes = list(last.scope.grown()) if len(found) < 4 else []
    for instance in spec.instances:
        counts = counts_of(spec, dict(instance.values))
        if any(count > last.scope.top + 1 for _, count in counts):
            scopes.append(replace(last.scope, counts=counts))
    larger = filter(
        None, (build(scope, max(LARGEST, 2 * last.size)) for scope in dict.fromkeys(scopes))
    )
    found += sorted((it for it in larger if it.size != last.size), key=lambda it: it.size)
    return [system for system in found if system.solver.satisfiable([system.assumed])]


def instances(system: System, count: int) -> Iterator[ir.Instance]:
    """With parameters that meet the assumptions, and are otherwise random."""
    random, solver = Random(0), system.solver
    for _ in range(count):
        unknowns = [literals for literals in system.parameter_alternatives if literals]
        granted = [system.assumed]
        for literals in random.sample(unknowns, len(unknowns)):
            # A negative number, which comes last, or an empty set tends to allow few steps.
            wish = random.choice([*literals, *literals[1:-1], *literals[len(literals) // 2 :][:1]])
            if solver.satisfiable([*granted, wish]):
                granted.append(wish)
        if solver.satisfiable(granted):
            yield system.instance(solver.model())
