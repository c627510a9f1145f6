import json
import re
import shutil
import subprocess

import pytest

from tests.projects import SPECS
from xval.project.snapshot import lost_evidence

SNAPSHOT = "validation_snapshot.json"
SPEC = "specs/lock.py"
MODULE = "specs/tla/Lock.tla"


def change_snapshot(folder, change):
    data = json.loads(folder.read(SNAPSHOT))
    change(data)
    folder.write(SNAPSHOT, json.dumps(data))


def test_the_audit_names_each_changed_missing_and_new_file_and_runs_nothing(recorded):
    recorded.xval("audit", expect=0)
    recorded.write(SPEC, recorded.read(SPEC) + "\nopen('ran', 'w')\n")
    (recorded.root / MODULE).unlink()
    recorded.write("specs/lean/Lock/Proof.lean", "")
    assert recorded.xval("audit", "--json", PATH="", expect=1).findings() == [
        "specs/lock.py: changed since the snapshot",
        "specs/lean/Lock/Proof.lean: new: it is not in the snapshot",
        "specs/tla/Lock.tla: missing: it is in the snapshot",
    ]
    assert not (recorded.root / "ran").exists()


def test_changed_line_ends_fail_the_audit_and_are_named(recorded):
    recorded.write(SPEC, recorded.read(SPEC).replace("\n", "\r\n"))
    assert "only in its line ends" in recorded.xval("audit", expect=1).out


def test_a_hand_edit_of_generated_text_fails_the_hashes_stage(recorded):
    recorded.edit(MODULE, {"count <= 1": "TRUE"})
    assert recorded.xval("run", "--only", "hashes", "--json", expect=1).findings() == [
        f"{MODULE}: stale or edited by hand; run `xval snapshot`",
        f"{MODULE}: changed since the snapshot",
    ]
    assert MODULE in recorded.xval("generate", "--check", expect=1).out
    recorded.xval("generate", expect=0)
    recorded.xval("run", "--only", "hashes", expect=0)


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda it: it.edit(MODULE, {"count <= 1": "TRUE"}), "stale or edited by hand"),
        (lambda it: (it.root / MODULE).unlink(), "missing"),
        (lambda it: it.edit(SPEC, {"<= 1": "<= 2"}), "stale or edited by hand"),
    ],
)
def test_a_stale_file_is_found_just_after_a_pass(recorded, change, problem):
    """The hashes of the generated files are then in the cache."""
    recorded.xval("run", "--only", "hashes", expect=0)
    change(recorded)
    findings = recorded.xval("run", "--only", "hashes", "--json", expect=1).findings()
    assert f"{MODULE}: {problem}; run `xval snapshot`" in findings


def test_a_snapshot_after_an_edit_restores_the_pass_and_says_what_was_lost(recorded):
    recorded.edit(SPEC, {"def counted": "def tallied"})
    recorded.xval("run", "--only", "hashes", expect=1)
    assert "lost lock: counted is no longer checked" in recorded.xval("snapshot", expect=0).out
    recorded.xval("run", expect=0)


def test_an_edited_spec_comes_before_the_files_generated_from_it(recorded):
    recorded.edit(SPEC, {"class Lock": "class Gate"})
    ran = recorded.xval("run", "--only", "hashes", "--json", expect=1)
    assert ran.findings()[0] == f"{SPEC}: changed since the snapshot"
    specs = {it["file"]: it.get("spec") for it in ran.json["findings"]}
    assert specs[SPEC] == specs["specs/tla/Gate.tla"] == "lock"
    assert "more files of lock: missing" in recorded.xval("run", "--only", "hashes").out


def test_a_report_names_its_commit_and_says_if_a_source_is_not_in_it(recorded):
    def git(*words):
        command = ["git", "-c", "user.name=t", "-c", "user.email=t@example.org", *words]
        return subprocess.check_output(command, cwd=recorded.root, text=True).strip()

    def report():
        return recorded.xval("run", "--only", "hashes", "--json").json

    git("init", "--quiet")
    assert report()["commit"] is None
    git("add", ".")
    git("commit", "-m", "t")
    commit = git("rev-parse", "HEAD")
    recorded.write("notes.txt", "")
    recorded.write(".gitignore", "helper.py")
    assert report()["commit"] == {"hash": commit, "modified": False}
    recorded.write("specs/helper.py", "")
    assert report()["commit"] == {"hash": commit, "modified": True}
    origin = rf"commit {commit[:12]} with uncommitted changes, \d{{4}}-\d\d-\d\d \d\d:\d\d UTC"
    assert re.search(origin, recorded.xval("run", "--only", "hashes").out)


def test_a_spec_that_is_gone_is_one_loss(recorded):
    (loss,) = lost_evidence(json.loads(recorded.read(SNAPSHOT))["results"], {})
    assert loss.startswith("lock: the spec is gone")


def test_a_failing_run_is_not_recorded(recorded):
    before = recorded.read(SNAPSHOT)
    recorded.edit(SPEC, {"count <= 1": "count <= 0"})
    recorded.xval("snapshot", expect=1)
    assert recorded.read(SNAPSHOT) == before


def test_results_are_compared_with_the_snapshot_too(recorded):
    change_snapshot(
        recorded, lambda it: it["results"]["lock"]["instances"]["nodes=2"].update(states=4)
    )
    (finding,) = recorded.xval("run", "--json", expect=1).findings()
    assert f"lock: nodes=2: states is now 3, but {SNAPSHOT} records 4" in finding


def test_the_snapshot_is_the_same_elsewhere_and_keeps_the_upstream_record(recorded):
    upstream = json.loads((SPECS.parent / SNAPSHOT).read_bytes())["upstream"]
    change_snapshot(recorded, lambda it: it.update(upstream=upstream))
    expected = json.loads(recorded.read(SNAPSHOT))
    shutil.rmtree(recorded.root / "specs/tla")
    out = recorded.xval("snapshot", "--no-cache", PYTHONHASHSEED="7", expect=0).out
    assert json.loads(recorded.read(SNAPSHOT)) == expected
    assert "5241798d73c0: not checked" in out
    assert "no upstream checkout" in recorded.xval("audit", "--upstream", "absent", expect=2).err
    assert "cannot read" in recorded.xval("audit", "--upstream", "specs", expect=1).out


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"format": 1, "sour', "is corrupt"),
        ("[]", "is corrupt"),
        ('{"format": 1, "sources": {}, "results": {"lock": 3}}', "is corrupt"),
        ('{"format": 3}', "Upgrade xval"),
        ('{"format": 1, "sources": {"../x": ""}, "results": {}}', "leads outside"),
        ('{"format": 1, "sources": {"/etc/x": ""}, "results": {}}', "leads outside"),
    ],
)
def test_a_bad_snapshot_is_refused_and_kept(folder, content, message):
    folder.write(SNAPSHOT, content)
    for command in ("audit", "snapshot"):
        assert message in folder.xval(command, expect=2).err
    assert folder.read(SNAPSHOT) == content


def test_no_snapshot_is_a_failure(folder):
    assert "run `xval snapshot`" in folder.xval("audit", expect=1).out


def test_settings_and_snapshots_as_windows_saves_them(recorded):
    for name in (SNAPSHOT, "pyproject.toml"):
        recorded.write(
            name, "\ufeff" + recorded.read(name).replace("  ", "\t").replace("\n", "\r\n")
        )
    recorded.xval("run", expect=0)


def test_generate_never_overwrites_or_deletes_what_a_person_wrote(recorded):
    recorded.write("specs/tla/Mine.cfg", recorded.read("specs/tla/Lock_nodes_2.cfg"))
    recorded.write("specs/tla/Gate.tla", "---- MODULE Gate ----\n====\n")
    recorded.edit(SPEC, {"class Lock": "class Gate"})
    before = recorded.files()
    assert "xval did not write" in recorded.xval("generate", expect=2).err
    assert recorded.files() == before
    (recorded.root / "specs/tla/Gate.tla").unlink()
    assert "Mine.cfg" in recorded.xval("generate", expect=2).err
    (recorded.root / "specs/tla/Mine.cfg").unlink()
    assert f"removed {MODULE}" in recorded.xval("generate", expect=0).out


@pytest.mark.parametrize("seed", ["1", "2"])
def test_the_committed_files_are_what_any_process_generates(folder, seed):
    folder.xval("generate", "--check", cwd=SPECS, PYTHONHASHSEED=seed, expect=0)


def test_a_checkout_with_windows_line_ends_keeps_the_hashes(recorded, tmp_path):
    shutil.copy(SPECS.parent / ".gitattributes", recorded.root)
    git = ["git", "-c", "core.autocrlf=true", "-c", "user.name=t", "-c", "user.email=t@example.org"]
    for command in (
        ["init"],
        ["add", "."],
        ["commit", "-m", "t"],
        ["clone", ".", tmp_path / "clone"],
    ):
        subprocess.run([*git, *command], cwd=recorded.root, check=True, capture_output=True)
    recorded.xval("audit", cwd=tmp_path / "clone", expect=0)


def test_a_link_out_of_the_project_is_refused(recorded, tmp_path):
    (tmp_path / "elsewhere.py").write_text("")
    (recorded.root / "specs/helper.py").symlink_to(tmp_path / "elsewhere.py")
    assert "helper.py is a link" in recorded.xval("audit", expect=2).err
