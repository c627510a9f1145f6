"""Lean proofs of a spec's claims for every size, from lemmas that are written in Python.

Each claim and step is put in plain logic (`meaning`). For each step and lemma, Z3 picks the
instances of the hypotheses and of the library's facts that matter (`instances`), and a tableau
turns those into a term (`tableau`). Lean only checks the term, so a mistake here can cost a proof
but cannot make a false one.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from types import MappingProxyType

from translator import ir
from translator.depth import deep_recursion
from translator.lean.auto.development import Development
from translator.lean.auto.planning import Planner, Task, tasks_under
from translator.lean.auto.results import Obligation, Proof

__all__ = ["Obligation", "Proof", "proof_files"]


@deep_recursion()
def proof_files(
    spec: ir.Spec,
    lemmas: Sequence[ir.Invariant],
    goals: Sequence[ir.Claim],
    by_hand: Mapping[str, str] = MappingProxyType({}),
    given_up: Collection[str] = (),
    report: Callable[[Obligation], None] = lambda obligation: None,
) -> Proof:
    """`by_hand` gives the module that has a person's proof, for some obligations by name.

    Those that are `given_up` are left open with no search.
    """
    development = Development(spec, lemmas, goals)
    wanted = {goal: found.lemmas for goal in goals if (found := development.claims.get(goal))}
    conjuncts = [lemma for parts in wanted.values() for lemma in parts]
    planner = Planner(
        development.theory,
        development.assumptions,
        development.steps,
        by_hand,
        given_up,
        lambda task: report(development.obligation(task)),
    )
    helpers = [lemma for lemma in development.lemmas if lemma not in conjuncts]
    solutions, unsolved = planner.plan(conjuncts, helpers)

    lost = {
        task: {goal.name for goal, parts in wanted.items() if failed.intersection(parts)}
        for task, failed in unsolved.items()
    }
    proved = [goal for goal in wanted if not any(goal.name in names for names in lost.values())]
    users: dict[Task, set[str]] = defaultdict(set)
    for goal in proved:
        for task in (task for lemma in wanted[goal] for task in tasks_under(lemma, solutions)):
            users[task].add(goal.name)
    needed = {task: solution for task, solution in solutions.items() if task in users}
    left = [development.obligation(task, names) for task, names in lost.items()]
    for name in (goal.name for goal in goals if goal not in wanted):
        left.append(Obligation(name, None, name, frozenset([name]), skeleton=""))
    return Proof(
        development.files(proved, needed, by_hand, is_any_open=bool(left)),
        [development.obligation(task, users[task]) for task in needed],
        frozenset(goal.name for goal in proved),
        left,
    )
