"""TLC's traces, made ready for Lean's kernel."""

from translator import ir
from translator.ir.transforms import restrict
from translator.lean.crossing import Crossing
from xval.engines.cpython import Machine, RestrictedMachine
from xval.engines.replay import Disagreement
from xval.engines.traces import Trace


def can_cross(claim: ir.Claim) -> bool:
    return isinstance(claim, ir.Invariant | ir.StepProperty | ir.Witness)


def crossing_of(spec: ir.Spec, instance: ir.Instance, claim: ir.Claim, trace: Trace) -> Crossing:
    """CPython only suggests the arguments for which the claim is false; the kernel judges."""
    machine, last = Machine(spec, instance), trace.states[-1]
    steps = [(machine.actions[step.action], step.args) for step in trace.steps]
    if not isinstance(claim, ir.Invariant):
        return Crossing(claim, instance, steps)
    if claim.restrictions:
        return Crossing(
            claim,
            instance,
            steps,
            RestrictedMachine(restrict(spec, claim), instance).arguments(last),
        )
    broken = (it for it in machine.choices(claim, last) if not machine.evaluate(claim, last, it))
    arguments = next(broken, None)
    if arguments is None:
        raise Disagreement(f"TLC finds {claim.name} false in this state, but CPython finds it true")
    return Crossing(claim, instance, steps, arguments)
