"""Values in TLA+, and back from what TLC prints.

Lists and tuples are sequences, dicts are functions, dataclasses are records, enum members are
their names as strings, and None is a model value, which TLC can compare with anything.
"""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote, unquote

from translator.ir.datatypes import (
    BOOL,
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
from translator.ir.values import Value, members
from translator.text.layout import ATOM, Text, beside, enclosed, series
from translator.tla.names import Names

OPEN = 0
"""Text that runs as far right as it can, such as a quantifier or a list of bullets."""


def string(text: str) -> str:
    """Percent-encoded, since TLA+ strings hold little beyond ASCII letters."""
    return f'"{quote(text, safe=" ,:;!?", errors="surrogatepass")}"'


def comment(text: str) -> str:
    lines = (line.encode("ascii", "backslashreplace").decode() for line in text.splitlines())
    plain = ("".join(c if c.isprintable() else " " for c in line) for line in lines)
    return "\n".join(plain).replace("(*", "( *").replace("*)", "* )")


def sequence(items: Sequence[str]) -> Text:
    return Text(enclosed("<<", items, ">>"))


def record(kind: RecordType, cls: Any, values: Sequence[str], names: Names) -> Text:
    variant = kind.variant(cls)
    pairs = zip(variant.fields, values, strict=True)
    fields = [beside(f"{names.field(name)} |-> ", value) for (name, _), value in pairs]
    if kind.is_union or not fields:
        fields.insert(0, f"{names.tag(kind)} |-> {string(variant.name)}")
    return Text(enclosed("[", fields, "]"))


def constant(value: Value, kind: Type, names: Names) -> Text:
    def text(part: Value, of: Type) -> str:
        return constant(part, of, names).text

    match kind:
        case OptionalType(item):
            return Text("None") if value is None else constant(value, item, names)
        case EnumType():
            return Text(string(value.name))
        case RecordType():
            fields = kind.variant(type(value)).fields
            return record(
                kind, type(value), [text(getattr(value, f), it) for f, it in fields], names
            )
        case TupleType(items):
            return sequence(list(map(text, value, items)))
        case ListType(item):
            return sequence([text(it, item) for it in value])
        case SetType(item):
            return Text(enclosed("{", [text(it, item) for it in members(value, kind)], "}"))
        case MapType() if not value:
            return Text("<<>>")
        case MapType(key, item):
            sides = (
                (constant(k, key, names), constant(v, item, names)) for k, v in members(value, kind)
            )
            entries = [beside(k.within(ATOM), " :> ", v.within(ATOM)) for k, v in sides]
            return Text(beside("(", series(entries, " @@ "), ")"))
    if kind in (BOOL, STR):
        return Text(string(value) if kind == STR else str(value).upper())
    return Text(str(value), OPEN if value < 0 else ATOM)


def all_values(kind: Type, names: Names) -> Text:
    """The set of all values of a type that has no `DictType` in it."""

    def of(part: Type) -> str:
        return all_values(part, names).within(ATOM)

    match kind:
        case NodeType():
            return Text(names.kind(kind))
        case EnumType(cls):
            return constant(frozenset(cls), SetType(kind), names)
        case OptionalType(item):
            return Text(f"{of(item)} \\cup {{None}}", OPEN)
        case SetType(item):
            return Text(f"SUBSET {of(item)}", OPEN)
        case ListType(item):
            return Text(f"Seq({all_values(item, names).text})")
        case TableType(key, item):
            return Text(f"[{of(key)} -> {all_values(item, names).text}]")
        case TupleType(items):
            return Text(" \\X ".join(map(of, items)), OPEN)
        case RecordType(_, variants):
            sets = []
            for variant in variants:
                fields = [f"{names.field(name)} : {of(it)}" for name, it in variant.fields]
                if kind.is_union or not fields:
                    fields.insert(0, f"{names.tag(kind)} : {{{string(variant.name)}}}")
                sets.append(f"[{', '.join(fields)}]")
            return Text(" \\cup ".join(sets), OPEN if len(sets) > 1 else ATOM)
    return Text("BOOLEAN" if kind == BOOL else "STRING" if kind == STR else "Int")


def decode(value: Any, kind: Type, names: Names) -> Value:
    """From a parsed TLC value: a function is a mapping, or a tuple if its domain is 1..n."""
    match kind:
        case OptionalType(item):
            return None if getattr(value, "name", "") == "None" else decode(value, item, names)
        case EnumType(cls):
            return cls[unquote(value)]
        case RecordType(_, variants):
            tag = unquote(value[names.tag(kind)]) if kind.is_union else variants[0].name
            variant = next(it for it in variants if it.name == tag)
            fields = {f: decode(value[names.field(f)], it, names) for f, it in variant.fields}
            return variant.cls(**fields)
        case SetType(item):
            return frozenset(decode(it, item, names) for it in value)
        case TupleType() | ListType() | MapType():
            return _decode_function(value, kind, names)
    return unquote(value, errors="surrogatepass") if kind == STR else value


def _decode_function(value: Any, kind: Type, names: Names) -> Value:
    entries = value if isinstance(value, Mapping) else dict(enumerate(value, start=1))
    if isinstance(kind, DictType):
        pairs = entries.items()
        return frozenset(
            (decode(k, kind.key, names), decode(v, kind.value, names)) for k, v in pairs
        )
    first = 0 if isinstance(kind, TableType) else 1
    kinds = kind.items if isinstance(kind, TupleType) else [kind.parts()[-1]] * len(entries)
    return tuple(decode(entries[k], it, names) for k, it in enumerate(kinds, start=first))
