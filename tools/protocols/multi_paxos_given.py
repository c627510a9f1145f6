"""Lemmas for Multi-Paxos: what a leader has not proposed is ruled out in all lower ballots."""

from multi_paxos import Accept, Accepted, Acceptor, MultiPaxos, Promise, Slot, Value

from xval import invariant


class MultiPaxosGiven(MultiPaxos):
    @invariant
    def leaders_are_in_range(self) -> bool:
        return all(0 <= ballot < self.ballots for ballot in self.leading)

    @invariant
    def only_leaders_propose(self) -> bool:
        return all(m.ballot in self.leading for m in self.sent if isinstance(m, Accept))

    @invariant
    def one_proposal_per_ballot_and_slot(self) -> bool:
        return all(
            a.value == b.value
            for a in self.sent
            if isinstance(a, Accept)
            for b in self.sent
            if isinstance(b, Accept) and a.ballot == b.ballot and a.slot == b.slot
        )

    @invariant
    def votes_were_proposed(self) -> bool:
        return all(
            Accept(m.ballot, m.slot, m.value) in self.sent
            for m in self.sent
            if isinstance(m, Accepted)
        )

    @invariant
    def decisions_were_chosen(self) -> bool:
        return all(
            Accept(vote.ballot, vote.slot, vote.value) in self.sent and self.is_chosen(vote)
            for vote in self.decided
        )

    @invariant
    def logged_vote_was_cast(self, a: Acceptor, slot: Slot) -> bool:
        if slot not in self.log[a]:
            return True
        vote = self.log[a][slot]
        return (
            vote.slot == slot
            and Accepted(a, vote.ballot, slot, vote.value) in self.sent
            and vote.ballot <= self.promised[a]
        )

    @invariant
    def logged_vote_is_the_latest(self) -> bool:
        return all(
            m.slot in self.log[m.sender] and self.log[m.sender][m.slot].ballot >= m.ballot
            for m in self.sent
            if isinstance(m, Accepted)
        )

    @invariant
    def promises_are_remembered(self) -> bool:
        return all(m.ballot <= self.promised[m.sender] for m in self.sent if isinstance(m, Promise))

    @invariant
    def reported_votes_were_cast(self) -> bool:
        return all(
            Accepted(m.sender, vote.ballot, vote.slot, vote.value) in self.sent
            for m in self.sent
            if isinstance(m, Promise)
            for vote in m.last_votes
        )

    @invariant
    def reported_votes_are_the_latest(self) -> bool:
        return all(
            any(last.slot == vote.slot and last.ballot >= vote.ballot for last in m.last_votes)
            for m in self.sent
            if isinstance(m, Promise)
            for vote in self.sent
            if isinstance(vote, Accepted) and vote.sender == m.sender and vote.ballot < m.ballot
        )

    @invariant(ballot=lambda self: range(self.ballots))
    def other_values_are_ruled_out(
        self, ballot: int, slot: Slot, value: Value, quorum: frozenset[Acceptor]
    ) -> bool:
        """Unless a later leader proposed it, each majority has a member who left without voting."""
        return not self.is_majority(quorum) or all(
            any(
                self.promised[a] > ballot and Accepted(a, ballot, slot, value) not in self.sent
                for a in quorum
            )
            for later in self.leading
            if later > ballot and Accept(later, slot, value) not in self.sent
        )
