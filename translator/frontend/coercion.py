"""Where a value of one type may stand for another, and how values compare."""

import ast
import re
from dataclasses import replace

from translator import ir
from translator.errors import SpecError, one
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
    node_kinds,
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


def coerce(value: ir.Expr, kind: Type, node: ast.AST, scope: Scope) -> ir.Expr:
    given = value.type
    if str(given) == str(kind):
        return value
    if kind == INT and isinstance(given, NodeType):
        return build.op(INT, "number", value)
    if isinstance(kind, OptionalType) and not isinstance(given, OptionalType):
        return build.some(coerce(value, kind.item, node, scope))
    if isinstance(kind, OptionalType) and given.parts() != kind.parts() and kind.item == INT:
        inner = coerce(build.unwrap(value), kind, node, scope)
        return build.choose(build.is_present(value), inner, ir.Const(kind, None))
    if isinstance(kind, TupleType) and len(kind.items) == len(_items(given)):
        parts = zip(build.unpack(value, len(kind.items)), kind.items, strict=True)
        return build.pack([coerce(part, it, node, scope) for part, it in parts])
    advice = _advice(given, kind) or f"Write {one(kind)} here, or change the annotation."
    raise scope.error(node, f"expected {kind}, found {given}", advice)


def _items(kind: Type) -> tuple[Type, ...]:
    return kind.items if isinstance(kind, TupleType) else ()


def _advice(given: Type, kind: Type) -> str:
    if isinstance(given, OptionalType):
        return "Test it with `is not None` first, or in an action take present(...) of it."
    if given == INT and isinstance(kind, NodeType):
        return f"Write self.{kind.count}[k] for the {kind} with number k."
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
    if given.parts()[:1] != (INT,) or not node_kinds(kind):
        return ""
    return f"Write self.{node_kinds(kind)[0].count}[k] for the node with number k."


def join(a: Type, b: Type) -> Type:
    """The type that can hold both, if there is one; otherwise `a`, and coercing will say why."""
    if isinstance(a, OptionalType) or isinstance(b, OptionalType):
        return OptionalType(join(required(a), required(b)))
    if isinstance(a, TupleType) and len(a.items) == len(_items(b)):
        return TupleType(tuple(map(join, a.items, _items(b))))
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
        case TupleType(items):
            parts = build.unpack(value, len(items))
        case RecordType(_, (variant,)) if vars(variant.cls)["__dataclass_params__"].order:
            parts = [build.field(value, name) for name, _ in variant.fields]
        case _:
            raise scope.error(
                node,
                f"values of type {kind} have no order here",
                _advice(kind, INT)
                or "Order ints, nodes, tuples of them, or a dataclass with order=True that is "
                "in no union.",
            )
    return [key for part in parts for key in order_key(part, node, scope)]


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
