import json
import os
import re
import shutil
import subprocess

import pytest

from xval.scaffold.workflow import render_workflow, source_of

GIT = {"vcs_info": {"vcs": "git", "commit_id": "abc", "requested_revision": "main"}}
WHEEL = {"archive_info": {"hashes": {"sha256": "00ff"}}}


@pytest.mark.parametrize(
    ("origin", "source"),
    [
        ({"url": "https://h.invalid/x.git", **GIT}, "git+https://h.invalid/x.git@abc"),
        ({"url": "ssh://git@h.invalid/x", **GIT}, "git+ssh://git@h.invalid/x@abc"),
        ({"url": "https://me:secret@h.invalid/x", **GIT}, "git+https://h.invalid/x@abc"),
        (
            {"url": "https://h.invalid/x", "subdirectory": "py", **GIT},
            "git+https://h.invalid/x@abc#subdirectory=py",
        ),
        ({"url": "https://h.invalid/x.whl", **WHEEL}, "https://h.invalid/x.whl#sha256=00ff"),
        ({"url": "https://h.invalid/x.whl?token=secret", **WHEEL}, ""),
        ({"url": "file:///home/me/x.whl", **WHEEL}, ""),
        ({"url": "file:///home/me/x", **GIT}, ""),
        ({}, ""),
    ],
)
def test_ci_installs_the_same_xval_and_is_told_no_secret(origin, source):
    assert source_of(json.dumps(origin)) == source


def test_the_workflow_asks_for_the_container():
    assert "- run: xval run --tlc container " in render_workflow("", "")


def test_with_no_source_the_install_step_fails_and_says_why():
    workflow = render_workflow("", "")
    assert 'XVAL_SOURCE: ""' in workflow
    script = re.search(r"run: \|\n((?: {10}.*\n)+)", workflow)[1]
    env = {"XVAL_SOURCE": "", "PATH": os.environ["PATH"]}
    done = subprocess.run(["bash", "-ec", script], env=env, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stdout.startswith("::error::Fill in XVAL_SOURCE")


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
@pytest.mark.parametrize("given", [("", ""), ("https://h.invalid/x.whl#sha256=0", "a: b/é #c")])
def test_the_workflow_passes_actionlint(given):
    workflow = render_workflow(*given).encode()
    done = subprocess.run(["actionlint", "-"], input=workflow, capture_output=True)
    assert done.returncode == 0, done.stdout.decode()
