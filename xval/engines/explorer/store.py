"""The set of states, as rows that are compared exactly. Low-level Python; one thread at a time."""

from translator.native.lowlevel import WORD, Words, rarely, words
from translator.native.runtime.heap import same_words
from translator.native.runtime.memory import Context, Vector, make_room, new_vector, push_int
from xval.engines.explorer.packing import (
    Cells,
    Packing,
    first_packing,
    move_field,
    repack,
    widen_field,
)
from xval.engines.explorer.slots import LOW_HALF, doubled, first_slot

NONE = -1
FIRST_SLOT_BITS = 10
STALE_READ_COST = 8
"""Reading one stale row takes about as long as rewriting this many."""


class Store:
    """The first `stale` rows may be of packings as old as `oldest`, which have the same stride.

    Few old rows are ever read again, so a wider field leaves them as they are, until reading them
    has cost as much as rewriting them would.
    """

    threads: int
    count: int
    packing: Packing
    first_packing: Packing
    oldest: Packing
    stale: int
    stale_reads: int
    spare: Vector
    rows: Vector
    slots: Vector
    slot_bits: int
    parent: Vector


def open_store(context: Context, store: Store, cells: Cells) -> None:
    store.packing = first_packing(context, cells)
    store.first_packing = store.packing
    store.oldest = store.packing
    store.spare = new_vector(context, WORD)
    store.rows = new_vector(context, WORD)
    store.parent = new_vector(context, WORD)
    store.slot_bits = FIRST_SLOT_BITS
    store.slots = new_vector(context, WORD << FIRST_SLOT_BITS)


def row_at(store: Store, state: int) -> Words:
    return words(store.rows.data + state * store.packing.stride * WORD)


def widen_store(context: Context, store: Store, cell: int, number: int) -> None:
    widen_field(context, store.packing, cell, number)
    store.packing.stored = store.count
    if store.packing.newer.stride > store.packing.stride:
        rewrite_rows(store)
        repack(context, store.packing, store.rows, 0)
        store.oldest = store.packing.newer
    else:
        store.stale = store.count
    store.packing = store.packing.newer


def update_rows(store: Store, rows: int, first: int, count: int) -> None:
    """Bring the rows of the states from `first` on, or copies of them, to the newest packing."""
    packing = store.oldest
    while first < store.stale and packing != store.packing:
        move_field(packing, rows, packing.stride, min(count, packing.stored - first))
        packing = packing.newer


def rewrite_rows(store: Store) -> None:
    update_rows(store, store.rows.data, 0, store.count)
    store.oldest = store.packing
    store.stale = 0
    store.stale_reads = 0


def copy_rows(context: Context, store: Store, first: int, count: int, copies: Vector) -> Words:
    """In the store's newest packing."""
    size = count * store.packing.stride
    copies.size = 0
    rows = make_room(context, copies, size)
    copies.size = size
    stored = row_at(store, first)
    for k in range(size):
        rows[k] = stored[k]
    update_rows(store, copies.data, first, count)
    return rows


def current_row(context: Context, store: Store, state: int) -> Words:
    """Good until the next call."""
    if not rarely(state < store.stale):
        return row_at(store, state)
    store.stale_reads += 1
    if STALE_READ_COST * store.stale_reads > store.stale:
        rewrite_rows(store)
    return copy_rows(context, store, state, 1, store.spare)


def add_row(context: Context, store: Store, row: Words, fingerprint: int, parent: int) -> int:
    """The number of the state, new or not."""
    stride = store.packing.stride
    slots = words(store.slots.data)
    slot = first_slot(store.slot_bits, fingerprint)
    while slots[slot]:
        known = (slots[slot] & LOW_HALF) - 1
        is_alike = not (slots[slot] ^ fingerprint) >> 32
        if is_alike and same_words(current_row(context, store, known), row, stride):
            return known
        slot = (slot + 1) & ((1 << store.slot_bits) - 1)
    store.count += 1
    slots[slot] = fingerprint & ~LOW_HALF | store.count
    copy = make_room(context, store.rows, stride)
    store.rows.size += stride
    for k in range(stride):
        copy[k] = row[k]
    push_int(context, store.parent, parent)
    if rarely(4 * store.count > 3 << store.slot_bits):
        store.slot_bits += 1
        store.slots = doubled(context, store.slots, store.slot_bits, store.threads)
    return store.count - 1
