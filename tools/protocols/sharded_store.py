"""The sharded key-value store never has two copies of a key."""

from shards import Key, Shards

from xval import invariant


class ShardedStore(Shards):
    @invariant
    def one_copy(self, key: Key) -> bool:
        """At most one node stores a value for a key."""
        return len([n for n in self.nodes if key in self.store[n]]) <= 1
