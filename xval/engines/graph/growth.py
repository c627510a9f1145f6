"""Which variables keep growing in a search that does not end."""

from collections.abc import Iterator
from dataclasses import is_dataclass

from translator.ir.values import Value
from xval.engines.graph.graph import Graph
from xval.system.plurals import counted

SAMPLES = 64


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
    """The reason, how far the search got, and the variables that were larger at its end."""
    states, steps = counted(graph.size, "state"), counted(graph.transitions, "transition")
    text = f"{reason} after {states} and {steps}"
    if graph.expanded == graph.size or graph.size < 2:
        return text
    early, late = _extents(graph, graph.size // 8), _extents(graph, graph.size - 1)
    growth = {
        variable.name: after / before
        for variable, before, after in zip(graph.spec.variables, early, late, strict=True)
        if after > before
    }
    names = sorted(growth, key=lambda name: -growth[name])
    return f"{text}; {', '.join(names)} kept growing" if names else text


def _extents(graph: Graph, last: int) -> list[int]:
    """For each variable, its greatest extent in a sample of the states up to `last`."""
    states = map(graph.state, range(last, -1, -(last // SAMPLES + 1)))
    return [max(map(extent, set(column))) for column in zip(*states, strict=True)]
