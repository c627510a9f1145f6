"""Replaying another engine's trace on the Python spec, before anyone is shown it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise

from translator import ir
from translator.ir.datatypes import TupleType
from translator.ir.traversal import finite_part
from xval.engines.cpython import Fault, Machine
from xval.engines.traces import Arguments, State, Step, Trace


class Disagreement(Exception):
    """CPython does not bear out what another engine reported."""


class OutsideDomain(Fault):
    """A progress claim raises for arguments that are in its domain only in other states."""


def _goal(machine: Machine, claim: ir.Progress, state: State, args: Arguments) -> bool:
    try:
        return bool(machine.evaluate(claim, state, args).goal)
    except Fault as fault:
        if args in machine.choices(claim, state):
            raise
        advice = "it is also evaluated while its arguments are outside their domain"
        message = f"{fault.message}; {advice}, so guard its premise and its goal"
        raise OutsideDomain(fault.location, message) from None


def label_steps(machine: Machine, states: Sequence[State], loop: int | None) -> Trace:
    """A trace from states alone. With `loop`, the run returns from the last state to that one."""
    if loop is not None:
        states = [*states, states[loop]]
    kept, steps, returns_to = [states[0]], [], 0
    width = len(machine.spec.variables)
    for position, (before, after) in enumerate(pairwise(states), start=1):
        if after != before:
            ways = (step for step, it in machine.successors(before[:width]) if it == after[:width])
            if (step := next(ways, None)) is None:
                raise Disagreement(f"no action of the Python spec takes its step {len(kept)}")
            kept.append(after)
            steps.append(step)
        if position == loop:
            returns_to = len(kept) - 1
    return Trace(tuple(kept), tuple(steps), None if loop is None else returns_to)


def replay(machine: Machine, trace: Trace) -> None:
    if trace.states[0] not in machine.initial_states():
        raise Disagreement("its first state is not an initial state of the Python spec")
    for position, step in enumerate(trace.steps):
        if machine.take(trace.states[position], step) != trace.states[position + 1]:
            raise Disagreement(f"its step {position + 1} gives another state in the Python spec")
    if trace.loop is not None and trace.states[trace.loop] != trace.states[-1]:
        raise Disagreement("its loop does not close")


def confirm(machine: Machine, name: str, trace: Trace) -> tuple[Trace, Arguments]:
    """Check that the trace shows what it is said to show about this claim.

    Returns it without a restricted claim's extra variables, and the arguments that it is about.
    """
    width = len(machine.spec.variables)
    fixed = trace.states[0][width:]
    trace = Trace(tuple(state[:width] for state in trace.states), trace.steps, trace.loop)
    try:
        replay(machine, trace)
        args = next(_shown_for(machine, name, trace, fixed), None)
    except OutsideDomain:
        raise
    except Fault as fault:
        raise Disagreement(fault.message) from None
    if args is None:
        raise Disagreement("in the Python spec it does not show what it should")
    return trace, args


def _shown_for(machine: Machine, name: str, trace: Trace, fixed: Arguments) -> Iterator[Arguments]:
    spec, last = machine.spec, trace.states[-1]
    match claim := spec.claim(name):
        case ir.Invariant(restrictions=()):
            choices = machine.choices(claim, last)
            yield from (args for args in choices if not machine.evaluate(claim, last, args))
            return
        case ir.Invariant():
            moves = zip(trace.states, trace.steps, strict=False)
            allowed = all(machine.allows(claim, fixed, *move) for move in moves)
            shown = allowed and not machine.evaluate(claim, last, fixed)
        case ir.StepProperty():
            shown = bool(trace.steps) and not machine.holds_across(claim, trace.states[-2], last)
        case ir.Witness():
            shown = machine.holds(claim, last)
        case ir.Progress() | ir.Needs():
            omitted = claim.contract if isinstance(claim, ir.Needs) else None
            if all(_meets(machine, it, trace) for it in spec.contracts if it is not omitted):
                yield from _starved(
                    machine, claim.claim if isinstance(claim, ir.Needs) else claim, trace
                )
            return
        case _ if name == ir.NoStuckState.name:
            proper = spec.proper_end is not None and machine.holds(spec.proper_end, last)
            shown = not proper and not machine.successors(last)
        case _:
            # That no fair run starts in a state is a fact about the whole graph.
            shown = True
    if shown:
        yield fixed


def _starved(machine: Machine, claim: ir.Progress, trace: Trace) -> Iterator[Arguments]:
    for position, state in enumerate(trace.states if trace.loop is not None else ()):
        later = trace.states[min(position, trace.loop or 0) :]
        for args in machine.choices(claim, state):
            if machine.evaluate(claim, state, args).premise and not any(
                _goal(machine, claim, it, args) for it in later
            ):
                yield args


def _meets(machine: Machine, contract: ir.Contract, trace: Trace) -> bool:
    """Whether going round the trace's loop forever meets the contract."""
    cycle = trace.states[trace.loop :]

    def group(family: ir.Declaration, args: Arguments) -> object:
        kind = TupleType(tuple(arg.type for arg in family.args))
        return finite_part(args, kind) if machine.instance.reduce else args

    for condition in contract.transient:
        pending = (
            {
                group(condition, it)
                for it in machine.choices(condition, s)
                if machine.evaluate(condition, s, it)
            }
            for s in cycle
        )
        if set.intersection(*pending):
            return False
    for actions, owed in ((contract.weak, set.intersection), (contract.strong, set.union)):
        for action in actions:
            moves = [
                [
                    (group(action, args), after)
                    for args in machine.choices(action, state)
                    if (after := machine.take(state, Step(action.name, args))) not in (None, state)
                ]
                for state in cycle
            ]
            taken = {
                key
                for it, then in zip(moves, cycle[1:], strict=False)
                for key, after in it
                if after == then
            }
            if owed(*({key for key, _ in it} for it in moves)) - taken:
                return False
    return True


def fault_at(
    machine: Machine, names: Sequence[str], trace: Trace, live: Mapping[str, Collection[Arguments]]
) -> Fault | None:
    """What CPython raises in the trace's last state, or at the start if it has no state."""
    spec = machine.spec
    try:
        machine.initial_states()
        for state in trace.states[-1:]:
            successors = machine.successors(state)
            conditions = [it for contract in spec.contracts for it in contract.transient]
            conditions += [spec.proper_end] if spec.proper_end and not successors else []
            for it in [*conditions, *(it for it in spec.claims if it.name in names)]:
                if isinstance(it, ir.StepProperty):
                    for _, after in successors:
                        machine.holds_across(it, state, after)
                    continue
                subject = it.claim if isinstance(it, ir.Needs) else it
                for args in machine.choices(subject, state):
                    machine.evaluate(subject, state, args)
                if isinstance(subject, ir.Progress):
                    for args in live.get(subject.name, ()):
                        _goal(machine, subject, state, args)
    except Fault as fault:
        return fault
    return None
