"""Lemmas for Fast Paxos: those of Paxos, and a free choice rules out every value below it."""

from fast_paxos import Accept, AcceptAny, Accepted, Acceptor, FastPaxos, Promise, Value, Vote

from xval import invariant


def reaches(vote: Vote | None, ballot: int) -> bool:
    return vote is not None and vote.ballot >= ballot


class FastPaxosGiven(FastPaxos):
    def was_allowed(self, ballot: int, value: Value) -> bool:
        return Accept(ballot, value) in self.sent or AcceptAny(ballot) in self.sent

    def someone_left(self, quorum: frozenset[Acceptor], ballot: int, value: Value) -> bool:
        return any(
            self.promised[a] > ballot and Accepted(a, ballot, value) not in self.sent
            for a in quorum
        )

    @invariant
    def proposals_are_in_range(self) -> bool:
        return all(0 <= m.ballot < self.ballots for m in self.sent if isinstance(m, Accept))

    @invariant
    def free_choices_are_fast(self) -> bool:
        return all(
            0 <= m.ballot < self.ballots and m.ballot in self.fast
            for m in self.sent
            if isinstance(m, AcceptAny)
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
    def one_vote_per_ballot(self) -> bool:
        return all(
            a.value == b.value
            for a in self.sent
            if isinstance(a, Accepted)
            for b in self.sent
            if isinstance(b, Accepted) and a.sender == b.sender and a.ballot == b.ballot
        )

    @invariant
    def votes_were_allowed(self) -> bool:
        return all(
            self.was_allowed(m.ballot, m.value) for m in self.sent if isinstance(m, Accepted)
        )

    @invariant
    def decisions_were_chosen(self) -> bool:
        return all(
            self.was_allowed(vote.ballot, vote.value) and self.is_chosen(vote)
            for vote in self.decided
        )

    @invariant
    def last_vote_was_cast(self, a: Acceptor) -> bool:
        vote = self.last_vote[a]
        return vote is None or Accepted(a, vote.ballot, vote.value) in self.sent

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
        return not self.can_decide(ballot, quorum) or all(
            self.someone_left(quorum, ballot, value)
            for m in self.sent
            if isinstance(m, Accept) and m.ballot > ballot and m.value != value
        )

    @invariant(ballot=lambda self: range(self.ballots))
    def free_choice_rules_out_all(
        self, ballot: int, value: Value, quorum: frozenset[Acceptor]
    ) -> bool:
        return not self.can_decide(ballot, quorum) or all(
            self.someone_left(quorum, ballot, value)
            for m in self.sent
            if isinstance(m, AcceptAny) and m.ballot > ballot
        )
