"""The part of a model that some formulas depend on, and what it says of other terms."""

import operator
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

from translator.ir.datatypes import Type
from translator.lean.auto.smt import Solver
from translator.lean.auto.terms import PROP, Role, Symbol, Term, is_numeral

_COMPUTED: dict[str, Callable[..., int]] = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "neg": operator.neg},
    **{"/": operator.floordiv, "%": operator.mod, "≤": operator.le, "<": operator.lt},
    **{"=": operator.eq, "↔": operator.eq, "¬": operator.not_},
    **{"True": lambda: True, "False": lambda: False},
}
# The value of each operand that decides a connective, and the value that it then has.
_DECISIVE = {"∧": (False, False, False), "∨": (True, True, True), "→": (False, True, True)}

_SOLVER_CALL = 10

Values: TypeAlias = Mapping[Term, int]


_Results: TypeAlias = Mapping[tuple[object, ...], int]
"""By a symbol and the values of its arguments."""
_Evaluator: TypeAlias = Callable[[_Results, Values], int | None]


@cache
def _evaluator(term: Term) -> _Evaluator:
    """Closures, since this is where the search spends its time."""
    head, parts = term.symbol, [_evaluator(arg) for arg in term.args]
    if head.role is Role.VARIABLE:
        return lambda _, values: values.get(term)
    if is_numeral(term):
        number = int(head.name)
        return lambda results, values: number
    if head.name in _DECISIVE:
        return _short_circuit(parts[0], parts[1], *_DECISIVE[head.name])
    if term.is_interpreted:
        compute = _COMPUTED[head.name]

        def computed(results: _Results, values: Values) -> int | None:
            args = [part(results, values) for part in parts]
            return None if None in args else compute(*args)

        return computed
    match parts:
        case [only]:
            return lambda results, values: results.get((head, only(results, values)))
        case [one, two]:
            return lambda results, it: results.get((head, one(results, it), two(results, it)))
    return lambda results, values: results.get((head, *[part(results, values) for part in parts]))


def _short_circuit(
    left: _Evaluator, right: _Evaluator, by_left: bool, by_right: bool, decided: bool
) -> _Evaluator:
    def evaluate(results: _Results, values: Values) -> int | None:
        first = left(results, values)
        if first == by_left or (second := right(results, values)) == by_right:
            return decided
        return None if first is None or second is None else not decided

    return evaluate


class Match(NamedTuple):
    """A term for each of some variables. `age` is that of the youngest term that was matched."""

    terms: dict[Term, Term]
    values: dict[Term, int]
    age: int


class Candidate:
    """Values are ints: see `Solver.value`. A term that no formula depends on has none."""

    def __init__(self, solver: Solver, ages: Mapping[Term, int]) -> None:
        self._solver, self._ages = solver, ages
        self._exact: dict[Term, int] = {}
        self.relevant: set[Term] = set()
        self._tables: dict[Symbol, dict[tuple[int, ...], Term]] = defaultdict(dict)
        self._results: dict[tuple[object, ...], int] = {}
        self._by_result: dict[tuple[Symbol, int], list[Term]] = defaultdict(list)
        self._domains: dict[Type, dict[int, Term]] = defaultdict(dict)
        self.work = 0

    def exact(self, term: Term) -> int:
        """The value of a term that the solver has been given."""
        value = self._exact.get(term)
        if value is None:
            if not term.is_interpreted:
                value = self._solver.value(term)
                self.work += _SOLVER_CALL
            elif is_numeral(term):
                value = int(term.name)
            elif decisive := _DECISIVE.get(term.name):
                left, right = term.args
                is_decided = self.exact(left) == decisive[0] or self.exact(right) == decisive[1]
                value = is_decided == decisive[2]
            else:
                value = _COMPUTED[term.name](*map(self.exact, term.args))
            self._exact[term] = value
        return value

    def depend_on(self, term: Term) -> None:
        """Takes in as little as it needs to give the term its value."""
        if term in self.relevant:
            return
        self.relevant.add(term)
        self.work += 1
        parts: Sequence[Term] = term.args
        if decisive := _DECISIVE.get(term.name):
            deciding = [it for it, value in zip(parts, decisive) if self.exact(it) == value]  # noqa: B905
            if deciding:
                parts = [
                    min(deciding, key=lambda it: -1 if it in self.relevant else self._ages[it])
                ]
        for part in parts:
            self.depend_on(part)
        if term.type is not PROP:
            self._keep_oldest(self._domains[term.type], self.exact(term), term)
        if not term.is_interpreted:
            key, table = tuple(map(self.exact, term.args)), self._tables[term.symbol]
            if key not in table:
                table[key] = term
                self._results[(term.symbol, *key)] = self.exact(term)
                self._by_result[term.symbol, self.exact(term)].append(term)

    def _keep_oldest(self, domain: dict[int, Term], value: int, term: Term) -> None:
        if value not in domain or is_numeral(term) or self._ages[term] < self._ages[domain[value]]:
            domain[value] = term

    def value(self, term: Term, values: Values) -> int | None:
        """None if it depends on a variable with no value, or on a term that has none."""
        self.work += 3
        return _evaluator(term)(self._results, values)

    def domain(self, kind: Type) -> list[Term]:
        return list(self._domains[kind].values())

    def uses(self, head: Symbol) -> list[Term]:
        return list(self._tables[head].values())

    def seems(self, formula: Term, wanted: bool, values: Values, *, if_open: bool = False) -> bool:
        """Whether it has this value as far as the terms go. What is said of all may be open."""
        if not formula.has_quantifier:
            found = self.value(formula, values)
            return if_open if found is None else found == wanted
        if formula.name == "¬":
            return self.seems(formula.args[0], not wanted, values, if_open=if_open)
        left, right = formula.args
        if formula.role is Role.QUANTIFIER:
            of_all = (formula.name == "∀") == wanted
            cases = ({**values, left: value} for value in self._domains[left.type])
            results = (self.seems(right, wanted, it, if_open=of_all) for it in cases)
            return all(results) if of_all else any(results)
        if formula.name == "↔":
            return False
        sides = (left, wanted != (formula.name == "→")), (right, wanted)
        results = (self.seems(side, value, values, if_open=if_open) for side, value in sides)
        return all(results) if (formula.name == "∧") == wanted else any(results)

    def _unpacked(self, term: Term) -> Term:
        """`x` for a field of a value that is made from `x`, which is older and shorter."""
        if term.name.startswith("."):
            whole = self._unpacked(term.args[0])
            for part in whole.args if whole.role is Role.CONSTRUCTOR else ():
                if part.type == term.type and self.exact(part) == self.exact(term):
                    return self._unpacked(part)
        return term

    def bind(self, match: Match, variable: Term, term: Term) -> Match:
        term = self._unpacked(term)
        values = {**match.values, variable: self.exact(term)}
        return Match({**match.terms, variable: term}, values, max(match.age, self._ages[term]))

    def matches(self, pattern: Term, match: Match, value: int | None = None) -> Iterator[Match]:
        """The ways to make the pattern a term that has a value: this one, if it is given."""
        if all(variable in match.values for variable in pattern.free):
            found = self.value(pattern, match.values)
            if found is not None and value in (None, found):
                yield match
        elif pattern.role is Role.VARIABLE:
            yield from (self.bind(match, pattern, term) for term in self.domain(pattern.type))
        elif pattern.is_interpreted:
            yield match
        else:
            head = pattern.symbol
            for term in self.uses(head) if value is None else self._by_result[head, value]:
                self.work += 1
                older = match._replace(age=max(match.age, self._ages[term]))
                yield from self._arguments(pattern.args, term.args, older)

    def _arguments(
        self, patterns: Sequence[Term], terms: Sequence[Term], match: Match
    ) -> Iterator[Match]:
        if not patterns:
            yield match
        elif patterns[0].role is Role.VARIABLE and patterns[0] not in match.values:
            yield from self._arguments(
                patterns[1:], terms[1:], self.bind(match, patterns[0], terms[0])
            )
        else:
            for longer in self.matches(patterns[0], match, self._exact[terms[0]]):
                yield from self._arguments(patterns[1:], terms[1:], longer)
