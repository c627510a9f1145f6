"""The names that low-level Python uses. `subset.py` says what that is, and compiles it."""

import inspect
from typing import Protocol, cast

from translator.immutable import immutable

WORD = 8


class Array(Protocol):
    def __getitem__(self, index: int, /) -> int: ...
    def __setitem__(self, index: int, value: int, /) -> None: ...


class Bytes(Array, Protocol):
    """Unsigned, of 8 bits."""


class Ints(Array, Protocol):
    """Signed, of 32 bits."""


class Words(Array, Protocol):
    """Signed, of 64 bits."""


@immutable()
class Primitive:
    """Something that only compiled code can do: LLVM's word for it, or a C function's name."""

    name: str
    arity: int | None
    """None for any number of arguments but 0."""

    def __call__(self, *args: object) -> int:
        raise TypeError(f"{self.name} runs only when compiled")


call = Primitive("call", None)
"""(address of a function, *arguments)"""
prefetch = Primitive("prefetch", 1)
rarely = Primitive("expect", 1)
"""Whether its argument is true. It seldom is, so what depends on that is kept out of the way."""
lowest_bit = Primitive("cttz", 1)
"""The position of the lowest bit that is set. There must be one."""
load_acquire = Primitive("load atomic", 1)
store_release = Primitive("store atomic", 2)
add_atomically = Primitive("atomicrmw add", 2)

# Every CPython that xval runs on has these, and they need no GIL.
calloc = Primitive("PyMem_RawCalloc", 2)
realloc = Primitive("PyMem_RawRealloc", 2)
free = Primitive("PyMem_RawFree", 1)
allocate_lock = Primitive("PyThread_allocate_lock", 0)
free_lock = Primitive("PyThread_free_lock", 1)
acquire_lock = Primitive("PyThread_acquire_lock", 2)
release_lock = Primitive("PyThread_release_lock", 1)
start_thread = Primitive("pthread_create", 4)
join_thread = Primitive("pthread_join", 2)
C_FUNCTIONS = (
    *(calloc, realloc, free),
    *(allocate_lock, free_lock, acquire_lock, release_lock),
    *(start_thread, join_thread),
)


def words(address: int) -> Words:
    return cast(Words, address)


def fields_of(struct: type) -> dict[str, object]:
    """A struct's fields, one word each, with those of its bases first."""
    return {
        name: kind
        for base in reversed(struct.__mro__[:-1])
        for name, kind in inspect.get_annotations(base).items()
    }


def offset_of(struct: type, field: str) -> int:
    return list(fields_of(struct)).index(field)
