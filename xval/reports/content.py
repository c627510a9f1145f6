"""What the files of a report list: its problems and its traces."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from click import unstyle

from xval.reports.results import (
    Evidence,
    Finding,
    Report,
    SpecReport,
    TraceData,
)
from xval.reports.terminal import trace_lines
from xval.reports.wording import COLUMNS


@dataclass(frozen=True)
class Exhibit:
    """A trace and what it shows. `subject` is a claim's name, or else a finding's message."""

    spec: str
    subject: str
    kind: Literal["counterexample", "witness", "trace"]
    trace: TraceData
    of_claim: bool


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
    found = [exhibit for spec in report["specs"] for exhibit in _claim_exhibits(spec)]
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


def trace_text(trace: TraceData) -> str:
    return unstyle("\n".join([f"on {trace['instance']}", *trace_lines(trace)]))


def with_trace(text: str, item: Finding | Evidence) -> str:
    return f"{text}\n{trace_text(item['trace'])}" if "trace" in item else text
