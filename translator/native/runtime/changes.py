"""What a step changes: an array of changes, to be made in order, that ends in the word LAST."""

from typing import cast

from translator.native.lowlevel import WORD, Words, words
from translator.native.runtime.heap import LOOSE, SERIAL
from translator.native.runtime.memory import Context
from translator.native.runtime.operations import store, store_loosely

LAST = -1
WHOLE = -1

SKIP = 0
OWN_LABELS = 1
"""What may be asked of an action; see `entries`."""


class Change:
    """`variable` is a position in the state, and `item` one in that table, or WHOLE."""

    variable: int
    item: int
    value: int


CHANGE_WORDS = 3


def next_change(change: Change) -> Change:
    return cast(Change, cast(int, change) + CHANGE_WORDS * WORD)


def apply_changes(context: Context, changes: int, state: Words) -> None:
    change = cast(Change, changes)
    while change.variable != LAST:
        old = state[change.variable]
        if change.item == WHOLE:
            state[change.variable] = change.value
        elif words(old)[SERIAL] == LOOSE:
            state[change.variable] = store_loosely(context, old, change.item, change.value)
        else:
            state[change.variable] = store(context, old, change.item, change.value)
        change = next_change(change)
