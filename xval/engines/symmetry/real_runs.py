"""From a path through stored states to a run of the machine."""

from contextlib import suppress

from xval.engines.cpython import Fault, Machine
from xval.engines.symmetry.group import Renumbering, Symmetry
from xval.engines.traces import Trace, looked_up
from xval.system.processes import raise_if_stopping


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
        return Trace(
            looked_up(lambda k: symmetry.state(states[k], turns[k]), range(len(states))),
            looked_up(
                lambda k: symmetry.step(steps[k], machine.actions[steps[k].action], turns[k]),
                range(len(steps)),
            ),
        )
    return path
