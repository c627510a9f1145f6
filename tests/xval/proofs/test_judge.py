"""What a theorem is evidence for, where code can raise and where the kernel has holes."""

import pytest

from lean_bridge.kernel import has_published_holes

SPEC = """\
from xval import LeadsTo, Spec, action, contract, initial, invariant, progress, transient


class Gate(Spec, proved=True):
    width: int

    @initial
    def start(self) -> None:
        self.width = 1

    @action
    def widen(self) -> None:
        assert self.width > 0
        self.width += 1

    @invariant
    def is_open(self) -> bool:
        assert self.width > 0
        return True

    @transient
    def is_narrow(self) -> bool:
        assert self.width > 0
        return self.width == 1

    Widening = contract("It does not stay narrow.", is_narrow)

    @progress
    def stays(self) -> LeadsTo:
        return LeadsTo(self.width > 1, self.width > 1)
"""
HEAD = "import Gate.Generated.Claims\nimport Xval.Temporal\nnamespace Gate\nopen Xval\n"
IS_OPEN = f"""{HEAD}
theorem is_open : Claim.is_open := by
  intro p
  apply Machine.Invariant.induction
  case initial => simp [machine, initial, start, Holds.is_open]
  case step =>
    intro s a t _ before taken
    cases a
    cases taken
    simp only [Holds.is_open, decide_eq_true_eq] at *
    omega
"""
STAYS = """\
import Gate.IsOpen
theorem Gate.stays : Gate.Claim.stays := fun p =>
  ⟨fun s h => of_decide_eq_true (Gate.is_open p s h), fun _ _ k now => ⟨k, Nat.le_refl k, now⟩⟩
"""
NO_STEP_RAISES = """\
import Gate.IsOpen
theorem Gate.no_step_raises : Gate.Claim.no_step_raises := Gate.is_open
"""


@pytest.fixture
def gate(folder):
    (folder.root / "specs/lock.py").unlink()
    folder.settings("")
    folder.write("specs/gate.py", SPEC)
    folder.write("specs/lean/Gate/IsOpen.lean", IS_OPEN)
    folder.write("specs/lean/Gate/Stays.lean", STAYS)
    return folder


def lean(folder):
    ran = folder.xval("run", "--only", "lean", "--json")
    claims = ran.json["specs"][0]["claims"]
    return ran, {claim["name"]: claim["lean"]["status"] for claim in claims}


def test_progress_needs_a_proof_that_no_step_raises_and_safety_does_not(gate):
    ran, statuses = lean(gate)
    assert ran.code == 1
    assert (statuses["is_open"], statuses["no_step_raises"]) == ("proved", "not checked")
    assert statuses["stays"] == "proof broken"
    assert "no_step_raises" in ran.row("stays")["lean"]["detail"]

    gate.edit("specs/gate.py", {"@progress": "@progress(proved=False)"})
    ran, statuses = lean(gate)
    assert (ran.code, statuses["is_open"], statuses["stays"]) == (0, "proved", "not checked")

    gate.write("specs/lean/Gate/Steps.lean", NO_STEP_RAISES)
    ran, statuses = lean(gate)
    assert (ran.code, statuses["stays"], statuses["no_step_raises"]) == (0, "proved", "proved")
    assert ran.row("stays")["lean"]["hypotheses"] == ["Gate.Widening run"]
    assert ran.row("stays")["lean"]["assumes"] == ["Widening"]


def test_a_claim_that_asserts_is_not_proved_by_what_it_returns(gate):
    proof = f"{HEAD}theorem is_open : Claim.is_open := fun _ _ _ => rfl\n"
    gate.write("specs/lean/Gate/IsOpen.lean", proof)
    ran, statuses = lean(gate)
    assert (ran.code, statuses["is_open"]) == (1, "proof broken")


def test_accepting_a_kernel_lasts_only_as_long_as_the_setting(gate):
    gate.write("specs/lean/Gate/Steps.lean", NO_STEP_RAISES + '#eval IO.println "hello"\n')
    gate.settings('accept-kernel = "4.33.0"')
    ran, statuses = lean(gate)
    assert (ran.code, statuses["stays"]) == (0, "proved")

    gate.settings("")
    ran, statuses = lean(gate)
    has_holes = has_published_holes(ran.json["specs"][0]["lean"]["version"])
    assert (ran.code, statuses["stays"]) == ((3, "incomplete") if has_holes else (0, "proved"))
    assert statuses["is_open"] == "proved"
