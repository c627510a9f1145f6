"""The IR's expressions: variables, control flow, loops and calls."""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol, TypeAlias, assert_never

from translator import ir
from translator.ir.datatypes import (
    BOOL,
    INT,
    DictType,
    EnumType,
    ListType,
    NodeType,
    SetType,
    TableType,
    TupleType,
    Type,
)
from translator.ir.dispatch import concrete
from translator.ir.traversal import can_fault
from translator.native import operators
from translator.native.assembly import Function, Join, Operand
from translator.native.costs import remembered_by
from translator.native.frame import Frame, Held, Loose, Series, held_as
from translator.native.layout import Layout, item_type, may_be_loose
from translator.native.runtime import operations, recollection
from translator.native.runtime.memory import FAULT, RUNNING
from translator.native.runtime.recollection import MOST_INPUTS

Scope: TypeAlias = Mapping[str, Held]


class Callees(Protocol):
    def inlines(self, function: ir.Function) -> bool: ...
    def symbol(self, callee: ir.Function | ir.Action) -> str: ...


class Evaluator(Frame):
    def __init__(self, out: Function, layout: Layout, callees: Callees) -> None:
        super().__init__(out, layout)
        self._callees = callees

    def evaluate(self, expr: ir.Expr, scope: Scope) -> Operand:
        return self.word(self.hold(expr, scope))

    def hold(self, expr: ir.Expr, scope: Scope) -> Held:
        expr, scope = self.enter(expr, scope)
        if (inputs := remembered_by(expr, scope)) is None:
            return self._compute(expr, scope)
        key = [self.evaluate(it, scope) for it in inputs] + [0] * (MOST_INPUTS - len(inputs))
        site, unknown, end = next(self.layout.sites), self.out.new_label(), Join(self.out)
        entry = self.run(recollection.recall, site, *key)
        self.out.guard(self.out.compare("ne", entry, 0), unknown)
        end.enter(self.out.load(entry, recollection.KNOWN))
        self.out.begin(unknown)
        result = self.word(self._compute(expr, scope))
        self.run(recollection.remember, site, *key, result)
        end.enter(result)
        return end.begin()[0]

    def _compute(self, expr: ir.Expr, scope: Scope) -> Held:
        match expr := concrete(expr):
            case ir.Var(name=name):
                return scope[name]
            case ir.Const(value=None):
                return 0
            case ir.Const(EnumType(cls), member):
                return list(cls).index(member)
            case ir.Const(kind, number) if kind in (BOOL, INT) or isinstance(kind, NodeType):
                return int(number)
            case ir.Const() | ir.Param() | ir.Op(op="nodes"):
                return self.constant(expr)
            case ir.Field(kind, name) if name in self.layout.spread and not may_be_loose(kind):
                return self.word(Loose(self.read(expr)))
            case ir.Field(kind):
                return held_as(kind, self.read(expr))
            case ir.Op(op="lookup", args=(ir.Field(TableType()) as table, key)):
                return operators.apply(self, expr, [self.read(table), self.hold(key, scope)])
            case ir.Op(op="and" | "or" | "implies"):
                return self._choose(BOOL, expr, ir.Const(BOOL, True), ir.Const(BOOL, False), scope)
            case ir.Op(args=args):
                return operators.apply(self, expr, [self.hold(it, scope) for it in args])
            case ir.If(kind, condition, then, otherwise):
                return self._choose(kind, condition, then, otherwise, scope)
            case ir.Binder():
                return self._binder(expr, scope)
            case ir.Fold():
                return self._fold(expr, scope)
            case ir.Call(_, callee, args) | ir.StepsTo(_, callee, args):
                words = [self.loosely(self.hold(it, scope)) for it in args]
                symbol = self._callees.symbol(callee)
                result = self.out.call(symbol, self.context, self.before, self.after, *words)
                self.demand(self.is_running(), RUNNING)
                return held_as(expr.type, result)
            case ir.Let() | ir.Assert():
                raise AssertionError("`enter` does bindings and assertions")
            case ir.Require() | ir.Commit():
                raise AssertionError("a step is not a value")
        assert_never(expr)

    def read(self, field: ir.Field) -> str:
        return self.out.load(self.after if field.after else self.before, self.position(field.name))

    def position(self, variable: str) -> int:
        return self.layout.positions[variable]

    def enter(self, expr: ir.Expr, scope: Scope) -> tuple[ir.Expr, Scope]:
        """Do the bindings and assertions with which the expression begins; give what is left."""
        while True:
            match expr:
                case ir.Let(_, var, value, body):
                    expr, scope = body, {**scope, var.name: self.hold(value, scope)}
                case ir.Assert(_, condition, body):
                    self.test(condition, scope, self.exit(FAULT))
                    expr = body
                case ir.Call(_, function, args) if self._callees.inlines(function):
                    scope = bound(function.args, [self.hold(it, scope) for it in args])
                    expr = function.body
                case _:
                    return expr, scope

    def test(self, expr: ir.Expr, scope: Scope, otherwise: str, wanted: bool = True) -> None:
        """Go on if the expression's value is the wanted one, and otherwise jump."""
        expr, scope = self.enter(expr, scope)
        match expr:
            case ir.Op(op="not", args=(operand,)):
                self.test(operand, scope, otherwise, not wanted)
            case ir.Op(op="implies", args=(premise, conclusion)):
                either = ir.Op(BOOL, "or", (ir.Op(BOOL, "not", (premise,)), conclusion))
                self.test(either, scope, otherwise, wanted)
            case ir.Op(op="and" | "or" as op, args=operands) if (op == "and") == wanted:
                for operand in operands:
                    self.test(operand, scope, otherwise, wanted)
            case ir.Op(op="and" | "or", args=operands):
                with self.skippable() as decided:
                    for operand in operands[:-1]:
                        self.test(operand, scope, decided, not wanted)
                    self.test(operands[-1], scope, otherwise, wanted)
            case ir.Op(op=op, args=(left, right)) if op in operators.RELATIONS:
                words = self.evaluate(left, scope), self.evaluate(right, scope)
                relation = operators.RELATIONS[op if wanted else operators.OPPOSITES[op]]
                self.out.guard(self.out.compare(relation, *words), otherwise)
            case _:
                word = self.evaluate(expr, scope)
                self.out.guard(self.out.compare("ne" if wanted else "eq", word, 0), otherwise)

    def series(self, source: ir.Expr, scope: Scope) -> Series:
        match source:
            case ir.Op(ListType(NodeType(_, count)), "nodes"):
                return Series(0, self.evaluate(ir.Param(INT, count), scope), are_nodes=True)
            case ir.Op(op="range", args=(start, stop)):
                return Series(self.evaluate(start, scope), self.evaluate(stop, scope))
        return self.items_of(self.evaluate(source, scope))

    def _spread(self, kind: Type, held: Held) -> list[Operand]:
        """Tuples cross branches and loops item by item, to stay out of the heap."""
        if isinstance(kind, TupleType):
            return [self.loosely(self.item(held, k)) for k in range(len(kind.items))]
        return [self.loosely(held)]

    def _gather(self, kind: Type, words: Sequence[Operand]) -> Held:
        if isinstance(kind, TupleType):
            return self.parts(kind, *map(held_as, kind.items, words))
        return held_as(kind, words[0])

    def _choose(
        self, kind: Type, condition: ir.Expr, then: ir.Expr, otherwise: ir.Expr, scope: Scope
    ) -> Held:
        second, end = self.out.new_label(), Join(self.out)
        self.test(condition, scope, second)
        end.enter(*self._spread(kind, self.hold(then, scope)))
        self.out.begin(second)
        end.enter(*self._spread(kind, self.hold(otherwise, scope)))
        return self._gather(kind, end.begin())

    def _fold(self, fold: ir.Fold, scope: Scope) -> Held:
        def body(item: Held, *carried: Operand) -> list[Operand]:
            inner = {fold.var.name: item, fold.carried.name: self._gather(fold.type, carried)}
            return self._spread(fold.type, self.hold(fold.body, {**scope, **inner}))

        series = self.series(fold.source, scope)
        start = self._spread(fold.type, self.hold(fold.start, scope))
        return self._gather(fold.type, self.loop(series, body, *start))

    def _binder(self, binder: ir.Binder, scope: Scope) -> Operand:
        match binder.op:
            case "all" | "any" | "sum":
                return self._total(binder, scope)
            case "sort":
                return self._sort(binder, scope)
            case "filter" | "map" | "flat_map" | "tabulate":
                return self._comprehend(binder, scope)
        assert_never(binder.op)

    def _total(self, binder: ir.Binder, scope: Scope) -> Operand:
        """A set has no order, so a fault at any of its elements counts."""
        out, name, neutral = self.out, binder.var.name, int(binder.op == "all")
        series = self.series(binder.source, scope)

        def add(item: Held, total: Operand) -> list[Operand]:
            word = self.evaluate(binder.body, {**scope, name: item})
            if binder.op == "sum":
                return [self.checked("add", total, word)]
            return [out.binary("and" if neutral else "or", total, word)]

        def look(item: Held) -> None:
            self.test(binder.body, {**scope, name: item}, decided, bool(neutral))

        is_set = isinstance(binder.source.type, SetType)
        if binder.op == "sum" or (is_set and can_fault(binder.body)):
            return self.loop(series, add, neutral)[0]
        decided, end = out.new_label(), Join(out)
        self.loop(series, look)
        end.enter(neutral)
        out.begin(decided)
        end.enter(1 - neutral)
        return end.begin()[0]

    def _comprehend(self, binder: ir.Binder, scope: Scope) -> Operand:
        kind = binder.type

        def add(item: Held) -> None:
            inner = {**scope, binder.var.name: item}
            if binder.op == "filter":
                with self.skippable() as skip:
                    self.test(binder.body, inner, skip)
                    self.push(item)
            elif binder.op == "flat_map":
                self.run(operations.push_all, self.evaluate(binder.body, inner))
            elif isinstance(kind, DictType):
                self.push(self.parts(item_type(kind), item, self.hold(binder.body, inner)))
            else:
                self.push(self.hold(binder.body, inner))

        sort = isinstance(kind, SetType) and binder.op != "filter"
        return self._build(kind, self.series(binder.source, scope), add, sort=sort)

    def _sort(self, binder: ir.Binder, scope: Scope) -> Operand:
        """By way of a set of (key, place, item)."""
        triple = TupleType((binder.body.type, INT, binder.var.type))

        def decorate(item: Held) -> None:
            key = self.hold(binder.body, {**scope, binder.var.name: item})
            self.push(self.parts(triple, key, self.run(operations.stack_height), item))

        series = self.series(binder.source, scope)
        triples = self.items_of(self._build(SetType(triple), series, decorate, sort=True))
        return self._build(binder.type, triples, lambda it: self.push(self.item(it, 2)), sort=False)

    def _build(self, kind: Type, series: Series, add: Callable[[Held], None], *, sort: bool) -> str:
        return self.collect(kind, lambda: self.loop(series, add), sort=sort)


def bound(variables: Sequence[ir.Var], values: Sequence[Held]) -> dict[str, Held]:
    return {var.name: value for var, value in zip(variables, values, strict=True)}
