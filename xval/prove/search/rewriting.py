"""Questions about the IR, and rewritings of it, that respect which variables are bound."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count

from translator import ir
from translator.ir.traversal import children, rebuild, walk

LONGEST_INLINED = 60
_SUFFIXES = count()


def bound_by(expr: ir.Expr) -> tuple[ir.Var, ...]:
    if isinstance(expr, ir.Fold):
        return expr.var, expr.carried
    return (expr.var,) if isinstance(expr, ir.Binder | ir.Let) else ()


def free_variables(expr: ir.Expr) -> list[ir.Var]:
    if isinstance(expr, ir.Var):
        return [expr]
    bound = {variable.name for variable in bound_by(expr)}
    found = {it.name: it for child in children(expr) for it in free_variables(child)}
    return [variable for name, variable in found.items() if name not in bound]


def renamed(variable: ir.Var) -> ir.Var:
    """A variable with the same label that no other expression has."""
    return replace(variable, name=f"{variable.label}#search{next(_SUFFIXES)}")


def fill(expr: ir.Expr, values: Mapping[str, ir.Expr]) -> ir.Expr:
    """With these values for its free variables, and short values in place of local names."""
    if isinstance(expr, ir.Var):
        return values.get(expr.name, expr)
    if isinstance(expr, ir.Let):
        value = fill(expr.value, values)
        if sum(1 for _ in walk(value)) <= LONGEST_INLINED:
            return fill(expr.body, {**values, expr.var.name: value})
        var = renamed(expr.var)
        return replace(
            expr, var=var, value=value, body=fill(expr.body, {**values, expr.var.name: var})
        )
    fresh = {variable.name: renamed(variable) for variable in bound_by(expr)}
    inner = {**values, **fresh} if fresh else values
    filled = rebuild(expr, lambda child: fill(child, inner))
    if isinstance(filled, ir.Fold):
        return replace(filled, var=fresh[filled.var.name], carried=fresh[filled.carried.name])
    return replace(filled, var=fresh[filled.var.name]) if isinstance(filled, ir.Binder) else filled


def opened(call: ir.Call) -> ir.Expr:
    """The helper's body, on the call's arguments."""
    names = [arg.name for arg in call.function.args]
    return fill(call.function.body, dict(zip(names, call.args, strict=True)))
