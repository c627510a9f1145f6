"""The result of random runs, as text."""

from click import style

from xval.reports import terminal
from xval.reports.results import ClaimResult, SampleResult
from xval.system.plurals import counted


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
