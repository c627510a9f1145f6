"""Showing a claim false: a trace that CPython replays, on a listed instance or a larger one."""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from translator import ir
from translator.errors import SpecError
from translator.ir.datatypes import INT, TableType
from translator.ir.instances import bind
from translator.ir.transforms import restrict
from xval.checks.assumptions import require_assumptions
from xval.checks.verdicts import view
from xval.engines import trace_view
from xval.engines.cpython import Fault, Machine, RestrictedMachine, machine_for
from xval.engines.replay import Disagreement, confirm, replay
from xval.engines.search import survey
from xval.engines.selection import is_restricted
from xval.engines.traces import Trace
from xval.prove.results import ClaimOutcome
from xval.system import processes
from xval.system.limits import Limits

QUICK = Limits(states=50_000, seconds=10)
"""For the listed instances, before the search. `xval check` is the place to go through them all."""
THOROUGH = Limits(states=1_000_000, seconds=30)
_INCREASES = (1, 2, 3, 4, 6, 8, 12, 16, 32, 64, 128, 1024)
_MOST_NODES = 20


def replayed(spec: ir.Spec, instance: ir.Instance, name: str, trace: Trace) -> ClaimOutcome:
    """The claim as false. Raises `Disagreement` unless CPython bears the trace out."""
    machine, claim = machine_for(spec, instance), spec.claim(name)
    explanation = None
    if fault := _raised(machine, claim, trace):
        reason = f"{fault.message} ({fault.location.path.name}:{fault.location.line})"
    elif isinstance(claim, ir.NoStepRaises):
        raise Disagreement("no step of the Python spec raises there")
    else:
        args = confirm(machine, claim, trace)
        if isinstance(machine, RestrictedMachine):
            claim, args = machine.original.spec.claim(name), machine.arguments(trace.states[0])
        else:
            explanation = machine.explain(claim, trace, args)
        reason = f"for {trace_view.arguments(claim, args)}" if args else ""
    shown = view(machine, trace, explanation)
    detail = ", ".join(filter(None, [f"on {shown['instance']}", reason]))
    return ClaimOutcome(status="false", detail=detail, trace=shown)


def _raised(machine: Machine, claim: ir.Claim, trace: Trace) -> Fault | None:
    """The exception at the trace's end that counts against the claim."""
    try:
        machine.initial_states()
    except Fault as fault:
        if isinstance(claim, ir.NoStepRaises):
            return fault
        raise Disagreement(fault.message) from None
    replay(machine, trace, processes.raise_if_stopping)
    last = trace.states[-1]
    try:
        if isinstance(claim, ir.NoStepRaises):
            machine.successors(last)
        elif isinstance(claim, ir.Invariant):
            machine.holds(claim, last)
        elif isinstance(claim, ir.StepProperty) and trace.steps:
            machine.holds_across(claim, trace.states[-2], last)
    except Fault as fault:
        return fault
    return None


class Refuter:
    """Explores instances for a while, and keeps in `false` each claim that one of them breaks."""

    def __init__(self, spec: ir.Spec, names: Sequence[str], effort: Limits, limits: Limits) -> None:
        self.spec = spec
        self.names = names
        self.limits = replace(limits, states=min(effort.states, limits.states))
        self.deadline = time.monotonic() + min(effort.seconds, limits.seconds)
        self.false: dict[str, ClaimOutcome] = {}

    def try_each(self, instances: Iterable[ir.Instance]) -> dict[str, ClaimOutcome]:
        for instance in instances:
            self._explore(self.spec, replace(instance, reduce=False))
        return self.false

    def try_around(self, instances: Sequence[ir.Instance]) -> dict[str, ClaimOutcome]:
        """These, then the last one with some numbers raised further and further."""
        numbers = [it.name for it in self.spec.parameters if it.counts or it.type == INT]
        if not instances:
            with suppress(ValueError):
                instances = [bind(self.spec.parameters, dict.fromkeys(numbers, 1))]
        # A constraint bounds a check, and a theorem is about every run.
        unbounded = replace(self.spec, constraint=None) if self.spec.constraint else self.spec
        for instance in instances:
            self._explore(unbounded, replace(instance, reduce=False))
        ways = list(dict.fromkeys([*((it,) for it in numbers), tuple(numbers)]))
        for increase in _INCREASES if instances and numbers else ():
            for raised in list(ways):
                larger = _enlarged(self.spec, instances[-1], raised, increase)
                if larger is None or not self._explore(self.spec, larger):
                    ways.remove(raised)
        return self.false

    def _explore(self, spec: ir.Spec, instance: ir.Instance) -> bool:
        """False if a larger instance is not worth trying."""
        claims = [spec.claim(name) for name in self.names if name not in self.false]
        if not claims or time.monotonic() > self.deadline:
            return False
        try:
            require_assumptions(spec, instance)
        except SpecError:
            return True
        plain = [it.name for it in claims if not is_restricted(it)]
        machines = [(spec, plain)] if plain else []
        for claim in claims:
            if isinstance(claim, ir.Invariant) and claim.restrictions:
                machines.append((restrict(spec, claim), [claim.name]))
        finished = [self._survey(machine, instance, names) for machine, names in machines]
        return any(finished)

    def _survey(self, spec: ir.Spec, instance: ir.Instance, names: Sequence[str]) -> bool:
        limits = replace(self.limits, seconds=max(self.deadline - time.monotonic(), 1))
        found = survey(
            spec, instance, names, engine="explorer", limits=limits, threads=processes.cores()
        )
        for name in names:
            # The explorer does not say whose the exception is, so each claim is asked.
            if trace := found.traces.get(name) or found.fault:
                with suppress(Disagreement):
                    self.false[name] = replayed(spec, instance, name, trace)
        return found.stopped is None


def _enlarged(
    spec: ir.Spec, instance: ir.Instance, raised: Sequence[str], increase: int
) -> ir.Instance | None:
    values = {name: it + increase if name in raised else it for name, it in instance.values}
    for parameter in spec.parameters:
        if parameter.counts and values[parameter.name] > _MOST_NODES:
            return None
        if isinstance(kind := parameter.type, TableType) and kind.key.count in raised:
            table = values[parameter.name]
            if not table:
                return None
            # Numbers given for each node are often ranks, which must differ.
            more = (max(table) + k + 1 if kind.value == INT else table[-1] for k in range(increase))
            values[parameter.name] = (*table, *more)
    return ir.Instance(tuple(values.items()))
