"""One stored state for each orbit must give what the plain search gives."""

import pytest

from tests.projects import replaced
from tests.xval.engines.graph.support import SPECS, assert_is_run
from translator import ir
from translator.frontend.compiler import compile_spec
from translator.ir.instances import bind
from xval.engines.search import guarded_survey, survey
from xval.system.limits import Limits

VOTING = """\
from dataclasses import dataclass
from typing import Self
from xval import *

@dataclass(frozen=True)
class Ask:
    sender: Node
    receiver: Node

@dataclass(frozen=True)
class Crown:
    winner: Node

class Voting(Spec):
    nodes: Nodes[Node] = parameter()
    weight: dict[Node, int] = parameter()
    chosen: dict[Node, Node | None]
    network: set[Ask | Crown]
    order: list[Node]

    @initial
    def start(self) -> None:
        self.chosen = dict.fromkeys(self.nodes, None)
        self.network = set()
        self.order = []

    @action
    def stand(self, i: Node) -> None:
        require(i not in self.order and len(self.order) < 2)
        self.order.append(i)
        for j in self.nodes:
            self.network.add(Ask(i, j))

    @action(m=lambda self: self.network)
    def vote(self, m: Ask | Crown) -> None:
        if isinstance(m, Ask) and self.chosen[m.receiver] is None:
            self.chosen[m.receiver] = m.sender
        self.network.remove(m)

    @action(i=lambda self: self.order)
    def win(self, i: Node) -> None:
        require(sum(self.weight[j] for j in self.nodes if self.chosen[j] == i) >= 2)
        self.network.add(Crown(i))

    @invariant
    def one_crown(self, i: Node, j: Node) -> bool:
        return i == j or not {Crown(i), Crown(j)} <= self.network

    @step_property
    def nobody_is_uncrowned(self, after: Self) -> bool:
        return all(Crown(i) in after.network for i in self.nodes if Crown(i) in self.network)

    @witness
    def unanimous(self) -> bool:
        return any(all(self.chosen[j] == i for j in self.nodes) for i in self.nodes)
"""
GUARD = "require(i not in self.order and len(self.order) < 2)"
BROADCAST = "self.network.add(Ask(i, j))"


def both_ways(spec, **values):
    """The survey with symmetry, once it is known to agree with the plain one."""
    instance = bind(spec.parameters, values)
    kinds = ir.Invariant | ir.StepProperty | ir.Witness
    claims = [it.name for it in spec.claims if isinstance(it, kinds)] + [ir.NoStepRaises.name]
    plain, folded = (
        search(spec, instance, claims, engine="explorer", limits=Limits())
        for search in (survey, guarded_survey)
    )
    assert folded.complete and not folded.mismatch
    assert (folded.states, folded.transitions) == (plain.states, plain.transitions)
    assert folded.tallies == plain.tallies
    assert folded.traces.keys() == plain.traces.keys()
    for name, trace in folded.traces.items():
        assert_is_run(spec, instance, trace)
        assert len(trace.steps) == len(plain.traces[name].steps)
    return folded


def voting(folder, changes):
    (folder / "voting.py").write_text(replaced(VOTING, changes), encoding="utf-8")
    return compile_spec(folder / "voting.py")


@pytest.mark.parametrize(
    ("weight", "orbit"), [([1, 1, 1], 6), ([1, 1, 1, 1], 24), ([2, 1, 1], 2), ([1, 1, 2, 2], 4)]
)
def test_nodes_with_equal_parameters_are_folded(tmp_path, weight, orbit):
    found = both_ways(voting(tmp_path, {}), weight=weight)
    assert found.symmetry[-1] == f"Each stored state stands for up to {orbit}."
    assert ("one_crown" in found.traces) == (weight != [1, 1, 1])


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        (GUARD, f"{GUARD}; require(all(j < i for j in self.order))", "compared by their order"),
        (GUARD, f"{GUARD}; require(i + len(self.order) != 1)", "used as a number"),
        (GUARD, f"{GUARD}; require(i != min(self.nodes))", "Nodes"),
        (GUARD, f"{GUARD}; require(i != list(self.nodes)[-1])", "order of the Nodes"),
        (BROADCAST, "self.chosen[i] = j", "order of the Nodes"),
        (BROADCAST, "if len(self.network) < 2: " + BROADCAST, "order of the Nodes"),
        ("return i == j or", "return i >= j or", "compared by their order"),
    ],
)
def test_code_that_tells_nodes_apart_turns_it_off(tmp_path, old, new, why):
    found = both_ways(voting(tmp_path, {old: new}), weight=[1, 1, 1])
    line = 1 + VOTING[: VOTING.index(old)].count("\n")
    assert found.symmetry[-1] == "No symmetry is used."
    assert why in found.symmetry[0]
    # A loop's order is blamed on its head.
    assert f"voting.py:{line - (old == BROADCAST)}:" in found.symmetry[0]


def test_a_node_that_is_named_keeps_its_number(tmp_path):
    spec = voting(tmp_path, {GUARD: f"{GUARD}; require(i != self.nodes[0])"})
    assert both_ways(spec, weight=[1, 1, 1]).symmetry[-1] != (
        "Each stored state stands for up to 6."
    )


@pytest.mark.parametrize(
    ("name", "values", "states"),
    [
        ("two_phase_commit", {"managers": 5}, 8832),
        ("paxos", {"acceptors": 3, "values": 2, "ballots": 2}, 3921),
    ],
)
def test_the_examples_keep_their_counts(name, values, states):
    found = both_ways(compile_spec(SPECS.parent / "examples" / f"{name}.py"), **values)
    assert found.states == states
    assert found.symmetry[-1].startswith("Each stored state")


def test_progress_claims_are_judged_on_the_whole_graph():
    spec = compile_spec(SPECS.parent / "tools/benchmark/models/simple_allocator.py")
    found = guarded_survey(
        spec, spec.instances[0], ["obtained"], engine="explorer", limits=Limits()
    )
    assert found.states == 400
    assert "no symmetry" in found.symmetry[0]


def test_a_trace_begins_with_the_lowest_node(tmp_path):
    traces = both_ways(voting(tmp_path, {}), weight=[1, 1, 1, 1]).traces
    assert {trace.steps[0] for trace in traces.values()} == {("stand", (0,))}


ANY_STATEMENT = """\
from itertools import combinations, permutations, product
from xval import *

class Any(Spec):
    nodes: Nodes[Node] = parameter(3)
    up: set[Node]
    score: dict[Node, int]
    pick: Node | None
    row: list[Node]
    links: set[tuple[Node, Node]]
    done: bool

    @initial
    def start(self) -> None:
        self.up, self.score, self.pick = set(), dict.fromkeys(self.nodes, 0), None
        self.row, self.links, self.done = [], set(), False

    @action
    def prepare(self, i: Node, wake: bool) -> None:
        require(not self.done and self.score[i] < 2)
        self.score[i] += 1
        if wake:
            self.up.add(i)

    @action
    def act(self, i: Node) -> None:
        require(not self.done and len(self.up) > 0)
        self.done = True
        {}
"""
ALIKE = [
    "self.links = {(i, j) for j in self.up}",
    "for j in self.up: self.links.add((j, i))",
    "for j in self.nodes: self.score[j] = self.score[j] + (j in self.up)",
    "self.score[i] = max(self.score.values())",
    "self.score[i] = len([j for j in self.nodes if j in self.up])",
    "self.row = [i, i]",
]
UNLIKE = [
    "self.pick = min(self.up)",
    "self.pick = max(self.nodes, key=lambda j: self.score[j])",
    "self.pick = next(j for j in self.nodes if j in self.up)",
    "self.pick = sorted(self.nodes, key=lambda j: self.score[j])[0]",
    "self.pick = sorted(self.up)[-1]",
    "self.pick = self.nodes[self.score[i]]",
    "self.pick = self.score[i]",
    "self.pick = (i + 1) % len(self.nodes)",
    "self.row = list(self.nodes)",
    "self.row = [j for j in self.nodes if j in self.up]",
    "for j in self.nodes: self.row.append(j)",
    "for j in self.nodes: self.score[j] = self.score[i] + 1",
    "for k, j in enumerate(self.nodes): self.score[j] = k",
    "self.score[i] = sum(self.up)",
    "self.score[i] = list(self.nodes).index(i)",
    "self.score[i] = [self.score[j] for j in self.nodes][0]",
    "self.links = set(combinations(self.nodes, 2))",
    "self.links = set(zip(self.nodes, sorted(self.up)))",
    "self.links = {min((j, i) for j in self.up)}",
    "self.up = set(list(self.nodes)[:2])",
    "self.up = {j for j in self.up if (j, 0) < (i, 1)}",
    "self.up = {j for j in self.up if j in range(2)}",
    "require([self.score[j] for j in self.nodes] == [1, 0, 0])",
]


@pytest.mark.parametrize("statement", ALIKE + UNLIKE)
def test_each_use_of_nodes_keeps_the_counts(tmp_path, statement):
    (tmp_path / "any.py").write_text(ANY_STATEMENT.replace("{}", statement), encoding="utf-8")
    found = both_ways(compile_spec(tmp_path / "any.py"))
    assert found.symmetry[-1].endswith("up to 6.") == (statement in ALIKE)


def test_the_limit_stops_at_one_place_whatever_the_threads(tmp_path):
    (tmp_path / "voting.py").write_text(VOTING)
    spec = compile_spec(tmp_path / "voting.py")
    instance = bind(spec.parameters, {"weight": [1] * 5})
    for most in range(20_000, 20_400, 37):
        limits = Limits(states=most)
        found = [
            guarded_survey(spec, instance, [], engine="explorer", limits=limits, threads=threads)
            for threads in (1, 2, 5)
        ]
        assert all(it.stopped for it in found)
        assert len({(it.states, it.transitions) for it in found}) == 1
