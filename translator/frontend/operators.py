"""Arithmetic, set operators and comparisons."""

import ast
from dataclasses import replace

from translator import ir
from translator.errors import one
from translator.frontend import arithmetic, dicts, eager, enums, expressions, iteration
from translator.frontend.coercion import (
    Untyped,
    as_tuple,
    coerce,
    join,
    number,
    precedes,
    required,
    retyped,
)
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
    TupleType,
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
    MapType: "Join dicts with |.",
}


def unary(node: ast.UnaryOp, scope: Scope) -> ir.Expr:
    if isinstance(node.op, ast.Not):
        return build.negate(expressions.condition(node.operand, scope))
    operand = expressions.lower(node.operand, scope, INT)
    value = number(operand, node.operand, scope)
    if isinstance(node.op, ast.Invert):
        if operand.type == BOOL:
            raise scope.error(node, "~ makes -1 or -2 of a bool", "Use `not` for conditions.")
        return build.op(INT, "sub", build.integer(-1), value)
    return value if isinstance(node.op, ast.UAdd) else negative(value)


def negative(value: ir.Expr) -> ir.Expr:
    if isinstance(value, ir.Const):
        return build.integer(-value.value)
    return build.op(INT, "neg", value)


def _operands(
    left: ast.expr, right: ast.expr, scope: Scope, hint: Type | None = None
) -> tuple[ir.Expr, ir.Expr]:
    """Two operands, either of which may need the other to give its type."""

    left, right = (_keys_as_set(it, scope) for it in (left, right))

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


def _keys_as_set(node: ast.expr, scope: Scope) -> ast.expr:
    """Beside an operator, `d.keys()` acts as a set."""
    if iteration.is_view(node, scope) and ast.unparse(node).endswith(".keys()"):
        return ast.copy_location(ast.Set([ast.copy_location(ast.Starred(node), node)]), node)
    return node


def alike(a: ir.Expr, b: ir.Expr, node: ast.AST, scope: Scope) -> tuple[ir.Expr, ir.Expr]:
    if isinstance(a.type, SetType) and isinstance(b.type, SetType):
        b = retyped(b, a.type.frozen)
    if TupleType in (type(a.type), type(b.type)):
        a, b = as_tuple(a), as_tuple(b)
    if (
        a.type != b.type
        and all(it == INT or enums.is_numeric(it) for it in (a.type, b.type))
        and INT in (a.type, b.type)
    ):
        a, b = number(a, node, scope), number(b, node, scope)
    kind = join(a.type, b.type)
    if isinstance(kind, SetType | ListType) and a.type != b.type:
        a, b = (build.op(it.type, "copy", it) for it in (a, b))
    return coerce(a, kind, node, scope), coerce(b, kind, node, scope)


def binary(node: ast.BinOp, scope: Scope, hint: Type | None) -> ir.Expr:
    hint = hint if isinstance(hint, SetType | ListType) else None
    a, b = _operands(node.left, node.right, scope, hint)
    operator = type(node.op)
    if isinstance(a.type, SetType) and operator in (*_SET_OPERATORS, ast.BitXor):
        a, b = alike(a, coerce(b, required(b.type), node, scope), node, scope)
        if operator is ast.BitXor:
            either, both = (build.op(a.type, name, a, b) for name in ("union", "intersection"))
            return build.op(a.type, "difference", either, both)
        return build.op(a.type, _SET_OPERATORS[operator], a, b)
    if isinstance(a.type, ListType) and operator is ast.Add:
        return build.op(a.type, "concat", a, coerce(b, a.type, node, scope))
    if isinstance(a.type, MapType) and operator is ast.BitOr:
        return dicts.merged(a, b, node, scope)
    if isinstance(b.type, ListType) and operator is ast.Mult:
        a, b = b, a
    if isinstance(a.type, ListType) and operator is ast.Mult and not is_mutable(a.type.item):
        times = build.op(ListType(INT), "range", build.integer(0), number(b, node, scope))
        k = scope.variables.fresh("k", INT)
        return eager.using(
            a, "items", scope, lambda items: ir.Binder(a.type, "flat_map", k, times, items)
        )
    if operator in arithmetic.BIT_OPERATORS and a.type == b.type == BOOL:
        return arithmetic.on_bools(operator, a, b, scope)
    if operator not in (ast.Div, ast.MatMult) and not isinstance(a.type, ListType | SetType):
        a, b = number(a, node, scope), number(b, node, scope)
        if operator in _ARITHMETIC:
            return build.op(INT, _ARITHMETIC[operator], a, b)
        if operator in arithmetic.BIT_OPERATORS:
            return arithmetic.on_bits(operator, a, b, scope)
        if operator is ast.Pow:
            return arithmetic.raised(a, b, node, scope)
        return arithmetic.shifted(operator, a, b, scope)
    if operator is ast.Div:
        problem = "/ gives a float, which can only be compared or rounded"
        raise scope.error(node, problem, "Use // for integer division.")
    symbol = ast.unparse(ast.BinOp(ast.Name("a"), node.op, ast.Name("b"))).split()[1]
    problem = f"{symbol} is not supported on {a.type} and {b.type}"
    raise scope.error(node, problem, _instead_of(operator, a.type))


def _instead_of(operator: type, kind: Type) -> str:
    for sort, advice in _FOR_COLLECTIONS.items():
        if isinstance(kind, sort):
            return advice
    return "Use *."


def comparison(node: ast.Compare, scope: Scope) -> ir.Expr:
    links = zip([node.left, *node.comparators], node.ops, node.comparators, strict=False)
    return build.all_of(_link(left, operator, right, scope) for left, operator, right in links)


def _link(left: ast.expr, operator: ast.cmpop, right: ast.expr, scope: Scope) -> ir.Expr:
    if isinstance(operator, ast.In | ast.NotIn):
        found = iteration.contains(right, left, scope)
        return found if isinstance(operator, ast.In) else build.negate(found)
    if arithmetic.is_fractional(left) or arithmetic.is_fractional(right):
        a, b = arithmetic.comparable(left, right, scope)
    else:
        a, b = _operands(left, right, scope)
    if isinstance(operator, ast.Is | ast.IsNot):
        is_none = isinstance(b, ir.Const) and b.value is None
        if not (is_none or b.type == BOOL or isinstance(required(b.type), EnumType)):
            raise scope.error(left, f"`is` on {b.type} asks for identity", "Use == or !=.")
        if a.type == INT and not is_none:
            raise scope.error(left, f"an int never is {one(b.type)}", "Use == or !=.")
    if type(operator) not in _ORDERINGS:
        same = equal(a, b, left, scope)
        return same if isinstance(operator, ast.Eq | ast.Is) else build.negate(same)
    a, b = alike(a, b, left, scope)
    if enums.is_numeric(a.type):
        a, b = number(a, left, scope), number(b, left, scope)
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
    return build.test("eq", *alike(a, b, node, scope))
