"""Consensus by a leader, where a quorum of votes is first published as a certificate."""

from leader_consensus import LeaderConsensus

from xval import Node, action, initial, require


class CertifiedConsensus(LeaderConsensus):
    certificate: frozenset[Node]

    @initial
    def start(self) -> None:
        super().start()
        self.certificate = frozenset(self.nodes)

    @action
    def certify(self, n: Node, quorum: frozenset[Node]) -> None:
        require(self.is_majority(quorum) and quorum <= self.votes[n])
        self.certificate = quorum

    @action
    def become_leader(self, n: Node) -> None:
        require(self.certificate <= self.votes[n])
        self.leaders.add(n)
