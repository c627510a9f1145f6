"""Remembers the results of a spec's costlier expressions, by the words that each depends on.

An entry is the number of an expression, which is never 0, three such words, and its result.
"""

from translator.native.lowlevel import WORD, Words, words
from translator.native.runtime.heap import mix
from translator.native.runtime.memory import Context, new_vector

MOST_INPUTS = 3
KNOWN = 4
ENTRY_BITS = 12


def open_recollection(context: Context) -> None:
    if not context.recollection:
        context.recollection = new_vector(context, (KNOWN + 1) * WORD << ENTRY_BITS).data


def entry_for(context: Context, site: int, first: int, second: int, third: int) -> Words:
    key = mix(mix(mix(site, first), second), third)
    slot = key >> (64 - ENTRY_BITS) & ((1 << ENTRY_BITS) - 1)
    return words(context.recollection + slot * (KNOWN + 1) * WORD)


def recall(context: Context, site: int, first: int, second: int, third: int) -> Words:
    """The entry whose KNOWN word is the result, or 0."""
    entry = entry_for(context, site, first, second, third)
    differences = (entry[0] ^ site) | (entry[1] ^ first) | (entry[2] ^ second) | (entry[3] ^ third)
    return words(0) if differences else entry


def remember(context: Context, site: int, first: int, second: int, third: int, known: int) -> None:
    if not context.status:  # Otherwise an operation may have been cut short.
        entry = entry_for(context, site, first, second, third)
        entry[0] = site
        entry[1] = first
        entry[2] = second
        entry[3] = third
        entry[KNOWN] = known
