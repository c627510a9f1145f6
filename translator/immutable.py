"""Dataclasses that are never changed, for the many classes that every command must define.

`@dataclass(frozen=True)` compiles six methods for each class, which took a tenth of a small check.
Here only `__init__` is compiled, and it is mypy that refuses a change.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def immutable(*, eq: bool = True, kw_only: bool = False) -> Callable[[type[T]], type[T]]:
    """The options mean what they do to `dataclass`."""

    def define(cls: Any) -> Any:
        # Without a docstring, `dataclass` takes long to make one.
        cls.__doc__ = cls.__doc__ or cls.__name__
        dataclass(cls, eq=False, repr=False, kw_only=kw_only)
        if "__repr__" not in vars(cls):
            cls.__repr__ = _repr
        if eq:
            _compare_by_fields(cls)
        return cls

    return define


def _compare_by_fields(cls: Any) -> None:
    compared = [it for it in fields(cls) if it.compare]
    key = attrgetter("__class__", *(it.name for it in compared))
    hashed = attrgetter("__class__", *(it.name for it in compared if it.hash is not False))

    def equal(self: object, other: object) -> bool:
        return self is other or (type(other) is type(self) and key(self) == key(other))

    cls.__eq__ = equal
    cls.__hash__ = lambda self: hash(hashed(self))


def _repr(self: Any) -> str:
    shown = (f"{it.name}={getattr(self, it.name)!r}" for it in fields(self) if it.repr)
    return f"{type(self).__qualname__}({', '.join(shown)})"
