"""The Lean stage for one spec: build its proofs against freshly generated statements, and audit."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from translator import ir, lean
from translator.ir.instances import describe
from translator.lean.claims import is_stated_by_hand
from translator.lean.raising import raising
from xval.project.generated import is_generated
from xval.project.lean_sources import TOOLCHAIN_FILE
from xval.project.project import Project
from xval.proofs import hypotheses
from xval.reports.results import Evidence, Finding, LeanResult, worst

if TYPE_CHECKING:
    from lean_bridge import Problem, TheoremResult, Verification

_BROKEN_ADVICE = (
    "To mend it, run `xval generate` and open the file in Lean. To set this spec's proofs aside, "
    'add set-aside = ["{}"] to [tool.xval].'
)


def written_by_hand(project: Project, folder: Path) -> list[Path]:
    return [
        path
        for path in project.source_files()
        if path.suffix == ".lean"
        and path.is_relative_to(folder)
        and not is_generated(project, path)
    ]


def own_files(project: Project, spec: ir.Spec) -> dict[str, bytes]:
    """What the spec's package takes from the project, by path within it."""
    folder = project.lean / lean.module_of(spec)
    paths = [] if spec.key in project.settings.set_aside else written_by_hand(project, folder)
    if (pin := project.lean / TOOLCHAIN_FILE).exists():
        paths.append(pin)
    return {path.relative_to(project.lean).as_posix(): path.read_bytes() for path in paths}


def check_proofs(
    project: Project, spec: ir.Spec, own: Mapping[str, bytes], *, fresh: bool
) -> LeanResult:
    from lean_bridge import Theorem
    from xval.engines.lean import lean_workspace

    names = lean.Names(spec)
    generated = lean.package_files([names.module]) | lean.spec_files(spec)
    files = {**own, **{path: text.encode() for path, text in generated.items()}}
    files[TOOLCHAIN_FILE] = own.get(TOOLCHAIN_FILE, files[TOOLCHAIN_FILE])
    files = lean.without_unused_library(files)
    modules = [it.removesuffix(".lean").replace("/", ".") for it in files if it.endswith(".lean")]
    stated = [it for it in lean.lean_claims(spec) if lean.statement_module(it, names) in modules]
    theorems = [
        Theorem(names.theorem(claim), names.statement(claim), lean.statement_module(claim, names))
        for claim in stated
    ]
    # A found proof uses few of xval's facts, and to replay them all would take longer than it does.
    facts = [module for module in modules if module.startswith("Xval.Auto.")]
    settings = project.settings
    with lean_workspace(files, settings.limits, settings.accept_kernel) as package:
        verification = package.verify(
            modules, theorems, fresh=fresh, every_source=True, on_demand=facts
        )
    found = dict(zip(stated, verification.theorems, strict=True))
    claims = _Judge(project, spec, verification, found).claims()
    findings = findings_of(verification, project.relative(project.lean))
    if verification.problems and spec.key not in settings.set_aside:
        findings[len(verification.problems) - 1]["message"] += "\n" + _BROKEN_ADVICE.format(
            spec.key
        )
    is_broken = any(evidence["status"] == "proof broken" for evidence in claims.values())
    return LeanResult(
        verdict=worst(["fail" if is_broken else "pass", *(it["verdict"] for it in findings)]),
        findings=findings,
        version=verification.lean_version,
        declarations=verification.declarations,
        axioms=list(verification.axioms),
        replayed=verification.replayed,
        notes=list(verification.notes),
        claims=claims,
    )


def findings_of(verification: "Verification", folder: str) -> list[Finding]:
    """All that is wrong apart from the theorems that were asked for."""
    findings = [_located(problem, folder) for problem in verification.problems]
    for violation in verification.violations:
        message = f"{violation.declaration} depends on {', '.join(violation.axioms)}"
        findings.append(
            Finding(verdict="fail", message=message, file=_file_of(violation.module, folder))
        )
    return findings + [Finding(verdict="incomplete", message=it) for it in verification.crashes]


def _file_of(module: str, folder: str) -> str:
    return f"{folder}/{module.replace('.', '/')}.lean"


def _located(problem: "Problem", folder: str) -> Finding:
    finding = Finding(verdict="fail", message=problem.message)
    if problem.file or problem.module:
        finding["file"] = (
            f"{folder}/{problem.file}" if problem.file else _file_of(problem.module or "", folder)
        )
    if problem.line:
        finding["line"] = problem.line
    return finding


def evidence_of(theorem: "TheoremResult", verification: "Verification", folder: str) -> Evidence:
    if theorem.proved:
        return Evidence(
            status="proved",
            detail="for all sizes",
            hypotheses=list(theorem.hypotheses),
            axioms=sorted(theorem.axioms),
            file=_file_of(theorem.module or "", folder),
        )
    if theorem.status == "untrusted_kernel":
        return Evidence(status="incomplete", detail=f"{theorem.name} {theorem.reason}")
    if theorem.status == "unavailable" and not verification.problems:
        return Evidence(status="incomplete", detail="; ".join(verification.crashes))
    evidence = Evidence(status="proof broken", detail=f"{theorem.name} {theorem.reason}")
    if theorem.module:
        evidence["file"] = _file_of(theorem.module, folder)
    elif theorem.status == "unavailable":
        cause = _located(verification.problems[0], folder)
        evidence["detail"] = "its theorem did not build; the claim may still be true"
        if "file" in cause:
            evidence["file"], evidence["line"] = cause["file"], cause.get("line", 1)
    return evidence


class _Judge:
    def __init__(
        self,
        project: Project,
        spec: ir.Spec,
        verification: "Verification",
        theorems: Mapping[ir.Claim, "TheoremResult"],
    ) -> None:
        self.spec = spec
        self.verification = verification
        self.theorems = theorems
        self.folder = project.relative(project.lean)
        self.set_aside = spec.key in project.settings.set_aside
        names = lean.Names(spec)
        self.nonempty = hypotheses.of_nodes(spec)
        self.contracts = hypotheses.of_contracts(spec, names)
        self.in_python = self.nonempty | self.contracts | hypotheses.of_assumptions(spec, names)

    def claims(self) -> dict[str, Evidence]:
        found = {claim.name: self._evidence(claim) for claim in lean.lean_claims(self.spec)}
        steps = found[ir.NoStepRaises.name]
        for claim in self.spec.claims:
            if isinstance(claim, ir.Progress) and found[claim.name]["status"] == "proved":
                found[claim.name] = _given_quiet_steps(claim, found[claim.name], steps)
        return found

    def _evidence(self, claim: ir.Claim) -> Evidence:
        theorem = self.theorems.get(claim)
        is_generated_proof = isinstance(claim, ir.Scenario) or (
            isinstance(claim, ir.NoStepRaises) and not raising(self.spec).is_possible
        )
        if self.set_aside and not is_generated_proof:
            return Evidence(status="not checked", detail="the proofs are set aside")
        is_promised = claim.proved or is_generated_proof
        if not is_promised and (theorem is None or theorem.status in ("missing", "unavailable")):
            return Evidence(status="not checked", detail="no proof; `xval prove` looks for one")
        if theorem is None or theorem.status == "missing":
            lacking = "theorem" if theorem else "statement"
            return Evidence(
                status="proof broken",
                detail=f"it is marked as proved, but has no {lacking}. `xval prove {claim.name} "
                "--by-hand` shows what to write; proved=False sets it aside",
            )
        evidence = evidence_of(theorem, self.verification, self.folder)
        if theorem.proved and isinstance(claim, ir.Scenario):
            evidence["detail"] = f"by the kernel, on {describe(self.spec, claim.instance)}"
            evidence["single_run"] = "scenario"
        elif (
            theorem.proved
            and isinstance(claim, ir.Witness | ir.Needs)
            and not is_stated_by_hand(claim)
        ):
            evidence["detail"] = "by an example"
            evidence["single_run"] = "example"
        elif theorem.proved:
            evidence["hypotheses"] = self._hypotheses(claim, theorem)
            one_line = [" ".join(it.split()) for it in evidence["hypotheses"]]
            evidence["assumes"] = [self.in_python[it] for it in one_line if it in self.in_python]
            evidence["assumes_in_lean"] = [it for it in one_line if it not in self.in_python]
        return evidence

    def _hypotheses(self, claim: ir.Claim, theorem: "TheoremResult") -> list[str]:
        found = [*self.nonempty, *theorem.hypotheses]
        if isinstance(claim, ir.Progress):
            # The audit lists only what a statement begins with, and this may begin otherwise.
            found += self.contracts
        return list(dict.fromkeys(found))


def _given_quiet_steps(claim: ir.Progress, proof: Evidence, steps: Evidence) -> Evidence:
    """Lean's runs go on through a step that raises, and may owe their progress to it."""
    if steps["status"] == "proved":
        return {**proof, "axioms": sorted({*proof["axioms"], *steps["axioms"]})}
    detail = (
        f"its theorem holds, but progress also needs a proof of {ir.NoStepRaises.name}; "
        "`xval prove` looks for one"
    )
    if steps["status"] == "incomplete":
        return Evidence(status="incomplete", detail=steps["detail"])
    return Evidence(status="proof broken" if claim.proved else "not checked", detail=detail)
