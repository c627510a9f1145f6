"""The asyncio implementation in examples/, held to specs/raymond.py."""

import json
import subprocess
import sys
from functools import cache, partial
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


@cache
def cluster_log(*flags):
    script = ROOT / "examples" / "raymond_tcp" / "cluster.py"
    command = [sys.executable, script, "--toward", "0,0,0,1", "--rounds", "25", *flags]
    output = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout
    return [json.loads(line) for line in output.splitlines()]


@pytest.fixture(params=[(), ("--reduce",)], ids=["plain", "reduced"])
def check(conform, request):
    run = partial(conform, spec=ROOT / "specs" / "raymond.py")
    return lambda log: run(log, "--json", "--set", "toward=[0,0,0,1]", *request.param)


def test_implementation_conforms(check):
    log = cluster_log()
    assert sum(it.get("action") == "leave" for it in log) == 100
    assert {it.get("action") for it in log} == {"request", "receive", "deliver", "leave", None}
    result = check(log)
    assert (result.exit_code, result.data["events"]) == (0, len(log))


def test_actions_alone_conform(check):
    result = check([it for it in cluster_log() if "action" in it][:150])
    assert result.exit_code == 0
    assert result.data["most_states"] > 3


def test_planted_bug_is_caught(check):
    result = check(cluster_log("--bug"))
    assert result.exit_code == 1
    assert "queue[" in result.data["reasons"][0]["message"]


def test_planted_bug_is_caught_from_actions_alone(check):
    result = check([it for it in cluster_log("--bug") if "action" in it])
    assert result.exit_code == 1
    assert result.data["reasons"][0]["file"].endswith("raymond.py")


def test_privilege_from_nowhere_names_the_guard(check):
    (reason,) = check([{"action": "deliver"}]).data["reasons"]
    assert reason["source"] == "d = present(self.flight).destination"


def test_fields_of_a_message_at_the_top_level(check):
    def log(sender):
        return [
            {"action": "request", "i": 1},
            {"action": "receive", "sender": sender, "destination": 0},
        ]

    assert [check(log(it)).exit_code for it in (1, 2)] == [0, 1]


def test_reduction_says_what_it_did_not_compare(check):
    log = [
        {"action": "request", "args": [1], "state": {"request_sends": 0}},
        {"action": "receive", "args": [{"sender": 1, "destination": 0, "serial": 7}]},
    ]
    data = check(log).data
    reduced = data["instance"].endswith("reduced")
    expected = ("pass", ["r.serial", "request_sends"]) if reduced else ("fail", [])
    assert (data["verdict"], data["not_compared"]) == expected
