"""The TLA+ back end: a module for each machine, and a model for each instance."""

import re
from functools import lru_cache

from translator import ir
from translator.ir.instances import describe
from translator.ir.questions import restricted_claims
from translator.ir.transforms import restrict, why_not_under_reduction
from translator.text.naming import Namespace
from translator.tla.machine import MachineModule
from translator.tla.models import Model, model, scenario_model
from translator.tla.temporal import Shape, contract_needs_shape, needs_shape

__all__ = ["MachineModule", "Model", "Shape", "machine_of", "model", "scenario_model", "spec_files"]

_LONGEST_NAME = 60
_OTHER_MODULES = ("reduced", "scenarios", "model", "probe")
"""What else may follow a spec's name in that of a file. Some disks ignore case."""


@lru_cache(maxsize=64)
def machine_of(
    spec: ir.Spec,
    reduced: bool = False,
    restricted_by: ir.Invariant | None = None,
    *,
    eager: bool = False,
) -> MachineModule:
    if restricted_by is None:
        return MachineModule(spec, reduced=reduced, eager=eager)
    suffixes = Namespace(_OTHER_MODULES)
    known = {it.name: suffixes.name(it.name.lower(), it.name) for it in restricted_claims(spec)}
    suffix = f"_{known[restricted_by.name]}"
    return MachineModule(restrict(spec, restricted_by), eager=eager, suffix=suffix)


def spec_files(spec: ir.Spec) -> dict[str, str]:
    """The modules of one spec, and a model for each default instance that TLC can run as it is."""
    plain = machine_of(spec)
    files = {f"{plain.name}.tla": plain.text}
    for position, instance in enumerate(spec.instances, start=1):
        if not instance.deep:
            files |= _stored_model(spec, instance, position, files).files
    for claim in restricted_claims(spec):
        machine = machine_of(spec, restricted_by=claim)
        files[f"{machine.name}.tla"] = machine.text
    if scenarios := [it for it in spec.claims if isinstance(it, ir.Scenario)]:
        files |= scenario_model(plain, scenarios).files
    return files


def _stored_model(
    spec: ir.Spec, instance: ir.Instance, position: int, taken: dict[str, str]
) -> Model:
    machine = machine_of(spec, instance.reduce)
    claims = [ir.NoStuckState.name]
    restricted = restricted_claims(spec)
    left_out: list[str] = []
    for claim in spec.claims:
        if instance.reduce and why_not_under_reduction(spec, claim):
            continue
        if isinstance(claim, ir.Progress):
            searched = needs_shape(claim, instance.reduce) or any(
                contract_needs_shape(it, instance.reduce) for it in spec.contracts
            )
            (left_out if searched else claims).append(claim.name)
        elif isinstance(claim, ir.Invariant | ir.StepProperty) and claim not in restricted:
            claims.append(claim.name)
    words = "_".join(re.findall(r"[A-Za-z0-9]+", describe(spec, instance)))
    name = f"{machine.names.module}_{words}"
    if len(words) > _LONGEST_NAME or f"{name}.tla".lower() in map(str.lower, taken):
        name = f"{machine.names.module}_instance_{position}"
    note = "xval adds the progress claims when it checks this instance: their form needs a search."
    return model(machine, instance, claims, name=name, note=note if left_out else "")
