"""Removing the names and markers that only lowering needed."""

from dataclasses import replace

from translator import ir
from translator.errors import Location
from translator.immutable import altered
from translator.ir import build
from translator.ir.datatypes import STEP
from translator.ir.traversal import can_fault, children, rebuild, substitute


def simplify(expr: ir.Expr, around: Location) -> ir.Expr:
    """A part that has no line of its own gets that of the expression around it."""
    at = expr.location or around
    located = expr if expr.location else altered(expr, location=at)
    result = _simplest(rebuild(located, lambda child: simplify(child, at)))
    return result if result.location else altered(result, location=at)


def _simplest(expr: ir.Expr) -> ir.Expr:
    match expr:
        case ir.Op(op="copy", args=(value,)):
            return value
        case ir.Op(op="to_set", args=(value,)):
            return build.to_set(value)
        case ir.Op(op="item", args=(value,), detail=position):
            return build.item(value, position)
        case ir.Require(condition=first, body=ir.Require(condition=second, body=body)):
            both = replace(build.all_of([first, second]), location=first.location)
            return replace(expr, condition=both, body=body)
        case ir.Let():
            return _inline(expr)
    return expr


def _inline(let: ir.Let) -> ir.Expr:
    """Put a value where it is used, if that neither repeats work nor hides a fault."""
    var, value, body = let.var, let.value, let.body
    uses = _uses(body, var)
    if not uses and not can_fault(value):
        return body
    if let.temporary and build.is_atom(value):
        return substitute(body, var, value)
    if let.temporary and uses == 1 and (_always_reads(body, var) or not can_fault(value)):
        return substitute(body, var, value)
    if let.temporary and isinstance(body, ir.Require) and not _uses(body.condition, var):
        # Guards come first when they can, which reads better and saves work.
        return (
            let if can_fault(value) else replace(body, body=_inline(replace(let, body=body.body)))
        )
    return let


def _uses(expr: ir.Expr, var: ir.Var) -> int:
    """How often one evaluation may read the variable; 2 stands for more than once."""
    if isinstance(expr, ir.Var):
        return int(expr.name == var.name)
    counts = [_uses(child, var) for child in children(expr)]
    if isinstance(expr, ir.If) and expr.type == STEP:
        return counts[0] + max(counts[1:])
    is_in_a_loop = isinstance(expr, ir.Binder | ir.Fold) and counts[-1]
    return 2 if is_in_a_loop else sum(counts)


def _always_reads(expr: ir.Expr, var: ir.Var) -> bool:
    match expr:
        case ir.Var(name=name):
            return name == var.name
        case ir.If(condition=condition, then=then, otherwise=otherwise):
            both = _always_reads(then, var) and _always_reads(otherwise, var)
            return both or _always_reads(condition, var)
        case ir.Op(op="and" | "or" | "implies", args=(first, *_)):
            return _always_reads(first, var)
        case ir.Require(condition=first) | ir.Binder(source=first) | ir.Fold(source=first):
            return _always_reads(first, var)
    return any(_always_reads(child, var) for child in children(expr))
