"""GitHub's workflow commands, which put each finding on its line of a pull request."""

import posixpath

from xval.reports.content import problems, with_trace
from xval.reports.results import Finding, Report
from xval.reports.terminal import printable

_IN_MESSAGE = {"%": "%25", "\n": "%0A"}
_IN_PROPERTY = _IN_MESSAGE | {":": "%3A", ",": "%2C"}


def render(report: Report, prefix: str) -> str:
    """One line for each problem. `prefix` is the project's folder within the repository."""
    return "".join(_command(finding, prefix) for finding in problems(report))


def _command(finding: Finding, prefix: str) -> str:
    properties = {}
    if "file" in finding:
        properties["file"] = posixpath.normpath(posixpath.join(prefix, finding["file"]))
        if "line" in finding:
            properties["line"] = str(finding["line"])
    properties["title"] = " ".join(filter(None, ["xval", finding.get("stage"), finding["verdict"]]))
    listed = ",".join(f"{key}={_escape(it, _IN_PROPERTY)}" for key, it in properties.items())
    level = "error" if finding["verdict"] == "fail" else "warning"
    return f"::{level} {listed}::{_escape(with_trace(finding['message'], finding), _IN_MESSAGE)}\n"


def _escape(text: str, escapes: dict[str, str]) -> str:
    return printable(text).translate(str.maketrans(escapes))
