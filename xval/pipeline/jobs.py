"""The jobs of a run. None depends on another, and each is cached by itself."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from translator import ir, lean
from translator.immutable import immutable
from translator.ir.instances import describe, suggestion
from xval.checks.context import Context
from xval.checks.existence import check_existence
from xval.checks.instance import check_instance
from xval.checks.scenarios import check_scenarios
from xval.compare.tasks import comparison_task, module_task
from xval.engines.selection import instance_claims, is_existential
from xval.pipeline.hashes import HashesResult, file_findings
from xval.pipeline.plan import HASHES, UPSTREAM, instances_of, job_name, sampling_of, simulated_of
from xval.pipeline.upstream import UpstreamJob
from xval.project import audit, cache
from xval.project.checkout import Checkout
from xval.project.project import Project
from xval.project.snapshot import Snapshot
from xval.project.strays import modules_to_check
from xval.proofs import found, judge
from xval.reports.results import Finding, Stage, Work, worst

QUICK = 0
"""The weight of a job that starts no tool."""
MANY_STATES = 20_000


@immutable()
class Job:
    """`inputs` gives all that the result depends on; without it the job always runs."""

    name: str
    stage: Stage
    work: Callable[[], Any]
    inputs: cache.Inputs | None = None
    weight: float = QUICK
    """A rough cost, to start long jobs first and to balance shards."""


@immutable()
class Options:
    """With `record`, the run is for a new snapshot, and is not compared with the old one."""

    stages: Sequence[Stage]
    paths: Sequence[Path] = ()
    deep: bool = False
    fresh: bool = False
    record: bool = False
    shard: tuple[int, int] | None = None


@dataclass
class Jobs:
    context: Context
    options: Options
    snapshot: Snapshot | None
    sources: dict[str, str]
    all_specs: Callable[[], Sequence[ir.Spec]]
    _checkout: Checkout | None = field(init=False)

    def __post_init__(self) -> None:
        self._checkout = audit.upstream_checkout(self.project, self.snapshot)

    @property
    def project(self) -> Project:
        return self.context.project

    def for_specs(self, specs: Sequence[ir.Spec]) -> list[Job]:
        jobs = [Job(HASHES, "hashes", self._hashes)]
        for spec in specs:
            jobs += self._of_spec(spec)
        jobs += self._of_models(specs)
        if self.project.settings.lean and not self.options.paths:
            jobs.append(Job("Lean sources", "lean", partial(self._strays, specs)))
        if self._checkout:
            by_name = {spec.key: spec for spec in specs}
            fresh, deep = self.options.fresh, self.options.deep
            upstream = UpstreamJob(self.project, self._checkout, by_name, fresh, deep)
            jobs.append(Job(UPSTREAM, "lean", upstream.run, weight=300))
        return [job for job in jobs if job.stage in self.options.stages]

    def _of_spec(self, spec: ir.Spec) -> Iterator[Job]:
        project, options, context = self.project, self.options, self.context
        settings = project.settings
        identity = cache.spec_identity(project, spec)
        instances = instances_of(spec, options.deep)

        def job(
            part: str, stage: Stage, work: Callable[[], Any], weight: float, *extra: object
        ) -> Job:
            def inputs() -> list[object]:
                tools = [*cache.tlc_identity(project)] if stage != "lean" else []
                tools += cache.lean_identity() if stage != "tlc" and settings.lean else []
                return [part, identity, settings.limits, settings.specs, *extra, *tools]

            return Job(job_name(spec.key, part), stage, work, inputs, weight)

        names = [it.name for it in instance_claims(spec) if not is_existential(it)]
        work: Callable[[], Work]
        for position, instance in enumerate(instances):
            work = partial(check_instance, spec, instance, names, context)
            name = describe(spec, instance)
            # With no count recorded: specs tend to list their instances from small to large.
            size = self._recorded_size(spec, name, default=position / len(instances))
            yield job(name, "tlc", work, 100 if instance.deep else 2 + 20 * size)
        for instance in simulated_of(spec, options.deep):
            from xval.checks.sampling import sample_for_run

            work = partial(sample_for_run, spec, instance, names, context)
            yield job(sampling_of(describe(spec, instance)), "tlc", work, 5)
        if any(map(is_existential, spec.claims)):
            work = partial(check_existence, spec, instances, context)
            yield job("existence", "tlc", work, 8, options.deep)
        if any(isinstance(claim, ir.Scenario) for claim in spec.claims):
            yield job("scenarios", "tlc", partial(check_scenarios, spec, context), 2)
        found_claims = found.found_claims(project, spec)
        is_set_aside = spec.key in settings.set_aside
        if settings.lean:
            own = judge.own_files(project, spec) | found.found_files(project, spec)
            work = partial(found.check_saved, project, spec, own, found_claims, fresh=options.fresh)
            inputs = (own, found_claims, is_set_aside, settings.accept_kernel)
            yield job("lean", "lean", work, 40 + 20 * len(own), *inputs)
        elif marked := [
            it for it in spec.claims if it.name in found_claims or (it.proved and not is_set_aside)
        ]:
            message = f"{marked[0].name} is marked as proved, but the setting lean is false"
            finding = context.finding("fail", message, marked[0].location)
            yield Job(
                job_name(spec.key, "lean"), "lean", lambda: Work(verdict="fail", findings=[finding])
            )
        yield job("cross", "cross", partial(self._cross, spec), 30, settings.lean, options.deep)

    def _of_models(self, specs: Sequence[ir.Spec]) -> Iterator[Job]:
        project, options = self.project, self.options
        for module in [] if options.paths else modules_to_check(project):
            task = module_task(module, self.context)
            yield Job(project.relative(module), "tlc", task.work, task.inputs, weight=10)
        for comparison in project.comparisons():
            if spec := next((it for it in specs if it.key == comparison.spec), None):
                task = comparison_task(spec, comparison, self.context, fresh=options.fresh)
                name = job_name(spec.key, project.relative(comparison.path))
                yield Job(name, "cross", task.work, task.inputs, weight=10)
            elif not options.paths:
                advice = suggestion(comparison.spec, (spec.key for spec in specs))
                raise comparison.mistake(f"there is no spec {comparison.spec}. {advice}")

    def _recorded_size(self, spec: ir.Spec, instance: str, default: float) -> float:
        """From 0 to 1, by the instance's states in the snapshot."""
        recorded = self.snapshot.results.get(spec.key) if self.snapshot else None
        if recorded and (facts := recorded["instances"].get(instance)):
            return min(max(facts["states"], 0), MANY_STATES) / MANY_STATES
        return default

    def _cross(self, spec: ir.Spec) -> Work:
        from xval.cross import cross_validate

        return cross_validate(
            spec,
            runner=self.context.tlc.runner(),
            limits=self.project.settings.limits,
            lean=self.project.settings.lean,
            deep=self.options.deep,
            fresh=self.options.fresh,
        )

    def _hashes(self) -> HashesResult:
        project = self.project
        differences = audit.compare_sources(project, self.sources, self.snapshot)
        compared = [] if self.options.record else list(differences)
        findings = file_findings(project, self.all_specs(), compared, fresh=self.options.fresh)
        upstream = self.snapshot.upstream if self.snapshot else None
        hashes, problems = audit.compare_upstream(upstream, self._checkout)
        findings += problems
        verdict = worst(it["verdict"] for it in findings)
        return HashesResult(verdict=verdict, findings=findings, upstream=hashes)

    def _strays(self, specs: Sequence[ir.Spec]) -> Work:
        project = self.project
        folders = [project.lean / lean.module_of(spec) for spec in specs]
        message = "nothing builds or audits this file; move it into the folder of its spec"
        findings = [
            Finding(verdict="fail", message=message, file=project.relative(path))
            for path in judge.written_by_hand(project, project.lean)
            if not any(map(path.is_relative_to, folders))
        ]
        return Work(verdict="fail" if findings else "pass", findings=findings)
