"""What a spec must meet although Python does not check it, such as that an int is a node.

CPython runs on where one of these fails, so they are read from the IR.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from translator import ir
from translator.ir.evaluation import Complaint, Evaluator
from translator.ir.traversal import expressions_of, functions_called, walk
from xval.engines.traces import Arguments, State


class AddedChecks:
    def __init__(self, spec: ir.Spec, instance: ir.Instance) -> None:
        self._spec = spec
        self._instance = instance
        self._owners: dict[ir.Declaration, bool] = {}
        self._has_check: dict[int, bool] = {}

    def has_any(self, declaration: ir.Declaration) -> bool:
        if declaration not in self._owners:
            self._owners[declaration] = any(map(self._is_checked, expressions_of(declaration)))
        return self._owners[declaration]

    def complaint(
        self,
        exprs: Iterable[ir.Expr],
        names: Sequence[ir.Var],
        args: Arguments,
        state: State,
        after: State | None = None,
    ) -> Complaint | None:
        """The first that fails. An exception of Python's own is left for CPython to raise."""
        for expr in filter(self._is_checked, exprs):
            bound = {var.name: value for var, value in zip(names, args, strict=False)}
            try:
                with suppress(
                    ArithmeticError, AssertionError, AttributeError, LookupError, ValueError
                ):
                    Evaluator(self._spec, self._instance, state, after).value(expr, bound)
            except Complaint as found:
                return found
        return None

    def _is_checked(self, expr: ir.Expr) -> bool:
        if id(expr) not in self._has_check:
            bodies = (expr, *(function.body for function in functions_called([expr])))
            parts = (part for body in bodies for part in walk(body))
            self._has_check[id(expr)] = any(
                isinstance(it, ir.Assert) and it.complaint for it in parts
            )
        return self._has_check[id(expr)]
