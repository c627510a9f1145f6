"""Picks the least state of an orbit. Low-level Python.

A *recipe* says where the nodes lie in a value of some type. It is 0 if there are none, and
otherwise an array that starts with one of the numbers below. A renumbering is an array of the new
numbers of all nodes, kind after kind; `offset` is where a kind starts in it.
"""

from translator.native.lowlevel import WORD, Words, words
from translator.native.runtime.heap import items, length, mix, precedes, shape_of
from translator.native.runtime.memory import Context, make_room, new_vector
from translator.native.runtime.operations import finish_list, finish_set, push_item, stack_height

NODE = 1
"""Then the offset, and 1 if the node is optional, else 0."""
LIST = 2
SET = 3
"""Each then the recipe of the items."""
TABLE = 4
"""Then the recipe of the items, and the offset."""
FIELDS = 5
"""Then a recipe for each item."""
UNION = 6
"""Then a recipe of FIELDS for each variant."""

MEMO_BITS = 16
MEMO_WORDS = 5


class Orbits:
    """`order` lists the variables that hold nodes, each before its recipe, and ends in -1.

    `every` is a list in the heap of the addresses of all renumberings.
    """

    order: Words
    every: int


class Renumbering(Context):
    """`renamed` remembers recent results: three words of question, and two of answer."""

    orbits: Orbits
    renamed: int


def renaming_entry(context: Renumbering, recipe: int, value: int, by: int) -> Words:
    slot = mix(mix(mix(0, recipe), by), value) >> (64 - MEMO_BITS) & ((1 << MEMO_BITS) - 1)
    return words(context.renamed + slot * MEMO_WORDS * WORD)


def renumber(context: Renumbering, recipe: int, value: int, by: int) -> int:
    if not recipe:
        return value
    steps = words(recipe)
    if steps[0] == NODE:
        return words(by)[steps[1] + value - steps[2]] + steps[2] if value >= steps[2] else value
    if not value or context.status:
        return value
    entry = renaming_entry(context, recipe, value, by)
    if entry[0] == recipe and entry[1] == value and entry[2] == by:
        return entry[3]
    result = renumber_items(context, recipe, value, by)
    if not context.status:
        entry[0] = recipe
        entry[1] = value
        entry[2] = by
        entry[3] = result
    return result


def renumber_items(context: Renumbering, recipe: int, value: int, by: int) -> int:
    steps = words(recipe)
    if steps[0] == UNION:
        steps = words(steps[1 + items(value)[0]])
    count = length(value)
    base = stack_height(context)
    make_room(context, context.stack, count)
    context.stack.size += count
    for k in range(count):
        item = renumber(
            context, steps[1 + k] if steps[0] == FIELDS else steps[1], items(value)[k], by
        )
        place = words(by)[steps[2] + k] if steps[0] == TABLE else k
        words(context.stack.data)[base + place] = item
    if steps[0] == SET:
        return finish_set(context, shape_of(value), base)
    return finish_list(context, shape_of(value), base)


def narrow(context: Renumbering, recipe: int, value: int, candidates: int) -> Words:
    """Its last two words are the least that any candidate makes of the value, and all that do."""
    entry = renaming_entry(context, recipe, value, candidates)
    if entry[0] == recipe and entry[1] == value and entry[2] == candidates:
        return entry
    is_address = words(recipe)[0] != NODE
    base = stack_height(context)
    least = 0
    for k in range(length(candidates)):
        image = renumber(context, recipe, value, items(candidates)[k])
        if not k or precedes(context.heap, is_address, image, least):
            least = image
            context.stack.size = base
        if image == least:
            push_item(context, items(candidates)[k])
    entry[4] = finish_list(context, shape_of(candidates), base)
    entry[0] = 0 if context.status else recipe
    entry[1] = value
    entry[2] = candidates
    entry[3] = least
    return entry


def make_least(context: Renumbering, state: Words) -> int:
    """Rewrite the state to the least of its orbit. Gives how many states the orbit has."""
    if not context.renamed:
        context.renamed = new_vector(context, MEMO_WORDS * WORD << MEMO_BITS).data
    order = context.orbits.order
    candidates = context.orbits.every
    k = 0
    while order[k] >= 0:
        entry = narrow(context, order[k + 1], state[order[k]], candidates)
        state[order[k]] = entry[3]
        candidates = entry[4]
        k += 2
    return length(context.orbits.every) // length(candidates)
