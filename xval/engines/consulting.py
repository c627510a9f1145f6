"""Whose state a step reads. That tells where a step happens if it changes no node's state."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, reduce
from typing import TypeAlias

from translator import ir
from translator.ir.datatypes import TableType
from translator.ir.traversal import children
from translator.ir.values import Value

_Route: TypeAlias = tuple[int | str, ...]
"""From a step's arguments to a part of one, by positions and the names of fields."""


def consulted_nodes(action: ir.Action, args: Sequence[Value]) -> set[str]:
    """The nodes in the arguments that the action looks up in a per-node dict."""
    found = ((kind, reduce(_part, route, args)) for kind, route in _lookups_of(action))
    return {f"{kind} {node}" for kind, node in found if node is not None}


def _part(value: Value, key: int | str) -> Value:
    """None for a field that only another dataclass of a union has."""
    if value is None:
        return None
    return getattr(value, key, None) if isinstance(key, str) else value[key]


@lru_cache(maxsize=256)
def _lookups_of(action: ir.Action) -> set[tuple[str, _Route]]:
    return set(_lookups(action.body, {arg.name: (k,) for k, arg in enumerate(action.args)}))


def _lookups(body: ir.Expr, given: Mapping[str, _Route]) -> Iterator[tuple[str, _Route]]:
    routes, pending = dict(given), [body]
    while pending:
        expr = pending.pop()
        match expr:
            case ir.Let(var=var, value=value) if route := _route(value, routes):
                routes[var.name] = route
            case ir.Op(op="lookup", args=(ir.Expr(type=TableType(key=kind)), key)):
                if route := _route(key, routes):
                    yield str(kind), route
            case ir.Call(function=function, args=args):
                passed = zip(function.args, (_route(it, routes) for it in args), strict=True)
                if known := {arg.name: route for arg, route in passed if route}:
                    yield from _lookups(function.body, known)
        pending += children(expr)


def _route(expr: ir.Expr, routes: Mapping[str, _Route]) -> _Route | None:
    match expr:
        case ir.Var(name=name):
            return routes.get(name)
        case ir.Op(op="field" | "item", args=(whole,)) if route := _route(whole, routes):
            return (*route, expr.detail)
    return None
