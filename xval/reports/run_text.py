"""The report of `xval run` for a terminal: each spec's summary, and on request every claim."""

import shutil
import textwrap
from collections.abc import Container, Iterator, Sequence

from click import style

from xval.reports import content, sampling, summary, wording
from xval.reports.results import CrossResult, Evidence, Report, SpecReport, TraceData
from xval.reports.terminal import finding_lines, model_lines, plain, table, upstream_lines, word
from xval.reports.wording import Column

WIDEST = 100
NARROWEST = 60
LABEL_WIDTH = len("proof broken")


def render(report: Report, *, full: bool = False, printed: Container[TraceData] = ()) -> str:
    """`printed` are the traces that were shown as they were found."""
    lines = ["", plain(f"xval run, {wording.origin(report)}")]
    for spec in report["specs"]:
        lines += ["", f"{_title(spec)}: {summary.totals(spec)}"]
        lines += (line for it in summary.entries(report, spec) for line in _entry_lines(it))
    lines += (line for model in report.get("models", ()) for line in ("", *model_lines(model)))
    if full:
        columns = _columns_that_ran(report)
        lines += (line for spec in report["specs"] for line in ("", *_spec_lines(spec, columns)))
    lines.append("")
    problems = content.problems(report)
    for problem in problems if full else content.folded(problems):
        is_repeat = "trace" in problem and problem["trace"] in printed
        lines += finding_lines(problem, with_trace=not is_repeat)
    if problems:
        lines.append("")
    lines += upstream_lines(report["upstream"], report.get("upstream_summary"))
    lines += (plain(f"ran {it}") for it in report["tools"].values())
    if not full:
        lines.append(style("--full lists every claim and instance.", dim=True))
    outcomes = [f"{stage}: {word(it)}" for stage, it in report["stages"].items()]
    if upstream := report.get("upstream_summary"):
        outcomes.append(f"upstream: {word(upstream['outcome'])}")
    lines.append(", ".join(outcomes))
    scope = f" ({wording.scope(report)})" if "shard" in report else ""
    return "\n".join([*lines, f"{word(report['verdict'])} in {report['seconds']:.1f} s{scope}"])


def _title(spec: SpecReport) -> str:
    return f"{style(plain(spec['name']), bold=True)} ({plain(spec['file'])})"


def _entry_lines(entry: summary.Entry) -> Iterator[str]:
    margin = " " * (LABEL_WIDTH + 4)
    text = _wrapped(entry.text, margin, margin).removeprefix(margin)
    yield f"  {word(entry.label)}{margin[len(entry.label) + 2 :]}{text}"
    yield from (_wrapped(it, f"{margin}- ", f"{margin}  ") for it in entry.details)


def _wrapped(text: str, first: str, later: str) -> str:
    width = min(max(shutil.get_terminal_size((WIDEST, 0)).columns, NARROWEST), WIDEST)
    lines = textwrap.wrap(
        text,
        width,
        initial_indent=first,
        subsequent_indent=later,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return plain("\n".join(lines))


def _columns_that_ran(report: Report) -> list[Column]:
    rows = (row for spec in report["specs"] for row in spec["claims"])
    upstream_ran = any(row["upstream"]["status"] != "not checked" for row in rows)
    return [it for it in wording.COLUMNS if it != "upstream" or upstream_ran]


def _spec_lines(spec: SpecReport, columns: Sequence[Column]) -> Iterator[str]:
    yield _title(spec)
    yield from _claims_table(spec, columns)
    for result in spec["instances"]:
        size = wording.counts(result["states"], result["transitions"])
        status = wording.STATUS_ON_AN_INSTANCE[result["verdict"]]
        yield f"  {word(status)} {plain(result['instance'])}: {size}"
        if "reduction" in result:
            yield plain(f"    the reduction was {result['reduction']}")
    for sample in spec.get("samples", ()):
        yield f"  {word(sample['verdict'])} {plain(sample['instance'])}: {sampling.extent(sample)}"
    if spec["lean"]:
        yield plain(f"  {wording.audit_text(spec['lean'])}")
    if spec["cross"]:
        yield from _cross_lines(spec["cross"])
    yield from (f"  {plain(note)}" for note in wording.spec_notes(spec))


def _claims_table(spec: SpecReport, columns: Sequence[Column]) -> Iterator[str]:
    """Cells that say the same share one numbered note."""
    notes: dict[str, int] = {}
    rows = [[style(it, dim=True) for it in ("claim", *(wording.COLUMNS[it] for it in columns))]]
    for claim in spec["claims"]:
        cells = []
        for column in columns:
            number = notes.setdefault(_note(claim[column]), len(notes) + 1)
            cells.append(f"{word(wording.status_of(claim[column]))} [{number}]")
        rows.append([plain(claim["name"]), *cells])
    yield from table(rows)
    yield ""
    for note, number in notes.items():
        yield f"  [{number}] {textwrap.indent(plain(note), '      ').lstrip()}"


def _note(evidence: Evidence) -> str:
    if evidence["status"] not in ("proved", "checked"):
        return f"{evidence['status']}: {wording.located(evidence, evidence['detail'])}"
    note = f"{wording.status_of(evidence)} {evidence['detail']}"
    assuming = ", ".join(wording.hypotheses(evidence))
    return f"{note}, assuming {assuming}" if assuming else note


def _cross_lines(cross: CrossResult) -> Iterator[str]:
    grouped: dict[tuple[str, str], list[str]] = {}
    for compared in cross["comparisons"]:
        size = wording.counts(compared["states"], compared["transitions"])
        key = (
            compared["instance"],
            f"{size} ({wording.extent(compared)})" if compared["sampled"] else size,
        )
        grouped.setdefault(key, []).append(wording.EVALUATORS[compared["evaluator"]])
    for (instance, size), names in grouped.items():
        yield plain(f"  compared CPython with {', '.join(names)} on {instance}: {size}")
    for trace in cross["traces"]:
        shown = f"{trace['claim']} is {trace['shows']} on {trace['instance']}"
        yield plain(f"  Lean's kernel confirms that {shown}")
    yield from (f"  {plain(note)}" for note in cross["notes"])
