"""IR as the Python that a person would write in a method of the spec."""

import inspect
import json
import keyword
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, count
from types import FunctionType
from typing import Any, NamedTuple

from translator import ir
from translator.ir import build
from translator.ir.datatypes import EnumType, NodeType, RecordType, SetType, TableType, Type
from translator.ir.traversal import declarations_of, reads, types_of
from translator.ir.values import show
from xval.prove.search.rewriting import fill, opened

CONDITIONAL, OR, AND, NOT, COMPARISON, UNION, INTERSECTION, SUM, PRODUCT, SIGN, ATOM = range(11)

_COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_OPPOSITES: dict[str, ir.Operator] = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}
_INFIX = {
    "add": ("+", SUM),
    "sub": ("-", SUM),
    "mul": ("*", PRODUCT),
    "div": ("//", PRODUCT),
    "mod": ("%", PRODUCT),
    "concat": ("+", SUM),
    "union": ("|", UNION),
    "intersection": ("&", INTERSECTION),
    "difference": ("-", SUM),
}
_FUNCTIONS = {"min": "min", "max": "max", "least": "min", "greatest": "max", "range": "range"}


class Unprintable(Exception):
    """Python has no expression for it, as for a loop."""


class Code(NamedTuple):
    text: str
    level: int = ATOM

    def within(self, level: int) -> str:
        return self.text if self.level >= level else f"({self.text})"


def opposite(condition: ir.Expr) -> ir.Expr:
    """Its negation, with the "not" moved inward."""
    match condition:
        case ir.Op(op=name, args=args) if name in _OPPOSITES:
            return build.test(_OPPOSITES[name], *args)
        case ir.Op(op="and", args=args):
            return build.any_of(map(opposite, args))
        case ir.Op(op="or", args=args) if not any(getattr(it, "op", "") == "and" for it in args):
            return build.all_of(map(opposite, args))
    return build.negate(condition)


def _label(kind: Type, field: str) -> str:
    """What Python calls the field."""
    assert isinstance(kind, RecordType)
    attributes = (it for variant in kind.variants for it in variant.attributes.items())
    return next(label for label, (name, _) in attributes if name == field)


class Printer:
    def __init__(self, spec: ir.Spec) -> None:
        self._cls = spec.cls
        self._counts = {it.name for it in spec.parameters if it.counts}
        self._labels: dict[str, str] = {}
        self.globals: dict[str, Any] = {}
        """What the printed code needs in order to run."""
        for declaration in declarations_of(spec):
            if declaration.location.path in spec.sources:
                self.globals |= declaration.method.__globals__
        for kind in types_of(spec):
            if isinstance(kind, EnumType):
                self.globals[kind.cls.__name__] = kind.cls
            elif isinstance(kind, RecordType):
                self.globals |= {variant.name: variant.written for variant in kind.variants}

    @contextmanager
    def binding(self, variables: Sequence[ir.Var]) -> Iterator[list[str]]:
        outer = dict(self._labels)
        for variable in variables:
            taken = {"self", "after", *self._labels.values()}
            numbered = (f"{variable.label}{k}" for k in count(2))
            self._labels[variable.name] = next(
                label
                for label in chain([variable.label], numbered)
                if label not in taken and label not in self.globals and not keyword.iskeyword(label)
            )
        try:
            yield [self._labels[variable.name] for variable in variables]
        finally:
            self._labels = outer

    def text(self, expr: ir.Expr, level: int = CONDITIONAL) -> str:
        return self._code(expr).within(level)

    def source(self, collection: ir.Expr, level: int = OR) -> str:
        """For after `in`, where a dict stands for its keys and a list for its set."""
        if isinstance(collection, ir.Op) and collection.op in ("keys", "to_set"):
            return self.text(collection.args[0], level)
        return self.text(collection, level)

    def _code(self, expr: ir.Expr) -> Code:
        match expr:
            case ir.Var(name=name):
                return Code(self._labels[name])
            case ir.Const(value=value, type=kind):
                if isinstance(kind, TableType) or (isinstance(kind, NodeType) and value):
                    raise Unprintable
                text = (
                    json.dumps(value, ensure_ascii=False)
                    if type(value) is str
                    else show(value, kind)
                )
                return Code(text, SIGN if text.startswith("-") else ATOM)
            case ir.Param(name=name):
                return Code(f"len(self.{name})" if name in self._counts else f"self.{name}")
            case ir.Field(name=name, after=after):
                return Code(f"{'after' if after else 'self'}.{name}")
            case ir.Op():
                return self._test(expr) or self._operation(expr)
            case ir.Binder():
                return self._comprehension(expr)
            case ir.Let() if not isinstance(inlined := fill(expr, {}), ir.Let):
                return self._code(inlined)
            case ir.If(condition=condition, then=then, otherwise=otherwise):
                head = f"{self.text(then, OR)} if {self.text(condition, OR)}"
                return Code(f"{head} else {self.text(otherwise)}", CONDITIONAL)
            case ir.Call():
                return self._call(expr)
        raise Unprintable

    def _listed(self, args: Iterable[ir.Expr]) -> str:
        return ", ".join(map(self.text, args))

    def _call(self, call: ir.Call) -> Code:
        name = call.function.name
        member = inspect.getattr_static(self._cls, name, None)
        if call.function.role or any(variable.after for variable in reads(call)):
            return self._code(opened(call))
        if isinstance(member, property):
            return Code(f"self.{name}")
        if isinstance(member, FunctionType | staticmethod):
            return Code(f"self.{name}({self._listed(call.args)})")
        if isinstance(self.globals.get(name), FunctionType):
            return Code(f"{name}({self._listed(call.args)})")
        return self._code(opened(call))

    def _relation(self, left: ir.Expr, symbol: str, right: str) -> Code:
        return Code(f"{self.text(left, UNION)} {symbol} {right}", COMPARISON)

    def _test(self, expr: ir.Op) -> Code | None:
        match expr.op, expr.args:
            case "and", (ir.Op(op="lt", args=(a, b)), ir.Op(op="lt", args=(c, d))) if b == c:
                return self._relation(a, "<", f"{self.text(b, UNION)} < {self.text(d, UNION)}")
            case "and" | "or", args:
                level = AND if expr.op == "and" else OR
                return Code(f" {expr.op} ".join(self.text(arg, NOT) for arg in args), level)
            case "implies", (premise, conclusion):
                return self._code(build.any_of([opposite(premise), conclusion]))
            case "not", (ir.Op(op="in", args=(item, collection)),):
                return self._relation(item, "not in", self.source(collection, UNION))
            case "not", (inner,):
                return Code(f"not {self.text(inner, SIGN)}", NOT)
            case "in", (item, collection):
                return self._relation(item, "in", self.source(collection, UNION))
            case "eq" | "ne", (optional, ir.Const(value=None)):
                return self._relation(optional, "is" if expr.op == "eq" else "is not", "None")
            case "eq" | "ne", (collection, ir.Op(op="set" | "list", args=())):
                symbol = "==" if expr.op == "eq" else ">"
                return Code(f"len({self.source(collection)}) {symbol} 0", COMPARISON)
            case "is_variant", (record,):
                return Code(f"isinstance({self.text(record)}, {expr.detail.__name__})")
            case name, (left, right) if name in (*_COMPARISONS, "subset"):
                return self._relation(left, _COMPARISONS.get(name, "<="), self.text(right, UNION))
        return None

    def _operation(self, expr: ir.Op) -> Code:
        kind = expr.type
        match expr.op, expr.args:
            case name, (left, right) if name in _INFIX:
                symbol, level = _INFIX[name]
                return Code(
                    f"{self.text(left, level)} {symbol} {self.text(right, level + 1)}", level
                )
            case name, args if name in _FUNCTIONS:
                from_zero = name == "range" and args[0] == build.integer(0)
                return Code(f"{_FUNCTIONS[name]}({self._listed(args[1:] if from_zero else args)})")
            case "number" | "some" | "unwrap", (value,):
                return self._code(value)
            case "neg", (value,):
                return Code(f"-{self.text(value, SIGN)}", SIGN)
            case "nodes", _:
                (node,) = kind.parts()
                assert isinstance(node, NodeType)
                return Code(f"self.{node.count}")
            case "tuple", args:
                return Code(f"({self._listed(args)})")
            case "record", args:
                return Code(f"{expr.detail.__name__}({self._fields(expr)})")
            case "field", (record,):
                return Code(f"{self.text(record, ATOM)}.{_label(record.type, expr.detail)}")
            case "item", (whole,):
                return Code(f"{self.text(whole, ATOM)}[{expr.detail}]")
            case "lookup", (container, key):
                return Code(f"{self.text(container, ATOM)}[{self.text(key)}]")
            case "take", (series, stop):
                return Code(f"{self.text(series, ATOM)}[: {self.text(stop)}]")
            case "drop", (series, start):
                return Code(f"{self.text(series, ATOM)}[{self.text(start)} :]")
            case "position", (series, item):
                return Code(f"{self.text(series, ATOM)}.index({self.text(item)})")
            case "size", (collection,):
                is_dict = isinstance(collection, ir.Op) and collection.op == "keys"
                return Code(f"len({self.source(collection) if is_dict else self.text(collection)})")
            case "keys" | "to_set", (collection,):
                return Code(f"set({self.text(collection)})")
            case "set", args:
                return Code(f"{{{self._listed(args)}}}" if args else "set()")
            case "list", args if not getattr(kind, "frozen", False):
                return Code(f"[{self._listed(args)}]")
            case "insert" | "discard", (old, item):
                name = "union" if expr.op == "insert" else "difference"
                return self._code(build.op(kind, name, old, build.op(kind, "set", item)))
        raise Unprintable

    def _fields(self, record: ir.Op) -> str:
        assert isinstance(record.type, RecordType)
        variant = record.type.variant(record.detail)
        parameters = inspect.signature(variant.written).parameters.values()
        if not any(it.kind is it.KEYWORD_ONLY for it in parameters):
            return self._listed(record.args)
        pairs = zip(variant.labels, record.args, strict=True)
        return ", ".join(f"{label}={self.text(arg)}" for label, arg in pairs)

    def _comprehension(self, expr: ir.Binder) -> Code:
        if expr.op in ("sort", "tabulate", "flat_map"):
            raise Unprintable
        element, clauses = self.generator(expr)
        inside = " ".join([element, *clauses])
        if expr.op in ("all", "any", "sum"):
            return Code(f"{expr.op}({inside})")
        if not isinstance(expr.type, SetType):
            return Code(f"[{inside}]")
        return Code(f"frozenset({inside})" if expr.type.frozen else f"{{{inside}}}")

    def generator(self, expr: ir.Binder) -> tuple[str, list[str]]:
        """Its element, and its `for` and `if` clauses."""
        source, body, conditions = expr.source, expr.body, []
        if isinstance(source, ir.Binder) and source.op == "filter":
            conditions.append(fill(source.body, {source.var.name: expr.var}))
            source = source.source
        if expr.op == "filter":
            body, conditions = expr.var, [*conditions, body]
        elif expr.op == "all" and isinstance(body, ir.Op) and body.op == "implies":
            premise, body = body.args
            conditions.append(premise)
        collection = self.source(source)
        with self.binding([expr.var]) as (label,):
            clauses = [f"for {label} in {collection}"]
            if conditions:
                clauses.append(f"if {self.text(build.all_of(conditions), OR)}")
            if expr.op in ("all", "any") and isinstance(body, ir.Binder) and body.op == expr.op:
                element, inner = self.generator(body)
                return element, clauses + inner
            return self.text(body), clauses
