import socket

import pytest

from tests.projects import SPECS, finished

SPEC = "specs/lock.py"
RAYMOND = SPECS / "raymond.py"


@pytest.mark.parametrize("engine", ["tlc", "explorer", "python"])
def test_json_is_all_that_is_printed(folder, engine):
    result = folder.xval(
        "check", SPEC, "--set", "nodes=4", "--engine", engine, "--json", expect=0
    ).json
    assert (result["verdict"], result["states"], result["transitions"]) == ("pass", 5, 8)
    assert result["claims"]["freed"] == {"verdict": "pass"}


def test_claims_can_be_chosen(folder):
    def chosen(*flags):
        return list(
            folder.xval("check", SPEC, "--engine", "explorer", "--json", *flags, expect=0).json[
                "claims"
            ]
        )

    assert chosen("--safety") == ["at_most_one", "counted", "no_stuck_state", "no_step_raises"]
    assert chosen("--claim", "counted") == ["counted"]
    assert chosen("--claim", "freed") == ["freed", "contracts_can_be_met"]


def test_the_loop_of_a_liveness_trace_is_marked(folder):
    folder.edit(
        SPEC,
        {"LeadsTo(i in self.holders, i not in self.holders)": "LeadsTo(True, i in self.holders)"},
    )
    assert (
        "-- Then the run idles forever. --"
        in folder.xval("check", SPEC, "--engine", "python", expect=1).out
    )


def test_an_endless_model_is_incomplete_and_says_what_grew(folder):
    folder.edit(SPEC, {"self.count -= 1": "pass", "require(self.count == 0)": "pass"})
    out = folder.xval("check", SPEC, "--claim", "no_stuck_state", "--max-states", 500, expect=3).out
    assert "limit of 500 states" in out and "count kept growing" in out


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ([SPEC, "--set", "node=2"], "Did you mean nodes?"),
        ([SPEC, "--set", "nodes"], "NAME=LITERAL"),
        ([SPEC, "--set", "nodes=1+"], "not a Python literal"),
        ([SPEC, "--set", "nodes=two"], "'two' is not of type int"),
        ([SPEC, "--reduce"], "@reduction"),
        ([SPEC, "--claim", "at_most"], "Did you mean at_most_one?"),
        ([SPEC, "--claim", "freed", "--safety"], "temporal"),
        ([RAYMOND, "--set", "toward=[1,0]"], "does not meet the assumption toward_is_a_tree"),
        ([RAYMOND, "--set", "toward=[]"], "does not meet the assumption toward_is_a_tree"),
        ([RAYMOND, "--set", "toward=[0,2]"], "there is no Node 2"),
    ],
)
def test_a_mistaken_command_is_explained(folder, args, message):
    assert message in folder.xval("check", *args, expect=2).err


def test_unsupported_python_gets_its_file_line_and_remedy(folder):
    folder.edit(SPEC, {"self.count -= 1": "while self.count:\n            self.count -= 1"})
    error = folder.xval("run", expect=2).err
    assert "specs/lock.py:30: a while loop is not supported" in error and "for _ in range" in error


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("max_states = 5", "Did you mean max-states?"),
        ("max-states = 0", "must be a positive integer"),
        ('lean = "no"', "must be true or false"),
        ('tlc = "docker"', "one of auto, container, local"),
        ('specs = "../elsewhere"', "a folder inside"),
        ('set-aside = ["lok"]', "Did you mean lock?"),
        ("lean = ", "cannot read"),
    ],
)
def test_a_mistaken_setting_is_explained(folder, settings, message):
    folder.settings(settings)
    assert message in folder.xval("run", expect=2).err


def served(folder, *flags, expect):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = folder.start(
        "check", SPEC, "--set", "nodes=3", "--serve", "--port", port, "--json", *flags
    )
    worker = folder.start("worker", "127.0.0.1", "--port", port)
    ran = finished(server, expect)
    finished(worker)
    return ran


def test_claims_that_workers_cannot_judge_leave_the_check_incomplete(folder):
    result = served(folder, expect=3).json
    assert (result["states"], result["transitions"]) == (4, None)
    verdicts = [result["claims"][it]["verdict"] for it in ("counted", "freed")]
    assert verdicts == ["pass", "incomplete"]
    served(folder, "--claim", "counted", expect=0)


def test_an_exception_that_a_worker_meets_is_named_as_python_names_it(folder):
    """With this many initial states, the explorer's look ahead does not reach it."""
    changes = {
        "    count: int\n": "    count: int\n    spare: int\n",
        "@initial": "@initial(spare=lambda self: range(30_010))",
        "def start(self)": "def start(self, spare: int)",
        "self.count = 0": "self.count, self.spare = 0, spare",
        "self.count -= 1": "self.count -= 1 // (self.count - 1)",
    }
    folder.edit(SPEC, changes)
    (finding,) = served(folder, "--claim", "no_step_raises", expect=1).json["findings"]
    assert (finding["file"], finding["line"]) == (SPEC, 31)
    assert "ZeroDivisionError" in finding["message"]


def test_a_claim_that_was_asked_for_and_not_judged_is_no_pass(folder):
    claim = ("--claim", "raw_holder_two_cycle_reachable")
    folder.xval("check", RAYMOND, "--set", "toward=[0]", "--set", "budget=1", *claim, expect=3)
