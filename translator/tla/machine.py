"""The module that defines a spec's machine and the predicates of its claims."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import lru_cache

from translator import ir
from translator.immutable import immutable
from translator.ir import build
from translator.ir.questions import restricted_claims
from translator.ir.transforms import StatePassing, restrict
from translator.ir.traversal import (
    call_of,
    expressions_of,
    functions_called,
    reads,
    rebuild,
    transient_conditions,
    walk,
    writes,
)
from translator.text.layout import ATOM, WIDTH, Text, beside, hanging
from translator.text.naming import Namespace
from translator.text.templating import render
from translator.tla import steps
from translator.tla.data import comment
from translator.tla.expressions import Printer, bullets, call, junction
from translator.tla.names import Names
from translator.tla.type_ok import has_type

_OTHER_MODULES = ("reduced", "scenarios", "model", "probe")
"""What else may follow a spec's name in that of a file. Some disks ignore case."""


@immutable()
class Definition:
    doc: str
    text: str


def define(head: str, body: Text, doc: str = "") -> Definition:
    return Definition(comment(doc), hanging(f"{head} ==", body.text, indent=4))


def declare(keyword: str, names: Sequence[str]) -> str:
    return beside(keyword, textwrap.fill(", ".join(names), WIDTH, break_long_words=False))


def about_state(condition: Text, exprs: Iterable[ir.Expr]) -> Text:
    """TLC treats a formula that reads no variable as a mistake in the configuration."""
    return (
        condition if any(map(reads, exprs)) else junction("/\\", [Text("vars = vars"), condition])
    )


def _takes_arguments(claim: ir.Invariant) -> bool:
    """In a restricted machine, they are state variables."""
    return isinstance(claim.body, ir.Call) and bool(claim.body.args)


class MachineModule:
    """With `reduced`, every step ends in the spec's reduction. `suffix` extends the name.

    With `eager`, TLC fails wherever Python raises, even in a value that is never used. That text
    is slower and less plain, so it is for runs in which no other engine would notice.
    """

    def __init__(
        self, spec: ir.Spec, *, reduced: bool = False, eager: bool = False, suffix: str = ""
    ) -> None:
        self.spec = spec
        self.reduced = reduced
        self.eager = eager
        self.names = Names(spec)
        self.printer = Printer(self.names, eager=eager)
        self.name = self.names.module + ("_reduced" if reduced else suffix)
        self.constraint = spec.constraint and self.names.operator(
            spec.constraint.name, "Constraint"
        )
        self._variables = [variable.name for variable in spec.variables]
        self._reduction = self._reduction_over_arguments() if reduced else None
        self.text = self._render()

    def fork(self) -> "MachineModule":
        """A copy whose names can grow for one more module, without affecting other modules."""
        forked = copy(self)
        forked.names = copy(self.names)
        forked.names.globals = self.names.globals.copy()
        forked.printer = Printer(forked.names, eager=self.eager)
        return forked

    def invariant(self, name: str) -> str:
        """The operator for TLC's INVARIANTS. A witness is the invariant that it is not reached."""
        claim = next((it for it in self.spec.claims if it.name == name), None)
        if isinstance(claim, ir.Witness):
            return self.names.operator(name, "Never")
        wrapped = isinstance(claim, ir.Invariant) and not (
            _takes_arguments(claim) or reads(claim.body)
        )
        return self.names.operator(name, "Always" if wrapped else "")

    def step_property(self, name: str) -> str:
        return self.names.operator(name, "Always")

    def _reduction_over_arguments(self) -> ir.Reduction:
        """The reduction as an operator on the values that a step is about to give."""
        reduction = self.spec.reduction
        assert reduction is not None
        written = writes(reduction.body)
        paths = [dict(it.updates) for it in walk(reduction.body) if isinstance(it, ir.Commit)]
        needed = {it.name for it in reads(reduction.body)}
        needed |= {name for name in written if any(name not in path for path in paths)}
        passing = StatePassing({it.name: it for it in self.spec.variables})
        given = passing.arguments(tuple(name for name in self._variables if name in needed))

        def keep_the_rest(expr: ir.Expr) -> ir.Expr:
            if isinstance(expr, ir.Commit):
                kept = {name: var for name, var in given.items() if name in written}
                return replace(expr, updates=tuple({**kept, **dict(expr.updates)}.items()))
            return rebuild(expr, keep_the_rest)

        body = keep_the_rest(passing.rewrite(reduction.body, given))
        self._passed = list(given)
        return replace(reduction, args=tuple(given.values()), body=body)

    def _render(self) -> str:
        spec, names, printer = self.spec, self.names, self.printer
        restricted = restricted_claims(spec)
        checked = [claim for claim in spec.claims if claim not in restricted]
        machine: list[ir.Declaration] = [*spec.assumptions, spec.initial, *spec.actions]
        if self._reduction:
            machine.append(self._reduction)
        others = [
            *transient_conditions(spec),
            *checked,
            *filter(None, [spec.proper_end, spec.constraint]),
        ]
        in_machine = functions_called(expr for it in machine for expr in expressions_of(it))
        in_claims = functions_called(expr for it in others for expr in expressions_of(it))
        variables = [names.member(name) for name in self._variables]
        preamble = [Definition("", declare("vars == <<", variables) + ">>")]
        preamble += [
            define(names.kind(count.counts), Text(f"0..({names.member(count.name)} - 1)"))
            for count in spec.parameters
            if count.counts
        ]
        preamble += map(self._function, in_machine)
        preamble += [Definition("", f"ASSUME {printer.text(it.body)}") for it in spec.assumptions]
        claims = [self._function(it) for it in in_claims if it not in in_machine]
        parameters = [names.member(it.name) for it in spec.parameters]
        return render(
            "tla",
            "machine.tla",
            source=comment(spec.location.path.name),
            module=self.name,
            doc=comment(spec.doc),
            constants=declare("CONSTANTS ", parameters) if parameters else "",
            variables=declare("VARIABLES ", variables),
            preamble=preamble,
            steps=self._steps(),
            claims=[
                *claims,
                *filter(None, map(self._claim, checked)),
                self._not_stuck(),
                *self._constraint(),
            ],
        )

    def _function(self, function: ir.Function) -> Definition:
        with self.printer.binding(function.args):
            head = self.printer.text(call_of(function))
            return define(head, self.printer.expression(function.body), function.doc)

    def _body(self, body: ir.Expr, prime: str) -> Text:
        reduction, printer = self._reduction, self.printer
        if reduction is None:
            return bullets("/\\", steps.conjuncts(body, self._variables, printer, prime))

        def reduce(values: dict[str, ir.Expr]) -> list[Text]:
            args = (
                printer.text(values[name]) if name in values else self.names.member(name)
                for name in self._passed
            )
            # The reduction may never look at a value that it replaces.
            replaced = (value for name, value in values.items() if name in written)
            forced = [steps.computed(it, printer) for it in replaced if printer.costs.is_forced(it)]
            operator = self.names.operator(reduction.name, "" if prime else "Initially")
            return [*forced, call(operator, *args)]

        written = writes(reduction.body)
        others = [name for name in self._variables if name not in written]
        return bullets("/\\", steps.conjuncts(body, others, printer, prime, reduce))

    def _steps(self) -> list[Definition]:
        spec, names, printer = self.spec, self.names, self.printer
        definitions = []
        if reduction := self._reduction:
            written = [name for name in self._variables if name in writes(reduction.body)]
            for suffix, prime in (("Initially", ""), ("", "'")):
                with printer.binding(reduction.args) as args:
                    terms = steps.conjuncts(reduction.body, written, printer, prime)
                    head = call(names.operator(reduction.name, suffix), *args).text
                    body = bullets("/\\", terms or [Text("TRUE")])
                    definitions.append(define(head, body, reduction.doc if prime else ""))
        with printer.binding(spec.initial.args):
            start = printer.quantified(
                "\\E", spec.initial.choices, self._body(spec.initial.body, "")
            )
            definitions.append(define("Init", start, spec.initial.doc))
        alternatives = []
        for action in spec.actions:
            with printer.binding(action.args, action.choices) as args:
                bare = call(names.operator(action.name), *args)
                definitions.append(define(bare.text, self._body(action.body, "'"), action.doc))
                alternatives.append(printer.quantified("\\E", action.choices, bare))
                if (domain := build.in_domain(action.choices)) != build.TRUE:
                    whole = junction("/\\", [printer.expression(domain), bare])
                    definitions.append(define(printer.guarded_step(action, *args).text, whole))
        definitions.append(define("Next", bullets("\\/", alternatives)))
        types = [has_type(names.member(it.name), it.type, names) for it in spec.variables]
        return [
            *definitions,
            define("Spec", Text("Init /\\ [][Next]_vars")),
            define("TypeOK", bullets("/\\", types)),
        ]

    def _claim(self, claim: ir.Claim) -> Definition | None:
        printer = self.printer
        with printer.binding(claim.args):
            match claim:
                case ir.Invariant(body=body) if _takes_arguments(claim) or not reads(body):
                    holds = printer.quantified("\\A", claim.choices, printer.expression(body))
                    return define(
                        self.invariant(claim.name), about_state(holds, expressions_of(claim))
                    )
                case ir.Witness(body=body):
                    never = about_state(printer.expression(build.negate(body)), [body])
                    return define(self.invariant(claim.name), never)
                case ir.StepProperty(body=body):
                    always = Text(f"[][{printer.expression(body).within(ATOM)}]_vars")
                    return define(self.step_property(claim.name), always)
        return None

    def _constraint(self) -> Iterator[Definition]:
        if self.constraint and (bound := self.spec.constraint):
            within = about_state(self.printer.expression(bound.body), [bound.body])
            yield define(self.constraint, within)

    def _not_stuck(self) -> Definition:
        ends = [self.printer.expression(it.body) for it in [self.spec.proper_end] if it]
        outside = [
            self.printer.expression(build.negate(it.body)) for it in [self.spec.constraint] if it
        ]
        body = junction("\\/", [*outside, Text("ENABLED Next", 0), *ends])
        return define(self.invariant(ir.NoStuckState.name), body)


def machine_of(
    spec: ir.Spec,
    reduced: bool = False,
    restricted_by: ir.Invariant | None = None,
    *,
    eager: bool = False,
) -> MachineModule:
    return _machine_of(spec, reduced, restricted_by, eager)


@lru_cache(maxsize=64)
def _machine_of(
    spec: ir.Spec, reduced: bool, restricted_by: ir.Invariant | None, eager: bool
) -> MachineModule:
    if restricted_by is None:
        return MachineModule(spec, reduced=reduced, eager=eager)
    suffixes = Namespace(_OTHER_MODULES)
    known = {it.name: suffixes.name(it.name.lower(), it.name) for it in restricted_claims(spec)}
    suffix = f"_{known[restricted_by.name]}"
    return MachineModule(restrict(spec, restricted_by), eager=eager, suffix=suffix)
