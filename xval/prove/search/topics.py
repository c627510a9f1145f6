"""What an expression is about: state variables, parameters, and members of unions."""

from dataclasses import replace
from typing import TypeAlias

from translator import ir
from translator.ir import build
from translator.ir.datatypes import RecordType
from translator.ir.traversal import functions_called, rebuild, walk

Topics: TypeAlias = frozenset[str | type]


def topics_of(*exprs: ir.Expr) -> Topics:
    found: set[str | type] = set()
    for body in (*exprs, *(function.body for function in functions_called(exprs))):
        for part in walk(body):
            match part:
                case ir.Field(name=name) | ir.Param(name=name):
                    found.add(name)
                case ir.Op(op="is_variant") | ir.Op(op="record", type=RecordType(is_union=True)):
                    found.add(part.detail)
    return frozenset(found)


def topics_at_stake(spec: ir.Spec, formula: ir.Expr, action: ir.Action) -> Topics:
    """Those that decide whether the formula is true after the action."""
    own = topics_of(formula) | {it.name for it in spec.parameters if it.counts}

    def relevant(expr: ir.Expr) -> ir.Expr:
        if isinstance(expr, ir.Commit):
            return replace(expr, updates=tuple(it for it in expr.updates if it[0] in own))
        return rebuild(expr, relevant)

    return own | topics_of(build.quantify("all", action.choices, relevant(action.body)))
