"""What a search for lemmas can end in."""

from collections.abc import Mapping
from dataclasses import field

from translator import ir
from translator.immutable import immutable
from xval.engines.traces import State, Step, Trace


@immutable()
class Escape:
    """A step that breaks `claim`, from a state that meets every lemma but may not be reachable.

    With no `state`, the step is the initial one. `part` is the piece of the claim that is false
    afterwards, as Python, and `bindings` gives the values of its variables.
    """

    instance: ir.Instance
    state: State | None
    step: Step
    after: State
    claim: str
    part: str
    bindings: tuple[tuple[str, str], ...]


@immutable()
class Found:
    """The goals, the hints that are `kept` and the new `lemmas` are inductive on small instances.

    Each lemma is the source of one method, by its name.
    """

    kept: tuple[str, ...]
    lemmas: Mapping[str, str]


@immutable()
class Refuted:
    """The claim is false, or raises, at the end of the trace or on its last step."""

    claim: str
    instance: ir.Instance
    trace: Trace


@immutable()
class Stuck:
    """No lemmas were found for these goals. `escape` meets those that had been found so far."""

    goals: tuple[str, ...]
    reason: str
    escape: Escape | None = None
    kept: tuple[str, ...] = ()
    lemmas: Mapping[str, str] = field(default_factory=dict)
