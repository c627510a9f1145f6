"""Reading back the canonical encoding of Xval/Encode.lean, once it is parsed as JSON."""

from typing import Any

from translator.ir.datatypes import (
    BOOL,
    STR,
    DictType,
    EnumType,
    ListType,
    OptionalType,
    RecordType,
    SetType,
    TableType,
    TupleType,
    Type,
)
from translator.ir.values import Value


def decode(data: Any, kind: Type) -> Value:
    match kind:
        case OptionalType(item):
            return decode(data[0], item) if data else None
        case EnumType(cls):
            return list(cls)[data[0]]
        case RecordType(_, variants):
            variant = variants[data[0]]
            fields = zip(variant.fields, data[1:], strict=True)
            return variant.cls(**{name: decode(it, of) for (name, of), it in fields})
        case TupleType((first, *rest)):
            if len(rest) == 1:
                return decode(data[0], first), decode(data[1], rest[0])
            return decode(data[0], first), *decode(data[1], TupleType(tuple(rest)))
        case ListType(item) | TableType(_, item):
            return tuple(decode(it, item) for it in data)
        case SetType(item):
            return frozenset(decode(it, item) for it in data)
        case DictType():
            return frozenset(decode(it, TupleType(kind.parts())) for it in data)
    return bool(data) if kind == BOOL else "".join(map(chr, data)) if kind == STR else data
