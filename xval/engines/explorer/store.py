"""The set of states, as rows that are compared exactly. Low-level Python; one thread at a time."""

from translator.native.lowlevel import WORD, Words, prefetch, rarely, words
from translator.native.runtime.heap import same_words
from translator.native.runtime.memory import (
    Context,
    Vector,
    make_room,
    new_vector,
    push_int,
    release,
)
from xval.engines.explorer.packing import Cells, Packing, first_packing, repack, widen_field

NONE = -1
FIRST_SLOT_BITS = 10
LOW_HALF = 0xFFFFFFFF


class Store:
    """A slot holds the high half of a state's hash, over its number plus one."""

    count: int
    packing: Packing
    rows: Vector
    slots: Vector
    slot_bits: int
    parent: Vector
    via: Vector


def open_store(context: Context, store: Store, cells: Cells) -> None:
    store.packing = first_packing(context, cells)
    store.rows = new_vector(context, WORD)
    store.parent = new_vector(context, WORD)
    store.via = new_vector(context, WORD)
    store.slot_bits = FIRST_SLOT_BITS
    store.slots = new_vector(context, WORD << FIRST_SLOT_BITS)


def row_at(store: Store, state: int) -> Words:
    return words(store.rows.data + state * store.packing.stride * WORD)


def widen_store(context: Context, store: Store, cell: int, code: int) -> None:
    widen_field(context, store.packing, cell, code)
    repack(context, store.packing, store.rows, 0)
    store.packing = store.packing.newer


def first_slot(slot_bits: int, fingerprint: int) -> int:
    return (fingerprint >> 32 & LOW_HALF) >> (32 - slot_bits)


def expect_slot(slots: int, slot_bits: int, fingerprint: int) -> None:
    """In a full table a search often runs on into the next line of the processor's cache."""
    address = slots + first_slot(slot_bits, fingerprint) * WORD
    prefetch(address)
    prefetch(address + 6 * WORD)


def expect_row(store: Store, fingerprint: int) -> None:
    """Fetch the row that `add_row` will most likely compare with."""
    slot = words(store.slots.data)[first_slot(store.slot_bits, fingerprint)]
    known = 0 if (slot ^ fingerprint) >> 32 else (slot & LOW_HALF) - 1
    prefetch(row_at(store, known))


def add_row(
    context: Context, store: Store, row: Words, fingerprint: int, parent: int, via: int
) -> int:
    """The number of the state, new or not."""
    stride = store.packing.stride
    slots = words(store.slots.data)
    slot = first_slot(store.slot_bits, fingerprint)
    while slots[slot]:
        known = (slots[slot] & LOW_HALF) - 1
        is_alike = not (slots[slot] ^ fingerprint) >> 32
        if is_alike and same_words(row_at(store, known), row, stride):
            return known
        slot = (slot + 1) & ((1 << store.slot_bits) - 1)
    store.count += 1
    slots[slot] = fingerprint & ~LOW_HALF | store.count
    copy = make_room(context, store.rows, stride)
    store.rows.size += stride
    for k in range(stride):
        copy[k] = row[k]
    push_int(context, store.parent, parent)
    push_int(context, store.via, via)
    if rarely(4 * store.count > 3 << store.slot_bits):
        double_slots(context, store)
    return store.count - 1


def double_slots(context: Context, store: Store) -> None:
    old = store.slots
    store.slot_bits += 1
    store.slots = new_vector(context, WORD << store.slot_bits)
    slots = words(store.slots.data)
    for k in range(old.capacity // WORD):
        entry = words(old.data)[k]
        if entry:
            slot = first_slot(store.slot_bits, entry)
            while slots[slot]:
                slot = (slot + 1) & ((1 << store.slot_bits) - 1)
            slots[slot] = entry
    release(context, old)
