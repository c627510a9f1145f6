"""Runs the watchers on a state, unless they are known to mark nothing there. Low-level Python.

Most steps leave most variables alone, so most states look alike to one claim, and often to all of
them. A *mask* has the bits of a row that a watcher reads. A worker's `masks` are one for all
watchers together and then one for each, under the packing `masked`. An entry of its `quiet` is the
address of a mask, and such bits of a state in which nothing was marked.
"""

from translator.native.lowlevel import WORD, Words, call, words
from translator.native.runtime.heap import length, mix
from translator.native.runtime.memory import new_vector, release
from xval.engines.explorer.log import log_mark
from xval.engines.explorer.packing import field_at
from xval.engines.explorer.slots import first_slot
from xval.engines.explorer.worker import Worker, is_spread

MOST_QUIET_BITS = 15
"""Up to that size, `quiet` grows with the store."""
FEWEST_TO_REMEMBER = 32
"""For a smaller batch, making the masks may take longer than they save."""


def make_masks(worker: Worker) -> None:
    """Unless they are up to date. Old ones are kept, so that no address is used twice."""
    bits = min(worker.slot_bits - 3, MOST_QUIET_BITS)
    is_current = worker.masked == worker.packing and worker.quiet_bits == bits
    if is_current or worker.count < FEWEST_TO_REMEMBER:
        return
    rules = worker.rules
    stride = worker.packing.stride
    if worker.quiet_bits != bits or worker.masked.stride != stride:
        worker.quiet_bits = bits
        release(worker, worker.quiet)
        worker.quiet = new_vector(worker, (1 + stride) * WORD << bits)
    count = 1
    while rules.watchers[count - 1]:
        count += 1
    worker.masks = new_vector(worker, count * stride * WORD).data
    for k in range(count):
        if rules.inputs[k]:
            fill_mask(worker, words(worker.masks + k * stride * WORD), words(rules.inputs[k]))
    worker.masked = worker.packing


def fill_mask(worker: Worker, mask: Words, variables: Words) -> None:
    for k in range(1, variables[0] + 1):
        first = variables[k]
        count = 1
        if is_spread(worker, first):
            count = length(worker.cells[first])
            first = worker.firsts[first]
        for cell in range(first, first + count):
            field = field_at(worker.packing.fields, cell)
            mask[field.word] |= field.mask << field.shift


def unless_quiet(worker: Worker, position: int, watcher: object) -> None:
    """Call a watcher, whose inputs and mask are at this position."""
    if worker.masked != worker.packing or not worker.rules.inputs[position]:
        call(watcher, worker, worker.before, worker.after, 0, log_mark)
        return
    stride = worker.packing.stride
    row = words(worker.row.data)
    mask = worker.masks + position * stride * WORD
    key = position
    for k in range(stride):
        key = mix(key, row[k] & words(mask)[k])
    slot = first_slot(worker.quiet_bits, mix(key, 0))
    entry = words(worker.quiet.data + slot * (1 + stride) * WORD)
    differences = entry[0] ^ mask
    for k in range(stride):
        differences |= entry[1 + k] ^ row[k] & words(mask)[k]
    if differences:
        logged = worker.log.size
        call(watcher, worker, worker.before, worker.after, 0, log_mark)
        if worker.log.size == logged and not worker.status:
            entry[0] = mask
            for k in range(stride):
                entry[1 + k] = row[k] & words(mask)[k]


def watch_each(worker: Worker, before: int, after: int, label: int, visit: object) -> None:
    """All watchers, in the form of one."""
    watchers = worker.rules.watchers
    k = 0
    while watchers[k] and not worker.status:
        unless_quiet(worker, 1 + k, watchers[k])
        k += 1


def watch(worker: Worker) -> None:
    unless_quiet(worker, 0, watch_each)
