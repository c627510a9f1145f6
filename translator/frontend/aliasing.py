"""Refusing code whose meaning depends on two names sharing one mutable value.

TLA+ and Lean have only values. So a set, list or dict has one owner, a state variable or a local;
other names may borrow it, but not store it. Unless they have a place in the state (see `places`),
they cannot change it either, or read it after the owner has.
"""

import ast
from dataclasses import replace

from translator import ir
from translator.frontend.scope import Scope
from translator.ir.datatypes import RecordType, is_mutable
from translator.ir.traversal import children, reads, walk

CONSTANT = frozenset(["another name or a constant"])


def shared(expr: ir.Expr, scope: Scope) -> frozenset[str]:
    """The owners whose mutable values the result may be, or contain. Empty if it is all new."""
    if not is_mutable(expr.type):
        return frozenset()
    inherited: list[ir.Expr] = []
    match expr:
        case ir.Const(value=None):
            pass
        case ir.Const() | ir.Param():
            return CONSTANT
        case ir.Field(name=name):
            return frozenset([f"self.{name}"])
        case ir.Var(name=name):
            return scope.variables.roots.get(name, CONSTANT)
        case ir.Call(function=function) if function not in scope.program.returns_new:
            return CONSTANT.union(*(shared(it, scope) for it in [*expr.args, *reads(expr)]))
        case ir.Op(op="lookup" | "unwrap" | "some" | "item" | "field", args=args):
            inherited = [args[0]]
        case ir.If(then=then, otherwise=otherwise):
            inherited = [then, otherwise]
        case ir.Let(body=body) | ir.Assert(body=body):
            inherited = [body]
        case ir.Fold():
            pass  # What it collects was checked to be new.
        case ir.Op() | ir.Binder() if any(map(is_mutable, expr.type.parts())):
            # A new container, but a shallow one: its items are those of its operands.
            inherited = _holders_of_items(expr)
    return frozenset().union(*(shared(it, scope) for it in inherited))


def _holders_of_items(expr: ir.Op | ir.Binder) -> list[ir.Expr]:
    if isinstance(expr, ir.Binder):
        return [expr.source if expr.op in ("filter", "sort") else expr.body]
    return [
        child for child in children(expr) if not (isinstance(child, ir.Const) and not child.value)
    ]


def require_new(value: ir.Expr, node: ast.AST, scope: Scope) -> ir.Expr:
    """`value`, which is about to be put in the state or in a container."""
    if owners := shared(value, scope):
        deep = any(map(is_mutable, value.type.parts()))
        advice = "Copy each item in a comprehension." if deep else "Add .copy() to it."
        if any(isinstance(part, RecordType) and is_mutable(part) for part in value.type.walk()):
            advice = "Take a copy.deepcopy(...) of it."
        raise scope.error(node, f"this would share one {value.type} with {min(owners)}", advice)
    return value


def owned_by(owners: frozenset[str], value: ir.Expr, scope: Scope) -> ir.Expr:
    """The value, marked as sharing with just these owners."""
    if not is_mutable(value.type):
        return value
    var = scope.variables.borrowing("found", value.type, owners)
    return ir.Let(value.type, var, value, var, temporary=True)


def require_apart(lazy: ir.Expr, changing: ir.Expr, node: ast.AST, scope: Scope) -> None:
    """Python runs `lazy` while it changes a collection, so `lazy` must not look at that."""
    seen = (shared(it, scope) for it in [*walk(lazy), *reads(lazy)])
    if (shared(changing, scope) - CONSTANT) & frozenset().union(*seen):
        problem = "this reads the collection while it is being changed"
        raise scope.error(node, problem, "Work out the new items first, on a line of their own.")


def after_change(scope: Scope, root: str, but: frozenset[str] = frozenset()) -> Scope:
    """The scope once `root` has been changed in place: what borrowed from it is stale."""
    variables = scope.variables
    stale = {name for name in variables.borrowers if root in variables.roots[name]}
    return replace(scope, stale=scope.stale | (stale - but))


def is_stale(value: ir.Expr, scope: Scope) -> bool:
    return is_mutable(value.type) and any(
        isinstance(part, ir.Var) and part.name in scope.stale for part in walk(value)
    )
