"""Boolean circuits, and a SAT solver that is given only the gates that a question reaches.

A literal is a nonzero int, and its negative is its negation.
"""

from collections.abc import Callable, Iterable, Sequence

from pysat.solvers import Glucose4

TRUE = 1
FALSE = -1

MOST_GATES = 3_000_000
CONFLICTS_BETWEEN_CHECKS = 2_000
EFFORT_BETWEEN_CHECKS = 1_000


class TooLarge(Exception):
    """The circuit would not fit in memory. The message says what is too large."""


class Circuit:
    """Inputs and "and" gates. Equal gates are shared, and constants are folded.

    `check` is called now and then during long work, and may raise to end it.
    """

    def __init__(self, check: Callable[[], None]) -> None:
        self.check = check
        self._effort = 0
        self.operands: list[tuple[int, ...]] = [(), ()]
        self._gates: dict[tuple[int, ...], int] = {}

    def input(self) -> int:
        self.operands.append(())
        return len(self.operands) - 1

    def spend(self, effort: int) -> None:
        self._effort += effort
        if self._effort > EFFORT_BETWEEN_CHECKS:
            self._effort = 0
            self.check()

    def inputs(self) -> list[int]:
        return [gate for gate, operands in enumerate(self.operands) if gate > TRUE and not operands]

    def both(self, a: int, b: int) -> int:
        if a in (TRUE, b):
            return b
        if b == TRUE:
            return a
        if a in (FALSE, -b) or b == FALSE:
            return FALSE
        return self._gate((a, b) if a < b else (b, a))

    def either(self, a: int, b: int) -> int:
        return -self.both(-a, -b)

    def every(self, literals: Iterable[int]) -> int:
        """Stops reading at the first literal that is false."""
        found = set()
        for literal in literals:
            if literal == FALSE or -literal in found:
                return FALSE
            found.add(literal)
        found.discard(TRUE)
        if len(found) < 2:
            return found.pop() if found else TRUE
        return self._gate(tuple(sorted(found)))

    def some(self, literals: Iterable[int]) -> int:
        return -self.every(-literal for literal in literals)

    def choose(self, condition: int, then: int, otherwise: int) -> int:
        if then == otherwise:
            return then
        return self.either(self.both(condition, then), self.both(-condition, otherwise))

    def same(self, a: int, b: int) -> int:
        return self.choose(a, b, -b)

    def one_of(self, count: int) -> list[int]:
        """New literals of which exactly one is true: the first, if all their inputs are false."""
        later = [TRUE]
        for _ in range(count - 1):
            later.append(self.both(later[-1], self.input()))
        return [self.both(a, -b) for a, b in zip(later, [*later[1:], FALSE], strict=True)][:count]

    def _gate(self, operands: tuple[int, ...]) -> int:
        gate = self._gates.get(operands)
        if gate is None:
            gate = self._gates[operands] = len(self.operands)
            self.operands.append(operands)
            self.spend(1)
            if gate > MOST_GATES:
                raise TooLarge(f"its formulas need more than {MOST_GATES:,} gates")
        return gate


class Model:
    """A value for each input, and so for each literal."""

    def __init__(self, circuit: Circuit, true_inputs: Iterable[int]) -> None:
        self._operands = circuit.operands
        self._values = dict.fromkeys([TRUE, *true_inputs], True)

    def __getitem__(self, literal: int) -> bool:
        gate = abs(literal)
        if gate not in self._values:
            operands = self._operands[gate]
            self._values[gate] = bool(operands) and all(self[it] for it in operands)
        return self._values[gate] == (literal > 0)


class Solver:
    def __init__(self, circuit: Circuit) -> None:
        self._circuit = circuit
        self._sat = Glucose4(bootstrap_with=[[TRUE]])
        self._numbers = {TRUE: TRUE, FALSE: FALSE}
        self._defined = {TRUE, FALSE}
        self._inputs: list[int] = []
        self._assumed: Sequence[int] = ()

    def satisfiable(self, literals: Sequence[int], conflicts: int | None = None) -> bool:
        """With a number of `conflicts`, the answer is also no if those are not enough to tell."""
        self._define(literals)
        self._assumed = literals
        assumptions = [self._numbers[literal] for literal in literals]
        while True:
            self._circuit.check()
            self._sat.conf_budget(conflicts or CONFLICTS_BETWEEN_CHECKS)
            answer: bool | None = self._sat.solve_limited(assumptions)
            if answer is not None or conflicts:
                return bool(answer)

    def model(self) -> Model:
        """After a yes."""
        values = self._sat.get_model()
        numbered = ((gate, self._numbers[gate]) for gate in self._inputs)
        true = (
            gate for gate, number in numbered if number <= len(values) and values[number - 1] > 0
        )
        return Model(self._circuit, true)

    def core(self) -> set[int]:
        """After a no: literals of the question that cannot hold together."""
        numbers = set(self._sat.get_core() or ())
        return {literal for literal in self._assumed if self._numbers[literal] in numbers}

    def prefer(self, literals: Sequence[int], wishes: Sequence[int]) -> Model:
        """After a yes to `literals`: a model of them that no other wish could be added to."""
        model = self.model()
        granted = [*literals, *(wish for wish in wishes if model[wish])]
        waiting = [wish for wish in wishes if not model[wish]]
        while waiting:
            if self.satisfiable([*granted, waiting.pop(0)]):
                model = self.model()
                granted = [*literals, *(wish for wish in wishes if model[wish])]
                waiting = [wish for wish in waiting if not model[wish]]
        return model

    def _define(self, literals: Iterable[int]) -> None:
        """Add the clauses that make each literal imply what it stands for."""
        numbers, add = self._numbers, self._sat.add_clause
        pending = [literal for literal in literals if literal not in self._defined]
        while pending:
            literal = pending.pop()
            if literal in self._defined:
                continue
            self._defined.add(literal)
            operands = self._circuit.operands[abs(literal)]
            for part in (literal, *operands):
                if part not in numbers:
                    self._number(abs(part))
            if literal > 0:
                for operand in operands:
                    add([-numbers[literal], numbers[operand]])
                pending += operands
            elif operands:
                add([-numbers[literal], *(-numbers[operand] for operand in operands)])
                pending += [-operand for operand in operands]

    def _number(self, gate: int) -> None:
        number = len(self._numbers) // 2 + 1
        self._numbers[gate], self._numbers[-gate] = number, -number
        if not self._circuit.operands[gate]:
            self._inputs.append(gate)
