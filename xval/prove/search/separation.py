"""Finds a shortest lemma that rules out one state and allows all the samples."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from itertools import islice
from operator import and_

from translator import ir
from translator.immutable import immutable
from xval.prove.search.clauses import Clause, forbid
from xval.prove.search.patterns import Patterns
from xval.prove.search.printing import Printer
from xval.prove.search.samples import Sample
from xval.prove.search.sorts import Sorts
from xval.prove.search.templates import Inner, Template
from xval.prove.search.terms import Nest, Vocabulary
from xval.prove.search.topics import Topics, topics_of

_SURCHARGES = ((True, True), (True, False), (False, True), (False, False))
"""By what it adds to the length of a lemma: whether it keeps to the topics, and is plain."""
MOST_BRANCHES = 5_000
MOST_NESTS = 400
MOST_KEYS = 2
"""A loop over nodes does not count if it only says whose collection a later loop is over."""


@immutable()
class Language:
    """The lemmas that are tried: so many loops, of which so many over collections, and so on."""

    loops: int
    collections: int
    tests: int
    inner: Inner = "none"
    depth: int = 1
    arithmetic: bool = False


@dataclass(eq=False)
class _Shape:
    """A template, with the rows of those samples that it has had to learn from."""

    nest: Nest
    make: Callable[[Nest], Template]
    allowed: set[int] = field(default_factory=set)
    too_few: dict[int, int] = field(default_factory=dict)
    """For some tests, a number of them that is known not to make a lemma."""

    @cached_property
    def topics(self) -> Topics:
        return topics_of(
            *(part for loop in self.nest.loops for part in (loop.source.expr, loop.test))
        )

    @cached_property
    def template(self) -> Template:
        return self.make(self.nest)


class Separator:
    def __init__(
        self,
        spec: ir.Spec,
        sorts: Sorts,
        patterns: Patterns,
        language: Language,
        check: Callable[[], None],
    ) -> None:
        self._language = language
        self._check = check
        self._printer = Printer(spec)
        root = Nest(Vocabulary(spec, sorts, patterns, language.depth, language.arithmetic))
        self._shapes = [
            _Shape(nest, lambda it: Template(it, language.inner, self._printer))
            for nest in _nests(root, language, self._printer)
        ]

    def separate(self, unwanted: Sample, topics: Topics, samples: list[Sample]) -> Clause | None:
        """A lemma counts as longer if it has a test that is not plain, or strays from `topics`.

        `samples` may only grow between calls. The telling ones are moved to its front.
        """
        most_tests = self._language.tests
        rows: dict[_Shape, list[int]] = {}
        for cost in range(1, len(self._shapes[-1].nest.loops) + most_tests + len(_SURCHARGES)):
            for surcharge, (is_on_topic, is_plain) in enumerate(_SURCHARGES):
                for shape in self._shapes:
                    tests = cost - surcharge - len(shape.nest.loops)
                    if not 1 <= tests <= most_tests or (is_on_topic and not shape.topics <= topics):
                        continue
                    self._check()
                    template = shape.template
                    if shape not in rows:
                        rows[shape] = sorted(template.rows(unwanted.view))
                    usable = template.plain if is_plain else template.every
                    usable &= template.about(topics) if is_on_topic else usable
                    for row in rows[shape]:
                        if clause := self._exclude(shape, row, usable, tests, samples):
                            return clause
        return None

    def _exclude(
        self, shape: _Shape, row: int, usable: int, tests: int, samples: list[Sample]
    ) -> Clause | None:
        template, true = shape.template, row & usable
        while row not in shape.allowed and shape.too_few.get(true, 0) < tests:
            self._check()
            differences = sorted({true & ~other for other in shape.allowed}, key=int.bit_count)
            bits = _hitting_set(differences, template.free, true, tests)
            if bits is None:
                is_hopeless = not true or not differences[0]
                shape.too_few[true] = self._language.tests if is_hopeless else tests
                break
            bits = _weakest(bits, true & template.plain, differences, shape.allowed)
            chosen = [template.test(position) for position in _positions(bits)]
            clause = forbid(template.loops, chosen, self._printer)
            against = next((k for k, it in enumerate(samples) if not clause.holds(it.view)), None)
            if against is None:
                return clause
            samples.insert(0, samples.pop(against))
            learned = template.rows(samples[0].view)
            assert any(other & bits == bits for other in learned), "a lemma and its row differ"
            shape.allowed |= learned
        return None


def _weakest(bits: int, usable: int, differences: Sequence[int], allowed: Collection[int]) -> int:
    """With each test replaced by one that it implies, as `a <= b` for `a == b`, if that will do.

    The lemma then rules out more.
    """
    for bit in (1 << position for position in _positions(bits)):
        others = bits & ~bit
        options = reduce(and_, (it for it in differences if not it & others), usable)
        options = reduce(and_, (row for row in allowed if row & bit), options)
        counts = {
            it: sum(row >> it & 1 for row in allowed) for it in islice(_positions(options), 12)
        }
        best = max(counts, key=counts.__getitem__, default=None)
        if best is not None and counts[best] > sum(bool(row & bit) for row in allowed):
            bits = others | 1 << best
    return bits


def _hitting_set(sets: Sequence[int], free: int, usable: int, size: int) -> int | None:
    """At most so many usable bits, all but one of them free, such that each set has one.

    Smaller sets should come first. Gives up after a fixed number of branches.
    """
    branches = iter(range(MOST_BRANCHES))

    def extend(start: int, chosen: int, free: int, last: int, size: int) -> int | None:
        """`last` has the bits that could still be the final one."""
        for position in range(start, len(sets)):
            bits = sets[position]
            if bits & chosen or not last & ~bits:
                continue
            options = bits & free if size > 1 else 0
            while options and next(branches, None) is not None:
                bit = options & -options
                options ^= bit
                free ^= bit
                if found := extend(position + 1, chosen | bit, free, last & ~bits, size - 1):
                    return found
            last &= bits
            if not last:
                return None
        return chosen | last & -last

    return extend(0, 0, free & usable, usable, size) if usable else None


def _positions(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def _nests(root: Nest, language: Language, printer: Printer) -> list[Nest]:
    """Shorter ones first, and only one of those that differ just in the order of their loops."""
    found, layer = [root], [root]
    seen: set[object] = set()
    for length in range(1, language.loops + MOST_KEYS + 1):
        grown = []
        for nest in (outer.inside(loop) for outer in layer for loop in outer.next_loops):
            collections = sum(not loop.is_over_nodes for loop in nest.loops)
            is_ordered = not (collections and nest.loops[-1].is_over_nodes)
            if is_ordered and collections <= language.collections:
                key = _signature(nest, printer)
                if key not in seen:
                    seen.add(key)
                    grown.append(nest)
        layer = grown[: 4 * MOST_NESTS]
        found += [nest for nest in grown if length - _keys(nest) <= language.loops]
        if (
            not any(it.source.uses for nest in layer for it in nest.next_loops)
            and length >= language.loops
        ):
            break
    return found[:MOST_NESTS]


def _keys(nest: Nest) -> int:
    used = {name for loop in nest.loops for name in loop.source.uses}
    return sum(loop.is_over_nodes and loop.var.name in used for loop in nest.loops)


def _signature(nest: Nest, printer: Printer) -> object:
    """The loops, whatever their order and the names of their variables."""
    numbers: dict[str, int] = {}
    described = []
    for loop in nest.loops:
        uses = sorted(loop.source.uses, key=[it.var.name for it in nest.loops].index)
        with printer.binding([it.var for name in uses for it in nest.loops if it.var.name == name]):
            text = printer.source(loop.source.expr)
        places = tuple(numbers.setdefault(name, len(numbers)) for name in uses)
        described.append(
            (text, places, loop.variant.__name__ if loop.variant else "", loop.var.label)
        )
    return tuple(sorted(described))
