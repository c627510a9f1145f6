"""Which claims xval can look for a proof of, and which a person has proved."""

import re

from translator import ir, lean
from translator.lean.raising import raising
from xval.project.project import Project
from xval.proofs.judge import own_files

KINDS = "invariants, laws, step properties and no_step_raises"

_COMMENT = re.compile(r"/-.*?-/|--[^\n]*", re.DOTALL)
_THEOREM = re.compile(r"(?<![\w.'])theorem\s+([\w.'«»]+)")


def is_provable(claim: ir.Claim) -> bool:
    return isinstance(claim, ir.Invariant | ir.StepProperty | ir.NoStepRaises)


def provable_claims(spec: ir.Spec) -> list[ir.Claim]:
    return [claim for claim in spec.all_claims if is_provable(claim)]


def plainly_true(spec: ir.Spec) -> list[str]:
    """The claims whose theorem comes with the generated statements."""
    return [] if raising(spec).is_possible else [ir.NoStepRaises.name]


def module_at(path: str) -> str:
    """The Lean module in the file at this path within the package."""
    return path.removesuffix(".lean").replace("/", ".")


def theorems_by_hand(project: Project, spec: ir.Spec) -> dict[str, str]:
    """By its name within the spec's namespace, the module of each theorem that a person wrote.

    This only decides what to leave alone. Whether such a theorem counts is for Lean to say.
    """
    prefixes = re.compile(rf"^(_root_\.)?{re.escape(lean.module_of(spec))}\.(Found\.)?")
    return {
        prefixes.sub("", name): module_at(path)
        for path, content in own_files(project, spec).items()
        for name in _THEOREM.findall(_COMMENT.sub(" ", content.decode("utf-8", "replace")))
    }


def claims_by_hand(project: Project, spec: ir.Spec) -> list[str]:
    names, theorems = lean.Names(spec), theorems_by_hand(project, spec)
    return [it.name for it in provable_claims(spec) if names.declaration(it) in theorems]
