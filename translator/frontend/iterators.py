"""Looping over ranges, the views of a dict, and the iterators of Python and of itertools."""

import ast
import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING, Any

from translator import ir
from translator.errors import SpecError
from translator.frontend import eager, expressions, iteration
from translator.frontend.scope import Scope
from translator.ir import build
from translator.ir.datatypes import BOOL, INT, ListType, MapType, SetType
from translator.ir.traversal import can_fault, functions_called, walk

if TYPE_CHECKING:
    from translator.frontend.iteration import Source

_CHOOSING = (itertools.combinations, itertools.permutations, itertools.product)
LAZY = (reversed, enumerate, zip, iter, itertools.pairwise, *_CHOOSING)
AS_GENERATORS = (map, filter, itertools.chain.from_iterable)

_ZERO, _ONE = build.integer(0), build.integer(1)
LONGEST_TUPLE = 8

Check = Callable[[ir.Expr, ir.Expr], ir.Expr]
"""From a loop's variable and its body, the body with a fault where Python's iterator raises."""


def special_source(node: ast.Call, scope: Scope) -> "Source | None":
    if iteration.is_view(node, scope):
        return _view(node, scope)
    callee = scope.static(node.func)
    if not any(callee is known for known in (range, *LAZY)):
        return None
    options = {word.arg: word.value for word in node.keywords}
    match node.args, [*options]:
        case [_] | [_, _] | [_, _, _], [] if callee is range:
            return _range([expressions.lower_number(arg, scope) for arg in node.args])
        case [items], [] if callee is reversed:
            return _reversed(items, node, scope)
        case [items], [] if callee is iter:
            return iteration.source_of(items, scope)
        case ([items], [] | ["start"]) | ([items, _], []) if callee is enumerate:
            given = [*node.args[1:], *options.values()]
            return _enumerated(items, given[0] if given else None, node, scope)
        case [_, _, *_], [] | ["strict"] if callee is zip:
            source, check = _zipped(node, scope)
            size = build.size(source.collection)
            is_strict = check(size, source.collection) is not source.collection
            last = build.op(INT, "sub", size, _ONE)
            return (
                replace(source, collection=check(last, source.collection)) if is_strict else source
            )
        case [items], [] if callee is itertools.pairwise:
            return _neighbours(iteration.source_of(items, scope), node, scope)
        case [_, *_], [] | ["repeat"] if callee is itertools.product:
            return _product(node, options.get("repeat"), scope)
        case ([items], [] | ["r"]) | ([items, _], []) if callee in _CHOOSING[:2]:
            given = [*node.args[1:], *options.values()]
            if given or callee is itertools.permutations:
                return _selections(callee, items, given[0] if given else None, node, scope)
    problem = f"{ast.unparse(node.func)}() is not supported with these arguments"
    raise scope.error(node, problem, "Give it plain collections and numbers, with no *.")


def as_generator(node: ast.expr, scope: Scope) -> ast.expr:
    """The generator that `map`, `filter` or `chain.from_iterable` stands for, or else the node."""
    callee = scope.static(node.func) if isinstance(node, ast.Call) and not node.keywords else None
    if callee not in AS_GENERATORS or not isinstance(node, ast.Call):
        return node
    names: list[ast.expr] = [ast.Name(f"item {k} ") for k in range(max(len(node.args), 2))]
    match node.args:
        case [ast.Constant(None), items] if callee is filter:
            made = ast.GeneratorExp(names[0], [ast.comprehension(names[0], items, names[:1], 0)])
        case [function, items] if callee is filter:
            (name,), test = _applied(function, names[:1])
            made = ast.GeneratorExp(name, [ast.comprehension(name, items, [test], 0)])
        case [function, *given] if callee is map and given:
            names, element = _applied(function, names[: len(given)])
            target, items = names[0], given[0]
            if len(given) > 1:
                target, items = ast.Tuple(names), ast.Call(ast.Name("zip"), given, [])
            made = ast.GeneratorExp(element, [ast.comprehension(target, items, [], 0)])
        case [groups] if callee not in (map, filter):
            loops = zip(names, (groups, names[0]), strict=True)
            made = ast.GeneratorExp(names[1], [ast.comprehension(*it, [], 0) for it in loops])
        case _:
            return node
    return ast.fix_missing_locations(ast.copy_location(made, node))


def refuse_bare_next(call: ast.Call, applied: list[ir.Expr], scope: Scope) -> None:
    """`map` and `filter` take a StopIteration from their function for the end of the items."""
    if not scope.program.bare_nexts:
        return
    for body in (*applied, *(function.body for function in functions_called(applied))):
        for at in (part.location for part in walk(body)):
            if at and (at, at.columns) in scope.program.bare_nexts:
                caller = ast.unparse(call.func)
                problem = f"if this next() finds nothing, {caller}() ends early and raises no error"
                raise SpecError(at, problem, "Give it a default, or write a comprehension.")


def _applied(function: ast.expr, names: list[ast.expr]) -> tuple[list[ast.expr], ast.expr]:
    """The names that the function takes, and its result."""
    if isinstance(function, ast.Lambda):
        own = [node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)]
        if len(own) == len(function.args.args) == len(names):
            return [ast.Name(name) for name in own], function.body
    return names, ast.Call(function, names, [])


def checked_source(node: ast.expr, scope: Scope) -> tuple["Source", Check]:
    """A strict zip raises only if its loop comes to the end of the shorter list."""
    match node:
        case ast.Call(args=[_, _, *_], keywords=[ast.keyword(arg="strict")]) if scope.calls(
            node, zip
        ):
            return _zipped(node, scope)
    return iteration.source_of(node, scope), lambda _, body: body


def _range(bounds: list[ir.Expr]) -> "Source":
    if len(bounds) < 3:
        return iteration.Source(build.span(*[_ZERO, *bounds][-2:]), ordered=True)
    start, stop, step = bounds
    # Rounding down from start - stop rounds the length up, for either sign of the step.
    length = build.op(INT, "neg", build.op(INT, "div", build.op(INT, "sub", start, stop), step))

    def at(index: ir.Expr) -> ir.Expr:
        return build.op(INT, "add", start, build.op(INT, "mul", index, step))

    return iteration.Source(build.span(_ZERO, length), True, at)


def _reversed(items: ast.expr, node: ast.Call, scope: Scope) -> "Source":
    if iteration.is_iterator(items, scope):
        raise scope.error(node, "an iterator cannot be reversed", "Wrap it in list(...) first.")
    inner = iteration.source_of(items, scope)
    ordered = inner.in_order(node, scope)
    backward = build.op(ordered.type, "reverse", ordered)
    return replace(inner, collection=backward, container=None, hashed_in=None)


def _item(source: "Source", index: ir.Expr) -> ir.Expr:
    return source.element(expressions.lookup(source.collection, index))


def _owners(sources: Sequence["Source"]) -> frozenset[str]:
    return frozenset().union(*(source.owners for source in sources))


def _enumerated(items: ast.expr, start: ast.expr | None, node: ast.Call, scope: Scope) -> "Source":
    source = iteration.source_of(items, scope)
    indexes = build.span(_ZERO, build.size(source.in_order(node, scope)))
    first = expressions.lower_number(start, scope) if start else None

    def count(index: ir.Expr) -> ir.Expr:
        return build.op(INT, "add", first, index) if first else index

    def at(index: ir.Expr) -> ir.Expr:
        return build.pack([count(index), _item(source, index)])

    def entry(current: ir.Expr, index: ir.Expr) -> ir.Expr:
        return build.pack([count(index), expressions.lookup(current, index)])

    is_list = source.container and isinstance(source.container.type, ListType)
    container = (
        source.container
        if is_list and not source.entry and not (first and can_fault(first))
        else None
    )
    indexes = eager.ignoring(first or _ZERO, indexes)
    return iteration.Source(indexes, True, at, source.owners, container=container, entry=entry)


def _zipped(node: ast.Call, scope: Scope) -> tuple["Source", Check]:
    sources = [iteration.source_of(arg, scope) for arg in node.args]
    sizes = [build.size(source.in_order(node, scope)) for source in sources]
    strict = node.keywords[0].value if node.keywords else ast.Constant(False)
    if not (isinstance(strict, ast.Constant) and isinstance(strict.value, bool)):
        raise scope.error(strict, "strict must be written as True or False", "Choose one.")
    shortest = reduce(lambda a, b: build.op(INT, "min", a, b), sizes)
    longest = reduce(lambda a, b: build.op(INT, "max", a, b), sizes)

    def at(index: ir.Expr) -> ir.Expr:
        return build.pack([_item(source, index) for source in sources])

    def check(index: ir.Expr, body: ir.Expr) -> ir.Expr:
        return (
            ir.Assert(body.type, build.test("lt", index, shortest), body) if strict.value else body
        )

    indexes = build.span(_ZERO, longest if strict.value else shortest)
    return iteration.Source(indexes, True, at, _owners(sources)), check


def _neighbours(source: "Source", node: ast.Call, scope: Scope) -> "Source":
    def at(index: ir.Expr) -> ir.Expr:
        return build.pack([_item(source, build.op(INT, "sub", index, _ONE)), _item(source, index)])

    indexes = build.span(_ONE, build.size(source.in_order(node, scope)))
    return iteration.Source(indexes, True, at, source.owners)


def _view(node: ast.Call, scope: Scope) -> "Source | None":
    assert isinstance(node.func, ast.Attribute)
    view, mapping = node.func.attr, expressions.lower_items(node.func.value, scope)
    if not isinstance(mapping.type, MapType):
        return None
    keys = iteration.source_from(mapping, node, scope)
    if view == "keys":
        return keys

    def entry(current: ir.Expr, key: ir.Expr) -> ir.Expr:
        value = expressions.lookup(current, key)
        return value if view == "values" else build.pack([key, value])

    return replace(keys, element=lambda key: entry(mapping, key), hashed_in=None, entry=entry)


def _count(node: ast.expr, scope: Scope) -> int | None:
    """A small length that is written out, so that each tuple's items can be named."""
    value = node.value if isinstance(node, ast.Constant) else scope.static(node)
    return value if type(value) is int and 2 <= value <= LONGEST_TUPLE else None


def _tuples(
    pools: list[ir.Expr], allowed: Callable[[list[ir.Var]], ir.Expr], scope: Scope
) -> ir.Expr:
    """One item from each pool, in lexicographic order, of which each beginning is `allowed`."""
    chosen = [scope.variables.fresh("x", build.element_type(pool)) for pool in pools]
    result = build.pack(chosen)
    kind = ListType(result.type)
    for position, var in reversed(list(enumerate(chosen))):
        pool, condition = build.in_any_order(pools[position], var), allowed(chosen[: position + 1])
        if condition != build.TRUE:
            pool = ir.Binder(pool.type, "filter", var, pool, condition)
        result = ir.Binder(kind, "map" if var is chosen[-1] else "flat_map", var, pool, result)
    return result


def _rows(pool: ir.Expr, length: ir.Expr, relation: ir.Operator | None, scope: Scope) -> ir.Expr:
    """As `_tuples`, for any length: lists in which each item has the relation to all later ones."""
    item = build.element_type(pool)
    row, rows = ListType(item), ListType(ListType(item))
    kinds = {"k": INT, "rows": rows, "row": row, "x": item, "earlier": item}
    turn, so_far, start, added, earlier = itertools.starmap(scope.variables.fresh, kinds.items())
    choices = build.in_any_order(pool, added)
    if relation:
        fits = ir.Binder(BOOL, "all", earlier, start, build.test(relation, earlier, added))
        choices = ir.Binder(row, "filter", added, choices, fits)
    longer = ir.Binder(rows, "map", added, choices, build.op(row, "append", start, added))
    step = ir.Binder(rows, "flat_map", start, so_far, longer)
    first = build.op(rows, "list", build.op(row, "list"))
    made = ir.Fold(rows, turn, build.span(_ZERO, length), so_far, first, step)
    return eager.ignoring(pool, ir.Assert(rows, build.test("ge", length, _ZERO), made))


def _each_of(element: Callable[[ir.Expr], ir.Expr], scope: Scope) -> Callable[[ir.Expr], ir.Expr]:
    def mapped(row: ir.Expr) -> ir.Expr:
        var = scope.variables.fresh("x", build.element_type(row))
        value = element(var)
        kind = ListType(value.type, frozen=True)
        return (
            build.op(kind, "copy", row) if value == var else ir.Binder(kind, "map", var, row, value)
        )

    return mapped


def _product(node: ast.Call, repeat: ast.expr | None, scope: Scope) -> "Source":
    sources = [iteration.source_of(arg, scope) for arg in node.args]
    ordered, owners = all(source.ordered for source in sources), _owners(sources)
    times = _count(repeat, scope) if repeat else 1
    if times is None or len(sources) * times == 1:
        if len(sources) > 1:
            problem = f"with several collections, repeat must be written as 2 to {LONGEST_TUPLE}"
            raise scope.error(node, problem, "Give a comprehension one loop for each.")
        length = expressions.lower_number(repeat, scope) if repeat else _ONE
        rows = _rows(sources[0].collection, length, None, scope)
        return iteration.Source(rows, ordered, _each_of(sources[0].element, scope), owners)
    sources *= times
    tuples = _tuples([source.collection for source in sources], lambda _: build.TRUE, scope)
    for source in sources[1:]:
        tuples = eager.ignoring(source.collection, tuples)

    def at(chosen: ir.Expr) -> ir.Expr:
        return build.pack([it.element(build.item(chosen, k)) for k, it in enumerate(sources)])

    return iteration.Source(tuples, ordered, at, owners)


def _selections(
    callee: Any, items: ast.expr, length: ast.expr | None, node: ast.Call, scope: Scope
) -> "Source":
    source = iteration.source_of(items, scope)
    relation: ir.Operator = "lt" if callee is itertools.combinations else "ne"
    if relation == "lt" and not source.ordered:
        problem = "the order within each combination would be that of a set or dict"
        raise scope.error(node, problem, "Wrap it in sorted(...), or use permutations.")
    pool, element = source.collection, source.element
    if not (build.is_nodes(pool) or isinstance(pool.type, SetType)):
        # Equal items at two positions count as two.
        pool, element = build.span(_ZERO, build.size(pool)), lambda index: _item(source, index)
    count = _count(length, scope) if length else None
    if count is None:
        wanted = expressions.lower_number(length, scope) if length else build.size(pool)
        rows = _rows(pool, wanted, relation, scope)
        return iteration.Source(rows, source.ordered, _each_of(element, scope), source.owners)

    def allowed(chosen: list[ir.Var]) -> ir.Expr:
        earlier = chosen[-2:-1] if relation == "lt" else chosen[:-1]
        return build.all_of(build.test(relation, other, chosen[-1]) for other in earlier)

    def at(chosen: ir.Expr) -> ir.Expr:
        return build.pack([element(part) for part in build.unpack(chosen, count)])

    return iteration.Source(
        _tuples([pool] * count, allowed, scope), source.ordered, at, source.owners
    )
