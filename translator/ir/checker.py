"""Checks that IR is well formed: its types fit, and each name is in scope. The tests run it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import assert_never

from translator import ir
from translator.ir.datatypes import (
    BOOL,
    INT,
    STEP,
    STR,
    DictType,
    EnumType,
    ListType,
    MapType,
    NodeType,
    OptionalType,
    RecordType,
    SetType,
    TableType,
    TupleType,
    Type,
)
from translator.ir.dispatch import concrete
from translator.ir.traversal import declarations_of, expressions_of, reads, walk
from translator.ir.values import Value

Names = Mapping[str, Type]


class MalformedIR(Exception):
    """A fault of the pass that made it."""


def check_spec(spec: ir.Spec) -> None:
    checker = Checker(spec.parameters, spec.variables)
    for declaration in declarations_of(spec):
        checker.declaration(declaration)
    variables = {variable.name for variable in spec.variables}
    for expr in (part for root in expressions_of(spec.initial) for part in walk(root)):
        if isinstance(expr, ir.Commit):
            _demand(dict(expr.updates).keys() == variables, expr, "leaves a variable unset")
    for expr in expressions_of(spec.initial):
        _demand(not reads(expr), expr, "reads the state before there is one")


class Checker:
    """`copies` admits the operator that only the front end's first pass has."""

    def __init__(
        self,
        parameters: Iterable[ir.Parameter],
        variables: Iterable[ir.Field],
        *,
        copies: bool = False,
    ) -> None:
        self._parameters = {parameter.name: parameter.type for parameter in parameters}
        self._variables = {variable.name: variable.type for variable in variables}
        self._copies = copies
        self._checked: set[ir.Function] = set()

    def declaration(self, declaration: ir.Declaration) -> None:
        names: dict[str, Type] = {}
        for choice in declaration.choices:
            self.expr(choice.source, names)
            kinds = tuple(var.type for var in choice.vars)
            chosen = kinds[0] if len(kinds) == 1 else TupleType(kinds)
            _demand(_item(choice.source.type) == chosen, choice.source, f"is no domain of {chosen}")
            names |= {var.name: var.type for var in choice.vars}
        if [*names.items()] != [(arg.name, arg.type) for arg in declaration.args]:
            raise MalformedIR(f"the choices of {declaration.name} are not its arguments")
        guards = [restriction.guard for restriction in getattr(declaration, "restrictions", ())]
        wanted = STEP if isinstance(declaration, ir.Action | ir.Reduction) else BOOL
        for root in expressions_of(declaration)[len(declaration.choices) :]:
            if isinstance(root, ir.Call) and root.function in guards:
                self.expr(root, {arg.name: arg.type for arg in root.function.args})
            else:
                self.expr(root, names)
            _demand(root.type == wanted, root, f"should be of type {wanted}")
            if not isinstance(declaration, ir.StepProperty):
                _demand(not any(it.after for it in reads(root)), root, "reads the next state")

    def expr(self, expr: ir.Expr, names: Names) -> None:
        _demand(self._fits(expr, names), expr, "has the wrong type, or a name that is not in scope")

    def _type(self, expr: ir.Expr, names: Names, *bound: ir.Var) -> Type:
        self.expr(expr, {**names, **{var.name: var.type for var in bound}} if bound else names)
        return expr.type

    def _fits(self, expr: ir.Expr, names: Names) -> bool:
        kind = expr.type
        match node := concrete(expr):
            case ir.Const(value=value):
                return _is_value(value, kind)
            case ir.Var(name=name):
                return names.get(name) == kind
            case ir.Param(name=name):
                return self._parameters.get(name) == kind
            case ir.Field(name=name):
                return self._variables.get(name) == kind
            case ir.Op(op=op, args=args):
                given = [self._type(arg, names) for arg in args]
                return (op != "copy" or self._copies) and _operator_fits(node, given)
            case ir.Binder(var=var, source=source, body=body):
                ranges = _item(self._type(source, names)) == var.type
                return ranges and _binder_fits(node, self._type(body, names, var))
            case ir.Fold(var=var, source=source, carried=carried, start=start, body=body):
                parts = (
                    carried.type,
                    self._type(start, names),
                    self._type(body, names, var, carried),
                )
                return self._type(source, names) == ListType(var.type) and {*parts} == {kind}
            case ir.Let(var=var, value=value, body=body):
                return self._type(value, names) == var.type and self._type(body, names, var) == kind
            case ir.If(condition=condition, then=then, otherwise=otherwise):
                given = [self._type(part, names) for part in (condition, then, otherwise)]
                return given == [BOOL, kind, kind]
            case ir.Assert(condition=condition, body=body):
                return [self._type(condition, names), self._type(body, names)] == [BOOL, kind]
            case ir.Require(condition=condition, body=body):
                given = [self._type(condition, names), self._type(body, names), kind]
                return given == [BOOL, STEP, STEP]
            case ir.Call(function=function, args=args):
                if function not in self._checked:
                    self._checked.add(function)
                    self._type(function.body, {}, *function.args)
                return self._takes(function.args, args, names) and kind == function.body.type
            case ir.StepsTo(action=action, args=args):
                return self._takes(action.args, args, names) and kind == BOOL
            case ir.Commit(updates=updates):
                written = {name: self._type(value, names) for name, value in updates}
                is_declared = written.items() <= self._variables.items()
                return is_declared and len(written) == len(updates) and kind == STEP
            case _:
                assert_never(node)

    def _takes(self, wanted: Sequence[ir.Var], given: Sequence[ir.Expr], names: Names) -> bool:
        return [self._type(arg, names) for arg in given] == [var.type for var in wanted]


def _demand(holds: bool, expr: ir.Expr, problem: str) -> None:
    if not holds:
        what = getattr(expr, "op", None) or getattr(expr, "name", "")
        raise MalformedIR(f"{expr.location}: {type(expr).__name__} {what}: {expr.type} {problem}")


def _item(kind: Type) -> Type | None:
    return kind.item if isinstance(kind, SetType | ListType) else None


def _is_ordered(kind: Type | None) -> bool:
    return kind == INT or isinstance(kind, NodeType)


def _operator_fits(expr: ir.Op, given: list[Type]) -> bool:
    kind, detail = expr.type, expr.detail
    first = given[0] if given else kind
    is_set, is_list = isinstance(first, SetType), isinstance(first, ListType)
    signature = [*given, kind]
    match op := expr.op:
        case "not":
            return signature == [BOOL] * 2
        case "implies":
            return signature == [BOOL] * 3
        case "and" | "or":
            return len(given) > 1 and {*signature} == {BOOL}
        case "eq" | "ne":
            return signature == [first, first, BOOL]
        case "lt" | "le" | "gt" | "ge":
            return _is_ordered(first) and signature == [first, first, BOOL]
        case "add" | "sub" | "mul" | "div" | "mod":
            return signature == [INT] * 3
        case "neg":
            return signature == [INT] * 2
        case "min" | "max":
            return _is_ordered(first) and signature == [first] * 3
        case "number":
            return isinstance(first, NodeType) and signature == [first, INT]
        case "nodes":
            return not given and is_list and isinstance(_item(kind), NodeType)
        case "range":
            return signature == [INT, INT, ListType(INT)]
        case "some":
            return not isinstance(first, OptionalType) and signature == [first, OptionalType(first)]
        case "unwrap":
            return given == [OptionalType(kind)]
        case "tuple":
            return len(given) > 1 and kind == TupleType(tuple(given))
        case "item":
            return isinstance(first, TupleType) and first.items[detail : detail + 1] == (kind,)
        case "record":
            variants = kind.variants if isinstance(kind, RecordType) else ()
            return any(
                variant.cls is detail and [*dict(variant.fields).values()] == given
                for variant in variants
            )
        case "field":
            return isinstance(first, RecordType) and signature == [first, first.fields.get(detail)]
        case "is_variant":
            variants = first.variants if isinstance(first, RecordType) else ()
            return any(it.cls is detail for it in variants) and signature == [first, BOOL]
        case "size":
            return (is_set or is_list) and signature == [first, INT]
        case "in":
            return signature in ([first, SetType(first), BOOL], [first, ListType(first), BOOL])
        case "set":
            return isinstance(kind, SetType) and {*given} <= {kind.item}
        case "list":
            return isinstance(kind, ListType) and {*given} <= {kind.item}
        case "to_set":
            return isinstance(kind, SetType) and given == [ListType(kind.item)]
        case "insert" | "discard":
            return is_set and signature == [first, _item(first), first]
        case "union" | "intersection" | "difference":
            return is_set and signature == [first] * 3
        case "subset":
            return is_set and signature == [first, first, BOOL]
        case "powerset":
            return is_set and signature == [first, SetType(first)]
        case "least" | "greatest":
            return _is_ordered(kind) and given == [SetType(kind)]
        case "concat":
            return is_list and signature == [first] * 3
        case "reverse":
            return is_list and signature == [first] * 2
        case "append":
            return is_list and signature == [first, _item(first), first]
        case "take" | "drop":
            return is_list and signature == [first, INT, first]
        case "position":
            return is_list and signature == [first, _item(first), INT]
        case "lookup" | "store":
            entry = (INT, *first.parts()) if is_list else first.parts()
            wanted = [first, *entry] if op == "lookup" else [first, *entry, first]
            return (is_list or isinstance(first, MapType)) and signature == wanted
        case "keys":
            return isinstance(first, DictType) and signature == [first, SetType(first.key)]
        case "without":
            return isinstance(first, DictType) and signature == [first, first.key, first]
        case "copy":
            return signature == [first] * 2
        case _:
            assert_never(op)


def _binder_fits(expr: ir.Binder, body: Type) -> bool:
    kind, source = expr.type, expr.source.type
    match op := expr.op:
        case "all" | "any":
            return kind == body == BOOL
        case "sum":
            return kind == body == INT
        case "filter":
            return body == BOOL and kind == source
        case "map":
            return type(kind) is type(source) and _item(kind) == body
        case "flat_map":
            return type(kind) is type(source) and kind == body
        case "tabulate" if isinstance(expr.var.type, NodeType) and isinstance(source, ListType):
            return kind == TableType(expr.var.type, body)
        case "tabulate":
            return isinstance(source, SetType) and kind == DictType(expr.var.type, body)
        case "sort":
            return kind == ListType(expr.var.type) and body == ListType(INT)
        case _:
            assert_never(op)


def _is_value(value: Value, kind: Type) -> bool:
    """Whether it is a frozen value of this type."""
    match kind:
        case OptionalType(item):
            return value is None or _is_value(value, item)
        case EnumType(cls):
            return isinstance(value, cls)
        case RecordType(_, variants):
            fields = next((it.fields for it in variants if type(value) is it.cls), None)
            return fields is not None and all(_is_value(getattr(value, f), it) for f, it in fields)
        case TupleType(items):
            fits = type(value) is tuple and len(value) == len(items)
            return fits and all(map(_is_value, value, items))
        case SetType(item):
            return type(value) is frozenset and all(_is_value(it, item) for it in value)
        case ListType(item) | TableType(_, item):
            return type(value) is tuple and all(_is_value(it, item) for it in value)
        case DictType():
            return _is_value(value, SetType(TupleType(kind.parts())))
    return type(value) is (bool if kind == BOOL else str if kind == STR else int)
