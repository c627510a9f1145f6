"""The obligations that xval writes no proof of. Lean's own tactics try each once, and what they
leave goes to a person."""

import re
from collections.abc import Collection, Sequence

from translator import ir, lean
from translator.lean.auto import Obligation, Proof
from xval.project import found
from xval.project.project import Project
from xval.prove.goals import module_at, theorems_by_hand
from xval.prove.results import OpenGoal

MOST_TRIES = 4
"""A tactic that fails can take minutes, and many leftovers mean that some will."""


class Leftovers:
    def __init__(self, project: Project, spec: ir.Spec) -> None:
        self._project = project
        self._module = lean.module_of(spec)
        self.by_hand = theorems_by_hand(project, spec)
        self._trying: dict[str, Obligation] = {}
        self._tried: set[str] = set()

    def modules(self) -> dict[str, str]:
        """By name, the module of each theorem that xval need not write."""
        return {name: module_at(self._path(name)) for name in self._trying} | self.by_hand

    @property
    def given_up(self) -> set[str]:
        """Those that neither xval nor Lean's tactics could prove, and so are not tried again."""
        return self._tried - self._trying.keys()

    def take_on(self, obligations: Sequence[Obligation]) -> bool:
        """Whether there are new ones here for Lean to try."""
        new = {it.name: it for it in obligations if it.name not in self._tried}
        if not new or len(self._tried) + len(new) > MOST_TRIES:
            return False
        self._trying |= new
        self._tried.update(new)
        return True

    def give_up_on(self, modules: Collection[str]) -> bool:
        """Whether one of Lean's tries is among these modules, which it has rejected."""
        failed = [name for name in self._trying if module_at(self._path(name)) in modules]
        for name in failed:
            del self._trying[name]
        return bool(failed)

    def files(self, proof: Proof) -> dict[str, str]:
        """The tries that this proof imports."""
        used = (self._trying[it.name] for it in proof.obligations if it.name in self._trying)
        notice = f"-- {found.NOTICE}. Do not edit.\n"
        return {self._path(it.name): notice + it.skeleton.lstrip() for it in used}

    def for_a_person(self, obligation: Obligation) -> OpenGoal:
        stem = "".join(word.capitalize() for word in re.findall(r"[^\W_]+", obligation.name))
        return OpenGoal(
            theorem=obligation.name,
            action=obligation.action,
            lemma=obligation.lemma,
            file=self._project.relative(self._project.lean / self._module / f"{stem}.lean"),
            skeleton=obligation.skeleton,
        )

    def _path(self, name: str) -> str:
        return f"{self._module}/{found.FOLDER}/Tactics/{name}.lean"
