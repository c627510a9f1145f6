"""Numbers the compound values that states hold, type by type. Low-level Python, for any thread."""

from typing import cast

from translator.native.lowlevel import (
    WORD,
    load_acquire,
    rarely,
    release_lock,
    store_release,
    words,
)
from translator.native.runtime.heap import SERIAL, settle
from translator.native.runtime.memory import Context, Vector, new_vector, take_lock

FIRST_POOL_SIZE = 16


def new_pool(context: Context) -> Vector:
    """Its first value is 0, which stands for None."""
    pool = cast(Vector, new_vector(context, 4 * WORD).data)
    pool.capacity = FIRST_POOL_SIZE * WORD
    pool.data = new_vector(context, pool.capacity).data
    pool.size = 1
    return pool


def value_in(pool: Vector, serial: int) -> int:
    return words(load_acquire(pool))[serial]


def serial_in(context: Context, pool: Vector, value: int) -> int:
    if not value:
        return 0
    serial = load_acquire(value + SERIAL * WORD)
    return enrol(context, pool, value) if rarely(serial <= 0) else serial


def enrol(context: Context, pool: Vector, value: int) -> int:
    """A full pool is copied, since another thread may be reading it."""
    value = settle(context, value)
    take_lock(context.heap.lock)
    if not words(value)[SERIAL]:
        if pool.size * WORD == pool.capacity:
            pool.capacity *= 2
            larger = new_vector(context, pool.capacity).data
            for k in range(pool.size):
                words(larger)[k] = words(pool.data)[k]
            store_release(pool, larger)
        words(pool.data)[pool.size] = value
        store_release(value + SERIAL * WORD, pool.size)
        pool.size += 1
    release_lock(context.heap.lock)
    return words(value)[SERIAL]
