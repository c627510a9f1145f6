import copy
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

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
    row_of(report, "never_lost")["lean"] = proof | {"hypotheses": ["Moving run"]}
    row_of(report, "one_holder")["lean"] = {"status": "proof broken", "detail": "no goals"} | place
    row_of(report, "handed_over")["lean"] = {"status": "incomplete", "detail": "out of time"}
    report["stages"] |= {"lean": "fail", "cross": "incomplete"}
    report["findings"] = [
        {"verdict": "incomplete", "message": "Lean hit the time limit", "stage": "cross"},
        {"verdict": "fail", "message": "unsolved goals\n⊢ False", "stage": "lean"} | place,
    ]
    report["upstream"] = [{"module": "Other.Relay", "sha256": "ab" * 32, "status": "not checked"}]
    return report


@pytest.fixture
def hostile_report(full_report):
    """Every piece of free text ends in `HOSTILE`."""
    fixed = {"verdict", "status", "stage", "stages", "evaluator", "shows", "itf", "args"}

    def spoil(value):
        if isinstance(value, dict):
            return {key: it if key in fixed else spoil(it) for key, it in value.items()}
        if isinstance(value, list):
            return [spoil(it) for it in value]
        return value + HOSTILE if isinstance(value, str) else value

    trace = copy.deepcopy(row_of(full_report, "one_holder")["tlc"]["trace"])
    full_report["findings"][1]["trace"] = trace | {"instance": "another"}
    return spoil(full_report)
