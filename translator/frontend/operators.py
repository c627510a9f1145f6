"""Arithmetic, set operators and comparisons."""

import ast
from dataclasses import replace

from translator import ir
from translator.frontend import eager, expressions, iteration
from translator.frontend.coercion import Untyped, coerce, join, precedes, required, retyped
from translator.frontend.scope import Scope
from translator.ir import build
from translator.ir.datatypes import (
    BOOL,
    INT,
    EnumType,
    ListType,
    MapType,
    NodeType,
    OptionalType,
    SetType,
    Type,
    is_mutable,
)

_ARITHMETIC: dict[type, ir.Operator] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.FloorDiv: "div",
    ast.Mod: "mod",
}
_SET_OPERATORS: dict[type, ir.Operator] = {
    ast.BitOr: "union",
    ast.BitAnd: "intersection",
    ast.Sub: "difference",
}
_ORDERINGS: dict[type, ir.Operator] = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}
_FOR_COLLECTIONS: dict[type[Type], str] = {
    SetType: "Join sets with |.",
    ListType: "Use +, remove() or a comprehension.",
    MapType: "Copy, then update().",
}
_FOR_CONDITIONS: dict[type, str] = {
    ast.BitAnd: "Use `and` for conditions.",
    ast.BitOr: "Use `or` for conditions.",
    ast.BitXor: "Use != for conditions, or `not` to flip one.",
}
_FOR_NUMBERS: dict[type, str] = {
    ast.Div: "Use // for integer division.",
    ast.Pow: "Multiply it out.",
}


def unary(node: ast.UnaryOp, scope: Scope) -> ir.Expr:
    if isinstance(node.op, ast.Not):
        return build.negate(expressions.condition(node.operand, scope))
    if isinstance(node.op, ast.Invert):
        raise scope.error(node, "~ is not supported", "Use `not` for conditions.")
    value = expressions.lower_as(node.operand, INT, scope)
    return value if isinstance(node.op, ast.UAdd) else negative(value)


def negative(value: ir.Expr) -> ir.Expr:
    if isinstance(value, ir.Const):
        return build.integer(-value.value)
    return build.op(INT, "neg", value)


def _operands(
    left: ast.expr, right: ast.expr, scope: Scope, hint: Type | None = None
) -> tuple[ir.Expr, ir.Expr]:
    """Two operands, either of which may need the other to give its type."""

    def beside(node: ast.expr, other: ir.Expr) -> ir.Expr:
        try:
            return expressions.lower(node, scope)
        except Untyped:
            is_none = isinstance(node, ast.Constant)
            wanted = OptionalType(required(other.type)) if is_none else other.type
            return expressions.lower(node, scope, wanted)

    try:
        first = expressions.lower(left, scope, hint)
    except Untyped:
        second = expressions.lower(right, scope)
        return beside(left, second), second
    if isinstance(right, ast.Tuple | ast.List | ast.Set):
        return first, expressions.lower(right, scope, first.type)
    return first, beside(right, first)


def _alike(a: ir.Expr, b: ir.Expr, node: ast.AST, scope: Scope) -> tuple[ir.Expr, ir.Expr]:
    if isinstance(a.type, SetType) and isinstance(b.type, SetType):
        b = retyped(b, a.type.frozen)
    kind = join(a.type, b.type)
    return coerce(a, kind, node, scope), coerce(b, kind, node, scope)


def binary(node: ast.BinOp, scope: Scope, hint: Type | None) -> ir.Expr:
    hint = hint if isinstance(hint, SetType | ListType) else None
    a, b = _operands(node.left, node.right, scope, hint)
    operator = type(node.op)
    if isinstance(a.type, SetType) and operator in (*_SET_OPERATORS, ast.BitXor):
        a, b = _alike(a, coerce(b, required(b.type), node, scope), node, scope)
        if operator is ast.BitXor:
            either, both = (build.op(a.type, name, a, b) for name in ("union", "intersection"))
            return build.op(a.type, "difference", either, both)
        return build.op(a.type, _SET_OPERATORS[operator], a, b)
    if isinstance(a.type, ListType) and operator is ast.Add:
        return build.op(a.type, "concat", a, coerce(b, a.type, node, scope))
    if isinstance(a.type, ListType) and operator is ast.Mult and not is_mutable(a.type.item):
        times = build.op(ListType(INT), "range", build.integer(0), coerce(b, INT, node, scope))
        k = scope.variables.fresh("k", INT)
        return eager.using(
            a, "items", scope, lambda items: ir.Binder(a.type, "flat_map", k, times, items)
        )
    if operator in _ARITHMETIC and not isinstance(a.type, ListType | SetType):
        operands = (coerce(operand, INT, node, scope) for operand in (a, b))
        return build.op(INT, _ARITHMETIC[operator], *operands)
    symbol = ast.unparse(ast.BinOp(ast.Name("a"), node.op, ast.Name("b"))).split()[1]
    problem = f"{symbol} is not supported on {a.type} and {b.type}"
    raise scope.error(node, problem, _instead_of(operator, a.type))


def _instead_of(operator: type, kind: Type) -> str:
    for sort, advice in _FOR_COLLECTIONS.items():
        if isinstance(kind, sort):
            return advice
    known = _FOR_CONDITIONS if kind == BOOL else _FOR_NUMBERS
    return known.get(operator, "Use *, // and %, or keep the bits as a set.")


def comparison(node: ast.Compare, scope: Scope) -> ir.Expr:
    links = zip([node.left, *node.comparators], node.ops, node.comparators, strict=False)
    return build.all_of(_link(left, operator, right, scope) for left, operator, right in links)


def _link(left: ast.expr, operator: ast.cmpop, right: ast.expr, scope: Scope) -> ir.Expr:
    if isinstance(operator, ast.In | ast.NotIn):
        found = iteration.contains(right, left, scope)
        return found if isinstance(operator, ast.In) else build.negate(found)
    a, b = _operands(left, right, scope)
    if isinstance(operator, ast.Is | ast.IsNot):
        is_none = isinstance(b, ir.Const) and b.value is None
        if not (is_none or b.type == BOOL or isinstance(required(b.type), EnumType)):
            raise scope.error(left, f"`is` on {b.type} asks for identity", "Use == or !=.")
    if type(operator) not in _ORDERINGS:
        same = equal(a, b, left, scope)
        return same if isinstance(operator, ast.Eq | ast.Is) else build.negate(same)
    a, b = _alike(a, b, left, scope)
    if a.type == INT or isinstance(a.type, NodeType):
        return build.test(_ORDERINGS[type(operator)], a, b)
    if isinstance(operator, ast.Gt | ast.GtE):
        a, b = b, a
    strict = isinstance(operator, ast.Lt | ast.Gt)
    if isinstance(a.type, SetType):
        within = build.test("subset", a, b)
        return build.all_of([within, build.test("ne", a, b)]) if strict else within
    return precedes(a, b, left, scope) if strict else build.negate(precedes(b, a, left, scope))


def equal(a: ir.Expr, b: ir.Expr, node: ast.AST, scope: Scope) -> ir.Expr:
    if isinstance(b, ir.Const) and b.value is None:
        b = replace(b, type=OptionalType(required(a.type)))
    return build.test("eq", *_alike(a, b, node, scope))
