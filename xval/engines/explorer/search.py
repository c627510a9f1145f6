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
from xval.engines.explorer.log import ORBIT, STEP, add_logged, entry_words, orbit_in, place_in
from xval.engines.explorer.pools import serial_in
from xval.engines.explorer.sifting import open_recent, sift_log
from xval.engines.explorer.slots import expect_slot
from xval.engines.explorer.store import NONE, Store
from xval.engines.explorer.worker import Worker, fill_batch, retire, wait_for_turn
from xval.system.limits import MOST_STATES

FINISHED = 10
TOO_MANY_STATES = 11
PAUSED = 12
"""Outcomes, beside the statuses of a worker."""

BATCH_STEPS = 2048
"""About how many steps a batch logs: few enough to stay in the processor's cache."""
SMALLEST_SHARED_BATCH = 64
AHEAD = 16
"""A step's slot is fetched from memory this many steps early."""


class Search:
    """`sightings` has a state, a label and a target for each mark's name; the label starts NONE.

    States from `expanded` up to `drawn` are with the workers. None past `horizon` is expanded.
    With `keep`, edges and marks are kept. If it `is_brief`, no step's label or target is needed.
    The search pauses after a state in which a name that `is_notable` is first seen.
    `unstored` is how many other states those expanded stand for, and `tallies` how often each name
    was seen, counted as all of them would have.
    """

    outcome: int
    initial: int
    expanded: int
    drawn: int
    transitions: int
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
    is_brief: int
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
    end_row(worker, search)


def end_row(worker: Worker, search: Search) -> None:
    push_int(worker, search.edge_start, search.edge_target.size)
    push_int(worker, search.mark_start, search.mark_label.size)


def commit_initial(worker: Worker, search: Search) -> None:
    entry = worker.log.data
    end = entry + worker.log.size * WORD
    while entry < end and not search.outcome:
        add_logged(worker, words(entry), NONE)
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


def end_states(worker: Worker, search: Search, end: int) -> None:
    """Count the states before `end` as expanded, or only the next if there is news of it."""
    if not rarely(search.keep | search.has_news):
        search.expanded = end
    while search.expanded < end and not search.outcome:
        search.expanded += 1
        if search.keep:
            end_row(worker, search)
        if search.has_news:
            search.outcome = PAUSED


def commit_mark(worker: Worker, search: Search, label: int, target: int) -> None:
    """A label's first item is the number of its name."""
    name = items(label)[0]
    number = serial_in(worker, search.labels, label) - 1
    if rarely(search.sightings[3 * name + 1] == NONE):
        search.sightings[3 * name] = search.expanded
        search.sightings[3 * name + 1] = number
        search.sightings[3 * name + 2] = target
        search.has_news |= search.is_notable[name]
    if search.keep:
        push_int(worker, search.mark_label, number)


def check_state_limit(search: Search) -> None:
    if rarely(search.store.count + search.unstored > search.state_limit):
        search.outcome = TOO_MANY_STATES


def commit_step(worker: Worker, search: Search, entry: Words) -> int:
    """Gives the number of the state that it leads to."""
    target = add_logged(worker, entry, search.expanded)
    check_state_limit(search)
    if search.keep:
        number = serial_in(worker, search.labels, entry[0]) - 1
        push_int(worker, search.edge_target, target)
        push_int(worker, search.edge_label, number)
        is_fair = target != search.expanded and search.is_fair[items(entry[0])[0]]
        if is_fair and not search.outcome:
            push_int(worker, search.mark_label, number)
    return target


def commit_entries(worker: Worker, search: Search) -> int:
    """Those that were sifted. Gives where those that count end, as the search may stop first."""
    store = search.store
    log = worker.log.data
    size = entry_words(worker) * WORD
    sifted = words(worker.sifted.data)
    count = worker.sifted.size
    target = 0
    for k in range(count):
        if k + AHEAD < count:
            expect_slot(store.slots.data, store.slot_bits, words(log + sifted[k + AHEAD] * size)[1])
        entry = words(log + sifted[k] * size)
        end_states(worker, search, worker.first + place_in(entry[1]))
        if rarely(search.outcome):
            break
        if entry[1] & STEP:
            target = commit_step(worker, search, entry)
        elif entry[0] == ORBIT:
            search.unstored += orbit_in(entry[1]) - 1
            check_state_limit(search)
        else:
            commit_mark(worker, search, entry[0], target)
        if rarely(search.outcome):
            return log + (sifted[k] + 1) * size
    end_states(worker, search, worker.first + worker.done)
    return start_of_entries(worker, search.expanded if search.outcome else search.drawn)


def start_of_entries(worker: Worker, state: int) -> int:
    """The address of those in the log that are of this state or of later ones."""
    size = entry_words(worker) * WORD
    start = worker.log.data + worker.log.size * WORD
    while start > worker.log.data and worker.first + place_in(words(start - size)[1]) >= state:
        start -= size
    return start


def tally_entries(worker: Worker, search: Search, end: int) -> None:
    size = entry_words(worker) * WORD
    address = worker.log.data
    tallies = search.tallies
    transitions = 0
    while address < end:
        entry = words(address)
        address += size
        if entry[0] != ORBIT:
            transitions += orbit_in(entry[1]) * (entry[1] & STEP)
            tallies[items(entry[0])[0]] += orbit_in(entry[1])
    search.transitions += transitions


def commit(worker: Worker, search: Search) -> None:
    if not search.outcome and worker.count:
        tally_entries(worker, search, commit_entries(worker, search))
    worker.log.size = 0
    if max(search.store.count, search.edge_target.size + search.mark_label.size) > MOST_STATES:
        fail(worker, EXHAUSTED)
    search.outcome = search.outcome if search.outcome else worker.status


def flush(worker: Worker, search: Search) -> None:
    """Commit in the middle of a batch. The worker keeps its turn until the batch is done."""
    wait_for_turn(worker)
    if worker.before:
        sift_log(worker)
        commit(worker, search)
    else:
        commit_initial(worker, search)
    worker.marked = 0
    if search.outcome:
        fail(worker, HALTED)


def draw(worker: Worker, search: Search, count: int) -> None:
    fill_batch(worker, search.drawn, count)
    search.drawn += count
    if count > 1 and search.is_brief and not worker.recent.size:
        open_recent(worker)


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
