"""The stage for one spec, piece by piece. A piece that cannot finish leaves the others be."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Literal

from lean_bridge import Package, Theorem, ToolFailure
from translator import ir
from translator import lean as lean_target
from translator.errors import SpecError
from translator.ir.instances import describe
from translator.ir.questions import restricted_claims
from translator.ir.transforms import restrict, why_not_under_reduction
from translator.lean import crossing, probe
from xval.checks.assumptions import require_assumptions
from xval.cross import selection
from xval.cross.ask_explorer import ask_explorer
from xval.cross.ask_lean import Rejected, ask_lean, raise_if_limit
from xval.cross.ask_tlc import ask_tlc
from xval.cross.baseline import Baseline
from xval.cross.compare import find_disagreement
from xval.cross.rows import TITLES, Observed
from xval.cross.traces import can_cross, crossing_of
from xval.engines import trace_view
from xval.engines.ask_tlc import find_trace
from xval.engines.cpython import Fault
from xval.engines.graph.allowance import Allowance, Stop
from xval.engines.graph.findings import Survey
from xval.engines.lean import lean_workspace
from xval.engines.replay import Disagreement
from xval.engines.search import survey
from xval.engines.tlc import TlcRunner
from xval.reports.results import Comparison, CrossedTrace, CrossResult, Finding, TraceData, worst
from xval.system.errors import Incomplete
from xval.system.limits import Limits
from xval.system.processes import raise_if_stopping


class Stage:
    def __init__(self, spec: ir.Spec, runner: TlcRunner, limits: Limits, *, deep: bool) -> None:
        self.spec = spec
        self.runner = runner
        self.limits = limits
        self.effort = selection.DEEP if deep else selection.USUAL
        self.result = CrossResult(verdict="pass", findings=[], comparisons=[], traces=[], notes=[])
        self._candidates = selection.candidates(spec, deep=deep)
        self._decided: dict[ir.Claim, list[ir.Instance]] = {}
        """For each witness and violated claim, the instances that have a trace."""

    def run(self, *, lean: bool, fresh: bool) -> CrossResult:
        if not self._candidates:
            self._find("incomplete", "the spec lists no instance to compare")
        sizes = {}
        for instance in self._candidates:
            with self._piece(describe(self.spec, instance)):
                require_assumptions(self.spec, instance)
                sizes[instance] = self._survey(instance, for_traces=lean)
        chosen = selection.choose(self.spec, sizes, self.effort)
        # A constraint is no part of the machine, which is what is compared.
        unbounded = replace(self.spec, constraint=None) if self.spec.constraint else self.spec
        if bound := self.spec.constraint:
            self._note(f"The machines were compared without the constraint {bound.name}.")
        baselines = [Baseline(unbounded, it) for it in chosen]
        # The restricted runs are a part of the graph, so one instance is enough for their module.
        for instance in [it for it in chosen if not it.reduce][-1:]:
            claims = restricted_claims(self.spec)
            baselines += [Baseline(restrict(unbounded, it), instance) for it in claims]
        explored = [it for it in baselines if self._compare_without_lean(it)]
        if largest := selection.largest_left_out(sizes, chosen):
            self._compare_left_out(Baseline(unbounded, largest))
        if any(it.reduce for it in chosen):
            self._note("Lean has no reduction, so it is not compared on reduced instances.")
        if lean:
            plain = [it for it in explored if not (it.instance.reduce or it.restricted_by)]
            self._run_lean(plain, self._crossings(sizes), fresh)
        else:
            self._note("Lean was left out: its graphs were not compared, and no trace crossed.")
        self.result["verdict"] = worst(it["verdict"] for it in self.result["findings"])
        return self.result

    def _survey(self, instance: ir.Instance, *, for_traces: bool) -> int:
        """Notes the claims that have a trace. Returns the size, as far as it matters."""
        spec, most = self.spec, self.effort.whole
        limits = self.limits if for_traces else replace(self.limits, states=most)
        claims = [it for it in spec.claims if for_traces and can_cross(it)]
        if instance.reduce:
            claims = [it for it in claims if not why_not_under_reduction(spec, it)]
        restricted = [it for it in restricted_claims(spec) if it in claims]
        names = [it.name for it in claims if it not in restricted]
        found = survey(spec, instance, names, engine="explorer", limits=limits)
        surveys: list[Survey] = [found] + [
            survey(restrict(spec, it), instance, [it.name], engine="explorer", limits=limits)
            for it in restricted
            if not instance.reduce
        ]
        for searched in surveys:
            for claim in claims:
                if claim.name in searched.traces:
                    self._decided.setdefault(claim, []).append(instance)
            if searched.stopped and (for_traces or searched.states <= most):
                where = describe(spec, instance)
                self._find("incomplete", f"{where}: the explorer {searched.stopped}")
        return most + 1 if found.stopped else found.states

    def _compare_without_lean(self, baseline: Baseline) -> bool:
        """Whether CPython's own graph could be built."""
        built = False
        with self._piece(baseline.title):
            # Without its constraint a machine seldom ends, so a larger sample would not be whole.
            most = self.effort.small // 3 if self.spec.constraint else self.effort.whole
            baseline.explore(min(most, self.limits.states), Allowance(self.limits))
            if not (baseline.whole or self.spec.constraint) and self.limits.states < most:
                raise Stop(Allowance(self.limits).too_many_states)
            built = True
        if not built:
            return False
        if not baseline.whole:
            count = len(baseline.states)
            self._note(f"{baseline.title}: only the nearest {count:,} states were explored.")
        with self._piece(baseline.title):
            self._compare(baseline, ask_explorer(baseline, self.limits))
        with self._piece(baseline.title):
            self._compare(baseline, ask_tlc(baseline, self.runner, self.limits))
        if not baseline.whole:
            self._compare_on_walks(baseline)
        return True

    def _compare_left_out(self, baseline: Baseline) -> None:
        with self._piece(baseline.title):
            baseline.explore(self.effort.walked, Allowance(self.limits))
            if baseline.whole:
                self._compare(baseline, ask_tlc(baseline, self.runner, self.limits))
            else:
                self._compare_on_walks(baseline)

    def _compare_on_walks(self, baseline: Baseline) -> None:
        """Only TLC: Lean takes walks of its own, and so does every check by the explorer."""
        with self._piece(baseline.title):
            baseline.allowance = Allowance(self.limits)
            if far := baseline.walk(self.effort.walked):
                observed = ask_tlc(baseline, self.runner, self.limits, about=far)
                self._compare(baseline, observed, ", along random walks")

    def _compare(self, baseline: Baseline, observed: Observed, where: str = "") -> None:
        baseline.allowance = Allowance(self.limits)
        if found := find_disagreement(baseline, observed):
            trace = None
            if found.state is not None:
                path = baseline.trace_to(found.state)
                trace = trace_view.view(baseline.spec, baseline.instance, path)
            heading = f"{TITLES[observed.evaluator]} and CPython disagree on {baseline.title}"
            self._find("fail", f"{heading}: {found.message}", trace)
            return
        comparison = Comparison(
            instance=baseline.title + where,
            evaluator=observed.evaluator,
            states=len(observed.rows),
            transitions=sum(len(it.steps) for it in observed.rows),
            sampled=observed.sampled,
        )
        self.result["comparisons"].append(comparison)

    def _crossings(self, sizes: dict[ir.Instance, int]) -> list[crossing.Crossing]:
        found = []
        for claim in self.spec.claims:
            if claim not in self._decided:
                if isinstance(claim, ir.Witness):
                    self._note(f"No instance reaches {claim.name}, so it has no trace to cross.")
                continue
            smallest = min(self._decided[claim], key=lambda it: (it.reduce, sizes[it]))
            instance = replace(smallest, reduce=False)
            with self._piece(f"the trace of {claim.name}"):
                trace = find_trace(self.spec, instance, claim, self.runner, self.limits)
                try:
                    found.append(crossing_of(self.spec, instance, claim, trace))
                except Disagreement as error:
                    self._find("fail", str(error), trace_view.view(self.spec, instance, trace))
        return found

    def _run_lean(
        self, baselines: Sequence[Baseline], crossings: Sequence[crossing.Crossing], fresh: bool
    ) -> None:
        module = lean_target.module_of(self.spec)
        files = lean_target.package_files([module]) | lean_target.spec_files(self.spec)
        files |= probe.library_files() | crossing.crossed_files(self.spec, crossings)
        encoded = {name: text.encode() for name, text in files.items()}
        with self._piece("Lean"), lean_workspace(encoded, self.limits) as package:
            modules = [probe.LIBRARY, f"{module}.Generated.Claims", f"{module}.Generated.Encoding"]
            built = package.build(modules, fresh=fresh)
            if built.problems:
                said = "\n".join(map(str, built.problems))
                raise_if_limit(said)
                raise Rejected(said)
            if built.crashes:
                raise Incomplete("; ".join(built.crashes))
            if baselines:
                self._compare_with_lean(baselines, package)
            if crossings:
                self._cross(crossings, package, fresh)

    def _compare_with_lean(self, baselines: Sequence[Baseline], package: Package) -> None:
        cases = []
        for baseline in baselines:
            walks = not baseline.whole or len(baseline.states) > self.effort.lean
            most = self.effort.walked if walks else len(baseline.states) + 1
            cases.append(probe.Case(baseline.instance, baseline.live, most, walks))
        with self._piece("Lean"):
            for baseline, observed in zip(
                baselines, ask_lean(self.spec, cases, package), strict=True
            ):
                if observed.sampled:
                    self._note(
                        f"{baseline.title}: Lean was compared on the {len(observed.rows):,} "
                        "states of seeded random walks, with all their successors."
                    )
                with self._piece(baseline.title):
                    self._compare(baseline, observed)

    def _cross(self, crossings: Sequence[crossing.Crossing], package: Package, fresh: bool) -> None:
        names = lean_target.Names(self.spec)
        module = crossing.crossed_module(names)
        theorems = [Theorem(*crossing.crossed_names(it.claim, names), module) for it in crossings]
        checked = package.verify([module], theorems, replay=False, fresh=fresh)
        for given, theorem in zip(crossings, checked.theorems, strict=True):
            if theorem.proved:
                crossed = CrossedTrace(
                    claim=given.claim.name,
                    instance=describe(self.spec, given.instance),
                    shows="reachable" if isinstance(given.claim, ir.Witness) else "violated",
                    steps=len(given.steps),
                )
                self.result["traces"].append(crossed)
        if checked.verdict != "pass":
            said = "\n".join(checked.findings())
            raise_if_limit(said)
            self._find(checked.verdict, f"TLC's traces did not cross over to Lean: {said}")

    @contextmanager
    def _piece(self, subject: str) -> Iterator[None]:
        try:
            yield
        except Rejected as error:
            self._find("fail", f"Lean rejects the generated text: {error}")
        except Disagreement as error:
            self._find("fail", f"{subject}: {error}")
        except SpecError as error:
            self._find("incomplete", f"not compared: {error.problem}")
        except Fault as fault:
            place = f"{fault.location.path.name}:{fault.location.line}"
            self._find("incomplete", f"{subject}: not compared, as {fault.message} ({place})")
        except Stop as stop:
            self._find("incomplete", f"{subject}: CPython {stop}")
        except (Incomplete, ToolFailure) as error:
            raise_if_stopping()
            self._find("incomplete", f"{subject}: {error}")

    def _find(
        self, verdict: Literal["fail", "incomplete"], message: str, trace: TraceData | None = None
    ) -> None:
        finding = Finding(verdict=verdict, message=message)
        if trace is not None:
            finding["trace"] = trace
        self.result["findings"].append(finding)

    def _note(self, text: str) -> None:
        self.result["notes"].append(text)
