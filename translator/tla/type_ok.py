"""That a value is of its type, in a form that TLC can decide though the type is infinite."""

from translator.ir.datatypes import (
    DictType,
    ListType,
    MapType,
    OptionalType,
    RecordType,
    SetType,
    TableType,
    TupleType,
    Type,
)
from translator.text.layout import ATOM, WIDTH, Text, beside
from translator.tla.data import OPEN, all_values, string
from translator.tla.expressions import RELATION, junction
from translator.tla.names import Names


def has_type(value: str, kind: Type, names: Names, bound: tuple[str, ...] = ()) -> Text:
    """TLC has no set of the functions on any finite domain, so a dict is gone through."""
    if not any(isinstance(part, DictType) for part in kind.walk()):
        line = f"{value} \\in {all_values(kind, names).text}"
        one_variant_a_line = line.replace(" \\cup [", "\n    \\cup [")
        return Text(line if len(line) <= WIDTH else one_variant_a_line, RELATION)
    match kind:
        case OptionalType(item):
            return junction("\\/", [Text(f"{value} = None"), has_type(value, item, names, bound)])
        case TupleType(items):
            parts = enumerate(items, start=1)
            return junction("/\\", [has_type(f"{value}[{k}]", it, names, bound) for k, it in parts])
        case RecordType(_, variants):
            cases = []
            for variant in variants:
                tag = Text(f"{value}.{names.tag(kind)} = {string(variant.name)}", RELATION)
                fields = [
                    has_type(f"{value}.{names.field(name)}", it, names, bound)
                    for name, it in variant.fields
                ]
                cases.append(junction("/\\", [tag, *fields] if kind.is_union else fields))
            return junction("\\/", cases)
        case SetType(item):
            member = names.local("x", list(bound))
            typed = has_type(member, item, names, (*bound, member))
            return Text(beside(f"\\A {member} \\in {value} : ", typed.text), OPEN)
    assert isinstance(kind, ListType | MapType)
    if isinstance(kind, MapType):
        relation = "=" if isinstance(kind, TableType) else "\\subseteq"
        keys = f"{relation} {all_values(kind.key, names).within(ATOM)}"
    else:
        keys = f"= 1..Len({value})"
    key = names.local("k", list(bound))
    entry = has_type(f"{value}[{key}]", kind.parts()[-1], names, (*bound, key))
    each = Text(beside(f"\\A {key} \\in DOMAIN {value} : ", entry.text), OPEN)
    return junction("/\\", [Text(f"DOMAIN {value} {keys}", RELATION), each])
