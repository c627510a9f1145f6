"""From a path through stored states to a run of the machine."""

from collections.abc import Sequence
from contextlib import suppress

from translator.ir.values import sort_key
from xval.engines.cpython import Fault, Machine
from xval.engines.symmetry.group import Renumbering, Symmetry, renumber
from xval.engines.traces import Trace, looked_up
from xval.system.processes import raise_if_stopping

STEPS_COMPARED = 20


def real_run(path: Trace, symmetry: Symmetry, machine: Machine) -> Trace:
    """Each step of `path` leads only to the orbit of the next state. The run ends as it does.

    If CPython cannot follow the path, it is returned as it is, for its replay to say so.
    """
    states, steps = path.states, path.steps
    # From the end backwards: what turns each stored state into that of the run.
    turns: list[Renumbering] = [symmetry.renumberings[0]] * len(states)
    with suppress(Fault):
        for position in reversed(range(len(steps))):
            raise_if_stopping()
            after = machine.take(states[position], steps[position])
            wanted = symmetry.state(states[position + 1], turns[position + 1])
            if after is None or (turn := symmetry.between(after, wanted)) is None:
                return path
            turns[position] = turn
        return _renumbered(path, symmetry, turns)
    return path


def lowest_nodes_first(run: Trace, symmetry: Symmetry) -> Trace:
    """The same run, numbered as a search without symmetry would tend to find it."""
    candidates = symmetry.renumberings
    arguments = (
        argument
        for step in run.steps[:STEPS_COMPARED]
        for argument in zip(step.args, symmetry.argument_types[step.action], strict=True)
    )
    for value, kind in dict.fromkeys(arguments):
        keys = [sort_key(renumber(value, kind, by), kind) for by in candidates]
        least = min(keys)
        candidates = [by for by, key in zip(candidates, keys, strict=True) if key == least]
    return _renumbered(run, symmetry, [candidates[0]] * len(run.states))


def _renumbered(trace: Trace, symmetry: Symmetry, turns: Sequence[Renumbering]) -> Trace:
    states, steps = trace.states, trace.steps
    return Trace(
        looked_up(lambda k: symmetry.state(states[k], turns[k]), range(len(states))),
        looked_up(lambda k: symmetry.step(steps[k], turns[k]), range(len(steps))),
    )
