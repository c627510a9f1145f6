"""A model: one instance of a machine, with what TLC is to check on it."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import assert_never

from translator import ir
from translator.immutable import immutable
from translator.ir.datatypes import BOOL, INT, OptionalType
from translator.ir.instances import describe
from translator.text.layout import ATOM, Text, beside
from translator.text.templating import render
from translator.tla.data import comment, constant, string
from translator.tla.expressions import bullets, call
from translator.tla.machine import Definition, MachineModule, declare, define
from translator.tla.temporal import Shape, Temporal


@immutable()
class Model:
    """`files` is all that TLC needs; `claims` maps the operators in the .cfg file to claims."""

    name: str
    files: dict[str, str]
    claims: dict[str, str]
    temporal: bool = False


@cache
def library() -> dict[str, str]:
    return {"Xval.tla": render("tla", "Xval.tla", source="xval's library")}


def assemble(
    machine: MachineModule,
    name: str,
    doc: str,
    definitions: Sequence[Definition],
    *,
    constants: Sequence[str] = (),
    invariants: Sequence[str] = (),
    properties: Sequence[str] = (),
    temporal: bool = False,
    variables: str = "",
    constraint: str = "",
) -> dict[str, str]:
    """A module that extends the machine, or declares `variables` of its own, and its .cfg file."""
    values = {
        "source": comment(machine.spec.location.path.name),
        "module": name,
        "doc": comment(doc),
        "extends": "Xval" if variables else machine.name,
        "variables": variables,
        "definitions": definitions,
        "constants": constants,
        "invariants": invariants,
        "properties": properties,
        "temporal": temporal,
        "constraint": constraint,
    }
    own = {
        f"{name}.{suffix}": render("tla", f"model.{suffix}", **values) for suffix in ("tla", "cfg")
    }
    return {**library(), f"{machine.name}.tla": machine.text, **own}


def bind_constants(
    machine: MachineModule, instance: ir.Instance
) -> tuple[list[str], list[Definition]]:
    """The lines of a .cfg file that set the parameters, and the definitions that they refer to."""
    names, values = machine.names, dict(instance.values)
    lines, definitions = [], []
    for parameter in machine.spec.parameters:
        name, kind = names.member(parameter.name), parameter.type
        value = constant(values[parameter.name], kind, names)
        if kind in (INT, BOOL, OptionalType(INT)) and value.binding == ATOM:
            lines.append(f"{name} = {value.text}")
        else:
            definitions.append(define(names.operator(parameter.name, "Value"), value))
            lines.append(f"{name} <- {names.operator(parameter.name, 'Value')}")
    return lines, definitions


def model(
    machine: MachineModule,
    instance: ir.Instance,
    claims: Collection[str],
    *,
    name: str = "",
    shape: Shape | None = None,
    omitting: ir.Contract | None = None,
    never_asked: Collection[str] = (),
    note: str = "",
    with_types: bool = False,
) -> Model:
    """Checks these claims, under all contracts but `omitting`.

    `never_asked` names the progress claims whose premise is expected never to hold.
    """
    machine = machine.fork()
    spec, names = machine.spec, machine.names
    constants, definitions = bind_constants(machine, instance)
    temporal = Temporal(machine, shape)
    invariants: dict[str, str] = {}
    properties: dict[str, str] = {}
    formulas = []
    for claim in spec.claims:
        if claim.name not in claims:
            continue
        if isinstance(claim, ir.StepProperty):
            properties[machine.step_property(claim.name)] = claim.name
        elif not isinstance(claim, ir.Progress):
            invariants[machine.invariant(claim.name)] = claim.name
        elif claim.name in never_asked:
            definitions.append(temporal.never_asked(claim))
            invariants[names.operator(claim.name)] = claim.name
        else:
            formulas.append(temporal.progress(claim))
            properties[names.operator(claim.name)] = claim.name
    if ir.NoStuckState.name in claims:
        invariants[machine.invariant(ir.NoStuckState.name)] = ir.NoStuckState.name
    constraint, behaviours = "", ["Spec"]
    if within := machine.constraint:
        # Under CONSTRAINT, TLC can miss a run that never reaches its goal. Fairness stays that
        # of the unbounded actions, so every run that it finds is a real one.
        behaviours = ["Init", within, f"[][Next /\\ {within}']_vars"]
        constraint = "" if formulas else within
    if formulas:
        contracts = [it for it in spec.contracts if it is not omitting]
        definitions += map(temporal.contract, contracts)
        assumed = [*behaviours, *(names.operator(it.name) for it in contracts)]
        definitions += [define("FairSpec", Text(" /\\ ".join(assumed))), *formulas]
        definitions += temporal.covers.values()
    name = name or f"{machine.name}_model"
    files = assemble(
        machine,
        name,
        "\n".join(filter(None, [describe(spec, instance), note])),
        definitions,
        constants=constants,
        invariants=[*(["TypeOK"] if with_types else []), *invariants, *temporal.covers],
        properties=list(properties),
        temporal=bool(formulas),
        constraint=constraint,
    )
    return Model(name, files, invariants | properties, bool(formulas))


@immutable()
class ScenarioModel(Model):
    """Its states say, in these two variables, how many lines of which scenario have been played."""

    scenario: str = ""
    line: str = ""


def scenario_model(machine: MachineModule, scenarios: Sequence[ir.Scenario]) -> ScenarioModel:
    machine = machine.fork()
    spec, names = machine.spec, machine.names
    which, line = (names.globals.name(it, "scenarios") for it in ("scenario", "line"))
    kinds = {it.name: it.type for it in spec.parameters}
    state = [names.member(it.name) for it in spec.variables]
    definitions, starts, moves = [Definition("", declare("vars == <<", state) + ">>")], [], []
    for scenario in scenarios:
        own = names.operator(scenario.name)
        given = (
            f"{names.member(name)} <- {constant(value, kinds[name], names).text}"
            for name, value in scenario.instance.values
        )
        instance = f"INSTANCE {machine.name}"
        if kinds:
            instance += f" WITH {', '.join(given)}"
        arms = []
        for position, entry in enumerate(scenario.script):
            played = _script_line(machine, own, entry)
            arms.append(Text(beside(f"{line} = {position} /\\ ", played)))
        script = names.operator(scenario.name, "Script")
        definitions += [
            define(own, Text(instance), scenario.doc),
            define(script, bullets("\\/", arms)),
        ]
        starts.append(Text(f"{which} = {string(scenario.name)} /\\ {own}!Init"))
        moves.append(Text(f"{which} = {string(scenario.name)} /\\ {script}"))
    advance = Text(f"{line}' = {line} + 1 /\\ UNCHANGED {which}")
    definitions.append(
        define("Init", bullets("/\\", [Text(f"{line} = 0"), bullets("\\/", starts)]))
    )
    definitions.append(define("Next", bullets("/\\", [advance, bullets("\\/", moves)])))
    definitions.append(define("Spec", Text(f"Init /\\ [][Next]_<<{which}, {line}, vars>>")))
    typed = [
        Text(f"{which} = {string(it.name)} /\\ {names.operator(it.name)}!TypeOK")
        for it in scenarios
    ]
    definitions.append(define("TypeOK", bullets("\\/", typed)))
    variables = declare("VARIABLES ", [which, line, *state])
    name = f"{machine.name}_scenarios"
    doc = "A scenario holds if some state has played all of its lines."
    files = assemble(machine, name, doc, definitions, variables=variables)
    return ScenarioModel(name, files, {}, scenario=which, line=line)


def _script_line(machine: MachineModule, instance: str, entry: ir.ScriptLine) -> str:
    """The step that plays one line of a scenario, on the TLA+ instance of that name."""
    names = machine.names
    match entry:
        case ir.Move(action, values, enabled):
            given = zip(values, action.args, strict=True)
            args = (constant(value, arg.type, names).text for value, arg in given)
            step = call(f"{instance}!{machine.printer.guarded_step(action).text}", *args).text
            if enabled:
                return step
            check = beside("~(ENABLED ", step, ")")
        case ir.Stuck():
            check = f"~(ENABLED {instance}!Next)"
        case ir.Expectation(variable, value):
            expected = constant(value, variable.type, names).within(ATOM)
            check = beside(f"{names.member(variable.name)} = ", expected)
        case _:
            assert_never(entry)
    return beside(check, " /\\ UNCHANGED vars")
