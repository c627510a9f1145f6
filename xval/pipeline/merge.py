"""Joining the reports of a run's shards."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from xval.pipeline.hashes import HashesResult
from xval.pipeline.plan import UPSTREAM, JobResults, Plan
from xval.pipeline.report import assemble
from xval.pipeline.upstream import UpstreamResult
from xval.project.typed_json import BadJson, convert, parse
from xval.reports.results import (
    REPORT_FORMAT,
    ClaimResults,
    Commit,
    CrossResult,
    Finding,
    InstanceResult,
    LeanResult,
    ModelResult,
    Report,
    SamplingResult,
    Stage,
    Work,
    worst,
)
from xval.system.errors import UsageError


class _Shard(Struct):
    index: Annotated[int, Meta(ge=1)]
    count: Annotated[int, Meta(ge=1)]
    plan: Plan
    results: JobResults


class _ShardReport(Struct):
    seconds: float
    date: str
    commit: Commit | None
    shard: _Shard


class _Versioned(Struct):
    format: int


def merge(paths: Sequence[Path]) -> Report:
    reports = [_read(path) for path in paths]
    first = reports[0].shard
    problems = []
    results: JobResults = {}
    seen: dict[int, Path] = {}
    for path, report in zip(paths, reports, strict=True):
        shard = report.shard
        if why := _difference(first, shard):
            problems.append(
                Finding(verdict="fail", message=f"{path} and {paths[0]} {why}", stage="hashes")
            )
        elif shard.index in seen:
            raise UsageError(f"{path} and {seen[shard.index]} are both shard {shard.index}")
        else:
            seen[shard.index] = path
            results |= shard.results
    missing = [f"{it}/{first.count}" for it in range(1, first.count + 1) if it not in seen]
    undone = [job for job in first.plan["jobs"] if job not in results]
    if missing or undone:
        what = f"shard {', '.join(missing)}" if missing else f"the result of {undone[0]}"
        problems.append(Finding(verdict="fail", message=f"{what} is missing", stage="hashes"))
    seconds, date = max(it.seconds for it in reports), min(it.date for it in reports)
    commit = reports[0].commit if all(it.commit == reports[0].commit for it in reports) else None
    try:
        merged = assemble(first.plan, results, seconds, date, commit)
    except KeyError as error:
        raise UsageError(f"the shards' reports are damaged: a result lacks {error}") from None
    if problems:
        merged["findings"] += problems
        merged["stages"]["hashes"] = "fail"
        merged["verdict"] = worst(merged["stages"].values())
    return merged


def _read(path: Path) -> _ShardReport:
    try:
        data = parse(path.read_bytes())
        if (version := convert(data, _Versioned).format) != REPORT_FORMAT:
            raise UsageError(f"{path} has format {version}, and this xval reads {REPORT_FORMAT}")
        report = convert(data, _ShardReport)
        for job, result in report.shard.results.items():
            place = f"$.shard.results[{json.dumps(job)}]"
            convert(result, Work, place)
            convert(result, _model_of(job, report.shard.plan["jobs"].get(job), result), place)
    except BadJson as error:
        raise UsageError(
            f"{path} is not the output of `xval run --shard I/N --json`: {error}"
        ) from None
    return report


def _model_of(job: str, stage: Stage | None, result: dict[str, Any]) -> type[Work]:
    """A job that could not finish has only what all work reports."""
    if result.keys() <= Work.__annotations__.keys():
        return Work
    if "model" in result:
        return ModelResult
    if "sample" in result:
        return SamplingResult
    if stage == "hashes":
        return HashesResult
    if stage == "cross":
        return CrossResult
    if stage == "lean":
        return UpstreamResult if job == UPSTREAM else LeanResult
    return InstanceResult if "instance" in result else ClaimResults


def _difference(first: _Shard, other: _Shard) -> str:
    ours, theirs = first.plan["sources"], other.plan["sources"]
    if changed := sorted(path for path in {*ours, *theirs} if ours.get(path) != theirs.get(path)):
        return f"were made from different sources: {', '.join(changed)}"
    if (first.plan, first.count) != (other.plan, other.count):
        return "were made with different options, settings, snapshots or versions of xval"
    return ""
