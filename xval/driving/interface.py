"""What a driver offers: which actions it has a method for, and what each method takes.

Whatever looks like a slip is refused here, since it would leave something untested.
"""

import inspect
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypeVar

from translator import ir
from translator.errors import Location
from translator.ir.instances import suggestion
from translator.ir.values import Converter, show, thawer
from xval.engines.traces import Arguments, Step

READ_STATE, TEAR_DOWN = "read_state", "tear_down"

Call: TypeAlias = Step
"""A step with only the arguments that the driver's method takes."""

Refusal: TypeAlias = type[Exception] | Literal[False]
Function = TypeVar("Function", bound=Callable[..., Any])


class DriverError(Exception):
    """The driver, or the way it was run, cannot test what it seems to."""

    __module__ = "xval"


def slip(where: object, problem: str) -> DriverError:
    """An error at the line that defines a function or class, if Python has its source."""
    try:
        defined: Any = inspect.unwrap(where) if callable(where) else type(where)
        at = Location(Path(inspect.getfile(defined)), inspect.getsourcelines(defined)[1])
    except (OSError, TypeError):
        return DriverError(problem)
    return DriverError(f"{at}: {problem}")


def refuses(*signs: Refusal) -> Callable[[Function], Function]:
    """Have a driver's method called also when the spec disables its step.

    It must then raise one of these exceptions or, with `False`, return False.
    """
    for sign in signs or [None]:
        is_exception = isinstance(sign, type) and issubclass(sign, Exception)
        if sign is Exception or not (is_exception or sign is False):
            raise TypeError(
                "say how the method refuses a step: @xval.refuses(YourError), or "
                "@xval.refuses(False) if it returns False. Exception would take a crash for one"
            )

    def mark(method: Function) -> Function:
        vars(method)["_xval_refusals"] = signs
        return method

    return mark


@dataclass(frozen=True, eq=False)
class Method:
    """It takes the action's arguments at `positions`. The implementation chooses the others."""

    action: ir.Action
    positions: tuple[int, ...]
    refusals: tuple[Refusal, ...] = ()

    @classmethod
    def whole(cls, action: ir.Action) -> "Method":
        return cls(action, tuple(range(len(action.args))))

    @cached_property
    def taken(self) -> list[ir.Var]:
        return [self.action.args[k] for k in self.positions]

    @cached_property
    def left_open(self) -> dict[str, int]:
        return {it.label: k for k, it in enumerate(self.action.args) if k not in self.positions}

    def call(self, args: Arguments) -> Call:
        return Step(self.action.name, tuple([args[k] for k in self.positions]))

    def arguments(self, call: Call) -> dict[str, Any]:
        """By name, and as copies that the implementation may keep and change."""
        pairs = zip(self._thawers.items(), call.args, strict=True)
        return {name: thaw(value) for (name, thaw), value in pairs}

    @cached_property
    def _thawers(self) -> dict[str, Converter]:
        return {it.label: thawer(it.type) for it in self.taken}

    def label(self, call: Call) -> str:
        pairs = zip(self.taken, call.args, strict=True)
        return f"{call.action}({', '.join(f'{it.label}={show(v, it.type)}' for it, v in pairs)})"


def methods_of(driver: object, spec: ir.Spec, skipped: Collection[str]) -> dict[str, Method]:
    """By name. The initial step always has one, which may be the constructor alone."""
    actions = {it.name: it for it in (spec.initial, *spec.actions)}
    name = type(driver).__name__
    for special in sorted(actions.keys() & {READ_STATE, TEAR_DOWN}):
        raise DriverError(f"{spec.name}.{special} has a name that drivers need; rename the action")
    _refuse_strangers(driver, [*actions, READ_STATE, TEAR_DOWN])
    if not _has(driver, READ_STATE):
        example = f'{{"{spec.variables[0].name}": ...}}'
        raise slip(type(driver), f"{name} needs a method {READ_STATE} that returns {example}")
    methods = {spec.initial.name: Method(spec.initial, ())}
    for action in (it for it in actions.values() if it.name not in skipped):
        if _has(driver, action.name):
            methods[action.name] = _method(getattr(driver, action.name), action)
        elif not (action.internal or action is spec.initial):
            raise slip(
                type(driver),
                f"{name} has no method for the action {action.name}. Write one, or pass "
                f'skip=["{action.name}"] to leave it untested',
            )
    if methods[spec.initial.name].refusals:
        raise slip(getattr(driver, spec.initial.name), "the initial step cannot be refused")
    return methods


def wanted_parameters(factory: Callable[..., object], known: Collection[str]) -> list[str]:
    """Those of the spec's parameters that the driver's constructor names."""
    wanted = []
    for name, parameter in inspect.signature(factory).parameters.items():
        is_single = parameter.kind not in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL)
        if name in known and is_single:
            wanted.append(name)
        elif is_single and parameter.default is parameter.empty:
            raise slip(
                factory,
                f"the driver is made with {name}, which is no parameter of the spec. "
                f"{suggestion(name, known)} Give it anything else through functools.partial",
            )
    return wanted


def is_async(driver: object, methods: Collection[str]) -> bool:
    names = (*methods, READ_STATE, TEAR_DOWN)
    return any(inspect.iscoroutinefunction(getattr(driver, it, None)) for it in names)


def _has(driver: object, name: str) -> bool:
    if hasattr(driver, name) and not callable(getattr(driver, name)):
        problem = (
            f"{type(driver).__name__}.{name} must be a method; give the attribute another name"
        )
        raise slip(type(driver), problem)
    return hasattr(driver, name)


def _refuse_strangers(driver: object, known: list[str]) -> None:
    for name in dir(type(driver)):
        member = inspect.getattr_static(type(driver), name)
        is_method = inspect.isroutine(member) and not isinstance(member, cached_property)
        if is_method and not (name.startswith("_") or name in known):
            missing = [it for it in known if not hasattr(driver, it)]
            raise slip(
                member,
                f"{type(driver).__name__}.{name} is not named after an action, so xval would "
                f"never call it. {suggestion(name, missing or known)} "
                "A helper's name must start with _",
            )


def _method(function: Callable[..., Any], action: ir.Action) -> Method:
    labels = [it.label for it in action.args]
    named: set[str] = set()
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            named.update(labels)
        elif parameter.kind in (parameter.VAR_POSITIONAL, parameter.POSITIONAL_ONLY):
            raise slip(function, f"{action.name} must take its arguments by name")
        elif name in labels:
            named.add(name)
        else:
            problem = f"the action {action.name} has no argument {name}"
            raise slip(function, f"{problem}. {suggestion(name, labels)}")
    positions = tuple(k for k, label in enumerate(labels) if label in named)
    return Method(action, positions, getattr(function, "_xval_refusals", ()))
