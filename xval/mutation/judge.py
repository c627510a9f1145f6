"""Whether a spec's claims notice the difference between it and a mutant."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Literal, TypeAlias

from translator import ir
from translator.immutable import immutable
from translator.ir.instances import describe
from translator.ir.transforms import restrict
from xval.checks.assumptions import require_assumptions
from xval.checks.scenarios import play
from xval.engines import search
from xval.engines.graph.findings import Survey
from xval.engines.graph.labelled import fingerprint
from xval.engines.selection import claims_for, is_existential, is_restricted, why_not_here
from xval.system.errors import Incomplete, UsageError
from xval.system.limits import Limits

Fate: TypeAlias = Literal["caught", "survived", "unchanged", "limit", "invalid"]

# Many mutants are infinite, so each search may only be so many times the original's.
GROWTH = 10
FEWEST_STATES = 2_000
FEWEST_SECONDS = 15


@immutable()
class Judgement:
    """`detail` says what caught the mutant, or why nothing did."""

    fate: Fate
    detail: str


@immutable()
class Trial:
    """One search, and how it went for the original. It holds no value of any loaded spec."""

    instance: int
    restricted_claim: str | None
    limits: Limits
    size: tuple[int, int] = (0, 0)


@immutable()
class Yardstick:
    """The searches, cheapest first, and all that the original reaches in some of them."""

    trials: tuple[Trial, ...]
    reached: frozenset[str]


def measure(spec: ir.Spec, limits: Limits) -> Yardstick:
    """Raises unless the spec passes, since a claim that fails anyway would catch every mutant."""

    def refuse(cause: str) -> UsageError:
        return UsageError(f"{spec.location}: mutate needs a spec that passes, but {cause}")

    trials, reached, slowest = [], set(), 0.0
    for trial in _trials(spec, limits):
        require_assumptions(spec, spec.instances[trial.instance])
        started = time.monotonic()
        survey = _search(spec, trial)
        slowest = max(slowest, time.monotonic() - started)
        if breach := _breach(spec, trial, survey):
            raise refuse(breach)
        if survey.stopped:
            raise Incomplete(f"{spec.location}: {_where(spec, trial)}, it {survey.stopped}")
        trials.append(replace(trial, size=(survey.states, survey.transitions)))
        reached |= _reached(trial, survey)
    if not trials:
        raise UsageError(f"{spec.location}: mutate needs an instance that is not deep")
    if failure := _failed_scenario(spec):
        raise refuse(failure)
    # One time limit serves all, as any search may be the one that has to compile.
    seconds = min(limits.seconds, max(round(GROWTH * slowest), FEWEST_SECONDS))

    def tighten(trial: Trial) -> Trial:
        states = min(limits.states, max(GROWTH * trial.size[0], FEWEST_STATES))
        return replace(trial, limits=replace(limits, states=states, seconds=seconds))

    return Yardstick(
        tuple(map(tighten, sorted(trials, key=lambda it: it.size))), frozenset(reached)
    )


def judge(mutant: ir.Spec, original: ir.Spec, yardstick: Yardstick) -> Judgement:
    if failure := _failed_scenario(mutant):
        return Judgement("caught", failure)
    missing, stops, differences = set(yardstick.reached), [], []
    for trial in yardstick.trials:
        survey = _search(mutant, trial)
        if breach := _breach(mutant, trial, survey):
            return Judgement("caught", breach)
        missing -= _reached(trial, survey)
        if survey.stopped:
            stops.append(f"{_where(mutant, trial)}, it {survey.stopped}")
        elif (survey.states, survey.transitions) != trial.size:
            differences.append(
                f"{_where(mutant, trial)}, it has {survey.states:,} states and "
                f"{survey.transitions:,} transitions, not {trial.size[0]:,} and {trial.size[1]:,}"
            )
    if stops:
        return Judgement("limit", stops[0])
    if missing:
        return Judgement("caught", min(missing))
    if differences:
        return Judgement("survived", differences[0])
    return _compare_graphs(mutant, original, yardstick)


def _compare_graphs(mutant: ir.Spec, original: ir.Spec, yardstick: Yardstick) -> Judgement:
    for trial in yardstick.trials:
        if trial.restricted_claim is None:
            ours, theirs = _fingerprint(mutant, trial), _remembered_fingerprint(original, trial)
            if ours is None or theirs is None:
                return Judgement("limit", f"{_where(mutant, trial)}, the graphs were not compared")
            if ours != theirs:
                detail = f"{_where(mutant, trial)}, it has another graph of the same size"
                return Judgement("survived", detail)
    return Judgement("unchanged", "the same states and steps on every instance")


def _trials(spec: ir.Spec, limits: Limits) -> Iterator[Trial]:
    for position, instance in enumerate(spec.instances):
        if not instance.deep:
            yield Trial(position, None, limits)
            for claim in filter(is_restricted, spec.claims):
                if not why_not_here(spec, instance, claim):
                    yield Trial(position, claim.name, limits)


def _search(spec: ir.Spec, trial: Trial) -> Survey:
    instance, limits = spec.instances[trial.instance], trial.limits
    if trial.restricted_claim is None:
        claims = claims_for(spec, instance)
        return search.survey(spec, instance, claims, engine="explorer", limits=limits, threads=1)
    claim = spec.claim(trial.restricted_claim)
    assert isinstance(claim, ir.Invariant)
    unreduced = replace(instance, reduce=False)
    return search.survey(
        restrict(spec, claim), unreduced, [claim.name], engine="explorer", limits=limits, threads=1
    )


def _where(spec: ir.Spec, trial: Trial) -> str:
    runs = f" in the runs of {trial.restricted_claim}" if trial.restricted_claim else ""
    return f"on {describe(spec, spec.instances[trial.instance])}{runs}"


def _failed_scenario(spec: ir.Spec) -> str | None:
    scenarios = (it for it in spec.claims if isinstance(it, ir.Scenario))
    return next((f"{it.name} fails" for it in scenarios if play(spec, it)), None)


def _breach(spec: ir.Spec, trial: Trial, survey: Survey) -> str | None:
    where = _where(spec, replace(trial, restricted_claim=None))
    for name in survey.traces:
        if not is_existential(spec.claim(name)):
            return f"{name} fails {where}"
    if survey.fault:
        return f"the spec raises an exception {where}"
    if survey.complete and not survey.initial_states and trial.restricted_claim is None:
        return f"there is no initial state {where}"
    return None


def _reached(trial: Trial, survey: Survey) -> set[str]:
    """Each in the words that tell of its loss."""
    if trial.restricted_claim is not None:
        return set()
    return {
        *(f"{name} is shown on no instance" for name in survey.traces),
        *(f"{name} is never taken" for name in survey.fired),
        *(f"the premise of {name} is never reached" for name in survey.premises_reached),
    }


def _fingerprint(spec: ir.Spec, trial: Trial) -> str | None:
    instance = spec.instances[trial.instance]
    whole = search.labelled_graph(spec, instance, engine="explorer", limits=trial.limits, threads=1)
    if not whole.survey.complete:
        return None
    return fingerprint(spec, whole.states, range(whole.survey.initial_states), whole.transitions)


_remembered_fingerprint = lru_cache(maxsize=256)(_fingerprint)
