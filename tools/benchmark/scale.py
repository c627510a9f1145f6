"""How time and memory grow with the job."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

from tools.benchmark.timing import XVAL, Command, measure, side_by_side, timed


def synthetic_project(folder: Path, specs: int, actions: int, top: int) -> Path:
    """Each spec counts up to `top` in two variables, by steps of `actions` kinds."""
    steps = "".join(
        f"    @action\n    def step_{k}(self) -> None:\n"
        f"        require((self.x + self.y) % {actions} == {k})\n"
        f"        if self.x < {top}:\n            self.x += 1\n"
        f"        else:\n            self.x, self.y = 0, (self.y + 1) % 10\n"
        f"    @invariant\n    def bound_{k}(self) -> bool:\n        return self.x <= {top + k}\n"
        for k in range(actions)
    )
    (folder / "specs").mkdir(parents=True)
    (folder / "pyproject.toml").write_text("[tool.xval]\nlean = false\n")
    for number in range(specs):
        (folder / "specs" / f"s{number}.py").write_text(
            f"from xval import *\nclass S{number}(Spec):\n    x: int\n    y: int\n"
            f"    @initial\n    def start(self) -> None:\n        self.x, self.y = 0, 0\n{steps}"
        )
    return folder


def scale(scratch: Path, repeat: int) -> Iterator[str]:
    explore: Command = [*XVAL, "check", "specs/s0.py", "--engine", "explorer", "--no-cache"]
    generate: Command = [*XVAL, "generate"]
    run: Command = [*XVAL, "run", "--only", "tlc", "--only", "cross", "--no-cache"]
    cases: list[tuple[str, Command, Callable[[int], tuple[int, int, int]]]] = [
        ("explorer, 100,000 states", explore, lambda k: (1, 3, 10_000 * k - 1)),
        ("explorer, 20 actions and claims", explore, lambda k: (1, 20 * k, 300)),
        ("generate, 20 actions and claims", generate, lambda k: (1, 20 * k, 300)),
        ("generate, 10 specs", generate, lambda k: (10 * k, 5, 9)),
        ("run, 20 actions and claims", run, lambda k: (1, 20 * k, 300)),
        ("run, 2 specs", run, lambda k: (2 * k, 5, 9)),
    ]
    yield "ten times the size"
    for number, (name, command, size) in enumerate(cases):
        folders = {str(k): synthetic_project(scratch / f"{number}-{k}", *size(k)) for k in (1, 10)}
        small, large = side_by_side(
            {k: timed(it, "", command) for k, it in folders.items()}, repeat
        ).values()
        growth = large.seconds / small.seconds
        yield f"  {name:<36}{small!s:<20}{large!s:<20}{growth:5.1f} x the time"
    for name, lines in (("conform, 50,000 lines", 50_000), ("conform, 500,000 lines", 500_000)):
        folder = synthetic_project(scratch / name, 1, 1, 10**6)
        log = (json.dumps({"action": "step_0", "state": {"x": k + 1}}) + "\n" for k in range(lines))
        (folder / "log.jsonl").write_text("".join(log))
        cost = measure([[*XVAL, "conform", "specs/s0.py", "log.jsonl"]], folder, "")
        yield f"  {name:<36}{cost}"
