"""The statement of each claim in Lean."""

from collections.abc import Sequence

from translator import ir
from translator.ir import build
from translator.ir.traversal import call_of
from translator.ir.values import Value
from translator.lean.data import apply, comment, nonempty_kinds
from translator.lean.expressions import OPEN, Printer
from translator.lean.model import Definition, define
from translator.text.layout import ATOM, Text, beside, hanging, series


def is_stated_by_hand(claim: ir.Claim) -> bool:
    return isinstance(claim, ir.LeanClaim) or (isinstance(claim, ir.Needs) and claim.stated_in_lean)


class Statements:
    def __init__(self, spec: ir.Spec, printer: Printer) -> None:
        self.spec = spec
        self.printer = printer
        self.names = printer.names
        self._nonempty = nonempty_kinds(spec)

    def contract(self, contract: ir.Contract) -> Definition:
        terms = []
        for condition in contract.transient:
            with self.printer.binding(condition.args):
                pending = self._of_state(self._in_domain_and(condition, condition.body))
                terms.append(self._for_all(condition, apply("run.Transient", pending)))
        for word, actions in (("Weakly", contract.weak), ("Strongly", contract.strong)):
            for action in actions:
                with self.printer.binding(action.args) as args:
                    step = self.printer.action(action, *map(Text, args))
                    terms.append(self._for_all(action, apply(f"run.{word}Fair", step)))
        head = f"def {self.names.declaration(contract)} {{p : Params}} (run : Run (machine p))"
        body = " ∧\n".join(term.within(36 if len(terms) > 1 else OPEN) for term in terms)
        return define(contract.doc, f"{head} : Prop", body)

    def allowed(self, claim: ir.Invariant) -> Definition:
        """The steps of the runs that a restricted invariant is about."""
        with self.printer.binding(claim.args):
            binders = self.printer.binders(claim.args)
            cases = []
            for restriction in claim.restrictions:
                own = restriction.guard.args[: len(restriction.action.args)]
                with self.printer.binding(own) as args:
                    label = self.printer.action(restriction.action, *map(Text, args)).text
                    cases.append(
                        f"| {label} => {self.printer.term(call_of(restriction.guard)).text}"
                    )
        cases += ["| _ => true"] * (len(cases) < len(self.spec.actions))
        head = f"def Allowed.{self.names.declaration(claim)} {{p : Params}}{binders} (s : State p)"
        return Definition("", "\n  ".join([f"{head} : Action p → Bool", *cases]))

    def claim(self, claim: ir.Claim) -> Definition:
        head = f"def Claim.{self.names.declaration(claim)} : Prop"
        return define(claim.doc, head, self._statement(claim))

    def _statement(self, claim: ir.Claim) -> str:
        printer = self.printer
        assumed = [printer.term(it.body).text for it in self.spec.assumptions]
        always = "".join(["∀ p : Params,", *(f" {it} →" for it in assumed)])
        sometimes = "".join(["∃ p : Params,", *(f" {it} ∧" for it in assumed)])
        with printer.binding(claim.args) as args:
            match claim:
                case ir.Invariant(is_law=True):
                    return hanging(always, self._for_all(claim, printer.term(claim.body)).text)
                case ir.Invariant(restrictions=()):
                    body = self._of_state(self.invariant_body(claim))
                    return hanging(always, apply("(machine p).Invariant", body).text)
                case ir.Invariant():
                    allowed = apply(f"Allowed.{self.names.declaration(claim)}", *map(Text, args))
                    machine = f"((machine p).only {allowed.within(ATOM)}).Invariant"
                    body = apply(machine, self._of_state(printer.term(claim.body)))
                    return hanging(
                        always, self._for_all(claim, self._given_domain(claim, body)).text
                    )
                case ir.StepProperty():
                    body = printer.term(claim.body)
                    return hanging(always, f"(machine p).StepProperty fun s s' => {body.text}")
                case ir.Witness():
                    body = printer.term(claim.body)
                    return hanging(sometimes, f"∃ s, (machine p).Reachable s ∧ {body.text}")
                case ir.Progress():
                    given = "".join(f" {it} →" for it in self._contracts(None))
                    run = hanging(f"∀ run : Run (machine p),{given}", self._leads_to(claim).text)
                    return hanging(always, run)
        assert isinstance(claim, ir.Needs)
        with printer.binding(claim.claim.args):
            fails = beside("¬", self._leads_to(claim.claim).within(ATOM))
        given = "".join(f" {it} ∧" for it in self._contracts(claim.contract))
        return hanging(sometimes, hanging(f"∃ run : Run (machine p),{given}", fails))

    def invariant_body(self, claim: ir.Invariant) -> Text:
        """The proposition about `s`. The claim's arguments must be bound."""
        return self._for_all(claim, self._given_domain(claim, self.printer.term(claim.body)))

    def _contracts(self, omitted: ir.Contract | None) -> list[str]:
        kept = (it for it in self.spec.contracts if it is not omitted)
        return [f"{self.names.declaration(it)} run" for it in kept]

    def _leads_to(self, claim: ir.Progress) -> Text:
        premise = self._of_state(self._in_domain_and(claim, claim.premise))
        goal = self._of_state(self.printer.term(claim.goal))
        return self._for_all(claim, apply("run.LeadsTo", premise, goal))

    def _in_domain_and(self, declaration: ir.Declaration, condition: ir.Expr) -> Text:
        return self.printer.proposition(
            build.all_of([build.in_domain(declaration.choices), condition])
        )

    def _given_domain(self, declaration: ir.Declaration, body: Text) -> Text:
        domain = build.in_domain(declaration.choices)
        if domain == build.TRUE:
            return body
        return Text(hanging(beside(self.printer.proposition(domain).text, " →"), body.text), OPEN)

    def _for_all(self, declaration: ir.Declaration, body: Text) -> Text:
        if not declaration.args:
            return body
        return Text(hanging(f"∀{self.printer.binders(declaration.args)},", body.text), OPEN)

    def _of_state(self, body: Text) -> Text:
        return Text(hanging("fun s =>", body.text), OPEN)

    def instance(self, instance: ir.Instance) -> str:
        """A `Params` value."""
        kinds = {it.name: it.type for it in self.spec.parameters}
        fields = [
            f"{self.names.parameter(name)} := {self.printer.data.constant(value, kinds[name]).text}"
            for name, value in instance.values
        ]
        fields += [f"{self.names.nonempty(kind)} := by decide" for kind in self._nonempty]
        return beside("{ ", series(fields, ", "), " }") if fields else "{}"

    def step(self, action: ir.Action, args: Sequence[Value]) -> Text:
        """An `Action` value."""
        values = (
            self.printer.data.constant(it, arg.type)
            for it, arg in zip(args, action.args, strict=True)
        )
        return self.printer.action(action, *values)

    def scenario(self, scenario: ir.Scenario) -> dict[str, object]:
        def line(it: ir.ScriptLine) -> str:
            if isinstance(it, ir.Move):
                return apply(
                    ".take" if it.enabled else ".refused", self.step(it.action, it.args)
                ).text
            if isinstance(it, ir.Stuck):
                return ".stuck"
            value = self.printer.data.constant(it.value, it.variable.type).text
            return hanging(f".expect fun s => {self.printer.term(it.variable).text} =", value)

        return {
            "name": self.names.declaration(scenario),
            "doc": comment(scenario.doc),
            "instance": self.instance(scenario.instance),
            "script": ",\n".join(map(line, scenario.script)),
        }
