"""What `xval prove` and `xval check --inductive` report, as the JSON data that they print."""

from typing import Literal, NotRequired, TypeAlias, TypedDict

from xval.reports.results import Change, Finding, TraceData, Verdict

PROVE_FORMAT = 1

ProofStatus: TypeAlias = Literal["proved", "false", "not found", "proof broken"]
VERDICTS: dict[ProofStatus, Verdict] = {
    "proved": "pass",
    "false": "fail",
    "not found": "incomplete",
    "proof broken": "incomplete",
}


class EscapeData(TypedDict):
    """A state that meets all the lemmas, reachable or not, and a step from it that breaks one."""

    instance: str
    state: dict[str, str] | None
    """Each variable as Python text. None if the step is the initial one."""
    step: str
    changes: list[Change]
    breaks: str
    part: str
    """The piece of it that is false, as Python text."""
    where: dict[str, str]
    """The values of the names in that piece."""


class OpenGoal(TypedDict):
    """One theorem that a person may prove, in `file`, starting from `skeleton`."""

    theorem: str
    action: str | None
    lemma: str
    file: str
    skeleton: str


class ClaimOutcome(TypedDict):
    status: ProofStatus
    detail: str
    by_hand: NotRequired[bool]
    hypotheses: NotRequired[list[str]]
    assumes: NotRequired[list[str]]
    """The same, in Python's names where it has them."""
    axioms: NotRequired[list[str]]
    trace: NotRequired[TraceData]
    escape: NotRequired[EscapeData]
    lemmas_so_far: NotRequired[dict[str, str]]
    open_goals: NotRequired[list[OpenGoal]]


class SpecOutcome(TypedDict):
    name: str
    file: str
    verdict: Verdict
    claims: dict[str, ClaimOutcome]
    lemmas: dict[str, str]
    """By name, the Python of each lemma that xval found."""
    findings: list[Finding]
    """What else Lean objects to, and why a proof was not saved."""
    wrote: list[str]
    seconds: dict[str, float]
    """By step: "refute", "search", "write" and "lean"."""


class ProveReport(TypedDict):
    format: int
    verdict: Verdict
    specs: list[SpecOutcome]
    notes: list[str]
    seconds: float


class InductionResult(TypedDict):
    verdict: Verdict
    spec: str
    instance: str
    claims: dict[str, EscapeData | None]
    """None where no step breaks the claim."""
