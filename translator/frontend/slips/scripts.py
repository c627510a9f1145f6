"""Lines of a scenario that Python passes over, so that they test nothing."""

import ast
import inspect
from collections.abc import Collection, Iterator
from types import FunctionType

from translator.errors import Location, SpecError
from translator.frontend.language import mark_of, require
from translator.frontend.mistakes import raise_together
from translator.frontend.slips.unused import unreachable
from translator.frontend.sources import Sources, file_of, nodes_in, spans

_CHOICES = (ast.If, ast.IfExp, ast.Match, ast.Try)
_EXAMINED = (ast.stmt, ast.Attribute, ast.Call)


def check_text(scenario: FunctionType, spec: type, sources: Sources) -> None:
    """Checks the scenario, and the unmarked helpers that it names."""
    pending, seen = [scenario], {scenario}
    while pending:
        function = pending.pop()
        syntax = sources.syntax_of(function)
        if not isinstance(syntax, ast.FunctionDef):
            continue
        path = file_of(function.__code__)
        raise_together(unreachable(syntax, path))
        parts = (part for line in syntax.body for part in nodes_in(line))
        for node in (part for part in parts if isinstance(part, _EXAMINED)):
            for problem, advice in _slips(node, spec, function):
                raise SpecError(Location(path, getattr(node, "lineno", 1)), problem, advice)
            helper = _named(node, spec, function)
            if isinstance(helper, FunctionType) and not mark_of(helper) and helper not in seen:
                seen.add(helper)
                pending.append(helper)


def check_calls(
    scenario: FunctionType,
    names: Collection[str],
    made: Collection[tuple[str, Location]],
    sources: Sources,
) -> None:
    """Each call of one of these names must have been made, unless it stands under an `if`."""
    path, syntax = file_of(scenario.__code__), sources.syntax_of(scenario)
    for call in _unconditional_calls(syntax) if syntax else ():
        name = getattr(call.func, "attr", "")
        lines = [at.line for called, at in made if called == name and at.path == path]
        is_on_self = isinstance(getattr(call.func, "value", None), ast.Name)
        if is_on_self and name in names and not any(spans(call, line) for line in lines):
            problem = f"the scenario never makes this call of {name}"
            advice = "Put it on a line of its own, where Python reaches it."
            raise SpecError(Location(path, call.lineno), problem, advice)


def _unconditional_calls(node: ast.AST) -> Iterator[ast.Call]:
    if isinstance(node, ast.Call):
        yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, _CHOICES):
            yield from _unconditional_calls(child)


def _named(node: ast.AST, spec: type, within: FunctionType) -> object:
    match node:
        case ast.Attribute(value=ast.Name(id=owner), attr=name) if (
            owner in within.__code__.co_varnames[:1]
        ):
            return inspect.getattr_static(spec, name, None)
        case ast.Call(func=ast.Name(id=name)):
            return within.__globals__.get(name)
    return None


def _slips(node: ast.AST, spec: type, within: FunctionType) -> Iterator[tuple[str, str]]:
    def is_method(part: ast.AST) -> bool:
        return isinstance(part, ast.Attribute) and callable(_named(part, spec, within))

    match node:
        case ast.Expr(value=ast.Name() | ast.Attribute() as value):
            yield f"{ast.unparse(value)} is not called", f"Write {ast.unparse(value)}(...)."
        case ast.Attribute(ctx=ast.Store()) if is_method(node):
            yield f"{ast.unparse(node)} is not called", f"Write {ast.unparse(node)}(...)."
        case ast.Assert(test=test) | ast.If(test=test):
            for operand in _operands(test):
                if is_method(operand):
                    advice = "Use self.expect(...). Invariants are checked after each step anyway."
                    yield f"{ast.unparse(operand)} is not called", advice
                called = _named(getattr(operand, "func", operand), spec, within)
                if (mark := mark_of(called)) and mark.role == "action":
                    advice = (
                        "Call it on a line of its own, or write self.refused(self.ACTION, ...)."
                    )
                    yield "a step gives no answer that can be tested", advice
        case ast.Expr(value=ast.Call(func=function) as call):
            helper = _named(function, spec, within) or _named(call, spec, within)
            name = ast.unparse(function)
            if inspect.isgeneratorfunction(helper) or inspect.iscoroutinefunction(helper):
                yield f"this call does not run {name}", "Remove its yield or async."
            if name in ("map", "filter"):
                yield f"{name}() calls nothing until it is looped over", "Write a for loop."
            if name == "all":
                yield "all() stops after the first step", "Write a for loop."
            if helper is require and any(map(is_method, call.args)):
                yield f"{ast.unparse(call.args[0])} is not called", "Use self.expect(...)."
        case ast.Expr(value=value) if not _has_effect(value):
            yield "this line does nothing", "Call a step, or write self.expect(variable=value)."


def _operands(test: ast.expr) -> list[ast.expr]:
    match test:
        case ast.UnaryOp(operand=operand):
            return _operands(operand)
        case ast.BoolOp(values=values):
            return [operand for value in values for operand in _operands(value)]
    return [test]


def _has_effect(node: ast.expr) -> bool:
    match node:
        case ast.Tuple(elts=items) | ast.List(elts=items):
            return all(map(_has_effect, items))
        case ast.ListComp(elt=item):
            return _has_effect(item)
        case ast.IfExp(body=then, orelse=otherwise):
            return _has_effect(then) and _has_effect(otherwise)
    return isinstance(node, ast.Call | ast.Constant | ast.Yield | ast.YieldFrom)
