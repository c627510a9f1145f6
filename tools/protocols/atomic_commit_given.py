"""Lemmas for two-phase commit: each outcome goes back to the votes or to the coordinator."""

from atomic_commit import AtomicCommit, Outcome, Vote

from xval import Node, invariant


class AtomicCommitGiven(AtomicCommit):
    @invariant
    def commit_was_announced(self, n: Node) -> bool:
        return self.outcome[n] != Outcome.commit or self.announced == Outcome.commit

    @invariant
    def abort_was_announced_or_voted(self, n: Node) -> bool:
        return (
            self.outcome[n] != Outcome.abort
            or self.announced == Outcome.abort
            or self.vote[n] == Vote.no
        )

    @invariant
    def announced_commit_is_unanimous(self, n: Node) -> bool:
        return self.announced != Outcome.commit or self.vote[n] == Vote.yes

    @invariant
    def announced_abort_has_a_cause(self) -> bool:
        return self.announced != Outcome.abort or self.in_trouble()
