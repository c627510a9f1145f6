"""Lowering Python statements."""

import ast
from functools import partial
from typing import assert_never

from translator import ir
from translator.errors import SpecError, translator_fault
from translator.frontend import (
    assignments,
    calls,
    effects,
    expressions,
    inference,
    language,
    messages,
    methods,
    patterns,
    procedures,
    unpacking,
)
from translator.frontend.aliasing import CONSTANT, shared
from translator.frontend.annotations import Revised
from translator.frontend.assignments import WithValue
from translator.frontend.coercion import Untyped, required
from translator.frontend.flow import Flow, LeavesEarly, branches, guard
from translator.frontend.loops import loop
from translator.frontend.mistakes import Abandoned
from translator.frontend.scope import MISTAKEN, Local, Scope, Unavailable, View
from translator.frontend.signatures import annotations_of
from translator.immutable import altered
from translator.ir import build
from translator.ir.datatypes import BOOL, OptionalType, Type, is_mutable

MOST_STATEMENTS = 20_000

_INSTEAD: dict[type[ast.stmt], tuple[str, str]] = {
    ast.While: ("a while loop", "Use `for _ in range(bound)` with an if, or one action per turn."),
    ast.Try: ("try", "Test the condition first, with if or require."),
    ast.Raise: ("this raise", "Use require(...) to disable the step, or assert to report a bug."),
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
        advice = "Move guards and early returns to the top, or split it into helpers."
        scope.program.mistakes.note(
            scope.doubt(first, "this function has too many paths through it", advice)
        )
        raise Abandoned
    is_passed = False

    def go_on(now: Scope) -> ir.Expr:
        nonlocal is_passed
        is_passed = True
        result = lower_block(rest, now, flow)
        is_passed = False
        return result

    after = flow.followed_by(go_on) if rest else altered(flow, then=go_on)
    try:
        inference.notice(first, scope, flow)
        return scope.located(
            _with_effects(first, _inferring(first, rest, scope, flow), after), first
        )
    except (LeavesEarly, Revised, Abandoned, inference.Found, RecursionError):
        raise
    except SpecError as error:
        if not (isinstance(error, Untyped) and inference.PENDING in scope.locals.values()):
            scope.program.mistakes.note(error)
    except Exception as error:
        # What stands in for a mistaken line need not fit what follows.
        if not scope.program.mistakes:
            scope.program.mistakes.note(translator_fault(scope.at(first), error))
        raise Abandoned from error
    scope.variables.has_mistake = True
    if is_passed:
        raise Abandoned
    with scope.program.mistakes.noting():
        return _passed_over(first, scope, after)
    raise Abandoned


def _inferring(node: ast.stmt, rest: list[ast.stmt], scope: Scope, flow: Flow) -> Scope:
    """The scope with a type for each local that the statement starts as None or empty."""
    if not isinstance(node, ast.Assign) or inference.PENDING in scope.locals.values():
        return scope
    pairs = [(target, node.value) for target in node.targets]
    if isinstance(node.targets[0], ast.Tuple) and isinstance(node.value, ast.Tuple):
        pairs = list(zip(node.targets[0].elts, node.value.elts, strict=False))
    for target, start in pairs:
        if (
            isinstance(target, ast.Name)
            and inference.is_empty(start)
            and not assignments.declared_type(target, scope)
        ):
            others = [
                ast.copy_location(ast.Assign([k], v), node) for k, v in pairs if k is not target
            ]
            kind = inference.infer(
                target, start, scope, partial(_read_aside, [*others, *rest], flow)
            )
            scope = scope.bind({target.id: Local(ir.Const(kind, None), kind)}) if kind else scope
    return scope


def _read_aside(block: list[ast.stmt], flow: Flow, scope: Scope) -> None:
    """Lowers a block only for what that brings to light."""
    aside = Flow(
        _nothing, _nothing, flow.result, _nothing, _nothing, writes_state=flow.writes_state
    )
    with scope.program.mistakes.noting():
        lower_block(block, scope, aside)


def _passed_over(node: ast.stmt, scope: Scope, flow: Flow) -> ir.Expr:
    """Goes on after a mistake, to find the others. The result is never used."""
    cases = [case.body for case in node.cases] if isinstance(node, ast.Match) else []
    blocks = [getattr(node, part, []) for part in ("body", "orelse")] + cases
    bound = (
        it.id if isinstance(it, ast.Name) else getattr(it, "name", None)
        for it in ast.walk(node)
        if not isinstance(it, ast.Name) or isinstance(it.ctx, ast.Store)
    )
    scope = scope.bind(
        {
            name: MISTAKEN
            for name in bound
            if name
            and not isinstance(scope.locals.get(name), View)
            and scope.locals.get(name) is not inference.PENDING
        }
    )
    if isinstance(node, ast.If | ast.For | ast.While | ast.Match | ast.With | ast.Try):
        for block in blocks:
            _read_aside(block, flow, scope)
    if isinstance(node, ast.Return):
        return flow.on_return(
            node, ir.Const(flow.result.type, None) if flow.result else None, scope
        )
    return flow.then(scope)


def _nothing(*_: object) -> ir.Expr:
    return ir.Const(BOOL, None)


def _with_effects(node: ast.stmt, scope: Scope, flow: Flow) -> ir.Expr:
    if isinstance(node, ast.Return) and isinstance(node.value, ast.Call) and not flow.result:
        callee = procedures.callee_of(node.value, scope)
        if callee and scope.program.is_procedure(callee.function):
            line = ast.copy_location(ast.Expr(node.value), node)
            return _with_effects(
                line, scope, altered(flow, then=partial(flow.on_return, node, None), is_last=False)
            )
    return effects.hoisted(node, scope, flow, _with_effects) or _statement(node, scope, flow)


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
        case ast.Assert(test=ast.Constant(False)) if not (flow.result and flow.result.by_asserts):
            return _fail(node, scope, flow)
        case ast.Assert():
            return _assert(node, scope, flow)
        case ast.Raise(exc=error, cause=None) if error and _is_exception(error, scope):
            return _fail(node, scope, flow)
        case ast.Expr(value=call) if scope.calls(call, assert_never):
            return _fail(node, scope, flow)
        case ast.Expr(value=ast.Call() as call):
            return _call(call, scope, flow)
        case ast.Expr(value=value):
            expressions.lower(value, scope)
            is_test = isinstance(value, ast.Compare)
            advice = (
                "Use = to assign, or require(...) for a guard."
                if is_test
                else "Assign it, or remove it."
            )
            raise scope.error(node, "the value of this expression is not used", advice)
        case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=values)) if len(
            targets
        ) == len(values) and not unpacking.has_star([*targets, *values]):
            return assignments.assign_together(targets, values, scope, flow)
        case ast.Assign(targets=[target], value=value):
            store = partial(assignments.assign, target, flow=flow)
            if effects.is_effect(value, scope, flow):
                return effects.evaluate(value, scope, flow, store)
            kind = assignments.declared_type(target, scope)
            is_local = isinstance(target, ast.Name | ast.Tuple | ast.List) or str(kind).startswith(
                "Counter["
            )
            return store(
                (expressions.lower_items if is_local else expressions.lower)(value, scope, kind),
                scope,
            )
        case ast.Assign(targets=targets, value=value):
            return assignments.assign_each(targets, value, scope, flow)
        case ast.AnnAssign():
            return _declare(node, scope, flow)
        case ast.AugAssign():
            return assignments.augment(node, scope, flow)
        case ast.Delete(targets=[target]):
            return assignments.delete(target, scope, flow)
        case ast.Delete(targets=targets):
            lines: list[ast.stmt] = [ast.copy_location(ast.Delete([it]), node) for it in targets]
            return lower_block(lines, scope, flow)
        case ast.If():
            return branches(partial(_if, node), node, scope, flow)
        case ast.Match():
            return _evaluate(node.subject, None, scope, flow, partial(_match, node, flow))
        case ast.For():
            return loop(
                node,
                partial(lower_block, node.body),
                partial(lower_block, node.orelse),
                scope,
                flow,
            )
    what, advice = _INSTEAD.get(
        type(node), ("this statement", "Use assignment, if, match and for.")
    )
    raise scope.error(node, f"{what} is not supported", advice)


def _assert(node: ast.Assert, scope: Scope, flow: Flow) -> ir.Expr:
    if node.msg and _is_condition(node.msg, scope):
        problem = "what follows the comma is only the message of this assert"
        raise scope.error(node.msg, problem, "Join the conditions with `and`.")
    condition = expressions.condition(node.test, scope)
    if not (flow.result and flow.result.by_asserts):
        rest = flow.then(scope.assuming(condition))
        return ir.Assert(rest.type, condition, rest)
    failing = scope.assuming(condition, holds=False)
    verdict = messages.after(messages.parts_of([node.msg], failing), build.FALSE)
    otherwise = flow.on_return(node, verdict, failing)
    rest = flow.then(scope.assuming(condition))
    if otherwise == build.FALSE:
        return build.all_of([condition, rest])
    return build.choose(condition, rest, otherwise)


def _is_exception(node: ast.expr, scope: Scope) -> bool:
    cls = scope.static(node.func if isinstance(node, ast.Call) else node)
    return isinstance(cls, type) and issubclass(cls, Exception) and cls is not language.Disabled


def _fail(node: ast.stmt, scope: Scope, flow: Flow) -> ir.Expr:
    """A line that always raises. Nothing ever reads the value that it is taken to return."""
    value: ir.Expr | None = None
    if flow.result:
        value = ir.Const(OptionalType(required(flow.result.type)), None)
        value = value if value.type == flow.result.type else build.unwrap(value)
        value = build.FALSE if value.type == BOOL else value
    rest = flow.on_return(node, value, scope)
    return ir.Assert(rest.type, build.FALSE, rest)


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
            return callable(method) and annotations_of(method).get("return") in (bool, "bool")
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

    if effects.is_effect(node.value, scope, flow):
        return effects.evaluate(node.value, scope, flow, bind)
    return bind(expressions.lower_items(node.value, scope, kind), scope)


def _evaluate(
    node: ast.expr, expected: Type | None, scope: Scope, flow: Flow, then: WithValue
) -> ir.Expr:
    """What is assigned or matched, which may be an effect."""
    if effects.is_effect(node, scope, flow):
        return effects.evaluate(node, scope, flow, then)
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
    scope = scope.knowing_the_same(value, subject)

    def cases(remaining: list[ast.match_case], now: Scope, inner: Flow) -> ir.Expr:
        if not remaining:
            return inner.then(now)
        case, rest = remaining[0], remaining[1:]
        test, captures = patterns.lower_pattern(case.pattern, matched, now)
        bound = now.assuming(test).bind({name: Local(it) for name, it in captures.items()})
        bound = bound.knowing_the_same(matched, value)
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
        given = calls.match_arguments(language.require, call, 0, scope)
        reason = given["reason"] or None
        condition, parts = (
            expressions.condition(given["condition"], scope),
            messages.reason(reason, scope),
        )
        return messages.after(parts, guard(condition, call, scope, flow, flow.then))
    if messages.is_print(scope.static(call.func)):
        return messages.after(messages.printed(call, scope), flow.then(scope))
    callee = procedures.callee_of(call, scope)
    if callee and scope.program.is_procedure(callee.function):
        return procedures.inline(callee, call, scope, flow)
    if effects.is_effect(call, scope, flow):
        return effects.evaluate(
            call, scope, flow, lambda value, now: messages.after([value], flow.then(now))
        )
    is_change = isinstance(call.func, ast.Attribute) and call.func.attr in calls.CHANGING_METHODS
    if is_change and not callee:
        assert isinstance(call.func, ast.Attribute)
        return methods.change(call, call.func, scope, flow)
    expressions.lower(call, scope)
    raise scope.error(call, "the value of this call is not used", "Assign it, or require it.")
