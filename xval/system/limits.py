"""How far one check may go before its result is "incomplete"."""

from translator.immutable import immutable

MOST_STATES = 2**31 - 2**24
"""States and edges are numbered in 32 bits."""


@immutable()
class Limits:
    states: int = MOST_STATES
    seconds: float = 1800
    memory_mb: int = 4096

    @property
    def is_default(self) -> bool:
        """Whether nobody has said how long to search."""
        return (self.states, self.seconds) == (Limits.states, Limits.seconds)
