"""Finds instances of some clauses that contradict each other.

Z3 gives a model of the instances so far, and those that it does not yet satisfy are added, the ones
about the oldest terms first. A term's age grows with each instance that it took to make it.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from translator.ir.datatypes import SetType, Type
from translator.lean.auto.axioms import Axiom
from translator.lean.auto.candidates import Candidate, Match
from translator.lean.auto.clauses import Clause
from translator.lean.auto.smt import Solver
from translator.lean.auto.tableau import PARTS
from translator.lean.auto.terms import FALSE, PROP, Role, Term, connect, leaf, substitute, subterms

# What an instance adds to the age of its terms.
_STEP = 1
_WITNESS = 2
_QUIET = 8
_SPARE = 16
"""For a new witness where an old term seems to do."""
_MOST_PER_ROUND = 150


class Effort(NamedTuple):
    """`work` counts steps and not time, so that no outcome depends on the machine.

    The costs are ages, added to a guess at a hypothesis and to one at a rare fact.
    """

    work: int
    cost_of_guess: int = 7
    cost_of_rarity: int = 7
    tries_smaller_sets: bool = False


class Instance(NamedTuple):
    clause: Clause
    values: Mapping[Term, Term]


def _guards(formula: Term, value: bool) -> Iterator[Term]:
    """The memberships that hold wherever the formula has this value."""
    if formula.name == "¬":
        yield from _guards(formula.args[0], not value)
    elif formula.name == "∈" and value:
        yield formula
    for (position, holds), _ in PARTS.get((formula.name, value), ()) if formula.name != "¬" else ():
        yield from _guards(formula.args[position], holds)


def _disjuncts(formula: Term) -> Iterator[Term]:
    if formula.name == "∨":
        for part in formula.args:
            yield from _disjuncts(part)
    else:
        yield formula


class _Rule:
    """A clause with variables. One from a hypothesis is tried wherever its guards hold."""

    def __init__(self, clause: Clause, axiom: Axiom | None, sole_witnesses: Sequence[Term]) -> None:
        self.clause = clause
        self.triggers = axiom.triggers if axiom else ()
        self.is_rare = bool(axiom and axiom.is_rare)
        self.delay = _QUIET if axiom and axiom.is_quiet else 0
        self.guards = tuple(_guards(clause.body, False))
        self.parents = {
            variable: [
                (term.symbol, position)
                for term in subterms([clause.body])
                for position, arg in enumerate(term.args)
                if arg is variable and not term.is_interpreted
            ]
            for variable in clause.variables
        }
        choices = (it for it in clause.removals if it.reason and it.instance and it.instance.args)
        self.choice = next(choices, None)
        self.weight = _WITNESS if self.choice else 0 if axiom and axiom.is_free else _STEP
        for variable, parents in self.parents.items():
            # Whatever set is asked about may be asked for members, so that tells little.
            if isinstance(variable.type, SetType):
                parents[:] = [it for it in parents if it[0].name != "∈"] or parents
        # Where some term would do for a witness, there is no call for a new one.
        self.stand_ins = {it: leaf(it.name, it.type, Role.VARIABLE) for it in sole_witnesses}
        parts = (
            part for part in _disjuncts(clause.body) if set(subterms([part])) & set(sole_witnesses)
        )
        self.unwitnessed = substitute(connect("∨", *parts, FALSE), self.stand_ins)


class _Offer(NamedTuple):
    age: int
    is_false: bool
    rule: _Rule
    terms: Mapping[Term, Term]
    makes_witness: bool


@dataclass
class _Added:
    instance: Instance
    is_needed: bool = False


class _Search:
    def __init__(
        self,
        clauses: Mapping[Clause, Axiom | None],
        example: Callable[[Type], Term],
        effort: Effort,
    ) -> None:
        self._example, self._work_left = example, effort.work
        self._effort = effort
        self._solver = Solver()
        self._ages: dict[Term, int] = {}
        self._added: dict[Term, _Added] = {}
        self._level = 0
        witnesses = {
            clause: [it.instance for it in clause.removals if it.reason and it.instance]
            for clause in clauses
        }
        shared = Counter(witness for found in witnesses.values() for witness in set(found))
        self._rules = []
        for clause, axiom in clauses.items():
            if clause.variables:
                sole = [it for it in witnesses[clause] if it.args and shared[it] == 1]
                self._rules.append(_Rule(clause, axiom, sole))
            else:
                self._add(Instance(clause, {}), 0)

    def _add(self, instance: Instance, age: int) -> bool:
        formula = substitute(instance.clause.body, instance.values)
        if added := self._added.get(formula):
            is_news, added.is_needed = not added.is_needed, True
            return is_news
        self._added[formula] = _Added(instance)
        self._solver.add(formula)
        for term in subterms([formula]):
            if term not in self._ages:
                is_logic = term.type is PROP and term.is_interpreted
                self._ages[term] = (
                    max((self._ages[it] for it in term.args), default=0) if is_logic else age
                )
        return True

    def run(self) -> list[Instance] | None:
        while is_satisfiable := self._solver.is_satisfiable():
            candidate = Candidate(self._solver, self._ages)
            for formula, added in self._added.items():
                # One that was made for another case of the proof would only bring stray terms.
                if added.is_needed or candidate.relevant.issuperset(added.instance.values.values()):
                    candidate.depend_on(formula)
            self._work_left -= len(self._added)
            if not self._extend(candidate) or candidate.work > self._work_left:
                return None
            self._work_left -= candidate.work
        core = None if is_satisfiable is None else Solver().minimal_core(list(self._added))
        return None if core is None else [self._added[formula].instance for formula in core]

    def _extend(self, candidate: Candidate) -> bool:
        """What merely unfolds a term comes first, since it tells which other instances apply."""

        def offers(rules: Iterable[_Rule], guess: bool = False) -> list[_Offer]:
            return [offer for rule in rules for offer in self._offers(rule, candidate, guess)]

        found: list[_Offer] = []
        for weight in (0, _STEP, _WITNESS):
            found += offers(rule for rule in self._rules if rule.weight == weight)
            due = [it for it in found if it.is_false or it.age <= self._level or not weight]
            if self._take(due):
                return True
        found += offers((rule for rule in self._rules if rule.triggers), guess=True)
        # There are many ways to guess at a hypothesis, so they are listed only when one may be due.
        if self._take_oldest([it for it in found if it.age < self._effort.cost_of_guess]):
            return True
        found += offers((rule for rule in self._rules if not rule.triggers), guess=True)
        return self._take_oldest(found)

    def _take_oldest(self, found: Sequence[_Offer]) -> bool:
        for age in sorted({offer.age for offer in found}):
            self._level = max(self._level, age)
            due = [offer for offer in found if offer.age == age]
            if self._take([it for it in due if not it.makes_witness]) or self._take(due):
                return True
        return False

    def _take(self, offers: list[_Offer]) -> bool:
        """One witness for a rule at a time, since it may serve for the rule's other instances."""
        taken: list[_Rule] = []
        offers.sort(key=lambda it: (not it.is_false, it.age, -len(set(it.terms.values()))))
        for age, _, rule, terms, makes_witness in offers:
            is_due = len(taken) < _MOST_PER_ROUND and not (makes_witness and rule in taken)
            if is_due and self._add(Instance(rule.clause, terms), age + rule.delay):
                taken.append(rule)
        return bool(taken)

    def _offers(self, rule: _Rule, candidate: Candidate, guess: bool) -> Iterator[_Offer]:
        """A guess is an instance of a rare fact, or of a hypothesis whatever its guards."""
        triggers = rule.triggers
        if triggers and guess != rule.is_rare:
            return
        is_blind = guess and not triggers
        surcharge = self._effort.cost_of_guess if is_blind else self._effort.cost_of_rarity * guess
        for trigger in triggers or [()]:
            bound = {variable for pattern in trigger for variable in pattern.free}
            guards = [it for it in rule.guards if not (is_blind or bound.issuperset(it.free))]
            matches = [Match({}, {}, 0)]
            for pattern in (*trigger, *guards):
                wanted = True if pattern in rule.guards else None
                matches = [it for old in matches for it in candidate.matches(pattern, old, wanted)]
            for match in matches:
                for whole, value in self._completions(
                    rule, candidate, match, guess or bool(triggers)
                ):
                    if not self._is_witnessed(rule, candidate, whole):
                        cost, is_new = self._cost(rule, candidate, whole)
                        age = whole.age + cost + surcharge
                        yield _Offer(age, value is not None, rule, whole.terms, is_new)

    def _cost(self, rule: _Rule, candidate: Candidate, match: Match) -> tuple[int, bool]:
        """What the instance adds to the age of its terms, and whether it makes a new witness."""
        if rule.choice is None:
            return rule.weight, False
        formula, value, witness, _ = rule.choice
        assert witness
        if candidate.value(witness, match.values) is not None:
            return _STEP, False
        if rule.delay:
            return _WITNESS, True
        variable, body = formula.args
        # What holds of all the terms so far may fail on the next, unless it is known of a witness.
        olds = (
            candidate.uses(witness.symbol)
            if body.has_quantifier
            else candidate.domain(variable.type)
        )
        cases = ({**match.values, variable: candidate.exact(old)} for old in olds)
        is_spare = any(candidate.seems(body, value, values) for values in cases)
        young = sum(self._ages.get(it, 0) > 0 for it in match.terms.values())
        return _WITNESS * max(young, 1) + _SPARE * is_spare, True

    def _completions(
        self, rule: _Rule, candidate: Candidate, match: Match, guess: bool
    ) -> Iterator[tuple[Match, int | None]]:
        """With a term for each variable, such that the clause is not known to hold."""
        value = candidate.value(rule.clause.body, match.values)
        if value or candidate.work > self._work_left:
            return
        variable = next((it for it in rule.clause.variables if it not in match.terms), None)
        if variable is None:
            yield match, value
            return
        terms = candidate.domain(variable.type)
        if not guess and rule.parents[variable]:
            used = (it.args[k] for head, k in rule.parents[variable] for it in candidate.uses(head))
            terms = list({candidate.exact(term): term for term in reversed(list(used))}.values())
        for term in terms:
            yield from self._completions(
                rule, candidate, candidate.bind(match, variable, term), guess
            )
        if guess and not terms and not rule.triggers:
            any_value = match._replace(
                terms={**match.terms, variable: self._example(variable.type)}
            )
            yield from self._completions(rule, candidate, any_value, guess)

    def _is_witnessed(self, rule: _Rule, candidate: Candidate, match: Match) -> bool:
        variables = list(rule.stand_ins.values())
        domains = [map(candidate.exact, candidate.domain(variable.type)) for variable in variables]
        return 0 < len(variables) <= 2 and any(
            candidate.value(
                rule.unwitnessed, match.values | dict(zip(variables, values, strict=True))
            )
            for values in product(*domains)
        )


def find_instances(
    clauses: Mapping[Clause, Axiom | None], example: Callable[[Type], Term], effort: Effort
) -> list[Instance] | None:
    return _Search(clauses, example, effort).run()
