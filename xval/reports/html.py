"""One page that needs no other file and no network."""

import base64
import hashlib
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from xval.reports import content, sampling, summary, wording
from xval.reports.diagram import ROW_HEIGHT, lay_out
from xval.reports.results import Report, TraceData
from xval.reports.terminal import printable
from xval.system.plurals import counted

TEMPLATES = Path(__file__).parent / "templates"


def render(report: Report) -> str:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"number": wording.number}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    exhibits = content.exhibits(report)

    def anchor(trace: TraceData) -> str:
        """By identity, since two claims can fail in the very same steps."""
        return next(f"trace-{k}" for k, it in enumerate(exhibits, start=1) if it.trace is trace)

    style = f":root {{ --row: {ROW_HEIGHT}px; }}\n{_asset('report.css')}"
    script = _asset("report.js")
    environment.globals |= {"wording": wording, "summary": summary, "sampling": sampling}
    environment.globals |= {"anchor": anchor, "counted": counted}
    page = environment.get_template("report.html.j2").render(
        report=report,
        columns=wording.columns_of(report),
        problems=content.folded(content.problems(report)),
        differing=content.differing_files(report),
        exhibits=exhibits,
        diagrams=[lay_out(it.trace) for it in exhibits],
        style=Markup(style),
        script=Markup(script),
        policy=f"default-src 'none'; style-src {_pin(style)}; script-src {_pin(script)}",
    )
    return printable(page)


def _asset(name: str) -> str:
    return (TEMPLATES / name).read_text(encoding="utf-8")


def _pin(text: str) -> str:
    """Lets the browser use this very text, and so nothing that a spec might smuggle in."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
