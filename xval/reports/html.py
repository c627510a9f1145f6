"""One page that needs no other file and no network."""

import base64
import hashlib
from collections import Counter
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from xval.reports import content, wording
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
    environment.filters |= {"number": wording.number, "tally": Counter}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    exhibits = content.exhibits(report)

    def anchor(trace: TraceData, subject: str = "") -> str:
        alike = [k for k, it in enumerate(exhibits) if it.trace == trace]
        return f"trace-{next((k for k in alike if exhibits[k].subject == subject), alike[0]) + 1}"

    style = f":root {{ --row: {ROW_HEIGHT}px; }}\n{_asset('report.css')}"
    script = _asset("report.js")
    environment.globals |= {"wording": wording, "anchor": anchor, "counted": counted}
    page = environment.get_template("report.html.j2").render(
        report=report,
        columns=wording.columns_of(report),
        problems=content.problems(report),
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
