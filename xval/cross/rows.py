"""What an evaluator says about a graph, in one form for all of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from translator.immutable import immutable
from translator.ir.questions import Question
from xval.engines.traces import Arguments, State, Step

Evaluator: TypeAlias = Literal["tlc", "lean", "explorer"]

TITLES: dict[Evaluator, str] = {"tlc": "TLC", "lean": "Lean", "explorer": "the explorer"}


class Answer(NamedTuple):
    """Arguments outside the question's domain have no answer."""

    args: Arguments
    value: bool
    step: Step | None = None


Answers: TypeAlias = frozenset[Answer]


@dataclass
class Row:
    """One state's steps and answers."""

    state: State
    answers: Mapping[Question, Answers]
    steps: list[tuple[Step, State]] = field(default_factory=list)
    unlabelled: list[State] | None = None
    """From TLC, the successors by `Next` itself."""


@immutable()
class Observed:
    """Each row is of a state that it started in, or of a successor in an earlier row."""

    evaluator: Evaluator
    initial: frozenset[State] | None
    """None if it was told which states to look at."""
    rows: list[Row]
    sampled: bool
    only: Mapping[Question, bool] = field(default_factory=dict)
    """For these questions it gives only the answers with this value."""
    failure: str | None = None
    """Why it could not go on after these rows."""
    failed_in: State | None = None
