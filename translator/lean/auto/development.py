"""One spec's lemmas and steps, and the modules that state them and prove the goals."""

from collections.abc import Iterable, Mapping, Sequence

from translator import ir
from translator.lean.auto.goals import decompose
from translator.lean.auto.library import modules_for
from translator.lean.auto.planning import Solution, Task
from translator.lean.auto.results import Obligation
from translator.lean.auto.statements import About, Statements
from translator.lean.auto.theorems import ALL_LEMMAS, Theorems, structure
from translator.lean.auto.theory import Theory
from translator.lean.raising import raising
from translator.text.templating import render

_OPERATIONS = ("FinSet.add", "FinSet.of", "FinSet.size", "Table.get", "Table.set", "Py.get")


class Development:
    """`claims` has each claim or lemma of a kind that can be proved this way."""

    def __init__(
        self, spec: ir.Spec, lemmas: Sequence[ir.Invariant], goals: Sequence[ir.Claim]
    ) -> None:
        self.theory = Theory(spec, lemmas)
        self._module, statements = self.theory.names.module, Statements(self.theory)
        self.assumptions = [statements.assumption(assumption) for assumption in spec.assumptions]
        start, self._for_all_initial = statements.start()
        self.steps = [start, *map(statements.step, spec.actions)]
        # In order of name, so that a lemma is called the same whichever claims are goals.
        self.claims = {
            claim: found
            for claim in sorted(dict.fromkeys([*lemmas, *goals]), key=lambda claim: claim.name)
            if (found := decompose(claim, statements, raising(spec)))
        }
        self.lemmas = [lemma for found in self.claims.values() for lemma in found.lemmas]
        formulas = [*(lemma.formula for lemma in self.lemmas), *(it.formula for it in self.steps)]
        self.lemmas += statements.kept_in_order(formulas)
        self._about_states = [lemma for lemma in self.lemmas if lemma.about is About.STATE]

    def obligation(self, task: Task, goals: Iterable[str] = ()) -> Obligation:
        theorems = Theorems(self.theory, self.assumptions, self.steps, {})
        theorem = theorems.to_prove_by_hand(task, self._about_states)
        skeleton = render("lean", "ByHand.lean", module=self._module, theorem=theorem)
        action = task.step.action.name if task.step and not task.step.is_initial else None
        return Obligation(task.name, action, task.lemma.owner, frozenset(goals), skeleton)

    def files(
        self,
        goals: Sequence[ir.Claim],
        solutions: Mapping[Task, Solution],
        by_hand: Mapping[str, str],
        *,
        is_any_open: bool,
    ) -> dict[str, str]:
        """Each module costs a start of Lean, so the lemmas get one only if a person may need it."""
        imports = [f"{self._module}.Generated.Claims"]
        stated: Mapping[str, str] = {}
        files = {}
        if by_hand or is_any_open or not goals:
            names = [lemma.definition for lemma in (*self.assumptions, *self.lemmas)]
            names += [step.definition for step in self.steps]
            stated = self.theory.declarations.needed_by(names)
            bundle = structure(ALL_LEMMAS, "What a proof by hand may assume.", self._about_states)
            files = self._file("Lemmas", imports, [*stated.values(), bundle])
            hand_written = {by_hand[task.name] for task in solutions if task.name in by_hand}
            imports = [f"{self._module}.Found.Lemmas", *sorted(hand_written)]
        if goals:
            proofs = self._proofs(goals, solutions)
            support = self.theory.declarations.needed_by(proofs)
            first = [text for name, text in support.items() if name not in stated]
            files |= self._file("Proofs", imports, [*first, *proofs])
        return files

    def _proofs(self, goals: Sequence[ir.Claim], solutions: Mapping[Task, Solution]) -> list[str]:
        theorems = Theorems(self.theory, self.assumptions, self.steps, solutions)
        obligations = [theorems.obligation(task) for task, it in solutions.items() if it.proof]
        # They use only the stated facts about these, and Lean would lose time looking inside.
        named = self.theory.declarations.needed_by(obligations)
        parts = [name for name, text in named.items() if text.startswith("noncomputable def")]
        return [
            " ".join(["section\nseal", *parts, *_OPERATIONS]),
            *obligations,
            "end",
            *theorems.induction(self._for_all_initial),
            *(theorems.claim(goal, self.claims[goal].proof(theorems)) for goal in goals),
        ]

    def _file(self, name: str, imports: Sequence[str], items: Sequence[str]) -> dict[str, str]:
        imports = [*imports, *modules_for("\n".join(items))]
        text = render("lean", "Found.lean", module=self._module, imports=imports, items=items)
        return {f"{self._module}/Found/{name}.lean": text}
