"""Shorthand for making IR, with the small simplifications that keep generated text plain."""

from collections.abc import Iterable, Sequence

from translator import ir
from translator.ir.datatypes import (
    BOOL,
    INT,
    ListType,
    NodeType,
    OptionalType,
    RecordType,
    SetType,
    TupleType,
    Type,
)

TRUE = ir.Const(BOOL, True)
FALSE = ir.Const(BOOL, False)

_OPPOSITES: dict[str, ir.Operator] = {"eq": "ne", "ne": "eq"}


def integer(value: int) -> ir.Const:
    return ir.Const(INT, value)


def op(kind: Type, name: ir.Operator, *args: ir.Expr, detail: object = None) -> ir.Op:
    return ir.Op(kind, name, args, detail)


def test(name: ir.Operator, *args: ir.Expr, detail: object = None) -> ir.Op:
    return ir.Op(BOOL, name, args, detail)


def negate(condition: ir.Expr) -> ir.Expr:
    match condition:
        case ir.Const(value=value):
            return FALSE if value else TRUE
        case ir.Op(op="not", args=(inner,)):
            return inner
        case ir.Op(op=name, args=args) if name in _OPPOSITES:
            return test(_OPPOSITES[name], *args)
    return test("not", condition)


def operands(name: ir.Operator, expr: ir.Expr) -> Sequence[ir.Expr]:
    """The terms of an "and" or an "or"; anything else is its own only term."""
    return expr.args if isinstance(expr, ir.Op) and expr.op == name else (expr,)


def _join(name: ir.Operator, neutral: ir.Const, terms: Iterable[ir.Expr]) -> ir.Expr:
    flat = [part for term in terms for part in operands(name, term) if part != neutral]
    return neutral if not flat else flat[0] if len(flat) == 1 else test(name, *flat)


def all_of(terms: Iterable[ir.Expr]) -> ir.Expr:
    return _join("and", TRUE, terms)


def any_of(terms: Iterable[ir.Expr]) -> ir.Expr:
    return _join("or", FALSE, terms)


def implies(premise: ir.Expr, conclusion: ir.Expr) -> ir.Expr:
    return conclusion if premise == TRUE else test("implies", premise, conclusion)


def choose(condition: ir.Expr, then: ir.Expr, otherwise: ir.Expr) -> ir.Expr:
    return then if condition == TRUE else ir.If(then.type, condition, then, otherwise)


def let(var: ir.Var, value: ir.Expr, body: ir.Expr, *, temporary: bool = False) -> ir.Expr:
    return value if body == var else ir.Let(body.type, var, value, body, temporary)


def pack(values: Sequence[ir.Expr]) -> ir.Expr:
    """One value as it is, or several as a tuple."""
    if len(values) == 1:
        return values[0]
    return op(TupleType(tuple(value.type for value in values)), "tuple", *values)


def item(packed: ir.Expr, position: int) -> ir.Expr:
    assert isinstance(packed.type, TupleType)
    if isinstance(packed, ir.Op) and packed.op == "tuple" and all(map(is_atom, packed.args)):
        return packed.args[position]
    return op(packed.type.items[position], "item", packed, detail=position)


def unpack(packed: ir.Expr, count: int) -> list[ir.Expr]:
    """The inverse of `pack`."""
    return [packed] if count == 1 else [item(packed, position) for position in range(count)]


def field(record: ir.Expr, name: str) -> ir.Expr:
    assert isinstance(record.type, RecordType)
    return op(record.type.fields[name], "field", record, detail=name)


def is_atom(expr: ir.Expr) -> bool:
    return isinstance(expr, ir.Var | ir.Const | ir.Param | ir.Field)


def is_present(optional: ir.Expr) -> ir.Expr:
    return test("ne", optional, ir.Const(optional.type, None))


def unwrap(optional: ir.Expr) -> ir.Expr:
    assert isinstance(optional.type, OptionalType)
    return op(optional.type.item, "unwrap", optional)


def some(value: ir.Expr) -> ir.Expr:
    if isinstance(value, ir.Op) and value.op == "unwrap":
        return value.args[0]
    return op(OptionalType(value.type), "some", value)


def element_type(collection: ir.Expr) -> Type:
    assert isinstance(collection.type, SetType | ListType)
    return collection.type.item


def nodes(kind: NodeType) -> ir.Expr:
    return op(ListType(kind), "nodes")


def checked_node(number: ir.Expr, kind: NodeType) -> ir.Expr:
    """The node with this number. It faults if there is none, also if the number is negative."""
    node = op(kind, "lookup", nodes(kind), number)
    complaint = f"an int stands for a {kind} here, but no {kind} has that number"
    return ir.Assert(kind, is_node_number(number, kind), node, complaint)


def is_node_number(number: ir.Expr, kind: NodeType) -> ir.Expr:
    is_below = test("lt", number, size(nodes(kind)))
    if isinstance(number, ir.Const) and number.value >= 0:
        return is_below
    return all_of([test("ge", number, integer(0)), is_below])


def is_checked_node(expr: ir.Expr) -> bool:
    match expr:
        case ir.Assert(body=ir.Op(op="lookup", args=(items, number), type=NodeType() as kind)):
            return is_nodes(items) and expr.condition == is_node_number(number, kind)
    return False


def is_nodes(expr: ir.Expr) -> bool:
    return isinstance(expr, ir.Op) and expr.op == "nodes"


def to_set(collection: ir.Expr) -> ir.Expr:
    kind = SetType(element_type(collection))
    match collection:
        case _ if isinstance(collection.type, SetType):
            return collection
        case ir.Op(op="list", args=args):
            return op(kind, "set", *args)
    return op(kind, "to_set", collection)


def in_any_order(collection: ir.Expr, var: ir.Var) -> ir.Expr:
    """A list as it is, or the elements of a set as a list."""
    if isinstance(collection.type, ListType):
        return collection
    return ir.Binder(ListType(var.type), "sort", var, collection, op(ListType(INT), "list"))


def span(start: ir.Expr, stop: ir.Expr) -> ir.Expr:
    return op(ListType(INT), "range", start, stop)


def size(collection: ir.Expr) -> ir.Expr:
    kind = element_type(collection)
    if is_nodes(collection) and isinstance(kind, NodeType):
        return ir.Param(INT, kind.count)
    return op(INT, "size", collection)


def is_empty(collection: ir.Expr) -> ir.Expr:
    literal: ir.Operator = "set" if isinstance(collection.type, SetType) else "list"
    return test("eq", collection, op(collection.type, literal))


def quantify(name: ir.BinderKind, choices: Sequence[ir.Choice], body: ir.Expr) -> ir.Expr:
    """ "all" or "any" over a declaration's arguments."""
    for choice in reversed(choices):
        var = choice.vars[0]
        if len(choice.vars) > 1:
            var = ir.Var(element_type(choice.source), "arguments#0")
            for position, part in reversed(list(enumerate(choice.vars))):
                body = let(part, item(var, position), body)
        body = ir.Binder(BOOL, name, var, choice.source, body)
    return body


def in_domain(choices: Sequence[ir.Choice]) -> ir.Expr:
    """The arguments are among their choices. Every node is."""
    return all_of(
        test("in", pack(choice.vars), choice.source)
        for choice in choices
        if not is_nodes(choice.source)
    )
