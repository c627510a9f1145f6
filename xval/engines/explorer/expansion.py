"""Runs the compiled spec on states, and logs what it finds. Low-level Python.

Threads do this side by side. For each state the log has its marks and steps, and then END:

    under a symmetry, first: how many states the orbit has, ORBIT
    a mark: label, MARK
    a step: label, count, hash of the new state, and `count` pairs of variable and new value

`translator.native.entries` says how the spec's functions are called.
"""

from translator.native.lowlevel import (
    WORD,
    Words,
    acquire_lock,
    allocate_lock,
    call,
    free_lock,
    words,
)
from translator.native.runtime.heap import mix, same_words
from translator.native.runtime.memory import (
    Vector,
    close_context,
    make_room,
    new_vector,
    push,
)
from translator.native.runtime.operations import open_context
from xval.engines.explorer.orbits import Renumbering, make_least
from xval.engines.explorer.store import Store

END = 0
MARK = -1
ORBIT = -2
LONGEST_LOG = 1 << 18
"""In words. A longer log is committed at once, so that limits hold within one state."""
QUIET_BITS = 13
QUIET_WORDS = 8


class Rules:
    """Each array of functions ends in 0. What does not apply is 0 as well.

    `inputs` has for each watcher the variables that it reads, as an array that begins with their
    number, or 0 if its results are not worth remembering. `outputs` has in the same way the
    variables that each action may write.
    """

    initial: int
    watchers: Words
    inputs: Words
    actions: Words
    outputs: Words
    step_properties: Words
    proper_end: int
    stuck_label: int
    constraint: int
    outside_label: int


class Worker(Renumbering):
    """Its batch is `count` states, unpacked. `before` is 0 in the initial step.

    `flush` commits the log to `search` and empties it. `steps` counts those of the current state,
    whose marks end at `marks_end` in the log. `random` is the state of a walk's generator.
    `fingerprints` has the hash of each step in the log, of which so many are `committed`.
    A state's hash is the sum of its variables times their `factors`: `hash` is that of `before`,
    so a step need look only at the variables in `written`, which may be `every` one.
    `quiet` remembers where watchers marked nothing: each entry is their `inputs`, then the values.
    """

    rules: Rules
    store: Store
    width: int
    batch: Vector
    count: int
    log: Vector
    fingerprints: Vector
    committed: int
    before: int
    after: int
    spare: int
    turn: int
    next_turn: int
    has_turn: int
    search: int
    flush: int
    steps: int
    marks_end: int
    random: int
    quiet: int
    factors: Words
    hash: int
    every: Words
    written: Words


def open_worker(worker: Worker, width: int) -> None:
    open_context(worker)
    worker.width = width
    worker.fingerprints = new_vector(worker, WORD)
    worker.batch = new_vector(worker, WORD)
    worker.log = new_vector(worker, WORD)
    worker.after = new_vector(worker, (width + 1) * WORD).data
    worker.spare = new_vector(worker, (width + 1) * WORD).data
    worker.quiet = new_vector(worker, QUIET_WORDS * WORD << QUIET_BITS).data
    worker.factors = words(new_vector(worker, (width + 1) * WORD).data)
    worker.every = words(new_vector(worker, (width + 1) * WORD).data)
    worker.every[0] = width
    worker.written = worker.every
    for variable in range(width):
        worker.factors[variable] = mix(mix(mix(0, 1 + variable), 0), 0) | 1
        worker.every[1 + variable] = variable
    worker.turn = allocate_lock()
    acquire_lock(worker.turn, 1)


def close_worker(worker: Worker) -> None:
    free_lock(worker.turn)
    close_context(worker)


def clear_log(worker: Worker) -> None:
    worker.log.size = 0
    worker.fingerprints.size = 0
    worker.committed = 0


def run_each(worker: Worker, functions: Words, label: int, visit: object) -> None:
    k = 0
    while functions[k] and not worker.status:
        call(functions[k], worker, worker.before, worker.after, label, visit)
        k += 1


def log_mark(worker: Worker, label: int) -> None:
    if not worker.status:  # Otherwise an operation may have been cut short.
        push(worker, worker.log, label)
        push(worker, worker.log, MARK)


def watch_unless_quiet(worker: Worker, watcher: int, inputs: int) -> None:
    """Most steps leave most variables alone, so most states look alike to one claim."""
    before = words(worker.before)
    count = words(inputs)[0]
    key = inputs
    for k in range(1, count + 1):
        key = mix(key, before[words(inputs)[k]])
    slot = key >> (64 - QUIET_BITS) & ((1 << QUIET_BITS) - 1)
    entry = words(worker.quiet + slot * QUIET_WORDS * WORD)
    differences = entry[0] ^ inputs
    for k in range(1, count + 1):
        differences |= entry[k] ^ before[words(inputs)[k]]
    if differences:
        logged = worker.log.size
        call(watcher, worker, worker.before, worker.after, 0, log_mark)
        if worker.log.size == logged and not worker.status:
            entry[0] = inputs
            for k in range(1, count + 1):
                entry[k] = before[words(inputs)[k]]


def watch(worker: Worker) -> None:
    rules = worker.rules
    k = 0
    while rules.watchers[k] and not worker.status:
        if rules.inputs[k]:
            watch_unless_quiet(worker, rules.watchers[k], rules.inputs[k])
        else:
            call(rules.watchers[k], worker, worker.before, worker.after, 0, log_mark)
        k += 1


def hash_of(worker: Worker, state: Words) -> int:
    total = 0
    for variable in range(worker.width):
        total += state[variable] * worker.factors[variable]
    return total


def copy_state(worker: Worker, source: int, target: int) -> None:
    for variable in range(worker.width):
        words(target)[variable] = words(source)[variable]


def log_state(worker: Worker, label: int, before: Words, after: Words, written: Words) -> None:
    """With no state before, every variable counts as changed."""
    entry = make_room(worker, worker.log, 5 + 2 * worker.width)
    factors = worker.factors
    total = worker.hash if before else 0
    count = 0
    for k in range(1, written[0] + 1):
        variable = written[k]
        value = after[variable]
        difference = value - before[variable] if before else value
        total += difference * factors[variable]
        entry[3 + 2 * count] = variable
        entry[4 + 2 * count] = value
        count += (difference != 0) | (not before)
    entry[0] = label
    entry[1] = count
    entry[2] = mix(total, 0)
    worker.log.size += 3 + 2 * count
    push(worker, worker.fingerprints, entry[2])


def log_step(worker: Worker, label: int) -> None:
    if worker.log.size > LONGEST_LOG:
        call(worker.flush, worker, worker.search, 0, 0, 0)
    worker.steps += 1
    before = words(worker.before)
    after = words(worker.after)
    written = worker.written
    if worker.reduction:
        call(worker.reduction, worker, after, after, 0, 0)
        written = worker.every
    if worker.orbits:
        copy_state(worker, worker.after, worker.spare)
        after = words(worker.spare)
        make_least(worker, after)
        written = worker.every
    log_state(worker, label, before, after, written)
    properties = worker.rules.step_properties
    if properties[0] and before and not same_words(before, words(worker.after), worker.width):
        run_each(worker, properties, label, log_mark)


def expand_initial(worker: Worker) -> None:
    clear_log(worker)
    worker.before = 0
    call(worker.rules.initial, worker, 0, worker.after, 0, log_step)
    if worker.status:
        clear_log(worker)


def expand_state(worker: Worker) -> None:
    rules = worker.rules
    worker.steps = 0
    worker.hash = hash_of(worker, words(worker.before))
    k = 0
    while rules.actions[k] and not worker.status:
        worker.written = words(rules.outputs[k])
        call(rules.actions[k], worker, worker.before, worker.after, 0, log_step)
        k += 1
    worker.written = worker.every
    if not worker.steps and rules.stuck_label and not worker.status:
        end = rules.proper_end
        if not (end and call(end, worker, worker.before, 0, 0, 0)):
            log_mark(worker, rules.stuck_label)


def expand_batch(worker: Worker) -> None:
    """If the status is set, the log ends with the marks of the state in which that happened."""
    rules = worker.rules
    log = worker.log
    clear_log(worker)
    for k in range(worker.count):
        worker.before = worker.batch.data + k * worker.width * WORD
        if worker.orbits:
            push(worker, log, make_least(worker, words(worker.before)))
            push(worker, log, ORBIT)
        watch(worker)
        worker.marks_end = log.size
        if rules.constraint and not call(rules.constraint, worker, worker.before, 0, 0, 0):
            log_mark(worker, rules.outside_label)
        else:
            expand_state(worker)
        if worker.status:
            log.size = worker.marks_end
            return
        push(worker, log, END)
