"""Loops whose result does not depend on the order of their items, such as a broadcast.

One turn of the loop is read for what it does to each part of the carried value. The order is free
if no two turns clash: they work on different parts, or do things to one part that commute.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import field, replace
from itertools import combinations_with_replacement, count
from typing import TypeAlias

from translator import ir
from translator.immutable import immutable
from translator.ir import build
from translator.ir.datatypes import ListType, RecordType, TupleType
from translator.ir.traversal import can_fault, children, is_partial, rebuild, walk

MOST_WIDENINGS = 4

Step: TypeAlias = ir.Expr | str | int | None
"""A key, an element of a set, a field or a position in a tuple. None stands for any."""
Path: TypeAlias = tuple[Step, ...]

_COMBINING = {"add": "add", "sub": "add", "min": "min", "max": "max"}
_MEMBERSHIP = {"insert": True, "union": True, "discard": False, "difference": False}
_ORDERINGS = ("lt", "le", "gt", "ge")
_PRESENT = "the value of an optional"


@immutable()
class _Access:
    """`kind` is "read", "write", "find" (that the part is there), "set" or "fill" (if it is absent)
    with a `value` that is the same in each turn, or an operation that commutes with itself.
    """

    path: Path
    kind: str
    value: object = None


@immutable()
class _Part:
    """The part at this path, after the changes noted for it; `default` if it was absent."""

    path: Path
    default: ir.Expr | None = None


@immutable()
class _Value:
    """`expr` has no local names in it. `forms` are what it may be; with none it is just `expr`."""

    expr: ir.Expr
    varies: bool
    forms: tuple["_Form", ...] = ()

    @property
    def each_form(self) -> tuple["_Form", ...]:
        return self.forms or (self,)


_Form: TypeAlias = _Part | _Value | Mapping[Step, _Value]
_Names: TypeAlias = Mapping[str, _Value]


class _Dependent(Exception):
    """One turn of the loop may see what another did."""


def is_order_free(loop: ir.Fold) -> bool:
    return order_free_but_for(loop) == []


def order_free_but_for(loop: ir.Fold) -> list[Path] | None:
    """The lists that the turns append to, if only their order depends on that of the loop."""
    turn = _Turn()
    carried = _Value(loop.carried, True, (_Part(()),))
    try:
        names = {loop.var.name: _Value(loop.var, True), loop.carried.name: carried}
        turn.put(turn.value(loop.body, names), ())
    except _Dependent:
        return None
    shuffled = []
    for a, b in combinations_with_replacement(turn.accesses, 2):
        if _commute(a, b) or _are_apart(a.path, b.path, loop.var):
            continue
        if not (a.kind == b.kind == "append" and a.path == b.path):
            return None
        shuffled.append(a.path)
    return shuffled


def _commute(a: _Access, b: _Access) -> bool:
    a, b = sorted((a, b), key=lambda access: len(access.path))
    kinds, is_level = {a.kind, b.kind}, len(a.path) == len(b.path)
    if kinds <= {"read", "find"}:
        return True
    if not is_level:
        return a.kind == "find" or (a.kind == "fill" and b.kind not in ("read", "find"))
    if a.kind != b.kind:
        return bool(kinds & {"find", "fill"} and kinds & {"append", *_COMBINING})
    return a.kind != "write" and a.value == b.value and (a.kind != "append" or bool(a.value))


def _are_apart(a: Path, b: Path, item: ir.Var) -> bool:
    """Whether the two never meet in turns for different items. Equal items commute anyway."""
    shared: list[ir.Expr] = []
    for x, y in zip(a, b, strict=False):
        if isinstance(x, ir.Expr) and isinstance(y, ir.Expr):
            if isinstance(x, ir.Const) and isinstance(y, ir.Const) and x.value != y.value:
                return True
            shared += _equal_parts(x, y)
        elif x is not None and y is not None and x != y:
            return True
    return _is_fixed_by(item, shared)


def _equal_parts(x: ir.Expr, y: ir.Expr) -> Iterator[ir.Expr]:
    """What has one value in both turns, if x in the one equals y in the other."""
    if x == y:
        yield x
    match x, y:
        case ir.Op(op="tuple" | "record" | "some" | "number" | "copy" as name), ir.Op():
            if (name, x.detail) == (y.op, y.detail):
                for pair in zip(x.args, y.args, strict=True):
                    yield from _equal_parts(*pair)


def _is_fixed_by(value: ir.Expr, known: Sequence[ir.Expr]) -> bool:
    match value.type:
        case _ if value in known:
            return True
        case TupleType(items):
            return all(_is_fixed_by(it, known) for it in build.unpack(value, len(items)))
        case RecordType(_, (only,)):
            return all(_is_fixed_by(build.field(value, name), known) for name, _ in only.fields)
    return False


@immutable(eq=False)
class _Turn:
    accesses: list[_Access] = field(default_factory=list)
    _numbers: Iterator[int] = field(default_factory=count)

    def value(self, expr: ir.Expr, names: _Names) -> _Value:
        match expr:
            case ir.Var(name=name) if name in names:
                return names[name]
            case ir.Let(var=var, value=value, body=body):
                return self.value(body, {**names, var.name: self.value(value, names)})
            case ir.Assert(body=ir.Op(args=(_, number))) if build.is_checked_node(expr):
                # As a key it is the number itself, which the check keeps from being negative.
                self._read(given := self.value(number, names))
                return _Value(build.op(expr.type, "copy", given.expr), given.varies)
            case ir.Assert(condition=condition, body=body):
                self._read(self.value(condition, names))
                return self.value(body, names)
            case ir.Call(function=function, args=args):
                pairs = zip(function.args, args, strict=True)
                inner = {var.name: self.value(arg, names) for var, arg in pairs}
                return self.value(function.body, inner)
            case ir.If():
                return self._choice(expr, names)
            case ir.Binder(var=var, source=source, body=body):
                self._read(self.value(source, names))
                self._read(self.value(body, {**names, var.name: self._unknown(var)}))
                return self._unknown(expr)
            case ir.Fold():
                return self._inner_loop(expr, names)
            case ir.Op(op="in", args=(key, ir.Op(op="keys", args=(mapping,)) as keys)):
                sought, whole = self.value(key, names), self.value(mapping, names)
                self._read(sought)
                self._within(whole, sought.expr, keys, "find")
                made = _made(keys, [whole])
                return _made(expr, [sought, made])
        parts = [self.value(child, names) for child in children(expr)]
        made = _made(expr, parts)
        forms = self._operation(expr, parts) if isinstance(expr, ir.Op) else None
        if forms is None:
            for part in parts:
                self._read(part)
        return replace(made, forms=forms or ())

    def put(self, value: _Value, path: Path) -> None:
        """The value becomes the part at this path."""
        for form in value.each_form:
            if isinstance(form, _Part) and form.path == path:
                if form.default:
                    self._note(path, "fill", form.default)
            elif isinstance(form, Mapping) and _adds_no_key(form, path):
                for step, part in form.items():
                    self.put(part, (*path, step))
            elif isinstance(form, _Value) and not form.varies:
                self._note(path, "set", form.expr)
            elif not value.varies:
                self._note(path, "set", value.expr)
            else:
                self._read(_Value(value.expr, True, (form,)))
                self._note(path, "write")

    def _note(self, path: Path, kind: str, value: object = None) -> None:
        if (access := _Access(path, kind, value)) not in self.accesses:
            self.accesses.append(access)

    def _read(self, value: _Value) -> None:
        for form in value.forms:
            if isinstance(form, _Part):
                self._note(form.path, "read")
            elif isinstance(form, Mapping):
                for part in form.values():
                    self._read(part)

    def _unknown(self, like: ir.Expr) -> _Value:
        return _Value(ir.Var(like.type, f"unknown#{next(self._numbers)}"), True)

    def _own_paths(self, value: _Value) -> list[Path]:
        """Where in the carried value it may be. Whatever else it may be is read."""
        paths = []
        for form in value.forms:
            if isinstance(form, _Part) and not form.default:
                paths.append(form.path)
            else:
                self._read(_Value(value.expr, True, (form,)))
        return paths

    def _within(self, whole: _Value, step: Step, like: ir.Expr, kind: str) -> tuple[_Form, ...]:
        forms: list[_Form] = []
        for form in whole.forms:
            if isinstance(form, Mapping):
                forms += form[step].each_form
            elif isinstance(form, _Part) and not form.default:
                if kind:
                    self._note((*form.path, step), kind)
                forms.append(_Part((*form.path, step)))
            else:
                self._read(_Value(whole.expr, True, (form,)))
                forms.append(self._unknown(like))
        return tuple(forms)

    def _changed(self, old: _Value, like: ir.Expr) -> tuple[_Form, ...]:
        parts = [form for form in old.forms if isinstance(form, _Part)]
        return (*parts, self._unknown(like)) if len(parts) < len(old.forms) else tuple(parts)

    def _operation(self, expr: ir.Op, args: list[_Value]) -> tuple[_Form, ...] | None:
        """None if it just reads its operands."""
        name = expr.op
        if name == "tuple":
            return (dict(enumerate(args)),)
        if not any(arg.forms for arg in args):
            return None
        if name == "record" and isinstance(expr.type, RecordType) and not expr.type.is_union:
            return (dict(zip(expr.type.fields, args, strict=True)),)
        if name in ("add", "min", "max", "union") and not any(
            isinstance(it, _Part) for it in args[0].forms
        ):
            args = args[::-1]
        first, *rest = args
        match name:
            case "copy":
                return first.forms
            case "some":
                return ({_PRESENT: first},)
            case "unwrap" | "item" | "field":
                step = _PRESENT if name == "unwrap" else expr.detail
                return self._within(
                    first, step, expr, "find" if name == "unwrap" or is_partial(expr) else ""
                )
            case "lookup":
                self._read(rest[0])
                return self._within(
                    first, _step(first, rest[0]), expr, "find" if is_partial(expr) else ""
                )
            case "in" if not isinstance(rest[0].expr.type, ListType):
                self._read(first)
                self._within(rest[0], first.expr, expr, "read")
                return ()
            case "store" | "without":
                self._read(rest[0])
                paths = self._own_paths(first)
                for path in paths:
                    entry = (*path, _step(first, rest[0]))
                    if name == "without":
                        self._note(entry, "set", "absent")
                    elif entry[-1] is None:
                        self._read(rest[1])
                        self._note(entry, "write")
                    else:
                        self.put(rest[1], entry)
                if len(paths) < len(first.each_form):
                    self._read(rest[-1])
                return self._changed(first, expr)
            case "or" | "and" if len(rest) == 1 and not can_fault(expr.args[1]):
                self._change(first, rest[0], (), "set", build.TRUE if name == "or" else build.FALSE)
            case "append":
                self._change(first, rest[0], (), name, None if rest[0].varies else rest[0].expr)
            case _ if name in _COMBINING:
                self._change(first, rest[0], (), _COMBINING[name])
            case _ if name in _MEMBERSHIP:
                element = rest[0].expr if name in ("insert", "discard") else None
                self._change(first, rest[0], (element,), "set", _MEMBERSHIP[name])
            case _:
                return None
        return self._changed(first, expr)

    def _change(
        self, old: _Value, operand: _Value, below: Path, kind: str, value: object = None
    ) -> None:
        self._read(operand)
        for form in old.forms:
            if isinstance(form, _Part):
                self._note((*form.path, *below), kind, value)

    def _choice(self, expr: ir.If, names: _Names) -> _Value:
        if recognised := self._with_default(expr, names) or self._extreme(expr, names):
            return recognised
        condition, then, otherwise = parts = [self.value(it, names) for it in children(expr)]
        self._read(condition)
        extra = (form for form in otherwise.each_form if form not in then.each_form)
        return replace(_made(expr, parts), forms=(*then.each_form, *extra))

    def _with_default(self, expr: ir.If, names: _Names) -> _Value | None:
        """`d.get(k, default)`, which a count adds to."""
        match expr.condition, expr.then:
            case (
                ir.Op(op="in", args=(key, ir.Op(op="keys", args=(mapping,)))),
                ir.Op(op="lookup", args=args),
            ) if args == (mapping, key):
                whole, sought, default = (self.value(it, names) for it in (*args, expr.otherwise))
                if len(whole.forms) == 1 and not default.varies:
                    self._read(sought)
                    for path in self._own_paths(whole):
                        part = _Part((*path, sought.expr), default.expr)
                        return _Value(self._unknown(expr).expr, True, (part,))
        return None

    def _extreme(self, expr: ir.If, names: _Names) -> _Value | None:
        """`if x > best: best = x`."""
        if not (isinstance(expr.condition, ir.Op) and expr.condition.op in _ORDERINGS):
            return None
        if any(isinstance(it, ir.If | ir.Fold) for it in walk(expr.then)) or can_fault(expr.then):
            return None
        trial, sides = _Turn(_numbers=self._numbers), expr.condition.args
        a, b, then, otherwise = (trial.value(it, names) for it in (*sides, *[*children(expr)][1:]))
        is_greater = expr.condition.op in ("gt", "ge")
        for new, best, rises in ((a, b, is_greater), (b, a, not is_greater)):
            is_replaced = _differences(then.expr, otherwise.expr) == [(new.expr, best.expr)]
            if is_replaced and [type(form) for form in best.forms] == [_Part]:
                self.accesses.extend(trial.accesses)
                self._change(best, new, (), "max" if rises else "min")
                return _Value(self._unknown(expr).expr, True, otherwise.forms)
        return None

    def _inner_loop(self, loop: ir.Fold, names: _Names) -> _Value:
        self._read(self.value(loop.source, names))
        forms = _widened(self.value(loop.start, names).each_form)
        for _ in range(MOST_WIDENINGS):
            carried = _Value(self._unknown(loop).expr, True, forms)
            inner = {loop.var.name: self._unknown(loop.var), loop.carried.name: carried}
            turn = self.value(loop.body, {**names, **inner})
            known, forms = forms, _widened((*forms, *turn.each_form))
            if forms == known:
                return carried
        raise _Dependent


def _made(expr: ir.Expr, parts: Sequence[_Value]) -> _Value:
    remaining = iter(parts)
    return _Value(rebuild(expr, lambda _: next(remaining).expr), any(it.varies for it in parts))


def _adds_no_key(parts: Mapping[Step, _Value], path: Path) -> bool:
    """Whether putting these parts at the path changes just them."""
    is_entry = bool(path) and isinstance(path[-1], ir.Expr)
    return not is_entry or any(it.forms == (_Part((*path, step)),) for step, it in parts.items())


def _step(container: _Value, key: _Value) -> Step:
    """Two indexes of a list may name one item, since a negative one counts from the end."""
    match key.expr:
        case ir.Op(op="number"):
            return key.expr
        case ir.Const(value=int(index)) if index >= 0:
            return key.expr
    return None if isinstance(container.expr.type, ListType) else key.expr


def _differences(a: ir.Expr, b: ir.Expr) -> list[tuple[ir.Expr, ir.Expr]]:
    if not isinstance(a.type, TupleType):
        return [] if a == b else [(a, b)]
    items = [
        it.args
        if isinstance(it, ir.Op) and it.op == "tuple"
        else build.unpack(it, len(a.type.items))
        for it in (a, b)
    ]
    return [pair for x, y in zip(*items, strict=True) for pair in _differences(x, y)]


def _widened(forms: Iterable[_Form]) -> tuple[_Form, ...]:
    """The forms with nothing in them that holds for only one turn of an inner loop."""
    wide: list[_Form] = []
    for form in forms:
        if isinstance(form, Mapping):
            earlier = next((it for it in wide if isinstance(it, Mapping)), {})
            parts = {
                step: _Value(
                    _anything(part).expr,
                    True,
                    _widened((*(earlier[step].forms if earlier else ()), *part.each_form)),
                )
                for step, part in form.items()
            }
            wide = [parts, *(it for it in wide if it is not earlier)]
            continue
        if isinstance(form, _Value) and not isinstance(form.expr, ir.Const):
            form = _anything(form)
        if form not in wide:
            wide.append(form)
    return tuple(wide)


def _anything(like: _Value) -> _Value:
    return _Value(ir.Var(like.expr.type, "unknown#any"), True)
