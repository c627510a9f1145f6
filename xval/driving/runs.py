"""One run of a driver: each call is made, the state is read back, and both are held to the spec."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from typing import Any

from translator.ir.instances import suggestion
from translator.ir.values import show
from xval.driving.calling import Caller
from xval.driving.coverage import Tally
from xval.driving.graph import Edge, Node
from xval.driving.interface import READ_STATE, TEAR_DOWN, Call, DriverError, Method, is_async, slip
from xval.driving.oracle import Oracle, Situation
from xval.driving.readback import Observation
from xval.driving.readings import Reading, contrast, reading
from xval.engines import trace_view
from xval.reports.wording import change_text

FIRST_PAUSE, LONGEST_PAUSE = 0.0002, 0.05


@dataclass(slots=True)
class Made:
    """A call that was made. `after` is None if it failed."""

    call: Call
    before: Situation
    was_refused: bool = False
    chosen: Mapping[str, Reading] | None = None
    after: Situation | None = None


class Failure(Exception):
    """The implementation left the spec at the last call of `history`."""

    def __init__(self, history: list[Made], lines: Sequence[str]) -> None:
        super().__init__(*lines)
        self.history = history
        self.lines = lines


class Run:
    def __init__(self, driver: Any, oracle: Oracle, tally: Tally, timeout: float) -> None:
        self.at = oracle.start
        self.history: list[Made] = []
        self._driver, self._oracle, self._tally, self._timeout = driver, oracle, tally, timeout
        self._spec = oracle.graph.spec
        self._counts = dict(oracle.graph.instance.values)
        self._caller = Caller(is_async(driver, oracle.methods), timeout)

    def make(self, call: Call) -> None:
        method, made = self._oracle.methods[call.action], Made(call, self.at)
        self.history.append(made)
        self._invoke(method, made)
        edges = [] if made.was_refused else self._edges(method, made)
        nodes = self._after_refusal(call) if made.was_refused else self._oracle.after_taking(edges)
        made.after = self.at = self._settle(self._read_back(nodes))
        self._tally.count(call, edges, self.at, made.chosen or ())

    def finish(self, *, has_failed: bool) -> None:
        """What goes wrong in cleaning up is no news after a failure."""
        with suppress(Failure) if has_failed else nullcontext(), self._blaming(TEAR_DOWN):
            self._caller.tear_down(self._driver)

    @contextmanager
    def _blaming(self, name: str) -> Iterator[None]:
        try:
            yield
        except DriverError:
            raise
        except Exception as error:
            raise self._raised(name, error) from error

    def _raised(self, name: str, error: Exception, *advice: str) -> Failure:
        summary = f"{type(error).__name__}: {error}".removesuffix(": ")
        return Failure(self.history, [*f"{name} raised {summary}".splitlines(), *advice])

    def _invoke(self, method: Method, made: Made) -> None:
        call = made.call
        if made.before is self._oracle.start and not hasattr(self._driver, call.action):
            return
        function = getattr(self._driver, call.action)
        try:
            result = self._caller(function, **method.arguments(call))
        except DriverError:
            raise
        except Exception as error:
            if not any(sign and isinstance(error, sign) for sign in method.refusals):
                raise self._raised(call.action, error, *self._doubt(method, call)) from error
            made.was_refused = True
            return
        if False in method.refusals and isinstance(result, bool):
            made.was_refused = not result
        elif result is not None:
            made.chosen = self._chosen(function, method, result)

    def _doubt(self, method: Method, call: Call) -> Iterator[str]:
        sources = {edge.source for edge in self._oracle.edges(self.at, call)}
        if not sources:
            yield "the spec disables this step, but @xval.refuses does not list that exception"
        elif not (method.refusals or sources.issuperset(self.at.nodes)):
            yield (
                "the step needs an internal step first, and xval cannot see whether that has "
                "happened. If it need not have, read back more, or use @xval.refuses"
            )

    def _chosen(self, function: Any, method: Method, result: Any) -> dict[str, Reading]:
        name, left_open = method.action.name, method.left_open
        if not isinstance(result, Mapping):
            raise slip(
                function,
                f"{name} returned {result!r}, which nothing would check. Return None, or a dict of "
                "the arguments that the implementation chose. If False is a refusal, mark the "
                "method @xval.refuses(False)",
            )
        for key in result:
            if key not in left_open:
                problem = f"{name} returned {key!r}, which is no argument that it leaves open"
                raise slip(function, f"{problem}. {suggestion(str(key), left_open)}")
        return {
            key: reading(given, method.action.args[left_open[key]].type, self._counts)
            for key, given in result.items()
        }

    def _edges(self, method: Method, made: Made) -> list[Edge]:
        edges = self._oracle.edges(self.at, made.call)
        if not edges:
            raise Failure(self.history, [self._why_disabled(method, made.call)])
        for name, value in (made.chosen or {}).items():
            k = method.left_open[name]
            if not (fitting := [it for it in edges if value.matches(it.step.args[k])]):
                allowed = dict.fromkeys(show(it.step.args[k], value.type) for it in edges)
                raise Failure(self.history, contrast(name, " or ".join(allowed), str(value)))
            edges = fitting
        return edges

    def _why_disabled(self, method: Method, call: Call) -> str:
        graph, node = self._oracle.graph, self.at.nodes[0]
        at = method.action.location
        for args in graph.domain(node, method.action):
            if method.call(args) == call:
                at = graph.machine.obstacle(node.state, call._replace(args=args)) or at
        return f"expected a refusal, as {at} disables this step; it was accepted"

    def _after_refusal(self, call: Call) -> list[Node]:
        if nodes := self._oracle.after_refusing(self.at, call):
            return nodes
        raise Failure(self.history, ["expected the step to be taken; it was refused"])

    def _read_back(self, nodes: list[Node]) -> Situation:
        function = getattr(self._driver, READ_STATE)
        with self._blaming(READ_STATE):
            given = self._caller(function)
        seen = self._oracle.read_back.observations(given, function)
        kept = [node for node in nodes if all(it.fits(node) for it in seen)]
        if not kept:
            raise Failure(self.history, list(self._differences(nodes, seen)))
        self._tally.see(seen, kept[0])
        return self._oracle.situation(kept)

    def _differences(self, nodes: list[Node], seen: list[Observation]) -> Iterator[str]:
        def wrong(node: Node) -> list[Observation]:
            return [it for it in seen if not it.fits(node)]

        closest = min(nodes, key=lambda it: (len(wrong(it)), not self._oracle.is_at_rest(it)))
        for observation in wrong(closest):
            yield from observation.difference(closest)
        if len(nodes) > 1:
            yield f"that is the closest of {len(nodes):,} states that the spec allows here"

    def _settle(self, at: Situation) -> Situation:
        """Waits for the internal steps that the spec says must happen."""
        if not self._oracle.overdue(at):
            return at
        deadline, pause = time.monotonic() + self._timeout, FIRST_PAUSE
        while self._oracle.overdue(at) and time.monotonic() < deadline:
            self._caller.pause(pause)
            at = self._read_back(self._oracle.closure(at.nodes))
            pause = min(2 * pause, LONGEST_PAUSE)
        if owed := self._oracle.overdue(at):
            edge = owed[0]
            changes = trace_view.changes(self._spec, edge.source.state, edge.target.state)
            lines = [
                f"expected the internal step {trace_view.label(self._spec, edge.step)}, which the "
                f"spec's contracts promise; it did not happen in {self._timeout:g} s",
                *(f"  {change_text(it)}" for it in changes),
            ]
            raise Failure(self.history, lines)
        return at
