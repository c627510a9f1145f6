"""What a reviewer needs to know of one spec, as a few labelled entries that every form shows."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from translator.immutable import immutable
from xval.reports import bounds, sampling, wording
from xval.reports.results import ClaimRow, Described, Report, SpecReport
from xval.reports.wording import Column
from xval.system.plurals import counted

MOST_NAMED = 3
MOST_NAMED_PROBLEMS = 10
LONGEST_REASON = 160

_BY: dict[Column, str] = {"tlc": "by a search", "lean": "in Lean", "upstream": "upstream"}

Key = TypeVar("Key", bound=Hashable)


@immutable()
class Entry:
    """`label` is a status, or says what else the entry is about."""

    label: str
    text: str
    details: Sequence[str] = ()


def totals(spec: SpecReport) -> str:
    kinds = Counter(row["kind"] for row in spec["claims"])
    scenarios, built_in = kinds["scenario"], kinds["built in"]
    claims = len(spec["claims"]) - scenarios
    text = f"{counted(claims, 'claim')} ({'all' if built_in == claims else built_in} built in)"
    return f"{text}, {counted(scenarios, 'scenario')}" if scenarios else text


def entries(report: Report, spec: SpecReport) -> list[Entry]:
    """What went wrong, what holds, what that rests on, and what was not done."""
    return [
        *_problems(report, spec),
        *_proved(spec),
        *_checked(spec),
        *_single_runs(spec),
        *_sampled(spec),
        *_compared(spec),
        *_assumed(spec),
        *_not_checked(spec),
        *_left_out(spec),
    ]


def _problems(report: Report, spec: SpecReport) -> Iterator[Entry]:
    for status in ("failed", "proof broken", "incomplete"):
        for column in wording.COLUMNS:
            if rows := _having(spec, column, status):
                where = "" if (status, column) == ("failed", "tlc") else f"{_BY[column]}: "
                names = _listed([row["name"] for row in rows], MOST_NAMED_PROBLEMS)
                reasons = dict.fromkeys(_reason(row, column) for row in rows)
                # The findings have each failure in full.
                details = [] if status == "failed" else [*reasons][:MOST_NAMED]
                yield Entry(status, where + names, details)
    own = (it for it in report["findings"] if it.get("spec") == spec["name"])
    for (verdict, stage), count in Counter((it["verdict"], it["stage"]) for it in own).items():
        text = f"the {stage} stage has {counted(count, 'finding')}, below"
        yield Entry(wording.STATUS_ON_AN_INSTANCE[verdict], text)


def _proved(spec: SpecReport) -> Iterator[Entry]:
    groups = _grouped(_having(spec, "lean", "proved"), lambda row: row["lean"].get("single_run"))
    parts = []
    if general := groups.get(None):
        # A bare count would not show that the only proof is of a built-in claim.
        claims = _claims(general) if len(general) <= MOST_NAMED else counted(len(general), "claim")
        parts.append(f"{claims} for all sizes")
    if examples := groups.get("example"):
        parts.append(f"{counted(len(examples), 'claim')} by an example")
    if scenarios := groups.get("scenario"):
        parts.append(f"{counted(len(scenarios), 'scenario')} as written")
    if parts:
        lean = spec["lean"]
        audit = [wording.audit_text(lean), *lean.get("notes", ())] if lean else []
        yield Entry("proved", "; ".join(parts), audit)
    upstream = _having(spec, "upstream", "proved")
    for detail, group in _grouped(upstream, lambda row: row["upstream"]["detail"]).items():
        yield Entry("proved", f"upstream: {counted(len(group), 'claim')}, each {detail}")


def _checked(spec: SpecReport) -> Iterator[Entry]:
    """Claims are counted together only if the very same instances judged them."""
    basis = spec["basis"]
    rows = [row for row in _having(spec, "tlc", "checked") if "single_run" not in row["tlc"]]
    groups = _grouped(rows, lambda row: tuple(row["tlc"]["instances"]))
    within = f", within {basis['constraint']['name']}" if "constraint" in basis else ""
    for place, names in enumerate(sorted(groups, key=lambda it: -len(groups[it]))):
        claims = _claims(groups[names]) if place else counted(len(groups[names]), "claim")
        text = f"{claims} on {bounds.headline(names, basis['shapes'])}{within}"
        yield Entry("checked", text, bounds.families(names, basis["shapes"]))
    if groups and "constraint" in basis:
        text = f"a search goes on only from states that meet {_described(basis['constraint'])}"
        yield Entry("bounded", text)
    if "reduction" in basis and any("reduction" in it for it in spec["instances"]):
        extent = "tested on part of the unreduced states, and assumed right for the rest"
        yield Entry("reduced", f"by {_described(basis['reduction'])}", [extent])


def _single_runs(spec: SpecReport) -> Iterator[Entry]:
    words = Counter(wording.status_of(row["tlc"]) for row in spec["claims"])
    if shown := words["shown"]:
        yield Entry("shown", f"{counted(shown, 'claim')} that some run exists, by finding one")
    if played := words["played"]:
        yield Entry("played", f"{counted(played, 'scenario')}; a scenario is one run, not a search")


def _sampled(spec: SpecReport) -> Iterator[Entry]:
    for sample in spec.get("samples", ()):
        if count := sum(it["verdict"] == "sampled" for it in sample["claims"].values()):
            where = bounds.headline([sample["instance"]], spec["basis"]["shapes"])
            text = f"{counted(count, 'claim')} on {where}, which was not searched"
            yield Entry("sampled", text, [sampling.extent(sample)])


def _compared(spec: SpecReport) -> Iterator[Entry]:
    if not (cross := spec["cross"]):
        return
    extents: dict[str, list[str]] = {}
    for evaluator, name in wording.EVALUATORS.items():
        sampled = Counter(
            it["sampled"] for it in cross["comparisons"] if it["evaluator"] == evaluator
        )
        nouns = {False: "whole graph", True: "sample"}
        if parts := [counted(sampled[key], noun) for key, noun in nouns.items() if sampled[key]]:
            extents.setdefault(" and ".join(parts), []).append(name)
    if extents:
        each = (f"with {_joined(names)} on {extent}" for extent, names in extents.items())
        yield Entry("compared", f"CPython {'; '.join(each)}")


def _assumed(spec: SpecReport) -> Iterator[Entry]:
    basis = spec["basis"]
    proved = _having(spec, "lean", "proved")
    declared = {it["name"] for it in (*basis["assumptions"], *basis["contracts"])}
    yield from (Entry("assumes", _described(it)) for it in basis["assumptions"])
    assumed = dict.fromkeys(it for row in proved for it in row["lean"].get("assumes", ()))
    if others := [it for it in assumed if it not in declared]:
        yield Entry("assumes", f"{', '.join(others)}, in proofs")
    for contract in basis["contracts"]:
        yield Entry("assumes", f"{contract['name']}, for progress: {'; '.join(contract['terms'])}")
    if further := [row["name"] for row in proved if row["lean"].get("assumes_in_lean")]:
        names = _listed(further, MOST_NAMED_PROBLEMS)
        yield Entry("assumes", f"more, as stated by hand in Lean, for {names}")


def _not_checked(spec: SpecReport) -> Iterator[Entry]:
    columns: tuple[Column, ...] = ("tlc", "lean")
    for column in columns:
        groups = _grouped(_having(spec, column, "not checked"), partial(_reason, column=column))
        for reason, rows in groups.items():
            claims = "every claim" if len(rows) == len(spec["claims"]) else _claims(rows)
            yield Entry("not checked", f"{_BY[column]}: {claims} ({reason})")
    untouched = [
        row
        for row in spec["claims"]
        if all(row[column]["status"] == "not checked" for column in wording.COLUMNS)
    ]
    if 0 < len(untouched) < len(spec["claims"]):
        yield Entry("not checked", f"in any way: {_claims(untouched)}")


def _left_out(spec: SpecReport) -> Iterator[Entry]:
    if names := spec["basis"]["left_out"]:
        yield Entry("left out", f"{bounds.headline(names, spec['basis']['shapes'])}; add --deep")


def _having(spec: SpecReport, column: Column, status: str) -> list[ClaimRow]:
    return [row for row in spec["claims"] if row[column]["status"] == status]


def _grouped(rows: Iterable[ClaimRow], key: Callable[[ClaimRow], Key]) -> dict[Key, list[ClaimRow]]:
    groups: dict[Key, list[ClaimRow]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return groups


def _claims(rows: Sequence[ClaimRow]) -> str:
    return _listed([row["name"] for row in rows], MOST_NAMED)


def _listed(names: Sequence[str], most: int) -> str:
    if len(names) <= most:
        return ", ".join(names)
    return f"{', '.join(names[: most - 1])} and {len(names) - most + 1} more"


def _joined(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _reason(row: ClaimRow, column: Column) -> str:
    line = row[column]["detail"].partition("\n")[0]
    return line if len(line) <= LONGEST_REASON else f"{line[:LONGEST_REASON]}…"


def _described(item: Described) -> str:
    paragraph = " ".join(item["doc"].partition("\n\n")[0].split())
    return f"{item['name']}: {paragraph}" if paragraph else item["name"]
