"""Proofs as graphs of rules, and their text as Lean terms."""

from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property

from translator.immutable import immutable
from translator.lean.auto.terms import FALSE, Term, signed
from translator.lean.data import APPLICATION, apply
from translator.lean.expressions import OPEN
from translator.text.layout import ATOM, Text, hanging

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def subscripted(label: str, number: int) -> str:
    """A name for use within a proof. No name from a spec has a subscript."""
    return label + str(number).translate(_SUBSCRIPTS)


@immutable(eq=False)
class Derivation:
    """`rule` applied to `parts` proves `claim`. With no rule, the first part is applied.

    Lean must infer the types of the first `majors` parts; it knows what to expect of the others.
    `is_inferred` says whether it can infer this one's. One that `assumes` a hypothesis is a `fun`.
    """

    claim: Term
    rule: str
    parts: tuple["Derivation | Term", ...] = ()
    majors: int = 0
    is_inferred: bool = False
    assumes: "Derivation | None" = None
    is_hypothesis: bool = False

    @property
    def premises(self) -> Iterator["Derivation"]:
        return (part for part in self.parts if isinstance(part, Derivation))

    @cached_property
    def hypotheses(self) -> frozenset["Derivation"]:
        if self.is_hypothesis:
            return frozenset([self])
        used = frozenset[Derivation]().union(*(premise.hypotheses for premise in self.premises))
        return used - {self.assumes} if self.assumes else used


shared = cache(Derivation)
"""The same object for the same reasoning, which is then written once. Its claim must be exact."""


def given(claim: Term, text: str, *, is_inferred: bool = True) -> Derivation:
    return Derivation(claim, text, is_inferred=is_inferred)


def hypothesis(claim: Term) -> Derivation:
    return Derivation(claim, "", is_inferred=True, is_hypothesis=True)


def use(claim: Term, rule: str, major: Derivation, *rest: Derivation | Term) -> Derivation:
    """A consequence whose statement follows from that of `major`."""
    return shared(claim, rule, (major, *rest), majors=1, is_inferred=True)


def show(claim: Term, rule: str, *parts: Derivation | Term) -> Derivation:
    """A rule that Lean applies backwards from the claim."""
    return Derivation(claim, rule, parts)


def contradiction(positive: Derivation, negative: Derivation) -> Derivation:
    if negative.is_inferred:
        return use(FALSE, "", negative, positive)
    return use(FALSE, "Auto.clash", positive, negative)


def refuted(formula: Term, value: bool, assumed: Derivation, absurd: Derivation) -> Derivation:
    """The formula lacks the value that it was assumed to have."""
    rule = "" if value else "Classical.byContradiction "
    return Derivation(signed(formula, not value), rule, (absurd,), assumes=assumed)


class Writer:
    """Prints a derivation. What it uses twice is a `have`, as far out as its hypotheses allow."""

    def __init__(self, root: Derivation, numbers: Iterator[int]) -> None:
        self._numbers = numbers
        self._names: dict[Derivation, str] = {}
        self._uses: Counter[Derivation] = Counter()
        self._order: list[Derivation] = []
        self._count(root)
        self.text = self._scope(root, frozenset())

    def _count(self, node: Derivation) -> None:
        self._uses[node] += 1
        if self._uses[node] == 1:
            for premise in node.premises:
                self._count(premise)
            self._order.append(node)

    def _is_shared(self, node: Derivation) -> bool:
        is_name = not node.parts and (node.is_inferred or node.rule == "rfl")
        is_partly_applied = node.claim.name == "∀" and not node.assumes
        return self._uses[node] > 1 and not is_name and not is_partly_applied

    def _scope(self, body: Derivation, assumed: frozenset[Derivation]) -> Text:
        lines = []
        for node in self._order:
            if self._is_shared(node) and node not in self._names and node.hypotheses <= assumed:
                value = self._rule(node, assumed).text
                name = self._names[node] = subscripted("h", next(self._numbers))
                claim = "" if node.is_inferred else f" : {node.claim!r}"
                lines.append(hanging(f"have {name}{claim} :=", value))
            if node is body:
                break
        result = self._reference(body, assumed, inferred=False)
        return Text("\n".join([*lines, result.text]), OPEN) if lines else result

    def _reference(self, node: Derivation, assumed: frozenset[Derivation], inferred: bool) -> Text:
        if node in self._names:
            return Text(self._names[node])
        text = self._rule(node, assumed)
        if inferred and not node.is_inferred:
            return Text(hanging(f"show {node.claim!r} from", text.text), OPEN)
        return text

    def _rule(self, node: Derivation, assumed: frozenset[Derivation]) -> Text:
        if node.assumes:
            name = self._names[node.assumes] = subscripted("h", next(self._numbers))
            body = self._scope(next(node.premises), assumed | {node.assumes})
            return Text(hanging(f"{node.rule}fun {name} =>", body.text), OPEN)
        parts = [
            part.lean
            if isinstance(part, Term)
            else self._reference(part, assumed, position < node.majors)
            for position, part in enumerate(node.parts)
        ]
        if not parts:
            return Text(node.rule, OPEN if " " in node.rule else ATOM)
        if node.rule:
            return apply(node.rule, *parts)
        if not parts[1:]:
            return parts[0]
        is_short = "\n" not in parts[0].text
        return apply(parts[0].within(APPLICATION if is_short else ATOM), *parts[1:])
