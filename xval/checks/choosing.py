"""From what a caller asks for to an instance and its claims. Mistakes raise ValueError."""

from collections.abc import Collection, Mapping

from translator import ir
from translator.errors import SpecError
from translator.frontend.language import InstanceMark
from translator.ir.instances import bind, suggestion
from xval.checks.assumptions import require_assumptions
from xval.engines.selection import instance_claims, is_temporal


def choose_instance(
    spec: ir.Spec, values: Mapping[str, object] | None, *, reduce: bool, simulate: bool = False
) -> ir.Instance:
    """Without values, this is the first that the spec lists, for simulation if that is asked."""
    if reduce and spec.reduction is None:
        raise ValueError(f"to reduce, {spec.name} needs a method marked @reduction")
    first, then = (spec.simulated, spec.instances) if simulate else (spec.instances, spec.simulated)
    listed = [it for it in (*first, *then) if it.reduce or not reduce]
    if values is None and listed:
        instance = listed[0]
    else:
        instance = bind(spec.parameters, values or {}, reduce=reduce)
    require_assumptions(spec, instance)
    return instance


def instance_for(spec: ir.Spec, mark: InstanceMark | None) -> ir.Instance:
    """What `instance(...)` stands for. Raises `SpecError`, as it would inside the class."""
    if not isinstance(mark, InstanceMark | None):
        raise TypeError(f"expected xval.instance(...), not {mark!r}")
    try:
        if mark is None:
            return choose_instance(spec, None, reduce=False)
        return choose_instance(spec, mark.values, reduce=mark.reduce)
    except ValueError as error:
        raise SpecError((mark or spec).location, str(error)) from None


def choose_claims(spec: ir.Spec, wanted: Collection[str], *, safety: bool) -> list[str]:
    """The wanted claims, or all. `safety` leaves out the temporal ones."""
    known = {claim.name: claim for claim in instance_claims(spec)}
    for name in wanted:
        if name not in known:
            exists = any(claim.name == name for claim in spec.claims)
            advice = "`xval run` checks it." if exists else suggestion(name, known)
            raise ValueError(f"{name} is not a claim that one instance can judge. {advice}")
        if safety and is_temporal(known[name]):
            raise ValueError(f"{name} is temporal, which a check of safety leaves out")
    chosen = set(wanted or known)
    # A progress claim means nothing if the contracts assume the failure away.
    if any(is_temporal(known[name]) for name in chosen):
        chosen.add(ir.ContractsCanBeMet.name)
    return [
        name
        for name, claim in known.items()
        if name in chosen and not (safety and is_temporal(claim))
    ]
