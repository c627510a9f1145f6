"""A driver with a slip never passes, and is told where the slip is."""

import re
from functools import cached_property

import pytest

import xval
from tests.xval.driving.stock import Pool, PoolDriver, Worker, WorkerDriver, failure
from xval import Spec, action, initial, parameter, require


async def nothing():
    pass


def spoilt(base=PoolDriver, without=None, **members):
    kept = {name: it for name, it in vars(base).items() if name not in ("__dict__", without)}
    return type("Spoilt", (), kept | members)


def drops_a_coroutine(self):
    nothing()
    self.is_open = False


def keeps_a_coroutine(self):
    self.cycle = [self, nothing()]
    self.is_open = False


def yields(self):
    yield


SLIPS = {
    "Spoilt.borow is not named after an action.*Did you mean borrow?": spoilt(
        without="borrow", borow=PoolDriver.borrow
    ),
    "Spoilt.teardown .*Did you mean tear_down?": spoilt(teardown=lambda self: None),
    r'no method for the action close.*skip=\["close"\]': spoilt(without="close"),
    "needs a method read_state": spoilt(without="read_state"),
    "Spoilt.close must be a method": spoilt(close=None),
    "borrow has no argument usr. Did you mean user?": spoilt(borrow=lambda self, usr=0: None),
    "borrow must take its arguments by name": spoilt(borrow=lambda self, *args: None),
    "made with sise, which is no parameter.*size": spoilt(__init__=lambda self, sise: None),
    "read_state returned None, so nothing": spoilt(read_state=lambda self: None),
    "read_state returned {}, so nothing": spoilt(read_state=lambda self: {}),
    "read_state returned 'holder', which is no variable.*holders": spoilt(
        read_state=lambda self: {"is_open": self.is_open, "holder": set()}
    ),
    "close returned False, which nothing would check": spoilt(close=lambda self: False),
    "close returned 'is_open', which is no argument": spoilt(close=lambda self: {"is_open": 0}),
    "has a yield": spoilt(close=yields),
    "coroutine 'nothing' was never awaited": spoilt(close=drops_a_coroutine),
    "coroutine 'nothing' was never": spoilt(close=keeps_a_coroutine),
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("message", SLIPS)
def test_a_slip_is_refused(message):
    error = failure(Pool, SLIPS[message], kind=xval.DriverError, random_steps=0)
    assert re.search(message, str(error))


def test_a_slip_has_its_place():
    class Misspelt(WorkerDriver):
        def wrok(self):
            pass

    line = Misspelt.wrok.__code__.co_firstlineno
    assert f"test_slips.py:{line}: " in str(failure(Worker, Misspelt, kind=xval.DriverError))


@pytest.mark.parametrize(
    ("message", "driver", "options"),
    [
        ("no step was ever taken", PoolDriver, {"skip": ["borrow", "give_back", "close"]}),
        ("no step was ever taken", PoolDriver, {"max_transitions": 0, "random_steps": 0}),
        ("no step of borrow, give_back", PoolDriver, {"instance": xval.instance(size=0)}),
        ("ever changed", spoilt(read_state=lambda self: {"is_open": True}), {"skip": "close"}),
        ("does not allow give_back", PoolDriver, {"replay": ["start()", "give_back(user=0)"]}),
        ("does not allow close", PoolDriver, {"replay": ["close()"]}),
        ("there is no Node 7", PoolDriver, {"replay": ["start()", "borrow(user=7)"]}),
        ("cannot read", PoolDriver, {"replay": ["start()", "borrow(user=exit())"]}),
        ("cannot read", PoolDriver, {"replay": ["start(", "close()"]}),
    ],
)
def test_runs_that_would_test_nothing_are_refused(message, driver, options):
    assert message in str(failure(Pool, driver, kind=xval.DriverError, **options))


@pytest.mark.parametrize(
    "options",
    [{"skip": ["clos"]}, {"replay": []}, {"replay": "start()"}, {"depth": 0}, {"timeout": 0}],
)
def test_bad_options_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        xval.drive(Pool, PoolDriver, **options)


def test_a_skipped_action_is_reported():
    assert "Skipped: close" in str(xval.drive(Pool, spoilt(without="close"), skip=["close"]))


def test_the_driver_must_be_a_class_and_a_refusal_must_be_named():
    with pytest.raises(TypeError, match="the driver's class"):
        xval.drive(Pool, PoolDriver(2))
    for signs in ((), (Exception,), (yields,), (None,)):
        with pytest.raises(TypeError, match="say how the method refuses"):
            xval.refuses(*signs)


def test_internal_steps_without_end_are_named():
    class Clock(Spec):
        now: int

        @initial
        def start(self) -> None:
            self.now = 0

        @action(internal=True)
        def tick(self) -> None:
            self.now += 1

    class Driver:
        def read_state(self):
            return {"now": 0}

    error = failure(Clock, Driver, kind=xval.DriverError, max_transitions=0)
    assert "the internal steps (tick) lead to over" in str(error)


class Coins(Spec):
    most: int = parameter()

    tosses: list[bool]

    @initial
    def start(self) -> None:
        self.tosses = []

    @action
    def toss(self, heads: bool) -> None:
        require(len(self.tosses) < self.most)
        self.tosses.append(heads)

    def count(self) -> int:
        return len(self.tosses)


def test_unseen_choices_without_end_are_named():
    class Driver:
        @cached_property
        def tosses(self):
            return []

        def toss(self):
            self.tosses.append(True)

        def read_state(self):
            return {"count": len(self.tosses)}

    few = xval.drive(Coins, Driver, xval.instance(most=3))
    assert few.covered == 0 and few.not_compared == ["tosses", "toss(heads)"]
    many = failure(Coins, Driver, xval.instance(most=99), kind=xval.DriverError, max_transitions=0)
    assert "states fit what the driver has shown" in str(many)
