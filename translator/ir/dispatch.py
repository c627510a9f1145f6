"""Exhaustive dispatch, by which mypy names each back end that lacks a new kind of expression.

match node := concrete(expr):
    case ir.Const(): ...
    case _:
        assert_never(node)
"""

from typing import TypeAlias, cast

from translator import ir

AnyExpr: TypeAlias = (
    ir.Const
    | ir.Var
    | ir.Param
    | ir.Field
    | ir.Op
    | ir.Binder
    | ir.Fold
    | ir.Let
    | ir.If
    | ir.Assert
    | ir.Call
    | ir.StepsTo
    | ir.Require
    | ir.Commit
)


def concrete(expr: ir.Expr) -> AnyExpr:
    return cast(AnyExpr, expr)
