"""Operations on sets, lists, tables and dicts. A set is sorted, and a dict is a set of pairs.

A new value is built by pushing its items on the thread's stack. Each thread also remembers
recent results, since the same few operands come up in state after state.
"""

from typing import cast

from translator.native.lowlevel import WORD, Words, rarely, words
from translator.native.runtime.heap import (
    ITEMS,
    LOOSE,
    MULTIPLIER,
    SERIAL,
    holds_addresses,
    intern,
    items,
    length,
    precedes,
    settle,
    shape_of,
)
from translator.native.runtime.memory import EXHAUSTED, Context, fail, new_vector, push

LEFT = 1
BOTH = 2
RIGHT = 4
"""Which elements `merge` keeps. These also name the operation in the memo."""
INSERT = 8
DISCARD = 9
APPEND = 10
SLICE = 11
STORE = 12
PAIR = 13

MEMO_BITS = 13
RESULT = 3
LARGEST_POWERSET = 30


def open_context(context: Context) -> None:
    """It may have been given the memo of another, which no thread uses at the same time."""
    context.stack = new_vector(context, 64 * WORD)
    if not context.memo:
        context.memo = new_vector(context, (4 * WORD) << MEMO_BITS).data


def memo_entry(context: Context, operation: int, one: int, other: int) -> Words:
    """The operation's entry, whose RESULT is 0 if it is not known."""
    slot = (((one + operation) * MULTIPLIER + other) * MULTIPLIER >> (64 - MEMO_BITS)) & (
        (1 << MEMO_BITS) - 1
    )
    entry = words(context.memo + slot * 4 * WORD)
    if rarely((entry[0] ^ operation) | (entry[1] ^ one) | (entry[2] ^ other)):
        entry[0] = operation
        entry[1] = one
        entry[2] = other
        entry[RESULT] = 0
    return entry


def stack_height(context: Context) -> int:
    return context.stack.size


def push_item(context: Context, word: int) -> None:
    push(context, context.stack, word)


def push_some(context: Context, value: int, start: int, stop: int) -> None:
    for k in range(start, stop):
        push_item(context, items(value)[k])


def push_all(context: Context, value: int) -> None:
    push_some(context, value, 0, length(value))


def finish_list(context: Context, shape: int, base: int) -> int:
    """Pop all that lies above `base` into a value."""
    stack = context.stack
    count = stack.size - base
    stack.size = base
    return intern(context, shape, words(stack.data + base * WORD), count)


def finish_set(context: Context, shape: int, base: int) -> int:
    """The same, but sorted and with no repeats."""
    sort_stack(context, shape, base)
    return finish_list(context, shape, base)


def sort_stack(context: Context, shape: int, base: int) -> None:
    """By Shell's method. Repeats are dropped."""
    stack = context.stack
    found = words(stack.data + base * WORD)
    count = stack.size - base
    are_addresses = holds_addresses(context.heap, shape, 0)
    gap = count
    while gap > 1 and not context.status:
        gap = gap // 3 + 1 if gap > 8 else 1
        for k in range(gap, count):
            word = found[k]
            place = k
            while place >= gap and precedes(context.heap, are_addresses, word, found[place - gap]):
                found[place] = found[place - gap]
                place -= gap
            found[place] = word
    kept = min(count, 1)
    for k in range(1, count):
        if found[k] != found[kept - 1]:
            found[kept] = found[k]
            kept += 1
    stack.size = base + kept


def position(value: int, word: int) -> int:
    """Of the first equal item, or -1."""
    for k in range(length(value)):
        if items(value)[k] == word:
            return k
    return -1


def find_pair(pairs: int, key: int) -> int:
    """A dict's entry for the key, or 0."""
    for k in range(length(pairs)):
        if items(items(pairs)[k])[0] == key:
            return items(pairs)[k]
    return 0


def splice(context: Context, value: int, start: int, stop: int, word: int, count: int) -> int:
    """The value with its items from `start` to `stop` replaced by `count` times `word`."""
    base = stack_height(context)
    push_some(context, value, 0, start)
    if count:
        push_item(context, word)
    push_some(context, value, stop, length(value))
    return finish_list(context, shape_of(value), base)


def store(context: Context, value: int, index: int, word: int) -> int:
    entry = memo_entry(context, STORE | index << 8, value, word)
    if rarely(not entry[RESULT]):
        entry[RESULT] = splice(context, value, index, index + 1, word, 1)
    return entry[RESULT]


def store_loosely(context: Context, table: int, index: int, word: int) -> int:
    """As `store`, for a table that may be loose. So may the result be."""
    count = ITEMS + length(table)
    scratch = context.scratch
    if not scratch or rarely(context.scratch_used + count * WORD > scratch.capacity):
        return store(context, settle(context, table), index, word)
    copy = scratch.data + context.scratch_used
    context.scratch_used += count * WORD
    for k in range(count):
        words(copy)[k] = words(table)[k]
    words(copy)[SERIAL] = LOOSE
    items(copy)[index] = word
    return copy


def pair(context: Context, shape: int, first: int, second: int) -> int:
    """As `intern`, in fewer steps. Most labels are a name and one argument."""
    entry = memo_entry(context, PAIR | shape << 8, first, second)
    if rarely(not entry[RESULT]):
        entry[RESULT] = intern(context, shape, words(cast(int, entry) + WORD), 2)
    return entry[RESULT]


def append(context: Context, value: int, word: int) -> int:
    entry = memo_entry(context, APPEND, value, word)
    if rarely(not entry[RESULT]):
        entry[RESULT] = splice(context, value, length(value), length(value), word, 1)
    return entry[RESULT]


def cut(context: Context, value: int, at: int, keep_tail: int) -> int:
    """`value[at:]` or `value[:at]`."""
    entry = memo_entry(context, SLICE | keep_tail << 8, value, at)
    if rarely(not entry[RESULT]):
        size = length(value)
        at = max(at + size, 0) if at < 0 else min(at, size)
        entry[RESULT] = splice(
            context, value, 0 if keep_tail else at, at if keep_tail else size, 0, 0
        )
    return entry[RESULT]


def concat(context: Context, one: int, other: int) -> int:
    base = stack_height(context)
    push_all(context, one)
    push_all(context, other)
    return finish_list(context, shape_of(one), base)


def reverse(context: Context, value: int) -> int:
    base = stack_height(context)
    for k in range(length(value)):
        push_item(context, items(value)[length(value) - 1 - k])
    return finish_list(context, shape_of(value), base)


def to_set(context: Context, value: int, shape: int) -> int:
    base = stack_height(context)
    push_all(context, value)
    return finish_set(context, shape, base)


def insert(context: Context, value: int, word: int) -> int:
    entry = memo_entry(context, INSERT, value, word)
    if rarely(not entry[RESULT]):
        are_addresses = holds_addresses(context.heap, shape_of(value), 0)
        k = length(value)
        while k and precedes(context.heap, are_addresses, word, items(value)[k - 1]):
            k -= 1
        is_member = k and items(value)[k - 1] == word
        entry[RESULT] = value if is_member else splice(context, value, k, k, word, 1)
    return entry[RESULT]


def discard(context: Context, value: int, word: int) -> int:
    entry = memo_entry(context, DISCARD, value, word)
    if rarely(not entry[RESULT]):
        k = position(value, word)
        entry[RESULT] = value if k < 0 else splice(context, value, k, k + 1, 0, 0)
    return entry[RESULT]


def put_pair(context: Context, pairs: int, old: int, new: int) -> int:
    """`old` is the dict's entry for the same key, or 0. Keys alone decide the order."""
    if not old:
        return insert(context, pairs, new)
    return store(context, pairs, position(pairs, old), new)


def merge(context: Context, one: int, other: int, keep: int) -> int:
    entry = memo_entry(context, keep, one, other)
    if rarely(not entry[RESULT]):
        entry[RESULT] = merge_anew(context, one, other, keep)
    return entry[RESULT]


def merge_anew(context: Context, one: int, other: int, keep: int) -> int:
    base = stack_height(context)
    are_addresses = holds_addresses(context.heap, shape_of(one), 0)
    i = 0
    j = 0
    while i < length(one) and j < length(other):
        left = items(one)[i]
        right = items(other)[j]
        side = BOTH
        if left != right:
            side = LEFT if precedes(context.heap, are_addresses, left, right) else RIGHT
        if side & keep:
            push_item(context, right if side == RIGHT else left)
        i += side != RIGHT
        j += side != LEFT
    if keep & LEFT:
        push_some(context, one, i, length(one))
    if keep & RIGHT:
        push_some(context, other, j, length(other))
    return finish_list(context, shape_of(one), base)


def powerset(context: Context, value: int, shape: int) -> int:
    base = stack_height(context)
    if length(value) > LARGEST_POWERSET:
        fail(context, EXHAUSTED)
    chosen = 0
    while not context.status and chosen < 1 << length(value):
        inner = stack_height(context)
        for k in range(length(value)):
            if chosen >> k & 1:
                push_item(context, items(value)[k])
        push_item(context, finish_list(context, shape_of(value), inner))
        chosen += 1
    return finish_set(context, shape, base)
