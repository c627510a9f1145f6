"""Dataclasses that are never changed, for the many classes that every command must define.

`@dataclass(frozen=True)` compiles six methods for each class, which took a fifth of a small check.
Here none is compiled, and it is mypy that refuses a change.
"""

from collections.abc import Callable
from dataclasses import MISSING, dataclass, field, fields
from functools import cache
from operator import attrgetter
from types import CodeType, FunctionType
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def immutable(*, eq: bool = True, kw_only: bool = False) -> Callable[[type[T]], type[T]]:
    """The options mean what they do to `dataclass`."""

    def define(cls: Any) -> Any:
        # Without a docstring, `dataclass` takes long to make one.
        cls.__doc__ = cls.__doc__ or cls.__name__
        dataclass(cls, init=False, eq=False, repr=False, kw_only=kw_only)
        cls.__init__ = _with_late_work(cls, _initializer(cls))
        if "__repr__" not in vars(cls):
            cls.__repr__ = _repr
        if eq:
            _compare_by_fields(cls)
        return cls

    return define


def altered(thing: T, **changes: object) -> T:
    """What `dataclasses.replace` gives, in a quarter of the time, for a class of plain fields."""
    copy = object.__new__(type(thing))
    vars(copy).update(vars(thing), **changes)
    return copy


def _initializer(cls: Any) -> FunctionType:
    """The code that stores so many arguments, under the names of the fields."""
    given = sorted((it for it in fields(cls) if it.init), key=attrgetter("kw_only"))
    names = tuple(it.name for it in given)
    by_keyword = sum(it.kw_only is True for it in given)
    code = _storing(len(names)).replace(
        co_names=names,
        co_varnames=("self", *names),
        co_argcount=1 + len(names) - by_keyword,
        co_kwonlyargcount=by_keyword,
        co_qualname=f"{cls.__qualname__}.__init__",
    )
    optional = [it for it in given if it.default is not MISSING or callable(it.default_factory)]
    function = FunctionType(
        code, {}, argdefs=tuple(it.default for it in optional if not it.kw_only)
    )
    function.__kwdefaults__ = {it.name: it.default for it in optional if it.kw_only}
    return function


@cache
def _storing(count: int) -> CodeType:
    names = [f"field{k}" for k in range(count)]
    lines = [f"def __init__(self, {', '.join(names)}):", *(f"self.{it} = {it}" for it in names)]
    scope: dict[str, FunctionType] = {}
    exec("\n    ".join([*lines, "pass"]), scope)
    return scope["__init__"].__code__


def _with_late_work(cls: Any, store: FunctionType) -> Callable[..., None]:
    """A field that has a factory is MISSING until this fills it."""
    factories = [
        (it.name, it.default_factory) for it in fields(cls) if callable(it.default_factory)
    ]
    finish = getattr(cls, "__post_init__", None)

    def initialize(self: object, *args: object, **keywords: object) -> None:
        store(self, *args, **keywords)
        for name, factory in factories:
            if getattr(self, name, MISSING) is MISSING:
                setattr(self, name, factory())
        if finish:
            finish(self)

    return initialize if factories or finish else store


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
