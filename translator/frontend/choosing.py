"""Sorting, and choosing an item: `sorted`, `min`, `max` and `next`.

A set has no first item. So where several of its items could be chosen, a check says that they are
alike in all that the function goes on to read of them.
"""

import ast
from dataclasses import replace
from functools import reduce
from operator import attrgetter, itemgetter

from translator import ir
from translator.frontend import (
    eager,
    expressions,
    iteration,
    operators,
    records,
)
from translator.frontend.aliasing import shared
from translator.frontend.coercion import (
    coerce,
    needs_order,
    order_key,
)
from translator.frontend.scope import Scope
from translator.ir import build
from translator.ir.datatypes import (
    BOOL,
    INT,
    ListType,
    NodeType,
    RecordType,
    TableType,
    TupleType,
)


def first(items: ast.expr, default: ast.expr | None, node: ast.Call, scope: Scope) -> ir.Expr:
    if not iteration.is_lazy(items, scope):
        problem = "next() takes a generator or an iterator that is made in the call"
        raise scope.error(items, problem, "Wrap it in iter(...).")
    clauses, element = iteration.elements(items, scope, expressions.lower)
    if all(clause.source.ordered for clause in clauses):
        found = iteration.first_of(clauses, element, scope)
        chosen = expressions.lookup(found, build.integer(0))
    elif all(clause.condition == build.TRUE for clause in clauses):
        raise needs_order(node, scope)
    else:
        found = iteration.gather(
            clauses, element, ListType(element.type), iteration.LoopClause.listed
        )
        chosen = _unrivalled(found, None, node, scope)
    if default:
        return _unless_empty(found, chosen, default, node, scope)
    at = scope.at(node)
    scope.program.bare_nexts.add((at, at.columns))
    return chosen


def _unrivalled(ranked: ir.Expr, key: ast.expr | None, node: ast.Call, scope: Scope) -> ir.Expr:
    """The first of a list that is in no order but that of the key."""
    kind, owners = build.element_type(ranked), shared(ranked, scope)
    items = scope.variables.borrowing("candidates", ranked.type, owners)
    best, other = (scope.variables.borrowing(label, kind, owners) for label in ("best", "other"))
    ties = (
        build.test("eq", *(_apply_key(key, it, scope) for it in (other, best)))
        if key
        else build.TRUE
    )
    is_alike = build.implies(ties, _alike(other, best, _attributes_read(node, scope)))
    complaint = f"which item {ast.unparse(node.func)}() gives depends on the order of a set or dict"
    checked = ir.Assert(kind, ir.Binder(BOOL, "all", other, items, is_alike), best, complaint)
    chosen = build.let(best, expressions.lookup(items, build.integer(0)), checked)
    return build.let(items, ranked, chosen)


def _attributes_read(call: ast.Call, scope: Scope) -> set[str] | None:
    """Of the call's value, in this function. None if it is used in any other way."""
    syntax = scope.program.sources.syntax_of(scope.frame.function) or ast.Pass()
    parents = {child: node for node in ast.walk(syntax) for child in ast.iter_child_nodes(node)}
    uses: list[ast.AST] = [
        it
        for it in parents
        if isinstance(it, ast.Call)
        and scope.at(it).columns == scope.at(call).columns
        and it.lineno == call.lineno
    ]
    match [parents[use] for use in uses]:
        case [ast.Assign([ast.Name(name)])]:
            names = (it for it in parents if isinstance(it, ast.Name) and it.id == name)
            uses = [it for it in names if isinstance(it.ctx, ast.Load)]
    found = set()
    for use in uses:
        match parents[use]:
            case ast.Attribute(attr=label):
                found.add(label)
            case ast.Compare(_, [ast.Is() | ast.IsNot()], [ast.Constant(None)]):
                pass
            case _:
                return None
    return found or None


def _alike(a: ir.Expr, b: ir.Expr, labels: set[str] | None) -> ir.Expr:
    kind = a.type
    if not (isinstance(kind, RecordType) and labels and labels <= kind.labels):
        return build.test("eq", a, b)
    cases = []
    for variant in kind.variants:
        names = (name for label, (name, _) in variant.attributes.items() if label in labels)
        same = [build.test("eq", build.field(a, name), build.field(b, name)) for name in names]
        are_it = [records.is_among(it, [variant]) for it in (a, b) if kind.is_union]
        cases.append(build.all_of([*are_it, *same]))
    return build.any_of(cases)


def sort(
    iterable: ast.expr, options: dict[str | None, ast.expr], node: ast.AST, scope: Scope
) -> ir.Expr:
    backward = options.get("reverse", ast.Constant(False))
    if not options.keys() <= {"key", "reverse"}:
        raise scope.error(node, "a sort has no such option", "Give only key= and reverse=.")
    if not (isinstance(backward, ast.Constant) and isinstance(backward.value, int)):
        raise scope.error(node, "reverse must be written as True or False", "Choose one.")
    items, may_tie = _sorted(iterable, options.get("key"), bool(backward.value), node, scope)
    if may_tie:
        raise scope.error(
            node,
            "a tie on this key would be settled by the order of a set or dict",
            "Compare tuples that end in the item itself, or wrap the set in sorted(...).",
        )
    return items


def _sorted(
    iterable: ast.expr, key: ast.expr | None, backward: bool, node: ast.AST, scope: Scope
) -> tuple[ir.Expr, bool]:
    """Also whether the order of a set or dict may settle a tie between different items."""
    clauses, element = iteration.elements(iterable, scope, expressions.lower)
    kind = ListType(element.type)
    is_ordered = all(clause.source.ordered for clause in clauses)
    may_tie = key is not None and not is_ordered and not _never_ties(key, element, scope)
    whole = key is None and len(clauses) == 1 and element == clauses[0].var
    first = clauses[0].kept(clauses[0].source.collection)
    items = (
        first if whole else iteration.gather(clauses, element, kind, iteration.LoopClause.listed)
    )
    var = scope.variables.fresh("x", element.type)
    ranked = var if key is None else _apply_key(key, var, scope)
    keys = [coerce(rank, INT, node, scope) for rank in order_key(ranked, node, scope)]
    keys = [operators.negative(it) for it in keys] if backward else keys
    return ir.Binder(kind, "sort", var, items, build.op(ListType(INT), "list", *keys)), may_tie


def _never_ties(key: ast.expr, element: ir.Expr, scope: Scope) -> bool:
    """Whether the key holds all of the item."""
    var = scope.variables.fresh("x", element.type)
    ranked = _apply_key(key, var, scope)

    def holds(part: ir.Expr) -> bool:
        if part == ranked or (
            isinstance(ranked, ir.Op) and ranked.op == "tuple" and part in ranked.args
        ):
            return True
        match part.type:
            case TupleType(items):
                return all(map(holds, build.unpack(part, len(items))))
            case RecordType(_, (only,)):
                return all(holds(build.field(part, name)) for name, _ in only.fields)
        return False

    return holds(var)


def _apply_key(key: ast.expr, var: ir.Var, scope: Scope) -> ir.Expr:
    if isinstance(key, ast.Lambda):
        arguments = [node.arg for node in ast.walk(key.args) if isinstance(node, ast.arg)]
        if len(arguments) != 1 or not key.args.args:
            raise scope.error(key, "a key takes one argument", "Write key=lambda item: ...")
        name, body = ast.Name(arguments[0]), key.body
        scope = replace(scope, is_nested=True)
    elif isinstance(key, ast.Call) and (getter := _getter(key, scope)):
        name, body = ast.Name("<item>"), getter
    elif (
        isinstance(key, ast.Attribute)
        and key.attr in ("get", "__getitem__")
        and not scope.view(key.value)
    ):
        name = ast.copy_location(ast.Name("<item>"), key)
        body = ast.copy_location(ast.Subscript(key.value, name), key)
        if key.attr == "get" and not _has_every_key(key.value, var, scope):
            raise scope.error(
                key, "get() may give None, which has no order", "Write key=lambda k: d[k]."
            )
    else:
        name = ast.copy_location(ast.Name("<item>"), key)
        body = ast.copy_location(ast.Call(key, [name], []), key)
    return expressions.lower(body, scope.bind(iteration.destructure(name, var, scope)))


def _getter(key: ast.Call, scope: Scope) -> ast.expr | None:
    """What `itemgetter(k)` or `attrgetter("name")` makes of an item."""
    item = ast.copy_location(ast.Name("<item>"), key)
    match key.args:
        case [index] if scope.calls(key, itemgetter):
            return ast.copy_location(ast.Subscript(item, index), key)
        case [ast.Constant(str(name))] if scope.calls(key, attrgetter):
            return ast.copy_location(ast.Attribute(item, name), key)
    return None


def _has_every_key(mapping: ast.expr, key: ir.Var, scope: Scope) -> bool:
    kind = expressions.lower_items(mapping, scope).type
    return isinstance(kind, TableType) and kind.key == key.type


def extreme(
    greatest: bool, node: ast.Call, options: dict[str | None, ast.expr], scope: Scope
) -> ir.Expr:
    iterable = node.args[0]
    match options.get("key"):
        case ast.Attribute(mapping, "get") as key if ast.dump(mapping) == ast.dump(iterable):
            options = {
                **options,
                "key": ast.copy_location(ast.Attribute(mapping, "__getitem__"), key),
            }
    if len(node.args) > 1:
        if "default" in options:
            raise scope.error(node, "a default goes with one collection", "Remove it.")
        iterable = ast.copy_location(ast.List(node.args), node)
    clauses, element = iteration.elements(iterable, scope, expressions.lower)
    kind = element.type
    if "key" in options or not (kind == INT or isinstance(kind, NodeType)):
        candidates, may_tie = _sorted(iterable, options.get("key"), greatest, node, scope)
        best = expressions.lookup(candidates, build.integer(0))
        best = _unrivalled(candidates, options["key"], node, scope) if may_tie else best
    elif len(node.args) > 1:
        values = expressions.lower_alike(node.args, [scope] * len(node.args), None)
        return reduce(lambda a, b: build.op(kind, "max" if greatest else "min", a, b), values)
    else:
        candidates = iteration.as_set(clauses, element)
        best = build.op(kind, "greatest" if greatest else "least", candidates)
    if "default" not in options:
        return best
    return _unless_empty(candidates, best, options["default"], node, scope)


def _unless_empty(
    candidates: ir.Expr, best: ir.Expr, fallback: ast.expr, node: ast.AST, scope: Scope
) -> ir.Expr:
    stand_in = ast.copy_location(ast.Name("<best>"), node)
    inner = scope.bind(iteration.destructure(stand_in, best, scope))
    default, best = expressions.lower_alike([fallback, stand_in], [scope, inner], None)
    is_empty = build.is_empty(candidates)
    return eager.using(default, "fallback", scope, lambda held: build.choose(is_empty, held, best))
