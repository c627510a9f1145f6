"""Text for people: what `print` is given, and the reason in an `assert`, `raise` or `require`.

It is no part of the state. But Python works it out, and so may raise there.
"""

import ast
import builtins
import sys
from collections.abc import Iterable, Iterator
from types import FunctionType
from typing import Any

from translator import ir
from translator.frontend import eager, expressions
from translator.frontend.scope import Scope
from translator.ir.datatypes import INT, STR


class QuietPrint:
    """Stands for `print` in a spec's module. It does nothing in the functions that are checked."""

    def __init__(self) -> None:
        self.quiet_in: set[tuple[str, str]] = set()

    def __call__(self, *values: object, **options: Any) -> None:
        code = sys._getframe(1).f_code
        if (code.co_filename, code.co_name) not in self.quiet_in:
            builtins.print(*values, **options)


def silence(functions: Iterable[FunctionType]) -> None:
    for function in functions:
        code, stand_in = function.__code__, function.__globals__.get("print")
        if not isinstance(stand_in, QuietPrint):
            stand_in = function.__globals__["print"] = QuietPrint()
        stand_in.quiet_in.add((code.co_filename, code.co_name))


def is_print(callee: object) -> bool:
    return callee is print or isinstance(callee, QuietPrint)


def printed(call: ast.Call, scope: Scope) -> list[ir.Expr]:
    scope.program.printing.add(scope.frame.function)
    for word in call.keywords:
        is_text = isinstance(word.value, ast.Constant) and isinstance(word.value.value, str)
        is_stream = ast.unparse(word) in ("file=sys.stderr", "file=sys.stdout", "flush=True")
        if not (is_stream or (is_text and word.arg in ("sep", "end"))):
            raise scope.error(word, "print() is not supported with this option", "Leave it out.")
    return parts_of(call.args, scope)


def reason(node: ast.expr | None, scope: Scope) -> list[ir.Expr]:
    """Anything but text here is more likely a second condition."""
    if node and not _is_text(node, scope) and expressions.lower(node, scope).type != STR:
        advice = "Give a string, or join the conditions with `and`."
        raise scope.error(
            node, "what follows the comma is only the reason for this require", advice
        )
    return parts_of([node], scope)


def parts_of(nodes: Iterable[ast.expr | None], scope: Scope) -> list[ir.Expr]:
    """The values that go into these texts."""
    return [part for node in nodes if node for part in _parts(node, scope)]


def after(parts: list[ir.Expr], result: ir.Expr) -> ir.Expr:
    for part in reversed(parts):
        result = eager.ignoring(part, result)
    return result


def _parts(node: ast.expr, scope: Scope) -> Iterator[ir.Expr]:
    match node:
        case ast.Constant():
            pass
        case ast.Name() if scope.view(node):
            pass
        case ast.JoinedStr(values=values):
            yield from parts_of(values, scope)
        case ast.FormattedValue(value=value, format_spec=None):
            yield from _parts(value, scope)
        case ast.FormattedValue(value=value, format_spec=ast.JoinedStr([ast.Constant(str(form))])):
            yield (found := expressions.lower(value, scope))
            try:
                format({INT: 0, STR: ""}.get(found.type) if node.conversion < 0 else "", form)  # type: ignore[call-overload]
            except (TypeError, ValueError):
                problem = f"this format does not suit {found.type}"
                raise scope.error(value, problem, "Leave it out.") from None
        case ast.Call(args=[value], keywords=[]) if _is_text(node, scope):
            yield from _parts(value, scope)
        case ast.BinOp(left, ast.Add(), right) if _is_text(node, scope):
            yield from parts_of([left, right], scope)
        case _:
            yield expressions.lower_items(node, scope)


def _is_text(node: ast.expr, scope: Scope) -> bool:
    match node:
        case ast.BinOp(left, ast.Add(), right):
            return _is_text(left, scope) and _is_text(right, scope)
        case ast.JoinedStr() | ast.Constant(str()):
            return True
    return scope.calls(node, str) or scope.calls(node, repr)
