"""Contracts and progress claims, in forms that TLC can check.

TLC quantifies a temporal formula only over a constant set. A family whose domain changes with the
state is therefore written in one of these ways:

- over every value of its arguments, if their types are finite, except for a progress claim
  on an instance that was searched;
- under a reduction, which renames integers, by groups that agree on the finite part;
- for a contract in a graph with no cycle, as one formula for the whole family. Every run there
  ends by idling in one state, where the two forms say the same;
- otherwise over the arguments that a search found live, with an invariant that none is missed.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from translator import ir
from translator.immutable import immutable
from translator.ir import build
from translator.ir.datatypes import OptionalType, RecordType, SetType, TupleType, Type
from translator.ir.traversal import expressions_of, has_finite_arguments, is_finite, reads
from translator.ir.values import Value
from translator.text.layout import ATOM, Text, beside, hanging
from translator.tla.data import OPEN, all_values, constant, sequence, string
from translator.tla.expressions import LOGIC, RELATION, bullets, call, infix, junction, negation
from translator.tla.machine import Definition, MachineModule, about_state, define


@immutable()
class Shape:
    """What a search of the instance found out."""

    acyclic: bool
    ranges: Mapping[str, frozenset[tuple[Value, ...]]]


def is_constant(family: ir.Declaration) -> bool:
    return not any(reads(choice.source) for choice in family.choices)


def needs_shape(family: ir.Declaration, reduced: bool) -> bool:
    return not (reduced or is_constant(family) or has_finite_arguments(family))


def contract_needs_shape(contract: ir.Contract, reduced: bool) -> bool:
    single = [term.actions[0] for term in contract.fairness if term.is_per_step]
    grouped = [var for term in contract.fairness if not term.is_per_step for var in term.each]
    return any(
        needs_shape(family, reduced) for family in (*contract.transient, *single)
    ) or not all(is_finite(var.type) for var in grouped)


@dataclass
class Temporal:
    """Writes formulas, and collects the invariants that say that their ranges are enough."""

    machine: MachineModule
    shape: Shape | None
    covers: dict[str, Definition] = field(default_factory=dict)

    def contract(self, contract: ir.Contract) -> Definition:
        printer = self.machine.printer
        terms = []
        for condition in contract.transient:
            with printer.binding(condition.args):
                pending = self._in_domain_and(condition, condition.body)
                bare = about_state(printer.expression(condition.body), expressions_of(condition))
                terms.append(self._term(condition, bare, pending, pending, _not_forever))
        for term in contract.fairness:
            form = _fairness("SF" if term.strong else "WF")
            if not term.is_per_step:
                terms.append(self._group(term, form))
                continue
            (action,) = term.actions
            with printer.binding(action.args) as args:
                step = printer.guarded_step(action, *args)
                live = Text(f"ENABLED <<{step.text}>>_vars", OPEN)
                bare = call(self.machine.names.operator(action.name), *args)
                terms.append(self._term(action, bare, step, live, form))
        return define(
            self.machine.names.operator(contract.name), bullets("/\\", terms), contract.doc
        )

    def progress(self, claim: ir.Progress) -> Definition:
        printer = self.machine.printer
        with printer.binding(claim.args):
            premise = self._in_domain_and(claim, claim.premise)
            goal = about_state(printer.expression(claim.goal), [claim.goal])
            if claim.lasting:
                goal = Text(f"[]{goal.within(ATOM)}", OPEN)
            leads_to = infix(premise, "~>", goal, LOGIC)
            if is_constant(claim) and _is_always_true(claim.premise):
                # The same claim, in a form for which TLC builds no tableau.
                eventually = f"<>{goal.text}" if claim.lasting else f"[]<>{goal.within(ATOM)}"
                leads_to = Text(eventually, OPEN)
            formula = self._for_each(claim, premise, leads_to)
        return define(self.machine.names.operator(claim.name), formula, claim.doc)

    def never_asked(self, claim: ir.Progress) -> Definition:
        """TLC refuses a temporal formula over an empty range; this invariant implies the claim."""
        printer = self.machine.printer
        with printer.binding(claim.args):
            never = negation(about_state(printer.expression(claim.premise), [claim.premise]))
            body = printer.quantified("\\A", claim.choices, never)
        return define(self.machine.names.operator(claim.name), body)

    def _group(self, term: ir.Fairness, form: Callable[[Text], Text]) -> Text:
        names, printer = self.machine.names, self.machine.printer
        with printer.binding(term.each):
            formula = form(junction("\\/", [self._members(term, it) for it in term.actions]))
            if not term.each:
                return formula
            whole = build.pack(term.each)
            if is_finite(whole.type):
                return _for_all(printer.text(whole), all_values(whole.type, names), formula)
            # A group that is missed is assumed nothing of, which cannot make a claim pass.
            assert self.shape is not None
            live = self.shape.ranges
            groups = (
                term.group_of(it, args) for it in term.actions for args in live.get(it.name, ())
            )
            found = frozenset(group if len(group) > 1 else group[0] for group in groups)
            if not found:
                return Text("TRUE")
            return _for_all(
                printer.text(whole), constant(found, SetType(whole.type), names), formula
            )

    def _members(self, term: ir.Fairness, action: ir.Action) -> Text:
        """Any step of the action with the arguments that the group is for."""
        printer = self.machine.printer
        with printer.binding([arg for arg in action.args if arg not in term.each]):
            step = call(self.machine.names.operator(action.name), *map(printer.text, action.args))
            for choice in reversed(action.choices):
                if choice.vars[0] not in term.each:
                    step = printer.quantified("\\E", [choice], step)
                elif (offered := build.in_domain([choice])) != build.TRUE:
                    step = junction("/\\", [printer.expression(offered), step])
        return step

    def _in_domain_and(self, family: ir.Declaration, condition: ir.Expr) -> Text:
        both = build.all_of([build.in_domain(family.choices), condition])
        return about_state(self.machine.printer.expression(both), [both])

    def _term(
        self,
        family: ir.Declaration,
        member: Text,
        with_domain: Text,
        live: Text,
        form: Callable[[Text], Text],
    ) -> Text:
        printer = self.machine.printer
        if self.machine.reduced and not has_finite_arguments(family):
            whole = build.pack(family.args)
            key = self._finite_parts([(printer.text(it), it.type) for it in family.args])
            if key is None:
                return form(printer.quantified("\\E", family.choices, member))
            with printer.binding([ir.Var(whole.type, "group#0")]) as (group,):
                in_group = junction("/\\", [infix(key[0], "=", Text(group), RELATION), member])
                formula = form(printer.quantified("\\E", family.choices, in_group))
                return _for_all(group, key[1], formula)
        if self.shape and self.shape.acyclic and needs_shape(family, self.machine.reduced):
            return form(printer.quantified("\\E", family.choices, member))
        return self._for_each(family, live, form(with_domain))

    def _for_each(self, family: ir.Declaration, live: Text, formula: Text) -> Text:
        names, printer = self.machine.names, self.machine.printer
        if is_constant(family):
            return printer.quantified("\\A", family.choices, formula)
        whole = build.pack(family.args)
        pattern = printer.expression(whole)
        # A goal is evaluated for every value in the range, and may fault on one that is never live.
        if has_finite_arguments(family) and not (self.shape and isinstance(family, ir.Progress)):
            return _for_all(pattern.text, all_values(whole.type, names), formula)
        assert self.shape is not None
        found = (it if len(it) > 1 else it[0] for it in self.shape.ranges.get(family.name, ()))
        values = constant(frozenset(found), SetType(whole.type), names)
        covered = infix(live, "=>", infix(pattern, "\\in", values, RELATION), LOGIC)
        name = names.operator(family.name, "InRange")
        self.covers[name] = define(name, printer.quantified("\\A", family.choices, covered))
        return _for_all(pattern.text, values, formula)

    def _finite_parts(self, parts: list[tuple[str, Type]], *tag: str) -> tuple[Text, Text] | None:
        found = [(Text(it), Text(f"{{{it}}}")) for it in tag]
        found += filter(None, (self._finite_part(Text(text), of) for text, of in parts))
        if len(found) == 1 and not tag:
            return found[0]
        keys, ranges = [key.text for key, _ in found], [it.within(ATOM) for _, it in found]
        product = " \\X ".join(ranges) if len(found) > 1 else f"{{{sequence(keys).text}}}"
        return (sequence(keys), Text(product, OPEN)) if found else None

    def _finite_part(self, value: Text, kind: Type) -> tuple[Text, Text] | None:
        """`traversal.finite_part_for` of a value, and the set of all that it can be."""
        names = self.machine.names
        whole = value.within(ATOM)
        match kind:
            case _ if is_finite(kind):
                return value, all_values(kind, names)
            case TupleType(items):
                return self._finite_parts(
                    [(f"{whole}[{k}]", it) for k, it in enumerate(items, start=1)]
                )
            case OptionalType(item):
                cases = [(f"{whole} = None", self._finite_parts([], '"none"'))]
                cases.append((f"{whole} # None", self._finite_parts([(whole, item)], '"some"')))
            case RecordType(_, variants):
                cases = []
                for variant in variants:
                    fields = [(f"{whole}.{names.field(name)}", it) for name, it in variant.fields]
                    if not kind.is_union:
                        return self._finite_parts(fields)
                    tag = string(variant.name)
                    cases.append(
                        (f"{whole}.{names.tag(kind)} = {tag}", self._finite_parts(fields, tag))
                    )
            case _:
                return None
        arms = " [] ".join(f"{test} -> {found[0].text}" for test, found in cases if found)
        union = " \\cup ".join(found[1].within(ATOM) for _, found in cases if found)
        return Text(f"CASE {arms}", OPEN), Text(union, OPEN)


def _is_always_true(expr: ir.Expr) -> bool:
    if isinstance(expr, ir.Call):
        return _is_always_true(expr.function.body)
    return _is_always_true(expr.body) if isinstance(expr, ir.Let) else expr == build.TRUE


def _not_forever(pending: Text) -> Text:
    """As strong as `P ~> ~P`, which TLC is far slower to assume."""
    return Text(beside("[]<>", negation(pending).text), OPEN)


def _fairness(word: str) -> Callable[[Text], Text]:
    return lambda step: Text(beside(f"{word}_vars(", step.text, ")"))


def _for_all(pattern: str, values: Text, formula: Text) -> Text:
    head = beside(f"\\A {pattern} \\in ", values.text, " :")
    return Text(hanging(head, formula.text, indent=4), OPEN)
