"""Which of a spec's ints are of one sort, because it compares, adds or assigns one to another.

Ballots are then compared with ballots only, and each sort gets a window of values of its own.
"""

from collections.abc import Iterable, Mapping

from translator import ir
from translator.ir import build
from translator.ir.datatypes import INT, ListType, RecordType, Type
from translator.ir.traversal import children

ITEM = "item"
"""The part that is a set's or a list's element, or a dict's key."""
VALUE = "value"
INDEX = "index"


class Sort:
    """A class of places. Those that hold collections or tuples have parts; see `Sorts.part`."""

    def __init__(self) -> None:
        self._joined: Sort | None = None
        self._parts: dict[object, Sort] = {}
        self.constants: set[int] = set()
        self.is_count = False
        self.is_stepped = False

    @property
    def root(self) -> "Sort":
        """The one object that stands for the class, and whose attributes are up to date."""
        found = self
        while found._joined is not None:
            found = found._joined
        return found

    def __getitem__(self, key: object) -> "Sort":
        return self.root._parts.setdefault(key, Sort()).root

    def join(self, other: "Sort") -> "Sort":
        kept, gone = self.root, other.root
        if kept is not gone:
            gone._joined = kept
            kept.constants |= gone.constants
            kept.is_count |= gone.is_count
            kept.is_stepped |= gone.is_stepped
            for key, part in gone._parts.items():
                kept[key].join(part)
        return kept.root


class Sorts:
    def __init__(self, spec: ir.Spec, formulas: Iterable[ir.Expr]) -> None:
        self._places = Sort()
        self._counts = {it.name for it in spec.parameters if it.counts}
        self._functions: dict[ir.Function, tuple[list[Sort], Sort]] = {}
        self.variables: dict[str, Sort] = {}
        """The sort of the latest variable of each name that a binder bound."""
        steps = [build.quantify("all", it.choices, it.body) for it in (spec.initial, *spec.actions)]
        for formula in (*(it.body for it in spec.assumptions), *steps, *formulas):
            self.of(formula, {})

    def member(self, name: str) -> Sort:
        """Of a parameter or a state variable."""
        return self._places[name]

    def part(self, whole: Sort, kind: Type, name: object) -> Sort:
        """Of a field, a tuple's item or an optional's value."""
        if isinstance(kind, RecordType):
            return self._places[kind.name, name]
        return whole[name] if isinstance(name, int) else whole.root

    def of(self, expr: ir.Expr, bound: Mapping[str, Sort]) -> Sort:
        match expr:
            case ir.Var(name=name):
                return (bound[name] if name in bound else self.variables[name]).root
            case ir.Param(name=name) if name in self._counts:
                return _count()
            case ir.Param(name=name) | ir.Field(name=name):
                return self.member(name)
            case ir.Const(value=value):
                constant = Sort()
                if type(value) is int and INT in expr.type.walk():
                    constant.constants.add(value)
                return constant
            case ir.Op():
                return self._operation(expr, [self.of(arg, bound) for arg in expr.args])
            case ir.Binder():
                return self._binder(expr, bound)
            case ir.Fold():
                carried, item = self.of(expr.start, bound), self.of(expr.source, bound)[ITEM]
                inner = self._bind(self._bind(bound, expr.var, item), expr.carried, carried)
                return carried.join(self.of(expr.body, inner))
            case ir.Let():
                return self.of(expr.body, self._bind(bound, expr.var, self.of(expr.value, bound)))
            case ir.Call(function=function):
                given = {
                    it.name: self.of(arg, bound)
                    for it, arg in zip(function.args, expr.args, strict=True)
                }
                if function not in self._functions:
                    self._functions[function] = list(given.values()), self.of(function.body, given)
                args, result = self._functions[function]
                for arg, value in zip(args, given.values(), strict=True):
                    arg.join(value)
                return result.root
            case ir.Commit(updates=updates):
                for name, value in updates:
                    self.member(name).join(self.of(value, bound))
                return Sort()
        parts = [self.of(child, bound) for child in children(expr)]
        if isinstance(expr, ir.If):
            return parts[1].join(parts[2])
        return parts[-1] if isinstance(expr, ir.Assert) else Sort()

    def _bind(self, bound: Mapping[str, Sort], variable: ir.Var, sort: Sort) -> dict[str, Sort]:
        self.variables[variable.name] = sort
        return {**bound, variable.name: sort}

    def _binder(self, expr: ir.Binder, bound: Mapping[str, Sort]) -> Sort:
        source, result = self.of(expr.source, bound), Sort()
        inner = self._bind(bound, expr.var, source[ITEM])
        if expr.op == "sort":
            for key in children(expr.body):
                self.of(key, inner)
            return source
        body = self.of(expr.body, inner)
        match expr.op:
            case "filter":
                result[ITEM].join(source[ITEM])
            case "map":
                result[ITEM].join(body)
            case "flat_map":
                result[ITEM].join(body[ITEM])
            case "tabulate":
                result[ITEM].join(source[ITEM])
                result[VALUE].join(body)
            case "sum":
                return body.join(_count())
        return result

    def _operation(self, expr: ir.Op, args: list[Sort]) -> Sort:
        result = Sort()
        match expr.op:
            case "add" | "sub" | "mul" | "div" | "mod" | "neg":
                # A step or a factor is no value of the sort.
                for operand, sort in zip(expr.args, args, strict=True):
                    if not isinstance(operand, ir.Const):
                        result = result.join(sort)
                result.is_stepped = True
            case "eq" | "ne" | "lt" | "le" | "gt" | "ge" | "subset":
                args[0].join(args[1])
            case "min" | "max" | "union" | "intersection" | "difference" | "concat":
                return args[0].join(args[1])
            case "some" | "unwrap" | "to_set" | "reverse" | "keys":
                return args[0]
            case "number":
                return _count()
            case "size" if not isinstance(expr.args[0].type, ListType):
                return _count()
            case "size" | "position":
                return args[0][INDEX]
            case "range" if expr.args[0] == build.integer(0):
                result[ITEM].join(args[1])
            case "range" | "set" | "list" | "powerset":
                for arg in args:
                    result[ITEM].join(arg)
            case "tuple":
                for position, arg in enumerate(args):
                    result[position].join(arg)
            case "record":
                assert isinstance(expr.type, RecordType)
                for (name, _), arg in zip(expr.type.variant(expr.detail).fields, args, strict=True):
                    self.part(result, expr.type, name).join(arg)
            case "field" | "item":
                return self.part(args[0], expr.args[0].type, expr.detail)
            case "in":
                args[1][ITEM].join(args[0])
            case "insert" | "discard" | "append" | "without":
                args[0][ITEM].join(args[1])
                return args[0].root
            case "least" | "greatest":
                return args[0][ITEM]
            case "take" | "drop":
                _index(args[0], expr.args[1], args[1])
                return args[0].root
            case "lookup" | "store":
                is_list = isinstance(expr.args[0].type, ListType)
                if is_list:
                    _index(args[0], expr.args[1], args[1])
                else:
                    args[0][ITEM].join(args[1])
                value = args[0][ITEM if is_list else VALUE]
                if expr.op == "lookup":
                    return value
                value.join(args[2])
                return args[0].root
        return result.root


def _count() -> Sort:
    sort = Sort()
    sort.is_count = True
    return sort


def _index(series: Sort, index: ir.Expr, sort: Sort) -> None:
    if not isinstance(index, ir.Const):
        series[INDEX].join(sort)
