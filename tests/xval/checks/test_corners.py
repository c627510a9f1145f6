"""Valid specs that must raise no alarm, and broken ones whose failure must not be lost."""

import pytest

from tests.projects import LOCK
from tests.xval.checks.test_instance import messages, verdicts

STORE = """
from xval import *

class Store(Spec):
    nodes: Nodes[Node] = parameter()
    load: dict[Node, int]
    jobs: dict[int, int]

    @initial
    def start(self) -> None:
        self.load = dict.fromkeys(self.nodes, 0)
        self.jobs = {3: 0}

    @action
    def put(self) -> None:
        self.jobs[3] = 0

    @action(k=lambda self: self.jobs)
    def drop(self, k: int) -> None:
        del self.jobs[k]

    Fair = contract("", weakly_fair(drop))

    @invariant(only={drop: lambda self, k, u: k == u})
    def idle(self, u: Node) -> bool:
        return self.load[u] == 0

    @progress(i=lambda self: {j for j in self.nodes if j == 0 and self.load[j] == 0})
    def first(self, i: Node) -> LeadsTo:
        return LeadsTo(True, [1][i] == 1)

    @progress(k=lambda self: self.jobs)
    def unguarded(self, k: int) -> LeadsTo:
        return LeadsTo(self.jobs[k] == 0, len(self.jobs) == 7)
"""


def test_a_restricted_invariant_over_no_nodes_is_not_checked(check):
    result = check(STORE, claims=["idle"], nodes=0)
    assert (verdicts(result), result["findings"]) == ({"idle": "not checked"}, [])


def test_a_goal_is_not_evaluated_for_arguments_that_are_never_in_its_domain(check):
    result = check(STORE, claims=["first"], nodes=2)
    assert result["verdict"] == "pass" and "TLC" in result["engine"]


@pytest.mark.parametrize("engine", ["explorer", "python"])
def test_a_progress_claim_that_raises_outside_its_domain_is_explained(check, engine):
    result = check(STORE, claims=["unguarded"], nodes=0, engine=engine)
    assert result["verdict"] == "fail"
    assert messages(result).startswith("unguarded raises KeyError: 3; it is also evaluated")
    assert "self.jobs[k] == 0" in STORE.splitlines()[result["findings"][0]["line"] - 1]


def run_with(folder, extra):
    folder.write("specs/lock.py", LOCK + extra)
    folder.write("broken.jar", "not a jar")
    jar = str(folder.root / "broken.jar")
    return folder.xval("run", "--only", "tlc", "--json", expect=1, XVAL_TLC_JAR=jar)


def test_counterexamples_are_failures_even_if_tlc_cannot_run(folder):
    ran = run_with(
        folder,
        """
    @invariant
    def never_held(self) -> bool:
        return self.count == 0 or self.holders == {self.nodes[0]}

    @witness
    def held(self) -> bool:
        return self.count == 1

    @scenario(nodes=2)
    def right(self) -> None:
        self.acquire(Node(0))

    @scenario(nodes=2)
    def wrong(self) -> None:
        self.release(Node(0))
""",
    )
    status = {it["name"]: it["tlc"]["status"] for it in ran.json["specs"][0]["claims"]}
    assert status["never_held"] == status["wrong"] == "failed"
    assert status["counted"] == status["held"] == status["right"] == "incomplete"


def test_a_witness_that_raises_fails_the_run(folder):
    claim = "\n    @witness\n    def odd(self) -> bool:\n        return 1 // self.count == 5\n"
    assert any("odd raises ZeroDivisionError" in it for it in run_with(folder, claim).findings())


def test_a_scenario_that_raises_has_its_line_and_trace(folder):
    extra = """
    @action
    def force(self, i: Node) -> None:
        self.holders.remove(i)

    @scenario(nodes=2)
    def forced(self) -> None:
        self.acquire(Node(0))
        self.force(Node(1))
"""
    cell = run_with(folder, extra).row("forced")["tlc"]
    assert cell["detail"] == f"at line {len((LOCK + extra).splitlines())}, force raises KeyError: 1"
    assert len(cell["trace"]["steps"]) == 2


def test_a_witness_that_no_instance_can_judge_fails_the_run(folder):
    folder.edit("specs/lock.py", {"witness,": "witness, reduction,"})
    extra = """
    @witness
    def held(self) -> bool:
        return self.count == 1

    @reduction(validate=[{}], without=[held])
    def same(self) -> None:
        self.count += 0
"""
    text = folder.read("specs/lock.py").replace("(nodes=2)", "(nodes=2, reduce=True)")
    folder.write("specs/lock.py", text + extra)
    cell = folder.xval("run", "--only", "tlc", "--json", expect=1).row("held")["tlc"]
    assert cell["detail"].startswith("no instance can judge it")


CLIMB = """
from typing import Self

from xval import Spec, action, initial, step_property


class Climb(Spec):
    seen: set[int]

    @initial
    def start(self) -> None:
        self.seen = {0}

    @action(k=lambda self: range(3))
    def add(self, k: int) -> None:
        if all(it < k for it in self.seen):
            self.seen.add(k)

    @step_property
    def adds_its_greatest(self, after: Self) -> bool:
        return self.steps_to(after, self.add, max(after.seen))
"""


@pytest.mark.parametrize(("extreme", "verdict"), [("max", "pass"), ("min", "fail")])
def test_steps_to_with_a_costly_argument_that_the_action_reads_in_a_loop(check, extreme, verdict):
    result = check(CLIMB, {"max(": f"{extreme}("})
    assert result["claims"]["adds_its_greatest"]["verdict"] == verdict
