"""The types of the IR. `str` of a type is its Python annotation."""

from collections.abc import Iterator
from dataclasses import field
from enum import Enum
from typing import Literal

from translator.immutable import immutable


class Type:
    def parts(self) -> tuple["Type", ...]:
        return ()

    def walk(self) -> Iterator["Type"]:
        """Every type inside this one, innermost first, then this one."""
        for part in self.parts():
            yield from part.walk()
        yield self


@immutable()
class Scalar(Type):
    name: str

    def __str__(self) -> str:
        return self.name


BOOL = Scalar("bool")
INT = Scalar("int")
STR = Scalar("str")
STEP = Scalar("step")
"""The type of an action's body: a new state, or not enabled."""


@immutable()
class NodeType(Type):
    """Numbers from 0 up to the value of the parameter `count`."""

    name: str
    count: str

    def __str__(self) -> str:
        return self.name


@immutable()
class EnumType(Type):
    cls: type[Enum]

    def __str__(self) -> str:
        return self.cls.__name__


@immutable()
class Variant:
    """One dataclass or named tuple. Its frozen values are of `cls`.

    That is a stand-in for the `written` class if that is not frozen, or if one of its `labels`
    has another name in `fields`.
    """

    cls: type
    fields: tuple[tuple[str, Type], ...] = field(hash=False)
    written: type = field(compare=False, repr=False)
    labels: tuple[str, ...] = field(compare=False, repr=False)
    mutable: bool = field(compare=False, repr=False)

    @property
    def attributes(self) -> dict[str, tuple[str, Type]]:
        """Each field, by the name that Python knows it by."""
        return dict(zip(self.labels, self.fields, strict=True))

    @property
    def name(self) -> str:
        return self.cls.__name__


@immutable()
class RecordType(Type):
    """A dataclass, or the whole union if it is a member of one. A field name has one type."""

    name: str
    variants: tuple[Variant, ...]

    @property
    def is_union(self) -> bool:
        return len(self.variants) > 1

    @property
    def fields(self) -> dict[str, Type]:
        return {name: kind for variant in self.variants for name, kind in variant.fields}

    @property
    def labels(self) -> set[str]:
        return {label for variant in self.variants for label in variant.labels}

    def variant(self, cls: type) -> Variant:
        return next(variant for variant in self.variants if cls in (variant.cls, variant.written))

    def parts(self) -> tuple[Type, ...]:
        return tuple(self.fields.values())

    def __str__(self) -> str:
        return self.name


@immutable()
class TupleType(Type):
    """Two or more items."""

    items: tuple[Type, ...]

    def parts(self) -> tuple[Type, ...]:
        return self.items

    def __str__(self) -> str:
        return f"tuple[{', '.join(map(str, self.items))}]"


@immutable()
class OptionalType(Type):
    item: Type

    def parts(self) -> tuple[Type, ...]:
        return (self.item,)

    def __str__(self) -> str:
        return f"{self.item} | None"


@immutable()
class SetType(Type):
    item: Type
    frozen: bool = field(default=False, compare=False)

    def parts(self) -> tuple[Type, ...]:
        return (self.item,)

    def __str__(self) -> str:
        return f"{'frozenset' if self.frozen else 'set'}[{self.item}]"


@immutable()
class ListType(Type):
    """`form` matters only to Python. A "bag" is a list in the order of some set or dict."""

    item: Type
    frozen: bool = field(default=False, compare=False)
    form: Literal["list", "deque", "range", "bag"] = field(default="list", compare=False)

    def parts(self) -> tuple[Type, ...]:
        return (self.item,)

    def __str__(self) -> str:
        if self.form == "list" and self.frozen:
            return f"tuple[{self.item}, ...]"
        return f"{'unordered list' if self.form == 'bag' else self.form}[{self.item}]"


@immutable()
class MapType(Type):
    key: Type
    value: Type

    def parts(self) -> tuple[Type, ...]:
        return (self.key, self.value)

    def __str__(self) -> str:
        return f"dict[{self.key}, {self.value}]"


@immutable()
class DictType(MapType):
    """A dict whose keys come and go. Whether it `is_counter` matters only to Python."""

    is_counter: bool = field(default=False, compare=False)

    def __str__(self) -> str:
        return f"Counter[{self.key}]" if self.is_counter else super().__str__()


@immutable()
class TableType(MapType):
    """A dict that always has every node of one kind as a key, in their order.

    `origin` is where the front end took it for one.
    """

    key: NodeType
    origin: str = field(default="", compare=False, repr=False)


def is_mutable(kind: Type) -> bool:
    """Whether CPython could change a value of this type, or a part of it, in place."""
    match kind:
        case MapType() | SetType(frozen=False) | ListType(frozen=False):
            return True
        case RecordType(_, variants):
            return any(variant.mutable for variant in variants)
    return any(map(is_mutable, kind.parts()))


def node_kinds(kind: Type) -> list[NodeType]:
    return sorted({part for part in kind.walk() if isinstance(part, NodeType)}, key=str)
