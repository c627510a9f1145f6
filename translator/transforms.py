"""Specs made from specs, so that back ends need not know of restricted runs."""

from dataclasses import replace

from translator import build, ir
from translator.datatypes import BOOL, STEP
from translator.traversal import rebuild


def restrict(spec: ir.Spec, claim: ir.Invariant) -> ir.Spec:
    """The machine of the runs that a restricted claim is about, with it as a plain invariant.

    The claim's arguments become further state variables, chosen at the start and never changed.
    """
    taken = {it.name for it in (*spec.variables, *spec.parameters)}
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
        claims=(replace(claim, args=(), choices=(), body=body, restrictions=()),),
        contracts=(),
        proper_end=None,
        reduction=None,
    )
