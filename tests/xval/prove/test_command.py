"""`xval prove` from end to end, with real Lean. Most tests start from one proved project."""

import shutil
import signal

import pytest

from tests.projects import Folder, finished, replaced
from tests.xval.prove.specs import CROWD, DOOR, SOCKS, YARD

SPEC, LEMMAS, FOUND = "specs/door.py", "specs/door_lemmas.py", "specs/lean/Door/Found"
BUG = {"        require(self.key_is_free)\n": ""}


def with_only(folder, name, text):
    (folder.root / "specs/lock.py").unlink()
    folder.write(name, text)
    return folder


def statuses(ran):
    return {name: it["status"] for name, it in ran.json["specs"][0]["claims"].items()}


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    folder = with_only(Folder(tmp_path_factory.mktemp("proved") / "my prøject"), SPEC, DOOR)
    folder.settings("lean = false  # for now")
    return folder, folder.xval("prove", "--json", expect=0)


@pytest.fixture
def proved(first, folder):
    shutil.rmtree(folder.root)
    shutil.copytree(first[0].root, folder.root)
    shutil.copytree(first[0].cache / "results", folder.cache / "results")
    return folder


def test_a_claim_that_needs_a_lemma_is_proved_from_scratch(first):
    folder, ran = first
    assert statuses(ran) == {"one_inside": "proved", "no_step_raises": "proved"}
    (spec,) = ran.json["specs"]
    assert spec["wrote"] == [LEMMAS, FOUND]
    assert "self.key_is_free" in folder.read(LEMMAS)
    assert folder.read(SPEC) == DOOR
    assert folder.read("pyproject.toml") == "[tool.xval]\nlean = true  # for now\n"
    folder.xval("check", LEMMAS, "--inductive", expect=0)


def test_run_checks_the_found_proof_like_any_other(proved):
    proved.xval("generate", expect=0)
    ran = proved.xval("run", "--only", "lean", "--json", expect=0)
    assert [it["name"] for it in ran.json["specs"]] == ["door"]
    assert ran.row("one_inside")["lean"]["status"] == "proved"
    assert ran.json["specs"][0]["lean"]["replayed"]
    assert {LEMMAS, f"{FOUND}/Proofs.lean"} <= ran.json["sources"].keys()


def test_proving_again_searches_for_nothing(proved):
    before = proved.files()
    ran = proved.xval("prove", "--json", expect=0)
    assert list(ran.json["specs"][0]["seconds"]) == ["lean"]
    assert proved.files() == before


def test_losing_the_proof_is_a_failure(proved):
    shutil.rmtree(proved.root / FOUND)
    evidence = proved.xval("run", "--only", "lean", "--json", expect=1).row("one_inside")["lean"]
    assert evidence["status"] == "proof broken"
    assert "xval prove specs/door.py" in evidence["detail"]
    proved.settings("lean = false")
    assert "lean is false" in proved.xval("run", "--only", "lean", expect=1).out


def test_a_bug_is_shown_and_costs_no_earlier_proof(proved):
    proved.edit(SPEC, BUG)
    before = proved.files()
    ran = proved.xval("prove", "--claim", "one_inside", "--json", expect=1)
    trace = ran.json["specs"][0]["claims"]["one_inside"]["trace"]
    assert [it["action"] for it in trace["steps"]] == [None, "enter", "enter"]
    assert proved.files() == before


def test_after_an_edit_run_says_to_prove_again_and_the_lemmas_stay(proved):
    lemmas = proved.read(LEMMAS).partition("class ")[2]
    proved.edit(SPEC, {"def leave": "def go_out"})
    (finding,) = proved.xval("run", "--only", "lean", "--json", expect=1).findings()
    assert "xval prove specs/door.py" in finding
    before = proved.files()
    interrupted = proved.start("prove")
    next(line for line in interrupted.stderr if "Lean" in line)
    interrupted.send_signal(signal.SIGINT)
    finished(interrupted, expect=3)
    assert proved.files() == before
    proved.xval("prove", expect=0)
    assert proved.read(LEMMAS).partition("class ")[2] == lemmas


def test_the_proof_goes_with_its_spec(proved):
    proved.write(SPEC, replaced(DOOR, {"class Door": "class Gate"}))
    proved.xval("generate", expect=0)
    assert not list((proved.root / FOUND).glob("*.lean"))
    assert (proved.root / LEMMAS).exists()


def test_a_claim_that_is_false_only_on_a_large_instance(folder):
    with_only(folder, "specs/crowd.py", CROWD)
    before = folder.files()
    ran = folder.xval("prove", "--claim", "room_for_all", "--json", expect=1)
    assert len(ran.json["specs"][0]["claims"]["room_for_all"]["trace"]["steps"]) == 10
    assert folder.files() == before


@pytest.mark.parametrize("name", [LEMMAS, f"{FOUND}/Mine.lean"])
def test_a_persons_file_is_never_overwritten(folder, name):
    with_only(folder, SPEC, DOOR).write(name, "")
    before = folder.files()
    assert name in folder.xval("prove", expect=2).err
    assert folder.files() == before


def test_with_no_lemma_found_the_step_that_breaks_one_is_shown(folder):
    with_only(folder, "specs/socks.py", SOCKS)
    before = folder.files()
    ran = folder.xval("prove", "--claim", "never_negative", "--json", expect=3)
    escape = ran.json["specs"][0]["claims"]["never_negative"]["escape"]
    assert int(escape["state"]["socks"]) % 2 == 1
    assert "self.socks" in escape["part"]
    assert folder.files() == before


def test_the_one_goal_that_is_left_can_be_proved_by_hand_outside_any_project(folder):
    (folder.root / "pyproject.toml").unlink()
    folder.write("my yard.py", YARD)
    ran = folder.xval("prove", "my yard.py", "--claim", "has_area", "--json", expect=3)
    (goal,) = ran.json["specs"][0]["claims"]["has_area"]["open_goals"]
    assert (goal["action"], goal["lemma"]) == ("grow", "has_area")
    proof = goal["skeleton"].replace("grind", "have := @Int.mul_nonneg s.side s.side; grind")
    folder.write(goal["file"], proof)
    ran = folder.xval("prove", "my yard.py", "--json", expect=0)
    assert statuses(ran)["has_area"] == "proved"
    assert folder.read(goal["file"]) == proof


def test_a_proof_by_hand_is_left_alone_unless_it_is_set_aside(proved):
    mine = (
        "import Door.Generated.Claims\ntheorem Door.one_inside : Door.Claim.one_inside := sorry\n"
    )
    proved.write("specs/lean/Door/Mine.lean", mine)
    proved.settings('set-aside = ["door"]')
    assert statuses(proved.xval("prove", "--json", expect=0))["one_inside"] == "proved"
    proved.settings("")
    assert statuses(proved.xval("prove", "--json", expect=3))["one_inside"] == "proof broken"
    assert proved.read("specs/lean/Door/Mine.lean") == mine


def test_a_limit_ends_in_not_found(folder):
    with_only(folder, SPEC, DOOR)
    ran = folder.xval("prove", "--max-memory-mb", 1, "--json", expect=3)
    assert set(statuses(ran).values()) == {"not found"}
    assert not (folder.root / LEMMAS).exists()


def test_a_kind_of_claim_that_has_no_search_is_not_passed(folder):
    assert statuses(folder.xval("prove", "--claim", "freed", "--json", expect=3)) == {
        "freed": "not found"
    }
