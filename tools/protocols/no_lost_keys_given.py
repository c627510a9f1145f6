"""Lemmas for a store that loses no key: a key with no owner is in a message."""

from no_lost_keys import NoLostKeys
from shards import Key

from xval import Node, invariant


class NoLostKeysGiven(NoLostKeys):
    @invariant
    def owned_or_moving(self, key: Key) -> bool:
        return any(key in self.owned[n] for n in self.nodes) or any(
            m.key == key for m in self.network
        )

    @invariant
    def stored_is_owned(self, n: Node, key: Key) -> bool:
        """So `move` does not raise."""
        return key not in self.store[n] or key in self.owned[n]
