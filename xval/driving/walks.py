"""Which call to make next: a tour of every transition, or random runs."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from random import Random
from typing import Protocol, TypeAlias

from xval.driving.disabled import DisabledCalls
from xval.driving.interface import Call, Method
from xval.driving.oracle import Oracle, Situation

NEARBY = 200
"""How many situations a tour searches for work, beyond its run's length, before it starts anew."""
TRIES_OF_A_CHOICE = 12
"""A call with several outcomes is left once this many tries in a row have shown no new one."""
TRIES_OF_AN_ACTION = 24
"""After this many repeats without a new outcome, an action is taken to choose alike each time."""
MOST_MISSES = 20
"""A situation is given up after the implementation has turned away from it this often."""
SITUATIONS_PER_STATE = 20
"""A tour goes no further, as unseen choices can make a situation of every set of states."""
SHARE_OF_DISABLED = 0.25


class Follower(Protocol):
    """One run of an implementation. `make` moves it to its next situation."""

    at: Situation

    def make(self, call: Call) -> None: ...


_Route: TypeAlias = list[tuple[Call, Situation]]
_Parents: TypeAlias = dict[Situation, tuple[Situation, Call] | None]


class Tour:
    """Makes every call in every situation that it comes to.

    It makes a new call where there is one, and otherwise takes the shortest known way to one. The
    ways are learned as it goes, since the implementation may decide where a call leads.
    """

    def __init__(self, oracle: Oracle, disabled: DisabledCalls, random: Random) -> None:
        self._oracle, self._disabled, self._random = oracle, disabled, random
        self._untried: dict[Situation, list[Call]] = {}
        self._ways: dict[Situation, dict[Situation, Call]] = defaultdict(dict)
        self._exhausted: set[Situation] = set()
        self._misses: Counter[Situation] = Counter()
        self._outcomes: dict[tuple[Situation, Call], list[Situation]] = defaultdict(list)
        self._repeats: Counter[str] = Counter()
        self._varying: set[str] = set()
        self._goals: deque[Situation] = deque()
        self._from_start: _Parents = {}
        self._most_situations = SITUATIONS_PER_STATE * len(oracle.graph.nodes)
        self._left_out = 0
        disabled.learn_values(it for it in oracle.graph.nodes.values() if it.is_within_bound)

    @property
    def calls_missed(self) -> int:
        return self._left_out + sum(
            (at, call) not in self._outcomes
            for at, calls in self._untried.items()
            for call in calls
        )

    def has_more(self) -> bool:
        while self._goals and not self._has_work(self._goals[0]):
            self._goals.popleft()
        if not self._goals:
            self._from_start = {}
            found = self._search(self._oracle.start, self._from_start, avoided=set())
            self._goals.extend(filter(self._has_work, found))
        return bool(self._goals)

    def lead(self, run: Follower) -> None:
        route: _Route | None = _route(self._from_start, self._goals[0])
        length = 0
        while route is not None:
            for call, expected in route:
                self._make(run, call)
                if run.at is not expected:
                    self._misses[route[-1][1]] += 1
                    break
            length += len(route)
            while calls := self._calls(run.at):
                self._try(run, calls)
                length += 1
            route = self._route_to_work(run.at, NEARBY + length)

    def _make(self, run: Follower, call: Call) -> None:
        before = run.at
        run.make(call)
        self._ways[before].setdefault(run.at, call)

    def _try(self, run: Follower, calls: list[Call]) -> None:
        before, call = run.at, calls.pop()
        self._make(run, call)
        if self._is_worth_repeating(before, call, run.at):
            calls.insert(0, call)

    def _is_worth_repeating(self, before: Situation, call: Call, after: Situation) -> bool:
        oracle = self._oracle
        possible = set(oracle.after_taking(oracle.edges(before, call)))
        if oracle.methods[call.action].refusals:
            possible.update(oracle.after_refusing(before, call))
        possible = set(filter(oracle.is_at_rest, possible))
        if len(possible) <= 1:
            return False
        seen = self._outcomes[before, call]
        self._repeats[call.action] += bool(seen)
        if seen and after not in seen:
            self._varying.add(call.action)
        seen.append(after)
        may_vary = call.action in self._varying or self._repeats[call.action] < TRIES_OF_AN_ACTION
        has_news = len(set(seen)) > len(set(seen[:-TRIES_OF_A_CHOICE]))
        return may_vary and has_news and bool(possible.difference(*(it.nodes for it in seen)))

    def _calls(self, at: Situation) -> list[Call]:
        """Those still to make, from the end. Calls that stay here go first, to save a return."""
        if at not in self._untried:
            oracle, calls = self._oracle, list[Call]()
            for method in oracle.methods_in(at) if at.is_within_bound else ():
                calls += [*oracle.enabled(at, method), *self._disabled.of(at, method)]
            if len(self._untried) > self._most_situations:
                self._left_out += len(calls)
                calls = []
            self._random.shuffle(calls)
            calls.sort(key=lambda it: all(e.target is e.source for e in oracle.edges(at, it)))
            self._untried[at] = calls
        return self._untried[at]

    def _has_work(self, at: Situation) -> bool:
        return bool(self._calls(at)) and self._misses[at] < MOST_MISSES

    def _route_to_work(self, start: Situation, most: int) -> _Route | None:
        parents: _Parents = {}
        for count, at in enumerate(self._search(start, parents, self._exhausted)):
            if self._has_work(at):
                return _route(parents, at)
            if count > most:
                return None
        self._exhausted.update(parents)
        return None

    def _search(
        self, start: Situation, parents: _Parents, avoided: set[Situation]
    ) -> Iterator[Situation]:
        """The nearest first."""
        parents[start], order = None, [start]
        for at in order:
            yield at
            for after, call in self._ways[at].items():
                if after not in parents and after not in avoided:
                    parents[after] = at, call
                    order.append(after)


def _route(parents: _Parents, goal: Situation) -> _Route:
    route = []
    while parent := parents[goal]:
        route.append((parent[1], goal))
        goal = parent[0]
    return route[::-1]


class RandomRuns:
    """Each run favours some actions, so that some runs are long series of one or two of them."""

    def __init__(
        self, oracle: Oracle, disabled: DisabledCalls, random: Random, steps: int, depth: int
    ) -> None:
        self._oracle, self._disabled, self._random = oracle, disabled, random
        self._steps_left, self._depth = steps, depth

    def has_more(self) -> bool:
        self._oracle.forget_if_large()
        return self._steps_left > 0

    def lead(self, run: Follower) -> None:
        weights = {it: 0.05 + self._random.random() ** 2 for it in self._oracle.methods.values()}
        self._disabled.forget_values()
        most, made = min(self._depth, self._steps_left), -1
        while made < most and (call := self._choose(run.at, weights)):
            run.make(call)
            self._disabled.learn_some_values(run.at.nodes[0])
            made += 1
        self._steps_left -= max(made, 1)

    def _choose(self, at: Situation, weights: dict[Method, float]) -> Call | None:
        if not at.is_within_bound:
            return None
        random = self._random
        methods = sorted(
            self._oracle.methods_in(at), key=lambda it: random.expovariate(weights[it])
        )
        for method in methods if random.random() < SHARE_OF_DISABLED else ():
            if calls := self._disabled.of(at, method, most=4):
                return random.choice(calls)
        for method in methods:
            if call := self._oracle.any_enabled(at, method, random):
                return call
        return None
