"""Tests whether claims are inductive, and describes a smallest step that shows one is not."""

from collections.abc import Sequence

from translator import ir
from translator.depth import deep_recursion
from translator.ir.values import show
from xval.engines.graph.allowance import Allowance, Stop
from xval.prove.search.circuit import Model, TooLarge
from xval.prove.search.evaluation import Evaluator
from xval.prove.search.printing import Printer, Unprintable
from xval.prove.search.results import Escape
from xval.prove.search.rewriting import fill, free_variables, opened
from xval.prove.search.scopes import Scope, counts_of
from xval.prove.search.sorts import Sorts
from xval.prove.search.statements import Statement, statement_of
from xval.prove.search.symbolic import Symbolic, read
from xval.prove.search.system import System
from xval.system.errors import Incomplete
from xval.system.limits import Limits

COMFORTABLE_SIZE = 1500
"""The number of unknowns above which the windows are narrowed."""


@deep_recursion()
def find_escapes(
    spec: ir.Spec, instance: ir.Instance, claims: Sequence[ir.Claim], *, limits: Limits
) -> dict[str, Escape | None]:
    """For each claim, a step that breaks it from a state in which all the invariants hold.

    Ints and lists are kept small, so finding none is no proof. Raises `Incomplete`.
    """
    allowance = Allowance(limits)
    statements = [statement_of(spec, claim) for claim in claims]
    sorts = Sorts(spec, [statement.formula for statement in statements])
    counts = counts_of(spec, dict(instance.values))
    hypotheses = [statement for statement in statements if statement.is_hypothesis]
    try:
        for top in (4, 3, 2, 1):
            scope = Scope(counts, top, min(top, 3), instance)
            try:
                system = System(spec, sorts, scope, lambda: allowance.check(0))
                if system.size <= COMFORTABLE_SIZE or top == 1:
                    return {it.name: smallest_escape(system, it, hypotheses) for it in statements}
            except TooLarge as error:
                problem = f"the instance is too large for the solver: {error}"
    except Stop as stop:
        problem = str(stop)
    raise Incomplete(problem)


def smallest_escape(
    system: System, statement: Statement, hypotheses: Sequence[Statement]
) -> Escape | None:
    solver = system.solver
    question = [system.fails_at_start(statement)]
    at_start = solver.satisfiable(question)
    if not at_start:
        question = [*map(system.holds, hypotheses), system.breaks(statement)]
        if not solver.satisfiable(question):
            return None
    inputs = dict.fromkeys([*system.unknowns.presences, *system.circuit.inputs()])
    model = solver.prefer(question, [-it for it in inputs])
    transition = system.start if at_start else system.next
    evaluator = transition.after
    if statement.is_about_steps:
        evaluator = Evaluator(
            system.operations, system.parameters, system.before.state, evaluator.state
        )
    part, bindings = _describe(system.spec, statement, evaluator, model)
    return Escape(
        system.instance(model),
        None if at_start else system.state(model, "before"),
        transition.step(model),
        system.state(model, "start" if at_start else "after"),
        statement.name,
        part,
        bindings,
    )


def _describe(
    spec: ir.Spec, statement: Statement, evaluator: Evaluator, model: Model
) -> tuple[str, tuple[tuple[str, str], ...]]:
    """The innermost false part that Python can express, and the values of its variables."""
    bindings: dict[str, Symbolic] = {}
    parts = [fill(statement.formula, {})]
    while (inner := _false_within(parts[-1], bindings, evaluator, model)) is not None:
        parts.append(inner)
    printer = Printer(spec)
    for part in reversed(parts):
        variables = free_variables(part)
        with printer.binding(variables) as labels:
            try:
                text = printer.text(part)
            except Unprintable:
                continue
        values = (show(read(bindings[it.name], it.type, model), it.type) for it in variables)
        return text, tuple(zip(labels, values, strict=True))
    return "", ()


def _false_within(
    expr: ir.Expr, bindings: dict[str, Symbolic], evaluator: Evaluator, model: Model
) -> ir.Expr | None:
    """A part of a false expression that is to blame. A quantifier's variable gets bound."""

    def is_true(part: ir.Expr) -> bool:
        return model[evaluator.value(part, bindings)]

    match expr:
        case ir.Op(op="and", args=args):
            return next(arg for arg in args if not is_true(arg))
        case ir.Op(op="implies", args=(_, conclusion)):
            return conclusion
        case ir.If(condition=condition, then=then, otherwise=otherwise):
            branch = then if is_true(condition) else otherwise
            return None if isinstance(branch, ir.Const) else branch
        case ir.Let(var=variable, value=value, body=body):
            bindings[variable.name] = evaluator.value(value, bindings)
            return body
        case ir.Call(function=function) if function.role:
            return opened(expr)
        case ir.Binder(op="all", var=variable, source=source, body=body):
            items = evaluator.operations.elements(evaluator.value(source, bindings), variable.type)
            for guard, bindings[variable.name] in items:
                if model[guard] and not is_true(body):
                    return body
    return None
