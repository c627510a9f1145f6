"""What the bridge is asked and what it answers. `dataclasses.asdict` turns each into JSON."""

from dataclasses import dataclass
from typing import Literal

ALLOWED_AXIOMS = ("propext", "Classical.choice", "Quot.sound")

Verdict = Literal["pass", "fail", "incomplete"]

Status = Literal[
    "proved",
    "missing",  # every module was audited, and none declares it
    "unavailable",  # not found, but some module could not be built or audited
    "not_a_theorem",
    "forbidden_axioms",
    "rejected",  # the kernel did not accept its module on replay
    "wrong_statement",
    "untrusted_kernel",  # it may rest on a metaprogram, and the kernel has published holes
]


@dataclass(frozen=True)
class Theorem:
    """A theorem to look up.

    With `statement`, the name of a `def ... : Prop` in `statement_module`, a proof counts only
    if that definition is its type.
    """

    name: str
    statement: str | None = None
    statement_module: str | None = None


@dataclass(frozen=True)
class Problem:
    """An error or warning, in Lean's own words if it has any. `file` is relative to the root."""

    message: str
    module: str | None = None
    file: str | None = None
    line: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        place = [self.file or self.module, self.line, self.column]
        prefix = ":".join(str(part) for part in place if part is not None)
        return f"{prefix}: {self.message}" if prefix else self.message


@dataclass(frozen=True)
class Build:
    built: tuple[str, ...]
    """Modules whose products are up to date, imports included. Some may have warnings."""
    failed: tuple[str, ...]
    """Modules with an error or a warning, and named modules that import one with an error."""
    problems: tuple[Problem, ...]
    crashes: tuple[str, ...]
    """Why the build is incomplete, if it is."""

    @property
    def verdict(self) -> Verdict:
        return "fail" if self.problems else "incomplete" if self.crashes else "pass"


@dataclass(frozen=True)
class Violation:
    declaration: str
    module: str
    axioms: tuple[str, ...]
    """The forbidden ones alone."""


@dataclass(frozen=True)
class TheoremResult:
    name: str
    status: Status
    reason: str = ""
    """Why it is not proved, as a phrase that follows the theorem's name."""
    module: str | None = None
    axioms: tuple[str, ...] = ()
    statement: str = ""
    hypotheses: tuple[str, ...] = ()
    pinned: bool = False
    """A statement was asked for, and it is this theorem's type."""

    @property
    def proved(self) -> bool:
        return self.status == "proved"


@dataclass(frozen=True)
class Verification:
    verdict: Verdict
    lean_version: str
    modules: tuple[str, ...]
    """The modules audited."""
    failed_modules: tuple[str, ...]
    declarations: int
    axioms: tuple[str, ...]
    """Every axiom that an audited declaration rests on."""
    replayed: bool
    problems: tuple[Problem, ...]
    """From the build, from kernel replay, and about what could not be audited."""
    violations: tuple[Violation, ...]
    theorems: tuple[TheoremResult, ...]
    """In the order asked."""
    crashes: tuple[str, ...]
    """Why the result is incomplete, if it is."""
    notes: tuple[str, ...] = ()
    """What a reader should know of the Lean that ran."""
    left_out: tuple[str, ...] = ()
    """The package's sources that were not audited, relative to its root."""

    def findings(self) -> list[str]:
        """Everything that stands in the way of a pass, as text."""
        return [
            *map(str, self.problems),
            *(
                f"{each.module}: {each.declaration} depends on {', '.join(each.axioms)}"
                for each in self.violations
            ),
            *(f"{each.name} {each.reason}" for each in self.theorems if not each.proved),
            *self.crashes,
        ]
