"""`xval paths` writes the runs that a driver is led along, and `xval conform` reads them back."""

import json
import os
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest
from click.testing import CliRunner

import xval
from tests.xval.driving.stock import Pool, PoolDriver
from xval.cli.main import main

ROOT = Path(__file__).parents[3]
LEASE = ROOT / "examples" / "lease.py"
RAYMOND = ROOT / "specs" / "raymond.py"


def run(*words, code=0):
    result = CliRunner().invoke(main, list(map(str, words)))
    assert result.exit_code == code, result.output
    return result.output


@pytest.fixture
def pool(tmp_path):
    text = (Path(__file__).parent / "stock.py").read_text("utf-8")
    path = tmp_path / "pool.py"
    path.write_text(text[: text.index("class PoolDriver")], "utf-8")
    return path


def lines(folder):
    return [[*map(json.loads, it.read_text().splitlines())] for it in sorted(folder.iterdir())]


def test_the_paths_are_those_of_a_driver(pool, tmp_path):
    driven = []

    class Noting(PoolDriver):
        def start(self):
            driven.append([])

        def read_state(self):
            driven[-1].append({"holders": sorted(self.holders), "is_open": self.is_open})
            return super().read_state()

    xval.drive(Pool, Noting, seed=3)
    run("paths", pool, tmp_path / "out", "--seed", 3)
    assert [[line["state"] for line in path] for path in lines(tmp_path / "out")] == driven


def test_the_files_hold_every_transition_and_replace_older_ones(tmp_path):
    run("paths", LEASE, tmp_path, "--set", "clients=2", "--set", "grants=2")
    (tmp_path / "lease-notes.jsonl").touch()
    run("paths", LEASE, tmp_path, "--random-steps", 0)
    (tmp_path / "lease-notes.jsonl").unlink()
    steps = {
        json.dumps([before["state"], line])
        for path in lines(tmp_path)
        for before, line in pairwise(path)
    }
    assert len(steps) == 682


def test_itf_has_the_step_where_quint_puts_it(pool, tmp_path):
    run("paths", pool, tmp_path / "out", "--format", "itf", "--random-steps", 0)
    documents = [json.loads(it.read_text()) for it in (tmp_path / "out").glob("*.itf.json")]
    states = [state for document in documents for state in document["states"]]
    assert all(state.keys() == {"#meta", *documents[0]["vars"]} for state in states)
    steps = [(it["mbt::actionTaken"], it["mbt::nondetPicks"]) for it in states]
    assert ("borrow", {"user": {"tag": "Some", "value": {"#bigint": "2"}}}) in steps
    assert ("close", {"user": {"tag": "None", "value": {"#tup": []}}}) in steps


@pytest.mark.parametrize("form", ["jsonl", "itf"])
def test_conform_reads_them_back(form, tmp_path):
    instance = ("--set", "toward=[0,0,1]")
    effort = ("--max-transitions", 0, "--random-steps", 120, "--depth", 60)
    assert "wrote 2 files" in run("paths", RAYMOND, tmp_path, *instance, *effort, "--format", form)
    for file in tmp_path.iterdir():
        run("conform", RAYMOND, file, *instance)
    file.write_text(file.read_text().replace('"receive"', '"deliver"', 1))
    assert CliRunner().invoke(main, ["conform", str(RAYMOND), str(file), *instance]).exit_code


def test_paths_without_a_step_are_incomplete(pool, tmp_path):
    effort = ("--max-transitions", 0, "--random-steps", 0)
    assert "has a step" in run("paths", pool, tmp_path / "out", *effort, code=3)


WIDE = """
from xval import Spec, action, initial

WORDS = {"ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen"}


class Wide(Spec):
    said: list[tuple[str, str]]

    @initial
    def start(self) -> None:
        self.said = []

    @action(one=lambda self: WORDS, two=lambda self: WORDS)
    def say(self, one: str, two: str) -> None:
        self.said.append((one, two))
"""


def test_a_seed_gives_the_same_paths_however_python_orders_sets(tmp_path):
    (tmp_path / "wide.py").write_text(WIDE)
    for order in "12":
        effort = ["--max-transitions", "0", "--random-steps", "20"]
        command = [sys.executable, "-m", "xval", "paths", "wide.py", order, *effort]
        subprocess.run(
            command, cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": order}, check=True
        )
    assert lines(tmp_path / "1") == lines(tmp_path / "2")
