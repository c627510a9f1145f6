"""Lemmas for the majority vote: a decision has a majority, and two majorities share a voter."""

from majority_vote import MajorityVote, Value

from xval import Node, invariant


class MajorityVoteGiven(MajorityVote):
    @invariant
    def voters_have_voted(self, value: Value) -> bool:
        return self.votes[value] <= self.voted

    @invariant
    def one_vote(self, n: Node, v: Value, w: Value) -> bool:
        return v == w or not (n in self.votes[v] and n in self.votes[w])

    @invariant
    def decided_has_a_majority(self, value: Value) -> bool:
        return value not in self.decided or len(self.votes[value]) > len(self.nodes) // 2
