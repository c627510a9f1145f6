"""The condition under which code raises no exception, as a Bool expression of the IR.

Evaluated from left to right, a condition never raises itself. It is `build.TRUE` where there is
no partial operation, or where guards, domains and assumptions plainly cover each one; so it is
exact only for parameters that meet the assumptions. `all` and `any` over a set have no order, so
no element may raise.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count
from typing import assert_never

from translator import ir
from translator.immutable import altered, immutable
from translator.ir import build
from translator.ir.build import TRUE
from translator.ir.datatypes import BOOL, INT, DictType, ListType, RecordType, SetType, TupleType
from translator.ir.dispatch import concrete
from translator.ir.facts import Facts
from translator.ir.terms import Bindings, Term
from translator.ir.traversal import can_fault, children, is_partial, mentions, rebuild, walk


def defined(expr: ir.Expr, given: Iterable[ir.Expr] = ()) -> ir.Expr:
    """The expression or step does not raise, wherever the `given` conditions hold."""
    return _derive([expr], given, lambda point: point.defined(expr))


def truly(expr: ir.Expr, given: Iterable[ir.Expr] = ()) -> ir.Expr:
    """The expression does not raise, and is true. If it cannot raise, that is `expr` itself."""
    given = list(given)
    if defined(expr, given) == TRUE:
        return expr
    return _derive([expr], given, lambda point: point.truly(expr))


def assumed(spec: ir.Spec) -> list[ir.Expr]:
    return [assumption.body for assumption in spec.assumptions]


def in_scope(spec: ir.Spec, choices: Sequence[ir.Choice]) -> list[ir.Expr]:
    """What is given in the body of a declaration with these choices."""
    return [*assumed(spec), *map(_is_chosen, choices)]


def defined_for_each(spec: ir.Spec, choices: Sequence[ir.Choice], *exprs: ir.Expr) -> ir.Expr:
    """No domain raises, nor does any of the expressions for any choice of arguments."""
    parts = [*exprs, *(choice.source for choice in choices)]
    parts += [var for choice in choices for var in choice.vars]
    return _derive(parts, assumed(spec), lambda point: point.for_each(choices, exprs))


def action_defined(spec: ir.Spec, action: ir.Action) -> ir.Expr:
    """The action, or the initial step, raises for no choice of arguments."""
    return defined_for_each(spec, action.choices, action.body)


def steps_defined(spec: ir.Spec) -> ir.Expr:
    """No action raises in this state. The initial step is not among them."""
    return build.all_of(action_defined(spec, action) for action in spec.actions)


def claim_body(spec: ir.Spec, claim: ir.Invariant | ir.StepProperty | ir.Witness) -> ir.Expr:
    """The claim's method returns True, over the arguments of the function that `claim.body` calls.

    A law is claimed for all values; other arguments are taken to be in their domains.
    """
    assert isinstance(claim.body, ir.Call)
    function = claim.body.function
    is_law = isinstance(claim, ir.Invariant) and claim.is_law
    given = in_scope(spec, () if is_law else claim.choices)
    names = _Renamer([function.body, *function.args, *given])
    own = {arg.name: var for arg, var in zip(claim.args, function.args, strict=True)}
    return truly(function.body, [names.apart(condition, own) for condition in given])


def _is_chosen(choice: ir.Choice) -> ir.Expr:
    return build.test("in", build.pack(choice.vars), choice.source)


def _derive(
    parts: Sequence[ir.Expr], given: Iterable[ir.Expr], derive: Callable[["_Point"], ir.Expr]
) -> ir.Expr:
    if not any(map(can_fault, parts)):
        return TRUE
    given = list(given)
    names = _Renamer([*parts, *given])
    point = _Point(Facts(), {}, names)
    for condition in given:
        point.facts.assume(point.term(condition))
    return names.apart(derive(point), {})


class _Renamer:
    """Makes variables whose names are in none of some expressions."""

    def __init__(self, exprs: Iterable[ir.Expr]) -> None:
        parts = [part for expr in exprs for part in walk(expr)]
        parts += [part.var for part in parts if isinstance(part, ir.Let | ir.Binder | ir.Fold)]
        parts += [part.carried for part in parts if isinstance(part, ir.Fold)]
        self._taken = {part.name for part in parts if isinstance(part, ir.Var)}
        self._numbers = count()

    def fresh(self, var: ir.Var) -> ir.Var:
        names = (f"{var.label}#d{number}" for number in self._numbers)
        return altered(var, name=next(name for name in names if name not in self._taken))

    def apart(self, expr: ir.Expr, values: Mapping[str, ir.Expr]) -> ir.Expr:
        """The expression with `values` for free variables, and a new name for each bound one."""
        if isinstance(expr, ir.Var):
            return values.get(expr.name, expr)
        if not isinstance(expr, ir.Let | ir.Binder | ir.Fold):
            return rebuild(expr, lambda child: self.apart(child, values))
        var = self.fresh(expr.var)
        inside = {**values, expr.var.name: var}
        if isinstance(expr, ir.Let):
            value = self.apart(expr.value, values)
            return altered(expr, var=var, value=value, body=self.apart(expr.body, inside))
        if isinstance(expr, ir.Fold):
            inside[expr.carried.name] = carried = self.fresh(expr.carried)
            expr = altered(expr, carried=carried, start=self.apart(expr.start, values))
        source = self.apart(expr.source, values)
        return altered(expr, var=var, source=source, body=self.apart(expr.body, inside))

    def inline(
        self, variables: Sequence[ir.Var], args: Sequence[ir.Expr], body: ir.Expr
    ) -> ir.Expr:
        """The body after its arguments, each evaluated once and in order."""
        given = [
            (var.name, arg if build.is_atom(arg) else self.fresh(var), arg)
            for var, arg in zip(variables, args, strict=True)
        ]
        body = self.apart(body, {name: value for name, value, _ in given})
        for _, value, arg in reversed(given):
            if isinstance(value, ir.Var) and value is not arg:
                body = ir.Let(body.type, value, arg, body, True)
        return body


@immutable()
class _Point:
    """A point in an evaluation. Each condition that is derived here becomes one of its facts."""

    facts: Facts
    bindings: Bindings
    names: _Renamer

    def term(self, expr: ir.Expr) -> Term:
        return self.facts.terms.of(expr, self.bindings)

    def aside(self) -> "_Point":
        """The same point, for facts that are not to flow back."""
        return altered(self, facts=self.facts.copy())

    def branch(self, condition: ir.Expr, truth: bool = True) -> "_Point":
        return altered(self, facts=self.facts.given((self.term(condition), truth)))

    def binding(self, var: ir.Var, value: Term) -> "_Point":
        return altered(self, bindings={**self.bindings, var.name: value})

    def choosing(self, choice: ir.Choice) -> "_Point":
        point = self.aside()
        for var in choice.vars:
            point = point.binding(var, self.facts.terms.unknown(var.type))
        chosen = point.term(build.pack(choice.vars))
        point.facts.assume(self.facts.terms.test("in", chosen, self.term(choice.source)))
        return point

    def demand(self, *conditions: ir.Expr) -> ir.Expr:
        """Those of the conditions that are not known already."""
        needed = []
        for condition in conditions:
            if not self.facts.show(term := self.term(condition)):
                needed.append(condition)
            self.facts.assume(term)
        return build.all_of(needed)

    def defined(self, expr: ir.Expr) -> ir.Expr:
        match expr := concrete(expr):
            case ir.Op(op="and" | "or" | "implies", args=(first, *rest)) if rest:
                goes_on = expr.op != "or"
                others = rest[0] if len(rest) == 1 else altered(expr, args=tuple(rest))
                before = self.defined(first)
                later = self.branch(first, goes_on).defined(others)
                return build.all_of(
                    [before, _when(first if goes_on else build.negate(first), later)]
                )
            case ir.If(condition=condition, then=then, otherwise=otherwise):
                before = self.defined(condition)
                if_so = _when(condition, self.branch(condition).defined(then))
                if_not = self.branch(condition, False).defined(otherwise)
                return build.all_of([before, if_so, _when(build.negate(condition), if_not)])
            case ir.Require(condition=condition, body=body):
                before = self.defined(condition)
                return build.all_of(
                    [before, _when(condition, self.branch(condition).defined(body))]
                )
            case ir.Assert(condition=condition, body=body):
                before = self.defined(condition)
                holds = self.demand(*build.operands("and", condition))
                return build.all_of([before, holds, self.defined(body)])
            case ir.Let(var=var, value=value, body=body):
                before = self.defined(value)
                inside = self.binding(var, self.term(value)).defined(body)
                return build.all_of([before, _let(var, value, inside)])
            case ir.Binder():
                return build.all_of([self.defined(expr.source), self._binder(expr)])
            case ir.Fold():
                before = build.all_of([self.defined(expr.source), self.defined(expr.start)])
                return build.all_of([before, self._fold(expr)])
            case ir.Call(function=function, args=args) if can_fault(function.body):
                return self.defined(self.names.inline(function.args, args, function.body))
            case ir.StepsTo(action=action, args=args):
                step = action.body
                for choice in reversed(action.choices):
                    step = ir.Require(step.type, _is_chosen(choice), step)
                return self.defined(self.names.inline(action.args, args, step))
            case (
                ir.Op() | ir.Call() | ir.Commit() | ir.Const() | ir.Var() | ir.Param() | ir.Field()
            ):
                operands = [self.defined(child) for child in children(expr)]
                if isinstance(expr, ir.Op) and is_partial(expr):
                    operands.append(self.demand(*_preconditions(expr)))
                return build.all_of(operands)
            case _:
                assert_never(expr)

    def truly(self, expr: ir.Expr) -> ir.Expr:
        """As `defined(expr) and expr`, but with each condition beside the part that needs it."""
        condition = self.aside().defined(expr)
        if condition == TRUE:
            return expr
        match expr:
            case ir.Op(op="and", args=parts):
                point, found = self, []
                for part in parts:
                    found.append(point.truly(part))
                    point = point.branch(part)
                return build.all_of(found)
            case ir.Assert(condition=first, body=body):
                return build.all_of([self.truly(first), self.branch(first).truly(body)])
            case ir.Op(op="implies", args=(premise, conclusion)):
                point = self.aside()
                before = point.defined(premise)
                return build.all_of(
                    [before, _when(premise, point.branch(premise).truly(conclusion))]
                )
            case ir.Binder(op="all", var=var, source=source, body=body):
                point = self.aside()
                before = point.defined(source)
                each = point.choosing(ir.Choice((var,), source)).truly(body)
                return build.all_of([before, altered(expr, body=each)])
            case ir.Let(var=var, value=value, body=body):
                point = self.aside()
                before = point.defined(value)
                inside = point.binding(var, self.term(value)).truly(body)
                return build.all_of([before, _let(var, value, inside)])
            case ir.Call(function=function, args=args):
                return self.truly(self.names.inline(function.args, args, function.body))
        return build.all_of([condition, expr])

    def for_each(self, choices: Sequence[ir.Choice], exprs: Sequence[ir.Expr]) -> ir.Expr:
        if not choices:
            return build.all_of([self.defined(expr) for expr in exprs])
        choice, *later = choices
        before = self.defined(choice.source)
        return build.all_of([before, _each(choice, self.choosing(choice).for_each(later, exprs))])

    def _binder(self, expr: ir.Binder) -> ir.Expr:
        var, source = expr.var, expr.source
        choice = ir.Choice((var,), source)
        inside = self.choosing(choice).defined(expr.body)
        if inside == TRUE or expr.op not in ("all", "any") or isinstance(source.type, SetType):
            return _each(choice, inside)
        # Over a list, an element is evaluated only if none before it decides the result.
        earlier = self.names.fresh(var)
        undecided = self.names.apart(expr.body, {var.name: earlier})
        undecided = undecided if expr.op == "all" else build.negate(undecided)
        if build.is_nodes(source):
            undecided = build.implies(build.test("lt", earlier, var), undecided)
            return _each(choice, _when(_each(ir.Choice((earlier,), source), undecided), inside))
        index = self.names.fresh(ir.Var(INT, "index"))
        indexes = build.op(ListType(INT), "range", build.integer(0), build.size(source))
        front = build.op(source.type, "take", source, index)
        through = build.op(
            source.type, "take", source, build.op(INT, "add", index, build.integer(1))
        )
        reached = _each(ir.Choice((earlier,), front), undecided)
        inside = _each(ir.Choice((var,), through), inside)
        return _each(ir.Choice((index,), indexes), _when(reached, inside))

    def _fold(self, expr: ir.Fold) -> ir.Expr:
        choice = ir.Choice((expr.var,), expr.source)
        point = self.choosing(choice)
        inside = point.binding(expr.carried, point.facts.carried(self.term(expr))).defined(
            expr.body
        )
        if not mentions(inside, expr.carried):
            return _each(choice, inside)
        # The same loop, which also carries whether every turn so far went well.
        both = self.names.fresh(ir.Var(TupleType((BOOL, expr.type)), "progress"))
        goes_on = build.all_of([build.item(both, 0), inside])
        turn = build.choose(
            goes_on, build.pack([TRUE, expr.body]), build.pack([build.FALSE, expr.carried])
        )
        turn = build.let(expr.carried, build.item(both, 1), turn)
        start = build.pack([TRUE, expr.start])
        return build.item(ir.Fold(both.type, expr.var, expr.source, both, start, turn), 0)


def _preconditions(expr: ir.Op) -> list[ir.Expr]:
    """What a partial operation needs of its operands."""
    first = expr.args[0]
    match expr.op, first.type:
        case "div" | "mod", _:
            return [build.test("ne", expr.args[1], build.integer(0))]
        case "least" | "greatest", _:
            return [build.negate(build.is_empty(first))]
        case "position", _:
            return [build.test("in", expr.args[1], first)]
        case "lookup", DictType(key=key):
            return [build.test("in", expr.args[1], build.op(SetType(key), "keys", first))]
        case "lookup" | "store", ListType():
            return _in_range(expr.args[1], first)
        case "field", RecordType(variants=variants):
            having = (it.cls for it in variants if expr.detail in dict(it.fields))
            return [build.any_of(build.test("is_variant", first, detail=cls) for cls in having)]
    raise AssertionError(f"no precondition is known for {expr.op}")


def _in_range(index: ir.Expr, elements: ir.Expr) -> list[ir.Expr]:
    size = build.size(elements)
    if not isinstance(index, ir.Const):
        below = build.test("le", build.op(INT, "neg", size), index)
        return [below, build.test("lt", index, size)]
    if index.value in (0, -1) and not build.is_nodes(elements):
        return [build.negate(build.is_empty(elements))]
    return [build.test("lt", build.integer(max(index.value, -index.value - 1)), size)]


def _when(condition: ir.Expr, then: ir.Expr) -> ir.Expr:
    return TRUE if then == TRUE or condition == build.FALSE else build.implies(condition, then)


def _let(var: ir.Var, value: ir.Expr, condition: ir.Expr) -> ir.Expr:
    return build.let(var, value, condition) if mentions(condition, var) else condition


def _each(choice: ir.Choice, condition: ir.Expr) -> ir.Expr:
    return TRUE if condition == TRUE else build.quantify("all", [choice], condition)
