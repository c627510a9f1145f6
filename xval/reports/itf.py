"""Traces in the Informal Trace Format: https://apalache-mc.org/docs/adr/015adr-trace.html"""

import json
import re
from itertools import count
from typing import Any

from xval.reports.content import Exhibit, exhibits
from xval.reports.results import Report
from xval.reports.wording import positions

# In characters, of up to four bytes each, in a name of at most 255 bytes.
LONGEST_STEM = 55
LONGEST_ASCII_STEM = 200


def files(report: Report) -> dict[str, str]:
    """The text of each trace by file name. Names differ even where case is ignored."""
    found: dict[str, str] = {}
    for exhibit in exhibits(report):
        parts = [exhibit.spec, exhibit.subject if exhibit.of_claim else "finding"]
        stem = "-".join(re.sub(r"\W", "_", part) for part in parts if part)
        stem = stem[: LONGEST_ASCII_STEM if stem.isascii() else LONGEST_STEM]
        taken = {name.casefold() for name in found}
        names = (f"{stem}{f'-{k}' if k > 1 else ''}.itf.json" for k in count(1))
        name = next(it for it in names if it.casefold() not in taken)
        found[name] = json.dumps(_document(exhibit), indent=2) + "\n"
    return found


def _document(exhibit: Exhibit) -> dict[str, Any]:
    trace = exhibit.trace
    states = [
        {"#meta": {"index": index, "action": step["action"], "label": step["label"]}, **step["itf"]}
        for index, step in zip(positions(trace), trace["steps"], strict=True)
    ]
    return {
        "#meta": {
            "format": "ITF",
            "source": exhibit.spec,
            "description": exhibit.subject,
            "kind": exhibit.kind,
            "instance": trace["instance"],
        },
        "vars": list(trace["steps"][0]["itf"]) if states else [],
        "states": states,
        **({} if trace["loop"] is None else {"loop": trace["loop"]}),
    }
