import json
import signal
import time

import psutil
import pytest

from tests.projects import LOCK, finished, replaced
from xval.pipeline.run import jobs_at_once
from xval.system.limits import Limits
from xval.system.processes import cores

SPEC = "specs/lock.py"
UNSAFE = {"require(self.count == 0)": "require(i not in self.holders)"}
EXTRAS = """
    @witness
    def held(self) -> bool:
        return self.count == 1

    finite_needed = needs("", freed, Finite)

    @scenario(nodes=2)
    def in_turn(self) -> None:
        self.acquire(Node(0))
        self.refused(self.acquire, Node(1))
        self.expect(holders={0})
"""
SUMMARY = """
lock (specs/lock.py): 8 claims (3 built in), 1 scenario
  checked       6 claims on nodes=2
  shown         2 claims that some run exists, by finding one
  played        1 scenario; a scenario is one run, not a search
  assumes       Finite, for progress: taken() is never true forever
  not checked   in Lean: every claim (Lean is off)
  left out      nodes=3; add --deep
"""


def without_timing(data):
    if isinstance(data, dict):
        return {
            k: without_timing(v) for k, v in data.items() if k not in ("seconds", "cached", "date")
        }
    return [without_timing(it) for it in data] if isinstance(data, list) else data


def cached(ran):
    specs = ran.json["specs"]
    return {it["name"]: [job["cached"] for job in (*it["instances"], it["cross"])] for it in specs}


def test_a_recorded_project_passes_from_a_subfolder_and_is_left_alone(recorded):
    before = recorded.files()
    ran = recorded.xval("run", "--json", "--no-cache", cwd="specs/tla", expect=0)
    assert ran.json["stages"] == {
        "hashes": "pass",
        "tlc": "pass",
        "lean": "not checked",
        "cross": "pass",
    }
    row = ran.row("at_most_one")
    assert (row["tlc"]["status"], row["lean"]["status"]) == ("checked", "not checked")
    assert "local JVM" in ran.json["tools"]["tlc"]
    assert recorded.files() == before


def test_a_safety_fault_fails_the_tlc_stage_with_a_trace_in_the_specs_names(folder):
    folder.edit(SPEC, UNSAFE)
    out = folder.xval("run", "--only", "tlc", expect=1).out
    assert "specs/lock.py:32: at_most_one failed (on nodes=2)" in out
    steps = "    2  acquire(i=1)\n         holders += {1}\n         count = 2\n"
    assert out.count(steps) == 1
    assert folder.xval("run", "--only", "tlc", expect=1).out.count(steps) == 1


def test_witnesses_needs_and_scenarios_pass_and_fail(folder):
    folder.write(SPEC, LOCK + EXTRAS)
    names = ("held", "finite_needed", "in_turn")
    ran = folder.xval("run", "--only", "tlc", "--json", expect=0)
    assert [ran.row(it)["tlc"]["status"] for it in names] == ["checked"] * 3
    assert ran.row("finite_needed")["tlc"]["trace"]["loop"] == 1
    short = folder.xval("run", "--only", "tlc", expect=0, COLUMNS="100").out
    assert SUMMARY in short
    full = folder.xval("run", "--only", "tlc", "--full", expect=0, COLUMNS="100").out
    assert SUMMARY in full
    for detail in ("  in_turn               played [", "pass       tlc    lock: nodes=2"):
        assert (detail in short, detail in full) == (False, True)
    folder.edit(
        SPEC,
        {
            "count == 1": "count == 2",
            "i not in self.holders)": "self.count > 0)",
            "holders={0}": "holders={1}",
        },
    )
    ran = folder.xval("run", "--only", "tlc", "--json", expect=1)
    assert [ran.row(it)["tlc"]["detail"] for it in names] == [
        "no instance reaches it",
        "freed holds without Finite on every instance",
        "at line 60, holders is {0}, not {1}",
    ]


def test_vacuity_fails_a_run_but_is_only_mentioned_by_a_check(folder):
    idle = "    @action\n    def jam(self) -> None:\n"
    idle += "        require(self.count == 7)\n\n    @transient"
    folder.edit(
        SPEC, {"    @transient": idle, "LeadsTo(i in self.holders,": "LeadsTo(self.count == 7,"}
    )
    assert folder.xval("run", "--only", "tlc", "--json", expect=1).findings() == [
        "specs/lock.py: the action jam is never enabled on any instance",
        "specs/lock.py: the premise of freed never holds on any instance",
    ]
    out = folder.xval("check", SPEC, "--engine", "explorer", expect=0).out
    assert "Never enabled here: jam." in out and "The premise never holds here: freed." in out


def test_only_the_work_of_a_changed_spec_or_helper_is_redone(recorded):
    recorded.write("specs/limits.py", "MOST = 1\n")
    other = replaced(LOCK, {"class Lock": "from limits import MOST\nclass Gate", "<= 1": "<= MOST"})
    recorded.write("specs/gate.py", other)
    stages = ("run", "--only", "tlc", "--only", "cross", "--json")
    assert cached(recorded.xval(*stages, expect=0)) == {
        "gate": [False, False],
        "lock": [True, True],
    }
    assert cached(recorded.xval(*stages, expect=0)) == {"gate": [True, True], "lock": [True, True]}
    recorded.write("specs/limits.py", "MOST = 0\n")
    assert cached(recorded.xval(*stages, expect=1)) == {
        "gate": [False, False],
        "lock": [True, True],
    }


def test_a_value_from_outside_the_sources_is_part_of_the_key(folder):
    folder.edit(
        SPEC,
        {"class Lock": "import os\nMOST = int(os.environ['MOST'])\nclass Lock", "<= 1": "<= MOST"},
    )
    folder.xval("check", SPEC, "--engine", "explorer", MOST="1", expect=0)
    folder.xval("check", SPEC, "--engine", "explorer", MOST="0", expect=1)


def test_damaged_and_incomplete_results_are_never_reused(folder):
    folder.edit(SPEC, UNSAFE)
    check = ("check", SPEC, "--engine", "explorer", "--json")
    folder.xval(*check, expect=1)
    (entry,) = (folder.cache / "results").iterdir()
    assert folder.xval(*check, expect=1).json["cached"]
    entry.write_bytes(entry.read_bytes().replace(b'"fail"', b'"pass"'))
    assert not folder.xval(*check, expect=1).json["cached"]
    for _ in range(2):
        assert not folder.xval(*check, "--max-states", 1, expect=3).json["cached"]


def test_merged_shards_are_the_report_of_one_run(recorded):
    whole = recorded.xval("run", "--deep", "--json", expect=0).json
    shards = [
        recorded.xval("run", "--deep", "--shard", f"{k}/3", "--json", expect=0) for k in (1, 2, 3)
    ]
    for k, shard in enumerate(shards, start=1):
        recorded.write(f"{k}.json", shard.out)
        assert "not checked" in {shard.json["stages"][it] for it in ("tlc", "cross")}
    merged = recorded.xval("merge", "3.json", "1.json", "2.json", "--json", expect=0).json
    assert without_timing(merged) == without_timing(whole)

    ran = recorded.xval("merge", "1.json", "3.json", "--json", expect=1)
    assert ran.findings() == [": shard 2/3 is missing"]
    assert "both shard 1" in recorded.xval("merge", "1.json", "1.json", expect=2).err
    other = shards[1].json
    other["shard"]["plan"]["sources"][SPEC] = "0" * 64
    recorded.write("2.json", json.dumps(other))
    assert (
        f"different sources: {SPEC}"
        in recorded.xval("merge", "1.json", "2.json", "3.json", expect=1).out
    )
    recorded.write("2.json", json.dumps(whole))
    assert "--shard" in recorded.xval("merge", "2.json", expect=2).err


def test_the_container_runs_tlc_when_there_is_one(folder, java_image):
    ran = folder.xval("run", "--only", "tlc", "--image", java_image, "--json", expect=0)
    assert "container" in ran.json["tools"]["tlc"]


def test_asking_for_the_container_never_falls_back_and_keeps_other_results(recorded):
    ran = recorded.xval("run", "--tlc", "container", "--json", expect=3)
    assert ran.json["stages"] == {
        "hashes": "pass",
        "tlc": "incomplete",
        "lean": "not checked",
        "cross": "incomplete",
    }
    assert ran.row("at_most_one")["tlc"]["status"] == "incomplete"
    assert "cannot run in a container" in ran.findings()[0]


def test_a_failure_outranks_a_tool_that_cannot_run(recorded):
    recorded.write("broken.jar", "not a jar")
    jar = str(recorded.root / "broken.jar")
    assert "is corrupt" in recorded.xval("run", XVAL_TLC_JAR=jar, expect=3).out
    recorded.write("specs/new.py", "")
    recorded.xval("run", XVAL_TLC_JAR=jar, expect=1)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_no_process_or_scratch_folder(folder, tmp_path, number):
    grow = "    @action\n    def tick(self) -> None:\n"
    grow += "        require(self.time < 200_000)\n        self.time += 1\n\n    @transient"
    folder.edit(
        SPEC,
        {
            "    count: int": "    count: int\n    time: int",
            "self.count = 0": "self.count = 0\n        self.time = 0",
            "    @transient": grow,
        },
    )
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    process = folder.start("run", "--only", "tlc", TMPDIR=str(scratch))
    while not (children := psutil.Process(process.pid).children(recursive=True)) or not any(
        scratch.iterdir()
    ):
        assert process.poll() is None
        time.sleep(0.1)
    process.send_signal(number)
    error = finished(process, expect=3).err
    assert f"interrupted by {number.name}" in error and "Stopped after 0 of 1 jobs" in error
    assert not [it for it in children if it.is_running()] and not list(scratch.iterdir())


def test_eight_runs_at_once_agree(recorded):
    for entry in (recorded.cache / "results").iterdir():
        entry.unlink()
    (recorded.cache / "explorer").unlink()
    processes = [
        recorded.start("run", "--only", "tlc", "--only", "hashes", "--json") for _ in range(8)
    ]
    reports = [without_timing(finished(it, expect=0).json) for it in processes]
    assert all(report == reports[0] for report in reports)


def test_ci_gets_plain_lines_annotations_and_each_format(folder):
    folder.edit(SPEC, UNSAFE)
    github = {
        "GITHUB_ACTIONS": "true",
        "GITHUB_WORKSPACE": str(folder.root),
        "GITHUB_STEP_SUMMARY": "summary.md",
    }
    files = ("--html", "r.html", "--junit", "r.xml", "--markdown", "r.md", "--itf", "traces")
    ran = folder.xval("run", "--only", "tlc", *files, expect=1, **github)
    assert "\nfail       tlc    lock: nodes=2" in ran.out and "\x1b" not in ran.out + ran.err
    assert "::error file=specs/lock.py,line=32" in ran.out
    assert all(
        "at_most_one" in folder.read(it).replace("\\", "")
        for it in ("r.html", "r.xml", "r.md", "summary.md")
    )
    assert list((folder.root / "traces").glob("*at_most_one*.itf.json"))


def test_a_contract_chosen_outside_the_sources_is_part_of_the_key(folder):
    choice = "weakly_fair(release if os.environ['FAIR'] else acquire))"
    imports = {"class Lock": "import os\nfrom xval import weakly_fair\nclass Lock"}
    folder.edit(SPEC, {**imports, "taken)": choice, "@transient\n    def taken": "def _taken"})
    folder.xval("check", SPEC, "--engine", "explorer", FAIR="yes", expect=0)
    folder.xval("check", SPEC, "--engine", "explorer", FAIR="", expect=1)


def test_a_report_that_cannot_be_written_does_not_hide_a_failure(folder):
    ran = folder.xval("run", "--only", "hashes", "--junit", f"{SPEC}/r.xml", expect=1)
    assert "cannot write" in ran.err


def test_a_closed_pipe_does_not_read_as_a_violation(folder):
    process = folder.start("generate")
    process.stdout.close()
    with process.stderr:
        assert (process.stderr.read(), process.wait()) == ("", 3)


def test_a_spec_outside_any_project_runs_without_the_hashes_stage(folder):
    (folder.root / "specs").rename(folder.root / "elsewhere")
    stages = folder.xval("run", "elsewhere/lock.py", "--json", expect=0).json["stages"]
    assert (stages["hashes"], stages["tlc"]) == ("not checked", "pass")


def test_no_more_jobs_run_at_once_than_fit_in_memory():
    whole = psutil.virtual_memory().total >> 20
    assert jobs_at_once(Limits(memory_mb=1)) == cores()
    assert jobs_at_once(Limits(memory_mb=whole)) == jobs_at_once(Limits(memory_mb=2 * whole)) == 1
