"""Python's built-in functions."""

import ast
import copy
import math
from collections import deque
from dataclasses import replace
from functools import reduce
from typing import Any

from translator import ir
from translator.frontend import (
    arithmetic,
    dicts,
    eager,
    expressions,
    iteration,
    iterators,
    messages,
    operators,
    patterns,
)
from translator.frontend.aliasing import owned_by
from translator.frontend.coercion import (
    coerce,
    number,
    order_key,
    required,
    retyped,
    untyped,
)
from translator.frontend.scope import Scope
from translator.ir import build
from translator.ir.datatypes import (
    INT,
    ListType,
    NodeType,
    RecordType,
    SetType,
    TableType,
    TupleType,
    Type,
)

_FUNCTIONS = "len, all, any, sum, min, max, sorted, abs, isinstance, set, list, tuple or dict"
_CONSTRUCTORS = {set: False, frozenset: True, list: False, tuple: True}


_FORMS: dict[Any, str] = {
    **dict.fromkeys((len, all, any, set, frozenset, list, tuple, deque), "{}(items)"),
    **dict.fromkeys((abs, int, bool, math.ceil, math.floor, copy.copy, copy.deepcopy), "{}(value)"),
    **dict.fromkeys((min, max), "{}(items), perhaps with key= and default="),
    sorted: "{}(items), perhaps with key= and reverse=",
    sum: "{}(numbers), perhaps with a start",
    dict: "{}(pairs), or a display in braces",
    dict.fromkeys: "{}(keys, value)",
    isinstance: "{}(value, Class)",
    next: "{}(x for x in items if ...), perhaps with a default",
}


def refusal(callee: Any, node: ast.Call, scope: Scope) -> Exception:
    name = ast.unparse(node.func)
    if callee in _FORMS:
        problem = f"{name}() is not supported with these arguments"
        return scope.error(node, problem, f"Write {_FORMS[callee].format(name)}.")
    if callee in iterators.LAZY:
        problem = f"{name}() gives an iterator, which can only be looped over where it is made"
        return scope.error(node, problem, "Wrap it in list(...).")
    if messages.is_print(callee):
        return scope.error(node, "print() gives no value", "Put it on a line of its own.")
    return scope.error(node, f"{name}() is not supported", _advice_for(callee))


def _advice_for(callee: Any) -> str:
    if callee in (map, filter):
        return "Use a comprehension."
    if getattr(callee, "__module__", "") == "itertools":
        return (
            "Give a comprehension one loop for each, or use combinations, permutations or product."
        )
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
    if callee is range:
        numbers = iteration.list_of(node, scope, None)
        return build.op(ListType(INT, frozen=True, form="range"), "copy", numbers)
    if callee is sum and len(node.args) + len(options) == 2 and options.keys() <= {"start"}:
        start = expressions.lower_number(options.get("start", node.args[-1]), scope)
        return build.op(INT, "add", start, iteration.summed(node.args[0], scope))
    if options:
        return None
    match node.args:
        case [] if callee is deque:
            if (item := expressions.item_hint(hint)) is None:
                raise untyped(node, scope)
            return build.op(ListType(item, form="deque"), "list")
        case [] if callee in _CONSTRUCTORS:
            if (item := expressions.item_hint(hint)) is None:
                raise untyped(node, scope)
            if callee in (set, frozenset):
                return build.op(SetType(item, _CONSTRUCTORS[callee]), "set")
            return build.op(ListType(item, _CONSTRUCTORS[callee]), "list")
        case [] if callee is dict:
            return dicts.empty(hint, node, scope)
        case [items, *default] if callee is next and len(default) < 2:
            return _next(items, default[0] if default else None, node, scope)
        case [keys] if callee == dict.fromkeys:
            return dicts.from_keys(keys, ast.copy_location(ast.Constant(None), node), scope, hint)
        case [argument]:
            return _of_one(callee, argument, scope, hint)
        case [value, classes] if callee is isinstance:
            return patterns.is_instance(expressions.lower(value, scope), classes, scope)
        case [keys, value] if callee == dict.fromkeys:
            return dicts.from_keys(keys, value, scope, hint)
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
    if callee is deque:
        items = iteration.ordered_list_of(node, scope, item)
        return build.op(ListType(build.element_type(items), form="deque"), "copy", items)
    if callee in (copy.copy, copy.deepcopy):
        value = expressions.lower(node, scope, hint)
        made = build.op(value.type, "copy", value)
        return owned_by(frozenset(), value, scope) if callee is copy.deepcopy else made
    if callee in (math.ceil, math.floor):
        return arithmetic.ratio(node, scope).rounded(up=callee is math.ceil)
    if callee is int and arithmetic.is_fractional(node):
        exact = arithmetic.ratio(node, scope)
        is_negative = build.test("lt", exact.above, build.integer(0))
        return build.choose(is_negative, exact.rounded(up=True), exact.rounded(up=False))
    if callee is dict:
        return dicts.of_pairs(node, scope, hint)
    if callee is abs:
        value = expressions.lower_number(node, scope)
        return build.op(INT, "max", value, operators.negative(value))
    if callee is int:
        return number(expressions.lower(node, scope), node, scope)
    return None


def _next(items: ast.expr, default: ast.expr | None, node: ast.Call, scope: Scope) -> ir.Expr:
    if not (isinstance(items, ast.GeneratorExp) or iteration.is_iterator(items, scope)):
        problem = "next() takes a generator or an iterator that is made in the call"
        raise scope.error(items, problem, "Wrap it in iter(...).")
    found = iteration.first_of(items, scope)
    first = expressions.lookup(found, build.integer(0))
    return _unless_empty(found, first, default, node, scope) if default else first


def sort(
    iterable: ast.expr, options: dict[str | None, ast.expr], node: ast.AST, scope: Scope
) -> ir.Expr:
    backward = options.get("reverse", ast.Constant(False))
    if not options.keys() <= {"key", "reverse"}:
        raise scope.error(node, "a sort has no such option", "Give only key= and reverse=.")
    if not (isinstance(backward, ast.Constant) and isinstance(backward.value, int)):
        raise scope.error(node, "reverse must be written as True or False", "Choose one.")
    return _sorted(iterable, options.get("key"), bool(backward.value), node, scope)


def _sorted(
    iterable: ast.expr, key: ast.expr | None, backward: bool, node: ast.AST, scope: Scope
) -> ir.Expr:
    clauses, element = iteration.elements(iterable, scope, expressions.lower)
    kind = ListType(element.type)

    def listed(clause: iteration.LoopClause) -> ir.Expr:
        if key is not None and not clause.source.ordered and not _never_ties(key, element, scope):
            raise scope.error(
                node,
                "a tie on this key would be settled by the order of a set or dict",
                "Compare tuples that end in the item itself, or wrap the set in sorted(...).",
            )
        # Any order will do, since the sort below leaves no tie between different values.
        return clause.listed()

    whole = key is None and len(clauses) == 1 and element == clauses[0].var
    first = clauses[0].kept(clauses[0].source.collection)
    items = first if whole else iteration.gather(clauses, element, kind, listed)
    var = scope.variables.fresh("x", element.type)
    ranked = var if key is None else _apply_key(key, var, scope)
    keys = [coerce(rank, INT, node, scope) for rank in order_key(ranked, node, scope)]
    keys = [operators.negative(it) for it in keys] if backward else keys
    return ir.Binder(kind, "sort", var, items, build.op(ListType(INT), "list", *keys))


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


def _has_every_key(mapping: ast.expr, key: ir.Var, scope: Scope) -> bool:
    kind = expressions.lower(mapping, scope).type
    return isinstance(kind, TableType) and kind.key == key.type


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
    return _unless_empty(candidates, best, options["default"], node, scope)


def _unless_empty(
    candidates: ir.Expr, best: ir.Expr, fallback: ast.expr, node: ast.AST, scope: Scope
) -> ir.Expr:
    stand_in = ast.copy_location(ast.Name("<best>"), node)
    inner = scope.bind(iteration.destructure(stand_in, best, scope))
    default, best = expressions.lower_alike([fallback, stand_in], [scope, inner], None)
    is_empty = build.is_empty(candidates)
    return eager.using(default, "fallback", scope, lambda held: build.choose(is_empty, held, best))
