"""Refusing classes whose special methods would make CPython do what the IR does not say.

The class itself is inspected, with all its bases, so it does not matter where it is written.
"""

import dataclasses
import inspect
import sys
from enum import Enum
from pathlib import Path
from types import FunctionType, MemberDescriptorType
from typing import Any

from translator.errors import Location, SpecError
from translator.frontend.language import Spec
from translator.frontend.signatures import signature_of
from translator.frontend.sources import Sources

_ACCESS = ("__getattr__", "__getattribute__")
_EQUALITY = ("__eq__", "__ne__", "__hash__")
_ORDER = ("__lt__", "__le__", "__gt__", "__ge__")
_CREATION = ("__new__", "__init__", "__post_init__")
_TRUTH = ("__bool__", "__len__")
_USE_HELPER = "Use a helper function."


def check_record(cls: Any, sources: Sources, at: Location) -> None:
    if issubclass(cls, tuple):
        _check_named_tuple(cls, sources, at)
    else:
        _check_dataclass(cls, sources, at)


def _check_named_tuple(cls: Any, sources: Sources, at: Location) -> None:
    if not cls._fields or cls.__bases__ != (tuple,):
        problem = f"{cls.__name__} must inherit from NamedTuple alone, and have a field"
        raise SpecError(at, problem, "Make it a @dataclass(frozen=True).")
    for name in (*_ACCESS, *_EQUALITY, *_ORDER, *_TRUTH, "__getitem__", "__iter__", "__contains__"):
        if name in vars(cls):
            place = _place(cls, name, sources) or at
            raise SpecError(place, f"a named tuple cannot define {name}", _USE_HELPER)


def _check_dataclass(cls: Any, sources: Sources, at: Location) -> None:
    options = cls.__dataclass_params__
    if not options.eq:
        raise SpecError(at, f"{cls.__name__} is compared by identity", "Remove eq=False.")
    if not options.frozen and _owner(cls, "__setattr__"):
        raise SpecError(at, "a dataclass cannot define __setattr__", _USE_HELPER)
    for name in (*_CREATION, *_ACCESS, *_EQUALITY, *_ORDER, *_TRUTH):
        if (owner := _owner(cls, name)) and not _is_generated(vars(owner)[name]):
            if name == "__hash__" and not options.frozen and cls.__hash__ is None:
                continue
            place = _place(owner, name, sources) or at
            raise SpecError(place, f"a dataclass cannot define {name}", _USE_HELPER)
    _check_metaclass(cls, ("__call__", "__instancecheck__"), sources, at)
    if inspect.isabstract(cls):
        problem = f"{cls.__name__} is abstract, so Python cannot make one"
        raise SpecError(at, problem, "Define its abstract methods.")
    fields = dataclasses.fields(cls)
    for field in fields:
        line = sources.locate(cls, field.name) or at
        if not (field.init and field.compare and field.hash is None):
            problem = f"{field.name} must be given, compared and hashed as usual"
            raise SpecError(line, problem, "Remove init=, compare= and hash= from its field().")
        member = inspect.getattr_static(cls, field.name, None)
        if inspect.isdatadescriptor(member) and not isinstance(member, MemberDescriptorType):
            problem = f"{field.name} is both a field and a property of {cls.__name__}"
            raise SpecError(line, problem, "Rename one of them.")
    if not options.init or set(signature_of(cls).parameters) != {it.name for it in fields}:
        problem = f"{cls.__name__} must be made from its fields alone"
        raise SpecError(at, problem, "Remove init=False and any InitVar.")


def check_enum(cls: type[Enum], sources: Sources, at: Location) -> None:
    if not cls.__members__:
        raise SpecError(at, f"{cls.__name__} has no members", "Give each a value: a = auto().")
    for name in _EQUALITY:
        if (owner := _owner(cls, name)) and not _is_standard(owner):
            place = _place(owner, name, sources) or at
            raise SpecError(place, f"an Enum cannot define {name}", _USE_HELPER)
    _check_metaclass(cls, ("__iter__", "__reversed__", "__len__", "__contains__"), sources, at)
    members = list(cls)
    for position, member in enumerate(members if _owner(cls, "__eq__") else ()):
        for earlier in members[:position]:
            if member == earlier:
                problem = f"{cls.__name__}.{member.name} equals {cls.__name__}.{earlier.name}"
                raise SpecError(at, problem, "Inherit from Enum alone.")


def is_plain(cls: type[Enum]) -> bool:
    """Whether an enum leaves values, lookup, order and arithmetic as Python has them."""
    own = (item for base in cls.__mro__ if not _is_standard(base) for item in vars(base).items())
    return not any(
        (name in ("_missing_", "value", "name") and name not in cls.__members__)
        or (
            name.startswith("__")
            and name not in ("__str__", "__repr__", "__format__")
            and isinstance(member, FunctionType)
            and member.__module__ != "enum"
        )
        for name, member in own
    )


def check_spec(cls: type, sources: Sources, at: Location) -> None:
    for name in ("__init__", "__new__", "__setattr__", *_ACCESS):
        owner = _owner(cls, name)
        # No engine calls the __init__ that a needless @dataclass adds.
        if owner and not (name == "__init__" and _is_generated(vars(owner)[name])):
            if owner is Spec or _is_standard(owner):
                continue
            raise SpecError(
                _place(owner, name, sources) or at,
                f"a spec cannot define {name}",
                "Declare variables in the class body, and set them in a method marked @initial.",
            )
    if abstract := sorted(getattr(cls, "__abstractmethods__", ())):
        raise SpecError(at, f"{cls.__name__} does not define {abstract[0]}", "Override it.")


def _check_metaclass(cls: type, names: tuple[str, ...], sources: Sources, at: Location) -> None:
    for name in names:
        if (owner := _owner(type(cls), name)) and not _is_standard(owner):
            problem = f"the metaclass of {cls.__name__} cannot define {name}"
            raise SpecError(_place(owner, name, sources) or at, problem, _USE_HELPER)


def _owner(cls: type, name: str) -> type | None:
    """The class from which `cls` has this attribute, unless that is `object`."""
    return next((base for base in cls.__mro__[:-1] if name in vars(base)), None)


def _is_standard(cls: type) -> bool:
    return cls.__module__.partition(".")[0] in sys.stdlib_module_names


def _is_generated(method: object) -> bool:
    """Whether @dataclass wrote it."""
    return isinstance(method, FunctionType) and "__create_fn__" in method.__code__.co_qualname


def _place(owner: type, name: str, sources: Sources) -> Location | None:
    method = getattr(vars(owner)[name], "__func__", vars(owner)[name])
    if isinstance(method, FunctionType) and not _is_generated(method):
        return Location(Path(method.__code__.co_filename), method.__code__.co_firstlineno)
    return sources.locate(owner, name)
