"""What the graph engines report."""

from collections.abc import Mapping, Sequence
from dataclasses import field
from typing import Literal, TypeAlias

from translator.immutable import immutable
from xval.engines.traces import Arguments, State, Step, Trace

Engine: TypeAlias = Literal["python", "explorer"]


@immutable()
class Survey:
    """One instance, explored. A claim with no trace holds only if the survey is `complete`."""

    states: int
    initial_states: int
    transitions: int
    stopped: str | None = None
    """Which limit ended the work, how far it got, and what kept growing."""
    settled: bool = False
    """The search ended early, as it had a trace for every claim."""
    fault: Trace | None = None
    """Leads to the nearest state in which the spec's code raises. The search ends there."""
    traces: Mapping[str, Trace] = field(default_factory=dict)
    """For each claim that is violated, witness that is reached and need that is shown."""
    fired: frozenset[str] = frozenset()
    premises_reached: frozenset[str] = frozenset()
    """The progress claims, selected or named by a selected need, whose premise ever holds."""
    acyclic: bool = False
    """No cycle but self-loops. Only a complete survey of a temporal claim finds this out."""
    ranges: Mapping[str, frozenset[Arguments]] = field(default_factory=dict)
    """The arguments that are ever live, by progress claim, transient condition and fair action."""
    tallies: Mapping[str, int] = field(default_factory=dict)
    """By action, its steps; by claim, how often it was false, or its witness or premise true."""
    symmetry: Sequence[str] = ()
    """Sentences on whether one state was stored for many, if the survey was guarded."""
    is_bounded: bool = False
    """The constraint ended the search at some states. They are judged, but not counted."""
    cut_off: frozenset[str] = frozenset()
    """The progress claims whose goal may still be awaited in such a state."""
    restated: Mapping[str, str] = field(default_factory=dict)
    """By progress claim, a transient condition whose end is all that its goal says."""
    guarded: bool = False
    """Whether the three below were looked for."""
    never_judged: frozenset[str] = frozenset()
    """The invariants whose arguments have no values in any expanded state."""
    mismatch: "Mismatch | None" = None
    reduction_problem: "ReductionProblem | None" = None

    @property
    def complete(self) -> bool:
        return self.stopped is None and self.fault is None and not self.settled


@immutable()
class Mismatch:
    """How CPython and the compiled machine differ in the trace's last state."""

    message: str
    trace: Trace


@immutable()
class ReductionProblem:
    """`trace` leads to `state` on the unreduced machine. With a fault there is no `other`."""

    message: str
    trace: Trace
    other: State | None
    other_is: Literal["representative", "successor"] = "representative"

    @property
    def state(self) -> State:
        return self.trace.states[-1]


@immutable()
class Validation:
    """A reduction, tried on the first `states` states of an unreduced instance, nearest first."""

    states: int
    complete: bool
    stopped: str | None = None
    problem: ReductionProblem | None = None
    fault: Trace | None = None
    """As in a survey: the unreduced machine itself raises."""
    traces: Mapping[str, Trace] = field(default_factory=dict)
    """For each claim that the unreduced machine was seen to break."""


@immutable()
class LabelledGraph:
    """A whole graph in frozen values. States are numbered nearest first, initial ones first."""

    survey: Survey
    states: list[State]
    transitions: list[tuple[int, Step, int]]
    values: Mapping[str, Mapping[Arguments, frozenset[int]]]
    """By name and arguments, the states in which those are in the domain and the predicate is
    true; for an invariant, in which it is *false*. For a progress claim this is its premise,
    and for a fair action whether it can change the state."""
    goals: Mapping[str, Mapping[Arguments, frozenset[int]]]
    """Where each progress claim's goal holds, for the arguments in `values`."""
    broken_steps: Mapping[str, frozenset[tuple[int, Step]]]
    """By step property, the state-changing steps on which it is false."""
