"""Ways to answer a question about a set without going through all of it."""

from typing import NamedTuple

from translator import ir
from translator.ir import build
from translator.ir.datatypes import SetType
from translator.ir.traversal import can_fault, mentions, reads, substitute, walk
from xval.conform.steps.history import may_be_long


def membership(value: ir.Expr, source: ir.Expr) -> ir.Expr:
    """`value in source`, where possible without making the set."""
    match source:
        case _ if build.is_nodes(source):
            return build.TRUE
        case _ if can_fault(source):
            pass
        case ir.Op(op="difference", args=(left, right)):
            return build.all_of([membership(value, left), build.negate(membership(value, right))])
        case ir.Op(op="intersection", args=args):
            return build.all_of(membership(value, it) for it in args)
        case ir.Op(op="union", args=args):
            return build.any_of(membership(value, it) for it in args)
        case ir.Op(op="powerset", args=(pool,)):
            return build.test("subset", value, pool)
        case ir.Binder(op="filter", var=var, source=inner, body=body):
            return build.all_of([membership(value, inner), build.let(var, value, body)])
    return build.test("in", value, source)


class Search(NamedTuple):
    """The items that matter to a loop are among those that pass `tests` and have `keys == wanted`.

    Tests and keys read only the item and `others`, which are variables that stand for sets.
    """

    tests: list[ir.Expr]
    keys: list[ir.Expr]
    wanted: list[ir.Expr]
    others: dict[ir.Var, ir.Expr]


def search_in(loop: ir.Binder) -> Search | None:
    """What an index could narrow a filter, `any` or `all` over a set down to."""
    is_history = isinstance(loop.source.type, SetType) and may_be_long(loop.source.type)
    if not is_history or loop.op not in ("filter", "any", "all"):
        return None
    var, search = loop.var, Search([], [], [], {})
    for term in _conjuncts(loop.body, holds=loop.op != "all"):
        match term:
            case _ if _reads_only(term, var):
                search.tests.append(term)
            case ir.Op(op="eq", args=(key, wanted)) if _is_lookup(key, wanted, var):
                search.keys.append(key)
                search.wanted.append(wanted)
            case ir.Op(op="eq", args=(wanted, key)) if _is_lookup(key, wanted, var):
                search.keys.append(key)
                search.wanted.append(wanted)
            case (
                ir.Op(op="in", args=(item, other))
                | ir.Op(op="not", args=(ir.Op(op="in", args=(item, other)),))
            ) if item == var and other.type == loop.source.type and not mentions(other, var):
                name = ir.Var(other.type, f"#{len(search.others)}")
                search.others[name] = other
                test = build.test("in", var, name)
                search.tests.append(test if term.op == "in" else build.negate(test))
            case _ if can_fault(term):
                break
    return search if search.tests or search.keys else None


def fused(loop: ir.Binder) -> ir.Binder:
    """A filter, `any` or `all` over a filtered set as one loop, so that one index serves both."""
    inner = loop.source
    is_nested = isinstance(inner, ir.Binder) and inner.op == "filter"
    if not is_nested or loop.op not in ("filter", "any", "all") or can_fault(inner):
        return loop
    assert isinstance(inner, ir.Binder)
    first = substitute(inner.body, inner.var, loop.var)
    body = build.implies(first, loop.body) if loop.op == "all" else build.all_of([first, loop.body])
    return fused(ir.Binder(loop.type, loop.op, loop.var, inner.source, body))


def _conjuncts(condition: ir.Expr, holds: bool) -> list[ir.Expr]:
    """Terms that are all true if the condition holds, or if it does not, in Python's order."""
    match condition, holds:
        case (ir.Op(op="and", args=terms), True) | (ir.Op(op="or", args=terms), False):
            return [part for term in terms for part in _conjuncts(term, holds)]
        case ir.Op(op="implies", args=(premise, conclusion)), False:
            return _conjuncts(premise, True) + _conjuncts(conclusion, False)
        case ir.Op(op="not", args=(inner,)), _:
            return _conjuncts(inner, not holds)
    return [condition if holds else build.negate(condition)]


def _is_lookup(key: ir.Expr, wanted: ir.Expr, var: ir.Var) -> bool:
    return _reads_only(key, var) and not mentions(wanted, var) and not may_be_long(key.type)


def _reads_only(expr: ir.Expr, var: ir.Var) -> bool:
    parts = list(walk(expr))
    bound = {it.var.name for it in parts if isinstance(it, ir.Binder | ir.Fold | ir.Let)}
    bound |= {it.carried.name for it in parts if isinstance(it, ir.Fold)}
    free = {it.name for it in parts if isinstance(it, ir.Var)} - bound
    return free <= {var.name} and not reads(expr)
