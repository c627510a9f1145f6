"""Replaying another engine's trace on the Python spec, before anyone is shown it."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import pairwise

from translator import ir
from translator.ir.traversal import transient_conditions
from xval.engines.cpython import Fault, Machine
from xval.engines.graph.fairness import Terms, is_strong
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
    for position, (before, after) in enumerate(pairwise(states), start=1):
        if after != before:
            ways = (step for step, it in machine.each_successor(before) if it == after)
            if (step := next(ways, None)) is None:
                raise Disagreement(f"no action of the Python spec takes its step {len(kept)}")
            kept.append(after)
            steps.append(step)
        if position == loop:
            returns_to = len(kept) - 1
    return Trace(tuple(kept), tuple(steps), None if loop is None else returns_to)


def replay(machine: Machine, trace: Trace, check_limits: Callable[[], None]) -> None:
    states = iter(trace.states)
    state = next(states)
    if state not in machine.each_initial_state():
        raise Disagreement("its first state is not an initial state of the Python spec")
    for position, (step, after) in enumerate(zip(trace.steps, states, strict=True), start=1):
        check_limits()
        if machine.take(state, step) != after:
            raise Disagreement(f"its step {position} gives another state in the Python spec")
        state = after
    if trace.loop is not None and trace.states[trace.loop] != state:
        raise Disagreement("its loop does not close")


def confirm(
    machine: Machine, claim: ir.Claim, trace: Trace, check_limits: Callable[[], None] = lambda: None
) -> Arguments:
    """Check that the trace shows what it is said to. Returns the arguments that it is about."""
    try:
        replay(machine, trace, check_limits)
        args = next(shown_for(machine, claim, trace), None)
    except OutsideDomain:
        raise
    except Fault as fault:
        raise Disagreement(fault.message) from None
    if args is None:
        raise Disagreement("in the Python spec it does not show what it should")
    return args


def shown_for(machine: Machine, claim: ir.Claim, trace: Trace) -> Iterator[Arguments]:
    """The arguments for which the trace, taken to be a run, breaks or shows the claim."""
    spec, last = machine.spec, trace.states[-1]
    match claim:
        case ir.Invariant():
            choices = machine.choices(claim, last)
            yield from (args for args in choices if not machine.evaluate(claim, last, args))
            return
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
        case ir.NoStuckState():
            proper = spec.proper_end is not None and machine.holds(spec.proper_end, last)
            shown = not proper and not machine.successors(last)
        case _:
            # That no fair run starts in a state is a fact about the whole graph.
            shown = True
    if shown:
        yield ()


def _starved(machine: Machine, claim: ir.Progress, trace: Trace) -> Iterator[Arguments]:
    """The arguments whose premise holds in a state from which the goal never comes, or lasts."""
    if trace.loop is None:
        return
    if claim.lasting:
        asked = (
            args
            for state in trace.states
            for args in machine.choices(claim, state)
            if machine.evaluate(claim, state, args).premise
        )
        cycle = trace.states[trace.loop :]
        for args in dict.fromkeys(asked):
            if not all(_goal(machine, claim, state, args) for state in cycle):
                yield args
        return
    states, last_goal = trace.states, dict[Arguments, int]()
    for position, state in enumerate(states):
        for args in machine.choices(claim, state):
            start = min(position, trace.loop)
            if last_goal.get(args, -1) >= start or not machine.evaluate(claim, state, args).premise:
                continue
            backwards = range(len(states) - 1, start - 1, -1)
            last_goal[args] = next(
                (k for k in backwards if _goal(machine, claim, states[k], args)), -1
            )
            if last_goal[args] < 0:
                yield args


def _meets(machine: Machine, contract: ir.Contract, trace: Trace) -> bool:
    """Whether going round the trace's loop forever meets the contract."""
    cycle = trace.states[trace.loop :]
    terms = Terms([contract], renamed=machine.instance.reduce)
    actions = {action for term in contract.fairness for action in term.actions}
    live_in_each, taken = [], set()
    for position, state in enumerate(cycle):
        live: set[tuple[ir.Fairness | ir.Condition, object]] = set()
        for condition in contract.transient:
            for args in machine.choices(condition, state):
                if machine.evaluate(condition, state, args):
                    live.update(terms.groups_of(Step(condition.name, args)))
        for action in actions:
            for args in machine.choices(action, state):
                if (after := machine.apply(action, state, args)) not in (None, state):
                    groups = set(terms.groups_of(Step(action.name, args)))
                    live |= groups
                    if position + 1 < len(cycle) and after == cycle[position + 1]:
                        taken |= groups
        live_in_each.append(live)
    owed = set.intersection(*live_in_each)
    owed |= {group for live in live_in_each for group in live if is_strong(group[0])}
    return owed <= taken


def fault_at(
    machine: Machine,
    claims: Sequence[ir.Claim],
    trace: Trace,
    live: Mapping[str, Collection[Arguments]],
) -> Fault | None:
    """What CPython raises in the trace's last state, or at the start if it has no state."""
    try:
        if trace.states:
            _evaluate_everything(machine, claims, trace.states[-1], live)
        else:
            machine.initial_states()
    except Fault as fault:
        return fault
    return None


def _evaluate_everything(
    machine: Machine,
    claims: Sequence[ir.Claim],
    state: State,
    live: Mapping[str, Collection[Arguments]],
) -> None:
    spec, is_expanded = machine.spec, machine.is_within_bound(state)
    successors = machine.successors(state) if is_expanded else []
    if spec.proper_end and is_expanded and not successors:
        machine.holds(spec.proper_end, state)
    for declaration in (*transient_conditions(spec), *claims):
        subject = declaration.claim if isinstance(declaration, ir.Needs) else declaration
        if isinstance(subject, ir.StepProperty):
            for _, after in successors:
                machine.holds_across(subject, state, after)
            continue
        for args in machine.choices(subject, state):
            machine.evaluate(subject, state, args)
        if isinstance(subject, ir.Progress):
            for args in live.get(subject.name, ()):
                _goal(machine, subject, state, args)
