"""A Lake package, and the three things to do with one: build, verify, run a script."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lean_bridge.results import Build, Theorem, Verification
from lean_bridge.toolchain import Finished, Run, Toolchain


@dataclass(frozen=True)
class Package:
    root: Path
    toolchain: Toolchain
    run: Run
    cache: Path

    def build(self, modules: Sequence[str], *, fresh: bool = False) -> Build:
        """`lake build --wfail`. With `fresh`, no earlier product of these modules is reused."""
        raise NotImplementedError

    def verify(
        self,
        modules: Sequence[str],
        theorems: Sequence[Theorem] = (),
        *,
        replay: bool = True,
        fresh: bool = False,
        every_source: bool = False,
    ) -> Verification:
        """Build, audit and replay the modules, their imports here, and the statements' modules.

        With `every_source`, a Lean file under the root that this leaves out is a problem.
        """
        raise NotImplementedError

    def run_script(
        self, file: Path, arguments: Sequence[str] = (), *, main: bool = True
    ) -> Finished:
        """Check a Lean file against the modules already built and, with `main`, run it."""
        raise NotImplementedError
