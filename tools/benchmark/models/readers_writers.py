"""Readers and writers, served in the order in which they ask."""

from xval import (
    LeadsTo,
    Node,
    Nodes,
    Spec,
    action,
    always_eventually,
    contract,
    initial,
    instance,
    invariant,
    parameter,
    progress,
    require,
    weakly_fair,
)


class ReadersWriters(Spec):
    actors: Nodes[Node] = parameter()

    readers: set[Node]
    writers: set[Node]
    waiting: list[tuple[Node, bool]]
    """Who asks, and whether to write."""

    instances = (instance(actors=3),)

    @initial
    def start(self) -> None:
        self.readers, self.writers, self.waiting = set(), set(), []

    @action
    def ask(self, i: Node, to_write: bool) -> None:
        require((i, to_write) not in self.waiting)
        self.waiting.append((i, to_write))

    @action
    def admit(self) -> None:
        require(len(self.waiting) > 0 and not self.writers)
        i, to_write = self.waiting.pop(0)
        if to_write:
            require(not self.readers)
            self.writers.add(i)
        else:
            self.readers.add(i)

    @action(i=lambda self: self.readers | self.writers)
    def finish(self, i: Node) -> None:
        self.readers.discard(i)
        self.writers.discard(i)

    Fair = contract(
        "All keep asking, the queue moves, and someone finishes.",
        weakly_fair(ask),
        weakly_fair(admit),
        weakly_fair(finish, each=[]),
    )

    @invariant
    def writers_are_alone(self) -> bool:
        return not self.writers or (len(self.writers) == 1 and not self.readers)

    @progress
    def reads(self, i: Node) -> LeadsTo:
        return always_eventually(i in self.readers)

    @progress
    def writes(self, i: Node) -> LeadsTo:
        return always_eventually(i in self.writers)

    @progress
    def stops_reading(self, i: Node) -> LeadsTo:
        return always_eventually(i not in self.readers)

    @progress
    def stops_writing(self, i: Node) -> LeadsTo:
        return always_eventually(i not in self.writers)
