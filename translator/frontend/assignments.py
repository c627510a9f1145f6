"""Statements that change a variable. Each becomes a `Let` of the variable's whole new value."""

import ast
from collections.abc import Callable
from dataclasses import replace

from translator import ir
from translator.errors import one
from translator.frontend import builtin_calls, calls, eager, expressions, iteration
from translator.frontend.aliasing import after_change, is_stale, require_apart, require_new, shared
from translator.frontend.coercion import coerce, keys_of
from translator.frontend.flow import Flow, Next
from translator.frontend.scope import Local, Scope, Unavailable, View
from translator.ir import build
from translator.ir.datatypes import (
    BOOL,
    INT,
    ListType,
    MapType,
    OptionalType,
    SetType,
    Type,
    is_mutable,
)

WithValue = Callable[[ir.Expr, Scope], ir.Expr]


def declared_type(target: ast.expr, scope: Scope) -> Type | None:
    """The type that an assignment to this target must have, if that is fixed."""
    match target:
        case ast.Name(id=name) if isinstance(local := scope.locals.get(name), Local):
            return local.declared
        case ast.Attribute(value=owner, attr=name) if scope.view(owner):
            return scope.program.variables[name].type if name in scope.program.variables else None
        case ast.Subscript(slice=ast.Slice()):
            advice = "Join slices with +, and assign the whole list."
            raise scope.error(target, "a slice cannot be assigned", advice)
        case ast.Subscript(value=base):
            kind = expressions.lower(base, scope).type
            return kind.parts()[-1] if isinstance(kind, ListType | MapType) else None
    return None


def assign(target: ast.expr, value: ir.Expr, scope: Scope, flow: Flow) -> ir.Expr:
    if isinstance(target, ast.Name):
        return bind_local(target, value, declared_type(target, scope), scope, flow.then)
    if isinstance(target, ast.Tuple | ast.List):
        whole = scope.variables.fresh("parts", value.type)
        parts = list(zip(target.elts, iteration.split(target, whole, scope), strict=True))

        def from_position(k: int, now: Scope) -> ir.Expr:
            if k == len(parts):
                return flow.then(now)
            return assign(
                *parts[k], now, flow.followed_by(lambda after: from_position(k + 1, after))
            )

        return build.let(whole, value, from_position(0, scope), temporary=True)
    return _write(target, value, give_away(value, target, scope), flow, in_place=False)


def assign_together(
    targets: list[ast.expr], values: list[ast.expr], scope: Scope, flow: Flow
) -> ir.Expr:
    """`a, b = x, y`: every value is worked out before any is assigned."""
    held: list[tuple[ir.Var, ir.Expr]] = []
    for target, node in zip(targets, values, strict=True):
        value = expressions.lower(node, scope, declared_type(target, scope))
        held.append((scope.variables.borrowing("part", value.type, shared(value, scope)), value))

    def from_position(k: int, now: Scope) -> ir.Expr:
        if k == len(targets):
            return flow.then(now)
        if is_stale(held[k][0], now):
            problem = f"an earlier target changes {ast.unparse(values[k])}"
            raise now.error(values[k], problem, "Assign one at a time.")
        rest = flow.followed_by(lambda after: from_position(k + 1, after))
        return assign(targets[k], held[k][0], now, rest)

    result = from_position(0, scope)
    for var, value in reversed(held):
        result = build.let(var, value, result, temporary=True)
    return result


def give_away(value: ir.Expr, node: ast.AST, scope: Scope) -> Scope:
    """The scope once `value` is stored: it must be new, or an owned local, which is then spent."""
    inner = value.args[0] if isinstance(value, ir.Op) and value.op == "some" else value
    for name, local in scope.locals.items():
        if isinstance(local, Local) and local.owned and local.value == inner:
            spent = Unavailable(
                "has been stored, and is no longer usable", "Store a .copy() of it."
            )
            return after_change(scope, name).bind({name: spent})
    require_new(value, node, scope)
    return scope


def bind_local(
    target: ast.Name, value: ir.Expr, declared: Type | None, scope: Scope, then: Next
) -> ir.Expr:
    name = target.id
    if isinstance(scope.locals.get(name), View):
        raise scope.error(target, f"{name} cannot be assigned", "Assign its variables.")
    if name in scope.program.variables and not scope.is_read(name):
        problem = f"this sets a local that is never read, not the state variable {name}"
        raise scope.error(target, problem, f"Write self.{name}.")
    if value.type == BOOL and not name.startswith("_") and not scope.is_read(name):
        problem = f"the condition {name} is never used"
        scope.note_slip(target, problem, "Return it, require it, or remove it.")
    value = coerce(value, declared, target, scope) if declared else value
    return name_value(name, value, declared, scope, then)


def name_value(
    name: str, value: ir.Expr, declared: Type | None, scope: Scope, then: Next
) -> ir.Expr:
    owners = shared(value, scope)
    if owners:
        var = scope.variables.borrowing(name, value.type, owners)
    else:
        var = scope.variables.owning(name, value.type, name)
    owned = is_mutable(value.type) and not owners
    scope = _carry_presence(value, var, scope.bind({name: Local(var, declared, owned)}))
    return build.let(var, value, then(scope))


def _carry_presence(value: ir.Expr, var: ir.Var, scope: Scope) -> Scope:
    is_some = isinstance(value, ir.Op) and value.op == "some"
    if isinstance(value.type, OptionalType) and (is_some or value in scope.present):
        return replace(scope, present=scope.present | {var})
    return scope


def _write(
    target: ast.expr, value: ir.Expr, scope: Scope, flow: Flow, *, in_place: bool
) -> ir.Expr:
    match target:
        case ast.Subscript(value=base):
            container = _changeable(base, scope)
            key = expressions.key_for(container, target, scope)
            item = coerce(value, container.type.parts()[-1], target, scope)
            stored = build.op(container.type, "store", container, key, item)
            return _write(base, stored, scope, flow, in_place=True)
        case ast.Attribute(value=owner) if scope.view(owner):
            return _write_state(target, value, scope, flow, in_place=in_place)
        case ast.Name(id=name) if (
            isinstance(local := scope.locals.get(name), Local) and local.owned
        ):
            value = coerce(value, local.value.type, target, scope)
            var = scope.variables.owning(name, value.type, name)
            scope = after_change(scope, name).bind({name: replace(local, value=var)})
            return build.let(var, value, flow.then(_carry_presence(value, var, scope)))
        case ast.Attribute(attr=name):
            advice = f"Assign a new one: dataclasses.replace(old, {name}=...)."
            raise scope.error(target, "a frozen dataclass cannot be changed", advice)
    raise scope.error(
        target,
        f"{ast.unparse(target)} refers to a value that lives elsewhere, and cannot be changed here",
        "Change it where it lives, as in self.queue[i].append(x), or work on a .copy().",
    )


def _write_state(
    target: ast.Attribute, value: ir.Expr, scope: Scope, flow: Flow, *, in_place: bool
) -> ir.Expr:
    name = target.attr
    if name in scope.program.parameters:
        raise scope.error(
            target,
            f"{name} is a parameter, and cannot change",
            "Copy it to a state variable in @initial.",
        )
    if name not in scope.program.variables:
        raise scope.program.undeclared(name, target, scope)
    if not flow.writes_state:
        advice = "Claims and helpers that return a value only read. Move this to an @action."
        raise scope.error(target, f"self.{name} cannot be changed here", advice)
    value = coerce(value, scope.program.variables[name].type, target, scope)
    var = scope.variables.owning(f"new_{name}", value.type, f"self.{name}")
    scope = after_change(scope, f"self.{name}") if in_place else scope
    scope = _carry_presence(value, var, replace(scope, state={**scope.state, name: var}))
    return build.let(var, value, flow.then(scope), temporary=True)


def _changeable(node: ast.expr, scope: Scope) -> ir.Expr:
    value = expressions.lower(node, scope)
    if isinstance(value.type, OptionalType):
        coerce(value, value.type.item, node, scope)
    if not is_mutable(value.type):
        raise scope.error(
            node, f"{one(value.type)} cannot be changed", "Assign a new value instead."
        )
    return value


def augment(node: ast.AugAssign, scope: Scope, flow: Flow) -> ir.Expr:
    value = expressions.lower(
        ast.copy_location(ast.BinOp(node.target, node.op, node.value), node), scope
    )
    if not is_mutable(value.type):
        return assign(node.target, value, scope, flow)
    if isinstance(value, ir.Op) and value.op == "concat":
        require_new(build.op(value.type, "copy", value.args[1]), node, scope)
    return _write(node.target, value, scope, flow, in_place=True)


def delete(target: ast.expr, scope: Scope, flow: Flow) -> ir.Expr:
    if not isinstance(target, ast.Subscript):
        raise scope.error(target, "only an item of a list or dict can be deleted")
    return pop(target.value, [target.slice], scope, flow, lambda _, after: flow.then(after))


def pop(
    place: ast.expr, args: list[ast.expr], scope: Scope, flow: Flow, then: WithValue
) -> ir.Expr:
    container = _changeable(place, scope)
    match container.type, args:
        case ListType(), [] | [_]:
            index = expressions.lower_as(args[0], INT, scope) if args else build.integer(-1)
            taken, rest = expressions.lookup(container, index), _without_index(container, index)
        case MapType(key=key_type), [wanted, *fallback] if len(fallback) < 2:
            scope.program.types.allow_missing_keys(container.type)
            key = expressions.lower_as(wanted, key_type, scope)
            taken, rest = (
                expressions.lookup(container, key),
                build.op(container.type, "without", container, key),
            )
            if fallback:
                taken = calls.get(container, wanted, fallback[0], scope, giving_away=True)
        case _:
            advice = "Choose the element with min() or as an argument of the action, then remove()."
            raise scope.error(place, f"this pop() is not supported on {container.type}", advice)
    var = scope.variables.fresh("taken", taken.type)
    scope.variables.roots[var.name] = frozenset()
    rest_of_block = flow.followed_by(lambda after: then(var, after))
    written = _write(place, rest, scope, rest_of_block, in_place=True)
    return build.let(var, taken, written, temporary=True)


def _without_index(items: ir.Expr, index: ir.Expr) -> ir.Expr:
    kind, one = items.type, build.integer(1)
    if index == build.integer(0):
        return build.op(kind, "drop", items, one)
    before = build.op(kind, "take", items, index)
    if index == build.integer(-1):
        return before
    after = build.op(kind, "drop", build.op(kind, "drop", items, index), one)
    return build.op(kind, "concat", before, after)


def change(call: ast.Call, method: ast.Attribute, scope: Scope, flow: Flow) -> ir.Expr:
    """A method call that changes a set, list or dict in place."""
    place, name = method.value, method.attr
    if name == "pop" and not call.keywords:
        return pop(place, call.args, scope, flow, lambda _, after: flow.then(after))
    old = _changeable(place, scope)
    kind = old.type
    if name == "sort" and isinstance(kind, ListType) and not call.args:
        options = {word.arg: word.value for word in call.keywords}
        new: ir.Expr | None = builtin_calls.sort(place, options, call, scope)
        assert isinstance(new, ir.Binder)
        require_apart(new.body, old, call, scope)
    elif (
        name in ("append", "insert")
        and isinstance(kind, ListType)
        and call.args
        and not call.keywords
    ):
        item = expressions.lower_as(call.args[-1], kind.item, scope)
        new = _with_item(old, name, call.args[:-1], item, scope)
        scope = give_away(item, call, scope)
    else:
        new = None if call.keywords else _changed(old, name, call, scope)
        if isinstance(new, ir.Op) and any(isinstance(it, ast.GeneratorExp) for it in call.args):
            require_apart(new.args[1], old, call, scope)
    if new is None:
        problem = f"{name}() with these arguments is not supported on {kind}"
        advice = "Give it no keyword." if call.keywords else calls.method_advice(kind, name)
        raise scope.error(call, problem, advice)
    return _write(place, new, scope, flow, in_place=True)


def _with_item(
    items: ir.Expr, name: str, position: list[ast.expr], item: ir.Expr, scope: Scope
) -> ir.Expr | None:
    kind = items.type
    if len(position) != (name == "insert"):
        return None
    if name == "append":
        return build.op(kind, "append", items, item)
    index = expressions.lower_as(position[0], INT, scope)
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
            element = expressions.lower_as(node, item, scope)
            new = build.op(kind, "insert" if name == "add" else "discard", old, element)
            return ir.Assert(kind, build.test("in", element, old), new) if name == "remove" else new
        case SetType(item), _, [node] if name in updates:
            other = coerce(iteration.set_of(node, scope, item), kind, node, scope)
            return build.op(kind, updates[name], old, other)
        case SetType() | ListType(), "clear", []:
            empty = build.op(kind, "set" if isinstance(kind, SetType) else "list")
            return eager.ignoring(old, empty)
        case MapType(), "clear", []:
            return eager.ignoring(old, expressions.empty_dict(kind, call, scope))
        case MapType(), "update", [node]:
            other = require_new(
                build.op(kind, "copy", expressions.lower_as(node, kind, scope)), node, scope
            )
            key = scope.variables.fresh("k", kind.key)
            keys = keys_of(old)
            if isinstance(keys.type, SetType):
                keys = build.op(keys.type, "union", keys, keys_of(other))
            values = (expressions.lookup(it, key) for it in (other, old))
            value = build.choose(build.test("in", key, keys_of(other)), *values)
            return ir.Binder(kind, "tabulate", key, keys, value)
        case ListType(item), "extend", [node]:
            other = coerce(iteration.list_of(node, scope, item), kind, node, scope)
            return build.op(kind, "concat", old, require_new(other, node, scope))
        case ListType(item), "remove", [node]:
            index = build.op(INT, "position", old, expressions.lower_as(node, item, scope))
            return _without_index(old, index)
        case ListType(), "reverse", []:
            return build.op(kind, "reverse", old)
    return None
