"""Compiled steps do what the spec's own methods do, in a time that history does not change."""

import io
import json
import sys
from pathlib import Path
from random import Random

import pytest

from tests.translator.campaign import draw
from translator.errors import SpecError
from translator.frontend.compiler import compile_spec
from translator.ir.instances import bind
from xval.conform import check_logs
from xval.conform.files import LogFile
from xval.conform.steps import Steps, history, versions
from xval.engines.cpython import Fault, Machine
from xval.project.log_settings import LogSettings
from xval.system.limits import Limits

HERE = Path(__file__).parent
ROOT = HERE.parents[2]


@pytest.fixture(params=[1, versions.LONG], ids=["all long", "as it is"])
def long(request, monkeypatch):
    for module in (history, versions):
        monkeypatch.setattr(module, "LONG", request.param)


@pytest.fixture
def interpreted(monkeypatch):
    """Gets an entry whenever compiled code gives up."""
    calls, interpret = [], Steps._interpret
    monkeypatch.setattr(Steps, "_interpret", lambda *args: calls.append(1) or interpret(*args))
    return calls


def walk_alike(machine, interpreted, length):
    """Returns how many steps were compared on one random walk."""
    steps, random, compared = Steps(machine), Random(0), 0
    free = {action: steps.stepper([action]) for action in machine.spec.actions}
    given = {it: steps.stepper([it], range(len(it.args))) for it in machine.spec.actions}
    starts = machine.initial_states()
    visited = [*starts]
    for _ in range(length if visited else 0):
        state = random.choice(visited[-4:] if random.random() < 0.9 else starts)
        plain = steps.plain(state)
        for action, take in free.items():
            interpreted.clear()
            try:
                expected = {
                    it: machine.apply(action, plain, it) for it in machine.choices(action, plain)
                }
            except Fault:
                with pytest.raises(Fault):
                    take([state], (), None)
                continue
            found = take([state], (), None)
            assert set(map(steps.plain, found)) == set(expected.values()) - {None}, action.name
            for args, after in list(expected.items())[:5]:
                one = given[action]([state], args, None)
                assert list(map(steps.plain, one)) == [after] * (after is not None), action.name
            assert not interpreted, action.name
            visited += random.sample(found, min(1, len(found)))
            compared += len(found)
    return compared


@pytest.fixture(scope="module")
def random_specs(tmp_path_factory):
    folder, specs = tmp_path_factory.mktemp("specs"), []
    for k, drawn in enumerate(draw(40, seed=1)):
        (folder / f"random_{k}.py").write_text(drawn.source, encoding="utf-8")
        try:
            specs.append(compile_spec(folder / f"random_{k}.py", check_slips=False))
        except SpecError:
            continue
    return specs


def test_random_specs(random_specs, long, interpreted):
    compared = 0
    for spec in random_specs:
        for reduce in {False, spec.reduction is not None}:
            try:
                machine = Machine(spec, bind(spec.parameters, {"fence": []}, reduce=reduce))
                machine.initial_states()
            except Fault:
                continue
            compared += walk_alike(machine, interpreted, 25)
    assert compared > 500


@pytest.mark.parametrize(
    "path",
    [
        "specs/raymond.py",
        "specs/ricart_agrawala.py",
        "examples/paxos.py",
        "examples/raft.py",
        "tests/translator/frontend/specs/constructs.py",
        "tests/xval/conform/ledger.py",
        "tests/xval/conform/replicas.py",
    ],
)
def test_written_specs(path, long, interpreted):
    spec = compile_spec(ROOT / path)
    assert walk_alike(Machine(spec, spec.instances[-1]), interpreted, 120) > 30


def test_an_argument_outside_its_domain_gives_no_step():
    spec = compile_spec(HERE / "ledger.py")
    steps = Steps(Machine(spec, spec.instances[0]))
    order = steps.stepper(spec.actions[:1], (0, 1))
    start = steps.machine.initial_states()
    assert [len(order(start, (0, it), None)) for it in (-1, 0, 1)] == [0, 1, 0]


def test_versions_keep_their_values_however_far_apart():
    random, first = Random(0), tuple(range(40))
    branches = [(first, first)] * 3
    for count in range(3000):
        k = random.randrange(3)
        long, plain = branches[random.randrange(3) if count % 500 == 0 else k]
        if len(plain) > 40 and random.random() < 0.45:
            cut = random.choice([slice(1, None), slice(-1)])
            branches[k] = long[cut], plain[cut]
        else:
            branches[k] = history.append(long, count), (*plain, count)
        assert tuple(long) == plain
        assert (long == branches[0][0]) == (plain == branches[0][1])


@pytest.mark.parametrize(
    ("name", "lines_for"),
    [
        (
            "ledger.py",
            lambda k: [{"action": "order", "i": k % 2, "number": k}, {"action": "confirm"}],
        ),
        ("replicas.py", lambda k: [{"action": "write", "entry": [0, k]}, {"copies": 2 * k + 2}]),
    ],
    ids=["ledger", "replicas"],
)
def test_work_for_each_line_does_not_grow_with_history(name, lines_for):
    spec = compile_spec(HERE / name)

    def work(orders):
        lines = [line for k in range(orders) for line in lines_for(k)]
        log = LogFile("log", io.BytesIO("\n".join(map(json.dumps, lines)).encode()))
        calls = []
        sys.setprofile(lambda *_: calls.append(None))
        try:
            result = check_logs(spec, [log], LogSettings(), Limits())
        finally:
            sys.setprofile(None)
        assert (result["verdict"], result["events"]) == ("pass", 2 * orders)
        return len(calls)

    assert work(1000) < 5.5 * work(200)


def test_long_values_are_compared(conform):
    orders = [{"action": "order", "i": 0, "number": k} for k in range(80)]
    log = [line for order in orders for line in (order, {"action": "confirm"})]
    numbers = list(range(80))
    for name, right, wrong in [
        ("journal", numbers, numbers[::-1]),
        ("own", {"0": numbers}, {"0": numbers[1:]}),
        ("by_parity", {"0": numbers[::2], "1": numbers[1::2]}, {"0": numbers[::2], "1": []}),
    ]:
        results = [conform([*log, {name: it}], spec=HERE / "ledger.py") for it in (right, wrong)]
        assert [it.exit_code for it in results] == [0, 1]


@pytest.mark.parametrize(
    ("state", "code"),
    [
        ({"replica": {"a": {"log": [["b", 0]]}}}, 0),
        ({"replica": {"a": {"log": [{"writer": "a", "number": 0}]}}}, 1),
        ({"status": {"type": "Count", "value": 0}}, 0),
        ({"status": {"type": "Flag", "value": False}}, 1),
        ({"status": {"value": 0}}, 2),
    ],
    ids=str,
)
def test_records_of_every_form_are_read(state, code, conform):
    line = {"action": "write", "entry": ["b", 0], "state": state}
    assert conform([line], "--nodes", "a,b", spec=HERE / "replicas.py").exit_code == code
