"""Lowering Python expressions. `expected` only guides literals; `lower_as` insists on a type."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from translator import ir
from translator.errors import one
from translator.frontend import (
    calls,
    dicts,
    enums,
    hooks,
    iteration,
    operators,
    places,
    records,
    unpacking,
)
from translator.frontend.aliasing import is_stale, require_new, shared
from translator.frontend.coercion import (
    Untyped,
    as_tuple,
    coerce,
    fits,
    join,
    needs_order,
    number,
    required,
    truthiness,
    untyped,
)
from translator.frontend.constants import constant
from translator.frontend.mistakes import Consequence
from translator.frontend.scope import NOT_STATIC, Local, Scope, Unavailable, View
from translator.ir import build
from translator.ir.datatypes import (
    BOOL,
    INT,
    DictType,
    EnumType,
    ListType,
    MapType,
    NodeType,
    OptionalType,
    RecordType,
    SetType,
    TableType,
    TupleType,
    Type,
)

_INSTEAD: dict[type[ast.expr], tuple[str, str]] = {
    ast.JoinedStr: ("an f-string", "Use a tuple or a dataclass of the parts."),
    ast.NamedExpr: ("the := operator here", "Assign on a line of its own."),
    ast.Lambda: ("a lambda", "Define a helper function with annotations."),
    ast.Await: ("await", "Make each wait the end of one action and the start of another."),
    ast.Yield: ("yield", "Return a set or a list."),
    ast.YieldFrom: ("yield", "Return a set or a list."),
    ast.Starred: ("unpacking with * here", "Name each item, or pass the collection itself."),
    ast.GeneratorExp: ("a generator here", "Wrap it in all(...), any(...), set(...) or list(...)."),
    ast.Slice: ("a slice here", "Build the new list with + from slices, and assign it whole."),
}
_COMPARE_IT = "Compare it with something: x == a or x == b, or x in (a, b)."


def lower_as(node: ast.expr, kind: Type, scope: Scope) -> ir.Expr:
    return coerce(lower(node, scope, kind), kind, node, scope)


def lower_number(node: ast.expr, scope: Scope) -> ir.Expr:
    return number(lower(node, scope, INT), node, scope)


def lower_sought(node: ast.expr, kind: Type, scope: Scope) -> tuple[ir.Expr, ir.Expr]:
    """Whether a value is of this type, and then the value: an int that is no node is not found."""
    value = lower(node, scope, kind)
    return fits(value, kind), coerce(value, kind, node, scope)


def lower(node: ast.expr, scope: Scope, expected: Type | None = None) -> ir.Expr:
    return only_plain(lower_items(node, scope, expected), node, scope)


def only_plain(value: ir.Expr, node: ast.AST, scope: Scope) -> ir.Expr:
    form = form_of(value)
    if form == "bag":
        raise needs_order(node, scope)
    if form == "counter":
        problem = (
            f"{ast.unparse(node)} is a Counter, which can only be indexed, searched or looped over"
        )
        raise scope.error(node, problem, "Wrap it in dict(...).")
    if form == "range":
        problem = (
            f"{ast.unparse(node)} is a range, which can only be looped over, indexed or searched"
        )
        raise scope.error(node, problem, "Wrap it in list(...) or set(...).")
    return value


def lower_items(node: ast.expr, scope: Scope, expected: Type | None = None) -> ir.Expr:
    """As `lower`, where only the items matter: it may be a range, a Counter or a bag."""
    value = _lower(node, scope, expected)
    if isinstance(value.type, OptionalType) and value in scope.present:
        value = build.unwrap(value)
    return scope.located(value, node)


def form_of(value: ir.Expr) -> str:
    if isinstance(value.type, DictType) and value.type.is_counter:
        return "counter"
    return value.type.form if isinstance(value.type, ListType) else ""


def condition(node: ast.expr, scope: Scope) -> ir.Expr:
    """An expression of which only the truth matters."""
    if isinstance(node, ast.BoolOp):
        return scope.located(_connect(node, scope, strict=False), node)
    value = lower_items(node, scope)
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
        case ast.BoolOp(op=ast.Or()) if chosen := _first_true(node.values, scope, expected):
            return chosen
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
        case ast.Tuple() | ast.List() | ast.Set() if unpacking.has_star(node.elts):
            return unpacking.joined(node, scope, hint)
        case ast.Tuple(elts=items) if len(items) > 1 and not isinstance(hint, ListType):
            return _tuple(items, scope, hint)
        case ast.Tuple() | ast.List() | ast.Set():
            made = collection(node, scope, hint)
            if _has_stray_comma(node, made.type) and not isinstance(hint, ListType):
                problem = "the comma makes a tuple of this condition, and a tuple is always true"
                raise Untyped(scope.at(node), problem, "Remove the comma.")
            return made
        case ast.Dict():
            return dicts.display(node, scope, hint)
        case ast.ListComp():
            return iteration.list_of(node, scope, item_hint(hint))
        case ast.SetComp():
            return iteration.set_of(node, scope, item_hint(hint))
        case ast.DictComp():
            return dicts.comprehension(node, scope, hint)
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
        case Unavailable(advice=""):
            raise Consequence(scope.at(node), binding.reason)
        case Unavailable(reason, advice):
            raise scope.error(node, f"{node.id} {reason}", advice)
        case View():
            raise scope.error(node, f"{node.id} is not a value", "Use its variables one by one.")
        case Local(value) if is_stale(value, scope):
            if place := places.held_by(binding, scope):
                return places.read(place, scope)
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
    if isinstance(kind, EnumType) and node.attr in ("name", "value") and hooks.is_plain(kind.cls):
        return enums.name_of(record) if node.attr == "name" else enums.value_of(record, node, scope)
    if not isinstance(kind, RecordType):
        advice = "Compare the members themselves." if isinstance(kind, EnumType) else ""
        if node.attr in ("keys", "values", "items", "copy", "pop"):
            advice = f"Call it: {ast.unparse(node)}()."
        raise scope.error(node, f"{one(kind)} has no attribute {node.attr} in a spec", advice)
    return records.attribute(record, node, scope)


def _member(node: ast.Attribute, view: View, scope: Scope, expected: Type | None) -> ir.Expr:
    program, name = scope.program, node.attr
    if name in program.variables:
        return scope.read(name, view)
    if name in program.parameters:
        if kind := program.parameters[name].counts:
            return replace(build.nodes(kind), type=ListType(kind, frozen=True, form="range"))
        return ir.Param(program.parameters[name].type, name)
    found = program.member(name, node, scope)
    if isinstance(found, property):
        return calls.call_method(found.fget, view, None, node, scope)
    return constant(found, expected, node, scope)


def _subscript(node: ast.Subscript, scope: Scope) -> ir.Expr:
    nodes = iteration.nodes_named(node.value, scope)
    if nodes and not isinstance(node.slice, ast.Slice):
        return lookup(nodes, lower_number(node.slice, scope))
    container = as_tuple(lower_items(node.value, scope))
    if form_of(container) == "bag":
        raise needs_order(node, scope)
    if isinstance(node.slice, ast.Slice) and isinstance(container.type, TupleType):
        raise scope.error(node, f"{one(container.type)} cannot be sliced", "Index each item.")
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
            return lookup(items, number(position, node, scope))
        raise scope.error(
            node,
            f"index {one(container.type)} with a literal from 0 to {count - 1}",
            "Or unpack it into names.",
        )
    if form_of(container) == "counter":
        return calls.get(container, node.slice, ast.copy_location(ast.Constant(0), node), scope)
    return lookup(container, key_for(container, node, scope))


def key_for(container: ir.Expr, node: ast.Subscript, scope: Scope) -> ir.Expr:
    match container.type:
        case MapType(key=key):
            return lower_as(node.slice, key, scope)
        case ListType():
            return lower_number(node.slice, scope)
        case OptionalType(item):
            coerce(container, item, node, scope)
    advice = "Use min(), max() or sorted()." if isinstance(container.type, SetType) else ""
    raise scope.error(node, f"{one(container.type)} cannot be indexed", advice)


def lookup(container: ir.Expr, key: ir.Expr) -> ir.Expr:
    return build.op(container.type.parts()[-1], "lookup", container, key)


def slice_of(items: ir.Expr, bounds: ast.Slice, scope: Scope) -> ir.Expr:
    if form_of(items) == "deque":
        raise scope.error(bounds, "a deque cannot be sliced", "Wrap it in list(...) first.")
    if bounds.step:
        if ast.unparse(bounds) == "::-1":
            return build.op(items.type, "reverse", items)
        advice = "Use [::-1], or a comprehension over a range with that step."
        raise scope.error(bounds, "a slice cannot have this step", advice)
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


def _first_true(operands: list[ast.expr], scope: Scope, expected: Type | None) -> ir.Expr | None:
    """`x or default`, or None if x is a bool."""
    counts = dict(scope.variables.counts)
    first = lower(operands[0], scope, expected)
    if required(first.type) == BOOL or expected == BOOL:
        scope.variables.counts = counts
        return None
    if isinstance(required(first.type), NodeType):
        problem = f"{required(first.type)} 0 is false, so `or` would pass over it"
        raise scope.error(operands[0], problem, "Write: x if x is not None else default")
    var = scope.variables.borrowing("first", first.type, shared(first, scope))
    is_true = truthiness(var, operands[0], scope)
    rest = ast.copy_location(ast.BoolOp(ast.Or(), operands[1:]), operands[1])
    name, inner = scope.naming(var, operands[0])
    branches = [name, rest if len(operands) > 2 else operands[1]]
    then, otherwise = lower_alike(branches, [inner.assuming(is_true), scope], expected)
    return build.let(var, first, build.choose(is_true, then, otherwise), temporary=True)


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
    if isinstance(node, ast.Set):
        return build.op(SetType(scope.program.types.hashable(kind, scope.at(node))), "set", *items)
    if isinstance(node, ast.Tuple):
        scope.program.types.immutable(kind, scope.at(node))
    items = [require_new(item, node, scope) for item in items]
    return build.op(ListType(kind, isinstance(node, ast.Tuple)), "list", *items)
