"""Lemmas for the broadcast: with no invitation, only liars echo."""

from hybrid_broadcast import Echo, HybridBroadcast

from xval import Node, invariant


class HybridBroadcastGiven(HybridBroadcast):
    @invariant
    def heard_was_sent(self, n: Node) -> bool:
        return all(Echo(sender, n) in self.sent for sender in self.heard[n])

    @invariant
    def echoes_have_a_cause(self) -> bool:
        return any(self.obeys(n) for n in self.invited) or not any(
            self.obeys(m.sender) for m in self.sent
        )
