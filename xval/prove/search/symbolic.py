"""Values that depend on a circuit's inputs, and what all types of them have in common.

A bool is a literal. The other classes compare by identity, so they can be keys of a cache.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from translator.ir.datatypes import (
    BOOL,
    STR,
    EnumType,
    ListType,
    MapType,
    OptionalType,
    RecordType,
    SetType,
    TableType,
    TupleType,
    Type,
)
from translator.ir.values import Value, members
from xval.prove.search.circuit import FALSE, TRUE, Circuit, Model, TooLarge

Symbolic: TypeAlias = Any
Cases: TypeAlias = dict[Value, int]
"""Frozen values, each with the literal that says when it applies."""
Guarded: TypeAlias = list[tuple[int, Symbolic]]

MOST_CASES = 20_000
SOME = "some"


@dataclass(eq=False, slots=True)
class Simple:
    """An int, node, enum member or string. Exactly one case applies."""

    cases: Cases


@dataclass(eq=False, slots=True)
class Compound:
    """A dataclass, tuple or optional. Exactly one tag applies; see `layouts`."""

    tags: Cases
    parts: dict[object, Symbolic]


@dataclass(eq=False, slots=True)
class Members:
    """A set. It is known to have no more members than `most`."""

    has: Cases
    most: int = MOST_CASES


@dataclass(eq=False, slots=True)
class Series:
    """A list: the items whose guards hold. If it is `packed`, those come first."""

    items: Guarded
    packed: bool = False


@dataclass(eq=False, slots=True)
class Entries:
    """A dict."""

    has: Cases
    values: dict[Value, Symbolic]


def layouts(kind: Type) -> dict[Any, Sequence[tuple[object, Type]]]:
    """For each tag of a compound type, the names and types of its parts."""
    match kind:
        case OptionalType(item):
            return {None: (), SOME: [(SOME, item)]}
        case TupleType(items):
            return {tuple: list(enumerate(items))}
    assert isinstance(kind, RecordType)
    return {variant.cls: variant.fields for variant in kind.variants}


def assemble(kind: Type, tag: Any, parts: Sequence[Value]) -> Value:
    if isinstance(kind, RecordType):
        return tag(**dict(zip(dict(kind.variant(tag).fields), parts, strict=True)))
    if isinstance(kind, TupleType):
        return tuple(parts)
    return parts[0] if parts else None


def default(kind: Type) -> Value:
    """What an operation gives where Python would raise."""
    match kind:
        case OptionalType() | TupleType() | RecordType():
            tag, parts = next(iter(layouts(kind).items()))
            return assemble(kind, tag, [default(part) for _, part in parts])
        case EnumType(cls):
            return next(iter(cls))
        case ListType() | TableType():
            return ()
        case SetType() | MapType():
            return frozenset()
    return "" if kind == STR else 0


def read(value: Symbolic, kind: Type, model: Model) -> Value:
    """The frozen value that it has in the model."""
    match value:
        case Simple(cases):
            return next(case for case, literal in cases.items() if model[literal])
        case Compound(tags, parts):
            tag = next(tag for tag, literal in tags.items() if model[literal])
            found = [read(parts[name], part, model) for name, part in layouts(kind)[tag]]
            return assemble(kind, tag, found)
        case Members(has):
            return frozenset(member for member, literal in has.items() if model[literal])
        case Series(items):
            return tuple(
                read(item, kind.parts()[0], model) for guard, item in items if model[guard]
            )
        case Entries(has, values):
            keys = [key for key, literal in has.items() if model[literal]]
            return _freeze_map(kind, [(k, read(values[k], kind.parts()[1], model)) for k in keys])
    return model[value]


def _freeze_map(kind: Type, entries: Sequence[tuple[Value, Value]]) -> Value:
    if isinstance(kind, TableType):
        return tuple(value for _, value in sorted(entries, key=lambda entry: entry[0]))
    return frozenset(entries)


class Algebra:
    """Makes, compares and merges the symbolic values of one circuit."""

    def __init__(self, circuit: Circuit) -> None:
        self.circuit = circuit
        self._constants: dict[Type, dict[Value, Symbolic]] = {}
        # Hashing a type is slow, so each object of one is looked up once.
        self._constants_by_identity: dict[int, tuple[Type, dict[Value, Symbolic]]] = {}
        self._cases: dict[Symbolic, Cases] = {}
        self._elements: dict[Members, Guarded] = {}
        self._packed: dict[Series, Series] = {}

    def constant(self, value: Value, kind: Type) -> Symbolic:
        if id(kind) not in self._constants_by_identity:
            self._constants_by_identity[id(kind)] = kind, self._constants.setdefault(kind, {})
        known = self._constants_by_identity[id(kind)][1]
        found = known.get(value)
        if found is None:
            found = known[value] = self._lift(value, kind)
            self._cases[found] = {value: TRUE} if kind != BOOL else {bool(value): TRUE}
        return found

    def _lift(self, value: Value, kind: Type) -> Symbolic:
        match kind:
            case OptionalType() if value is None:
                return Compound({None: TRUE}, {})
            case OptionalType(item):
                return Compound({SOME: TRUE}, {SOME: self.constant(value, item)})
            case TupleType(items):
                return Compound({tuple: TRUE}, dict(enumerate(map(self.constant, value, items))))
            case RecordType():
                fields = kind.variant(type(value)).fields
                return Compound(
                    {type(value): TRUE},
                    {name: self.constant(getattr(value, name), part) for name, part in fields},
                )
            case SetType():
                return Members(dict.fromkeys(members(value, kind), TRUE), len(value))
            case ListType(item):
                return Series([(TRUE, self.constant(it, item)) for it in value], packed=True)
            case MapType(_, item):
                values = {key: self.constant(it, item) for key, it in members(value, kind)}
                return Entries(dict.fromkeys(values, TRUE), values)
        if kind == BOOL:
            return TRUE if value else FALSE
        return Simple({value: TRUE})

    def gather(self, guarded: Iterable[tuple[Value, int]]) -> Cases:
        """Each value, under any of its guards."""
        found: dict[Value, list[int]] = {}
        for value, guard in guarded:
            if guard != FALSE:
                found.setdefault(value, []).append(guard)
        return {
            value: guards[0] if len(guards) == 1 else self.circuit.some(guards)
            for value, guards in found.items()
        }

    def cases(self, value: Symbolic, kind: Type) -> Cases:
        """Every frozen value that an immutable one can have."""
        if isinstance(value, Simple):
            return value.cases
        if value not in self._cases:
            self._cases[value] = self.gather(self._list_cases(value, kind))
        return self._cases[value]

    def _list_cases(self, value: Symbolic, kind: Type) -> Iterable[tuple[Value, int]]:
        match value:
            case Compound(tags, parts):
                for tag, guard in tags.items():
                    options = [self.cases(parts[name], part) for name, part in layouts(kind)[tag]]
                    for chosen, when in self._combine(guard, options, kind):
                        yield assemble(kind, tag, chosen), when
            case Members(has):
                yield from self._subsets(has, value.most, kind).items()
            case Series():
                items = self.pack(value).items
                options = [self.cases(item, kind.parts()[0]) for _, item in items]
                for length, guard in self.count([guard for guard, _ in items], packed=True).items():
                    yield from self._combine(guard, options[:length], kind)
            case Entries(has, values) if isinstance(kind, TableType):
                options = [self.cases(values[node], kind.value) for node in sorted(has)]
                yield from self._combine(TRUE, options, kind)
            case Entries():
                raise TooLarge(f"the values of {kind} cannot be listed")
            case _:
                yield from ((False, -value), (True, value))

    def _subsets(self, has: Cases, most: int, kind: Type) -> Cases:
        both = self.circuit.both
        found: Cases = {frozenset(): TRUE}
        for member, guard in has.items():
            without = [(it, both(when, -guard)) for it, when in found.items()]
            added = [
                (it | {member}, both(when, guard)) for it, when in found.items() if len(it) < most
            ]
            found = self.gather([*without, *added])
            if len(found) > MOST_CASES:
                raise TooLarge(f"{kind} has more than {MOST_CASES:,} values")
        return found

    def _combine(
        self, guard: int, options: Sequence[Cases], kind: Type
    ) -> list[tuple[tuple[Value, ...], int]]:
        found: list[tuple[tuple[Value, ...], int]] = [((), guard)]
        for cases in options:
            found = [
                ((*chosen, value), joint)
                for chosen, when in found
                for value, literal in cases.items()
                if (joint := self.circuit.both(when, literal)) != FALSE
            ]
            if len(found) > MOST_CASES:
                raise TooLarge(f"{kind} has more than {MOST_CASES:,} values")
        return found

    def elements(self, collection: Members | Series, item: Type) -> Guarded:
        if isinstance(collection, Series):
            return collection.items
        if collection not in self._elements:
            has = collection.has.items()
            self._elements[collection] = [(guard, self.constant(it, item)) for it, guard in has]
        return self._elements[collection]

    def count(self, literals: Sequence[int], *, packed: bool = False) -> Cases:
        """How many are true."""
        both, either = self.circuit.both, self.circuit.either
        at_least = [TRUE, *literals] if packed else [TRUE]
        for literal in () if packed else literals:
            pairs = zip(at_least, [*at_least[1:], FALSE], strict=True)
            at_least = [TRUE, *(either(more, both(literal, fewer)) for fewer, more in pairs)]
        pairs = zip(at_least, [*at_least[1:], FALSE], strict=True)
        return self.gather(enumerate(both(reached, -passed) for reached, passed in pairs))

    def pack(self, series: Series) -> Series:
        if series.packed:
            return series
        if series not in self._packed:
            both = self.circuit.both
            places: dict[int, Guarded] = {}
            before: Cases = {0: TRUE}
            for guard, item in series.items:
                moved = {place: both(when, guard) for place, when in before.items()}
                for place, when in moved.items():
                    if when != FALSE:
                        places.setdefault(place, []).append((when, item))
                stayed = [(place, both(when, -guard)) for place, when in before.items()]
                before = self.gather([*stayed, *((k + 1, when) for k, when in moved.items())])
            items = [
                (self.circuit.some(when for when, _ in places[place]), self.select(places[place]))
                for place in sorted(places)
            ]
            self._packed[series] = Series(items, packed=True)
        return self._packed[series]

    def select(self, options: Guarded) -> Symbolic:
        """The option whose guard holds, or the last if none does. At most one may hold."""
        groups: dict[Symbolic, list[int]] = {}
        for guard, value in options:
            if guard != FALSE:
                groups.setdefault(value, []).append(guard)
        if len(groups) < 2:
            return next(iter(groups), options[-1][1])
        guards = [self.circuit.some(group) for group in groups.values()][:-1]
        guards.append(-self.circuit.some(guards))
        return self._merge(list(zip(guards, groups, strict=True)))

    def _merge(self, options: Guarded) -> Symbolic:
        def cases(each: Iterable[Cases]) -> Cases:
            tables = list(each)
            keys = dict.fromkeys(key for table in tables for key in table)
            return self.gather((key, bit([it.get(key, FALSE) for it in tables])) for key in keys)

        def bit(literals: Sequence[int]) -> int:
            if len(set(literals)) == 1:
                return literals[0]
            return self.circuit.some(map(self.circuit.both, guards, literals))

        def parts(each: Iterable[dict[Any, Symbolic]]) -> dict[Any, Symbolic]:
            found: dict[Any, Guarded] = {}
            for guard, table in zip(guards, each, strict=True):
                for key, part in table.items():
                    found.setdefault(key, []).append((guard, part))
            return {key: self.select(choices) for key, choices in found.items()}

        guards = [guard for guard, _ in options]
        values = [value for _, value in options]
        match values[0]:
            case Simple():
                return Simple(cases(it.cases for it in values))
            case Compound():
                return Compound(cases(it.tags for it in values), parts(it.parts for it in values))
            case Members():
                return Members(cases(it.has for it in values), max(it.most for it in values))
            case Entries():
                return Entries(cases(it.has for it in values), parts(it.values for it in values))
            case Series():
                lists = [list(enumerate(self.pack(it).items)) for it in values]
                present = cases({k: guard for k, (guard, _) in items} for items in lists)
                merged = parts({k: item for k, (_, item) in items} for items in lists)
                return Series([(present.get(k, FALSE), merged[k]) for k in merged], packed=True)
        return bit(values)

    def equal(self, a: Symbolic, b: Symbolic, kind: Type) -> int:
        if a is b:
            return TRUE
        circuit = self.circuit
        match a:
            case Simple(cases):
                shared = (circuit.both(when, b.cases.get(it, FALSE)) for it, when in cases.items())
                return circuit.some(shared)
            case Compound(tags):
                return circuit.some(
                    self._equal_as(tag, a, b, kind) for tag in tags if tag in b.tags
                )
            case Members(has):
                return self._same_keys(has, b.has)
            case Entries(has, values):
                alike = (
                    circuit.either(-when, self.equal(values[key], b.values[key], kind.parts()[1]))
                    for key, when in has.items()
                    if key in b.has
                )
                return circuit.every([self._same_keys(has, b.has), *alike])
            case Series():
                left, right = self.pack(a).items, self.pack(b).items
                present = [{k: it[0] for k, it in enumerate(items)} for items in (left, right)]
                alike = (
                    circuit.either(-when, self.equal(x, y, kind.parts()[0]))
                    for (when, x), (_, y) in zip(left, right, strict=False)
                )
                return circuit.every([self._same_keys(*present), *alike])
        return circuit.same(a, b)

    def _equal_as(self, tag: object, a: Compound, b: Compound, kind: Type) -> int:
        alike = [
            self.equal(a.parts[name], b.parts[name], part) for name, part in layouts(kind)[tag]
        ]
        return self.circuit.every([a.tags[tag], b.tags[tag], *alike])

    def _same_keys(self, a: Cases, b: Cases) -> int:
        same = self.circuit.same
        return self.circuit.every(same(a.get(key, FALSE), b.get(key, FALSE)) for key in a | b)
