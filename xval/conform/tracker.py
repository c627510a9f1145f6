"""The states of a spec that explain a log so far.

While states recur, this builds a deterministic automaton as the log needs it, so a line that was
seen before from the same states costs one look-up. Where they do not, as when the spec keeps
history, it stops doing so for a while.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import psutil

from xval.conform.events import Event
from xval.conform.steps import Stepper, Steps
from xval.engines.graph.allowance import Allowance, Stop
from xval.engines.traces import State
from xval.system.limits import Limits
from xval.system.memory import private_bytes

MOST_REMEMBERED = 400_000
"""States and transitions of the automaton."""
TRIAL = 2048
"""After this many new transitions, the automaton must have been of use."""

_PAUSE = 64
_FEW = 8
_CHECK_EVERY = 1024
_ENDLESS = 2000


class Watch:
    """Raises `Stop` at a limit."""

    def __init__(self, limits: Limits) -> None:
        self.most_states = 0
        self._allowance = Allowance(limits)
        self._process = psutil.Process()
        self._work = 0

    def check(self) -> None:
        self._allowance.check(0)
        if private_bytes(self._process) > self._allowance.limits.memory_mb * 2**20:
            raise Stop(self._allowance.too_much_memory)

    def count(self, states: int, new: int) -> None:
        """So many states are in play, of which so many were just made."""
        if states > self.most_states:
            self.most_states = states
            if states > self._allowance.limits.states:
                raise Stop(f"{self._allowance.too_many_states} that could explain the log")
        self._work += new
        if self._work > _CHECK_EVERY:
            self._work = 0
            self.check()


@dataclass(eq=False, slots=True)
class _Frontier:
    states: list[State]
    after: "dict[Event, _Frontier]" = field(default_factory=dict)


class Tracker:
    """With `logs_every_step`, not even internal steps may be left out."""

    def __init__(self, steps: Steps, watch: Watch, *, logs_every_step: bool = False) -> None:
        self.steps = steps
        self._watch = watch
        actions = steps.machine.spec.actions
        self._unlogged = [it for it in actions if it.internal and not logs_every_step]
        self._internal = steps.stepper(self._unlogged) if self._unlogged else None
        self._logged = [it for it in actions if it not in self._unlogged]
        self._any_step: Stepper | None = None
        self._settled: list[State] = []
        self._frontiers: dict[frozenset[State], _Frontier] = {}
        self._here: _Frontier | None = None
        self._remembered = self._misses = self._hits = self._paused = 0
        initial: dict[State, None] = {}
        for state in steps.machine.each_initial_state():
            initial[state] = None
            watch.count(len(initial), 1)
        self.states = list(initial)

    def advance(self, event: Event) -> bool:
        """Move past the event, or stay and return False if nothing explains it."""
        if self._paused:
            self._paused -= 1
            states = self.after(self.states, event)
        elif self._here and (known := self._here.after.get(event)):
            self._hits += 1
            self._here, states = known, known.states
        else:
            states = self.after(self.states, event)
            self._remember(event, states)
        if not states:
            return False
        self.states = states
        return True

    def move_to(self, states: list[State]) -> None:
        self.states, self._here = states, None

    def after(self, states: list[State], event: Event) -> list[State]:
        if event.after_any_step:
            states = self.candidates(states, event)
        elif self._internal and states != self._settled:
            states = self._closure(states)
        if event.take:
            states = event.take(states, event.values, event.accepts)
            if len(states) > 1:
                states = list(dict.fromkeys(states))
                self._watch.count(len(states), len(states))
        return event.sieve(states, event.observed) if event.sieve else states

    def candidates(self, states: list[State], event: Event) -> list[State]:
        """Where the spec may be just before the event, after the fewest unlogged steps first."""
        states = self._closure(states)
        if not event.after_any_step or not self._logged:
            return states
        self._any_step = self._any_step or self.steps.stepper(self._logged)
        reached = list(dict.fromkeys([*states, *self._any_step(states, (), None)]))
        self._watch.count(len(reached), len(reached))
        return self._closure(reached)

    def _closure(self, states: list[State]) -> list[State]:
        internal = self._internal
        if internal is None:
            return states
        order, newest = [*states], states
        while found := internal(newest, (), None):
            # Internal steps mostly form one short chain, and comparing is quicker than hashing.
            if len(found) > 1 or len(order) > _FEW or found[0] in order:
                return self._wide_closure(order, found)
            order += found
            newest = found
        self._settled = newest
        if len(order) > self._watch.most_states:
            self._watch.count(len(order), 0)
        return order

    def _wide_closure(self, order: list[State], found: list[State]) -> list[State]:
        assert self._internal
        seen, done = set(order), len(order)
        try:
            while True:
                for state in found:
                    seen.add(state)
                    if len(seen) > len(order):
                        order.append(state)
                self._watch.count(len(order), len(found))
                if done == len(order):
                    return order
                batch = order[done : done + _CHECK_EVERY]
                found, done = self._internal(batch, (), None), done + len(batch)
        except Stop as stop:
            raise Stop(f"{stop}, {self._why_so_many(order[-1])}") from None

    def _why_so_many(self, state: State) -> str:
        """Follows one run of internal steps to new states, to see whether it ends."""
        steppers = {action.name: self.steps.stepper([action]) for action in self._unlogged}
        seen = {state}
        taken: list[str] = []
        while len(taken) < _ENDLESS:
            moves = (
                (name, after)
                for name, take in steppers.items()
                for after in take([state], (), None)
                if after not in seen
            )
            if (move := next(moves, None)) is None:
                return "while trying the internal steps that are not logged. Log some of them"
            name, before, state = move[0], state, move[1]
            seen.add(state)
            taken.append(name)
        names = ", ".join(sorted(set(taken[_ENDLESS // 2 :])))
        variables = zip(self.steps.machine.spec.variables, before, state, strict=True)
        changed = ", ".join(variable.name for variable, old, new in variables if old != new)
        return (
            f"because internal steps seem to repeat for ever: {names} ran {_ENDLESS:,} more times, "
            f"still changing {changed}. Bound such a step with a require, or drop its "
            "internal=True and log it"
        )

    def _remember(self, event: Event, states: Sequence[State]) -> None:
        if not states:
            return
        key = frozenset(states)
        if reached := self._frontiers.get(key):
            self._hits += 1
        else:
            reached = self._frontiers[key] = _Frontier(list(states))
            self._remembered += len(states)
        if self._here:
            self._here.after[event] = reached
        self._here = reached
        self._remembered += 1
        self._misses += 1
        if self._misses == TRIAL:
            if self._hits < TRIAL // 8:
                self._paused = _PAUSE * TRIAL
            self._misses = self._hits = 0
        if self._paused or self._remembered > MOST_REMEMBERED:
            # Cut the cycles, so that the memory is freed now and not at some later collection.
            for frontier in self._frontiers.values():
                frontier.after.clear()
            self._frontiers, self._here, self._remembered = {}, None, 0
