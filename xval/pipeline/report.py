"""The report, as a function of a plan and the results of its jobs."""

from collections.abc import Iterator
from typing import Any

from xval.pipeline.evidence import Cells
from xval.pipeline.plan import HASHES, UPSTREAM, JobResults, Plan, SpecOutline, job_name
from xval.project import audit, snapshot
from xval.project.project import SNAPSHOT
from xval.reports.results import (
    REPORT_FORMAT,
    STAGES,
    ClaimRow,
    Commit,
    Finding,
    Outcome,
    Report,
    SpecReport,
    Stage,
    UpstreamSummary,
    worst,
)
from xval.reports.wording import restating


def assemble(
    plan: Plan, results: JobResults, seconds: float, date: str, commit: Commit | None
) -> Report:
    results = {name: results[name] for name in plan["jobs"] if name in results}
    specs = [_spec_report(plan, outline, results) for outline in plan["specs"]]
    findings = list(_job_findings(plan, results))
    for outline, spec in zip(plan["specs"], specs, strict=True):
        findings += _vacuity(outline, spec)
    stages = {stage: _stage(stage, plan, results, findings) for stage in STAGES}
    if plan["recorded"] is not None and len(results) == len(plan["jobs"]):
        passed = {stage for stage, outcome in stages.items() if outcome == "pass"}
        findings += (
            Finding(
                verdict="fail",
                message=f"{spec['name']}: {difference}; run `xval snapshot`",
                file=SNAPSHOT,
                stage="hashes",
                spec=spec["name"],
            )
            for spec in specs
            for difference in snapshot.drift(plan["recorded"], spec, set(passed), plan["deep"])
        )
        stages["hashes"] = _stage("hashes", plan, results, findings)
    compared = [results.get(job, {}).get("upstream") for job in (UPSTREAM, HASHES)]
    report = Report(
        format=REPORT_FORMAT,
        verdict=worst(stages.values()),
        stages=stages,
        findings=findings,
        specs=specs,
        models=[result for result in results.values() if "model" in result],
        sources=plan["sources"],
        upstream=next(filter(None, compared), plan["upstream"]),
        tools=_tools(specs),
        seconds=round(seconds, 2),
        date=date,
        commit=commit,
    )
    if recorded := plan["upstream_summary"]:
        summary: UpstreamSummary = {**recorded, "outcome": audit.outcome_of(report["upstream"])}
        built = results.get(UPSTREAM, {})
        if built and summary["outcome"] != "fail":
            summary["outcome"] = built["verdict"]
        if "audit" in built:
            summary["audit"] = built["audit"]
        report["upstream_summary"] = summary
    return report


def _stage(stage: Stage, plan: Plan, results: JobResults, findings: list[Finding]) -> Outcome:
    names = [name for name, of in plan["jobs"].items() if of == stage]
    verdicts = [results[name]["verdict"] for name in names if name in results]
    verdict = worst([*verdicts, *(it["verdict"] for it in findings if it["stage"] == stage)])
    # In a shard, a stage passes only if all of it ran there.
    return "not checked" if verdict == "pass" and not 0 < len(verdicts) == len(names) else verdict


def _job_findings(plan: Plan, results: JobResults) -> Iterator[Finding]:
    """Each once: what goes wrong on one instance tends to on all."""
    seen = set()
    specs = [it["name"] for it in plan["specs"]]
    for name, result in results.items():
        spec = next((it for it in specs if name.startswith(job_name(it, ""))), None)
        for finding in result["findings"]:
            labelled: Finding = finding.copy()
            labelled["stage"] = plan["jobs"][name]
            if spec:
                labelled["spec"] = spec
            key = (
                labelled["stage"],
                spec,
                finding["message"],
                finding.get("file"),
                finding.get("line"),
            )
            if key not in seen:
                seen.add(key)
                if "instance" in result and "trace" not in finding:
                    labelled["message"] = f"on {result['instance']}: {finding['message']}"
                yield labelled


def _vacuity(outline: SpecOutline, spec: SpecReport) -> Iterator[Finding]:
    """What no instance exercised. Only whole searches of every instance can show that."""
    instances = spec["instances"]
    if len(instances) < len(outline["instances"]) or any(it["findings"] for it in instances):
        return

    def vacuous(message: str, file: str, line: int) -> Finding:
        return Finding(
            verdict="fail", message=message, file=file, line=line, stage="tlc", spec=spec["name"]
        )

    for action, (file, line) in outline["actions"].items():
        if all(action in it["never_fired"] for it in instances):
            yield vacuous(f"the action {action} is never enabled on any instance", file, line)
    for claim in outline["claims"]:
        name = claim["name"]
        if claim["source"] == "instances":
            judged = [it for it in instances if it["claims"][name]["verdict"] != "not checked"]
            if not judged:
                why = instances[0]["claims"][name]["reason"]
                message = f"no instance can judge {name}, as {why}; add one that can"
                yield vacuous(message, claim["file"], claim["line"])
            elif all(name in it.get("restated", ()) for it in judged):
                message = restating(name, judged[0]["restated"][name])
                yield vacuous(message, claim["file"], claim["line"])
            elif all(name in it["premises_never_reached"] for it in judged):
                yield vacuous(
                    f"the premise of {name} never holds on any instance",
                    claim["file"],
                    claim["line"],
                )


def _spec_report(plan: Plan, outline: SpecOutline, results: JobResults) -> SpecReport:
    def finished(part: str, key: str) -> Any:
        result = results.get(job_name(outline["name"], part))
        return result if result and key in result else None

    cells = Cells(plan, outline, results)
    rows = [
        ClaimRow(
            name=claim["name"],
            kind=claim["kind"],
            doc=claim["doc"],
            file=claim["file"],
            line=claim["line"],
            tlc=cells.tlc(claim),
            lean=cells.lean(claim),
            upstream=cells.upstream(claim),
        )
        for claim in outline["claims"]
    ]
    return SpecReport(
        name=outline["name"],
        file=outline["file"],
        basis=outline["basis"],
        claims=rows,
        instances=[found for it in outline["instances"] if (found := finished(it, "instance"))],
        samples=cells.samples(),
        lean=finished("lean", "claims"),
        cross=finished("cross", "comparisons"),
        notes=outline["notes"],
    )


def _tools(specs: list[SpecReport]) -> dict[str, str]:
    engines = {result["engine"] for spec in specs for result in spec["instances"]} - {"explorer"}
    versions = {f"Lean {spec['lean']['version']}" for spec in specs if spec["lean"]}
    return {
        name: ", ".join(sorted(it)) for name, it in (("tlc", engines), ("lean", versions)) if it
    }
