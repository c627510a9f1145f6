"""What a run consists of, as JSON data, so that the reports of its shards can be merged."""

from typing import Any, Literal, TypedDict

from translator import ir
from translator.ir.instances import describe
from xval.checks.notes import notes_on_run
from xval.engines.selection import is_existential
from xval.pipeline.basis import basis_of
from xval.project.project import Project
from xval.project.snapshot import Results
from xval.reports.results import Basis, Stage, UpstreamHash, UpstreamSummary

HASHES = "sources and generated files"
UPSTREAM = "upstream"

Source = Literal["instances", "existence", "scenarios", "none"]


class ClaimOutline(TypedDict):
    """`source` is the job, or jobs, in which TLC judges it."""

    name: str
    kind: str
    doc: str
    file: str
    line: int
    source: Source


class SpecOutline(TypedDict):
    name: str
    file: str
    line: int
    actions: dict[str, tuple[str, int]]
    claims: list[ClaimOutline]
    instances: list[str]
    simulated: list[str]
    basis: Basis
    notes: list[str]


class Plan(TypedDict):
    """`recorded` is the snapshot's results, or None if the run does not compare with them."""

    stages: list[Stage]
    jobs: dict[str, Stage]
    deep: bool
    lean: bool
    specs: list[SpecOutline]
    sources: dict[str, str]
    recorded: Results | None
    upstream: list[UpstreamHash]
    upstream_summary: UpstreamSummary | None
    xval: str


JobResults = dict[str, Any]
"""By job name. A job that could not finish has only a verdict and findings."""


def job_name(spec: str, part: str) -> str:
    return f"{spec}: {part}"


def instances_of(spec: ir.Spec, deep: bool) -> list[ir.Instance]:
    return [it for it in spec.instances if deep or not it.deep]


def simulated_of(spec: ir.Spec, deep: bool) -> list[ir.Instance]:
    return [it for it in spec.simulated if deep or not it.deep]


def sampling_of(instance: str) -> str:
    """The part of a job's name that tells random runs of an instance from a search of it."""
    return f"random runs on {instance}"


def _kind(claim: ir.Claim) -> str:
    if isinstance(claim, ir.RefinesStart | ir.RefinesStep):
        return "refinement"
    if isinstance(claim, ir.Invariant):
        return "law" if claim.is_law else "invariant"
    if isinstance(claim, ir.BuiltIn):
        return "built in"
    names = {ir.StepProperty: "step property", ir.LeanClaim: "stated in Lean"}
    return names.get(type(claim), type(claim).__name__.lower())


def _source(claim: ir.Claim) -> Source:
    if isinstance(claim, ir.Scenario):
        return "scenarios"
    if isinstance(claim, ir.LeanClaim):
        return "none"
    return "existence" if is_existential(claim) else "instances"


def outline(project: Project, spec: ir.Spec, deep: bool) -> SpecOutline:
    claims = [
        ClaimOutline(
            name=claim.name,
            kind=_kind(claim),
            doc=claim.doc,
            file=project.relative(claim.location.path),
            line=claim.location.line,
            source=_source(claim),
        )
        for claim in spec.all_claims
    ]
    return SpecOutline(
        name=spec.key,
        file=project.relative(spec.location.path),
        line=spec.location.line,
        actions={
            it.name: (project.relative(it.location.path), it.location.line) for it in spec.actions
        },
        claims=claims,
        instances=[describe(spec, it) for it in instances_of(spec, deep)],
        simulated=[describe(spec, it) for it in simulated_of(spec, deep)],
        basis=basis_of(spec, deep=deep),
        notes=list(notes_on_run(spec, deep=deep)),
    )
