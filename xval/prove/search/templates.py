"""A nest of loops with every test that a lemma may make inside it.

A *row* says which tests are true for one turn of the loops in one state: an int with a bit for
each test, and one for its opposite. A test whose guards fail has neither.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import Any, Literal, TypeAlias

from translator import ir
from translator.ir import build
from translator.ir.datatypes import BOOL, SetType
from translator.ir.traversal import children
from xval.prove.search.atoms import atoms_of, is_plain
from xval.prove.search.clauses import conjunction, negated
from xval.prove.search.patterns import Quorum
from xval.prove.search.printing import OR, Printer
from xval.prove.search.sorts import Sort
from xval.prove.search.terms import Loop, Nest, Term
from xval.prove.search.topics import Topics, topics_of

MOST_CONDITIONS = 700
"""For one inner loop."""

Condition: TypeAlias = tuple[bool, tuple[int, ...]]
"""Whether one test is enough or all are needed, and the numbers of those tests."""


Inner: TypeAlias = Literal["none", "matches", "quorums", "pairs"]
"""Which tests may have a loop of their own, and what its condition may be.

With "matches", it is one test of a node, or says which fields an item has. With "pairs" it may
also join two tests. "quorums" is the same, but asks only about quorums, never about some item.
"""


class Count:
    """The tests "some item meets the condition" and "a quorum does", for one inner loop."""

    def __init__(self, outer: Nest, inner: Nest, richness: Inner) -> None:
        self.loops = inner.loops[len(outer.loops) :]
        own = self.loops[-1].var.name
        self._is_nested = bool(outer.loops)
        self.atoms = [atom for atom in atoms_of(inner) if own in atom.uses and is_plain(atom)]
        quorums = outer.vocabulary.patterns.quorums if self.loops[-1].is_over_nodes else []
        self.quorums = [it for it in quorums if it.kind == self.loops[-1].var.type]
        if richness == "quorums":
            self.atoms = [atom for atom in self.atoms if not atom.guards]
        self.conditions, self.simple = self._conditions(richness != "matches")
        self._masks = [(either, sum(1 << k for k in tests)) for either, tests in self.conditions]
        self.width = 2 * len(self.conditions) * (1 + len(self.quorums))
        self._met = cache(self._conditions_met)
        self.bits = cache(self._bits)

    def _conditions(self, pairs: bool) -> tuple[list[Condition], int]:
        """Also how many of them, at the start, are simple."""
        tests = range(2 * len(self.atoms))
        found: list[Condition]
        more: list[Condition]
        if self.loops[-1].is_over_nodes:
            found = [(False, (k,)) for k in tests]
            joint = [(a, b) for a, b in combinations(tests, 2) if self._go_together(a // 2, b // 2)]
            modes = (False, True) if self.quorums else (False,)
            more = [(either, both) for both in joint for either in modes]
        else:
            matches = {
                2 * k: part for k, it in enumerate(self.atoms) if (part := self._matched(it))
            }
            groups = [
                group
                for size in range(4)
                for group in combinations(matches, size)
                if len({matches[k] for k in group}) == size
            ]
            found = [(False, group) for group in groups[:MOST_CONDITIONS]]
            others = [k for k in tests if k not in matches]
            more = [(False, (*group, k)) for group in groups if len(group) < 3 for k in others]
        room = MOST_CONDITIONS * (4 if self.loops[-1].is_over_nodes else 1)
        return (found + more[:room] if pairs else found), len(found)

    def _go_together(self, first: int, second: int) -> bool:
        """A pair is worth trying if it speaks of something outside the loop."""
        a, b = self.atoms[first], self.atoms[second]
        is_open = len(a.uses | b.uses) > 1 or not self._is_nested
        singles_out = any(
            getattr(it.expr, "op", "") == "eq" and self.loops[-1].var in children(it.expr)
            for it in (a, b)
        )
        return first != second and is_open and not (self.quorums and singles_out)

    def _matched(self, atom: Term) -> ir.Expr | None:
        """The part of the item that the atom says is equal to something outside."""
        if not (isinstance(atom.expr, ir.Op) and atom.expr.op == "eq") or atom.depth > 1:
            return None
        own = []
        for side in atom.expr.args:
            root = side
            while isinstance(root, ir.Op) and root.op in ("field", "item", "unwrap", "some"):
                root = root.args[0]
            if root == self.loops[-1].var:
                own.append(side)
        return own[0] if len(own) == 1 else None

    def _conditions_met(self, row: int) -> int:
        met = (row & mask if either else row & mask == mask for either, mask in self._masks)
        return int("0" + "".join(["1" if it else "0" for it in met])[::-1], 2)

    def _bits(self, rows: tuple[int, ...], enough: tuple[tuple[bool, ...], ...]) -> int:
        """`enough` says for each quorum which subsets of the items are one."""
        size = len(self.conditions)
        every, some = (1 << size) - 1, 0
        for row in rows:
            some |= self._met(row)
        results = [some]
        # For each subset of the items, the conditions that exactly those meet.
        exactly = [every]
        for met in map(self._met, rows if enough else ()):
            exactly = [it & ~met for it in exactly] + [it & met for it in exactly]
        for subsets in enough:
            results.append(
                sum(it for it, is_quorum in zip(exactly, subsets, strict=True) if is_quorum)
            )
        return sum((it | (every & ~it) << size) << 2 * size * k for k, it in enumerate(results))

    def simple_bits(self) -> int:
        return self._in_each_block((1 << self.simple) - 1)

    def bits_about(self, topics: Topics) -> int:
        if (
            not topics_of(*(part for it in self.loops for part in (it.source.expr, it.test)))
            <= topics
        ):
            return 0
        stray = sum(
            3 << 2 * k for k, it in enumerate(self.atoms) if not topics_of(it.expr) <= topics
        )
        return self._in_each_block(
            sum(1 << k for k, (_, mask) in enumerate(self._masks) if not mask & stray)
        )

    def _in_each_block(self, conditions: int) -> int:
        return sum(conditions << start for start in range(0, self.width, len(self.conditions) or 1))

    def test(self, bit: int) -> Term:
        block, position = divmod(bit, len(self.conditions))
        either, numbers = self.conditions[position]
        tests = [_test(self.atoms, number) for number in numbers]
        if either:
            body = build.any_of(build.all_of(conjunction([test])) for test in tests)
        else:
            body = build.all_of(conjunction(tests))
        if block < 2:
            for loop in reversed(self.loops):
                body = ir.Binder(
                    BOOL, "any", loop.var, loop.source.expr, build.all_of([loop.test, body])
                )
        else:
            var, nodes = self.loops[0].var, build.to_set(self.loops[0].source.expr)
            body = self.quorums[block // 2 - 1].of(
                ir.Binder(SetType(var.type), "filter", var, nodes, body)
            )
        return negated(Term(body, Sort())) if block % 2 else Term(body, Sort())


class Template:
    """`plain` has the bits of the tests that are preferred. `free` has those of which a
    lemma may use several.
    """

    def __init__(self, nest: Nest, richness: Inner, printer: Printer) -> None:
        self.loops = nest.loops
        self._printer = printer
        self._atoms = atoms_of(nest)
        inner: Iterable[Nest] = () if richness == "none" else _inner_nests(nest)
        if richness == "quorums":
            kinds = [quorum.kind for quorum in nest.vocabulary.patterns.quorums]
            inner = [it for it in inner if it.loops[-1].var.type in kinds]
        self._counts = [Count(nest, it, richness) for it in inner]
        self.plain = sum(3 << 2 * k for k, atom in enumerate(self._atoms) if is_plain(atom))
        self.free = (1 << 2 * len(self._atoms)) - 1
        self._starts = []
        start = self.free.bit_length()
        for count in self._counts:
            self._starts.append(start)
            self.free |= count.simple_bits() << start
            start += count.width
        self._topics = [topics_of(atom.expr) for atom in self._atoms]
        self.about = cache(self._bits_about)
        self.every = (1 << start) - 1
        vocabulary = nest.vocabulary
        is_rich = vocabulary.depth > 1 or vocabulary.arithmetic or richness in ("matches", "pairs")
        if not is_rich and (richness == "quorums" or all(term.depth < 2 for term in nest.terms)):
            self.free = self.plain
        for count, start in zip(self._counts, self._starts, strict=True):
            if richness == "quorums":
                self.every &= ~((1 << 2 * len(count.conditions)) - 1 << start)
        self.rows: Callable[[Any], set[int]] = self._compile()

    def _bits_about(self, topics: Topics) -> int:
        """The tests that are about nothing else."""
        bits = sum(3 << 2 * k for k, about in enumerate(self._topics) if about <= topics)
        for count, start in zip(self._counts, self._starts, strict=True):
            bits |= count.bits_about(topics) << start
        return bits

    def test(self, bit: int) -> Term:
        for count, start in zip(self._counts[::-1], self._starts[::-1], strict=True):
            if bit >= start:
                return count.test(bit - start)
        return _test(self._atoms, bit)

    def _compile(self) -> Any:
        names = dict(self._printer.globals)
        lines = ["def rows(self):"]
        with self._printer.binding([loop.var for loop in self.loops]):
            parts = [self._row(self._atoms)]
            for k, (count, start) in enumerate(zip(self._counts, self._starts, strict=True)):
                names[f"_bits{k}"] = count.bits
                enough = "".join(f"{self._enough(quorum)}, " for quorum in count.quorums)
                lines.append(f"    _enough{k} = ({enough})")
                with self._printer.binding([loop.var for loop in count.loops]):
                    items = f"[{self._row(count.atoms)} {self._clauses(count.loops)}]"
                parts.append(f"_bits{k}(tuple({items}), _enough{k}) << {start}")
            lines.append(f"    return {{{' | '.join(parts)} {self._clauses(self.loops)}}}")
        names["_subsets"] = _subsets
        exec("\n".join(lines), names)
        return names["rows"]

    def _row(self, atoms: Sequence[Term]) -> str:
        """As the digits of a number in base 4."""
        digits = []
        for atom in reversed(atoms):
            digit = f"'1' if {self._printer.text(atom.expr, OR)} else '2'"
            if atom.guards:
                digit = f"({digit}) if {self._printer.text(build.all_of(atom.guards), OR)} else '0'"
            digits.append(digit)
        return f"int(''.join(['0', {', '.join(digits)}]), 4)"

    def _clauses(self, loops: Sequence[Loop]) -> str:
        text = self._printer.text
        return " ".join(
            f"for {text(it.var)} in {self._printer.source(it.source.expr)} if {text(it.test)}"
            for it in loops
        )

    def _enough(self, quorum: Quorum) -> str:
        with self._printer.binding([quorum.group]) as (group,):
            test = self._printer.text(quorum.body)
        return f"tuple([{test} for {group} in _subsets(len(self.{quorum.kind.count}))])"


def _test(atoms: Sequence[Term], number: int) -> Term:
    return negated(atoms[number // 2]) if number % 2 else atoms[number // 2]


@cache
def _subsets(count: int) -> list[frozenset[int]]:
    return [frozenset(k for k in range(count) if bits >> k & 1) for bits in range(1 << count)]


def _inner_nests(nest: Nest) -> Iterator[Nest]:
    """With one more loop, or with a loop over nodes and one over what each of them holds."""
    for loop in nest.next_loops:
        inner = nest.inside(loop)
        yield inner
        if loop.is_over_nodes:
            yield from (
                inner.inside(it) for it in inner.next_loops if it.source.uses == {loop.var.name}
            )
