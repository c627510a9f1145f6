"""What is written from lemmas is accepted by Lean, and what does not follow is left open."""

import pickle

import pytest

from lean_bridge import Theorem
from tests.translator.lean.auto.sources import COUNCIL, DEPOT, compiled
from translator import lean
from translator.lean.auto import proof_files
from translator.lean.raising import raising
from xval.engines.lean import lean_workspace
from xval.system.limits import Limits


def goals_of(spec):
    built_in = [spec.claim("no_step_raises")] if raising(spec).is_possible else []
    return [*spec.claims, *built_in]


@pytest.mark.parametrize("source", [COUNCIL, DEPOT], ids=["council", "depot"])
def test_lean_accepts_each_claim(source):
    spec, lemmas = compiled(source)
    names, goals = lean.Names(spec), goals_of(spec)
    proof = proof_files(spec, lemmas, goals)
    assert proof.proved == {goal.name for goal in goals}, proof.open
    files = lean.package_files([names.module]) | lean.spec_files(spec) | proof.files
    theorems = [
        Theorem(names.theorem(goal), names.statement(goal), lean.statement_module(goal, names))
        for goal in goals
    ]
    with lean_workspace({path: text.encode() for path, text in files.items()}, Limits()) as package:
        result = package.verify([f"{names.module}.Found.Proofs"], theorems, replay=False)
    assert all(theorem.proved for theorem in result.theorems), result.findings()


@pytest.fixture(scope="module")
def with_two_votes():
    spec, lemmas = compiled(COUNCIL.replace("require(self.phase[n] == Phase.idle)", "pass"))
    return spec, lemmas, proof_files(spec, lemmas, spec.claims)


def test_a_broken_lemma_costs_only_the_goals_that_rest_on_it(with_two_votes):
    spec, _, proof = with_two_votes
    [broken] = proof.open
    assert (broken.action, broken.lemma, broken.goals) == ("vote", "lemma_one_vote", {"agreement"})
    assert proof.proved == {claim.name for claim in spec.claims} - {"agreement"}
    assert "Claim.agreement" not in proof.files["Council/Found/Proofs.lean"]


def test_an_obligation_can_be_left_to_a_person(with_two_votes):
    spec, lemmas, proof = with_two_votes
    [broken] = proof.open
    helped = proof_files(spec, lemmas, [spec.claim("agreement")], {broken.name: "Council.ByHand"})
    text = helped.files["Council/Found/Proofs.lean"]
    assert helped.proved == {"agreement"}
    assert "import Council.ByHand" in text
    assert f"theorem {broken.name}" in broken.skeleton
    assert f"theorem {broken.name}" not in text


def test_an_obligation_that_was_given_up_is_left_open(with_two_votes):
    spec, lemmas, _ = with_two_votes
    proof = proof_files(
        spec, lemmas, [spec.claim("nobody_slept")], given_up={"vote_keeps_nobody_slept"}
    )
    assert [it.name for it in proof.open] == ["vote_keeps_nobody_slept"]
    assert not proof.proved


def test_a_line_leads_back_to_its_obligation(with_two_votes):
    proof = pickle.loads(pickle.dumps(with_two_votes[2]))
    file = "Council/Found/Proofs.lean"
    first = proof.files[file].split("\n").index("theorem vote_keeps_nobody_slept") + 1
    found = proof.obligation_at(file, first + 5)
    assert (found.action, found.lemma) == ("vote", "nobody_slept")
    assert proof.obligation_at(file, 2) is None


def test_the_same_spec_gives_the_same_files():
    texts = []
    for _ in range(2):
        spec, lemmas = compiled(COUNCIL)
        texts.append(proof_files(spec, lemmas, [spec.claim("agreement")]).files)
    assert texts[0] == texts[1]


def test_a_claim_that_needs_a_node_is_open_if_there_may_be_none():
    claim = "return self.chair is None or len(self.members) > 0"
    spec, _ = compiled(COUNCIL.replace(claim, "return any(n == n for n in self.nodes)"))
    proof = proof_files(spec, [], [spec.claim("a_chair_needs_members")])
    assert not proof.proved
    assert [obligation.action for obligation in proof.open] == [None]


def test_a_node_that_the_claim_says_nothing_of_still_counts():
    claim = "return self.chair is None or len(self.members) > 0"
    spec, _ = compiled(
        COUNCIL.replace(claim, "return all(len(set(self.nodes)) > 0 for n in self.nodes)")
    )
    assert proof_files(spec, [], [spec.claim("a_chair_needs_members")]).proved
