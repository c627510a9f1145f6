"""Makes a failing run shorter, by leaving steps out for as long as it still fails in CPython."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from xval.engines.cpython import Fault, Machine
from xval.engines.graph.allowance import Allowance, Stop
from xval.engines.traces import State, Step, Trace


def shrink(
    machine: Machine,
    start: State,
    steps: Sequence[Step],
    fails: Callable[[Trace], bool],
    allowance: Allowance,
) -> Trace | None:
    """None if the run does not fail. `fails` judges only the end of a trace."""

    def failing_part(tried: Sequence[Step]) -> Trace | None:
        """Steps that are no longer enabled drop out."""
        states, taken = [start], list[Step]()
        for step in tried:
            if fails(Trace(states, taken)):
                break
            try:
                after = (
                    machine.take(states[-1], step) if machine.is_within_bound(states[-1]) else None
                )
            except Fault:
                return None
            if after is not None and after != states[-1]:
                states.append(after)
                taken.append(step)
        trace = Trace(tuple(states), tuple(taken))
        return trace if fails(trace) else None

    if (best := failing_part(steps)) is None:
        return None
    # When time is up, a longer trace is still a counterexample.
    with suppress(Stop):
        size = max(1, len(best.steps) // 2)
        while size:
            position, length = 0, len(best.steps)
            while position < len(best.steps):
                allowance.check(0)
                shorter = failing_part([*best.steps[:position], *best.steps[position + size :]])
                best, position = (shorter, position) if shorter else (best, position + size)
            size = size if size == 1 and len(best.steps) < length else size // 2
    return best
