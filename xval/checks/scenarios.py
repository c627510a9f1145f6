"""Playing scenarios, in CPython and in TLC."""

from translator import ir
from translator.immutable import immutable
from translator.ir.instances import describe
from translator.ir.values import show
from xval.checks.context import Context
from xval.checks.verdicts import view
from xval.engines import trace_view
from xval.engines.cpython import Fault, Machine
from xval.engines.traces import Arguments, Step, Trace
from xval.reports.results import ClaimResult, ClaimResults, TraceData, worst
from xval.system import processes
from xval.system.errors import Incomplete


@immutable()
class Playback:
    """How many lines were played from the best initial state, and what stopped the next."""

    lines: int
    trace: Trace
    problem: str = ""
    broke_off: bool = False
    """It raised or could not start, which would stop TLC from playing the others."""


@immutable()
class Breach:
    """The end of `trace`, which the scenario had reached at `line`, breaks the claim."""

    claim: ir.Claim
    trace: TraceData
    line: int
    problem: str


def play(spec: ir.Spec, scenario: ir.Scenario) -> str | None:
    """Why the scenario fails in CPython, if it does."""
    playback, breaches = _play(spec, scenario)
    return playback.problem or next((breach.problem for breach in breaches), None)


def _play(spec: ir.Spec, scenario: ir.Scenario) -> tuple[Playback, list[Breach]]:
    """Every try is a run of the spec, so each is held to the claims, wherever it ends."""
    machine = Machine(spec, scenario.instance)
    try:
        starts = dict.fromkeys(machine.each_initial_state())
    except Fault as fault:
        problem = f"at line {fault.location.line}, {fault.message}"
        return Playback(0, Trace((), ()), problem, True), []
    tries = [_play_from(machine, scenario, Trace((state,), ())) for state in starts]
    nothing = Playback(0, Trace((), ()), "there is no initial state", True)
    breaches: dict[ir.Claim, Breach] = {}
    for playback in tries:
        processes.raise_if_stopping()
        for claim in spec.claims:
            if claim not in breaches and (
                breach := _breach(machine, scenario, claim, playback.trace)
            ):
                breaches[claim] = breach
    best = max(tries, key=lambda it: (it.broke_off, it.lines), default=nothing)
    return best, sorted(breaches.values(), key=lambda it: it.line)


def _breach(
    machine: Machine, scenario: ir.Scenario, claim: ir.Claim, trace: Trace
) -> Breach | None:
    moves = [it.location.line for it in scenario.script if isinstance(it, ir.Move) and it.enabled]
    for position, line in zip(
        range(len(trace.states)), [scenario.location.line, *moves], strict=False
    ):
        reached = Trace(trace.states[: position + 1], trace.steps[:position])
        try:
            if (args := _false_at_end(machine, claim, reached)) is None:
                continue
            mark = Step(
                claim.name, args if isinstance(claim, ir.Invariant) else (reached.steps[-1],)
            )
            problem = trace_view.mark_text(machine.spec, mark)
            shown = view(machine, reached, machine.explain(claim, reached, args))
        except Fault as fault:
            problem, shown = fault.message, view(machine, reached)
        return Breach(claim, shown, line, f"at line {line}, {problem}")
    return None


def _false_at_end(machine: Machine, claim: ir.Claim, trace: Trace) -> Arguments | None:
    """Arguments for which the last state, or the last step, breaks the claim."""
    state = trace.states[-1]
    if isinstance(claim, ir.Invariant):
        for args in machine.choices(claim, state):
            moves = zip(trace.states, trace.steps if claim.restrictions else (), strict=False)
            is_about_this_run = all(machine.allows(claim, args, *move) for move in moves)
            if is_about_this_run and not machine.evaluate(claim, state, args):
                return args
    elif isinstance(claim, ir.StepProperty) and trace.steps:
        before = trace.states[-2]
        if before != state and not machine.holds_across(claim, before, state):
            return ()
    return None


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
            status = "not enabled" if line.enabled else "enabled"
            return trace, f"{trace_view.label(spec, step)} is {status}"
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
    played = {it: _play(spec, it) for it in spec.claims if isinstance(it, ir.Scenario)}
    playable = [scenario for scenario, (playback, _) in played.items() if not playback.broke_off]
    claims: dict[str, ClaimResult] = {}
    findings, unplayed = [], ""
    try:
        reached = _play_in_tlc(spec, playable, context) if playable else {}
    except Incomplete as error:
        processes.raise_if_stopping()
        reached, unplayed = {}, str(error)
        findings.append(context.finding("incomplete", unplayed, spec.location))
    for scenario, (playback, breaches) in played.items():
        for breach in breaches:
            where = f"on {describe(spec, scenario.instance)}, in the scenario {scenario.name}"
            reason = f"{where} {breach.problem}"
            claims.setdefault(
                breach.claim.name, ClaimResult(verdict="fail", reason=reason, trace=breach.trace)
            )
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
        elif breaches:
            result = ClaimResult(verdict="fail", reason=breaches[0].problem)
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
