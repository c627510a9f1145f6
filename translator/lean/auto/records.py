"""Facts about a spec's enums, dataclasses, unions and tuples."""

from collections.abc import Iterator, Set

from translator.ir.datatypes import (
    EnumType,
    NodeType,
    OptionalType,
    RecordType,
    TupleType,
    Type,
    Variant,
)
from translator.lean.auto.axioms import Axiom
from translator.lean.auto.declarations import Declarations
from translator.lean.auto.terms import Term, connect, equal, quantify
from translator.lean.auto.vocabulary import NO, YES, Vocabulary, half, halves, operation, pair
from translator.text.layout import hanging


class Records:
    def __init__(
        self, vocabulary: Vocabulary, declarations: Declarations, nonempty: Set[NodeType]
    ) -> None:
        self._words = vocabulary
        self._declarations = declarations
        self._nonempty = nonempty

    def about(self, kind: Type) -> Iterator[Axiom]:
        whole = self._words.variable("whole'", kind)
        match kind:
            case EnumType():
                cases = [equal(whole, self._words.constant(member, kind)) for member in kind.cls]
                yield self._one_of(whole, cases)
            case OptionalType(item):
                value = self._words.variable("value'", item)
                some = operation("some", value)
                yield self._computed([value], operation("get!", some), value, some)
            case TupleType():
                parts = [self._words.variable(f"x{k}'", it) for k, it in enumerate(halves(kind))]
                made = pair(kind, parts)
                yield from (self._computed(parts, half(made, k), parts[k], made) for k in (0, 1))
                yield self._computed([whole], whole, pair(kind, [half(whole, 0), half(whole, 1)]))
            case RecordType(variants=variants):
                for variant in variants:
                    yield from self._of_variant(kind, variant, whole)
                if kind.is_union:
                    tests = [self._words.tester(whole, variant) for variant in variants]
                    answers = [
                        [equal(it, YES if it is test else NO) for it in tests] for test in tests
                    ]
                    proof = f"⟨{', '.join('rfl' for _ in tests)}⟩"
                    yield self._one_of(whole, [connect("∧", *row) for row in answers], proof)

    def _computed(self, variables: list[Term], left: Term, right: Term, *when: Term) -> Axiom:
        formula = quantify("∀", variables, equal(left, right))
        return Axiom(formula, "rfl", (when or (left,),), self._words.needs([formula]))

    def _of_variant(self, kind: RecordType, variant: Variant, whole: Term) -> Iterator[Axiom]:
        words = self._words
        fields = [words.variable(f"x{k}'", of) for k, (_, of) in enumerate(variant.fields)]
        made = words.record(kind, variant, fields)
        for (name, _), field in zip(variant.fields, fields, strict=True):
            yield self._computed(fields, words.accessor(made, name), field, made)
        read = [words.accessor(whole, name) for name, _ in variant.fields]
        if not kind.is_union:
            yield self._computed([whole], whole, words.record(kind, variant, read))
            return
        for other in kind.variants:
            answer = YES if other is variant else NO
            yield self._computed(fields, words.tester(made, other), answer, made)
        # Where Lean has no accessor for a field, its value is only said to exist.
        values = [
            value if words.needs([value]) <= self._nonempty else field
            for value, field in zip(read, fields, strict=True)
        ]
        unnamed = [field for field in fields if field in values]
        shape = quantify("∃", unnamed, equal(whole, words.record(kind, variant, values)))
        test = words.tester(whole, variant)
        proof = f"⟨{'_, ' * len(unnamed)}rfl⟩" if unnamed else "rfl"
        wrong = "fun h => absurd h Bool.false_ne_true"
        cases = [f"fun _ => {proof}" if other is variant else wrong for other in kind.variants]
        name = f"{made.name}_eq"
        yield self._by_cases(name, whole, connect("→", equal(test, YES), shape), cases, test)

    def _one_of(self, whole: Term, cases: list[Term], proof: str = "rfl") -> Axiom:
        last = len(cases) - 1
        proofs = [
            ".inr <| " * k + (f".inl {proof}" if k < last else proof) for k in range(len(cases))
        ]
        name = f"{self._words.names.type(whole.type)}.one_of"
        return self._by_cases(name, whole, connect("∨", *cases), proofs, whole)

    def _by_cases(self, name: str, whole: Term, body: Term, cases: list[str], when: Term) -> Axiom:
        name, formula = f"{name}'", quantify("∀", [whole], body)
        head = hanging(f"theorem {name} (p : Params) :", formula.lean.text, 4)
        steps = "".join(f"\n  · exact {case}" for case in cases)
        self._declarations.add(name, f"{head} := by\n  intro whole\n  cases whole{steps}")
        return Axiom(formula, f"{name} p", ((when,),))
