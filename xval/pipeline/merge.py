"""Joining the reports of a run's shards."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from xval.pipeline.plan import JobResults
from xval.pipeline.report import assemble
from xval.reports.results import REPORT_FORMAT, Finding, Report, worst
from xval.system.errors import UsageError


def merge(paths: Sequence[Path]) -> Report:
    reports = [_read(path) for path in paths]
    first = reports[0]["shard"]
    problems = []
    results: JobResults = {}
    seen: dict[int, Path] = {}
    for path, report in zip(paths, reports, strict=True):
        shard = report["shard"]
        if why := _difference(first, shard):
            problems.append(
                Finding(verdict="fail", message=f"{path} and {paths[0]} {why}", stage="hashes")
            )
        elif shard["index"] in seen:
            raise UsageError(f"{path} and {seen[shard['index']]} are both shard {shard['index']}")
        else:
            seen[shard["index"]] = path
            results |= shard["results"]
    missing = [f"{it}/{first['count']}" for it in range(1, first["count"] + 1) if it not in seen]
    undone = [job for job in first["plan"]["jobs"] if job not in results]
    if missing or undone:
        what = f"shard {', '.join(missing)}" if missing else f"the result of {undone[0]}"
        problems.append(Finding(verdict="fail", message=f"{what} is missing", stage="hashes"))
    try:
        merged = assemble(first["plan"], results, max(it["seconds"] for it in reports))
    except (KeyError, TypeError, ValueError) as error:
        raise UsageError(f"the shards' reports are damaged: {error!r}") from None
    if problems:
        merged["findings"] += problems
        merged["stages"]["hashes"] = "fail"
        merged["verdict"] = worst(merged["stages"].values())
    return merged


def _read(path: Path) -> Any:
    try:
        report = json.loads(path.read_bytes())
    except ValueError as error:
        raise UsageError(f"{path} is not JSON: {error}") from None
    match report:
        case {"format": int(version)} if version != REPORT_FORMAT:
            raise UsageError(f"{path} has format {version}, and this xval reads {REPORT_FORMAT}")
        case {
            "seconds": int() | float(),
            "shard": {
                "index": int(),
                "count": int(),
                "results": dict(),
                "plan": {"jobs": dict(), "sources": dict()},
            },
        }:
            return report
    raise UsageError(f"{path} is not the output of `xval run --shard I/N --json`")


def _difference(first: Any, other: Any) -> str:
    ours, theirs = first["plan"]["sources"], other["plan"]["sources"]
    if changed := sorted(path for path in {*ours, *theirs} if ours.get(path) != theirs.get(path)):
        return f"were made from different sources: {', '.join(changed)}"
    if (first["plan"], first["count"]) != (other["plan"], other["count"]):
        return "were made with different options, settings, snapshots or versions of xval"
    return ""
