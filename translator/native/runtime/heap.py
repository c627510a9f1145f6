"""Compound values, each stored once, so that equal values have equal addresses.

A value is a header and then its items. Its *shape* is a place in `Heap.shapes`, which holds a
period and then, for that many items, whether each is itself an address.

A *loose* table has the same form, but lies elsewhere. Its items can be read, and for anything else
it must be settled into the heap first.
"""

from translator.native.lowlevel import (
    WORD,
    Words,
    allocate_lock,
    free_lock,
    load_acquire,
    rarely,
    release_lock,
    store_release,
    words,
)
from translator.native.runtime.memory import Context, Heap, new_vector, take_lock

SERIAL = 0
"""For the search to number the values that it stores; 0 until it does."""
LOOSE = -1
"""In place of a serial number."""
KEY = 1
"""A hash of the value, with its shape in the low bits."""
LENGTH = 2
ITEMS = 3

SHAPE_BITS = 24
MULTIPLIER = 0x9E3779B97F4A7C15
BLOCK_WORDS = 1 << 15
LARGEST_BLOCK = 16 << 20
SLOT_BYTES = 2 * WORD
FIRST_TABLE_SLOTS = 1 << 10


def length(value: int) -> int:
    return words(value)[LENGTH]


def items(value: int) -> Words:
    return words(value + ITEMS * WORD)


def shape_of(value: int) -> int:
    return words(value)[KEY] & ((1 << SHAPE_BITS) - 1)


def mix(state: int, word: int) -> int:
    """A step of a hash, whose high bits are the good ones."""
    return (state ^ (state >> 29) ^ word) * MULTIPLIER


def same_words(one: Words, other: Words, count: int) -> bool:
    k = 0
    while k < count and one[k] == other[k]:
        k += 1
    return k == count


def open_heap(context: Context) -> None:
    heap = context.heap
    heap.lock = allocate_lock()
    heap.block = new_vector(context, BLOCK_WORDS * WORD)
    heap.table = new_table(context, FIRST_TABLE_SLOTS)


def close_heap(heap: Heap) -> None:
    free_lock(heap.lock)


def new_table(context: Context, slots: int) -> int:
    """A mask, then the slots. Each is a value and its key, so that no other value is fetched."""
    table = new_vector(context, (slots + 1) * SLOT_BYTES).data
    words(table)[0] = slots - 1
    return table


def slot_address(table: int, position: int) -> int:
    return table + (1 + (position & words(table)[0])) * SLOT_BYTES


def find_value(table: int, key: int, parts: Words, count: int) -> int:
    position = key >> 32
    while True:
        slot = slot_address(table, position)
        value = load_acquire(slot)
        if not value:
            return 0
        is_alike = words(slot)[1] == key and length(value) == count
        if is_alike and same_words(items(value), parts, count):
            return value
        position += 1


def enter_value(table: int, key: int, value: int) -> None:
    position = key >> 32
    while words(slot_address(table, position))[0]:
        position += 1
    words(slot_address(table, position))[1] = key
    store_release(slot_address(table, position), value)


def intern(context: Context, shape: int, parts: Words, count: int) -> int:
    """The value with these items. Finding one takes no lock."""
    key = mix(shape, count)
    for k in range(count):
        key = mix(key, parts[k])
    key = (key >> SHAPE_BITS << SHAPE_BITS) | shape
    value = find_value(load_acquire(context.heap), key, parts, count)
    return add_value(context, key, parts, count) if rarely(not value) else value


def settle(context: Context, value: int) -> int:
    if words(value)[SERIAL] != LOOSE:
        return value
    return intern(context, shape_of(value), items(value), length(value))


def add_value(context: Context, key: int, parts: Words, count: int) -> int:
    heap = context.heap
    take_lock(heap.lock)
    value = find_value(heap.table, key, parts, count)
    if not value:
        if (heap.block.size + ITEMS + count) * WORD > heap.block.capacity:
            grown = min(2 * heap.block.capacity, LARGEST_BLOCK)
            heap.block = new_vector(context, max(grown, 4 * count * WORD))
        value = heap.block.data + heap.block.size * WORD
        heap.block.size += ITEMS + count
        words(value)[KEY] = key
        words(value)[LENGTH] = count
        for k in range(count):
            items(value)[k] = parts[k]
        enter_value(heap.table, key, value)
        heap.values += 1
        if 2 * heap.values > words(heap.table)[0]:
            double_table(context)
    release_lock(heap.lock)
    return value


def double_table(context: Context) -> None:
    """The old table stays, since another thread may be reading it."""
    old = words(context.heap.table)
    table = new_table(context, 2 * (old[0] + 1))
    for position in range(old[0] + 1):
        slot = words(slot_address(context.heap.table, position))
        if slot[0]:
            enter_value(table, slot[1], slot[0])
    store_release(context.heap, table)


def holds_addresses(heap: Heap, shape: int, position: int) -> int:
    return heap.shapes[shape + 1 + position % heap.shapes[shape]]


def precedes(heap: Heap, are_addresses: int, one: int, other: int) -> bool:
    """The order of `translator.values.sort_key`, which does not depend on where values lie."""
    while are_addresses and one and other and one != other:
        shared = min(length(one), length(other))
        k = 0
        while k < shared and items(one)[k] == items(other)[k]:
            k += 1
        if k == shared:
            return length(one) < length(other)
        are_addresses = holds_addresses(heap, shape_of(one), k)
        one = items(one)[k]
        other = items(other)[k]
    return one < other
