"""A failure as the user reads it."""

import json
from collections.abc import Iterator, Sequence

from translator import ir
from translator.ir.instances import describe
from translator.ir.values import show
from xval.driving.oracle import Oracle, Situation
from xval.driving.runs import Failure, Made
from xval.engines.trace_view import changes
from xval.reports.wording import change_text
from xval.system.plurals import counted

STEPS_AT_EACH_END = 25


class Divergence(AssertionError):
    """The implementation did what the spec does not allow.

    `replay` is the failing run, as `drive` takes it. `found_after` counts the steps that were taken
    until the first failure.
    """

    __module__ = "xval"

    replay: list[str]
    found_after: int


def divergence(
    name: str, oracle: Oracle, failure: Failure, found_after: int, story: str
) -> Divergence:
    """`name` is the driver's, and `story` says how the failure was found."""
    spec, history = oracle.graph.spec, failure.history
    replay = [oracle.methods[it.call.action].label(it.call) for it in history]
    steps = counted(len(history) - 1, "step")
    lines = [f"{name} leaves {spec.name} on {describe(spec, oracle.graph.instance)} in {steps}"]
    hidden = range(STEPS_AT_EACH_END, len(history) - STEPS_AT_EACH_END)
    for number, (label, made) in enumerate(zip(replay, history, strict=True)):
        if number not in hidden:
            lines.append(f"{number:>5}  {label}{_outcome(made)}")
            lines += (f"         {line}" for line in _effects(spec, made, is_first=not number))
        elif number == hidden.start:
            lines.append(f"       -- {counted(len(hidden), 'step')} not shown --")
    lines += (f"  {line}" for line in failure.lines)
    if story:
        lines += [story, f"  replay={json.dumps(replay, ensure_ascii=False)}"]
    error = Divergence("\n".join(lines))
    error.replay, error.found_after = replay, found_after
    return error


def _outcome(made: Made) -> str:
    if made.chosen:
        return " -> " + ", ".join(f"{name}={value}" for name, value in made.chosen.items())
    return " -> refused" if made.was_refused else ""


def _effects(spec: ir.Spec, made: Made, *, is_first: bool) -> Iterator[str]:
    """The changes to those variables whose value is certain."""
    if made.after is None:
        return
    before, after = made.before.nodes[0].state, made.after.nodes[0].state
    was_certain = () if is_first else _certain(made.before)
    for k in _certain(made.after):
        if k in was_certain:
            only_this = (*before[:k], after[k], *before[k + 1 :])
            yield from map(change_text, changes(spec, before, only_this))
        else:
            yield f"{spec.variables[k].name} = {show(after[k], spec.variables[k].type)}"


def _certain(at: Situation) -> Sequence[int]:
    columns = zip(*(node.state for node in at.nodes), strict=True)
    return [k for k, values in enumerate(columns) if len(set(values)) == 1]
