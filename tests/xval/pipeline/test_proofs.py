"""The Lean stage, on a toy spec, so that the real proofs are built only by `xval run`."""

import pytest

PROOFS = "specs/lean/Dial/Proofs.lean"
NAMES = ["sound", "unfinished", "weaker", "conditional", "deleted"]
SPEC = """\
from xval import Spec, action, initial, invariant


class Dial(Spec, proved=True):
    position: int

    @initial
    def start(self) -> None:
        self.position = 0

    @action
    def turn(self) -> None:
        self.position = (self.position + 1) % 3

    @invariant(proved=False)
    def unproved(self) -> bool:
        return self.position >= 0
""" + "".join(
    f"\n    @invariant\n    def {name}(self) -> bool:\n        return self.position < 3\n"
    for name in NAMES
)
HEAD = """\
import Dial.Generated.Claims
namespace Dial

theorem sound : Claim.sound := by
  intro p s reached
  cases reached with
  | initial h => simp_all [machine, initial, start, Holds.sound]
  | @step _ a _ _ h =>
    cases a
    cases h
    simp only [Holds.sound, decide_eq_true_eq]
    omega
"""
HONEST = HEAD + "".join(f"theorem {name} : Claim.{name} := sound\n" for name in NAMES[1:])
CHEATING = (
    HEAD
    + """\
set_option warn.sorry false in
theorem unfinished : Claim.unfinished := sorry
theorem weaker : ∀ p, (machine p).Invariant fun s => s.position = s.position := fun _ _ _ => rfl
theorem conditional (h : Claim.conditional) : Claim.conditional := h
"""
)


@pytest.fixture
def dial(folder):
    (folder.root / "specs/lock.py").unlink()
    folder.settings("")
    folder.write("specs/dial.py", SPEC)
    folder.write(PROOFS, HONEST)
    folder.xval("generate", expect=0)
    return folder


def lean(folder, *args, expect):
    return folder.xval("run", "--only", "lean", "--json", *args, expect=expect)


def test_proofs_pass_and_a_fault_in_the_spec_breaks_them_despite_stale_files(dial):
    ran = lean(dial, expect=0)
    assert [ran.row(it)["lean"]["status"] for it in NAMES] == ["proved"] * 5
    assert (
        ran.row("unproved")["lean"]["status"] == ran.row("sound")["tlc"]["status"] == "not checked"
    )
    assert set(ran.row("sound")["lean"]["axioms"]) <= {"propext", "Classical.choice", "Quot.sound"}
    assert ran.json["specs"][0]["lean"]["replayed"]

    dial.write("specs/lean/Stray.lean", "axiom anything : False\n")
    ran = lean(dial, expect=1)
    assert ran.json["specs"][0]["lean"]["cached"]
    assert "Stray.lean: nothing builds or audits this file" in ran.findings()[0]
    (dial.root / "specs/lean/Stray.lean").unlink()

    dial.edit("specs/dial.py", {"% 3": "% 4"})
    ran = lean(dial, expect=1)
    cell = ran.row("sound")["lean"]
    assert (cell["status"], cell["file"], cell["line"]) == ("proof broken", PROOFS, 12)
    assert "omega" in ran.findings()[0] and 'set-aside = ["dial"]' in ran.findings()[0]

    dial.settings('set-aside = ["dial"]')
    assert lean(dial, expect=0).row("sound")["lean"] == {
        "status": "not checked",
        "detail": "the proofs are set aside",
    }


def test_a_sorry_a_weaker_statement_a_hypothesis_and_a_deleted_theorem_are_each_named(dial):
    dial.write(PROOFS, CHEATING)
    ran = lean(dial, expect=1)
    assert [ran.row(it)["lean"]["status"] for it in NAMES] == ["proved", *["proof broken"] * 4]
    assert ran.findings() == [f"{PROOFS}: Dial.unfinished depends on sorryAx"]
    assert "xval prove deleted" in ran.row("deleted")["lean"]["detail"]


def test_turning_lean_off_does_not_excuse_a_claim_marked_as_proved(dial):
    dial.settings("lean = false")
    assert "marked as proved" in lean(dial, expect=1).findings()[0]
