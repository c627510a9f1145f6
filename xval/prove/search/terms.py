"""What a lemma can loop over, and the values that it can name inside its loops."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import field
from functools import cached_property
from itertools import count, islice, product

from translator import ir
from translator.immutable import immutable
from translator.ir import build
from translator.ir.datatypes import (
    BOOL,
    INT,
    DictType,
    EnumType,
    ListType,
    MapType,
    NodeType,
    OptionalType,
    RecordType,
    SetType,
    TupleType,
    Type,
    is_mutable,
)
from xval.prove.search.patterns import Pattern, Patterns
from xval.prove.search.rewriting import fill
from xval.prove.search.sorts import INDEX, ITEM, VALUE, Sort, Sorts

FEW_TERMS = 60
MOST_TERMS = 90
MOST_COMBINATIONS = 81
"""Of the terms that fill one dataclass, tuple or pattern."""


@immutable(eq=False)
class Term:
    """`expr` does not raise where the guards hold. `depth` counts lookups within lookups."""

    expr: ir.Expr
    sort: Sort
    guards: tuple[ir.Expr, ...] = ()
    depth: int = 0
    uses: frozenset[str] = frozenset()

    @property
    def type(self) -> Type:
        return self.expr.type

    @property
    def intricacy(self) -> int:
        return self.depth + len(self.guards)

    def then(self, expr: ir.Expr, sort: Sort, *guards: ir.Expr, deeper: int = 0) -> "Term":
        return Term(expr, sort, (*self.guards, *guards), self.depth + deeper, self.uses)

    def fits(self, kind: Type, sort: Sort) -> bool:
        return self.type == kind and (kind != INT or self.sort.root is sort.root)


def joined(
    expr: ir.Expr, sort: Sort, parts: Sequence[Term], *guards: ir.Expr, depth: int = 0
) -> Term:
    """A term made of others."""
    return Term(
        expr,
        sort,
        (*(guard for part in parts for guard in part.guards), *guards),
        max([depth, *(part.depth for part in parts)]),
        frozenset().union(*(part.uses for part in parts)),
    )


@immutable(eq=False)
class Loop:
    """`for var in source if isinstance(var, variant)`. The `facts` are true within it."""

    var: ir.Var
    source: Term
    sort: Sort
    variant: type | None = None
    facts: tuple[ir.Expr, ...] = ()

    @property
    def is_over_nodes(self) -> bool:
        return build.is_nodes(self.source.expr)

    @property
    def test(self) -> ir.Expr:
        return (
            build.test("is_variant", self.var, detail=self.variant) if self.variant else build.TRUE
        )


@immutable()
class Vocabulary:
    """What the terms of one spec are made of. With `arithmetic`, also its sums and counts."""

    spec: ir.Spec
    sorts: Sorts
    patterns: Patterns
    depth: int
    arithmetic: bool


@immutable(eq=False)
class Nest:
    """Some loops, one within another."""

    vocabulary: Vocabulary
    loops: tuple[Loop, ...] = ()
    _children: dict[Loop, "Nest"] = field(default_factory=dict)

    def inside(self, loop: Loop) -> "Nest":
        return self._children.setdefault(loop, Nest(self.vocabulary, (*self.loops, loop)))

    @cached_property
    def terms(self) -> list[Term]:
        """Where there are few, lookups go one deeper than the vocabulary asks."""
        found = self._terms(self.vocabulary.depth)
        if self.is_small and self.vocabulary.depth == 1:
            deeper = self._terms(2)
            found = deeper if len(deeper) <= FEW_TERMS else found
        simplest = set(sorted(found, key=lambda term: term.intricacy)[:MOST_TERMS])
        return [term for term in found if term in simplest]

    @property
    def is_small(self) -> bool:
        return len(self.loops) <= 2 and all(loop.is_over_nodes for loop in self.loops)

    def _terms(self, depth: int) -> list[Term]:
        spec, sorts = self.vocabulary.spec, self.vocabulary.sorts
        members = [
            *spec.variables,
            *(ir.Param(it.type, it.name) for it in spec.parameters if not it.counts),
        ]
        seeds = [Term(it.var, it.sort, uses=frozenset([it.var.name])) for it in self.loops]
        seeds += [
            Term(it, sorts.member(it.name)) for it in members if isinstance(it, ir.Field | ir.Param)
        ]
        found: dict[ir.Expr, Term] = {}
        while seeds and len(found) <= 2 * MOST_TERMS:
            for term in (part for seed in seeds for part in self._parts(seed)):
                if term.depth <= depth:
                    found.setdefault(term.expr, term)
            known = list(found.values())
            seeds = [
                it
                for it in (*self._lookups(known, depth), *self._calculations(known))
                if it.expr not in found
            ]
        return list(found.values())

    def variant_of(self, term: Term) -> type | None:
        return next((loop.variant for loop in self.loops if loop.var is term.expr), None)

    def _unknown(self, *guards: ir.Expr) -> list[ir.Expr]:
        return [it for it in guards if not any(it in loop.facts for loop in self.loops)]

    def _parts(self, term: Term) -> Iterator[Term]:
        """The term, and all that can be taken out of it with no key."""
        yield term
        expr, kind, sorts = term.expr, term.type, self.vocabulary.sorts
        parts = []
        match kind:
            case OptionalType():
                parts.append(term.then(build.unwrap(expr), term.sort, build.is_present(expr)))
            case TupleType(items):
                parts += [term.then(build.item(expr, k), term.sort[k]) for k in range(len(items))]
            case RecordType(_, variants):
                possible = [it for it in variants if self.variant_of(term) in (None, it.cls)]
                for name in kind.fields:
                    having = [it for it in possible if name in dict(it.fields)]
                    tests = [build.test("is_variant", expr, detail=it.cls) for it in having]
                    guards = [] if having == possible else [build.any_of(tests)]
                    if having:
                        sort = sorts.part(term.sort, kind, name)
                        parts.append(term.then(build.field(expr, name), sort, *guards))
            case ListType(item):
                parts.append(term.then(build.size(expr), term.sort[INDEX]))
                for end in (0, -1):
                    value = build.op(item, "lookup", expr, build.integer(end))
                    parts.append(
                        term.then(
                            value, term.sort[ITEM], build.negate(build.is_empty(expr)), deeper=1
                        )
                    )
        for part in parts:
            yield from self._parts(part)

    def _lookups(self, terms: Sequence[Term], depth: int) -> Iterator[Term]:
        keys = [term for term in terms if term.depth < depth]
        for whole in terms:
            kind, container = whole.type, whole.expr
            if isinstance(kind, MapType):
                for key in self.candidates(kind.key, whole.sort[ITEM], keys):
                    guards = []
                    if isinstance(kind, DictType):
                        guards = self._unknown(build.test("in", key.expr, keys_of(container)))
                    value = build.op(kind.value, "lookup", container, key.expr)
                    yield joined(
                        value, whole.sort[VALUE], [whole, key], *guards, depth=key.depth + 1
                    )
            elif isinstance(kind, ListType):
                for key in keys:
                    if key.fits(INT, whole.sort[INDEX]) and getattr(key.expr, "op", "") != "size":
                        guards = self._unknown(*_bounds(key.expr, container))
                        value = build.op(kind.item, "lookup", container, key.expr)
                        yield joined(
                            value, whole.sort[ITEM], [whole, key], *guards, depth=key.depth + 1
                        )

    def _calculations(self, terms: Sequence[Term]) -> Iterator[Term]:
        plain = [term for term in terms if term.depth == 0]
        for pattern in self.vocabulary.patterns.found:
            is_sum = pattern.body.type == INT and not isinstance(pattern.body, ir.Call)
            # Lemmas about the next node in a ring tend to need an induction round the ring.
            is_late = is_sum or pattern.body.type in self.vocabulary.patterns.rings
            if pattern.body.type != BOOL and (self.vocabulary.arithmetic or not is_late):
                yield from self._filled_once(pattern, plain)

    def _filled_once(self, pattern: Pattern, terms: Sequence[Term]) -> list[Term]:
        """Each filling has new names for its own loops, so it would never be seen again."""
        if id(pattern) not in self._fillings:
            self._fillings[id(pattern)] = list(fillings(pattern, terms))
        return self._fillings[id(pattern)]

    @cached_property
    def _fillings(self) -> dict[int, list[Term]]:
        return {}

    def candidates(self, kind: Type, sort: Sort, terms: Sequence[Term]) -> list[Term]:
        """Those of the terms that are of this type, and values of it built from them."""
        found = [term for term in terms if term.fits(kind, sort)]
        sorts = self.vocabulary.sorts

        def combinations(parts: Iterable[tuple[object, Type]]) -> list[tuple[Term, ...]]:
            """Of as many terms as there is room for, the intricate ones going first."""
            values = [term for term in terms if not is_bound(term)]
            for most in sorted({0, *(term.intricacy for term in values)}, reverse=True):
                pool = [term for term in values if term.intricacy <= most]
                pools = [
                    self.candidates(it, sorts.part(sort, kind, name), pool) for name, it in parts
                ]
                chosen = list(islice(product(*pools), MOST_COMBINATIONS + 1))
                if len(chosen) <= MOST_COMBINATIONS:
                    return chosen
            return []

        match kind:
            case _ if kind == BOOL:
                found += [Term(build.FALSE, sort), Term(build.TRUE, sort)]
            case EnumType(cls):
                found += [Term(ir.Const(kind, member), sort) for member in cls]
            case OptionalType(item):
                found.append(Term(ir.Const(kind, None), sort))
                values = self.candidates(item, sort, terms)
                found += [
                    it.then(build.some(it.expr), sort)
                    for it in values
                    if getattr(it.expr, "op", "") != "unwrap"
                ]
            case TupleType(items):
                for chosen in combinations(list(enumerate(items))):
                    if not _rebuilds(chosen, kind):
                        found.append(joined(build.pack([it.expr for it in chosen]), sort, chosen))
            case RecordType(_, variants):
                for variant in variants:
                    for chosen in combinations(variant.fields):
                        record = build.op(
                            kind, "record", *(it.expr for it in chosen), detail=variant.cls
                        )
                        if kind.is_union or not _rebuilds(chosen, kind):
                            found.append(joined(record, sort, chosen))
        return [term for term in found if not is_mutable(term.type)]

    @cached_property
    def next_loops(self) -> list[Loop]:
        """Over each kind of node, then over the collections whose items are not just nodes."""
        kinds = [it.counts for it in self.vocabulary.spec.parameters if it.counts]
        found = [
            Loop(self._variable(it, it.name), Term(build.nodes(it), Sort()), Sort()) for it in kinds
        ]
        for term in self.terms:
            if not term.guards and term.depth <= 1:
                found += self._loops_over(term)
        for (source, sort), label in self.vocabulary.patterns.ranges.items():
            found.append(Loop(self._variable(INT, label), Term(source, Sort()), sort))
        return found

    def _loops_over(self, term: Term) -> Iterator[Loop]:
        kind, sort = term.type, term.sort[ITEM]
        if isinstance(kind, DictType) and not isinstance(kind.key, NodeType):
            key, keys = self._variable(kind.key, "key"), keys_of(term.expr)
            yield Loop(key, term.then(keys, term.sort), sort, facts=(build.test("in", key, keys),))
        if isinstance(kind, ListType):
            index = self._variable(INT, "index")
            span = build.op(ListType(INT), "range", build.integer(0), build.size(term.expr))
            yield Loop(
                index, term.then(span, Sort()), term.sort[INDEX], facts=_bounds(index, term.expr)
            )
        if isinstance(kind, SetType | ListType):
            item = kind.item
            if isinstance(item, RecordType) and item.is_union:
                for variant in item.variants:
                    if variant.fields:
                        yield Loop(self._variable(item, "m"), term, sort, variant.cls)
            elif not (item == BOOL or isinstance(item, NodeType | EnumType)):
                yield Loop(self._variable(item, getattr(item, "name", "x")), term, sort)

    def _variable(self, kind: Type, word: str) -> ir.Var:
        initial = word[0].lower() if word[0].isalpha() else "x"
        taken = {loop.var.name for loop in self.loops}
        return ir.Var(kind, next(name for k in count() if (name := f"{initial}#{k}") not in taken))


def fillings(pattern: Pattern, terms: Sequence[Term]) -> Iterator[Term]:
    terms = [term for term in terms if not is_bound(term)]
    pools = [[it for it in terms if it.fits(hole.type, sort)] for hole, sort in pattern.holes]
    for chosen in islice(product(*pools), MOST_COMBINATIONS * 2):
        if len(chosen) < 3 or len(set(chosen)) == len(chosen):
            values = {
                hole.name: it.expr for (hole, _), it in zip(pattern.holes, chosen, strict=True)
            }
            guards = [] if pattern.guard == build.TRUE else [fill(pattern.guard, values)]
            yield joined(fill(pattern.body, values), pattern.sort, chosen, *guards, depth=1)


def is_bound(term: Term) -> bool:
    """An int parameter tends to be a limit, and not a value that messages carry."""
    return isinstance(term.expr, ir.Param) and term.type == INT


def keys_of(entries: ir.Expr) -> ir.Expr:
    return build.op(SetType(entries.type.parts()[0]), "keys", entries)


def _bounds(index: ir.Expr, series: ir.Expr) -> tuple[ir.Expr, ...]:
    return build.test("ge", index, build.integer(0)), build.test("lt", index, build.size(series))


def _rebuilds(parts: Sequence[Term], kind: Type) -> bool:
    """Whether these are just the parts of one value of the type, in order."""
    names = list(kind.fields) if isinstance(kind, RecordType) else list(range(len(parts)))
    taken = [
        it.expr for it in parts if isinstance(it.expr, ir.Op) and it.expr.op in ("field", "item")
    ]
    wholes = {it.args[0] for it in taken}
    return [it.detail for it in taken] == names and [it.type for it in wholes] == [kind]
