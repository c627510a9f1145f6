"""On a small package with the shape of the upstream repository, whose own files need Mathlib."""

import hashlib
import json
import shutil
import subprocess

import pytest

from xval.project.project import SNAPSHOT
from xval.project.recording import repository_of

LOCK, BASE, OTHER = (f"up/Verification/{name}.lean" for name in ("Lock", "Base", "Other"))
FILES = {
    # Like upstream's files, this relies on auto-bound implicits.
    LOCK: "import Verification.Base\nnamespace Theirs\n"
    "theorem safe (h : n < limit) : n ≤ 1 := Nat.le_of_lt_succ h\n"
    "theorem also : limit = 2 := rfl\n"
    "def steps (nodes : Nat) : Option Nat → List (Option Nat)\n"
    "  | none => (List.range nodes).map some\n  | some _ => [none]\nend Theirs\n",
    BASE: "def limit := 2\n",
    OTHER: "theorem other : True := trivial\n",
    "up/lean-toolchain": "leanprover/lean4:v4.33.1\n",
    "up/lakefile.toml": 'name = "v"\n[[lean_lib]]\nname = "Verification"\n',
}
ADAPTER = """\
import XvalAdapter
import Verification.Lock
open XvalAdapter
def model (nodes : Nat) : Model := .ofSuccessors [none] (Theirs.steps nodes) fun holder =>
  record [("holders", data holder.toList), ("count", data holder.toList.length)]
"""
ADAPTER_FILE = "specs/upstream/Lock.lean"
MODULE = ["--module", "Verification.Lock", "--spec", "lock", "--namespace", "Theirs"]


def git(folder, *arguments):
    command = ["git", "-c", "user.name=t", "-c", "user.email=t@example.org", *arguments]
    ran = subprocess.run(command, cwd=folder.root / "up", check=True, capture_output=True)
    return ran.stdout.decode().strip()


def record_of(folder):
    return json.loads(folder.read(SNAPSHOT))["upstream"]


def change_record(folder, change):
    data = json.loads(folder.read(SNAPSHOT))
    change(data["upstream"])
    folder.write(SNAPSHOT, json.dumps(data))


def audit(folder, *options):
    """Upstream's outcome and its findings. The project's own files were never recorded."""
    report = folder.xval("audit", "--json", *(options or ("--upstream", "up"))).json
    messages = [it["message"] for it in report["findings"] if "file" not in it]
    return report["upstream_summary"]["outcome"], "\n".join(messages)


@pytest.fixture
def recorded(folder):
    for name, text in FILES.items():
        folder.write(name, text)
    git(folder, "init")
    git(folder, "add", ".")
    git(folder, "commit", "-m", "first")
    theorem = ["--theorem", "at_most_one=safe,also"]
    folder.xval("upstream", "up", "--repository", "./up", *MODULE, *theorem, expect=0)
    return folder


@pytest.fixture
def format_1(recorded):
    record = record_of(recorded)
    del record["files"]
    record["modules"][0]["theorems"] = {"at_most_one": "safe"}
    record["snapshot"] = "own.json"
    theirs = {"Verification.Lock": record["modules"][0]["sha256"]}
    recorded.write("up/own.json", json.dumps({"source_sha256": theirs}))
    recorded.write(
        SNAPSHOT, json.dumps({"format": 1, "sources": {}, "results": {}, "upstream": record})
    )
    return recorded


def test_the_record_pins_all_that_a_module_rests_on(recorded):
    record = record_of(recorded)
    assert record["commit"] == git(recorded, "rev-parse", "HEAD")
    assert record["files"] == {
        name: hashlib.sha256(FILES[f"up/{name}"].encode()).hexdigest()
        for name in ("Verification/Base.lean", "lakefile.toml", "lean-toolchain")
    }
    shutil.rmtree(recorded.root / "up/.git")
    recorded.write(OTHER, "-- Nothing recorded imports this.\n")
    assert audit(recorded) == ("hashes only", "")
    assert recorded.xval("audit").out.endswith("; upstream: not checked\n")


@pytest.mark.parametrize("project", ["recorded", "format_1"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        (LOCK, "theorem Theirs.safe : True := trivial\n"),
        (BASE, "def limit := 0\n"),
        ("up/lean-toolchain", "leanprover/lean4:v4.0.0\n"),
        ("up/lakefile.toml", FILES["up/lakefile.toml"] + 'srcDir = "other"\n'),
        ("up/lakefile.lean", "import Lake\n"),
        ("up/lake-manifest.json", '{"packages": [{"name": "mathlib", "rev": "other"}]}'),
        ("up/src/Verification/Base.lean", "def limit := 0\n"),
    ],
)
def test_nothing_counts_from_other_files_than_the_recorded_ones(request, project, name, text):
    folder = request.getfixturevalue(project)
    folder.write(name, text)
    ran = folder.xval("run", "--only", "lean", "--upstream", "up", "--json", expect=1)
    assert ran.row("at_most_one")["upstream"]["status"] == "not checked"
    assert ran.json["upstream_summary"]["outcome"] == "fail"
    assert name.removeprefix("up/") in ran.findings()[0]
    assert not (folder.root / "up/.lake").exists()


def test_a_missing_file_and_changed_line_ends_are_named(recorded):
    recorded.write(LOCK, FILES[LOCK].replace("\n", "\r\n"))
    (recorded.root / BASE).unlink()
    outcome, messages = audit(recorded)
    assert outcome == "fail"
    assert "only its line ends" in messages and "Base.lean: No such file" in messages


def test_format_1_needs_the_commit_until_it_is_recorded_again(format_1):
    assert audit(format_1) == ("hashes only", "")
    shutil.rmtree(format_1.root / "up/.git")
    ran = format_1.xval("run", "--only", "lean", "--upstream", "up", "--json", expect=3)
    assert "no hash for Verification/Base.lean" in ran.findings()[0]
    assert ran.row("at_most_one")["upstream"]["status"] == "not checked"
    assert "added lakefile.toml" in format_1.xval("upstream", "up", expect=0).out
    assert audit(format_1) == ("hashes only", "")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('{"source_sha256": {"Verification.Lock": "00"}}', "gives 00 for Verification.Lock"),
        ('{"source_sha256": {}}', "gives no hash"),
        ("[", 'cannot read "source_sha256"'),
    ],
)
def test_upstreams_own_snapshot_must_agree(format_1, text, complaint):
    format_1.write("up/own.json", text)
    assert complaint in audit(format_1)[1]


def test_a_checkout_that_is_not_there_is_a_mistake(recorded):
    assert "no upstream checkout" in recorded.xval("run", "--upstream", "absent", expect=2).err


def test_no_path_leads_outside_the_checkout(recorded, tmp_path):
    (recorded.root / "up/Verification").rename(tmp_path / "elsewhere")
    (recorded.root / "up/Verification").symlink_to(tmp_path / "elsewhere")
    assert "outside the checkout" in recorded.xval("audit", "--upstream", "up", expect=2).err


def test_the_recorded_commit_is_fetched_once_and_mended_if_changed(recorded):
    commit = record_of(recorded)["commit"]
    recorded.write(BASE, "def limit := 3\n")
    git(recorded, "commit", "-am", "later")
    assert audit(recorded, "--fetch-upstream") == ("hashes only", "")
    (recorded.cache / "upstream" / commit / "lakefile.toml").write_text("")
    assert audit(recorded, "--fetch-upstream") == ("hashes only", "")
    shutil.rmtree(recorded.root / "up")
    assert audit(recorded, "--fetch-upstream") == ("hashes only", "")
    change_record(recorded, lambda record: record.update(commit="1" * 40))
    assert "cannot fetch" in recorded.xval("audit", "--fetch-upstream", expect=3).err
    change_record(recorded, lambda record: record.update(commit="../main"))
    assert "40 hex digits" in recorded.xval("audit", "--fetch-upstream", expect=2).err


def test_an_update_takes_only_what_was_committed(recorded):
    recorded.write(BASE, "def limit := 3\n")
    before = recorded.read(SNAPSHOT)
    assert "commit it or restore it" in recorded.xval("upstream", "up", expect=2).err
    assert recorded.read(SNAPSHOT) == before
    git(recorded, "commit", "-am", "later")
    assert "changed Verification/Base.lean" in recorded.xval("upstream", "up", expect=0).out
    assert record_of(recorded)["modules"][0]["theorems"] == {"at_most_one": ["safe", "also"]}


@pytest.mark.parametrize(
    ("url", "repository"),
    [
        ("https://name:secret@github.com/some/one.git", "some/one"),
        ("https://secret@example.org/one.git", "https://example.org/one.git"),
    ],
)
def test_no_password_is_recorded(recorded, url, repository):
    git(recorded, "config", "remote.origin.url", url)
    assert repository_of(recorded.root / "up") == repository


def test_a_key_that_names_no_claim_is_an_error(recorded):
    misspelt = ["--theorem", "at_most_once=safe"]
    assert "no claim of lock" in recorded.xval("upstream", "up", *MODULE, *misspelt, expect=2).err
    change_record(recorded, lambda record: record["modules"][0]["theorems"].update(gone=["safe"]))
    assert "gone, which is no claim" in recorded.xval("run", expect=2).err
    change_record(recorded, lambda record: record["modules"][0].update(spec="locks"))
    assert "locks, which is no spec" in recorded.xval("run", "--upstream", "up", expect=2).err


def test_an_adapter_is_hashed_and_is_a_stray_unless_recorded(recorded):
    recorded.write("Lock.lean", ADAPTER)
    ran = recorded.xval("upstream", "up", *MODULE, "--adapter", "Lock.lean", expect=2)
    assert "move Lock.lean into specs/upstream/" in ran.err
    recorded.write(ADAPTER_FILE, ADAPTER)
    assert "never builds a file in this place" in recorded.xval("generate", expect=2).err
    recorded.xval("upstream", "up", *MODULE, "--adapter", ADAPTER_FILE, expect=0)
    assert ADAPTER_FILE in recorded.xval("run", "--only", "hashes", "--json").json["sources"]


def test_a_checkout_is_built_audited_and_compared_with_the_spec(recorded):
    recorded.write(ADAPTER_FILE, ADAPTER)
    more = ["--theorem", "counted=safe,absent", "--adapter", ADAPTER_FILE]
    recorded.xval("upstream", "up", *MODULE, *more, expect=0)
    other = ["--module", "Verification.Other", "--spec", "lock", "--theorem", "freed=other"]
    recorded.xval("upstream", "up", *other, expect=0)
    recorded.write(OTHER, "theorem other : 0 = 0 := rfl\n")
    ran = recorded.xval("run", "--only", "lean", "--upstream", "up", "--json", expect=1)
    cells = [ran.row(it)["upstream"] for it in ("at_most_one", "counted", "freed")]
    assert [it["status"] for it in cells] == ["proved", "proof broken", "not checked"]
    assert "have the spec's graph on 1 instance" in cells[0]["detail"]
    assert ran.row("at_most_one")["lean"]["status"] == "not checked"
    assert [it["status"] for it in ran.json["upstream"]] == ["checked", "failed"]
    summary = ran.json["upstream_summary"]
    assert (summary["outcome"], summary["commit"]) == ("fail", record_of(recorded)["commit"])
    assert summary["audit"]["declarations"] >= 4
    assert summary["audit"]["notes"][-1].endswith("nodes=2: 3 states, 4 transitions")
