"""The renumberings of one instance, and what they do to values."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import permutations, product
from math import factorial, prod
from typing import TypeAlias

from translator import ir
from translator.immutable import immutable
from translator.ir.datatypes import (
    DictType,
    ListType,
    NodeType,
    OptionalType,
    RecordType,
    SetType,
    TableType,
    TupleType,
    Type,
    node_kinds,
)
from translator.ir.traversal import expressions_of, functions_called, walk
from translator.ir.values import Value
from xval.engines.symmetry.detection import find_asymmetry
from xval.engines.traces import State, Step

MOST_RENUMBERINGS = 720
"""With more nodes than this allows, the last of them keep their numbers."""

Renumbering: TypeAlias = Mapping[NodeType, Sequence[int]]
"""For each kind that it moves, the new number of each node."""


@immutable()
class Symmetry:
    """`renumberings` are closed under composition, and the first moves no node.

    `notes` says for each kind of node whether it is renumbered, and if not, why.
    """

    spec: ir.Spec
    renumberings: Sequence[Renumbering]
    notes: Sequence[str]

    def state(self, state: State, by: Renumbering) -> State:
        return _each(state, (variable.type for variable in self.spec.variables), by)

    def step(self, step: Step, by: Renumbering) -> Step:
        return Step(step.action, _each(step.args, self.argument_types[step.action], by))

    @cached_property
    def argument_types(self) -> Mapping[str, Sequence[Type]]:
        return {action.name: [arg.type for arg in action.args] for action in self.spec.actions}

    def between(self, source: State, target: State) -> Renumbering | None:
        """One that turns the first state into the second."""
        parts = list(zip(source, target, (it.type for it in self.spec.variables), strict=True))
        for by in self.renumberings:
            if all(renumber(old, kind, by) == new for old, new, kind in parts):
                return by
        return None


def find_symmetry(spec: ir.Spec, instance: ir.Instance, used: Sequence[ir.Declaration]) -> Symmetry:
    """Of the machine, as far as these declarations can tell."""
    values = dict(instance.values)
    in_state = {kind for variable in spec.variables for kind in node_kinds(variable.type)}
    kinds, notes = [], {}
    for kind in (parameter.counts for parameter in spec.parameters):
        if kind is None or kind not in in_state or values[kind.count] < 2:
            continue
        if asymmetry := find_asymmetry(kind, used):
            notes[kind] = f"{kind}s are told apart at {asymmetry.location}: {asymmetry.why}."
        else:
            kinds.append(kind)
    moved = {kind: min(values[kind.count], 6) for kind in kinds}
    while prod(map(factorial, moved.values())) > MOST_RENUMBERINGS:
        moved[max(moved, key=moved.__getitem__)] -= 1
    orders = (
        [(*order, *range(count, values[kind.count])) for order in permutations(range(count))]
        for kind, count in moved.items()
    )
    renumberings = [dict(zip(kinds, chosen, strict=True)) for chosen in product(*orders)]
    for value, of, place in _fixed_values(spec, instance, used) if kinds else ():
        renumberings = [by for by in renumberings if renumber(value, of, by) == value]
        for kind in kinds:
            if all(by[kind] == renumberings[0][kind] for by in renumberings):
                notes.setdefault(kind, f"{kind}s are told apart by {place}.")
    for kind in kinds:
        notes.setdefault(kind, f"{kind}s are treated alike.")
    return Symmetry(spec, renumberings, list(notes.values()))


def _fixed_values(
    spec: ir.Spec, instance: ir.Instance, used: Sequence[ir.Declaration]
) -> Iterable[tuple[Value, Type, str]]:
    """The parameters and constants that hold nodes, which a renumbering must leave as they are."""
    for parameter, (name, value) in zip(spec.parameters, instance.values, strict=True):
        if not parameter.counts and node_kinds(parameter.type):
            yield value, parameter.type, f"the value of {name}"
    roots = [expr for declaration in used for expr in expressions_of(declaration)]
    for root in (*roots, *(function.body for function in functions_called(roots))):
        for expr in walk(root):
            if isinstance(expr, ir.Const) and expr.value is not None and node_kinds(expr.type):
                yield expr.value, expr.type, f"a constant at {expr.location or spec.location}"


def renumber(value: Value, kind: Type, by: Renumbering) -> Value:
    match kind:
        case NodeType():
            return by[kind][value] if kind in by else value
        case OptionalType(item):
            return None if value is None else renumber(value, item, by)
        case TupleType(items):
            return _each(value, items, by)
        case RecordType():
            variant = kind.variant(type(value))
            fields = {name: renumber(getattr(value, name), of, by) for name, of in variant.fields}
            return variant.cls(**fields)
        case SetType(item):
            return frozenset(renumber(element, item, by) for element in value)
        case ListType(item):
            return tuple(renumber(element, item, by) for element in value)
        case DictType():
            return frozenset(_each(entry, kind.parts(), by) for entry in value)
        case TableType(key, item):
            entries = sorted((renumber(node, key, by), node) for node in range(len(value)))
            return tuple(renumber(value[node], item, by) for _, node in entries)
    return value


def _each(values: Iterable[Value], kinds: Iterable[Type], by: Renumbering) -> tuple[Value, ...]:
    return tuple(renumber(value, kind, by) for value, kind in zip(values, kinds, strict=True))
