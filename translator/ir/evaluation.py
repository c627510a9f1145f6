"""The IR's meaning, written out plainly, on frozen values. It raises where an expression faults."""

import builtins
import operator
from collections.abc import Callable, Mapping, Sequence
from itertools import chain, combinations

from translator import ir
from translator.ir import build
from translator.ir.datatypes import DictType, ListType, RecordType, SetType, TableType
from translator.ir.values import Value

Bound = Mapping[str, Value]


class Complaint(Exception):
    """A check that Python does not make has failed."""

    def __init__(self, check: ir.Assert) -> None:
        super().__init__(check.complaint)
        self.location = check.location


def _stored(items: Value, index: int, value: Value) -> Value:
    changed = list(items)
    changed[index] = value
    return tuple(changed)


def _subsets(items: Value) -> Value:
    sizes = range(len(items) + 1)
    return frozenset(map(frozenset, chain.from_iterable(combinations(items, k) for k in sizes)))


OPERATORS: dict[str, Callable[..., Value]] = {
    **{name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")},
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "mod", "concat")},
    **dict.fromkeys(("number", "some", "unwrap"), lambda value: value),
    **{name: getattr(frozenset, name) for name in ("union", "intersection", "difference")},
    **dict.fromkeys(("min", "least"), min),
    **dict.fromkeys(("max", "greatest"), max),
    **dict.fromkeys(("tuple", "list"), lambda *items: items),
    "not": operator.not_,
    "div": operator.floordiv,
    "range": lambda start, stop: tuple(range(start, stop)),
    "size": len,
    "in": lambda value, items: value in items,
    "set": lambda *items: frozenset(items),
    "to_set": frozenset,
    "insert": lambda items, value: items | {value},
    "discard": lambda items, value: items - {value},
    "subset": operator.le,
    "powerset": _subsets,
    "reverse": lambda items: items[::-1],
    "append": lambda items, value: (*items, value),
    "take": lambda items, count: items[:count],
    "drop": lambda items, count: items[count:],
    "position": tuple.index,
    "lookup": operator.getitem,
    "store": _stored,
    "keys": lambda entries: frozenset(dict(entries)),
    "without": lambda entries, key: frozenset(it for it in entries if it[0] != key),
}
ON_DICTS: dict[str, Callable[..., Value]] = {
    "lookup": lambda entries, key: dict(entries)[key],
    "store": lambda entries, key, value: frozenset((dict(entries) | {key: value}).items()),
}


class Evaluator:
    def __init__(
        self,
        spec: ir.Spec,
        instance: ir.Instance,
        state: Sequence[Value],
        after: Sequence[Value] | None = None,
    ) -> None:
        names = [variable.name for variable in spec.variables]
        self.parameters = dict(instance.values)
        self.state = dict(zip(names, state, strict=False))
        self.after = dict(zip(names, after or (), strict=False))

    def __call__(self, expr: ir.Expr, **bound: Value) -> Value:
        return self.value(expr, bound)

    def value(self, expr: ir.Expr, bound: Bound) -> Value:
        match expr:
            case ir.Const():
                return expr.value
            case ir.Var():
                return bound[expr.name]
            case ir.Param():
                return self.parameters[expr.name]
            case ir.Field():
                return (self.after if expr.after else self.state)[expr.name]
            case ir.Let():
                return self.value(
                    expr.body, {**bound, expr.var.name: self.value(expr.value, bound)}
                )
            case ir.If():
                taken = expr.then if self.value(expr.condition, bound) else expr.otherwise
                return self.value(taken, bound)
            case ir.Assert():
                if not self.value(expr.condition, bound):
                    raise Complaint(expr) if expr.complaint else AssertionError
                return self.value(expr.body, bound)
            case ir.Require():
                return self.value(expr.body, bound) if self.value(expr.condition, bound) else None
            case ir.Commit():
                return self.state | {name: self.value(it, bound) for name, it in expr.updates}
            case ir.Call(function=function):
                return self.value(function.body, self._given(function.args, expr.args, bound))
            case ir.StepsTo(action=action):
                given = self._given(action.args, expr.args, bound)
                for choice in action.choices:
                    chosen = tuple(given[var.name] for var in choice.vars)
                    offered = self.value(choice.source, given)
                    if (chosen if len(chosen) > 1 else chosen[0]) not in offered:
                        return False
                return self.value(action.body, given) == self.after
            case ir.Fold():
                source, carried = self.value(expr.source, bound), self.value(expr.start, bound)
                for item in source:
                    turn = {**bound, expr.var.name: item, expr.carried.name: carried}
                    carried = self.value(expr.body, turn)
                return carried
            case ir.Binder():
                return self._binder(expr, bound)
        assert isinstance(expr, ir.Op)
        return self._operation(expr, bound)

    def _given(self, variables: Sequence[ir.Var], args: Sequence[ir.Expr], bound: Bound) -> Bound:
        return {var.name: self.value(arg, bound) for var, arg in zip(variables, args, strict=True)}

    def _binder(self, expr: ir.Binder, bound: Bound) -> Value:
        def body(item: Value) -> Value:
            return self.value(expr.body, {**bound, expr.var.name: item})

        source = self.value(expr.source, bound)
        collect = frozenset if isinstance(expr.type, SetType) else tuple
        match expr.op:
            case "all" | "any" | "sum":
                values = map(body, source)
                is_ordered = isinstance(expr.source.type, ListType)
                return getattr(builtins, expr.op)(values if is_ordered else list(values))
            case "filter":
                return collect(filter(body, source))
            case "flat_map":
                return collect(chain.from_iterable(map(body, source)))
            case "sort":
                return tuple(sorted(source, key=body))
            case "tabulate" if not isinstance(expr.type, TableType):
                return frozenset((key, body(key)) for key in source)
        return collect(map(body, source))

    def _operation(self, expr: ir.Op, bound: Bound) -> Value:
        values = (self.value(arg, bound) for arg in expr.args)
        match expr.op:
            case "and":
                return all(values)
            case "or":
                return any(values)
            case "implies":
                return not next(values) or next(values)
            case "nodes":
                return tuple(range(self.value(build.size(expr), bound)))
            case "item":
                return next(values)[expr.detail]
            case "field":
                return getattr(next(values), expr.detail)
            case "is_variant":
                return isinstance(next(values), expr.detail)
            case "record":
                assert isinstance(expr.type, RecordType)
                names = dict(expr.type.variant(expr.detail).fields)
                return expr.detail(**dict(zip(names, values, strict=True)))
            case "lookup" | "store" if isinstance(expr.args[0].type, DictType):
                return ON_DICTS[expr.op](*values)
        return OPERATORS[expr.op](*values)
