"""The pure expressions of the typed IR.

Evaluation is strict and left to right, as in Python. An expression *faults* where CPython would
raise. Within a declaration every bound variable has a name of its own.
"""

from dataclasses import field
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from translator.errors import Location
from translator.immutable import immutable
from translator.ir.datatypes import Type
from translator.ir.values import Value

if TYPE_CHECKING:
    from translator.ir.declarations import Action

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
