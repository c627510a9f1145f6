"""The explorer's graph: sets up a native search, runs it, and reads its results."""

import ctypes
from array import array
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

from translator import ir
from translator.native.entries import Entry
from translator.native.runtime.memory import EXHAUSTED, FAULT, OVERFLOW, RUNNING
from xval.engines.explorer.expansion import Rules
from xval.engines.explorer.library import word_for
from xval.engines.explorer.search import LARGEST_INDEX, TOO_MANY_STATES, Search
from xval.engines.explorer.session import Session, view
from xval.engines.explorer.store import NONE, Store
from xval.engines.graph import allowance as reasons
from xval.engines.graph.allowance import Allowance, Stop
from xval.engines.graph.graph import INITIAL_STEP, Faulted, Graph, Sighting
from xval.engines.graph.kernels import Rows
from xval.engines.graph.plan import Plan
from xval.engines.traces import Arguments, State, Step
from xval.system.processes import raise_if_stopping


class CompiledGraph(Graph):
    def __init__(
        self,
        spec: ir.Spec,
        instance: ir.Instance,
        plan: Plan,
        allowance: Allowance,
        threads: int,
        session: Session | None = None,
    ) -> None:
        super().__init__(spec, instance, plan, allowance)
        self._threads = threads
        self._session = session = session or Session(spec, instance, self._entries(), allowance)
        self._native = session.native
        self._store = session.struct(Store)
        self._rules = self._make_rules()
        self._sightings = array("q", [NONE]) * (3 * len(session.names))
        fair = {it.name for it in plan.fair}
        self._search = session.struct(
            Search,
            state_limit=min(allowance.limits.states, LARGEST_INDEX),
            horizon=LARGEST_INDEX,
            store=word_for(self._store),
            labels=session.labels,
            sightings=session.keep(self._sightings),
            is_fair=session.array((it in fair for it in session.names), "b"),
            keep=plan.keep,
        )
        self._worker = self._new_worker()
        self._native.open_store(self._worker, self._store, len(spec.variables), session.pools)
        self._native.open_search(self._worker, self._search)

    def search(self) -> Self:
        self._explore(from_start=True)
        return self

    @property
    def kernels(self) -> Any:
        return self._native

    def state(self, number: int) -> State:
        raise_if_stopping()
        words = array("q", [0]) * len(self.spec.variables)
        self._native.unpack(self._store, number, words)
        return self._session.decode_state(words)

    def label(self, number: int) -> Step:
        raise_if_stopping()
        return self._session.decode_label(view(self._session.labels, ctypes.c_int64)[1 + number])

    @cached_property
    def labels(self) -> Sequence[Step]:
        return [self.label(number) for number in range(self._label_count)]

    def goal(self, claim: ir.Progress, args: Arguments) -> bytearray:
        holds, reached = bytearray(self.expanded), [0]
        function = self._session.addresses[Entry("goal", claim)]
        label = self._session.encode_label(claim, args)

        def evaluate(worker: Any) -> None:
            reached[0] = self._native.evaluate_all(worker, len(holds), function, label, holds)

        self._worker.status = RUNNING
        self._session.run(evaluate, [self._worker], lambda: self.size)
        self._raise_for(self._worker.status, reached[0])
        return holds

    def quotient(self) -> tuple[Graph, Sequence[int]]:
        reduced = replace(self.instance, reduce=True)
        other = CompiledGraph(
            self.spec, reduced, self.plan, self.allowance, self._threads, self._session
        )
        numbers = self._native.new_vector(other._worker, 1)
        source = self._store
        self._session.run(
            lambda worker: self._native.project(worker, source, numbers),
            [other._worker],
            lambda: self.size,
        )
        image = array("i", bytes(view(numbers)))
        self._raise_for(other._worker.status, len(image))
        other._search.horizon = max(image[: self.expanded], default=-1) + 1
        other._search.state_limit = LARGEST_INDEX
        other._explore(from_start=False)
        return other, image

    def _entries(self) -> list[Entry]:
        spec, plan = self.spec, self.plan
        entries = [Entry("steps", it) for it in (spec.initial, *spec.actions)]
        for it in plan.watched:
            entries.append(Entry("breach" if isinstance(it, ir.StepProperty) else "marks", it))
        entries += [Entry("goal", it) for it in plan.progress]
        if plan.stuck and spec.proper_end:
            entries.append(Entry("holds", spec.proper_end))
        if spec.reduction and (self.instance.reduce or plan.validates):
            entries.append(Entry("reduce", spec.reduction))
        return entries

    def _functions(self, role: str) -> list[int]:
        return [address for it, address in self._session.addresses.items() if it.role == role]

    def _make_rules(self) -> Any:
        session = self._session
        initial, *actions = self._functions("steps")
        return session.struct(
            Rules,
            initial=initial,
            watchers=session.array(self._functions("marks")),
            actions=session.array(actions),
            step_properties=session.array(self._functions("breach")),
            proper_end=next(iter(self._functions("holds")), 0),
            stuck_label=session.stuck_label if self.plan.stuck else 0,
        )

    def _new_worker(self) -> Any:
        return self._session.new_worker(
            rules=word_for(self._rules),
            store=word_for(self._store),
            reduction=self._functions("reduce")[0] if self.instance.reduce else 0,
        )

    def _explore(self, *, from_start: bool) -> None:
        native, search, store, first = self._native, self._search, self._store, self._worker
        workers = [first, *(self._new_worker() for _ in range(self._threads - 1))]
        for worker, successor in zip(workers, [*workers[1:], first], strict=True):
            worker.next_turn = successor.turn

        def work(worker: Any) -> None:
            if worker is first:
                if from_start:
                    native.start_search(first, search)
                native.give_turn(first)
            native.work(worker, search)

        self.stopped = self.fault = None
        try:
            self._session.run(work, workers, lambda: int(store.count))
            where = INITIAL_STEP if from_start and not store.count else search.expanded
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
        self.parent, self.via = view(store.parent), view(store.via)
        self._label_count = len(view(self._session.labels, ctypes.c_int64)) - 1
        self.sightings = {
            name: Sighting(*found[3 * k : 3 * k + 3])
            for k, name in enumerate(self._session.names)
            if found[3 * k + 1] != NONE
        }
        _, *columns = Rows.__annotations__
        self.rows = Rows(self.expanded, *(view(getattr(search, it)) for it in columns))
