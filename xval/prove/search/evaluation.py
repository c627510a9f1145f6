"""Evaluates IR on symbolic values. Each expression becomes a closure, once."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from translator import ir
from translator.ir import build
from translator.ir.datatypes import INT, STEP
from xval.prove.search.circuit import FALSE, TRUE
from xval.prove.search.operations import Operations
from xval.prove.search.rewriting import free_variables
from xval.prove.search.symbolic import Entries, Guarded, Series, Symbolic

Bindings: TypeAlias = Mapping[str, Symbolic]
Compiled: TypeAlias = Callable[[Bindings], Symbolic]


@dataclass(eq=False)
class Effect:
    """The value of an action's body."""

    enabled: int
    updates: dict[str, Symbolic]


class Evaluator:
    """For one state, or for a step property the pair of `state` and `after`."""

    def __init__(
        self,
        operations: Operations,
        parameters: Bindings,
        state: Bindings,
        after: Bindings | None = None,
    ) -> None:
        self.operations = operations
        self.circuit = operations.circuit
        self.parameters = parameters
        self.state = state
        self._after = after or {}
        self._functions: dict[ir.Function, Compiled] = {}

    def value(self, expr: ir.Expr, bindings: Bindings | None = None) -> Symbolic:
        return self._compile(expr)(bindings or {})

    def merge(self, options: Sequence[tuple[int, Effect]]) -> Effect:
        """The effect whose guard holds. At most one may."""
        live = [(guard, effect) for guard, effect in options if effect.enabled != FALSE]
        enabled = self.circuit.some(self.circuit.both(guard, it.enabled) for guard, it in live)
        updates = {}
        for name in dict.fromkeys(name for _, effect in live for name in effect.updates):
            values = [(guard, it.updates.get(name, self.state.get(name))) for guard, it in live]
            updates[name] = self.operations.select(values)
        return Effect(enabled, updates)

    def _compile(self, expr: ir.Expr) -> Compiled:
        match expr:
            case ir.Var(name=name):
                return operator.itemgetter(name)
            case ir.Const() | ir.Param() | ir.Field():
                fixed = self._fixed(expr)
                return lambda _: fixed
            case ir.Op(op="and" | "or" | "implies" | "not"):
                return self._connective(expr)
            case ir.Op():
                return self._operation(expr)
            case ir.Binder():
                return _remembered(self._binder(expr), free_variables(expr))
            case ir.Fold():
                return self._fold(expr)
            case ir.Let(var=var):
                value, body = self._compile(expr.value), self._compile(expr.body)
                return lambda bindings: body({**bindings, var.name: value(bindings)})
            case ir.If():
                return self._conditional(expr)
            case ir.Require():
                return self._require(expr)
            case ir.Assert():
                return self._compile(expr.body)
            case ir.Call():
                return self._call(expr)
            case ir.StepsTo():
                return self._steps_to(expr)
        assert isinstance(expr, ir.Commit)
        updates = [(name, self._compile(value)) for name, value in expr.updates]
        return lambda bindings: Effect(TRUE, {name: value(bindings) for name, value in updates})

    def _fixed(self, expr: ir.Const | ir.Param | ir.Field) -> Symbolic:
        if isinstance(expr, ir.Const):
            return self.operations.constant(expr.value, expr.type)
        if isinstance(expr, ir.Param):
            return self.parameters[expr.name]
        return (self._after if expr.after else self.state)[expr.name]

    def _connective(self, expr: ir.Op) -> Compiled:
        args = [self._compile(arg) for arg in expr.args]
        if expr.op == "not":
            return lambda bindings: -args[0](bindings)
        # Each is an "and" with some signs turned.
        sign = 1 if expr.op == "and" else -1
        signs = [1, -1] if expr.op == "implies" else [sign] * len(args)
        signed, every = list(zip(signs, args, strict=True)), self.circuit.every

        def connect(bindings: Bindings) -> int:
            undecided = []
            for turn, arg in signed:
                literal = turn * arg(bindings)
                if literal == FALSE:
                    return sign * FALSE
                if literal != TRUE:
                    undecided.append(literal)
            return sign * every(undecided)

        return connect

    def _operation(self, expr: ir.Op) -> Compiled:
        args = [self._compile(arg) for arg in expr.args]
        known: dict[tuple[Symbolic, ...], Symbolic] = {}

        def operate(bindings: Bindings) -> Symbolic:
            values = tuple([arg(bindings) for arg in args])
            found = known.get(values)
            if found is None:
                found = known[values] = self.operations.apply(expr, *values)
            return found

        return operate

    def _conditional(self, expr: ir.If) -> Compiled:
        test, then, otherwise = map(self._compile, (expr.condition, expr.then, expr.otherwise))
        select = self.merge if expr.type == STEP else self.operations.select

        def branch(bindings: Bindings) -> Symbolic:
            condition = test(bindings)
            if condition in (TRUE, FALSE):
                return then(bindings) if condition == TRUE else otherwise(bindings)
            return select([(condition, then(bindings)), (-condition, otherwise(bindings))])

        return branch

    def _require(self, expr: ir.Require) -> Compiled:
        test, body = self._compile(expr.condition), self._compile(expr.body)

        def require(bindings: Bindings) -> Effect:
            condition = test(bindings)
            effect = Effect(FALSE, {}) if condition == FALSE else body(bindings)
            return Effect(self.circuit.both(condition, effect.enabled), effect.updates)

        return require

    def _call(self, expr: ir.Call) -> Compiled:
        function = expr.function
        if function not in self._functions:
            self._functions[function] = _remembered(self._compile(function.body), function.args)
        body = self._functions[function]
        args = [
            (it.name, self._compile(arg)) for it, arg in zip(function.args, expr.args, strict=True)
        ]
        return lambda bindings: body({name: arg(bindings) for name, arg in args})

    def _steps_to(self, expr: ir.StepsTo) -> Compiled:
        action = expr.action
        offered, body = self._compile(build.in_domain(action.choices)), self._compile(action.body)
        args = [
            (it.name, self._compile(arg)) for it, arg in zip(action.args, expr.args, strict=True)
        ]
        types = self.operations.variable_types

        def steps_to(bindings: Bindings) -> int:
            given = {name: arg(bindings) for name, arg in args}
            effect = body(given)
            state = {**self.state, **effect.updates}
            alike = [self.operations.equal(state[it], self._after[it], types[it]) for it in state]
            return self.circuit.every([offered(given), effect.enabled, *alike])

        return steps_to

    def _fold(self, expr: ir.Fold) -> Compiled:
        source, start, body = map(self._compile, (expr.source, expr.start, expr.body))

        def fold(bindings: Bindings) -> Symbolic:
            carried = start(bindings)
            for guard, item in source(bindings).items:
                following = body({**bindings, expr.var.name: item, expr.carried.name: carried})
                carried = self.operations.select([(guard, following), (-guard, carried)])
            return carried

        return fold

    def _binder(self, expr: ir.Binder) -> Compiled:
        source, body = self._compile(expr.source), self._compile(expr.body)
        name, kind = expr.var.name, expr.var.type

        def bind(bindings: Bindings) -> Symbolic:
            items = self.operations.elements(source(bindings), kind)
            self.circuit.spend(len(items))
            inner = dict(bindings)
            results = []
            for _, inner[name] in items:
                results.append(body(inner))
            return self._reduce(expr, items, results)

        return bind

    def _reduce(self, expr: ir.Binder, items: Guarded, results: Sequence[Symbolic]) -> Symbolic:
        """A binder's value, from that of its body for each item."""
        operations, both = self.operations, self.circuit.both
        rows = [(guard, item, result) for (guard, item), result in zip(items, results, strict=True)]
        match expr.op:
            case "all":
                return self.circuit.every([-both(it, -result) for it, _, result in rows])
            case "any":
                return self.circuit.some([both(it, result) for it, _, result in rows])
            case "sum":
                total = zero = operations.constant(0, INT)
                for guard, _, result in rows:
                    term = operations.select([(guard, result), (-guard, zero)])
                    total = operations.calculate(operator.add, total, term)
                return total
            case "filter":
                kept = [(both(guard, result), item) for guard, item, result in rows]
                return operations.collect([it for it in kept if it[0] != FALSE], expr.type)
            case "map":
                return operations.collect([(it, result) for it, _, result in rows], expr.type)
            case "flat_map":
                inner = [
                    (both(guard, when), item)
                    for guard, _, result in rows
                    for when, item in operations.elements(result, expr.type.parts()[0])
                ]
                return operations.collect(inner, expr.type)
            case "tabulate":
                keys = [next(iter(operations.cases(item, expr.var.type))) for _, item in items]
                has = {key: guard for key, (guard, _) in zip(keys, items, strict=True)}
                return Entries(has, dict(zip(keys, results, strict=True)))
        # An item stands once for each key that it can have, so that the order is known.
        keyed = [
            (key, both(guard, when), item)
            for guard, item, result in rows
            for key, when in operations.cases(result, expr.body.type).items()
        ]
        return Series([(guard, item) for _, guard, item in sorted(keyed, key=lambda it: it[0])])


def _remembered(compiled: Compiled, variables: Sequence[ir.Var]) -> Compiled:
    names = [variable.name for variable in variables]
    known: dict[tuple[Symbolic, ...], Symbolic] = {}

    def recall(bindings: Bindings) -> Symbolic:
        key = tuple([bindings[name] for name in names])
        found = known.get(key)
        if found is None:
            found = known[key] = compiled(bindings)
        return found

    return recall
