"""How a state is packed into a row of words. Low-level Python.

Unpacked, a state is an array of *cells*: its variables, and then each table that is *spread*, as
a loose one. A row has a field for each other variable, and for each item of those tables. A field
holds a number: an int, or the place of a compound value in the pool of its type. A number that
does not fit makes its field wider in every row.
"""

from typing import cast

from translator.native.lowlevel import WORD, Words, lowest_bit, words
from translator.native.runtime.heap import mix
from translator.native.runtime.memory import Context, Vector, make_room, new_vector
from xval.engines.explorer.pools import value_in


class Cells:
    """For each cell, `bits` has the first width of its field, or 0, and `pools` its pool, or 0.

    `firsts` has for each variable that is spread the cell of its first item, and for another the
    cell after its own. `blank` is what the cells hold when every number is 0.
    """

    width: int
    count: int
    bits: Words
    pools: Words
    firsts: Words
    blank: Words


class Field:
    """It holds its number less `low`. A state's hash sums the numbers times their `factor`s."""

    word: int
    shift: int
    mask: int
    factor: int
    pool: Vector
    low: int
    cell: int
    bits: int


FIELD_WORDS = 8


class Packing:
    """It never changes, so threads can go on with it while a `newer` one is made.

    That one differs by the field of the cell `widened`, which it has last in some word, and was
    made when so many states were `stored`.
    `tops` is a row with the highest bit of each field, and `owners` has the field at each such bit.
    """

    stride: int
    count: int
    fields: int
    newer: "Packing"
    widened: int
    stored: int
    tops: Words
    owners: Words


PACKING_WORDS = 8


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
        if cells.bits[cell]:
            field.factor = mix(mix(mix(0, 1 + cell), 0), 0) | 1
            field.pool = cast(Vector, cells.pools[cell])
            used += -used % 64 if used % 64 + cells.bits[cell] > 64 else 0
            place_field(packing, field, used, cells.bits[cell])
            used += field.bits
    index_fields(context, packing)
    return packing


def place_field(packing: Packing, field: Field, start: int, bits: int) -> None:
    field.word = start // 64
    field.shift = start % 64
    field.bits = bits
    field.mask = -1 if bits == 64 else (1 << bits) - 1
    packing.stride = max(packing.stride, field.word + 1)


def index_fields(context: Context, packing: Packing) -> None:
    packing.tops = words(new_vector(context, packing.stride * WORD).data)
    packing.owners = words(new_vector(context, 64 * packing.stride * WORD).data)
    for cell in range(packing.count):
        field = field_at(packing.fields, cell)
        if field.bits:
            top = field.shift + field.bits - 1
            packing.tops[field.word] |= 1 << top
            packing.owners[64 * field.word + top] = cast(int, field)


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


def fits(field: Field, number: int) -> bool:
    return not (number - field.low) & ~field.mask


def widen_field(context: Context, packing: Packing, cell: int, number: int) -> None:
    """Make the newer packing, in which the field has room for the number."""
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
    while not fits(field, number):
        field.low -= 1 << bits if number < field.low else 0
        field.mask |= 1 << bits
        bits += 1
    field.bits = 0
    place_field(newer, field, first_room(newer, bits), bits)
    index_fields(context, newer)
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
    move_field(packing, rows.data + header * WORD, size, count)


def move_field(packing: Packing, first: int, size: int, count: int) -> None:
    """As `repack`, for rows that are long enough. They lie `size` words apart."""
    old = field_at(packing.fields, packing.widened)
    new = field_at(packing.newer.fields, packing.widened)
    below = (1 << old.shift) - 1
    above = ~below & ~(-1 << (64 - old.bits))
    for row in range(count):
        codes = words(first + row * size * WORD)
        word = codes[old.word]
        codes[old.word] = word & below | word >> old.bits & above
        codes[new.word] |= ((word >> old.shift & old.mask) + old.low - new.low) << new.shift


def unpack(packing: Packing, row: Words, known: Words, cells: Words) -> int:
    """Bring the `known` row and its cells up to this row. Gives what that adds to the hash."""
    total = 0
    for word in range(packing.stride):
        old = known[word]
        new = row[word]
        known[word] = new
        tops = packing.tops[word]
        # Adding ones to a field's lower bits carries into its top bit, if any of them is set.
        changed = (((old ^ new) & ~tops) + ~tops | old ^ new) & tops
        owners = words(cast(int, packing.owners) + 64 * word * WORD)
        while changed:
            field = cast(Field, owners[lowest_bit(changed)])
            changed &= changed - 1
            code = new >> field.shift & field.mask
            total += (code - (old >> field.shift & field.mask)) * field.factor
            cells[field.cell] = value_in(field.pool, code) if field.pool else code + field.low
    return total


def put_number(field: Field, row: Words, number: int) -> int:
    """It must fit. Gives what that adds to the state's hash."""
    change = number - field.low - (row[field.word] >> field.shift & field.mask)
    factor = field.factor
    row[field.word] += change << field.shift
    return change * factor
