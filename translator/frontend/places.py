"""Local names for parts of the state, as in `log = self.log[s]`.

Such a name reads and changes its place for as long as the same object must still be there.
"""

from translator import ir
from translator.frontend import records
from translator.frontend.aliasing import is_stale
from translator.frontend.scope import Keys, Local, Place, Scope, Step, View
from translator.immutable import altered
from translator.ir import build
from translator.ir.datatypes import INT, OptionalType, is_mutable


def place_of(value: ir.Expr, scope: Scope) -> Place | None:
    """Where in the state a mutable value is now, if that is certain."""
    return _path_to(value, scope) if is_mutable(value.type) else None


def _path_to(value: ir.Expr, scope: Scope) -> Place | None:
    for name in scope.program.variables:
        if value == scope.read(name, View()):
            return Place(name)
    for local in scope.locals.values():
        if (
            isinstance(local, Local)
            and local.value == value
            and not is_stale(value, scope)
            and (place := held_by(local, scope))
        ):
            return place
    match value:
        case ir.Op(op="unwrap" | "some", args=(inner,)):
            return _path_to(inner, scope)
        case ir.Op(op="lookup", args=(container, key)):
            return inside(_path_to(container, scope), key)
        case ir.Op(op="field", args=(record,), detail=name):
            return inside(_path_to(record, scope), name)
    return None


def inside(place: Place | None, step: Step) -> Place | None:
    return place and Place(place.variable, (*place.path, step))


def watched(place: Place | None, scope: Scope) -> Place | None:
    """The place, with a name that goes stale once another value may have been put there."""
    if place is None:
        return None
    known = scope.variables.places
    known.append(altered(place, name=f"place {len(known)}"))
    return known[-1]


def held_by(local: Local, scope: Scope) -> Place | None:
    return local.place if local.place and local.place.name not in scope.stale else None


def after_replacing(variable: str, path: tuple[Step, ...], scope: Scope) -> Scope:
    """The scope once another value has been put at this path."""
    moved = {
        place.name
        for place in scope.variables.places
        if place.variable == variable
        and len(path) <= len(place.path)
        and all(map(may_meet, path, place.path))
    }
    return altered(scope, stale=scope.stale | moved)


def untouched(variable: str, path: tuple[Step, ...], scope: Scope) -> frozenset[str]:
    """The names whose values stay as they are when another value is put at this path.

    What is taken out of a collection can be changed afterwards, so then nothing is sure.
    """
    return frozenset(
        local.value.name
        for local in scope.locals.values()
        if isinstance(local, Local) and isinstance(local.value, ir.Var)
        if (place := held_by(local, scope)) and place.variable == variable
        if None not in path
        if len(path) <= len(place.path) or not all(map(may_meet, path, place.path))
    )


def may_meet(a: Step, b: Step) -> bool:
    match a, b:
        case str(), str():
            return a == b
        case ir.Expr(), Keys(known):
            return known is not None and a != known
        case ir.Const(kind, first), ir.Const(_, second):
            # A negative index counts from the end.
            return bool(first == second or (kind == INT and (first < 0) != (second < 0)))
    return True


def knowing_present(place: Place, scope: Scope) -> Scope:
    value = _at(scope.read(place.variable, View()), place.path)
    return altered(scope, present=scope.present | {value})


def keeping_facts(variable: str, path: tuple[Step, ...], new: ir.Var, scope: Scope) -> Scope:
    """What is known of parts of the variable holds of its new value, away from the path."""

    def moved(value: ir.Expr) -> list[ir.Expr]:
        place = _path_to(value, scope)
        if place is None or place.variable != variable:
            return []
        is_replaced = len(path) <= len(place.path) and all(map(may_meet, path, place.path))
        return [] if is_replaced else [_at(new, place.path)]

    present = {it for value in scope.present for it in moved(value)}
    ruled_out = {(it, cls) for value, cls in scope.ruled_out for it in map(_present, moved(value))}
    return altered(scope, present=scope.present | present, ruled_out=scope.ruled_out | ruled_out)


def read(place: Place, scope: Scope) -> ir.Expr:
    return _present(_at(scope.read(place.variable, View()), place.path))


def _at(value: ir.Expr, path: tuple[Step, ...]) -> ir.Expr:
    for step in path:
        value = _part(_present(value), step)
    return value


def _present(value: ir.Expr) -> ir.Expr:
    return build.unwrap(value) if isinstance(value.type, OptionalType) else value


def _part(whole: ir.Expr, step: Step) -> ir.Expr:
    if isinstance(step, str):
        return build.field(whole, step)
    assert isinstance(step, ir.Expr)
    return build.op(whole.type.parts()[-1], "lookup", whole, step)


def with_part(whole: ir.Expr, path: tuple[Step, ...], value: ir.Expr) -> ir.Expr:
    """The whole, with the value at the end of the path."""
    if isinstance(whole.type, OptionalType):
        return build.some(with_part(build.unwrap(whole), path, value))
    if not path:
        return value
    step = path[0]
    part = with_part(_part(whole, step), path[1:], value)
    if isinstance(step, str):
        return records.with_fields(whole, {step: part})
    assert isinstance(step, ir.Expr)
    return build.op(whole.type, "store", whole, step, part)
