"""What the files of a report list: its problems and its traces."""

from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias

from click import unstyle

from translator.immutable import immutable
from xval.reports.results import (
    Evidence,
    Finding,
    Report,
    SpecReport,
    Status,
    TraceData,
)
from xval.reports.terminal import trace_lines
from xval.reports.wording import COLUMNS

MOST_FILES = 2

Kind: TypeAlias = Literal["counterexample", "witness", "trace"]

_KINDS: dict[Status, Kind] = {"checked": "witness", "proved": "witness", "failed": "counterexample"}


@immutable()
class Exhibit:
    """A trace and what it shows. `subject` is a claim's name, or else a finding's message."""

    spec: str
    subject: str
    kind: Kind
    trace: TraceData
    of_claim: bool
    doc: str = ""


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


def folded(listed: Sequence[Finding]) -> list[Finding]:
    """With one problem for many files of a spec that differ from the snapshot in the same way."""
    groups: dict[object, list[Finding]] = {}
    for place, problem in enumerate(listed):
        key = (problem.get("spec"), problem["message"]) if _is_about_a_hash(problem) else place
        groups.setdefault(key, []).append(problem)
    kept = []
    for first, *others in groups.values():
        if len(others) < MOST_FILES:
            kept += [first, *others]
        else:
            whose = f" of {first['spec']}" if "spec" in first else ""
            kept.append({**first, "file": f"{first['file']} and {len(others)} more files{whose}"})
    return kept


def differing_files(report: Report) -> dict[str, list[Finding]]:
    """What the hashes stage has against each file."""
    files: dict[str, list[Finding]] = {}
    for finding in filter(_is_about_a_hash, report["findings"]):
        files.setdefault(finding["file"], []).append(finding)
    return files


def _is_about_a_hash(finding: Finding) -> bool:
    return finding.get("stage") == "hashes" and "file" in finding


def exhibits(report: Report) -> list[Exhibit]:
    """The traces of claims and of findings. Witnesses come last."""
    found = [exhibit for spec in report["specs"] for exhibit in _claim_exhibits(spec)]
    for finding in report["findings"]:
        if "trace" in finding:
            spec = finding.get("spec", "")
            found.append(Exhibit(spec, finding["message"], "trace", finding["trace"], False))
    return sorted(found, key=lambda it: it.kind == "witness")


def _claim_exhibits(spec: SpecReport) -> Iterator[Exhibit]:
    for row in spec["claims"]:
        for evidence in (row[column] for column in COLUMNS):
            if "trace" not in evidence:
                continue
            kind = _KINDS.get(evidence["status"], "trace")
            yield Exhibit(spec["name"], row["name"], kind, evidence["trace"], True, row["doc"])


def trace_text(trace: TraceData) -> str:
    return unstyle("\n".join([f"on {trace['instance']}", *trace_lines(trace)]))


def with_trace(text: str, item: Finding | Evidence) -> str:
    return f"{text}\n{trace_text(item['trace'])}" if "trace" in item else text
