"""Every module of holes/ gets past `lake build --wfail`. One run must catch each by name."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from lean_bridge import Theorem

MODULES = ["Impostor", "BitVectors", "Macro", "Unchecked", "Prelude", "Private", "Unsafe"]
PINNED = ["honest", "spelled_out", "weaker", "extra_hypothesis", "Shadow.shadowed"]
UNPINNED = ["classical", "readable", "twice", "unchecked", "just_a_definition", "deleted"]
UNPINNED += ["Facts.absurd", "smuggled"]


@pytest.fixture(scope="module")
def result(package_at, toolchain, tmp_path_factory):
    root = tmp_path_factory.mktemp("lean") / "holes"
    shutil.copytree(Path(__file__).with_name("holes"), root)
    return replace(package_at(root), accepted_kernel=toolchain.version).verify(
        ["Holes", *(f"Holes.{name}" for name in MODULES)],
        [
            *(Theorem(name, "Claim.positive", "Holes.Statements") for name in PINNED),
            Theorem("impostor", "Claim.small", "Holes.Statements"),
            *map(Theorem, UNPINNED),
        ],
        every_source=True,
    )


@pytest.fixture(scope="module")
def theorems(result):
    return {theorem.name: theorem for theorem in result.theorems}


def test_lake_sees_nothing_wrong_and_the_audit_fails(result):
    assert result.failed_modules == result.crashes == ()
    assert result.verdict == "fail"
    assert result.replayed


@pytest.mark.parametrize(
    ("module", "declaration", "axiom"),
    [
        ("Holes.Sorry", "quiet_sorry", "sorryAx"),
        ("Holes.Sorry", "guarded_sorry", "sorryAx"),
        ("Holes.Sorry", "_private.Holes.Sorry.0.private_sorry", "sorryAx"),
        ("Holes.Sorry", "opaque_sorry", "sorryAx"),
        ("Holes.Sorry", "twice", "sorryAx"),
        ("Holes", "through_import", "sorryAx"),
        ("Holes.Private", "in_private_part", "sorryAx"),
        ("Holes.Axioms", "new_axiom", "cheat"),
        ("Holes.Axioms", "familiar_name", "Fake.propext"),
        ("Holes.Axioms", "by_native_decide", "by_native_decide._native."),
        ("Holes.BitVectors", "by_bv_decide", "by_bv_decide._native."),
        ("Holes.Axioms", "behind_inductive", "size"),
        ("Holes.Macro", "behind_macro", "masked"),
        ("Holes.Prelude", "own_propext", "propext (redeclared in Holes.Prelude)"),
    ],
)
def test_a_forbidden_axiom_is_caught(result, module, declaration, axiom):
    violations = {(each.module, each.declaration): each.axioms for each in result.violations}
    [found] = violations[module, declaration]
    assert found.startswith(axiom)


def test_a_proof_that_skipped_the_kernel_is_caught_by_replay_alone(result, theorems):
    [problem] = [each for each in result.problems if each.module == "Holes.Unchecked"]
    assert "declaration 'unchecked" in problem.message
    assert (theorems["unchecked"].status, theorems["unchecked"].axioms) == ("rejected", ())


def test_an_unsafe_helper_matters_only_if_a_theorem_uses_it(result, theorems):
    blamed = {each.declaration for each in result.violations if each.module == "Holes.Unsafe"}
    assert blamed == {"forged", "smuggled"}
    assert "unused" not in result.axioms
    assert theorems["smuggled"].status == "forbidden_axioms"


def test_a_source_that_nothing_imports_is_a_problem(result):
    left_out = [each.module for each in result.problems if "was not audited" in each.message]
    assert left_out == ["Holes.Forgotten"]
    assert result.left_out == ("Holes/Forgotten.lean",)


@pytest.mark.parametrize(
    ("name", "status", "reason"),
    [
        ("weaker", "wrong_statement", "does not have the type Claim.positive"),
        ("extra_hypothesis", "wrong_statement", "does not have the type Claim.positive"),
        ("Shadow.shadowed", "wrong_statement", "does not have the type Claim.positive"),
        ("impostor", "wrong_statement", "defined in Holes.Impostor, not in Holes.Statements"),
        ("twice", "forbidden_axioms", "rests on sorryAx"),
        ("just_a_definition", "not_a_theorem", "is not a theorem"),
        ("Facts.absurd", "not_a_theorem", "only takes a field out of its hypothesis"),
        ("deleted", "missing", "is not declared"),
    ],
)
def test_a_theorem_that_says_less_than_its_name_does_not_count(theorems, name, status, reason):
    assert (theorems[name].status, theorems[name].pinned) == (status, False)
    assert reason in theorems[name].reason


def test_sound_proofs_count_beside_the_holes(theorems):
    for name in ("honest", "spelled_out"):
        assert theorems[name].proved and theorems[name].pinned
    assert theorems["classical"].proved
    assert theorems["classical"].axioms == ("Classical.choice", "Quot.sound", "propext")
    assert (theorems["honest"].module, theorems["honest"].axioms) == ("Holes.Proofs", ())


def test_statements_are_shown_in_leans_own_notation(theorems):
    assert theorems["honest"].statement == "∀ (n : Nat), 0 < n → n ≠ 0"
    assert theorems["extra_hypothesis"].hypotheses == ("1 = 2",)
    assert theorems["readable"].hypotheses == ("c.time i = 3",)
    assert theorems["readable"].statement.endswith("→ True")


def test_on_demand_only_what_is_used_or_asked_for_is_examined(package_at, toolchain, tmp_path):
    root = Path(shutil.copytree(Path(__file__).with_name("holes"), tmp_path / "holes"))
    (root / "Holes" / "User.lean").write_text(
        "import Holes.Sorry\nimport Holes.Unchecked\n"
        "theorem leans : True := (fun _ => trivial) @quiet_sorry\n"
        "theorem leans_too : True := (fun _ => trivial) @unchecked\n"
    )
    result = replace(package_at(root), accepted_kernel=toolchain.version).verify(
        ["Holes.User"],
        [Theorem("leans"), Theorem("leans_too"), Theorem("guarded_sorry")],
        on_demand=["Holes.Sorry", "Holes.Unchecked"],
    )
    statuses = [theorem.status for theorem in result.theorems]
    assert statuses == ["forbidden_axioms", "rejected", "forbidden_axioms"]
    blamed = {each.declaration for each in result.violations}
    assert blamed == {"leans", "quiet_sorry", "guarded_sorry"}
