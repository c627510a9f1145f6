"""The sizes at which the solver looks: so many nodes, a window of ints, lists up to a length."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, product

from translator import ir
from translator.immutable import immutable
from translator.ir.datatypes import (
    BOOL,
    INT,
    STR,
    EnumType,
    ListType,
    MapType,
    NodeType,
    SetType,
    TableType,
    Type,
)
from translator.ir.traversal import all_expressions
from translator.ir.values import Value
from xval.prove.search.circuit import FALSE, TRUE, TooLarge
from xval.prove.search.operations import Operations
from xval.prove.search.sorts import ITEM, VALUE, Sort, Sorts
from xval.prove.search.symbolic import (
    MOST_CASES,
    Compound,
    Entries,
    Members,
    Series,
    Simple,
    Symbolic,
    assemble,
    layouts,
)

MOST_UNKNOWNS = 20_000


@immutable()
class Scope:
    """Ints run from just below 0 to `top`, and around the spec's constants.

    With an `instance` the parameters are its own. Otherwise only the numbers of nodes are fixed.
    """

    counts: tuple[tuple[str, int], ...]
    top: int
    length: int
    instance: ir.Instance | None = None

    @staticmethod
    def uniform(spec: ir.Spec, size: int) -> "Scope":
        counts = tuple((it.name, size) for it in spec.parameters if it.counts)
        return Scope(counts, size, min(size, 3))

    def with_count(self, name: str, count: int) -> "Scope":
        return replace(self, counts=tuple((dict(self.counts) | {name: count}).items()))

    def grown(self) -> Iterator["Scope"]:
        """One larger in each dimension, one at a time."""
        for name, count in self.counts:
            yield self.with_count(name, count + 1)
        yield replace(self, top=self.top + 1)
        yield replace(self, length=self.length + 1)

    def __str__(self) -> str:
        return " ".join(f"{name}={count}" for name, count in self.counts) or "the only size"


class Unknowns:
    """Makes values that can be anything within a scope. With all inputs false they are least."""

    def __init__(self, spec: ir.Spec, sorts: Sorts, scope: Scope, operations: Operations) -> None:
        self._sorts = sorts
        self._scope = scope
        self._operations = operations
        self._circuit = operations.circuit
        self._strings = _strings(spec)
        self._given: dict[Sort, set[int]] = {}
        for name, value in scope.instance.values if scope.instance else ():
            if type(value) is int:
                self._given.setdefault(sorts.member(name), set()).add(value)
        self.presences: list[int] = []
        """The inputs that put something in a set, list or dict."""
        self.alternatives: list[list[int]] = []
        """For each unknown, the literals that stand for its values."""

    def value(self, kind: Type, sort: Sort) -> Symbolic:
        match kind:
            case _ if kind == BOOL:
                return self._one_of([False, True])[True]
            case _ if kind in (INT, STR) or isinstance(kind, NodeType | EnumType):
                return Simple(self._one_of(self._universe(kind, sort)))
            case SetType(item):
                return Members({it: self._presence() for it in self._universe(item, sort[ITEM])})
            case ListType(item):
                items, guard = [], TRUE
                for _ in range(self._scope.length):
                    guard = self._circuit.both(guard, self._presence())
                    items.append((guard, self.value(item, sort[ITEM])))
                return Series(items, packed=True)
            case MapType(key, item):
                keys, is_table = self._universe(key, sort[ITEM]), isinstance(kind, TableType)
                has = {it: TRUE if is_table else self._presence() for it in keys}
                return Entries(has, {it: self.value(item, sort[VALUE]) for it in keys})
        fields = {name: part for parts in layouts(kind).values() for name, part in parts}
        return Compound(
            self._one_of(list(layouts(kind))),
            {
                name: self.value(it, self._sorts.part(sort, kind, name))
                for name, it in fields.items()
            },
        )

    def _presence(self) -> int:
        self.presences.append(self._one_of([False, True])[True])
        if len(self.presences) > MOST_UNKNOWNS:
            raise TooLarge(f"its collections can hold more than {MOST_UNKNOWNS:,} different items")
        return self.presences[-1]

    def _one_of(self, values: Sequence[Value]) -> dict[Value, int]:
        self.alternatives.append(self._circuit.one_of(len(values)) if values else [])
        # With no node of a kind, nothing that is present can hold one.
        return dict(zip(values, self.alternatives[-1], strict=True)) or {0: FALSE}

    def _universe(self, kind: Type, sort: Sort) -> Sequence[Value]:
        match kind:
            case _ if kind == BOOL:
                return [False, True]
            case _ if kind == STR:
                return self._strings
            case _ if kind == INT:
                return self._window(sort)
            case NodeType(_, count):
                return range(self._operations.counts[count])
            case EnumType(cls):
                return list(cls)
            case SetType(item):
                pool = self._universe(item, sort[ITEM])
                most = len(pool) if isinstance(item, NodeType) else min(2, self._scope.length)
                subsets = (it for size in range(most + 1) for it in combinations(pool, size))
                return _listed(map(frozenset, subsets), kind)
            case ListType(item):
                pool, lengths = self._universe(item, sort[ITEM]), range(self._scope.length + 1)
                return _listed((it for size in lengths for it in product(pool, repeat=size)), kind)
        found = (
            assemble(kind, tag, chosen)
            for tag, parts in layouts(kind).items()
            for chosen in product(
                *(self._universe(it, self._sorts.part(sort, kind, name)) for name, it in parts)
            )
        )
        return _listed(found, kind)

    def _window(self, sort: Sort) -> list[int]:
        top = self._scope.top
        if sort.is_count:
            top = max([top, *(count + 1 for _, count in self._scope.counts)])
        marks = sort.constants | self._given.get(sort, set())
        around = {mark + step for mark in marks for step in (-1, 0, 1) if mark >= 0 or step >= 0}
        return sorted(
            {*range(-1 if self._scope.top < 4 else -2, top + 1), *around},
            key=lambda it: (it < 0, abs(it)),
        )


def _listed(values: Iterator[Value], kind: Type) -> list[Value]:
    found = [value for value, _ in zip(values, range(MOST_CASES + 1), strict=False)]
    if len(found) > MOST_CASES:
        raise TooLarge(f"{kind} has more than {MOST_CASES:,} values")
    return found


def _strings(spec: ir.Spec) -> list[str]:
    """Those that the spec names, and two that it does not."""

    def within(value: Value) -> set[str]:
        if isinstance(value, tuple | frozenset):
            return set().union(*map(within, value))
        if hasattr(value, "__dataclass_fields__"):
            return within(tuple(getattr(value, name) for name in value.__dataclass_fields__))
        return {value} if type(value) is str else set()

    constants = [it.value for it in all_expressions(spec) if isinstance(it, ir.Const)]
    given = [value for instance in spec.instances for _, value in instance.values]
    named = sorted(within((*constants, *given)))
    longest = max(map(len, named), default=0)
    return [*named, "x" * (longest + 1), "y" * (longest + 1)]


def counts_of(spec: ir.Spec, values: Mapping[str, Value]) -> tuple[tuple[str, int], ...]:
    return tuple((it.name, values[it.name]) for it in spec.parameters if it.counts)
