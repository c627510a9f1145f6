"""The type of a local that starts as None or an empty collection, from what is later put in it."""

import ast
from collections.abc import Callable

from translator.frontend import expressions, iteration
from translator.frontend.coercion import required
from translator.frontend.flow import Flow
from translator.frontend.scope import Local, Scope, Unavailable
from translator.ir.datatypes import DictType, ListType, OptionalType, SetType, Type

PENDING = Unavailable("has no type yet", "")


class Found(Exception):
    def __init__(self, kind: Type) -> None:
        self.kind = kind


def is_empty(node: ast.expr) -> bool:
    return ast.unparse(node) in (
        "None",
        "[]",
        "{}",
        "set()",
        "list()",
        "dict()",
        "deque()",
        "Counter()",
    )


def infer(
    target: ast.Name, start: ast.expr, scope: Scope, read_on: Callable[[Scope], object]
) -> Type | None:
    """`read_on` lowers the lines that follow, passing over those that need the type."""
    known, variables = scope.program.inferred_locals, scope.variables
    if isinstance(earlier := scope.locals.get(target.id), Local) and isinstance(
        start, ast.Constant
    ):
        return _starting_as(start, earlier.value.type, scope)
    if target not in known:
        had_mistake = variables.has_mistake
        try:
            read_on(scope.bind({target.id: PENDING}))
        except Found as found:
            known[target] = _starting_as(start, found.kind, scope)
        finally:
            variables.has_mistake = had_mistake
    return known.get(target)


def _starting_as(start: ast.expr, kind: Type, scope: Scope) -> Type:
    if isinstance(start, ast.Constant):
        return OptionalType(required(kind))
    return expressions.lower_items(start, scope, kind).type


def notice(node: ast.stmt, scope: Scope, flow: Flow) -> None:
    """Raises `Found` if the statement shows the type of the local that is being inferred."""
    name = next((name for name, it in scope.locals.items() if it is PENDING), None)
    if name and (kind := _shown(name, node, scope, flow)):
        raise Found(kind)


def _shown(name: str, node: ast.stmt, scope: Scope, flow: Flow) -> Type | None:
    def type_of(value: ast.expr) -> Type:
        return expressions.lower_items(value, scope).type

    match node:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
            lines = (
                ast.Assign([target], value) for target, value in zip(targets, values, strict=False)
            )
            return next(filter(None, (_shown(name, line, scope, flow) for line in lines)), None)
        case ast.Assign([ast.Name(own)], value) | ast.AugAssign(ast.Name(own), _, value) if (
            own == name
        ):
            return type_of(value)
        case ast.Assign([ast.Attribute() | ast.Subscript() as place], ast.Name(own)) if own == name:
            return type_of(place)
        case ast.Return(ast.Name(own)) if own == name and flow.result:
            return flow.result.type
        case ast.Assign([ast.Subscript(ast.Name(own), key)], value) if own == name:
            defaults = (
                call.args[1]
                for call in ast.walk(value)
                if isinstance(call, ast.Call)
                and ast.unparse(call.func) == f"{name}.get"
                and call.args[1:]
            )
            return DictType(type_of(key), type_of(next(defaults, value)))
        case ast.AugAssign(ast.Subscript(ast.Name(own), key), _, value) if own == name:
            return DictType(type_of(key), type_of(value))
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(own), method), [*_, last])) if own == name:
            if method in ("add", "append", "appendleft", "insert"):
                return SetType(type_of(last)) if method == "add" else ListType(type_of(last))
            if method in ("update", "extend"):
                return SetType(iteration.elements(last, scope, expressions.lower)[1].type)
    return None
