"""Lemmas for the passed lock: it is at a node or in one message."""

from passed_lock import PassedLock

from xval import invariant


class PassedLockGiven(PassedLock):
    @invariant
    def one_message(self) -> bool:
        return len(self.network) <= 1

    @invariant
    def not_held_on_its_way(self) -> bool:
        return not self.network or not any(self.has_lock.values())
