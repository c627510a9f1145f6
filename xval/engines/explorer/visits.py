"""What one thread does with stored states, apart from searching. Low-level Python."""

from translator.native.lowlevel import Bytes, Ints, call, words
from translator.native.runtime.heap import mix
from translator.native.runtime.memory import Vector, push_int
from xval.engines.explorer.expansion import log_step, run_each
from xval.engines.explorer.log import add_logged
from xval.engines.explorer.pools import serial_in
from xval.engines.explorer.search import Search
from xval.engines.explorer.store import LOW_HALF, NONE
from xval.engines.explorer.worker import Worker, new_state, read_state, wait_for_turn

OFFERS_PER_STEP = 1000
"""A walk ends early if its states have more successors than this on average."""


def evaluate_all(worker: Worker, count: int, function: int, label: int, results: Bytes) -> int:
    """Call the function on the first `count` states. Gives the state at which it stopped."""
    for state in range(count):
        read_state(worker, state, words(worker.after))
        results[state] = call(function, worker, worker.after, 0, label, 0)
        if worker.status:
            return state
    return count


def holds_anywhere(worker: Worker, count: int, function: int) -> bool:
    for state in range(count):
        read_state(worker, state, words(worker.after))
        if call(function, worker, worker.after, 0, 0, 0) or worker.status:
            return True
    return False


def copy_states(worker: Worker, source: Worker, numbers: Ints, count: int, image: Vector) -> None:
    """Add these states of `source`, reduced if the worker reduces, and list their new numbers."""
    wait_for_turn(worker)
    worker.before = 0
    for k in range(count):
        read_state(source, numbers[k], words(worker.after))
        worker.log.size = 0
        log_step(worker, 0)
        if worker.status:
            return
        push_int(worker, image, add_logged(worker, worker.log.data, NONE, 0))


def random_below(worker: Worker, bound: int) -> int:
    worker.random += 1
    return (mix(mix(0, worker.random), worker.random) >> 32 & LOW_HALF) % bound


def offer_step(worker: Worker, label: int) -> None:
    """Leaves in the log one of the steps offered so far, each as likely as any other."""
    worker.count += 1
    if not random_below(worker, worker.count):
        worker.log.size = 0
        log_step(worker, label)


def walk(worker: Worker, search: Search, length: int) -> None:
    """Store the states of a random walk. It starts at one of those stored, and anew if stuck."""
    rules = worker.rules
    starts = search.store.count
    worker.before = new_state(worker)
    offers = OFFERS_PER_STEP * length
    state = NONE
    for _ in range(length):
        if state == NONE:
            state = random_below(worker, starts)
        read_state(worker, state, words(worker.before))
        worker.log.size = 0
        worker.count = 0
        if not rules.constraint or call(rules.constraint, worker, worker.before, 0, 0, 0):
            run_each(worker, rules.actions, 0, offer_step)
        if worker.status:
            return
        if worker.count:
            label = serial_in(worker, search.labels, words(worker.log.data)[0]) - 1
            state = add_logged(worker, worker.log.data, state, label)
        else:
            state = NONE
        offers -= worker.count
        if offers < 0:
            return
