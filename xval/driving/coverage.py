"""What the runs of a driver have shown."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from translator.ir.instances import describe
from translator.ir.values import Value
from xval.driving.graph import Edge, Node
from xval.driving.interface import READ_STATE, Call, DriverError
from xval.driving.oracle import Oracle, Situation
from xval.driving.readback import Observation
from xval.engines.traces import State, Step
from xval.system.plurals import counted


@dataclass(frozen=True, repr=False)
class Coverage:
    """`transitions` is None unless the instance was small enough for a tour.

    `covered` counts the transitions that the implementation has certainly taken. `steps` are all
    the calls after initial steps, refused or not, and `random_steps` those outside the tour.
    """

    spec: str
    instance: str
    transitions: int | None
    covered: int
    runs: int
    steps: int
    random_steps: int
    calls_missed: int
    taken: Mapping[str, int]
    refused: Mapping[str, int]
    not_seen: Sequence[str]
    not_compared: Sequence[str]
    skipped: Sequence[str]

    def __repr__(self) -> str:
        return f"<{self._headline()}>"

    def __str__(self) -> str:
        return "\n".join([self._headline(), *(f"  {line}" for line in self._details())])

    def _headline(self) -> str:
        if self.transitions is None:
            share = counted(self.covered, "different transition")
        elif self.covered == self.transitions:
            share = f"all {counted(self.covered, 'transition')}"
        else:
            share = f"{self.covered:,} of {counted(self.transitions, 'transition')}"
        planned = self.steps - self.random_steps
        parts = [counted(planned, "step")] * bool(planned)
        parts += [counted(self.random_steps, "random step")] * bool(self.random_steps)
        effort = f"{' and '.join(parts) or 'no steps'} ({counted(self.runs, 'run')})"
        return f"{self.spec} on {self.instance}: {share} in {effort}"

    def _details(self) -> Iterator[str]:
        width = max(map(len, self.taken), default=0)
        for name, count in self.taken.items():
            refusals = f", {self.refused[name]:,} refused" if name in self.refused else ""
            yield f"{name:<{width}}  {count:,} taken{refusals}"
        if self.transitions is not None and self.covered < self.transitions:
            yield (
                "The other transitions depend on the implementation's own choices and internal "
                f"steps. It did not take them, or {READ_STATE} does not show it."
            )
        if self.calls_missed:
            yield f"{counted(self.calls_missed, 'call')} of the tour could not be made"
        for title, names in (
            ("Internal steps never seen", self.not_seen),
            ("Never compared", self.not_compared),
            ("Skipped", self.skipped),
        ):
            if names:
                yield f"{title}: {', '.join(names)}"


class Tally:
    def __init__(self, oracle: Oracle) -> None:
        self.runs = self.steps = 0
        self._oracle = oracle
        self._initial = oracle.graph.spec.initial.name
        self._taken: Counter[str] = Counter()
        self._refused: Counter[str] = Counter()
        self._covered: set[tuple[State, Step]] = set()
        self._first_values: dict[str, Value] = {}
        self._has_seen_change = False
        self._reported: set[tuple[str, str]] = set()

    def see(self, observations: Iterable[Observation], node: Node) -> None:
        """These fit the node."""
        for observation in observations:
            if not (self._has_seen_change and observation.name in self._first_values):
                value = observation.expected(node)
                first = self._first_values.setdefault(observation.name, value)
                self._has_seen_change = self._has_seen_change or first != value

    def count(self, call: Call, edges: list[Edge], after: Situation, chosen: Iterable[str]) -> None:
        """`edges` are those that the call may have taken: none if it was refused."""
        self._reported.update((call.action, name) for name in chosen)
        if call.action == self._initial:
            self.runs += 1
        else:
            self.steps += 1
            (self._taken if edges else self._refused)[call.action] += 1
        for edge in self._certain(edges, after):
            if edge.source.is_within_bound and edge.step.action != self._initial:
                self._covered.add((edge.source.state, edge.step))

    def require_substance(self) -> None:
        """Raises `DriverError` if the runs could not have failed, or left a method untested."""
        names = [it for it in self._oracle.methods if it != self._initial]
        if not self._taken:
            raise DriverError(
                "no step was ever taken, so nothing was tested. Choose an instance in which the "
                "driver's actions are enabled"
            )
        if idle := [it for it in names if not self._taken[it]]:
            raise DriverError(
                f"no step of {', '.join(idle)} was ever taken. The spec may never enable it on "
                f"this instance, the runs may be too few or too short, or {READ_STATE} may show "
                f"too little to tell when it is enabled. To leave it untested, pass skip={idle}"
            )
        if not self._has_seen_change:
            raise DriverError(
                f"nothing that {READ_STATE} returns ever changed, so no step's effect was "
                "checked. Read back a variable that the steps change"
            )

    def coverage(self, transitions: int | None, random_steps: int, calls_missed: int) -> Coverage:
        graph = self._oracle.graph
        spec, methods = graph.spec, self._oracle.methods
        names = [it for it in methods if it != self._initial]
        seen = {step.action for _, step in self._covered}
        unread = [it.name for it in spec.variables if it.name not in self._first_values]
        unreported = [
            f"{name}({label})"
            for name, method in methods.items()
            for label in method.left_open
            if (name, label) not in self._reported
        ]
        return Coverage(
            spec=spec.name,
            instance=describe(spec, graph.instance),
            transitions=transitions,
            covered=len(self._covered),
            runs=self.runs,
            steps=self.steps,
            random_steps=random_steps,
            calls_missed=calls_missed,
            taken={it: self._taken[it] for it in names},
            refused={it: self._refused[it] for it in names if methods[it].refusals},
            not_seen=[it.name for it in self._oracle.hidden if it.name not in seen],
            not_compared=[*unread, *unreported],
            skipped=[it.name for it in spec.actions if it not in graph.actions],
        )

    def _certain(self, edges: list[Edge], after: Situation) -> Iterator[Edge]:
        """The call's transition, and the internal ones after it, while only one explains it."""
        oracle = self._oracle
        leading = ends = set(after.nodes)
        if oracle.hidden:
            leading = oracle.leading_to(ends, oracle.after_taking(edges), oracle.hidden)
        while len(edges := [it for it in edges if it.target in leading]) == 1:
            yield (edge := edges[0])
            edges = [] if edge.target in ends else oracle.moves(edge.target, oracle.hidden)
