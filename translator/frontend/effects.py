"""Calls that give a value and also change or require something, as `pop()` does.

One that a statement always comes to is taken first, in Python's order, and its value gets a name.
"""

import ast
import copy
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from translator import ir
from translator.frontend import assignments, eager, expressions, language, procedures
from translator.frontend.assignments import WithValue
from translator.frontend.flow import Flow, guard
from translator.frontend.scope import Scope
from translator.ir import build
from translator.ir.datatypes import OptionalType

Lower = Callable[[ast.stmt, Scope, Flow], ir.Expr]


def is_effect(node: ast.expr, scope: Scope, flow: Flow) -> bool:
    match node:
        case ast.NamedExpr():
            return True
        case ast.Call(args=[_], keywords=[]) if scope.calls(node, language.present):
            return True
        case ast.Call() if (callee := procedures.callee_of(node, scope)) is not None:
            function = callee.function
            return flow.writes_state and procedures.has_effects(function, scope.program)
        case ast.Call(func=ast.Attribute(attr="pop" | "popleft" | "setdefault"), keywords=[]):
            return True
    return False


def evaluate(node: ast.expr, scope: Scope, flow: Flow, then: WithValue) -> ir.Expr:
    """An effect that has no other inside it."""
    if isinstance(node, ast.NamedExpr):
        kind = assignments.declared_type(node.target, scope)
        value = expressions.lower(node.value, scope, kind)
        return assignments.bind_local(
            node.target,
            value,
            kind,
            scope,
            lambda now: then(expressions.lower(node.target, now), now),
            is_used=True,
        )
    assert isinstance(node, ast.Call)
    if scope.calls(node, language.present):
        value = expressions.lower(node.args[0], scope)
        if not isinstance(value.type, OptionalType):
            return then(value, scope)
        return guard(build.is_present(value), node, scope, flow, partial(then, build.unwrap(value)))
    if callee := procedures.callee_of(node, scope):
        return procedures.inline_for_value(callee, node, scope, flow, then)
    assert isinstance(node.func, ast.Attribute)
    take = assignments.set_default if node.func.attr == "setdefault" else assignments.pop
    return take(node, scope, flow, then)


def hoisted(node: ast.stmt, scope: Scope, flow: Flow, lower: Lower) -> ir.Expr | None:
    """The statement with its first effect taken out, or None if there is none to take."""
    roots = _always_evaluated(node)
    found = _first_effect(roots, scope, flow)
    is_whole = isinstance(node, ast.Assign | ast.AnnAssign | ast.Expr | ast.Match)
    if found is None or (
        is_whole and found[0] is roots[0] and not isinstance(roots[0], ast.NamedExpr)
    ):
        return None
    effect, earlier = found
    is_walrus = isinstance(effect, ast.NamedExpr)
    earlier = [
        it for it in earlier if _can_change(it, scope) or (is_walrus and _is_named(it, effect))
    ]
    names: dict[ast.AST, ast.expr] = {}
    old = expressions.lower(node.target, scope) if isinstance(node, ast.AugAssign) else None

    def hold(
        part: ast.expr, value: ir.Expr, now: Scope, then: Callable[[Scope], ir.Expr]
    ) -> ir.Expr:
        names[part] = name = now.unused_name(part)
        return assignments.hold(name.id, value, now, then)

    def from_position(k: int, now: Scope) -> ir.Expr:
        if k == len(earlier):
            return evaluate(effect, now, flow, resume)
        part = earlier[k]
        part = part.value if isinstance(part, ast.Starred) else part
        value = expressions.lower_items(part, now)
        value = value if part is earlier[k] else build.op(value.type, "copy", value)
        return hold(part, value, now, partial(from_position, k + 1))

    def resume(value: ir.Expr, now: Scope) -> ir.Expr:
        if isinstance(node, ast.AugAssign) and expressions.lower(node.target, now) != old:
            problem = f"this may change {ast.unparse(node.target)}, which Python has read already"
            raise now.error(effect, problem, "Give it a line of its own.")
        if isinstance(effect, ast.NamedExpr):
            names[effect] = ast.copy_location(ast.Name(effect.target.id, ast.Load()), effect)
            return rest(now)
        return hold(effect, value, now, rest)

    def rest(now: Scope) -> ir.Expr:
        hidden = now.locals.keys() - scope.locals.keys()
        hidden = {name for name in hidden if not name.isidentifier()}
        return lower(
            _replaced(node, names),
            now,
            replace(flow, then=lambda end: flow.then(end.without(hidden))),
        )

    result = from_position(0, scope)
    return eager.ignoring(old, result) if old else result


def _always_evaluated(node: ast.stmt) -> list[ast.expr]:
    match node:
        case ast.Assign(targets=targets, value=value):
            return [value, *targets[:1]]
        case ast.If(test=value) | ast.Assert(test=value) | ast.For(iter=value) | ast.Match(value):
            return [value]
    given = getattr(node, "value", None)
    return [given] if given else []


def _operands(node: ast.expr) -> Iterator[ast.expr]:
    """What Python works out before this, whatever the values, in its order."""
    match node:
        case ast.Call(func, args, keywords):
            yield from [func.value] if isinstance(func, ast.Attribute) else []
            yield from (*args, *(word.value for word in keywords))
        case (
            ast.BinOp(left, _, right)
            | ast.Compare(left, _, [right, *_])
            | ast.Subscript(left, right)
        ):
            yield from (left, right)
        case ast.Tuple(elts) | ast.List(elts) | ast.Set(elts):
            yield from elts
        case ast.UnaryOp(_, first) | ast.Attribute(first) | ast.NamedExpr(_, first):
            yield first
        case ast.BoolOp(_, [first, *_]) | ast.IfExp(first):
            yield first


def _first_effect(
    nodes: list[ast.expr], scope: Scope, flow: Flow
) -> tuple[ast.expr, list[ast.expr]] | None:
    """With the operands that Python has worked out by then."""
    for position, node in enumerate(nodes):
        if found := _first_effect(list(_operands(node)), scope, flow):
            return found[0], [*nodes[:position], *found[1]]
        if is_effect(node, scope, flow):
            return node, nodes[:position]
    return None


def _can_change(node: ast.expr, scope: Scope) -> bool:
    """A plain name is left in place: if its value is changed, that is noticed where it is read."""
    if isinstance(node, ast.Name) or scope.calls(node, super):
        return False
    return any(isinstance(part, ast.Name) and part.id in scope.locals for part in ast.walk(node))


def _is_named(node: ast.expr, walrus: ast.expr) -> bool:
    return isinstance(walrus, ast.NamedExpr) and ast.unparse(node) == walrus.target.id


def _replaced(node: ast.stmt, names: dict[ast.AST, ast.expr]) -> ast.stmt:
    """The blocks within the statement are shared with it, and not copied."""
    blocks = [getattr(node, it) for it in ("body", "orelse", "cases") if hasattr(node, it)]
    known = {id(old): new for old, new in names.items()} | {id(it): it for it in blocks}
    return copy.deepcopy(node, known)
