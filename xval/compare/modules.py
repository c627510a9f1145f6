"""Checking a hand-written TLA+ module as its .cfg file says, under xval's rule for a pass."""

from pathlib import Path

from xval.checks.context import Context
from xval.compare.config import read_config
from xval.compare.outline import read_outline
from xval.compare.traces import view_states
from xval.engines.tlc import EvaluationFailed, NoInitialState, Passed, Stopped, TlcOutcome, Violated
from xval.reports.results import Finding, ModelResult
from xval.system.errors import UsageError
from xval.system.plurals import counted

_HIDING = ("SYMMETRY", "VIEW")
"""These merge states on the author's word, which TLC does not check."""


class ModuleCheck:
    """Raises `UsageError` at once if TLC would pass the module having checked too little."""

    def __init__(self, module: Path, context: Context) -> None:
        self.context = context
        self.model = context.project.relative(module)
        self._file = module.with_suffix(".cfg")
        if not self._file.is_file():
            raise UsageError(f"{self.model} needs {self._file.name} beside it to say what to check")
        self.outline = read_outline(module)
        self.config = read_config(self._file)
        self._require_claims()

    def inputs(self) -> list[object]:
        """All that the result depends on, but for the tools."""
        return [self.model, self.outline.files, self.config]

    def run(self) -> ModelResult:
        config, context, name = self.config, self.context, self.outline.name
        bounds = [*config["CONSTRAINT"], *config["ACTION_CONSTRAINT"]]
        deadlock = list(config["CHECK_DEADLOCK"]) != ["FALSE"]
        # TLC 2.15 knows neither of the last two.
        text = config.text_without(*_HIDING, "CHECK_DEADLOCK", "ALIAS")
        outcome = context.tlc.runner().run(
            self.outline.files | {f"{name}.cfg": text},
            name,
            limits=context.project.settings.limits,
            workers=context.workers,
            # Only TLC knows if a property is about liveness; under a bound, it is then stopped.
            temporal=bool(config["PROPERTY"]) and not bounds,
            deadlock=deadlock,
            on_progress=context.on_progress,
        )
        notes = [f"{it} was left out, as it can hide a violation." for it in _HIDING if config[it]]
        if bounds:
            notes.append(f"The search went on only within {', '.join(bounds)}.")
        if not deadlock:
            notes.append("Deadlock was not looked for, as CHECK_DEADLOCK is FALSE.")
        result = ModelResult(verdict="pass", findings=[], model=self.model, held=[], notes=notes)
        if isinstance(outcome, Passed):
            claims = [*config["INVARIANT"], *config["PROPERTY"]]
            if deadlock:
                claims.append("no deadlock")
            result["held"].append(f"{', '.join(claims)}: {counted(outcome.states, 'state')}")
        else:
            finding = self._finding(outcome)
            result["verdict"], result["findings"] = finding["verdict"], [finding]
        return result

    def _require_claims(self) -> None:
        config, file = self.config, self.context.project.relative(self._file)
        if not (config["SPECIFICATION"] or (config["INIT"] and config["NEXT"])):
            raise UsageError(f"{file}: it has no SPECIFICATION, nor both INIT and NEXT")
        deadlock = list(config["CHECK_DEADLOCK"])
        if deadlock not in ([], ["TRUE"], ["FALSE"]):
            raise UsageError(f"{file}: CHECK_DEADLOCK takes TRUE or FALSE, once")
        if not (config["INVARIANT"] or config["PROPERTY"] or deadlock == ["TRUE"]):
            raise UsageError(
                f"{file}: it has no INVARIANT or PROPERTY, so a pass would say nothing. "
                "To look only for deadlock, write CHECK_DEADLOCK TRUE."
            )
        for name in filter(self.outline.is_state_predicate, config["PROPERTY"]):
            raise UsageError(
                f"{file}: {name} is about one state, and as a PROPERTY TLC would check it only "
                "in initial states. List it under INVARIANT."
            )

    def _finding(self, outcome: TlcOutcome) -> Finding:
        finding = Finding(verdict="fail", message="", file=self.model)
        match outcome:
            case Stopped(reason):
                finding["verdict"], finding["message"] = "incomplete", reason
            case NoInitialState():
                finding["message"] = "it has no initial state"
            case EvaluationFailed(message):
                finding["message"] = f"TLC cannot evaluate it: {message}"
            case Violated("deadlock"):
                finding["message"] = (
                    "no step is possible at the end of this run. If that is as meant, write "
                    f"CHECK_DEADLOCK FALSE in {self._file.name}."
                )
            case Violated(name=name):
                finding["message"] = f"{name or ' or '.join(self.config['PROPERTY'])} is violated"
        if isinstance(outcome, Violated | EvaluationFailed) and outcome.trace:
            loop = outcome.loop if isinstance(outcome, Violated) else None
            finding["trace"] = view_states(self._file.name, outcome.trace, loop)
        return finding
