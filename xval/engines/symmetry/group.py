"""The renumberings of one instance, and what they do to values."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import permutations, product, repeat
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
        found = iter(self.renumberings)
        for old, new, variable in zip(source, target, self.spec.variables, strict=True):
            found = _turning(old, new, variable.type, found)
        return next(found, None)


def _turning(
    old: Value, new: Value, kind: Type, renumberings: Iterable[Renumbering]
) -> Iterator[Renumbering]:
    turn = _renumberer(kind)
    return (by for by in renumberings if turn(old, by) == new)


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
    renumberings: list[Renumbering] = [
        dict(zip(kinds, chosen, strict=True)) for chosen in product(*orders)
    ]
    for value, of, place in _fixed_values(spec, instance, used) if kinds else ():
        renumberings = list(_turning(value, value, of, renumberings))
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
    return _renumberer(kind)(value, by)


@lru_cache(maxsize=1024)
def _renumberer(kind: Type) -> Callable[[Value, Renumbering], Value]:
    if not node_kinds(kind):
        return lambda value, by: value
    if isinstance(kind, NodeType):
        return lambda node, by: by[kind][node] if kind in by else node
    if isinstance(kind, RecordType):
        fields = {
            variant.cls: [(name, _renumberer(of)) for name, of in variant.fields]
            for variant in kind.variants
        }
        return lambda record, by: type(record)(
            **{name: turn(getattr(record, name), by) for name, turn in fields[type(record)]}
        )
    if isinstance(kind, TupleType):
        return lambda items, by: _each(items, kind.items, by)
    turn = _renumberer(TupleType(kind.parts()) if isinstance(kind, DictType) else kind.parts()[-1])
    if isinstance(kind, OptionalType):
        return lambda value, by: None if value is None else turn(value, by)
    if isinstance(kind, TableType):

        def turn_table(table: Value, by: Renumbering) -> Value:
            entries = sorted(zip(by.get(kind.key, range(len(table))), table, strict=True))
            return tuple([turn(item, by) for _, item in entries])

        return turn_table
    collect = tuple if isinstance(kind, ListType) else frozenset
    return lambda items, by: collect(map(turn, items, repeat(by)))


def _each(values: Iterable[Value], kinds: Iterable[Type], by: Renumbering) -> tuple[Value, ...]:
    return tuple(renumber(value, kind, by) for value, kind in zip(values, kinds, strict=True))
