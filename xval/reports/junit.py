"""JUnit XML: a test case for the run, for each stage, and for each cell of the claims table."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from xval.reports.content import problems, with_trace
from xval.reports.results import STAGES, Finding, Report, SpecReport
from xval.reports.terminal import printable
from xval.reports.wording import EVIDENCE, columns_of, detail_of, located, scope, status_of

# A case with none of these has passed, so an outcome that is not listed must raise.
_TAGS = {
    "pass": None,
    "proved": None,
    "checked": None,
    "fail": "failure",
    "failed": "failure",
    "proof broken": "failure",
    "incomplete": "error",
    "not checked": "skipped",
}
_COUNTS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def render(report: Report) -> str:
    root = Element("testsuites", name="xval", time=f"{report['seconds']:.3f}")
    root.extend([_stages(report), *(_claims(report, spec) for spec in report["specs"])])
    for group in (root, *root):
        group.attrib |= {key: str(len(group.findall(f".//{it}"))) for key, it in _COUNTS.items()}
    for element in root.iter():
        element.text = element.text and printable(element.text)
        element.attrib = {key: printable(value) for key, value in element.attrib.items()}
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _stages(report: Report) -> Element:
    suite = Element("testsuite", name="xval")
    outcomes = {stage: report["stages"].get(stage, "not checked") for stage in STAGES}
    for stage, outcome in [(None, report["verdict"]), *outcomes.items()]:
        findings = [it for it in problems(report) if it.get("stage") == stage]
        name = f"{stage} stage" if stage else f"verdict of {scope(report) or 'the stages that ran'}"
        case = SubElement(suite, "testcase", classname="xval", name=name)
        summary = findings[0]["message"].partition("\n")[0] if findings else ""
        _conclude(case, outcome, summary, "\n\n".join(map(_describe, findings)))
    return suite


def _claims(report: Report, spec: SpecReport) -> Element:
    suite = Element("testsuite", name=spec["name"], file=spec["file"])
    for row in spec["claims"]:
        for column in columns_of(report):
            evidence, name = row[column], f"{row['name']} ({EVIDENCE[column]})"
            case = SubElement(suite, "testcase", classname=spec["name"], name=name)
            case.attrib |= {"file": row["file"], "line": str(row["line"])}
            text = located(
                evidence, ": ".join(filter(None, [status_of(evidence), detail_of(evidence)]))
            )
            _conclude(case, evidence["status"], evidence["detail"], with_trace(text, evidence))
    return suite


def _describe(finding: Finding) -> str:
    return with_trace(located(finding, finding["message"]), finding)


def _conclude(case: Element, outcome: str, summary: str, text: str) -> None:
    if tag := _TAGS[outcome]:
        message = f"{outcome}: {summary}" if summary else outcome
        SubElement(case, tag, message=message).text = text
    elif text:
        SubElement(case, "system-out").text = text
