import copy
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.projects import SPECS, Folder, replaced
from tests.xval.reports.support import HOSTILE, row_of


@pytest.fixture(scope="session")
def failed_run(tmp_path_factory):
    """A project after a real run with TLC, which wrote every kind of report into out/."""
    root = tmp_path_factory.mktemp("workspace") / "project"
    shutil.copytree(Path(__file__).parent / "specs", root / "specs")
    (root / "pyproject.toml").write_text("[tool.xval]\nlean = false\n")
    flags = [f"--{it}=out/{it}" for it in ("html", "junit", "markdown", "itf")]
    github = {
        "GITHUB_ACTIONS": "true",
        "GITHUB_WORKSPACE": str(root.parent),
        "GITHUB_STEP_SUMMARY": str(root / "out" / "summary"),
    }
    done = subprocess.run(
        [sys.executable, "-m", "xval", "run", "--only", "tlc", "--json", *flags],
        cwd=root,
        env=os.environ | github,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 1, done.stderr
    return root, done


@pytest.fixture
def report(failed_run):
    return json.loads(failed_run[1].stdout)


@pytest.fixture(scope="session")
def _starved_run(tmp_path_factory):
    folder = Folder(tmp_path_factory.mktemp("starved") / "project")
    (folder.root / "specs/lock.py").unlink()
    text = (SPECS / "ricart_agrawala.py").read_text("utf-8")
    text = text[: text.index("    @progress(t=active)\n    def deadlock_freedom_minimal_request")]
    changes = {
        ", proved=True": "",
        "weakly_fair(reply), weakly_fair(enter)": "weakly_fair(reply)",
        re.search(r"(?s)instances = .*?\n    \)", text)[
            0
        ]: "instances = [instance(nodes=2, budget=1)]",
    }
    folder.write("specs/mutex.py", replaced(text, changes))
    return folder.xval("run", "--only", "tlc", "--json", expect=1)


@pytest.fixture
def starved_report(_starved_run):
    """Of Ricart–Agrawala, where a node that has every reply need not enter.

    Two progress claims fail in the same steps, after which the run idles.
    """
    return _starved_run.json


@pytest.fixture
def full_report(report):
    """With made-up results of the other stages, so that every status and section occurs."""
    relay = report["specs"][1]
    work = {"verdict": "fail", "findings": []}
    relay["lean"] = work | {
        "version": "4.33.1",
        "declarations": 1234,
        "axioms": ["propext"],
        "replayed": False,
        "claims": {},
    }
    counts = {"instance": "nodes=3", "states": 27, "transitions": 66}
    relay["cross"] = work | {
        "verdict": "incomplete",
        "comparisons": [
            counts | {"evaluator": "tlc", "sampled": False},
            counts | {"evaluator": "lean", "sampled": True},
        ],
        "traces": [{"claim": "one_holder", "instance": "nodes=3", "shows": "violated", "steps": 4}],
        "notes": ["Lean saw a sample."],
    }
    relay["instances"][0] |= {"transitions": None, "reduction": "validated with budget=1"}
    place = {"file": "specs/lean/Relay/Safety.lean", "line": 7}
    proof = {"status": "proved", "detail": "for all sizes", "axioms": ["propext"]}
    row_of(report, "never_lost")["lean"] = proof | {
        "hypotheses": ["Relay.Moving run"],
        "assumes": ["Moving"],
        "assumes_in_lean": [],
    }
    row_of(report, "one_holder")["lean"] = {"status": "proof broken", "detail": "no goals"} | place
    row_of(report, "handed_over")["lean"] = {"status": "incomplete", "detail": "out of time"}
    relay["basis"]["shapes"]["nodes=9"] = relay["basis"]["shapes"]["nodes=3"] | {
        "counts": {"nodes": 9}
    }
    effort = {"runs": 50, "steps": 900, "depth": 20, "seed": 0, "counts": {}, "findings": []}
    claims = {"never_lost": {"verdict": "sampled"}, "last_is_served": {"verdict": "not checked"}}
    relay["samples"] = [
        effort | {"verdict": "sampled", "spec": "relay", "instance": "nodes=9", "claims": claims}
    ]
    report["stages"] |= {"lean": "fail", "cross": "incomplete"}
    report["findings"] = [
        {"verdict": "incomplete", "message": "Lean hit the time limit", "stage": "cross"},
        {"verdict": "fail", "message": "unsolved goals\n⊢ False", "stage": "lean"} | place,
    ]
    report["upstream"] = [{"module": "Other.Relay", "sha256": "ab" * 32, "status": "not checked"}]
    return report


@pytest.fixture
def upstream_report(full_report):
    """With an upstream checkout that was hashed and built, and proves one claim."""
    full_report["upstream"][0]["status"] = "checked"
    audit = {"version": "4.33.1", "mathlib": None, "declarations": 88, "axioms": ["propext"]}
    full_report["upstream_summary"] = {
        "repository": "other/relay",
        "commit": "cd" * 20,
        "outcome": "pass",
        "audit": audit | {"replayed": True, "notes": []},
    }
    row_of(full_report, "never_lost")["upstream"] = {
        "status": "proved",
        "detail": "as upstream states it",
        "hypotheses": ["0 < n"],
        "axioms": ["propext"],
    }
    return full_report


@pytest.fixture
def hostile_report(full_report):
    """Every piece of free text ends in `HOSTILE`."""
    fixed = {
        "verdict",
        "status",
        "stage",
        "stages",
        "evaluator",
        "shows",
        "itf",
        "args",
        "single_run",
    }

    def spoil(value):
        if isinstance(value, dict):
            if "shapes" in value:
                value = value | {"shapes": {spoil(k): it for k, it in value["shapes"].items()}}
            return {key: it if key in fixed else spoil(it) for key, it in value.items()}
        if isinstance(value, list):
            return [spoil(it) for it in value]
        return value + HOSTILE if isinstance(value, str) else value

    trace = copy.deepcopy(row_of(full_report, "one_holder")["tlc"]["trace"])
    full_report["findings"][1]["trace"] = trace | {"instance": "another"}
    return spoil(full_report)
