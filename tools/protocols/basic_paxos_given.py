"""Lemmas for Paxos: a proposal rules out every other value in all lower ballots."""

from basic_paxos import Accept, Accepted, Acceptor, BasicPaxos, Promise, Value, Vote

from xval import invariant


def reaches(vote: Vote | None, ballot: int) -> bool:
    return vote is not None and vote.ballot >= ballot


class BasicPaxosGiven(BasicPaxos):
    @invariant
    def proposals_are_in_range(self) -> bool:
        return all(0 <= m.ballot < self.ballots for m in self.sent if isinstance(m, Accept))

    @invariant
    def one_proposal_per_ballot(self) -> bool:
        return all(
            a.value == b.value
            for a in self.sent
            if isinstance(a, Accept)
            for b in self.sent
            if isinstance(b, Accept) and a.ballot == b.ballot
        )

    @invariant
    def votes_were_proposed(self) -> bool:
        return all(
            Accept(m.ballot, m.value) in self.sent for m in self.sent if isinstance(m, Accepted)
        )

    @invariant
    def decisions_have_a_quorum(self) -> bool:
        return all(
            Accept(vote.ballot, vote.value) in self.sent
            and self.can_decide(self.voters(vote.ballot, vote.value))
            for vote in self.decided
        )

    @invariant
    def last_vote_was_cast(self, a: Acceptor) -> bool:
        vote = self.last_vote[a]
        return vote is None or (
            Accepted(a, vote.ballot, vote.value) in self.sent and vote.ballot <= self.promised[a]
        )

    @invariant
    def last_vote_is_the_latest(self) -> bool:
        return all(
            reaches(self.last_vote[m.sender], m.ballot)
            for m in self.sent
            if isinstance(m, Accepted)
        )

    @invariant
    def promises_are_remembered(self) -> bool:
        return all(m.ballot <= self.promised[m.sender] for m in self.sent if isinstance(m, Promise))

    @invariant
    def reported_vote_was_cast(self) -> bool:
        return all(
            Accepted(m.sender, m.last_vote.ballot, m.last_vote.value) in self.sent
            for m in self.sent
            if isinstance(m, Promise) and m.last_vote is not None
        )

    @invariant
    def reported_vote_is_the_latest(self) -> bool:
        return all(
            reaches(m.last_vote, vote.ballot)
            for m in self.sent
            if isinstance(m, Promise)
            for vote in self.sent
            if isinstance(vote, Accepted) and vote.sender == m.sender and vote.ballot < m.ballot
        )

    @invariant(ballot=lambda self: range(self.ballots))
    def other_values_are_ruled_out(
        self, ballot: int, value: Value, quorum: frozenset[Acceptor]
    ) -> bool:
        """Below a proposal of another value, each quorum has a member who left without voting."""
        return not self.can_decide(quorum) or all(
            any(
                self.promised[a] > ballot and Accepted(a, ballot, value) not in self.sent
                for a in quorum
            )
            for m in self.sent
            if isinstance(m, Accept) and m.ballot > ballot and m.value != value
        )
