"""Runs the compiled spec on states, and logs what it finds. Low-level Python.

Threads do this side by side. `translator.native.entries` says how the spec's functions are called.
"""

from typing import cast

from translator.native.lowlevel import WORD, Words, call, load_acquire, rarely, words
from translator.native.runtime.changes import LAST, Change, apply_changes, next_change
from translator.native.runtime.heap import SERIAL, same_words
from xval.engines.explorer.log import (
    ORBIT,
    begin_step,
    end_step,
    entry_words,
    log_mark,
    log_state,
    stamp_for,
)
from xval.engines.explorer.orbits import make_least
from xval.engines.explorer.packing import field_at, fits, put_number
from xval.engines.explorer.sifting import sift_log
from xval.engines.explorer.watching import make_masks, watch
from xval.engines.explorer.worker import Worker, copy_state, read_row, wait_for_turn

LONGEST_LOG = 1 << 18
"""In words. A longer log is committed at once, so that limits hold within one state."""


def run_each(worker: Worker, functions: Words, label: int, visit: object) -> None:
    k = 0
    while functions[k] and not worker.status:
        call(functions[k], worker, worker.before, worker.after, label, visit)
        k += 1


def offer_steps(worker: Worker, labels: int, visit: object) -> None:
    if not worker.status:
        call(worker.rules.steps[0], worker, worker.before, 0, labels, visit)


def fill_after(worker: Worker, changes: int) -> None:
    if worker.before:
        copy_state(worker, worker.before, worker.after)
    apply_changes(worker, changes, words(worker.after))


def log_plain_step(worker: Worker, label: int, changes: int) -> None:
    """The short way to log a step, if every table whose items change is spread.

    It gives up if the log is full, at a value that has no serial number yet, and at a narrow field.
    A whole spread table comes to the cell before its items, which has no bits, so it gives up too.
    """
    if rarely((worker.log.size + entry_words(worker)) * WORD > worker.log.capacity):
        log_step(worker, label, changes)
        return
    fields = worker.packing.fields
    firsts = worker.firsts
    row = begin_step(worker)
    total = worker.hash
    change = cast(Change, changes)
    while change.variable != LAST:
        field = field_at(fields, firsts[change.variable] + change.item)
        number = change.value
        if field.pool and number:
            number = load_acquire(number + SERIAL * WORD)
            if rarely(number <= 0):
                log_step(worker, label, changes)
                return
        if rarely(not fits(field, number)):
            log_step(worker, label, changes)
            return
        total += put_number(field, row, number)
        change = next_change(change)
    end_step(worker, label, row, total)


def log_step(worker: Worker, label: int, changes: int) -> None:
    if rarely(worker.log.size > LONGEST_LOG):
        call(worker.flush, worker, worker.search, 0, 0, 0)
    fill_after(worker, changes)
    log_after(worker, label)


def log_after(worker: Worker, label: int) -> None:
    after = words(worker.after)
    if worker.reduction:
        call(worker.reduction, worker, after, after, 0, 0)
    before = words(worker.before)
    is_change = not before or not same_words(before, after, worker.width)
    if worker.orbits and is_change:
        copy_state(worker, worker.after, worker.spare)
        after = words(worker.spare)
        make_least(worker, after)
    log_state(worker, label, after)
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


def expand_batch(worker: Worker) -> None:
    """If the status is set, the log ends with the marks of the state in which that happened."""
    rules = worker.rules
    log = worker.log
    log.size = 0
    worker.before = cast(int, worker.cells)
    visit = log_plain_step if rules.are_spread and not worker.reduction else log_step
    make_masks(worker)
    worker.done = 0
    while worker.done < worker.count:
        read_row(worker, words(worker.batch.data + worker.done * worker.packing.stride * WORD))
        worker.scratch_used = 0
        worker.stamp = stamp_for(worker.done, 1)
        if worker.orbits:
            worker.stamp = stamp_for(worker.done, make_least(worker, words(worker.before)))
            log_mark(worker, ORBIT)
        watch(worker)
        worker.marked = log.size
        if rules.constraint and not call(rules.constraint, worker, worker.before, 0, 0, 0):
            log_mark(worker, rules.outside_label)
        else:
            offer_steps(worker, rules.labels, visit)
            if log.size == worker.marked:
                mark_if_stuck(worker)
        if worker.status:
            log.size = worker.marked
            break
        worker.done += 1
    sift_log(worker)
