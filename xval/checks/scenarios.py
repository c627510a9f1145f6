"""Playing scenarios, in CPython and in TLC."""

from dataclasses import dataclass

from translator import ir
from translator.ir.instances import describe
from translator.ir.values import show
from xval.checks.context import Context
from xval.engines import trace_view
from xval.engines.cpython import Fault, Machine
from xval.engines.traces import Step, Trace
from xval.reports.results import ClaimResult, ClaimResults, worst
from xval.system import processes
from xval.system.errors import Incomplete


@dataclass(frozen=True)
class Playback:
    """How many lines were played from the best initial state, and what stopped the next."""

    lines: int
    trace: Trace
    problem: str = ""
    broke_off: bool = False
    """It raised or could not start, which would stop TLC from playing the others."""


def play(spec: ir.Spec, scenario: ir.Scenario) -> str | None:
    """Why the scenario fails in CPython, if it does."""
    return _play(spec, scenario).problem or None


def _play(spec: ir.Spec, scenario: ir.Scenario) -> Playback:
    machine = Machine(spec, scenario.instance)
    try:
        starts = machine.initial_states()
    except Fault as fault:
        return Playback(0, Trace((), ()), f"at line {fault.location.line}, {fault.message}", True)
    tries = [_play_from(machine, scenario, Trace((it,), ())) for it in starts]
    nothing = Playback(0, Trace((), ()), "there is no initial state", True)
    return max(tries, key=lambda it: (it.broke_off, it.lines), default=nothing)


def _play_from(machine: Machine, scenario: ir.Scenario, trace: Trace) -> Playback:
    for position, line in enumerate(scenario.script):
        try:
            trace, problem = _play_line(machine, line, trace)
        except Fault as fault:
            return Playback(position, trace, f"at line {line.location.line}, {fault.message}", True)
        if problem:
            return Playback(position, trace, f"at line {line.location.line}, {problem}")
    return Playback(len(scenario.script), trace)


def _play_line(
    machine: Machine, line: ir.Move | ir.Stuck | ir.Expectation, trace: Trace
) -> tuple[Trace, str]:
    """The trace after the line, and what is wrong, if anything."""
    spec, state = machine.spec, trace.states[-1]
    if isinstance(line, ir.Move):
        step = Step(line.action.name, line.args)
        after = machine.take(state, step)
        if (after is not None) != line.enabled:
            return trace, f"{trace_view.label(spec, step)} is {'not ' * line.enabled}enabled"
        if after is not None:
            return Trace((*trace.states, after), (*trace.steps, step)), ""
    elif isinstance(line, ir.Stuck):
        if enabled := machine.successors(state):
            return trace, f"{trace_view.label(spec, enabled[0][0])} is enabled"
    elif (value := state[spec.variables.index(line.variable)]) != line.value:
        kind = line.variable.type
        return trace, f"{line.variable.name} is {show(value, kind)}, not {show(line.value, kind)}"
    return trace, ""


def check_scenarios(spec: ir.Spec, context: Context) -> ClaimResults:
    playbacks = {it: _play(spec, it) for it in spec.claims if isinstance(it, ir.Scenario)}
    playable = [scenario for scenario, it in playbacks.items() if not it.broke_off]
    claims, findings, unplayed = {}, [], ""
    try:
        reached = _play_in_tlc(spec, playable, context) if playable else {}
    except Incomplete as error:
        processes.raise_if_stopping()
        reached, unplayed = {}, str(error)
        findings.append(context.finding("incomplete", unplayed, spec.location))
    for scenario, playback in playbacks.items():
        result = ClaimResult(verdict="pass", reason=describe(spec, scenario.instance))
        if scenario in playable and not unplayed and reached.get(scenario.name) != playback.lines:
            message = (
                f"the engines disagree on {scenario.name}: TLC plays {reached.get(scenario.name)} "
                f"of its lines, and the Python spec {playback.lines}"
            )
            findings.append(context.finding("fail", message, scenario.location))
            result = ClaimResult(verdict="incomplete", reason=message)
        elif playback.problem:
            result = ClaimResult(verdict="fail", reason=playback.problem)
            if playback.trace.states:
                result["trace"] = trace_view.view(spec, scenario.instance, playback.trace)
        elif unplayed:
            result = ClaimResult(verdict="incomplete", reason=unplayed)
        claims[scenario.name] = result
    verdict = worst(it["verdict"] for it in (*claims.values(), *findings))
    return ClaimResults(verdict=verdict, findings=findings, claims=claims)


def _play_in_tlc(spec: ir.Spec, scenarios: list[ir.Scenario], context: Context) -> dict[str, int]:
    """The most lines of each scenario that TLC can play."""
    from translator import tla
    from translator.ir.datatypes import STR
    from translator.tla.data import decode
    from xval.engines.tlc import Passed

    module = tla.machine_of(spec)
    model = tla.scenario_model(module, scenarios)
    limits = context.project.settings.limits
    outcome = context.tlc.runner().run(
        model.files, model.name, limits=limits, workers=1, temporal=False, dump=True
    )
    if not isinstance(outcome, Passed):
        reason = getattr(outcome, "reason", None) or getattr(outcome, "message", outcome)
        raise Incomplete(f"TLC could not play the scenarios: {reason}")
    reached: dict[str, int] = {}
    for state in outcome.dumped:
        name, line = decode(state[model.scenario], STR, module.names), state[model.line]
        assert isinstance(line, int)
        reached[name] = max(reached.get(name, 0), line)
    return reached
