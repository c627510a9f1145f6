"""The proving benchmark counts only what was proved, and resumes from its file."""

import json

import pytest
from click.testing import CliRunner

from tools.benchmark.protocols import make_project
from tools.benchmark.proving import (
    Answer,
    Row,
    Trial,
    answer_in,
    append_row,
    main,
    prove,
    read_rows,
)


def report(**statuses):
    claims = {name: {"status": status, "detail": "why"} for name, status in statuses.items()}
    spec = {"claims": claims, "lemmas": {"one": "..."}, "seconds": {"search": 1.5}}
    return json.dumps({"specs": [spec]})


@pytest.mark.parametrize(
    ("output", "outcome"),
    [
        (report(safe="proved", no_step_raises="proved"), "proved"),
        (report(safe="proved", no_step_raises="not found"), "not found"),
        (report(safe="false", no_step_raises="proved"), "false"),
        (report(safe="proved"), "error"),
        ("", "error"),
    ],
)
def test_a_trial_is_proved_only_if_every_goal_is(output, outcome):
    assert answer_in(output, "", ["safe", "no_step_raises"]).outcome == outcome


def test_a_run_does_only_the_trials_that_its_file_lacks(tmp_path):
    results = tmp_path / "results.jsonl"
    earlier = Row(Trial("chord", given=True, no_lean=True), Answer("timed out"), 3, 9.0, 8.0)
    append_row(results, earlier)
    arguments = ["chord", "ticket_lock", "--given", "--no-lean", "--results", str(results)]
    assert CliRunner().invoke(main, arguments, catch_exceptions=False).exit_code == 0
    old, new = read_rows(results).values()
    assert old == earlier
    assert (new.trial.name, new.given_lemmas) == ("ticket_lock", 4)
    assert (new.answer.outcome, new.answer.found_lemmas) == ("written", 0)


def test_the_real_command_refutes_a_planted_bug(tmp_path):
    path = make_project(tmp_path / "project", "ticket_lock")
    text = path.read_text(encoding="utf-8")
    path.write_text(text.replace("<= self.serving)", "<= self.serving + 1)"), encoding="utf-8")
    assert prove(path, ["mutual_exclusion"], 600, tmp_path / "cache").outcome == "false"
