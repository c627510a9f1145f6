"""The typed IR: pure expressions, and the declarations of a spec.

Evaluation is strict and left to right, as in Python. An expression *faults* where CPython would
raise. Within a declaration every bound variable has a name of its own.
"""

from collections.abc import Callable, Mapping
from dataclasses import field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeAlias

from translator.errors import Location
from translator.immutable import immutable
from translator.ir.datatypes import NodeType, Type
from translator.ir.values import Value

# fmt: off
Operator: TypeAlias = Literal[
    "not", "and", "or", "implies",  # the last three short-circuit; "and" and "or" are n-ary
    "eq", "ne",                     # two values of one type
    "lt", "le", "gt", "ge",         # two ints, or two nodes of one kind
    "add", "sub", "mul", "neg", "min", "max",
    "div", "mod",                   # Python's floor rules; fault on zero
    "number",                       # (node): the node as an int
    "nodes",                        # (): the list of all nodes of a kind
    "range",                        # (start, stop): a list
    "some",                         # (value): the value as an optional
    "unwrap",                       # (optional): its value; the front end knows it is not None
    "tuple", "item",                # detail of "item": the position
    "record",                       # (*fields); detail: the dataclass
    "field",                        # detail: the name; faults if the variant lacks it
    "is_variant",                   # detail: the dataclass
    "size",                         # of a set or list
    "in",                           # (value, set or list)
    "set", "to_set",                # (*elements); (list)
    "insert", "discard",            # (set, element)
    "union", "intersection", "difference", "subset", "powerset",
    "least", "greatest",            # of a set of ints or nodes; fault if it is empty
    "list", "concat", "reverse",
    "append",                       # (list, element)
    "take", "drop",                 # (list, n): xs[:n] and xs[n:], with any n
    "position",                     # (list, element): the first index; faults if there is none
    "lookup",                       # (list, table or dict, key): Python's x[key], with its faults
    "store",                        # (list, table or dict, key, value): after x[key] = value
    "keys",                         # (dict): a set
    "copy",                         # only inside the front end, which tracks aliasing
    "without",                      # (dict, key): the dict less that key, which may be absent
]
BinderKind: TypeAlias = Literal[
    "all", "any",   # over a set or a list; over a list they stop at the deciding element
    "sum",          # of an int body, over a set or a list
    "filter",       # set to set, or list to list
    "map",          # set to set, or list to list
    "flat_map",     # the same, where the body is itself a set or a list
    "tabulate",     # a table over "nodes", or a dict over a set; the body is the key's value
    "sort",         # a set or list to a list, stably, by a body that is a "list" of ints
]
# fmt: on


@immutable()
class Expr:
    """`location` is the line of Python that it came from, if the front end made it."""

    type: Type
    location: Location | None = field(default=None, compare=False, repr=False, kw_only=True)


@immutable()
class Const(Expr):
    """A frozen value; see `translator.ir.values`."""

    value: Value


@immutable()
class Var(Expr):
    """Variables that share a Python name are told apart by a suffix: `i`, `i#2`."""

    name: str

    @property
    def label(self) -> str:
        return self.name.partition("#")[0]


@immutable()
class Param(Expr):
    """A parameter. One that counts nodes is an int here."""

    name: str


@immutable()
class Field(Expr):
    """A state variable as it was before the step, or as it is `after` it in a step property."""

    name: str
    after: bool = False


@immutable()
class Op(Expr):
    op: Operator
    args: tuple[Expr, ...]
    detail: Any = None


@immutable()
class Binder(Expr):
    op: BinderKind
    var: Var
    source: Expr
    body: Expr


@immutable()
class Fold(Expr):
    """A loop over a list: `carried` begins as `start` and becomes `body` for each `var`."""

    var: Var
    source: Expr
    carried: Var
    start: Expr
    body: Expr


@immutable()
class Let(Expr):
    """`temporary` marks a name that the front end made up."""

    var: Var
    value: Expr
    body: Expr
    temporary: bool = False


@immutable()
class If(Expr):
    condition: Expr
    then: Expr
    otherwise: Expr


@immutable()
class Assert(Expr):
    """`body`, but a fault if the condition is false.

    With a `complaint` it is a check of xval's own, at which Python would not raise.
    """

    condition: Expr
    body: Expr
    complaint: str = ""


@immutable()
class Call(Expr):
    function: "Function"
    args: tuple[Expr, ...]


@immutable()
class StepsTo(Expr):
    """The action is enabled with these arguments, and gives the state after the step."""

    action: "Action"
    args: tuple[Expr, ...]


@immutable()
class Require(Expr):
    """Of type STEP: `body` if the condition holds, otherwise not enabled."""

    condition: Expr
    body: Expr


@immutable()
class Commit(Expr):
    """Of type STEP: the state with these variables replaced, all at once."""

    updates: tuple[tuple[str, Expr], ...]


@immutable(eq=False)
class Function:
    """A pure helper, or with `role` a part of the claim of that name.

    Beside its arguments it may read parameters and state variables.
    """

    name: str
    doc: str
    args: tuple[Var, ...]
    body: Expr
    role: Literal["", "holds", "premise", "goal"] = ""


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
