"""One spec refines another."""

import os
import sys
from pathlib import Path

import pytest

from tests.docs.pages import ROOT, follow
from tests.projects import replaced
from tests.xval.checks.test_instance import verdicts
from translator.errors import SpecError

MUTEX = """
from enum import Enum
from xval import *

class Door(Enum):
    open = 0
    shut = 1

class Mutex(Spec):
    nodes: Nodes[Node] = parameter()
    visits: int = parameter(100)
    owner: Node | None
    door: Door
    entered: int

    @assumption
    def some_visits(self) -> bool:
        return self.visits > 0

    @initial
    def start(self) -> None:
        self.owner, self.door, self.entered = None, Door.open, 0

    def is_free(self) -> bool:
        return self.owner is None and self.entered < self.visits

    @action
    def enter(self, i: Node) -> None:
        require(self.is_free())
        self.owner, self.door = i, Door.shut
        self.entered += 1

    @action
    def leave(self) -> None:
        require(self.door == Door.shut)
        self.owner, self.door = None, Door.open
"""
LOCK = """
from mutex import Door, Mutex
from xval import *

class Lock(Spec):
    nodes: Nodes[Node] = parameter(2)
    budget: int = parameter(2)
    waiting: set[Node]
    inside: set[Node]
    used: int

    @initial
    def start(self) -> None:
        self.waiting, self.inside, self.used = set(), set(), 0

    @action
    def ask(self, i: Node) -> None:
        self.waiting.add(i)

    @action(i=lambda self: self.waiting)
    def enter(self, i: Node) -> None:
        require(not self.inside and self.used < self.budget)
        self.inside.add(i)
        self.used += 1

    @action(i=lambda self: self.inside)
    def leave(self, i: Node) -> None:
        self.inside.remove(i)

    @refines(Mutex)
    def is_mutex(self) -> Mutex:
        if self.inside:
            owner = min(self.inside)
            return Mutex(owner=owner, door=Door.shut, entered=self.used, visits=self.budget)
        return Mutex(owner=None, door=Door.open, entered=self.used, visits=self.budget)
"""


@pytest.fixture(autouse=True)
def mutex(tmp_path):
    (tmp_path / "mutex.py").write_text(MUTEX, encoding="utf-8")


@pytest.mark.parametrize("engine", ["tlc", "python"])
@pytest.mark.parametrize(
    ("changes", "values", "broken", "said"),
    [
        ({}, {}, [], ""),
        ({"not self.inside and ": ""}, {}, ["is_mutex"], "no step of Mutex leads"),
        ({"used < self.budget": "used <= self.budget"}, {}, ["is_mutex"], "entered = 3"),
        ({"set(), 0": "set(), 1"}, {}, ["is_mutex_initially"], "does not start with"),
        ({}, {"budget": 0}, ["is_mutex_initially"], "with these parameters"),
    ],
)
def test_refinement(check, engine, changes, values, broken, said):
    result = check(LOCK, changes, engine=engine, **values)
    assert [name for name, it in verdicts(result).items() if it != "pass"] == broken
    assert not result["findings"]
    for name in broken:
        assert said in "\n".join(result["claims"][name]["trace"]["explanation"])


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"owner=None, ": ""}, "owner is missing"),
        ({"owner=None": "owners=None"}, "Did you mean owner"),
        ({"@refines(Mutex)": "@refines"}, "takes the spec that is refined"),
        ({"open, entered=self.used, visits=self.budget": "open, entered=0"}, "the same parameters"),
        ({"visits=self.budget)\n        return": "visits=self.used)\n        return"}, "the state"),
        ({"nodes: Nodes": "clients: Nodes"}, "Declare it with the same name"),
    ],
)
def test_mistakes(check, changes, said):
    with pytest.raises(SpecError, match=said):
        check(LOCK, changes)


def test_lean_states_each_new_kind_of_claim(folder):
    """And the cross stage holds those statements' predicates to CPython."""
    additions = """
    @constraint
    def few(self) -> bool:
        return self.used < 2

    Fair = contract("", weakly_fair(leave, enter), strongly_fair(ask, leave, each="i"))

    @progress
    def begins(self) -> LeadsTo:
        return eventually_always(self.used >= 0)
"""
    (folder.root / "specs/mutex.py").write_text(replaced(MUTEX, {"parameter()": "parameter(2)"}))
    (folder.root / "specs/lock.py").write_text(LOCK + additions)
    folder.edit("pyproject.toml", {"lean = false": "lean = true"})
    report = folder.xval("run", "specs/lock.py", "--only", "cross", "--json", expect=0).json
    assert "lean" in {it["evaluator"] for it in report["specs"][0]["cross"]["comparisons"]}


def test_the_manual(tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    assert follow(ROOT / "docs" / "refinement.md", tmp_path, os.environ | {"PATH": path})
