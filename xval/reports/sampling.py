"""The result of random runs, as data and as text."""

from typing import Literal, NotRequired, TypedDict

from click import style

from xval.reports import terminal
from xval.reports.results import ClaimResult, Finding, TraceData
from xval.system.plurals import counted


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


def extent(result: SampleResult) -> str:
    runs, steps = counted(result["runs"], "random run"), counted(result["steps"], "step")
    depth, seed = result["depth"], result["seed"]
    return f"{runs} of up to {depth:,} steps each, {steps} in all, from seed {seed}"


def render(result: SampleResult) -> str:
    lines, rows = [], []
    for name, claim in result["claims"].items():
        status = "failed" if claim["verdict"] == "fail" else claim["verdict"]
        reason = "" if claim["verdict"] == "incomplete" else claim.get("reason", "")
        rows.append([terminal.plain(name), terminal.word(status), terminal.plain(reason)])
        if "trace" in claim:
            lines += terminal.counterexample_lines(
                name, ClaimResult(verdict="fail", trace=claim["trace"])
            )
    title = style(terminal.plain(result["spec"]), bold=True)
    lines.append(f"{title} on {terminal.plain(result['instance'])}")
    lines += terminal.table(rows)
    lines += (
        line for finding in result["findings"] for line in ("", *terminal.finding_lines(finding))
    )
    lines.append("")
    if untaken := [
        name for name, count in result["counts"].items() if not count and result["runs"]
    ]:
        lines.append(terminal.plain(f"Never taken in these runs: {', '.join(untaken)}."))
    return "\n".join([*lines, f"{terminal.word(result['verdict'])}: {extent(result)}"])
