"""One spec's way to a proof: refute, search, write Lean, have it checked, and save.

Only Lean's verdict makes a claim "proved". A fault in any other step costs a proof, and no more.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from translator import ir
from translator.lean.auto import Obligation, Proof
from xval.engines.selection import is_restricted
from xval.project import found
from xval.project.project import Project
from xval.proofs.found import found_claims, found_files
from xval.prove import goals, saving, tasks
from xval.prove.child import call_in_child
from xval.prove.leftovers import Leftovers
from xval.prove.lemmas import extend, saved_lemmas, that_still_compile
from xval.prove.refute import QUICK, THOROUGH, Refuter
from xval.prove.results import VERDICTS, ClaimOutcome, SpecOutcome
from xval.prove.steps import Steps
from xval.prove.verify import Verified, verify
from xval.reports.progress import Progress
from xval.reports.results import Finding, worst
from xval.system import processes
from xval.system.errors import Incomplete
from xval.system.plurals import counted


def prove_spec(
    project: Project, spec: ir.Spec, wanted: Sequence[str], progress: Progress, *, fresh: bool
) -> SpecOutcome:
    """The outcome of the wanted claims, and of those whose found proof is at stake."""
    attempt = _Attempt(project, spec, wanted, Steps(spec.key, progress), fresh)
    attempt.run()
    claims = {
        it.name: attempt.outcomes[it.name] for it in spec.all_claims if it.name in attempt.outcomes
    }
    return SpecOutcome(
        name=spec.key,
        file=project.relative(spec.location.path),
        verdict=worst(VERDICTS[it["status"]] for it in claims.values()),
        claims=claims,
        lemmas=attempt.lemmas,
        findings=attempt.findings,
        wrote=attempt.wrote,
        seconds=attempt.steps.seconds,
    )


class _Attempt:
    """Each step settles some goals, and the next goes on with those that are `undecided`."""

    def __init__(
        self, project: Project, spec: ir.Spec, wanted: Sequence[str], steps: Steps, fresh: bool
    ) -> None:
        self.project = project
        self.spec = spec
        self.steps = steps
        self.fresh = fresh
        self.limits = project.settings.limits
        self.source = (spec.location.path, spec.sources[spec.location.path])
        self.by_hand = goals.claims_by_hand(project, spec)
        self.plainly_true = goals.plainly_true(spec)
        has_theorem = {*self.by_hand, *self.plainly_true}
        self.only_to_verify = [name for name in wanted if name in has_theorem]
        self.recorded = [it for it in found_claims(project, spec) if it not in self.plainly_true]
        self.earlier = [name for name in self.recorded if name not in has_theorem]
        at_stake = {*wanted, *self.earlier} - has_theorem
        self.goals = [claim.name for claim in spec.all_claims if claim.name in at_stake]
        self.lemmas = saved_lemmas(spec)
        self.outcomes: dict[str, ClaimOutcome] = {}
        self.untested: dict[str, ClaimOutcome] = {}
        """The goals that the search could not judge, with their outcome if nothing else does."""
        self.doubted: set[str] = set()
        self.findings: list[Finding] = []
        self.wrote: list[str] = []

    @property
    def undecided(self) -> list[str]:
        return [name for name in self.goals if name not in self.outcomes]

    @property
    def lost(self) -> list[str]:
        """The claims with a saved proof that this attempt has failed on."""
        return [name for name in self.earlier if name in self.outcomes]

    def run(self) -> None:
        others = [name for name in self.goals if not goals.is_provable(self.spec.claim(name))]
        self._give_up(others, f"xval finds proofs only of {goals.KINDS}; see --by-hand")
        try:
            restricted = [name for name in self.undecided if is_restricted(self.spec.claim(name))]
            why = "xval finds no proof of an invariant with only=; see --by-hand"
            self._settle(_not_found(restricted, why) | self._refute(restricted))
            if not self._keep_saved_proof():
                self._prove_anew()
            if any(name not in self.outcomes for name in self.only_to_verify):
                usable = {} if self.lost else found_files(self.project, self.spec)
                self._accept(self._verify(usable, []))
        except Incomplete as error:
            processes.raise_if_stopping()
            unverified = (name for name in self.only_to_verify if name not in self.outcomes)
            self._give_up([*self.undecided, *unverified], str(error))

    def _keep_saved_proof(self) -> bool:
        """Whether what is saved already does all that is asked."""
        if self.undecided != self.recorded:
            return False
        saved = found_files(self.project, self.spec)
        is_up_to_date = saving.is_up_to_date(self.project, self.spec)
        if not self.recorded:
            return is_up_to_date or not saved
        if self.fresh or not is_up_to_date:
            return False
        verified = self._verify(saved, self.recorded)
        if verified.is_accepted:
            self._accept(verified)
        return verified.is_accepted

    def _prove_anew(self) -> None:
        saving.require_room(self.project, self.spec)
        if not self.undecided and not self.lost:
            # The claims of the saved proof are gone from the spec, or now proved by hand.
            self._save({})
            return
        with self.steps.doing("refute"):
            refuter = Refuter(self.spec, self.undecided, QUICK, self.limits)
            self._settle(refuter.try_each(it for it in self.spec.instances if not it.deep))
        support = self._search()
        verified = self._prove_from(support)
        if self.lost:
            self._fall_back()
        elif verified:
            self.lemmas = dict(support.lemmas)
            self._save(verified.files)
            self._accept(verified)

    def _search(self) -> tasks.Support:
        """Drops goals until the rest have lemmas."""
        old = that_still_compile(self.spec, self.lemmas)
        support = tasks.Support()
        while not self.lost and (names := [it for it in self.undecided if it not in self.untested]):
            task = partial(tasks.search, *self.source, names, old, self.limits)
            try:
                with self.steps.doing("search") as tell:
                    answer = call_in_child("the search", task, self.limits, tell)
            except Incomplete as error:
                processes.raise_if_stopping()
                answer = _not_found(names, str(error))
            if isinstance(answer, tasks.Support):
                support = answer
                break
            answer |= self._refute([it for it in answer if answer[it]["status"] == "not found"])
            for name, outcome in answer.items():
                if outcome["status"] == "not found" and "escape" not in outcome:
                    self.untested[name] = outcome
                else:
                    self._settle({name: outcome})
        if not self.untested:
            return support
        # The search could not judge these goals, so the lemmas at hand may yet be enough.
        unrefuted = [it.name for it in self.spec.claims if it.name not in self.outcomes]
        return tasks.Support({**old, **support.lemmas}, unrefuted)

    def _prove_from(self, support: tasks.Support) -> Verified | None:
        """Drops goals until Lean accepts the rest. None if there is nothing worth saving."""
        leftovers = Leftovers(self.project, self.spec)
        # A goal that is dropped may still serve the others as a lemma.
        support = tasks.Support(support.lemmas, [*support.given, *self.undecided])
        while self._is_worth_checking():
            settled = leftovers.modules(), leftovers.given_up
            task = partial(tasks.write, *self.source, self.undecided, support, *settled)
            with self.steps.doing("write") as tell:
                proof = call_in_child("the writing of the proof", task, self.limits, tell)
            if self._drop_hopeless(proof.open, support) or leftovers.take_on(proof.open):
                continue
            self._leave_open(proof.open, leftovers)
            if self._is_worth_checking():
                texts = proof.files | leftovers.files(proof)
                files = {path: text.encode() for path, text in texts.items()}
                verified = self._verify(files, self.undecided)
                if verified.is_accepted:
                    return verified
                self._drop_rejected(proof, verified, leftovers)
        return None

    def _is_worth_checking(self) -> bool:
        """A goal that is left to a person needs the lemmas' definitions to be saved."""
        is_any_open = any("open_goals" in it for it in self.outcomes.values())
        return not self.lost and (is_any_open or bool(self.undecided))

    def _drop_hopeless(self, obligations: Sequence[Obligation], support: tasks.Support) -> bool:
        """Whether a goal rests on something false, which nobody should be asked to prove."""
        if self._drop_false(obligations):
            return True
        names = [it.lemma for it in obligations if it.lemma not in self.goals]
        if not names:
            return False
        extended = extend(self.spec, support.lemmas)
        with_lemmas = replace(extended.spec, claims=(*extended.spec.claims, *extended.lemmas))
        false = self._refute(list(dict.fromkeys(names)), with_lemmas)
        for obligation in (it for it in obligations if it.lemma in false):
            lemma = false[obligation.lemma]
            outcome = ClaimOutcome(
                status="not found",
                detail=f"its lemma {obligation.lemma} is false {lemma['detail']}",
                lemmas_so_far=dict(support.lemmas),
                trace=lemma["trace"],
            )
            self._settle({it: outcome for it in self.undecided if it in obligation.goals})
        return bool(false)

    def _drop_false(self, obligations: Sequence[Obligation]) -> bool:
        """Whether a goal that rests on one of these turns out to be false."""
        resting = {name for obligation in obligations for name in obligation.goals}
        false = self._refute([name for name in self.undecided if name in resting])
        self._settle(false)
        return bool(false)

    def _drop_rejected(self, proof: Proof, verified: Verified, leftovers: Leftovers) -> None:
        inside = f"{self.project.relative(self.project.lean)}/"
        findings = verified.result["findings"]
        places = [(it.get("file", "").removeprefix(inside), it.get("line", 0)) for it in findings]
        modules = {goals.module_at(file) for file, _ in places}
        if leftovers.give_up_on(modules):
            return
        before = self.undecided
        self.findings = verified.elsewhere
        for obligation in proof.obligations:
            if leftovers.by_hand.get(obligation.name) in modules:
                resting = [name for name in self.undecided if name in obligation.goals]
                self._give_up(resting, f"Lean does not accept your theorem {obligation.name}")
        if self.undecided != before:
            return
        rejected = [it for place in places if (it := proof.obligation_at(*place))]
        if self._drop_false(rejected) or leftovers.take_on(rejected):
            return
        self._leave_open(rejected, leftovers)
        if self.undecided == before:
            cause = f"{places[0][0]}: {findings[0]['message']}" if findings else ""
            raise Incomplete(f"Lean does not accept the proof that xval wrote\n{cause}")

    def _leave_open(self, obligations: Sequence[Obligation], leftovers: Leftovers) -> None:
        for name in self.undecided:
            if needed := {it.name: it for it in obligations if name in it.goals}:
                left = counted(len(needed), "goal")
                outcome = ClaimOutcome(
                    status="not found",
                    detail=f"inductive on small instances, with {left} left for all sizes",
                    open_goals=[leftovers.for_a_person(it) for it in needed.values()],
                )
                self._settle({name: self.untested.get(name, outcome)})

    def _fall_back(self) -> None:
        """Nothing is saved over a proof that this attempt could not make again."""
        lost = self.lost
        if not any(self.outcomes[name]["status"] == "false" for name in lost):
            saved = self._verify(found_files(self.project, self.spec), self.earlier)
            if saved.is_accepted:
                self._accept(saved)
        path = self.project.relative(found.lemma_file(self.spec.location.path))
        self._give_up(
            self.undecided,
            f"not tried until {', '.join(lost)} is proved again, or taken out of PROVED in {path}",
        )

    def _verify(self, files: Mapping[str, bytes], names: Sequence[str]) -> Verified:
        with self.steps.doing("lean"):
            return verify(self.project, self.spec, files, names, fresh=self.fresh)

    def _save(self, files: Mapping[str, bytes]) -> None:
        proved = [*self.undecided, *self.plainly_true]
        changed = saving.save(self.project, self.spec, self.lemmas, files, proved)
        self.wrote = [self.project.relative(it) for it in changed]

    def _accept(self, verified: Verified) -> None:
        self.findings = self.findings or verified.elsewhere
        for name in (*verified.names, *self.only_to_verify):
            self.outcomes[name] = verified.outcome(name, by_hand=name in self.by_hand)

    def _give_up(self, names: Sequence[str], reason: str) -> None:
        self._settle(_not_found(names, reason))

    def _refute(self, names: Sequence[str], spec: ir.Spec | None = None) -> dict[str, ClaimOutcome]:
        """A claim that has no proof may well have a counterexample, on a larger instance."""
        untried = [name for name in names if name not in self.doubted]
        if not untried:
            return {}
        self.doubted.update(untried)
        with self.steps.doing("refute"):
            spec = spec or self.spec
            return Refuter(spec, untried, THOROUGH, self.limits).try_around(spec.instances)

    def _settle(self, outcomes: Mapping[str, ClaimOutcome]) -> None:
        self.outcomes |= outcomes
        for name, outcome in outcomes.items():
            self.steps.say(f"{name}: {outcome['status']}")


def _not_found(names: Sequence[str], reason: str) -> dict[str, ClaimOutcome]:
    return {name: ClaimOutcome(status="not found", detail=reason) for name in names}
