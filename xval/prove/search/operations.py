"""The IR's operators on symbolic values. Where Python would raise, each gives some value."""

import operator
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from translator import ir
from translator.ir.datatypes import INT, NodeType, RecordType, SetType, Type
from translator.ir.values import Value
from xval.prove.search.circuit import FALSE, TRUE, Circuit, TooLarge
from xval.prove.search.symbolic import (
    MOST_CASES,
    SOME,
    Algebra,
    Compound,
    Entries,
    Guarded,
    Members,
    Series,
    Simple,
    Symbolic,
    default,
)

_ORDERS = {"lt": operator.lt, "le": operator.le, "gt": operator.gt, "ge": operator.ge}
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "min": min,
    "max": max,
    "div": lambda a, b: a // b if b else 0,
    "mod": lambda a, b: a % b if b else a,
}


class Operations(Algebra):
    """`counts` is the number of nodes of each kind, by the name of its parameter."""

    def __init__(self, spec: ir.Spec, counts: Mapping[str, int], check: Callable[[], None]) -> None:
        super().__init__(Circuit(check))
        self.counts = counts
        self.variable_types = {variable.name: variable.type for variable in spec.variables}

    def apply(self, expr: ir.Op, *args: Symbolic) -> Symbolic:
        """Any operator but those that may skip an operand."""
        if expr.op in _ORDERS:
            return self._compare(_ORDERS[expr.op], *args)
        if expr.op in _ARITHMETIC:
            return self.calculate(_ARITHMETIC[expr.op], *args)
        return getattr(self, f"_{expr.op}")(expr, *args)

    def _anything(self, kind: Type) -> Symbolic:
        return self.constant(default(kind), kind)

    def _pick(self, options: Guarded, kind: Type) -> Symbolic:
        return self.select(options) if options else self._anything(kind)

    def _simple(self, guarded: Iterable[tuple[Value, int]]) -> Symbolic:
        cases = self.gather(guarded)
        return self.constant(next(iter(cases)), INT) if len(cases) == 1 else Simple(cases)

    # Logic and numbers

    def _not(self, expr: ir.Op, value: int) -> int:
        return -value

    def _eq(self, expr: ir.Op, a: Symbolic, b: Symbolic) -> int:
        return self.equal(a, b, expr.args[0].type)

    def _ne(self, expr: ir.Op, a: Symbolic, b: Symbolic) -> int:
        return -self._eq(expr, a, b)

    def _compare(self, test: Callable[[Any, Any], bool], a: Simple, b: Simple) -> int:
        def against(x: int) -> int:
            passing = [when for y, when in b.cases.items() if test(x, y)]
            return TRUE if len(passing) == len(b.cases) else self.circuit.some(passing)

        results = {x: against(x) for x in a.cases}
        if len(set(results.values())) == 1:
            return results.popitem()[1]
        return self.circuit.some(self.circuit.both(a.cases[x], it) for x, it in results.items())

    def calculate(self, function: Callable[[int, int], int], a: Simple, b: Simple) -> Symbolic:
        return self._simple(
            (function(x, y), self.circuit.both(first, second))
            for x, first in a.cases.items()
            for y, second in b.cases.items()
        )

    def _neg(self, expr: ir.Op, value: Simple) -> Symbolic:
        return self._simple((-number, when) for number, when in value.cases.items())

    def _number(self, expr: ir.Op, node: Simple) -> Simple:
        return node

    def _nodes(self, expr: ir.Op) -> Symbolic:
        (kind,) = expr.type.parts()
        assert isinstance(kind, NodeType)
        return self.constant(tuple(range(self.counts[kind.count])), expr.type)

    def _range(self, expr: ir.Op, start: Simple, stop: Simple) -> Series:
        span = range(min(start.cases), max(stop.cases))
        if len(span) > MOST_CASES:
            raise TooLarge(f"a range has more than {MOST_CASES:,} values")
        items = []
        for number in (self.constant(it, INT) for it in span):
            after_start = self._compare(operator.le, start, number)
            inside = self.circuit.both(after_start, self._compare(operator.gt, stop, number))
            items.append((inside, number))
        return Series(items, packed=len(start.cases) == 1)

    # Dataclasses, tuples and optionals

    def _some(self, expr: ir.Op, value: Symbolic) -> Compound:
        return Compound({SOME: TRUE}, {SOME: value})

    def _tuple(self, expr: ir.Op, *items: Symbolic) -> Compound:
        return Compound({tuple: TRUE}, dict(enumerate(items)))

    def _record(self, expr: ir.Op, *fields: Symbolic) -> Compound:
        assert isinstance(expr.type, RecordType)
        names = [name for name, _ in expr.type.variant(expr.detail).fields]
        return Compound({expr.detail: TRUE}, dict(zip(names, fields, strict=True)))

    def _field(self, expr: ir.Op, value: Compound) -> Symbolic:
        name = SOME if expr.op == "unwrap" else expr.detail
        return value.parts[name] if name in value.parts else self._anything(expr.type)

    _item = _unwrap = _field

    def _is_variant(self, expr: ir.Op, value: Compound) -> int:
        return value.tags.get(expr.detail, FALSE)

    # Sets

    def set_of(self, items: Guarded, kind: Type) -> Members:
        both = self.circuit.both
        return Members(
            self.gather(
                (value, both(guard, when))
                for guard, item in items
                for value, when in self.cases(item, kind).items()
            ),
            most=len(items),
        )

    def _size(self, expr: ir.Op, collection: Members | Series) -> Symbolic:
        if isinstance(collection, Members):
            return self._simple(self.count(list(collection.has.values())).items())
        guards = [guard for guard, _ in collection.items]
        return self._simple(self.count(guards, packed=collection.packed).items())

    def _in(self, expr: ir.Op, value: Symbolic, collection: Members | Series) -> int:
        kind, both = expr.args[0].type, self.circuit.both
        if isinstance(collection, Series):
            matches = (both(guard, self.equal(value, it, kind)) for guard, it in collection.items)
        else:
            cases = self.cases(value, kind).items()
            matches = (both(when, collection.has.get(it, FALSE)) for it, when in cases)
        return self.circuit.some(matches)

    def _set(self, expr: ir.Op, *items: Symbolic) -> Members:
        return self.set_of([(TRUE, item) for item in items], expr.type.parts()[0])

    def _to_set(self, expr: ir.Op, series: Series) -> Members:
        return self.set_of(series.items, expr.type.parts()[0])

    def _insert(self, expr: ir.Op, old: Members, item: Symbolic) -> Members:
        return self._union(expr, old, self._set(expr, item))

    def _discard(self, expr: ir.Op, old: Members, item: Symbolic) -> Members:
        return self._difference(expr, old, self._set(expr, item))

    def _union(self, expr: ir.Op, a: Members, b: Members) -> Members:
        return Members(self.gather([*a.has.items(), *b.has.items()]))

    def _intersection(self, expr: ir.Op, a: Members, b: Members) -> Members:
        both = self.circuit.both
        return Members(self.gather((x, both(it, b.has.get(x, FALSE))) for x, it in a.has.items()))

    def _difference(self, expr: ir.Op, a: Members, b: Members) -> Members:
        both = self.circuit.both
        return Members(self.gather((x, both(it, -b.has.get(x, FALSE))) for x, it in a.has.items()))

    def _subset(self, expr: ir.Op, a: Members, b: Members) -> int:
        return -self.circuit.some(self._difference(expr, a, b).has.values())

    def _powerset(self, expr: ir.Op, pool: Members) -> Members:
        if 2 ** len(pool.has) > MOST_CASES:
            raise TooLarge(f"{expr.args[0].type} has more than {MOST_CASES:,} values")
        subsets: dict[Value, int] = {frozenset(): TRUE}
        for member, guard in pool.has.items():
            subsets |= {it | {member}: self.circuit.both(guard, subsets[it]) for it in subsets}
        return Members(subsets)

    def _least(self, expr: ir.Op, pool: Members) -> Symbolic:
        ordered = sorted(pool.has, reverse=expr.op == "greatest")
        return self._first([(pool.has[it], self.constant(it, INT)) for it in ordered], expr.type)

    _greatest = _least

    def _first(self, items: Guarded, kind: Type) -> Symbolic:
        options, none_yet = [], TRUE
        for guard, item in items:
            options.append((self.circuit.both(none_yet, guard), item))
            none_yet = self.circuit.both(none_yet, -guard)
        return self._pick(options, kind)

    # Lists

    def _list(self, expr: ir.Op, *items: Symbolic) -> Series:
        return Series([(TRUE, item) for item in items], packed=True)

    def _concat(self, expr: ir.Op, a: Series, b: Series) -> Series:
        return Series(a.items + b.items)

    def _append(self, expr: ir.Op, old: Series, item: Symbolic) -> Series:
        return Series([*old.items, (TRUE, item)])

    def _reverse(self, expr: ir.Op, old: Series) -> Series:
        return Series(old.items[::-1])

    def _offset(self, expr: ir.Op, series: Series, index: Simple) -> Symbolic:
        if min(index.cases) >= 0:
            return index
        return self.calculate(lambda k, n: k + n if k < 0 else k, index, self._size(expr, series))

    def _take(self, expr: ir.Op, old: Series, index: Simple) -> Series:
        offset = self._offset(expr, old, index)
        test = operator.gt if expr.op == "take" else operator.le
        items = [
            (self.circuit.both(guard, self._compare(test, offset, self.constant(k, INT))), item)
            for k, (guard, item) in enumerate(self.pack(old).items)
        ]
        packed = expr.op == "take" or len(offset.cases) == 1
        return Series([it for it in items if it[0] != FALSE], packed)

    _drop = _take

    def _position(self, expr: ir.Op, series: Series, wanted: Symbolic) -> Symbolic:
        kind = expr.args[1].type
        matches = [
            (self.circuit.both(guard, self.equal(item, wanted, kind)), self.constant(k, INT))
            for k, (guard, item) in enumerate(self.pack(series).items)
        ]
        return self._first(matches, INT)

    # Lists and dicts

    def _lookup(self, expr: ir.Op, container: Series | Entries, key: Symbolic) -> Symbolic:
        if isinstance(container, Entries):
            values, cases = container.values, self.cases(key, expr.args[1].type)
        elif list(key.cases) == [0]:
            return self._first(container.items, expr.type)
        else:
            values = {k: item for k, (_, item) in enumerate(self.pack(container).items)}
            cases = self._offset(expr, container, key).cases
        return self._pick([(it, values[k]) for k, it in cases.items() if k in values], expr.type)

    def _store(self, expr: ir.Op, old: Series | Entries, key: Symbolic, new: Symbolic) -> Symbolic:
        def written(when: int, before: Symbolic) -> Symbolic:
            return self.select([(when, new), (-when, before)])

        if isinstance(old, Series):
            cases = self._offset(expr, old, key).cases
            items = enumerate(self.pack(old).items)
            changed = [(guard, written(cases.get(k, FALSE), item)) for k, (guard, item) in items]
            return Series(changed, packed=True)
        cases = self.cases(key, expr.args[1].type)
        values = {k: written(when, old.values.get(k, new)) for k, when in cases.items()}
        return Entries(self.gather([*old.has.items(), *cases.items()]), old.values | values)

    def _keys(self, expr: ir.Op, entries: Entries) -> Members:
        return Members(entries.has)

    def _without(self, expr: ir.Op, old: Entries, key: Symbolic) -> Entries:
        removed = Members(self.cases(key, expr.args[1].type))
        return Entries(self._difference(expr, Members(old.has), removed).has, old.values)

    def collect(self, items: Guarded, kind: Type) -> Members | Series:
        """A set or a list of these items."""
        return self.set_of(items, kind.item) if isinstance(kind, SetType) else Series(items)
