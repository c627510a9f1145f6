"""Results as text for a terminal or a CI log."""

import re
from collections.abc import Collection, Iterator, Sequence
from textwrap import indent

from click import style, unstyle

from xval.reports import wording
from xval.reports.results import (
    ClaimResult,
    Finding,
    InstanceResult,
    ModelResult,
    TraceData,
    UpstreamHash,
    UpstreamSummary,
)
from xval.system.console import defused

_COLOURS = {
    **dict.fromkeys(("pass", "proved", "checked", "shown", "played"), "green"),
    **dict.fromkeys(("fail", "failed", "proof broken"), "red"),
    "incomplete": "yellow",
}
# Control characters but tab and newline, and what XML or UTF-8 cannot hold.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
MOST_STEPS_ON_SCREEN = 200
STEPS_AT_EACH_END = 25


def word(status: str) -> str:
    return style(status, fg=_COLOURS.get(status), dim=status not in _COLOURS)


def printable(text: str) -> str:
    """The text with each character that cannot be shown written as its Python escape."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def plain(text: str) -> str:
    """A spec's text cannot move the cursor, or start a command of the CI service."""
    return defused(printable(text))


def table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(len(unstyle(cell)) for cell in column) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            cell + " " * (width - len(unstyle(cell)))
            for cell, width in zip(row, widths, strict=True)
        )
        yield "  " + "  ".join(cells).rstrip()


def trace_lines(trace: TraceData) -> Iterator[str]:
    steps, loop = trace["steps"], trace["loop"]
    shown: Sequence[int] = range(len(steps))
    if len(steps) > MOST_STEPS_ON_SCREEN:
        shown = wording.ends_of(len(steps), loop, STEPS_AT_EACH_END)
    in_run = wording.positions(trace)
    numbers = [in_run[index] for index in shown]
    for place, index in enumerate(shown):
        if gap := wording.gap(numbers, place):
            yield _aside(gap)
        yield f"{numbers[place]:>5}  {style(plain(steps[index]['label']), bold=True)}"
        for change in steps[index]["changes"]:
            yield plain(f"         {wording.change_text(change)}")
        if index == loop and index < len(steps) - 1:
            yield _aside("the loop starts here")
    if ending := wording.ending(trace):
        yield _aside(ending)
    yield from (f"  {plain(line)}" for line in trace.get("explanation", ()))


def _aside(text: str) -> str:
    return style(f"       -- {text} --", fg="cyan")


def finding_lines(finding: Finding, *, with_trace: bool = True) -> Iterator[str]:
    stage = f" [{finding['stage']}]" if "stage" in finding else ""
    message = indent(plain(wording.located(finding, finding["message"])), "    ")
    yield f"{word(finding['verdict'])}{stage} {message.lstrip()}"
    if "trace" in finding and not with_trace:
        yield "    Its trace is above."
    elif "trace" in finding:
        yield f"    on {plain(finding['trace']['instance'])}"
        yield from trace_lines(finding["trace"])


def upstream_lines(
    hashes: Sequence[UpstreamHash], summary: UpstreamSummary | None
) -> Iterator[str]:
    for fact in wording.upstream_facts(summary) if summary else ():
        yield plain(f"upstream: {fact}")
    for source in hashes:
        why = " (no checkout was compared)" if source["status"] == "not checked" else ""
        module = plain(f"{source['module']} {source['sha256'][:12]}")
        yield f"upstream {module}: {word(source['status'])}{why}"


def counterexample_lines(name: str, claim: ClaimResult) -> list[str]:
    trace = claim["trace"]
    subject = f"{name} on {trace['instance']}"
    return [f"{word('failed')} {plain(subject)}", *trace_lines(trace), ""]


def render_instance(
    result: InstanceResult, examples: Collection[str] = (), already_shown: Collection[str] = ()
) -> str:
    """The counterexamples, the traces of the passing claims in `examples`, and each verdict."""
    lines, rows = [], []
    for name, claim in result["claims"].items():
        reason = claim.get("reason", "")
        if claim["verdict"] == "incomplete" and any(
            reason in it["message"] for it in result["findings"]
        ):
            reason = ""
        rows.append(
            [plain(name), word(wording.STATUS_ON_AN_INSTANCE[claim["verdict"]]), plain(reason)]
        )
        if "trace" not in claim or name in already_shown:
            continue
        if claim["verdict"] == "fail":
            lines += counterexample_lines(name, claim)
        elif name in examples:
            lines += [f"{plain(name)} is shown by", *trace_lines(claim["trace"]), ""]
    lines += [f"{style(plain(result['spec']), bold=True)} on {plain(result['instance'])}"]
    lines += table(rows)
    lines += (line for finding in result["findings"] for line in ("", *finding_lines(finding)))
    lines += ["", *map(plain, wording.instance_notes(result))]
    cached = ", cached" if result.get("cached") else ""
    size = wording.counts(result["states"], result["transitions"])
    return "\n".join([*lines, f"{word(result['verdict'])}: {size}; {result['engine']}{cached}"])


def model_lines(result: ModelResult) -> Iterator[str]:
    yield style(plain(wording.model_title(result)), bold=True)
    yield from (f"  {word('checked')} {plain(held)}" for held in result["held"])
    yield from (indent(plain(note), "  ") for note in result["notes"])


def render_model(result: ModelResult) -> str:
    findings = (line for finding in result["findings"] for line in ("", *finding_lines(finding)))
    cached = " (cached)" if result.get("cached") else ""
    return "\n".join([*model_lines(result), *findings, "", word(result["verdict"]) + cached])
