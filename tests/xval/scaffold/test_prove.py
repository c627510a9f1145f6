"""`xval prove`. The tutorial's test has Lean check a proof that starts from its skeleton."""

import textwrap

import pytest

from tests.installing import ROOT

STARTER = (ROOT / "xval/scaffold/templates/lock.py.txt").read_text()
MORE = """
    statements = stated_in_lean("Said in Lean.")

    @scenario(workers=1)
    def alone(self) -> None:
        self.ask(Node(0))
"""


@pytest.fixture(autouse=True)
def project(write):
    spec = STARTER.replace("    Spec,\n", "    Spec, scenario, stated_in_lean,\n") + MORE
    write({"pyproject.toml": "[tool.xval]\nlean = false\n", "specs/lock.py": spec})


def test_a_new_claim_shows_what_it_uses_and_what_to_change(xval, tmp_path):
    output = xval("prove", "everyone_is_served")
    for shown in ("structure State", "def release", "def NobodyStalls", "def Goal.everyone_is"):
        assert shown in output
    assert "one_holder" not in output
    assert "def ask" not in output
    assert "under specs/lean/Lock, such as EveryoneIsServed.lean" in output
    assert "theorem everyone_is_served : Claim.everyone_is_served := by" in output
    assert "lean = true" in output
    assert "proved=True at specs/lock.py:" in output
    assert not (tmp_path / "specs/lean").exists()


def test_the_tutorials_proof_starts_from_the_skeleton(xval, write):
    page = (ROOT / "docs/tutorial.md").read_text("utf-8")
    write({"specs/box_office.py": page.split("file=specs/box_office.py\n")[1].split("```")[0]})
    output = xval("prove", "never_oversold", "--by-hand")
    skeleton = output.partition("NeverOversold.lean:\n\n")[2].partition("\n\n    end BoxOffice")[0]
    assert f"NeverOversold.lean\n{textwrap.dedent(skeleton)}\n  case initial" in page


def test_a_theorem_that_is_there_is_pointed_at(xval, write):
    write(
        {
            "pyproject.toml": '[tool.xval]\nset-aside = ["lock"]\n',
            "specs/lean/Lock/Mine.lean": "theorem one_holder_aux : True\ntheorem one_holder :",
        }
    )
    output = xval("prove", "one_holder", "--by-hand")
    assert "Its theorem is at specs/lean/Lock/Mine.lean:2." in output
    assert "Take lock out of set-aside" in output
    assert "lean = true" not in output


def test_a_claim_stated_in_lean_needs_its_statement_first(xval, write):
    output = xval("prove", "statements")
    assert "Say it in specs/lean/Lock/Statements.lean" in output
    assert "such as StatementsProof.lean:\n\n    import Lock.Statements\n" in output
    stated = "def Claim.statements : Prop := ∀ p (s : State p), Holds.one_holder s"
    write({"specs/lean/Lock/Statements.lean": stated})
    output = xval("prove", "statements")
    assert stated in output
    assert "def Holds.one_holder" in output


def test_a_scenario_needs_no_proof(xval):
    output = xval("prove", "alone")
    assert "none to write" in output
    assert "proved=True" not in output


def test_a_claim_must_be_named_exactly_once(xval, write):
    assert "Did you mean one_holder?" in xval("prove", "one_holdr", code=2)
    assert "built in" in xval("prove", "no_stuck_state", code=2)
    write({"specs/other.py": STARTER.replace("class Lock", "class Other")})
    assert "choose one with --spec" in xval("prove", "one_holder", code=2)
    assert "namespace Other" in xval("prove", "one_holder", "--spec", "specs/other.py", "--by-hand")
