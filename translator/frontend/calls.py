"""Calls that give a value: built-ins, constructors, pure methods and helper functions."""

import ast
import dataclasses
from collections import deque
from collections.abc import Callable
from enum import Enum
from types import FunctionType
from typing import Any, NewType

from translator import ir
from translator.frontend import (
    builtin_calls,
    eager,
    enums,
    expressions,
    iteration,
    language,
    operators,
    records,
    unpacking,
)
from translator.frontend.aliasing import require_new
from translator.frontend.classes import is_record_class
from translator.frontend.coercion import coerce, join, keys_of, required, retyped
from translator.frontend.constants import constant
from translator.frontend.scope import NOT_STATIC, Scope, View
from translator.frontend.signatures import signature_of
from translator.ir import build
from translator.ir.datatypes import (
    BOOL,
    INT,
    EnumType,
    ListType,
    MapType,
    OptionalType,
    RecordType,
    SetType,
    Type,
)
from translator.ir.traversal import call_of, reads

CHANGING_METHODS = frozenset(
    {"add", "discard", "remove", "clear", "update", "append", "extend", "insert", "pop"}
    | {"sort", "reverse", "difference_update", "intersection_update"}
    | {"popleft", "appendleft", "extendleft", "setdefault"}
)
_SET_METHODS: dict[str, ir.Operator] = {
    "union": "union",
    "intersection": "intersection",
    "difference": "difference",
}
_SET_TESTS = ("issubset", "issuperset", "isdisjoint")
_DICT_ADVICE = "Use d[k], d[k] = v, k in d, get(), pop() or del."


def lower_call(node: ast.Call, scope: Scope, expected: Type | None) -> ir.Expr:
    callee = scope.static(node.func)
    if callee is not NOT_STATIC:
        return call_static(callee, node, scope, expected)
    if not isinstance(node.func, ast.Attribute):
        advice = "Index a list or dict with [...]."
        raise scope.error(node, f"{ast.unparse(node.func)} is not a function", advice)
    if found := spec_member(node.func, scope):
        member, view = found
        if node.func.attr == "steps_to":
            return _steps_to(node, view, scope)
        if isinstance(member, staticmethod):
            return call_static(member.__func__, node, scope, expected)
        return call_method(member, view, node, node, scope)
    return _call_on_value(node, node.func, scope)


def spec_member(called: ast.expr, scope: Scope) -> tuple[Any, View] | None:
    """What `self.name` or `super().name` refers to, and the state that it sees."""
    match called:
        case ast.Attribute(value=owner, attr=name) if view := scope.view(owner):
            return scope.program.member(name, called, scope), view
        case ast.Attribute(value=ast.Call(args=[]) as owner, attr=name) if (
            scope.calls(owner, super)
            and (bases := scope.program.cls.__mro__)
            and (current := scope.frame.names.get("__class__")) in bases
        ):
            if scope.is_nested:
                problem = "super() cannot be used in a comprehension or a lambda"
                raise scope.error(called, problem, "Use a for loop, or call a helper method.")
            for base in bases[bases.index(current) + 1 :]:
                if name in vars(base):
                    return vars(base)[name], View()
            raise scope.error(called, f"no base of {current.__name__} has {name}")
    return None


def match_arguments(
    function: Callable[..., Any], call: ast.Call | None, skip: int, scope: Scope
) -> dict[str, Any]:
    """Each parameter after the first `skip`, with the syntax passed for it or else its default."""
    if call is None:
        return {}
    if any(word.arg is None for word in call.keywords):
        raise scope.error(call, "unpacking with ** is not supported", "Name each argument.")
    named = {word.arg or "": word.value for word in call.keywords}
    signature = signature_of(function)
    try:
        bound = signature.bind(*[None] * skip, *unpacking.spread(call.args, scope), **named)
    except TypeError as error:
        name, wanted = ast.unparse(call.func), list(signature.parameters)[skip:]
        advice = f"Write {name}({', '.join(wanted)})."
        raise scope.error(call, f"{name}(): {error}", advice) from None
    bound.apply_defaults()
    return dict(list(bound.arguments.items())[skip:])


def lower_argument(given: Any, kind: Type, node: ast.AST, scope: Scope) -> ir.Expr:
    if isinstance(given, ast.expr):
        return expressions.lower_as(given, kind, scope)
    default = ast.copy_location(ast.Name(f"the default {given!r}"), node)
    return coerce(constant(given, kind, default, scope), kind, node, scope)


def arguments(
    original: Any, args: tuple[ir.Var, ...], call: ast.Call | None, skip: int, scope: Scope
) -> tuple[ir.Expr, ...]:
    given = match_arguments(original, call, skip, scope)
    return tuple(
        lower_argument(given[arg.name], arg.type, call or ast.Pass(), scope) for arg in args
    )


def call_static(callee: Any, node: ast.Call, scope: Scope, expected: Type | None) -> ir.Expr:
    name = ast.unparse(node.func)
    if not callable(callee):
        raise scope.error(node, f"{name} is not a function", "Index a list or dict with [...].")
    if built := builtin_calls.lower_builtin(callee, node, scope, expected):
        return built
    if callee is dataclasses.replace and len(node.args) == 1:
        return records.replaced(expressions.lower(node.args[0], scope), node, scope, of_tuple=False)
    if callee is dataclasses.replace:
        raise scope.error(node, "replace takes one dataclass", "Give the new fields by name.")
    if any(callee is getattr(set, method) for method in ("union", "intersection")) and node.args:
        return _of_sets(None, callee.__name__, node, scope)
    if callee in (language.require, language.present):
        advice = "In an action, put it on a line of its own, or in `x = present(...)`."
        raise scope.error(node, f"{name} cannot be part of an expression", advice)
    if isinstance(callee, NewType) and len(node.args) == 1 and not node.keywords:
        # Python gives back the very int. It is checked where a node is needed.
        kind = scope.program.types.resolve(callee, scope.at(node))
        value = expressions.lower(node.args[0], scope, kind)
        return value if value.type == kind else coerce(value, INT, node, scope)
    if (
        isinstance(callee, type)
        and issubclass(callee, Enum)
        and len(node.args) == 1
        and not node.keywords
    ):
        return _member(callee, node.args[0], scope)
    if is_record_class(callee):
        return records.construct(callee, node, scope)
    if any(map(scope.view, node.args)):
        advice = "Make it a method, and call it on self or super()."
        raise scope.error(node, "self cannot be passed as an argument", advice)
    if isinstance(callee, FunctionType) and scope.program.sources.syntax_of(callee):
        function = scope.program.function(callee, scope.at(node), receiver=None)
        return ir.Call(
            function.body.type, function, arguments(callee, function.args, node, 0, scope)
        )
    raise builtin_calls.refusal(callee, node, scope)


def _member(cls: type[Enum], node: ast.expr, scope: Scope) -> ir.Expr:
    kind = scope.program.types.resolve(cls, scope.at(node))
    assert isinstance(kind, EnumType)
    value = expressions.lower(node, scope)
    if value.type == kind:
        return value
    return enums.member_with(coerce(value, enums.value_type(kind, node, scope), node, scope), kind)


def call_method(
    method: Any, view: View, call: ast.Call | None, node: ast.AST, scope: Scope
) -> ir.Expr:
    """A helper method sees the state as it is at the call, so changed variables are passed in."""
    if not isinstance(method, FunctionType):
        raise scope.error(node, f"{ast.unparse(call.func if call else node)} is not a method")
    if (mark := language.mark_of(method)) and mark.role == "step_property":
        raise scope.error(node, "a @step_property cannot be called", "Share a helper with it.")
    if scope.program.is_stated_by_asserts(method):
        problem = f"{method.__name__} is stated with assert, so it gives no value"
        raise scope.error(node, problem, "Have it return a bool.")
    function = scope.program.function(method, scope.at(node), receiver=View())
    args = arguments(method, function.args, call, 1, scope)
    current = {field.name: scope.read(field.name, view) for field in reads(call_of(function))}
    changed = {
        name: value for name, value in current.items() if value != scope.program.variables[name]
    }
    result = scope.program.state_passing.call(function, args, changed)
    if function in scope.program.returns_new:
        scope.program.returns_new.add(result.function)
    return dataclasses.replace(result, type=function.body.type)


def _steps_to(node: ast.Call, view: View, scope: Scope) -> ir.Expr:
    match node.args:
        case [after, ast.Attribute(value=owner, attr=name), *rest] if (
            scope.view(after) == View(after=True)
            and scope.view(owner) == view == View()
            and not node.keywords
        ):
            action = scope.program.action(name, scope.at(node))
            call = ast.copy_location(ast.Call(node.args[1], rest, []), node)
            return ir.StepsTo(BOOL, action, arguments(action.method, action.args, call, 1, scope))
    advice = "In a @step_property, write self.steps_to(after, self.ACTION, arguments...)."
    raise scope.error(node, "steps_to is not used as it should be", advice)


def _call_on_value(node: ast.Call, method: ast.Attribute, scope: Scope) -> ir.Expr:
    if (
        method.attr == "union"
        and ast.unparse(method.value) in ("set()", "frozenset()")
        and node.args
    ):
        empty = method.value
        if scope.calls(empty, set) or scope.calls(empty, frozenset):
            found = iteration.set_of(_all_items(node.args, node), scope, None)
            return retyped(found, scope.calls(empty, frozenset))
    lower = expressions.lower_items if method.attr in ("count", "get") else expressions.lower
    value = lower(method.value, scope)
    kind, name = value.type, method.attr
    if isinstance(kind, OptionalType):
        coerce(value, kind.item, node, scope)
    if isinstance(kind, RecordType):
        if name == "_replace" and not node.args:
            return records.replaced(value, node, scope, of_tuple=True)
        if result := records.call_member(value, name, node, node, scope):
            return result
        problem = f"{kind} has no method {name} that a spec can call"
        raise scope.error(node, problem, "Define it with def, and no decorator.")
    if not node.keywords and (result := _query(value, name, node, scope)):
        return result
    if name in CHANGING_METHODS and hasattr(python_class(kind), name):
        problem = f"{name}() changes a collection, so it cannot be part of this expression"
        raise scope.error(node, problem, "Put it on a line of its own, or in `x = ....pop()`.")
    if name in ("keys", "values", "items"):
        raise scope.error(node, f"{name}() can only be looped over", "Wrap it in set(...).")
    raise scope.error(node, f"{name}() is not supported on {kind}", method_advice(kind, name))


def python_class(kind: Type) -> type:
    match kind:
        case SetType(frozen=frozen):
            return frozenset if frozen else set
        case ListType(frozen=frozen, form=form):
            return tuple if frozen else deque if form == "deque" else list
    return dict if isinstance(kind, MapType) else object


def _all_items(groups: list[ast.expr], node: ast.AST) -> ast.expr:
    """Syntax for the set of what is in any of these arguments. A starred one holds several."""
    parts: list[ast.expr] = []
    for group in groups:
        if isinstance(group, ast.Starred):
            outer, inner = ast.Name("part "), ast.Name("item ")
            loops = [
                ast.comprehension(outer, group.value, [], 0),
                ast.comprehension(inner, outer, [], 0),
            ]
            for made in (outer, inner, group := ast.SetComp(inner, loops)):
                ast.copy_location(made, node)
        parts.append(ast.copy_location(ast.Starred(group), node))
    return ast.copy_location(ast.Set(parts), node)


def _of_sets(first: ir.Expr | None, name: str, node: ast.Call, scope: Scope) -> ir.Expr:
    """`first.union(a, *others)` and the like, or with no first `set.union(a, *others)`."""
    result = first
    for argument in node.args:
        item = build.element_type(result) if result else None
        if isinstance(argument, ast.Starred):
            result = _with_each(result, name, argument, scope)
        elif result:
            a, b = operators.alike(result, iteration.set_of(argument, scope, item), node, scope)
            result = build.op(a.type, _SET_METHODS[name], a, b)
        else:
            result = _plain_set(expressions.lower(argument, scope), argument, scope)
    assert result
    return build.op(result.type, "copy", result)


def _plain_set(value: ir.Expr, node: ast.AST, scope: Scope) -> ir.Expr:
    if python_class(value.type) is not set:
        raise scope.error(node, f"expected a set, found {value.type}", "Convert it with set(...).")
    return value


def _with_each(first: ir.Expr | None, name: str, star: ast.Starred, scope: Scope) -> ir.Expr:
    every = iteration.set_of(_all_items([star], star), scope, None)
    start, every = operators.alike(first or every, every, star, scope)
    clauses, group = iteration.elements(star.value, scope, expressions.lower)
    result: ir.Expr = build.op(start.type, _SET_METHODS[name], start, every)
    if name == "intersection":
        var = scope.variables.fresh("x", build.element_type(start))
        item, inner = scope.naming(var, star)
        held, inner = inner.naming(group, star.value)
        in_each = iteration.for_each("all", clauses, iteration.contains(held, item, inner))
        result = eager.ignoring(every, ir.Binder(start.type, "filter", var, start, in_each))
    if first:
        return result
    _plain_set(group, star, scope)
    return ir.Assert(result.type, iteration.for_each("any", clauses, build.TRUE), result)


def method_advice(kind: Type, name: str) -> str:
    return {
        (SetType, "append"): "Use add() on a set.",
        (ListType, "add"): "Use append() on a list.",
        (ListType, "copy"): "A tuple cannot change, so use it as it is.",
        (ListType, "popleft"): "Use pop(0), or make it a deque.",
        (ListType, "appendleft"): "Use insert(0, x), or make it a deque.",
        (ListType, "sort"): "Assign deque(sorted(...)) of it.",
        (ListType, "discard"): "Write: if x in xs: xs.remove(x)",
    }.get((type(kind), name), _DICT_ADVICE if isinstance(kind, MapType) else "")


def _query(value: ir.Expr, name: str, node: ast.Call, scope: Scope) -> ir.Expr | None:
    """A method of a set, list or dict that changes nothing."""
    kind = value.type
    match kind, name, node.args:
        case SetType() | ListType(frozen=False) | MapType(), "copy", []:
            return build.op(kind, "copy", value)
        case ListType(item), "count", [wanted]:
            var = scope.variables.fresh("x", item)

            def count(sought: ir.Expr) -> ir.Expr:
                same = operators.equal(var, sought, node, scope)
                return build.size(ir.Binder(kind, "filter", var, value, same))

            return eager.using(expressions.lower(wanted, scope, item), "sought", scope, count)
        case ListType(item), "index", [wanted]:
            return build.op(INT, "position", value, expressions.lower_as(wanted, item, scope))
        case MapType(), "get", [wanted, *fallback] if len(fallback) < 2:
            return get(value, wanted, fallback[0] if fallback else None, scope)
        case SetType(), _, _ if name in _SET_METHODS:
            return _of_sets(value, name, node, scope)
        case SetType(item), _, [argument] if name in _SET_TESTS:
            value, other = operators.alike(
                value, iteration.set_of(argument, scope, item), node, scope
            )
            return {
                "issubset": build.test("subset", value, other),
                "issuperset": build.test("subset", other, value),
                "isdisjoint": build.is_empty(build.op(value.type, "intersection", value, other)),
            }[name]
    return None


def get(
    mapping: ir.Expr,
    wanted: ast.expr,
    fallback: ast.expr | None,
    scope: Scope,
    *,
    giving_away: bool = False,
) -> ir.Expr:
    is_possible, key = expressions.lower_sought(wanted, mapping.type.parts()[0], scope)
    found = expressions.lookup(mapping, key)
    optional = OptionalType(required(found.type))
    default = expressions.lower(fallback, scope, optional) if fallback else ir.Const(optional, None)
    kind = join(found.type, default.type)
    found, default = (coerce(it, kind, wanted, scope) for it in (found, default))
    if giving_away:
        require_new(default, wanted, scope)
    is_key = build.all_of([is_possible, build.test("in", key, keys_of(mapping))])
    is_key = is_key if is_possible == build.TRUE else eager.ignoring(mapping, is_key)
    return eager.using(default, "fallback", scope, lambda held: build.choose(is_key, found, held))
