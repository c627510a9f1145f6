"""Instances: a value for each parameter of a spec."""

from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import MISSING
from typing import Any

from translator import ir
from translator.ir.datatypes import TableType
from translator.ir.values import admit, show, thawer


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or all of them."""
    import difflib

    names = list(known)
    close = difflib.get_close_matches(name, names, n=1)
    return f"Did you mean {close[0]}?" if close else f"Choose from: {', '.join(names) or 'none'}."


def bind(
    parameters: Sequence[ir.Parameter],
    given: Mapping[str, object],
    *,
    reduce: bool = False,
    deep: bool = False,
) -> ir.Instance:
    """Check the given values and fill in the rest. Raises ValueError.

    A number of nodes that is not given is that of the entries in a per-node parameter, though one
    default does not overrule another.
    """
    names = [parameter.name for parameter in parameters]
    for name in given:
        if name not in names:
            raise ValueError(f"there is no parameter {name}. {suggestion(name, names)}")
    values = {it.name: given.get(it.name, it.default) for it in parameters}
    for parameter in parameters:
        table = values[parameter.name]
        if isinstance(parameter.type, TableType) and isinstance(table, Sized):
            count = parameter.type.key.count
            if parameter.name in given or values[count] is MISSING:
                values[count] = given.get(count, len(table))
    counts: dict[str, int] = {}
    frozen = {}
    for parameter in sorted(parameters, key=lambda candidate: candidate.counts is None):
        name = parameter.name
        if values[name] is MISSING:
            raise ValueError(f"the parameter {name} needs a value")
        try:
            frozen[name] = admit(values[name], parameter.type, counts)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
        if parameter.counts is not None:
            if frozen[name] < 0:
                raise ValueError(f"{name}: the number of nodes cannot be negative")
            counts[name] = frozen[name]
    return ir.Instance(tuple((name, frozen[name]) for name in names), reduce, deep)


def live_parameters(spec: ir.Spec, instance: ir.Instance) -> dict[str, Any]:
    """The parameters as the spec's Python code sees them."""
    values = dict(instance.values)
    return {
        parameter.name: range(values[parameter.name])
        if parameter.counts
        else thawer(parameter.type)(values[parameter.name])
        for parameter in spec.parameters
    }


def vary(spec: ir.Spec, instance: ir.Instance, changes: Mapping[str, object]) -> ir.Instance:
    """The unreduced instance with some parameters replaced."""
    live = live_parameters(spec, instance)
    kept = {
        parameter.name: len(live[parameter.name]) if parameter.counts else live[parameter.name]
        for parameter in spec.parameters
    }
    return bind(spec.parameters, {**kept, **changes})


def describe(spec: ir.Spec, instance: ir.Instance) -> str:
    """The instance as `--set` would give it, such as `nodes=2 budget=None reduced`."""
    values = dict(instance.values)
    implied = {
        parameter.type.key.count
        for parameter in spec.parameters
        if isinstance(parameter.type, TableType)
    }
    words = []
    for parameter in spec.parameters:
        kind, value = parameter.type, values[parameter.name]
        if isinstance(kind, TableType):
            words.append(f"{parameter.name}=[{','.join(show(it, kind.value) for it in value)}]")
        elif parameter.name not in implied:
            words.append(f"{parameter.name}={show(value, kind)}")
    if instance.reduce:
        words.append("reduced")
    return " ".join(words) or "the only instance"
