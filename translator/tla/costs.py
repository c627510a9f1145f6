"""Which values TLC must be made to compute exactly once.

TLC computes a LET or an argument anew at each use, and not at all if there is none. So a chain of
them takes exponential time, and an exception in an unused one goes unnoticed. Such a value is
drawn from a set instead, which is less plain to read.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache

from translator import ir
from translator.ir.traversal import can_fault, children, mentions, rebuild, walk

SLIGHT = 4
HIGH = 40
"""In nodes of the IR."""
LOOP = 3
CALL = 10


class Costs:
    """With `eager`, whatever can raise is computed, needed or not, as Python computes it."""

    def __init__(self, *, eager: bool) -> None:
        self._eager = eager
        self._deferred: dict[str, int] = {}
        self._deferred_loops: set[str] = set()
        self._named = 0

    def is_forced(self, expr: ir.Expr) -> bool:
        return self._eager and can_fault(expr)

    def is_slight(self, expr: ir.Expr) -> bool:
        """Whether computing it twice is quicker than drawing it from a set."""
        return self._of(expr) <= SLIGHT and not self._loops(expr)

    def is_computed_once(self, var: ir.Var, value: ir.Expr, body: ir.Expr) -> bool:
        return (
            self._of(value) > HIGH
            or self.is_forced(value)
            or (self._loops(value) and _is_read_in_a_loop(var, body))
        )

    @contextmanager
    def deferring(self, let: ir.Let) -> Iterator[None]:
        """Within a LET, each use of its name costs as much as its value."""
        outer = self._deferred, self._deferred_loops
        self._deferred = {**self._deferred, let.var.name: self._of(let.value)}
        if self._loops(let.value):
            self._deferred_loops = {*self._deferred_loops, let.var.name}
        yield
        self._deferred, self._deferred_loops = outer

    def with_argument_named(self, call: ir.Call | ir.StepsTo) -> ir.Let | None:
        """The call under a `Let` for its first argument that must be computed once."""
        callee = call.function if isinstance(call, ir.Call) else call.action
        for k, (parameter, arg) in enumerate(zip(callee.args, call.args, strict=True)):
            if self.is_computed_once(parameter, arg, callee.body):
                var = self._new_variable(parameter.label, arg)
                args = (*call.args[:k], var, *call.args[k + 1 :])
                return ir.Let(call.type, var, arg, replace(call, args=args))
        return None

    def with_list_named(self, loop: ir.Binder | ir.Fold) -> ir.Let | None:
        """The loop under a `Let` for a list that it would build anew for each lookup."""
        bound = _bound_in(loop)
        for part in walk(loop.body):
            match part:
                case ir.Op(op="lookup", args=(items, _)) if (
                    self._loops(items)
                    and not can_fault(items)
                    and not any(mentions(items, var) for var in bound - _bound_in(items))
                ):
                    var = self._new_variable("items", items)
                    return ir.Let(loop.type, var, items, _with_name(loop, items, var))
        return None

    def _new_variable(self, label: str, value: ir.Expr) -> ir.Var:
        self._named += 1
        return ir.Var(value.type, f"{label}#once{self._named}")

    def _of(self, expr: ir.Expr) -> int:
        if isinstance(expr, ir.Var):
            return self._deferred.get(expr.name, 1)
        parts = sum(map(self._of, children(expr)))
        if isinstance(expr, ir.Binder | ir.Fold):
            return LOOP * parts
        return parts + (CALL if isinstance(expr, ir.Call) else 1)

    def _loops(self, value: ir.Expr) -> bool:
        return _has_loop(value) or any(
            isinstance(it, ir.Var) and it.name in self._deferred_loops for it in walk(value)
        )


def _has_loop(expr: ir.Expr) -> bool:
    return any(
        _function_has_loop(part.function) if isinstance(part, ir.Call) else _is_loop(part)
        for part in walk(expr)
    )


@lru_cache(maxsize=1024)
def _function_has_loop(function: ir.Function) -> bool:
    return _has_loop(function.body)


def _is_loop(expr: ir.Expr) -> bool:
    match expr:
        case ir.Binder() | ir.Fold():
            return True
        case ir.Op(op="range" | "reverse" | "to_set" | "least" | "greatest" | "position"):
            return True
    return False


def _is_read_in_a_loop(var: ir.Var, body: ir.Expr) -> bool:
    for part in walk(body):
        match part:
            case ir.Binder(body=inner) | ir.Fold(body=inner) if mentions(inner, var):
                return True
            case ir.Call(_, callee, args) | ir.StepsTo(_, callee, args):
                for parameter, arg in zip(callee.args, args, strict=True):
                    if mentions(arg, var) and _is_read_in_a_loop(parameter, callee.body):
                        return True
    return False


def _bound_in(expr: ir.Expr) -> set[ir.Var]:
    parts = list(walk(expr))
    carried = {it.carried for it in parts if isinstance(it, ir.Fold)}
    return carried | {it.var for it in parts if isinstance(it, ir.Binder | ir.Fold | ir.Let)}


def _with_name(expr: ir.Expr, value: ir.Expr, var: ir.Var) -> ir.Expr:
    return var if expr == value else rebuild(expr, lambda child: _with_name(child, value, var))
