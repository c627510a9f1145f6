"""Lemmas for `mutual_exclusion_safety` of specs/raymond.py, to be put beside that file."""

from raymond import Mode, Raymond

from xval import Node, invariant


class RaymondGiven(Raymond):
    @invariant
    def one_owner(self, i: Node, j: Node) -> bool:
        return i == j or not (i in self.owners and j in self.owners)

    @invariant
    def no_owner_during_a_flight(self, i: Node) -> bool:
        return self.flight is None or i not in self.owners

    @invariant
    def only_an_owner_enters(self, i: Node) -> bool:
        return self.mode[i] != Mode.in_cs or i in self.owners
