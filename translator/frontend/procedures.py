"""Helpers that may require and write. The body of one takes the place of each call."""

import ast
import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from types import FunctionType
from typing import TYPE_CHECKING

from translator import ir
from translator.errors import one
from translator.frontend import assignments, calls, expressions, language, records, statements
from translator.frontend.aliasing import owned_by
from translator.frontend.assignments import WithValue
from translator.frontend.flow import Flow, Returning
from translator.frontend.scope import NOT_STATIC, Binding, Local, OpenFunction, Scope, View
from translator.ir import build
from translator.ir.datatypes import OptionalType, RecordType, Type

if TYPE_CHECKING:
    from translator.frontend.program import Program


@dataclass(frozen=True)
class Callee:
    """`receiver` is the spec, or the syntax of a record, or None for a plain function."""

    function: FunctionType
    receiver: View | ast.expr | None


def callee_of(call: ast.Call, scope: Scope) -> Callee | None:
    """If the call is to one function of the project's own."""
    found: object = scope.static(call.func)
    receiver: View | ast.expr | None = None
    if member := calls.spec_member(call.func, scope):
        found, receiver = member
        if isinstance(found, staticmethod):
            found, receiver = found.__func__, None
    elif found is NOT_STATIC and isinstance(call.func, ast.Attribute):
        name, receiver = call.func.attr, call.func.value
        if any(isinstance(it, FunctionType) for it in scope.program.types.methods_named(name)):
            record = expressions.lower_items(receiver, scope)
            is_record = isinstance(record.type, RecordType)
            methods = records.members_named(record, name, called=True) if is_record else {}
            for method, variants in methods.items():
                if all(it in variants for it in records.variants_left(record, scope)):
                    found = method
    is_own = isinstance(found, FunctionType) and scope.program.sources.syntax_of(found)
    return Callee(found, receiver) if is_own and isinstance(found, FunctionType) else None


def has_effects(function: FunctionType, program: "Program") -> bool:
    """Whether its text may require something, or change what it has not made itself."""
    if function not in program.effects:
        program.effects[function] = False
        syntax = program.sources.syntax_of(function)
        program.effects[function] = bool(syntax and any(_effects_in(function, syntax, program)))
    return program.effects[function]


def _effects_in(function: FunctionType, syntax: ast.AST, program: "Program") -> Iterator[bool]:
    names = OpenFunction.of(function).names
    given = {node.arg for node in ast.walk(syntax) if isinstance(node, ast.arg)}

    def is_given(node: ast.expr) -> bool:
        match node:
            case ast.Subscript(slice=ast.Slice()):
                return False
            case ast.Subscript(value) | ast.Attribute(value):
                return is_given(value)
            case ast.Call(ast.Attribute(value, "values" | "items")):
                return is_given(value)
        return isinstance(node, ast.Name) and node.id in given

    for node in ast.walk(syntax):
        match node:
            case ast.Assign([target], value) | ast.For(target, value) if is_given(value):
                parts = target.elts if isinstance(target, ast.Tuple) else [target]
                given.update(it.id for it in parts if isinstance(it, ast.Name))
    for node in ast.walk(syntax):
        match node:
            case ast.Subscript(value, _, ast.Store() | ast.Del()) | ast.Attribute(
                value, _, ast.Store()
            ):
                yield is_given(value)
            case ast.Call(ast.Attribute(value, name)):
                method = inspect.getattr_static(program.cls, name, None)
                methods = [method, *program.types.methods_named(name)]
                yield name in ("require", "present") or (
                    name in calls.CHANGING_METHODS and is_given(value)
                )
                yield any(
                    has_effects(it, program) for it in methods if isinstance(it, FunctionType)
                )
            case ast.Call(ast.Name(name)) if isinstance(called := names.get(name), FunctionType):
                yield called in (language.require, language.present) or has_effects(called, program)


def inline(callee: Callee, call: ast.Call, scope: Scope, flow: Flow) -> ir.Expr:
    return _inline(callee, call, scope, flow, None, lambda _, end: flow.then(end))


def inline_for_value(
    callee: Callee, call: ast.Call, scope: Scope, flow: Flow, then: WithValue
) -> ir.Expr:
    kind = scope.program.result_type(callee.function, scope.at(call), _receiver_type(callee, scope))

    def lower_result(node: ast.Return, now: Scope) -> ir.Expr:
        returned = node.value or ast.copy_location(ast.Constant(None), node)
        value = expressions.lower_as(returned, kind, now)
        local = now.locals.get(getattr(returned, "id", ""))
        return (
            owned_by(frozenset(), value, now) if isinstance(local, Local) and local.owned else value
        )

    def resume(value: ir.Expr | None, end: Scope) -> ir.Expr:
        if value is None and not isinstance(kind, OptionalType):
            problem = f"{callee.function.__name__} can end without returning {one(kind)}"
            raise end.doubt(call, problem, "End every path with a return.")
        return then(value or ir.Const(kind, None), end)

    return _inline(
        callee, call, scope, flow.followed_by(flow.then), Returning(kind, lower_result), resume
    )


def _receiver_type(callee: Callee, scope: Scope) -> View | Type | None:
    if isinstance(callee.receiver, ast.expr):
        return expressions.lower(callee.receiver, scope).type
    return callee.receiver


def _inline(
    callee: Callee,
    call: ast.Call,
    scope: Scope,
    flow: Flow,
    result: Returning | None,
    then: Callable[[ir.Expr | None, Scope], ir.Expr],
) -> ir.Expr:
    program, function, receiver = scope.program, callee.function, callee.receiver
    syntax, own, kinds = program.signature(function, scope.at(call), has_receiver=bool(receiver))
    assert isinstance(syntax, ast.FunctionDef)
    given = calls.match_arguments(function, call, int(bool(receiver)), scope)
    bindings: dict[str, Binding] = {own: receiver} if isinstance(receiver, View) else {}
    values = {own: expressions.lower(receiver, scope)} if isinstance(receiver, ast.expr) else {}
    for name, kind in kinds.items():
        if isinstance(kind, Type):
            values[name] = calls.lower_argument(given[name], kind, call, scope)
        else:
            bindings[name] = kind
    named = {name: assignments.argument(name, value, scope) for name, value in values.items()}
    inner = replace(scope, frame=OpenFunction.of(function), locals={**bindings, **named})
    for name, local in named.items():
        inner = inner.knowing_the_same(values[name], local.value)
    depth = program.enter(function, scope.at(call))

    def resume(value: ir.Expr | None, end: Scope) -> ir.Expr:
        with program.outside(depth):
            return then(value, replace(end, frame=scope.frame, locals=scope.locals))

    try:
        within = replace(
            flow,
            then=partial(resume, None),
            on_return=lambda _, value, end: resume(value, end),
            result=result,
        )
        body = statements.lower_block(syntax.body, inner, within)
    finally:
        program.leave()
    for name, local in reversed(named.items()):
        assert isinstance(local.value, ir.Var)
        body = build.let(local.value, values[name], body, temporary=True)
    return body
