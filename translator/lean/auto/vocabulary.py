"""The operations on a spec's values, as terms. Each is named as the Lean library spells it."""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce

from translator import ir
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
    TupleType,
    Type,
    Variant,
    node_kinds,
)
from translator.ir.values import Value, members
from translator.lean.auto.terms import (
    AFTER,
    PROP,
    STATE,
    Role,
    Term,
    equal,
    function,
    leaf,
    negation,
    notation,
    numeral,
    subterms,
)
from translator.lean.data import APPLICATION, Data, default_variant, kinds_for_default
from translator.text.layout import ATOM

YES = leaf("true", BOOL, Role.CONSTRUCTOR)
NO = leaf("false", BOOL, Role.CONSTRUCTOR)
_PARTIAL = ("get!", "Py.get", "least", "greatest", "Dict.get")
"""Operations that Lean can state only if their result's type has a default value."""

_INFIX = {
    "+": (65, 65, 66),
    "-": (65, 65, 66),
    "*": (70, 70, 71),
    "/": (70, 70, 71),
    "%": (70, 70, 71),
    "∪": (65, 65, 66),
    "∩": (70, 70, 71),
    "\\": (70, 71, 71),
    "++": (65, 65, 66),
}
_METHODS = (
    *("add", "discard", "size", "powerset", "least", "greatest", "toList"),
    *("get", "set", "keys", "without", "get!", "reverse", "Nodup"),
)
_OWN = ("number", "Same", "position", "InOrder")


def element(kind: Type) -> Type:
    assert isinstance(kind, SetType | ListType | OptionalType)
    return kind.item


def has_lawful_order(kind: Type) -> bool:
    """Whether Lean knows that its order is one. A derived order comes with no such proof."""
    return kind in (INT, STR, BOOL) or isinstance(kind, NodeType)


def halves(kind: TupleType) -> tuple[Type, Type]:
    """Lean's tuples are pairs, nested to the right."""
    first, *rest = kind.items
    return first, rest[0] if len(rest) == 1 else TupleType(tuple(rest))


def _result(name: str, args: Sequence[Term]) -> Type:
    first = args[0].type
    match name:
        case "size" | "Py.len" | "number" | "position":
            return INT
        case "Same" | "Nodup" | "InOrder":
            return PROP
        case "least" | "greatest" | "get!" | "Py.get":
            return element(first)
        case "get" | "keys":
            assert isinstance(first, MapType)
            return first.value if name == "get" else SetType(first.key)
        case "powerset":
            return SetType(first)
        case "toList":
            return ListType(element(first))
        case "FinSet.of":
            return SetType(element(first))
        case "Py.range":
            return ListType(INT)
    return first


def operation(name: str, *args: Term) -> Term:
    match name:
        case "=":
            return equal(*args)
        case "≠":
            return negation(equal(*args))
        case "∉":
            return negation(operation("∈", *args))
        case "∈":
            return notation(name, "{1} ∈ {0}", PROP, args[::-1], (50, 51, 51))
        case "≤" | "<":
            return notation(name, f"{{0}} {name} {{1}}", PROP, args, (50, 51, 51), Role.ARITHMETIC)
        case "neg":
            return notation(name, "-{0}", INT, args, (75, ATOM), Role.ARITHMETIC)
        case "::":
            return notation(name, "{0} :: {1}", args[1].type, args, (67, 68, 67))
        case "some":
            return function("Option.some", name, OptionalType(args[0].type), args, Role.CONSTRUCTOR)
    result = _result(name, args)
    if name in _INFIX:
        is_linear = result == INT and name != "*"
        role = Role.ARITHMETIC if is_linear else Role.FUNCTION
        return notation(name, f"{{0}} {name} {{1}}", result, args, _INFIX[name], role)
    if name not in _METHODS:
        return function(name, f"Auto.{name}" if name in _OWN else name, result, args)
    template = " ".join([f"{{0}}.{name}", *(f"{{{k}}}" for k in range(1, len(args)))])
    levels = (APPLICATION if args[1:] else ATOM, *(ATOM for _ in args))
    is_partial = name == "get" and isinstance(args[0].type, DictType)
    return notation("Dict.get" if is_partial else name, template, result, args, levels)


def pair(kind: TupleType, items: Sequence[Term]) -> Term:
    """A tuple, from all its items or from its two halves."""
    rest = halves(kind)[1]
    second = pair(rest, items[1:]) if isinstance(rest, TupleType) and items[2:] else items[1]
    return notation(
        "Prod.mk", "({0}, {1})", kind, (items[0], second), (ATOM, 1, 1), Role.CONSTRUCTOR
    )


def half(packed: Term, position: int) -> Term:
    assert isinstance(packed.type, TupleType)
    name, result = str(position + 1), halves(packed.type)[position]
    return notation(f".{name}", f"{{0}}.{name}", result, (packed,), (ATOM, ATOM))


def item(packed: Term, position: int) -> Term:
    assert isinstance(packed.type, TupleType)
    is_pair = len(packed.type.items) == 2
    index = min(position, 1)
    part = packed.args[index] if packed.role is Role.CONSTRUCTOR else half(packed, index)
    return part if is_pair or position == 0 else item(part, position - 1)


class Vocabulary:
    """The terms whose text has a spec's own names in it."""

    def __init__(self, spec: ir.Spec, data: Data) -> None:
        self.data = data
        self.names = data.names
        self.kinds = [parameter.counts for parameter in spec.parameters if parameter.counts]

    def annotation(self, kind: Type) -> str:
        return "State p" if kind == STATE else self.data.type(kind).text

    def variable(self, name: str, kind: Type) -> Term:
        return leaf(name, kind, Role.VARIABLE, self.annotation(kind))

    def local(self, name: str, kind: Type) -> Term:
        """A value that a theorem or a step of its proof has named."""
        return leaf(name, kind, Role.FUNCTION, self.annotation(kind))

    def parameter(self, name: str, kind: Type) -> Term:
        text = f"p.{self.names.parameter(name)}"
        return leaf(f"({text} : Int)" if self.names.is_count(name) else text, kind)

    def count(self, kind: NodeType) -> Term:
        return self.parameter(kind.count, INT)

    def nodes(self, kind: NodeType) -> Term:
        head = f"List.finRange {self.data.count(kind).text}"
        return function("List.finRange", head, ListType(kind), ())

    def state_variable(self, variable: ir.Field, state: Term) -> Term:
        template = f"{{0}}.{self.names.member('State', variable.name)}"
        return notation(f"State.{variable.name}", template, variable.type, (state,), (ATOM, ATOM))

    def empty(self, kind: Type) -> Term:
        """The empty set, dict or list, or `None`."""
        if isinstance(kind, OptionalType):
            return function("none", f"(none : {self.annotation(kind)})", kind, (), Role.CONSTRUCTOR)
        name = "[]" if isinstance(kind, ListType) else "∅"
        return notation(name, f"({name} : {self.annotation(kind)})", kind, (), (ATOM,))

    def listing(self, kind: Type, items: Sequence[Term]) -> Term:
        """A list or set with these items."""
        if not items:
            return self.empty(kind)
        nil = self.empty(ListType(element(kind)))
        chain = reduce(lambda rest, first: operation("::", first, rest), reversed(items), nil)
        return operation("FinSet.of", chain) if isinstance(kind, SetType) else chain

    def record(self, kind: RecordType, variant: Variant, fields: Sequence[Term]) -> Term:
        name = self.data.constructor(kind, variant.cls)
        counts = [self.data.count(node).text for node in node_kinds(kind)]
        head = " ".join([f"@{name}", *counts]) if counts else name
        return function(name, head, kind, fields, Role.CONSTRUCTOR)

    def accessor(self, record: Term, name: str) -> Term:
        kind = record.type
        assert isinstance(kind, RecordType)
        template = f"{{0}}.{self.names.member(kind, name)}"
        return notation(f".{name}", template, kind.fields[name], (record,), (ATOM, ATOM))

    def tester(self, record: Term, variant: Variant) -> Term:
        template = f"{{0}}.{self.names.member(record.type, f'is{variant.name}', 'test')}"
        return notation(f"is {variant.name}", template, BOOL, (record,), (ATOM, ATOM))

    def constant(self, value: Value, kind: Type) -> Term:
        match kind:
            case OptionalType(inner) if value is not None:
                return operation("some", self.constant(value, inner))
            case RecordType():
                variant = kind.variant(type(value))
                fields = [self.constant(getattr(value, name), of) for name, of in variant.fields]
                return self.record(kind, variant, fields)
            case TupleType(items):
                return pair(kind, list(map(self.constant, value, items)))
            case ListType(inner):
                return self.listing(kind, [self.constant(part, inner) for part in value])
            case SetType(inner):
                return self.listing(kind, [self.constant(it, inner) for it in members(value, kind)])
            case DictType(key, inner):
                result = self.empty(kind)
                for name, entry in members(value, kind):
                    stored = self.constant(name, key), self.constant(entry, inner)
                    result = operation("set", result, *stored)
                return result
            case OptionalType():
                return self.empty(kind)
        if kind == INT:
            return numeral(value)
        text = self.data.constant(value, kind).text
        if kind in (BOOL, STR) or isinstance(kind, EnumType):
            return leaf(text, kind, Role.CONSTRUCTOR)
        return leaf(f"({text} : {self.annotation(kind)})", kind)

    def example(self, kind: Type, nodes: Mapping[NodeType, Term]) -> Term:
        """Some value of the type, given a node of each kind that it needs."""
        match kind:
            case NodeType():
                return nodes[kind]
            case _ if kind == STATE:
                return AFTER
            case EnumType():
                return self.constant(next(iter(kind.cls)), kind)
            case RecordType():
                variant = default_variant(kind)
                fields = [self.example(of, nodes) for _, of in variant.fields]
                return self.record(kind, variant, fields)
            case TupleType(items):
                return pair(kind, [self.example(of, nodes) for of in items])
            case OptionalType() | SetType() | ListType() | DictType():
                return self.empty(kind)
            case MapType(value=value):
                entry = self.example(value, nodes).lean.text
                return leaf(f"(Table.of fun _ => {entry} : {self.annotation(kind)})", kind)
        defaults: dict[Type, Value] = {INT: 0, BOOL: False, STR: ""}
        return self.constant(defaults[kind], kind)

    def needs(self, formulas: Iterable[Term]) -> frozenset[NodeType]:
        """The kinds that must have a node for Lean to state these."""
        partial = (term.type for term in subterms(formulas) if _is_partial(term))
        return frozenset[NodeType]().union(*map(kinds_for_default, partial))


def _is_partial(term: Term) -> bool:
    owner = term.args[0].type if term.name.startswith(".") else None
    if isinstance(owner, RecordType):
        return any(term.name[1:] not in dict(variant.fields) for variant in owner.variants)
    return term.name in _PARTIAL
