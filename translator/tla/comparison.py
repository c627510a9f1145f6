"""A module that runs a spec's machine and a hand-written one side by side.

One of them leads: TLC explores its states, and a mapping gives the variables of the other. A state
that only one of the two can reach says which, in the variable `ONLY`, and breaks the invariant.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal, TypeAlias

from translator import ir
from translator.immutable import immutable
from translator.text.templating import render
from translator.tla.data import comment, constant
from translator.tla.machine import MachineModule, define
from translator.tla.models import library

Side: TypeAlias = Literal["spec", "model"]

MODULE = "XvalComparison"
ONLY = "Xval_only"
UNSET = "Xval_unset"
"""The model value of a side's variables, in an initial state that it does not have."""
MOVED = '"xval: both sides moved"'
"""What TLC prints once a step changes the variables that the mapping gives."""

_STANDARD_MODULES = {
    "Integers": "Nat Int",
    "FiniteSets": "IsFiniteSet Cardinality",
    "Sequences": "Seq Len Append Head Tail SubSeq SelectSeq",
    "TLC": "Print PrintT Assert JavaTime TLCGet TLCSet Permutations SortSeq RandomElement Any "
    "ToString TLCEval",
}


@immutable()
class Pairing:
    """Its expressions are TLA+ in the model's scope, and use `spec_names` for the spec's.

    `images` is by variable of the side that follows. `constants` is by the head of a definition,
    such as `Toward(i)`, and `settings` holds lines of a .cfg file.
    """

    module: str
    variables: Sequence[str]
    taken: Collection[str]
    init: str
    next: str
    constraints: Sequence[str]
    constants: Mapping[str, str]
    settings: Sequence[str]
    leader: Side
    images: Mapping[str, str]
    both_ways: bool


def compared_machine(spec: ir.Spec) -> MachineModule:
    """Renamed, since the hand-written module often has the name of the generated one."""
    return MachineModule(spec, eager=True, suffix="_compared")


def spec_names(machine: MachineModule) -> dict[str, str]:
    """What the comparison calls each of the spec's variables, parameters and kinds of node.

    Each is as long as `spec.NAME`, since TLA+ reads a list of bullets by their columns.
    """
    spec, names = machine.spec, machine.names
    kinds = [parameter.counts for parameter in spec.parameters if parameter.counts]
    return {
        "None": "xval_None",
        **{kind.name: f"xval_{names.kind(kind)}" for kind in kinds},
        **{it.name: f"xval_{names.member(it.name)}" for it in spec.parameters},
        **{it.name: f"xval_{names.member(it.name)}" for it in spec.variables},
    }


def comparison_files(
    machine: MachineModule, instance: ir.Instance, pairing: Pairing, *, first_of: Side | None = None
) -> dict[str, str]:
    """All but the model's own. With `first_of`, TLC stops in that side's first initial state."""
    spec, names, own = machine.spec, machine.names, spec_names(machine)
    values = dict(instance.values)
    parameters = [
        define(names.member(it.name), constant(values[it.name], it.type, names))
        for it in spec.parameters
    ]
    members = [it.name for it in spec.parameters] + [it.name for it in spec.variables]
    sides = {
        "spec": {
            "name": "spec",
            "variables": [own[variable.name] for variable in spec.variables],
            "init": "Xval_spec!Init",
            "next": "Xval_spec!Next",
        },
        "model": {
            "name": "model",
            "variables": pairing.variables,
            "init": pairing.init,
            "next": pairing.next,
        },
    }
    bounds = list(pairing.constraints)
    if spec.constraint:
        bounds.append(f"Xval_spec!{machine.constraint}")
    leader = first_of or pairing.leader
    shared = {"source": comment(spec.location.path.name), "pairing": pairing, "bounds": bounds}
    module = render(
        "tla",
        "comparison.tla",
        **shared,
        standard=[
            name
            for name, defined in _STANDARD_MODULES.items()
            if set(defined.split()).isdisjoint(pairing.taken)
        ],
        machine=machine.name,
        parameters=[names.member(it.name) for it in spec.parameters],
        kinds=[names.kind(it.counts) for it in spec.parameters if it.counts],
        substitutions=[f"{names.member(name)} <- {own[name]}" for name in members],
        spec_variables=sides["spec"]["variables"],
        leader=sides[leader],
        follower=sides["model" if leader == "spec" else "spec"],
        first_only=first_of is not None,
        moved=MOVED,
    )
    instance_module = render(
        "tla",
        "model.tla",
        source=shared["source"],
        module="XvalValues",
        doc="",
        extends="Xval",
        variables="",
        definitions=parameters,
    )
    return {
        **library(),
        f"{machine.name}.tla": machine.text,
        "XvalValues.tla": instance_module,
        f"{MODULE}.tla": module,
        f"{MODULE}.cfg": render("tla", "comparison.cfg", **shared),
    }
