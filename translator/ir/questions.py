"""The predicates of a spec's claims and contracts, as questions to put to each evaluator."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

from translator import ir
from translator.ir.transforms import why_not_under_reduction
from translator.ir.traversal import transient_conditions
from translator.ir.values import Value

Role: TypeAlias = Literal[
    "holds",  # in a state, for each choice of arguments
    "premise",
    "goal",  # in a state, for all arguments whose premise holds anywhere
    "across",  # a step property, on each step that changes the state
    "allows",  # the guards of a restricted invariant, on each step and for each choice of arguments
    "checked",  # in a state, the whole invariant that TLC is given for a claim
    "enabled",  # whether a fair action can change the state, for each choice of arguments
]

Live: TypeAlias = Mapping[ir.Declaration, Sequence[tuple[Value, ...]]]
"""For each progress claim, the arguments whose premise holds in some state."""


class Question(NamedTuple):
    declaration: ir.Declaration
    role: Role

    @property
    def is_about_steps(self) -> bool:
        return self.role in ("across", "allows")

    @property
    def body(self) -> ir.Expr:
        """For the roles that are one expression of the declaration."""
        body: ir.Expr = getattr(
            self.declaration, self.role if self.role in ("premise", "goal") else "body"
        )
        return body


def shared_questions(spec: ir.Spec, *, reduced: bool = False) -> list[Question]:
    """Those that every evaluator answers."""
    conditions = [*transient_conditions(spec), *filter(None, [spec.proper_end])]
    found = [Question(it, "holds") for it in conditions]
    for claim in spec.claims:
        if reduced and why_not_under_reduction(spec, claim):
            continue
        match claim:
            case ir.Invariant(restrictions=()) | ir.Witness():
                found.append(Question(claim, "holds"))
            case ir.Progress():
                found += [Question(claim, "premise"), Question(claim, "goal")]
            case ir.StepProperty():
                found.append(Question(claim, "across"))
    return found


def restricted_claims(spec: ir.Spec) -> list[ir.Invariant]:
    return [it for it in spec.claims if isinstance(it, ir.Invariant) and it.restrictions]
