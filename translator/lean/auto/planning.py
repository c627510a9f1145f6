"""Decides what has to be proved for some goals, and finds each proof."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from translator.immutable import immutable
from translator.ir.traversal import reads, writes
from translator.lean.auto.declarations import names_in
from translator.lean.auto.instances import Effort
from translator.lean.auto.prover import Goal, Premise, prove
from translator.lean.auto.statements import About, Lemma, Step, function_of
from translator.lean.auto.terms import (
    AFTER,
    BEFORE,
    Term,
    connect,
    equal,
    make,
    negation,
    quantify,
    substitute,
    subterms,
)
from translator.lean.auto.theory import Theory
from translator.text.layout import Text

# How much to search: with the lemma as the only hypothesis, for a shortcut, and in earnest.
_ALONE = Effort(40_000)
_IMPLIED = Effort(100_000)
_FULL = (
    Effort(1_500_000),
    Effort(3_000_000, cost_of_guess=2, cost_of_rarity=2, tries_smaller_sets=True),
    Effort(4_000_000, cost_of_guess=24, cost_of_rarity=24),
    Effort(5_000_000, cost_of_guess=24, cost_of_rarity=12),
    Effort(20_000_000, cost_of_guess=40, cost_of_rarity=40),
)


class Task(NamedTuple):
    """The step keeps the lemma. With no step, the lemma follows from others."""

    lemma: Lemma
    step: Step | None

    @property
    def name(self) -> str:
        if not self.step:
            return f"{self.lemma.name}_follows"
        verb = "keeps" if self.lemma.about is About.STATE and not self.step.is_initial else "gives"
        return f"{self.step.name}_{verb}_{self.lemma.name}"

    @property
    def is_frame(self) -> bool:
        """The step writes nothing that the lemma reads."""
        if not self.step or self.step.is_initial or self.lemma.about is About.STEP:
            return False
        return not self.lemma.reads & writes(self.step.action.body)


@immutable()
class Solution:
    """With no proof, a person has written one, from all the lemmas."""

    uses: tuple[Lemma, ...]
    proof: Text | None


def hypothesis_name(lemma: Lemma) -> str:
    return f"{lemma.name}_holds'"


def changes(theory: Theory) -> Term:
    """That `s'` is not `s`."""
    read = theory.vocabulary.state_variable
    same = (equal(read(it, AFTER), read(it, BEFORE)) for it in theory.spec.variables)
    return negation(connect("∧", *same))


class Planner:
    def __init__(
        self,
        theory: Theory,
        assumptions: Sequence[Lemma],
        steps: Sequence[Step],
        by_hand: Collection[str],
        given_up: Collection[str],
        report: Callable[[Task], None],
    ) -> None:
        self._theory, self._assumptions, self._steps = theory, assumptions, steps
        self._by_hand, self._given_up, self._report = by_hand, given_up, report
        self._solved: dict[Task, Solution] = {}
        self._hopeless: set[Task] = set()
        self._everything: frozenset[Lemma] = frozenset()

    def plan(
        self, goals: Sequence[Lemma], helpers: Sequence[Lemma]
    ) -> tuple[dict[Task, Solution], dict[Task, set[Lemma]]]:
        """The proofs of the goals that can be proved, and what is open, with the goals it costs."""
        pool = [lemma for lemma in (*helpers, *goals) if lemma.about is About.STATE]
        self._everything = frozenset(pool)
        solutions = self._round(goals, pool)
        blame = {
            goal: [it for it in tasks_under(goal, solutions) if not solutions[it]] for goal in goals
        }
        while failed := {task.lemma for task, solution in solutions.items() if not solution}:
            pool = [lemma for lemma in pool if lemma not in failed]
            goals = [goal for goal in goals if goal not in failed]
            solutions = self._round(goals, pool)
        lost: dict[Task, set[Lemma]] = {}
        for goal in (goal for goal in blame if goal not in goals):
            for task in blame[goal]:
                lost.setdefault(task, set()).add(goal)
        return {task: solution for task, solution in solutions.items() if solution}, lost

    def _round(self, goals: Sequence[Lemma], pool: Sequence[Lemma]) -> dict[Task, Solution | None]:
        solutions: dict[Task, Solution | None] = {}
        basis = list(pool)
        # A goal that the other lemmas imply costs one proof instead of one for each step.
        for goal in (goal for goal in reversed(goals) if goal in pool):
            others = [lemma for lemma in basis if lemma is not goal]
            if solution := self._solve(Task(goal, None), others):
                solutions[Task(goal, None)] = solution
                basis = others
        implied, solutions = solutions, {}
        pending = list(goals)
        for lemma in pending:
            for task in self._tasks(lemma, lemma in basis):
                solution = solutions[task] = implied.get(task) or self._solve(task, pool)
                self._report(task)
                uses = solution.uses if solution else ()
                pending += [it for it in uses if it not in pending and it not in self._assumptions]
        return solutions

    def _tasks(self, lemma: Lemma, is_inductive: bool) -> list[Task]:
        if lemma.about is About.STEP:
            return [Task(lemma, step) for step in self._steps if not step.is_initial]
        if not is_inductive:
            return [Task(lemma, None)]
        return [task for step in self._steps if not (task := Task(lemma, step)).is_frame]

    def _solve(self, task: Task, pool: Sequence[Lemma]) -> Solution | None:
        is_timeless = task.lemma.about is About.PARAMETERS or (task.step and task.step.is_initial)
        if task.name in self._by_hand:
            if not is_timeless and not {*pool, task.lemma} >= self._everything:
                return None
            return Solution((*self._assumptions, *(() if is_timeless else pool)), None)
        usable = [*self._assumptions, *(() if is_timeless else pool)]
        if task in self._solved and set(self._solved[task].uses) <= set(usable):
            return self._solved[task]
        if task.name in self._given_up:
            self._hopeless.add(task)
        if task in self._hopeless:
            return None
        for lemmas, effort in self._attempts(task, usable):
            premises = [Premise(it.formula, hypothesis_name(it), it.needs) for it in lemmas]
            goal = self._goal(task)
            if proof := prove(
                self._theory, [*self._about_step(task, goal), *premises], goal, effort
            ):
                named = names_in(proof.text)
                uses = tuple(lemma for lemma in lemmas if hypothesis_name(lemma) in named)
                self._solved[task] = Solution(uses, proof)
                return self._solved[task]
        self._hopeless.add(task)
        return None

    def _attempts(self, task: Task, usable: list[Lemma]) -> Iterator[tuple[list[Lemma], Effort]]:
        if task.step and task.lemma in usable:
            yield [task.lemma], _ALONE
        is_optional = not task.step and task.lemma.about is About.STATE
        if is_optional:
            yield usable, _IMPLIED
        else:
            # Once a lemma is lost, its other steps are tried only so that they can be listed.
            is_lost = any(it.lemma is task.lemma and it.step for it in self._hopeless)
            # The long searches are for chains of lemmas, and at the start there are none.
            efforts = _FULL[:2] if task.step and task.step.is_initial else _FULL
            yield from ((usable, effort) for effort in (_FULL[:1] if is_lost else efforts))

    def _goal(self, task: Task) -> Goal:
        lemma, step = task
        is_after = step and lemma.about is About.STATE
        formula = substitute(lemma.formula, {BEFORE: AFTER}) if is_after else lemma.formula
        return Goal(formula, lemma.needs, step.values if step else ())

    def _about_step(self, task: Task, goal: Goal) -> Iterator[Premise]:
        if not task.step:
            return
        if task.step.is_initial:
            yield Premise(task.step.formula, "step'")
            return
        yield Premise(task.step.formula, "step'.2")
        if task.lemma.about is About.STEP and self._theory.spec.variables:
            yield Premise(changes(self._theory), "changed'")
        written = writes(task.step.action.body)
        for head in dict.fromkeys(term.symbol for term in subterms([goal.formula])):
            part = self._theory.parts.by_name.get(head.name)
            if part and part.states == 1 and not written & {it.name for it in reads(part.expr)}:
                args = list(self._theory.reader().variables(part.variables).values())
                same = equal(make(head, AFTER, *args), make(head, BEFORE, *args))
                proof = Text(f"Auto.frame step'.1 (fun s' => {same!r}) (by with_unfolding_all rfl)")
                formula = quantify("∀", args, same)
                text = function_of([arg.name for arg in args], proof).text
                yield Premise(formula, f"show {formula!r} from {text}")


def tasks_under(goal: Lemma, solutions: Mapping[Task, Solution | None]) -> list[Task]:
    """All that the goal's proof rests on."""
    lemmas, found = [goal], []
    for lemma in lemmas:
        for task, solution in solutions.items():
            if task.lemma is lemma:
                found.append(task)
                lemmas += [it for it in (solution.uses if solution else ()) if it not in lemmas]
    return found
