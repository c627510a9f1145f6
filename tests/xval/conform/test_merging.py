"""One file for each node."""

import json

import pytest


def node(i, *times, form='{{"ts": {time}, {step}}}'):
    """It acquires and releases in turn, at these times."""
    steps = (f'"action": "{("acquire", "release")[k % 2]}", "i": {i}' for k in range(len(times)))
    lines = (form.format(time=time, step=step) for time, step in zip(times, steps, strict=True))
    return "".join(f"{line}\n" for line in lines)


@pytest.mark.parametrize(
    "form",
    [
        '{{"ts": {time}, {step}}}',
        '{{"created": 1767607200.{time:03}, {step}}}',
        '{{"time": "1767607200000000{time:03}", {step}}}',
        '{{"@timestamp": "2026-01-05T10:00:00.000000{time:03}Z", {step}}}',
        "2026-01-05 10:00:00,{time:03} INFO lock: {{{step}}}",
        "n-1  | 2026/01/05 10:00:{time:02} {{{step}}}",
        "I0105 10:00:00.000{time:03}   17 lock.go:3] {{{step}}}",
        "Jan  5 10:{time:02}:00 host lock[17]: {{{step}}}",
        "[{time}.5] {{{step}}}",
    ],
)
def test_files_are_merged_by_time(form, lock):
    def check(first, second):
        logs = {"a": node(0, *first, form=form), "b": node(1, *second, form=form)}
        return lock(logs, "--prefixed", "--json").data

    assert check((1, 2, 11, 12), (9, 10))["events"] == 6
    wrong = check((1, 10), (9, 12))
    assert (wrong["verdict"], wrong["file"][-1], wrong["line"]) == ("fail", "b", 1)


def test_zones_are_allowed_for(lock):
    def at(*times):
        return [f'"2026-01-05T{it}"' for it in times]

    first = node(0, *at("10:00:00Z", "10:00:02Z"))
    for start, code in (("15:30:03+05:30", 0), ("05:00:01-0500", 1), ("10:00:03", 2)):
        assert lock({"a": first, "b": node(1, *at(start))}).exit_code == code


def test_equal_times_are_tried_in_either_order(lock):
    first, second = node(0, 1, 2, 3, 3), node(1, 2, 3, 3, 4)
    assert lock({"a": first, "b": second}).exit_code == 0
    assert lock({"b": second, "a": first}).exit_code == 0
    wrong = lock({"a": node(0, 1, 2), "b": node(1, 1, 2)})
    assert (wrong.exit_code, "no order of the 2 lines" in wrong.stdout) == (1, True)


def test_equal_times_in_one_file_keep_their_order(lock):
    backwards = "".join(reversed(node(0, 1, 1).splitlines(keepends=True)))
    assert lock({"a": backwards, "b": node(1, 1, 1)}).exit_code == 1


def test_a_time_that_runs_backwards_is_the_cause_even_after_a_failure(lock):
    result = lock({"a": node(0, 1, 5, 6, 7, 2), "b": node(1, 3, 4)})
    assert result.exit_code == 2
    assert "a:5: the time runs backwards, from 7 to 2" in result.stderr


def test_in_a_single_file_it_is_noted(lock):
    result = lock(node(0, 2, 1))
    assert result.exit_code == 0
    assert "jsonl:2: the time runs backwards, from 2 to 1" in result.stdout


def test_times_in_different_units_are_refused(lock):
    result = lock({"a": node(0, 1767607200, 1767607202), "b": node(1, 1767607201000)})
    assert (result.exit_code, "in milliseconds" in result.stderr) == (2, True)


def test_files_without_times(lock):
    form = '{{"when": {time}, {step}}}'
    logs = {"a": node(0, 1, 3, form=form), "b": node(1, 2, 4, form=form)}
    assert "--time-key" in lock(logs).stderr
    assert lock(logs, "--time-key", "when").exit_code == 1
    assert lock(logs, "--separately", "--json").data["events"] == 4
    assert lock({**logs, "c": [{"action": "release"}]}, "--separately").exit_code == 1


def test_nothing_after_a_cut_is_blamed_on_the_program(lock):
    cut = node(0, 1) + '{"ts": 2, "act'
    for time in (1, 3):
        data = lock({"a": cut, "b": node(1, time)}, "--json").data
        assert (data["verdict"], data["line"]) == ("incomplete", 2)


def test_a_file_of_which_nothing_is_understood_is_no_pass(lock):
    logs = {"a": node(0, 1, 2), "b": json.dumps({"msg": "up"})}
    data = lock(logs, "--skip-other-lines", "--json").data
    assert (data["verdict"], data["file"][-1]) == ("incomplete", "b")
