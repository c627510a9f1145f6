"""The declarations of a spec in the typed IR, and the spec itself."""

from collections.abc import Callable, Mapping
from dataclasses import field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

from translator.errors import Location
from translator.immutable import immutable
from translator.ir.datatypes import NodeType, Type
from translator.ir.expressions import Expr, Field, Function, Var
from translator.ir.values import Value


@immutable()
class Choice:
    """Where arguments come from: a set of values for one, or of tuples for several.

    The source may read earlier arguments. A node with no declared domain comes from the list
    "nodes" instead.
    """

    vars: tuple[Var, ...]
    source: Expr


@immutable(eq=False, kw_only=True)
class Declaration:
    """`method` and `domains` are the Python originals, for the engine that runs them as they are.

    `domains` maps an argument's name, or "among" for all at once, to its declared domain.
    """

    name: str
    doc: str
    location: Location
    args: tuple[Var, ...] = ()
    choices: tuple[Choice, ...] = ()
    method: Callable[..., Any] = field(default=lambda self: None, repr=False)
    domains: Mapping[str, Callable[..., Any]] = field(default_factory=dict, repr=False)


@immutable(eq=False, kw_only=True)
class Action(Declaration):
    """Also the initial step, whose commits set every variable and which reads none."""

    body: Expr
    internal: bool = False


@immutable(eq=False, kw_only=True)
class Condition(Declaration):
    """An assumption, a transient condition, a proper end or a constraint."""

    body: Expr


@immutable(eq=False, kw_only=True)
class Claim(Declaration):
    """If it is stated `by_asserts`, its method returns nothing, and a failed assert means false."""

    proved: bool = False
    by_asserts: bool = False


@immutable(eq=False)
class Restriction:
    """An extra guard on an action, over the action's arguments and then the claim's."""

    action: Action
    guard: Function
    method: Callable[..., Any]


@immutable(eq=False, kw_only=True)
class Invariant(Claim):
    """`body` holds for each choice of arguments in every reachable state.

    With restrictions, each choice of arguments (whose domains read no state) has runs of its own.
    A law is an invariant whose body reads no state and is claimed for all values in Lean.
    """

    body: Expr
    restrictions: tuple[Restriction, ...] = ()
    is_law: bool = False


@immutable(eq=False, kw_only=True)
class StepProperty(Claim):
    """`body` holds for every step that changes the state."""

    body: Expr


@immutable(eq=False, kw_only=True)
class Progress(Claim):
    """For any arguments: being in their domain with `premise` true leads to `goal`.

    If it is `lasting`, the goal must from some moment on hold forever.
    """

    premise: Expr
    goal: Expr
    lasting: bool = False


@immutable(eq=False, kw_only=True)
class RefinesStep(StepProperty):
    """`method` maps a state to one of `abstract`, where each step is then a step or no change."""

    abstract: "Spec"


@immutable(eq=False, kw_only=True)
class RefinesStart(Invariant):
    """`method` maps each initial state to an initial state of `abstract`."""

    abstract: "Spec"


@immutable(eq=False, kw_only=True)
class Witness(Claim):
    body: Expr


@immutable()
class Fairness:
    """For each value of the arguments named in `each`: a group of all the steps that have it.

    If some step of a group stays enabled, or with `strong` is enabled again and again, one is
    taken. As in TLA+, a step is enabled when it can change the state, and is taken when the next
    state differs and is the one that it gives.
    """

    actions: tuple[Action, ...]
    each: tuple[Var, ...]
    strong: bool

    @property
    def is_per_step(self) -> bool:
        return len(self.actions) == 1 and self.each == self.actions[0].args

    def group_of(self, action: Action, args: tuple[Value, ...]) -> tuple[Value, ...]:
        return tuple(args[action.args.index(var)] for var in self.each)


@immutable(eq=False, kw_only=True)
class Contract(Declaration):
    """For each choice of arguments, a transient condition is false, or they are outside their
    domain, again and again.
    """

    transient: tuple[Condition, ...]
    fairness: tuple[Fairness, ...]


@immutable(eq=False, kw_only=True)
class Needs(Claim):
    """On some instance `claim` fails under all contracts but this one."""

    claim: Progress
    contract: Contract
    stated_in_lean: bool = False


@immutable(eq=False, kw_only=True)
class LeanClaim(Claim):
    """Stated by hand in Lean."""


@immutable(eq=False, kw_only=True)
class BuiltIn(Claim):
    """A claim that xval adds to the spec's own. Each kind has its name as a class attribute."""


@immutable(eq=False, kw_only=True)
class NoStuckState(BuiltIn):
    name: str = "no_stuck_state"
    doc: str = "Some step is enabled in every reachable state, unless it is a proper end."


@immutable(eq=False, kw_only=True)
class NoStepRaises(BuiltIn):
    name: str = "no_step_raises"
    doc: str = "No step raises an exception, at the start or in any reachable state."


@immutable(eq=False, kw_only=True)
class ContractsCanBeMet(BuiltIn):
    name: str = "contracts_can_be_met"
    doc: str = "From every reachable state, some run meets all the contracts."


BUILT_IN_NAMES = (NoStuckState.name, NoStepRaises.name, ContractsCanBeMet.name)


@immutable()
class Instance:
    """A frozen value for every parameter, in the spec's order."""

    values: tuple[tuple[str, Value], ...]
    reduce: bool = False
    deep: bool = field(default=False, compare=False)


@immutable()
class Move:
    """A line of a scenario: take this step, or find that it is not enabled."""

    action: Action
    args: tuple[Value, ...]
    enabled: bool
    location: Location


@immutable()
class Expectation:
    variable: Field
    value: Value
    location: Location


@immutable()
class Stuck:
    """A line of a scenario: no step is enabled."""

    location: Location


ScriptLine: TypeAlias = Move | Expectation | Stuck


@immutable(eq=False, kw_only=True)
class Scenario(Claim):
    """The script can be followed from some initial state."""

    instance: Instance
    script: tuple[ScriptLine, ...]


@immutable(eq=False, kw_only=True)
class Reduction(Declaration):
    """`body` has no `Require`. It applies to initial states and after each step.

    Each item of `validate` replaces some parameters, giving an unreduced instance to test it on.
    """

    body: Expr
    validate: tuple[Mapping[str, object], ...]
    without: frozenset[str]


@immutable()
class Parameter:
    """`counts` is the kind of node whose number this is. `default` is as the spec wrote it,
    or `dataclasses.MISSING`.
    """

    name: str
    type: Type
    default: object
    counts: NodeType | None
    location: Location


@immutable(eq=False)
class Origin:
    """What a restricted machine was made from: the runs of `spec` that `claim` is about."""

    spec: "Spec"
    claim: Invariant


@immutable(eq=False, kw_only=True)
class Spec:
    """`sources` holds the bytes of the spec's file and of each helper module that it imports.

    `claims` are the spec's own. Only a restricted machine has an `origin`.
    """

    name: str
    doc: str
    location: Location
    cls: type[Any]
    sources: Mapping[Path, bytes]
    parameters: tuple[Parameter, ...]
    assumptions: tuple[Condition, ...]
    variables: tuple[Field, ...]
    initial: Action
    actions: tuple[Action, ...]
    proper_end: Condition | None
    contracts: tuple[Contract, ...]
    claims: tuple[Claim, ...]
    reduction: Reduction | None
    instances: tuple[Instance, ...] = ()
    simulated: tuple[Instance, ...] = ()
    """Too large to search, and so not among `instances`."""
    origin: Origin | None = None
    constraint: Condition | None = None
    """A search goes on only from the states in which this holds."""

    @cached_property
    def built_in(self) -> tuple[BuiltIn, ...]:
        always = (NoStuckState(location=self.location), NoStepRaises(location=self.location))
        return (*always, ContractsCanBeMet(location=self.location)) if self.contracts else always

    @property
    def all_claims(self) -> tuple[Claim, ...]:
        return (*self.claims, *self.built_in)

    def claim(self, name: str) -> Claim:
        """One of its own, or a built-in one. Raises KeyError."""
        return {claim.name: claim for claim in self.all_claims}[name]

    @property
    def key(self) -> str:
        """The file's stem, which names the spec in settings, reports and snapshots."""
        return self.location.path.stem
