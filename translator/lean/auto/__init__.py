"""Lean proofs of a spec's claims for every size, from lemmas that are written in Python.

Each claim and step is put in plain logic (`meaning`). For each step and lemma, Z3 picks the
instances of the hypotheses and of the library's facts that matter (`instances`), and a tableau
turns those into a term (`tableau`). Lean only checks the term, so a mistake here can cost a proof
but cannot make a false one.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType

from translator import ir
from translator.depth import deep_recursion
from translator.lean.auto.goals import decompose
from translator.lean.auto.library import modules_for
from translator.lean.auto.planning import Planner, Task, tasks_under
from translator.lean.auto.statements import About, Statements
from translator.lean.auto.theorems import ALL_LEMMAS, Theorems, structure
from translator.lean.auto.theory import Theory
from translator.lean.raising import raising
from translator.text.templating import render

__all__ = ["Obligation", "Proof", "proof_files"]

_OPERATIONS = ("FinSet.add", "FinSet.of", "FinSet.size", "Table.get", "Table.set", "Py.get")


@dataclass(frozen=True)
class Obligation:
    """The theorem `name` says that the action keeps the lemma, or a conjunct of it.

    With no action it is about the initial states, or the lemma follows from others. `goals` are
    the claims that rest on it, and `skeleton` is a file in which to prove it by hand.
    """

    name: str
    action: str | None
    lemma: str
    goals: frozenset[str]
    skeleton: str


@dataclass(frozen=True)
class Proof:
    """`files` prove the goals in `proved`. The others rest on an obligation that is `open`."""

    files: dict[str, str]
    obligations: list[Obligation]
    proved: frozenset[str]
    open: list[Obligation]

    def obligation_at(self, file: str, line: int) -> Obligation | None:
        lines = self.files.get(file, "").split("\n")[:line]
        start = next((it for it in reversed(lines) if it and not it.startswith(" ")), "")
        words = start.split()
        return next((it for it in self.obligations if words[:2] == ["theorem", it.name]), None)


def _sealed(obligations: list[str], theory: Theory) -> list[str]:
    """They use only the stated facts about each part, and Lean would lose time looking inside."""
    named = theory.declarations.needed_by(obligations)
    sealed = [name for name, text in named.items() if text.startswith("noncomputable def")]
    return [" ".join(["section\nseal", *sealed, *_OPERATIONS]), *obligations, "end"]


@deep_recursion()
def proof_files(
    spec: ir.Spec,
    lemmas: Sequence[ir.Invariant],
    goals: Sequence[ir.Claim],
    by_hand: Mapping[str, str] = MappingProxyType({}),
    report: Callable[[Obligation], None] = lambda obligation: None,
) -> Proof:
    """`by_hand` gives the module that has a person's proof, for some obligations by name."""
    theory = Theory(spec, lemmas)
    module, statements = theory.names.module, Statements(theory)
    assumptions = [statements.assumption(assumption) for assumption in spec.assumptions]
    start, for_all_initial = statements.start()
    steps = [start, *map(statements.step, spec.actions)]
    # In order of name, so that a lemma is called the same whichever claims are goals.
    claims = sorted(dict.fromkeys([*lemmas, *goals]), key=lambda claim: claim.name)
    decomposed = {it: found for it in claims if (found := decompose(it, statements, raising(spec)))}
    wanted = {goal.name: decomposed[goal].lemmas for goal in goals if goal in decomposed}
    helpers = [it for claim in decomposed if claim not in goals for it in decomposed[claim].lemmas]
    every = [lemma for found in decomposed.values() for lemma in found.lemmas]

    ordered = list(
        statements.kept_in_order([*(it.formula for it in every), *(it.formula for it in steps)])
    )
    helpers, every = helpers + ordered, every + ordered

    about_states = [lemma for lemma in every if lemma.about is About.STATE]

    def file(imports: Iterable[str], items: Iterable[str]) -> str:
        return render("lean", "Found.lean", module=module, imports=imports, items=items)

    def described(task: Task, lost: Iterable[str] = ()) -> Obligation:
        theorem = Theorems(theory, assumptions, steps, {}).to_prove_by_hand(task, about_states)
        skeleton = render("lean", "ByHand.lean", module=module, theorem=theorem)
        action = task.step.action.name if task.step and not task.step.is_initial else None
        return Obligation(task.name, action, task.lemma.owner, frozenset(lost), skeleton)

    planner = Planner(theory, assumptions, steps, by_hand, lambda task: report(described(task)))
    solutions, unsolved = planner.plan([it for parts in wanted.values() for it in parts], helpers)
    lost = {
        task: {name for name, parts in wanted.items() if failed.intersection(parts)}
        for task, failed in unsolved.items()
    }
    proved = [
        it
        for it in goals
        if it.name in wanted and not any(it.name in names for names in lost.values())
    ]
    users: dict[Task, set[str]] = {}
    for goal in proved:
        for task in (task for lemma in wanted[goal.name] for task in tasks_under(lemma, solutions)):
            users.setdefault(task, set()).add(goal.name)
    solutions = {task: solution for task, solution in solutions.items() if task in users}

    theorems = Theorems(theory, assumptions, steps, solutions)
    proofs = [theorems.obligation(task) for task, solution in solutions.items() if solution.proof]
    proofs = _sealed(proofs, theory)
    proofs += theorems.induction(for_all_initial)
    proofs += [theorems.claim(goal, decomposed[goal].proof(theorems)) for goal in proved]
    bundle = structure(ALL_LEMMAS, "What a proof by hand may assume.", about_states)
    public = [
        *(it.definition for it in (*assumptions, *every)),
        *(f"Step.{it.name}" for it in steps),
    ]
    definitions = theory.declarations.needed_by(public)
    support = theory.declarations.needed_by(proofs)
    proofs = [*(text for name, text in support.items() if name not in definitions), *proofs]

    imports = [f"{module}.Generated.Claims", *modules_for("\n".join(definitions.values()))]
    files = {f"{module}/Found/Lemmas.lean": file(imports, [*definitions.values(), bundle])}
    if proved:
        hand_written = sorted({by_hand[task.name] for task in solutions if task.name in by_hand})
        imports = [f"{module}.Found.Lemmas", *modules_for("\n".join(proofs)), *hand_written]
        files[f"{module}/Found/Proofs.lean"] = file(imports, proofs)
    others = [goal.name for goal in goals if goal not in decomposed]
    return Proof(
        files,
        [described(task, users[task]) for task in solutions],
        frozenset(goal.name for goal in proved),
        [described(task, names) for task, names in lost.items()]
        + [Obligation(name, None, name, frozenset([name]), "") for name in others],
    )
