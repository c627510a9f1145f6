"""One instance in native memory: its heap, its constants, and the threads that work on them."""

import ctypes
import mmap
import sys
import threading
import weakref
from array import array
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from translator import ir
from translator.ir.datatypes import ListType, NodeType
from translator.ir.values import Value
from translator.native.entries import Entry
from translator.native.runtime.memory import HALTED, STARVED, Heap, Vector
from xval.engines.explorer import jit
from xval.engines.explorer.cells import cell_words, tables_to_spread
from xval.engines.explorer.codec import Encoder, decode_each, decoder, items_at
from xval.engines.explorer.library import Library, library, struct_for, word_for
from xval.engines.explorer.machine_code import machine_code_for
from xval.engines.explorer.packing import Cells
from xval.engines.explorer.worker import Worker
from xval.engines.graph.allowance import Allowance, Stop
from xval.engines.graph.growth import atoms
from xval.engines.traces import State, Step
from xval.system.errors import Incomplete
from xval.system.processes import raise_if_stopping

POLL_SECONDS = 0.02
SCRATCH_BYTES = 1 << 16


class Session:
    """Its memory is freed when it is dropped.

    If it `spreads`, a search keeps tables loose, so their addresses do not tell states apart.
    """

    def __init__(
        self,
        spec: ir.Spec,
        instance: ir.Instance,
        entries: Sequence[Entry],
        allowance: Allowance,
        *,
        spreads: bool,
    ) -> None:
        self.native = library()
        self._spec = spec
        self._allowance = allowance
        self._kept: list[object] = []
        self._workers: list[Any] = []
        self._heap = struct_for(Heap)(used=self.array([0]), limit=allowance.limits.memory_mb << 20)
        if sys.platform == "linux":
            self._heap.madvise = ctypes.cast(ctypes.CDLL(None).madvise, ctypes.c_void_p).value
            self._heap.huge_pages, self._heap.page_size = mmap.MADV_HUGEPAGE, mmap.PAGESIZE
        self._constants = 0
        self._spreads = spreads
        self._tables: dict[tuple[Entry, ...], array[int]] = {}
        self._seats: dict[int, Any] = {}
        self._closer = weakref.finalize(
            self, _close, self.native, self._workers, self._heap, self._kept
        )
        self._closer.atexit = False
        self.cells = self.struct(Cells)
        self._owner = self.new_worker()
        self.native.open_heap(self._owner)
        new_pool = partial(self.native.new_pool, self._owner)
        with jit.lock:
            self._code = machine_code_for(spec)
            self._code.compile(entries)
            layout, reduces = self._code.layout, any(it.role == "reduce" for it in entries)
            spread = tables_to_spread(spec, instance, layout, reduces=reduces) if spreads else set()
            words = cell_words(spec, instance, layout, new_pool, spread)
            self._load(instance)
        self.spreads_all = spreads and spread == layout.spread
        sizes = len(words.firsts), len(words.pools)
        self.cells = struct_for(Cells)(*sizes, *map(self.array, words))
        self.labels = new_pool()
        self._decoded: dict[int, Step] = {}
        self._variables = [decoder(it.type, self._strings) for it in spec.variables]
        labelled = [*spec.actions, *(it for _, it in entries if isinstance(it, ir.Declaration))]
        self._arguments = {
            it.name: [decoder(arg.type, self._strings) for arg in it.args] for it in labelled
        }

    def array(self, words: Iterable[int], typecode: str = "q") -> int:
        """The address of an array that lasts as long as the session, and ends in an extra 0."""
        return self.keep(array(typecode, [*words, 0]))

    def address(self, entry: Entry) -> int:
        return self._code.addresses[entry]

    def functions(self, entries: Iterable[Entry]) -> int:
        """As `array`, of their addresses. Those of faster code take their places as it is made."""
        listed = tuple(entries)
        if listed not in self._tables:
            self._tables[listed] = array("q", [*map(self.address, listed), 0])
        return word_for(self._tables[listed])

    def struct(self, struct: type, **fields: int) -> Any:
        made = struct_for(struct)(**fields)
        self.keep(made)
        return made

    def keep(self, buffer: object) -> int:
        self._kept.append(buffer)
        return word_for(buffer)

    def new_worker(self, seat: int = 0, *, searches: bool = False, **fields: int) -> Any:
        """Those of one seat share what they remember, so only one of them may work at a time."""
        if elder := self._seats.get(seat):
            fields |= {it: getattr(elder, it) for it in ("memo", "recollection", "renamed")}
        worker = struct_for(Worker)(heap=word_for(self._heap), constants=self._constants, **fields)
        self._workers.append(worker)
        self._seats[seat] = worker
        self.native.open_worker(worker, self.cells)
        if searches and self._spreads:
            worker.scratch = self.native.new_vector(worker, SCRATCH_BYTES)
        return worker

    def run(
        self, job: Callable[[Any], object], workers: Sequence[Any], progress: Callable[[], int]
    ) -> None:
        """Do the job with each worker, in threads, since native code would hold up a signal."""
        raise_if_stopping()
        # Each thread holds the session, whose memory must outlast it.
        tasks = [partial(lambda session, it: job(it), self, worker) for worker in workers]
        threads = [threading.Thread(target=it, daemon=True) for it in tasks]

        def look_in() -> None:
            self._allowance.check(progress())
            self._speed_up()

        try:
            for thread in threads:
                thread.start()
            _wait(threads, workers, look_in)
        except BaseException as error:
            for worker in workers:
                worker.status = worker.status or HALTED
            if isinstance(error, Stop):
                _wait(threads, workers, lambda: None)
            raise

    def _speed_up(self) -> None:
        with jit.lock:
            self._code.has_run(POLL_SECONDS)
        for entries, table in self._tables.items():
            for position, entry in enumerate(entries):
                table[position] = self.address(entry)

    @property
    def megabytes(self) -> int:
        return ctypes.c_int64.from_address(self._heap.used).value >> 20

    def plain_list(self, words: list[int]) -> int:
        """A value in the heap whose items are these words."""
        return self._intern(self._code.layout.label_shape, words)

    def decode_state(self, words: Iterable[int]) -> State:
        return tuple(decode_each(self._variables, words))

    def labels_between(self, start: int, end: int) -> list[Step]:
        return list(map(self.decode_label, view(self.labels, ctypes.c_int64)[1 + start : 1 + end]))

    def decode_label(self, label: int) -> Step:
        if label not in self._decoded:
            self._decoded[label] = self._decode_anew(label)
        return self._decoded[label]

    def _decode_anew(self, label: int) -> Step:
        raise_if_stopping()
        number, *words = items_at(label)
        name = self.names[number]
        decoders = self._arguments.get(name, [])
        if words and not decoders:  # A broken step property, with the step.
            return Step(name, (self.decode_label(words[0]),))
        return Step(name, tuple(decode_each(decoders, words)))

    def encode_label(self, declaration: ir.Declaration, args: Sequence[Value]) -> int:
        with jit.lock:
            words = map(self._encoder().encode, args, (it.type for it in declaration.args))
            return self._label(declaration.name, *words)

    def _load(self, instance: ir.Instance) -> None:
        layout, given = self._code.layout, dict(instance.values)
        values = [_value_of(it, given) for it in layout.constants]
        self._strings = sorted(
            {atom for value in values for atom in atoms(value) if type(atom) is str}
        )
        types = (it.type for it in layout.constants)
        self._constants = self.array(map(self._encoder().encode, values, types))
        self.stuck_label = self._label(ir.NoStuckState.name)
        bound = self._spec.constraint
        self.outside_label = self._label(bound.name) if bound else 0
        self.names = list(layout.names)
        self._heap.shapes = self.array(layout.shapes)

    def _encoder(self) -> Encoder:
        return Encoder(self._code.layout, self._strings, self._intern)

    def _label(self, name: str, *words: int) -> int:
        layout = self._code.layout
        return self._intern(layout.label_shape, [layout.name(name), *words])

    def _intern(self, shape: int, words: list[int]) -> int:
        return self.native.intern(self._owner, shape, array("q", words), len(words))


def view(vector: int, item: Any = ctypes.c_int32) -> Any:
    """A vector's items, for as long as it does not grow and its session lasts."""
    found = struct_for(Vector).from_address(vector)
    return (item * found.size).from_address(found.data)


def _value_of(constant: ir.Expr, parameters: dict[str, Value]) -> Value:
    match constant:
        case ir.Const(value=value):
            return value
        case ir.Param(name=name):
            return parameters[name]
        case ir.Op(ListType(NodeType(_, count)), "nodes"):
            return tuple(range(parameters[count]))
    raise AssertionError(constant)


def _wait(
    threads: Sequence[threading.Thread], workers: Sequence[Any], check: Callable[[], None]
) -> None:
    for thread in threads:
        thread.join(POLL_SECONDS)
        while thread.is_alive():
            if any(worker.status == STARVED for worker in workers):
                raise Incomplete("the system has no more memory for the explorer")
            check()
            thread.join(POLL_SECONDS)


def _close(native: Library, workers: list[Any], heap: Any, kept: list[object]) -> None:
    """`kept` is only here to outlive the workers, which point into it."""
    for worker in workers:
        native.close_worker(worker)
    native.close_heap(heap)
