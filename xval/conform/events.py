"""From a line of a log to the event that it reports."""

import json
from typing import Any, NamedTuple

from translator import ir
from translator.ir.instances import suggestion
from translator.ir.traversal import writes
from xval.conform.places import Fact, Place, Reading, Unreadable

_KEYS = frozenset({"action", "args", "state"})
MOST_REMEMBERED_BYTES = 2_000_000


class LoggedStep(NamedTuple):
    action: ir.Action
    args: tuple[Fact, ...]


class Event(NamedTuple):
    """A step, if there is one, and what was observed right after it."""

    move: LoggedStep | None
    observed: tuple[Fact, ...]


class EventReader:
    def __init__(self, spec: ir.Spec, instance: ir.Instance) -> None:
        self.reading = reading = Reading(dict(instance.values))
        self._actions = {it.name: it for it in spec.actions}
        self._arguments = {
            action.name: {
                arg.name: Place(arg.name, arg.type, k, reading, finite_only=instance.reduce)
                for k, arg in enumerate(action.args)
            }
            for action in spec.actions
        }
        self._variables = {
            it.name: Place(it.name, it.type, k, reading) for k, it in enumerate(spec.variables)
        }
        self._rewritten = writes(spec.reduction.body) if spec.reduction and instance.reduce else ()
        self._remembered: dict[bytes, Event] = {}
        self._remembered_bytes = 0

    def read(self, line: bytes) -> Event | None:
        """None for a blank line. Raises `Unreadable`."""
        if event := self._remembered.get(line):
            return event
        try:
            text = line.decode("utf-8-sig")
            if not text or text.isspace():
                return None
            event = self._event(json.loads(text))
        except UnicodeDecodeError:
            raise Unreadable("this is not UTF-8") from None
        except (ValueError, RecursionError) as error:
            reason = getattr(error, "msg", error)
            raise Unreadable(f"this is not one JSON object on a line ({reason})") from None
        self._remembered_bytes += len(line)
        if self._remembered_bytes > MOST_REMEMBERED_BYTES:
            self._remembered, self._remembered_bytes = {}, len(line)
        self._remembered[line] = event
        return event

    def _event(self, data: Any) -> Event:
        if not isinstance(data, dict):
            raise Unreadable('a line must be an object, as in {"action": "NAME", "args": {...}}')
        if not data.keys() <= _KEYS:
            self.reading.pass_over(data, _KEYS)
        name, args, state = data.get("action"), data.get("args"), data.get("state")
        if name is None and (state is None or args):
            raise Unreadable('a line needs an "action", or only a "state"')
        move = None if name is None else self._move(name, args)
        return Event(move, () if state is None else self._observed(state))

    def _move(self, name: Any, args: Any) -> LoggedStep:
        if not isinstance(name, str) or name not in self._actions:
            raise Unreadable(f"there is no action {name!r}. {suggestion(str(name), self._actions)}")
        places = self._arguments[name]
        if isinstance(args, list) and len(args) == len(places):
            args = dict(zip(places, args, strict=True))
        if not isinstance(args, dict | None):
            raise Unreadable(f"args must name or list the arguments of {name}({', '.join(places)})")
        return LoggedStep(self._actions[name], self._facts(args or {}, places, "args."))

    def _observed(self, state: Any) -> tuple[Fact, ...]:
        if not isinstance(state, dict):
            raise Unreadable("state must be an object whose keys are variables")
        if self._rewritten and (left_out := state.keys() & self._rewritten):
            self.reading.not_compared |= left_out
            state = {name: it for name, it in state.items() if name not in left_out}
        return self._facts(state, self._variables, "state.")

    def _facts(self, data: dict[str, Any], places: dict[str, Place], at: str) -> tuple[Fact, ...]:
        facts: list[Fact] = []
        if not data.keys() <= places.keys():
            self.reading.pass_over(data, places, at)
        for name, part in data.items():
            if name in places:
                places[name].read(part, facts)
        return tuple(facts)
