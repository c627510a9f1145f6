"""The tests that lemmas are made of. Each is a term of type bool."""

from collections.abc import Iterator
from itertools import combinations, islice, permutations

from translator import ir
from translator.ir import build
from translator.ir.datatypes import (
    BOOL,
    INT,
    STR,
    DictType,
    EnumType,
    ListType,
    MapType,
    OptionalType,
    RecordType,
    SetType,
    TableType,
)
from translator.ir.traversal import all_expressions, reads, walk
from xval.prove.search.rewriting import renamed
from xval.prove.search.sorts import ITEM, Sort
from xval.prove.search.terms import Nest, Term, fillings, joined, keys_of

MOST_COMPARISONS = 250
MOST_SUMMANDS = 8


def atoms_of(nest: Nest) -> list[Term]:
    """Plainer ones first."""
    terms = nest.terms
    found = [atom for term in terms for atom in _about_one(nest, term)]
    pairs = sorted(combinations(terms, 2), key=lambda pair: pair[0].intricacy + pair[1].intricacy)
    found += islice((atom for a, b in pairs for atom in _about_two(nest, a, b)), MOST_COMPARISONS)
    found += _cyclic_orders(nest)
    if nest.vocabulary.arithmetic:
        found += _counts_and_sums(nest)
    for pattern in nest.vocabulary.patterns.found:
        if pattern.body.type == BOOL:
            shallow = [term for term in terms if term.depth < nest.vocabulary.depth]
            found += fillings(pattern, shallow)
    return found


def is_plain(atom: Term) -> bool:
    """Other tests tend to say less than one more loop would, and are harder to prove with."""
    operators = {getattr(part, "op", "") for part in walk(atom.expr)}
    if atom.depth + bool(atom.guards) > 1 or operators & {"all", "any", "add", "subset"}:
        return False
    match atom.expr:
        case ir.Op(op="in", args=(ir.Op(op="record" | "tuple", args=args), _)) | ir.Call(args=args):
            parts = [part for arg in args for part in walk(arg) if isinstance(part, ir.Op)]
            taken_apart = {
                it.args[0]
                for it in parts
                if it.op in ("field", "item") and isinstance(it.args[0], ir.Var)
            }
            has_none = any(isinstance(arg, ir.Const) and arg.value is None for arg in args)
            is_nested = any(part.op in ("lookup", "record", "tuple") for part in parts)
            return len(taken_apart) < 2 and not has_none and not is_nested
    return True


def _atom(test: ir.Expr, *parts: Term) -> Term:
    return joined(test, Sort(), parts)


def _relate(name: ir.Operator, a: Term, b: Term) -> Term:
    return _atom(build.test(name, a.expr, b.expr), a, b)


def _about_one(nest: Nest, term: Term) -> Iterator[Term]:
    expr, kind = term.expr, term.type
    match kind:
        case _ if kind == BOOL:
            yield term
        case _ if kind == INT:
            yield _atom(build.test("lt", expr, build.integer(0)), term)
            for number in sorted(term.sort.root.constants):
                yield from _compare(term, Term(build.integer(number), term.sort))
        case _ if kind == STR:
            named = (it for it in all_expressions(nest.vocabulary.spec) if isinstance(it, ir.Const))
            for text in dict.fromkeys(it for it in named if it.type == STR):
                yield _atom(build.test("eq", expr, text), term)
        case EnumType(cls):
            yield from (_atom(build.test("eq", expr, ir.Const(kind, it)), term) for it in cls)
        case OptionalType():
            yield _atom(build.is_present(expr), term)
        case RecordType(_, variants) if kind.is_union and not nest.variant_of(term):
            yield from (
                _atom(build.test("is_variant", expr, detail=it.cls), term) for it in variants
            )
        case ListType():
            yield _atom(build.negate(build.is_empty(expr)), term)
            yield from _about_collection(nest, term)
        case SetType() | DictType():
            yield from _about_collection(nest, term)


def _about_collection(nest: Nest, term: Term) -> Iterator[Term]:
    collection = keys_of(term.expr) if isinstance(term.type, DictType) else term.expr
    item = build.element_type(collection)
    for member in nest.candidates(item, term.sort[ITEM], nest.terms):
        yield _atom(build.test("in", member.expr, collection), term, member)
    if isinstance(collection.type, SetType):
        yield _atom(build.negate(build.is_empty(collection)), term)
        for quorum in nest.vocabulary.patterns.quorums:
            if quorum.kind == item:
                yield _atom(quorum.of(collection), term)


def _about_two(nest: Nest, a: Term, b: Term) -> Iterator[Term]:
    kind = a.type
    for optional, value in ((a, b), (b, a)):
        if optional.type == OptionalType(value.type) and not _is_unwrapped(value):
            yield _atom(build.test("eq", optional.expr, build.some(value.expr)), optional, value)
    if not b.fits(kind, a.sort) or isinstance(kind, MapType):
        return
    if isinstance(kind, SetType):
        yield from (_relate("subset", a, b), _relate("subset", b, a))
    elif isinstance(kind, ListType):
        for short, long in ((a, b), (b, a)):
            start = build.op(kind, "take", long.expr, build.size(short.expr))
            yield _atom(build.test("eq", start, short.expr), a, b)
    elif kind == INT:
        yield from _compare(a, b)
    elif not (_is_unwrapped(a) or _is_unwrapped(b)):
        variants = {nest.variant_of(a), nest.variant_of(b)} - {None}
        if len(variants) < 2:
            yield _relate("eq", a, b)
    if kind in nest.vocabulary.patterns.ordered:
        yield from (_relate("lt", a, b), _relate("gt", a, b))


def _is_unwrapped(term: Term) -> bool:
    """Its optional is compared instead, which needs no guard."""
    return isinstance(term.expr, ir.Op) and term.expr.op == "unwrap"


def _cyclic_orders(nest: Nest) -> Iterator[Term]:
    """Going round the ring from the first node, the second comes before the third."""
    nodes = [it for it in nest.terms if it.type in nest.vocabulary.patterns.rings and not it.depth]
    for first, *others in combinations(nodes, 3):
        for second, third in permutations(others):
            if first.type == second.type == third.type:
                a, b, c = first.expr, second.expr, third.expr
                turns = (
                    build.all_of([build.test("lt", x, y), build.test("lt", y, z)])
                    for x, y, z in ((a, b, c), (b, c, a), (c, a, b))
                )
                yield _atom(build.any_of(turns), first, second, third)


def _counts_and_sums(nest: Nest) -> Iterator[Term]:
    """A counter may stand for the size of a collection, be one ahead of another, or be a sum."""
    counters: list[Term] = []
    sizes: list[Term] = []
    for term in nest.terms:
        operator, sort = getattr(term.expr, "op", ""), term.sort.root
        if term.type != INT:
            sizes += (term.then(build.size(it), Sort()) for it in _countable(term.expr))
        elif operator == "size":
            sizes.append(term)
        elif operator not in ("add", "sub") and (sort.is_stepped or sort.is_count):
            counters.append(term)
    for a, b in combinations([*counters, *sizes], 2):
        if a in counters and a.sort.root is not b.sort.root:
            yield from _compare(a, b)
        elif a.sort.root is b.sort.root and a.sort.root.is_stepped:
            for low, high in ((a, b), (b, a)):
                following = low.then(build.op(INT, "add", low.expr, build.integer(1)), low.sort)
                yield from (_relate("gt", high, following), _relate("eq", high, following))
    summands = sorted([*counters, *sizes], key=lambda term: -len(term.uses))[:MOST_SUMMANDS]
    for a, b in combinations([it for it in summands if reads(it.expr)], 2):
        total = joined(build.op(INT, "add", a.expr, b.expr), Sort(), [a, b])
        for c in summands:
            if c not in (a, b) and (a in counters or c in counters):
                yield from _compare(total, c)


def _countable(expr: ir.Expr) -> Iterator[ir.Expr]:
    """The set itself, a dict's keys, or for each value in a table the nodes that have it."""
    match expr.type:
        case SetType():
            yield expr
        case DictType():
            yield keys_of(expr)
        case TableType(key, value) if value == BOOL or isinstance(value, EnumType):
            node = renamed(ir.Var(key, key.name[0].lower()))
            entry = build.op(value, "lookup", expr, node)
            members = value.cls if isinstance(value, EnumType) else ()
            tests = [build.test("eq", entry, ir.Const(value, member)) for member in members]
            for test in tests or [entry]:
                yield ir.Binder(SetType(key), "filter", node, build.to_set(build.nodes(key)), test)


def _compare(a: Term, b: Term) -> list[Term]:
    """Order comes first, since a lemma with it says more."""
    return [_relate("lt", a, b), _relate("gt", a, b), _relate("eq", a, b)]
