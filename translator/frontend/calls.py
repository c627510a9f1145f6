"""Calls that give a value: built-ins, constructors, pure methods and helper functions."""

import ast
import dataclasses
import inspect
from collections.abc import Callable
from types import FunctionType
from typing import Any, NewType

from translator import ir
from translator.frontend import builtin_calls, eager, expressions, iteration, language, operators
from translator.frontend.aliasing import require_new
from translator.frontend.coercion import coerce, join, keys_of, required
from translator.frontend.constants import constant
from translator.frontend.scope import NOT_STATIC, Scope, View
from translator.ir import build
from translator.ir.datatypes import (
    BOOL,
    INT,
    ListType,
    MapType,
    OptionalType,
    RecordType,
    SetType,
    Type,
)
from translator.ir.instances import suggestion
from translator.ir.traversal import call_of, reads

CHANGING_METHODS = frozenset(
    {"add", "discard", "remove", "clear", "update", "append", "extend", "insert", "pop"}
    | {"sort", "reverse", "difference_update", "intersection_update"}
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
        return _call_static(callee, node, scope, expected)
    if not isinstance(node.func, ast.Attribute):
        advice = "Index a list or dict with [...]."
        raise scope.error(node, f"{ast.unparse(node.func)} is not a function", advice)
    if found := spec_member(node.func, scope):
        member, view = found
        if node.func.attr == "steps_to":
            return _steps_to(node, view, scope)
        if isinstance(member, staticmethod):
            return _call_static(member.__func__, node, scope, expected)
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
    signature = inspect.signature(function, follow_wrapped=False)
    try:
        bound = signature.bind(*[None] * skip, *call.args, **named)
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


def _arguments(
    original: Any, args: tuple[ir.Var, ...], call: ast.Call | None, skip: int, scope: Scope
) -> tuple[ir.Expr, ...]:
    given = match_arguments(original, call, skip, scope)
    return tuple(
        lower_argument(given[arg.name], arg.type, call or ast.Pass(), scope) for arg in args
    )


def _call_static(callee: Any, node: ast.Call, scope: Scope, expected: Type | None) -> ir.Expr:
    name = ast.unparse(node.func)
    if not callable(callee):
        raise scope.error(node, f"{name} is not a function", "Index a list or dict with [...].")
    if built := builtin_calls.lower_builtin(callee, node, scope, expected):
        return built
    if callee is dataclasses.replace:
        return _replace(node, scope)
    if callee in (language.require, language.present):
        advice = "In an action, put it on a line of its own, or in `x = present(...)`."
        raise scope.error(node, f"{name} cannot be part of an expression", advice)
    if isinstance(callee, NewType):
        kind: Any = scope.program.types.resolve(callee, scope.at(node))
        advice = f"Write self.{kind.count}[k], which does."
        raise scope.error(node, f"{name}(k) does not check that there is such a node", advice)
    if isinstance(callee, type) and dataclasses.is_dataclass(callee):
        record = scope.program.types.record(callee, scope.at(node))
        given = match_arguments(callee, node, 0, scope)
        for field in dataclasses.fields(callee):
            if callable(field.default_factory) and not isinstance(given[field.name], ast.expr):
                problem = "a default_factory is not supported"
                raise scope.error(node, problem, f"Give {field.name} here, or a plain default.")
        fields = record.variant(callee).fields
        values = (lower_argument(given[part], it, node, scope) for part, it in fields)
        return build.op(record, "record", *values, detail=callee)
    if any(map(scope.view, node.args)):
        advice = "Make it a method, and call it on self or super()."
        raise scope.error(node, "self cannot be passed as an argument", advice)
    if isinstance(callee, FunctionType) and scope.program.sources.syntax_of(callee):
        function = scope.program.function(callee, scope.at(node), receiver=None)
        return ir.Call(
            function.body.type, function, _arguments(callee, function.args, node, 0, scope)
        )
    raise scope.error(node, f"{name}() is not supported", builtin_calls.advice_for(callee))


def call_method(
    method: Any, view: View, call: ast.Call | None, node: ast.AST, scope: Scope
) -> ir.Expr:
    """A helper method sees the state as it is at the call, so changed variables are passed in."""
    if not isinstance(method, FunctionType):
        raise scope.error(node, f"{ast.unparse(call.func if call else node)} is not a method")
    if (mark := language.mark_of(method)) and mark.role == "step_property":
        raise scope.error(node, "a @step_property cannot be called")
    function = scope.program.function(method, scope.at(node), receiver=View())
    args = _arguments(method, function.args, call, 1, scope)
    current = {field.name: scope.read(field.name, view) for field in reads(call_of(function))}
    changed = {
        name: value for name, value in current.items() if value != scope.program.variables[name]
    }
    result = scope.program.state_passing.call(function, args, changed)
    if function in scope.program.returns_new:
        scope.program.returns_new.add(result.function)
    return dataclasses.replace(result, type=function.body.type)


def call_on_record(
    method: Any, record: ir.Expr, call: ast.Call | None, node: ast.AST, scope: Scope
) -> ir.Expr:
    if isinstance(record.type, RecordType) and record.type.is_union:
        problem = f"methods of the members of {record.type} are not supported"
        raise scope.error(node, problem, "Write a function that matches on the union.")
    function = scope.program.function(method, scope.at(node), receiver=record.type)
    args = _arguments(method, function.args[1:], call, 1, scope)
    return ir.Call(function.body.type, function, (record, *args))


def _steps_to(node: ast.Call, view: View, scope: Scope) -> ir.Expr:
    match node.args:
        case [after, ast.Attribute(value=owner, attr=name), *rest] if (
            scope.view(after) == View(after=True)
            and scope.view(owner) == view == View()
            and not node.keywords
        ):
            action = scope.program.action(name, scope.at(node))
            call = ast.copy_location(ast.Call(node.args[1], rest, []), node)
            return ir.StepsTo(BOOL, action, _arguments(action.method, action.args, call, 1, scope))
    advice = "In a @step_property, write self.steps_to(after, self.ACTION, arguments...)."
    raise scope.error(node, "steps_to is not used as it should be", advice)


def _replace(node: ast.Call, scope: Scope) -> ir.Expr:
    record = expressions.lower(node.args[0], scope) if len(node.args) == 1 else None
    if record is None or not isinstance(record.type, RecordType) or record.type.is_union:
        problem = "replace takes one dataclass that is in no union"
        raise scope.error(node, problem, "Construct the new value in full.")
    fields = record.type.fields
    values = {name: build.field(record, name) for name in fields}
    for word in node.keywords:
        if word.arg not in fields:
            problem = f"{record.type} has no field {word.arg}"
            raise scope.error(node, problem, suggestion(word.arg or "", fields))
        values[word.arg] = expressions.lower_as(word.value, fields[word.arg], scope)
    made = build.op(record.type, "record", *values.values(), detail=record.type.variants[0].cls)
    return eager.ignoring(record, made) if len(node.keywords) == len(fields) else made


def _call_on_value(node: ast.Call, method: ast.Attribute, scope: Scope) -> ir.Expr:
    value = expressions.lower(method.value, scope)
    kind, name = value.type, method.attr
    if isinstance(kind, OptionalType):
        coerce(value, kind.item, node, scope)
    if isinstance(kind, RecordType):
        found = getattr(kind.variants[0].cls, name, None)
        if isinstance(found, FunctionType):
            return call_on_record(found, value, node, node, scope)
    if not node.keywords and (result := _query(value, name, node, scope)):
        return result
    if name in CHANGING_METHODS and hasattr(
        {SetType: set, ListType: list}.get(type(kind), dict), name
    ):
        problem = f"{name}() changes a collection, so it cannot be part of an expression"
        raise scope.error(node, problem, "Put it on a line of its own, or in `x = ....pop()`.")
    if name in ("keys", "values", "items"):
        raise scope.error(node, f"{name}() can only be looped over", "Wrap it in set(...).")
    raise scope.error(node, f"{name}() is not supported on {kind}", method_advice(kind, name))


def method_advice(kind: Type, name: str) -> str:
    return {
        (SetType, "append"): "Use add() on a set.",
        (ListType, "add"): "Use append() on a list.",
        (ListType, "copy"): "A tuple cannot change, so use it as it is.",
        (ListType, "popleft"): "Use pop(0).",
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
        case SetType(item), _, [argument] if name in (*_SET_METHODS, *_SET_TESTS):
            other = coerce(iteration.set_of(argument, scope, item), SetType(item), node, scope)
            if name in _SET_METHODS:
                return build.op(kind, _SET_METHODS[name], value, other)
            return {
                "issubset": build.test("subset", value, other),
                "issuperset": build.test("subset", other, value),
                "isdisjoint": build.is_empty(build.op(kind, "intersection", value, other)),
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
    key = expressions.lower_as(wanted, mapping.type.parts()[0], scope)
    found = expressions.lookup(mapping, key)
    optional = OptionalType(required(found.type))
    default = expressions.lower(fallback, scope, optional) if fallback else ir.Const(optional, None)
    kind = join(found.type, default.type)
    found, default = (coerce(it, kind, wanted, scope) for it in (found, default))
    if giving_away:
        require_new(default, wanted, scope)
    is_key = build.test("in", key, keys_of(mapping))
    return eager.using(default, "fallback", scope, lambda held: build.choose(is_key, found, held))
