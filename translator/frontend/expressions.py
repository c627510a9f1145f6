"""Lowering Python expressions. `expected` only guides literals; `lower_as` insists on a type."""

import ast
from collections.abc import Sequence
from functools import reduce

from translator import ir
from translator.errors import one
from translator.frontend import calls, iteration, operators
from translator.frontend.aliasing import is_stale, require_new
from translator.frontend.coercion import (
    Untyped,
    coerce,
    join,
    required,
    truthiness,
    untyped,
)
from translator.frontend.constants import constant
from translator.frontend.scope import NOT_STATIC, Local, Scope, Unavailable, View
from translator.ir import build
from translator.ir.datatypes import (
    BOOL,
    INT,
    DictType,
    EnumType,
    ListType,
    MapType,
    OptionalType,
    RecordType,
    SetType,
    TableType,
    TupleType,
    Type,
)
from translator.ir.instances import suggestion

_INSTEAD: dict[type[ast.expr], tuple[str, str]] = {
    ast.JoinedStr: ("an f-string", "Use a tuple or a dataclass of the parts."),
    ast.NamedExpr: ("the := operator", "Assign on a line of its own."),
    ast.Lambda: ("a lambda", "Define a helper function with annotations."),
    ast.Await: ("await", "Make each wait the end of one action and the start of another."),
    ast.Yield: ("yield", "Return a set or a list."),
    ast.YieldFrom: ("yield", "Return a set or a list."),
    ast.Starred: ("unpacking with *", "Join lists with + and sets with |."),
    ast.GeneratorExp: ("a generator here", "Wrap it in all(...), any(...), set(...) or list(...)."),
    ast.Slice: ("a slice here", "Build the new list with + from slices, and assign it whole."),
}
_COMPARE_IT = "Compare it with something: x == a or x == b, or x in (a, b)."


def lower_as(node: ast.expr, kind: Type, scope: Scope) -> ir.Expr:
    return coerce(lower(node, scope, kind), kind, node, scope)


def lower(node: ast.expr, scope: Scope, expected: Type | None = None) -> ir.Expr:
    value = _lower(node, scope, expected)
    if isinstance(value.type, OptionalType) and value in scope.present:
        value = build.unwrap(value)
    return scope.located(value, node)


def condition(node: ast.expr, scope: Scope) -> ir.Expr:
    """An expression of which only the truth matters."""
    if isinstance(node, ast.BoolOp):
        return scope.located(_connect(node, scope, strict=False), node)
    value = lower(node, scope)
    if advice := _why_always_true(node, value):
        raise scope.error(node, f"this {value.type} is true whatever the state", advice)
    if item_hint(value.type) == BOOL and _is_made_here(node, scope):
        problem = "this asks only if there are any conditions, not if they hold"
        scope.note_slip(node, problem, "Wrap it in all(...) or any(...), or compare its len().")
    if isinstance(value.type, TableType):
        problem = f"this {value.type} has every {value.type.key} as a key, so it is always true"
        scope.note_slip(node, problem, "Index it, or ask all(...) or any(...) of its values().")
    return scope.located(truthiness(value, node, scope), node)


def _is_made_here(node: ast.expr, scope: Scope) -> bool:
    """Unlike a collection that is stored or declared, such as a queue of bits."""
    if isinstance(local := scope.locals.get(getattr(node, "id", "")), Local):
        return local.owned and local.declared is None
    return not isinstance(node, ast.Attribute | ast.Subscript)


def _why_always_true(node: ast.expr, value: ir.Expr) -> str:
    match node:
        case ast.Tuple(elts=[_, *_]):
            return "Remove the comma, or join the parts with `and`."
        case ast.List(elts=[_, *_]) | ast.Set():
            return "Wrap it in all(...) or any(...), or use round brackets."
        case ast.Constant(value=literal) if literal and value.type != BOOL:
            return _COMPARE_IT
    return ""


def verdict(node: ast.expr, scope: Scope) -> ir.Expr:
    """What a claim or a test returns. The truth of anything but a bool is seldom what was meant."""
    value = lower(node, scope, BOOL)
    if value.type != BOOL:
        advice = _why_always_true(node, value) or "Write a comparison, all(...) or bool(...)."
        raise scope.error(node, f"expected bool, found {value.type}", advice)
    return value


def lower_alike(
    nodes: Sequence[ast.expr], scopes: Sequence[Scope], expected: Type | None
) -> list[ir.Expr]:
    """Expressions that must share a type. An empty collection or None takes it from the others."""
    found: dict[int, ir.Expr] = {}
    for position, (node, scope) in enumerate(zip(nodes, scopes, strict=True)):
        try:
            found[position] = lower(node, scope, expected)
        except Untyped:
            if position == len(nodes) - 1 and not found:
                raise
    kind = reduce(join, [value.type for value in found.values()])
    if any(isinstance(node, ast.Constant) and node.value is None for node in nodes):
        kind = OptionalType(required(kind))
    if expected is not None and join(expected, kind) == expected:
        kind = join(kind, expected)
    return [
        coerce(found[k], kind, node, scope) if k in found else lower_as(node, kind, scope)
        for k, (node, scope) in enumerate(zip(nodes, scopes, strict=True))
    ]


def _lower(node: ast.expr, scope: Scope, expected: Type | None) -> ir.Expr:
    hint = expected and required(expected)
    if (value := scope.static(node)) is not NOT_STATIC:
        return constant(value, expected, node, scope)
    match node:
        case ast.Constant(value=value):
            return constant(value, expected, node, scope)
        case ast.Name():
            return _name(node, scope)
        case ast.Attribute():
            return _attribute(node, scope, expected)
        case ast.Subscript():
            return _subscript(node, scope)
        case ast.BoolOp():
            return _connect(node, scope, strict=True)
        case ast.UnaryOp():
            return operators.unary(node, scope)
        case ast.BinOp():
            return operators.binary(node, scope, hint)
        case ast.Compare():
            return operators.comparison(node, scope)
        case ast.IfExp(test=test, body=then, orelse=otherwise):
            chosen = condition(test, scope)
            scopes = [scope.assuming(chosen), scope.assuming(chosen, holds=False)]
            first, second = lower_alike([then, otherwise], scopes, expected)
            return scope.program.choose(chosen, first, second)
        case ast.Call():
            return calls.lower_call(node, scope, expected)
        case ast.Tuple(elts=items) if len(items) > 1 and not isinstance(hint, ListType):
            return _tuple(items, scope, hint)
        case ast.Tuple() | ast.List() | ast.Set():
            made = collection(node, scope, hint)
            if _has_stray_comma(node, made.type) and not isinstance(hint, ListType):
                problem = "the comma makes a tuple of this condition, and a tuple is always true"
                raise Untyped(scope.at(node), problem, "Remove the comma.")
            return made
        case ast.Dict():
            return _dict(node, scope, hint)
        case ast.ListComp():
            return iteration.list_of(node, scope, item_hint(hint))
        case ast.SetComp():
            return iteration.set_of(node, scope, item_hint(hint))
        case ast.DictComp():
            return iteration.dict_of(node, scope, hint)
    what, advice = _INSTEAD.get(type(node), (ast.unparse(node), ""))
    raise scope.error(node, f"{what} is not supported", advice)


def _has_stray_comma(node: ast.expr, kind: Type) -> bool:
    match node:
        case ast.Tuple(elts=[only]):
            return item_hint(kind) == BOOL and not isinstance(only, ast.Constant)
    return False


def item_hint(hint: Type | None) -> Type | None:
    return hint.item if isinstance(hint, SetType | ListType) else None


def _name(node: ast.Name, scope: Scope) -> ir.Expr:
    match binding := scope.locals[node.id]:
        case Unavailable(reason, advice):
            raise scope.error(node, f"{node.id} {reason}", advice)
        case View():
            raise scope.error(node, f"{node.id} is not a value", "Use its variables one by one.")
        case Local(value) if is_stale(value, scope):
            raise scope.error(
                node,
                f"{node.id} refers to {one(value.type)} that has been changed since",
                f"Read it again where it lives, or give {node.id} a .copy().",
            )
    return binding.value


def _attribute(node: ast.Attribute, scope: Scope, expected: Type | None) -> ir.Expr:
    if view := scope.view(node.value):
        return _member(node, view, scope, expected)
    record = lower(node.value, scope)
    kind = record.type
    if isinstance(kind, OptionalType):
        coerce(record, kind.item, node, scope)
    if not isinstance(kind, RecordType):
        advice = "Compare the members themselves." if isinstance(kind, EnumType) else ""
        if node.attr in ("keys", "values", "items", "copy", "pop"):
            advice = f"Call it: {ast.unparse(node)}()."
        raise scope.error(node, f"{one(kind)} has no attribute {node.attr} in a spec", advice)
    if node.attr in kind.fields:
        return build.field(record, node.attr)
    if isinstance(found := getattr(kind.variants[0].cls, node.attr, None), property):
        return calls.call_on_record(found.fget, record, None, node, scope)
    problem = f"{kind} has no field {node.attr}"
    raise scope.error(node, problem, suggestion(node.attr, kind.fields))


def _member(node: ast.Attribute, view: View, scope: Scope, expected: Type | None) -> ir.Expr:
    program, name = scope.program, node.attr
    if name in program.variables:
        return scope.read(name, view)
    if name in program.parameters:
        if program.parameters[name].counts:
            shown = ast.unparse(node)
            advice = f"Write len({shown}), list({shown}) or set({shown})."
            raise scope.error(node, f"{shown} can only be looped over or indexed", advice)
        return ir.Param(program.parameters[name].type, name)
    found = program.member(name, node, scope)
    if isinstance(found, property):
        return calls.call_method(found.fget, view, None, node, scope)
    return constant(found, expected, node, scope)


def _subscript(node: ast.Subscript, scope: Scope) -> ir.Expr:
    nodes = iteration.nodes_named(node.value, scope)
    if nodes and not isinstance(node.slice, ast.Slice):
        return lookup(nodes, lower_as(node.slice, INT, scope))
    container = lower(node.value, scope)
    if isinstance(node.slice, ast.Slice) and isinstance(container.type, ListType):
        return slice_of(container, node.slice, scope)
    if isinstance(container.type, TupleType):
        position = lower(node.slice, scope)
        count = len(container.type.items)
        if position.type == INT and isinstance(position, ir.Const):
            if position.value in range(-count, count):
                return build.item(container, position.value % count)
        elif len(set(container.type.items)) == 1:
            items = iteration.source_from(container, node, scope).collection
            return lookup(items, coerce(position, INT, node, scope))
        raise scope.error(node, f"index {one(container.type)} with a literal from 0 to {count - 1}")
    return lookup(container, key_for(container, node, scope))


def key_for(container: ir.Expr, node: ast.Subscript, scope: Scope) -> ir.Expr:
    match container.type:
        case MapType(key=key):
            return lower_as(node.slice, key, scope)
        case ListType():
            return lower_as(node.slice, INT, scope)
        case OptionalType(item):
            coerce(container, item, node, scope)
    advice = "Use min(), max() or sorted()." if isinstance(container.type, SetType) else ""
    raise scope.error(node, f"{one(container.type)} cannot be indexed", advice)


def lookup(container: ir.Expr, key: ir.Expr) -> ir.Expr:
    return build.op(container.type.parts()[-1], "lookup", container, key)


def slice_of(items: ir.Expr, bounds: ast.Slice, scope: Scope) -> ir.Expr:
    if bounds.step:
        raise scope.error(bounds, "a slice cannot have a step", "Use reversed() or range().")
    result: ir.Expr = build.op(items.type, "copy", items)
    if bounds.upper:
        result = build.op(items.type, "take", items, lower_as(bounds.upper, INT, scope))
    if bounds.lower:
        start = lower_as(bounds.lower, INT, scope)
        if bounds.upper and not (isinstance(start, ir.Const) and start.value >= 0):
            # A negative start counts from the end of the whole list, not of what `take` left.
            start = build.size(build.op(items.type, "take", items, start))
        result = build.op(items.type, "drop", result, start)
    return result


def _connect(node: ast.BoolOp, scope: Scope, *, strict: bool) -> ir.Expr:
    is_and = isinstance(node.op, ast.And)
    terms: list[ir.Expr] = []
    for operand in node.values:
        term = lower(operand, scope) if strict else condition(operand, scope)
        if not is_and and terms and _is_fixed_name(operand, scope):
            problem = f"{ast.unparse(operand)} is true whatever the state"
            raise scope.error(operand, problem, _COMPARE_IT)
        if term.type != BOOL:
            raise scope.error(
                operand,
                f"`and` or `or` would give this {term.type} itself, not a bool",
                "Write a comparison or bool(...), or use `a if condition else b`.",
            )
        terms.append(term)
        scope = scope.assuming(term, holds=is_and)
    return build.all_of(terms) if is_and else build.any_of(terms)


def _is_fixed_name(node: ast.expr, scope: Scope) -> bool:
    """Whether it names a string or a number, as BUSY does in `phase == IDLE or BUSY`."""
    value = scope.static(node)
    return type(value) in (str, int) and bool(value)


def _tuple(items: list[ast.expr], scope: Scope, hint: Type | None) -> ir.Expr:
    fits = isinstance(hint, TupleType) and len(hint.items) == len(items)
    values = []
    for position, node in enumerate(items):
        wanted = hint.parts()[position] if hint and fits else None
        value = lower(node, scope, wanted)
        if wanted and join(wanted, value.type) == wanted:
            value = coerce(value, join(value.type, wanted), node, scope)
        scope.program.types.immutable(value.type, scope.at(node))
        values.append(value)
    return build.pack(values)


def collection(node: ast.Tuple | ast.List | ast.Set, scope: Scope, hint: Type | None) -> ir.Expr:
    kind = item_hint(hint)
    items = lower_alike(node.elts, [scope] * len(node.elts), kind) if node.elts else []
    kind = items[0].type if items else kind
    if kind is None:
        raise untyped(node, scope)
    if not isinstance(node, ast.List):
        scope.program.types.immutable(kind, scope.at(node))
    if isinstance(node, ast.Set):
        return build.op(SetType(kind), "set", *items)
    items = [require_new(item, node, scope) for item in items]
    return build.op(ListType(kind, isinstance(node, ast.Tuple)), "list", *items)


def empty_dict(kind: Type | None, node: ast.expr, scope: Scope) -> ir.Expr:
    if isinstance(kind, SetType):
        raise scope.error(node, "{} is an empty dict", "Write set() for an empty set.")
    if not isinstance(kind, MapType):
        raise untyped(node, scope)
    scope.program.types.allow_missing_keys(kind)
    return build.op(kind, "copy", ir.Const(DictType(kind.key, kind.value), frozenset()))


def _dict(node: ast.Dict, scope: Scope, hint: Type | None) -> ir.Expr:
    if not node.keys:
        return empty_dict(hint, node, scope)
    key_nodes = [key for key in node.keys if key is not None]
    if len(key_nodes) < len(node.keys):
        raise scope.error(node, "unpacking with ** is not supported", "Copy, then assign keys.")
    key_hint, value_hint = hint.parts() if isinstance(hint, MapType) else (None, None)
    keys = lower_alike(key_nodes, [scope] * len(key_nodes), key_hint)
    values = lower_alike(node.values, [scope] * len(key_nodes), value_hint)
    types = scope.program.types
    kind = types.dict_of(types.immutable(keys[0].type, scope.at(node)), values[0].type)
    result = empty_dict(kind, node, scope)
    for key, value in zip(keys, values, strict=True):
        result = build.op(kind, "store", result, key, require_new(value, node, scope))
    return result
