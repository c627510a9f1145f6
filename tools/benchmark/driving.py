"""Five bugs planted in examples/lease_sqlite, found by `xval.drive` and by Hypothesis.

python -m tools.benchmark.driving [--seeds N]

Both use the same driver, and the spec as their oracle. Times are CPU seconds in this process.
"""

import statistics
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain
from runpy import run_path
from types import ModuleType
from typing import Any
from unittest.mock import patch

import click
import hypothesis
from hypothesis import stateful, strategies

import xval
from tools.benchmark.timing import ROOT

EXAMPLE = ROOT / "examples" / "lease_sqlite"
MOST_EXAMPLES = 2000

BUGS: dict[str, list[tuple[str, str]]] = {
    "release deletes the row, so tokens start again": [
        ("UPDATE leases SET expires = 0 WHERE", "DELETE FROM leases WHERE")
    ],
    "renew works at the moment of expiry": [
        ("token = :token AND expires > :now", "token = :token AND expires >= :now")
    ],
    "release takes an old token": [
        ("expires > :now AND token = :token", "expires > :now AND :token BETWEEN 1 AND token")
    ],
    "renew is not committed": [
        (
            "        with self._db:\n            changed =",
            "        if True:\n            changed =",
        ),
        (
            "        if not changed:",
            '        if ":until" not in statement:\n            self._db.commit()\n'
            "        if not changed:",
        ),
    ],
    "the fence is lost in a restart": [
        ("fence INTEGER);\n", "fence INTEGER);\nUPDATE data SET fence = 0;\n")
    ],
}


def load(bug: str | None) -> tuple[Any, Any]:
    """The spec, and the example's driver on a service with this bug."""
    source = (EXAMPLE / "lease_service.py").read_text("utf-8")
    for old, new in BUGS[bug] if bug else ():
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    service = ModuleType("lease_service")
    exec(source, vars(service))
    sys.modules[service.__name__] = service
    try:
        with patch.object(sys, "path", [str(EXAMPLE.parent), *sys.path]):
            test = run_path(str(EXAMPLE / "test_lease_service.py"))
    finally:
        del sys.modules[service.__name__]
    return test["Lease"], test["LeaseDriver"]


@dataclass
class Hunt:
    steps: int = 0
    seconds: float = 0
    seconds_with_shrinking: float = 0
    length: int = 0
    """Of the shrunk run; 0 if the bug was not found."""


def with_xval(spec: Any, driver: Any, seed: int, **options: Any) -> Hunt:
    stamps = []

    class Timed(driver):  # type: ignore[misc]
        def tear_down(self) -> None:
            stamps.append((time.process_time(), sys.exception()))
            super().tear_down()

    started = time.process_time()
    try:
        xval.drive(spec, Timed, seed=seed, **options)
    except xval.Divergence as found:
        failed_at = next(at for at, error in stamps if error)
        total = time.process_time() - started
        return Hunt(found.found_after, failed_at - started, total, len(found.replay) - 1)
    return Hunt()


def with_hypothesis(spec: Any, driver: Any, seed: int) -> Hunt:
    """A rule for each action, which may be tried in any state, as `refuses` lets xval do."""
    hunt, started = Hunt(), time.process_time()
    machine = xval.Machine(spec)
    [start] = machine.initial_states()
    clients = strategies.sampled_from(start.clients)

    class Rules(stateful.RuleBasedStateMachine):
        def __init__(self) -> None:
            super().__init__()
            self.driver, self.state, self.length = driver(start.clients, start.duration), start, 0

        def teardown(self) -> None:
            self.driver.tear_down()

        def take(self, action: str, *args: int) -> None:
            self.length += 1
            hunt.steps += not hunt.length
            method = getattr(self.driver, action)
            chosen = {"token": self.state.issued + 1} if action == "acquire" else {}
            expected = actual = None
            with suppress(xval.NotEnabled):
                self.state, expected = machine.take(self.state, action, *args, **chosen), chosen
            with suppress(*getattr(method, "_xval_refusals", ())):
                actual = method(*args) or {}
            read = self.driver.read_state()
            if actual != expected or any(getattr(self.state, it) != read[it] for it in read):
                hunt.seconds = hunt.seconds or time.process_time() - started
                hunt.length = self.length
                raise AssertionError("the service leaves the spec")

        @stateful.rule(client=clients)
        def acquire(self, client: int) -> None:
            self.take("acquire", client)

        @stateful.rule(client=clients)
        def renew(self, client: int) -> None:
            self.take("renew", client)

        @stateful.rule(client=clients)
        def release(self, client: int) -> None:
            self.take("release", client)

        @stateful.rule(client=clients)
        def write(self, client: int) -> None:
            self.take("write", client)

        @stateful.rule()
        def tick(self) -> None:
            self.take("tick")

        @stateful.rule()
        def restart(self) -> None:
            self.take("restart")

    settings = hypothesis.settings(
        max_examples=MOST_EXAMPLES,
        deadline=None,
        database=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    with suppress(AssertionError):
        stateful.run_state_machine_as_test(hypothesis.seed(seed)(Rules), settings=settings)
    hunt.seconds_with_shrinking = time.process_time() - started
    return hunt


HUNTERS: dict[str, Callable[[Any, Any, int], Hunt]] = {
    "xval": with_xval,
    "xval, random only": partial(with_xval, max_transitions=0),
    "Hypothesis": with_hypothesis,
}


def rows(seeds: int) -> Iterator[str]:
    yield f"  {'':<20}found  steps (worst)  to find  with shrinking  length (worst)"
    for bug in BUGS:
        yield bug
        spec, driver = load(bug)
        for name, hunter in HUNTERS.items():
            found = [it for seed in range(seeds) if (it := hunter(spec, driver, seed)).length]
            yield f"  {name:<20}{len(found)}/{seeds}  {_medians(found) if found else ''}"


def sizes() -> Iterator[str]:
    """What a passing test costs, the service's own work included."""
    spec, driver = load(None)
    for clients, grants in ((2, 3), (3, 5), (4, 5), (50, 1000)):
        started = time.process_time()
        coverage = xval.drive(spec, driver, xval.instance(clients=clients, grants=grants))
        yield f"{coverage!r}  {time.process_time() - started:.1f} s"


def _medians(hunts: list[Hunt]) -> str:
    steps, lengths = [it.steps for it in hunts], [it.length for it in hunts]
    return (
        f"{statistics.median(steps):,.0f} ({max(steps):,})  "
        f"{statistics.median(it.seconds for it in hunts):.2f} s  "
        f"{statistics.median(it.seconds_with_shrinking for it in hunts):.2f} s  "
        f"{statistics.median(lengths):.0f} ({max(lengths)})"
    )


@click.command(help=__doc__)
@click.option("--seeds", type=click.IntRange(min=1), default=11, show_default=True)
def main(seeds: int) -> None:
    for line in chain(rows(seeds), sizes()):
        click.echo(line)


if __name__ == "__main__":
    main()
