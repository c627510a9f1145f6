"""Traces in ITF: xval's own, and as Quint and Apalache write them."""

import json
from pathlib import Path

import pytest

from translator.frontend.compiler import compile_spec
from translator.ir.instances import bind
from xval.engines.cpython import Machine
from xval.engines.trace_view import view
from xval.engines.traces import Trace
from xval.reports import itf
from xval.reports.content import Exhibit

HERE = Path(__file__).parent
NONE = {"tag": "None", "value": {"#tup": []}}


def own_trace(path, values, reduce=False):
    spec = compile_spec(path)
    machine = Machine(spec, bind(spec.parameters, values, reduce=reduce))
    states, steps = machine.initial_states()[:1], []
    for k in range(12):
        successors = machine.successors(states[-1])
        step, after = successors[k % len(successors)]
        steps.append(step)
        states.append(after)
    trace = view(spec, machine.instance, Trace(tuple(states), tuple(steps)))
    return itf._document(Exhibit(spec.key, "claim", "counterexample", trace, of_claim=True))


@pytest.mark.parametrize(
    ("path", "values", "reduce"),
    [
        (HERE / "ledger.py", {"nodes": 3}, False),
        (HERE.parents[2] / "specs" / "raymond.py", {"toward": [0, 0, 1, 2, 2, 1]}, False),
        (HERE.parents[2] / "specs" / "ricart_agrawala.py", {"nodes": 3}, True),
    ],
    ids=["ledger", "raymond", "reduced"],
)
def test_xvals_own_trace(path, values, reduce, conform):
    trace = own_trace(path, values, reduce)
    for indent in (2, None):
        data = conform(json.dumps(trace, indent=indent), "--json", spec=path).data
        assert (data["verdict"], data["events"]) == ("pass", 13)
        assert data["instance"] == trace["#meta"]["instance"]
    del trace["states"][5]
    data = conform(json.dumps(trace), "--json", spec=path).data
    assert (data["verdict"], data["position"]) == ("fail", 5)


def state(holder, *turns, **more):
    number = [{"#bigint": str(it)} for it in range(3)]
    return {
        "main::holder": NONE if holder is None else {"tag": "Some", "value": number[holder]},
        "main::turns": {"#map": [[number[k], number[it]] for k, it in enumerate(turns)]},
        **more,
    }


def document(*states, **more):
    return json.dumps({"vars": ["holder", "turns"], "states": states, **more}, indent=1)


def test_states_alone(lock):
    run = [state(None, 0, 0), state(1, 0, 1), state(None, 0, 1)]
    assert lock(document(*run)).exit_code == 0
    assert lock(document(*run[1:])).exit_code == 1
    assert "state 1: no behaviour" in lock(document(run[0], run[2])).stdout
    assert [lock(document(*run, loop=it)).exit_code for it in (2, 0, 3)] == [0, 1, 2]
    assert lock({"a": document(*run), "b": document(*run[1:])}).exit_code == 1


def test_quints_action_and_picks(lock):
    def trace(action, pick):
        picks = {"i": {"tag": "Some", "value": {"#bigint": pick}}, "other": NONE}
        step = {"mbt::actionTaken": action, "mbt::nondetPicks": picks}
        return document(state(None, 0, 0, **{"mbt::actionTaken": "init"}), state(1, 0, 1, **step))

    traces = [trace("acquire", "1"), trace("acquire", "0"), trace("release", "1")]
    assert [lock(it).exit_code for it in traces] == [0, 1, 1]


def test_what_cannot_be_checked_is_no_pass(lock):
    assert lock(document()).exit_code == 3
    assert "no key 'state.owner'" in lock(document(state(None, 0, 0, owner=1))).stderr
    assert lock(document(state(None, 0, 0))[:-5]).exit_code == 2
    assert "one object on each line" in lock(json.dumps({"action": "acquire"}, indent=1)).stderr
