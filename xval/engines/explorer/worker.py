"""What each thread of the explorer owns, and how it keeps up with the store. Low-level Python."""

from typing import cast

from translator.native.lowlevel import WORD, Words, acquire_lock, allocate_lock, free_lock, words
from translator.native.runtime.heap import ITEMS, settle
from translator.native.runtime.memory import (
    Vector,
    close_context,
    new_vector,
    release,
    take_lock,
)
from translator.native.runtime.operations import open_context
from translator.native.runtime.recollection import open_recollection
from xval.engines.explorer.orbits import Renumbering
from xval.engines.explorer.packing import Cells, Packing, repack, unpack
from xval.engines.explorer.store import Store, copy_rows

HEADER = 2
"""The words before the row, in an entry of the log."""


class Rules:
    """Each array of functions ends in 0. What does not apply is 0 as well.

    `inputs` has the variables that all watchers read, and then those that each does. Each is an
    array that begins with their number, or 0 if the results are not worth remembering.
    `labels` is what a search asks of `steps`, and `own_labels` asks for every step with its own.
    `are_spread` says that every table whose changes are listed by item is spread.
    """

    initial: int
    watchers: Words
    inputs: Words
    steps: Words
    labels: int
    own_labels: int
    are_spread: int
    step_properties: Words
    proper_end: int
    stuck_label: int
    constraint: int
    outside_label: int


class Worker(Renumbering):
    """Its `batch`, `row` and `log` are of its own `packing`, which may be behind the store's.

    The batch has `count` states from the number `first` on, of which so many are `done`.
    `row`, `cells` and `hash` are always of one state: the one that it read last.
    `before` is the state that a step starts from, or 0 in the initial step. Its marks end at
    `marked` in the log, which `flush` commits to `search` and empties.
    `label` is that of the step that it chose, and `random` the state of the generator that did.
    `misfit` is 0, or one more than a cell whose field is too narrow for `misfit_number`.
    `slots` is where the store's were at its last turn, to fetch ahead by without looking there.
    `log` explains `stamp`, `sifting` `sifted` and `recent`, and `watching` the last four.
    """

    rules: Rules
    store: Store
    width: int
    firsts: Words
    packing: Packing
    slots: int
    slot_bits: int
    batch: Vector
    first: int
    count: int
    done: int
    row: Vector
    cells: Words
    hash: int
    log: Vector
    sifted: Vector
    recent: Vector
    stamp: int
    before: int
    after: int
    spare: int
    misfit: int
    misfit_number: int
    turn: int
    next_turn: int
    has_turn: int
    search: int
    flush: int
    label: int
    marked: int
    random: int
    quiet: Vector
    quiet_bits: int
    masks: int
    masked: Packing


def open_worker(worker: Worker, cells: Cells) -> None:
    open_context(worker)
    open_recollection(worker)
    worker.width = cells.width
    worker.batch = new_vector(worker, WORD)
    worker.log = new_vector(worker, WORD)
    worker.sifted = new_vector(worker, WORD)
    worker.recent = new_vector(worker, WORD)
    worker.firsts = cells.firsts
    worker.quiet = new_vector(worker, WORD)
    worker.after = new_state(worker)
    worker.spare = new_state(worker)
    worker.cells = words(new_vector(worker, (cells.count + 1) * WORD).data)
    for cell in range(cells.count):
        worker.cells[cell] = cells.blank[cell]
    for variable in range(cells.width):
        if is_spread(worker, variable):
            table = cells.firsts[variable] - ITEMS
            worker.cells[variable] = cast(int, worker.cells) + table * WORD
    worker.turn = allocate_lock()
    acquire_lock(worker.turn, 1)


def is_spread(worker: Worker, variable: int) -> bool:
    return worker.firsts[variable] > worker.width


def new_state(worker: Worker) -> int:
    return new_vector(worker, (worker.width + 1) * WORD).data


def retire(worker: Worker) -> None:
    """Free what is large and its own. The rest may be in use by others until the session ends."""
    release(worker, worker.quiet)
    release(worker, worker.log)
    release(worker, worker.batch)
    release(worker, worker.sifted)
    release(worker, worker.recent)
    if worker.scratch:
        release(worker, worker.scratch)


def close_worker(worker: Worker) -> None:
    free_lock(worker.turn)
    close_context(worker)


def wait_for_turn(worker: Worker) -> None:
    """Only the worker whose turn it is may use the store."""
    if not worker.has_turn:
        take_lock(worker.turn)
        worker.has_turn = 1
    if not worker.packing:
        worker.packing = worker.store.first_packing
        worker.row = new_vector(worker, worker.packing.stride * WORD)
        worker.row.size = worker.packing.stride
    while worker.packing != worker.store.packing:
        repack(worker, worker.packing, worker.batch, 0)
        repack(worker, worker.packing, worker.row, 0)
        repack(worker, worker.packing, worker.recent, 0)
        repack(worker, worker.packing, worker.log, HEADER)
        entries = worker.marked // (HEADER + worker.packing.stride)
        worker.marked = entries * (HEADER + worker.packing.newer.stride)
        worker.packing = worker.packing.newer


def fill_batch(worker: Worker, first: int, count: int) -> None:
    """With copies of stored rows, since the store's may move."""
    copy_rows(worker, worker.store, first, count, worker.batch)
    worker.first = first
    worker.count = count
    worker.slots = worker.store.slots.data
    worker.slot_bits = worker.store.slot_bits


def read_row(worker: Worker, row: Words) -> None:
    worker.hash += unpack(worker.packing, row, words(worker.row.data), worker.cells)


def read_state(worker: Worker, state: int, variables: Words) -> None:
    """A stored state, with every value in the heap."""
    wait_for_turn(worker)
    read_row(worker, copy_rows(worker, worker.store, state, 1, worker.batch))
    for variable in range(worker.width):
        value = worker.cells[variable]
        variables[variable] = settle(worker, value) if is_spread(worker, variable) else value


def copy_state(worker: Worker, source: int, target: int) -> None:
    for variable in range(worker.width):
        words(target)[variable] = words(source)[variable]
