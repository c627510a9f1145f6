"""The sharded key-value store never loses a key."""

from shards import Key, Shards

from xval import invariant


class NoLostKeys(Shards):
    @invariant
    def owned_when_quiet(self, key: Key) -> bool:
        """Whenever no message is on its way, every key has an owner."""
        return len(self.network) > 0 or any(key in self.owned[n] for n in self.nodes)
