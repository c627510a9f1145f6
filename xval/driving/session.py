"""`xval.drive`: run a driver along the paths of a spec."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress

from translator.errors import SpecError
from translator.frontend.compiler import compile_class
from translator.frontend.language import InstanceMark, Spec
from translator.ir.instances import live_parameters, suggestion
from xval.checks.choosing import instance_for
from xval.driving.calling import Caller, awaits_required, outside_any_loop
from xval.driving.coverage import Coverage, Tally
from xval.driving.disabled import DisabledCalls
from xval.driving.divergence import Divergence, divergence
from xval.driving.graph import SpecGraph
from xval.driving.interface import DriverError, methods_of, wanted_parameters
from xval.driving.oracle import Oracle
from xval.driving.replay import read_call
from xval.driving.runs import Failure, Run
from xval.driving.schedule import Effort, Schedule
from xval.driving.shrinking import Shrinker
from xval.engines.cpython import Fault
from xval.system.plurals import counted


def drive(
    spec: type[Spec],
    driver: Callable[..., object],
    instance: InstanceMark | None = None,
    *,
    skip: Iterable[str] = (),
    replay: Sequence[str] | None = None,
    max_transitions: int = Effort.max_transitions,
    random_steps: int | None = Effort.random_steps,
    depth: int = Effort.depth,
    seed: int = Effort.seed,
    timeout: float = 5,
) -> Coverage:
    """Hold an implementation to one instance of a spec, by default its first.

    `driver` is a class with a method for each action, and `read_state`, which returns some of the
    spec's variables in a dict. One is made for each run. An instance of at most `max_transitions`
    is covered whole. `random_steps` more are taken, in runs of at most `depth`.

    Raises `Divergence`, an AssertionError, if the implementation leaves the spec, and `DriverError`
    if the driver has a slip. `replay` takes the steps of one run, as a `Divergence` gives them.
    """
    __tracebackhide__ = True
    effort = Effort(max_transitions, random_steps, depth, seed)
    if not timeout > 0:
        raise ValueError(f"timeout must be more than 0, not {timeout}")
    if not callable(driver):
        raise TypeError(f"expected the driver's class, to make one for each run, not {driver!r}")
    if replay is not None and (isinstance(replay, str) or not replay):
        raise ValueError(f"replay must be a list of steps, as a failure prints it, not {replay!r}")
    compiled = compile_class(spec)
    skipped = [skip] if isinstance(skip, str) else list(skip)
    actions = [it.name for it in compiled.actions]
    for name in skipped:
        if name not in actions:
            raise ValueError(f"skip: there is no action {name}. {suggestion(name, actions)}")
    graph = SpecGraph(compiled, instance_for(compiled, instance), skipped)

    def work() -> Coverage:
        __tracebackhide__ = True
        with awaits_required(), closing(_Drivers(driver, graph, timeout)) as drivers:
            session = _Session(graph, drivers, skipped, timeout)
            return session.explore(effort) if replay is None else session.replay(replay)

    try:
        return outside_any_loop(work)
    except Fault as fault:
        advice = "That is a fault of the spec; xval.check shows the steps that lead to it."
        raise SpecError(fault.location, fault.message, advice) from fault.__cause__


class _Drivers:
    """A new one for each run. The `first` is made early, to be inspected."""

    def __init__(self, factory: Callable[..., object], graph: SpecGraph, timeout: float) -> None:
        self._factory, self._graph, self._timeout = factory, graph, timeout
        self._wanted = wanted_parameters(factory, [it.name for it in graph.spec.parameters])
        self._unused = [self._new()]

    @property
    def first(self) -> object:
        return self._unused[0]

    def take(self) -> object:
        return self._unused.pop() if self._unused else self._new()

    def close(self) -> None:
        for driver in self._unused:
            # It never took its initial step, which its cleaning up may count on.
            with suppress(Exception):
                Caller(False, self._timeout).tear_down(driver)

    def _new(self) -> object:
        values = live_parameters(self._graph.spec, self._graph.instance)
        return self._factory(**{name: values[name] for name in self._wanted})


class _Session:
    def __init__(
        self, graph: SpecGraph, drivers: _Drivers, skipped: list[str], timeout: float
    ) -> None:
        self._drivers, self._timeout = drivers, timeout
        self._name = type(drivers.first).__name__
        self._oracle = Oracle(graph, methods_of(drivers.first, graph.spec, skipped))
        self._tally = Tally(self._oracle)

    def explore(self, effort: Effort) -> Coverage:
        __tracebackhide__ = True
        schedule = Schedule(self._oracle, self._tally, effort)
        try:
            coverage = schedule.follow(self._perform)
        except Failure as failure:
            found = failure
        else:
            self._tally.require_substance()
            return coverage
        raise self._shrunk(found, schedule.disabled)

    def replay(self, steps: Sequence[str]) -> Coverage:
        __tracebackhide__ = True
        calls = [read_call(text, self._oracle) for text in steps]

        def lead(run: Run) -> None:
            for number, call in enumerate(calls):
                if not self._oracle.permits(run.at, call):
                    problem = f"the spec does not allow {steps[number]} as step {number}"
                    raise DriverError(f"replay: {problem}")
                run.make(call)

        try:
            self._perform(lead)
        except Failure as failure:
            raise self._divergence(failure, len(failure.history) - 1, "") from failure.__cause__
        return self._tally.coverage(None, 0, 0)

    def _shrunk(self, failure: Failure, disabled: DisabledCalls) -> Divergence:
        steps = self._tally.steps + (failure.history[-1].after is None and len(failure.history) > 1)
        shrunk = Shrinker(self._oracle, disabled, self._perform).shrink(failure)
        found = f"Found after {counted(steps, 'step')}"
        if shrunk:
            story = f"{found}. To run this alone, pass"
        else:
            story = (
                f"{found}, but the same steps did not fail again: it depends on chance, on timing "
                "or on what an earlier run left behind. To try them again, pass"
            )
        return self._divergence(shrunk or failure, steps, story)

    def _divergence(self, failure: Failure, steps: int, story: str) -> Divergence:
        error = divergence(self._name, self._oracle, failure, steps, story)
        error.__cause__ = failure.__cause__
        return error

    def _perform(self, lead: Callable[[Run], None]) -> None:
        run, has_failed = Run(self._drivers.take(), self._oracle, self._tally, self._timeout), True
        try:
            lead(run)
            has_failed = False
        finally:
            run.finish(has_failed=has_failed)
