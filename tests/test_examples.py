"""Each example has its known number of states, keeps its claims, and loses one to a planted bug."""

from pathlib import Path

import pytest

from tests.xval.engines.graph.support import every_claim
from translator import ir
from translator.frontend.compiler import compile_spec
from xval.checks.scenarios import play
from xval.engines.search import survey
from xval.project.found import is_found
from xval.system.limits import Limits

EXAMPLES = Path(__file__).parents[1] / "examples"
STATES = {
    "raft": [209, 1679],
    "two_phase_commit": [56, 288],
    "paxos": [145, 3921, 73],
    "lease": [127, 1417],
    "chang_roberts": [4, 25, 31, 75],
}


def explore(spec, instance, engine):
    found = survey(spec, instance, every_claim(spec), engine=engine, limits=Limits())
    assert found.complete
    return found


def test_every_example_is_counted():
    assert {it.stem for it in EXAMPLES.glob("*.py") if not is_found(it)} == STATES.keys()


@pytest.mark.parametrize("engine", ["python", "explorer"])
@pytest.mark.parametrize("name", STATES)
def test_states_and_claims(name, engine):
    spec = compile_spec(EXAMPLES / f"{name}.py")
    surveys = [explore(spec, instance, engine) for instance in spec.instances if not instance.deep]
    assert [it.states for it in surveys] == STATES[name]
    assert set().union(*(it.fired for it in surveys)) == {it.name for it in spec.actions}
    shown_by_a_trace = {it.name for it in spec.claims if isinstance(it, ir.Witness | ir.Needs)}
    assert set().union(*(it.traces for it in surveys)) == shown_by_a_trace


@pytest.mark.parametrize(
    ("name", "old", "new", "claim"),
    [
        ("two_phase_commit", "self.heard == set(self.managers)", "self.heard", "consistent"),
        ("paxos", "value == max(earlier).value", "value <= max(earlier).value", "agreement"),
        ("chang_roberts", "if rank > self.rank[i] or i", "if i", "election_ends"),
    ],
)
def test_planted_bug_breaks_a_claim(name, old, new, claim):
    path = EXAMPLES / f"{name}.py"
    text = path.read_text(encoding="utf-8")
    assert text.count(old) == 1
    spec = compile_spec(path, text.replace(old, new).encode())
    assert claim in explore(spec, spec.instances[1], "explorer").traces


def test_raft_must_not_commit_an_old_term_by_counting_copies():
    path = EXAMPLES / "raft.py"
    spec = compile_spec(path)
    assert play(spec, spec.claim("figure_8")) is None
    text = path.read_text(encoding="utf-8").replace("parameter(False)", "parameter(True)")
    unsafe = compile_spec(path, text.replace(", committed=[0, 0, 0]", "").encode())
    assert "leader_completeness(s=0, leader=2) is false" in play(unsafe, unsafe.claim("figure_8"))
