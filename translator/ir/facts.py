"""What is known at one point of an evaluation, and what plainly follows from it.

Every rule here is trusted, as what it settles is left out of Lean's statements. Where no rule
applies the answer is "not known", which only leaves more to prove.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from translator.immutable import altered
from translator.ir.datatypes import (
    INT,
    EnumType,
    ListType,
    NodeType,
    RecordType,
    SetType,
    TupleType,
)
from translator.ir.terms import Term, Terms

_Case: TypeAlias = Sequence[tuple[Term, bool]]
_Sum: TypeAlias = tuple[Term, int]
"""A term plus a constant."""

_DEPTH = 6
"""How far a rule looks into a term."""
_CHAIN = 3
"""How many inequalities are put end to end, from either side."""
_SPLITS = 8
"""How many of the latest alternatives are tried case by case."""


@dataclass
class Facts:
    terms: Terms = field(default_factory=Terms)
    _truth: dict[Term, bool] = field(default_factory=dict)
    _bounds: tuple[tuple[Term, Term, int], ...] = ()
    """Each (a, b, c) says that a <= b + c."""
    _alternatives: tuple[Sequence[_Case], ...] = ()
    _impossible: bool = False

    def copy(self) -> "Facts":
        return altered(self, _truth=dict(self._truth))

    def given(self, *case: tuple[Term, bool]) -> "Facts":
        facts = self.copy()
        for condition, truth in case:
            facts.assume(condition, truth)
        return facts

    def show(self, condition: Term) -> bool:
        """Whether the condition is sure to hold."""
        if condition.op == "or" and not self._is(condition, True):
            *others, last = condition.args
            return self.given(*((other, False) for other in others)).show(last)
        return self._is(condition, True) or any(
            all(self.given(*case)._is(condition, True) for case in cases)
            for cases in self._alternatives[-_SPLITS:]
        )

    def assume(self, condition: Term, truth: bool = True) -> None:
        if self._truth.get(condition) == truth:
            return
        self._impossible = self._is(condition, not truth)
        self._truth[condition] = truth
        match condition.op, condition.args:
            case "not", (inner,):
                self.assume(inner, not truth)
            case "and" | "or", parts if truth == (condition.op == "and"):
                for part in parts:
                    self.assume(part, truth)
            case "and" | "or", parts:
                self._alternatives += ([[(part, truth)] for part in parts],)
            case "if", (test, then, otherwise):
                cases = [(test, True), (then, truth)], [(test, False), (otherwise, truth)]
                self._alternatives += (cases,)
            case "le", (left, right):
                self._bound(*((left, right, 0) if truth else (right, left, -1)))
            case "eq", (left, right):
                self._assume_equal(left, right, truth)
                self._assume_equal(right, left, truth)
            case "in", (element, collection) if truth:
                self._assume_member(element, collection)
            case "is_variant", (record,) if truth:
                for other in self._other_variants(record, condition.detail):
                    self.assume(other, False)
            case "any" | "all", (source, _) if truth == (condition.op == "any"):
                self._assume_filled(source)

    def carried(self, fold: Term, depth: int = _DEPTH) -> Term:
        """Stands for the value of a fold at any turn. What no turn empties is assumed filled."""
        assert fold.body is not None
        source, start, _ = fold.args
        assert isinstance(source.type, ListType)
        carried = self.terms.unknown(fold.type)
        after = fold.body(self.terms.unknown(source.type.item), carried)
        for first, before, then in zip(*map(self._parts, (start, carried, after)), strict=True):
            if isinstance(first.type, ListType | SetType) and self._is_filled(first, depth):
                trial = self.copy()
                trial._assume_filled(before)
                if trial._is_filled(then, depth):
                    self._assume_filled(before)
        return carried

    def _parts(self, value: Term) -> list[Term]:
        if isinstance(value.type, TupleType):
            return [self.terms.item(value, k) for k in range(len(value.type.items))]
        return [value]

    def _is(self, condition: Term, truth: bool, depth: int = _DEPTH) -> bool:
        if self._impossible or self._truth.get(condition) == truth:
            return True
        if not depth:
            return False
        match condition.op, condition.args:
            case "constant", _:
                return bool(condition.detail == truth)
            case "not", (inner,):
                return self._is(inner, not truth, depth)
            case "and" | "or", parts:
                enough = all if truth == (condition.op == "and") else any
                return enough(self._is(part, truth, depth - 1) for part in parts)
            case "le", (left, right):
                return self._at_most(*((left, right, 0) if truth else (right, left, -1)))
            case "eq", (left, right) if truth:
                return left is right
            case "eq", (left, right) if _is_number(left):
                return self._at_most(left, right, -1) or self._at_most(right, left, -1)
            case "in", (element, collection) if truth:
                return self._is_member(element, collection, depth - 1)
            case "is_variant", (record,) if variant := _variant(record):
                return (variant is condition.detail) == truth
            case "is_variant", (record,) if truth:
                others = self._other_variants(record, condition.detail)
                return all(self._is(other, False, depth - 1) for other in others)
        return False

    def _other_variants(self, record: Term, cls: type) -> list[Term]:
        assert isinstance(record.type, RecordType)
        others = (variant.cls for variant in record.type.variants if variant.cls is not cls)
        return [self.terms.test("is_variant", record, detail=other) for other in others]

    def _assume_equal(self, left: Term, right: Term, truth: bool) -> None:
        if _is_number(left) and (truth or self._at_most(left, right, 0)):
            self._bound(left, right, 0 if truth else -1)
        if truth and (variant := _variant(right)):
            self.assume(self.terms.test("is_variant", left, detail=variant))

    # Collections

    def _member(self, element: Term, collection: Term) -> Term:
        return self.terms.test("in", element, collection)

    def _assume_filled(self, collection: Term) -> None:
        self._bound(self._zero, self.terms.size(collection), -1)

    def _assume_member(self, element: Term, collection: Term) -> None:
        self._assume_filled(collection)
        for part in self._parts(element):
            if isinstance(part.type, NodeType):
                self._bound(self._zero, self.terms.count(part.type), -1)
        for whole in _supersets(collection):
            self.assume(self._member(element, whole))
        match collection:
            case Term(op="range", args=(start, stop)):
                self._bound(start, element, 0)
                self._bound(element, stop, -1)
            case Term(op="filter", body=keeps) if keeps:
                self.assume(keeps(element))
            case Term(op="map", args=(source, _), body=image) if image:
                # As in `items()` and `enumerate()`, where a part is the source's own element.
                assert isinstance(source.type, ListType | SetType)
                origin = self.terms.unknown(source.type.item)
                for made, part in zip(*map(self._parts, (image(origin), element)), strict=True):
                    if made is origin:
                        self.assume(self._member(part, source))

    def _is_member(self, element: Term, collection: Term, depth: int) -> bool:
        def within(other: Term) -> bool:
            return self._is(self._member(element, other), True, depth)

        if element.op in ("least", "greatest", "lookup"):
            source = element.args[0]
            is_element = isinstance(source.type, ListType | SetType)
            if is_element and collection in (source, *_supersets(source)):
                return True
        match collection.op, collection.args:
            case "nodes", _:
                return isinstance(element.type, NodeType)
            case "set" | "list", listed:
                named = {it.detail for it in listed if it.op == "constant"}
                is_whole = isinstance(element.type, EnumType) and set(element.type.cls) <= named
                return is_whole or element in listed
            case "insert" | "append", (rest, added):
                return element is added or within(rest)
            case "discard", (rest, dropped):
                differs = self._is(self.terms.test("eq", element, dropped), False, depth)
                return differs and within(rest)
            case "union" | "concat" | "to_set" | "reverse", parts:
                return any(map(within, parts))
            case "range", (start, stop):
                return self._at_most(start, element, 0) and self._at_most(element, stop, -1)
        return False

    def _is_filled(self, collection: Term, depth: int) -> bool:
        """Whether it is sure not to be empty."""
        size, offset = self._split(self.terms.size(collection))
        stated = (-gap for low, high, gap in self._bounds if low is self._zero and high is size)
        if max(stated, default=0) + offset > 0:
            return True
        if not depth:
            return False
        match collection.op, collection.args:
            case "set" | "insert", parts:
                return bool(parts)
            case "union" | "concat", parts:
                return any(self._is_filled(part, depth - 1) for part in parts)
            case "to_set" | "map" | "sort", (source, *_):
                return self._is_filled(source, depth - 1)
            case "if", (_, *branches):
                return all(self._is_filled(branch, depth - 1) for branch in branches)
            case "item", (Term(op="if", args=(_, *branches)),):
                parts = tuple(self.terms.item(branch, collection.detail) for branch in branches)
                return all(self._is_filled(part, depth - 1) for part in parts)
            case "fold", _:
                facts = self.copy()
                return facts._is_filled(facts.carried(collection, depth - 1), 0)
            case "item", (Term(op="fold") as fold,):
                facts = self.copy()
                part = self.terms.item(facts.carried(fold, depth - 1), collection.detail)
                return facts._is_filled(part, 0)
        return False

    # Integers and nodes

    @property
    def _zero(self) -> Term:
        return self.terms.constant(0, INT)

    def _split(self, number: Term) -> _Sum:
        offset = 0
        while number.op in ("add", "sub") and number.args[1].op == "constant":
            offset += number.args[1].detail if number.op == "add" else -number.args[1].detail
            number = number.args[0]
        return (self._zero, offset + number.detail) if number.op == "constant" else (number, offset)

    def _bound(self, low: Term, high: Term, gap: int) -> None:
        (low, below), (high, above) = self._split(low), self._split(high)
        self._bounds += ((low, high, gap + above - below),)

    def _at_most(self, low: Term, high: Term, gap: int) -> bool:
        """Whether low <= high + gap."""
        above, below = self._reach(low, upward=True), self._reach(high, upward=False)
        return any(offset <= below[term] + gap for term, offset in above.items() if term in below)

    def _reach(self, number: Term, *, upward: bool) -> dict[Term, int]:
        """Terms that bound the number, each with the tightest constant to add to it."""
        tightest = min if upward else max
        found = dict([self._split(number)])
        pending = dict(found)
        for _ in range(_CHAIN):
            before = dict(found)
            for term, offset in pending.items():
                for bound, gap in self._above(term) if upward else self._below(term):
                    base, extra = self._split(bound)
                    total = offset + gap + extra
                    found[base] = tightest(total, found.get(base, total))
            pending = {term: offset for term, offset in found.items() if before.get(term) != offset}
        return found

    def _above(self, number: Term) -> Iterator[_Sum]:
        yield from ((high, gap) for low, high, gap in self._bounds if low is number)
        if isinstance(number.type, NodeType):
            yield self.terms.count(number.type), -1
        match number.op, number.args:
            case "min", parts:
                yield from ((part, 0) for part in parts)
            case "mod", (_, divisor) if self._is_positive(divisor):
                yield divisor, -1
            case "position", (elements, _):
                yield self.terms.size(elements), -1
            case "neg", (Term(op="size"),):
                yield self._zero, 0
            case "neg", (inner,) if self._is_positive(inner):
                yield self._zero, -1

    def _below(self, number: Term) -> Iterator[_Sum]:
        yield from ((low, -gap) for low, high, gap in self._bounds if high is number)
        if isinstance(number.type, NodeType):
            yield self._zero, 0
        match number.op, number.args:
            case "max", parts:
                yield from ((part, 0) for part in parts)
            case "mod", (_, divisor) if self._is_positive(divisor):
                yield self._zero, 0
            case "position", _:
                yield self._zero, 0
            case "size", (collection,):
                yield self._zero, int(self._is_filled(collection, _DEPTH))
                if collection.op == "drop" and collection.args[1].op == "constant":
                    whole, start = collection.args
                    if start.detail >= 0:
                        yield self.terms.size(whole), -start.detail

    def _is_positive(self, number: Term) -> bool:
        base, offset = self._split(number)
        if base.op == "mod":
            return False
        if base is self._zero:
            return offset > 0
        return any(low is self._zero and gap + offset > 0 for low, gap in self._below(base))


def _is_number(term: Term) -> bool:
    return term.type == INT or isinstance(term.type, NodeType)


def _variant(record: Term) -> type | None:
    """The dataclass of a value that is written out."""
    if record.op == "record":
        assert isinstance(record.detail, type)
        return record.detail
    is_record = isinstance(record.type, RecordType)
    return type(record.detail) if record.op == "constant" and is_record else None


def _supersets(collection: Term) -> Sequence[Term]:
    """The operands that hold every element of the collection."""
    if collection.op == "intersection":
        return collection.args
    narrowing = ("filter", "difference", "discard", "to_set", "sort", "reverse", "take", "drop")
    return collection.args[:1] if collection.op in narrowing else ()
