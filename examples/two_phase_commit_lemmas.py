# Found by xval prove, which starts from this file and rewrites it.
"""What is true of every reachable state, and lets Lean prove the claims below."""

from two_phase_commit import Abort, Commit, Decision, Prepared, TwoPhaseCommit, Work

from xval import invariant

# `xval run` fails if one of these loses its proof.
PROVED = ["consistent", "no_step_raises"]
# Tells whether the spec has changed since.
STAMP = "ad62d7f20f30bf9c"


class TwoPhaseCommitLemmas(TwoPhaseCommit):
    @invariant
    def lemma_decision_sent(self) -> bool:
        return Abort() not in self.sent or self.decision == Decision.abort

    @invariant
    def lemma_decision_sent_2(self) -> bool:
        return Commit() not in self.sent or self.decision == Decision.commit

    @invariant
    def lemma_work_sent(self) -> bool:
        return all(self.work[m] != Work.aborted for m in self.managers if Commit() in self.sent)

    @invariant
    def lemma_work_sent_2(self) -> bool:
        return all(self.work[m] != Work.working for m in self.managers if Commit() in self.sent)

    @invariant
    def lemma_work_decision(self) -> bool:
        return all(
            self.work[m] == Work.prepared for m in self.heard if self.decision == Decision.undecided
        )

    @invariant
    def lemma_work_decision_2(self) -> bool:
        return all(
            self.decision == Decision.commit
            for m in self.managers
            if self.work[m] == Work.committed
        )

    @invariant
    def lemma_work(self) -> bool:
        return all(
            self.work[m2] != Work.committed
            for m in self.managers
            if self.work[m] == Work.working
            for m2 in self.managers
        )

    @invariant
    def lemma_prepared_work(self) -> bool:
        return all(
            self.work[m.sender] == Work.prepared
            for m in self.sent
            if isinstance(m, Prepared) and self.decision == Decision.undecided
        )
