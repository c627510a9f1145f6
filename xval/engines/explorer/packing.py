"""How a state is packed into a row of words. Low-level Python.

Unpacked, a state is an array of *cells*: its variables, and then each table that is *spread*, as
a loose one. A row has a field for each other variable, and for each item of those tables. A field
holds a code: a number as it is, a compound value by its place in the pool of its type. A code
that does not fit makes its field wider in every row.
"""

from typing import cast

from translator.native.lowlevel import WORD, Words, words
from translator.native.runtime.heap import mix
from translator.native.runtime.memory import Context, Vector, make_room, new_vector
from xval.engines.explorer.pools import serial_in, value_in

FIRST_BITS = 2
NO_FIELD = -1


class Cells:
    """`pools` has for each cell its pool, 0 for a number, or NO_FIELD.

    `firsts` has for each variable that is spread the cell of its first item, and otherwise 0.
    `blank` is what they hold for a row of zeros.
    """

    width: int
    count: int
    pools: Words
    firsts: Words
    blank: Words


class Field:
    """A state's hash is the sum of its codes times their `factor`s."""

    word: int
    shift: int
    mask: int
    factor: int
    pool: Vector
    cell: int
    first: int
    bits: int


FIELD_WORDS = 8


class Packing:
    """It never changes, so threads can go on with it while a `newer` one is made.

    That one differs by the field of the cell `widened`, which it has last in some word.
    """

    stride: int
    count: int
    fields: int
    newer: "Packing"
    widened: int


PACKING_WORDS = 5


def field_at(fields: int, cell: int) -> Field:
    return cast(Field, fields + cell * FIELD_WORDS * WORD)


def new_packing(context: Context, count: int) -> Packing:
    packing = cast(Packing, new_vector(context, PACKING_WORDS * WORD).data)
    packing.stride = 1
    packing.count = count
    packing.fields = new_vector(context, (count + 1) * FIELD_WORDS * WORD).data
    return packing


def first_packing(context: Context, cells: Cells) -> Packing:
    packing = new_packing(context, cells.count)
    used = 0
    for cell in range(cells.count):
        field = field_at(packing.fields, cell)
        field.cell = cell
        field.first = cells.firsts[cell] if cell < cells.width else 0
        if cells.pools[cell] != NO_FIELD:
            field.factor = mix(mix(mix(0, 1 + cell), 0), 0) | 1
            field.pool = cast(Vector, cells.pools[cell])
            place_field(packing, field, used, FIRST_BITS)
            used += FIRST_BITS
    return packing


def place_field(packing: Packing, field: Field, start: int, bits: int) -> None:
    field.word = start // 64
    field.shift = start % 64
    field.bits = bits
    field.mask = -1 if bits == 64 else (1 << bits) - 1
    packing.stride = max(packing.stride, field.word + 1)


def first_room(packing: Packing, bits: int) -> int:
    """The first free bit of the first word that has so many."""
    word = 0
    while True:
        used = 0
        for cell in range(packing.count):
            field = field_at(packing.fields, cell)
            used += field.bits if field.word == word else 0
        if used + bits <= 64:
            return 64 * word + used
        word += 1


def widen_field(context: Context, packing: Packing, cell: int, code: int) -> None:
    """Make the newer packing, in which the field has room for twice the code."""
    newer = new_packing(context, packing.count)
    newer.stride = packing.stride
    for k in range(packing.count * FIELD_WORDS):
        words(newer.fields)[k] = words(packing.fields)[k]
    field = field_at(newer.fields, cell)
    for k in range(newer.count):
        other = field_at(newer.fields, k)
        if other.word == field.word and other.shift > field.shift:
            other.shift -= field.bits
    bits = field.bits
    while bits < 63 and code >> bits:
        bits += 1
    field.bits = 0
    place_field(newer, field, first_room(newer, bits + 1), bits + 1)
    packing.widened = cell
    packing.newer = newer


def repack(context: Context, packing: Packing, rows: Vector, header: int) -> None:
    """Rewrite rows for the newer packing. Each follows `header` words that stay as they are."""
    size = header + packing.stride
    count = rows.size // size
    if packing.newer.stride > packing.stride:
        make_room(context, rows, count)
        rows.size += count
        every = words(rows.data)
        for back in range(count):
            row = count - 1 - back
            every[row * (size + 1) + size] = 0
            for k in range(size):
                every[row * (size + 1) + size - 1 - k] = every[row * size + size - 1 - k]
        size += 1
    old = field_at(packing.fields, packing.widened)
    new = field_at(packing.newer.fields, packing.widened)
    below = (1 << old.shift) - 1
    above = ~below & ~(-1 << (64 - old.bits))
    for row in range(count):
        codes = words(rows.data + (row * size + header) * WORD)
        word = codes[old.word]
        codes[old.word] = word & below | word >> old.bits & above
        codes[new.word] |= (word >> old.shift & old.mask) << new.shift


def unpack(packing: Packing, row: Words, cells: Words) -> int:
    """Gives the state's hash."""
    fields = packing.fields
    total = 0
    for cell in range(packing.count):
        field = field_at(fields, cell)
        code = row[field.word] >> field.shift & field.mask
        total += code * field.factor
        if field.pool:
            cells[cell] = value_in(field.pool, code)
        elif field.mask:
            cells[cell] = (code >> 1 & ~(1 << 63)) ^ -(code & 1)
    return total


def code_for(context: Context, field: Field, value: int) -> int:
    return serial_in(context, field.pool, value) if field.pool else value << 1 ^ value >> 63


def put_code(field: Field, row: Words, code: int) -> int:
    """Gives what that adds to the state's hash."""
    change = code - (row[field.word] >> field.shift & field.mask)
    row[field.word] += change << field.shift
    return change * field.factor
