"""Asking TLC about claims, in the spec's own terms."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from translator import ir, tla
from translator.immutable import immutable
from translator.ir.transforms import restrict
from translator.tla.data import decode
from xval.engines.cpython import Fault, Machine, machine_for
from xval.engines.graph.findings import Survey
from xval.engines.replay import Disagreement, fault_at, label_steps
from xval.engines.selection import is_restricted
from xval.engines.tlc import EvaluationFailed, NoInitialState, Passed, Stopped, TlcRunner, values
from xval.engines.traces import State, Trace
from xval.system.errors import Incomplete
from xval.system.limits import Limits


@immutable()
class Held:
    """TLC explored every state. A distributed run cannot count transitions, nor can one of
    progress claims under a constraint, which does not take the steps that leave it.
    """

    states: int
    transitions: int | None


@immutable()
class Broken:
    """`name` is None if TLC does not say which of the progress claims it is."""

    name: str | None
    trace: Trace


def ask(
    machine: Machine,
    claims: Sequence[ir.Claim],
    runner: TlcRunner,
    limits: Limits,
    *,
    survey: Survey | None = None,
    eager: bool = False,
    workers: int = 1,
    on_progress: Callable[[int], None] | None = None,
) -> Held | Broken:
    """One run of TLC. A witness or need "breaks" when it is shown, and a need must be asked about
    alone. Temporal claims need the instance's survey.

    Raises `Incomplete` if TLC gives no verdict, and `Disagreement` if Python has no such run.
    Without a survey, TLC may be the first to meet a `Fault` of the spec; with `eager` it works
    out the values that are never used too, as Python does.
    """
    spec, instance = machine.spec, machine.instance
    if spec.origin:
        module = tla.machine_of(spec.origin.spec, restricted_by=spec.origin.claim, eager=eager)
    else:
        module = tla.machine_of(spec, instance.reduce, eager=eager)
    # Whatever TLC is asked, it fails to evaluate a step that raises.
    stated = [claim for claim in claims if not isinstance(claim, ir.NoStepRaises)]
    only = stated[0] if len(stated) == 1 else None
    asked = [only.claim.name] if isinstance(only, ir.Needs) else [claim.name for claim in stated]
    model = tla.model(
        module,
        instance,
        asked,
        shape=tla.Shape(survey.acyclic, survey.ranges) if survey else None,
        omitting=only.contract if isinstance(only, ir.Needs) else None,
        never_asked=set(asked) - survey.premises_reached if survey else (),
    )
    if survey and survey.complete:
        # The search kept to the user's limit. A tight one lets the JVM start light, but must leave
        # room for TLC to disagree.
        limits = replace(limits, states=2 * survey.states + 1000)
    outcome = runner.run(
        model.files,
        model.name,
        limits=limits,
        workers=workers,
        temporal=model.temporal,
        on_progress=on_progress,
    )

    def decoded(trace: list[values.State]) -> list[State]:
        names_of, variables = module.names, module.spec.variables
        return [
            tuple(decode(state[names_of.member(it.name)], it.type, names_of) for it in variables)
            for state in trace
        ]

    match outcome:
        case Stopped(reason=reason, states=states):
            raise Incomplete(f"{reason} (it had found {states:,} states)" if states else reason)
        case NoInitialState():
            raise Disagreement("TLC finds no initial state")
        case EvaluationFailed(message=message) if survey is not None:
            raise Disagreement(f"TLC cannot evaluate the spec: {message}")
        case EvaluationFailed(message=message, trace=reached):
            raise fault_at(machine, claims, Trace(decoded(reached[-1:]), ()), {}) or Fault(
                spec.location, f"TLC cannot evaluate the spec: {message}"
            )
        case Passed(states=states) if model.temporal and spec.constraint:
            return Held(states, None)
        case Passed(states=states, generated=generated):
            starts = sum(1 for _ in machine.each_initial_state())
            return Held(states, None if generated is None else generated - starts)
    if outcome.kind != "temporal" and outcome.name not in model.claims:
        raise Disagreement(f"TLC finds {outcome.name} false, so a contract or claim misses a value")
    try:
        trace = label_steps(machine, decoded(outcome.trace), outcome.loop)
    except Fault as fault:
        raise Disagreement(f"on TLC's trace, {fault}") from None
    return Broken(only.name if only else model.claims.get(outcome.name or ""), trace)


def find_trace(
    spec: ir.Spec, instance: ir.Instance, claim: ir.Claim, runner: TlcRunner, limits: Limits
) -> Trace:
    """TLC's shortest trace to a witness, or to the violation of a safety claim."""
    try:
        machine = machine_for(restrict(spec, claim) if is_restricted(claim) else spec, instance)
        answer = ask(machine, [machine.spec.claim(claim.name)], runner, limits)
    except Fault as fault:
        raise Disagreement(f"on TLC's way to it, {fault.message}") from None
    if isinstance(answer, Held):
        raise Disagreement(f"TLC finds no trace for {claim.name}")
    return answer.trace
