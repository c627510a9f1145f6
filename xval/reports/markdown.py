"""A summary in GitHub's Markdown, for a job's page or a pull request."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from xval.reports import wording
from xval.reports.content import problems, trace_text
from xval.reports.results import Evidence, Finding, Report, SpecReport
from xval.reports.terminal import printable
from xval.reports.wording import (
    MEANINGS,
    STAGE_NAMES,
    Column,
    columns_of,
    detail_of,
    number,
    place,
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
    if summary := report.get("upstream_summary"):
        stages["Upstream"] = _marked(summary["outcome"])
    verdict = ", ".join(filter(None, [_marked(report["verdict"]), scope(report)]))
    blocks = [f"## xval: {verdict}", _table(stages, [list(stages.values())])]
    blocks += _findings(problems(report))
    for spec in report["specs"]:
        blocks += _spec(spec, columns_of(report))
    for model in report.get("models", ()):
        blocks.append(f"### {_text(wording.model_title(model))}")
        blocks += (f"{_marked('checked')}: {_text(held)}" for held in model["held"])
        blocks += (f"Note: {_text(note)}" for note in model["notes"])
    if report["upstream"]:
        rows = [
            [_text(source["module"]), _text(source["sha256"]), _marked(source["status"])]
            for source in report["upstream"]
        ]
        blocks += ["### Upstream", _table(["Module", "Recorded SHA-256", "Status"], rows)]
        blocks += map(_text, upstream_facts(summary) if summary else ())
    blocks.append(" ".join(f"**{it}**: {MEANINGS[it]}." for it in ("proved", "checked")))
    return "\n\n".join(blocks) + "\n"


def _findings(findings: list[Finding]) -> Iterator[str]:
    if findings:
        yield "### Findings"
    for finding in findings[:MOST_FINDINGS]:
        summary, _, rest = finding["message"].partition("\n")
        where = f" {_text(place(finding))}" if "file" in finding else ""
        yield f"**{_marked(finding['verdict'])}**{where}: {_text(summary[:LONGEST_BLOCK])}"
        if rest:
            yield _code(rest)
        if "trace" in finding:
            yield _folded("Trace", _code(trace_text(finding["trace"])))
    if len(findings) > MOST_FINDINGS:
        yield f"And {len(findings) - MOST_FINDINGS} more, which the other reports list."


def _spec(spec: SpecReport, columns: dict[Column, str]) -> Iterator[str]:
    yield f"### {_text(spec['name'])}"
    tallies = [
        f"- {title}: "
        + ", ".join(
            f"{count} {status}"
            for status, count in Counter(row[column]["status"] for row in spec["claims"]).items()
        )
        for column, title in columns.items()
    ]
    claims = [[_text(it["name"]), *(_cell(it[key]) for key in columns)] for it in spec["claims"]]
    if claims:
        yield "\n".join(tallies)
        yield _table(["Claim", *columns.values()], claims)
    yield from (f"Note: {_text(note)}" for note in wording.spec_notes(spec))
    instances = [
        [
            _text(result["instance"]),
            _marked(result["verdict"]),
            *(number(result["states"]), number(result["transitions"])),
            _text(" ".join(wording.instance_notes(result))),
        ]
        for result in spec["instances"]
    ]
    if instances:
        titles = ["Instance", "Verdict", "States", "Transitions", "Notes"]
        yield _folded("Instances", _table(titles, instances))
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
        yield _folded(title, "\n\n".join([_table(wording.COMPARISON_TITLES, compared), *notes]))


def _cell(evidence: Evidence) -> str:
    detail = _text(detail_of(evidence))
    return _marked(evidence["status"]) + (detail and f"<br><sub>{detail}</sub>")


def _marked(outcome: str) -> str:
    return f"{_MARKS[outcome]} {outcome}"


def _table(titles: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    head = list(titles)
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *rows])


def _folded(title: str, body: str) -> str:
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
