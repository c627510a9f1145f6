"""Why no behaviour of the spec explains an event."""

import ast
from collections.abc import Iterator
from typing import Literal, NamedTuple, NotRequired, TypedDict

from translator import ir
from translator.errors import Location
from xval.conform.events import Event
from xval.conform.places import mismatches
from xval.conform.tracker import Tracker
from xval.engines.trace_view import label, state_text
from xval.engines.traces import State, Step

MOST_REASONS = 3
_CLOSEST_FIRST = ("observation", "guard", "domain")


class Reason(TypedDict):
    """`state` is a state of the spec that shows it, with each variable as Python text."""

    kind: Literal["observation", "guard", "domain", "exception", "initial"]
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
    spec = tracker.steps.machine.spec
    states = map(tracker.steps.plain, reversed(tracker.candidates(tracker.states, event)))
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
    machine, action = tracker.steps.machine, event.action
    if action is None:
        yield _compare(event, state)
        return
    given = dict(zip(event.given, event.values, strict=True))
    offered = machine.choices(action, state, lambda k, value: given.get(k, value) == value)
    chosen = [args for args in offered if not mismatches(event.args, args)]
    if not chosen:
        said = ", ".join(f"{place.text}={place.show(value)}" for place, value in event.args)
        message = f"the domain of {action.name} has no arguments"
        if said:
            message += f" with {said}"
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
        f"but {place.show(place.get(state))} in the spec"
        for place, value in mismatches(event.observed, state)
    ]
    assert differences, "the spec's own methods explain a line that its compiled steps do not"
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
