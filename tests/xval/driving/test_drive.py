"""What `xval.drive` covers, what it catches, and how it shows a failure."""

import itertools
import threading
from dataclasses import dataclass
from functools import partial

import pytest

import xval
from tests.xval.driving.stock import (
    Counter,
    CounterDriver,
    Pool,
    PoolDriver,
    PromptWorker,
    Slots,
    SlotsDriver,
    Worker,
    WorkerDriver,
    failure,
)
from xval import Node, Nodes, Spec, action, constraint, initial, parameter, require
from xval.engines import cpython


def recording(driver, log):
    class Recording(driver):
        def read_state(self):
            log.append((self, repr(super().read_state())))
            return super().read_state()

    return Recording


def test_a_tour_takes_every_transition_that_the_checker_finds_in_few_steps():
    taken = set()

    class Noting(PoolDriver):
        def __getattribute__(self, name):
            method = super().__getattribute__(name)
            if name not in ("borrow", "give_back"):
                return method
            before = frozenset(self.holders), self.is_open
            return lambda user: taken.add((before, name, user)) or method(user)

        def close(self):
            taken.add(((frozenset(self.holders), self.is_open), "close"))
            super().close()

    instance = xval.instance(users=5, size=3)
    coverage = xval.drive(Pool, Noting, instance, random_steps=0)
    transitions = xval.check(Pool, instance, engine="python").transitions
    assert len(taken) == coverage.covered == coverage.transitions == transitions == 217
    assert coverage.steps < 2 * transitions
    assert str(coverage).startswith("Pool on users=5 size=3: all 217 transitions in ")


def test_an_endless_instance_gets_seeded_random_runs_within_the_budget():
    def states(**options):
        log = []
        coverage = xval.drive(
            Counter, recording(CounterDriver, log), random_steps=250, max_transitions=50, **options
        )
        assert (coverage.transitions, coverage.steps, coverage.runs) == (None, 250, 3)
        return [state for _, state in log]

    assert states() == states() != states(seed=1)


def test_the_explorer_tells_a_large_instance_from_an_endless_one():
    large = xval.drive(Pool, PoolDriver, xval.instance(users=8, size=8), random_steps=0)
    assert large.covered == large.transitions == 3584
    assert xval.drive(Counter, CounterDriver, random_steps=50).transitions is None


def test_a_failure_is_shrunk_shown_and_can_be_run_alone():
    class Forgetful(PoolDriver):
        def give_back(self, user):
            self.holders.pop()

    found = failure(Pool, Forgetful)
    _, first, second, last = found.replay
    assert last == first.replace("borrow", "give_back") and second.startswith("borrow")
    alone = ["start()", "borrow(user=2)", "borrow(user=0)", "give_back(user=2)"]
    assert str(failure(Pool, Forgetful, replay=alone)).splitlines() == [
        "Forgetful leaves Pool on users=3 size=2 in 3 steps",
        "    0  start()",
        "         holders = set()",
        "         is_open = True",
        "    1  borrow(user=2)",
        "         holders += {2}",
        "    2  borrow(user=0)",
        "         holders += {0}",
        "    3  give_back(user=2)",
        "  holders",
        "    expected  {0}",
        "    actual    {2}",
    ]
    assert xval.drive(Pool, PoolDriver, replay=alone).steps == 3


def test_a_long_random_run_is_shrunk_and_keeps_its_exception():
    class Overflowing(CounterDriver):
        def add(self, amount):
            super().add(amount)
            if self.count > 15:
                raise OverflowError("four bits")

    found = failure(Counter, Overflowing, max_transitions=0)
    assert len(found.replay) <= 10 and "halve()" not in found.replay
    assert "add raised OverflowError: four bits" in str(found)
    assert isinstance(found.__cause__, OverflowError)


def test_random_runs_after_the_tour_find_a_bug_that_needs_a_history():
    class WearsOut(PoolDriver):
        uses = 0

        def give_back(self, user):
            self.uses += 1
            if self.uses < 6:
                super().give_back(user)

    tiny = xval.instance(users=1)
    assert xval.drive(Pool, WearsOut, tiny, random_steps=0).covered == 7
    assert len(failure(Pool, WearsOut, tiny).replay) == 13


def test_a_failure_that_does_not_repeat_still_fails():
    calls = itertools.count()

    class Flaky(PoolDriver):
        def close(self):
            self.is_open = next(calls) == 3

    assert "did not fail again" in str(failure(Pool, Flaky))


@pytest.mark.parametrize(
    ("holders", "shown"),
    [
        (lambda held: held * 2, "a member of a set is there twice"),
        (lambda held: [it + 3 for it in held], "there is no Node"),
        (lambda held: held or None, "None is not of type"),
    ],
)
def test_a_value_outside_the_type_is_a_difference(holders, shown):
    class Odd(PoolDriver):
        def read_state(self):
            return {"holders": holders(self.holders)}

    assert shown in str(failure(Pool, Odd))


def test_a_database_may_give_one_for_true():
    class Numeric(PoolDriver):
        def read_state(self):
            return {"is_open": int(self.is_open)}

    assert xval.drive(Pool, Numeric).not_compared == ["holders"]


class Full(Exception):
    pass


class Guarded(PoolDriver):
    @xval.refuses(Full)
    def borrow(self, user):
        if self._is_barred(user):
            raise Full
        super().borrow(user)

    @xval.refuses(False)
    def give_back(self, user):
        if is_held := user in self.holders:
            super().give_back(user)
        return is_held

    def _is_barred(self, user):
        return user in self.holders or len(self.holders) >= self.size or not self.is_open


def test_every_disabled_step_is_refused():
    coverage = xval.drive(Pool, Guarded, random_steps=0)
    assert coverage.refused == {"borrow": 33, "give_back": 24}


def test_a_disabled_step_that_is_accepted_fails_at_its_guard():
    class Lax(Guarded):
        def _is_barred(self, user):
            return user in self.holders or len(self.holders) >= self.size

    found = failure(Pool, Lax)
    assert found.replay[1] == "close()"
    assert "expected a refusal, as tests/xval/driving/stock.py:37 disables" in str(found)
    assert failure(Pool, Lax, replay=found.replay).replay == found.replay


def test_an_enabled_step_must_not_be_refused_and_a_refusal_must_change_nothing():
    class Stingy(Guarded):
        def _is_barred(self, user):
            return bool(self.holders) or not self.is_open

    class Messy(Guarded):
        def _is_barred(self, user):
            if barred := super()._is_barred(user):
                self.holders.clear()
            return barred

    assert "expected the step to be taken; it was refused" in str(failure(Pool, Stingy))
    assert "-> refused\n  holders\n    expected  {" in str(failure(Pool, Messy))


class Tickets(Spec):
    current: int

    @initial(current=lambda self: [0, 1])
    def start(self, current: int) -> None:
        self.current = current

    @action(ticket=lambda self: [self.current])
    def redeem(self, ticket: int) -> None:
        self.current = ticket + 1

    @constraint
    def few(self) -> bool:
        return self.current < 4


@pytest.mark.parametrize("most", [0, 100])
def test_arguments_from_earlier_states_are_tried_for_refusal(most):
    class Reusable:
        def start(self, current):
            self.current = current

        @xval.refuses(False)
        def redeem(self, ticket):
            is_good = ticket in (self.current, self.current - 2)
            self.current += is_good
            return is_good

        def read_state(self):
            return {"current": self.current}

    found = failure(Tickets, Reusable, max_transitions=most)
    assert len(found.replay) <= 4 and "expected a refusal" in str(found)


def test_choices_of_the_implementation_are_followed_and_counted():
    class Lowest(SlotsDriver):
        def _pick(self):
            return min(self.free_slots)

    assert xval.drive(Slots, SlotsDriver, random_steps=0).covered == 24
    steady = xval.drive(Slots, Lowest)
    assert (steady.covered, steady.transitions) == (19, 24)
    assert "19 of 24 transitions" in str(steady)


def test_a_choice_is_checked_whether_it_is_returned_or_only_read_back():
    class Misreported(SlotsDriver):
        def allocate(self):
            super().allocate()
            return {"slot": 0}

    class Silent(SlotsDriver):
        def allocate(self):
            super().allocate()

    class Greedy(SlotsDriver):
        def allocate(self):
            self.free_slots.clear()

    assert len(failure(Slots, Misreported).replay) <= 4
    assert xval.drive(Slots, Silent).not_compared == ["allocate(slot)"]
    assert "closest of 3 states" in str(failure(Slots, Greedy))


def test_internal_steps_need_no_method_and_are_held_to_the_spec():
    class Stack(WorkerDriver):
        def submit(self, job):
            self.done.insert(0, job)

    assert xval.drive(Worker, WorkerDriver).not_seen == []
    found = failure(Worker, Stack)
    assert sorted(found.replay[1:]) == [
        "submit(job=Job(type=Colour.blue, tags=set()))",
        "submit(job=Job(type=Colour.red, tags={-2, 1}))",
    ]
    assert failure(Worker, Stack, replay=found.replay).replay == found.replay


def test_an_internal_step_must_happen_only_if_a_contract_says_so():
    class Stalls(WorkerDriver):
        def submit(self, job):
            if len(self.done) < 2:
                super().submit(job)

    assert xval.drive(Worker, Stalls).covered > 0
    found = failure(PromptWorker, Stalls, timeout=0.01)
    assert len(found.replay) == 4 and "expected the internal step work()" in str(found)


def test_a_step_in_another_thread_is_waited_for():
    class Threaded(WorkerDriver):
        def submit(self, job):
            threading.Timer(0.002, super().submit, [job]).start()

    assert xval.drive(PromptWorker, Threaded, random_steps=0, timeout=60).not_seen == []


def test_each_run_has_its_own_driver_which_is_torn_down_even_after_a_failure():
    made, ended = [], []

    class Tidy(PoolDriver):
        def __init__(self, log, size):
            super().__init__(size)
            log.append(self)

        def close(self):
            raise OSError

        def tear_down(self):
            ended.append(self)

    failure(Pool, partial(Tidy, made))
    assert len(made) > 1 and made == ended
    failure(Counter, partial(Tidy, made, 1), kind=xval.DriverError)
    assert made == ended


def test_a_spec_that_raises_is_blamed_and_not_the_implementation():
    class Broken(Spec):
        count: int

        @initial
        def start(self) -> None:
            self.count = 0

        @action
        def halve(self) -> None:
            require(1 // self.count > 0)

    class Driver:
        halve, read_state, count = CounterDriver.halve, CounterDriver.read_state, 0

    assert "halve raises ZeroDivisionError" in str(failure(Broken, Driver, kind=xval.SpecError))


class Bank(Spec):
    accounts: Nodes[Node] = parameter(30)

    balance: dict[Node, int]

    @initial
    def start(self) -> None:
        self.balance = dict.fromkeys(self.accounts, 10)

    @action(amount=lambda self: range(1, 11))
    def move(self, payer: Node, payee: Node, amount: int) -> None:
        require(self.balance[payer] >= amount)
        self.balance[payer] -= amount
        self.balance[payee] += amount

    def most(self) -> int:
        return max(self.balance.values())


class BankDriver:
    def __init__(self, accounts):
        self.balance = dict.fromkeys(accounts, 10)

    def move(self, payer, payee, amount):
        self.balance[payer] -= amount
        self.balance[payee] += amount

    def read_state(self):
        return {"most": max(self.balance.values())}


class Minting(BankDriver):
    def move(self, payer, payee, amount):
        before = self.balance[payee]
        super().move(payer, payee, amount)
        self.balance[payee] = before + amount


def test_a_random_step_does_not_try_all_arguments_of_a_wide_action(monkeypatch):
    tries, apply = itertools.count(), cpython.Machine.apply
    monkeypatch.setattr(cpython.Machine, "apply", lambda *args: (next(tries), apply(*args))[1])
    assert xval.drive(Bank, BankDriver, max_transitions=0, random_steps=300).steps == 300
    assert next(tries) < 3 * 30 * 30 * 10


def test_a_helper_of_the_spec_can_be_read_back():
    found = failure(Bank, Minting, max_transitions=0)
    assert len(found.replay) == 2 and "  most\n    expected  10\n    actual    " in str(found)


@dataclass
class Order:
    items: list[int]


class Shop(Spec):
    tills: Nodes[Node] = parameter(2)

    last: Order

    @initial
    def start(self) -> None:
        self.last = Order([])

    @action(order=lambda self: [Order([1]), Order([2, 3])])
    def buy(self, order: Order, open_tills: dict[Node, bool]) -> None:
        require(any(open_tills.values()))
        self.last = Order(order.items.copy())


def test_a_method_gets_values_of_the_users_own_types_and_a_replay_reads_them():
    class Till:
        last = Order([])

        def buy(self, order, open_tills):
            assert type(order) is Order and open_tills.keys() == {0, 1}
            order.items.reverse()
            self.last = order

        def read_state(self):
            return {"last": self.last}

    found = failure(Shop, Till)
    assert "actual    Order(items=[3, 2])" in str(found)
    assert failure(Shop, Till, replay=found.replay).replay == found.replay


class Guess(Spec):
    secret: int
    asked: bool

    @initial(secret=lambda self: range(12))
    def start(self, secret: int) -> None:
        self.secret, self.asked = secret, False

    @action(guess=lambda self: range(12))
    def miss(self, guess: int) -> None:
        require(guess != self.secret)
        self.asked = True


def test_a_tour_of_too_many_sets_of_states_ends_and_says_so():
    class Driver:
        asked = False

        @xval.refuses(False)
        def miss(self, guess):
            self.asked = self.asked or guess != 5
            return guess != 5

        def read_state(self):
            return {"asked": self.asked}

    coverage = xval.drive(Guess, Driver, random_steps=0)
    assert coverage.calls_missed and "of the tour could not be made" in str(coverage)
