"""How a value of each type is one word.

An int or node is itself, a bool 0 or 1, an enum member its position, a string its rank among the
instance's strings. Anything compound is the address of its items in the heap: a union starts
with its variant's position, and a dict is a set of pairs. None is 0; otherwise an optional is
its item's address, or its item plus one, or for an int the address of a box.
"""

import itertools
from collections.abc import Hashable, Sequence

from translator import ir
from translator.ir.datatypes import (
    INT,
    DictType,
    EnumType,
    ListType,
    NodeType,
    OptionalType,
    RecordType,
    Scalar,
    SetType,
    TableType,
    TupleType,
    Type,
)
from translator.native.tables import used_whole

BOX = OptionalType(INT)


def is_address(kind: Type) -> bool:
    if isinstance(kind, OptionalType):
        return kind == BOX or is_address(kind.item)
    return not isinstance(kind, Scalar | NodeType | EnumType)


def may_be_loose(kind: Type) -> bool:
    """A table of compound values takes too many forms for each to be worth a place in the heap."""
    return isinstance(kind, TableType) and is_address(item_type(kind))


def item_type(kind: Type) -> Type:
    """Of a set, list, table or dict, as it lies in the heap."""
    return TupleType(kind.parts()) if isinstance(kind, DictType) else kind.parts()[-1]


def part_types(kind: Type, variant: int = 0) -> Sequence[Type]:
    """The types of the items of a compound value; for a collection, its one type of item."""
    match kind:
        case RecordType(_, variants):
            fields = [it for _, it in variants[variant].fields]
            return [INT, *fields] if kind.is_union else fields
        case SetType() | ListType() | TableType() | DictType():
            return [item_type(kind)]
    return kind.parts()


class Layout:
    """The numbers that compiled code and its caller agree on. Entries are only ever added."""

    def __init__(self, spec: ir.Spec) -> None:
        self.positions = {variable.name: k for k, variable in enumerate(spec.variables)}
        tables = {it.name: it.type for it in spec.variables if isinstance(it.type, TableType)}
        whole = used_whole(spec.actions)
        self.spread = {name for name in tables if may_be_loose(tables[name]) or name not in whole}
        """The variables that a search may keep loose, and whose changes are listed by item."""
        self.shapes: list[int] = []
        self.constants: dict[ir.Expr, int] = {}
        self.names: dict[str, int] = {}
        self.sites = itertools.count(1)
        """Numbers for the expressions whose results are remembered."""
        self._shape_numbers: dict[Hashable, int] = {}

    def shape(self, kind: Type, variant: int = 0) -> int:
        return self._shape((kind, variant), part_types(kind, variant))

    @property
    def label_shape(self) -> int:
        """A label is a name's number and then arguments. Labels are never put in order."""
        return self._shape("label", ())

    def name(self, name: str) -> int:
        return self.names.setdefault(name, len(self.names))

    def constant(self, expr: ir.Expr) -> int:
        """The place of a literal, parameter or list of nodes, which each instance fills."""
        return self.constants.setdefault(expr, len(self.constants))

    def _shape(self, key: Hashable, parts: Sequence[Type]) -> int:
        if key not in self._shape_numbers:
            flags = [int(is_address(it)) for it in parts] or [0]
            self._shape_numbers[key] = len(self.shapes)
            self.shapes += [len(flags), *flags]
        return self._shape_numbers[key]
