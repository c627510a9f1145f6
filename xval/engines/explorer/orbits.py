"""Picks the least state of an orbit, in an order that is quick to find. Low-level Python.

A *recipe* says where the nodes lie in a value of some type. It is 0 if there are none, and
otherwise an array that starts with one of the numbers below. A renumbering is an array of the new
numbers of all nodes, kind after kind; `offset` is where a kind starts in it.
"""

from translator.native.lowlevel import WORD, Words, rarely, words
from translator.native.runtime.heap import holds_addresses, items, length, mix, precedes, shape_of
from translator.native.runtime.memory import Context, Heap, make_room, new_vector
from translator.native.runtime.operations import finish_list, push_item, sort_stack, stack_height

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
FEWEST_TO_WEIGH = 3


class Orbits:
    """`order` lists the variables that hold nodes, each before its recipe, and ends in -1.

    `every` is a list in the heap of the addresses of all renumberings. The first moves no node.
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
    if rarely((entry[0] ^ recipe) | (entry[1] ^ value) | (entry[2] ^ by)):
        return renumber_anew(context, recipe, value, by, entry)
    return entry[3]


def renumber_anew(context: Renumbering, recipe: int, value: int, by: int, entry: Words) -> int:
    base = stack_height(context)
    push_image(context, recipe, value, by)
    result = finish_list(context, shape_of(value), base)
    if not context.status:
        entry[0] = recipe
        entry[1] = value
        entry[2] = by
        entry[3] = result
    return result


def push_image(context: Renumbering, recipe: int, value: int, by: int) -> None:
    """The items of the renumbered value."""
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
        sort_stack(context, shape_of(value), base)


def narrow_node(context: Renumbering, recipe: int, node: int, candidates: int) -> int:
    """Gives the least image of a node or of None, and pushes the candidates that make it."""
    base = stack_height(context)
    least = 0
    for k in range(length(candidates)):
        image = renumber(context, recipe, node, items(candidates)[k])
        if not k or image < least:
            least = image
            context.stack.size = base
        if image == least:
            push_item(context, items(candidates)[k])
    return least


def narrow_items(context: Renumbering, recipe: int, value: int, candidates: int) -> None:
    """Push the items of a compound value's least image, and then the candidates that make it."""
    count = length(value)
    base = stack_height(context)
    push_image(context, recipe, value, items(candidates)[0])
    push_item(context, items(candidates)[0])
    for position in range(1, length(candidates)):
        top = stack_height(context)
        push_image(context, recipe, value, items(candidates)[position])
        least = words(context.stack.data + base * WORD)
        image = words(context.stack.data + top * WORD)
        context.stack.size = top
        k = 0
        while k < count and image[k] == least[k]:
            k += 1
        if k < count:
            are_addresses = holds_addresses(context.heap, shape_of(value), k)
            if not precedes(context.heap, are_addresses, image[k], least[k]):
                continue
            for item in range(count):
                least[item] = image[item]
            context.stack.size = base + count
        push_item(context, items(candidates)[position])


def weight_of(heap: Heap, value: int) -> int:
    """A hash that does not depend on where values lie, so that every search picks alike."""
    total = 1
    for k in range(length(value) if value else 0):
        item = items(value)[k]
        is_compound = holds_addresses(heap, shape_of(value), k)
        total = mix(total, weight_of(heap, item) if is_compound else item)
    return mix(total, 0)


def weights_under(context: Renumbering, recipe: int, value: int, candidates: int) -> Words:
    """Of the value's image under each candidate. In the memo, an odd recipe marks this question."""
    entry = renaming_entry(context, recipe + 1, value, candidates)
    if rarely((entry[0] ^ recipe + 1) | (entry[1] ^ value) | (entry[2] ^ candidates)):
        base = stack_height(context)
        for k in range(length(candidates)):
            image = renumber(context, recipe, value, items(candidates)[k])
            push_item(context, weight_of(context.heap, image))
        entry[3] = finish_list(context, shape_of(candidates), base)
        entry[0] = 0 if context.status else recipe + 1
        entry[1] = value
        entry[2] = candidates
    return items(entry[3])


def lightest(context: Renumbering, recipe: int, value: int, candidates: int) -> int:
    """For a set of compound values, those candidates that give its items the least weight in all.

    That needs no sorting, which then has only to tell apart the few that are left.
    """
    count = length(candidates)
    is_set = words(recipe)[0] == SET and holds_addresses(context.heap, shape_of(value), 0)
    if not is_set or count < FEWEST_TO_WEIGH:
        return candidates
    base = stack_height(context)
    for _ in range(count):
        push_item(context, 0)
    for position in range(length(value)):
        weights = weights_under(context, words(recipe)[1], items(value)[position], candidates)
        totals = words(context.stack.data + base * WORD)
        for k in range(count):
            totals[k] += weights[k]
    totals = words(context.stack.data + base * WORD)
    least = totals[0]
    for k in range(count):
        least = min(least, totals[k])
    context.stack.size = base
    for k in range(count):
        if totals[k] == least:
            push_item(context, items(candidates)[k])
    return finish_list(context, shape_of(candidates), base)


def narrow(context: Renumbering, recipe: int, value: int, candidates: int) -> Words:
    """Its last two words are the least that any candidate makes of the value, and all that do."""
    entry = renaming_entry(context, recipe, value, candidates)
    if entry[0] == recipe and entry[1] == value and entry[2] == candidates:
        return entry
    base = stack_height(context)
    if value and words(recipe)[0] != NODE:
        narrow_items(context, recipe, value, lightest(context, recipe, value, candidates))
        entry[4] = finish_list(context, shape_of(candidates), base + length(value))
        entry[3] = finish_list(context, shape_of(value), base)
    else:
        least = narrow_node(context, recipe, value, candidates)
        entry[4] = finish_list(context, shape_of(candidates), base)
        entry[3] = least
    entry[0] = 0 if context.status else recipe
    entry[1] = value
    entry[2] = candidates
    return entry


def make_least(context: Renumbering, state: Words) -> int:
    """Rewrite the state to the least of its orbit. Gives how many states the orbit has."""
    if not context.renamed:
        context.renamed = new_vector(context, MEMO_WORDS * WORD << MEMO_BITS).data
    order = context.orbits.order
    candidates = context.orbits.every
    identity = items(candidates)[0]
    k = 0
    while order[k] >= 0 and (length(candidates) > 1 or items(candidates)[0] != identity):
        entry = narrow(context, order[k + 1], state[order[k]], candidates)
        state[order[k]] = entry[3]
        candidates = entry[4]
        k += 2
    return length(context.orbits.every) // length(candidates)
