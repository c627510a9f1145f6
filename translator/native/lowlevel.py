"""The names that low-level Python uses. `subset.py` says what that is, and compiles it."""

from typing import Protocol, TypeAlias


class Array(Protocol):
    def __getitem__(self, index: int, /) -> int: ...
    def __setitem__(self, index: int, value: int, /) -> None: ...


Bytes: TypeAlias = Array
"""Unsigned, of 8 bits."""

Ints: TypeAlias = Array
"""Signed, of 32 bits."""
