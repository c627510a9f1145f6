"""A spec's claims and steps in plain logic, and how the generated statements follow from them."""

from collections.abc import Callable, Iterator, Sequence, Set
from enum import Enum, auto
from itertools import count
from typing import TypeAlias

from translator import ir
from translator.immutable import immutable
from translator.ir import build
from translator.ir.datatypes import DictType, ListType, MapType, NodeType, RecordType, SetType, Type
from translator.ir.traversal import reads, writes
from translator.lean.auto.comprehensions import kinds_needed
from translator.lean.auto.derivations import subscripted
from translator.lean.auto.equivalences import Meaning, joined
from translator.lean.auto.meaning import COMMIT, Reader, with_domain
from translator.lean.auto.parts import STATES, Scope
from translator.lean.auto.terms import (
    AFTER,
    BEFORE,
    TRUE,
    Term,
    binders,
    connect,
    equal,
    quantify,
    subterms,
)
from translator.lean.auto.theory import Theory
from translator.lean.auto.vocabulary import YES, has_lawful_order, operation
from translator.lean.data import apply, comment
from translator.lean.expressions import OPEN
from translator.text.layout import ATOM, Text, beside, hanging

_SCOPE = dict(zip(STATES, (BEFORE, AFTER), strict=True))


class About(Enum):
    PARAMETERS = auto()
    STATE = auto()
    STEP = auto()


_CONTEXTS = {
    About.PARAMETERS: ("(p : Params)", "p"),
    About.STATE: ("{p : Params} (s : State p)", "s"),
    About.STEP: ("{p : Params} (s s' : State p)", "s s'"),
}


@immutable(eq=False)
class Lemma:
    """One conjunct of the claim or assumption `owner`. It is said only if `needs` have nodes."""

    name: str
    owner: str
    about: About
    formula: Term
    needs: tuple[NodeType, ...]
    reads: frozenset[str]

    @property
    def definition(self) -> str:
        return f"Lemma.{self.name}"

    @property
    def statement(self) -> str:
        return f"{self.definition} {_CONTEXTS[self.about][1]}"


Proofs: TypeAlias = Callable[[Lemma], Text]


@immutable()
class Conjunction:
    """`combine` proves a condition as the generated Lean states it, from proofs of its lemmas."""

    lemmas: tuple[Lemma, ...]
    combine: Callable[[Proofs], Text]


@immutable(eq=False)
class Step:
    """An action or the initial step, as a formula over `values` and the states."""

    action: ir.Action
    name: str
    values: tuple[Term, ...]
    formula: Term
    is_initial: bool

    @property
    def arguments(self) -> str:
        states = ["s'"] if self.is_initial else ["s", "s'"]
        return " ".join([*states, *(value.name for value in self.values)])

    @property
    def context(self) -> str:
        states = "s'" if self.is_initial else "s s'"
        return f"{{p : Params}} ({states} : State p){binders(self.values)}"

    @property
    def definition(self) -> str:
        return f"Step.{self.name}"

    @property
    def statement(self) -> str:
        return f"{self.definition} {self.arguments}"


def function_of(names: Sequence[str], body: Text) -> Text:
    return Text(hanging(f"fun {' '.join(names)} =>", body.text), OPEN) if names else body


def _conjuncts(formula: Term) -> Iterator[Term]:
    if formula.name == "∧":
        for part in formula.args:
            yield from _conjuncts(part)
    elif formula is not TRUE:
        yield formula


def _covers_its_type(claim: ir.Declaration, choice: ir.Choice) -> bool:
    """Such a domain is left out, which makes the lemma stronger and easier to use."""
    is_declared = "among" in claim.domains or any(it.label in claim.domains for it in choice.vars)
    kinds = [kind for var in choice.vars for kind in var.type.walk()]
    return not is_declared and not any(isinstance(it, RecordType) and it.is_union for it in kinds)


def _in_order(value: Term, compared: Set[Type], reader: Reader) -> Iterator[Term]:
    """That the sets within the value keep their members in order, as far as they are compared."""
    kind = value.type
    match kind:
        case SetType(item) if has_lawful_order(item):
            if any(kind in whole.walk() for whole in compared):
                yield operation("InOrder", value)
        case SetType(item) | ListType(item):
            member = reader.variable("member", item)
            for formula in _in_order(member, compared, reader):
                yield quantify("∀", [member], connect("→", operation("∈", member, value), formula))
        case MapType(key=key_type):
            key = reader.variable("key", key_type)
            is_partial = isinstance(kind, DictType)
            guard = [operation("∈", key, operation("keys", value))] if is_partial else []
            for formula in _in_order(operation("get", value, key), compared, reader):
                yield quantify("∀", [key], connect("→", *guard, formula))
        case RecordType(variants=variants):
            for variant in variants:
                words = reader.vocabulary
                guard = [equal(words.tester(value, variant), YES)] if kind.is_union else []
                for name, _ in variant.fields:
                    for formula in _in_order(words.accessor(value, name), compared, reader):
                        yield connect("→", *guard, formula)


class Statements:
    def __init__(self, theory: Theory) -> None:
        self._theory, self._spec = theory, theory.spec
        self._words, self._printer = theory.vocabulary, theory.printer
        self._numbers = count()
        self._declare_commit()

    def _declare_commit(self) -> None:
        variables = self._spec.variables
        values = [self._words.local(subscripted("x", k), it.type) for k, it in enumerate(variables)]
        fields = [self._words.state_variable(variable, AFTER).lean.text for variable in variables]
        same = " ∧ ".join(f"{field} = {it.name}" for field, it in zip(fields, values, strict=True))
        state = apply("State.mk", *(value.lean for value in values)).text
        head = f"theorem {COMMIT} {{p : Params}} {{s' : State p}}{binders(values, '{}')} :"
        statement = hanging(head, f"some ({state}) = some s' ↔ {same or 'True'}", 4)
        proof = "cases s'\n  rw [Option.some.injEq, eq_comm, State.mk.injEq]" if values else "simp"
        self._theory.declarations.add(COMMIT, f"{statement} := by\n  {proof}")

    def _declare_parts(self, formula: Term) -> set[NodeType]:
        """Gives the kinds that must have a node for Lean to state the formula."""
        needs = set(self._words.needs([formula]))
        for term in subterms([formula]):
            if part := self._theory.parts.by_name.get(term.name):
                self._theory.about_part(part.name)
                needs |= kinds_needed(part.expr)
        return needs - self._theory.nonempty

    def _reads(self, formula: Term) -> frozenset[str]:
        found = set()
        for term in subterms([formula]):
            if part := self._theory.parts.by_name.get(term.name):
                found |= {variable.name for variable in reads(part.expr)}
            elif term.args == (BEFORE,):
                found.add(term.name.removeprefix("State."))
        return frozenset(found)

    def _lemma(self, owner: str, doc: str, label: str, about: About, formula: Term) -> Lemma:
        name = self._theory.names.member("Lemmas", label, str(next(self._numbers)))
        needs = tuple(sorted(self._declare_parts(formula), key=str))
        lemma = Lemma(name, owner, about, formula, needs, self._reads(formula))
        given = "".join(f"∀ _ : NeZero {self._words.data.count(it).text},\n" for it in needs)
        head = f"def {lemma.definition} {_CONTEXTS[about][0]} : Prop :="
        doc = f"/-- {comment(doc)} -/\n" if doc else ""
        self._theory.declarations.add(
            lemma.definition, doc + hanging(head, given + formula.lean.text)
        )
        return lemma

    def _split(
        self,
        owner: ir.Declaration,
        about: About,
        meaning: Meaning,
        variables: Sequence[Term] = (),
        domains: Sequence[tuple[Term, Text]] = (),
    ) -> Conjunction:
        """`domains` are what the variables are known to meet, each with its proof."""
        parts = list(dict.fromkeys(_conjuncts(meaning.formula)))
        lemmas = {}
        for number, part in enumerate(parts, 1):
            formula = quantify("∀", variables, connect("→", *(it for it, _ in domains), part))
            label = f"{owner.name}_{number}" if parts[1:] else owner.name
            lemmas[part] = self._lemma(owner.name, owner.doc, label, about, formula)

        def combine(proofs: Proofs) -> Text:
            def proof(formula: Term) -> Text:
                if formula.name == "∧":
                    return apply("And.intro", *map(proof, formula.args))
                if formula is TRUE:
                    return Text("True.intro")
                args = [*(it.lean for it in variables), *(known for _, known in domains)]
                whole = proofs(lemmas[formula])
                return apply(whole.within(ATOM), *args)

            return apply("Auto.back", proof(meaning.formula), meaning.iff)

        return Conjunction(tuple(lemmas.values()), combine)

    def condition(self, owner: ir.Declaration, about: About, expr: ir.Expr) -> Conjunction:
        """One with no arguments, stated as a proposition."""
        return self._split(owner, about, self._theory.reader().proposition(expr, _SCOPE))

    def claim(self, claim: ir.Invariant | ir.StepProperty) -> Conjunction:
        """That its method returns True for all arguments in their domains."""
        reader = self._theory.reader()
        variables = reader.variables(claim.args)
        scope = {**_SCOPE, **variables}
        is_law = isinstance(claim, ir.Invariant) and claim.is_law
        guarded = [] if is_law else [it for it in claim.choices if not build.is_nodes(it.source)]
        domains = []
        for position, choice in enumerate(guarded):
            if not _covers_its_type(claim, choice):
                inside = reader.proposition(build.in_domain([choice]), scope)
                path = ".2" * position + (".1" if guarded[position + 1 :] else "")
                domains.append((inside.formula, apply("Auto.forth", Text(f"h{path}"), inside.iff)))
        about = About.STEP if isinstance(claim, ir.StepProperty) else About.STATE
        bound = list(variables.values())
        meaning = reader.truth(claim.body, scope)
        split = self._split(claim, About.PARAMETERS if is_law else about, meaning, bound, domains)
        names = [*(variable.name for variable in bound), *(["h"] if guarded else [])]
        return Conjunction(split.lemmas, lambda proofs: function_of(names, split.combine(proofs)))

    def kept_in_order(self, formulas: Sequence[Term]) -> Iterator[Lemma]:
        """For each set in the state that may have to be shown equal to another."""
        compared = {it.args[0].type for it in subterms(formulas) if it.name == "Same"}
        for variable in self._spec.variables:
            value = self._words.state_variable(variable, BEFORE)
            for formula in _in_order(value, compared, self._theory.reader()):
                yield self._lemma(
                    variable.name, "", f"{variable.name}_in_order", About.STATE, formula
                )

    def assumption(self, assumption: ir.Condition) -> Lemma:
        """`NAME_given'` gives it from the generated statement's hypothesis."""
        meaning = self._theory.reader().truth(assumption.body, {})
        lemma = self._lemma(
            assumption.name, assumption.doc, assumption.name, About.PARAMETERS, meaning.formula
        )
        assumed = self._printer.term(assumption.body).text
        head = f"theorem {lemma.name}_given' {{p : Params}} (h : {assumed}) : {lemma.statement} :="
        proof = apply("Auto.forth", Text("h"), meaning.iff).text
        self._theory.declarations.add(f"{lemma.name}_given'", hanging(head, proof))
        return lemma

    def _arguments(self, reader: Reader, action: ir.Action) -> dict[str, Term]:
        return {
            name: self._words.local(subscripted(variable.name, 0), variable.type)
            for name, variable in reader.variables(action.args).items()
        }

    def _declare_step(self, step: Step, formula: str, hypotheses: str, proof: Text) -> None:
        self._declare_parts(step.formula)
        name, declarations = step.definition, self._theory.declarations
        doc = f"/-- {comment(step.action.doc)} -/\n" if step.action.doc else ""
        declarations.add(name, doc + hanging(f"def {name} {step.context} : Prop :=", formula))
        head = hanging(
            f"theorem {step.name}_taken' {step.context}", f"{hypotheses} : {step.statement} :=", 4
        )
        declarations.add(f"{step.name}_taken'", f"{head}\n{beside('  ', proof.text)}")

    def step(self, action: ir.Action) -> Step:
        """It begins with which variables keep their values. `NAME_taken'` gives it."""
        reader = self._theory.reader()
        values = self._arguments(reader, action)
        meaning = reader.step(action, {**_SCOPE, **values})
        name = self._theory.names.declaration(action)
        step = Step(action, name, tuple(values.values()), meaning.formula, is_initial=False)
        written = [it for it in self._spec.variables if it.name in writes(action.body)]
        members = [self._theory.names.member("State", variable.name) for variable in written]
        fields = ", ".join(f"{member} := s'.{member}" for member in members)
        keeps = "s with " if len(written) < len(self._spec.variables) else ""
        frame = f"s' = {{ {keeps}{fields} }}" if written else "s' = s"
        label = self._printer.action(action, *(value.lean for value in step.values))
        result = apply("step s", label)
        kept = f"show Auto.After {result.within(ATOM)} fun s' => {frame} from"
        proof = apply(
            "And.intro",
            apply(
                Text(hanging(kept, _frame(with_domain(action)).text), OPEN).within(ATOM),
                Text("s' h"),
            ),
            apply("Auto.forth", Text("h"), meaning.iff),
        )
        formula = f"{frame} ∧\n{meaning.formula.lean.within(35)}"
        self._declare_step(step, formula, f"(h : {result.text} = some s')", proof)
        return step

    def start(self) -> tuple[Step, Callable[[Text], Text]]:
        """Also what makes a proof about all initial states of one about `s'`, given `step'`."""
        action, reader = self._spec.initial, self._theory.reader()
        values = self._arguments(reader, action)
        scope: Scope = {STATES[1]: AFTER, **values}
        guarded = [choice for choice in action.choices if not build.is_nodes(choice.source)]
        inside = [reader.proposition(build.in_domain([choice]), scope) for choice in guarded]
        meaning = joined("∧", *inside, reader.effect(action.body, scope))
        name = self._theory.names.declaration(action)
        step = Step(action, name, tuple(values.values()), meaning.formula, is_initial=True)
        with self._printer.binding(action.args) as names:
            domain = [self._printer.proposition(build.in_domain([it])).within(36) for it in guarded]
            taken = " ∧ ".join([*domain, f"{' '.join([name, 'p', *names])} = some s'"])
            original = f"fun{self._printer.binders(action.args)} => {taken}" if names else taken
        hypothesis = apply(f"({original})", *(value.lean for value in step.values)).text
        proof = apply("Auto.forth", Text("h"), meaning.iff)
        self._declare_step(step, meaning.formula.lean.text, f"(h : {hypothesis})", proof)

        def for_all(body: Text) -> Text:
            known = [subscripted("h", action.choices.index(choice)) for choice in guarded]
            taken = f"⟨{', '.join([*known, 'h'])}⟩" if known else "h"
            given = f"have step' := {name}_taken' {step.arguments} {taken}\n{body.text}"
            text = apply("Auto.each_result", function_of(["s'", "h"], Text(given)))
            for position, choice in reversed(list(enumerate(action.choices))):
                pattern = ", ".join(values[var.name].name for var in choice.vars)
                rule = "each_member" if isinstance(choice.source.type, SetType) else "each_choice"
                names = [f"({pattern})" if choice.vars[1:] else pattern, subscripted("h", position)]
                text = apply(f"Auto.{rule}", function_of(names, text))
            return text

        return step, for_all


def _frame(body: ir.Expr) -> Text:
    match body:
        case ir.Require():
            return apply("Auto.after_ite", _frame(body.body), Text("Auto.after_none"))
        case ir.If():
            return apply("Auto.after_ite", _frame(body.then), _frame(body.otherwise))
        case ir.Let() | ir.Assert():
            return _frame(body.body)
    return apply("Auto.after_some", Text("rfl"))
