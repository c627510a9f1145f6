"""The breadth-first search. Low-level Python.

Workers expand batches of states side by side, and take turns to commit their logs and draw the
next batch. Turns go round in a fixed order, so states get the numbers that one thread would give.
"""

from translator.native.lowlevel import WORD, Bytes, Words, rarely, release_lock, words
from translator.native.runtime.heap import items
from translator.native.runtime.memory import (
    EXHAUSTED,
    FAULT,
    HALTED,
    Vector,
    fail,
    new_vector,
    push_int,
)
from xval.engines.explorer.expansion import expand_batch, expand_initial
from xval.engines.explorer.log import END, MARK, ORBIT, add_logged, entry_words
from xval.engines.explorer.pools import serial_in
from xval.engines.explorer.store import NONE, Store, expect_row, expect_slot
from xval.engines.explorer.worker import Worker, fill_batch, retire, wait_for_turn
from xval.system.limits import MOST_STATES

FINISHED = 10
TOO_MANY_STATES = 11
PAUSED = 12
"""Outcomes, beside the statuses of a worker."""

BATCH_STEPS = 512
"""About how many steps a batch logs: few enough to stay in the processor's cache."""
SMALLEST_SHARED_BATCH = 64
AHEAD = 16
"""A step's row is fetched from memory this many steps early, and its slot as many before that."""


class Search:
    """`sightings` has a state, a label and a target for each name; its label is NONE at first.

    States from `expanded` up to `drawn` are with the workers. None past `horizon` is expanded.
    The search pauses after a state in which a name that `is_notable` is first seen.
    `orbit` is how many states the current one stands for, `unstored` how many others all those
    expanded do, and `tallies` how often each name was seen, counted as all of them would have.
    """

    outcome: int
    initial: int
    expanded: int
    drawn: int
    transitions: int
    outside: int
    orbit: int
    unstored: int
    tallies: Words
    state_limit: int
    horizon: int
    store: Store
    labels: Vector
    sightings: Words
    is_fair: Bytes
    is_notable: Bytes
    has_news: int
    keep: int
    edge_start: Vector
    edge_target: Vector
    edge_label: Vector
    mark_start: Vector
    mark_label: Vector


def open_search(worker: Worker, search: Search) -> None:
    search.edge_start = new_vector(worker, WORD)
    search.edge_target = new_vector(worker, WORD)
    search.edge_label = new_vector(worker, WORD)
    search.mark_start = new_vector(worker, WORD)
    search.mark_label = new_vector(worker, WORD)
    search.orbit = 1
    end_row(worker, search)


def end_row(worker: Worker, search: Search) -> None:
    push_int(worker, search.edge_start, search.edge_target.size)
    push_int(worker, search.mark_start, search.mark_label.size)


def commit_initial(worker: Worker, search: Search) -> None:
    entry = worker.log.data
    end = entry + worker.log.size * WORD
    while entry < end and not search.outcome:
        add_logged(worker, entry, NONE, 0)
        entry += entry_words(worker) * WORD
        is_full = search.store.count > search.state_limit
        search.outcome = TOO_MANY_STATES if is_full else worker.status
    worker.log.size = 0


def start_search(worker: Worker, search: Search) -> None:
    """If the initial step raises, `initial` stays 0."""
    expand_initial(worker)
    commit_initial(worker, search)
    search.outcome = search.outcome if search.outcome else worker.status
    if search.outcome != FAULT:
        search.initial = search.store.count


def sight(worker: Worker, search: Search, label: int, target: int) -> int:
    """The label's number. Its first item is the number of its name."""
    name = items(label)[0]
    tally = search.tallies[name]
    search.tallies[name] = tally + search.orbit
    number = serial_in(worker, search.labels, label) - 1
    if rarely(not tally):
        search.sightings[3 * name] = search.expanded
        search.sightings[3 * name + 1] = number
        search.sightings[3 * name + 2] = target
        search.has_news |= search.is_notable[name]
    return number


def commit_entries(worker: Worker, search: Search, entry: int, end: int) -> None:
    store = search.store
    size = entry_words(worker) * WORD
    target = 0
    while entry < end:
        if entry + 2 * AHEAD * size < end:
            expect_slot(store.slots.data, store.slot_bits, words(entry + 2 * AHEAD * size)[1])
            expect_row(store, words(entry + AHEAD * size)[1])
        label = words(entry)[0]
        if label == END:
            target = 0
            search.expanded += 1
            if search.keep:
                end_row(worker, search)
            if search.has_news:
                search.outcome = PAUSED
                return
        elif label == ORBIT:
            search.orbit = words(entry)[1]
            search.unstored += search.orbit - 1
        elif words(entry)[1] == MARK:
            number = sight(worker, search, label, target)
            search.outside += search.orbit if label == worker.rules.outside_label else 0
            if search.keep:
                push_int(worker, search.mark_label, number)
        else:
            number = sight(worker, search, label, target)
            target = add_logged(worker, entry, search.expanded, number)
            search.transitions += search.orbit
            if search.keep:
                push_int(worker, search.edge_target, target)
                push_int(worker, search.edge_label, number)
            if store.count + search.unstored > search.state_limit:
                search.outcome = TOO_MANY_STATES
                return
            if search.keep and target != search.expanded and search.is_fair[items(label)[0]]:
                push_int(worker, search.mark_label, number)
        entry += size


def commit(worker: Worker, search: Search) -> None:
    if not search.outcome:
        commit_entries(worker, search, worker.log.data, worker.log.data + worker.log.size * WORD)
    worker.log.size = 0
    if max(search.store.count, search.edge_target.size + search.mark_label.size) > MOST_STATES:
        fail(worker, EXHAUSTED)
    search.outcome = search.outcome if search.outcome else worker.status


def flush(worker: Worker, search: Search) -> None:
    """Commit in the middle of a batch. The worker keeps its turn until the batch is done."""
    wait_for_turn(worker)
    if worker.before:
        commit(worker, search)
    else:
        commit_initial(worker, search)
    worker.marked = 0
    if search.outcome:
        fail(worker, HALTED)


def draw(worker: Worker, search: Search, count: int) -> None:
    fill_batch(worker, search.drawn, count)
    search.drawn += count


def largest_batch(search: Search) -> int:
    covered = search.expanded + search.unstored
    return 1 + BATCH_STEPS * covered // (1 + covered + search.transitions)


def take_turn(worker: Worker, search: Search) -> None:
    """Commit, and draw a batch if enough states wait. While few do, one worker goes on alone."""
    while not search.outcome:
        commit(worker, search)
        worker.count = 0
        waiting = min(search.store.count, search.horizon) - search.drawn
        if waiting > 1 and waiting >= 2 * min(largest_batch(search), SMALLEST_SHARED_BATCH):
            draw(worker, search, min(waiting // 2, largest_batch(search)))
            return
        if search.outcome or search.drawn > search.expanded:
            return
        if not waiting:
            search.outcome = FINISHED
        draw(worker, search, waiting)
        expand_batch(worker)


def work(worker: Worker, search: Search) -> None:
    while True:
        wait_for_turn(worker)
        take_turn(worker, search)
        is_over = search.outcome
        worker.has_turn = 0
        release_lock(worker.next_turn)
        if is_over:
            retire(worker)
            return
        expand_batch(worker)
