"""Where a value of one type may stand for another, and how values compare."""

import ast
import re
from dataclasses import replace

from translator import ir
from translator.errors import SpecError, one
from translator.frontend import enums
from translator.frontend.aliasing import owned_by, shared
from translator.frontend.eager import ignoring
from translator.frontend.scope import Scope
from translator.ir import build
from translator.ir.datatypes import (
    BOOL,
    INT,
    STR,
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


class Untyped(SpecError):
    """An empty collection or None, with nothing around it to give its type."""


def untyped(node: ast.AST, scope: Scope) -> Untyped:
    text = ast.unparse(node)
    example = {"None": "Node | None = None", "[]": "list[Node] = []", "{}": "dict[Node, int] = {}"}
    return Untyped(
        scope.at(node),
        f"the type of {text} is not known here",
        f"Annotate the variable, as in: found: {example.get(text, 'set[Node] = set()')}",
    )


def needs_order(node: ast.AST, scope: Scope) -> SpecError:
    return scope.error(
        node,
        "this depends on the order of a set or dict, which is not defined",
        "Loop over sorted(...) of it, or use a set comprehension, all, any or sum.",
    )


def coerce(value: ir.Expr, kind: Type, node: ast.AST, scope: Scope) -> ir.Expr:
    given = value.type
    if str(given) == str(kind):
        if given != kind:
            scope.program.types.unify(given, kind)
            problem = f"one {kind} here must have every key, and the other need not"
            raise scope.error(node, problem, "Build it anew, with a comprehension over the nodes.")
        return value
    if given == INT and isinstance(kind, NodeType):
        return build.checked_node(value, kind)
    if (
        isinstance(kind, ListType)
        and kind.form == "bag"
        and str(given) == str(replace(kind, form="list"))
    ):
        return owned_by(shared(value, scope), build.op(kind, "copy", value), scope)
    if kind == INT and isinstance(given, NodeType):
        return build.op(INT, "number", value)
    if isinstance(kind, OptionalType) and not isinstance(given, OptionalType):
        return build.some(coerce(value, kind.item, node, scope))
    if (
        isinstance(kind, OptionalType)
        and given.parts() != kind.parts()
        and _differ_in_nodes(given, kind)
    ):
        inner = coerce(build.unwrap(value), kind, node, scope)
        return build.choose(build.is_present(value), inner, ir.Const(kind, None))
    # Python converts nothing, so a mutable collection must not pass for a new one here.
    if (
        isinstance(given, SetType | ListType)
        and _differ_in_nodes(given, kind)
        and not shared(value, scope)
    ):
        var = scope.variables.fresh("x", given.item)
        return ir.Binder(kind, "map", var, value, coerce(var, kind.parts()[0], node, scope))
    if isinstance(kind, TupleType) and len(kind.items) == len(_items(given)):
        parts = zip(build.unpack(value, len(kind.items)), kind.items, strict=True)
        return build.pack([coerce(part, it, node, scope) for part, it in parts])
    if isinstance(given, ListType) and given.form == "bag" and isinstance(kind, ListType):
        raise needs_order(node, scope)
    advice = _advice(given, kind) or f"Write {one(kind)} here, or change the annotation."
    refuse = scope.doubt if isinstance(given, OptionalType) else scope.error
    raise refuse(node, f"expected {kind}, found {given}", advice)


def _differ_in_nodes(a: Type, b: Type) -> bool:
    """Whether the types are the same but that one has a node where the other has an int."""
    if INT in (a, b):
        return isinstance(a, NodeType) or isinstance(b, NodeType)
    if type(a) is not type(b) or isinstance(a, RecordType | MapType):
        return False
    if isinstance(a, SetType | ListType) and str(replace(a, item=b.parts()[0])) != str(b):
        return False
    unlike = [(x, y) for x, y in zip(a.parts(), b.parts(), strict=False) if str(x) != str(y)]
    return (
        len(a.parts()) == len(b.parts())
        and bool(unlike)
        and all(_differ_in_nodes(*it) for it in unlike)
    )


def fits(value: ir.Expr, kind: Type) -> ir.Expr:
    """Whether each int in the value is a node where the type has one."""
    if value.type == INT and isinstance(kind, NodeType):
        return build.is_node_number(value, kind)
    if isinstance(kind, TupleType) and len(kind.items) == len(_items(value.type)):
        return build.all_of(map(fits, build.unpack(value, len(kind.items)), kind.items))
    if isinstance(kind, OptionalType) and not isinstance(value.type, OptionalType):
        return fits(value, kind.item)
    return build.TRUE


def number(value: ir.Expr, node: ast.AST, scope: Scope) -> ir.Expr:
    """An operand of arithmetic, where a bool or a member of an IntEnum counts as an int."""
    if value.type == BOOL or enums.is_numeric(value.type):
        return order_key(value, node, scope)[0]
    return coerce(value, INT, node, scope)


def as_tuple(value: ir.Expr) -> ir.Expr:
    """A named tuple as a plain one, and anything else as it is."""
    match value.type:
        case RecordType(_, (only,)) if issubclass(only.written, tuple):
            parts = [build.field(value, name) for name, _ in only.fields]
            if len(parts) > 1:
                return build.pack(parts)
            return build.op(ListType(parts[0].type, frozen=True), "list", *parts)
    return value


def _items(kind: Type) -> tuple[Type, ...]:
    return kind.items if isinstance(kind, TupleType) else ()


def _advice(given: Type, kind: Type) -> str:
    if isinstance(given, OptionalType):
        return "Test it with `is not None` first, or in an action take present(...) of it."
    if enums.is_numeric(given) and kind == INT:
        return "Convert it with int(...)."
    if given == INT and enums.is_numeric(kind):
        return f"Convert it with {kind}(...)."
    if given == BOOL and kind == INT:
        return "Write 1 if ... else 0."
    if given == STR and isinstance(kind, EnumType):
        return f"Write a member, such as {kind}.{next(iter(kind.cls)).name}."
    if given == kind or {type(given), type(kind)} == {SetType, ListType}:
        return f"Convert it with {str(kind).partition('[')[0]}(...)."
    if isinstance(kind, RecordType) and isinstance(given, TupleType):
        return f"Construct it: {kind.variants[0].name}(...)."
    if isinstance(kind, MapType) and given == kind.value:
        return f"Index the dict with one {kind.key}."
    if isinstance(kind, SetType | ListType) and given == kind.item:
        return "Put it in brackets: " + ("{x}." if isinstance(kind, SetType) else "[x].")
    if isinstance(kind, NodeType) and isinstance(given, NodeType):
        return "Each kind of node is numbered apart; check the order of the arguments."
    return "Add .copy() to it." if _differ_in_nodes(given, kind) else ""


def join(a: Type, b: Type) -> Type:
    """The type that can hold both, if there is one; otherwise `a`, and coercing will say why."""
    if isinstance(a, OptionalType) or isinstance(b, OptionalType):
        return OptionalType(join(required(a), required(b)))
    if isinstance(b, ListType) and b.form == "bag" and a == b:
        return b
    if isinstance(a, TupleType) and len(a.items) == len(_items(b)):
        return TupleType(tuple(map(join, a.items, _items(b))))
    if isinstance(a, SetType | ListType) and _differ_in_nodes(a, b):
        return replace(a, item=join(a.item, b.parts()[0]))
    return INT if isinstance(a, NodeType) and b == INT else a


def required(kind: Type) -> Type:
    return kind.item if isinstance(kind, OptionalType) else kind


def retyped(value: ir.Expr, frozen: bool) -> ir.Expr:
    """A new set or list with the same items."""
    assert isinstance(value.type, SetType | ListType)
    return build.op(replace(value.type, frozen=frozen), "copy", value)


def truthiness(value: ir.Expr, node: ast.AST, scope: Scope) -> ir.Expr:
    """Python's `bool(value)`."""
    match kind := value.type:
        case _ if kind == BOOL:
            return value
        case _ if kind == INT:
            return build.test("ne", value, build.integer(0))
        case _ if kind == STR:
            return build.test("ne", value, ir.Const(STR, ""))
        case _ if enums.is_numeric(kind):
            return build.test("ne", enums.number_of(value), build.integer(0))
        case SetType() | ListType():
            return build.negate(build.is_empty(value))
        case TableType() | DictType():
            return build.test("ne", build.size(keys_of(value)), build.integer(0))
        case OptionalType(RecordType() | TupleType()):
            return build.is_present(value)
        case OptionalType(item) if not isinstance(item, NodeType | EnumType):
            inner = truthiness(build.unwrap(value), node, scope)
            return build.all_of([build.is_present(value), inner])
    advice = "Write `is not None`." if isinstance(kind, OptionalType) else "Write a comparison."
    raise scope.error(node, f"{one(kind)} is not a condition", advice)


def keys_of(mapping: ir.Expr) -> ir.Expr:
    if isinstance(mapping.type, TableType):
        return ignoring(mapping, build.nodes(mapping.type.key))
    return build.op(SetType(mapping.type.parts()[0]), "keys", mapping)


def order_key(value: ir.Expr, node: ast.AST, scope: Scope) -> list[ir.Expr]:
    """The ints and nodes that Python compares, in turn, to order values of this type."""
    match kind := value.type:
        case _ if kind == INT or isinstance(kind, NodeType):
            return [value]
        case _ if kind == BOOL:
            return [build.choose(value, build.integer(1), build.integer(0))]
        case _ if enums.is_numeric(kind):
            return [enums.number_of(value)]
        case TupleType(items):
            parts = build.unpack(value, len(items))
        case RecordType(_, (variant,)) if _has_order(variant.written):
            parts = [build.field(value, name) for name, _ in variant.fields]
        case _:
            refuse = scope.doubt if isinstance(kind, OptionalType) else scope.error
            raise refuse(
                node,
                f"values of type {kind} have no order here",
                _advice(kind, INT)
                or "Order ints, nodes, an IntEnum, tuples of them, or a dataclass with order=True "
                "that is in no union.",
            )
    return [key for part in parts for key in order_key(part, node, scope)]


def _has_order(cls: type) -> bool:
    options = vars(cls).get("__dataclass_params__")
    return issubclass(cls, tuple) or bool(options and options.order)


def precedes(a: ir.Expr, b: ir.Expr, node: ast.AST, scope: Scope) -> ir.Expr:
    """`a < b` for tuples and ordered dataclasses."""

    def lexicographic(left: ir.Expr, right: ir.Expr) -> ir.Expr:
        result: ir.Expr = build.FALSE
        pairs = zip(order_key(left, node, scope), order_key(right, node, scope), strict=True)
        for x, y in reversed(list(pairs)):
            tied = build.all_of([build.test("eq", x, y), result])
            less = build.test("lt", x, y)
            result = less if result == build.FALSE else build.any_of([less, tied])
        return result

    comparisons = scope.program.comparisons
    if a.type not in comparisons:
        args = (ir.Var(a.type, "a"), ir.Var(a.type, "b"))
        words = re.sub(r"(?<=[a-z])(?=[A-Z])|\W+", "_", str(a.type)).strip("_").lower()
        doc = f"The order of {a.type}."
        comparisons[a.type] = ir.Function(f"{words}_less", doc, args, lexicographic(*args))
    return ir.Call(BOOL, comparisons[a.type], (a, b))
