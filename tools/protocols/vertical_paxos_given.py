"""Lemmas for Vertical Paxos: those of Paxos, and what it means for a ballot to be complete."""

from vertical_paxos import Accept, Accepted, Acceptor, Complete, Promise, Value, VerticalPaxos, Vote

from xval import invariant


def reaches(vote: Vote | None, ballot: int) -> bool:
    return vote is not None and vote.ballot >= ballot


class VerticalPaxosGiven(VerticalPaxos):
    def is_complete(self, ballot: int) -> bool:
        return ballot == 0 or Complete(ballot) in self.sent

    def someone_left(self, quorum: frozenset[Acceptor], ballot: int, value: Value) -> bool:
        return any(
            self.promised[a] > ballot and Accepted(a, ballot, value) not in self.sent
            for a in quorum
        )

    @invariant
    def master_is_right(self) -> bool:
        return self.next_ballot >= 0 and self.is_complete(self.complete)

    @invariant(ballot=lambda self: range(self.next_ballot))
    def ballots_are_configured(self, ballot: int) -> bool:
        return (
            ballot in self.members
            and ballot in self.since
            and self.since[ballot] <= ballot
            and self.is_complete(self.since[ballot])
        )

    @invariant
    def messages_are_in_range(self) -> bool:
        return all(
            0 <= m.ballot < self.next_ballot for m in self.sent if isinstance(m, Accept | Complete)
        )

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
            and self.is_quorum(vote.ballot, self.voters(vote.ballot, vote.value))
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
            m.last_vote.ballot < m.ballot
            and Accepted(m.sender, m.last_vote.ballot, m.last_vote.value) in self.sent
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

    @invariant(ballot=lambda self: range(self.next_ballot))
    def other_values_are_ruled_out(
        self, ballot: int, value: Value, quorum: frozenset[Acceptor]
    ) -> bool:
        """Below a proposal of another value, each quorum has a member who left without voting."""
        return not self.is_quorum(ballot, quorum) or all(
            self.someone_left(quorum, ballot, value)
            for m in self.sent
            if isinstance(m, Accept) and m.ballot > ballot and m.value != value
        )

    @invariant(ballot=lambda self: range(self.next_ballot))
    def complete_has_decided_or_rules_out_all(
        self, ballot: int, value: Value, quorum: frozenset[Acceptor]
    ) -> bool:
        return not self.is_quorum(ballot, quorum) or all(
            any(vote.ballot == m.ballot for vote in self.decided)
            or self.someone_left(quorum, ballot, value)
            for m in self.sent
            if isinstance(m, Complete) and m.ballot > ballot
        )
