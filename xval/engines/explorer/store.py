"""The set of states, packed and compared exactly. Low-level Python; one thread uses it at a time.

A row holds a code for each variable: a number as it is, a compound value by its place in the pool
of its type. A code that does not fit makes its field wider in every row.
"""

from typing import cast

from translator.native.lowlevel import WORD, Words, prefetch, words
from translator.native.runtime.heap import SERIAL, same_words
from translator.native.runtime.memory import (
    Context,
    Vector,
    make_room,
    new_vector,
    push,
    push_int,
    release,
)

NONE = -1
FIRST_BITS = 4
FIRST_SLOT_BITS = 10
LOW_HALF = 0xFFFFFFFF


class Field:
    word: int
    shift: int
    bits: int
    mask: int
    pool: Vector


FIELD_WORDS = 5


class Store:
    """A slot holds the high half of a state's hash, over its number plus one."""

    width: int
    stride: int
    count: int
    fields: int
    spare_fields: int
    rows: Vector
    slots: Vector
    slot_bits: int
    slot_data: int
    parent: Vector
    via: Vector


def new_pool(context: Context) -> Vector:
    """Its first value is 0, which stands for None."""
    pool = new_vector(context, WORD)
    pool.size = 1
    return pool


def serial_in(context: Context, pool: Vector, value: int) -> int:
    if value and not words(value)[SERIAL]:
        words(value)[SERIAL] = pool.size
        push(context, pool, value)
    return words(value)[SERIAL] if value else 0


def field_at(fields: int, variable: int) -> Field:
    return cast(Field, fields + variable * FIELD_WORDS * WORD)


def row_at(store: Store, state: int) -> Words:
    return words(store.rows.data + state * store.stride * WORD)


def open_store(context: Context, store: Store, width: int, pools: Words) -> None:
    store.width = width
    store.fields = new_vector(context, (width + 1) * FIELD_WORDS * WORD).data
    store.spare_fields = new_vector(context, (width + 1) * FIELD_WORDS * WORD).data
    for variable in range(width):
        field = field_at(store.fields, variable)
        field.bits = FIRST_BITS
        field.pool = cast(Vector, pools[variable])
    lay_out(store)
    store.rows = new_vector(context, WORD)
    store.parent = new_vector(context, WORD)
    store.via = new_vector(context, WORD)
    store.slot_bits = FIRST_SLOT_BITS
    store.slots = new_vector(context, WORD << FIRST_SLOT_BITS)
    store.slot_data = store.slots.data


def lay_out(store: Store) -> None:
    """Widths are powers of two, so with the widest first no field crosses a word."""
    used = 0
    bits = 64
    while bits >= FIRST_BITS:
        for variable in range(store.width):
            field = field_at(store.fields, variable)
            if field.bits == bits:
                field.word = used // 64
                field.shift = used % 64
                field.mask = -1 if bits == 64 else (1 << bits) - 1
                used += bits
        bits //= 2
    store.stride = max(1, (used + 63) // 64)


def code_in(row: Words, field: Field) -> int:
    return row[field.word] >> field.shift & field.mask


def widen(context: Context, store: Store, field: Field) -> None:
    old_stride = store.stride
    for k in range(store.width * FIELD_WORDS):
        words(store.spare_fields)[k] = words(store.fields)[k]
    field.bits *= 2
    lay_out(store)
    store.rows.size = store.count * store.stride
    old = make_room(context, store.rows, store.stride)
    for back in range(store.count):
        state = store.count - 1 - back
        row = row_at(store, state)
        for k in range(old_stride):
            old[k] = words(store.rows.data)[state * old_stride + k]
        for k in range(store.stride):
            row[k] = 0
        for variable in range(store.width):
            moved = field_at(store.fields, variable)
            row[moved.word] |= code_in(old, field_at(store.spare_fields, variable)) << moved.shift


def unpack(store: Store, state: int, variables: Words) -> None:
    row = row_at(store, state)
    for variable in range(store.width):
        field = field_at(store.fields, variable)
        code = code_in(row, field)
        if field.pool:
            variables[variable] = words(field.pool.data)[code]
        else:
            variables[variable] = (code >> 1 & ~(1 << 63)) ^ -(code & 1)


def draft(context: Context, store: Store, parent: int, changes: Words, count: int) -> bool:
    """Write the row after the last: the parent's, with `count` pairs of variable and value.

    Gives False if a field had to be widened instead.
    """
    row = make_room(context, store.rows, store.stride)
    for k in range(store.stride):
        row[k] = 0 if parent == NONE else row_at(store, parent)[k]
    for change in range(count):
        field = field_at(store.fields, changes[2 * change])
        value = changes[2 * change + 1]
        code = serial_in(context, field.pool, value) if field.pool else value << 1 ^ value >> 63
        if code & ~field.mask:
            widen(context, store, field)
            return False
        row[field.word] = row[field.word] & ~(field.mask << field.shift) | code << field.shift
    return True


def first_slot(store: Store, fingerprint: int) -> int:
    return (fingerprint >> 32 & LOW_HALF) >> (32 - store.slot_bits)


def expect_slot(store: Store, fingerprint: int) -> None:
    """In a full table a search often runs on into the next line of the processor's cache."""
    address = store.slot_data + first_slot(store, fingerprint) * WORD
    prefetch(address)
    prefetch(address + 6 * WORD)


def expect_row(store: Store, fingerprint: int) -> None:
    """Fetch the row that `add_draft` will most likely compare with."""
    slot = words(store.slot_data)[first_slot(store, fingerprint)]
    known = 0 if (slot ^ fingerprint) >> 32 else (slot & LOW_HALF) - 1
    prefetch(row_at(store, known))


def add_draft(context: Context, store: Store, fingerprint: int, parent: int, via: int) -> int:
    """The number of the drafted state, new or not."""
    row = row_at(store, store.count)
    slots = words(store.slot_data)
    slot = first_slot(store, fingerprint)
    while slots[slot]:
        known = (slots[slot] & LOW_HALF) - 1
        is_alike = not (slots[slot] ^ fingerprint) >> 32
        if is_alike and same_words(row_at(store, known), row, store.stride):
            return known
        slot = (slot + 1) & ((1 << store.slot_bits) - 1)
    store.count += 1
    store.rows.size += store.stride
    slots[slot] = fingerprint & ~LOW_HALF | store.count
    push_int(context, store.parent, parent)
    push_int(context, store.via, via)
    if 4 * store.count > 3 << store.slot_bits:
        double_slots(context, store)
    return store.count - 1


def double_slots(context: Context, store: Store) -> None:
    old = store.slots
    store.slot_bits += 1
    store.slots = new_vector(context, WORD << store.slot_bits)
    store.slot_data = store.slots.data
    slots = words(store.slot_data)
    for k in range(old.capacity // WORD):
        entry = words(old.data)[k]
        if entry:
            slot = first_slot(store, entry)
            while slots[slot]:
                slot = (slot + 1) & ((1 << store.slot_bits) - 1)
            slots[slot] = entry
    release(context, old)
