from dataclasses import dataclass, field, replace

import pytest

from translator.immutable import altered, immutable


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


@pytest.mark.parametrize("decorator", [immutable(), dataclass(frozen=True)])
def test_it_takes_arguments_as_a_dataclass(decorator):
    finished = []

    @decorator
    class Base:
        first: int
        place: str = field(default="here", kw_only=True)

    @decorator
    class Whole(Base):
        second: int
        items: list = field(default_factory=list)

        def __post_init__(self):
            finished.append(self.items)

    whole = Whole(1, second=2)
    assert vars(whole) == {"first": 1, "place": "here", "second": 2, "items": []}
    assert finished == [[]]
    assert whole.items is not Whole(1, 2).items
    assert Whole(1, 2, [3], place="there").place == "there"
    for args, keywords in [((1,), {}), ((1, 2, [], "there"), {}), ((1, 2), {"third": 3})]:
        with pytest.raises(TypeError, match=r"Whole\.__init__"):
            Whole(*args, **keywords)


def test_an_altered_copy_leaves_the_original():
    point, _ = family(immutable())
    original = point(1, "a")
    assert vars(altered(original, x=2)) == vars(replace(original, x=2))
    assert original.x == 1
