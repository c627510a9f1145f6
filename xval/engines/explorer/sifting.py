"""Lists the entries of a log that are worth committing. Low-level Python.

Most steps that lead to a known state lead to one that was found only a few steps earlier. Each of
a worker's `recent` rows is stored, or will be before what it logs next, so a step to one of them
need only be counted.
"""

from translator.native.lowlevel import WORD, words
from translator.native.runtime.memory import make_room
from xval.engines.explorer.log import STEP
from xval.engines.explorer.slots import first_slot
from xval.engines.explorer.worker import HEADER, Worker

RECENT_BITS = 9


def open_recent(worker: Worker) -> None:
    """With the batch's first row, since a row of zeros may be of one that is yet to be found."""
    stride = worker.packing.stride
    rows = make_room(worker, worker.recent, stride << RECENT_BITS)
    worker.recent.size = stride << RECENT_BITS
    for k in range(worker.recent.size):
        rows[k] = words(worker.batch.data)[k % stride]


def sift_log(worker: Worker) -> None:
    """List their positions in `sifted`, with no branch on a row, which could not be foreseen."""
    stride = worker.packing.stride
    recent = worker.recent.data if worker.recent.size else 0
    worker.sifted.size = 0
    sifted = make_room(worker, worker.sifted, worker.log.size // HEADER)
    address = worker.log.data
    end = address + worker.log.size * WORD
    position = 0
    kept = 0
    while address < end:
        entry = words(address)
        differences = 1
        if recent and entry[1] & STEP:
            differences = 0
            seen = words(recent + first_slot(RECENT_BITS, entry[1]) * stride * WORD)
            for k in range(stride):
                differences |= seen[k] ^ entry[HEADER + k]
                seen[k] = entry[HEADER + k]
        sifted[kept] = position
        kept += differences != 0
        position += 1
        address += (HEADER + stride) * WORD
    worker.sifted.size = kept
