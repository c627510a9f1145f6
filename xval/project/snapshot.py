"""validation_snapshot.json: only what is the same on every machine."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any, TypeAlias

from xval.project.project import SNAPSHOT, Project
from xval.project.upstream import Upstream
from xval.reports.results import SpecReport
from xval.system.errors import UsageError
from xval.system.files import replace_file

FORMAT = 1

Results: TypeAlias = dict[str, dict[str, dict[str, dict[str, Any]]]]
"""By spec, then "claims", "instances" or "cross", then the name of one, its facts."""

_SECTIONS = ("claims", "instances", "cross")
_EVIDENCE = ("proved", "checked")


@dataclass(frozen=True)
class Snapshot:
    sources: dict[str, str]
    results: Results
    upstream: Upstream | None = None


def read_snapshot(project: Project) -> Snapshot | None:
    def corrupt(why: object) -> UsageError:
        return UsageError(
            f"{project.snapshot} is corrupt: {why}. Restore it from version control, "
            "or delete it and run `xval snapshot`."
        )

    try:
        data = json.loads(project.snapshot.read_bytes())
    except FileNotFoundError:
        return None
    except (ValueError, RecursionError) as error:
        raise corrupt(error) from None
    version = data.get("format") if isinstance(data, dict) else None
    if type(version) is not int or version < 1:
        raise corrupt('it has no "format" number')
    if version > FORMAT:
        raise UsageError(
            f"{project.snapshot} has format {version}, and this xval reads up to {FORMAT}. "
            "Upgrade xval."
        )
    sources, results = data.get("sources"), data.get("results")
    if not isinstance(sources, dict) or not all(isinstance(it, str) for it in sources.values()):
        raise corrupt('"sources" must map paths to hashes')
    if not _is_nested(results, 4) or any(set(it) != set(_SECTIONS) for it in results.values()):
        raise corrupt('"results" must give "claims", "instances" and "cross" for each spec')
    for path in sources:
        if PureWindowsPath(path).anchor or ".." in PurePosixPath(path.replace("\\", "/")).parts:
            raise UsageError(f"{project.snapshot}: the path {path} leads outside the project")
    upstream = data.get("upstream")
    return Snapshot(sources, results, None if upstream is None else Upstream.from_json(upstream))


def _is_nested(data: Any, depth: int) -> bool:
    return isinstance(data, dict) and (
        depth == 1 or all(_is_nested(it, depth - 1) for it in data.values())
    )


def write_snapshot(project: Project, snapshot: Snapshot) -> None:
    data = {
        "format": FORMAT,
        "sources": snapshot.sources,
        "results": snapshot.results,
        "upstream": snapshot.upstream and snapshot.upstream.to_json(),
    }
    replace_file(project.snapshot, (json.dumps(data, indent=2) + "\n").encode())


def results_of(spec: SpecReport) -> dict[str, dict[str, dict[str, Any]]]:
    claims: dict[str, dict[str, Any]] = {}
    for row in spec["claims"]:
        claims[row["name"]] = {"tlc": row["tlc"]["status"], "lean": row["lean"]["status"]}
        if "axioms" in row["lean"]:
            claims[row["name"]]["axioms"] = sorted(row["lean"]["axioms"])
    counts = ("states", "transitions")
    instances = (it for it in spec["instances"] if it["verdict"] == "pass")
    comparisons = spec["cross"]["comparisons"] if spec["cross"] else []
    return {
        "claims": claims,
        "instances": {it["instance"]: _pick(it, counts) for it in instances},
        "cross": {
            f"{it['evaluator']} on {it['instance']}": _pick(it, (*counts, "sampled"))
            for it in comparisons
        },
    }


def _pick(facts: Mapping[str, object], keys: tuple[str, ...]) -> dict[str, object]:
    return {key: facts[key] for key in keys}


def drift(recorded: Results, spec: SpecReport, passed: set[str], deep: bool) -> Iterator[str]:
    """How the results of the stages that passed differ from the recorded ones."""
    old, new = recorded.get(spec["name"], {}), results_of(spec)
    claim_facts = ["tlc"] * ("tlc" in passed) + ["lean", "axioms"] * ("lean" in passed)
    sections = {
        "claims": bool(claim_facts),
        "instances": "tlc" in passed,
        "cross": "cross" in passed,
    }
    for section in (name for name, ran in sections.items() if ran):
        before, after = old.get(section, {}), new[section]
        if deep and section == "cross":
            continue
        for name in dict.fromkeys([*before, *([] if deep else after)]):
            if name not in before or name not in after:
                where = "not in" if name in after else "only in"
                yield f"{name} is {where} {SNAPSHOT}"
                continue
            for fact in claim_facts if section == "claims" else after[name]:
                was, now = before[name].get(fact), after[name].get(fact)
                if was != now:
                    yield f"{name}: {fact} is now {now}, but {SNAPSHOT} records {was}"


def lost_evidence(old: Results, new: Results) -> Iterator[str]:
    for spec, sections in old.items():
        now = new.get(spec, dict.fromkeys(_SECTIONS, {}))  # noqa: RUF024
        for claim, facts in sections["claims"].items():
            for column in ("tlc", "lean"):
                was = facts.get(column)
                if was in _EVIDENCE and now["claims"].get(claim, {}).get(column) != was:
                    yield f"{spec}: {claim} is no longer {was}"
        for section, what in (("instances", "checked"), ("cross", "compared")):
            gone = (name for name in sections[section] if name not in now[section])
            yield from (f"{spec}: {name} is no longer {what}" for name in gone)
