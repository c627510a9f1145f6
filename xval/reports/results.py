"""Results, as the JSON data that is cached, merged and printed. Every report is made from these."""

from collections.abc import Iterable
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict

REPORT_FORMAT = 1

Verdict: TypeAlias = Literal["pass", "fail", "incomplete"]
Outcome: TypeAlias = Literal["pass", "fail", "incomplete", "not checked"]
UpstreamOutcome: TypeAlias = Literal["pass", "fail", "incomplete", "hashes only", "not checked"]
Stage: TypeAlias = Literal["hashes", "tlc", "lean", "cross"]
Status: TypeAlias = Literal[
    "proved", "checked", "failed", "proof broken", "incomplete", "not checked"
]

STAGES: tuple[Stage, ...] = ("hashes", "tlc", "lean", "cross")
EXIT_CODES: dict[Verdict, int] = {"pass": 0, "fail": 1, "incomplete": 3}


def worst(outcomes: Iterable[str]) -> Verdict:
    """A failure outranks an incomplete result."""
    seen = set(outcomes)
    return "fail" if "fail" in seen else "incomplete" if "incomplete" in seen else "pass"


class Change(TypedDict):
    """As Python would write it: `path` is like `clock[1]`, and `operator` is =, += or -=."""

    path: str
    operator: str
    value: str


class TraceStep(TypedDict):
    """The first step of a trace has no action, and lists every variable as a change."""

    action: str | None
    label: str
    args: dict[str, Any]
    changes: list[Change]
    state: dict[str, str]
    """Each variable as Python text."""
    itf: dict[str, Any]
    """Each variable in the Informal Trace Format."""
    nodes: list[str]
    """The nodes that the arguments name, in order, such as "Node 0"."""
    touched: list[str]
    """The nodes whose entry in some per-node variable changed."""
    consulted: NotRequired[list[str]]
    """Of the nodes that the arguments name, those whose entry in such a variable it reads."""
    follows: list[int]
    """The earlier steps that made a message which this step names or takes away."""
    position: NotRequired[int]
    """Its number in the whole run, if the trace is so long that its middle is left out."""


class Waiting(TypedDict):
    """The progress claim whose goal an endless run misses, with its arguments and their nodes."""

    claim: str
    nodes: list[str]
    lasting: bool
    """Whether the goal was to last, so that the run may reach it and lose it again."""


class TraceData(TypedDict):
    """With `loop`, the steps after that index repeat forever; if it is the last, the run idles."""

    instance: str
    nodes: list[str]
    steps: list[TraceStep]
    loop: int | None
    explanation: NotRequired[list[str]]
    """Lines that say which part of the claim is false at the end, and for which values."""
    waiting: NotRequired[Waiting]


class Finding(TypedDict):
    """Something that keeps a stage from passing. `file` is relative to the project."""

    verdict: Literal["fail", "incomplete"]
    message: str
    file: NotRequired[str]
    line: NotRequired[int]
    trace: NotRequired[TraceData]
    stage: NotRequired[Stage]
    spec: NotRequired[str]


class ClaimResult(TypedDict):
    """One claim on one instance. A passing witness or need has a trace too."""

    verdict: Outcome
    reason: NotRequired[str]
    trace: NotRequired[TraceData]
    states: NotRequired[int]
    """Of the restricted runs, for an invariant that has its own."""


class Work(TypedDict):
    """What every piece of work reports."""

    verdict: Verdict
    findings: list[Finding]
    cached: NotRequired[bool]
    seconds: NotRequired[float]


class InstanceResult(Work):
    """What `xval check --json` prints."""

    spec: str
    instance: str
    reduced: bool
    engine: str
    states: int
    transitions: int | None
    """A distributed run cannot count them."""
    claims: dict[str, ClaimResult]
    never_fired: list[str]
    premises_never_reached: list[str]
    counts: NotRequired[dict[str, int]]
    """By action, its steps; by claim, how often it was false, or its witness or premise true."""
    symmetry: NotRequired[list[str]]
    """Whether one state was stored for many, and why."""
    restated: NotRequired[dict[str, str]]
    """By progress claim, a transient condition whose end is all that its goal says here."""
    reduction: NotRequired[str]
    """How far the reduction was validated."""
    notes: NotRequired[list[str]]
    """What was assumed, and what was left out."""


class ClaimResults(Work):
    """Of a spec's scenarios, or of its witnesses and needs. `reason` names the instance.

    An invariant or step property that a scenario breaks is among the scenarios' claims.
    """

    claims: dict[str, ClaimResult]


class SampledClaim(TypedDict):
    verdict: Literal["sampled", "fail", "incomplete", "not checked"]
    reason: NotRequired[str]
    trace: NotRequired[TraceData]


class SampleResult(TypedDict):
    """What `xval simulate --json` prints. "sampled" says only that none of these runs failed."""

    verdict: Literal["sampled", "fail", "incomplete"]
    spec: str
    instance: str
    runs: int
    steps: int
    depth: int
    seed: int
    claims: dict[str, SampledClaim]
    findings: list[Finding]
    counts: dict[str, int]
    """By action, its steps."""


class SamplingResult(Work):
    """Of the job in `xval run` for an instance that is only simulated."""

    sample: SampleResult


class Evidence(TypedDict):
    """One cell of the claims table. `detail` says on what, under what, or why not."""

    status: Status
    detail: str
    instances: NotRequired[list[str]]
    trace: NotRequired[TraceData]
    single_run: NotRequired[Literal["scenario", "example"]]
    """If what was checked or proved is one run, and not all runs of an instance or of all sizes."""
    hypotheses: NotRequired[list[str]]
    """As Lean prints them."""
    assumes: NotRequired[list[str]]
    """The hypotheses that Python has names for, in those names."""
    assumes_in_lean: NotRequired[list[str]]
    """The other hypotheses."""
    axioms: NotRequired[list[str]]
    file: NotRequired[str]
    line: NotRequired[int]


class LeanResult(Work):
    version: str
    declarations: int
    axioms: list[str]
    replayed: bool
    notes: NotRequired[list[str]]
    """What a reader should know of the Lean that ran."""
    claims: dict[str, Evidence]


class Comparison(TypedDict):
    """One evaluator against CPython on one instance. `sampled` if not on the whole graph."""

    instance: str
    evaluator: Literal["tlc", "lean", "explorer"]
    states: int
    transitions: int
    sampled: bool


class CrossedTrace(TypedDict):
    """A trace of TLC's that Lean's kernel accepted as a proof, or a refutation, of a claim."""

    claim: str
    instance: str
    shows: Literal["reachable", "violated"]
    steps: int


class CrossResult(Work):
    comparisons: list[Comparison]
    traces: list[CrossedTrace]
    notes: list[str]
    """What was left out, and why."""


class ModelResult(Work):
    """A hand-written model: compared with `spec`, or else checked as its .cfg file says."""

    model: str
    spec: NotRequired[str]
    held: list[str]
    """What was found to hold, and on how many states."""
    notes: list[str]
    """What was assumed, and what was left out."""


class ClaimRow(TypedDict):
    name: str
    kind: str
    doc: str
    file: str
    line: int
    tlc: Evidence
    lean: Evidence
    upstream: Evidence


class Described(TypedDict):
    name: str
    doc: str


class ContractTerms(Described):
    terms: list[str]
    """What it assumes of each transient condition and fair action, in words."""


class InstanceShape(TypedDict):
    """An instance's parameters: numbers of nodes, the names of per-node ones, and the others."""

    counts: dict[str, int]
    tables: list[str]
    values: dict[str, str]
    reduced: bool


class Basis(TypedDict):
    """What a spec's results rest on."""

    assumptions: list[Described]
    contracts: list[ContractTerms]
    constraint: NotRequired[Described]
    reduction: NotRequired[Described]
    shapes: dict[str, InstanceShape]
    """Of each instance that the spec lists, by its name."""
    left_out: list[str]
    """The instances that need `--deep`, unless that was given."""


class SpecReport(TypedDict):
    name: str
    file: str
    basis: Basis
    claims: list[ClaimRow]
    instances: list[InstanceResult]
    samples: NotRequired[list[SampleResult]]
    """Of the instances that are only simulated. They never make a claim count as checked."""
    lean: LeanResult | None
    cross: CrossResult | None
    notes: list[str]
    """What was assumed, and what was left out."""


class UpstreamHash(TypedDict):
    module: str
    sha256: str
    status: Literal["checked", "failed", "incomplete", "not checked"]
    """Of the module's hash and of those of the files that it rests on."""


class UpstreamAudit(TypedDict):
    """Of the upstream modules that were as recorded, and so were built."""

    version: str
    mathlib: str | None
    """Its revision, if the package depends on it."""
    declarations: int
    axioms: list[str]
    replayed: bool
    notes: list[str]


class UpstreamSummary(TypedDict):
    """`outcome` is "hashes only" if the files are as recorded, but were not built."""

    repository: str
    commit: str
    outcome: UpstreamOutcome
    audit: NotRequired[UpstreamAudit]


class Commit(TypedDict):
    hash: str
    modified: bool
    """Whether a source, the settings or the snapshot is not as in that commit."""


class Report(TypedDict):
    """What `xval run --json` prints. `findings` holds those of all stages and specs."""

    format: int
    verdict: Verdict
    stages: dict[Stage, Outcome]
    findings: list[Finding]
    specs: list[SpecReport]
    models: NotRequired[list[ModelResult]]
    sources: dict[str, str]
    """The SHA-256 of each spec, generated file and Lean source."""
    upstream: list[UpstreamHash]
    upstream_summary: NotRequired[UpstreamSummary]
    """Only if the snapshot records an upstream."""
    tools: dict[str, str]
    seconds: float
    date: str
    """When the run started, in ISO 8601 and UTC."""
    commit: Commit | None
    """None outside a Git repository, and for shards from different commits."""
    shard: NotRequired[dict[str, Any]]
    """Only with `--shard`: what `xval merge` needs."""
