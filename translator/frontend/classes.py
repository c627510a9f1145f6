"""The Python classes behind records: dataclasses, their subclasses, and named tuples."""

import dataclasses
from collections.abc import Collection, Mapping
from typing import Any
from weakref import WeakKeyDictionary

from translator.ir.datatypes import RecordType, Type, Variant, is_mutable

_STAND_INS: WeakKeyDictionary[type, dict[tuple[str, ...], type]] = WeakKeyDictionary()


def is_record_class(cls: Any) -> bool:
    if not isinstance(cls, type):
        return False
    return dataclasses.is_dataclass(cls) or (issubclass(cls, tuple) and hasattr(cls, "_fields"))


def field_names(cls: Any) -> tuple[str, ...]:
    if issubclass(cls, tuple):
        return tuple(getattr(cls, "_fields", ()))
    return tuple(field.name for field in dataclasses.fields(cls))


def can_change(cls: Any) -> bool:
    return not issubclass(cls, tuple) and not cls.__dataclass_params__.frozen


def is_hashable(kind: Type) -> bool:
    records = (part for part in kind.walk() if isinstance(part, RecordType))
    variants = (variant for record in records for variant in record.variants)
    return not is_mutable(kind) and all(it.written.__hash__ is not None for it in variants)


def is_base(cls: type) -> bool:
    return bool(_subclasses(cls))


def family_of(cls: type) -> list[type]:
    """The record classes that are joined to this one by inheritance, from the eldest down."""
    family = [[base for base in cls.__mro__ if is_record_class(base)][-1]]
    for member in family:
        related = [*_subclasses(member), *filter(is_record_class, member.__bases__)]
        family += [other for other in related if other not in family]
    return family


def _subclasses(cls: type) -> list[type]:
    found: list[type] = type.__subclasses__(cls)
    # With slots=True, @dataclass makes the class anew, and the first one lingers.
    return list({(it.__module__, it.__name__): it for it in found}.values())


def variants_of(
    members: Mapping[type, Mapping[str, Type]], changed: Collection[type]
) -> tuple[Variant, ...]:
    """In the IR a field's name has one type, so a second type gets a name of its own.

    A dataclass that is not frozen is as good as frozen unless it is `changed`, or a field can be.
    """
    labels = {label for fields in members.values() for label in fields}
    names: dict[tuple[str, Type, str], str] = {}
    variants = []
    for cls, fields in members.items():
        for label, kind in fields.items():
            name = label
            while name in names.values() or (name != label and name in labels):
                name += f"_{cls.__name__}"
            names.setdefault((label, kind, str(kind)), name)
        own = {names[label, kind, str(kind)]: kind for label, kind in fields.items()}
        mutable = cls in changed or any(map(is_mutable, fields.values()))
        frozen = _stand_in(cls, tuple(own)) if can_change(cls) or list(own) != list(fields) else cls
        variants.append(Variant(frozen, tuple(own.items()), cls, tuple(fields), mutable))
    return tuple(variants)


def _stand_in(cls: type, names: tuple[str, ...]) -> type:
    made = _STAND_INS.setdefault(cls, {})
    if names not in made:
        made[names] = dataclasses.make_dataclass(cls.__name__, names, frozen=True)
    return made[names]
