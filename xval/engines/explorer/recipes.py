"""A symmetry in the form that `orbits` reads."""

from itertools import accumulate, chain

from translator.ir.datatypes import (
    ListType,
    NodeType,
    OptionalType,
    RecordType,
    TableType,
    TupleType,
    Type,
)
from translator.native.layout import item_type, part_types
from xval.engines.explorer import orbits
from xval.engines.explorer.library import word_for
from xval.engines.explorer.session import Session
from xval.engines.symmetry.group import Symmetry


def load_symmetry(session: Session, symmetry: Symmetry) -> int:
    """The address of its `Orbits`."""
    identity = symmetry.renumberings[0]
    offsets = dict(zip(identity, accumulate(map(len, identity.values()), initial=0), strict=False))
    made: dict[Type, int] = {}

    def recipe(kind: Type) -> int:
        if kind not in made:
            made[kind] = session.array(steps(kind)) if offsets.keys() & set(kind.walk()) else 0
        return made[kind]

    def fields(kind: Type, variant: int = 0) -> list[int]:
        return [orbits.FIELDS, *map(recipe, part_types(kind, variant))]

    def steps(kind: Type) -> list[int]:
        match kind:
            case NodeType():
                return [orbits.NODE, offsets[kind], 0]
            case OptionalType(NodeType() as item):
                return [orbits.NODE, offsets[item], 1]
            case OptionalType(item):
                return steps(item)
            case RecordType(_, variants) if kind.is_union:
                return [
                    orbits.UNION,
                    *(session.array(fields(kind, k)) for k in range(len(variants))),
                ]
            case RecordType() | TupleType():
                return fields(kind)
            case TableType(key, item) if key in offsets:
                return [orbits.TABLE, recipe(item), offsets[key]]
        is_ordered = isinstance(kind, ListType | TableType)
        return [orbits.LIST if is_ordered else orbits.SET, recipe(item_type(kind))]

    # Simple variables have few values, so they narrow the choice at little cost.
    variables = sorted(
        enumerate(symmetry.spec.variables), key=lambda it: len(list(it[1].type.walk()))
    )
    order = [
        (position, found) for position, variable in variables if (found := recipe(variable.type))
    ]
    every = [session.array(chain(*by.values())) for by in symmetry.renumberings]
    loaded = session.struct(
        orbits.Orbits, order=session.array([*chain(*order), -1]), every=session.plain_list(every)
    )
    return word_for(loaded)
