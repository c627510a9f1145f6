"""Random runs, which store no state. Low-level Python."""

from typing import cast

from translator.native.lowlevel import Words, call, words
from translator.native.runtime.changes import OWN_LABELS, SKIP
from translator.native.runtime.heap import mix, same_words
from translator.native.runtime.memory import Vector, push
from xval.engines.explorer.expansion import fill_after, mark_if_stuck, offer_steps, run_each
from xval.engines.explorer.log import log_mark
from xval.engines.explorer.store import NONE
from xval.engines.explorer.visits import random_below
from xval.engines.explorer.worker import Worker, copy_state, new_state, read_state

WEIGHT_BITS = 8
"""In each run, an action's weight is a power of two below 2 to this power."""


class Runs:
    """Run k depends on `seed` and k alone. Each array has a word for each action.

    `start` and `path` are the initial state and the labels of the latest run.
    """

    seed: int
    depth: int
    actions: int
    weights: Words
    left: Words
    taken: Words
    labels: Words
    start: int
    path: Vector


def keep_one_step(worker: Worker, label: int, changes: int) -> None:
    """Leaves in `after` and `label` one of the steps offered so far, each as likely as any."""
    worker.count += 1
    if worker.count == 1 or not random_below(worker, worker.count):
        fill_after(worker, changes)
        worker.label = label


def choose_step(worker: Worker, runs: Runs) -> bool:
    """Draw actions by their weights until one is enabled."""
    total = 0
    for action in range(runs.actions):
        runs.left[action] = runs.weights[action]
        total += runs.weights[action]
    while total and not worker.status:
        point = random_below(worker, total)
        chosen = 0
        while point >= runs.left[chosen]:
            point -= runs.left[chosen]
            chosen += 1
        worker.count = 0
        runs.labels[chosen] = OWN_LABELS
        offer_steps(worker, cast(int, runs.labels), keep_one_step)
        runs.labels[chosen] = SKIP
        if worker.count:
            runs.taken[chosen] += 1
            return True
        total -= runs.left[chosen]
        runs.left[chosen] = 0
    return False


def take_step(worker: Worker, runs: Runs) -> None:
    push(worker, runs.path, worker.label)
    if worker.reduction:
        call(worker.reduction, worker, worker.after, worker.after, 0, 0)
    if not same_words(words(worker.after), words(worker.before), worker.width):
        run_each(worker, worker.rules.step_properties, worker.label, log_mark)
        copy_state(worker, worker.after, worker.before)
        run_each(worker, worker.rules.watchers, 0, log_mark)


def run_once(worker: Worker, runs: Runs, number: int) -> None:
    """It ends early at a mark, which stays in the log, or when the status is set."""
    rules = worker.rules
    worker.random = mix(mix(mix(0, runs.seed), number), number)
    for action in range(runs.actions):
        runs.weights[action] = 1 << random_below(worker, WEIGHT_BITS)
    runs.start = random_below(worker, worker.store.count)
    runs.path.size = 0
    read_state(worker, runs.start, words(worker.before))
    run_each(worker, worker.rules.watchers, 0, log_mark)
    while runs.path.size < runs.depth and not worker.log.size and not worker.status:
        if rules.constraint and not call(rules.constraint, worker, worker.before, 0, 0, 0):
            return
        if not choose_step(worker, runs):
            mark_if_stuck(worker)
            return
        if not worker.status:
            take_step(worker, runs)


def run_many(worker: Worker, runs: Runs, first: int, end: int) -> int:
    """Gives the number of the first run that ended early, or NONE."""
    worker.before = new_state(worker)
    worker.log.size = 0
    for number in range(first, end):
        run_once(worker, runs, number)
        if worker.log.size or worker.status:
            return number
    return NONE
