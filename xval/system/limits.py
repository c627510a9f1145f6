"""How far one check may go before its result is "incomplete"."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    states: int = 10_000_000
    seconds: float = 1800
    memory_mb: int = 4096
