"""Terms: what expressions stand for, with names and calls resolved.

Two expressions that come to the same term have the same value, wherever both have one.
"""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeAlias

from translator import ir
from translator.immutable import immutable
from translator.ir.datatypes import (
    BOOL,
    INT,
    DictType,
    ListType,
    NodeType,
    SetType,
    TupleType,
    Type,
)
from translator.ir.traversal import children
from translator.ir.values import Value, members


@immutable(eq=False)
class Term:
    """`op` is an operator or binder of the IR, or a word for another kind of expression."""

    op: str
    args: tuple["Term", ...]
    detail: Any
    type: Type
    serial: int
    body: Callable[..., "Term"] | None = None
    """Of a binder or a fold: the body, for given values of its variables."""


Bindings: TypeAlias = Mapping[str, Term]


class Terms:
    """Makes each term once, so that they are compared by identity however large they are."""

    def __init__(self) -> None:
        self._made: dict[Hashable, Term] = {}
        self._calls: dict[Hashable, Term] = {}

    def of(self, expr: ir.Expr, bindings: Bindings, depth: int = 0) -> Term:
        """`depth` counts the binders that have been entered."""
        match expr:
            case ir.Const():
                return self.constant(expr.value, expr.type)
            case ir.Var(name=name):
                return bindings.get(name) or self._intern(expr.type, "variable", (), name)
            case ir.Param(name=name):
                return self._intern(expr.type, "parameter", (), name)
            case ir.Field(name=name, after=after):
                return self._intern(expr.type, "state", (), (name, after))
            case ir.Assert(body=body):
                return self.of(body, bindings, depth)
            case ir.Let(var=var, value=value, body=body):
                bound = {**bindings, var.name: self.of(value, bindings, depth)}
                return self.of(body, bound, depth)
            case ir.Binder() | ir.Fold():
                return self._loop(expr, bindings, depth)
        args = tuple(self.of(child, bindings, depth) for child in children(expr))
        match expr:
            case ir.Op():
                return self.make(expr.type, expr.op, *args, detail=expr.detail)
            case ir.If():
                return self.make(expr.type, "if", *args)
            case ir.Call(function=function):
                if (function, args, depth) not in self._calls:
                    given = {var.name: arg for var, arg in zip(function.args, args, strict=True)}
                    self._calls[function, args, depth] = self.of(function.body, given, depth)
                return self._calls[function, args, depth]
        return self.unknown(expr.type)

    def unknown(self, kind: Type) -> Term:
        return self._intern(kind, "unknown", (), len(self._made))

    def constant(self, value: Value, kind: Type) -> Term:
        match kind:
            case SetType(item):
                elements = (self.constant(element, item) for element in members(value, kind))
                return self.make(kind, "set", *elements)
            case ListType(item):
                return self.make(kind, "list", *(self.constant(it, item) for it in value))
        return self._intern(kind, "constant", (), value)

    def test(self, op: str, *args: Term, detail: object = None) -> Term:
        return self.make(BOOL, op, *args, detail=detail)

    def size(self, collection: Term) -> Term:
        return self.make(INT, "size", collection)

    def count(self, kind: NodeType) -> Term:
        return self._intern(INT, "parameter", (), kind.count)

    def item(self, packed: Term, position: int) -> Term:
        assert isinstance(packed.type, TupleType)
        return self.make(packed.type.items[position], "item", packed, detail=position)

    def make(self, kind: Type, op: str, *args: Term, detail: object = None) -> Term:
        """Of several ways to say one thing, this gives one."""
        match op, args:
            case "ne", _:
                return self.test("not", self.test("eq", *args))
            case "ge", (left, right):
                return self.test("le", right, left)
            case "lt", (left, right):
                return self.test("not", self.test("le", right, left))
            case "gt", _:
                return self.test("not", self.test("le", *args))
            case "implies", (premise, conclusion):
                return self.test("or", self.test("not", premise), conclusion)
            case "eq", (Term(op="set" | "list", args=()), other) | (
                other,
                Term(op="set" | "list", args=()),
            ):
                return self.test("le", self.size(other), self.constant(0, INT))
            case "eq", _:
                args = tuple(sorted(args, key=lambda arg: arg.serial))
            case "number", (node,):
                return node
            case "neg", (Term(op="constant", detail=value),):
                return self.constant(-value, INT)
            case "item", (Term(op="tuple", args=parts),) if isinstance(detail, int):
                return parts[detail]
            case "keys", (mapping,) if keys := self._keys(kind, mapping):
                return keys
            case "size", (collection,) if size := self._size(collection):
                return size
        return self._intern(kind, op, args, detail)

    def _keys(self, kind: Type, mapping: Term) -> Term | None:
        if not isinstance(mapping.type, DictType):
            return None
        match mapping.op:
            case "tabulate":
                return mapping.args[0]
            case "constant":
                entries = members(mapping.detail, mapping.type)
                return self.constant(frozenset(key for key, _ in entries), kind)
            case "store" | "without":
                before = self.make(kind, "keys", mapping.args[0])
                change = "insert" if mapping.op == "store" else "discard"
                return self.make(kind, change, before, mapping.args[1])
        return None

    def _size(self, collection: Term) -> Term | None:
        match collection:
            case Term(op="nodes", type=ListType(item=NodeType() as kind)):
                return self.count(kind)
            case Term(op="list", args=elements):
                return self.constant(len(elements), INT)
            case Term(op="map" | "sort" | "reverse" | "store", type=ListType()):
                return self.size(collection.args[0])
            case Term(op="append", args=(front, _)):
                return self.make(INT, "add", self.size(front), self.constant(1, INT))
        return None

    def _loop(self, expr: ir.Binder | ir.Fold, bindings: Bindings, depth: int) -> Term:
        variables = [expr.var, expr.carried] if isinstance(expr, ir.Fold) else [expr.var]

        def body(*values: Term, depth: int = 0) -> Term:
            bound = {var.name: value for var, value in zip(variables, values, strict=True)}
            return self.of(expr.body, {**bindings, **bound}, depth)

        # Named by place, so that the spec's own names for the variables make no difference.
        places = (self._intern(it.type, "bound", (), (depth, k)) for k, it in enumerate(variables))
        operands = [expr.source, expr.start] if isinstance(expr, ir.Fold) else [expr.source]
        args = (*(self.of(it, bindings, depth) for it in operands), body(*places, depth=depth + 1))
        op = "fold" if isinstance(expr, ir.Fold) else expr.op
        return self._intern(expr.type, op, args, None, body)

    def _intern(
        self,
        kind: Type,
        op: str,
        args: tuple[Term, ...],
        detail: object,
        body: Callable[..., Term] | None = None,
    ) -> Term:
        return self._made.setdefault(
            (op, args, detail, kind), Term(op, args, detail, kind, len(self._made), body)
        )
