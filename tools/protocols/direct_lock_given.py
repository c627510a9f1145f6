"""The lemma for the direct lock: a server in use is not available."""

from direct_lock import Client, DirectLock

from xval import invariant


class DirectLockGiven(DirectLock):
    @invariant
    def connected_is_taken(self, client: Client) -> bool:
        return not any(self.available[server] for server in self.connections[client])
