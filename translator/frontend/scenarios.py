"""Scenarios are plain Python, run once on a stand-in that only writes down the steps."""

import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from translator import ir
from translator.errors import Location, SpecError
from translator.frontend.sources import Sources
from translator.ir.datatypes import Type
from translator.ir.instances import live_parameters, suggestion
from translator.ir.values import Value, admit

LONGEST_SCRIPT = 1000


def record_script(
    spec: ir.Spec,
    method: Callable[..., None],
    instance: ir.Instance,
    sources: Sources,
    at: Location,
) -> tuple[ir.ScriptLine, ...]:
    script: list[ir.ScriptLine] = []
    actions = {action.name: action for action in spec.actions}
    variables = {variable.name: variable for variable in spec.variables}

    def here() -> Location:
        frame: Any = sys._getframe()
        while Path(frame.f_code.co_filename) not in sources.contents:
            frame = frame.f_back
        return Location(Path(frame.f_code.co_filename), frame.f_lineno)

    def add(line: ir.ScriptLine) -> None:
        if len(script) == LONGEST_SCRIPT:
            raise SpecError(at, f"the scenario has more than {LONGEST_SCRIPT} lines")
        script.append(line)

    def frozen(name: str, value: object, kind: Type) -> Value:
        try:
            return admit(value, kind, dict(instance.values))
        except ValueError as error:
            raise SpecError(
                here(), f"{name}: {error}", "Change it, or the scenario's parameters."
            ) from None

    def move(name: str, enabled: bool, args: tuple[Any, ...], named: dict[str, Any]) -> None:
        if name not in actions:
            raise SpecError(here(), f"{name} is not an @action", suggestion(name, actions))
        action = actions[name]
        given = inspect.signature(action.method).bind(None, *args, **named).arguments
        values = tuple(frozen(it.name, given[it.name], it.type) for it in action.args)
        add(ir.Move(action, values, enabled, here()))

    def recorder(name: str) -> Callable[..., None]:
        def take(_: object, /, *args: Any, **named: Any) -> None:
            move(name, True, args, named)

        take.__name__ = name
        return take

    def expect(_: object, /, **expected: object) -> None:
        for name, value in expected.items():
            if name not in variables:
                raise SpecError(here(), f"{name} is not a variable", suggestion(name, variables))
            add(ir.Expectation(variables[name], frozen(name, value, variables[name].type), here()))

    def unreadable(_: object) -> None:
        advice = "Say what it should be: self.expect(variable=value)."
        raise SpecError(here(), "a scenario cannot read the state", advice)

    members = {
        **live_parameters(spec, instance),
        **{name: recorder(name) for name in actions},
        **dict.fromkeys(variables, property(unreadable)),
        "refused": lambda _, step, /, *args, **named: move(step.__name__, False, args, named),
        "expect": expect,
        "expect_stuck": lambda _: add(ir.Stuck(here())),
    }
    try:
        method(type(spec.name, (spec.cls,), members)())
    except SpecError:
        raise
    except Exception as error:
        raise sources.explain(error, at) from None
    if not script:
        raise SpecError(at, "the scenario takes no step and expects nothing")
    return tuple(script)
