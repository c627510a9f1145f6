"""Scenarios are plain Python, run once on a stand-in that only writes down the steps."""

import sys
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

from translator import ir
from translator.errors import Location, SpecError
from translator.frontend.signatures import signature_of
from translator.frontend.slips import scripts
from translator.frontend.sources import Sources, file_of
from translator.ir.datatypes import Type
from translator.ir.instances import live_parameters, suggestion
from translator.ir.values import Value, admit

LONGEST_SCRIPT = 1000


def record_script(
    spec: ir.Spec,
    method: FunctionType,
    instance: ir.Instance,
    sources: Sources,
    at: Location,
) -> tuple[ir.ScriptLine, ...]:
    script: list[ir.ScriptLine] = []
    calls: set[tuple[str, Location]] = set()
    actions = {action.name: action for action in spec.actions}
    signature = cache(signature_of)
    variables = {variable.name: variable for variable in spec.variables}

    def here() -> Location:
        frame: Any = sys._getframe()
        while file_of(frame.f_code) not in sources.contents:
            frame = frame.f_back
        return Location(file_of(frame.f_code), frame.f_lineno)

    def add(called: str, line: ir.ScriptLine) -> None:
        calls.add((called, line.location))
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
        given = signature(action.method).bind(None, *args, **named)
        given.apply_defaults()
        values = tuple(frozen(arg.name, given.arguments[arg.name], arg.type) for arg in action.args)
        add(name if enabled else "refused", ir.Move(action, values, enabled, here()))

    def recorder(name: str) -> Callable[..., None]:
        def take(_: object, /, *args: Any, **named: Any) -> None:
            move(name, True, args, named)

        take.__name__ = name
        return take

    def refused(_: object, step: Any, /, *args: Any, **named: Any) -> None:
        if not callable(step):
            advice = "Write self.refused(self.ACTION, arguments...)."
            raise SpecError(
                here(), "refused takes the action itself, and then its arguments", advice
            )
        move(step.__name__, False, args, named)

    def expect(_: object, /, **expected: object) -> None:
        if not expected:
            raise SpecError(here(), "this expects nothing", "Write self.expect(variable=value).")
        for name, value in expected.items():
            if name not in variables:
                raise SpecError(here(), f"{name} is not a variable", suggestion(name, variables))
            variable = variables[name]
            add("expect", ir.Expectation(variable, frozen(name, value, variable.type), here()))

    def unreadable(_: object) -> None:
        advice = "Say what it should be: self.expect(variable=value)."
        raise SpecError(here(), "a scenario cannot read the state", advice)

    members = {
        **live_parameters(spec, instance),
        **{name: recorder(name) for name in actions},
        **dict.fromkeys(variables, property(unreadable)),
        "refused": refused,
        "expect": expect,
        "expect_stuck": lambda _: add("expect_stuck", ir.Stuck(here())),
    }
    scripts.check_text(method, spec.cls, sources)
    try:
        method(type(spec.name, (spec.cls,), members)())
    except SpecError:
        raise
    except Exception as error:
        raise sources.explain(error, at) from None
    if not script:
        raise SpecError(at, "the scenario takes no step and expects nothing")
    scripts.check_calls(method, [*actions, "refused", "expect", "expect_stuck"], calls, sources)
    return tuple(script)
