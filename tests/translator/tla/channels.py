"""Stores two tables deep, and lists that lose their first item, if they have one."""

from xval import Node, Nodes, Spec, action, initial, parameter, require


class Channels(Spec):
    nodes: Nodes[Node] = parameter()

    queue: dict[Node, dict[Node, list[int]]]
    moves: int

    def move(self) -> None:
        require(self.moves < 3)
        self.moves += 1

    @initial
    def start(self) -> None:
        self.queue = {i: {j: [] for j in self.nodes} for i in self.nodes}
        self.moves = 0

    @action
    def send(self, i: Node, j: Node) -> None:
        self.move()
        self.queue[i][j].append(len(self.queue[i][i]) + len(self.queue[j][i]))

    @action
    def lose(self, i: Node, j: Node) -> None:
        self.move()
        self.queue[i][j] = self.queue[i][j][1:]

    @action
    def copy_row(self, i: Node, j: Node) -> None:
        """The inner store is not into the row that it replaces."""
        self.move()
        row = {k: self.queue[j][k].copy() for k in self.nodes}
        row[i] = []
        self.queue[i] = row
