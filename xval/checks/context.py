"""What checks need from their surroundings."""

import threading
from collections.abc import Callable
from dataclasses import field
from typing import TYPE_CHECKING, Literal

from translator.errors import Location
from translator.immutable import immutable
from xval.engines.graph.findings import Engine
from xval.project.project import Project
from xval.reports.results import ClaimResult, Finding, TraceData
from xval.system.errors import Incomplete

if TYPE_CHECKING:
    from xval.engines.tlc import TlcRunner


class Tlc:
    """The runner that the settings ask for, found or installed when it is first needed."""

    def __init__(self, project: Project, runner: "TlcRunner | None" = None) -> None:
        self._settings = project.settings
        self._runner: TlcRunner | Incomplete | None = runner
        self._lock = threading.Lock()

    def runner(self) -> "TlcRunner":
        from xval.engines.tlc import choose_runner

        with self._lock:
            if self._runner is None:
                try:
                    self._runner = choose_runner(self._settings.tlc, self._settings.image or None)
                except Incomplete as error:
                    self._runner = error
        if isinstance(self._runner, Incomplete):
            raise Incomplete(str(self._runner))
        return self._runner


@immutable()
class Context:
    """`workers` is the number of cores that one check may use. `on_failure` hears of each
    counterexample as soon as it has been replayed, with the spec's key and the claim's name.
    """

    project: Project
    tlc: Tlc
    engine: Literal["tlc", "explorer", "python", "distributed"] = "tlc"
    workers: int = 1
    on_progress: Callable[[int], None] | None = field(default=None, compare=False)
    on_failure: Callable[[str, str, ClaimResult], None] | None = field(default=None, compare=False)

    @property
    def searcher(self) -> Engine:
        """The engine that builds the graph."""
        return "python" if self.engine == "python" else "explorer"

    def finding(
        self,
        verdict: Literal["fail", "incomplete"],
        message: str,
        at: Location,
        trace: TraceData | None = None,
    ) -> Finding:
        found = Finding(
            verdict=verdict, message=message, file=self.project.relative(at.path), line=at.line
        )
        if trace is not None:
            found["trace"] = trace
        return found
