"""Which steps and conditions the contracts wait for, in the form that the kernels read."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from translator import ir
from translator.ir.traversal import finite_part
from xval.engines.graph.graph import Graph, ints
from xval.engines.graph.kernels import NONE, Duties
from xval.engines.traces import Arguments


@dataclass(frozen=True)
class Groups:
    """A group is the steps or conditions that one term of a contract waits for.

    `of` has a group or NONE for each label, and `strong` a flag for each group.
    """

    of: list[int]
    strong: list[bool]

    def duties(self) -> Duties:
        """With fresh tallies."""
        of = ints(0)
        of.extend(self.of)
        return Duties(of, bytearray(self.strong), *(ints(len(self.strong), NONE) for _ in range(4)))


def finite_arguments(declaration: ir.Declaration, args: Arguments) -> Hashable:
    """What is left of the arguments when a reduction renames integers."""
    return tuple(finite_part(it, var.type) for it, var in zip(args, declaration.args, strict=True))


def group_terms(graph: Graph, contracts: Iterable[ir.Contract], *, renamed: bool) -> Groups:
    """One group for each choice of a term's arguments, or of their finite part if `renamed`."""
    terms: dict[str, ir.Declaration] = {}
    strong: set[str] = set()
    for contract in contracts:
        terms |= {it.name: it for it in (*contract.transient, *contract.weak, *contract.strong)}
        strong |= {it.name for it in contract.strong}
    numbers: dict[tuple[str, Hashable], int] = {}
    of = []
    for name, args in graph.labels:
        if name in terms:
            key = finite_arguments(terms[name], args) if renamed else args
            of.append(numbers.setdefault((name, key), len(numbers)))
        else:
            of.append(NONE)
    return Groups(of, [name in strong for name, _ in numbers])
