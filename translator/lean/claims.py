"""The statement of each claim in Lean."""

from collections.abc import Sequence
from typing import assert_never

from translator import ir
from translator.ir import build, definedness
from translator.ir.build import TRUE
from translator.ir.traversal import call_of, reads
from translator.ir.values import Value
from translator.lean.data import apply, comment, nonempty_kinds
from translator.lean.expressions import OPEN, Printer
from translator.lean.model import Definition, define
from translator.lean.raising import raising
from translator.text.layout import ATOM, Text, beside, hanging, series

_CONJUNCT = 36
_QUIET_STEPS = f"Allowed.{ir.NoStepRaises.name}"


def is_stated_by_hand(claim: ir.Claim) -> bool:
    return isinstance(claim, ir.LeanClaim) or (isinstance(claim, ir.Needs) and claim.stated_in_lean)


def lean_claims(spec: ir.Spec) -> list[ir.Claim]:
    """The spec's own claims, and the built-in one that has a statement in Lean."""
    return [*spec.claims, spec.claim(ir.NoStepRaises.name)]


def as_invariant(spec: ir.Spec, claim: ir.NoStepRaises) -> ir.Invariant:
    """The claim, but for the initial step: that is `raising(spec).at_first`."""
    return raising(spec).invariant(claim)


class Statements:
    def __init__(self, spec: ir.Spec, printer: Printer) -> None:
        self.spec = spec
        self.printer = printer
        self.names = printer.names
        self.raising = raising(spec)
        self._nonempty = nonempty_kinds(spec)

    def contract(self, contract: ir.Contract) -> Definition:
        terms = []
        for condition in contract.transient:
            with self.printer.binding(condition.args):
                pending = self._of_state(self._in_domain_and(condition, condition.body))
                terms.append(self._for_all(condition, apply("run.Transient", pending)))
        terms += map(self._fairness, contract.fairness)
        head = f"def {self.names.declaration(contract)} {{p : Params}} (run : Run (machine p))"
        body = " ∧\n".join(term.within(_CONJUNCT if len(terms) > 1 else OPEN) for term in terms)
        return define(contract.doc, f"{head} : Prop", body)

    def _fairness(self, term: ir.Fairness) -> Text:
        printer, fair = self.printer, "run.StronglyFair" if term.strong else "run.WeaklyFair"
        with printer.binding(term.each):
            members = []
            for action in term.actions:
                free = [arg for arg in action.args if arg not in term.each]
                with printer.binding(free):
                    step = printer.action(action, *map(printer.term, action.args))
                    is_step = f"a' = {step.text}"
                    members.append(f"(∃{printer.binders(free)}, {is_step})" if free else is_step)
            group = Text(hanging("fun a' =>", series(members, " ∨ ")), OPEN)
            formula = apply(fair, step) if term.is_per_step else apply(f"{fair}Group", group)
            if not term.each:
                return formula
            return Text(hanging(f"∀{printer.binders(term.each)},", formula.text), OPEN)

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
        return self._test_of_steps(f"Allowed.{self.names.declaration(claim)}", binders, cases)

    def quiet_steps(self) -> Definition:
        """The steps that can be tried without raising."""
        cases = []
        for action in self.spec.actions:
            if (condition := self.raising.in_step(action)) != TRUE:
                with self.printer.binding(action.args) as args:
                    label = self.printer.action(action, *map(Text, args)).text
                    cases.append(hanging(f"| {label} =>", self.printer.term(condition).text))
        return self._test_of_steps(_QUIET_STEPS, "", cases)

    def _test_of_steps(self, name: str, binders: str, cases: list[str]) -> Definition:
        if len(cases) < len(self.spec.actions):
            cases = [*cases, "| _ => true"]
        head = f"def {name} {{p : Params}}{binders} (s : State p) : Action p → Bool"
        return Definition("", head + "\n" + beside("  ", "\n".join(cases)))

    def quiet_machine(self, parameters: str = "p") -> str:
        """The machine without the steps on which Python raises."""
        machine = f"(machine {parameters})"
        return machine if self.raising.in_state == TRUE else f"({machine}.only {_QUIET_STEPS})"

    def claim(self, claim: ir.Claim) -> Definition:
        head = f"def Claim.{self.names.declaration(claim)} : Prop"
        with self.printer.binding(claim.args):
            return define(claim.doc, head, self._statement(claim))

    def trivial_proof(self, claim: ir.NoStepRaises) -> Definition:
        name = self.names.declaration(claim)
        assumed = " _" * len(self.spec.assumptions)
        return define("", f"theorem {name} : Claim.{name}", f"fun p{assumed} s _ => rfl")

    def premises_of_example(self) -> list[ir.Expr]:
        """What the parameters of a witness or a need must meet."""
        quiet = [self.raising.in_assumptions(), self.raising.at_first]
        return [*definedness.assumed(self.spec), *(it for it in quiet if it != TRUE)]

    def _statement(self, claim: ir.Claim) -> str:
        if isinstance(claim, ir.Witness | ir.Needs):
            premises = (self._conjunct(premise) for premise in self.premises_of_example())
            head = "".join(["∃ p : Params,", *(f" {premise} ∧" for premise in premises)])
            return hanging(head, self._example(claim))
        assumed = (self.printer.term(it).text for it in definedness.assumed(self.spec))
        head = "".join(["∀ p : Params,", *(f" {assumption} →" for assumption in assumed)])
        return hanging(head, self._general(claim).text)

    def _general(self, claim: ir.Claim) -> Text:
        """What a claim about all parameters says of `p`."""
        match claim:
            case ir.NoStepRaises():
                body = self.printer.term(as_invariant(self.spec, claim).body)
                return self._after(self.raising.at_first, self._invariant(body))
            case ir.Invariant(is_law=True):
                law = self._for_all(claim, self.printer.term(claim.body))
                if (domains := self.raising.in_domains(claim)) == TRUE:
                    return law
                return _conjunction([self._invariant(self.printer.proposition(domains)), law])
            case ir.Invariant(restrictions=()):
                return self._invariant(self.invariant_body(claim))
            case ir.Invariant():
                args = map(self.printer.term, claim.args)
                allowed = apply(f"Allowed.{self.names.declaration(claim)}", *args)
                holds = self._after(self.raising.in_guards(claim), self.printer.term(claim.body))
                body = self._invariant(holds, f"((machine p).only {allowed.within(ATOM)})")
                each = self._for_all(claim, self._given_domain(claim, body))
                return self._after(self.raising.in_domains(claim), each)
            case ir.StepProperty():
                body = self.printer.term(claim.body)
                return Text(f"(machine p).StepProperty fun s s' => {body.text}", OPEN)
            case ir.Progress():
                given = "".join(f" {contract} →" for contract in self._contracts(None))
                runs = hanging(f"∀ run : Run (machine p),{given}", self._leads_to(claim).text)
                quiet = self._quiet_predicates(claim, None, "(machine p).Reachable s")
                return _conjunction([*quiet, Text(runs, OPEN)])
        raise AssertionError(f"{claim.name} has no generated statement")

    def _example(self, claim: ir.Witness | ir.Needs) -> str:
        """What a claim about some parameters says of `p`."""
        if isinstance(claim, ir.Witness):
            body = self.printer.term(claim.body)
            return f"∃ s, {self.quiet_machine()}.Reachable s ∧ {body.text}"
        visited = "(∃ k', run.state k' = s)"
        with self.printer.binding(claim.claim.args):
            quiet = self._quiet_predicates(claim.claim, claim.contract, visited)
            fails = Text(beside("¬", self._leads_to(claim.claim).within(ATOM)), 40)
        if self.raising.in_state != TRUE:
            quiet.insert(0, self._wherever(visited, self.raising.in_state))
        given = "".join(f" {contract} ∧" for contract in self._contracts(claim.contract))
        return hanging(f"∃ run : Run (machine p),{given}", _conjunction([*quiet, fails]).text)

    def _quiet_predicates(
        self, claim: ir.Progress, omitted: ir.Contract | None, visited: str
    ) -> list[Text]:
        """That the predicates of the claim and the contracts raise in no state that is visited."""
        spec, predicates = self.spec, (claim.premise, claim.goal)
        kept = [contract for contract in spec.contracts if contract is not omitted]
        in_domain = definedness.defined_for_each(spec, claim.choices, *predicates)
        everywhere = build.all_of([in_domain, self.raising.in_contracts(kept)])
        found = [] if everywhere == TRUE else [self._wherever(visited, everywhere)]
        # Arguments are followed beyond the state whose domain offered them.
        if any(reads(choice.source) for choice in claim.choices):
            given = definedness.assumed(spec)
            anywhere = build.all_of(definedness.defined(it, given) for it in predicates)
            if anywhere != TRUE:
                premise = self._in_domain_and(claim, claim.premise).within(_CONJUNCT)
                live = beside(f"(∃ s, {visited} ∧ ", premise, ") →")
                followed = hanging(live, self._wherever(visited, anywhere).text)
                found.append(self._for_all(claim, Text(followed, OPEN)))
        return found

    def _wherever(self, visited: str, condition: ir.Expr) -> Text:
        return Text(hanging(f"∀ s, {visited} →", self.printer.proposition(condition).text), OPEN)

    def _invariant(self, holds: Text, machine: str = "(machine p)") -> Text:
        return apply(f"{machine}.Invariant", self._of_state(holds))

    def _conjunct(self, condition: ir.Expr) -> str:
        return self.printer.proposition(condition).within(_CONJUNCT)

    def _after(self, condition: ir.Expr, rest: Text) -> Text:
        if condition == TRUE:
            return rest
        return _conjunction([self.printer.proposition(condition), rest])

    def invariant_body(self, claim: ir.Invariant) -> Text:
        """The proposition about `s`. The claim's arguments must be bound."""
        each = self._for_all(claim, self._given_domain(claim, self.printer.term(claim.body)))
        return self._after(self.raising.in_domains(claim), each)

    def _contracts(self, omitted: ir.Contract | None) -> list[str]:
        kept = (it for it in self.spec.contracts if it is not omitted)
        return [f"{self.names.declaration(it)} run" for it in kept]

    def _leads_to(self, claim: ir.Progress) -> Text:
        premise = self._of_state(self._in_domain_and(claim, claim.premise))
        goal = self._of_state(self.printer.term(claim.goal))
        return self._for_all(
            claim, apply("run.LeadsToAlways" if claim.lasting else "run.LeadsTo", premise, goal)
        )

    def _in_domain_and(self, declaration: ir.Declaration, condition: ir.Expr) -> Text:
        return self.printer.proposition(
            build.all_of([build.in_domain(declaration.choices), condition])
        )

    def _given_domain(self, declaration: ir.Declaration, body: Text) -> Text:
        domain = build.in_domain(declaration.choices)
        if domain == TRUE:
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
            self.printer.data.constant(value, arg.type)
            for value, arg in zip(args, action.args, strict=True)
        )
        return self.printer.action(action, *values)

    def scenario(self, scenario: ir.Scenario) -> dict[str, object]:
        name = self.names.declaration(scenario)
        script = [text for line in scenario.script for text in self._script_line(line, name)]
        return {
            "name": name,
            "doc": comment(scenario.doc),
            "instance": self.instance(scenario.instance),
            "script": ",\n".join([*self._expecting(self.raising.at_first, name), *script]),
        }

    def _script_line(self, line: ir.ScriptLine, scenario: str) -> list[str]:
        match line:
            case ir.Move():
                step = self.step(line.action, line.args)
                move = apply(".take" if line.enabled else ".refused", step).text
                if self.raising.in_step(line.action) == TRUE:
                    return [move]
                return [
                    hanging(".expect fun s =>", apply(_QUIET_STEPS, Text("s"), step).text),
                    move,
                ]
            case ir.Stuck():
                return [*self._expecting(self.raising.in_state, scenario), ".stuck"]
            case ir.Expectation():
                value = self.printer.data.constant(line.value, line.variable.type).text
                return [
                    hanging(f".expect fun s => {self.printer.term(line.variable).text} =", value)
                ]
            case _:
                assert_never(line)

    def _expecting(self, condition: ir.Expr, scenario: str) -> list[str]:
        if condition == TRUE:
            return []
        test = self.printer.term(condition).text
        return [f".expect fun s => let p := Instance.{scenario}; {test}"]


def _conjunction(parts: Sequence[Text]) -> Text:
    *front, last = parts
    if not front:
        return last
    return Text(" ∧\n".join([*(part.within(_CONJUNCT) for part in front), last.text]), OPEN)
