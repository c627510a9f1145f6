"""Lemmas for the distributed lock: the highest epoch is where the lock is."""

from distributed_lock import DistributedLock, Locked, Transfer

from xval import Node, invariant


class DistributedLockGiven(DistributedLock):
    @invariant
    def locked_was_transferred(self) -> bool:
        return all(
            Transfer(m.sender, m.epoch) in self.sent for m in self.sent if isinstance(m, Locked)
        )

    @invariant
    def one_transfer_per_epoch(self) -> bool:
        return all(
            a.to == b.to
            for a in self.sent
            if isinstance(a, Transfer)
            for b in self.sent
            if isinstance(b, Transfer) and a.epoch == b.epoch
        )

    @invariant
    def holder_is_ahead(self, n: Node, other: Node) -> bool:
        return not self.holding[n] or n == other or self.epoch[other] < self.epoch[n]

    @invariant
    def holder_is_past_all_transfers(self, n: Node) -> bool:
        return not self.holding[n] or all(
            m.epoch <= self.epoch[n] for m in self.sent if isinstance(m, Transfer)
        )

    @invariant
    def fresh_transfer_is_ahead(self, n: Node) -> bool:
        return all(
            self.epoch[n] < m.epoch
            for m in self.sent
            if isinstance(m, Transfer) and m.epoch > self.epoch[m.to]
        )

    @invariant
    def fresh_transfer_is_the_last(self) -> bool:
        return all(
            other.epoch <= m.epoch
            for m in self.sent
            if isinstance(m, Transfer) and m.epoch > self.epoch[m.to]
            for other in self.sent
            if isinstance(other, Transfer)
        )
