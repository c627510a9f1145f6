"""Which variables keep growing in a search that does not end."""

from collections.abc import Iterator
from dataclasses import is_dataclass

from translator import ir
from translator.ir.traversal import all_expressions
from translator.ir.values import Value
from xval.engines.graph.graph import Graph
from xval.system.plurals import counted

SAMPLES = 64
DEEP = 200
PARTS_FOR_EACH = 20
"""A number in a spec may bound a collection whose items have about this many parts in all."""


def atoms(value: Value) -> Iterator[Value]:
    """The value, and everything inside it."""
    yield value
    if isinstance(value, tuple | frozenset):
        for part in value:
            yield from atoms(part)
    elif is_dataclass(value):
        for name in value.__dataclass_fields__:
            yield from atoms(getattr(value, name))


def extent(value: Value) -> int:
    """Grows with the number of a value's parts and with its largest integer."""
    parts = list(atoms(value))
    return len(parts) + max((abs(it) for it in parts if type(it) is int), default=0)


def describe_stop(graph: Graph, reason: str) -> str:
    """The reason, how far the search got, what was larger at its end, and what to try."""
    states = counted(graph.size + graph.unstored, "state")
    text = f"{reason} after {states} and {counted(graph.transitions, 'transition')}"
    if graph.expanded == graph.size or graph.size < 2:
        return text
    if names := list(_growth(graph)):
        text += f"; {', '.join(names)} kept growing"
    if graph.source is None and (depth := graph.depth_of(graph.expanded)):
        text += f"\nEvery run of up to {counted(depth - 1, 'step')} was covered."
    return f"{text}\n{_advice(graph)}"


def _advice(graph: Graph) -> str:
    remedies = ["a smaller instance", "higher limits", "random runs, with `xval simulate`"]
    if graph.spec.constraint is None:
        remedies.insert(0, "a @constraint on what grows")
    if graph.spec.reduction and not graph.instance.reduce:
        remedies.insert(0, "--reduce")
    return f"Try {', '.join(remedies[:-1])}, or {remedies[-1]}."


def grows_forever(graph: Graph) -> bool:
    """A guess: after a deep search, something still grows, past every number in the spec."""
    if graph.expanded == graph.size or graph.depth_of(graph.expanded) < DEEP:
        return False
    values = [value for _, value in graph.instance.values]
    values += (it.value for it in all_expressions(graph.spec) if isinstance(it, ir.Const))
    largest = max((abs(atom) for atom in atoms(tuple(values)) if type(atom) is int), default=0)
    return any(size > max(DEEP, largest * PARTS_FOR_EACH) for size in _growth(graph).values())


def _growth(graph: Graph) -> dict[str, int]:
    """The extent of each variable that was larger at the end, the fastest growing first."""
    early, late = _extents(graph, graph.size // 8), _extents(graph, graph.size - 1)
    grown = [
        (after / before, variable.name, after)
        for variable, before, after in zip(graph.spec.variables, early, late, strict=True)
        if after > before
    ]
    return {name: size for _, name, size in sorted(grown, key=lambda it: -it[0])}


def _extents(graph: Graph, last: int) -> list[int]:
    """For each variable, its greatest extent in a sample of the states up to `last`."""
    states = map(graph.state, range(last, -1, -(last // SAMPLES + 1)))
    return [max(map(extent, set(column))) for column in zip(*states, strict=True)]
