"""TLC takes the first state's successors column by column, and CPython row by row."""

from xval import Node, Nodes, Spec, action, initial, parameter, require


class Grid(Spec):
    nodes: Nodes[Node] = parameter(8)

    cell: int

    @initial
    def start(self) -> None:
        self.cell = -1

    @action
    def pick(self, row: Node, column: Node) -> None:
        assert self.cell != 70
        require(self.cell < 0)
        self.cell = 10 * row + column
