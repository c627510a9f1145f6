"""Lean takes minutes, so the bounded checks are heard of first."""

import threading

from xval.pipeline import run
from xval.pipeline.jobs import Job
from xval.project.project import Project
from xval.project.settings import Settings
from xval.reports.progress import Progress
from xval.reports.results import Work


def test_bounded_jobs_go_first_and_are_summed_up_before_lean_ends(tmp_path, monkeypatch):
    monkeypatch.setattr(run, "jobs_at_once", lambda limits: 1)
    progress, events, said = Progress(err=False), [], threading.Event()
    monkeypatch.setattr(progress, "say", lambda text: (events.append(text), said.set()))

    def job(name, stage, verdict, weight):
        def work():
            assert stage == "tlc" or said.wait(60)
            events.append(name)
            return Work(verdict=verdict, findings=[])

        return Job(name, stage, work, weight=weight)

    jobs = [
        job("proofs", "lean", "pass", 99),
        job("a", "tlc", "pass", 2),
        job("b", "tlc", "fail", 1),
    ]
    run._execute(jobs, True, progress, Project(tmp_path, Settings()))
    assert events == ["a", "b", "Bounded checks: 1 of 2 jobs passed. Lean is next.", "proofs"]
