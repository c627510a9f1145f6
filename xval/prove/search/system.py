"""A spec within one scope, as a circuit: any state, any step from it, and any initial state."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Literal, TypeAlias

from translator import ir
from translator.ir import build, definedness
from translator.ir.datatypes import INT
from translator.ir.traversal import call_of
from xval.engines.traces import State, Step
from xval.prove.search.circuit import FALSE, TRUE, Model, Solver
from xval.prove.search.evaluation import Bindings, Effect, Evaluator
from xval.prove.search.operations import Operations
from xval.prove.search.scopes import Scope, Unknowns
from xval.prove.search.sorts import Sorts
from xval.prove.search.statements import Statement, predicate_of
from xval.prove.search.symbolic import Members, Symbolic, read

Moment: TypeAlias = Literal["start", "before", "after"]


class Transition:
    """One of some actions, with any arguments, from the state of an evaluator."""

    def __init__(
        self, actions: Sequence[ir.Action], before: Evaluator, *, optional: bool = False
    ) -> None:
        """If the step is `optional`, the state may also stay as it is."""
        self.options: list[tuple[int, ir.Action, Bindings]] = []
        effects = []
        for chosen, action in zip(before.circuit.one_of(len(actions)), actions, strict=True):
            offered, args = choose(action.choices, before)
            effect = Effect(FALSE, {}) if offered == FALSE else before.value(action.body, args)
            enabled = before.circuit.both(offered, effect.enabled)
            effects.append((chosen, Effect(enabled, effect.updates)))
            self.options.append((chosen, action, args))
        effect = before.merge(effects)
        self.enabled = effect.enabled
        if optional:
            self.enabled = before.circuit.both(effect.enabled, before.circuit.input())
            effect = before.merge([(self.enabled, effect), (-self.enabled, Effect(TRUE, {}))])
        self.after = Evaluator(
            before.operations, before.parameters, {**before.state, **effect.updates}
        )

    def action(self, model: Model) -> ir.Action:
        return next(action for chosen, action, _ in self.options if model[chosen])

    def step(self, model: Model) -> Step:
        action, args = next((action, args) for it, action, args in self.options if model[it])
        return Step(action.name, tuple(read(args[it.name], it.type, model) for it in action.args))


def choose(choices: Sequence[ir.Choice], evaluator: Evaluator) -> tuple[int, Bindings]:
    """Any arguments, and whether they are in their domains."""
    operations, circuit = evaluator.operations, evaluator.circuit
    offered = TRUE
    args: dict[str, Symbolic] = {}
    value: Symbolic
    for choice in choices:
        source = choice.source
        if isinstance(source, ir.Op) and source.op == "powerset":
            pool = evaluator.value(source.args[0], args).has
            value = Members(
                {it: circuit.both(guard, circuit.input()) for it, guard in pool.items()}
            )
        else:
            items = operations.elements(evaluator.value(source, args), build.element_type(source))
            if not items:
                return FALSE, args
            picks = list(zip(circuit.one_of(len(items)), items, strict=True))
            value = operations.select([(pick, item) for pick, (_, item) in picks])
            inside = circuit.every(circuit.either(-pick, guard) for pick, (guard, _) in picks)
            offered = circuit.both(offered, inside)
        parts = (
            [value] if len(choice.vars) == 1 else [value.parts[k] for k in range(len(choice.vars))]
        )
        args |= {variable.name: part for variable, part in zip(choice.vars, parts, strict=True)}
    return offered, args


class System:
    """Raises `TooLarge`, also later, when a formula is first needed."""

    def __init__(
        self, spec: ir.Spec, sorts: Sorts, scope: Scope, check: Callable[[], None]
    ) -> None:
        self.spec = spec
        self.scope = scope
        self.check = check
        self._sorts = sorts
        self.operations = Operations(spec, dict(scope.counts), check)
        self.circuit = self.operations.circuit
        self.unknowns = Unknowns(spec, sorts, scope, self.operations)
        fixed = dict(scope.instance.values if scope.instance else scope.counts)
        self.parameters = {
            it.name: self.operations.constant(fixed[it.name], INT if it.counts else it.type)
            if it.name in fixed
            else self.unknowns.value(it.type, sorts.member(it.name))
            for it in spec.parameters
        }
        self.parameter_alternatives = list(self.unknowns.alternatives)
        self._stateless = Evaluator(self.operations, self.parameters, {})
        self._values: dict[tuple[Statement, Moment], int] = {}
        self._breaks: dict[Statement, int] = {}
        self.solver = Solver(self.circuit)

    def unknown(self, variable: ir.Field) -> Symbolic:
        return self.unknowns.value(variable.type, self._sorts.member(variable.name))

    @cached_property
    def before(self) -> Evaluator:
        state = {variable.name: self.unknown(variable) for variable in self.spec.variables}
        return Evaluator(self.operations, self.parameters, state)

    @cached_property
    def size(self) -> int:
        """The number of inputs that the parameters and a state take. Ask for it first."""
        assert self.before
        return len(self.circuit.inputs())

    @cached_property
    def assumed(self) -> int:
        conditions = map(definedness.truly, definedness.assumed(self.spec))
        return self.circuit.every(map(self._stateless.value, conditions))

    @cached_property
    def start(self) -> Transition:
        return Transition([self.spec.initial], self._stateless)

    @cached_property
    def next(self) -> Transition:
        return Transition(self.spec.actions, self.before)

    def at(self, moment: Moment) -> Evaluator:
        if moment == "before":
            return self.before
        return self.start.after if moment == "start" else self.next.after

    def holds(self, statement: Statement, moment: Moment = "before") -> int:
        if (statement, moment) not in self._values:
            self.check()
            self._values[statement, moment] = self.at(moment).value(statement.formula)
        return self._values[statement, moment]

    def fails_at_start(self, statement: Statement) -> int:
        if statement.is_about_steps or self.start.enabled == FALSE:
            return FALSE
        return self.circuit.every(
            [self.assumed, self.start.enabled, -self.holds(statement, "start")]
        )

    def breaks(self, statement: Statement) -> int:
        """The step is taken, and the statement is false after it or across it."""
        if statement not in self._breaks:
            if statement.restricted:
                false = self._breaks_restricted(statement.restricted)
            elif statement.is_about_steps:
                false = self._breaks_across(statement.formula)
            else:
                false = -self.holds(statement, "after")
            self._breaks[statement] = self.circuit.every([self.assumed, self.next.enabled, false])
        return self._breaks[statement]

    def _breaks_across(self, formula: ir.Expr) -> int:
        state, after = self.before.state, self.next.after.state
        across = Evaluator(self.operations, self.parameters, state, after)
        same = [
            self.operations.equal(state[it.name], after[it.name], it.type)
            for it in self.spec.variables
        ]
        return self.circuit.both(-self.circuit.every(same), -across.value(formula))

    def _breaks_restricted(self, claim: ir.Invariant) -> int:
        offered, own = choose(claim.choices, self.before)
        if offered == FALSE:
            return FALSE
        predicate = predicate_of(self.spec, claim)
        conditions = [
            offered,
            self.before.value(predicate, own),
            -self.next.after.value(predicate, own),
        ]
        for chosen, action, args in self.next.options:
            for guard in (it.guard for it in claim.restrictions if it.action is action):
                if len(args) == len(action.args):
                    values = [
                        *(args[it.name] for it in action.args),
                        *(own[it.name] for it in claim.args),
                    ]
                    given = {it.name: value for it, value in zip(guard.args, values, strict=True)}
                    conditions.append(
                        self.circuit.either(-chosen, self.before.value(call_of(guard), given))
                    )
        return self.circuit.every(conditions)

    def instance(self, model: Model) -> ir.Instance:
        values = (
            (it.name, read(self.parameters[it.name], it.type, model)) for it in self.spec.parameters
        )
        return ir.Instance(tuple(values))

    def state(self, model: Model, moment: Moment) -> State:
        state = self.at(moment).state
        return tuple(read(state[it.name], it.type, model) for it in self.spec.variables)
