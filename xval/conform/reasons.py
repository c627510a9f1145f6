"""Why no behaviour of the spec explains an event."""

import ast
from collections.abc import Iterator
from typing import Literal, NamedTuple, NotRequired, TypedDict

from translator import ir
from translator.errors import Location
from xval.conform.events import Event
from xval.conform.tracker import Tracker, mismatches
from xval.engines.trace_view import label, state_text
from xval.engines.traces import State, Step

MOST_REASONS = 3
_CLOSEST_FIRST = ("observation", "guard", "domain")


class Reason(TypedDict):
    """`state` is a state of the spec that shows it, with each variable as Python text."""

    kind: Literal["observation", "guard", "domain", "exception"]
    message: str
    file: NotRequired[str]
    line: NotRequired[int]
    source: NotRequired[str]
    state: NotRequired[dict[str, str]]


def located(reason: Reason, spec: ir.Spec, at: Location) -> Reason:
    reason["file"], reason["line"] = str(at).rpartition(":")[0], at.line
    reason["source"] = _source(spec, at)
    return reason


def reasons_for(event: Event, tracker: Tracker) -> list[Reason]:
    """Those of the candidates that came closest, and among them those that ran furthest."""
    spec = tracker.machine.spec
    states = reversed(tracker.candidates())
    attempts = (attempt for state in states for attempt in _try(event, state, tracker))
    ranked = sorted(attempts, key=lambda it: it.rank)
    found: dict[object, Reason] = {}
    for rank, reason, at, state in ranked:
        key = at or reason["message"]
        if rank == ranked[0].rank and key not in found and len(found) < MOST_REASONS:
            found[key] = located(reason, spec, at) if at else reason
            reason["state"] = state_text(spec, state)
    return list(found.values())


class _Attempt(NamedTuple):
    rank: tuple[int, int]
    reason: Reason
    at: Location | None
    state: State


def _try(event: Event, state: State, tracker: Tracker) -> Iterator[_Attempt]:
    if event.move is None:
        yield _compare(event, state)
        return
    machine, action = tracker.machine, event.move.action
    chosen = tracker.arguments(event.move, state)
    if not chosen:
        given = ", ".join(f"{place.text}={place.show(value)}" for place, value in event.move.args)
        message = f"the domain of {action.name} has no arguments"
        if given:
            message += f" with {given}"
        yield _attempt(Reason(kind="domain", message=message), action.location, state)
    for args in chosen:
        step = Step(action.name, args)
        if (after := machine.apply(action, state, args)) is not None:
            yield _compare(event, after)
        else:
            reason = Reason(kind="guard", message=f"{label(machine.spec, step)} is not enabled")
            yield _attempt(reason, machine.obstacle(state, step), state)


def _compare(event: Event, state: State) -> _Attempt:
    differences = [
        f"{place.text} is {place.show(value)} in the log, "
        f"but {place.show(place.get(state[place.position]))} in the spec"
        for place, value in mismatches(event.observed, state)
    ]
    reason = Reason(kind="observation", message="; ".join(differences))
    return _attempt(reason, None, state, len(differences))


def _attempt(reason: Reason, at: Location | None, state: State, distance: int = 0) -> _Attempt:
    return _Attempt((_CLOSEST_FIRST.index(reason["kind"]), distance), reason, at, state)


def _source(spec: ir.Spec, at: Location) -> str:
    """The whole statement or decorator that holds the line, on one line."""
    pieces: list[tuple[str, ast.stmt | ast.expr]] = []
    for node in ast.walk(ast.parse(spec.sources.get(at.path, b""))):
        if isinstance(node, ast.FunctionDef):
            pieces += [("@", it) for it in node.decorator_list]
        elif isinstance(node, ast.stmt):
            pieces.append(("", node))
    covering = [
        (prefix, node)
        for prefix, node in pieces
        if node.lineno <= at.line <= (node.end_lineno or 0)
    ]
    if not covering:
        return ""
    prefix, found = max(covering, key=lambda it: it[1].lineno)
    return prefix + ast.unparse(found).partition("\n")[0]
