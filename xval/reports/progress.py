"""Progress: a live line in a terminal, and plain lines anywhere else."""

import os
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import click

from xval.reports.results import ClaimResult, TraceData
from xval.reports.terminal import counterexample_lines, plain, word
from xval.reports.wording import counts

_REDRAW_SECONDS = 0.2
_LOG_SECONDS = 60


class Progress:
    """With `err`, results go to standard error, which leaves standard output for JSON.

    With `passes`, a job gets a line even if nothing is wrong with it.
    """

    def __init__(self, *, err: bool, passes: bool = False) -> None:
        self._err = err
        self._passes = passes
        self._live = (
            sys.stderr.isatty() and not os.environ.get("CI") and os.environ.get("TERM") != "dumb"
        )
        self._lock = threading.Lock()
        self._running: list[str] = []
        self._done = self._total = self._states = 0
        self._drawn = False
        self.failures: dict[tuple[str, str], TraceData] = {}
        """By spec and claim, the counterexamples that have been printed."""

    @contextmanager
    def shown(self, total: int) -> Iterator[None]:
        self._total = total
        over = threading.Event()
        ticker = threading.Thread(target=self._tick, args=(over, time.monotonic()), daemon=True)
        ticker.start()
        try:
            yield
        finally:
            over.set()
            ticker.join()
            self._erase()

    @contextmanager
    def running(self, name: str) -> Iterator[None]:
        self._running.append(name)
        try:
            yield
        finally:
            self._running.remove(name)

    def found(self, states: int) -> None:
        self._states = states

    def say(self, text: str) -> None:
        self._print(plain(text))

    def failed(self, spec: str, name: str, claim: ClaimResult) -> None:
        """Once for each claim: what breaks it on one instance tends to on all."""
        if (spec, name) not in self.failures:
            self.failures[spec, name] = claim["trace"]
            self._print("\n".join(counterexample_lines(name, claim)))

    def _print(self, text: str, *, err: bool = False) -> None:
        with self._lock:
            self._erase()
            click.echo(text, err=err or self._err)

    def finished(self, stage: str, name: str, result: Mapping[str, Any]) -> None:
        facts = [counts(result["states"], result["transitions"])] if "states" in result else []
        if "seconds" in result:
            facts.append("cached" if result["cached"] else f"{result['seconds']:.1f} s")
        verdict = result.get("sample", result)["verdict"]
        padding = " " * (10 - len(verdict))
        details = f" ({'; '.join(facts)})" if facts else ""
        self._done += 1
        if self._passes or result["verdict"] != "pass":
            self._print(f"{word(verdict)}{padding} {stage:<6} {plain(name)}{details}")

    def broken_off(self) -> None:
        stopped = f"Stopped after {self._done} of {self._total} jobs."
        self._print(f"{stopped} The next run reuses those that passed or failed.", err=True)

    def _tick(self, over: threading.Event, started: float) -> None:
        while not over.wait(_REDRAW_SECONDS if self._live else _LOG_SECONDS):
            done = f"{self._done}/{self._total} done, " if self._total > 1 else ""
            states = f"{self._states:,} states, " if self._states else ""
            busy = plain("; ".join(self._running))
            line = f"{done}{states}{time.monotonic() - started:.0f} s: {busy}"
            with self._lock:
                if self._live:
                    width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
                    sys.stderr.write(f"\r{line[: width - 1]}\x1b[K\r")
                    self._drawn = True
                else:
                    sys.stderr.write(f"running    {line}\n")
                sys.stderr.flush()

    def _erase(self) -> None:
        if self._drawn:
            sys.stderr.write("\r\x1b[K")
            sys.stderr.flush()
            self._drawn = False
