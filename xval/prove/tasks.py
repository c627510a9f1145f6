"""The two steps that run a solver, each in a child process: finding lemmas, and writing Lean.

Each compiles the spec for itself, and answers in names and text, which mean the same anywhere.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import field, replace
from pathlib import Path
from typing import TypeGuard

from translator import ir
from translator.frontend.compiler import compile_spec
from translator.immutable import immutable
from translator.lean.auto import Proof, proof_files
from xval.prove.child import Tell
from xval.prove.escapes import view_escape
from xval.prove.lemmas import Sources, extend
from xval.prove.refute import replayed
from xval.prove.results import ClaimOutcome
from xval.prove.search import Found, Refuted, Stuck, find_lemmas
from xval.system.limits import Limits

_SHARE_OF_TIME = 0.9
"""The search should give up with a reason before its process is killed."""


@immutable()
class Support:
    """What the goals rest on: found lemmas, and the names of invariants in the spec."""

    lemmas: Sources = field(default_factory=dict)
    given: Sequence[str] = ()


def search(
    path: Path, source: bytes, goals: Sequence[str], old: Sources, limits: Limits, tell: Tell
) -> Support | dict[str, ClaimOutcome]:
    """Support for all of the goals, or else the outcome of those that stand in the way."""
    extended = extend(compile_spec(path, source), old)
    spec = extended.spec
    others = [it for it in spec.claims if _can_help(it, goals)]
    answer = find_lemmas(
        spec,
        [spec.claim(name) for name in goals],
        [*others, *extended.lemmas],
        limits=replace(limits, seconds=limits.seconds * _SHARE_OF_TIME),
        on_progress=tell,
    )
    if isinstance(answer, Refuted):
        return {answer.claim: replayed(spec, answer.instance, answer.claim, answer.trace)}
    lemmas = {name: it for name, it in old.items() if name in answer.kept} | dict(answer.lemmas)
    if isinstance(answer, Found):
        return Support(lemmas, [name for name in answer.kept if name not in old])
    return {name: _not_found(spec, answer, lemmas) for name in answer.goals or goals}


def _can_help(claim: ir.Claim, goals: Sequence[str]) -> TypeGuard[ir.Invariant]:
    return isinstance(claim, ir.Invariant) and not claim.restrictions and claim.name not in goals


def _not_found(spec: ir.Spec, stuck: Stuck, lemmas: Sources) -> ClaimOutcome:
    outcome = ClaimOutcome(status="not found", detail=stuck.reason)
    if stuck.escape:
        outcome["escape"] = view_escape(spec, stuck.escape)
        outcome["lemmas_so_far"] = dict(lemmas)
    return outcome


def write(
    path: Path,
    source: bytes,
    goals: Sequence[str],
    support: Support,
    by_hand: Mapping[str, str],
    given_up: Collection[str],
    tell: Tell,
) -> Proof:
    extended = extend(compile_spec(path, source), support.lemmas)
    spec = extended.spec

    def proof_from(invariants: Sequence[ir.Invariant]) -> Proof:
        return proof_files(
            spec,
            [*invariants, *extended.lemmas],
            [spec.claim(name) for name in goals],
            by_hand,
            given_up,
            report=lambda obligation: tell(obligation.name),
        )

    every = [it for it in spec.claims if _can_help(it, goals)]
    given = [it for it in every if it.name in support.given]
    proof = proof_from(given)
    if not proof.open or given == every:
        return proof
    # An invariant that small instances can do without may be needed for all sizes.
    fuller = proof_from(every)
    return fuller if fuller.proved > proof.proved else proof
