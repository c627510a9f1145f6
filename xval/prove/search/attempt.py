"""One attempt to make the goals inductive, with the lemmas of one language.

The solver finds a step that breaks a goal, or a lemma that the goals rest on. The attempt adds a
shortest lemma that rules out the state before that step and allows every sample. If the language
has none, then no inductive lemmas in it can rule out the state after the step either. So that
state is *forced*: it becomes a sample, and the lemmas that it breaks are dropped. Once a forced
state breaks a goal, the language is too poor.
"""

import logging
from collections.abc import Sequence
from itertools import chain

from xval.prove.search.clauses import Clause
from xval.prove.search.induction import Failure, Induction
from xval.prove.search.reachable import Reachable
from xval.prove.search.samples import Sample, allows, first_broken
from xval.prove.search.separation import Separator
from xval.prove.search.statements import Statement
from xval.prove.search.topics import topics_at_stake

STEPS_PER_ROUND = 40
STEPS_PER_HARD_ROUND = 500
RUNS_FROM_A_FORCED_STATE = 4
STEPS_FROM_A_FORCED_STATE = 15
POOL_WORTH_A_CHALLENGE = 15
LENGTH_WORTH_A_CHALLENGE = 3
MOST_SAMPLES = 12_000

_log = logging.getLogger(__name__)


class Attempt:
    """`pool` holds what the goals may rest on: themselves, then hints, then new lemmas."""

    def __init__(
        self,
        goals: Sequence[Statement],
        lemmas: Sequence[Statement],
        induction: Induction,
        separator: Separator,
        reachable: Reachable,
    ) -> None:
        self._goals = goals
        self._separator = separator
        self._reachable = reachable
        self._samples = list(reachable.samples)
        self.induction = induction
        self.pool = [statement for statement in (*goals, *lemmas) if statement.is_hypothesis]
        self.work = 0
        self._drop_broken(self._samples)

    def advance(self, failure: Failure) -> Statement | None:
        """Change the pool so that this is no failure any more, or give a goal that is lost."""
        sampler = self._reachable.sampler
        news = self._reachable.extend(STEPS_PER_HARD_ROUND if self._is_hard else STEPS_PER_ROUND)
        if self._is_hard:
            news += self._reachable.challenge(failure.statement, failure.system)
        telling = self._drop_broken(news)
        self._samples[:0] = telling
        if len(self._samples) < MOST_SAMPLES:
            self._samples += [sample for sample in news if sample not in telling]
        if failure.statement not in (*self._goals, *self.pool):
            return None
        if failure.statement not in self._goals:
            self.induction.doubt(failure.statement)
        after = sampler.sample(failure.instance, failure.after)
        if failure.state is None:
            self._reachable.add(after)
        else:
            before = sampler.sample(failure.instance, failure.state)
            topics = topics_at_stake(failure.system.spec, failure.statement.formula, failure.action)
            while clause := self._separator.separate(before, topics, self._samples):
                if (
                    self._is_hard
                    and clause.length > LENGTH_WORTH_A_CHALLENGE
                    and (run := self._reachable.challenge(clause, failure.system))
                ):
                    self._samples[:0] = run
                    self._drop_broken(run)
                    continue
                _log.debug(
                    "%s %s %s: add %s",
                    failure.system.scope,
                    failure.action.name,
                    self.pool.index(failure.statement) if failure.statement in self.pool else "",
                    f"[{len(self.pool)}]" + clause.text,
                )
                self.pool.append(clause)
                return None
            _log.debug("cannot rule out %s in %s", failure.state, failure.instance.values)
        if failure.statement in self._goals:
            return failure.statement
        runs = (
            sampler.run(after, STEPS_FROM_A_FORCED_STATE) for _ in range(RUNS_FROM_A_FORCED_STATE)
        )
        forced = [after, *chain.from_iterable(runs)]
        for sample in forced:
            if goal := first_broken(self._goals, sample):
                return goal
        self._samples[:0] = forced
        self.pool = [lemma for lemma in self.pool if lemma is not failure.statement]
        self._drop_broken(forced)
        return None

    @property
    def _is_hard(self) -> bool:
        return len(self.pool) > POOL_WORTH_A_CHALLENGE

    def _drop_broken(self, samples: Sequence[Sample]) -> list[Sample]:
        """Gives the samples that broke one."""
        against = {
            lemma: next((sample for sample in samples if not _allows(lemma, sample)), None)
            for lemma in self.pool
            if lemma not in self._goals
        }
        self.pool = [lemma for lemma in self.pool if against.get(lemma) is None]
        return list(dict.fromkeys(filter(None, against.values())))


def _allows(lemma: Statement, sample: Sample) -> bool:
    return lemma.holds(sample.view) if isinstance(lemma, Clause) else allows(lemma.claim, sample)
