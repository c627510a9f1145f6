"""Runs that show a goal to be false."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from translator import ir
from xval.engines import search
from xval.engines.cpython import Fault, Machine
from xval.engines.graph.allowance import Allowance
from xval.engines.traces import Step
from xval.prove.search.results import Refuted
from xval.prove.search.samples import Sample, Sampler, allows
from xval.prove.search.statements import Statement

STATES_PER_INSTANCE = 100_000
SECONDS_PER_INSTANCE = 10


class Disproved(Exception):
    def __init__(self, result: Refuted) -> None:
        super().__init__(result.claim)
        self.result = result


def shortened(goal: Statement, last: Sample, sampler: Sampler) -> Refuted:
    """The run that ends in the sample, less each step that it can do without."""
    instance, trace = last.machine.instance, last.trace()
    start = sampler.sample(instance, trace.states[0])

    def replay(steps: Sequence[Step]) -> Sample | None:
        """Skips those that are not enabled."""
        sample = start
        for step in steps:
            with suppress(Fault):
                if (after := sample.machine.take(sample.state, step)) is not None:
                    sample = sampler.sample(instance, after, sample, step)
            if not allows(goal.claim, sample):
                return sample
        return None

    for position in reversed(range(len(trace.steps))):
        steps = list(last.trace().steps)
        last = replay(steps[:position] + steps[position + 1 :]) or last
    return Refuted(goal.name, instance, last.trace())


def explore(
    spec: ir.Spec,
    goals: Sequence[Statement],
    instances: Sequence[ir.Instance],
    allowance: Allowance,
) -> None:
    """Search each instance breadth first, up to a limit. Raises `Disproved` if a goal fails."""
    names = [goal.name for goal in goals if not goal.restricted]
    limits = replace(
        allowance.limits,
        states=min(allowance.limits.states, STATES_PER_INSTANCE),
        seconds=SECONDS_PER_INSTANCE,
    )
    for instance in instances:
        allowance.check(0)
        survey = search.survey(spec, instance, names, engine="explorer", limits=limits, threads=1)
        for name, trace in survey.traces.items():
            raise Disproved(Refuted(name, instance, trace))
        if survey.fault and ir.NoStepRaises.name in names and survey.fault.states:
            last = survey.fault.states[-1]
            if not allows(
                spec.claim(ir.NoStepRaises.name), Sample(Machine(spec, instance), last, None)
            ):
                raise Disproved(Refuted(ir.NoStepRaises.name, instance, survey.fault))
