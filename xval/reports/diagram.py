"""Lays a trace out as a sequence diagram: a lane for each node, and a row for each step.

A spec does not say where a step happens, so that is read from what it names, changes and reads.
"""

from translator.immutable import immutable
from xval.reports.results import TraceData, TraceStep

ROW_HEIGHT = 44
SHARED = "shared"


@immutable()
class Point:
    x: float
    y: float


@immutable()
class Line:
    step: int
    start: Point
    end: Point


@immutable()
class Diagram:
    width: int
    height: int
    lanes: dict[str, float]
    dots: list[tuple[int, Point]]
    """Where a step happens."""
    rings: list[tuple[int, Point]]
    """The other nodes that a step concerns. Ties join them."""
    ties: list[Line]
    arrows: list[Line]


def lay_out(trace: TraceData) -> Diagram | None:
    """None if no step concerns a node."""
    steps = trace["steps"]
    if not any(step["nodes"] or step["touched"] for step in steps):
        return None
    places: dict[int, str | None] = {}
    for k, step in enumerate(steps[1:], start=1):
        places[k] = _place_of(step, {places[it] for it in step["follows"]})
    names = [*trace["nodes"], *([SHARED] if SHARED in places.values() else [])]
    spacing = max(7 * max(map(len, names)) + 12, min(110, 360 // len(names)))
    lanes = {name: spacing * (k + 0.5) for k, name in enumerate(names)}
    diagram = Diagram(spacing * len(names), ROW_HEIGHT * len(steps), lanes, [], [], [], [])

    arrivals = {(it, places[k]) for k in places for it in steps[k]["follows"]}

    def point(lane: str, row: int) -> Point:
        return Point(lanes[lane], ROW_HEIGHT * (row + 0.5))

    for k, place in places.items():
        step = steps[k]
        others = dict.fromkeys(it for it in (*step["nodes"], *step["touched"]) if it != place)
        if place is not None:
            diagram.dots.append((k, point(place, k)))
            # An arrow will show whom the step's message is for.
            others = {it: None for it in others if (k, it) not in arrivals}
            sent = [(places[it], it) for it in step["follows"]]
            for sender, row in sent:
                if sender is not None and sender != place:
                    diagram.arrows.append(Line(k, point(sender, row), point(place, k)))
                    others.pop(sender, None)
            for changed in set(step["touched"]) - {place}:
                diagram.arrows.append(Line(k, point(place, k), point(changed, k)))
        diagram.rings.extend((k, point(it, k)) for it in others)
        if place is None or others.keys() - step["touched"]:
            joined = sorted([*others, *filter(None, [place])], key=lanes.__getitem__)
            diagram.ties.append(Line(k, point(joined[0], k), point(joined[-1], k)))
    diagram.arrows.sort(key=lambda it: (it.step, it.start.x, it.end.x))
    return diagram


def _place_of(step: TraceStep, senders: set[str | None]) -> str | None:
    """The lane in which the step happens, or None if it concerns several nodes alike.

    A step that only moves a message from one of two nodes is its arrival at the other.
    """
    named, touched = set(step["nodes"]), set(step["touched"])
    consulted = set(step.get("consulted", ()))
    clues = [named, touched, named & touched]
    if not touched:
        clues.append(consulted or named - senders)
    for candidates in clues:
        if len(candidates) == 1:
            return candidates.pop()
    return None if named or touched else SHARED
