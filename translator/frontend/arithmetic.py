"""Bit operators, powers and true division, in terms of the IR's integer arithmetic."""

import ast
from functools import reduce

from translator import ir
from translator.frontend import eager, expressions
from translator.frontend.scope import Scope
from translator.immutable import immutable
from translator.ir import build
from translator.ir.datatypes import INT

BIT_OPERATORS = (ast.BitAnd, ast.BitOr, ast.BitXor)
WIDEST = 64
LARGEST_EXPONENT = 30

_ZERO, _ONE, _TWO, _ALL_ONES = map(build.integer, (0, 1, 2, -1))


def _op(name: ir.Operator, *args: ir.Expr) -> ir.Expr:
    return build.op(INT, name, *args)


def _times(a: ir.Expr, b: ir.Expr) -> ir.Expr:
    return b if a == _ONE else a if b == _ONE else _op("mul", a, b)


def on_bools(operator: type, a: ir.Expr, b: ir.Expr, scope: Scope) -> ir.Expr:
    """Unlike `and` and `or`, these always work out both sides."""
    if operator is ast.BitXor:
        return build.test("ne", a, b)
    connect = build.all_of if operator is ast.BitAnd else build.any_of
    return eager.using(b, "right", scope, lambda right: connect([a, right]))


def on_bits(operator: type, a: ir.Expr, b: ir.Expr, scope: Scope) -> ir.Expr:
    common = ir.Call(INT, _BIT_AND, (a, b))
    if operator is ast.BitAnd:
        return common
    return _op("sub", _op("add", a, b), common if operator is ast.BitOr else _times(_TWO, common))


def _bit_and() -> ir.Function:
    """Takes off the lowest bits until the rest of one number is all zeros or all ones."""
    given = (ir.Var(INT, "a"), ir.Var(INT, "b"))
    start = build.pack([*given, _ONE, _ZERO])

    def is_done(state: ir.Expr) -> ir.Expr:
        rests = build.unpack(state, 4)[:2]
        return build.any_of(build.test("eq", it, end) for it in rests for end in (_ZERO, _ALL_ONES))

    state, last = ir.Var(start.type, "bits"), ir.Var(start.type, "rest")
    a, b, weight, found = build.unpack(state, 4)
    bit = _times(_op("mod", a, _TWO), _op("mod", b, _TWO))
    halves = (_op("div", it, _TWO) for it in (a, b))
    following = build.pack([*halves, _times(_TWO, weight), _op("add", found, _times(bit, weight))])
    step = build.choose(is_done(state), state, following)
    turns = build.span(_ZERO, build.integer(WIDEST))
    fold = ir.Fold(start.type, ir.Var(INT, "k"), turns, state, start, step)
    a, b, weight, found = build.unpack(last, 4)
    high = build.choose(
        build.test("eq", a, _ALL_ONES), b, build.choose(build.test("eq", b, _ALL_ONES), a, _ZERO)
    )
    result = ir.Assert(INT, is_done(last), _op("add", found, _times(high, weight)))
    return ir.Function("bit_and", "Python's a & b.", given, build.let(last, fold, result))


_BIT_AND = _bit_and()


def _power(base: ir.Expr, exponent: ir.Expr, scope: Scope) -> ir.Expr:
    """It faults on a negative exponent."""
    if isinstance(exponent, ir.Const) and 0 <= exponent.value <= LARGEST_EXPONENT:
        if base == _TWO:
            return build.integer(2**exponent.value)
        factors: list[ir.Expr] = [_ONE, *[base] * exponent.value]
        return eager.ignoring(base, reduce(_times, factors))
    turn, product = scope.variables.fresh("k", INT), scope.variables.fresh("power", INT)
    fold = ir.Fold(INT, turn, build.span(_ZERO, exponent), product, _ONE, _times(product, base))
    return eager.ignoring(base, ir.Assert(INT, build.test("ge", exponent, _ZERO), fold))


def shifted(operator: type, a: ir.Expr, b: ir.Expr, scope: Scope) -> ir.Expr:
    return _op("mul" if operator is ast.LShift else "div", a, _power(_TWO, b, scope))


def raised(base: ir.Expr, exponent: ir.Expr, node: ast.AST, scope: Scope) -> ir.Expr:
    match exponent:
        case ir.Const(value=value) if value >= 0:
            return _power(base, exponent, scope)
        case ir.Op(op="size" | "number"):
            return _power(base, exponent, scope)
    problem = "** gives a float if this exponent is negative"
    raise scope.error(node, problem, "Use a literal, a node or a len(); for 2 ** k, write 1 << k.")


@immutable()
class Ratio:
    """A float, as an int over a positive one. Unless it `is_exact`, Python has rounded it."""

    above: ir.Expr
    below: int = 1

    @property
    def is_exact(self) -> bool:
        return self.below.bit_count() == 1

    def scaled(self, factor: int) -> ir.Expr:
        return _times(build.integer(factor), self.above)

    def rounded(self, *, up: bool) -> ir.Expr:
        above = _op("add", self.above, build.integer(self.below - 1)) if up else self.above
        return _op("div", above, build.integer(self.below))


def is_fractional(node: ast.expr) -> bool:
    match node:
        case ast.BinOp(op=ast.Div()) | ast.Constant(value=float()):
            return True
        case ast.BinOp(left=left, op=ast.Add() | ast.Sub() | ast.Mult(), right=right):
            return is_fractional(left) or is_fractional(right)
    return False


def ratio(node: ast.expr, scope: Scope) -> Ratio:
    """Only forms in which rounding cannot change how the float compares with an exact one."""
    if not is_fractional(node):
        return Ratio(expressions.lower_number(node, scope))
    match node:
        case ast.Constant(value=float(value)) if abs(value) < 2**15 and (value * 256).is_integer():
            above, below = value.as_integer_ratio()
            return Ratio(build.integer(above), below)
        case ast.BinOp(left=left, op=operator, right=right):
            a, b = ratio(left, scope), ratio(right, scope)
            match operator, b.above:
                case ast.Div(), ir.Const(value=divisor) if (
                    divisor > 0 and b.below == 1 and a.is_exact
                ):
                    return Ratio(a.above, a.below * divisor)
                case ast.Mult(), _ if a.is_exact and b.is_exact:
                    return Ratio(_times(a.above, b.above), a.below * b.below)
                case ast.Add() | ast.Sub(), _ if 1 in (a.below, b.below) or (
                    a.is_exact and b.is_exact
                ):
                    name: ir.Operator = "add" if isinstance(operator, ast.Add) else "sub"
                    return Ratio(_op(name, a.scaled(b.below), b.scaled(a.below)), a.below * b.below)
    raise rounding(node, scope)


def rounding(node: ast.AST, scope: Scope) -> Exception:
    advice = "Multiply both sides out, as in 3 * len(votes) > 2 * n."
    return scope.error(node, "this depends on how floats are rounded", advice)


def comparable(left: ast.expr, right: ast.expr, scope: Scope) -> tuple[ir.Expr, ir.Expr]:
    """Two ints that compare as these numbers do."""
    a, b = ratio(left, scope), ratio(right, scope)
    if not (a.is_exact or b.is_exact):
        raise rounding(left, scope)
    return a.scaled(b.below), b.scaled(a.below)
