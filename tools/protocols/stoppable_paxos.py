"""Stoppable Paxos: Multi-Paxos with a command after which no later slot is decided."""

from multi_paxos import Accept, Acceptor, MultiPaxos, Promise, Slot, Value

from xval import action, instance, invariant, parameter, require


class StoppablePaxos(MultiPaxos):
    stop: Value = parameter()

    instances = (
        instance(acceptors=2, slots=2, stop=0),
        instance(acceptors=3, slots=1, stop=0),
        instance(acceptors=1, slots=2, ballots=3, stop=0),
    )

    @action(ballot=lambda self: range(self.ballots))
    def lead(self, ballot: int, quorum: frozenset[Acceptor]) -> None:
        """Propose the latest votes again, up to a stop. A newer vote beyond a stop voids it."""
        require(ballot not in self.leading and self.is_majority(quorum))
        promises = {
            m
            for m in self.sent
            if isinstance(m, Promise) and m.ballot == ballot and m.sender in quorum
        }
        require({m.sender for m in promises} == quorum)
        reported = {vote for m in promises for vote in m.last_votes}
        latest = {
            vote
            for vote in reported
            if all(other.ballot <= vote.ballot for other in reported if other.slot == vote.slot)
        }
        valid = {
            vote
            for vote in latest
            if vote.value != self.stop
            or not any(other.slot > vote.slot and other.ballot > vote.ballot for other in reported)
        }
        self.leading.add(ballot)
        self.sent |= {
            Accept(ballot, vote.slot, vote.value)
            for vote in valid
            if not any(other.value == self.stop and other.slot < vote.slot for other in valid)
        }

    @action(ballot=lambda self: self.leading)
    def propose(self, ballot: int, slot: Slot, value: Value) -> None:
        own = {m for m in self.sent if isinstance(m, Accept) and m.ballot == ballot}
        require(all(m.slot != slot for m in own))
        require(not any(m.value == self.stop and m.slot < slot for m in own))
        require(value != self.stop or all(m.slot < slot for m in own))
        self.sent.add(Accept(ballot, slot, value))

    @invariant
    def nothing_after_a_stop(self) -> bool:
        return all(
            b.slot <= a.slot for a in self.decided if a.value == self.stop for b in self.decided
        )
