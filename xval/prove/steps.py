"""Showing which step of a proof is under way, and timing each."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Literal, TypeAlias

from xval.prove.child import Tell
from xval.reports.progress import Progress

Step: TypeAlias = Literal["refute", "search", "write", "lean"]

_DOING: dict[Step, str] = {
    "refute": "looking for a counterexample",
    "search": "looking for lemmas",
    "write": "writing the proof",
    "lean": "Lean checks the proof",
}


class Steps:
    def __init__(self, subject: str, progress: Progress) -> None:
        self._subject = subject
        self._progress = progress
        self.seconds: dict[str, float] = {}

    def say(self, words: str) -> None:
        self._progress.say(f"{self._subject}: {words}")

    @contextmanager
    def doing(self, step: Step) -> Iterator[Tell]:
        started = time.monotonic()
        label = f"{self._subject}: {_DOING[step]}"
        self.say(_DOING[step])
        with ExitStack() as shown:

            def tell(words: str) -> None:
                shown.close()
                shown.enter_context(self._progress.running(f"{label} ({words})"))

            shown.enter_context(self._progress.running(label))
            try:
                yield tell
            finally:
                spent = self.seconds.get(step, 0) + time.monotonic() - started
                self.seconds[step] = round(spent, 2)
