"""What a spec imports. These only label its parts: nothing here runs or translates them."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import MISSING, field
from pathlib import Path
from types import FunctionType, GenericAlias, ModuleType, UnionType
from typing import (
    Any,
    ClassVar,
    NamedTuple,
    NewType,
    ParamSpec,
    Protocol,
    Self,
    TypeAlias,
    TypeVar,
    overload,
)

from translator.errors import Location, SpecError
from translator.immutable import immutable

PUBLIC_NAMES = (
    *("LeadsTo", "Node", "Nodes", "Spec", "action", "assumption", "contract", "initial"),
    *("instance", "invariant", "law", "needs", "parameter", "present", "progress", "proper_end"),
    *("reduction", "require", "scenario", "stated_in_lean", "step_property", "strongly_fair"),
    *("transient", "weakly_fair", "witness"),
    *("always_eventually", "constraint", "eventually_always", "refines"),
)
CLAIM_ROLES = (
    "invariant",
    "law",
    "step_property",
    "progress",
    "witness",
    "needs",
    "stated_in_lean",
)
DECORATED_ROLES = (
    *("assumption", "initial", "action", "invariant", "law", "step_property", "progress"),
    *("witness", "transient", "proper_end", "constraint", "refines", "reduction", "scenario"),
)
_HOMES = {
    **dict.fromkeys(PUBLIC_NAMES, "xval"),
    **dict.fromkeys(("dataclass", "field", "replace"), "dataclasses"),
    **dict.fromkeys(("combinations", "permutations", "product"), "itertools"),
    "deque": "collections",
    **dict.fromkeys(("Enum", "IntEnum", "auto"), "enum"),
    **dict.fromkeys(("Literal", "NamedTuple", "NewType", "Optional", "Self"), "typing"),
}


def import_advice(name: str) -> str:
    """How to get a name that specs often use, or nothing."""
    return f"Add: from {_HOMES[name]} import {name}" if name in _HOMES else ""


Arguments = ParamSpec("Arguments")
Item = TypeVar("Item")
Kind = TypeVar("Kind", bound=int)
Method = TypeVar("Method", bound=Callable[..., object])
Domain: TypeAlias = Callable[..., Iterable[object]]

Node = NewType("Node", int)
"""A node, numbered from 0. Any other `NewType` of `int` is another kind of node."""

Nodes: TypeAlias = Sequence[Kind]
"""The parameter that holds all nodes of a kind. It is set as a count."""


class Disabled(Exception):
    """A `require` failed: the step cannot be taken."""


def require(condition: object, reason: str = "") -> None:
    """Allow the step only if `condition` holds. Otherwise nothing it wrote takes effect."""
    if not condition:
        raise Disabled(reason)


def present(value: Item | None) -> Item:
    """Allow the step only if `value` is not None, and return it."""
    if value is None:
        raise Disabled
    return value


class LeadsTo(NamedTuple):
    """Whenever `premise` holds, `goal` holds then or later."""

    premise: bool
    goal: bool


def always_eventually(condition: bool) -> LeadsTo:
    """For a `@progress` claim: the condition holds again and again."""
    return LeadsTo(True, condition)


def eventually_always(condition: bool) -> LeadsTo:
    """For a `@progress` claim: from some moment on, the condition holds forever."""
    return LeadsTo(True, condition)


def _caller() -> Location:
    frame = sys._getframe(2)
    return Location(Path(frame.f_code.co_filename), frame.f_lineno)


@immutable()
class ParameterMark:
    default: object
    location: Location


def parameter(default: object = MISSING) -> Any:
    """Make an annotated attribute a constant of each instance instead of a part of the state."""
    return ParameterMark(default, _caller())


@immutable()
class InstanceMark:
    values: Mapping[str, object]
    reduce: bool
    deep: bool
    simulate: bool
    location: Location


def instance(
    *, reduce: bool = False, deep: bool = False, simulate: bool = False, **values: object
) -> InstanceMark:
    """Parameter values to check: under the reduction if `reduce`, only with `--deep` if `deep`.

    With `simulate`, `xval run` takes random runs of the instance and does not search it.
    """
    return InstanceMark(values, reduce, deep, simulate, _caller())


@immutable()
class Mark:
    """What a decorator or a declaring call said about one attribute of a spec."""

    role: str
    location: Location
    options: Mapping[str, Any] = field(default_factory=dict)


def mark_of(attribute: object) -> Mark | None:
    mark = vars(attribute).get("_xval_mark") if isinstance(attribute, FunctionType) else attribute
    return mark if isinstance(mark, Mark) else None


class Decorator(Protocol):
    """Used bare, or with options and the domains of the method's arguments."""

    @overload
    def __call__(self, method: Method, /) -> Method: ...
    @overload
    def __call__(self, **options: Domain | object) -> Callable[[Method], Method]: ...


def _decorator(role: str) -> Decorator:
    def decorate(method: Any = None, /, **options: object) -> Any:
        attach = _attaching(Mark(role, _caller(), options))
        return attach if method is None else attach(method)

    return decorate


def _attaching(mark: Mark) -> Callable[[Any], Any]:
    role = mark.role

    def attach(marked: Any) -> Any:
        if not isinstance(marked, FunctionType) or marked.__name__ == "<lambda>":
            raise SpecError(
                mark.location,
                f"@{role} goes directly above a def, and takes options only by name",
                f"Write @{role}, or for a domain @{role}(ARGUMENT=lambda self: ...).",
            )
        if other := mark_of(marked):
            problem = f"{marked.__name__} is both @{role} and @{other.role}"
            raise SpecError(mark.location, problem, "Keep one, and call it from the other.")
        vars(marked)["_xval_mark"] = mark
        return marked

    return attach


assumption = _decorator("assumption")
"""A condition that the parameters must meet."""

initial = _decorator("initial")
"""Sets every state variable. Each choice of arguments gives an initial state."""

action = _decorator("action")
"""One atomic step. Options: domains, `among`, `internal`."""

invariant = _decorator("invariant")
"""Holds in every reachable state. Options: domains, `among`, `only`, `proved`."""

law = _decorator("law")
"""Holds for all values of its arguments; checkers try the domains. Options: domains, `proved`."""

step_property = _decorator("step_property")
"""Holds between `self` and `after` for every step that changes the state. Option: `proved`."""

progress = _decorator("progress")
"""Returns a `LeadsTo` that holds under the contracts. Options: domains, `among`, `proved`."""

witness = _decorator("witness")
"""Holds in some reachable state of some instance. Option: `proved`."""

transient = _decorator("transient")
"""A condition that a contract says never lasts forever. Options: domains, `among`."""

proper_end = _decorator("proper_end")
"""Holds in the states where it is fine for no step to be enabled."""

constraint = _decorator("constraint")
"""Bounds every search: it does not go on from a state in which this is false."""

reduction = _decorator("reduction")
"""Rewrites the state to a representative. Options: `validate`, `without`."""

scenario = _decorator("scenario")
"""A fixed series of steps. Its options are the values of the parameters."""


def refines(abstract: "type[Spec]", **options: bool) -> Callable[[Method], Method]:
    """Marks a method that gives the state of `abstract` that this state stands for.

    It claims that every run is then a run of `abstract`. Option: `proved`.
    """
    if not (isinstance(abstract, type) and issubclass(abstract, Spec)):
        advice = "Write @refines(OtherSpec), with the class imported from its own file."
        raise SpecError(_caller(), "@refines takes the spec that is refined", advice)
    return _attaching(Mark("refines", _caller(), {"abstract": abstract, **options}))


@immutable()
class Fairness:
    actions: tuple[Callable[..., None], ...]
    each: str | Sequence[str] | None
    strong: bool


def weakly_fair(
    action: Callable[..., None],
    *others: Callable[..., None],
    each: str | Sequence[str] | None = None,
) -> Fairness:
    """If some step of a group stays enabled, one of the group is taken.

    There is a group for each value of the arguments that `each` names. By default these are all
    the arguments of a single action, and none if there are several actions.
    """
    return Fairness((action, *others), each, strong=False)


def strongly_fair(
    action: Callable[..., None],
    *others: Callable[..., None],
    each: str | Sequence[str] | None = None,
) -> Fairness:
    """If a step of a group is enabled again and again, one is taken. Groups are as for weak."""
    return Fairness((action, *others), each, strong=True)


def contract(doc: str, *terms: Fairness | Callable[..., bool]) -> Mark:
    """A named assumption about runs, made of fairness terms and `@transient` conditions."""
    return Mark("contract", _caller(), {"doc": doc, "terms": terms})


def needs(doc: str, claim: Callable[..., LeadsTo], contract: Mark, **options: bool) -> Mark:
    """Claim that `claim` fails without `contract`. Options: `proved`, `stated_in_lean`."""
    return Mark("needs", _caller(), {"doc": doc, "claim": claim, "contract": contract, **options})


def stated_in_lean(doc: str, **options: bool) -> Mark:
    """A claim that Python cannot say; it stands in Statements.lean. Option: `proved`."""
    return Mark("stated_in_lean", _caller(), {"doc": doc, **options})


@immutable()
class ClassSite:
    """Where a spec class was defined. `local_types` are those of the function around it, if any."""

    location: Location
    global_names: dict[str, Any] = field(repr=False)
    local_types: Mapping[str, Any]


def site_of(cls: type) -> ClassSite | None:
    return vars(cls).get("_xval_site")


def types_among(names: Mapping[str, Any]) -> dict[str, Any]:
    """Those that an annotation may use."""
    return {
        name: value
        for name, value in names.items()
        if isinstance(value, type | ModuleType | UnionType | GenericAlias)
        or type(value).__module__ == "typing"
    }


def _capture_site() -> ClassSite:
    frame = sys._getframe(2)
    while frame.f_back and frame.f_code.co_name in ("__init_subclass__", "__new__", "new_class"):
        frame = frame.f_back
    local_names = {} if frame.f_locals is frame.f_globals else frame.f_locals
    types = types_among(local_names)
    return ClassSite(
        Location(Path(frame.f_code.co_filename), frame.f_lineno), frame.f_globals, types
    )


class Spec:
    """Base of every spec. With `proved=True`, each of its claims must have a Lean proof."""

    instances: ClassVar[Sequence[InstanceMark]] = ()
    _xval_proved: ClassVar[bool] = False
    _xval_site: ClassVar[ClassSite]

    def __init__(self, **values: object) -> None:
        """In a `@refines` method: the state with these variables, and any of the parameters."""
        vars(self).update(values)

    def __init_subclass__(cls, proved: bool = False) -> None:
        cls._xval_proved = proved
        cls._xval_site = _capture_site()

    def steps_to(
        self,
        after: Self,
        action: Callable[Arguments, None],
        *arguments: Arguments.args,
        **named: Arguments.kwargs,
    ) -> bool:
        """In a step property: is `after` what this action makes of `self`?"""
        raise TypeError("steps_to belongs in a @step_property")

    def refused(
        self,
        action: Callable[Arguments, None],
        *arguments: Arguments.args,
        **named: Arguments.kwargs,
    ) -> None:
        """In a scenario: this step is not enabled now."""
        raise TypeError("refused belongs in a @scenario")

    def expect(self, **variables: object) -> None:
        """In a scenario: these state variables have these values now."""
        raise TypeError("expect belongs in a @scenario")

    def expect_stuck(self) -> None:
        """In a scenario: no step at all is enabled now."""
        raise TypeError("expect_stuck belongs in a @scenario")
