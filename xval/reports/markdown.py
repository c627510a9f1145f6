"""A summary in GitHub's Markdown, for a job's page or a pull request."""

import re
from collections.abc import Iterable, Iterator

from xval.reports import sampling, summary, wording
from xval.reports.content import folded, problems, trace_text
from xval.reports.results import Evidence, Finding, Report, SpecReport
from xval.reports.terminal import printable
from xval.reports.wording import (
    MEANINGS,
    STAGE_NAMES,
    Column,
    columns_of,
    detail_of,
    number,
    scope,
    upstream_facts,
)

# GitHub drops a job summary of over 1 MiB.
MOST_FINDINGS = 25
LONGEST_BLOCK = 8000

_MARKS = {
    "pass": "✅",
    "proved": "✅",
    "checked": "☑️",
    "shown": "☑️",
    "played": "☑️",
    "sampled": "🎲",
    "fail": "❌",
    "failed": "❌",
    "proof broken": "❌",
    "incomplete": "⚠️",
    "hashes only": "➖",
    "not checked": "➖",
}
# An underscore inside a word means nothing. The last two would begin a link.
_MARKUP = re.compile(r"[\\`*\[\]<>|&~$#@]|(?<![^\W_])_|_(?![^\W_])|:(?=/)|(?<=www)\.")


def render(report: Report) -> str:
    stages = {
        name: _marked(report["stages"].get(stage, "not checked"))
        for stage, name in STAGE_NAMES.items()
    }
    if upstream := report.get("upstream_summary"):
        stages["Upstream"] = _marked(upstream["outcome"])
    verdict = ", ".join(filter(None, [_marked(report["verdict"]), scope(report)]))
    blocks = [f"## xval: {verdict}", _text(wording.origin(report))]
    blocks.append(_table(stages, [list(stages.values())]))
    for spec in report["specs"]:
        blocks.append(f"### {_text(spec['name'])}")
        entries = map(_entry, summary.entries(report, spec))
        blocks.append(_table(["", summary.totals(spec)], entries))
        blocks += _details(spec, columns_of(report))
    for model in report.get("models", ()):
        blocks.append(f"### {_text(wording.model_title(model))}")
        blocks += (f"{_marked('checked')}: {_text(held)}" for held in model["held"])
        blocks += (f"Note: {_text(note)}" for note in model["notes"])
    blocks += _findings(folded(problems(report)))
    if report["upstream"]:
        rows = [
            [_text(source["module"]), _text(source["sha256"]), _marked(source["status"])]
            for source in report["upstream"]
        ]
        blocks += ["### Upstream", _table(["Module", "Recorded SHA-256", "Status"], rows)]
        blocks += map(_text, upstream_facts(upstream) if upstream else ())
    blocks.append(" ".join(f"**{it}**: {MEANINGS[it]}." for it in ("proved", "checked")))
    return "\n\n".join(blocks) + "\n"


def _findings(findings: list[Finding]) -> Iterator[str]:
    if findings:
        yield "### Findings"
    for finding in findings[:MOST_FINDINGS]:
        first, _, rest = wording.located(finding, finding["message"]).partition("\n")
        yield f"**{_marked(finding['verdict'])}** {_text(first[:LONGEST_BLOCK])}"
        if rest:
            yield _code(rest)
        if "trace" in finding:
            yield _collapsed("Trace", _code(trace_text(finding["trace"])))
    if len(findings) > MOST_FINDINGS:
        yield f"And {len(findings) - MOST_FINDINGS} more, which the other reports list."


def _entry(entry: summary.Entry) -> list[str]:
    label = _marked(entry.label) if entry.label in _MARKS else entry.label
    details = (f"<sub>{_text(it)}</sub>" for it in entry.details)
    return [label.replace(" ", "&nbsp;"), "<br>".join([_text(entry.text), *details])]


def _details(spec: SpecReport, columns: dict[Column, str]) -> Iterator[str]:
    claims = [[_text(it["name"]), *(_cell(it[key]) for key in columns)] for it in spec["claims"]]
    notes = [f"Note: {_text(note)}" for note in wording.spec_notes(spec)]
    yield _collapsed("Claims", "\n\n".join([_table(["Claim", *columns.values()], claims), *notes]))
    instances = [
        [
            _text(result["instance"]),
            _marked(result["verdict"]),
            *(number(result["states"]), number(result["transitions"])),
            _text(" ".join(wording.instance_notes(result))),
        ]
        for result in spec["instances"]
    ]
    instances += (
        [_text(it["instance"]), _marked(it["verdict"]), "", "", sampling.extent(it)]
        for it in spec.get("samples", ())
    )
    if instances:
        titles = ["Instance", "Verdict", "States", "Transitions", "Notes"]
        yield _collapsed("Instances", _table(titles, instances))
    if cross := spec["cross"]:
        compared = [
            [
                *(_text(comparison["instance"]), wording.EVALUATORS[comparison["evaluator"]]),
                *(number(comparison["states"]), number(comparison["transitions"])),
                wording.extent(comparison),
            ]
            for comparison in cross["comparisons"]
        ]
        notes = [f"Note: {_text(note)}" for note in cross["notes"]]
        title = f"Cross-validation: {cross['verdict']}"
        yield _collapsed(title, "\n\n".join([_table(wording.COMPARISON_TITLES, compared), *notes]))


def _cell(evidence: Evidence) -> str:
    detail = _text(detail_of(evidence))
    return _marked(wording.status_of(evidence)) + (detail and f"<br><sub>{detail}</sub>")


def _marked(outcome: str) -> str:
    return f"{_MARKS[outcome]} {outcome}"


def _table(titles: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    head = list(titles)
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *rows])


def _collapsed(title: str, body: str) -> str:
    return f"<details><summary>{title}</summary>\n\n{body}\n\n</details>"


def _code(text: str) -> str:
    text = printable(text)
    if len(text) > LONGEST_BLOCK:
        half = LONGEST_BLOCK // 2
        text = f"{text[:half]}\n[… cut here; the other reports have it all …]\n{text[-half:]}"
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"


def _text(text: str) -> str:
    """On one line, and meaning nothing to Markdown, except at the start of a line."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(printable(text).split()))
