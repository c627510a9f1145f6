"""What a worker has found and not yet committed. Low-level Python.

Every entry is a label, a key and a row. For each state the log has its marks and then its steps,
and first, under a symmetry, an entry with the label ORBIT. A key is the state's *stamp*: its place
in the batch, and how many states its orbit has. That of a step also has the bit STEP, and the high
half of the new state's hash.
"""

from typing import cast

from translator.native.lowlevel import WORD, Words, rarely, words
from translator.native.runtime.heap import items, length, mix
from translator.native.runtime.memory import make_room
from xval.engines.explorer.packing import field_at, fits, put_number
from xval.engines.explorer.pools import serial_in
from xval.engines.explorer.slots import LOW_HALF, expect_slot
from xval.engines.explorer.store import add_row, widen_store
from xval.engines.explorer.worker import HEADER, Worker, is_spread, wait_for_turn

ORBIT = -1
STEP = 1


def stamp_for(place: int, orbit: int) -> int:
    return place << 16 | orbit << 1


def place_in(key: int) -> int:
    return key >> 16 & 0xFFFF


def orbit_in(key: int) -> int:
    return key >> 1 & 0x7FFF


def entry_words(worker: Worker) -> int:
    return HEADER + worker.packing.stride


def log_mark(worker: Worker, label: int) -> None:
    if not worker.status:  # Otherwise an operation may have been cut short.
        entry = make_room(worker, worker.log, entry_words(worker))
        worker.log.size += entry_words(worker)
        entry[0] = label
        entry[1] = worker.stamp


def begin_step(worker: Worker) -> Words:
    """The row of the next entry, as a copy of the worker's own. The log must have room."""
    row = words(worker.log.data + (worker.log.size + HEADER) * WORD)
    source = words(worker.row.data)
    for k in range(worker.packing.stride):
        row[k] = source[k]
    return row


def end_step(worker: Worker, label: int, row: Words, total: int) -> None:
    fingerprint = mix(total, 0)
    expect_slot(worker.slots, worker.slot_bits, fingerprint)
    worker.log.size += entry_words(worker)
    entry = words(cast(int, row) - HEADER * WORD)
    entry[1] = fingerprint & ~LOW_HALF | worker.stamp | STEP
    entry[0] = label


def put_value(worker: Worker, cell: int, row: Words, value: int) -> int:
    """Gives what that adds to the state's hash. Sets `misfit` if the field is too narrow."""
    if value == worker.cells[cell]:
        return 0
    field = field_at(worker.packing.fields, cell)
    number = serial_in(worker, field.pool, value) if field.pool else value
    if rarely(not fits(field, number)):
        worker.misfit = 1 + cell
        worker.misfit_number = number
    return put_number(field, row, number)


def put_state(worker: Worker, row: Words, state: Words) -> int:
    total = 0
    for variable in range(worker.width):
        value = state[variable]
        if value == worker.cells[variable]:
            continue
        if is_spread(worker, variable):
            for k in range(length(value)):
                total += put_value(worker, worker.firsts[variable] + k, row, items(value)[k])
        else:
            total += put_value(worker, variable, row, value)
    return total


def log_state(worker: Worker, label: int, state: Words) -> None:
    """After a misfit, the worker keeps its turn until its batch is done."""
    while True:
        make_room(worker, worker.log, entry_words(worker))
        row = begin_step(worker)
        total = worker.hash + put_state(worker, row, state)
        if not rarely(worker.misfit):
            end_step(worker, label, row, total)
            return
        cell = worker.misfit - 1
        worker.misfit = 0
        wait_for_turn(worker)
        if not fits(field_at(worker.packing.fields, cell), worker.misfit_number):
            widen_store(worker, worker.store, cell, worker.misfit_number)
            wait_for_turn(worker)


def add_logged(worker: Worker, entry: Words, parent: int) -> int:
    """Store the state of a logged step, and give its number."""
    row = words(cast(int, entry) + HEADER * WORD)
    return add_row(worker, worker.store, row, entry[1], parent)
