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
_NOT_FOR_TLC = (*_HIDING, "CHECK_DEADLOCK", "ALIAS")
"""TLC 2.15 knows neither of the last two."""
_FALSE_PROPERTY = """\
---- MODULE XvalFairRun ----
EXTENDS {extended}
Xval_Never == <>({variable} # {variable})
====
"""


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
        config = self.config
        bounds = [*config["CONSTRAINT"], *config["ACTION_CONSTRAINT"]]
        deadlock = list(config["CHECK_DEADLOCK"]) != ["FALSE"]
        # Only TLC knows if a property is about liveness; under a bound, it is then stopped.
        temporal = bool(config["PROPERTY"]) and not bounds
        text = config.text_without(*_NOT_FOR_TLC)
        outcome = self._ask(self.outline.name, text, temporal=temporal, deadlock=deadlock)
        notes = [f"{it} was left out, as it can hide a violation." for it in _HIDING if config[it]]
        if bounds:
            notes.append(f"The search went on only within {', '.join(bounds)}.")
        if not deadlock:
            notes.append("Deadlock was not looked for, as CHECK_DEADLOCK is FALSE.")
        result = ModelResult(verdict="pass", findings=[], model=self.model, held=[], notes=notes)
        finding = None if isinstance(outcome, Passed) else self._finding(outcome)
        if temporal and not finding:
            finding = self._unmet_fairness()
        if finding:
            result["verdict"], result["findings"] = finding["verdict"], [finding]
        elif isinstance(outcome, Passed):
            claims = [*config["INVARIANT"], *config["PROPERTY"]]
            if deadlock:
                claims.append("no deadlock")
            result["held"].append(f"{', '.join(claims)}: {counted(outcome.states, 'state')}")
        return result

    def _ask(
        self, name: str, config: str, *, temporal: bool, deadlock: bool, module: str = ""
    ) -> TlcOutcome:
        context = self.context
        own = {f"{name}.tla": module} if module else {}
        return context.tlc.runner().run(
            self.outline.files | own | {f"{name}.cfg": config},
            name,
            limits=context.project.settings.limits,
            workers=context.workers,
            temporal=temporal,
            deadlock=deadlock,
            on_progress=context.on_progress,
        )

    def _unmet_fairness(self) -> Finding | None:
        """If no run is fair, every liveness property holds: even one that is false of every run."""
        outline, config = self.outline, self.config
        if not any(map(outline.has_fairness, config["SPECIFICATION"])):
            return None
        module = _FALSE_PROPERTY.format(extended=outline.name, variable=outline.variables[0])
        text = config.text_without(*_NOT_FOR_TLC, "INVARIANT", "PROPERTY", "POSTCONDITION")
        text += "PROPERTY Xval_Never\n"
        outcome = self._ask("XvalFairRun", text, temporal=True, deadlock=False, module=module)
        if isinstance(outcome, Violated):
            return None
        if not isinstance(outcome, Passed):
            return self._finding(outcome)
        message = (
            f"no run meets the fairness conditions of {config['SPECIFICATION'][0]}, so any "
            "liveness property would pass"
        )
        return Finding(verdict="fail", message=message, file=self.model)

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
