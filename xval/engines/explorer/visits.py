"""What one thread does with stored states, apart from searching. Low-level Python."""

from translator.native.lowlevel import Bytes, Ints, call, words
from translator.native.runtime.heap import mix, same_words
from translator.native.runtime.memory import HALTED, RUNNING, Vector, push_int
from xval.engines.explorer.expansion import fill_after, log_after, log_step, offer_steps
from xval.engines.explorer.log import add_logged
from xval.engines.explorer.orbits import make_least
from xval.engines.explorer.search import Search
from xval.engines.explorer.slots import LOW_HALF
from xval.engines.explorer.store import NONE
from xval.engines.explorer.worker import Worker, new_state, read_state, wait_for_turn

OFFERS_PER_STEP = 1000
"""A walk ends early if its states have more successors than this on average."""
NO_LIMIT = 0x7FFFFFFFFFFFFFFF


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
        log_after(worker, 0)
        if worker.status:
            return
        push_int(worker, image, add_logged(worker, words(worker.log.data), NONE))


def match_step(worker: Worker, label: int, changes: int) -> None:
    """Halts at a step to the state in `spare`. A walk may have passed over one that faults here."""
    if worker.status:
        return
    after = words(worker.after)
    fill_after(worker, changes)
    if worker.reduction:
        call(worker.reduction, worker, after, after, 0, 0)
    if worker.orbits:
        make_least(worker, after)
    is_match = not worker.status and same_words(after, words(worker.spare), worker.width)
    worker.label = label if is_match else 0
    worker.status = HALTED if is_match else RUNNING


def label_between(worker: Worker, source: int, target: int) -> int:
    """Of the first step from one stored state to the other. A search keeps none.

    It may have used up its memory, so the limit is lifted. No other thread is at work.
    """
    limit = worker.heap.limit
    worker.heap.limit = NO_LIMIT
    worker.status = RUNNING
    worker.label = 0
    worker.before = worker.before if worker.before else new_state(worker)
    read_state(worker, source, words(worker.before))
    read_state(worker, target, words(worker.spare))
    offer_steps(worker, worker.rules.own_labels, match_step)
    worker.heap.limit = limit
    return worker.label


def random_below(worker: Worker, bound: int) -> int:
    worker.random += 1
    return (mix(mix(0, worker.random), worker.random) >> 32 & LOW_HALF) % bound


def offer_step(worker: Worker, label: int, changes: int) -> None:
    """Leaves in the log one of the steps offered so far, each as likely as any other."""
    worker.count += 1
    if not random_below(worker, worker.count):
        worker.log.size = 0
        log_step(worker, label, changes)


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
            offer_steps(worker, rules.labels, offer_step)
        if worker.status:
            return
        state = add_logged(worker, words(worker.log.data), state) if worker.count else NONE
        offers -= worker.count
        if offers < 0:
            return
