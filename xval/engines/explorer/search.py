"""The breadth-first search. Low-level Python.

Workers expand batches of states side by side, and take turns to commit their logs and draw the
next batch. Turns go round in a fixed order, so states get the numbers that one thread would give.
"""

from translator.native.lowlevel import (
    WORD,
    Bytes,
    Words,
    acquire_lock,
    release_lock,
    words,
)
from translator.native.runtime.heap import items
from translator.native.runtime.memory import (
    EXHAUSTED,
    FAULT,
    HALTED,
    Vector,
    fail,
    make_room,
    new_vector,
    push_int,
)
from xval.engines.explorer.expansion import (
    END,
    MARK,
    ORBIT,
    Worker,
    clear_log,
    expand_batch,
    expand_initial,
)
from xval.engines.explorer.store import (
    NONE,
    Store,
    add_draft,
    draft,
    expect_row,
    expect_slot,
    serial_in,
    unpack,
)
from xval.system.limits import MOST_STATES

FINISHED = 10
TOO_MANY_STATES = 11
PAUSED = 12
"""Outcomes, beside the statuses of a worker."""

BATCH_STEPS = 4096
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


def add_logged(worker: Worker, entry: int, parent: int, via: int) -> int:
    """Store the state of a logged step, and give its number."""
    worker.committed += 1
    if worker.committed + 2 * AHEAD < worker.fingerprints.size:
        coming = words(worker.fingerprints.data + worker.committed * WORD)
        expect_slot(worker.store, coming[2 * AHEAD])
        expect_row(worker.store, coming[AHEAD])
    is_drafted = False
    while not is_drafted:
        is_drafted = draft(worker, worker.store, parent, words(entry + 3 * WORD), words(entry)[1])
    return add_draft(worker, worker.store, words(entry)[2], parent, via)


def commit_initial(worker: Worker, search: Search) -> None:
    entry = worker.log.data
    end = entry + worker.log.size * WORD
    while entry < end and not search.outcome:
        add_logged(worker, entry, NONE, 0)
        entry += (3 + 2 * words(entry)[1]) * WORD
        is_full = search.store.count > search.state_limit
        search.outcome = TOO_MANY_STATES if is_full else worker.status
    clear_log(worker)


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
    search.tallies[name] += search.orbit
    number = serial_in(worker, search.labels, label) - 1
    if search.sightings[3 * name + 1] == NONE:
        search.sightings[3 * name] = search.expanded
        search.sightings[3 * name + 1] = number
        search.sightings[3 * name + 2] = target
        search.has_news |= search.is_notable[name]
    return number


def commit_state(worker: Worker, search: Search, entry: int, end: int) -> int:
    """Apply one state's part of the log. Gives the place of its END, or `end` if it has none."""
    state = search.expanded
    target = 0
    if words(entry)[0] != END and words(entry)[1] == ORBIT:
        search.orbit = words(entry)[0]
        search.unstored += search.orbit - 1
        entry += 2 * WORD
    while entry < end and words(entry)[0] != END:
        label = sight(worker, search, words(entry)[0], target)
        is_mark = True
        if words(entry)[1] == MARK:
            search.outside += search.orbit if words(entry)[0] == worker.rules.outside_label else 0
            entry += 2 * WORD
        else:
            target = add_logged(worker, entry, state, label)
            search.transitions += search.orbit
            if search.keep:
                push_int(worker, search.edge_target, target)
                push_int(worker, search.edge_label, label)
                is_mark = target != state and search.is_fair[items(words(entry)[0])[0]] != 0
            entry += (3 + 2 * words(entry)[1]) * WORD
            if search.store.count + search.unstored > search.state_limit:
                search.outcome = TOO_MANY_STATES
                return end
        if is_mark and search.keep:
            push_int(worker, search.mark_label, label)
    return entry


def commit(worker: Worker, search: Search) -> None:
    entry = worker.log.data
    end = entry + worker.log.size * WORD
    while entry < end and not search.outcome:
        entry = commit_state(worker, search, entry, end)
        if entry < end:
            entry += WORD
            search.expanded += 1
            if search.keep:
                end_row(worker, search)
            if search.has_news:
                search.outcome = PAUSED
    clear_log(worker)
    if max(search.store.count, search.edge_target.size + search.mark_label.size) > MOST_STATES:
        fail(worker, EXHAUSTED)
    search.outcome = search.outcome if search.outcome else worker.status


def wait_for_turn(worker: Worker) -> None:
    if not worker.has_turn:
        acquire_lock(worker.turn, 1)
        worker.has_turn = 1


def flush(worker: Worker, search: Search) -> None:
    """Commit in the middle of a batch. The worker keeps its turn until the batch is done."""
    wait_for_turn(worker)
    if worker.before:
        commit(worker, search)
    else:
        commit_initial(worker, search)
    worker.marks_end = 0
    if search.outcome:
        fail(worker, HALTED)


def draw(worker: Worker, search: Search, count: int) -> None:
    width = search.store.width
    make_room(worker, worker.batch, count * width)
    for k in range(count):
        unpack(search.store, search.drawn + k, words(worker.batch.data + k * width * WORD))
    worker.count = count
    search.drawn += count


def take_turn(worker: Worker, search: Search) -> None:
    """Commit, and draw a batch if enough states wait. While few do, one worker goes on alone."""
    while not search.outcome:
        commit(worker, search)
        worker.count = 0
        waiting = min(search.store.count, search.horizon) - search.drawn
        covered = search.expanded + search.unstored
        largest = 1 + BATCH_STEPS * covered // (1 + covered + search.transitions)
        if waiting >= 2 * min(largest, SMALLEST_SHARED_BATCH):
            draw(worker, search, min(waiting // 2, largest))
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
            return
        expand_batch(worker)
