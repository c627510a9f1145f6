"""Python's built-in functions."""

import ast
from dataclasses import replace
from functools import reduce
from typing import Any

from translator import ir
from translator.frontend import eager, expressions, iteration, operators, patterns
from translator.frontend.coercion import coerce, order_key, required, retyped, untyped
from translator.frontend.scope import Scope
from translator.ir import build
from translator.ir.datatypes import (
    BOOL,
    INT,
    ListType,
    MapType,
    NodeType,
    SetType,
    Type,
    is_mutable,
)

_FUNCTIONS = "len, all, any, sum, min, max, sorted, abs, isinstance, set, list, tuple or dict"
_CONSTRUCTORS = {set: False, frozenset: True, list: False, tuple: True}


def advice_for(callee: Any) -> str:
    if callee is print:
        return "Remove it: a trace shows each state."
    if callee in (range, reversed, enumerate, zip):
        return "Loop over it with plain arguments, or wrap it in list(...)."
    if callee in (next, iter):
        return "Use min(), or make the choice an argument of the action."
    if callee in (map, filter):
        return "Use a comprehension."
    if getattr(callee, "__module__", "") == "itertools":
        return "Give a comprehension one loop for each, as in: for a in xs for b in xs if a < b."
    if type(getattr(callee, "__self__", None)).__name__ == "Random":
        return "Make the choice an argument of the action: every value is then explored."
    return f"Call a helper defined beside the spec, or {_FUNCTIONS}."


def lower_builtin(
    callee: Any, node: ast.Call, scope: Scope, expected: Type | None
) -> ir.Expr | None:
    hint = expected and required(expected)
    options = {word.arg: word.value for word in node.keywords}
    if callee is sorted and len(node.args) == 1 and options.keys() <= {"key", "reverse"}:
        return sort(node.args[0], options, node, scope)
    if callee in (min, max) and node.args and options.keys() <= {"key", "default"}:
        return _extreme(callee is max, node, options, scope)
    if options:
        return None
    match node.args:
        case [] if callee in _CONSTRUCTORS:
            if (item := expressions.item_hint(hint)) is None:
                raise untyped(node, scope)
            if callee in (set, frozenset):
                return build.op(SetType(item, _CONSTRUCTORS[callee]), "set")
            return build.op(ListType(item, _CONSTRUCTORS[callee]), "list")
        case [] if callee is dict:
            return expressions.empty_dict(hint, node, scope)
        case [argument]:
            return _of_one(callee, argument, scope, hint)
        case [value, classes] if callee is isinstance:
            return patterns.is_instance(expressions.lower(value, scope), classes, scope)
        case [keys, value] if callee == dict.fromkeys:
            return _from_keys(keys, value, scope, hint)
    return None


def _of_one(callee: Any, node: ast.expr, scope: Scope, hint: Type | None) -> ir.Expr | None:
    item = expressions.item_hint(hint)
    if callee is len:
        if iteration.is_iterator(node, scope):
            raise scope.error(node, "an iterator has no len()", "Wrap it in list(...).")
        return build.size(iteration.source_of(node, scope).collection)
    if callee in (all, any):
        return iteration.quantified("all" if callee is all else "any", node, scope)
    if callee is sum:
        return iteration.summed(node, scope)
    if callee is bool:
        return expressions.condition(node, scope)
    if callee in (set, frozenset):
        return retyped(iteration.set_of(node, scope, item), callee is frozenset)
    if callee in (list, tuple):
        items = retyped(iteration.list_of(node, scope, item), callee is tuple)
        if callee is tuple:
            scope.program.types.immutable(build.element_type(items), scope.at(node))
        return items
    if callee is dict:
        mapping = expressions.lower(node, scope, hint)
        return (
            build.op(mapping.type, "copy", mapping) if isinstance(mapping.type, MapType) else None
        )
    if callee is abs:
        value = expressions.lower_as(node, INT, scope)
        return build.op(INT, "max", value, operators.negative(value))
    if callee is int:
        value = expressions.lower(node, scope)
        number = order_key(value, node, scope)[0] if value.type == BOOL else value
        return coerce(number, INT, node, scope)
    return None


def _from_keys(keys: ast.expr, node: ast.expr, scope: Scope, hint: Type | None) -> ir.Expr:
    value = iteration.hinted(hint.value if isinstance(hint, MapType) else None)(node, scope)
    if is_mutable(value.type):
        problem = f"every key would share one {value.type}"
        raise scope.error(node, problem, "Use a dict comprehension.")
    collection = iteration.nodes_named(keys, scope) or iteration.set_of(keys, scope, None)
    var = scope.variables.fresh("k", build.element_type(collection))
    clause = iteration.LoopClause(var, iteration.Source(collection, ordered=False), build.TRUE)
    return eager.using(value, "value", scope, lambda held: iteration.tabulate(clause, held, scope))


def sort(
    iterable: ast.expr, options: dict[str | None, ast.expr], node: ast.AST, scope: Scope
) -> ir.Expr:
    backward = options.get("reverse", ast.Constant(False))
    if not options.keys() <= {"key", "reverse"}:
        raise scope.error(node, "a sort has no such option", "Give only key= and reverse=.")
    if not (isinstance(backward, ast.Constant) and isinstance(backward.value, int)):
        raise scope.error(node, "reverse must be written as True or False")
    return _sorted(iterable, options.get("key"), bool(backward.value), node, scope)


def _sorted(
    iterable: ast.expr, key: ast.expr | None, backward: bool, node: ast.AST, scope: Scope
) -> ir.Expr:
    clauses, element = iteration.elements(iterable, scope, expressions.lower)
    kind = ListType(element.type)

    def listed(clause: iteration.LoopClause) -> ir.Expr:
        collection = clause.source.collection
        if key is not None and not clause.source.ordered:
            raise scope.error(
                node,
                "a tie on this key would be settled by the order of a set or dict",
                "Compare tuples that end in the item itself, or wrap the set in sorted(...).",
            )
        if isinstance(collection.type, ListType):
            return collection
        # Any order will do, since the sort below is by whole values.
        no_key = build.op(ListType(INT), "list")
        return ir.Binder(ListType(clause.var.type), "sort", clause.var, collection, no_key)

    whole = key is None and len(clauses) == 1 and element == clauses[0].var
    first = clauses[0].kept(clauses[0].source.collection)
    items = first if whole else iteration.gather(clauses, element, kind, listed)
    var = scope.variables.fresh("x", element.type)
    ranked = var if key is None else _apply_key(key, var, scope)
    keys = [coerce(rank, INT, node, scope) for rank in order_key(ranked, node, scope)]
    keys = [operators.negative(it) for it in keys] if backward else keys
    return ir.Binder(kind, "sort", var, items, build.op(ListType(INT), "list", *keys))


def _apply_key(key: ast.expr, var: ir.Var, scope: Scope) -> ir.Expr:
    if isinstance(key, ast.Lambda):
        arguments = [node.arg for node in ast.walk(key.args) if isinstance(node, ast.arg)]
        if len(arguments) != 1 or not key.args.args:
            raise scope.error(key, "a key takes one argument", "Write key=lambda item: ...")
        name, body = ast.Name(arguments[0]), key.body
        scope = replace(scope, is_nested=True)
    else:
        name = ast.copy_location(ast.Name("<item>"), key)
        body = ast.copy_location(ast.Call(key, [name], []), key)
    return expressions.lower(body, scope.bind(iteration.destructure(name, var, scope)))


def _extreme(
    greatest: bool, node: ast.Call, options: dict[str | None, ast.expr], scope: Scope
) -> ir.Expr:
    iterable = node.args[0]
    if len(node.args) > 1:
        if "default" in options:
            raise scope.error(node, "a default goes with one collection", "Remove it.")
        iterable = ast.copy_location(ast.List(node.args), node)
    clauses, element = iteration.elements(iterable, scope, expressions.lower)
    kind = element.type
    if "key" in options or not (kind == INT or isinstance(kind, NodeType)):
        candidates = _sorted(iterable, options.get("key"), greatest, node, scope)
        best = expressions.lookup(candidates, build.integer(0))
    elif len(node.args) > 1:
        values = expressions.lower_alike(node.args, [scope] * len(node.args), None)
        return reduce(lambda a, b: build.op(kind, "max" if greatest else "min", a, b), values)
    else:
        candidates = iteration.as_set(clauses, element)
        best = build.op(kind, "greatest" if greatest else "least", candidates)
    if "default" not in options:
        return best
    stand_in = ast.copy_location(ast.Name("<best>"), node)
    inner = scope.bind(iteration.destructure(stand_in, best, scope))
    default, best = expressions.lower_alike([options["default"], stand_in], [scope, inner], None)
    is_empty = build.is_empty(candidates)
    return eager.using(
        default, "fallback", scope, lambda fallback: build.choose(is_empty, fallback, best)
    )
