"""Tables of compound values, which a search keeps outside the heap, in every kind of use."""

from dataclasses import dataclass

from xval import (
    Node,
    Nodes,
    Spec,
    action,
    initial,
    invariant,
    parameter,
    require,
    step_property,
    witness,
)


@dataclass(frozen=True)
class Note:
    author: Node
    text: int


class Tables(Spec):
    nodes: Nodes[Node] = parameter()
    rounds: int = parameter(1)

    inbox: dict[Node, dict[Node, list[int]]]
    notes: dict[Node, Note | None]
    saved: dict[Node, Note | None]
    history: list[dict[Node, Note | None]]
    moves: int

    def count(self, table: dict[Node, Note | None]) -> int:
        return len([i for i in self.nodes if table[i] is not None])

    def move(self, i: Node) -> None:
        require(self.moves < 3 and i < 2)
        self.moves += 1

    @initial
    def start(self) -> None:
        self.inbox = {i: {j: [] for j in self.nodes} for i in self.nodes}
        self.notes = dict.fromkeys(self.nodes, None)
        self.saved = dict.fromkeys(self.nodes, None)
        self.history = []
        self.moves = 0

    @action
    def broadcast(self, i: Node) -> None:
        self.move(i)
        for k in range(self.rounds):
            for j in self.nodes:
                self.inbox[j][i] = [k, self.moves]

    @action
    def write(self, i: Node) -> None:
        self.move(i)
        self.notes[i] = Note(i, len(self.inbox[i][i]))

    @action
    def erase(self, i: Node) -> None:
        self.move(i)
        self.notes[i] = None
        if self.notes == self.saved:
            self.inbox[i][i] = []

    @action
    def swap(self, i: Node) -> None:
        self.move(i)
        before = self.notes.copy()
        self.notes = self.saved.copy()
        self.notes[i] = before[i]
        self.saved = before

    @action
    def archive(self, i: Node) -> None:
        self.move(i)
        self.saved[i] = self.notes[i]
        if self.saved not in self.history:
            self.history.append(self.saved.copy())

    @invariant
    def notes_are_saved(self) -> bool:
        return self.count(self.notes) <= self.count(self.saved)

    @witness
    def all_is_archived(self) -> bool:
        return any(table == self.notes for table in self.history)

    @step_property
    def notes_stay(self, after: "Tables") -> bool:
        return after.notes == self.notes
