"""From the marked attributes of a spec class to the declarations of the IR."""

import ast
from dataclasses import replace
from typing import Any

from translator import ir
from translator.errors import Location, SpecError
from translator.frontend import calls, expressions, statements
from translator.frontend.domains import choices_for, open_lambda
from translator.frontend.flow import Flow
from translator.frontend.language import (
    Fairness,
    LeadsTo,
    Mark,
    always_eventually,
    eventually_always,
    mark_of,
)
from translator.frontend.mistakes import Abandoned, Consequence, raise_together
from translator.frontend.program import Program, doc_of
from translator.frontend.scope import Local, Scope, View
from translator.frontend.signatures import signature_of
from translator.frontend.simplify import simplify
from translator.ir.datatypes import BOOL, STEP, is_mutable
from translator.ir.instances import suggestion
from translator.ir.traversal import call_of, expressions_of, reads, walk

_OPTIONS = {
    "action": ("among", "internal"),
    "initial": ("among",),
    "transient": ("among",),
    "invariant": ("among", "only", "proved"),
    "law": ("among", "proved"),
    "progress": ("among", "proved"),
    "step_property": ("proved",),
    "witness": ("proved",),
    "reduction": ("validate", "without"),
    "contract": ("doc", "terms"),
    "needs": ("doc", "claim", "contract", "proved", "stated_in_lean"),
    "stated_in_lean": ("doc", "proved"),
}
_PROGRESS_FORMS: tuple[Any, ...] = (LeadsTo, always_eventually, eventually_always)
_USE_INVARIANT = "Use @invariant for a claim about the state."
_QUANTIFY = "Use all(...) or any(...) in its body."


class Declarer:
    def __init__(self, program: Program) -> None:
        self.program = program
        attributes = {k: v for base in reversed(program.cls.__mro__) for k, v in vars(base).items()}
        self.attributes = {name: it for name, it in attributes.items() if mark_of(it)}
        self._made: dict[str, Any] = {}
        self._mistaken: set[str] = set()

    def named(self, *roles: str) -> list[str]:
        return [name for name in self.attributes if self.mark(name).role in roles]

    def mark(self, name: str) -> Mark:
        found = mark_of(self.attributes[name])
        assert found is not None
        return found

    def declare(self, name: str) -> Any:
        """None if it has a mistake, which is then noted."""
        if name not in self._made:
            self._made[name], mark = None, self.mark(name)
            with self.program.mistakes.noting():
                self._made[name] = getattr(self, f"_{mark.role}")(name, mark)
            assert self._made[name] or self.program.mistakes, f"{name} was left out in silence"
        return self._made[name]

    def every(self, *roles: str) -> tuple[Any, ...]:
        return tuple(filter(None, map(self.declare, self.named(*roles))))

    def only_one(self, role: str) -> Any:
        first, *others = self.named(role) or [""]
        for name in others:
            advice = "Join the two; an argument of @initial makes a choice between states."
            problem = f"{first} is already the @{role}"
            self.program.mistakes.note(SpecError(self.mark(name).location, problem, advice))
        return self.declare(first) if first else None

    def _referred(self, target: object, at: Location, *roles: str) -> Any:
        """The declaration that an option refers to; a subclass may have overridden it."""
        name = getattr(target, "__name__", None)
        for base in self.program.cls.__mro__:
            name = name or next((k for k, v in vars(base).items() if v is target), None)
        if name not in self.named(*roles):
            advice = suggestion(name or str(target), self.named(*roles))
            if roles == ("transient",) and name in self.named("action"):
                advice = f"Write weakly_fair({name}) or strongly_fair({name})."
            problem = f"{name or repr(target)} is not marked as {' or '.join(roles)}"
            raise SpecError(at, problem, advice)
        if (found := self.declare(name)) is None or name in self._mistaken:
            raise Consequence(at, f"{name} has a mistake")
        return found

    def _overriding(self, function: Any) -> Any:
        """A method that an option names stands for whatever overrides it."""
        cls, name = self.program.cls, getattr(function, "__name__", "")
        is_method = any(vars(base).get(name) is function for base in cls.__mro__)
        return getattr(cls, name, function) if is_method else function

    def _claim(self, name: str, mark: Mark) -> dict[str, Any]:
        by_asserts = self.program.is_stated_by_asserts(self.attributes[name])
        return {
            **self._predicate(name, mark),
            "proved": self._proved(mark),
            "by_asserts": by_asserts,
        }

    def _proved(self, mark: Mark) -> bool:
        return bool(mark.options.get("proved", self.program.cls._xval_proved))

    def _header(self, name: str, mark: Mark) -> tuple[dict[str, Any], Scope]:
        """What all declarations made from a method have, and the scope of its body."""
        method, at = self.attributes[name], mark.location
        _, args, scope = self.program.open(method, at, View())
        options = _OPTIONS.get(mark.role, ())
        names = [arg.name for arg in args]
        if scope.variables.has_mistake:
            self._mistaken.add(name)
            return {"name": name, "doc": "", "location": at, "method": method}, scope
        if args and "among" not in options:
            raise SpecError(at, f"a @{mark.role} takes no arguments of its own", _QUANTIFY)
        for given in signature_of(method).parameters.values():
            if given.name in options or given.kind is given.KEYWORD_ONLY:
                advice = "Rename it, and put no * before it."
                raise SpecError(at, f"{given.name} cannot be an argument of a @{mark.role}", advice)
        for option in mark.options:
            if option not in (*options, *names):
                self._mistaken.add(name)
                problem = f"{name} has no argument or option {option}"
                self.program.mistakes.note(
                    SpecError(at, problem, suggestion(option, [*names, *options]))
                )
        domains = {
            key: self._overriding(domain)
            for key, domain in mark.options.items()
            if key in (*names, "among")
        }
        choices: tuple[ir.Choice, ...] = ()
        if name not in self._mistaken:
            with self.program.mistakes.noting():
                choices = choices_for(method, args, domains, scope, at)
        # With no domain of its own, a mutable argument is made anew for each step.
        for arg in args if "among" not in domains else ():
            if is_mutable(arg.type) and arg.name not in domains:
                scope.variables.roots[arg.name] = frozenset([arg.name])
                scope.variables.borrowers.remove(arg.name)
                scope = scope.bind({arg.name: Local(arg, arg.type, owned=True)})
        common = {"name": name, "doc": doc_of(method), "location": at, "method": method}
        return {**common, "args": args, "choices": choices, "domains": domains}, scope

    def _predicate(self, name: str, mark: Mark) -> dict[str, Any]:
        header, _ = self._header(name, mark)
        function = self.program.function(self.attributes[name], mark.location, View())
        return {**header, "body": call_of(function)}

    def _step(self, name: str, mark: Mark) -> dict[str, Any]:
        header, scope = self._header(name, mark)
        syntax = self.program.syntax(self.attributes[name], mark.location)
        assert isinstance(syntax, ast.FunctionDef)

        def commit(end: Scope) -> ir.Expr:
            changed = [it for it in self.program.variables if it in end.state]
            return ir.Commit(STEP, tuple((it, end.state[it]) for it in changed))

        flow = Flow(commit, lambda _, __, end: commit(end), writes_state=True)
        body = statements.lower_block(syntax.body, scope, flow)
        if scope.variables.has_mistake or self.program.mistaken_members:
            raise Abandoned
        return {**header, "body": simplify(body, mark.location)}

    def _action(self, name: str, mark: Mark) -> ir.Action:
        action = ir.Action(**self._step(name, mark), internal=bool(mark.options.get("internal")))
        self.program.actions[name] = action
        return action

    def _initial(self, name: str, mark: Mark) -> ir.Action:
        start = ir.Action(**self._step(name, mark))
        commits = [dict(it.updates) for it in walk(start.body) if isinstance(it, ir.Commit)]
        raise_together(
            SpecError(
                mark.location,
                f"{name} does not set {variable}",
                f"Add self.{variable} = ... to it.",
            )
            for variable in self.program.variables
            if any(variable not in updates for updates in commits)
        )
        advice = "Assign each variable whole, as in: self.clock = {i: 0 for i in self.nodes}"
        _read_no_state(expressions_of(start), start, "before it has a value on every path", advice)
        return start

    def _reduction(self, name: str, mark: Mark) -> ir.Reduction:
        step, at = self._step(name, mark), mark.location
        if any(isinstance(it, ir.Require) for it in walk(step["body"])):
            raise SpecError(at, "a reduction cannot require anything", "It maps every state.")
        validate = mark.options.get("validate")
        if not (isinstance(validate, list | tuple) and validate) or not all(
            isinstance(changes, dict) for changes in validate
        ):
            advice = 'Give parameters that make the spec finite: validate=[{"budget": 1}].'
            raise SpecError(at, "a reduction must say where to validate it", advice)
        roles = ("invariant", "law", "step_property", "progress", "witness")
        left_out = mark.options.get("without", ())
        if not isinstance(left_out, list | tuple):
            raise SpecError(at, "without must be a list of claims", "Write without=[CLAIM].")
        without = (self._referred(it, at, *roles).name for it in left_out)
        return ir.Reduction(**step, validate=tuple(validate), without=frozenset(without))

    def _transient(self, name: str, mark: Mark) -> ir.Condition:
        return ir.Condition(**self._predicate(name, mark))

    _proper_end = _constraint = _transient

    def _assumption(self, name: str, mark: Mark) -> ir.Condition:
        assumption = ir.Condition(**self._predicate(name, mark))
        _read_no_state([assumption.body], assumption, "but is about parameters", _USE_INVARIANT)
        return assumption

    def _invariant(self, name: str, mark: Mark) -> ir.Invariant:
        claim = ir.Invariant(**self._claim(name, mark))
        only = {} if name in self._mistaken else mark.options.get("only", {})
        if not isinstance(only, dict):
            advice = "Write only={ACTION: lambda self, ...: condition}."
            raise SpecError(mark.location, "only must map actions to extra guards", advice)
        if only:
            sources = [choice.source for choice in claim.choices]
            why = "in a domain, but its arguments hold for a whole run"
            _read_no_state(sources, claim, why, "Take the domain from parameters alone.")
        restrictions = (
            self._restriction(claim, k, self._overriding(guard)) for k, guard in only.items()
        )
        return replace(claim, restrictions=tuple(restrictions))

    def _restriction(self, claim: ir.Invariant, target: object, guard: Any) -> ir.Restriction:
        action = self._referred(target, claim.location, "action")
        _, own, scope = self.program.open(self.attributes[claim.name], claim.location, View())
        args = (*(scope.variables.fresh(arg.name, arg.type) for arg in action.args), *own)
        node, inner = open_lambda(guard, args, scope, claim.location)
        if guard.__code__.co_argcount != len(args) + 1:
            expected = ", ".join(["self", *(arg.label for arg in args)])
            raise SpecError(claim.location, f"the guard on {action.name} must take ({expected})")
        body = simplify(expressions.condition(node, inner), claim.location)
        function = ir.Function(f"{claim.name}_allows_{action.name}", "", args, body)
        return ir.Restriction(action, function, guard)

    def _law(self, name: str, mark: Mark) -> ir.Invariant:
        law = ir.Invariant(**self._claim(name, mark), is_law=True)
        _read_no_state([law.body], law, "but a law is about its arguments", _USE_INVARIANT)
        return law

    def _step_property(self, name: str, mark: Mark) -> ir.StepProperty:
        if self.attributes[name].__code__.co_argcount != 2:
            raise SpecError(mark.location, "a @step_property takes (self, after: Self)")
        return ir.StepProperty(**self._claim(name, mark))

    def _witness(self, name: str, mark: Mark) -> ir.Witness:
        return ir.Witness(**self._claim(name, mark))

    def _progress(self, name: str, mark: Mark) -> ir.Progress:
        header, _ = self._header(name, mark)

        forms = set()

        def part(role: str) -> ir.Expr:
            def select(node: ast.expr, scope: Scope) -> Any:
                form = next((it for it in _PROGRESS_FORMS if scope.calls(node, it)), None)
                if form is None or not isinstance(node, ast.Call):
                    advice = "Write: return LeadsTo(premise, goal), always_eventually(condition) "
                    advice += "or eventually_always(condition)"
                    raise scope.error(node, "a @progress claim returns a LeadsTo", advice)
                forms.add(form is eventually_always)
                if len(forms) > 1:
                    problem = "eventually_always is returned on only some paths"
                    raise scope.error(node, problem, "Make two claims.")
                given = calls.match_arguments(form, node, 0, scope)
                always = ast.copy_location(ast.Constant(True), node)
                return given.get(role, given.get("condition") if role == "goal" else always)

            method, at = self.attributes[name], mark.location
            return call_of(self.program.lower_function(method, at, View(), BOOL, role, select))

        premise, goal = part("premise"), part("goal")
        return ir.Progress(
            **header, premise=premise, goal=goal, lasting=True in forms, proved=self._proved(mark)
        )

    def _plain(self, name: str, mark: Mark) -> dict[str, Any]:
        if not isinstance(mark.options["doc"], str):
            problem = f"{mark.role} takes a sentence of description first"
            raise SpecError(mark.location, problem, f'Write {mark.role}("What it says.", ...).')
        for option in mark.options:
            if option not in _OPTIONS[mark.role]:
                problem = f"{mark.role} has no option {option}"
                raise SpecError(mark.location, problem, suggestion(option, _OPTIONS[mark.role]))
        return {"name": name, "doc": mark.options["doc"], "location": mark.location}

    def _contract(self, name: str, mark: Mark) -> ir.Contract:
        header, terms, at = self._plain(name, mark), mark.options["terms"], mark.location
        if not terms:
            raise SpecError(at, f"{name} assumes nothing", "Add weakly_fair(ACTION) or the like.")
        fair = [it for it in terms if isinstance(it, Fairness)]
        return ir.Contract(
            **header,
            transient=tuple(
                self._referred(term, at, "transient") for term in terms if term not in fair
            ),
            # Weak terms come first, in the conjunction that proofs take apart.
            fairness=tuple(self._fairness(it, at) for it in sorted(fair, key=lambda it: it.strong)),
        )

    def _fairness(self, term: Fairness, at: Location) -> ir.Fairness:
        actions = tuple(dict.fromkeys(self._referred(it, at, "action") for it in term.actions))
        first = actions[0]
        if term.each is None:
            return ir.Fairness(actions, first.args if len(actions) == 1 else (), term.strong)
        names = [term.each] if isinstance(term.each, str) else term.each
        if not isinstance(names, list | tuple) or not all(isinstance(it, str) for it in names):
            raise SpecError(at, "each takes names of arguments", 'Write each="i", or each=[].')
        for action in actions:
            known = [arg.name for arg in action.args]
            for name in names:
                if name not in known:
                    problem = f"{action.name} has no argument {name}"
                    raise SpecError(at, problem, suggestion(name, known))
        each = tuple(arg for arg in first.args if arg.name in names)
        for action in actions:
            if different := [arg.name for arg in each if arg not in action.args]:
                problem = (
                    f"{different[0]} has one type in {first.name} and another in {action.name}"
                )
                raise SpecError(at, problem, "Give each action a term of its own.")
            if any(
                0 < len(set(choice.vars) & set(each)) < len(choice.vars)
                for choice in action.choices
            ):
                problem = (
                    f"each names only some of the arguments that {action.name} takes from among"
                )
                raise SpecError(at, problem, "Give each argument a domain of its own.")
        return ir.Fairness(actions, each, term.strong)

    def _needs(self, name: str, mark: Mark) -> ir.Needs:
        return ir.Needs(
            **self._plain(name, mark),
            claim=self._referred(mark.options["claim"], mark.location, "progress"),
            contract=self._referred(mark.options["contract"], mark.location, "contract"),
            stated_in_lean=bool(mark.options.get("stated_in_lean")),
            proved=self._proved(mark),
        )

    def _stated_in_lean(self, name: str, mark: Mark) -> ir.LeanClaim:
        return ir.LeanClaim(**self._plain(name, mark), proved=self._proved(mark))


def _read_no_state(exprs: list[ir.Expr], owner: ir.Declaration, why: str, advice: str) -> None:
    if found := sorted(variable.name for expr in exprs for variable in reads(expr)):
        raise SpecError(owner.location, f"{owner.name} reads self.{found[0]} {why}", advice)
