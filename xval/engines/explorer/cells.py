"""A spec's variables in the form that `packing` reads."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from translator import ir
from translator.ir.datatypes import OptionalType, TableType, Type
from translator.native.layout import BOX, Layout, is_address, item_type, may_be_loose
from translator.native.runtime.heap import ITEMS, LOOSE
from xval.engines.explorer.packing import NO_FIELD

LONGEST_SPREAD = 16


class CellWords(NamedTuple):
    """The arrays of `packing.Cells`."""

    pools: list[int]
    firsts: list[int]
    blank: list[int]


def cell_words(
    spec: ir.Spec,
    instance: ir.Instance,
    layout: Layout,
    new_pool: Callable[[], int],
    *,
    spreads: bool,
) -> CellWords:
    @cache
    def pool(kind: Type) -> int:
        """A value has one serial number, so fields that can share values share a pool."""
        if isinstance(kind, OptionalType) and kind != BOX:
            return pool(kind.item)
        return new_pool() if is_address(kind) else 0

    values, width = dict(instance.values), len(spec.variables)
    pools, firsts, blank = [NO_FIELD] * width, [0] * width, [0] * width
    for position, kind in enumerate(variable.type for variable in spec.variables):
        count = values[kind.key.count] if isinstance(kind, TableType) else 0
        if spreads and may_be_loose(kind) and 0 < count <= LONGEST_SPREAD:
            firsts[position] = len(pools) + ITEMS
            pools += [NO_FIELD] * ITEMS + [pool(item_type(kind))] * count
            blank += [LOOSE, layout.shape(kind), count] + [0] * count
        else:
            pools[position] = pool(kind)
    return CellWords(pools, firsts, blank)
