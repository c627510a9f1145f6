"""Types and constants in Lean."""

from collections.abc import Sequence
from functools import lru_cache

from translator import ir
from translator.ir.datatypes import (
    BOOL,
    INT,
    STR,
    DictType,
    EnumType,
    ListType,
    NodeType,
    OptionalType,
    RecordType,
    SetType,
    TableType,
    TupleType,
    Type,
    Variant,
    node_kinds,
)
from translator.ir.traversal import all_expressions, is_partial
from translator.ir.values import Value, members
from translator.lean.names import Names
from translator.text.layout import ATOM, Text, beside, enclosed, hanging, series

APPLICATION = 90


def apply(head: str, *args: Text) -> Text:
    if not args:
        return Text(head)
    return Text(hanging(head, series([arg.within(ATOM) for arg in args], " ")), APPLICATION)


def listing(items: list[Text]) -> Text:
    return Text(enclosed("[", [item.text for item in items], "]"))


def comment(text: str) -> str:
    """Text that cannot end or nest the comment that holds it."""
    lines = ("".join(c if c.isprintable() else " " for c in line) for line in text.splitlines())
    plain = "\n".join(lines).replace("-/", "- /").replace("/-", "/ -")
    # Right after `/--`, Lean would skip a line that begins with `--`, and with it the `-/`.
    return plain.replace("--", "- -", 1) if plain.lstrip().startswith("--") else plain


def _string(text: str) -> str:
    """With no brace, so that the audit need not take it for an interpolated string."""
    plain = "".join(c if c.isprintable() and c not in '"\\{' else _escape(c) for c in text)
    return f'"{plain}"'


def _escape(character: str) -> str:
    return f"\\u{ord(character):04x}" if ord(character) <= 0xFFFF else character


def default_variant(kind: RecordType) -> Variant:
    return min(kind.variants, key=lambda variant: len(_kinds_for_fields(variant)))


def _kinds_for_fields(variant: Variant) -> set[NodeType]:
    return kinds_for_default(TupleType(tuple(kind for _, kind in variant.fields)))


def kinds_for_default(kind: Type) -> set[NodeType]:
    """The kinds of node that must have a member for this type to have a default value."""
    match kind:
        case NodeType():
            return {kind}
        case TableType(value=value):
            return kinds_for_default(value)
        case TupleType(items):
            return set().union(*map(kinds_for_default, items))
        case RecordType():
            return _kinds_for_fields(default_variant(kind))
    return set()


@lru_cache(maxsize=16)
def nonempty_kinds(spec: ir.Spec) -> Sequence[NodeType]:
    """Where Python could raise, Lean needs some value to return; for a node, one must exist."""
    needed: set[NodeType] = set()
    for expr in all_expressions(spec):
        if isinstance(expr, ir.Op) and (expr.op == "unwrap" or is_partial(expr)):
            needed |= kinds_for_default(expr.type)
    return sorted(needed, key=str)


def ranks_nodes(spec: ir.Spec) -> bool:
    """Whether it takes the least or greatest of some nodes."""
    extremes = ("min", "max", "least", "greatest")
    return any(
        isinstance(expr, ir.Op) and expr.op in extremes and isinstance(expr.type, NodeType)
        for expr in all_expressions(spec)
    )


class Data:
    """`prefix` is what comes before the name of a number of nodes."""

    def __init__(self, names: Names, prefix: str = "p.") -> None:
        self.names = names
        self.prefix = prefix

    def count(self, kind: NodeType) -> Text:
        return Text(self.prefix + self.names.parameter(kind.count))

    def type(self, kind: Type) -> Text:
        """On one line, as Lean would take a second for the next field of a structure."""
        text, binding = self._type(kind)
        return Text(" ".join(text.split()), binding)

    def _type(self, kind: Type) -> Text:
        match kind:
            case NodeType():
                return apply("Fin", self.count(kind))
            case EnumType() | RecordType():
                return apply(self.names.type(kind), *map(self.count, node_kinds(kind)))
            case TupleType(items):
                return Text(" × ".join(self.type(it).within(APPLICATION) for it in items), 35)
            case TableType(key, value):
                return apply("Table", self.count(key), self.type(value))
            case OptionalType() | SetType() | ListType() | DictType():
                head = {
                    OptionalType: "Option",
                    SetType: "FinSet",
                    ListType: "List",
                    DictType: "Dict",
                }
                return apply(head[type(kind)], *map(self.type, kind.parts()))
        return Text({BOOL: "Bool", INT: "Int", STR: "String"}[kind])  # type: ignore[index]

    def constructor(self, kind: RecordType, cls: object) -> str:
        variant = next(it for it in kind.variants if it.cls is cls)
        name = self.names.member(kind, variant.name, "variant") if kind.is_union else "mk"
        return f"{self.names.type(kind)}.{name}"

    def constant(self, value: Value, kind: Type) -> Text:
        """For a place where Lean knows the type."""
        match kind:
            case OptionalType(item):
                return Text("none") if value is None else apply("some", self.constant(value, item))
            case EnumType():
                return Text(f"{self.names.type(kind)}.{self.names.member(kind, value.name)}")
            case RecordType():
                fields = kind.variant(type(value)).fields
                args = (self.constant(getattr(value, name), it) for name, it in fields)
                return apply(self.constructor(kind, type(value)), *args)
            case TupleType(items):
                parts = map(self.constant, value, items)
                return Text(enclosed("(", [part.text for part in parts], ")"))
            case ListType(item):
                return listing([self.constant(it, item) for it in value])
            case TableType(_, item):
                return Text(beside("⟨", self.constant(value, ListType(item)).text, ", rfl⟩"))
            case SetType() | DictType() if not value:
                return Text("∅")
            case SetType(item):
                return apply("FinSet.of", self.constant(members(value, kind), ListType(item)))
            case DictType():
                entries = ListType(TupleType(kind.parts()))
                return apply("Dict.ofList", self.constant(members(value, kind), entries))
        if kind in (BOOL, STR):
            return Text(_string(value) if kind == STR else str(value).lower())
        return Text(str(value), 75 if value < 0 else ATOM)
