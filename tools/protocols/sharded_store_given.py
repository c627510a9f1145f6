"""Lemmas for the sharded store: a key has one owner or is in one message."""

from sharded_store import ShardedStore
from shards import Key

from xval import Node, invariant


class ShardedStoreGiven(ShardedStore):
    @invariant
    def stored_is_owned(self, n: Node, key: Key) -> bool:
        return key not in self.store[n] or key in self.owned[n]

    @invariant
    def one_owner(self, a: Node, b: Node, key: Key) -> bool:
        return a == b or not (key in self.owned[a] and key in self.owned[b])

    @invariant
    def moving_is_not_owned(self, n: Node) -> bool:
        return all(m.key not in self.owned[n] for m in self.network)

    @invariant
    def one_transfer(self) -> bool:
        return all(a == b for a in self.network for b in self.network if a.key == b.key)
