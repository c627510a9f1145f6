"""Statements that change a variable. Each becomes a `Let` of the variable's whole new value."""

import ast
from collections import deque
from collections.abc import Callable
from functools import partial

from translator import ir
from translator.errors import one
from translator.frontend import (
    calls,
    expressions,
    places,
    records,
    unpacking,
)
from translator.frontend.aliasing import (
    CONSTANT,
    after_change,
    is_stale,
    require_new,
    shared,
)
from translator.frontend.classes import can_change
from translator.frontend.coercion import coerce
from translator.frontend.flow import Flow, Next
from translator.frontend.scope import Local, Place, Scope, Step, Unavailable, View
from translator.immutable import altered
from translator.ir import build
from translator.ir.datatypes import (
    BOOL,
    INT,
    ListType,
    MapType,
    OptionalType,
    RecordType,
    Type,
    is_mutable,
)

IN_PLACE: tuple[Step, ...] = (None,)
"""The path of a change to a collection itself, which may move any of its items."""

WithValue = Callable[[ir.Expr, Scope], ir.Expr]


def declared_type(target: ast.expr, scope: Scope) -> Type | None:
    """The type that an assignment to this target must have, if that is fixed."""
    match target:
        case ast.Name(id=name) if isinstance(local := scope.locals.get(name), Local):
            return local.declared
        case ast.Attribute(value=owner, attr=name) if scope.view(owner):
            if name not in (*scope.program.variables, *scope.program.parameters):
                raise scope.program.undeclared(name, target, scope)
            return scope.program.variables[name].type if name in scope.program.variables else None
        case ast.Attribute(value=owner, attr=label):
            record = expressions.lower(owner, scope)
            if isinstance(record.type, RecordType) and label in record.type.labels:
                return record.type.fields[records.field_name(record, label, target, scope)]
        case ast.Subscript(value=base, slice=ast.Slice()):
            return expressions.lower(base, scope).type
        case ast.Subscript(value=base):
            kind = expressions.lower_items(base, scope).type
            return kind.parts()[-1] if isinstance(kind, ListType | MapType) else None
    return None


def assign(target: ast.expr, value: ir.Expr, scope: Scope, flow: Flow) -> ir.Expr:
    if isinstance(target, ast.Name):
        return bind_local(target, value, declared_type(target, scope), scope, flow.then)
    if isinstance(target, ast.Tuple | ast.List):
        whole = scope.variables.borrowing("parts", value.type, shared(value, scope) | CONSTANT)
        fits, values = unpacking.parts_of(target, whole, scope)
        targets = (it.value if isinstance(it, ast.Starred) else it for it in target.elts)
        parts = list(zip(targets, values, strict=True))

        def from_position(k: int, now: Scope) -> ir.Expr:
            if k == len(parts):
                return flow.then(now)
            _require_current(parts[k][1], parts[k][0], now)
            return assign(
                *parts[k], now, flow.followed_by(lambda after: from_position(k + 1, after))
            )

        body = from_position(0, scope)
        body = body if fits == build.TRUE else ir.Assert(body.type, fits, body)
        return build.let(whole, value, body, temporary=True)
    if isinstance(target, ast.Subscript) and isinstance(target.slice, ast.Slice):
        items = coerce(value, changeable(target.value, scope).type, target, scope)
        require_new(build.op(items.type, "copy", items), target, scope)
        return _splice(target.value, target.slice, items, scope, flow)
    name = _owner_of(value, scope)
    if name and (place := _place_for(target, scope)):
        flow = flow.followed_by(partial(_name_stored, name, value, place, flow.then))
    is_optional = isinstance(declared_type(target, scope), OptionalType)
    if is_optional and _is_never_none(value) and (place := _place_for(target, scope)):
        then = flow.then
        flow = altered(flow, then=lambda end: then(places.knowing_present(place, end)))
    return write(target, value, give_away(value, target, scope), flow)


def _is_never_none(value: ir.Expr) -> bool:
    if isinstance(value, ir.If):
        return _is_never_none(value.then) and _is_never_none(value.otherwise)
    return not isinstance(value.type, OptionalType) or getattr(value, "op", "") == "some"


def _require_current(value: ir.Expr, node: ast.AST, scope: Scope) -> None:
    if is_stale(value, scope):
        problem = f"an earlier target changes {ast.unparse(node)}"
        raise scope.error(node, problem, "Assign one at a time.")


def _place_for(target: ast.expr, scope: Scope) -> Place | None:
    match target:
        case ast.Attribute(value=owner, attr=name) if scope.view(owner):
            return Place(name)
        case ast.Attribute(value=owner):
            record = expressions.lower(owner, scope)
            return places.inside(
                places.place_of(record, scope), _changeable_field(record, target, scope)
            )
        case ast.Subscript(value=base):
            container = changeable(base, scope, entry=True)
            key = expressions.key_for(container, target, scope)
            return places.inside(places.place_of(container, scope), key)
    return None


def _name_stored(name: str, value: ir.Expr, place: Place, then: Next, scope: Scope) -> ir.Expr:
    """A local that has been put in the state is from then on a name for that place."""
    var = scope.variables.borrowing(
        f"stored_{name}", value.type, frozenset([f"self.{place.variable}"])
    )
    local = Local(var, place=places.watched(place, scope))
    return then(altered(scope.bind({name: local}), stale=scope.stale | {var.name}))


def assign_each(targets: list[ast.expr], node: ast.expr, scope: Scope, flow: Flow) -> ir.Expr:
    """`a = b = value`."""
    if isinstance(node, ast.Constant):
        return assign_together(targets, [node] * len(targets), scope, flow)
    kinds = (declared_type(target, scope) for target in targets)
    value = expressions.lower(node, scope, next(filter(None, kinds), None))
    if is_mutable(value.type):
        problem = f"the targets would share one {value.type}"
        raise scope.error(node, problem, "Give each a value of its own.")
    var = scope.variables.fresh("value", value.type)
    name, inner = scope.naming(var, node)
    body = assign_together(targets, [name] * len(targets), inner, flow)
    return build.let(var, value, body, temporary=True)


def assign_together(
    targets: list[ast.expr], values: list[ast.expr], scope: Scope, flow: Flow
) -> ir.Expr:
    """`a, b = x, y`: every value is worked out before any is assigned."""
    held: list[tuple[ir.Var, ir.Expr]] = []
    for target, node in zip(targets, values, strict=True):
        value = expressions.lower(node, scope, declared_type(target, scope))
        held.append((scope.variables.borrowing("part", value.type, shared(value, scope)), value))
    homes = [places.watched(places.place_of(value, scope), scope) for _, value in held]

    def from_position(k: int, now: Scope) -> ir.Expr:
        if k == len(targets):
            return flow.then(now)
        _require_current(held[k][0], values[k], now)
        rest = flow.followed_by(lambda after: from_position(k + 1, after))
        if isinstance(target := targets[k], ast.Name) and homes[k]:
            now = now.bind({f"{target.id} ": Local(held[k][0], place=homes[k])})
        return assign(target, held[k][0], now, rest)

    result = from_position(0, scope)
    for var, value in reversed(held):
        result = build.let(var, value, result, temporary=True)
    return result


def _owner_of(value: ir.Expr, scope: Scope) -> str | None:
    inner = value.args[0] if isinstance(value, ir.Op) and value.op == "some" else value
    owned = ((name, it) for name, it in scope.locals.items() if isinstance(it, Local) and it.owned)
    return next((name for name, local in owned if local.value == inner), None)


def give_away(value: ir.Expr, node: ast.AST, scope: Scope) -> Scope:
    """The scope once `value` is stored: it must be new, or an owned local, which is then spent."""
    if name := _owner_of(value, scope):
        spent = Unavailable("has been stored, and is no longer usable", "Store a copy of it.")
        return after_change(scope, name).bind({name: spent})
    require_new(value, node, scope)
    return scope


def bind_local(
    target: ast.Name,
    value: ir.Expr,
    declared: Type | None,
    scope: Scope,
    then: Next,
    *,
    is_used: bool = False,
) -> ir.Expr:
    name = target.id
    is_used = is_used or scope.is_read(name)
    if isinstance(scope.locals.get(name), View):
        raise scope.error(target, f"{name} cannot be assigned", "Assign its variables.")
    if name in scope.program.variables and not is_used:
        problem = f"this sets a local that is never read, not the state variable {name}"
        raise scope.error(target, problem, f"Write self.{name}.")
    if value.type == BOOL and not name.startswith("_") and not is_used:
        problem = f"the condition {name} is never used"
        scope.note_slip(target, problem, "Return it, require it, or remove it.")
    if declared and expressions.form_of(value) == "bag" and str(declared).startswith("list["):
        declared = ListType(declared.parts()[0], form="bag")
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
    place = places.watched(places.place_of(value, scope), scope)
    scope = _carry_presence(value, var, scope.bind({name: Local(var, declared, owned, place)}))
    return build.let(var, value, then(scope.knowing_the_same(value, var)))


def argument(name: str, value: ir.Expr, scope: Scope) -> Local:
    """A new name for a value that is passed on. It owns the value if nothing else does."""
    if owners := shared(value, scope):
        var = scope.variables.borrowing(name, value.type, owners | CONSTANT)
        return Local(var, var.type, place=places.watched(places.place_of(value, scope), scope))
    var = scope.variables.owning(name, value.type, name)
    return Local(var, var.type, owned=is_mutable(value.type))


def hold(name: str, value: ir.Expr, scope: Scope, then: Next) -> ir.Expr:
    """Gives a hidden name to a value that is used once, later in its statement."""
    var = scope.variables.borrowing("value", value.type, shared(value, scope))
    local = Local(var, place=places.watched(places.place_of(value, scope), scope))
    scope = _carry_presence(value, var, scope.bind({name: local})).knowing_the_same(value, var)
    return build.let(var, value, then(scope), temporary=True)


def _carry_presence(value: ir.Expr, var: ir.Var, scope: Scope) -> Scope:
    is_some = isinstance(value, ir.Op) and value.op == "some"
    if isinstance(value.type, OptionalType) and (is_some or value in scope.present):
        return altered(scope, present=scope.present | {var})
    return scope


def write(
    target: ast.expr, value: ir.Expr, scope: Scope, flow: Flow, below: tuple[Step, ...] = ()
) -> ir.Expr:
    """`value` differs from the old one only `below` this path. With none, it is another object."""
    match target:
        case ast.Subscript(value=base, slice=index) if not isinstance(index, ast.Slice):
            container = changeable(base, scope, entry=True)
            key = expressions.key_for(container, target, scope)
            item = coerce(value, container.type.parts()[-1], target, scope)
            stored = build.op(container.type, "store", container, key, item)
            return write(base, stored, scope, flow, (key, *below))
        case ast.Attribute(value=owner, attr=name) if scope.view(owner):
            return _write_state(name, target, value, scope, flow, below)
        case ast.Name(id=name) if isinstance(local := scope.locals.get(name), Local) and (
            place := places.held_by(local, scope)
        ):
            value = coerce(value, places.read(place, scope).type, target, scope)
            whole = places.with_part(scope.read(place.variable, View()), place.path, value)
            return _write_state(place.variable, target, whole, scope, flow, (*place.path, *below))
        case ast.Name(id=name) if (
            isinstance(local := scope.locals.get(name), Local) and local.owned
        ):
            value = coerce(value, local.value.type, target, scope)
            var = scope.variables.owning(name, value.type, name)
            scope = after_change(scope, name).bind({name: altered(local, value=var)})
            return build.let(var, value, flow.then(_carry_presence(value, var, scope)))
        case ast.Attribute(value=owner):
            record = expressions.lower(owner, scope)
            field = _changeable_field(record, target, scope)
            item = coerce(value, build.field(record, field).type, target, scope)
            changed = records.with_fields(record, {field: item})
            return write(owner, changed, scope, flow, (field, *below))
    raise scope.error(
        target,
        f"{ast.unparse(target)} refers to a value that lives elsewhere, and cannot be changed here",
        "Change it where it lives, as in self.queue[i].append(x), or work on a .copy().",
    )


def _changeable_field(record: ir.Expr, target: ast.Attribute, scope: Scope) -> str:
    kind, label = record.type, target.attr
    if isinstance(kind, OptionalType):
        coerce(record, kind.item, target, scope)
    if not isinstance(kind, RecordType):
        raise scope.error(target, f"{one(kind)} has no attribute to set", "Assign a new value.")
    left = records.variants_left(record, scope)
    if not all(can_change(variant.written) for variant in left):
        is_tuple = issubclass(left[0].written, tuple)
        form = (
            f"old._replace({label}=...)" if is_tuple else f"dataclasses.replace(old, {label}=...)"
        )
        problem = f"a {'named tuple' if is_tuple else 'frozen dataclass'} cannot be changed"
        raise scope.error(target, problem, f"Assign a new one: {form}.")
    scope.program.types.allow_changes(kind)
    name = records.field_name(record, label, target, scope)
    if any(label not in variant.labels for variant in left):
        problem = f"not every {kind} has the field {label}"
        raise scope.doubt(target, problem, "Test which it is first, with isinstance or match.")
    return name


def _write_state(
    name: str, target: ast.expr, value: ir.Expr, scope: Scope, flow: Flow, below: tuple[Step, ...]
) -> ir.Expr:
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
    untouched = places.untouched(name, below, scope)
    scope = places.keeping_facts(name, below, var, scope)
    scope = places.after_replacing(name, below, scope)
    scope = after_change(scope, f"self.{name}", but=untouched) if below else scope
    scope = _carry_presence(value, var, altered(scope, state={**scope.state, name: var}))
    return build.let(var, value, flow.then(scope), temporary=True)


def changeable(node: ast.expr, scope: Scope, *, entry: bool = False) -> ir.Expr:
    """Of a Counter, only one `entry` can be changed."""
    value = expressions.lower_items(node, scope)
    if not (entry and expressions.form_of(value) == "counter"):
        value = expressions.only_plain(value, node, scope)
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
    return write(node.target, value, scope, flow, IN_PLACE)


def _splice(
    place: ast.expr, bounds: ast.Slice, new: ir.Expr | None, scope: Scope, flow: Flow
) -> ir.Expr:
    """`xs[i:j] = new`, or with nothing new `del xs[i:j]`."""
    items = changeable(place, scope)
    kind = items.type
    if expressions.form_of(items) != "list" or bounds.step:
        advice = "Build the new value with a comprehension, and assign it whole."
        raise scope.error(bounds, "only a list's slice, with no step, can be changed", advice)
    start = expressions.lower_number(bounds.lower, scope) if bounds.lower else build.integer(0)
    before = build.op(kind, "take", items, start)
    result = build.op(kind, "concat", before, new) if new else before
    if bounds.upper:
        # A slice that ends before its start is empty.
        within = build.op(kind, "take", items, expressions.lower_number(bounds.upper, scope))
        end = build.op(INT, "max", build.size(before), build.size(within))
        result = build.op(kind, "concat", result, build.op(kind, "drop", items, end))
    return write(place, result, scope, flow, IN_PLACE)


def delete(target: ast.expr, scope: Scope, flow: Flow) -> ir.Expr:
    if not isinstance(target, ast.Subscript):
        raise scope.error(
            target, "only an item of a list or dict can be deleted", "Remove this line."
        )
    if isinstance(target.slice, ast.Slice):
        return _splice(target.value, target.slice, None, scope, flow)
    # A Counter does not mind if the key is missing.
    is_counter = expressions.form_of(changeable(target.value, scope, entry=True)) == "counter"
    args = [target.slice, *[ast.copy_location(ast.Constant(0), target)] * is_counter]
    return _take(target.value, args, scope, flow, lambda _, after: flow.then(after))


def pop(call: ast.Call, scope: Scope, flow: Flow, then: WithValue) -> ir.Expr:
    """`pop(...)` or `popleft()`."""
    assert isinstance(call.func, ast.Attribute)
    place, name = call.func.value, call.func.attr
    kind = changeable(place, scope).type
    is_deque = calls.python_class(kind) is deque
    if name == "popleft" and not is_deque:
        raise scope.error(call, f"{one(kind)} has no popleft()", calls.method_advice(kind, name))
    if is_deque and call.args:
        raise scope.error(call, f"a deque's {name}() takes no argument", "Use popleft() or pop().")
    args: list[ast.expr] = (
        [ast.copy_location(ast.Constant(0), call)] if name == "popleft" else call.args
    )
    return _take(place, args, scope, flow, then)


def set_default(call: ast.Call, scope: Scope, flow: Flow, then: WithValue) -> ir.Expr:
    assert isinstance(call.func, ast.Attribute)
    place = call.func.value
    mapping = changeable(place, scope)
    if not isinstance(mapping.type, MapType) or len(call.args) != 2:
        problem = f"this setdefault() is not supported on {mapping.type}"
        raise scope.error(call, problem, "Give a dict a key and a default.")
    name = scope.unused_name(call.args[0])
    entry = ast.copy_location(ast.Subscript(place, name), call)

    def store(now: Scope) -> ir.Expr:
        value = calls.get(mapping, name, call.args[1], now, giving_away=True)
        return write(
            entry,
            value,
            now,
            flow.followed_by(lambda end: then(expressions.lower(entry, end), end)),
        )

    return hold(name.id, expressions.lower_as(call.args[0], mapping.type.key, scope), scope, store)


def _take(
    place: ast.expr, args: list[ast.expr], scope: Scope, flow: Flow, then: WithValue
) -> ir.Expr:
    container = changeable(place, scope, entry=True)
    match container.type, args:
        case ListType(), [] | [_]:
            index = expressions.lower_number(args[0], scope) if args else build.integer(-1)
            taken, rest = expressions.lookup(container, index), without_index(container, index)
        case MapType(key=key_type), [wanted, *fallback] if len(fallback) < 2:
            scope.program.types.allow_missing_keys(container.type)
            is_possible, key = expressions.lower_sought(wanted, key_type, scope)
            taken, rest = (
                expressions.lookup(container, key),
                build.op(container.type, "without", container, key),
            )
            if fallback:
                taken = calls.get(container, wanted, fallback[0], scope, giving_away=True)
                rest = build.choose(is_possible, rest, container)
        case _:
            advice = "Choose the element with min() or as an argument of the action, then remove()."
            raise scope.error(place, f"this pop() is not supported on {container.type}", advice)
    var = scope.variables.fresh("taken", taken.type)
    scope.variables.roots[var.name] = frozenset()
    rest_of_block = flow.followed_by(lambda after: then(var, after))
    written = write(place, rest, scope, rest_of_block, IN_PLACE)
    return build.let(var, taken, written, temporary=True)


def without_index(items: ir.Expr, index: ir.Expr) -> ir.Expr:
    kind, one = items.type, build.integer(1)
    if index == build.integer(0):
        return build.op(kind, "drop", items, one)
    before = build.op(kind, "take", items, index)
    if index == build.integer(-1):
        return before
    after = build.op(kind, "drop", build.op(kind, "drop", items, index), one)
    return build.op(kind, "concat", before, after)
