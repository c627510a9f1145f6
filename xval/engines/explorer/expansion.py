"""Runs the compiled spec on states, and logs what it finds. Low-level Python.

Threads do this side by side. `translator.native.entries` says how the spec's functions are called.
"""

from typing import cast

from translator.native.lowlevel import WORD, Words, call, rarely, words
from translator.native.runtime.heap import same_words
from xval.engines.explorer.log import (
    END,
    ORBIT,
    log_again,
    log_entry,
    log_mark,
    log_state,
)
from xval.engines.explorer.orbits import make_least
from xval.engines.explorer.watching import make_masks, watch
from xval.engines.explorer.worker import Worker, copy_state, read_row, wait_for_turn

LONGEST_LOG = 1 << 18
"""In words. A longer log is committed at once, so that limits hold within one state."""


def run_each(worker: Worker, functions: Words, label: int, visit: object) -> None:
    k = 0
    while functions[k] and not worker.status:
        call(functions[k], worker, worker.before, worker.after, label, visit)
        k += 1


def log_plain_step(worker: Worker, label: int) -> None:
    """For a machine with no reduction, symmetry or step property."""
    log_successor(worker, label, words(worker.after), worker.written)


def log_successor(worker: Worker, label: int, state: Words, written: Words) -> None:
    if rarely(worker.log.size > LONGEST_LOG):
        call(worker.flush, worker, worker.search, 0, 0, 0)
    worker.steps += 1
    log_state(worker, label, state, written)
    if rarely(worker.misfit):
        log_again(worker, label, state, written)


def log_step(worker: Worker, label: int) -> None:
    after = words(worker.after)
    if worker.reduction:
        call(worker.reduction, worker, after, after, 0, 0)
    before = words(worker.before)
    is_change = not before or not same_words(before, after, worker.width)
    if worker.orbits and is_change:
        copy_state(worker, worker.after, worker.spare)
        after = words(worker.spare)
        make_least(worker, after)
    log_successor(worker, label, after, worker.every)
    properties = worker.rules.step_properties
    if properties[0] and before and is_change:
        run_each(worker, properties, label, log_mark)


def expand_initial(worker: Worker) -> None:
    wait_for_turn(worker)
    worker.before = 0
    call(worker.rules.initial, worker, 0, worker.after, 0, log_step)
    if worker.status:
        worker.log.size = 0


def mark_if_stuck(worker: Worker) -> None:
    """For a state that has no step."""
    end = worker.rules.proper_end
    is_watched = worker.rules.stuck_label and not worker.status
    if is_watched and not (end and call(end, worker, worker.before, 0, 0, 0)):
        log_mark(worker, worker.rules.stuck_label)


def expand_state(worker: Worker, visit: object) -> None:
    rules = worker.rules
    worker.steps = 0
    k = 0
    while rules.actions[k] and not worker.status:
        worker.written = words(rules.outputs[k])
        call(rules.actions[k], worker, worker.before, worker.after, 0, visit)
        k += 1
    if not worker.steps:
        mark_if_stuck(worker)


def expand_batch(worker: Worker) -> None:
    """If the status is set, the log ends with the marks of the state in which that happened."""
    rules = worker.rules
    log = worker.log
    log.size = 0
    worker.before = cast(int, worker.cells)
    is_plain = not (worker.reduction or worker.orbits or rules.step_properties[0])
    make_masks(worker)
    for k in range(worker.count):
        read_row(worker, words(worker.batch.data + k * worker.packing.stride * WORD))
        worker.scratch_used = 0
        if worker.orbits:
            log_entry(worker, ORBIT, make_least(worker, words(worker.before)))
        watch(worker)
        worker.marked = log.size
        if rules.constraint and not call(rules.constraint, worker, worker.before, 0, 0, 0):
            log_mark(worker, rules.outside_label)
        else:
            expand_state(worker, log_plain_step if is_plain else log_step)
        if worker.status:
            log.size = worker.marked
            return
        log_entry(worker, END, 0)
