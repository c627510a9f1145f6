"""IR made from IR: functions that take the state as arguments, and restricted machines."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from translator import ir
from translator.ir import build
from translator.ir.datatypes import BOOL, STEP
from translator.ir.traversal import call_of, has_finite_arguments, is_finite, reads, rebuild


class StatePassing:
    """Lets an expression see given values in place of state variables, also inside its calls."""

    def __init__(self, variables: Mapping[str, ir.Field]) -> None:
        self._variables = variables
        self._variants: dict[tuple[ir.Function, tuple[str, ...]], ir.Function] = {}

    def arguments(self, names: tuple[str, ...]) -> dict[str, ir.Var]:
        return {name: ir.Var(self._variables[name].type, f"new_{name}#0") for name in names}

    def rewrite(self, expr: ir.Expr, state: Mapping[str, ir.Expr]) -> ir.Expr:
        expr = rebuild(expr, lambda child: self.rewrite(child, state))
        if isinstance(expr, ir.Call):
            return self.call(expr.function, expr.args, state)
        return state.get(expr.name, expr) if isinstance(expr, ir.Field) else expr

    def call(
        self, function: ir.Function, args: tuple[ir.Expr, ...], state: Mapping[str, ir.Expr]
    ) -> ir.Call:
        used = {variable.name for variable in reads(call_of(function))}
        names = tuple(name for name in self._variables if name in state and name in used)
        if names and (function, names) not in self._variants:
            given = self.arguments(names)
            self._variants[function, names] = ir.Function(
                f"{function.name}_with_{'_'.join(names)}",
                f"{function.name}, for other values of {', '.join(names)}.",
                (*function.args, *given.values()),
                self.rewrite(function.body, given),
            )
        function = self._variants.get((function, names), function)
        return ir.Call(function.body.type, function, (*args, *(state[name] for name in names)))


@lru_cache(maxsize=16)  # So that one compilation serves every instance.
def restrict(spec: ir.Spec, claim: ir.Invariant) -> ir.Spec:
    """The machine of the runs that a restricted claim is about, with it as a plain invariant.

    The claim's arguments become further state variables, chosen at the start and never changed.
    """
    taken = {it.name for it in spec.variables} | {it.name for it in spec.parameters}
    fixed = []
    for arg in claim.args:
        name = arg.name
        while name in taken:
            name += "_"
        taken.add(name)
        fixed.append(ir.Field(arg.type, name))

    # The initial step's own variables may have the same names as the claim's.
    def apart(expr: ir.Expr) -> ir.Expr:
        if isinstance(expr, ir.Var):
            return replace(expr, name=f"{expr.label}#claim{expr.name}")
        changed = rebuild(expr, apart)
        for binding in ("var", "carried"):
            if hasattr(changed, binding):
                changed = replace(changed, **{binding: apart(getattr(changed, binding))})  # type: ignore[arg-type]
        return changed

    renamed = {arg: ir.Var(arg.type, f"{arg.label}#claim{arg.name}") for arg in claim.args}
    chosen = tuple((it.name, var) for it, var in zip(fixed, renamed.values(), strict=True))

    def remember(expr: ir.Expr) -> ir.Expr:
        if isinstance(expr, ir.Commit):
            return replace(expr, updates=expr.updates + chosen)
        return rebuild(expr, remember)

    choices = (ir.Choice(tuple(renamed[v] for v in c.vars), apart(c.source)) for c in claim.choices)
    initial = replace(
        spec.initial,
        args=(*spec.initial.args, *renamed.values()),
        choices=(*spec.initial.choices, *choices),
        body=remember(spec.initial.body),
    )

    def guarded(action: ir.Action) -> ir.Action:
        guards = [it.guard for it in claim.restrictions if it.action is action]
        allowed = build.all_of(ir.Call(BOOL, guard, (*action.args, *fixed)) for guard in guards)
        return replace(action, body=ir.Require(STEP, allowed, action.body)) if guards else action

    assert isinstance(claim.body, ir.Call)
    body = replace(claim.body, args=tuple(fixed))
    return replace(
        spec,
        variables=(*spec.variables, *fixed),
        initial=initial,
        actions=tuple(map(guarded, spec.actions)),
        claims=(replace(claim, args=(), choices=(), domains={}, body=body, restrictions=()),),
        contracts=(),
        proper_end=None,
        reduction=None,
        origin=ir.Origin(spec, claim),
    )


def why_not_under_reduction(spec: ir.Spec, claim: ir.Claim) -> str:
    """Why the reduced machine cannot judge the claim, or nothing if it can."""
    subject = claim.claim if isinstance(claim, ir.Needs) else claim
    if spec.reduction and subject.name in spec.reduction.without:
        return "the spec leaves it out of the reduction"
    if isinstance(subject, ir.StepProperty | ir.RefinesStart):
        return "a step property needs the unreduced steps"
    if isinstance(subject, ir.Progress) and not has_finite_arguments(subject):
        return "it follows a value over time, which the reduction may rename"
    if isinstance(subject, ir.Progress | ir.ContractsCanBeMet):
        for contract in spec.contracts:
            grouped = (
                var for term in contract.fairness if not term.is_per_step for var in term.each
            )
            if not all(is_finite(var.type) for var in grouped):
                return f"{contract.name} groups steps by a value that the reduction may rename"
    return ""
