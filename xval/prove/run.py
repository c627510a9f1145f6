"""Proving several specs, some at once."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from translator import ir
from translator.immutable import immutable
from xval.project.project import Project
from xval.prove.attempt import prove_spec
from xval.prove.results import PROVE_FORMAT, ProveReport, SpecOutcome
from xval.prove.saving import LooseFolder, turn_lean_on
from xval.reports.progress import Progress
from xval.reports.results import worst
from xval.system import processes


@immutable()
class ProofRequest:
    project: Project
    spec: ir.Spec
    claims: Sequence[str]


def prove_all(
    requests: Sequence[ProofRequest], at_once: int, progress: Progress, *, fresh: bool
) -> ProveReport:
    started = time.monotonic()

    def prove(request: ProofRequest) -> SpecOutcome:
        return prove_spec(request.project, request.spec, request.claims, progress, fresh=fresh)

    with progress.shown(1), ThreadPoolExecutor(at_once) as pool:
        try:
            outcomes = list(pool.map(prove, requests))
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            processes.stop_all()
            raise
    saved_in = {
        it.project: None for it, done in zip(requests, outcomes, strict=True) if done["wrote"]
    }
    return ProveReport(
        format=PROVE_FORMAT,
        verdict=worst(it["verdict"] for it in outcomes),
        specs=outcomes,
        notes=[note for project in saved_in for note in _after_saving(project)],
        seconds=round(time.monotonic() - started, 2),
    )


def _after_saving(project: Project) -> list[str]:
    if isinstance(project, LooseFolder):
        return [
            f"{project.root} is not the specs folder of a project, so `xval run` does not check "
            "what was saved there. `xval init` makes a project."
        ]
    notes = ["Next: `xval snapshot`. From then on `xval run` checks the saved proofs."]
    if not project.settings.lean:
        turn_lean_on(project)
        notes.insert(0, "wrote pyproject.toml (lean = true)")
    return notes
