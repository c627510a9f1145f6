"""Playing scenarios, in CPython and in TLC."""

from dataclasses import dataclass

from translator import ir
from translator.errors import Location
from translator.instances import describe
from translator.values import show
from xval import trace_view
from xval.checks.context import Context
from xval.errors import Incomplete
from xval.reference import Fault, Machine
from xval.results import ClaimResult, ClaimResults, worst
from xval.traces import Step, Trace


@dataclass(frozen=True)
class Playback:
    """How many lines were played from the best initial state, and what stopped the next."""

    lines: int
    trace: Trace
    problem: str = ""
    at: Location | None = None


def play(spec: ir.Spec, scenario: ir.Scenario) -> str | None:
    """Why the scenario fails in CPython, if it does."""
    return _play(spec, scenario).problem or None


def _play(spec: ir.Spec, scenario: ir.Scenario) -> Playback:
    machine = Machine(spec, scenario.instance)
    try:
        tries = [_play_from(machine, scenario, Trace((it,), ())) for it in machine.initial_states()]
    except Fault as fault:
        return Playback(-1, Trace((), ()), fault.message, fault.location)
    nothing = Playback(-1, Trace((), ()), "there is no initial state")
    return max(tries, key=lambda it: it.lines, default=nothing)


def _play_from(machine: Machine, scenario: ir.Scenario, trace: Trace) -> Playback:
    spec = machine.spec
    for position, line in enumerate(scenario.script):
        state, problem = trace.states[-1], ""
        if isinstance(line, ir.Move):
            step = Step(line.action.name, line.args)
            after = machine.take(state, step)
            if (after is not None) != line.enabled:
                problem = f"{trace_view.label(spec, step)} is {'not ' * line.enabled}enabled"
            elif after is not None:
                trace = Trace((*trace.states, after), (*trace.steps, step))
        elif isinstance(line, ir.Stuck):
            enabled = [trace_view.label(spec, step) for step, _ in machine.successors(state)]
            problem = f"{enabled[0]} is enabled" if enabled else ""
        elif (value := state[spec.variables.index(line.variable)]) != line.value:
            kind = line.variable.type
            problem = f"{line.variable.name} is {show(value, kind)}, not {show(line.value, kind)}"
        if problem:
            return Playback(
                position, trace, f"at line {line.location.line}, {problem}", line.location
            )
    return Playback(len(scenario.script), trace)


def check_scenarios(spec: ir.Spec, context: Context) -> ClaimResults:
    scenarios = [it for it in spec.claims if isinstance(it, ir.Scenario)]
    playbacks = {it: _play(spec, it) for it in scenarios}
    # One that raises or cannot start would stop TLC from playing the others.
    playable = [it for it in scenarios if playbacks[it].lines >= 0]
    reached = _play_in_tlc(spec, playable, context) if playable else {}
    claims, findings = {}, []
    for scenario, playback in playbacks.items():
        result = ClaimResult(verdict="pass", reason=describe(spec, scenario.instance))
        if scenario in playable and reached.get(scenario.name) != playback.lines:
            message = (
                f"the engines disagree on {scenario.name}: TLC plays {reached.get(scenario.name)} "
                f"of its lines, and the Python spec {playback.lines}"
            )
            findings.append(context.finding("fail", message, scenario.location))
            result = ClaimResult(verdict="incomplete", reason=message)
        elif playback.problem:
            trace = trace_view.view(spec, scenario.instance, playback.trace)
            result = ClaimResult(verdict="fail", reason=playback.problem, trace=trace)
        claims[scenario.name] = result
    verdict = worst(it["verdict"] for it in (*claims.values(), *findings))
    return ClaimResults(verdict=verdict, findings=findings, claims=claims)


def _play_in_tlc(spec: ir.Spec, scenarios: list[ir.Scenario], context: Context) -> dict[str, int]:
    """The most lines of each scenario that TLC can play."""
    from translator import tla
    from translator.datatypes import STR
    from translator.tla.data import decode
    from xval.tlc import Passed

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
