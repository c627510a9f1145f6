"""Operations on sets, lists and dicts that stay cheap however long those grow.

A frozen value is copied whole by each change, so a spec that keeps history would take quadratic
time. From `LONG` items on, the functions here return a `Long` in its place. The
items of a set and the keys of a dict are always plain.
"""

from collections.abc import Callable, Iterable
from operator import call

from translator.ir.datatypes import (
    DictType,
    ListType,
    OptionalType,
    RecordType,
    SetType,
    TableType,
    Type,
)
from translator.ir.traversal import is_finite
from translator.ir.values import Converter, Value
from xval.conform.steps.versions import LONG, Long, LongDict, LongList, LongSet, keys_between

_MOST_INDEXED = 256


def may_be_long(kind: Type) -> bool:
    """Whether a value of this type may be long, or have a long part."""
    return any(
        isinstance(it, SetType | ListType | DictType) and not is_finite(it) for it in kind.walk()
    )


def hides_long(kind: Type) -> bool:
    """Whether `==` needs plain values, since it may go by hashes, which differ between forms."""
    collections = (it for it in kind.walk() if isinstance(it, ListType | DictType))
    return any(may_be_long(it.parts()[-1]) for it in collections)


def flattener(kind: Type) -> Converter:
    """The function that gives the frozen value for one that may be long, or have long parts."""
    if isinstance(kind, SetType) or not any(map(may_be_long, kind.parts())):
        return plain
    parts = list(map(flattener, kind.parts()))
    inner = parts[-1]
    match kind:
        case OptionalType():
            return lambda value: None if value is None else inner(value)
        case TableType() | ListType():
            return lambda items: tuple(map(inner, items))
        case DictType():
            return lambda pairs: frozenset([(key, inner(it)) for key, it in pairs])
        case RecordType(_, variants):
            fields = {it.cls: [(f, flattener(part)) for f, part in it.fields] for it in variants}
            return lambda record: type(record)(
                **{name: flatten(getattr(record, name)) for name, flatten in fields[type(record)]}
            )
    return lambda items: tuple(map(call, parts, items))


def plain(value: Value) -> Value:
    return value.plain() if isinstance(value, Long) else value


def insert(items: Value, item: Value) -> Value:
    if type(items) is frozenset:
        if len(items) < LONG:
            return items | {item}
        items = LongSet.of(dict.fromkeys(items).items())
    return items.add(item)


def discard(items: Value, item: Value) -> Value:
    if type(items) is frozenset:
        return items - {item}
    return _shrunk(items.put(item)) if item in items else items


def union(left: Value, right: Value) -> Value:
    small, large = sorted((left, right), key=len)
    if len(large) < LONG or 2 * len(small) > len(large):
        return plain(left) | plain(right)
    for item in small:
        large = insert(large, item)
    return large


def intersection(left: Value, right: Value) -> Value:
    small, large = sorted((left, right), key=len)
    return frozenset([item for item in small if item in large])


def subset(left: Value, right: Value) -> bool:
    return len(left) <= len(right) and all(item in right for item in left)


def append(items: Value, item: Value) -> Value:
    if type(items) is tuple:
        if len(items) < LONG:
            return (*items, item)
        items = LongList.of(enumerate(items))
    return items.put(items.start + len(items), item)


def concat(left: Value, right: Value) -> Value:
    if not left:
        return right
    if len(left) < LONG or 2 * len(right) > len(left):
        return (*left, *right)
    for item in right:
        left = append(left, item)
    return left


def replace_item(items: Value, index: int, item: Value) -> Value:
    if type(items) is LongList:
        return items.put(items.span()[index], item)
    changed = list(items)
    changed[index] = item
    return tuple(changed) if len(changed) <= LONG else LongList.of(enumerate(changed))


def entries(pairs: Value) -> Value:
    """A dict as a mapping, which must be used at once."""
    return pairs.entries() if type(pairs) is LongDict else dict(pairs)


def lookup(pairs: Value, key: Value) -> Value:
    return entries(pairs)[key]


def store(pairs: Value, key: Value, value: Value) -> Value:
    if type(pairs) is frozenset:
        if len(pairs) < LONG:
            return frozenset({**dict(pairs), key: value}.items())
        pairs = LongDict.of(pairs)
    return pairs.put(key, value)


def without(pairs: Value, key: Value) -> Value:
    if type(pairs) is frozenset:
        return frozenset([pair for pair in pairs if pair[0] != key])
    return _shrunk(pairs.put(key))


def _shrunk(collection: Long) -> Value:
    return collection if len(collection) > LONG else collection.plain()


class Index:
    """Groups the items of a long set by a key, and follows the set from version to version.

    `key` takes an item and some other sets, which it may only ask whether they have that item. It
    returns None for an item that is in no group.
    """

    def __init__(self, key: Callable[..., Value]) -> None:
        self._key = key
        self._groupings: dict[tuple[object, ...], _Grouping] = {}

    def group(self, wanted: Value, items: LongSet, *others: Value) -> Iterable[Value]:
        """It is valid until the next call."""
        sets = (items, *others)
        marks: list[Value] = [getattr(it, "journal", it) for it in sets]
        roots = tuple([getattr(it, "root", None) for it in sets])
        # If the key raises, the grouping that it leaves half done is not kept.
        grouping = self._groupings.pop(roots, None)
        if grouping is None:
            grouping, changed = _Grouping(), list(items)
            if len(self._groupings) > _MOST_INDEXED:
                del self._groupings[next(iter(self._groupings))]
        else:
            changed = []
            for old, new in zip(grouping.marks, marks, strict=True):
                changed += new ^ old if type(new) is frozenset else keys_between(old, new)
        for item in changed:
            grouping.move(item, self._key(item, *others) if item in items else None)
        grouping.marks = marks
        self._groupings[roots] = grouping
        return grouping.groups.get(wanted, ())


class _Grouping:
    def __init__(self) -> None:
        self.marks: list[Value] = []
        """Of each set that it was made from, its journal, or the set itself if it is plain."""
        self.groups: dict[Value, set[Value]] = {}
        self._keys: dict[Value, Value] = {}

    def move(self, item: Value, key: Value) -> None:
        if (old := self._keys.pop(item, None)) is not None:
            self.groups[old].remove(item)
            if not self.groups[old]:
                del self.groups[old]
        if key is not None:
            self._keys[item] = key
            self.groups.setdefault(key, set()).add(item)


class Difference:
    """One `a - b` in a spec. Of two long sets, it looks only at what changed since last time."""

    def __init__(self) -> None:
        self._index = Index(lambda item, removed: None if item in removed else ())

    def __call__(self, left: Value, right: Value) -> Value:
        if type(left) is frozenset:
            return left - right if type(right) is frozenset else left - intersection(left, right)
        if type(right) is LongSet:
            return frozenset(self._index.group((), left, right))
        for item in right:
            left = discard(left, item)
        return left
