"""TLC's traces of hand-written modules, as reports show them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from xval.engines.tlc.values import Function, ModelValue, State, Value, print_value
from xval.reports.results import Change, TraceData, TraceStep


def view_states(title: str, states: Sequence[State], loop: int | None = None) -> TraceData:
    """With `loop`, the run returns from the last state to that one."""
    if loop is not None and loop < len(states) - 1:
        states = [*states, states[loop]]
    steps = [
        add_variables(blank_step("step" if position else "initial state"), before, after)
        for position, (before, after) in enumerate(pairwise([{}, *states]))
    ]
    return TraceData(instance=title, nodes=[], steps=steps, loop=loop)


def blank_step(label: str) -> TraceStep:
    return TraceStep(
        action=None,
        label=label,
        args={},
        changes=[],
        state={},
        itf={},
        nodes=[],
        touched=[],
        follows=[],
    )


def add_variables(step: TraceStep, before: State, after: State, prefix: str = "") -> TraceStep:
    for name, value in after.items():
        step["changes"] += _changes(prefix + name, before.get(name), value)
        step["state"][prefix + name] = print_value(value)
        step["itf"][prefix + name] = _itf(value)
    return step


def _changes(path: str, old: "Value | None", new: Value) -> Iterator[Change]:
    if old is not None and print_value(old) == print_value(new):
        return
    if isinstance(old, frozenset) and isinstance(new, frozenset):
        for operator, moved in (("+=", new - old), ("-=", old - new)):
            if moved:
                yield Change(path=path, operator=operator, value=print_value(moved))
    elif isinstance(old, Function) and isinstance(new, Function) and old.keys() == new.keys():
        for key in new:
            part = f".{key}" if new.is_record else f"[{print_value(key)}]"
            yield from _changes(path + part, old[key], new[key])
    else:
        yield Change(path=path, operator="=", value=print_value(new))


def _itf(value: Value) -> Any:
    match value:
        case bool() | str():
            return value
        case int():
            return {"#bigint": str(value)}
        case ModelValue(name):
            return name
        case tuple():
            return [_itf(item) for item in value]
        case Function() if value.is_record:
            return {field: _itf(item) for field, item in value.items()}
        case Function():
            return {"#map": [[_itf(key), _itf(item)] for key, item in value.items()]}
    return {"#set": [_itf(item) for item in sorted(value, key=print_value)]}
