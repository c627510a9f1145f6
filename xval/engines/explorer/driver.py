"""The explorer's graph: sets up a native search, runs it, and reads its results."""

import ctypes
import math
import time
from array import array
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self

from translator import ir
from translator.ir.traversal import expressions_of, functions_called, reads, walk
from translator.native.entries import Entry, Role
from translator.native.lowlevel import WORD
from translator.native.runtime.changes import OWN_LABELS
from translator.native.runtime.memory import EXHAUSTED, FAULT, OVERFLOW, RUNNING
from xval.engines.cpython import Fault, machine_for
from xval.engines.explorer.library import struct_for, word_for
from xval.engines.explorer.reader import Reader
from xval.engines.explorer.recipes import load_symmetry
from xval.engines.explorer.runs import Runs
from xval.engines.explorer.search import PAUSED, TOO_MANY_STATES, Search
from xval.engines.explorer.session import Session, view
from xval.engines.explorer.store import NONE, Store
from xval.engines.explorer.worker import Rules
from xval.engines.graph import allowance as reasons
from xval.engines.graph.allowance import NEWS_SECONDS, Allowance, Stop
from xval.engines.graph.graph import INITIAL_STEP, Faulted, Graph, Sighting
from xval.engines.graph.kernels import Rows
from xval.engines.graph.watchlist import Watchlist
from xval.engines.symmetry.group import Symmetry
from xval.engines.symmetry.real_runs import lowest_nodes_first, real_run
from xval.engines.traces import Arguments, State, Step, Trace
from xval.system.limits import MOST_STATES


class Ending(NamedTuple):
    """A random run up to where it breaks the claim `broken`, or if that is None, raises."""

    run: int
    start: State
    steps: list[Step]
    broken: str | None


class CompiledGraph(Graph):
    def __init__(
        self,
        spec: ir.Spec,
        instance: ir.Instance,
        watchlist: Watchlist,
        allowance: Allowance,
        threads: int,
        session: Session | None = None,
        symmetry: Symmetry | None = None,
    ) -> None:
        super().__init__(spec, instance, watchlist, allowance)
        self._entries = _entries(spec, instance, watchlist)
        self._threads = threads
        watches_steps = any(it.role == "breach" for it in self._entries)
        self._is_brief = not (watchlist.keep or watches_steps)
        # A symmetry and a step property both know values by their addresses.
        spreads = not (symmetry or watches_steps)
        session = session or Session(spec, instance, self._entries, allowance, spreads=spreads)
        self._session = session
        self._native = session.native
        self.symmetry = symmetry
        self._orbits = load_symmetry(session, symmetry) if symmetry else 0
        self._tallies = array("q", [0]) * len(session.names)
        self._next_news = math.inf
        self._store = session.struct(Store, threads=threads)
        self._rules = self._make_rules()
        self._sightings = array("q", [NONE]) * (3 * len(session.names))
        self._notable = bytearray(len(session.names))
        fair = {it.name for it in watchlist.fair}
        self._search = session.struct(
            Search,
            store=word_for(self._store),
            labels=session.labels,
            sightings=session.keep(self._sightings),
            is_fair=session.array((it in fair for it in session.names), "b"),
            is_notable=session.keep(self._notable),
            tallies=session.keep(self._tallies),
            keep=watchlist.keep,
            is_brief=self._is_brief,
        )
        self._worker = self._new_worker()
        self._native.open_store(self._worker, self._store, session.cells)
        self._native.open_search(self._worker, self._search)

    def search(self, on_news: Callable[[], bool] | None = None) -> Self:
        search = self._search
        search.state_limit = min(self.allowance.limits.states, MOST_STATES)
        search.horizon = MOST_STATES
        if on_news:
            notable = self.watchlist.notable
            self._notable[:] = (name in notable for name in self._session.names)
            self._next_news = time.monotonic() + NEWS_SECONDS
        self._explore(from_start=True)
        try:
            while search.outcome == PAUSED and not self.stopped and on_news and on_news():
                self._next_news = time.monotonic() + NEWS_SECONDS
                self._explore(from_start=False)
        except Stop as stop:
            self.stopped = str(stop)
        return self

    def initial_states(self) -> Self:
        """In place of a search: those alone, as many as the limit on states allows."""
        self._search.state_limit, self._search.horizon = self.allowance.limits.states, 0
        self._explore(from_start=True)
        if self.stopped not in (None, self.allowance.too_many_states):
            raise Stop(self.stopped)
        return self

    def plain_start(self, most_states: int) -> "CompiledGraph":
        """The first initial states, with no symmetry."""
        allowance = self.allowance.with_limits(replace(self.allowance.limits, states=most_states))
        plain = CompiledGraph(self.spec, self.instance, self.watchlist, allowance, 1, self._session)
        return plain.initial_states()

    def run_randomly(
        self, numbers: range, seed: int, depth: int
    ) -> tuple[dict[str, int], Ending | None]:
        """Runs from the stored states, until one fails. Counts the steps. Raises `Stop`."""
        session, worker, count = self._session, self._worker, len(self.spec.actions)
        _, _, taken, _ = arrays = [array("q", [0]) * count for _ in range(4)]
        runs = struct_for(Runs)(seed, depth, count, *map(word_for, arrays))
        runs.path = self._native.new_vector(worker, WORD)
        held = (arrays, runs)  # The thread may outlive this call.
        failed = self._run(
            lambda: self._native.run_many(worker, held[-1], numbers.start, numbers.stop), worker
        )
        counts = {
            action.name: steps for action, steps in zip(self.spec.actions, taken, strict=True)
        }
        if failed == NONE:
            return counts, None
        marks = view(worker.log, ctypes.c_int64)
        if worker.status != FAULT:
            self._raise_for(worker.status, 0)
        steps = [session.decode_label(label) for label in view(runs.path, ctypes.c_int64)]
        broken = session.decode_label(marks[0]).action if marks else None
        return counts, Ending(failed, self.state(runs.start), steps, broken)

    @property
    def megabytes(self) -> int:
        return self._session.megabytes

    def trace_to(self, number: int) -> Trace:
        trace = super().trace_to(number)
        if self.symmetry is None:
            return trace
        return real_run(trace, self.symmetry, machine_for(self.spec, self.instance))

    def after(self, sighting: Sighting) -> State:
        stored = super().after(sighting)
        if self.symmetry is None:
            return stored
        (step,) = self.label(sighting.label).args
        with suppress(Fault):
            return (
                machine_for(self.spec, self.instance).take(self.state(sighting.state), step)
                or stored
            )
        return stored

    def for_reading(self, run: Trace) -> Trace:
        return lowest_nodes_first(run, self.symmetry) if self.symmetry else run

    def expand(self, count: int, most_states: int = MOST_STATES) -> Self:
        self._search.state_limit, self._search.horizon = most_states, count
        self._explore(from_start=False)
        return self

    def walk(self, seed: int, length: int) -> Self:
        worker = self._new_worker()
        worker.random = seed << 32
        self._run(lambda: self._native.walk(worker, self._search, length), worker)
        self._read_results()
        return self

    @property
    def kernels(self) -> Any:
        return self._native

    def state(self, number: int) -> State:
        return self._reader.state(number)

    def step_to(self, number: int) -> Step:
        return self._reader.step_between(self.parent[number], number)

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self._session, self._new_worker())

    def label(self, number: int) -> Step:
        return self._session.labels_between(number, number + 1)[0]

    @cached_property
    def labels(self) -> Sequence[Step]:
        return self._session.labels_between(0, self._label_count)

    def goal(self, claim: ir.Progress, args: Arguments) -> bytearray:
        holds, worker = bytearray(self.expanded), self._worker
        function = self._session.address(Entry("goal", claim))
        label = self._session.encode_label(claim, args)
        reached = self._run(
            lambda: self._native.evaluate_all(worker, len(holds), function, label, holds), worker
        )
        self._raise_for(worker.status, reached)
        return holds

    def has_choices(self, claim: ir.Invariant) -> bool:
        function, worker = self._session.address(Entry("chooses", claim)), self._worker
        found = self._run(lambda: self._native.holds_anywhere(worker, self.size, function), worker)
        if worker.status != FAULT:  # Whoever expands that state meets the fault.
            self._raise_for(worker.status, 0)
        return bool(found)

    def _copy(
        self, numbers: Sequence[int], instance: ir.Instance, watchlist: Watchlist, *, reduce: bool
    ) -> tuple[Graph, Sequence[int]]:
        session = self._session
        other = CompiledGraph(
            self.spec, instance, watchlist, self.allowance, self._threads, session
        )
        worker, chosen = other._worker, array("i", [*numbers, 0])
        worker.reduction = worker.reduction if reduce else 0
        copies = self._native.new_vector(worker, 1)
        self._run(
            lambda: self._native.copy_states(worker, self._worker, chosen, len(numbers), copies),
            worker,
        )
        image = array("i", bytes(view(copies)))
        self._raise_for(worker.status, len(image))
        other._read_results()
        return other, image

    def _run(self, job: Callable[[], int], worker: Any) -> int:
        """Native work for one worker, within the limits."""
        results = []
        worker.status = RUNNING
        self._session.run(lambda _: results.append(job()), [worker], lambda: self.size)
        return results[0]

    def _address(self, role: Role, declaration: ir.Declaration | None) -> int:
        return self._session.address(Entry(role, declaration)) if declaration else 0

    def _make_rules(self) -> Any:
        session, spec, stuck = self._session, self.spec, self.watchlist.stuck
        watchers = [it for it in self._entries if it.role == "marks"]
        watched = tuple(it.declaration for it in watchers)
        inputs = [_inputs(spec, watched) if watched[1:] else None]
        inputs += (_inputs(spec, (it,)) for it in watched)
        return session.struct(
            Rules,
            initial=self._address("starts", spec.initial),
            watchers=session.functions(watchers),
            inputs=session.array(map(self._list, inputs)),
            steps=session.functions([Entry("steps", spec)]),
            own_labels=session.array(OWN_LABELS for _ in spec.actions),
            labels=session.array(
                session.encode_label(it, ()) if self._is_brief else OWN_LABELS
                for it in spec.actions
            ),
            are_spread=session.spreads_all,
            step_properties=session.functions(it for it in self._entries if it.role == "breach"),
            proper_end=self._address("holds", spec.proper_end if stuck else None),
            constraint=self._address("holds", spec.constraint),
            outside_label=session.outside_label,
            stuck_label=session.stuck_label if stuck else 0,
        )

    def _list(self, positions: Sequence[int] | None) -> int:
        return 0 if positions is None else self._session.array([len(positions), *positions])

    def _new_worker(self, seat: int = 0, *, searches: bool = False) -> Any:
        reduction = self.spec.reduction if self.instance.reduce else None
        return self._session.new_worker(
            seat,
            searches=searches,
            has_turn=not searches,
            orbits=self._orbits,
            rules=word_for(self._rules),
            store=word_for(self._store),
            search=word_for(self._search),
            flush=self._native.addresses["flush"],
            reduction=self._address("reduce", reduction),
        )

    def _explore(self, *, from_start: bool) -> None:
        native, search, store = self._native, self._search, self._store
        # A pause drops the batches that were under way.
        search.drawn = search.expanded
        search.outcome = search.has_news = 0
        first, *others = workers = [
            self._new_worker(k, searches=True) for k in range(self._threads)
        ]
        for worker, successor in zip(workers, [*others, first], strict=True):
            worker.next_turn = successor.turn
        first.has_turn = 1

        def work(worker: Any) -> None:
            if worker is first and from_start:
                native.start_search(first, search)
            native.work(worker, search)

        def progress() -> int:
            if time.monotonic() > self._next_news:
                search.has_news = 1
            return int(store.count + search.unstored)

        try:
            self._session.run(work, workers, progress)
            where = INITIAL_STEP if from_start and not search.initial else search.expanded
            self._raise_for(search.outcome, where)
        except Stop as stop:
            self.stopped = str(stop)
        except Faulted as faulted:
            self.fault = faulted.state
        self._read_results()

    def _raise_for(self, status: int, state: int) -> None:
        if status == FAULT:
            raise Faulted(state)
        limits = {
            OVERFLOW: reasons.OVERFLOW,
            EXHAUSTED: self.allowance.too_much_memory,
            TOO_MANY_STATES: self.allowance.too_many_states,
        }
        if status in limits:
            raise Stop(limits[status])

    def _read_results(self) -> None:
        search, store, found = self._search, self._store, self._sightings
        self.size, self.initial = store.count, search.initial
        self.expanded, self.transitions = search.expanded, search.transitions
        self.unstored = search.unstored
        self.tallies = dict(zip(self._session.names, self._tallies, strict=True))
        self.outside = self.tallies[self.spec.constraint.name] if self.spec.constraint else 0
        self.parent = view(store.parent)
        self._label_count = len(view(self._session.labels, ctypes.c_int64)) - 1
        self.sightings = {
            name: Sighting(*found[3 * k : 3 * k + 3])
            for k, name in enumerate(self._session.names)
            if found[3 * k + 1] != NONE
        }
        _, *columns = Rows.__annotations__
        self.rows = Rows(self.expanded, *(view(getattr(search, it)) for it in columns))


@lru_cache(maxsize=1024)
def _inputs(spec: ir.Spec, watched: tuple[ir.Declaration, ...]) -> list[int] | None:
    """The variables that these read, if their results are worth remembering."""
    code = [expr for declaration in watched for expr in expressions_of(declaration)]
    positions = _positions(spec, {field.name for expr in code for field in reads(expr)})
    code += [function.body for function in functions_called(code)]
    has_loop = any(declaration.choices for declaration in watched) or any(
        isinstance(part, ir.Binder | ir.Fold) for expr in code for part in walk(expr)
    )
    return positions if has_loop and len(positions) < len(spec.variables) else None


def _positions(spec: ir.Spec, variables: set[str]) -> list[int]:
    return [k for k, it in enumerate(spec.variables) if it.name in variables]


def _role(watched: ir.Declaration) -> Role:
    return "breach" if isinstance(watched, ir.StepProperty) else "marks"


def _entries(spec: ir.Spec, instance: ir.Instance, watchlist: Watchlist) -> list[Entry]:
    entries = [Entry("starts", spec.initial), Entry("steps", spec)]
    entries += [Entry(_role(watched), watched) for watched in watchlist.watched]
    entries += [Entry("goal", claim) for claim in watchlist.progress]
    entries += [Entry("chooses", claim) for claim in watchlist.quantified]
    if watchlist.stuck and spec.proper_end:
        entries.append(Entry("holds", spec.proper_end))
    if spec.constraint:
        entries.append(Entry("holds", spec.constraint))
    if spec.reduction and (instance.reduce or watchlist.validates):
        entries.append(Entry("reduce", spec.reduction))
    return entries
