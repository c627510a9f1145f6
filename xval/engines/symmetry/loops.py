"""Loops whose result does not depend on the order of their items, such as a broadcast."""

from itertools import islice

from translator import ir
from translator.ir import build
from translator.ir.datatypes import SetType, TupleType
from translator.ir.traversal import children, rebuild, substitute, walk

LARGEST_BODY = 2000
"""In nodes of the IR, with each local put in place of its name."""

_OWN_ENTRY = "own entry"
_CHANGES = {
    **dict.fromkeys(("insert", "union"), "growing"),
    **dict.fromkeys(("discard", "difference"), "shrinking"),
    **dict.fromkeys(("add", "sub"), "adding"),
}


class _Dependent(Exception):
    """One turn of the loop may see what another did."""


def is_order_free(loop: ir.Fold) -> bool:
    """Each variable only grows, only shrinks, is only added to, or changes at the loop's item."""
    kind = loop.carried.type
    parts = build.unpack(loop.carried, len(kind.items) if isinstance(kind, TupleType) else 1)
    try:
        body = _without_locals(loop.body)
        results = (
            [_part(body, position) for position in range(len(parts))] if len(parts) > 1 else [body]
        )
        operands: list[ir.Expr] = []
        changes = [
            _changes(result, part, loop.var, operands)
            for result, part in zip(results, parts, strict=True)
        ]
    except _Dependent:
        return False
    own = [part for part, found in zip(parts, changes, strict=True) if found == {_OWN_ENTRY}]

    def is_independent(expr: ir.Expr) -> bool:
        if isinstance(expr, ir.Op) and expr.op == "lookup" and expr.args[0] in own:
            return expr.args[1] == loop.var
        return expr != loop.carried and all(map(is_independent, children(expr)))

    is_uniform = all(len(found) <= 1 for found in changes)
    return (
        is_uniform
        and all(map(is_independent, operands))
        and (not own or _has_no_repeats(loop.source))
    )


def _without_locals(expr: ir.Expr) -> ir.Expr:
    if isinstance(expr, ir.Let):
        expr = substitute(expr.body, expr.var, _without_locals(expr.value))
        if any(islice(walk(expr), LARGEST_BODY, None)):
            raise _Dependent
        return _without_locals(expr)
    return rebuild(expr, _without_locals)


def _part(expr: ir.Expr, position: int) -> ir.Expr:
    match expr:
        case ir.Op(op="tuple", args=args):
            return args[position]
        case ir.If(condition=condition, then=then, otherwise=otherwise):
            return build.choose(condition, _part(then, position), _part(otherwise, position))
    return build.item(expr, position)


def _changes(expr: ir.Expr, old: ir.Expr, item: ir.Var, operands: list[ir.Expr]) -> set[str]:
    """How `expr` is made from `old`. All else that it reads is added to `operands`."""
    match expr:
        case _ if expr == old:
            return set()
        case ir.If(condition=condition, then=then, otherwise=otherwise):
            operands.append(condition)
            return _changes(then, old, item, operands) | _changes(otherwise, old, item, operands)
        case ir.Op(op="item", args=(ir.If() | ir.Op(op="tuple") as whole,), detail=position):
            return _changes(_part(whole, position), old, item, operands)
        case ir.Op(op="store", args=(inner, key, value)) if key == item:
            operands.append(value)
            return {_OWN_ENTRY} | _changes(inner, old, item, operands)
        case ir.Op(op=name, args=(inner, operand)) if name in _CHANGES:
            operands.append(operand)
            return {_CHANGES[name]} | _changes(inner, old, item, operands)
    raise _Dependent


def _has_no_repeats(source: ir.Expr) -> bool:
    if isinstance(source, ir.Binder) and source.op in ("filter", "sort"):
        return _has_no_repeats(source.source)
    return build.is_nodes(source) or isinstance(source.type, SetType)
