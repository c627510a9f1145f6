"""Python's built-in functions."""

import ast
import copy
import math
from collections import Counter, defaultdict, deque
from typing import Any

from translator import ir
from translator.frontend import (
    arithmetic,
    choosing,
    dicts,
    expressions,
    iteration,
    iterators,
    messages,
    operators,
    patterns,
)
from translator.frontend.aliasing import owned_by
from translator.frontend.coercion import (
    number,
    required,
    retyped,
    untyped,
)
from translator.frontend.scope import Scope
from translator.ir import build
from translator.ir.datatypes import (
    INT,
    ListType,
    SetType,
    Type,
)

_FUNCTIONS = "len, all, any, sum, min, max, sorted, abs, isinstance, set, list, tuple or dict"
_CONSTRUCTORS = {set: False, frozenset: True, list: False, tuple: True}


_FORMS: dict[Any, str] = {
    **dict.fromkeys((len, all, any, set, frozenset, list, tuple, deque, Counter), "{}(items)"),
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
    if callee in (*iterators.LAZY, *iterators.AS_GENERATORS):
        problem = f"{name}() gives an iterator, which cannot be used here"
        return scope.error(node, problem, "Wrap it in list(...).")
    if messages.is_print(callee):
        return scope.error(node, "print() gives no value", "Put it on a line of its own.")
    return scope.error(node, f"{name}() is not supported", _advice_for(callee))


def _advice_for(callee: Any) -> str:
    if callee is defaultdict:
        return "Give each key a value at the start, or use get(key, default) and setdefault()."
    if callee in (str, repr):
        return "Strings can only be compared. Use the value itself, or a tuple of the parts."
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
        return choosing.sort(node.args[0], options, node, scope)
    if callee in (min, max) and node.args and options.keys() <= {"key", "default"}:
        return choosing.extreme(callee is max, node, options, scope)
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
        case [] | [_] if callee is Counter:
            return dicts.counter(node, scope, hint)
        case [] if callee is dict:
            return dicts.empty(hint, node, scope)
        case [items, *default] if callee is next and len(default) < 2:
            return choosing.first(items, default[0] if default else None, node, scope)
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
