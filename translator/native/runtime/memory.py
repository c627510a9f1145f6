"""Each thread's context, and the memory that it owns.

No allocation fails: passing the limit only sets a status, which every long loop watches.
"""

from typing import cast

from translator.native.lowlevel import (
    WORD,
    Ints,
    Words,
    acquire_lock,
    add_atomically,
    allocate_lock,
    call,
    calloc,
    free,
    rarely,
    realloc,
    words,
)

RUNNING = 0
FAULT = 1
OVERFLOW = 2
EXHAUSTED = 3
HALTED = 4
STARVED = 5
"""The system refused memory, and the thread will never return."""

INT = 4
HUGE_PAGE = 2 << 20
TRIES_AWAKE = 1000


class Vector:
    """`size` counts items, and `capacity` bytes."""

    data: int
    size: int
    capacity: int
    older: "Vector"


class Heap:
    """What the threads share. `table` comes first, so that the heap's address is its address.

    `madvise` is that C function, or 0 where the system has no huge pages to ask for.
    """

    table: int
    used: Words
    limit: int
    shapes: Words
    lock: int
    block: Vector
    values: int
    madvise: int
    huge_pages: int
    page_size: int


class Context:
    """`reduction` is the function to apply after each step, or 0.

    Loose tables lie in the first `scratch_used` bytes of `scratch`. Without one, none is made.
    """

    status: int
    constants: Words
    reduction: int
    heap: Heap
    stack: Vector
    memo: int
    recollection: int
    newest: Vector
    scratch: Vector
    scratch_used: int


def take_lock(lock: int) -> None:
    """Most waits are shorter than going to sleep and waking would be."""
    for _ in range(TRIES_AWAKE):
        if acquire_lock(lock, 0) & 1:
            return
    acquire_lock(lock, 1)


def fail(context: Context, status: int) -> None:
    if context.status == RUNNING:
        context.status = status


def granted(context: Context, address: int, size: int) -> int:
    if not address:
        context.status = STARVED
        forever = allocate_lock()
        while True:
            acquire_lock(forever, 1)
    if add_atomically(context.heap.used, size) + size > context.heap.limit:
        fail(context, EXHAUSTED)
    return address


def prefer_huge_pages(heap: Heap, vector: Vector) -> None:
    """Tables are read at random, and with small pages most of that time goes to finding them."""
    if heap.madvise and vector.capacity >= HUGE_PAGE:
        slack = vector.data % heap.page_size
        call(heap.madvise, vector.data - slack, vector.capacity + slack, heap.huge_pages)


def new_vector(context: Context, capacity: int) -> Vector:
    """Of `capacity` bytes, all zero."""
    vector = cast(Vector, granted(context, calloc(4, WORD), 0))
    vector.data = granted(context, calloc(capacity, 1), capacity)
    vector.capacity = capacity
    prefer_huge_pages(context.heap, vector)
    vector.older = context.newest
    context.newest = vector
    return vector


def enlarge(context: Context, vector: Vector, capacity: int) -> None:
    capacity += capacity // 4 + 64
    vector.data = granted(context, realloc(vector.data, capacity), capacity - vector.capacity)
    vector.capacity = capacity
    prefer_huge_pages(context.heap, vector)


def make_room(context: Context, vector: Vector, count: int) -> Words:
    """Where up to `count` more words may be written."""
    if rarely((vector.size + count) * WORD > vector.capacity):
        enlarge(context, vector, (vector.size + count) * WORD)
    return words(vector.data + vector.size * WORD)


def push(context: Context, vector: Vector, word: int) -> None:
    make_room(context, vector, 1)[0] = word
    vector.size += 1


def push_int(context: Context, vector: Vector, number: int) -> None:
    if rarely((vector.size + 1) * INT > vector.capacity):
        enlarge(context, vector, (vector.size + 1) * INT)
    cast(Ints, vector.data)[vector.size] = number
    vector.size += 1


def release(context: Context, vector: Vector) -> None:
    add_atomically(context.heap.used, -vector.capacity)
    free(vector.data)
    vector.data = 0
    vector.capacity = 0


def close_context(context: Context) -> None:
    while context.newest:
        vector = context.newest
        context.newest = vector.older
        release(context, vector)
        free(vector)
