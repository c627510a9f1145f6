"""The TLA+ files that a project keeps, which TLC can run without xval."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain, count
from typing import TypeAlias

from translator import ir
from translator.ir.datatypes import INT, OptionalType
from translator.ir.instances import describe
from translator.ir.questions import restricted_claims
from translator.ir.transforms import why_not_under_reduction
from translator.tla.machine import machine_of
from translator.tla.models import Model, model, scenario_model
from translator.tla.temporal import Shape, contract_needs_shape, needs_shape

Searched: TypeAlias = Mapping[str, tuple[ir.Instance, Shape]]
"""By claim, an instance and what a search of it found."""

_LONGEST_NAME = 60
_EXPECTED = "TLC is expected to report a violation: its trace is what the claim says exists."


def spec_files(spec: ir.Spec, searched: Searched | None = None) -> dict[str, str]:
    """The modules, a model for each default instance, and one for each claim that those lack."""
    plain = machine_of(spec)
    files = {f"{plain.name}.tla": plain.text}
    for claim in restricted_claims(spec):
        machine = machine_of(spec, restricted_by=claim)
        files[f"{machine.name}.tla"] = machine.text
    if scenarios := [it for it in spec.claims if isinstance(it, ir.Scenario)]:
        files |= scenario_model(plain, scenarios).files
    for position, instance in enumerate(spec.instances, start=1):
        if not instance.deep:
            files |= _instance_model(spec, instance, position, files).files
    for apart in _claims_apart(spec):
        if searched and apart.name in searched:
            files |= _claim_model(spec, apart, *searched[apart.name], files).files
        elif largest := _largest_for(spec, apart):
            files |= _claim_model(spec, apart, largest, None, files).files
    return files


def claims_to_search(spec: ir.Spec) -> list[str]:
    """The temporal claims that have no model unless `spec_files` is given a search for them."""
    temporal = (it for it in _claims_apart(spec) if isinstance(it, ir.Progress | ir.Needs))
    return [claim.name for claim in temporal if not _largest_for(spec, claim)]


def node_count(spec: ir.Spec, instance: ir.Instance) -> int:
    values = dict(instance.values)
    return sum(values[it.name] for it in spec.parameters if it.counts)


def by_size(spec: ir.Spec) -> list[ir.Instance]:
    """The default instances, smallest first as far as their numbers tell."""

    def size(instance: ir.Instance) -> tuple[int, bool, int]:
        values = dict(instance.values)
        numbers = (values[it.name] for it in spec.parameters if it.type in (INT, OptionalType(INT)))
        return node_count(spec, instance), instance.reduce, sum(filter(None, numbers))

    return sorted((instance for instance in spec.instances if not instance.deep), key=size)


def _can_be_stated(spec: ir.Spec, instance: ir.Instance, claim: ir.Claim) -> bool:
    """Without a search."""
    reduced = instance.reduce
    if reduced and (why_not_under_reduction(spec, claim) or claim in restricted_claims(spec)):
        return False
    subject = claim.claim if isinstance(claim, ir.Needs) else claim
    return not isinstance(subject, ir.Progress) or not (
        needs_shape(subject, reduced)
        or any(contract_needs_shape(contract, reduced) for contract in spec.contracts)
    )


def _claims_of(spec: ir.Spec, instance: ir.Instance) -> Iterator[ir.Claim]:
    """Under a constraint, progress is checked with a bounded Next, and safety with CONSTRAINT."""
    for claim in spec.claims:
        is_safety = isinstance(claim, ir.Invariant | ir.StepProperty)
        fits = is_safety or (isinstance(claim, ir.Progress) and not spec.constraint)
        if fits and claim not in restricted_claims(spec) and _can_be_stated(spec, instance, claim):
            yield claim


def _claims_apart(spec: ir.Spec) -> list[ir.Claim]:
    covered = {claim for instance in by_size(spec) for claim in _claims_of(spec, instance)}
    others = (it for it in spec.claims if not isinstance(it, ir.Scenario | ir.LeanClaim))
    return [claim for claim in others if claim not in covered]


def _largest_for(spec: ir.Spec, claim: ir.Claim) -> ir.Instance | None:
    return next((it for it in reversed(by_size(spec)) if _can_be_stated(spec, it, claim)), None)


def _instance_model(
    spec: ir.Spec, instance: ir.Instance, position: int, taken: Mapping[str, str]
) -> Model:
    machine = machine_of(spec, instance.reduce)
    claims = [ir.NoStuckState.name, *(claim.name for claim in _claims_of(spec, instance))]
    words = "_".join(re.findall(r"[A-Za-z0-9]+", describe(spec, instance)))
    name = _free_name(machine.names.module, words, f"instance_{position}", taken)
    return model(machine, instance, claims, name=name, with_types=True)


def _claim_model(
    spec: ir.Spec,
    claim: ir.Claim,
    instance: ir.Instance,
    shape: Shape | None,
    taken: Mapping[str, str],
) -> Model:
    restricted = next((it for it in restricted_claims(spec) if it is claim), None)
    machine = machine_of(spec, instance.reduce, restricted)
    words = "_".join(["claim", *re.findall(r"[A-Za-z0-9]+", claim.name)])
    return model(
        machine,
        instance,
        [claim.claim.name if isinstance(claim, ir.Needs) else claim.name],
        name=_free_name(machine.names.module, words, "claim", taken),
        shape=shape,
        omitting=claim.contract if isinstance(claim, ir.Needs) else None,
        note=_EXPECTED if isinstance(claim, ir.Witness | ir.Needs) else "",
        with_types=True,
    )


def _free_name(module: str, words: str, short: str, taken: Mapping[str, str]) -> str:
    """Some disks ignore case."""
    used = {name.lower() for name in taken}
    endings = chain([words, short], (f"{short}_{number}" for number in count(2)))
    names = (f"{module}_{ending}" for ending in endings if len(ending) <= _LONGEST_NAME)
    return next(name for name in names if f"{name}.tla".lower() not in used)
