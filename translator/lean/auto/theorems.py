"""The theorems of a proof: one for each obligation, and those that put them together."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from translator import ir
from translator.lean.auto.meaning import COMMIT
from translator.lean.auto.planning import Solution, Task, changes, hypothesis_name
from translator.lean.auto.statements import About, Lemma, Step, function_of
from translator.lean.auto.theory import Theory
from translator.lean.data import apply
from translator.lean.expressions import OPEN
from translator.text.layout import Text, beside, enclosed, hanging, series

ALL_LEMMAS = "Lemmas'"
_INDUCTIVE = "Inductive'"


def structure(name: str, doc: str, lemmas: Sequence[Lemma]) -> str:
    fields = "".join(f"\n  {lemma.name} : {lemma.statement}" for lemma in lemmas)
    return f"/-- {doc} -/\nstructure {name} {{p : Params}} (s : State p) : Prop where{fields}"


def _theorem(name: str, binders: Sequence[str], statement: str, proof: str) -> str:
    head = hanging(f"theorem {name}", series([*binders, f": {statement} :="], " "), 4)
    return f"{head}\n{beside('  ', proof)}"


def _context(task: Task) -> tuple[str, str]:
    """What an obligation is about, as binders and as arguments."""
    if task.step:
        return task.step.context, task.step.arguments
    if task.lemma.about is About.STATE:
        return "{p : Params} (s : State p)", "s"
    return "(p : Params)", "p"


def _is_about_a_state(task: Task) -> bool:
    return task.lemma.about is not About.PARAMETERS and not (task.step and task.step.is_initial)


class Theorems:
    def __init__(
        self,
        theory: Theory,
        assumptions: Sequence[Lemma],
        steps: Sequence[Step],
        solutions: Mapping[Task, Solution],
    ) -> None:
        self._theory, self._assumptions = theory, assumptions
        self._steps, self._solutions = steps, solutions
        lemmas = dict.fromkeys(task.lemma for task in solutions if task.step)
        self._inductive = [lemma for lemma in lemmas if lemma.about is About.STATE]
        self.assumed = [f"{lemma.name}_assumed'" for lemma in assumptions]
        self._assumed_binders = [
            f"({name} : {theory.printer.term(assumption.body).text})"
            for name, assumption in zip(self.assumed, theory.spec.assumptions, strict=True)
        ]

    def _state(self, task: Task, hypotheses: list[str], proof: str) -> str:
        lemma, step = task
        binders = [_context(task)[0], *hypotheses]
        if step:
            binders.append(f"(step' : {step.statement})")
        if lemma.about is About.STEP:
            binders.append(f"(changed' : {changes(self._theory)!r})")
        after = "'" if step and lemma.about is About.STATE else ""
        return _theorem(task.name, binders, lemma.statement + after, proof)

    def _hypotheses(self, lemmas: Sequence[Lemma]) -> list[str]:
        return [f"({hypothesis_name(lemma)} : {lemma.statement})" for lemma in lemmas]

    def obligation(self, task: Task) -> str:
        solution = self._solutions[task]
        assert solution.proof
        return self._state(task, self._hypotheses(solution.uses), solution.proof.text)

    def to_prove_by_hand(self, task: Task, lemmas: Sequence[Lemma]) -> str:
        given = lemmas if _is_about_a_state(task) else ()
        hypotheses = self._hypotheses(self._assumptions)
        if _is_about_a_state(task):
            hypotheses.append(f"(lemmas : {ALL_LEMMAS} s)")
        lines = ["by"]
        lines += [f"  have {lemma.name} := lemmas.{lemma.name}" for lemma in given]
        opened = dict.fromkeys(
            lemma.definition for lemma in (*self._assumptions, *given, task.lemma)
        )
        step = [task.step.definition] if task.step else []
        lines.append(f"  unfold {' '.join([*step, *opened])} at *")
        return self._state(task, hypotheses, "\n".join([*lines, "  grind"]))

    def known(self, lemma: Lemma) -> Text:
        """Its proof for the state `s`, given `inductive'`."""
        if lemma in self._assumptions:
            return apply(f"{lemma.name}_given'", Text(self.assumed[self._assumptions.index(lemma)]))
        if lemma in self._inductive:
            return Text(f"inductive'.{lemma.name}")
        if lemma.about is About.STEP:
            return self._for_each_action(lemma)
        return self._applied(Task(lemma, None))

    def _applied(self, task: Task) -> Text:
        solution = self._solutions[task]
        args = [self.known(lemma) for lemma in solution.uses]
        if not solution.proof and _is_about_a_state(task):
            given = solution.uses[len(self._assumptions) :]
            fields = [f"{lemma.name} := {self.known(lemma).text}" for lemma in given]
            args = [*args[: len(self._assumptions)], Text(enclosed("{ ", fields, " }"))]
        if task.step:
            args.append(Text("step'"))
        if task.lemma.about is About.STEP:
            args.append(Text(f"fun h => h'.2 (Option.some.inj ({COMMIT}.2 h)).symm", OPEN))
        return apply(task.name, Text(_context(task)[1]), *args)

    def _by_action(self, taken: str, case: Callable[[Step], Text]) -> Text:
        lines = ["by", "  cases a with"]
        for step in self._steps[1:]:
            label = self._theory.names.member("Action", step.action.name)
            lines.append(f"  | {' '.join([label, *(value.name for value in step.values)])} =>")
            lines.append(f"    have step' := {step.name}_taken' {step.arguments} {taken}")
            lines.append(beside("    ", hanging("exact", case(step).text)))
        return Text("\n".join(lines), OPEN)

    def _for_each_action(self, lemma: Lemma) -> Text:
        cases = self._by_action("h'.1", lambda step: self._applied(Task(lemma, step)))
        return Text(f"show {lemma.statement} from {cases.text}", OPEN)

    def _all_inductive(self, step: Step) -> Text:
        proofs = [
            apply("Auto.frame step'.1", Text(lemma.definition), self.known(lemma))
            if Task(lemma, step).is_frame
            else self._applied(Task(lemma, step))
            for lemma in self._inductive
        ]
        return Text(enclosed("⟨", [proof.text for proof in proofs], "⟩"))

    def induction(self, for_all_initial: Callable[[Text], Text]) -> Iterator[str]:
        if not self._inductive:
            return
        yield structure(_INDUCTIVE, "What every step keeps.", self._inductive)
        binders = ["(p : Params)", *self._assumed_binders]
        start = for_all_initial(self._all_inductive(self._steps[0])).text
        yield _theorem("at_first'", binders, f"∀ s ∈ initial p, {_INDUCTIVE} s", start)
        before = ["(s s' : State p) (a : Action p)", f"(inductive' : {_INDUCTIVE} s)"]
        cases = self._by_action("h", self._all_inductive).text
        taken = "(h : step s a = some s')"
        yield _theorem("is_kept'", [*binders, *before, taken], f"{_INDUCTIVE} s'", cases)
        given = " ".join(["p", *self.assumed])
        kept = f"is_kept' {given} s s' a before"
        proof = hanging(f"Auto.induction (at_first' {given}) fun s before a s' =>", kept)
        yield _theorem("always'", binders, f"(machine p).Invariant {_INDUCTIVE}", proof)

    def when_reachable(self, names: Sequence[str], body: Text) -> Text:
        """`names` are what the statement binds: `s`, then perhaps more, with `h` among them."""
        if self._inductive:
            always = " ".join(["always' p", *self.assumed, "s h"])
            body = Text(f"have inductive' := {always}\n{body.text}")
        return function_of(names, body)

    def claim(self, claim: ir.Claim, body: Text) -> str:
        names = self._theory.names
        proof = function_of(["p", *self.assumed], body).text
        return _theorem(
            f"_root_.{names.theorem(claim)}", [], f"Claim.{names.declaration(claim)}", proof
        )
