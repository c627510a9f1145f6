"""What a search must record for the chosen claims to be judged."""

from collections.abc import Collection, Iterable

from translator import ir
from translator.immutable import immutable
from translator.ir.traversal import fair_actions, transient_conditions


@immutable()
class Watchlist:
    """A state gets a *mark*, a name with arguments, for each of these that is so in it.

    A watched invariant is false; a watched witness, condition or premise is true; a step from it
    breaks a watched step property (the mark's one argument is that step); a `fair` action can
    change it; with `stuck`, it has no step and is no proper end. A state in which the spec's
    constraint is false is always marked with that name, and gets no steps.

    With `keep`, all edges and marks are stored; otherwise only the first of each name. With
    `validates`, the reduction will be applied to the finished graph.
    """

    watched: tuple[ir.Declaration, ...]
    fair: tuple[ir.Action, ...] = ()
    stuck: bool = False
    keep: bool = False
    validates: bool = False

    @property
    def progress(self) -> list[ir.Progress]:
        return [it for it in self.watched if isinstance(it, ir.Progress)]

    @property
    def quantified(self) -> list[ir.Invariant]:
        """The invariants that say nothing in a state where their arguments have no values."""
        return [it for it in self.watched if isinstance(it, ir.Invariant) and it.choices]

    @property
    def notable(self) -> set[str]:
        """The claims that one mark decides."""
        decided = ir.Invariant | ir.StepProperty | ir.Witness
        names = {it.name for it in self.watched if isinstance(it, decided)}
        return names | {ir.NoStuckState.name} if self.stuck else names


def watchlist_for(spec: ir.Spec, names: Collection[str]) -> Watchlist:
    """`names` are of claims, built-in claims, transient conditions or the proper end."""
    transient = transient_conditions(spec)
    known: list[ir.Declaration] = [*filter(_can_be_judged, spec.claims), *transient]
    known += [spec.proper_end] if spec.proper_end else []
    unknown = set(names) - {it.name for it in known} - set(ir.BUILT_IN_NAMES)
    if unknown:
        raise ValueError(f"a survey cannot judge {', '.join(sorted(unknown))}")
    watched = [it.claim if isinstance(it, ir.Needs) else it for it in known if it.name in names]
    stuck = ir.NoStuckState.name in names
    if ir.ContractsCanBeMet.name in names or any(isinstance(it, ir.Progress) for it in watched):
        fair = tuple(fair_actions(spec))
        return Watchlist(_once([*watched, *transient]), fair, stuck, keep=True)
    return Watchlist(_once(watched), stuck=stuck)


def _can_be_judged(claim: ir.Claim) -> bool:
    if isinstance(claim, ir.Invariant):
        return not claim.restrictions
    return isinstance(claim, ir.StepProperty | ir.Progress | ir.Witness | ir.Needs)


def _once(declarations: Iterable[ir.Declaration]) -> tuple[ir.Declaration, ...]:
    return tuple(dict.fromkeys(declarations))
