"""validation_snapshot.json: only what is the same on every machine."""

import json
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath, PureWindowsPath
from typing import Annotated, Any, Literal, NotRequired, TypeAlias, TypedDict

from msgspec import Meta, Struct, to_builtins

from xval.project.project import SNAPSHOT, Project
from xval.project.typed_json import BadJson, convert, parse
from xval.project.upstream import Upstream
from xval.reports.results import SpecReport, Status
from xval.system.errors import UsageError
from xval.system.files import replace_file

FORMAT = 2

_EVIDENCE = ("proved", "checked")


class ClaimFacts(TypedDict):
    tlc: Status
    lean: Status
    axioms: NotRequired[list[str]]


class GraphFacts(TypedDict):
    """Of an instance that was checked, or with `sampled` of one that was compared."""

    states: int
    transitions: int | None
    sampled: NotRequired[bool]


class SpecResults(TypedDict):
    claims: dict[str, ClaimFacts]
    instances: dict[str, GraphFacts]
    cross: dict[str, GraphFacts]


Results: TypeAlias = dict[str, SpecResults]
"""By the spec's name. They are plain data, since a shard's report carries them."""


class Snapshot(Struct, frozen=True):
    sources: dict[str, str]
    results: Results
    upstream: Upstream | None = None


class _Versioned(Struct):
    """All that every format has in common."""

    format: Annotated[int, Meta(ge=1)]


class _Module1(Struct):
    theorems: dict[str, str]


class _Upstream1(Struct):
    modules: list[_Module1]


class _Format1(Struct):
    """The part of format 1 that the migration changes."""

    upstream: _Upstream1 | None = None


def read_snapshot(project: Project) -> Snapshot | None:
    try:
        data = parse(project.snapshot.read_bytes())
        if (version := convert(data, _Versioned).format) > FORMAT:
            raise UsageError(
                f"{project.snapshot} has format {version}, and this xval reads up to {FORMAT}. "
                "Upgrade xval."
            )
        if version == 1:
            _migrate_from_1(data)
        snapshot = convert(data, Snapshot)
    except FileNotFoundError:
        return None
    except BadJson as error:
        raise UsageError(
            f"{project.snapshot} is corrupt: {error}. Mend it, restore it from version control, "
            "or delete it and run `xval snapshot`."
        ) from None
    modules = snapshot.upstream.modules if snapshot.upstream else ()
    for path in [*snapshot.sources, *(it.adapter for it in modules if it.adapter)]:
        if PureWindowsPath(path).anchor or ".." in PurePosixPath(path.replace("\\", "/")).parts:
            raise UsageError(f"{project.snapshot}: the path {path} leads outside the project")
    return snapshot


def _migrate_from_1(data: Any) -> None:
    """Format 1 gave a claim one upstream theorem, and had no hashes of what the modules rest on."""
    if convert(data, _Format1).upstream:
        for module in data["upstream"]["modules"]:
            module["theorems"] = {claim: [name] for claim, name in module["theorems"].items()}


def write_snapshot(project: Project, snapshot: Snapshot) -> None:
    data = {"format": FORMAT, **to_builtins(snapshot)}
    replace_file(project.snapshot, (json.dumps(data, indent=2) + "\n").encode())


def results_of(spec: SpecReport) -> SpecResults:
    results = _no_results()
    for row in spec["claims"]:
        facts = ClaimFacts(tlc=row["tlc"]["status"], lean=row["lean"]["status"])
        if "axioms" in row["lean"]:
            facts["axioms"] = sorted(row["lean"]["axioms"])
        results["claims"][row["name"]] = facts
    for checked in spec["instances"]:
        if checked["verdict"] == "pass":
            results["instances"][checked["instance"]] = GraphFacts(
                states=checked["states"], transitions=checked["transitions"]
            )
    for compared in spec["cross"]["comparisons"] if spec["cross"] else []:
        results["cross"][f"{compared['evaluator']} on {compared['instance']}"] = GraphFacts(
            states=compared["states"],
            transitions=compared["transitions"],
            sampled=compared["sampled"],
        )
    return results


def _no_results() -> SpecResults:
    return SpecResults(claims={}, instances={}, cross={})


def drift(recorded: Results, spec: SpecReport, passed: set[str], deep: bool) -> Iterator[str]:
    """How the results of the stages that passed differ from the recorded ones.

    A deep run checks more instances than were recorded, and compares other graphs.
    """
    old, new = recorded.get(spec["name"], _no_results()), results_of(spec)
    claim_facts = []
    if "tlc" in passed:
        claim_facts += ["tlc"]
    if "lean" in passed:
        claim_facts += ["lean", "axioms"]
    counts = ["states", "transitions"]
    if claim_facts:
        yield from _differences(old["claims"], new["claims"], claim_facts, deep)
    if "tlc" in passed:
        yield from _differences(old["instances"], new["instances"], counts, deep)
    if "cross" in passed and not deep:
        yield from _differences(old["cross"], new["cross"], [*counts, "sampled"], deep)


def _differences(
    before: Mapping[str, Mapping[str, object]],
    after: Mapping[str, Mapping[str, object]],
    facts: list[str],
    may_have_more: bool,
) -> Iterator[str]:
    for name in before if may_have_more else {**before, **after}:
        if name not in before or name not in after:
            where = "not in" if name in after else "only in"
            yield f"{name} is {where} {SNAPSHOT}"
            continue
        for fact in facts:
            was, now = before[name].get(fact), after[name].get(fact)
            if was != now:
                yield f"{name}: {fact} is now {now}, but {SNAPSHOT} records {was}"


def lost_evidence(old: Results, new: Results) -> Iterator[str]:
    columns: tuple[Literal["tlc", "lean"], ...] = ("tlc", "lean")
    for spec, before in old.items():
        if (after := new.get(spec)) is None:
            yield f"{spec}: the spec is gone, and with it all that was checked or proved"
            continue
        for claim, facts in before["claims"].items():
            now = after["claims"].get(claim)
            for column in columns:
                if facts[column] in _EVIDENCE and not (now and now[column] == facts[column]):
                    yield f"{spec}: {claim} is no longer {facts[column]}"
        for name in before["instances"]:
            if name not in after["instances"]:
                yield f"{spec}: {name} is no longer checked"
        for name in before["cross"]:
            if name not in after["cross"]:
                yield f"{spec}: {name} is no longer compared"
