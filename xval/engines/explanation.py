"""Which part of a false claim is to blame, and for which values, in the spec's own Python."""

import __future__

import ast
import copy
import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from itertools import islice
from pathlib import Path
from typing import Any

from translator import ir
from translator.errors import Location
from translator.frontend.sources import ONE_AT_A_TIME, first_line, parse
from translator.immutable import immutable

LONGEST_VALUE = 200
MOST_CANDIDATES = 1000


@immutable()
class _Part:
    """An expression that should have been `wanted`, among these names. `own` are the local ones."""

    node: ast.expr
    wanted: bool
    names: Mapping[str, Any]
    own: tuple[str, ...]
    path: Path

    def value(self, node: ast.expr) -> Any:
        tree = ast.fix_missing_locations(ast.Expression(node))
        return eval(compile(tree, str(self.path), "eval"), dict(self.names))

    def within(self, node: ast.expr) -> "_Part":
        return replace(self, node=node)


def explain(spec: ir.Spec, method: Callable[..., Any], *args: object) -> list[str]:
    """Lines for people, or none if no part can be singled out. The call must give False."""
    # The failure is established already, and no slip here may hide it.
    with ONE_AT_A_TIME, suppress(Exception):
        part = _deciding_part(spec, method, args, {}, wanted=True)
        while part and (inner := _inner(spec, part)):
            part = inner
        if part:
            place = Location(part.path, part.node.lineno)
            heading = f"{place}: {ast.unparse(part.node)} is {not part.wanted}"
            return [
                heading,
                *(f"  {text} = {_shown(value)}" for text, value in _values(spec, part)),
            ]
    return []


def _deciding_part(
    spec: ir.Spec, function: Any, args: tuple[object, ...], named: dict[str, object], wanted: bool
) -> _Part | None:
    """Runs a copy of the function that stops at its `return`, or at an `assert` that fails."""
    if inspect.ismethod(function):
        function, args = function.__func__, (function.__self__, *args)
    function = inspect.unwrap(function)
    syntax = _syntax(spec, function)
    if syntax is None:
        return None
    stopping = _Stopping(wanted)
    definition = stopping.visit(syntax)
    definition.decorator_list = []
    path = Path(function.__code__.co_filename)
    names = function.__globals__ | dict(inspect.getclosurevars(function).nonlocals)
    module = ast.fix_missing_locations(ast.Module([definition], []))
    scope = dict(names)
    exec(compile(module, str(path), "exec", __future__.annotations.compiler_flag), scope)
    stop, local = scope[syntax.name](*args, **named)
    node, should_be = stopping.stops[stop]
    return _Part(node, should_be, names | local, tuple(local), path)


def _syntax(spec: ir.Spec, function: Any) -> ast.FunctionDef | None:
    """None for a function that is not part of the spec."""
    code = getattr(function, "__code__", None)
    if code is None or (path := Path(code.co_filename)) not in spec.sources:
        return None
    functions = (
        it for it in ast.walk(parse(path, spec.sources[path])) if isinstance(it, ast.FunctionDef)
    )
    return next((it for it in functions if first_line(it) == code.co_firstlineno), None)


class _Stopping(ast.NodeTransformer):
    """Makes a function return which of `stops` it came to, and its locals."""

    def __init__(self, wanted: bool) -> None:
        self.stops: list[tuple[ast.expr, bool]] = []
        self._wanted = wanted
        self._reason: tuple[ast.expr, bool] | None = None

    def visit_If(self, node: ast.If) -> ast.If:
        outer = self._reason
        for branch, is_taken in ((node.body, True), (node.orelse, False)):
            self._reason = node.test, not is_taken
            branch[:] = map(self.visit, branch)
        self._reason = outer
        return node

    def visit_Return(self, node: ast.Return) -> ast.stmt:
        value = node.value or ast.copy_location(ast.Constant(None), node)
        is_bare = isinstance(value, ast.Constant)
        return self._stop(self._reason if is_bare and self._reason else (value, self._wanted))

    def visit_Assert(self, node: ast.Assert) -> ast.stmt:
        return ast.If(ast.UnaryOp(ast.Not(), node.test), [self._stop((node.test, True))], [])

    def _stop(self, blamed: tuple[ast.expr, bool]) -> ast.stmt:
        self.stops.append(blamed)
        local = ast.Call(ast.Name("locals", ast.Load()), [], [])
        return ast.Return(ast.Tuple([ast.Constant(len(self.stops) - 1), local], ast.Load()))


def _inner(spec: ir.Spec, part: _Part) -> _Part | None:
    """A smaller part that is to blame alone."""
    match part.node:
        case ast.UnaryOp(ast.Not(), operand):
            return replace(part, node=operand, wanted=not part.wanted)
        case ast.BoolOp(operator, values) if isinstance(operator, ast.And) == part.wanted:
            return next(part.within(it) for it in values if bool(part.value(it)) != part.wanted)
        case ast.BoolOp(_, [*_, ast.Call(ast.Name("all" | "any")) | ast.BoolOp() as last]):
            return part.within(last)
        case ast.IfExp(test, body, orelse):
            return part.within(body if part.value(test) else orelse)
        case ast.Call(
            ast.Name("all" | "any" as name), [ast.GeneratorExp() | ast.ListComp() as each]
        ):
            return _first_exception(part, each) if (name == "all") == part.wanted else None
        case ast.Call(function, args, keywords):
            given = tuple(map(part.value, args))
            named = {str(keyword.arg): part.value(keyword.value) for keyword in keywords}
            return _deciding_part(spec, part.value(function), given, named, part.wanted)
    return None


def _first_exception(part: _Part, each: ast.GeneratorExp | ast.ListComp) -> _Part:
    """The element of an `all` that is false, or of an `any` that is true."""
    targets = (node for clause in each.generators for node in ast.walk(clause.target))
    names = [node.id for node in targets if isinstance(node, ast.Name)]
    clauses = copy.deepcopy(each.generators)
    clauses[-1].ifs.append(ast.UnaryOp(ast.Not(), each.elt) if part.wanted else each.elt)
    chosen = ast.Tuple([ast.Name(name, ast.Load()) for name in names], ast.Load())
    # The least, as the order of a set differs from one process to the next.
    least = min(islice(part.value(ast.GeneratorExp(chosen, clauses)), MOST_CANDIDATES), key=_shown)
    bound = {**part.names, **dict(zip(names, least, strict=True))}
    return replace(part, node=each.elt, names=bound, own=(*part.own, *names))


def _values(spec: ir.Spec, part: _Part) -> Iterator[tuple[str, object]]:
    """The local names that the part uses, and then its operands."""
    used = {node.id for node in ast.walk(part.node) if isinstance(node, ast.Name)}
    found = {name: part.names[name] for name in part.own if name in used}
    for node in _operands(part.node):
        # One that a short circuit skipped may raise.
        with suppress(Exception):
            found.setdefault(ast.unparse(node), part.value(node))
    for text, value in found.items():
        if not isinstance(value, spec.cls) and not callable(value) and text != _shown(value):
            yield text, value


def _operands(node: ast.expr) -> Iterator[ast.expr]:
    match node:
        case ast.Compare(left, _, others):
            yield from (left, *others)
        case ast.BoolOp(_, values):
            for value in values:
                yield from _operands(value)
        case ast.UnaryOp(_, operand):
            yield from _operands(operand)
        case ast.Call(ast.Name("all" | "any"), [ast.GeneratorExp(_, [first, *_])]):
            yield first.iter
        case ast.Call(ast.Attribute(receiver), args):
            yield from (receiver, *args)
        case ast.Call(_, args):
            yield from args


def _shown(value: Any) -> str:
    text = _text(value)
    return text if len(text) <= LONGEST_VALUE else f"{text[:LONGEST_VALUE]}..."


def _text(value: Any) -> str:
    if isinstance(value, Enum):
        return f"{type(value).__name__}.{value.name}"
    if is_dataclass(value):
        parts = (f"{field.name}={_text(getattr(value, field.name))}" for field in fields(value))
        return f"{type(value).__name__}({', '.join(parts)})"
    if isinstance(value, set | frozenset) and value:
        return f"{{{', '.join(sorted(map(_text, value), key=lambda it: (len(it), it)))}}}"
    if isinstance(value, dict):
        return f"{{{', '.join(sorted(f'{_text(k)}: {_text(v)}' for k, v in value.items()))}}}"
    if type(value) is list:
        return f"[{', '.join(map(_text, value))}]"
    if type(value) is tuple and len(value) > 1:
        return f"({', '.join(map(_text, value))})"
    return repr(value)
