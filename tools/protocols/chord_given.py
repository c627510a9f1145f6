"""Lemmas for Chord: the pointer that is not in use does not skip the anchor either."""

from chord import Chord, between

from xval import Node, invariant


class ChordGiven(Chord):
    @invariant
    def anchor_is_a_member(self) -> bool:
        return self.anchor in self.members

    @invariant(n=lambda self: self.members)
    def successor_stops_at_the_anchor(self, n: Node) -> bool:
        successor = self.successor[n]
        return successor is not None and not between(n, self.anchor, successor)

    @invariant(n=lambda self: self.members)
    def backup_stops_at_the_anchor(self, n: Node) -> bool:
        backup = self.backup[n]
        return (
            backup is None
            or self.successor[n] == self.anchor
            or not between(n, self.anchor, backup)
        )
