"""`xval simulate`, and instances that `xval run` only simulates."""

import os

import pytest

from tests.projects import finished

SIMULATE = ("simulate", "specs/lock.py", "--runs", 2000)
INSTANCES = "instance(nodes=3, deep=True)"
# Only a large instance has a node to take the lock while it is held.
LATE_BUG = {"require(self.count == 0)": "require(self.count == 0 or i == 30)"}


def test_runs_that_find_nothing_are_sampled_and_never_checked(folder):
    result = folder.xval(*SIMULATE, "--set", "nodes=40", "--json", expect=0).json
    assert (result["verdict"], result["runs"], result["steps"]) == ("sampled", 2000, 200_000)
    assert result["claims"]["at_most_one"]["verdict"] == "sampled"
    assert result["claims"]["freed"]["verdict"] == "not checked"
    assert "pass" not in folder.xval(*SIMULATE, expect=0).out


def test_a_claim_that_was_asked_for_and_cannot_be_sampled_is_incomplete(folder):
    folder.xval(*SIMULATE, "--claim", "freed", expect=3)


FAR = """\
from xval import *

class Far(Spec):
    noise: list[int]
    height: int

    @initial
    def start(self) -> None:
        self.noise, self.height = [], 0

    @action(k=lambda self: range(20))
    def chatter(self, k: int) -> None:
        self.noise = self.noise[-3:] + [k]

    @action
    def climb(self) -> None:
        self.height += 1

    @action
    def fall(self) -> None:
        self.height = 0

    @invariant
    def low(self) -> bool:
        return self.height < 30
"""


def test_a_rare_order_is_found_and_shrunk(folder):
    """With equal weights, thirty climbs without a fall would take a billion tries."""
    folder.write("far.py", FAR)
    result = folder.xval("simulate", "far.py", "--json", expect=1).json
    steps = result["claims"]["low"]["trace"]["steps"]
    assert [step["action"] for step in steps[1:]] == ["climb"] * 30


def test_an_exception_far_from_the_start_fails(folder):
    folder.write(
        "far.py", FAR.replace("self.height += 1", "self.height += 1; assert self.height < 30")
    )
    result = folder.xval("simulate", "far.py", "--claim", "no_step_raises", "--json", expect=1).json
    assert result["claims"]["no_step_raises"]["verdict"] == "fail"


@pytest.mark.skipif(
    not hasattr(os, "sched_setaffinity"), reason="needs to choose a process's cores"
)
def test_the_result_depends_on_the_seed_and_not_on_the_cores(folder):
    folder.write("far.py", FAR.replace("< 30", "< 300"))
    command = ("simulate", "far.py", "--runs", 2000, "--json")
    on_all = folder.xval(*command).json
    on_one = folder.start(*command)
    os.sched_setaffinity(on_one.pid, list(os.sched_getaffinity(0))[:1])
    assert finished(on_one).json == on_all
    assert folder.xval(*command, "--seed", 1).json["counts"] != on_all["counts"]


def test_run_simulates_the_instances_that_are_marked(folder):
    folder.edit("specs/lock.py", {INSTANCES: "instance(nodes=40, simulate=True)"})
    ran = folder.xval("run", "--only", "tlc", "--json", expect=0)
    (spec,) = ran.json["specs"]
    assert [it["instance"] for it in spec["instances"]] == ["nodes=2"]
    assert [(it["instance"], it["verdict"]) for it in spec["samples"]] == [("nodes=40", "sampled")]
    assert ran.row("at_most_one")["tlc"]["instances"] == ["nodes=2"]
    assert folder.xval(*SIMULATE, "--json").json["instance"] == "nodes=40"

    folder.edit("specs/lock.py", LATE_BUG)
    shard = folder.xval("run", "--only", "tlc", "--shard", "1/1", "--json", expect=1)
    folder.write("shard.json", shard.out)
    for ran in (shard, folder.xval("merge", "shard.json", "--json", expect=1)):
        cell = ran.row("at_most_one")["tlc"]
        assert (cell["status"], cell["instances"]) == ("failed", ["nodes=40"])
        assert len(cell["trace"]["steps"]) == 3


def test_run_needs_one_instance_that_it_can_search(folder):
    folder.edit("specs/lock.py", {"instance(nodes=2)": "instance(nodes=2, simulate=True)"})
    assert "Add a small one without simulate=True" in folder.xval("run", expect=2).err
