"""Fairness, on machines small enough to try every way of looping."""

import random
from itertools import combinations, pairwise

import pytest

from tests.xval.engines.graph.support import assert_is_run, model
from xval.engines.search import survey
from xval.system.limits import Limits

FREE, WEAK, OTHER_WEAK, STRONG, OTHER_STRONG = range(5)
CLAIMS = ["arrives", "strong_needed", "contracts_can_be_met"]
SHUTTLE = [(FREE, 0, 1), (FREE, 1, 0)]


@pytest.mark.parametrize(
    ("edges", "pending", "failing"),
    [
        pytest.param([(FREE, 0, 2)], [], CLAIMS[:2], id="a run may idle"),
        pytest.param([(WEAK, 0, 2)], [], [], id="weak fairness ends idling"),
        pytest.param([(WEAK, 0, 0), (FREE, 0, 2)], [], CLAIMS[:2], id="a self-loop is not enabled"),
        pytest.param([*SHUTTLE, (WEAK, 0, 2)], [1], CLAIMS[:2], id="weak fairness lapses"),
        pytest.param([*SHUTTLE, (STRONG, 0, 2)], [1], ["strong_needed"], id="strong does not"),
        pytest.param(
            [*SHUTTLE, (STRONG, 0, 2)], [], CLAIMS[:2], id="a fair part of an unfair loop"
        ),
        pytest.param(
            [*SHUTTLE, (WEAK, 0, 2), (WEAK, 1, 2)], [], [], id="enabled all the way round"
        ),
        pytest.param(
            [*SHUTTLE, (WEAK, 0, 2), (OTHER_WEAK, 1, 2)], [], CLAIMS[:2], id="per argument"
        ),
        pytest.param(
            [(WEAK, 0, 1)], [1], ["contracts_can_be_met"], id="a contract that cannot be met"
        ),
    ],
)
def test_fairness(engine, edges, pending, failing):
    spec, instance = model("machines", places=3, edges=edges, pending=pending, goal=[2])
    assert set(survey(spec, instance, CLAIMS, engine=engine, limits=Limits()).traces) == {*failing}


class Oracle:
    """The definitions, applied to every set of places."""

    def __init__(self, moves, pending):
        self.moves = {(kind, a, b) for kind, a, b in moves if a != b}
        self.pending = set(pending)

    def reach(self, sources, within):
        found = set(sources) & within
        while more := {b for _, a, b in self.moves if a in found and b in within} - found:
            found |= more
        return found

    def is_fair(self, places, pairs, strong):
        for kind in (WEAK, OTHER_WEAK, *strong):
            enabled = places & {a for k, a, _ in self.moves if k == kind}
            taken = any((kind, *pair) in self.moves for pair in pairs)
            if not taken and (enabled if kind in strong else enabled == places):
                return False
        return not places <= self.pending

    def can_loop(self, within, strong):
        return any(
            all(self.reach([it], places) == places for it in places)
            and self.is_fair(places, [(a, b) for a in places for b in places], strong)
            for size in range(len(within))
            for places in map(set, combinations(within, size + 1))
        )


def test_random_machines_against_the_definitions(engine):
    generator, outcomes = random.Random(7), set()
    everywhere, both = set(range(6)), (STRONG, OTHER_STRONG)
    for _ in range(400):
        edges = [
            (kind, place, generator.randrange(6))
            for kind in range(5)
            for place in everywhere
            if generator.random() < 0.35
        ]
        pending, premise, goal = (generator.sample(range(6), size) for size in (3, 2, 1))
        spec, instance = model(
            "machines", places=6, edges=edges, pending=pending, premise=premise, goal=goal
        )
        found = survey(spec, instance, CLAIMS, engine=engine, limits=Limits())
        oracle = Oracle(edges, pending)
        reachable = oracle.reach([0], everywhere)
        waiting = oracle.reach(reachable & set(premise), everywhere - set(goal))
        for name, strong in (("arrives", both), ("strong_needed", ())):
            assert (name in found.traces) == oracle.can_loop(waiting, strong)
            if lasso := found.traces.get(name):
                assert_is_run(spec, instance, lasso)
                path = [place for (place,) in lasso.states]
                loop = path[lasso.loop :]
                assert oracle.is_fair(set(loop), list(pairwise(loop)), strong)
                assert any(
                    path[k] in premise and goal[0] not in path[k:] for k in range(lasso.loop + 1)
                )
        doomed = {
            it for it in reachable if not oracle.can_loop(oracle.reach([it], everywhere), both)
        }
        trace = found.traces.get("contracts_can_be_met")
        assert trace.states[-1][0] in doomed if trace else not doomed
        after = {it: {b for _, a, b in oracle.moves if a == it} for it in reachable}
        assert found.acyclic == all(it not in oracle.reach(after[it], everywhere) for it in after)
        outcomes.add(frozenset(found.traces))
    assert len(outcomes) == 6
