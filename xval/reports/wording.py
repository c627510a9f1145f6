"""The words that every form of the report uses, each written once."""

from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias

from xval.reports.results import (
    Change,
    ClaimRow,
    Comparison,
    Evidence,
    Finding,
    InstanceResult,
    LeanResult,
    ModelResult,
    Outcome,
    Report,
    SpecReport,
    Stage,
    Status,
    TraceData,
    UpstreamAudit,
    UpstreamSummary,
)
from xval.system.plurals import counted

Column: TypeAlias = Literal["tlc", "lean", "upstream"]

EVIDENCE: dict[Column, str] = {
    "tlc": "bounded check",
    "lean": "Lean proof",
    "upstream": "upstream proof",
}
COLUMNS = {column: name[0].upper() + name[1:] for column, name in EVIDENCE.items()}
STAGE_NAMES: dict[Stage, str] = {
    "hashes": "Hashes",
    "tlc": "Bounded checks",
    "lean": "Lean",
    "cross": "Cross-validation",
}
MEANINGS = {
    "proved": "a theorem, under the hypotheses and from the axioms listed",
    "checked": "holds on the instances listed, and says nothing of any other",
    "shown": "the claim is that some run exists, and a search found one",
    "played": "the one run that the scenario spells out goes as it says",
    "sampled": "no random run broke it, on an instance that was not searched",
    "failed": "the claim does not hold",
    "proof broken": "Lean does not accept the proof; the claim may still be true",
    "incomplete": "a limit was hit, or a tool is missing or crashed",
    "not checked": "did not run",
}
STATUS_ON_AN_INSTANCE: dict[Outcome, Status] = {
    "pass": "checked",
    "fail": "failed",
    "incomplete": "incomplete",
    "not checked": "not checked",
}
EVALUATORS = {"tlc": "TLC", "lean": "Lean", "explorer": "the explorer"}
COMPARISON_TITLES = ("Instance", "CPython against", "States", "Transitions", "Compared")


def columns_of(report: Report) -> dict[Column, str]:
    """Upstream is left out for a project that has none."""
    statuses = {row["upstream"]["status"] for spec in report["specs"] for row in spec["claims"]}
    has_upstream = report["upstream"] or statuses - {"not checked"}
    return {key: name for key, name in COLUMNS.items() if key != "upstream" or has_upstream}


def place(item: Finding | Evidence | ClaimRow) -> str:
    file = item.get("file", "")
    return f"{file}:{item['line']}" if file and "line" in item else file


def status_of(evidence: Evidence) -> str:
    """The word for readers, which keeps "checked" for a whole search."""
    if evidence["status"] == "checked" and "single_run" in evidence:
        return "played" if evidence["single_run"] == "scenario" else "shown"
    return evidence["status"]


def hypotheses(evidence: Evidence) -> list[str]:
    """In Python's names, where it has them."""
    if "assumes" in evidence:
        return [*evidence["assumes"], *evidence["assumes_in_lean"]]
    return [" ".join(it.split()) for it in evidence.get("hypotheses", ())]


def detail_of(evidence: Evidence) -> str:
    """With all that a proof rests on."""
    parts = [evidence["detail"]]
    if assumed := hypotheses(evidence):
        parts.append(f"assuming {', '.join(assumed)}")
    if "axioms" in evidence:
        parts.append(f"axioms: {', '.join(evidence['axioms']) or 'none'}")
    return "; ".join(filter(None, parts))


def number(count: int | None) -> str:
    return "not counted" if count is None else f"{count:,}"


def scope(report: Report) -> str:
    """What to add to the verdict of a report that covers only a part of the work."""
    shard = report.get("shard")
    return f"shard {shard['index']}/{shard['count']} only" if shard else ""


def origin(report: Report) -> str:
    date = f"{report['date'][:16].replace('T', ' ')} UTC"
    if not (commit := report["commit"]):
        return date
    changes = " with uncommitted changes" if commit["modified"] else ""
    return f"commit {commit['hash'][:12]}{changes}, {date}"


def located(item: Finding | Evidence | ClaimRow, text: str) -> str:
    """After its file and line, or else after the name of its spec."""
    where = place(item) or item.get("spec")
    return f"{where}: {text}" if where else text


def counts(states: int, transitions: int | None) -> str:
    steps = "" if transitions is None else f", {counted(transitions, 'transition')}"
    return counted(states, "state") + steps


def extent(comparison: Comparison) -> str:
    return "a sample" if comparison["sampled"] else "the whole graph"


def audit_text(lean: LeanResult | UpstreamAudit) -> str:
    done = "audited and replayed in the kernel" if lean["replayed"] else "audited, not replayed"
    axioms = ", ".join(lean["axioms"]) or "none"
    return f"{counted(lean['declarations'], 'Lean declaration')} {done}; axioms: {axioms}"


def upstream_facts(summary: UpstreamSummary) -> Iterator[str]:
    yield f"{summary['repository']} at {summary['commit']}"
    if audit := summary.get("audit"):
        mathlib = f", Mathlib {audit['mathlib']}" if audit["mathlib"] else ""
        yield f"Lean {audit['version']}{mathlib}; {audit_text(audit)}"
        yield from audit["notes"]


def instance_notes(result: InstanceResult) -> Iterator[str]:
    if "reduction" in result:
        yield f"The reduction was {result['reduction']}."
    if result["never_fired"]:
        yield f"Never enabled here: {', '.join(result['never_fired'])}."
    if result["premises_never_reached"]:
        yield f"The premise never holds here: {', '.join(result['premises_never_reached'])}."
    yield from result.get("notes", ())


def spec_notes(spec: SpecReport) -> list[str]:
    return [*spec["notes"], *(spec["lean"].get("notes", ()) if spec["lean"] else ())]


def model_title(result: ModelResult) -> str:
    return f"{result['model']} against {result['spec']}" if "spec" in result else result["model"]


def change_text(change: Change) -> str:
    return f"{change['path']} {change['operator']} {change['value']}"


def ends_of(count: int, loop: int | None, each: int) -> list[int]:
    """The positions of a long trace that are shown: at its two ends, and where its loop starts."""
    around_loop = range(loop, min(loop + each, count)) if loop is not None else ()
    return sorted({*range(each), *around_loop, *range(count - each, count)})


def positions(trace: TraceData) -> list[int]:
    """The number of each step in the whole run."""
    return [step.get("position", index) for index, step in enumerate(trace["steps"])]


def gap(positions: Sequence[int], index: int) -> str:
    """What is missing before this one of the steps that are shown."""
    missing = positions[index] - positions[index - 1] - 1 if index else 0
    return f"{counted(missing, 'step')} left out" if missing else ""


def ending(trace: TraceData) -> str:
    """How an endless run goes on, or nothing for a finite one."""
    if trace["loop"] is None:
        return ""
    numbers = positions(trace)
    loop, last = numbers[trace["loop"]], numbers[-1]
    if loop == last:
        return "Then the run idles forever."
    if loop + 1 == last:
        return f"Step {last} repeats forever."
    return f"Steps {loop + 1} to {last} repeat forever."


def waiting(trace: TraceData) -> str:
    """Who is left waiting in a run that breaks a progress claim, or nothing for another run."""
    if not (missed := trace.get("waiting")):
        return ""
    if len(missed["nodes"]) == 1 and not missed["lasting"]:
        return f"{missed['nodes'][0]} waits forever for the goal of {missed['claim']}."
    return f"The goal of {missed['claim']} never {'lasts' if missed['lasting'] else 'comes'}."


def restating(claim: str, condition: str) -> str:
    return f"{claim} only says that {condition} ends, which a contract assumes"
