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
from translator.ir.datatypes import ListType, NodeType, OptionalType, Type
from translator.ir.values import Value
from translator.native.entries import Entry
from translator.native.layout import BOX, is_address
from translator.native.runtime.memory import HALTED, STARVED, Heap, Vector
from xval.engines.explorer import jit
from xval.engines.explorer.codec import Encoder, decode_each, decoder, items_at
from xval.engines.explorer.expansion import Worker
from xval.engines.explorer.library import Library, library, struct_for, word_for
from xval.engines.explorer.machine_code import machine_code_for
from xval.engines.graph.allowance import Allowance, Stop
from xval.engines.graph.growth import atoms
from xval.engines.traces import State, Step
from xval.system.errors import Incomplete
from xval.system.processes import raise_if_stopping

POLL_SECONDS = 0.05


class Session:
    """Its memory is freed when it is dropped."""

    def __init__(
        self, spec: ir.Spec, instance: ir.Instance, entries: Sequence[Entry], allowance: Allowance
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
        self._tables: dict[tuple[Entry, ...], array[int]] = {}
        self._closer = weakref.finalize(
            self, _close, self.native, self._workers, self._heap, self._kept
        )
        self._closer.atexit = False
        self._owner = self.new_worker()
        self.native.open_heap(self._owner)
        with jit.lock:
            self._code = machine_code_for(spec)
            self._code.compile(entries)
            self._load(instance)
        self.pools = self.array(self._new_pools())
        self.labels = self.native.new_pool(self._owner)
        self._variables = [decoder(it.type, self._strings) for it in spec.variables]
        self._arguments = {
            it.name: [decoder(arg.type, self._strings) for arg in it.args] for _, it in entries
        }

    def array(self, words: Iterable[int], typecode: str = "q") -> int:
        """The address of an array that lasts as long as the session, and ends in an extra 0."""
        return self.keep(array(typecode, [*words, 0]))

    def address(self, entry: Entry) -> int:
        return self._code.addresses[entry]

    def functions(self, entries: tuple[Entry, ...]) -> int:
        """As `array`, of their addresses. Those of faster code take their places as it is made."""
        if entries not in self._tables:
            self._tables[entries] = array("q", [*map(self.address, entries), 0])
        return word_for(self._tables[entries])

    def struct(self, struct: type, **fields: int) -> Any:
        made = struct_for(struct)(**fields)
        self.keep(made)
        return made

    def keep(self, buffer: object) -> int:
        self._kept.append(buffer)
        return word_for(buffer)

    def new_worker(self, **fields: int) -> Any:
        worker = struct_for(Worker)(heap=word_for(self._heap), constants=self._constants, **fields)
        self._workers.append(worker)
        self.native.open_worker(worker, len(self._spec.variables))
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

    def decode_label(self, label: int) -> Step:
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

    def _new_pools(self) -> Iterable[int]:
        """A value has one serial number, so variables that can share values share a pool."""
        pools: dict[Type, int] = {}
        for kind in (it.type for it in self._spec.variables):
            if isinstance(kind, OptionalType) and kind != BOX:
                kind = kind.item
            if kind not in pools:
                pools[kind] = self.native.new_pool(self._owner) if is_address(kind) else 0
            yield pools[kind]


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
