"""The search on whole specs. What it finds is compiled again and judged apart from it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.xval.prove.specs import CROWD, DOOR, KEY_LEMMA, SOCKS, compiled
from translator import ir
from translator.frontend.compiler import compile_spec
from translator.ir.instances import vary
from xval.engines.cpython import Fault, Machine
from xval.engines.search import survey
from xval.prove.lemmas import extend
from xval.prove.search import Found, Refuted, Stuck, find_escapes, find_lemmas
from xval.system.errors import Incomplete
from xval.system.limits import Limits

ROOT = Path(__file__).parents[4]
LIMITS = Limits(seconds=600)

BUFFER = """\
from xval import Spec, action, initial, invariant, parameter, require


class Buffer(Spec):
    capacity: int = parameter(2)
    total: int = parameter(4)
    items: list[int]
    made: int
    taken: int

    @initial
    def start(self) -> None:
        self.items, self.made, self.taken = [], 0, 0

    @action
    def put(self) -> None:
        require(self.made - self.taken < self.capacity and self.made < self.total)
        self.items.append(self.made)
        self.made += 1

    @action
    def get(self) -> None:
        require(self.taken < self.made)
        self.items.pop(0)
        self.taken += 1
"""

VOTE = """\
from xval import Node, Nodes, Spec, action, initial, instance, invariant, parameter, require


class Vote(Spec):
    nodes: Nodes[Node] = parameter()
    choice: dict[Node, bool]
    decided: set[bool]

    instances = (instance(nodes=3),)

    @initial
    def start(self) -> None:
        self.choice, self.decided = {}, set()

    @action
    def vote(self, n: Node, value: bool) -> None:
        require(n not in self.choice)
        self.choice[n] = value

    @action
    def decide(self, value: bool) -> None:
        voters = {n for n in self.choice if self.choice[n] == value}
        require(2 * len(voters) > len(self.nodes))
        self.decided.add(value)

    @invariant
    def agreement(self) -> bool:
        return len(self.decided) <= 1
"""

RELAY = """\
from dataclasses import dataclass, field
from typing import NamedTuple

from xval import Node, Nodes, Spec, action, initial, instance, invariant, parameter, require


@dataclass
class Peer:
    inside: bool = False
    waiting: set[Node] = field(default_factory=set)


@dataclass(frozen=True)
class Ask:
    about: bool


class Grant(NamedTuple):
    about: Node


class Relay(Spec):
    nodes: Nodes[Node] = parameter()
    peers: dict[Node, Peer]
    sent: set[Ask | Grant]
    owner: Node

    instances = (instance(nodes=2),)

    @initial
    def start(self, first: Node) -> None:
        self.peers = {n: Peer() for n in self.nodes}
        self.sent = {Ask(True), Grant(first)}
        self.owner = first

    @action(m=lambda self: self.sent)
    def enter(self, m: Grant) -> None:
        self.sent.remove(m)
        self.peers[m.about].inside = True

    @action
    def ask(self, n: Node, other: Node) -> None:
        self.peers[other].waiting.add(n)

    @action
    def leave(self, n: Node, other: Node) -> None:
        peer = self.peers[n]
        require(peer.inside and other in peer.waiting)
        peer.inside = False
        peer.waiting.remove(other)
        self.sent.add(Grant(other))
        self.owner = other

    @invariant
    def owner_is_inside(self, n: Node) -> bool:
        return n == self.owner or not self.peers[n].inside
"""

TERMS = """\
from dataclasses import dataclass
from xval import *

@dataclass(frozen=True)
class Ask:
    term: int
    candidate: Node

@dataclass(frozen=True)
class Grant:
    term: int
    voter: Node
    candidate: Node

class Terms(Spec):
    nodes: Nodes[Node] = parameter(3)
    max_term: int = parameter(2)
    term: dict[Node, int]
    role: dict[Node, str]
    voted_for: dict[Node, Node | None]
    votes: dict[Node, set[Node]]
    net: set[Ask | Grant]

    @initial
    def start(self):
        self.term = {n: 0 for n in self.nodes}
        self.role = {n: "follower" for n in self.nodes}
        self.voted_for = {n: None for n in self.nodes}
        self.votes = {n: set() for n in self.nodes}
        self.net = set()

    @action
    def timeout(self, n: Node):
        require(self.term[n] < self.max_term)
        self.term[n] += 1
        self.role[n] = "candidate"
        self.voted_for[n] = n
        self.votes[n] = {n}
        self.net.add(Ask(self.term[n], n))

    @action(m=lambda self: self.net)
    def on_ask(self, n: Node, m: Ask):
        if m.term > self.term[n]:
            self.term[n] = m.term
            self.role[n] = "follower"
            self.voted_for[n] = None
        if m.term == self.term[n] and self.voted_for[n] in (None, m.candidate):
            self.voted_for[n] = m.candidate
            self.net.add(Grant(m.term, n, m.candidate))

    @action(m=lambda self: self.net)
    def on_grant(self, m: Grant):
        n = m.candidate
        require(self.role[n] == "candidate" and self.term[n] == m.term)
        self.votes[n].add(m.voter)
        if len(self.votes[n]) > len(self.nodes) // 2:
            self.role[n] = "leader"

    @invariant
    def one_leader(self, a: Node, b: Node) -> bool:
        both_lead = self.role[a] == "leader" and self.role[b] == "leader"
        return a == b or not both_lead or self.term[a] != self.term[b]
"""

STEP_PROPERTY = """
    @step_property
    def enters_alone(self, after: Self) -> bool:
        return after.inside <= self.inside or not self.inside
"""

RESTRICTED = """
    @invariant(only={enter: lambda self, i, j: i == j})
    def only_one_comes(self, j: Node) -> bool:
        return self.inside <= {j}
"""


def safety(spec):
    kinds = ir.Invariant | ir.StepProperty | ir.NoStepRaises
    return [claim for claim in spec.all_claims if isinstance(claim, kinds)]


def search(spec, hints=()):
    return find_lemmas(spec, safety(spec), hints, limits=LIMITS)


def assert_lemmas_found(spec):
    """The claims need lemmas. With those found they are inductive, and the lemmas are true."""
    assert any(find_escapes(spec, spec.instances[-1], safety(spec), limits=LIMITS).values())
    found = search(spec)
    assert isinstance(found, Found), found
    extended = extend(spec, found.lemmas)
    whole, instance = extended.spec, extended.spec.instances[-1]
    escapes = find_escapes(whole, instance, [*safety(whole), *extended.lemmas], limits=LIMITS)
    assert not any(escapes.values())
    machine = Machine(whole, instance)
    states = machine.initial_states()
    for state in states:
        assert all(machine.holds(lemma, state) for lemma in extended.lemmas)
        if len(states) < 300:
            states += [after for _, after in machine.successors(state) if after not in states]
    return found


def assert_real(spec, refuted):
    machine, trace = Machine(spec, refuted.instance), refuted.trace
    assert trace.states[0] in machine.initial_states()
    for before, step, after in zip(trace.states, trace.steps, trace.states[1:], strict=False):
        assert machine.take(before, step) == after
    return machine, trace.states[-1]


@pytest.mark.parametrize(
    "name",
    [
        "examples/two_phase_commit.py",
        "examples/chang_roberts.py",
        "tools/protocols/ticket_lock.py",
        "tools/protocols/sharded_store.py",
        "tools/protocols/no_lost_keys.py",
        "tools/protocols/client_server.py",
        "tools/protocols/basic_paxos.py",
    ],
)
def test_lemmas_are_found_for_protocols(name):
    assert_lemmas_found(compile_spec(ROOT / name))


@pytest.mark.parametrize("text", [BUFFER, VOTE, RELAY], ids=["no exception", "majority", "classes"])
def test_lemmas_are_found_for_small_specs(text, tmp_path):
    assert_lemmas_found(compiled(tmp_path / "small.py", text))


def test_lemmas_are_found_for_an_election_with_terms(tmp_path):
    """A candidate's own vote is in no message, so one lemma needs four tests."""
    assert_lemmas_found(compiled(tmp_path / "terms.py", TERMS))


def test_a_step_property_gets_its_lemmas(tmp_path):
    text = DOOR.partition("    @invariant")[0] + STEP_PROPERTY
    imports = "from typing import Self\nfrom xval import step_property\n"
    assert_lemmas_found(compiled(tmp_path / "door.py", imports + text))


def test_lemmas_also_hold_with_no_nodes():
    spec = compile_spec(ROOT / "tools/protocols/certified_consensus.py")
    extended = extend(spec, search(spec).lemmas)
    machine = Machine(extended.spec, vary(extended.spec, spec.instances[0], {"nodes": 0}))
    (start,) = machine.initial_states()
    assert all(machine.holds(lemma, start) for lemma in extended.lemmas)


def test_no_lemma_can_be_left_out():
    spec = compile_spec(ROOT / "examples/two_phase_commit.py")
    extended = extend(spec, search(spec).lemmas)
    whole = extended.spec
    for lemma in extended.lemmas:
        claims = [*safety(whole), *(it for it in extended.lemmas if it is not lemma)]
        assert any(find_escapes(whole, whole.instances[-1], claims, limits=LIMITS).values())


def test_useful_hints_are_kept_and_others_dropped(tmp_path):
    false = "@invariant\ndef empty(self) -> bool:\n    return not self.inside"
    idle = "@invariant\ndef idle(self) -> bool:\n    return len(self.inside) >= 0"
    sources = {"empty": false, "idle": idle, "key_is_taken": KEY_LEMMA}
    extended = extend(compiled(tmp_path / "door.py", DOOR), sources)
    found = search(extended.spec, extended.lemmas)
    assert (found.kept, found.lemmas) == (("key_is_taken",), {})


def test_hints_that_take_too_long_to_test_are_all_kept(tmp_path, monkeypatch):
    monkeypatch.setattr("xval.prove.search.inference.FIRST_TEST_WORK", 0)
    idle = "@invariant\ndef idle(self) -> bool:\n    return len(self.inside) >= 0"
    sources = {"idle": idle, "key_is_taken": KEY_LEMMA}
    extended = extend(compiled(tmp_path / "door.py", DOOR), sources)
    assert search(extended.spec, extended.lemmas) == Found(("idle", "key_is_taken"), {})


def test_the_result_does_not_depend_on_hashing():
    script = (
        "from tests.xval.prove.search.test_inference import *\n"
        "print(search(compile_spec(ROOT / 'tools/protocols/distributed_lock.py')).lemmas)"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script], cwd=ROOT, env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in ("1", "2")
    }
    assert len(outputs) == 1


def test_a_claim_that_fails_only_on_a_larger_instance_is_refuted(tmp_path):
    spec = compiled(tmp_path / "crowd.py", CROWD.replace("<= 8", "<= 3"))
    assert not survey(
        spec, spec.instances[0], ["room_for_all"], engine="python", limits=LIMITS
    ).traces
    refuted = search(spec)
    assert isinstance(refuted, Refuted)
    machine, last = assert_real(spec, refuted)
    assert not machine.holds(spec.claim(refuted.claim), last)
    assert len(refuted.trace.steps) == 4


def test_a_step_that_raises_is_refuted(tmp_path):
    spec = compiled(
        tmp_path / "buffer.py", BUFFER.replace("taken < self.made", "taken <= self.made")
    )
    refuted = search(spec)
    assert refuted.claim == ir.NoStepRaises.name
    machine, last = assert_real(spec, refuted)
    with pytest.raises(Fault):
        machine.successors(last)


def test_a_claim_beyond_the_lemmas_ends_in_a_step_that_breaks_it(tmp_path):
    spec = compiled(tmp_path / "socks.py", SOCKS)
    stuck = search(spec)
    assert isinstance(stuck, Stuck)
    assert stuck.goals == ("never_negative",)
    escape = stuck.escape
    assert (escape.state, escape.step.action, escape.after) == ((1,), "wear_out", (-1,))
    assert escape.part == "self.socks >= 0"


def test_the_time_limit_ends_the_search():
    spec = compile_spec(ROOT / "examples/paxos.py")
    stuck = find_lemmas(spec, safety(spec), limits=Limits(seconds=0))
    assert isinstance(stuck, Stuck)
    assert "time limit" in stuck.reason
    with pytest.raises(Incomplete, match="time limit"):
        find_escapes(spec, spec.instances[0], safety(spec), limits=Limits(seconds=0))


def test_an_escape_is_a_smallest_real_step(tmp_path):
    spec = compiled(tmp_path / "door.py", DOOR)
    instance = vary(spec, spec.instances[0], {"people": 4})
    escapes = find_escapes(spec, instance, safety(spec), limits=LIMITS)
    escape, machine = escapes.pop("one_inside"), Machine(spec, instance)
    assert not any(escapes.values())
    assert machine.take(escape.state, escape.step) == escape.after
    assert machine.holds(spec.claim("one_inside"), escape.state)
    assert len(escape.state[1]) == 1
    assert {value for _, value in escape.bindings} == set(map(str, escape.after[1]))


def test_an_escape_may_be_the_initial_step(tmp_path):
    text = DOOR.replace("self.inside = set()", "self.inside = set(self.people)")
    spec = compiled(tmp_path / "door.py", text)
    escape = find_escapes(spec, spec.instances[0], spec.claims, limits=LIMITS)["one_inside"]
    assert (escape.state, escape.step.action) == (None, "start")


@pytest.mark.parametrize(("guard", "is_inductive"), [("i == j", True), ("i != j", False)])
def test_a_restricted_invariant_is_judged_on_its_own_steps(guard, is_inductive, tmp_path):
    spec = compiled(tmp_path / "door.py", DOOR + RESTRICTED.replace("i == j", guard))
    escapes = find_escapes(spec, spec.instances[0], spec.claims, limits=LIMITS)
    assert (escapes["only_one_comes"] is None) == is_inductive
