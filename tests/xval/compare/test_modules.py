"""Hand-written modules with .cfg files, and the ways in which TLC alone would pass them."""

import pytest

from tests.projects import replaced
from tests.xval.compare.models import MUTEX, MUTEX_CONFIG
from xval.compare.tasks import module_task
from xval.system.errors import UsageError

COUNTER = r"""---- MODULE Counter ----
EXTENDS Naturals
VARIABLE x
Init == x = 0
Next == x < 3 /\ x' = x + 1
Spec == Init /\ [][Next]_x
Below(n) == x < n
Low == LET most == 2 IN Below(most)
Fine == Below(4)
AlwaysFine == []Fine
Ends == <>(x = 3)
Fair == Spec /\ WF_x(Next)
Unfair == Spec /\ []<>(x = 4)
Nothing == 0
Never == FALSE /\ x = 0
====
"""
START = "SPECIFICATION Spec CHECK_DEADLOCK FALSE\n"


@pytest.fixture
def task(folder, context):
    def make(config, module=COUNTER):
        name = module.partition("MODULE ")[2].split()[0]
        folder.write(f"{name}.tla", module)
        folder.write(f"{name}.cfg", config)
        return module_task(folder.root / f"{name}.tla", context)

    return make


def test_pass_names_what_was_checked(task):
    config = "\ufeff(* INVARIANT Free *)\r\n" + MUTEX_CONFIG.replace("\n", " \\* Free\r\n")
    result = task(config, MUTEX).work()
    assert (result["verdict"], result["held"]) == ("pass", ["Small, Freed, no deadlock: 3 states"])


@pytest.mark.parametrize(
    ("config", "says", "last"),
    [
        (START + "INVARIANTS Fine Low", "Low is violated", "2"),
        (START + "INVARIANT Low VIEW Nothing", "Low is violated", "2"),
        ("SPECIFICATION Spec INVARIANT Fine", "no step is possible", "3"),
    ],
)
def test_violation_has_its_trace(task, config, says, last):
    (finding,) = task(config).work()["findings"]
    assert (finding["verdict"], says in finding["message"]) == ("fail", True)
    assert finding["trace"]["steps"][-1]["state"] == {"x": last}


def test_liveness_violation_loops(task):
    (finding,) = task(START + "PROPERTY Ends").work()["findings"]
    assert (finding["verdict"], finding["trace"]["loop"] is not None) == ("fail", True)


@pytest.mark.parametrize(("specification", "verdict"), [("Fair", "pass"), ("Unfair", "fail")])
def test_fairness_must_leave_some_run(task, specification, verdict):
    result = task(START.replace("Spec ", f"{specification} ") + "PROPERTY Ends").work()
    assert result["verdict"] == verdict
    assert all("no run meets the fairness" in it["message"] for it in result["findings"])


def test_no_initial_state_fails(task):
    assert task("INIT Never NEXT Next INVARIANT Low").work()["verdict"] == "fail"


def test_constraint_bounds_safety_but_voids_liveness(task):
    assert task(START + "PROPERTY AlwaysFine CONSTRAINT Low").work()["verdict"] == "pass"
    (finding,) = task(START + "PROPERTY Ends CONSTRAINT Low").work()["findings"]
    assert finding["verdict"] == "incomplete"
    assert "liveness violation under CONSTRAINT" in finding["message"]


@pytest.mark.parametrize(
    ("config", "module", "says"),
    [
        (START, COUNTER, "no INVARIANT or PROPERTY"),
        (START + "INVARIANTS \\* Low", COUNTER, "no INVARIANT or PROPERTY"),
        ("INVARIANT Low", COUNTER, "no SPECIFICATION"),
        ("Spec", COUNTER, "no keyword"),
        (START + "PROPERTIES AlwaysFine Low", COUNTER, "Low is about one state"),
        (replaced(MUTEX_CONFIG, {"Freed": "Free"}), MUTEX, "Free is about one state"),
    ],
)
def test_config_that_checks_too_little_is_refused(task, config, module, says):
    with pytest.raises(UsageError, match=says):
        task(config, module)
