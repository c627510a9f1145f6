"""Lowering Python statements."""

import ast
from dataclasses import replace
from functools import partial
from types import FunctionType
from typing import Any

from translator import ir
from translator.errors import SpecError, translator_fault
from translator.frontend import assignments, calls, expressions, language, patterns
from translator.frontend.aliasing import CONSTANT, shared
from translator.frontend.annotations import Revised
from translator.frontend.assignments import WithValue
from translator.frontend.flow import Flow, LeavesEarly, branches, guard
from translator.frontend.loops import loop
from translator.frontend.scope import Local, OpenFunction, Scope, Unavailable, View
from translator.ir import build
from translator.ir.datatypes import OptionalType, Type, is_mutable

MOST_STATEMENTS = 20_000

_INSTEAD: dict[type[ast.stmt], tuple[str, str]] = {
    ast.While: ("a while loop", "Use `for _ in range(bound)` with an if, or one action per turn."),
    ast.For: ("else after a loop", "Set a flag in the loop, and test it afterwards."),
    ast.Delete: ("del of several items", "Delete one at a time."),
    ast.Try: ("try", "Test the condition first, with if or require."),
    ast.Raise: ("raise", "Use require(...) to disable the step, or assert to report a bug."),
    ast.With: ("with", "An action is already atomic."),
    ast.Global: ("global", "Keep what changes in a state variable."),
    ast.Nonlocal: ("nonlocal", "Keep what changes in a state variable."),
    ast.Import: ("import here", "Import at the top of the file."),
    ast.ImportFrom: ("import here", "Import at the top of the file."),
    ast.FunctionDef: ("a nested function", "Make it a method or a top-level function."),
    ast.ClassDef: ("a nested class", "Define it at the top of the file."),
}


def lower_block(statements: list[ast.stmt], scope: Scope, flow: Flow) -> ir.Expr:
    if not statements:
        return flow.then(scope)
    first, rest = statements[0], statements[1:]
    scope.variables.statements += 1
    if scope.variables.statements > MOST_STATEMENTS:
        raise scope.error(
            first,
            "this function has too many paths through it",
            "Move guards and early returns to the top, or split it into helpers.",
        )
    after = flow.followed_by(lambda now: lower_block(rest, now, flow)) if rest else flow
    try:
        return scope.located(_statement(first, scope, after), first)
    except (SpecError, LeavesEarly, Revised, RecursionError):
        raise
    except Exception as error:
        raise translator_fault(scope.at(first), error) from error


def _statement(node: ast.stmt, scope: Scope, flow: Flow) -> ir.Expr:
    match node:
        case ast.Pass() | ast.Expr(value=ast.Constant()):
            return flow.then(scope)
        case ast.Return():
            return flow.on_return(node, _returned(node, scope, flow), scope)
        case ast.Continue():
            return flow.on_continue(scope)
        case ast.Break():
            return flow.on_break(scope)
        case ast.Assert(test=test, msg=message):
            if message and _is_condition(message, scope):
                problem = "what follows the comma is only the message of this assert"
                raise scope.error(message, problem, "Join the conditions with `and`.")
            condition = expressions.condition(test, scope)
            rest = flow.then(scope.assuming(condition))
            return ir.Assert(rest.type, condition, rest)
        case ast.Expr(value=ast.Call() as call):
            return _call(call, scope, flow)
        case ast.Expr(value=value):
            expressions.lower(value, scope)
            is_test = isinstance(value, ast.Compare)
            advice = "Use = to assign, or require(...) for a guard." if is_test else ""
            raise scope.error(node, "the value of this expression is not used", advice)
        case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=values)) if len(
            targets
        ) == len(values):
            return assignments.assign_together(targets, values, scope, flow)
        case ast.Assign(targets=[target], value=value):
            kind = assignments.declared_type(target, scope)
            store = partial(assignments.assign, target, flow=flow)
            return _evaluate(value, kind, scope, flow, store)
        case ast.Assign():
            raise scope.error(node, "a = b = value is not supported", "Assign one at a time.")
        case ast.AnnAssign():
            return _declare(node, scope, flow)
        case ast.AugAssign():
            return assignments.augment(node, scope, flow)
        case ast.Delete(targets=[target]):
            return assignments.delete(target, scope, flow)
        case ast.If():
            return branches(partial(_if, node), node, scope, flow)
        case ast.Match():
            return _evaluate(node.subject, None, scope, flow, partial(_match, node, flow))
        case ast.For(orelse=[]):
            return loop(node, partial(lower_block, node.body), scope, flow)
    what, advice = _INSTEAD.get(
        type(node), ("this statement", "Use assignment, if, match and for.")
    )
    raise scope.error(node, f"{what} is not supported", advice)


def _is_condition(node: ast.expr, scope: Scope) -> bool:
    match node:
        case ast.Compare() | ast.UnaryOp(op=ast.Not()):
            return True
        case ast.BoolOp(values=operands):
            return any(_is_condition(operand, scope) for operand in operands)
        case ast.Call(func=ast.Name(id="all" | "any" | "isinstance")):
            return True
        case ast.Call(func=ast.Attribute(value=owner, attr=name)) if scope.view(owner):
            method = getattr(scope.program.cls, name, None)
            return getattr(method, "__annotations__", {}).get("return") in (bool, "bool")
    return False


def _returned(node: ast.Return, scope: Scope, flow: Flow) -> ir.Expr | None:
    if flow.result:
        return flow.result.lower(node, scope)
    if node.value and not (isinstance(node.value, ast.Constant) and node.value.value is None):
        advice = "Use require(...) to say when an action is enabled."
        raise scope.error(node, "this method returns nothing", advice)
    return None


def _declare(node: ast.AnnAssign, scope: Scope, flow: Flow) -> ir.Expr:
    target = node.target
    if not isinstance(target, ast.Name) or node.value is None:
        advice = "Declare state variables in the class body, and give a local its first value."
        raise scope.error(node, "only a local with a value can be annotated here", advice)
    kind = scope.program.local_annotation(node.annotation, scope)

    def bind(value: ir.Expr, now: Scope) -> ir.Expr:
        return assignments.bind_local(target, value, kind, now, flow.then)

    return _evaluate(node.value, kind, scope, flow, bind)


def _evaluate(
    node: ast.expr, expected: Type | None, scope: Scope, flow: Flow, then: WithValue
) -> ir.Expr:
    """What is assigned or matched, which unlike other expressions may have an effect."""
    match node:
        case ast.Call(func=ast.Attribute(value=place, attr="pop"), keywords=[]) if not scope.view(
            place
        ):
            return assignments.pop(place, node.args, scope, flow, then)
        case ast.Call(args=[argument]) if scope.calls(node, language.present):
            value = expressions.lower(argument, scope)
            if not isinstance(value.type, OptionalType):
                return then(value, scope)
            go_on = partial(then, build.unwrap(value))
            return guard(build.is_present(value), node, scope, flow, go_on)
        case ast.Attribute(value=ast.Call() as inner) if scope.calls(inner, language.present):

            def select(record: ir.Expr, now: Scope) -> ir.Expr:
                stand_in = ast.copy_location(ast.Name("<present>"), node)
                field = ast.copy_location(ast.Attribute(stand_in, node.attr), node)
                return then(expressions.lower(field, now.bind({stand_in.id: Local(record)})), now)

            return _evaluate(inner, None, scope, flow, select)
    return then(expressions.lower(node, scope, expected), scope)


def _if(node: ast.If, scope: Scope, flow: Flow) -> ir.Expr:
    condition = expressions.condition(node.test, scope)
    then = lower_block(node.body, scope.assuming(condition), flow)
    otherwise = lower_block(node.orelse, scope.assuming(condition, holds=False), flow)
    return scope.program.choose(condition, then, otherwise)


def _match(node: ast.Match, flow: Flow, value: ir.Expr, scope: Scope) -> ir.Expr:
    subject = scope.variables.borrowing("subject", value.type, shared(value, scope) | CONSTANT)
    exhaustive = patterns.is_exhaustive(node.cases, value.type, scope)
    # Matching on the place itself lets what a case learns about it narrow later uses.
    matched = (
        value if isinstance(value.type, OptionalType) and not is_mutable(value.type) else subject
    )

    def cases(remaining: list[ast.match_case], now: Scope, inner: Flow) -> ir.Expr:
        if not remaining:
            return inner.then(now)
        case, rest = remaining[0], remaining[1:]
        test, captures = patterns.lower_pattern(case.pattern, matched, now)
        bound = now.assuming(test).bind({name: Local(it) for name, it in captures.items()})
        extra = expressions.condition(case.guard, bound) if case.guard else build.TRUE
        body = lower_block(case.body, bound.assuming(extra), inner)
        condition = build.all_of([test, extra])
        if condition == build.TRUE or (exhaustive and not rest and not case.guard):
            return body
        unsure = Unavailable(
            "may have been rebound by a case whose guard failed", "Rename the capture."
        )
        now = now.bind(dict.fromkeys(captures if case.guard else (), unsure))
        return build.choose(condition, body, cases(rest, now.assuming(condition, False), inner))

    body = branches(partial(cases, node.cases), node, scope, flow)
    return build.let(subject, value, body, temporary=True)


def _call(call: ast.Call, scope: Scope, flow: Flow) -> ir.Expr:
    if scope.calls(call, language.require):
        given = calls.match_arguments(language.require, call, 0, scope)["condition"]
        return guard(expressions.condition(given, scope), call, scope, flow, flow.then)
    if scope.calls(call, language.present):
        return _evaluate(call, None, scope, flow, lambda _, now: flow.then(now))
    if found := calls.spec_member(call.func, scope):
        method, view = found
        if isinstance(method, FunctionType) and scope.program.is_procedure(method):
            return _inline(method, view, call, scope, flow)
    elif isinstance(call.func, ast.Attribute) and call.func.attr in calls.CHANGING_METHODS:
        return assignments.change(call, call.func, scope, flow)
    expressions.lower(call, scope)
    raise scope.error(call, "the value of this call is not used", "Assign it, or require it.")


def _inline(method: FunctionType, view: View, call: ast.Call, scope: Scope, flow: Flow) -> ir.Expr:
    """A method that returns None may guard and write, so its body takes the place of the call."""
    program = scope.program
    syntax, receiver, kinds = program.signature(method, scope.at(call), has_receiver=True)
    assert isinstance(syntax, ast.FunctionDef)
    given: dict[str, Any] = calls.match_arguments(method, call, 1, scope)
    values = {
        name: calls.lower_argument(given[name], kind, call, scope) for name, kind in kinds.items()
    }
    named = {
        name: scope.variables.borrowing(name, value.type, shared(value, scope) | CONSTANT)
        for name, value in values.items()
    }
    arguments = {name: Local(var, var.type) for name, var in named.items()}
    inner = replace(scope, frame=OpenFunction.of(method), locals={receiver: view, **arguments})
    depth = program.enter(method, scope.at(call))

    def resume(end: Scope) -> ir.Expr:
        with program.outside(depth):
            return flow.then(replace(end, frame=scope.frame, locals=scope.locals))

    try:
        within = replace(flow, then=resume, on_return=lambda _, __, end: resume(end), result=None)
        body = lower_block(syntax.body, inner, within)
    finally:
        program.leave()
    for name, var in reversed(named.items()):
        body = build.let(var, values[name], body, temporary=True)
    return body
