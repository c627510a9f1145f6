import pytest

import xval
from tests.xval.api.lock import Lock, Look
from tests.xval.api.test_checking import Endless
from xval import instance


@pytest.fixture
def machine():
    return xval.Machine(Lock, instance(nodes=2))


def test_stepping_by_hand(machine):
    (start,) = machine.initial_states()
    assert repr(start) == "Lock(saw_free=set(), inside=set())"
    assert repr(machine.steps(start)) == "[look(i=0), look(i=1)]"
    looked = machine.take(start, machine.steps(start)[1])
    assert looked == machine.take(start, "look", 1) == machine.take(start, Lock.look, i=1)
    assert len({start, looked, machine.take(looked, "look", 1)}) == 2
    assert machine.take(looked, "enter", Look(1)).inside == {1}


def test_a_trace_can_be_walked_on(machine):
    trace = xval.check(Lock, instance(nodes=2)).claims["one_inside"].trace
    assert machine.take(trace.states[2], trace.steps[2]) == trace.states[3]
    assert [machine.broken_invariants(it) for it in trace.states[3:]] == [[], ["one_inside"]]


def test_a_step_that_is_not_enabled_names_its_guard(machine):
    state = machine.take(machine.take(machine.initial_states()[0], "look", 0), "enter", Look(0))
    with pytest.raises(xval.NotEnabled, match=r"lock.py:\d+: look\(i=1\) is not enabled"):
        machine.take(state, "look", 1)


def test_a_state_cannot_change(machine):
    (start,) = machine.initial_states()
    start.inside.add(0)
    assert start.inside == set() and list(start.nodes) == [0, 1]
    with pytest.raises(TypeError, match=r"Machine\.take"):
        start.look(0)
    with pytest.raises(TypeError, match="cannot change"):
        start.inside = {0}


def test_mistakes(machine):
    (start,) = machine.initial_states()
    with pytest.raises(ValueError, match="Did you mean look"):
        machine.take(start, "lok", 0)
    with pytest.raises(ValueError, match="there is no Node 2"):
        machine.take(start, "look", 2)
    with pytest.raises(TypeError, match="missing a required argument: 'i'"):
        machine.take(start, "look")
    with pytest.raises(TypeError, match="expected a state of Lock on nodes=1"):
        xval.Machine(Lock).steps(start)


def test_it_raises_what_the_spec_raises():
    machine = xval.Machine(Endless, instance(top=0))
    with pytest.raises(AssertionError):
        machine.steps(machine.initial_states()[0])
