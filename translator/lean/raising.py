"""What Lean's statements add to a spec's expressions, so that they rule out exceptions.

Lean's definitions are total: where Python raises, they go on with a default value.
"""

from dataclasses import replace
from functools import lru_cache

from translator import ir
from translator.ir import build, definedness
from translator.ir.build import TRUE
from translator.ir.datatypes import BOOL
from translator.ir.traversal import call_of, functions_called


class Raising:
    """Each condition is `build.TRUE` where nothing can raise."""

    def __init__(self, spec: ir.Spec) -> None:
        self.spec = spec
        self._domains: dict[ir.Declaration, ir.Expr] = {}
        self.at_first = _named(spec.initial, (), definedness.action_defined(spec, spec.initial))
        self._bodies = {action: self._body(action) for action in spec.actions}
        self._holds = ir.Function(ir.NoStepRaises.name, "", (), self._every_step(), "holds")
        self.in_state = TRUE if self._holds.body == TRUE else call_of(self._holds)
        self._guards = {
            claim: self._guards_of(claim)
            for claim in spec.claims
            if isinstance(claim, ir.Invariant)
        }
        self._predicates = {
            claim.body.function: definedness.claim_body(spec, claim)
            for claim in spec.claims
            if isinstance(claim, ir.Invariant | ir.StepProperty | ir.Witness)
            and isinstance(claim.body, ir.Call)
        }

    def body_of(self, function: ir.Function) -> ir.Expr:
        """As Lean defines it: a claim's predicate is false where Python's raises."""
        return self._predicates.get(function, function.body)

    @property
    def is_possible(self) -> bool:
        """Whether there is anything to prove for `no_step_raises`."""
        return (self.at_first, self.in_state) != (TRUE, TRUE)

    def functions(self) -> list[ir.Function]:
        """All that the conditions call, each after those that it calls."""
        return functions_called([self.at_first, call_of(self._holds), *self._guards.values()])

    def invariant(self, claim: ir.NoStepRaises) -> ir.Invariant:
        body = call_of(self._holds)
        return ir.Invariant(name=claim.name, doc=claim.doc, location=claim.location, body=body)

    def in_domains(self, declaration: ir.Declaration) -> ir.Expr:
        if declaration not in self._domains:
            condition = definedness.defined_for_each(self.spec, declaration.choices)
            self._domains[declaration] = condition
        return self._domains[declaration]

    def in_step(self, action: ir.Action) -> ir.Expr:
        """Over the action's arguments, which may be outside their domains."""
        body = self._bodies[action]
        tried = TRUE if body == TRUE else build.implies(build.in_domain(action.choices), body)
        return build.all_of([self.in_domains(action), tried])

    def in_guards(self, claim: ir.Invariant) -> ir.Expr:
        """Those of a restricted invariant, over its arguments."""
        return self._guards[claim]

    def in_assumptions(self) -> ir.Expr:
        return build.all_of(map(definedness.defined, definedness.assumed(self.spec)))

    def in_contracts(self, contracts: list[ir.Contract]) -> ir.Expr:
        conditions = dict.fromkeys(it for contract in contracts for it in contract.transient)
        return build.all_of(
            definedness.defined_for_each(self.spec, condition.choices, condition.body)
            for condition in conditions
        )

    def _body(self, action: ir.Action) -> ir.Expr:
        given = definedness.in_scope(self.spec, action.choices)
        return _named(action, action.args, definedness.defined(action.body, given))

    def _every_step(self) -> ir.Expr:
        conditions = []
        for action, body in self._bodies.items():
            conditions.append(self.in_domains(action))
            if body != TRUE:
                conditions.append(build.quantify("all", action.choices, body))
        return build.all_of(conditions)

    def _guards_of(self, claim: ir.Invariant) -> ir.Expr:
        # An action's arguments may have the same names as the claim's.
        own = tuple(replace(arg, name=f"{arg.name}#claim") for arg in claim.args)
        conditions = []
        for restriction in claim.restrictions:
            action = restriction.action
            guard = ir.Call(BOOL, restriction.guard, (*action.args, *own))
            conditions.append(definedness.defined_for_each(self.spec, action.choices, guard))
        call = _named(claim, own, build.all_of(conditions))
        return replace(call, args=claim.args) if isinstance(call, ir.Call) else call


@lru_cache(maxsize=16)
def raising(spec: ir.Spec) -> Raising:
    return Raising(spec)


def _named(owner: ir.Declaration, args: tuple[ir.Var, ...], condition: ir.Expr) -> ir.Expr:
    """A definition of its own keeps Lean's search for a way to decide each condition short."""
    if condition == TRUE:
        return TRUE
    return call_of(
        ir.Function(f"{ir.NoStepRaises.name}_in_{owner.name}", "", args, condition, "holds")
    )
