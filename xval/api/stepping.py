"""A machine to step by hand. It runs the spec's own methods, and no tool."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

from translator import ir
from translator.frontend.compiler import compile_class
from translator.frontend.language import InstanceMark, Spec
from translator.ir.instances import describe, suggestion
from translator.ir.values import admit
from xval.api.states import States, Step
from xval.checks.choosing import instance_for
from xval.engines import cpython, trace_view, traces

S = TypeVar("S", bound=Spec)


class NotEnabled(Exception):
    """The step cannot be taken in this state. The message names the line that forbids it."""


class Machine(Generic[S]):
    """One instance of a spec, by default its first. What the spec's code raises, this raises."""

    def __init__(self, spec: type[S], instance: InstanceMark | None = None) -> None:
        self._spec = compile_class(spec)
        chosen = instance_for(self._spec, instance)
        self._machine = cpython.Machine(self._spec, chosen)
        self._states = States[S](self._spec, chosen)

    def __repr__(self) -> str:
        return f"<Machine {self._spec.name} on {describe(self._spec, self._machine.instance)}>"

    def initial_states(self) -> list[S]:
        with _as_python_raises():
            return [self._states.state(it) for it in dict.fromkeys(self._machine.initial_states())]

    def steps(self, state: S) -> list[Step]:
        """Those that are enabled."""
        with _as_python_raises():
            successors = self._machine.successors(self._states.frozen(state))
        return [self._states.step(step) for step, _ in successors]

    def take(
        self, state: S, step: Step | str | Callable[..., None], /, *args: Any, **named: Any
    ) -> S:
        """The state after a step: one from `steps`, or an action or its name, with arguments."""
        if isinstance(step, Step):
            named, step = {**step.args, **named}, step.action
        chosen = self._step(step if isinstance(step, str) else step.__name__, args, named)
        before = self._states.frozen(state)
        with _as_python_raises():
            if (after := self._machine.take(before, chosen)) is not None:
                return self._states.state(after)
            obstacle = self._machine.obstacle(before, chosen)
        raise NotEnabled(f"{obstacle}: {trace_view.label(self._spec, chosen)} is not enabled")

    def broken_invariants(self, state: S) -> list[str]:
        """The names of those that are false in the state. One with `only` is about whole runs,
        and is not among them.
        """
        frozen = self._states.frozen(state)
        invariants = [it for it in self._spec.claims if isinstance(it, ir.Invariant)]
        with _as_python_raises():
            return [
                claim.name
                for claim in invariants
                if not claim.restrictions and not self._machine.holds(claim, frozen)
            ]

    def _step(self, name: str, args: tuple[Any, ...], named: dict[str, Any]) -> traces.Step:
        actions = self._machine.actions
        if name not in actions:
            raise ValueError(f"{self._spec.name} has no action {name}. {suggestion(name, actions)}")
        action = actions[name]
        given = inspect.signature(action.method).bind(None, *args, **named)
        given.apply_defaults()
        counts = dict(self._machine.instance.values)
        _, *values = given.arguments.values()
        frozen = (
            admit(value, arg.type, counts) for value, arg in zip(values, action.args, strict=True)
        )
        return traces.Step(name, tuple(frozen))


@contextmanager
def _as_python_raises() -> Iterator[None]:
    try:
        yield
    except cpython.Fault as fault:
        raise fault.__cause__ or fault from None
