"""Any machine of a few states, given by its parameters, with one contract of each kind."""

from xval import (
    LeadsTo,
    Node,
    Nodes,
    Spec,
    action,
    contract,
    initial,
    needs,
    parameter,
    progress,
    require,
    strongly_fair,
    transient,
    weakly_fair,
)


class Machines(Spec):
    """An edge is (kind, source, target). Kinds 1 and 2 are weakly fair, 3 and 4 strongly."""

    places: Nodes[Node] = parameter()
    edges: set[tuple[int, Node, Node]] = parameter()
    pending: set[Node] = parameter(frozenset())
    premise: set[Node] = parameter([0])
    goal: set[Node] = parameter()

    at: Node

    @initial
    def start(self) -> None:
        self.at = self.places[0]

    def move(self, kind: int) -> None:
        targets = {to for k, source, to in self.edges if k == kind and source == self.at}
        require(len(targets) > 0)
        self.at = min(targets)

    @action
    def free(self, to: Node) -> None:
        require((0, self.at, to) in self.edges)
        self.at = to

    @action(kind=lambda self: {1, 2})
    def weak(self, kind: int) -> None:
        self.move(kind)

    @action(kind=lambda self: {3, 4})
    def strong(self, kind: int) -> None:
        self.move(kind)

    @transient
    def waiting(self) -> bool:
        return self.at in self.pending

    Weak = contract("Weak fairness.", weakly_fair(weak))
    Strong = contract("Strong fairness.", strongly_fair(strong))
    Brief = contract("No wait is endless.", waiting)

    @progress
    def arrives(self) -> LeadsTo:
        return LeadsTo(self.at in self.premise, self.at in self.goal)

    strong_needed = needs("It takes strong fairness.", arrives, Strong)
