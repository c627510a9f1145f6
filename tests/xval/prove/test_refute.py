import pytest

from tests.projects import replaced
from tests.xval.prove.specs import CROWD, DOOR, compiled
from xval.engines.cpython import Machine
from xval.engines.replay import Disagreement
from xval.engines.traces import Trace
from xval.prove.refute import THOROUGH, Refuter, replayed
from xval.system.limits import Limits


def refuted(spec, *names):
    return Refuter(spec, names, THOROUGH, Limits()).try_around(spec.instances)


@pytest.mark.parametrize("changes", [{}, {"    instances = (instance(people=2),)\n": ""}])
def test_a_claim_that_only_a_large_instance_breaks(tmp_path, changes):
    spec = compiled(tmp_path / "crowd.py", replaced(CROWD, changes))
    assert len(refuted(spec, "room_for_all")["room_for_all"]["trace"]["steps"]) == 10


def test_an_instance_that_an_assumption_rules_out_shows_nothing(tmp_path):
    few = "    @assumption\n    def few(self) -> bool:\n        return len(self.people) < 9\n"
    spec = compiled(tmp_path / "crowd.py", replaced(CROWD, {"Spec, ": "Spec, assumption, "}) + few)
    assert not refuted(spec, "room_for_all")


@pytest.mark.parametrize(
    ("changes", "false"),
    [
        ({"self.inside.add(i)": "self.inside.remove(i)"}, "no_step_raises"),
        ({"self.inside = set()": "self.inside = {min(self.people[:0])}"}, "no_step_raises"),
        ({"len(self.inside) <= 8": "min(self.inside) >= 0"}, "room_for_all"),
    ],
)
def test_an_exception_counts_against_whoever_raises_it(tmp_path, changes, false):
    text = replaced(CROWD, changes).replace("self.people[:0]", "j for j in self.people if j < 0")
    found = refuted(compiled(tmp_path / "crowd.py", text), "room_for_all", "no_step_raises")
    assert list(found) == [false]
    assert "Error" in found[false]["detail"]


@pytest.mark.parametrize("name", ["one_inside", "no_step_raises"])
def test_a_trace_that_python_does_not_bear_out_is_refused(tmp_path, name):
    spec = compiled(tmp_path / "door.py", DOOR)
    instance = spec.instances[0]
    for state in (Machine(spec, instance).initial_states()[0], (True, frozenset({0, 1}))):
        with pytest.raises(Disagreement):
            replayed(spec, instance, name, Trace((state,), ()))
