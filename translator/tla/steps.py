"""The body of an action as TLA+ conjuncts."""

from collections.abc import Callable, Iterator

from translator import ir
from translator.ir import build
from translator.ir.datatypes import SetType
from translator.ir.traversal import mentions, walk
from translator.text.layout import ATOM, Text, beside, hanging
from translator.tla.data import sequence
from translator.tla.expressions import RELATION, Printer, bullets, conditional

Finish = Callable[[dict[str, ir.Expr]], list[Text]]
"""Writes the conjuncts for one path's new values of the variables."""


def guard(condition: ir.Expr, printer: Printer) -> list[Text]:
    """In an action TLC explores each true disjunct, with no short circuit. `= TRUE` prevents it."""
    terms = []
    for term in build.operands("and", condition):
        text = printer.expression(term)
        if _branches(term):
            text = Text(beside(text.within(ATOM), " = TRUE"), RELATION)
        terms.append(text)
    return terms


def _branches(condition: ir.Expr) -> bool:
    match condition:
        case ir.Op(op="and", args=args):
            return any(map(_branches, args))
        case ir.Op(op="implies", args=(_, conclusion)):
            return _branches(conclusion)
        case ir.Op(op="some" | "unwrap", args=(inner,)) | ir.Binder(op="all", body=inner):
            return _branches(inner)
        case ir.Call(function=function, args=args):
            return _branches(function.body) or any(map(_branches, args))
        case ir.Op(op=name):
            return name in ("or", "lookup")
    return not isinstance(condition, ir.Const | ir.Field | ir.Param)


def computed(value: ir.Expr, printer: Printer) -> Text:
    """A conjunct that is true, unless computing the value fails."""
    return Text(
        beside(printer.text(build.op(SetType(value.type), "set", value)), " # {}"), RELATION
    )


def assignments(
    values: dict[str, ir.Expr], variables: list[str], printer: Printer, prime: str
) -> list[Text]:
    """These variables take their new values, or stay as they are."""
    conjuncts = []
    for name in variables:
        if name in values:
            head = f"{printer.names.member(name)}{prime} ="
            value = printer.expression(values[name]).within(RELATION + 1)
            conjuncts.append(Text(hanging(head, value, indent=4), RELATION))
    if same := [printer.names.member(name) for name in variables if name not in values]:
        subject = same[0] if len(same) == 1 else _wrapped(same)
        conjuncts.append(Text(beside("UNCHANGED ", subject), RELATION))
    return conjuncts


def _wrapped(names: list[str]) -> str:
    return sequence([", ".join(names[k : k + 6]) for k in range(0, len(names), 6)]).text


def conjuncts(
    body: ir.Expr,
    variables: list[str],
    printer: Printer,
    prime: str,
    finish: Finish = lambda values: [],
) -> list[Text]:
    """The step, as far as it concerns these variables; `finish` deals with any others."""

    def nested(inner: ir.Expr, remaining: list[str]) -> Text:
        return bullets("/\\", conjuncts(inner, remaining, printer, prime, finish) or [Text("TRUE")])

    match body:
        case ir.Require(condition=condition, body=inner):
            return guard(condition, printer) + conjuncts(inner, variables, printer, prime, finish)
        case ir.Assert(condition=condition, body=inner):
            return [printer.asserted(condition, nested(inner, variables))]
        case ir.Let(_, var, value, inner) if printer.costs.is_computed_once(var, value, inner):
            once = ir.Choice((var,), build.op(SetType(var.type), "set", value))
            with printer.binding([var]):
                return [printer.quantified("\\E", [once], nested(inner, variables))]
        case ir.Let(body=inner):
            with printer.let(body) as head:
                if not head:
                    return conjuncts(inner, variables, printer, prime, finish)
                return [printer.within_let(head, nested(inner, variables))]
        case ir.If(condition=condition, then=then, otherwise=otherwise):
            common = dict(_common_updates(body, variables))
            rest = [name for name in variables if name not in common]
            choice = conditional(
                printer.expression(condition), nested(then, rest), nested(otherwise, rest)
            )
            values = {name: value for name, value in common.items() if value is not None}
            return [choice, *assignments(values, list(common), printer, prime)]
    assert isinstance(body, ir.Commit)
    values = dict(body.updates)
    return finish(values) + assignments(values, variables, printer, prime)


def _common_updates(body: ir.Expr, variables: list[str]) -> Iterator[tuple[str, ir.Expr | None]]:
    """The variables that every path treats alike, with no name that a path binds."""
    parts = list(walk(body))
    paths = [dict(it.updates) for it in parts if isinstance(it, ir.Commit)]
    bound = [it.var for it in parts if isinstance(it, ir.Let)]
    for name in variables:
        value = paths[0].get(name)
        if all(path.get(name) == value for path in paths) and not (
            value and any(mentions(value, var) for var in bound)
        ):
            yield name, value
