"""TLC computes a LET or an argument anew at each use, so a chain of them takes exponential time.

A costly value is therefore drawn from a set, which is less plain to read.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from translator import ir
from translator.ir.traversal import children

HIGH = 40
"""In nodes of the IR."""
LOOP = 3
CALL = 10


class Costs:
    def __init__(self) -> None:
        self._deferred: dict[str, int] = {}
        self._named = 0

    def is_high(self, expr: ir.Expr) -> bool:
        return self._of(expr) > HIGH

    @contextmanager
    def deferring(self, let: ir.Let) -> Iterator[None]:
        """Within a LET, each use of its name costs as much as its value."""
        outer = self._deferred
        self._deferred = {**outer, let.var.name: self._of(let.value)}
        yield
        self._deferred = outer

    def with_costly_argument_named(self, call: ir.Call) -> ir.Let | None:
        for k, arg in enumerate(call.args):
            if self.is_high(arg):
                self._named += 1
                var = ir.Var(arg.type, f"{call.function.args[k].label}#argument{self._named}")
                args = (*call.args[:k], var, *call.args[k + 1 :])
                return ir.Let(call.type, var, arg, replace(call, args=args))
        return None

    def _of(self, expr: ir.Expr) -> int:
        if isinstance(expr, ir.Var):
            return self._deferred.get(expr.name, 1)
        parts = sum(map(self._of, children(expr)))
        if isinstance(expr, ir.Binder | ir.Fold):
            return LOOP * parts
        return parts + (CALL if isinstance(expr, ir.Call) else 1)
