"""The limits of one piece of work as it runs, and the words for having reached one."""

import time
from collections.abc import Callable

from xval.system.limits import Limits
from xval.system.processes import raise_if_stopping

PROGRESS_SECONDS = 0.25
NEWS_SECONDS = 5
"""How often a search stops for a moment, to be looked at."""
OVERFLOW = "an integer outgrew 64 bits"


class Stop(Exception):
    """A limit was reached. The message says which."""


class Allowance:
    def __init__(self, limits: Limits, on_progress: Callable[[int], None] | None = None) -> None:
        self.limits = limits
        self.too_many_states = f"hit the limit of {limits.states:,} states"
        self.too_much_memory = f"hit the memory limit of {limits.memory_mb} MB"
        self._on_progress = on_progress
        self._reported = time.monotonic()
        self._deadline = self._reported + limits.seconds

    def with_limits(self, limits: Limits) -> "Allowance":
        """One that ends when this one does, and reports no progress."""
        other = Allowance(limits)
        other._deadline = self._deadline
        return other

    def check(self, states: int) -> None:
        """Report progress. Raises `Stop` if time is up, and `Incomplete` if interrupted."""
        raise_if_stopping()
        now = time.monotonic()
        if now >= self._deadline:
            raise Stop(f"hit the time limit of {self.limits.seconds:g} s")
        if self._on_progress is not None and states and now >= self._reported + PROGRESS_SECONDS:
            self._reported = now
            self._on_progress(states)
