"""A trace as people read it: each step with its arguments, and only what it changed."""

from collections.abc import Iterator, Sequence
from typing import Any

from translator import ir
from translator.ir.datatypes import (
    INT,
    EnumType,
    ListType,
    MapType,
    NodeType,
    OptionalType,
    RecordType,
    SetType,
    TableType,
    TupleType,
    Type,
)
from translator.ir.instances import describe
from translator.ir.traversal import transient_conditions
from translator.ir.values import Value, members, show, to_json
from xval.engines.consulting import consulted_nodes
from xval.engines.traces import State, Step, Trace
from xval.reports.results import Change, TraceData, TraceStep, Waiting
from xval.reports.wording import ends_of

MOST_STEPS = 10_000
MOST_CHARACTERS = 20_000_000
"""A longer trace, or one with more text, loses its middle."""


def _declaration(spec: ir.Spec, name: str) -> ir.Declaration:
    known = (*spec.actions, *spec.all_claims, *transient_conditions(spec))
    return next(it for it in known if it.name == name)


def label(spec: ir.Spec, step: Step) -> str:
    """A step, or a claim or condition with its arguments."""
    return f"{step.action}({arguments(_declaration(spec, step.action), step.args)})"


def mark_text(spec: ir.Spec, mark: Step) -> str:
    """What a mark of a graph says of its state."""
    if spec.constraint and mark.action == spec.constraint.name:
        return f"{mark.action} is false"
    match _declaration(spec, mark.action):
        case ir.StepProperty():
            return f"{label(spec, mark.args[0])} breaks {mark.action}"
        case ir.Action():
            return f"{label(spec, mark)} counts as enabled"
        case ir.Progress():
            return f"the premise of {label(spec, mark)} holds"
        case ir.Invariant():
            return f"{label(spec, mark)} is false"
        case ir.NoStuckState():
            return f"{mark.action} is false"
    return f"{label(spec, mark)} holds"


def arguments(declaration: ir.Declaration, values: Sequence[Value]) -> str:
    pairs = zip(declaration.args, values, strict=True)
    return ", ".join(f"{arg.label}={show(value, arg.type)}" for arg, value in pairs)


def state_text(spec: ir.Spec, state: State) -> dict[str, str]:
    return {it.name: show(value, it.type) for it, value in zip(spec.variables, state, strict=True)}


def state_line(spec: ir.Spec, state: State) -> str:
    return ", ".join(f"{name} = {text}" for name, text in state_text(spec, state).items())


def changes(spec: ir.Spec, before: State, after: State) -> list[Change]:
    found = zip(spec.variables, before, after, strict=True)
    return [
        change for var, old, new in found for change in _differences(var.name, old, new, var.type)
    ]


def view(spec: ir.Spec, instance: ir.Instance, trace: Trace) -> TraceData:
    actions = {action.name: action for action in spec.actions}
    kept = _kept_positions(spec, trace)
    made: dict[Value, int] = {}
    steps = []
    for index, position in enumerate(kept):
        state = trace.states[position]
        text = state_text(spec, state)
        entry = TraceStep(
            action=None,
            label="initial state",
            args={},
            changes=[Change(path=name, operator="=", value=it) for name, it in text.items()],
            state=text,
            itf={
                it.name: itf_value(v, it.type) for it, v in zip(spec.variables, state, strict=True)
            },
            nodes=[],
            touched=[],
            follows=[],
        )
        if position:
            step, before = trace.steps[position - 1], trace.states[position - 1]
            given = list(zip(actions[step.action].args, step.args, strict=True))
            entry["action"], entry["label"] = step.action, label(spec, step)
            entry["args"] = {arg.name: to_json(value, arg.type) for arg, value in given}
            entry["changes"] = changes(spec, before, state)
            entry["nodes"] = [node for arg, value in given for node in _nodes(value, arg.type)]
            entry["touched"] = sorted(set(_touched(spec, before, state)))
            entry["consulted"] = sorted(consulted_nodes(actions[step.action], step.args))
            entry["follows"] = _causes(spec, before, step, state, index, made)
        if len(kept) < len(trace.states):
            entry["position"] = position
        steps.append(entry)
    values = dict(instance.values)
    kinds = [it.counts for it in spec.parameters if it.counts]
    nodes = [f"{kind} {number}" for kind in kinds for number in range(values[kind.count])]
    loop = None if trace.loop is None else kept.index(trace.loop)
    return TraceData(instance=describe(spec, instance), nodes=nodes, steps=steps, loop=loop)


def waiting(spec: ir.Spec, claim: ir.Progress, args: Sequence[Value]) -> Waiting:
    given = zip(claim.args, args, strict=True)
    nodes = dict.fromkeys(node for arg, value in given for node in _nodes(value, arg.type))
    called = label(spec, Step(claim.name, tuple(args)))
    return Waiting(claim=called, nodes=list(nodes), lasting=claim.lasting)


def _kept_positions(spec: ir.Spec, trace: Trace) -> Sequence[int]:
    count = len(trace.states)
    characters = len(state_line(spec, trace.states[-1])) if count else 0
    most = max(100, min(MOST_STEPS, MOST_CHARACTERS // (1 + characters)))
    return range(count) if count <= most + 1 else ends_of(count, trace.loop, most // 20)


def _differences(path: str, old: Value, new: Value, kind: Type) -> Iterator[Change]:
    if old == new:
        return
    if isinstance(kind, SetType):
        for operator, moved in (("+=", new - old), ("-=", old - new)):
            if moved:
                yield Change(path=path, operator=operator, value=show(moved, kind))
        return
    if isinstance(kind, MapType):
        before, after = dict(members(old, kind)), dict(members(new, kind))
        if before.keys() <= after.keys():
            for key, value in after.items():
                entry = f"{path}[{show(key, kind.key)}]"
                if key in before:
                    yield from _differences(entry, before[key], value, kind.value)
                else:
                    yield Change(path=entry, operator="=", value=show(value, kind.value))
            return
    yield Change(path=path, operator="=", value=show(new, kind))


def _touched(spec: ir.Spec, before: State, after: State) -> Iterator[str]:
    for variable, old, new in zip(spec.variables, before, after, strict=True):
        if isinstance(kind := variable.type, TableType):
            yield from (f"{kind.key} {k}" for k, it in enumerate(new) if it != old[k])


def _causes(
    spec: ir.Spec, before: State, step: Step, after: State, index: int, made: dict[Value, int]
) -> list[int]:
    """The steps that last put into the state a message that this one names or removes.

    `made` has that step for each message so far, and gets those of this step.
    """
    # Where the arguments together are a message, an older one among them is only its content.
    newer = (arg for arg in step.args if made.get(arg, 0) > made.get(step.args, 0))
    used, added = {step.args, *newer}, set()
    for variable, old, new in zip(spec.variables, before, after, strict=True):
        if old != new:
            held, holds = set(_messages(old, variable.type)), set(_messages(new, variable.type))
            used |= held - holds
            added |= holds - held
    causes = sorted({made[message] for message in used if message in made})
    made.update(dict.fromkeys(added, index))
    return causes


def _messages(value: Value, kind: Type) -> Iterator[Value]:
    """The records and tuples in sets, lists and optionals, which is how specs hold messages."""
    match kind:
        case MapType(_, item):
            for _, entry in members(value, kind):
                yield from _messages(entry, item)
        case SetType(item) | ListType(item) if isinstance(item, RecordType | TupleType):
            yield from value
        case OptionalType(RecordType() | TupleType()) if value is not None:
            yield value


def _nodes(value: Value, kind: Type) -> Iterator[str]:
    match kind:
        case NodeType():
            yield f"{kind} {value}"
        case OptionalType(item) if value is not None:
            yield from _nodes(value, item)
        case TupleType(items):
            for part, of in zip(value, items, strict=True):
                yield from _nodes(part, of)
        case RecordType():
            for name, of in kind.variant(type(value)).fields:
                yield from _nodes(getattr(value, name), of)


def itf_value(value: Value, kind: Type) -> Any:
    match kind:
        case OptionalType(item):
            inner = {"#tup": []} if value is None else itf_value(value, item)
            return {"tag": "None" if value is None else "Some", "value": inner}
        case EnumType():
            return value.name
        case RecordType():
            variant = kind.variant(type(value))
            fields = {name: itf_value(getattr(value, name), of) for name, of in variant.fields}
            return {"tag": variant.name, "value": fields} if kind.is_union else fields
        case TupleType(items):
            return {"#tup": list(map(itf_value, value, items))}
        case ListType(item):
            return [itf_value(it, item) for it in value]
        case SetType(item):
            return {"#set": [itf_value(it, item) for it in members(value, kind)]}
        case MapType(key, item):
            return {
                "#map": [[itf_value(k, key), itf_value(v, item)] for k, v in members(value, kind)]
            }
    return {"#bigint": str(value)} if kind == INT or isinstance(kind, NodeType) else value
