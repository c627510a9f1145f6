"""Lemmas for the learning switch: nothing points to a switch before it has learned a route."""

from learning_switch import LearningSwitch

from xval import Node, invariant


class LearningSwitchGiven(LearningSwitch):
    def knows_the_way(self, n: Node, host: Node) -> bool:
        return n == host or host in self.routes[n]

    @invariant
    def sender_knows_the_way_back(self) -> bool:
        return all(self.knows_the_way(hop.sender, hop.packet.source) for hop in self.pending)

    @invariant
    def next_hop_knows_the_way(self, n: Node, host: Node) -> bool:
        return host not in self.routes[n] or self.knows_the_way(self.routes[n][host], host)
