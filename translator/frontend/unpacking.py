"""Stars in displays and calls, and taking a collection apart in an assignment."""

import ast
from collections.abc import Sequence
from functools import reduce

from translator import ir
from translator.frontend import expressions, iteration
from translator.frontend.coercion import as_tuple, coerce, join
from translator.frontend.scope import Scope
from translator.ir import build
from translator.ir.datatypes import ListType, SetType, TupleType, Type


def has_star(nodes: Sequence[ast.expr]) -> bool:
    return any(isinstance(node, ast.Starred) for node in nodes)


def spread(args: Sequence[ast.expr], scope: Scope) -> list[ast.expr]:
    """The arguments of a call, with `*pair` written out as `pair[0], pair[1]`."""
    written: list[ast.expr] = []
    for arg in args:
        if not isinstance(arg, ast.Starred):
            written.append(arg)
            continue
        kind = as_tuple(expressions.lower(arg.value, scope)).type
        if not isinstance(kind, TupleType):
            problem = f"the length of this {kind} is not fixed, so it cannot give the arguments"
            raise scope.error(arg, problem, "Unpack it into names first.")
        for position in range(len(kind.items)):
            index = ast.copy_location(ast.Constant(position), arg)
            written.append(ast.copy_location(ast.Subscript(arg.value, index), arg))
    return written


def joined(node: ast.Tuple | ast.List | ast.Set, scope: Scope, hint: Type | None) -> ir.Expr:
    """A display such as `[*xs, x]`."""
    if isinstance(node, ast.Tuple) and isinstance(hint, TupleType):
        return expressions.lower(
            ast.copy_location(ast.Tuple(spread(node.elts, scope)), node), scope, hint
        )
    is_set = isinstance(node, ast.Set)
    gather = iteration.set_of if is_set else iteration.ordered_list_of
    parts = [
        part.value if isinstance(part, ast.Starred) else ast.copy_location(ast.List([part]), part)
        for part in node.elts
    ]
    item = expressions.item_hint(hint)
    values = []
    for part in parts:
        values.append(gather(part, scope, item))
        item = item or build.element_type(values[-1])
    kind = reduce(join, [value.type for value in values])
    whole = reduce(
        lambda a, b: build.op(kind, "union" if is_set else "concat", a, b),
        (coerce(value, kind, node, scope) for value in values),
    )
    if isinstance(node, ast.Tuple):
        frozen = ListType(
            scope.program.types.immutable(build.element_type(whole), scope.at(node)), True
        )
        return build.op(frozen, "copy", whole)
    return whole


def parts_of(
    target: ast.Tuple | ast.List, whole: ir.Expr, scope: Scope
) -> tuple[ir.Expr, list[ir.Expr]]:
    """What must hold for a value to be unpacked into these targets, and the part for each."""
    count, whole = len(target.elts), as_tuple(whole)
    if not (has_star(target.elts) or isinstance(whole.type, ListType | SetType)):
        return build.TRUE, iteration.split(whole, count, target, scope)
    source = iteration.source_from(whole, target, scope)
    if count == 1 and not has_star(target.elts):
        items = build.in_any_order(source.collection, source.variable(None, scope))
    else:
        items = source.in_order(target, scope)
    star = next((k for k, it in enumerate(target.elts) if isinstance(it, ast.Starred)), count)
    parts = [
        expressions.lookup(items, build.integer(k if k < star else k - count)) for k in range(count)
    ]
    if star == count:
        return build.test("eq", build.size(items), build.integer(count)), parts
    kind = ListType(build.element_type(items))
    middle = (
        items
        if star == count - 1
        else build.op(kind, "take", items, build.integer(star + 1 - count))
    )
    parts[star] = build.op(kind, "drop", middle, build.integer(star))
    return build.test("ge", build.size(items), build.integer(count - 1)), parts
