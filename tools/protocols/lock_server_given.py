"""Lemmas for the lock server: each lock is in one place at a time."""

from lock_server import Client, Grant, Lock, LockServer, Release

from xval import invariant


class LockServerGiven(LockServer):
    @invariant
    def one_grant(self, a: Client, b: Client, lock: Lock) -> bool:
        return a == b or not (Grant(a, lock) in self.network and Grant(b, lock) in self.network)

    @invariant
    def one_release(self, a: Client, b: Client, lock: Lock) -> bool:
        return a == b or not (Release(a, lock) in self.network and Release(b, lock) in self.network)

    @invariant
    def free_is_nowhere_else(self, a: Client, lock: Lock) -> bool:
        return lock not in self.free or not (
            lock in self.held[a]
            or Grant(a, lock) in self.network
            or Release(a, lock) in self.network
        )

    @invariant
    def held_is_not_in_flight(self, a: Client, b: Client, lock: Lock) -> bool:
        return lock not in self.held[a] or not (
            Grant(b, lock) in self.network or Release(b, lock) in self.network
        )

    @invariant
    def grant_or_release(self, a: Client, b: Client, lock: Lock) -> bool:
        return not (Grant(a, lock) in self.network and Release(b, lock) in self.network)
