"""Immutable collections whose versions share one dict, so that a change takes constant time.

The dict holds the version that was last used. A journal of changes leads from there to any other.
The states that explain a log are nearly always a few changes apart, so the way is short.
"""

from collections.abc import Iterable, Iterator
from typing import Any, Self, TypeAlias

from translator.ir.values import Value

LONG = 32
"""A collection with fewer items is a plain frozen value."""

Journal: TypeAlias = tuple[int, Value, Value, Value, Any]
"""The number of changes so far; the key, old value and new value of the last; those before it."""

MISSING = object()
_FAR = 64


def _ways_between(one: Journal, other: Journal) -> tuple[list[Journal], list[Journal]]:
    """The changes of each since they parted, latest first."""
    ones, others = [], []
    while one is not other:
        if one[0] > other[0]:
            ones.append(one)
            one = one[4]
        else:
            others.append(other)
            other = other[4]
    return ones, others


def keys_between(one: Journal, other: Journal) -> list[Value]:
    """The keys at which two versions with one root may differ."""
    return [change[1] for way in _ways_between(one, other) for change in way]


class _Root:
    __slots__ = ("at", "entries", "travelled")

    def __init__(self, entries: dict[Value, Value]) -> None:
        self.entries = entries
        self.at: Journal = (0, None, None, None, object())
        self.travelled = 0

    def move_to(self, journal: Journal) -> None:
        back, forth = _ways_between(self.at, journal)
        for _, key, old, _, _ in back:
            self._set(key, old)
        for _, key, _, new, _ in reversed(forth):
            self._set(key, new)
        self.at = journal
        if len(back) + len(forth) > _FAR:
            self.travelled += len(back) + len(forth)

    def _set(self, key: Value, value: Value) -> None:
        if value is MISSING:
            self.entries.pop(key, None)
        else:
            self.entries[key] = value


class Long:
    __slots__ = ("digest", "journal", "root", "size", "start")

    digest: int
    journal: Journal
    root: _Root
    size: int
    start: int
    """The key of a list's first item."""

    @classmethod
    def of(cls, pairs: Iterable[tuple[Value, Value]]) -> Self:
        new, entries = cls(), dict(pairs)
        new.digest = sum(map(new.weigh, entries.items()))
        new.size, new.start, new.root = len(entries), 0, _Root(entries)
        new.journal = new.root.at
        return new

    weigh = staticmethod(hash)

    def plain(self) -> Value:
        raise NotImplementedError

    def entries(self) -> dict[Value, Value]:
        """It is valid until another version is used."""
        root = self.root
        if root.at is not self.journal:
            root.move_to(self.journal)
            # Versions that stay far apart are better off with a dict each.
            if root.travelled > self.size:
                root.travelled = 0
                self._take_root()
        return self.root.entries

    def put(self, key: Value, value: Value = MISSING) -> Self:
        """The version with this value at the key, or without the key."""
        entries = self._entries_to_change()
        digest, old = self.digest, entries.pop(key, MISSING)
        if old is not MISSING:
            digest -= self.weigh((key, old))
        if value is not MISSING:
            entries[key] = value
            digest += self.weigh((key, value))
        return self._changed(key, old, value, digest)

    def _entries_to_change(self) -> dict[Value, Value]:
        entries = self.entries()
        # The journal of a collection that does not grow must not grow either.
        return self._take_root() if self.journal[0] > 8 * self.size else entries

    def _changed(self, key: Value, old: Value, value: Value, digest: int) -> Self:
        new, root = type(self)(), self.root
        new.digest, new.root, new.size, new.start = digest, root, len(root.entries), self.start
        new.journal = root.at = (self.journal[0] + 1, key, old, value, self.journal)
        return new

    def _take_root(self) -> dict[Value, Value]:
        self.root = _Root(self.root.entries.copy())
        self.journal = self.root.at
        return self.root.entries

    def __iter__(self) -> Iterator[Value]:
        items: Iterable[Value] = self.plain()
        return iter(items)

    def __len__(self) -> int:
        return self.size

    def __hash__(self) -> int:
        return self.digest

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Long):
            is_as_long = isinstance(other, tuple | frozenset) and len(other) == self.size
            return is_as_long and self.plain() == other
        if self.digest != other.digest or self.size != other.size:
            return False
        if self.root is not other.root or self.start != other.start:
            return bool(self.plain() == other.plain())
        keys = keys_between(self.journal, other.journal)
        mine, theirs = ([it.entries().get(key, MISSING) for key in keys] for it in (self, other))
        return mine == theirs


class LongSet(Long):
    __slots__ = ()

    def plain(self) -> frozenset[Value]:
        return frozenset(self.entries())

    def __contains__(self, item: Value) -> bool:
        root = self.root
        return item in (root.entries if root.at is self.journal else self.entries())

    def add(self, item: Value) -> Self:
        """As `put`, with half the hashing, which is slow for a dataclass."""
        entries = self._entries_to_change()
        entries[item] = None
        if len(entries) == self.size:
            return self
        return self._changed(item, MISSING, None, self.digest + hash((item, None)))


class LongDict(Long):
    __slots__ = ()

    def plain(self) -> frozenset[tuple[Value, Value]]:
        return frozenset(self.entries().items())


class LongList(Long):
    __slots__ = ()

    @staticmethod
    def weigh(pair: Any, /) -> int:
        # Equal lists may start at different keys.
        return hash(pair[1:])

    def plain(self) -> tuple[Value, ...]:
        return tuple(map(self.entries().__getitem__, self.span()))

    def span(self) -> range:
        return range(self.start, self.start + self.size)

    def __getitem__(self, index: int | slice) -> Value:
        if not isinstance(index, slice):
            return self.entries()[self.span()[index]]
        keys, kept = self.span(), self.span()[index]
        if len(kept) < LONG or 2 * len(kept) < len(keys):
            return tuple(map(self.entries().__getitem__, kept))
        result = self
        for key in (*range(keys.start, kept.start), *range(kept.stop, keys.stop)):
            result = result.put(key)
        result.start = kept.start
        return result
