"""That one machine refines another, as two ordinary predicates of the first."""

from collections.abc import Mapping
from dataclasses import replace

from translator import ir
from translator.ir import build
from translator.ir.datatypes import BOOL
from translator.ir.transforms import StatePassing
from translator.ir.traversal import rebuild

_State = Mapping[str, ir.Expr]


class Abstraction:
    """The steps of `abstract` as conditions, for a spec that gives its `parameters` values."""

    def __init__(self, abstract: ir.Spec, parameters: Mapping[str, ir.Expr]) -> None:
        self._abstract = abstract
        self._parameters = parameters
        self._copies: dict[ir.Function, ir.Function] = {}
        self._passing = StatePassing({variable.name: variable for variable in abstract.variables})

    def starts_in(self, state: _State) -> ir.Expr:
        """Its assumptions hold, and `state` is one of its initial states."""
        abstract = self._abstract
        assumed = [self._imported(assumption.body, {}) for assumption in abstract.assumptions]
        return build.all_of([*assumed, self._taking(abstract.initial, {}, state)])

    def steps_or_stays(self, before: _State, after: _State) -> ir.Expr:
        stays = build.all_of(build.test("eq", after[name], before[name]) for name in before)
        steps = (self._taking(action, before, after) for action in self._abstract.actions)
        return build.any_of([stays, *steps])

    def _taking(self, action: ir.Action, before: _State, after: _State) -> ir.Expr:
        old = {name: ir.Var(value.type, f"{name}#old") for name, value in before.items()}
        new = {name: ir.Var(value.type, f"next_{name}#new") for name, value in after.items()}
        body = self._imported(can_give(action, new), old)
        name = f"{self._abstract.name}_{action.name}"
        function = ir.Function(name, action.doc, (*old.values(), *new.values()), body)
        return ir.Call(BOOL, function, (*before.values(), *after.values()))

    def _imported(self, expr: ir.Expr, state: _State) -> ir.Expr:
        return self._passing.rewrite(self._with_parameters(expr), state)

    def _with_parameters(self, expr: ir.Expr) -> ir.Expr:
        expr = rebuild(expr, self._with_parameters)
        if isinstance(expr, ir.Param):
            return self._parameters[expr.name]
        if not isinstance(expr, ir.Call):
            return expr
        if (function := expr.function) not in self._copies:
            name = f"{self._abstract.name}_{function.name}"
            body = self._with_parameters(function.body)
            self._copies[function] = ir.Function(name, function.doc, function.args, body)
        return replace(expr, function=self._copies[function])


def can_give(action: ir.Action, target: _State) -> ir.Expr:
    """With some arguments the action is enabled, and leaves each variable as `target` has it."""

    def gives(step: ir.Expr) -> ir.Expr:
        match step:
            case ir.Require(condition=condition, body=body):
                return build.all_of([condition, gives(body)])
            case ir.Let(body=body) | ir.Assert(body=body):
                return replace(step, type=BOOL, body=gives(body))
            case ir.If(then=then, otherwise=otherwise):
                return replace(step, type=BOOL, then=gives(then), otherwise=gives(otherwise))
        assert isinstance(step, ir.Commit)
        updates = dict(step.updates)
        return build.all_of(
            build.test("eq", value, updates.get(name, ir.Field(value.type, name)))
            for name, value in target.items()
        )

    return build.quantify("any", action.choices, gives(action.body))
