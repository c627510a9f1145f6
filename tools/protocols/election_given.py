"""Lemmas for the election: a leader has most of the ballots, and each node casts one."""

from election import Ballot, Election, Role

from xval import Node, invariant


class ElectionGiven(Election):
    @invariant
    def one_ballot_each(self, voter: Node) -> bool:
        chosen = {n for n in self.nodes if Ballot(voter, n) in self.sent}
        return len(chosen) <= 1 and (self.has_voted[voter] or not chosen)

    @invariant
    def supporters_sent_ballots(self, n: Node) -> bool:
        return all(Ballot(voter, n) in self.sent for voter in self.supporters[n])

    @invariant
    def leader_has_a_majority(self, n: Node) -> bool:
        return self.role[n] != Role.leader or 2 * len(self.supporters[n]) > len(self.nodes)
