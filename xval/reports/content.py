"""What every format says alike: the names of things, the traces of a report, and safe text."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from click import unstyle

from xval.reports.results import (
    Evidence,
    Finding,
    Report,
    SpecReport,
    Stage,
    Status,
    TraceData,
    TraceStep,
)
from xval.reports.terminal import trace_lines

Column: TypeAlias = Literal["tlc", "lean", "upstream"]

COLUMNS: dict[Column, str] = {"tlc": "Bounded check", "lean": "Lean", "upstream": "Upstream"}
STAGE_NAMES: dict[Stage, str] = {
    "hashes": "Hashes",
    "tlc": "Bounded checks",
    "lean": "Lean",
    "cross": "Cross-validation",
}
MEANINGS: dict[Status, str] = {
    "proved": "a theorem, under the hypotheses and from the axioms listed",
    "checked": "holds on the instances listed, and says nothing of any other",
    "failed": "the claim does not hold",
    "proof broken": "Lean does not accept the proof; the claim may still be true",
    "incomplete": "a limit was hit, or a tool is missing or crashed",
    "not checked": "did not run",
}


@dataclass(frozen=True)
class Exhibit:
    """A trace and what it shows. `subject` is a claim's name, or else a finding's message."""

    spec: str
    subject: str
    kind: Literal["counterexample", "witness", "trace"]
    trace: TraceData
    of_claim: bool


def columns_of(report: Report) -> dict[Column, str]:
    """Upstream is left out for a project that has none."""
    statuses = {row["upstream"]["status"] for spec in report["specs"] for row in spec["claims"]}
    has_upstream = report["upstream"] or statuses - {"not checked"}
    return {key: name for key, name in COLUMNS.items() if key != "upstream" or has_upstream}


def place(item: Finding | Evidence) -> str:
    file = item.get("file", "")
    return f"{file}:{item['line']}" if file and "line" in item else file


def detail_of(evidence: Evidence) -> str:
    """With all that a proof rests on."""
    parts = [evidence["detail"]]
    if hypotheses := evidence.get("hypotheses"):
        parts.append(f"assuming {', '.join(hypotheses)}")
    if "axioms" in evidence:
        parts.append(f"axioms: {', '.join(evidence['axioms']) or 'none'}")
    return "; ".join(filter(None, parts))


def number(count: int | None) -> str:
    return "not counted" if count is None else f"{count:,}"


def scope(report: Report) -> str:
    """What to add to the verdict of a report that covers only a part of the work."""
    shard = report.get("shard")
    return f"shard {shard['index']}/{shard['count']} only" if shard else ""


def problems(report: Report) -> list[Finding]:
    """The claims that failed, each at its line, and the findings. Failures come first."""
    found: list[Finding] = []
    for spec in report["specs"]:
        for row in (it for it in spec["claims"] if it["tlc"]["status"] == "failed"):
            evidence = row["tlc"]
            finding = Finding(
                verdict="fail",
                message=f"{row['name']} failed ({evidence['detail']})",
                file=row["file"],
                line=row["line"],
                stage="tlc",
                spec=spec["name"],
            )
            found.append(
                {**finding, "trace": evidence["trace"]} if "trace" in evidence else finding
            )
    return sorted([*found, *report["findings"]], key=lambda it: it["verdict"] != "fail")


def exhibits(report: Report) -> list[Exhibit]:
    """The traces of claims, and those of findings that no claim has. Witnesses come last."""
    found = [it for spec in report["specs"] for it in _claim_exhibits(spec)]
    for finding in report["findings"]:
        if "trace" in finding and all(it.trace != finding["trace"] for it in found):
            spec = finding.get("spec", "")
            found.append(Exhibit(spec, finding["message"], "trace", finding["trace"], False))
    return sorted(found, key=lambda it: it.kind == "witness")


def _claim_exhibits(spec: SpecReport) -> Iterator[Exhibit]:
    for row in spec["claims"]:
        for evidence in (row[column] for column in COLUMNS):
            if "trace" not in evidence:
                continue
            status, trace = evidence["status"], evidence["trace"]
            if status in ("checked", "proved"):
                yield Exhibit(spec["name"], row["name"], "witness", trace, True)
            elif status == "failed":
                yield Exhibit(spec["name"], row["name"], "counterexample", trace, True)
            else:
                yield Exhibit(spec["name"], row["name"], "trace", trace, True)


def changes_of(step: TraceStep) -> list[str]:
    return [f"{it['path']} {it['operator']} {it['value']}" for it in step["changes"]]


def ending(trace: TraceData) -> str:
    """How an endless run goes on, or nothing for a finite one."""
    loop, last = trace["loop"], len(trace["steps"]) - 1
    if loop is None:
        return ""
    if loop == last:
        return "Then the run idles forever."
    if loop + 1 == last:
        return f"Step {last} repeats forever."
    return f"Steps {loop + 1} to {last} repeat forever."


def trace_text(trace: TraceData) -> str:
    return unstyle("\n".join([f"on {trace['instance']}", *trace_lines(trace)]))


def with_trace(text: str, item: Finding | Evidence) -> str:
    return f"{text}\n{trace_text(item['trace'])}" if "trace" in item else text
