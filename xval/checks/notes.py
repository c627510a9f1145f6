"""Sentences that say what a run or a check assumes, and what it leaves out."""

from collections.abc import Collection, Iterator

from translator import ir
from translator.ir.instances import describe
from xval.engines.selection import is_temporal

MOST_NAMED = 3


def notes_on_run(spec: ir.Spec, *, deep: bool) -> Iterator[str]:
    yield from _lack_of_claims(spec)
    yield from _assumptions(spec)
    if skipped := left_out(spec, deep=deep):
        yield f"Left out, as they need --deep: {'; '.join(skipped)}."


def left_out(spec: ir.Spec, *, deep: bool) -> list[str]:
    return [describe(spec, it) for it in (*spec.instances, *spec.simulated) if it.deep and not deep]


def notes_on_check(spec: ir.Spec, instance: ir.Instance, names: Collection[str]) -> Iterator[str]:
    yield from _lack_of_claims(spec)
    if any(is_temporal(spec.claim(name)) for name in names):
        yield from _assumptions(spec)
    unasked = [claim for claim in spec.all_claims if claim.name not in names]
    groups = {
        "Claims left out": [
            it.name for it in unasked if not isinstance(it, ir.Scenario | ir.LeanClaim)
        ],
        "Scenarios left to `xval run`": [it.name for it in unasked if isinstance(it, ir.Scenario)],
        "Claims that only Lean can judge": [
            it.name for it in unasked if isinstance(it, ir.LeanClaim)
        ],
    }
    for title, members in groups.items():
        if members:
            yield f"{title}: {', '.join(members)}."
    others = [it for it in (*spec.instances, *spec.simulated) if it != instance]
    for command, deep in (("xval run", False), ("xval run --deep", True)):
        if listed := [describe(spec, it) for it in others if it.deep == deep]:
            more = f"; and {len(listed) - MOST_NAMED} more" if len(listed) > MOST_NAMED else ""
            yield f"Instances left to `{command}`: {'; '.join(listed[:MOST_NAMED])}{more}."


def _lack_of_claims(spec: ir.Spec) -> Iterator[str]:
    if all(isinstance(claim, ir.Scenario) for claim in spec.claims):
        yield f"{spec.name} makes no claim of its own, so only the built-in ones are checked."


def _assumptions(spec: ir.Spec) -> Iterator[str]:
    for contract in spec.contracts:
        yield f"{contract.name} assumes: {'; '.join(contract_terms(contract))}."


def contract_terms(contract: ir.Contract) -> list[str]:
    ending = [f"{_for_each(it.args)}{_call(it)} is never true forever" for it in contract.transient]
    return [*ending, *map(_fairness, contract.fairness)]


def _fairness(term: ir.Fairness) -> str:
    steps = " or ".join(_call(action, term.each) for action in term.actions)
    enabled = "is enabled again and again" if term.strong else "stays enabled"
    if term.is_per_step:
        return f"{_for_each(term.each)}if {steps} {enabled}, it is taken"
    return f"{_for_each(term.each)}if some step among {steps} {enabled}, one of them is taken"


def _for_each(variables: Collection[ir.Var]) -> str:
    return f"for each {' and '.join(it.label for it in variables)}, " if variables else ""


def _call(declaration: ir.Declaration, named: Collection[ir.Var] | None = None) -> str:
    args = (arg.label if named is None or arg in named else "_" for arg in declaration.args)
    return f"{declaration.name}({', '.join(args)})"
