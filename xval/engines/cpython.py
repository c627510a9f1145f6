"""CPython as the reference meaning: the spec's own methods, run as they are.

Only the declared types are taken from the translator, to freeze states; no translated code runs.
"""

import traceback
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain, combinations, product, starmap
from operator import call
from pathlib import Path
from typing import Any, TypeAlias

from translator import ir
from translator.errors import Location
from translator.frontend.domains import annotated_members
from translator.frontend.language import Disabled
from translator.ir.datatypes import (
    BOOL,
    EnumType,
    NodeType,
    OptionalType,
    RecordType,
    SetType,
    TableType,
    TupleType,
    Type,
)
from translator.ir.instances import live_parameters
from translator.ir.values import (
    Converter,
    Value,
    admit,
    freezer,
    is_frozen_already,
    sort_key_for,
    thawer,
)
from xval.engines.added_checks import AddedChecks
from xval.engines.trace_view import state_line
from xval.engines.traces import Arguments, State, Step, Trace, looked_up
from xval.system.processes import raise_if_stopping

Keep: TypeAlias = Callable[[int, Value], bool]

MANY_TRIES = 2000


class Fault(Exception):
    """The spec's code raised an exception."""

    def __init__(self, location: Location, message: str, *, in_step: bool = False) -> None:
        super().__init__(f"{location}: {message}")
        self.location = location
        self.message = message
        self.in_step = in_step


class Machine:
    """One instance of a spec. If the instance is reduced, so is every state that it returns.

    While it tries very many arguments of one step, it calls `on_many_tries`, which may raise.
    """

    def __init__(self, spec: ir.Spec, instance: ir.Instance) -> None:
        self.spec = spec
        self.instance = instance
        self.on_many_tries: Callable[[], None] = raise_if_stopping
        self.actions = {action.name: action for action in spec.actions}
        self._values = dict(instance.values)
        self._positions = {variable.name: k for k, variable in enumerate(spec.variables)}
        self._freezers = [freezer(variable.type) for variable in spec.variables]
        self._values_of_arguments: dict[ir.Declaration, list[list[Value]]] = {}
        self._annotated: dict[ir.Declaration, dict[int, tuple[type, ...]]] = {}
        self._thawers: dict[ir.Declaration, list[Converter]] = {}
        self._freezer = cache(freezer)
        self._added_checks = AddedChecks(spec, instance)
        self._abstract: dict[ir.Claim, Machine] = {}
        self._view = self._make_view_class()

    def initial_states(self) -> list[State]:
        """One for each choice of the initial step's arguments, so perhaps with repeats."""
        return list(self.each_initial_state())

    def successors(self, state: State) -> list[tuple[Step, State]]:
        return list(self.each_successor(state))

    def each_initial_state(self) -> Iterator[State]:
        start = self.spec.initial
        blank = (None,) * len(self.spec.variables)
        for args in self._tries(self._each_choice(start, blank)):
            if (state := self._run(start, blank, args)) is not None:
                yield self._settle(state)

    def each_successor(self, state: State) -> Iterator[tuple[Step, State]]:
        """One by one, so that a caller can keep to its limits where there are millions."""
        for action in self.spec.actions:
            for args in self._tries(self._each_choice(action, state)):
                if (after := self._run(action, state, args)) is not None:
                    yield Step(action.name, args), self._settle(after)

    def take(self, state: State, step: Step) -> State | None:
        """The state after the step, or None if it is not enabled."""
        action = self.actions[step.action]
        return self.apply(action, state, step.args) if self._offers(state, step) else None

    def apply(self, action: ir.Action, state: State, args: Arguments) -> State | None:
        """As `take`, for arguments that are known to be in their domain."""
        after = self._run(action, state, args)
        return None if after is None else self._settle(after)

    def obstacle(self, state: State, step: Step) -> Location | None:
        """The line of the guard or domain that keeps the step from being taken, if one does."""
        action = self.actions[step.action]
        if not self._offers(state, step):
            return action.location
        try:
            action.method(self._view(state), *self._live(action, step.args))
        except Disabled as refusal:
            return self._locate(refusal, action)
        except Exception as error:
            raise self._fault(error, action) from error
        return None

    def reduce(self, state: State) -> State:
        assert self.spec.reduction is not None
        reduced = self._run(self.spec.reduction, state, ())
        assert reduced is not None
        return reduced

    def evaluate(self, declaration: ir.Declaration, state: State, args: Arguments = ()) -> Any:
        """What a claim or condition returns: a bool, or a `LeadsTo` for a progress claim."""
        if isinstance(declaration, ir.RefinesStart):
            return state not in self._initial_set or self._starts_alike(declaration, state)
        if self._added_checks.has_any(declaration):
            parts = (getattr(declaration, it, None) for it in ("body", "premise", "goal"))
            self._check(declaration, filter(None, parts), args, state)
        return self._judge(declaration, self._view(state), *self._live(declaration, args))

    def holds(self, declaration: ir.Declaration, state: State) -> bool:
        """Whether an invariant or condition is true for every choice of its arguments."""
        return all(self.evaluate(declaration, state, it) for it in self.choices(declaration, state))

    def is_within_bound(self, state: State) -> bool:
        """Whether a search goes on from the state. The machine itself has no bound."""
        return self.spec.constraint is None or self.holds(self.spec.constraint, state)

    def holds_across(self, claim: ir.StepProperty, state: State, after: State) -> bool:
        self._check(claim, [claim.body], (), state, after)
        if isinstance(claim, ir.RefinesStep):
            (abstract, old), (_, new) = self._mapped(claim, state), self._mapped(claim, after)
            return old == new or any(it == new for _, it in abstract.each_successor(old))
        return bool(self._judge(claim, self._view(state), self._view(after)))

    def explain(self, claim: ir.Claim, trace: Trace, args: Arguments) -> list[str]:
        """Why an invariant or step property is false at the end of the trace."""
        from xval.engines.explanation import explain

        if isinstance(claim, ir.RefinesStart | ir.RefinesStep):
            return self._explain_refinement(claim, trace)
        if isinstance(claim, ir.StepProperty):
            return explain(self.spec, claim.method, *map(self._view, trace.states[-2:]))
        if isinstance(claim, ir.Invariant):
            return explain(
                self.spec, claim.method, self._view(trace.states[-1]), *self._live(claim, args)
            )
        return []

    def allows(self, claim: ir.Invariant, args: Arguments, state: State, step: Step) -> bool:
        """Whether the step belongs to the runs that the claim, with these arguments, is about."""
        return all(
            self._call(
                claim,
                restriction.method,
                self._view(state),
                *self._live(restriction.action, step.args),
                *self._live(claim, args),
            )
            for restriction in claim.restrictions
            if restriction.action.name == step.action
        )

    def choices(
        self, declaration: ir.Declaration, state: State, keep: Keep | None = None
    ) -> list[Arguments]:
        """Every tuple of arguments in the declaration's domain, in an order that never varies.

        With `keep`, only those in which it accepts each position and value.
        """
        return list(self._each_choice(declaration, state, keep))

    @cached_property
    def _initial_set(self) -> frozenset[State]:
        return frozenset(self.each_initial_state())

    def _mapped(
        self, claim: ir.RefinesStart | ir.RefinesStep, state: State
    ) -> tuple["Machine", State]:
        """The abstract machine, and the state of it that this one stands for."""
        spec, given = claim.abstract, vars(self._call(claim, claim.method, self._view(state)))
        if claim not in self._abstract:
            values = []
            for parameter in spec.parameters:
                name, kind = parameter.name, parameter.type
                if name in given:
                    values.append((name, freezer(kind)(given[name])))
                else:
                    values.append(
                        (
                            name,
                            self._values[name]
                            if name in self._values
                            else admit(parameter.default, kind),
                        )
                    )
            self._abstract[claim] = Machine(spec, ir.Instance(tuple(values)))
        abstract = self._abstract[claim]
        freezers = zip(abstract._freezers, spec.variables, strict=True)
        return abstract, tuple(freeze(given[variable.name]) for freeze, variable in freezers)

    def _starts_alike(self, claim: ir.RefinesStart, state: State) -> bool:
        abstract, mapped = self._mapped(claim, state)
        is_assumed = all(abstract.holds(it, ()) for it in claim.abstract.assumptions)
        return is_assumed and mapped in abstract._initial_set

    def _explain_refinement(
        self, claim: ir.RefinesStart | ir.RefinesStep, trace: Trace
    ) -> list[str]:
        name, is_step = claim.abstract.name, isinstance(claim, ir.RefinesStep)
        states = trace.states[-2:] if is_step else trace.states[-1:]
        texts = (state_line(claim.abstract, self._mapped(claim, it)[1]) for it in states)
        if is_step:
            return [f"no step of {name} leads", *map("  {} {}".format, ("from", "to"), texts)]
        return [f"with these parameters, {name} does not start with {next(texts)}"]

    def _tries(self, choices: Iterable[Arguments]) -> Iterator[Arguments]:
        for count, args in enumerate(choices, start=1):
            if not count % MANY_TRIES:
                self.on_many_tries()
            yield args

    def _each_choice(
        self, declaration: ir.Declaration, state: State, keep: Keep | None = None
    ) -> Iterable[Arguments]:
        if not declaration.args:
            return [()]
        if not declaration.domains:
            pools = self._whole_types(declaration)
            if keep:
                pools = [[it for it in pool if keep(k, it)] for k, pool in enumerate(pools)]
            return product(*pools)
        view = self._view(state)
        members = self._members(declaration)

        def wanted(position: int, value: Value) -> bool:
            annotated = position not in members or isinstance(value, members[position])
            return annotated and (keep is None or keep(position, value))

        def domain(name: str, kind: Type, earlier: Arguments) -> list[Value]:
            function = declaration.domains[name]
            self._check(declaration, [declaration.choices[len(earlier)].source], earlier, state)
            given = self._live(declaration, earlier[: function.__code__.co_argcount - 1])
            found = self._call(
                declaration, lambda: set(map(self._freezer(kind), function(view, *given)))
            )
            if (keep or members) and name == "among":
                found = [it for it in found if all(starmap(wanted, enumerate(it)))]
            elif keep or members:
                found = [it for it in found if wanted(len(earlier), it)]
            return sorted(found, key=sort_key_for(kind)) if len(found) > 1 else [*found]

        if "among" in declaration.domains:
            return domain("among", TupleType(tuple(arg.type for arg in declaration.args)), ())

        def extended(earlier: Arguments) -> Iterator[Arguments]:
            position = len(earlier)
            arg = declaration.args[position]
            if arg.name in declaration.domains:
                values = domain(arg.name, arg.type, earlier)
            else:
                values = [it for it in self.all_values(arg.type) if wanted(position, it)]
            for value in values:
                if position + 1 == len(declaration.args):
                    yield (*earlier, value)
                else:
                    yield from extended((*earlier, value))

        return extended(())

    def _whole_types(self, declaration: ir.Declaration) -> list[list[Value]]:
        if declaration not in self._values_of_arguments:
            pools = [list(self.all_values(arg.type)) for arg in declaration.args]
            self._values_of_arguments[declaration] = pools
        return self._values_of_arguments[declaration]

    def all_values(self, kind: Type) -> Iterable[Value]:
        """The values of a finite type."""
        match kind:
            case NodeType(_, count):
                return range(self._values[count])
            case EnumType(cls):
                return list(cls)
            case OptionalType(item):
                return [None, *self.all_values(item)]
            case TupleType(items):
                return product(*map(self.all_values, items))
            case TableType(key, value):
                return product(self.all_values(value), repeat=self._values[key.count])
            case SetType(item):
                pool = list(self.all_values(item))
                sizes = range(len(pool) + 1)
                return map(frozenset, chain.from_iterable(combinations(pool, k) for k in sizes))
            case RecordType(_, variants):
                return [
                    variant.cls(**dict(zip(dict(variant.fields), values, strict=True)))
                    for variant in variants
                    for values in product(*(self.all_values(it) for _, it in variant.fields))
                ]
        assert kind == BOOL, f"{kind} is not finite"
        return (False, True)

    def _members(self, declaration: ir.Declaration) -> dict[int, tuple[type, ...]]:
        """By position, the classes of the arguments that are annotated with part of a union."""
        if declaration not in self._annotated:
            members = annotated_members(self.spec, declaration) if declaration.domains else {}
            self._annotated[declaration] = members
        return self._annotated[declaration]

    def _offers(self, state: State, step: Step) -> bool:
        action = self.actions[step.action]
        if len(step.args) != len(action.args):
            return False
        return bool(self.choices(action, state, lambda k, value: value == step.args[k]))

    def _settle(self, state: State) -> State:
        return self.reduce(state) if self.instance.reduce else state

    def _run(
        self, declaration: ir.Action | ir.Reduction, state: State, args: Arguments
    ) -> State | None:
        if self._added_checks.has_any(declaration):
            self._check(declaration, [declaration.body], args, state)
        view = self._view(state)
        after = list(state)
        try:
            declaration.method(view, *self._live(declaration, args))
            for name, value in vars(view).items():
                position = self._positions[name]
                after[position] = self._freezers[position](value)
        except Disabled:
            return None
        except Exception as error:
            raise self._fault(error, declaration) from error
        return tuple(after)

    def _live(self, declaration: ir.Declaration, args: Arguments) -> Arguments:
        """The first arguments, or all, as the spec's code takes them."""
        if declaration not in self._thawers:
            kinds = [arg.type for arg in declaration.args]
            is_plain = all(map(is_frozen_already, kinds))
            self._thawers[declaration] = [] if is_plain else list(map(thawer, kinds))
        thawers = self._thawers[declaration]
        return tuple(map(call, thawers, args)) if thawers else args

    def _check(
        self,
        owner: ir.Declaration,
        exprs: Iterable[ir.Expr],
        args: Arguments,
        state: State,
        after: State | None = None,
    ) -> None:
        if found := self._added_checks.complaint(exprs, owner.args, args, state, after):
            message = f"{owner.name} fails a check: {found}"
            raise Fault(
                found.location or owner.location, message, in_step=isinstance(owner, ir.Action)
            )

    def _judge(self, declaration: ir.Declaration, *args: Any) -> Any:
        if not (isinstance(declaration, ir.Claim) and declaration.by_asserts):
            return self._call(declaration, declaration.method, *args)
        try:
            declaration.method(*args)
        except Exception as error:
            *_, (frame, _) = traceback.walk_tb(error.__traceback__)
            if isinstance(error, AssertionError) and frame.f_code is declaration.method.__code__:
                return False
            raise error if isinstance(error, Fault) else self._fault(error, declaration) from error
        return True

    def _call(self, owner: ir.Declaration, function: Callable[..., Any], *args: Any) -> Any:
        try:
            return function(*args)
        except Fault:
            raise
        except Exception as error:
            raise self._fault(error, owner) from error

    def _fault(self, error: Exception, owner: ir.Declaration) -> Fault:
        summary = f"{type(error).__name__}: {error}".removesuffix(": ")
        message = f"{owner.name} raises {summary}"
        return Fault(self._locate(error, owner), message, in_step=isinstance(owner, ir.Action))

    def _locate(self, error: Exception, owner: ir.Declaration) -> Location:
        """The innermost line of the spec's own code that the exception passed through."""
        frames = traceback.walk_tb(error.__traceback__)
        lines = [Location(Path(frame.f_code.co_filename), line) for frame, line in frames]
        return next((it for it in reversed(lines) if it.path in self.spec.sources), owner.location)

    def _make_view_class(self) -> Any:
        """A subclass of the spec whose objects thaw each variable when it is first used."""

        def initialize(view: Any, state: State) -> None:
            view._xval_state = state

        def steps_to(view: Any, after: Any, action: Callable[..., None], *args: Value) -> bool:
            kinds = (arg.type for arg in self.actions[action.__name__].args)
            step = Step(action.__name__, tuple(map(call, map(self._freezer, kinds), args)))
            return bool(self.take(view._xval_state, step) == after._xval_state)

        members: dict[str, Any] = {
            "__slots__": ("_xval_state",),
            "__init__": initialize,
            "steps_to": steps_to,
        }
        members |= live_parameters(self.spec, self.instance)
        for position, variable in enumerate(self.spec.variables):
            members[variable.name] = _Thawing(variable, position)
        return type(self.spec.name, (self.spec.cls,), members)


class RestrictedMachine(Machine):
    """The runs that a restricted invariant is about, for a spec that `restrict` made.

    Each state is one of the original spec, followed by a choice of the invariant's arguments.
    """

    def __init__(self, spec: ir.Spec, instance: ir.Instance) -> None:
        super().__init__(spec, instance)
        assert spec.origin is not None
        self._claim = spec.origin.claim
        self.original = Machine(spec.origin.spec, instance)

    def own_part(self, state: State) -> State:
        return state[: len(self.original.spec.variables)]

    def arguments(self, state: State) -> Arguments:
        return state[len(self.original.spec.variables) :]

    def each_initial_state(self) -> Iterator[State]:
        for state in self.original.each_initial_state():
            yield from (state + args for args in self.original.choices(self._claim, state))

    def each_successor(self, state: State) -> Iterator[tuple[Step, State]]:
        for action in self.original.spec.actions:
            for args in self._tries(self.original._each_choice(action, self.own_part(state))):
                if (after := self.apply(action, state, args)) is not None:
                    yield Step(action.name, args), after

    def apply(self, action: ir.Action, state: State, args: Arguments) -> State | None:
        before, fixed = self.own_part(state), self.arguments(state)
        after = self.original.apply(action, before, args)
        if after is None or not self.allows(self._claim, fixed, before, Step(action.name, args)):
            return None
        return after + fixed

    def original_trace(self, trace: Trace) -> Trace:
        states = trace.states
        own = looked_up(lambda position: self.own_part(states[position]), range(len(states)))
        return replace(trace, states=own)

    def evaluate(self, declaration: ir.Declaration, state: State, args: Arguments = ()) -> Any:
        if declaration.name != self._claim.name:
            return self.original.evaluate(declaration, self.own_part(state), args)
        return self.original.evaluate(self._claim, self.own_part(state), self.arguments(state))


def machine_for(spec: ir.Spec, instance: ir.Instance) -> Machine:
    return RestrictedMachine(spec, instance) if spec.origin else Machine(spec, instance)


class _Thawing:
    """Reads a variable from the frozen state, and leaves the live copy on the object."""

    def __init__(self, variable: ir.Field, position: int) -> None:
        self._name = variable.name
        self._position = position
        self._thaw = thawer(variable.type)

    def __get__(self, view: Any, owner: type) -> Any:
        live = view.__dict__[self._name] = self._thaw(view._xval_state[self._position])
        return live
