"""Proves one formula from hypotheses, as a Lean term."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from itertools import count, product
from typing import NamedTuple, Self

from translator.ir.datatypes import NodeType, SetType
from translator.lean.auto.axioms import Axiom
from translator.lean.auto.clauses import Clause, Clausifier, Opening
from translator.lean.auto.declarations import names_in
from translator.lean.auto.derivations import Derivation, Writer, given, subscripted, use
from translator.lean.auto.instances import Effort, find_instances
from translator.lean.auto.tableau import Consequence, Fact, NotRefutedError, Tableau, parts_of
from translator.lean.auto.terms import (
    FALSE,
    Role,
    Term,
    equal,
    instantiate,
    leaf,
    negation,
    numeral,
    signed,
    subterms,
)
from translator.lean.auto.theory import Theory
from translator.lean.auto.vocabulary import operation
from translator.lean.data import apply
from translator.lean.expressions import OPEN
from translator.text.layout import Text, hanging

_LONG = 1_500
"""In words. Lean takes seconds over a proof of this length."""


class Premise(NamedTuple):
    """`proof` is its Lean term, which first takes a proof that each of `needs` has a node."""

    formula: Term
    proof: str
    needs: tuple[NodeType, ...] = ()


class Goal(NamedTuple):
    """`values` are what the theorem's statement names, beside `p` and the states."""

    formula: Term
    needs: tuple[NodeType, ...] = ()
    values: tuple[Term, ...] = ()


def prove(theory: Theory, premises: Sequence[Premise], goal: Goal, effort: Effort) -> Text | None:
    try:
        return _Search(theory, premises, goal, effort).proof()
    except NotRefutedError:
        return None


def _size(proof: Text) -> int:
    return len(proof.text.split())


def _named(formula: Term, value: bool, name: str) -> Fact:
    """Lean may know it only by the name of a definition, which is enough unless it is an atom."""
    is_compound = formula.role in (Role.CONNECTIVE, Role.QUANTIFIER)
    return Fact(formula, value, given(signed(formula, value), name, is_inferred=is_compound))


def _after(openings: Iterable[Opening], body: Text) -> Text:
    """The body under those of the openings that it needs."""
    used, lines = set(names_in(body.text)), [body.text]
    for names, text in reversed(list(openings)):
        if not names or used.intersection(names):
            used.update(names_in(text))
            lines.append(text)
    return Text("\n".join(reversed(lines)), OPEN) if lines[1:] else body


class _Search:
    def __init__(
        self, theory: Theory, premises: Sequence[Premise], goal: Goal, effort: Effort
    ) -> None:
        self._theory, self._words = theory, theory.vocabulary
        self._premises, self._goal, self._effort = premises, goal, effort
        self._numbers = count(1)
        self._values = list(goal.values)
        self._facts: list[Fact] = []
        self._openings: list[Opening] = []

    def _name(self, label: str = "h") -> str:
        return subscripted(label.rstrip("'"), next(self._numbers))

    def _local(self, variable: Term) -> Term:
        self._values.append(self._words.local(self._name(variable.name), variable.type))
        return self._values[-1]

    def proof(self) -> Text:
        return self._show(self._goal.formula, [], ["_" for _ in self._goal.needs])

    def _show(self, formula: Term, earlier: Sequence[Fact], names: list[str]) -> Text:
        assumed = list(earlier)
        while formula.name in ("∀", "→"):
            if formula.name == "∀":
                value = self._local(formula.args[0])
                names.append(value.name)
                formula = instantiate(formula, value)
            else:
                names.append(self._name())
                assumed.append(Fact(formula.args[0], True, given(formula.args[0], names[-1])))
                formula = formula.args[1]
        body = self._apart()._by_contradiction(formula, assumed)
        if formula.name == "∧" and _size(body) > _LONG:
            # Shown one at a time, the cases of one side do not multiply those of the other.
            with suppress(NotRefutedError):
                sides = (self._apart()._show(side, assumed, []) for side in formula.args)
                body = min(body, apply("And.intro", *sides), key=_size)
        return Text(f"fun {' '.join(names)} =>\n{body.text}", OPEN) if names else body

    def _apart(self) -> Self:
        twin = copy(self)
        twin._values, twin._facts, twin._openings = list(self._values), [], []
        return twin

    def _by_contradiction(self, formula: Term, assumed: Sequence[Fact]) -> Text:
        head = ""
        if formula is not FALSE:
            name = self._name()
            is_negation = formula.name == "¬"
            head = f"{'' if is_negation else 'Classical.byContradiction '}fun {name} =>"
            denial = _named(formula, False, name)
            if is_negation:
                denial = Fact(formula.args[0], True, given(formula.args[0], name))
            assumed = [*assumed, denial]
        for premise in self._premises:
            if not premise.needs:
                self._add(_named(premise.formula, True, premise.proof), self._facts, self._openings)
        for fact in assumed:
            self._add(fact, self._facts, self._openings)
        body = _after(self._openings, self._in_each_world(self._known_nodes(), {}))
        return Text(f"{head}\n{body.text}", OPEN) if head else body

    def _add(self, fact: Fact, facts: list[Fact], openings: list[Opening]) -> None:
        """Splits conjunctions, and names what is said outright to exist."""
        formula, value, proof = fact
        if parts := parts_of(fact):
            for part in parts:
                self._add(part, facts, openings)
        elif formula.name == ("∃" if value else "∀"):
            local, name = self._local(formula.args[0]), self._name()
            exists = use(
                FALSE, "Exists.elim", proof if value else use(FALSE, "Auto.not_all", proof)
            )
            text = f"{Writer(exists, self._numbers).text.text} fun {local.name} {name} =>"
            openings.append(Opening((local.name, name), text))
            body = instantiate(formula, local)
            self._add(Fact(body, value, given(signed(body, value), name)), facts, openings)
        else:
            facts.append(fact)

    def _known_nodes(self) -> dict[NodeType, Term]:
        terms = [*self._goal.values, *subterms(fact.formula for fact in self._facts), *self._values]
        closed = [term for term in terms if not term.free]
        nodes = {it.type: it for it in reversed(closed) if isinstance(it.type, NodeType)}
        for kind in (*self._theory.nonempty, *self._goal.needs):
            nodes.setdefault(kind, leaf(f"(default : {self._words.annotation(kind)})", kind))
        return nodes

    def _in_each_world(self, nodes: Mapping[NodeType, Term], empty: Mapping[NodeType, str]) -> Text:
        """A proof that picks a node from nowhere needs a second one for when there is none."""
        unknown = [kind for kind in self._words.kinds if kind not in nodes and kind not in empty]
        if not unknown:
            return self._refute(nodes, empty)
        kind = unknown[0]
        node = self._words.local(self._name("node"), kind)
        some = self._in_each_world({**nodes, kind: node}, empty)
        if node.name not in names_in(some.text):
            return some
        name = self._name("empty")
        none = self._in_each_world(nodes, {**empty, kind: name})
        cases = [
            Text(hanging(f"fun {it} =>", body.text), OPEN)
            for it, body in ((node.name, some), (name, none))
        ]
        return apply("Auto.some_or_none", self._words.data.count(kind), *cases)

    def _refute(self, nodes: Mapping[NodeType, Term], empty: Mapping[NodeType, str]) -> Text:
        facts, openings = list(self._facts), list[Opening]()
        proofs = {}
        for kind in dict.fromkeys(it for premise in self._premises for it in premise.needs):
            if kind in nodes:
                proofs[kind] = self._name()
                proof = apply("Auto.count_ne_zero", nodes[kind].lean).text
                # Instances are found by their type, so no later step need name this one.
                is_optional = nodes[kind].name.startswith("node")
                openings.append(
                    Opening(
                        (proofs[kind],) if is_optional else (), f"have {proofs[kind]} := {proof}"
                    )
                )
        for formula, text, needs in self._premises:
            if needs and proofs.keys() >= set(needs):
                applied = " ".join([text, *(proofs[kind] for kind in needs)])
                self._add(_named(formula, True, applied), facts, openings)
        for kind, name in empty.items():
            zero = equal(self._words.count(kind), numeral(0))
            facts.append(Fact(zero, True, given(zero, f"Auto.count_zero {name}")))
        # A node that nothing is said of still shows that there is one.
        named = set(subterms(fact.formula for fact in facts))
        for kind, node in nodes.items():
            if node in self._values and node not in named:
                inside = operation("∈", node, self._words.nodes(kind))
                facts.append(
                    Fact(inside, True, given(inside, apply("List.mem_finRange", node.lean).text))
                )
        facts += self._smaller_sets(facts) if self._effort.tries_smaller_sets else ()
        nonempty = {*self._theory.nonempty, *self._goal.needs, *proofs}
        clausifier = Clausifier(self._words, self._numbers, nodes, empty)
        absurd = self._contradiction(facts, nonempty, clausifier)
        return _after([*openings, *clausifier.openings], Writer(absurd, self._numbers).text)

    def _smaller_sets(self, facts: Sequence[Fact]) -> list[Fact]:
        """What is said of all sets is often needed for one that lacks a value of the step's."""
        terms = list(subterms(fact.formula for fact in facts))
        bound = {term.args[0].type for term in terms if term.role is Role.QUANTIFIER}
        values = self._goal.values
        members = [it for it in terms if it in values or (it.args and it.args[0] in values)]
        found = []
        for whole, member in product(self._values, members):
            if whole.type in bound and whole.type == SetType(member.type) and not member.free:
                gone = operation("∈", member, operation("discard", whole, member))
                proof = apply("Auto.not_mem_discard", whole.lean, member.lean).text
                found.append(Fact(gone, False, given(negation(gone), proof)))
        return found

    def _contradiction(
        self, facts: Sequence[Fact], nonempty: set[NodeType], clausifier: Clausifier
    ) -> Derivation:
        formulas = [fact.formula for fact in facts]
        axioms = self._theory.facts_about(formulas, nonempty)
        sources: list[tuple[Fact, Axiom | None]] = [(fact, None) for fact in facts]
        for axiom in axioms:
            proof = given(axiom.formula, axiom.proof, is_inferred=axiom.proof != "rfl")
            sources.append((Fact(axiom.formula, True, proof), axiom))
        origins: dict[Clause, Fact] = {}
        advice: dict[Clause, Axiom | None] = {}
        for fact, when in sources:
            for clause in clausifier.clauses(fact.formula, fact.value):
                origins[clause], advice[clause] = fact, when
        instances = find_instances(advice, clausifier.example, self._effort)
        if instances is None:
            raise NotRefutedError
        consequences: dict[tuple[Term, bool], dict[Term, Consequence]] = defaultdict(dict)
        for clause, values in instances:
            for removal in clause.removals:
                closed, consequence = removal.consequence(values)
                consequences[closed, removal.value].setdefault(consequence.formula, consequence)
        roots = list(dict.fromkeys(origins[clause] for clause, _ in instances))
        expansions = {key: list(found.values()) for key, found in consequences.items()}
        return Tableau(roots, expansions, self._theory.shapes).refute()
