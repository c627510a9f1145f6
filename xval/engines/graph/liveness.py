"""Temporal claims, judged on a complete graph by its strongly connected components.

A run may idle forever, so every state is a loop of its own. A set of states is *fair* if a run
can stay in it, visit all of it again and again, and meet the contracts.
"""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from translator import ir
from translator.immutable import immutable
from xval.engines.graph.fairness import Groups, group_terms
from xval.engines.graph.graph import Graph, ints
from xval.engines.graph.kernels import NONE, Components
from xval.engines.traces import Trace


@immutable()
class Judgement:
    """`lasso` is a run that meets the contracts, and in which a premise never leads to its goal.

    Without one, `is_cut_off` says that a run may still be waiting where the constraint ends the
    search, and `restates` names a transient condition whose end is all that the goal says.
    """

    lasso: Trace | None = None
    is_cut_off: bool = False
    restates: str = ""


class Liveness:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._kernels = graph.kernels
        self._scratch = self._new_components()
        bound = graph.spec.constraint
        self._outside = graph.sightings[bound.name].label if bound and graph.outside else NONE

    def is_acyclic(self) -> bool:
        return bool(self._kernels.is_acyclic(self._whole, self.graph.size))

    def doomed(self) -> Trace | None:
        """A shortest trace to a state from which no run meets all the contracts."""
        graph = self.graph
        inside, hopeful = bytearray([1]) * graph.size, bytearray(graph.size)
        self._leave_out_the_edge(inside)
        fair = self._fair_states(inside, self._groups(graph.spec.contracts))
        state = self._kernels.first_doomed(graph.rows, self._whole, fair, self._outside, hopeful)
        return None if state == NONE else graph.trace_to(state)

    def judge(self, claim: ir.Progress, contracts: Sequence[ir.Contract]) -> Judgement:
        graph = self.graph
        groups = self._groups(contracts)
        inside, queue, came_from = bytearray(graph.size), ints(graph.size), ints(graph.size)
        is_cut_off, restated = False, []
        for label, (name, args) in enumerate(graph.labels):
            if name != claim.name:
                continue
            goal = graph.goal(claim, args)
            # A goal that must last is not done with when it first holds.
            ends = bytearray(graph.size) if claim.lasting else goal
            count = self._kernels.spread(graph.rows, label, ends, inside, queue, came_from)
            is_cut_off |= self._leave_out_the_edge(inside)
            fair = self._fair_states(inside, groups)
            entry = self._kernels.first_fair(queue, count, fair, goal)
            if entry != NONE:
                start, stem = self._retrace(entry, came_from)
                loop = _Loop(graph, groups, fair, entry).close()
                return Judgement(
                    graph.trace_to(start).then(graph.along(start, stem + loop, len(stem)))
                )
            if count and not claim.lasting:
                restated.append(self._condition_ended_by(goal, queue[0], contracts))
        return Judgement(None, is_cut_off, restated[0] if restated and all(restated) else "")

    def _leave_out_the_edge(self, inside: bytearray) -> bool:
        """A run does not end in a state that breaks the constraint: only the search does."""
        rows, outside = self.graph.rows, self._outside
        return outside != NONE and bool(self._kernels.leave_out_marked(rows, outside, inside))

    def _condition_ended_by(
        self, goal: bytearray, waiting: int, contracts: Iterable[ir.Contract]
    ) -> str:
        """A transient condition that holds in exactly the states in which the goal does not."""
        graph = self.graph
        names = {condition.name for contract in contracts for condition in contract.transient}
        for label in graph.marks(waiting):
            name = graph.label(label).action
            if name in names and self._kernels.is_complement(graph.rows, label, goal):
                return name
        return ""

    @cached_property
    def _whole(self) -> Components:
        found = self._new_components()
        self._kernels.find_components(self.graph.rows, bytearray([1]) * self.graph.size, found)
        return found

    def _new_components(self) -> Components:
        return Components(*(ints(self.graph.size) for _ in Components.__annotations__))

    def _groups(self, contracts: Iterable[ir.Contract]) -> Groups:
        return group_terms(self.graph, contracts, renamed=self.graph.instance.reduce)

    def _fair_states(self, inside: bytearray, groups: Groups) -> Sequence[int]:
        """For each state in a fair set within `inside`, a number for that set; otherwise NONE."""
        graph, found = self.graph, self._scratch
        fair = ints(graph.size, NONE)
        while True:
            graph.allowance.check(graph.size)
            count = self._kernels.find_components(graph.rows, inside, found)
            if not self._kernels.sift(graph.rows, found, count, groups.duties(), inside, fair):
                return fair

    def _retrace(self, state: int, came_from: Sequence[int]) -> tuple[int, list[int]]:
        edges = []
        targets = self.graph.rows.edge_target
        while (source := came_from[state]) != NONE:
            edges.append(next(it for it in self.graph.edges(source) if targets[it] == state))
            state = source
        return state, edges[::-1]


class _Loop:
    """A walk within a fair set, grown until it is closed and owes no group anything."""

    def __init__(self, graph: Graph, groups: Groups, fair: Sequence[int], start: int) -> None:
        self._graph = graph
        self._groups = groups
        self._fair = fair
        self._start = self._here = start
        self._edges: list[int] = []
        self._taken: set[int] = set()
        self._owed = self._live(start)

    def close(self) -> list[int]:
        while self._owed or self._here != self._start:
            for edge in self._nearest(self._pays if self._owed else self._returns):
                self._follow(edge)
        return self._edges

    def _live(self, state: int) -> set[int]:
        return {group for label in self._graph.marks(state) for group in self._groups.of[label]}

    def _paid_by(self, edge: int) -> set[int]:
        rows, groups = self._graph.rows, self._groups
        live = self._live(rows.edge_target[edge])
        relieved = {it for it in self._owed - live if not groups.strong[it]}
        return relieved | self._owed.intersection(groups.of[rows.edge_label[edge]])

    def _pays(self, edge: int) -> bool:
        return bool(self._paid_by(edge))

    def _returns(self, edge: int) -> bool:
        return self._graph.rows.edge_target[edge] == self._start

    def _follow(self, edge: int) -> None:
        rows, groups = self._graph.rows, self._groups
        self._owed -= self._paid_by(edge)
        self._taken.update(groups.of[rows.edge_label[edge]])
        self._edges.append(edge)
        self._here = rows.edge_target[edge]
        self._owed |= {it for it in self._live(self._here) - self._taken if groups.strong[it]}

    def _nearest(self, is_wanted: Callable[[int], bool]) -> list[int]:
        """A shortest path within the set that ends in a wanted edge. Self-loops are no steps."""
        graph, fair = self._graph, self._fair
        arrival = {self._here: (NONE, NONE)}
        queue = deque(arrival)
        while True:
            graph.allowance.check(graph.size)
            state = queue.popleft()
            for edge in graph.edges(state):
                target = graph.rows.edge_target[edge]
                if target == state or fair[target] != fair[state]:
                    continue
                if is_wanted(edge):
                    path = []
                    while edge != NONE:
                        path.append(edge)
                        state, edge = arrival[state]
                    return path[::-1]
                if target not in arrival:
                    arrival[target] = state, edge
                    queue.append(target)
