"""General facts that the search may use, and when to try each."""

from typing import TypeAlias

from translator.immutable import immutable
from translator.ir.datatypes import NodeType
from translator.lean.auto.terms import Term

Trigger: TypeAlias = tuple[Term, ...]
"""Terms that must all occur. A lone variable stands for any term of its type."""


@immutable(eq=False)
class Axiom:
    """Despite the name it is a theorem: `proof` is its Lean term, or "rfl" if each instance is.

    `needs` are the kinds that must have a node. One that `is_free` cannot go on making terms.
    What one that `is_quiet` says to exist is unfolded, but not pursued for a while.
    """

    formula: Term
    proof: str
    triggers: tuple[Trigger, ...]
    needs: frozenset[NodeType] = frozenset()
    is_rare: bool = False
    is_free: bool = True
    is_quiet: bool = False
