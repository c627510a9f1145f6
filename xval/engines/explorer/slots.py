"""The hash table by which stored states are found. Low-level Python.

A slot is 0, or holds the high half of a state's hash over its number plus one. A state has the
first free slot from the one that the top bits of its hash name.
"""

from typing import cast

from translator.native.lowlevel import WORD, Words, join_thread, prefetch, start_thread, words
from translator.native.runtime.memory import Context, Vector, new_vector, release

LOW_HALF = 0xFFFFFFFF
FEWEST_FOR_A_THREAD = 1 << 16


class Stretch:
    """The slots of `old` from one free slot to another. The table wraps round."""

    thread: int
    old: Words
    start: int
    end: int
    slots: Words
    slot_bits: int


STRETCH_WORDS = 6


def first_slot(slot_bits: int, fingerprint: int) -> int:
    return (fingerprint >> 32 & LOW_HALF) >> (32 - slot_bits)


def expect_slot(slots: int, slot_bits: int, fingerprint: int) -> None:
    """In a full table a search often runs on into the next line of the processor's cache."""
    address = slots + first_slot(slot_bits, fingerprint) * WORD
    prefetch(address)
    prefetch(address + 6 * WORD)


def next_free(slots: Words, count: int, position: int) -> int:
    while slots[position % count]:
        position += 1
    return position


def move_stretch(stretch: Stretch) -> None:
    """It lands between twice its start and twice its end, so threads never meet."""
    old = stretch.old
    slots = stretch.slots
    slot_bits = stretch.slot_bits
    mask = (1 << slot_bits) - 1
    for k in range(stretch.start, stretch.end):
        entry = old[k & mask >> 1]
        if entry:
            slot = first_slot(slot_bits, entry)
            while slots[slot]:
                slot = (slot + 1) & mask
            slots[slot] = entry


def doubled(context: Context, old: Vector, slot_bits: int, threads: int) -> Vector:
    """With so many bits. The whole search waits for this, so it takes the cores of all threads."""
    count = old.capacity // WORD
    larger = new_vector(context, WORD << slot_bits)
    parts = min(threads, 1 + count // FEWEST_FOR_A_THREAD)
    stretches = new_vector(context, parts * STRETCH_WORDS * WORD).data
    for k in range(parts):
        stretch = cast(Stretch, stretches + k * STRETCH_WORDS * WORD)
        stretch.old = words(old.data)
        stretch.start = next_free(stretch.old, count, k * count // parts)
        stretch.end = next_free(stretch.old, count, (k + 1) * count // parts)
        stretch.slots = words(larger.data)
        stretch.slot_bits = slot_bits
        if k == parts - 1 or start_thread(stretch, 0, move_stretch, stretch) & LOW_HALF:
            stretch.thread = 0
            move_stretch(stretch)
    for k in range(parts):
        stretch = cast(Stretch, stretches + k * STRETCH_WORDS * WORD)
        if stretch.thread:
            join_thread(stretch.thread, 0)
    release(context, old)
    return larger
