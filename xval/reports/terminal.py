"""Results as text for a terminal or a CI log."""

import re
from collections.abc import Collection, Iterator, Sequence
from textwrap import indent

from click import style, unstyle

from xval.reports.results import (
    CrossResult,
    Evidence,
    Finding,
    InstanceResult,
    Report,
    SpecReport,
    TraceData,
    UpstreamHash,
)
from xval.system.plurals import counted

_COLOURS = {
    **dict.fromkeys(("pass", "proved", "checked"), "green"),
    **dict.fromkeys(("fail", "failed", "proof broken"), "red"),
    "incomplete": "yellow",
}
# Control characters but tab and newline, and what XML or UTF-8 cannot hold.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_COLUMNS = {"tlc": "TLC", "lean": "Lean", "upstream": "Upstream"}


def word(status: str) -> str:
    return style(status, fg=_COLOURS.get(status), dim=status not in _COLOURS)


def printable(text: str) -> str:
    """The text with each character that cannot be shown written as its Python escape."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def plain(text: str) -> str:
    """A spec's text cannot move the cursor, or start a command of the CI service."""
    return printable(text).replace("\n::", "\n: :").replace("##[", "## [")


def counts(states: int, transitions: int | None) -> str:
    steps = "" if transitions is None else f", {counted(transitions, 'transition')}"
    return counted(states, "state") + steps


def _table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(len(unstyle(cell)) for cell in column) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            cell + " " * (width - len(unstyle(cell)))
            for cell, width in zip(row, widths, strict=True)
        )
        yield "  " + "  ".join(cells).rstrip()


def trace_lines(trace: TraceData) -> Iterator[str]:
    steps, loop = trace["steps"], trace["loop"]
    for position, step in enumerate(steps):
        yield f"{position:>5}  {style(plain(step['label']), bold=True)}"
        for change in step["changes"]:
            yield plain(f"         {change['path']} {change['operator']} {change['value']}")
        if position == loop:
            mark = "nothing happens from here on" if step is steps[-1] else "the loop starts here"
            yield style(f"       -- {mark} --", fg="cyan")
    if loop is not None and loop < len(steps) - 1:
        yield style(f"       -- back to the state after step {loop}, forever --", fg="cyan")


def _place(file: str | None, line: int | None) -> str:
    return f"{file}:{line}: " if file and line else f"{file}: " if file else ""


def finding_lines(finding: Finding) -> Iterator[str]:
    stage = f" [{finding['stage']}]" if "stage" in finding else ""
    message = indent(
        plain(_place(finding.get("file"), finding.get("line")) + finding["message"]), "    "
    )
    yield f"{word(finding['verdict'])}{stage} {message.lstrip()}"
    if "trace" in finding:
        yield f"    on {plain(finding['trace']['instance'])}"
        yield from trace_lines(finding["trace"])


def upstream_lines(hashes: Sequence[UpstreamHash]) -> Iterator[str]:
    for it in hashes:
        why = " (no checkout was compared)" * (it["status"] == "not checked")
        module = plain(f"{it['module']} {it['sha256'][:12]}")
        yield f"upstream {module}: {word(it['status'])}{why}"


def render_instance(result: InstanceResult, examples: Collection[str]) -> str:
    """Shows each counterexample, and the traces of the passing claims named in `examples`."""
    lines = [f"{style(plain(result['spec']), bold=True)} on {plain(result['instance'])}"]
    rows = []
    for name, claim in result["claims"].items():
        status = {"pass": "checked", "fail": "failed"}.get(claim["verdict"], claim["verdict"])
        reason = "" if claim["verdict"] == "incomplete" else claim.get("reason", "")
        rows.append([plain(name), word(status), plain(reason)])
    lines += _table(rows)
    for name, claim in result["claims"].items():
        if "trace" in claim and (claim["verdict"] == "fail" or name in examples):
            shown = (
                f"{word('failed')} {plain(name)}"
                if claim["verdict"] == "fail"
                else f"{plain(name)} is shown by"
            )
            lines += ["", shown, *trace_lines(claim["trace"])]
    lines += (line for finding in result["findings"] for line in ("", *finding_lines(finding)))
    lines.append("")
    if "reduction" in result:
        lines.append(f"The reduction was {plain(result['reduction'])}.")
    if result["never_fired"]:
        lines.append(f"Never enabled here: {plain(', '.join(result['never_fired']))}.")
    if result["premises_never_reached"]:
        unreached = plain(", ".join(result["premises_never_reached"]))
        lines.append(f"The premise never holds here: {unreached}.")
    cached = ", cached" * result.get("cached", False)
    size = counts(result["states"], result["transitions"])
    return "\n".join([*lines, f"{word(result['verdict'])}: {size}; {result['engine']}{cached}"])


def _note(evidence: Evidence) -> str:
    if evidence["status"] == "proved":
        assuming = ", ".join(" ".join(it.split()) for it in evidence.get("hypotheses", ()))
        return f"proved {evidence['detail']}" + f", assuming {assuming}" * bool(assuming)
    if evidence["status"] == "checked":
        return f"checked {evidence['detail']}"
    place = _place(evidence.get("file"), evidence.get("line"))
    return f"{evidence['status']}: {place}{evidence['detail']}"


def _claims_table(spec: SpecReport, columns: Sequence[str]) -> Iterator[str]:
    """Cells that say the same share one numbered note."""
    notes: dict[str, int] = {}
    rows = [[style(it, dim=True) for it in ("claim", *(_COLUMNS[it] for it in columns))]]
    for claim in spec["claims"]:
        cells = []
        for column in columns:
            evidence: Evidence = claim[column]  # type: ignore[literal-required]
            note = _note(evidence)
            cells.append(f"{word(evidence['status'])} [{notes.setdefault(note, len(notes) + 1)}]")
        rows.append([plain(claim["name"]), *cells])
    yield from _table(rows)
    yield ""
    yield from (
        f"  [{number}] {indent(plain(note), '      ').lstrip()}" for note, number in notes.items()
    )


def _cross_lines(cross: CrossResult) -> Iterator[str]:
    grouped: dict[tuple[str, str], list[str]] = {}
    for it in cross["comparisons"]:
        size = counts(it["states"], it["transitions"]) + " (a seeded sample)" * it["sampled"]
        name = {"tlc": "TLC", "lean": "Lean"}.get(it["evaluator"], it["evaluator"])
        grouped.setdefault((it["instance"], size), []).append(name)
    for (instance, size), names in grouped.items():
        yield plain(f"  compared CPython with {', '.join(names)} on {instance}: {size}")
    for trace in cross["traces"]:
        shown = f"{trace['claim']} is {trace['shows']} on {trace['instance']}"
        yield plain(f"  Lean's kernel confirms that {shown}")
    yield from (f"  {plain(note)}" for note in cross["notes"])


def _spec_lines(spec: SpecReport, columns: Sequence[str]) -> Iterator[str]:
    yield f"{style(plain(spec['name']), bold=True)} ({plain(spec['file'])})"
    yield from _claims_table(spec, columns)
    reductions: dict[str, list[str]] = {}
    for instance in spec["instances"]:
        if "reduction" in instance:
            reductions.setdefault(instance["reduction"], []).append(instance["instance"])
    for extent, instances in reductions.items():
        yield plain(f"  On {'; '.join(it.removesuffix(' reduced') for it in instances)}:")
        yield plain(f"    the reduction was {extent}")
    if lean := spec["lean"]:
        replayed = " and replayed in the kernel" * lean["replayed"]
        axioms = ", ".join(lean["axioms"]) or "none"
        yield plain(
            f"  {lean['declarations']:,} Lean declarations audited{replayed}; axioms: {axioms}"
        )
    if spec["cross"]:
        yield from _cross_lines(spec["cross"])
    for claim in spec["claims"]:
        if claim["tlc"]["status"] == "failed":
            yield ""
            place = _place(claim["file"], claim["line"])
            yield f"{word('failed')} " + plain(f"{place}{claim['name']} {claim['tlc']['detail']}")
            yield from trace_lines(claim["tlc"]["trace"]) if "trace" in claim["tlc"] else ()


def render(report: Report) -> str:
    upstream_ran = any(
        row["upstream"]["status"] != "not checked"
        for spec in report["specs"]
        for row in spec["claims"]
    )
    columns = ["tlc", "lean", *["upstream"] * upstream_ran]
    lines = [line for spec in report["specs"] for line in ("", *_spec_lines(spec, columns))]
    lines += ["", *(line for finding in report["findings"] for line in finding_lines(finding))]
    lines += upstream_lines(report["upstream"])
    lines += (f"ran {it}" for it in report["tools"].values())
    lines.append(", ".join(f"{stage}: {word(it)}" for stage, it in report["stages"].items()))
    shard = report.get("shard")
    scope = f" (shard {shard['index']}/{shard['count']} only)" if shard else ""
    return "\n".join([*lines, f"{word(report['verdict'])} in {report['seconds']:.1f} s{scope}"])
