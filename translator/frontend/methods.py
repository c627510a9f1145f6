"""Method calls that change a set, list, deque or dict in place."""

import ast

from translator import ir
from translator.frontend import (
    calls,
    choosing,
    dicts,
    eager,
    expressions,
    iteration,
    operators,
)
from translator.frontend.aliasing import require_apart, require_new
from translator.frontend.assignments import (
    IN_PLACE,
    changeable,
    give_away,
    without_index,
    write,
)
from translator.frontend.coercion import coerce
from translator.frontend.flow import Flow
from translator.frontend.scope import Scope
from translator.ir import build
from translator.ir.datatypes import INT, ListType, MapType, SetType


def change(call: ast.Call, method: ast.Attribute, scope: Scope, flow: Flow) -> ir.Expr:
    """A method call that changes a set, list or dict in place."""
    place, name = method.value, method.attr
    old = changeable(place, scope)
    kind = old.type
    if not hasattr(calls.python_class(kind), name):
        problem = f"{name}() is not supported on {kind}"
        raise scope.error(call, problem, calls.method_advice(kind, name))
    if name == "sort" and isinstance(kind, ListType) and not call.args:
        options = {word.arg: word.value for word in call.keywords}
        new: ir.Expr | None = choosing.sort(place, options, call, scope)
        assert isinstance(new, ir.Binder)
        require_apart(new.body, old, call, scope)
    elif (
        name in ("append", "appendleft", "insert")
        and isinstance(kind, ListType)
        and call.args
        and not call.keywords
    ):
        item = expressions.lower_as(call.args[-1], kind.item, scope)
        new = _with_item(old, name, call.args[:-1], item, scope)
        scope = give_away(item, call, scope)
    else:
        new = None if call.keywords else _changed(old, name, call, scope)
        is_lazy = any(iteration.is_lazy(it, scope) for it in call.args)
        if is_lazy and isinstance(kind, MapType):
            problem = "Python would update the dict while this is still being read"
            raise scope.error(call, problem, "Give update() a dict comprehension.")
        if is_lazy and isinstance(new, ir.Op):
            require_apart(new.args[0 if name == "extendleft" else 1], old, call, scope)
    if new is None:
        problem = f"{name}() with these arguments is not supported on {kind}"
        advice = "Give it no keyword." if call.keywords else calls.method_advice(kind, name)
        raise scope.error(call, problem, advice)
    return write(place, new, scope, flow, IN_PLACE)


def _with_item(
    items: ir.Expr, name: str, position: list[ast.expr], item: ir.Expr, scope: Scope
) -> ir.Expr | None:
    kind = items.type
    if len(position) != (name == "insert"):
        return None
    if name == "append":
        return build.op(kind, "append", items, item)
    if name == "appendleft":
        return build.op(kind, "concat", build.op(kind, "list", item), items)
    index = expressions.lower_number(position[0], scope)
    before = build.op(kind, "append", build.op(kind, "take", items, index), item)
    return build.op(kind, "concat", before, build.op(kind, "drop", items, index))


def _changed(old: ir.Expr, name: str, call: ast.Call, scope: Scope) -> ir.Expr | None:
    kind = old.type
    updates: dict[str, ir.Operator] = {
        "update": "union",
        "difference_update": "difference",
        "intersection_update": "intersection",
    }
    match kind, name, call.args:
        case SetType(item), "add" | "discard" | "remove", [node]:
            is_possible, element = expressions.lower_sought(node, item, scope)
            new = build.op(kind, "insert" if name == "add" else "discard", old, element)
            if name == "discard":
                return build.choose(is_possible, new, old)
            return ir.Assert(kind, build.test("in", element, old), new) if name == "remove" else new
        case SetType(item), _, [node] if name in updates:
            own, other = operators.alike(old, iteration.set_of(node, scope, item), node, scope)
            return build.op(own.type, updates[name], own, other)
        case SetType() | ListType(), "clear", []:
            empty = build.op(kind, "set" if isinstance(kind, SetType) else "list")
            return eager.ignoring(old, empty)
        case MapType(), "clear", []:
            return eager.ignoring(old, dicts.empty(kind, call, scope))
        case MapType(), "update", [node]:
            return dicts.merged(old, dicts.of_pairs(node, scope, kind), node, scope)
        case ListType(item), "extend" | "extendleft", [node]:
            more = coerce(iteration.ordered_list_of(node, scope, item), ListType(item), node, scope)
            more = require_new(more, node, scope)
            if name == "extendleft":
                return build.op(kind, "concat", build.op(kind, "reverse", more), old)
            return build.op(kind, "concat", old, more)
        case ListType(item), "remove", [node]:
            index = build.op(INT, "position", old, expressions.lower_as(node, item, scope))
            return without_index(old, index)
        case ListType(), "reverse", []:
            return build.op(kind, "reverse", old)
    return None
