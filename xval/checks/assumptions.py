"""Refusing instances that the theorems would not be about."""

from translator import ir
from translator.errors import SpecError
from translator.ir.instances import describe
from xval.engines.cpython import Fault, Machine


def require_assumptions(spec: ir.Spec, instance: ir.Instance) -> None:
    machine = Machine(spec, instance)
    shown = describe(spec, instance)
    for assumption in spec.assumptions:
        try:
            holds = machine.holds(assumption, ())
        except Fault as fault:
            raise SpecError(fault.location, f"with {shown}, {fault.message}") from None
        if not holds:
            problem = f"{shown} does not meet the assumption {assumption.name}"
            raise SpecError(assumption.location, problem, assumption.doc)
    values = dict(instance.values)
    if empty := [it for it in spec.parameters if it.counts and not values[it.name]]:
        from translator.lean.data import nonempty_kinds

        for parameter in empty:
            if parameter.counts in nonempty_kinds(spec):
                raise SpecError(
                    parameter.location,
                    f"{parameter.name} must be at least 1 in this spec",
                    f"It takes a {parameter.counts} out of a list, dict, union or optional, "
                    "and for that Lean needs one to exist.",
                )
