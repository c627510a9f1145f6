"""From the object on a line of a log to the event that it reports."""

import marshal
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from translator import ir
from translator.ir.traversal import writes
from xval.conform.keys import Layout, Vocabulary
from xval.conform.places import PARTIAL, Fact, Place, Sieve, sieve
from xval.conform.spelling import Spelling, Unreadable
from xval.conform.steps import Accepts, Stepper, Steps
from xval.engines.traces import Arguments
from xval.project.log_settings import LogSettings

MOST_REMEMBERED_BYTES = 2_000_000


@dataclass(eq=False, slots=True)
class Event:
    """A step, if there is one, and what was observed right after it.

    `take` takes the step. `values` are its arguments at the positions `given`, and `accepts` tests
    those that are given in part. With `after_any_step`, the line names no step but may follow one.
    """

    action: ir.Action | None
    args: tuple[Fact, ...]
    observed: tuple[Fact, ...]
    take: Stepper | None = None
    given: Sequence[int] = ()
    values: Arguments = ()
    accepts: Accepts | None = None
    sieve: Sieve | None = None
    after_any_step: bool = False
    _following: "Event | None" = None

    def following_any_step(self) -> "Event":
        self._following = self._following or replace(self, after_any_step=True)
        return self._following


class Memo(dict[Any, Any]):
    """Forgets everything once the lines that its entries came from are too long in all."""

    _bytes = 0

    def keep(self, key: Any, value: Any, size: int) -> None:
        self._bytes += size
        if self._bytes > MOST_REMEMBERED_BYTES:
            self.clear()
            self._bytes = size
        self[key] = value


class EventReader:
    """With `all_compared`, the log is itself one of reduced states."""

    def __init__(self, steps: Steps, settings: LogSettings, *, all_compared: bool = False) -> None:
        spec, instance = steps.machine.spec, steps.machine.instance
        is_partly_compared = instance.reduce and not all_compared
        self.spelling = spelling = Spelling(spec, instance, settings)
        self.vocabulary = Vocabulary(spec, spelling)
        self.left_out: set[str] = set()
        self._arguments = {
            action: {
                arg.name: Place(arg.name, arg.type, f"whole[{k}]", spelling, is_partly_compared)
                for k, arg in enumerate(action.args)
            }
            for action in spec.actions
        }
        self._variables = {
            it.name: Place(it.name, it.type, f"whole[{k}]", spelling)
            for k, it in enumerate(spec.variables)
        }
        reduction = spec.reduction if is_partly_compared else None
        self._rewritten = writes(reduction.body) if reduction else set()
        self._stepper = cache(steps.stepper)
        self._by_content, self._by_meaning = Memo(), Memo()

    def read(self, data: dict[str, Any], size: int) -> tuple[Event | None, Any]:
        """The event, if the line reports one, and its time as written. Raises `Unreadable`."""
        layout = self.vocabulary.layout(data)
        if not layout.others:
            return self._read(layout, data, size), None
        self.vocabulary.check_others(layout, data)
        # Lines that differ only in their times and messages are read once.
        content = (layout, marshal.dumps([data[key] for key in layout.used], 2))
        if (event := self._by_content.get(content)) is None:
            event = self._read(layout, data, size)
            self._by_content.keep(content, event, size)
        if event and not layout.is_noted:
            self.vocabulary.note_others(layout)
        return event, data.get(layout.time)

    def event(
        self, action: ir.Action | None, args: Mapping[str, Any], state: Mapping[str, Any], size: int
    ) -> Event:
        """Arguments and variables go by the spec's own names here."""
        about_args: list[Fact] = []
        observed: list[Fact] = []
        given, values = [], []
        if action:
            for position, (name, place) in enumerate(self._arguments[action].items()):
                if name not in args:
                    self.left_out.add(f"{action.name}.{name}")
                elif (value := place.read(args[name], about_args)) is not PARTIAL:
                    given.append(position)
                    values.append(value)
        for name, part in state.items():
            if name in self._rewritten:
                self.spelling.not_compared.add(name)
            else:
                self._variables[name].read(part, observed)
        meaning = (action, tuple(about_args), tuple(observed))
        event: Event | None = self._by_meaning.get(meaning)
        if event is None:
            event = Event(*meaning)
            if action:
                event.given, event.values = given, tuple(values)
                if about_args and len(given) < len(action.args):
                    event.accepts = _acceptance(event.args)
                event.take = self._stepper((action,), tuple(given), event.accepts is not None)
            if observed:
                event.sieve = sieve(tuple([place for place, _ in observed]))
            self._by_meaning.keep(meaning, event, size)
        return event

    def _read(self, layout: Layout, data: dict[str, Any], size: int) -> Event | None:
        args, state = self.vocabulary.arguments(layout, data), self.vocabulary.state(layout, data)
        if layout.action is None and state is None:
            return None
        try:
            return self.event(layout.action, args, state or {}, size)
        except Unreadable as error:
            fields = {key: f"{name}.{key}" for key, name in layout.fields.items()}
            for key, name in (layout.arguments | layout.variables | fields).items():
                if str(error).startswith(f"{name}:"):
                    advice = f"If the key {key!r} means something else, give --ignore {key}"
                    raise Unreadable(f"{error}. {advice}") from None
            raise


def _acceptance(facts: tuple[Fact, ...]) -> Accepts:
    keep = sieve(tuple([place for place, _ in facts]))
    return lambda args: bool(keep([args], facts))
