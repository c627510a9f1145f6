"""Python evaluates an operand, and so may raise, even where the result does not need it."""

from collections.abc import Callable

from translator import ir
from translator.frontend.aliasing import shared
from translator.frontend.scope import Scope
from translator.ir.traversal import can_fault


def using(
    operand: ir.Expr, label: str, scope: Scope, result: Callable[[ir.Expr], ir.Expr]
) -> ir.Expr:
    """A result that reads the operand on some paths only."""
    if not can_fault(operand):
        return result(operand)
    var = scope.variables.borrowing(label, operand.type, shared(operand, scope))
    body = result(var)
    return ir.Let(body.type, var, operand, body)


def ignoring(operand: ir.Expr, result: ir.Expr) -> ir.Expr:
    """A result that does not depend on the operand's value."""
    if not can_fault(operand):
        return result
    return ir.Let(result.type, ir.Var(operand.type, "unused#0"), operand, result)
