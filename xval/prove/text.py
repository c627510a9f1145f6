"""The outcome of `xval prove`, as text for a terminal."""

from collections import Counter
from collections.abc import Iterator
from textwrap import indent

from click import style

from xval.prove.escapes import escape_lines
from xval.prove.results import ClaimOutcome, OpenGoal, ProveReport, SpecOutcome
from xval.reports.terminal import finding_lines, plain, table, trace_lines, word
from xval.system.plurals import counted

_COLOURS = {"proved": "green", "false": "red"}


def render(report: ProveReport) -> str:
    lines = [line for spec in report["specs"] for line in ("", *_spec_lines(spec))]
    statuses = Counter(it["status"] for spec in report["specs"] for it in spec["claims"].values())
    tally = ", ".join(f"{count} {status}" for status, count in statuses.items())
    summary = f"{word(report['verdict'])}: {tally}, in {report['seconds']:.1f} s"
    return "\n".join([*lines, "", *map(plain, report["notes"]), summary])


def _status(claim: ClaimOutcome) -> str:
    return style(claim["status"], fg=_COLOURS.get(claim["status"], "yellow"))


def _spec_lines(spec: SpecOutcome) -> Iterator[str]:
    yield f"{style(plain(spec['name']), bold=True)} ({plain(spec['file'])})"
    claims = spec["claims"]
    yield from table([[plain(name), _status(it), _note(it)] for name, it in claims.items()])
    # Claims that are stuck on the same thing share one account of it.
    accounts: dict[tuple[str, ...], list[str]] = {}
    for name, claim in claims.items():
        if account := tuple(_account(claim)):
            accounts.setdefault(account, []).append(name)
    for account, names in accounts.items():
        yield from ("", f"{_status(claims[names[0]])} {plain(', '.join(names))}", *account)
    for finding in spec["findings"]:
        yield from ("", *finding_lines(finding))
    if spec["wrote"]:
        yield ""
    for path in spec["wrote"]:
        count = f" ({counted(len(spec['lemmas']), 'lemma')})" if path.endswith(".py") else ""
        yield f"wrote {plain(path)}{count}"


def _note(claim: ClaimOutcome) -> str:
    note = claim["detail"].partition("\n")[0]
    if assumed := claim.get("assumes"):
        note += f", assuming {', '.join(assumed)}"
    if claim["status"] == "proved" and claim["by_hand"]:
        note += " (by hand)"
    return plain(note)


def _account(claim: ClaimOutcome) -> Iterator[str]:
    if more := claim["detail"].partition("\n")[2]:
        yield indent(plain(more), "    ")
    if claim.get("lemmas_so_far"):
        yield "  The lemmas so far:"
        yield from (indent(plain(it.strip()), "      ") for it in claim["lemmas_so_far"].values())
    if "trace" in claim:
        yield f"  On {plain(claim['trace']['instance'])}:"
        yield from trace_lines(claim["trace"])
    if "trace" in claim and claim["status"] == "not found":
        yield "  That run breaks the lemma. Add an @invariant that says it truly, and try again."
    if "escape" in claim:
        yield from escape_lines(claim["escape"], "the claims and all lemmas so far")
        yield "  If that state cannot be reached, add an @invariant that says why, and try again."
        yield "  `xval check` tells you at once if your invariant is false."
    for goal in claim.get("open_goals", ()):
        yield from _goal_lines(goal)
    if "open_goals" in claim:
        yield "  Then run `xval prove` again, which does the rest."


def _goal_lines(goal: OpenGoal) -> Iterator[str]:
    what = f"{goal['action']} keeps {goal['lemma']}" if goal["action"] else f"{goal['lemma']} holds"
    yield plain(f"  Left to prove: {what}. Prove it by hand in {goal['file']}:")
    yield from ("", indent(plain(goal["skeleton"].strip()), "      "), "")
