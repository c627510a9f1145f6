"""The loops of the analysis that visit a whole graph.

This is low-level Python (see `translator.native.subset`): CPython runs it on small graphs, and
LLVM compiles the same text for large ones.
"""

from translator.immutable import immutable
from translator.native.lowlevel import Bytes, Ints

NONE = -1


@immutable(eq=False)
class Rows:
    """The edges and marks of state s are those from `start[s]` up to `start[s + 1]`."""

    count: int
    edge_start: Ints
    edge_target: Ints
    edge_label: Ints
    mark_start: Ints
    mark_label: Ints


@immutable(eq=False)
class Components:
    """`members` lists the states by component, each after all the components that it reaches."""

    of: Ints
    members: Ints
    order: Ints
    low: Ints
    next_edge: Ints
    caller: Ints
    stack: Ints


@immutable(eq=False)
class Duties:
    """The groups of contract terms. Those of a label are in `of`, from its `start` to the next."""

    start: Ints
    of: Ints
    strong: Bytes
    counted_in: Ints
    last_state: Ints
    live_states: Ints
    taken_in: Ints


@immutable(eq=False)
class Side:
    """For each state, a set of pairs (`key[label]`, `rename[target]`), found at its `row`."""

    row: Ints
    start: Ints
    label: Ints
    key: Ints
    target: Ints
    rename: Ints


def find_marking_labels(rows: Rows, used: Bytes) -> None:
    for mark in range(rows.mark_start[rows.count]):
        used[rows.mark_label[mark]] = 1


def has_mark(rows: Rows, state: int, label: int) -> bool:
    for mark in range(rows.mark_start[state], rows.mark_start[state + 1]):
        if rows.mark_label[mark] == label:
            return True
    return False


def spread(rows: Rows, label: int, goal: Bytes, inside: Bytes, queue: Ints, came_from: Ints) -> int:
    """Search breadth first from the states marked `label`, avoiding `goal`. Gives the count."""
    end = 0
    for state in range(rows.count):
        inside[state] = not goal[state] and has_mark(rows, state, label)
        if inside[state]:
            came_from[state] = NONE
            queue[end] = state
            end += 1
    head = 0
    while head < end:
        state = queue[head]
        head += 1
        for edge in range(rows.edge_start[state], rows.edge_start[state + 1]):
            target = rows.edge_target[edge]
            if not inside[target] and not goal[target]:
                inside[target] = 1
                came_from[target] = state
                queue[end] = target
                end += 1
    return end


def find_components(rows: Rows, inside: Bytes, found: Components) -> int:
    """Tarjan's algorithm on the states `inside`. Gives their count.

    A component is known by the place of its first state in `members`.
    """
    for state in range(rows.count):
        found.order[state] = NONE
        found.of[state] = NONE
    visited = 0
    placed = 0
    for root in range(rows.count):
        state = root if inside[root] and found.order[root] == NONE else NONE
        found.caller[root] = NONE
        while state != NONE:
            if found.order[state] == NONE:
                found.order[state] = visited
                found.low[state] = visited
                found.next_edge[state] = rows.edge_start[state]
                found.stack[visited - placed] = state
                visited += 1
            edge = found.next_edge[state]
            if edge == rows.edge_start[state + 1]:
                if found.low[state] == found.order[state]:
                    component = placed
                    while found.of[state] == NONE:
                        member = found.stack[visited - placed - 1]
                        found.of[member] = component
                        found.members[placed] = member
                        placed += 1
                state = found.caller[state]
                continue
            target = rows.edge_target[edge]
            if inside[target] and found.order[target] == NONE:
                found.caller[target] = state
                state = target
                continue
            if inside[target] and found.of[target] == NONE:
                found.low[state] = min(found.low[state], found.low[target])
            found.next_edge[state] = edge + 1
    return placed


def end_of_component(found: Components, first: int, count: int) -> int:
    end = first + 1
    while end < count and found.of[found.members[end]] == first:
        end += 1
    return end


def is_acyclic(found: Components, count: int) -> bool:
    first = 0
    while first < count and end_of_component(found, first, count) == first + 1:
        first += 1
    return first == count


def tally(rows: Rows, found: Components, duties: Duties, first: int, end: int) -> None:
    """For each group: in how many states of the component it is live, and if it is taken there."""
    for place in range(first, end):
        state = found.members[place]
        for mark in range(rows.mark_start[state], rows.mark_start[state + 1]):
            label = rows.mark_label[mark]
            for k in range(duties.start[label], duties.start[label + 1]):
                group = duties.of[k]
                if duties.last_state[group] != state:
                    if duties.counted_in[group] != first:
                        duties.counted_in[group] = first
                        duties.live_states[group] = 0
                    duties.last_state[group] = state
                    duties.live_states[group] += 1
        for edge in range(rows.edge_start[state], rows.edge_start[state + 1]):
            label = rows.edge_label[edge]
            target = rows.edge_target[edge]
            if target != state and found.of[target] == first:
                for k in range(duties.start[label], duties.start[label + 1]):
                    duties.taken_in[duties.of[k]] = first


def is_neglected(rows: Rows, duties: Duties, state: int, first: int, size: int) -> bool:
    """Whether a run that stays in the component and keeps visiting `state` breaks a contract."""
    for mark in range(rows.mark_start[state], rows.mark_start[state + 1]):
        label = rows.mark_label[mark]
        for k in range(duties.start[label], duties.start[label + 1]):
            group = duties.of[k]
            is_owed = duties.strong[group] != 0 or duties.live_states[group] == size
            if is_owed and duties.taken_in[group] != first:
                return True
    return False


def sift(
    rows: Rows, found: Components, count: int, duties: Duties, inside: Bytes, fair: Ints
) -> int:
    """Take neglected states out of `inside`, and whole components with none into `fair`.

    `fair` gives each such state one state of its component. Gives how many are left inside.
    """
    left = 0
    first = 0
    while first < count:
        end = end_of_component(found, first, count)
        tally(rows, found, duties, first, end)
        kept = 0
        for place in range(first, end):
            state = found.members[place]
            inside[state] = not is_neglected(rows, duties, state, first, end - first)
            kept += inside[state]
        if kept == end - first:
            for place in range(first, end):
                fair[found.members[place]] = found.members[first]
                inside[found.members[place]] = 0
        else:
            left += kept
        first = end
    return left


def leave_out_marked(rows: Rows, label: int, inside: Bytes) -> bool:
    """Take the states marked `label` out of `inside`. Gives whether there were any."""
    found = False
    for state in range(rows.count):
        if inside[state] and has_mark(rows, state, label):
            inside[state] = 0
            found = True
    return found


def is_complement(rows: Rows, label: int, goal: Bytes) -> bool:
    """Whether the goal holds in exactly the states that `label` does not mark."""
    state = 0
    while state < rows.count and has_mark(rows, state, label) != goal[state]:
        state += 1
    return state == rows.count


def first_fair(queue: Ints, count: int, fair: Ints, goal: Bytes) -> int:
    for place in range(count):
        if fair[queue[place]] != NONE and not goal[queue[place]]:
            return queue[place]
    return NONE


def first_doomed(rows: Rows, found: Components, fair: Ints, outside: int, hopeful: Bytes) -> int:
    """The first state that reaches none that is fair or marked `outside`.

    `found` is for the whole graph.
    """
    for place in range(rows.count):
        state = found.members[place]
        component = found.of[state]
        if fair[state] != NONE or has_mark(rows, state, outside):
            hopeful[component] = 1
        for edge in range(rows.edge_start[state], rows.edge_start[state + 1]):
            hopeful[component] |= hopeful[found.of[rows.edge_target[edge]]]
    for state in range(rows.count):
        if not hopeful[found.of[state]]:
            return state
    return NONE


def has_pair(side: Side, state: int, key: int, target: int) -> bool:
    row = side.row[state]
    for place in range(side.start[row], side.start[row + 1]):
        if side.key[side.label[place]] == key and side.rename[side.target[place]] == target:
            return True
    return False


def first_unmatched(count: int, one: Side, other: Side, where: Ints) -> int:
    """The first state with a pair on `one` side only, whose place goes in `where[0]`."""
    for state in range(count):
        row = one.row[state]
        for place in range(one.start[row], one.start[row + 1]):
            if not has_pair(other, state, one.key[one.label[place]], one.rename[one.target[place]]):
                where[0] = place
                return state
    return NONE


def other_member(rows: Rows, group_of: Ints, state: int, label: int) -> int:
    """Another label of the same group that marks the state."""
    for mark in range(rows.mark_start[state], rows.mark_start[state + 1]):
        other = rows.mark_label[mark]
        if other != label and group_of[other] == group_of[label]:
            return other
    return NONE


def has_edge(rows: Rows, state: int, label: int, target: int) -> bool:
    for edge in range(rows.edge_start[state], rows.edge_start[state + 1]):
        if rows.edge_label[edge] == label and rows.edge_target[edge] == target:
            return True
    return False


def first_blurred(rows: Rows, group_of: Ints, strong: Bytes, where: Ints) -> int:
    """The first state in which a group may not stand for its live member, `where[0]`.

    Either a second member is live, or the edge `where[1]` ends the first without taking it and
    starts a second. Under strong fairness the second may as well start later.
    """
    for state in range(rows.count):
        for mark in range(rows.mark_start[state], rows.mark_start[state + 1]):
            label = rows.mark_label[mark]
            if group_of[label] == NONE:
                continue
            where[0] = label
            where[1] = NONE
            if other_member(rows, group_of, state, label) != NONE:
                return state
            for edge in range(rows.edge_start[state], rows.edge_start[state + 1]):
                target = rows.edge_target[edge]
                if target >= rows.count or has_mark(rows, target, label):
                    continue
                succeeded = other_member(rows, group_of, target, label) != NONE
                if (succeeded or strong[group_of[label]]) and not has_edge(
                    rows, state, label, target
                ):
                    where[1] = edge
                    return state
    return NONE
