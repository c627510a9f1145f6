"""States and steps as callers see them: objects of their own spec class, and named arguments."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, NoReturn, TypeVar

from translator import ir
from translator.frontend.language import Spec
from translator.ir.instances import describe, live_parameters
from translator.ir.values import thawer
from xval.engines import trace_view, traces

S = TypeVar("S", bound=Spec)


@dataclass(frozen=True, repr=False)
class Step:
    """An action's name, and its arguments by name."""

    action: str
    args: Mapping[str, Any] = field(hash=False)
    _label: str

    def __repr__(self) -> str:
        return self._label


class States(Generic[S]):
    """Makes the states of one instance. They cannot change: each read gives a copy."""

    def __init__(self, spec: ir.Spec, instance: ir.Instance) -> None:
        self.spec = spec
        self.instance = instance
        self._actions = {action.name: action for action in spec.actions}
        self._kind = spec.cls, instance.values
        self._cls = type(spec.name, (spec.cls,), self._members())

    def state(self, frozen: traces.State) -> S:
        state: S = object.__new__(self._cls)
        vars(state)["_xval_state"] = self._kind, frozen
        return state

    def step(self, step: traces.Step) -> Step:
        names = (arg.label for arg in self._actions[step.action].args)
        args = dict(zip(names, step.args, strict=True))
        return Step(step.action, args, trace_view.label(self.spec, step))

    def frozen(self, state: S) -> traces.State:
        kind, frozen = _identity(state)
        if kind != self._kind:
            shown = f"{self.spec.name} on {describe(self.spec, self.instance)}"
            raise TypeError(f"expected a state of {shown}, not {state!r}")
        return frozen

    def _members(self) -> dict[str, Any]:
        spec, instance = self.spec, self.instance
        members: dict[str, Any] = {
            "__module__": spec.cls.__module__,
            "__repr__": lambda state: f"{spec.name}({_text(spec, state)})",
            "__eq__": lambda state, other: _identity(state) == _identity(other),
            "__hash__": lambda state: hash(_identity(state)),
            "__setattr__": _refuse_change,
            "__dir__": lambda state: [it for it in dir(type(state)) if not it.startswith("_")],
        }
        for name in live_parameters(spec, instance):
            members[name] = property(lambda _, name=name: live_parameters(spec, instance)[name])  # type: ignore[misc]
        for position, variable in enumerate(spec.variables):
            members[variable.name] = _reader(position, thawer(variable.type))
        for action in (spec.initial, *spec.actions):
            members[action.name] = _refuse_change
        return members


def _identity(state: object) -> tuple[object, traces.State]:
    return getattr(state, "_xval_state", (None, ()))


def _text(spec: ir.Spec, state: object) -> str:
    values = trace_view.state_text(spec, _identity(state)[1])
    return ", ".join(f"{name}={text}" for name, text in values.items())


def _reader(position: int, thaw: Callable[[Any], Any]) -> property:
    return property(lambda state: thaw(_identity(state)[1][position]))


def _refuse_change(*_: object, **__: object) -> NoReturn:
    raise TypeError("a state cannot change; Machine.take gives the state after a step")
