"""Running a project's jobs, several at once."""

import functools
import importlib
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from translator import ir
from translator.errors import SpecError
from translator.ir.instances import suggestion
from xval.checks.assumptions import require_assumptions
from xval.checks.context import Context, Tlc
from xval.pipeline.jobs import QUICK, Job, Jobs, Options
from xval.pipeline.plan import JobResults, Plan, outline
from xval.pipeline.report import assemble
from xval.project import audit, cache
from xval.project.project import SNAPSHOT, Project
from xval.project.snapshot import read_snapshot
from xval.project.upstream import require_claims, require_specs
from xval.reports.progress import Progress
from xval.reports.results import Commit, Finding, Report, Work
from xval.system import git, processes
from xval.system.errors import Incomplete, UsageError
from xval.system.limits import Limits

_PACKAGES_OF_JOBS = (
    "xval.compare.lean",
    "xval.cross",
    "xval.engines.lean",
    "xval.engines.tlc",
    "xval.engines.explorer.driver",
)


def run_project(project: Project, options: Options, progress: Progress) -> Report:
    started, date = time.monotonic(), datetime.now(UTC).isoformat(timespec="seconds")
    snapshot = read_snapshot(project)
    sources = audit.hash_sources(project)
    specs = project.load_specs(options.paths)
    all_specs = functools.cache(project.load_specs) if options.paths else lambda: specs
    _require_checkable(project, specs, options)
    upstream = snapshot.upstream if snapshot else None
    if upstream:
        claims = {spec.key: [claim.name for claim in spec.all_claims] for spec in specs}
        require_claims(upstream, claims)
        if project.settings.upstream and not options.paths:
            require_specs(upstream, claims)
    upstream_hashes, _ = audit.compare_upstream(upstream, None)
    context = Context(project, Tlc(project), on_failure=progress.failed)
    jobs = Jobs(context, options, snapshot, sources, all_specs).for_specs(specs)
    if not jobs:
        raise UsageError("the setting lean is false, so the lean stage has nothing to run")
    compares = snapshot is not None and not options.record and "hashes" in options.stages
    plan = Plan(
        stages=list(options.stages),
        jobs={job.name: job.stage for job in jobs},
        deep=options.deep,
        lean=project.settings.lean,
        specs=[outline(project, spec, options.deep) for spec in specs],
        sources=sources,
        recorded=snapshot.results if snapshot and compares else None,
        upstream=upstream_hashes,
        upstream_summary=audit.summary_of(upstream, upstream_hashes) if upstream else None,
        xval=cache.xval_identity(),
    )
    commit = _commit(project, sources, specs)
    results = _execute(_share(jobs, *options.shard or (1, 1)), options.fresh, progress, project)
    report = assemble(plan, results, time.monotonic() - started, date, commit)
    if options.shard:
        index, count = options.shard
        report["shard"] = {"index": index, "count": count, "plan": plan, "results": results}
    return report


def _commit(project: Project, sources: Iterable[str], specs: Sequence[ir.Spec]) -> Commit | None:
    imported = (project.relative(path) for spec in specs for path in spec.sources)
    files = {"pyproject.toml", SNAPSHOT, *sources, *imported}
    found = git.status(project.root, sorted(files))
    return found and Commit(hash=found[0], modified=found[1])


def _require_checkable(project: Project, specs: Sequence[ir.Spec], options: Options) -> None:
    keys = [spec.key for spec in specs]
    if twice := [key for key in keys if keys.count(key) > 1]:
        raise UsageError(f"two of the specs are in files named {twice[0]}.py; run them apart")
    for name in () if options.paths else project.settings.set_aside:
        if name not in keys:
            raise UsageError(f"set-aside names {name}, which is no spec. {suggestion(name, keys)}")
    for spec in specs:
        if all(instance.deep for instance in spec.instances):
            advice = "List some in the class body, as in: instances = [instance(nodes=2)]"
            if spec.simulated:
                advice = "Random runs check nothing in full. Add a small one without simulate=True."
            raise SpecError(spec.location, f"{spec.name} has no instance to check", advice)
        scenarios = (it.instance for it in spec.claims if isinstance(it, ir.Scenario))
        for instance in dict.fromkeys([*spec.instances, *spec.simulated, *scenarios]):
            require_assumptions(spec, replace(instance, reduce=False))


def _share(jobs: Sequence[Job], index: int, count: int) -> list[Job]:
    """This shard's jobs, longest first. Each job goes to the shard that has the least so far."""
    loads = [0.0] * min(count, len(jobs))
    mine = []
    for job in sorted(jobs, key=lambda it: -it.weight):
        lightest = loads.index(min(loads))
        loads[lightest] += job.weight
        if lightest == index - 1:
            mine.append(job)
    return mine


def jobs_at_once(limits: Limits) -> int:
    """One for each core, as long as the machine has about the memory that each may take."""
    import psutil

    fitting = round(psutil.virtual_memory().total / (limits.memory_mb << 20))
    return max(1, min(processes.cores(), fitting))


def _execute(jobs: Sequence[Job], fresh: bool, progress: Progress, project: Project) -> JobResults:
    results: JobResults = {}

    def perform(job: Job) -> Any:
        work = functools.partial(_finishing, job.work)
        with progress.running(job.name):
            return cache.compute(job.inputs, work) if job.inputs else work()

    def finish(job: Job, result: Any) -> None:
        results[job.name] = result
        progress.finished(job.stage, job.name, result)

    def sum_up_if_last(job: Job) -> None:
        bounded = [results.get(it.name) for it in jobs if it.stage == "tlc"]
        if job.stage == "tlc" and all(bounded) and any(it.stage == "lean" for it in waiting()):
            passed = sum(result["verdict"] == "pass" for result in filter(None, bounded))
            progress.say(f"Bounded checks: {passed} of {len(bounded)} jobs passed. Lean is next.")

    def waiting() -> list[Job]:
        return [job for job in jobs if job.name not in results]

    with progress.shown(len(jobs)):
        for job in jobs:
            if job.weight == QUICK:
                finish(job, perform(job))
            elif job.inputs and not fresh and (stored := cache.recall(job.inputs)):
                finish(job, stored)
        remaining = waiting()
        if not remaining:
            return results
        # Threads that import a package and one of its modules at once can see it half made.
        for name in _PACKAGES_OF_JOBS:
            importlib.import_module(name)
        with ThreadPoolExecutor(jobs_at_once(project.settings.limits)) as pool:
            try:
                # Bounded results take seconds and Lean minutes, so a bug is heard of first.
                ordered = sorted(remaining, key=lambda job: job.stage != "tlc")
                futures = {pool.submit(perform, job): job for job in ordered}
                for future in as_completed(futures):
                    finish(futures[future], future.result())
                    sum_up_if_last(futures[future])
            except BaseException:
                pool.shutdown(wait=False, cancel_futures=True)
                processes.stop_all()
                progress.broken_off()
                raise
    return results


def _finishing(work: Callable[[], Work]) -> Work:
    """A job that cannot finish does not take the others' results with it."""
    try:
        return work()
    except (Incomplete, OSError, MemoryError) as error:
        processes.raise_if_stopping()
        message = str(error) or "out of memory"
        return Work(verdict="incomplete", findings=[Finding(verdict="incomplete", message=message)])
