"""Which steps and conditions the contracts wait for, in the form that the kernels read."""

from array import array
from collections.abc import Hashable, Iterable, Iterator
from itertools import accumulate, chain

from translator import ir
from translator.immutable import immutable
from translator.ir.traversal import finite_part_for
from xval.engines.graph.graph import Graph, ints
from xval.engines.graph.kernels import NONE, Duties
from xval.engines.traces import Arguments, Step


@immutable()
class Groups:
    """A group is the steps or conditions that one term of a contract waits for.

    `of` has the groups of each label, and `strong` a flag for each group.
    """

    of: list[list[int]]
    strong: list[bool]

    def duties(self) -> Duties:
        """With fresh tallies."""
        start = array("i", accumulate(map(len, self.of), initial=0))
        tallies = (ints(len(self.strong), NONE) for _ in range(4))
        return Duties(start, array("i", chain(*self.of)), bytearray(self.strong), *tallies)


def finite_arguments(variables: Iterable[ir.Var], args: Arguments) -> Hashable:
    """What is left of the arguments when a reduction renames integers."""
    return tuple([finite_part_for(var.type)(it) for it, var in zip(args, variables, strict=True)])


class Terms:
    """The terms of some contracts. If `renamed`, a group is known by its arguments' finite part."""

    def __init__(self, contracts: Iterable[ir.Contract], *, renamed: bool) -> None:
        self._renamed = renamed
        self._terms: dict[str, list[tuple[ir.Fairness | ir.Condition, ir.Declaration]]] = {}
        for contract in contracts:
            for condition in contract.transient:
                self._terms[condition.name] = [(condition, condition)]
            for term in contract.fairness:
                for action in term.actions:
                    self._terms.setdefault(action.name, []).append((term, action))

    def groups_of(self, label: Step) -> Iterator[tuple[ir.Fairness | ir.Condition, Hashable]]:
        for term, owner in self._terms.get(label.action, ()):
            variables, args = owner.args, label.args
            if isinstance(term, ir.Fairness) and isinstance(owner, ir.Action):
                variables, args = term.each, term.group_of(owner, args)
            yield term, finite_arguments(variables, args) if self._renamed else args


def is_strong(term: ir.Fairness | ir.Condition) -> bool:
    return isinstance(term, ir.Fairness) and term.strong


def group_terms(graph: Graph, contracts: Iterable[ir.Contract], *, renamed: bool) -> Groups:
    terms = Terms(contracts, renamed=renamed)
    numbers: dict[tuple[ir.Fairness | ir.Condition, Hashable], int] = {}
    of = [
        [numbers.setdefault(group, len(numbers)) for group in terms.groups_of(label)]
        for label in graph.labels
    ]
    return Groups(of, [is_strong(term) for term, _ in numbers])


def renamed_groups(graph: Graph) -> tuple["array[int]", bytearray]:
    """The groups of several labels that only a reduction's renaming makes one.

    Gives one of them or NONE for each label, and whether each is under strong fairness.
    """
    terms = Terms(graph.spec.contracts, renamed=True)
    members: dict[Hashable, list[int]] = {}
    strong = set()
    for number, label in enumerate(graph.labels):
        for term, key in terms.groups_of(label):
            if isinstance(term, ir.Condition) or term.is_per_step:
                members.setdefault((label.action, key), []).append(number)
                if is_strong(term):
                    strong.add((label.action, key))
    group_of = ints(len(graph.labels), NONE)
    for group, labels in enumerate(members.values()):
        for number in labels if len(set(labels)) > 1 else ():
            group_of[number] = group
    return group_of, bytearray(key in strong for key in members)
