"""What a worker has found and not yet committed. Low-level Python.

Every entry is two words and a row. For each state the log has its marks and steps, and then END:

    under a symmetry, first: ORBIT, how many states the orbit has
    a mark: label, MARK
    a step: label, hash of the new state, its row
"""

from typing import cast

from translator.native.lowlevel import WORD, Words, rarely, words
from translator.native.runtime.heap import items, length, mix
from translator.native.runtime.memory import make_room
from xval.engines.explorer.packing import Field, code_for, field_at, put_code
from xval.engines.explorer.store import add_row, expect_slot, widen_store
from xval.engines.explorer.worker import HEADER, Worker, wait_for_turn

END = 0
ORBIT = -1
MARK = 0


def entry_words(worker: Worker) -> int:
    return HEADER + worker.packing.stride


def log_entry(worker: Worker, first: int, second: int) -> None:
    entry = make_room(worker, worker.log, entry_words(worker))
    worker.log.size += entry_words(worker)
    entry[0] = first
    entry[1] = second


def log_mark(worker: Worker, label: int) -> None:
    if not worker.status:  # Otherwise an operation may have been cut short.
        log_entry(worker, label, MARK)


def put_value(worker: Worker, field: Field, row: Words, value: int) -> int:
    """Gives what that adds to the state's hash. Sets `misfit` if the field is too narrow."""
    code = code_for(worker, field, value)
    if rarely(code & ~field.mask):
        worker.misfit = 1 + field.cell
        worker.misfit_code = code
    return put_code(field, row, code)


def put_items(worker: Worker, first: int, row: Words, table: int) -> int:
    total = 0
    for k in range(length(table)):
        if items(table)[k] != worker.cells[first + k]:
            field = field_at(worker.packing.fields, first + k)
            total += put_value(worker, field, row, items(table)[k])
    return total


def log_state(worker: Worker, label: int, state: Words, written: Words) -> None:
    """Its row is the worker's own, with the fields that differ."""
    stride = worker.packing.stride
    fields = worker.packing.fields
    cells = worker.cells
    entry = make_room(worker, worker.log, HEADER + stride)
    row = words(cast(int, entry) + HEADER * WORD)
    source = words(worker.row.data)
    for k in range(stride):
        row[k] = source[k]
    total = worker.hash
    for k in range(1, written[0] + 1):
        variable = written[k]
        value = state[variable]
        if value != cells[variable]:
            field = field_at(fields, variable)
            if field.first:
                total += put_items(worker, field.first, row, value)
            else:
                total += put_value(worker, field, row, value)
    entry[0] = label
    entry[1] = mix(total, 0) | 1  # Never MARK.
    worker.log.size += HEADER + stride
    expect_slot(worker.slots, worker.slot_bits, entry[1])


def log_again(worker: Worker, label: int, state: Words, written: Words) -> None:
    """After a misfit. The worker keeps its turn until its batch is done."""
    while worker.misfit:
        cell = worker.misfit - 1
        worker.misfit = 0
        worker.log.size -= entry_words(worker)
        wait_for_turn(worker)
        if worker.misfit_code & ~field_at(worker.packing.fields, cell).mask:
            widen_store(worker, worker.store, cell, worker.misfit_code)
            wait_for_turn(worker)
        log_state(worker, label, state, written)


def add_logged(worker: Worker, entry: int, parent: int, via: int) -> int:
    """Store the state of a logged step, and give its number."""
    return add_row(worker, worker.store, words(entry + HEADER * WORD), words(entry)[1], parent, via)
