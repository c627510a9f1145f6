"""A misspelt string: one that is compared with a part of the state that can never hold it.

Each expression is given the strings that its value may contain. Branches and guards are ignored, so
a string that is not found can be there in no run of any instance.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from typing import TypeAlias

from translator import ir
from translator.errors import Location, SpecError
from translator.frontend.language import CLAIM_ROLES, mark_of
from translator.frontend.sources import own_functions
from translator.immutable import immutable
from translator.ir.datatypes import (
    STR,
    MapType,
    OptionalType,
    RecordType,
    TupleType,
    Type,
)
from translator.ir.instances import suggestion
from translator.ir.traversal import children, expressions_of, transient_conditions, types_of
from translator.ir.values import Value, members

Position: TypeAlias = tuple[str | int, ...]
"""The fields and tuple positions that lead to a string. Sets, lists and optionals add nothing."""

_KEY, _VALUE = 0, 1
_COMPARISONS = ("eq", "ne", "in", "subset", "intersection", "difference", "discard", "position")
_KEEP_THEIR_FIRST = ("difference", "discard", "without", "take", "drop")


@immutable()
class _String:
    """`text` is None for whatever a parameter holds. `written` is None once it is in the state."""

    position: Position
    text: str | None
    written: Location | None


Strings: TypeAlias = frozenset[_String]


def misspelt(spec: ir.Spec, excused: Collection[str]) -> Iterator[SpecError]:
    """`excused` are strings that code left out of this spec might have stored."""
    if STR not in types_of(spec):
        return
    flow = _StringFlow()
    steps = [spec.initial, *spec.actions, *filter(None, [spec.reduction])]
    while True:
        before = dict(flow.state)
        flow.forget_calls()
        for step in steps:
            flow.declaration(step)
        if flow.state == before:
            break
    for claim in [
        *transient_conditions(spec),
        *spec.claims,
        *filter(None, [spec.proper_end, spec.constraint]),
    ]:
        if isinstance(claim, ir.RefinesStart | ir.RefinesStep):
            continue  # It holds another spec's steps, which need not all be taken.
        flow.declaration(claim)
    for string, known in flow.never_held():
        if string.text not in excused and string.written:
            problem = f"{string.text!r} is compared with a value that can never be that string"
            yield SpecError(string.written, problem, suggestion(string.text or "", known))


def in_overridden_code(spec: type) -> set[str]:
    """A subclass may have replaced the step that stored a string which its claims still name."""
    found: set[str] = set()
    for base in spec.__mro__[1:]:
        for method in own_functions(base):
            mark = mark_of(method)
            is_claim = mark is not None and mark.role in CLAIM_ROLES
            if getattr(spec, method.__name__, None) is not method and not is_claim:
                code = method.__code__
                used = [*code.co_consts, *map(method.__globals__.get, code.co_names)]
                found.update(value for value in used if isinstance(value, str))
    return found


class _StringFlow:
    def __init__(self) -> None:
        self.state: dict[str, Strings] = {}
        self._calls: dict[tuple[ir.Function, tuple[Strings, ...]], Strings] = {}
        # For each string in the text and each place where it is compared: what it meets there.
        self._met: dict[tuple[_String, int], set[_String]] = {}

    def forget_calls(self) -> None:
        self._calls.clear()

    def never_held(self) -> list[tuple[_String, list[str]]]:
        found = []
        for (string, _), others in self._met.items():
            texts = {other.text for other in others}
            # The truth of a string is a comparison with the empty one.
            if string.text and None not in texts and string.text not in texts:
                found.append((string, sorted(filter(None, texts))))
        return sorted(found, key=lambda pair: (str(pair[0].written), pair[0].text))

    def declaration(self, declaration: ir.Declaration) -> None:
        names: dict[str, Strings] = {}
        for choice in declaration.choices:
            found = self._of(choice.source, names)
            if isinstance(declaration, ir.Action):
                found = _stored(found)
            for position, var in enumerate(choice.vars):
                names[var.name] = _inside(position, found) if len(choice.vars) > 1 else found
        for expr in expressions_of(declaration)[len(declaration.choices) :]:
            self._of(expr, names)

    def _of(self, expr: ir.Expr, names: dict[str, Strings]) -> Strings:
        found = self._within(expr, names)
        return found if found and _has_strings(expr.type) else frozenset()

    def _within(self, expr: ir.Expr, names: dict[str, Strings]) -> Strings:
        match expr:
            case ir.Const(kind, value) if _has_strings(kind):
                return frozenset(_String(*it, expr.location) for it in _strings_in(value, kind))
            case ir.Param(kind):
                return frozenset(_String(position, None, None) for position in _positions(kind))
            case ir.Var(name=name):
                if name in names:
                    return names[name]
                # Only the guard of a restricted claim has arguments that no domain binds.
                return self._within(ir.Param(expr.type, name), names)
            case ir.Field(name=name):
                return self.state.get(name, frozenset())
            case ir.Op():
                return self._operation(expr, [self._of(arg, names) for arg in expr.args])
            case ir.Let(var=var, value=value, body=body):
                return self._of(body, {**names, var.name: self._of(value, names)})
            case ir.Binder(op=op, var=var, source=source, body=body):
                items = self._of(source, names)
                results = self._of(body, {**names, var.name: items})
                if op == "tabulate":
                    return _under(_KEY, items) | _under(_VALUE, results)
                return items if op in ("filter", "sort") else results
            case ir.Fold(var=var, source=source, carried=carried, start=start, body=body):
                inner = {**names, var.name: self._of(source, names)}
                return _closure(
                    self._of(start, names),
                    lambda known: self._of(body, {**inner, carried.name: known}),
                )
            case ir.Call(function=function, args=args):
                given = tuple(self._of(arg, names) for arg in args)
                if (function, given) not in self._calls:
                    own = dict(zip((arg.name for arg in function.args), given, strict=True))
                    self._calls[function, given] = self._of(function.body, own)
                return self._calls[function, given]
            case ir.Commit(updates=updates):
                for name, value in updates:
                    stored = _stored(self._of(value, names))
                    self.state[name] = self.state.get(name, frozenset()) | stored
                return frozenset()
        return frozenset().union(*(self._of(child, names) for child in children(expr)))

    def _operation(self, expr: ir.Op, args: list[Strings]) -> Strings:
        first = expr.args[0].type if expr.args else None
        if expr.op in _COMPARISONS:
            self._compare(expr, args[0], args[1])
        if expr.op == "without":
            self._compare(expr, _inside(_KEY, args[0]), args[1])
        match expr.op:
            case "tuple":
                return frozenset().union(*map(_under, range(len(args)), args))
            case "record":
                assert isinstance(expr.type, RecordType)
                fields = dict(expr.type.variant(expr.detail).fields)
                return frozenset().union(*map(_under, fields, args))
            case "item" | "field":
                return _inside(expr.detail, args[0])
            case "keys":
                return _inside(_KEY, args[0])
            case "lookup" if isinstance(first, MapType):
                return _inside(_VALUE, args[0])
            case "store" if isinstance(first, MapType):
                return args[0] | _under(_KEY, args[1]) | _under(_VALUE, args[2])
            case name if name in _KEEP_THEIR_FIRST:
                return args[0]
        return frozenset().union(*args)

    def _compare(self, expr: ir.Op, left: Strings, right: Strings) -> None:
        for side, own, others in ((0, left, right), (1, right, left)):
            for position in {string.position for string in own}:
                here = [string for string in own if string.position == position]
                there = {other for other in others if other.position == position}
                is_fixed = all(string.written for string in here)
                meets_state = any(not other.written for other in there)
                # The state may hold nothing at all there. A constant that is empty is no slip.
                is_bare = not there and _may_be_state(expr.args[1 - side])
                for string in here if is_fixed and (meets_state or is_bare) else ():
                    self._met.setdefault((string, id(expr)), set()).update(there)


def _may_be_state(expr: ir.Expr) -> bool:
    if isinstance(expr, ir.Op) and expr.op in ("lookup", "keys", "unwrap"):
        return _may_be_state(expr.args[0])
    return isinstance(expr, ir.Field)


def _closure(start: Strings, step: Callable[[Strings], Strings]) -> Strings:
    while not (more := step(start)) <= start:
        start |= more
    return start


def _stored(strings: Strings) -> Strings:
    return frozenset(replace(string, written=None) for string in strings)


def _under(step: str | int, strings: Strings) -> Strings:
    return frozenset(replace(it, position=(step, *it.position)) for it in strings)


def _inside(step: str | int, strings: Strings) -> Strings:
    found = (string for string in strings if string.position[:1] == (step,))
    return frozenset(replace(string, position=string.position[1:]) for string in found)


def _has_strings(kind: Type) -> bool:
    return kind == STR or any(map(_has_strings, kind.parts()))


def _positions(kind: Type) -> Iterator[Position]:
    if kind == STR:
        yield ()
    elif isinstance(kind, RecordType | TupleType | MapType):
        parts = kind.fields.items() if isinstance(kind, RecordType) else enumerate(kind.parts())
        yield from ((step, *rest) for step, part in parts for rest in _positions(part))
    else:
        yield from (position for part in kind.parts() for position in _positions(part))


def _strings_in(value: Value, kind: Type) -> Iterator[tuple[Position, str]]:
    parts: list[tuple[Position, Value, Type]] = []
    match kind:
        case _ if kind == STR:
            yield (), value
        case OptionalType(item) if value is not None:
            parts = [((), value, item)]
        case RecordType():
            fields = kind.variant(type(value)).fields
            parts = [((name,), getattr(value, name), field) for name, field in fields]
        case TupleType(items):
            parts = [((k,), value[k], item) for k, item in enumerate(items)]
        case MapType():
            parts = [((), entry, TupleType(kind.parts())) for entry in members(value, kind)]
        case _ if kind.parts() and value:
            parts = [((), item, kind.parts()[0]) for item in value]
    for steps, part, part_type in parts:
        yield from (((*steps, *rest), text) for rest, text in _strings_in(part, part_type))
