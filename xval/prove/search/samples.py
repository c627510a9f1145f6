"""States that every lemma must allow, from random runs of the spec's own Python."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any

from translator import ir
from translator.immutable import immutable
from translator.ir import build
from translator.ir.datatypes import INT
from translator.ir.instances import live_parameters
from translator.ir.values import sort_key, thawer
from xval.engines.cpython import Fault, Machine
from xval.engines.traces import State, Step, Trace
from xval.prove.search.statements import Statement

ORDERLY_RUNS = 0.6
"""The share of runs that take lower numbers first. Where only a higher one can follow, as with
ballots, the others end soon."""
MOST_TRIES = 40
"""How many choices of arguments are tried before an action counts as not enabled."""


@immutable(eq=False)
class Sample:
    """`view` is an object of the spec's class, on which printed lemmas run."""

    machine: Machine
    state: State
    view: Any
    parent: "Sample | None" = None
    step: Step | None = None

    def trace(self) -> Trace:
        """From where its run began."""
        run = [self]
        while run[-1].parent is not None:
            run.append(run[-1].parent)
        run.reverse()
        return Trace(tuple(it.state for it in run), tuple(it.step for it in run if it.step))


class Sampler:
    def __init__(self, spec: ir.Spec, check: Callable[[], None]) -> None:
        self._spec = spec
        self._check = check
        self._random = Random(0)
        self._instances: dict[ir.Instance, tuple[Machine, type]] = {}
        self._starts: dict[ir.Instance, list[State]] = {}
        self._numbered = {it for it in spec.actions if it.args and INT in it.args[0].type.walk()}
        self._thawers = [(it.name, thawer(it.type)) for it in spec.variables]

    def machine(self, instance: ir.Instance) -> Machine:
        if instance not in self._instances:
            cls = type(self._spec.name, (self._spec.cls,), live_parameters(self._spec, instance))
            self._instances[instance] = Machine(self._spec, instance), cls
        return self._instances[instance][0]

    def sample(
        self,
        instance: ir.Instance,
        state: State,
        parent: Sample | None = None,
        step: Step | None = None,
    ) -> Sample:
        machine = self.machine(instance)
        view: Any = object.__new__(self._instances[instance][1])
        for (name, thaw), value in zip(self._thawers, state, strict=True):
            vars(view)[name] = thaw(value)
        return Sample(machine, state, view, parent, step)

    def start(self, instance: ir.Instance) -> Sample | None:
        """Any initial state. There is none if the initial step raises."""
        if instance not in self._starts:
            states = self.machine(instance).each_initial_state()
            try:
                self._starts[instance] = [it for it, _ in zip(states, range(2000), strict=False)]
            except Fault:
                self._starts[instance] = []
        starts = self._starts[instance]
        return self.sample(instance, self._random.choice(starts)) if starts else None

    def run(self, sample: Sample, steps: int) -> Iterator[Sample]:
        """The states that follow. Each run favours actions of its own, so that runs differ."""
        self._check()
        weights = [self._random.choice((1, 4, 16)) for _ in self._spec.actions]
        in_order = self._random.random() < ORDERLY_RUNS
        seen = {sample.state}
        for _ in range(steps):
            times = [self._random.expovariate(weight) for weight in weights]
            order = sorted(range(len(times)), key=times.__getitem__)
            moves = (self._move(sample, self._spec.actions[k], seen, in_order) for k in order)
            following = next(filter(None, moves), None)
            if following is None:
                return
            sample = following
            seen.add(sample.state)
            yield sample

    def _move(
        self, sample: Sample, action: ir.Action, seen: set[State], in_order: bool
    ) -> Sample | None:
        machine = sample.machine
        try:
            choices = machine.choices(action, sample.state)
            choices = self._random.sample(choices, min(len(choices), MOST_TRIES))
            if in_order and action in self._numbered:
                choices.sort(key=lambda args: sort_key(args[0], action.args[0].type))
            for args in choices:
                after = machine.apply(action, sample.state, args)
                if after is not None and after not in seen:
                    return self.sample(machine.instance, after, sample, Step(action.name, args))
        except Fault:
            pass
        return None


def allows(claim: ir.Claim | None, sample: Sample) -> bool:
    """Whether CPython finds nothing against the claim in this state, or on the step to it."""
    machine = sample.machine
    try:
        match claim:
            case ir.NoStepRaises():
                machine.successors(sample.state)
            case ir.StepProperty() if sample.parent and sample.parent.state != sample.state:
                return machine.holds_across(claim, sample.parent.state, sample.state)
            case ir.Invariant(restrictions=()):
                return machine.holds(claim, sample.state)
    except Fault:
        return False
    return True


def first_broken(goals: Sequence[Statement], sample: Sample) -> Statement | None:
    open_goals = (goal for goal in goals if goal.formula != build.TRUE)
    return next((goal for goal in open_goals if not allows(goal.claim, sample)), None)
