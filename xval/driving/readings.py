"""Values that a driver reports, and how they compare with the spec's."""

from collections.abc import Mapping, Sized
from dataclasses import dataclass
from typing import Any

from translator.ir.datatypes import ListType, MapType, OptionalType, SetType, Type
from translator.ir.values import Value, admit, show, thawer

_UNFIT = object()


@dataclass(slots=True)
class Reading:
    """A value from the implementation. `problem` says why it is not of the spec's type."""

    given: Any
    type: Type
    frozen: Value
    problem: str = ""

    def matches(self, expected: Value) -> bool:
        if not self.problem:
            return bool(self.frozen == expected)
        # Python's own equality has the last word: a database gives 1 for True.
        return bool(thawer(self.type)(expected) == self.given)

    def __str__(self) -> str:
        return f"{self.given!r} ({self.problem})" if self.problem else show(self.frozen, self.type)


def reading(given: Any, kind: Type, counts: Mapping[str, int]) -> Reading:
    try:
        frozen = admit(given, kind, counts)
    except ValueError as error:
        return Reading(given, kind, _UNFIT, str(error))
    if _repeats(given, kind):
        return Reading(given, kind, _UNFIT, "a member of a set is there twice")
    return Reading(given, kind, frozen)


def _repeats(given: Any, kind: Type) -> bool:
    """Whether a list that stands for a set has a member twice, which freezing would hide."""
    match kind:
        case OptionalType(item):
            return given is not None and _repeats(given, item)
        case SetType() if isinstance(given, Sized):
            return len(admit(given, kind)) < len(given)
        case ListType(item) | MapType(_, item):
            parts = given.values() if isinstance(given, Mapping) else given
            return any(_repeats(part, item) for part in parts)
    return False


def contrast(name: str, expected: str, actual: str) -> list[str]:
    return [name, f"  expected  {expected}", f"  actual    {actual}"]
