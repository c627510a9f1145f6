"""Fairness over groups, and goals that must last. With TLC, the explorer must agree with it."""

import pytest

from tests.xval.checks.test_instance import verdicts
from translator.errors import SpecError

LINKS = """
from xval import *

class Links(Spec):
    nodes: Nodes[Node] = parameter(2)
    tick: bool
    got: set[Node]

    @initial
    def start(self) -> None:
        self.tick, self.got = False, set()

    @action(k=lambda self: range(2))
    def send(self, i: Node, lost: bool, k: int) -> None:
        self.tick = not self.tick
        if not lost:
            self.got.add(i)

    @action
    def hand_over(self, i: Node) -> None:
        require(self.tick)
        self.got.add(i)

    @action
    def idle(self) -> None:
        self.tick = not self.tick

    Fair = contract("", TERMS)

    @progress
    def arrives(self, i: Node) -> LeadsTo:
        return GOAL
"""
ARRIVES = "always_eventually(i in self.got)"


def verdict(check, terms, goal=ARRIVES, engine="tlc"):
    result = check(LINKS, {"TERMS": terms, "GOAL": goal}, claims=["arrives"], engine=engine)
    assert not result["findings"]
    return verdicts(result)["arrives"]


@pytest.mark.parametrize(
    ("terms", "expected"),
    [
        ("weakly_fair(send)", "pass"),
        ("weakly_fair(send, each=[])", "fail"),
        ("weakly_fair(send, each='i')", "fail"),
        ("weakly_fair(send, each='lost')", "fail"),
        ("weakly_fair(send, each=['lost', 'i'])", "pass"),
        ("weakly_fair(send, each='k')", "fail"),
        ("weakly_fair(idle), strongly_fair(hand_over)", "pass"),
        ("weakly_fair(idle), weakly_fair(hand_over, each=[])", "fail"),
        ("weakly_fair(idle), strongly_fair(hand_over, each=[])", "pass"),
        ("strongly_fair(idle, hand_over)", "fail"),
        ("strongly_fair(send, hand_over, each='i')", "fail"),
        ("weakly_fair(idle, hand_over), strongly_fair(hand_over)", "pass"),
    ],
)
def test_groups(check, terms, expected):
    assert verdict(check, terms) == verdict(check, terms, engine="python") == expected


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        ("eventually_always(i in self.got)", "pass"),
        ("always_eventually(self.tick)", "pass"),
        ("eventually_always(self.tick)", "fail"),
    ],
)
def test_for_ever_is_more_than_again_and_again(check, goal, expected):
    assert verdict(check, "weakly_fair(send)", goal) == expected


@pytest.mark.parametrize(
    ("terms", "said"),
    [
        ("weakly_fair(send, each='j')", "send has no argument j"),
        ("weakly_fair(send, idle, each='i')", "idle has no argument i"),
        ("weakly_fair(send, each=True)", "each takes names of arguments"),
        ("weakly_fair(send, start)", "start is not marked as action"),
    ],
)
def test_mistakes(check, terms, said):
    with pytest.raises(SpecError, match=said):
        verdict(check, terms)


def test_the_report_spells_out_each_contract(folder):
    terms = "weakly_fair(send, hand_over, each='i'), strongly_fair(hand_over), weakly_fair(idle)"
    source = LINKS.replace("TERMS", terms).replace("GOAL", ARRIVES)
    (folder.root / "links.py").write_text(source, encoding="utf-8")
    assert (
        "Fair assumes: for each i, if some step among send(i, _, _) or hand_over(i) stays enabled, "
        "one of them is taken; if idle() stays enabled, it is taken; "
        "for each i, if hand_over(i) is enabled again and again, it is taken."
    ) in folder.xval("check", "links.py", "--engine", "explorer", expect=0).out


@pytest.mark.parametrize("command", [("check", "--engine", "explorer"), ("run", "--only", "tlc")])
def test_a_claim_that_only_restates_a_contract_fails(folder, command):
    folder.edit("specs/lock.py", {"i not in self.holders)": "self.count == 0)"})
    said = folder.xval(command[0], "specs/lock.py", *command[1:], expect=1).out
    assert "freed only says that taken ends, which a contract assumes" in said
