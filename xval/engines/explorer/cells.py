"""A spec's variables in the form that `packing` reads."""

from collections.abc import Callable, Collection
from functools import cache
from typing import NamedTuple

from translator import ir
from translator.ir.datatypes import EnumType, NodeType, OptionalType, TableType, Type
from translator.native.layout import BOX, Layout, is_address, item_type, may_be_loose
from translator.native.runtime.heap import ITEMS, LOOSE

LONGEST_SPREAD = 16


class CellWords(NamedTuple):
    """The arrays of `packing.Cells`."""

    bits: list[int]
    pools: list[int]
    firsts: list[int]
    blank: list[int]


def tables_to_spread(
    spec: ir.Spec, instance: ir.Instance, layout: Layout, *, reduces: bool
) -> set[str]:
    """A reduced state is compared cell by cell, so tables of plain values then cost more spread."""
    values = dict(instance.values)
    return {
        it.name
        for it in spec.variables
        if isinstance(it.type, TableType) and it.name in layout.spread
        if 0 < values[it.type.key.count] <= LONGEST_SPREAD
        if may_be_loose(it.type) or not reduces
    }


def cell_words(
    spec: ir.Spec,
    instance: ir.Instance,
    layout: Layout,
    new_pool: Callable[[], int],
    spread: Collection[str],
) -> CellWords:
    @cache
    def pool(kind: Type) -> int:
        """A value has one serial number, so fields that can share values share a pool."""
        if isinstance(kind, OptionalType) and kind != BOX:
            return pool(kind.item)
        return new_pool() if is_address(kind) else 0

    def largest(kind: Type) -> int:
        """Of the numbers that its field has room for at first."""
        match kind:
            case NodeType(_, count):
                return int(values[count]) - 1
            case EnumType(cls):
                return len(cls) - 1
            case OptionalType(item):
                return largest(item) + 1
        return 1

    values = dict(instance.values)
    kinds: list[Type | None] = [None if it.name in spread else it.type for it in spec.variables]
    firsts, blank = [], [0] * len(kinds)
    for position, variable in enumerate(spec.variables):
        if variable.name in spread and isinstance(table := variable.type, TableType):
            count = values[table.key.count]
            firsts.append(len(kinds) + ITEMS)
            kinds += [None] * ITEMS + [item_type(table)] * count
            blank += [LOOSE, layout.shape(table), count] + [0] * count
        else:
            firsts.append(position + 1)
    bits = [max(largest(it), 1).bit_length() if it else 0 for it in kinds]
    return CellWords(bits, [pool(it) if it else 0 for it in kinds], firsts, blank)
