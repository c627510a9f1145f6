"""The job that builds and audits an upstream checkout, and compares its machines with the specs."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NotRequired

from translator import ir
from translator.immutable import immutable
from xval.pipeline.plan import instances_of, job_name
from xval.project import audit
from xval.project.checkout import Checkout
from xval.project.project import Project
from xval.project.upstream import UpstreamModule
from xval.proofs import judge
from xval.reports.results import Evidence, Finding, UpstreamAudit, UpstreamHash, Work, worst
from xval.reports.wording import counts
from xval.system.errors import Incomplete
from xval.system.plurals import counted
from xval.system.processes import raise_if_stopping

if TYPE_CHECKING:
    from lean_bridge import Package, Verification


class UpstreamResult(Work):
    upstream: list[UpstreamHash]
    claims: dict[str, Evidence]
    """By the name that `job_name` gives a spec and a claim."""
    audit: NotRequired[UpstreamAudit]


@immutable()
class UpstreamJob:
    project: Project
    checkout: Checkout
    specs: Mapping[str, ir.Spec]
    """By name, those that this run is about."""
    fresh: bool = False
    deep: bool = False

    def run(self) -> UpstreamResult:
        """A module counts only if it and all that it rests on are as recorded."""
        upstream = self.checkout.upstream
        hashes, findings = audit.compare_upstream(upstream, self.checkout)
        result = UpstreamResult(verdict="pass", findings=findings, upstream=hashes, claims={})
        matching = []
        for module, compared in zip(upstream.modules, hashes, strict=True):
            if compared["status"] == "checked":
                matching.append(module)
            else:
                why = f"{module.name}, or a file that it rests on, is not known to be as recorded"
                result["claims"] |= _for_each_claim(
                    module, Evidence(status="not checked", detail=why)
                )
        if matching:
            try:
                self._build(matching, result)
            except Incomplete as error:
                raise_if_stopping()
                findings.append(Finding(verdict="incomplete", message=f"upstream: {error}"))
                for module in matching:
                    unknown = Evidence(status="incomplete", detail=str(error))
                    result["claims"] |= _for_each_claim(module, unknown)
        result["verdict"] = worst(it["verdict"] for it in findings)
        return result

    def _build(self, modules: Sequence[UpstreamModule], result: UpstreamResult) -> None:
        from lean_bridge import Theorem
        from xval.engines.lean import lean_package

        settings = self.project.settings
        names = [name for it in modules for claim in it.theorems for name in it.full_names(claim)]
        with lean_package(self.checkout.root, settings.limits, settings.accept_kernel) as package:
            theorems = [Theorem(name) for name in dict.fromkeys(names)]
            verification = package.verify([it.name for it in modules], theorems, fresh=self.fresh)
            self._require_same_files(modules, verification)
            result["findings"] += judge.findings_of(verification, self._folder)
            result["audit"] = UpstreamAudit(
                version=verification.lean_version,
                mathlib=package.mathlib_revision(),
                declarations=verification.declarations,
                axioms=list(verification.axioms),
                replayed=verification.replayed,
                notes=list(verification.notes),
            )
            for module in modules:
                machine = self._compare_machines(module, package, result)
                for claim in module.theorems:
                    evidence = self._evidence(module.full_names(claim), verification, result)
                    if evidence["status"] == "proved":
                        about = f"as upstream states it, about its own definitions{machine}"
                        evidence["detail"] = ". ".join([about, *verification.notes])
                    result["claims"][job_name(module.spec, claim)] = evidence

    @property
    def _folder(self) -> str:
        return self.project.relative(self.checkout.root)

    def _require_same_files(
        self, modules: Sequence[UpstreamModule], verification: "Verification"
    ) -> None:
        """What Lake built is what was hashed, and is still so."""
        after = Checkout(self.checkout.upstream, self.checkout.root)
        hashed = {after.root / name for module in modules for name in after.files_of(module)}
        for name in verification.modules:
            if hashed.isdisjoint(after.tree.files_of(name)):
                raise Incomplete(f"the build used {name}, whose source was not hashed")
        for module in modules:
            if findings := after.findings_on(module):
                change = findings[0]["message"].removeprefix("upstream: ")
                raise Incomplete(f"the checkout changed during the build: {change}")

    def _evidence(
        self, names: Sequence[str], verification: "Verification", result: UpstreamResult
    ) -> Evidence:
        """A claim is proved if all of its theorems are."""
        by_name = {theorem.name: theorem for theorem in verification.theorems}
        cells = [judge.evidence_of(by_name[name], verification, self._folder) for name in names]
        for name, cell in zip(names, cells, strict=True):
            if cell["status"] == "proof broken":
                message = f"upstream: {name} {by_name[name].reason}"
                result["findings"].append(Finding(verdict="fail", message=message))
        if unproved := [it for it in cells if it["status"] != "proved"]:
            return min(unproved, key=lambda it: it["status"] != "proof broken")
        return {
            **cells[0],
            "hypotheses": list(dict.fromkeys(it for cell in cells for it in cell["hypotheses"])),
            "axioms": sorted({axiom for cell in cells for axiom in cell["axioms"]}),
        }

    def _compare_machines(
        self, module: UpstreamModule, package: "Package", result: UpstreamResult
    ) -> str:
        """Returns what to add to "its own definitions"."""
        from xval.compare.lean import compare_in_package

        if module.adapter is None or module.spec not in self.specs:
            return ", which were not compared with the spec"
        spec = self.specs[module.spec]
        adapter = self.project.root / module.adapter
        instances = instances_of(spec, self.deep)
        compared = compare_in_package(
            spec, adapter, instances, package, self.project.settings.limits
        )
        for finding in compared["findings"]:
            message = f"upstream: {module.name}: {finding['message']}"
            result["findings"].append({**finding, "message": message, "file": module.adapter})
        result["audit"]["notes"] += (
            f"{module.name} has the spec's graph on {graph['instance']}: "
            f"{counts(graph['states'], graph['transitions'])}"
            for graph in compared["graphs"]
        )
        if compared["verdict"] == "fail":
            return ", which differ from the spec"
        if compared["verdict"] == "incomplete":
            return ", whose comparison with the spec is incomplete"
        return f", which have the spec's graph on {counted(len(compared['graphs']), 'instance')}"


def _for_each_claim(module: UpstreamModule, evidence: Evidence) -> dict[str, Evidence]:
    return {job_name(module.spec, claim): evidence for claim in module.theorems}
