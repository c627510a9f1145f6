"""Mutation testing of a spec's claims: change its steps a little, and see whether any notices."""

from collections.abc import Callable
from contextlib import closing
from typing import TypedDict, get_args

from translator import ir
from translator.ir.instances import describe
from xval.mutation.judge import Fate, measure
from xval.mutation.mutants import mutants_of
from xval.mutation.step_code import SUFFIX
from xval.mutation.workers import judge_all
from xval.project.project import Project
from xval.reports.results import Verdict
from xval.system.errors import Incomplete


class MutantResult(TypedDict):
    file: str
    line: int
    function: str
    change: str
    fate: Fate
    detail: str


class MutationResult(TypedDict):
    spec: str
    verdict: Verdict
    instances: list[str]
    counts: dict[Fate, int]
    mutants: list[MutantResult]


def mutate(
    spec: ir.Spec, project: Project, jobs: int, on_progress: Callable[[int, int], None]
) -> MutationResult:
    """`on_progress` gets the number of mutants judged so far, and of all."""
    yardstick = measure(spec, project.settings.limits)
    unmutated, mutants = mutants_of(spec)
    variants = [unmutated, *(it.texts for it in mutants)]
    results: list[MutantResult] = []
    with closing(judge_all(spec, variants, yardstick, jobs)) as judgements:
        # If copying the helpers had itself changed the spec, every verdict would be about that.
        if (control := next(judgements)).fate != "unchanged":
            raise Incomplete(
                f"{spec.location}: a copy of the spec with no mutation is not the same machine: "
                f"{control.detail}"
            )
        for mutant, judgement in zip(mutants, judgements, strict=True):
            result = MutantResult(
                file=project.relative(mutant.location.path),
                line=mutant.location.line,
                function=mutant.function,
                change=mutant.change,
                fate=judgement.fate,
                detail=judgement.detail.replace(SUFFIX, ""),
            )
            results.append(result)
            on_progress(len(results), len(mutants))
    counts = {fate: sum(it["fate"] == fate for it in results) for fate in get_args(Fate)}
    undecided = counts["limit"] or not counts["caught"]
    return MutationResult(
        spec=spec.key,
        verdict="fail" if counts["survived"] else "incomplete" if undecided else "pass",
        instances=[describe(spec, it) for it in spec.instances if not it.deep],
        counts=counts,
        mutants=results,
    )
