from dataclasses import dataclass, field, replace

import pytest

from translator.immutable import immutable


def family(decorator):
    @decorator
    class Point:
        x: int
        note: str = field(default="", compare=False, repr=False)
        extras: dict = field(default_factory=dict, hash=False)

    @decorator
    class Corner(Point):
        pass

    return Point, Corner


@pytest.mark.parametrize("decorator", [immutable(), dataclass(frozen=True)])
def test_it_compares_hashes_and_prints_as_a_frozen_dataclass(decorator):
    point, corner = family(decorator)
    assert point(1, "a") == point(1, "b") == replace(point(2), x=1)
    assert point(1) not in (point(2), point(1, extras={"k": 1}), corner(1), 1)
    assert len({point(1, "a"), point(1, "b"), point(1, extras={"k": 1}), corner(1)}) == 3
    assert repr(point(1, "a")) == "family.<locals>.Point(x=1, extras={})"


def test_without_eq_each_object_is_itself_alone():
    point, _ = family(immutable(eq=False))
    one = point(1)
    assert len({one, one, point(1)}) == 2
