"""IR expressions as Lean terms. A condition is written as a proposition, which Lean decides."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import assert_never

from translator import ir
from translator.ir import build
from translator.ir.datatypes import (
    BOOL,
    INT,
    STR,
    EnumType,
    ListType,
    NodeType,
    RecordType,
    SetType,
    TableType,
    node_kinds,
)
from translator.ir.dispatch import concrete
from translator.ir.traversal import call_of, reads, walk
from translator.lean.data import APPLICATION, Data, apply, listing
from translator.lean.names import Names
from translator.text.layout import ATOM, Text, beside, enclosed, fits, hanging, series

OPEN = 0
"""Text that runs as far right as it can: a binder, `if` or `let`."""

_RELATIONS = {"eq": "=", "ne": "≠", "lt": "<", "le": "≤", "gt": ">", "ge": "≥", "subset": "⊆"}
_INFIX = {
    "add": ("+", 65),
    "sub": ("-", 65),
    "mul": ("*", 70),
    "div": ("/", 70),
    "mod": ("%", 70),
    "union": ("∪", 65),
    "intersection": ("∩", 70),
    "difference": ("\\", 70),
    "concat": ("++", 65),
}
_PLAIN = (
    *("nodes", "range", "lookup", "field", "item", "keys", "unwrap", "number", "size"),
    *("union", "intersection", "difference"),
)
_LOGIC = ("not", "and", "or", "implies", "in", "all", "any", *_RELATIONS)


def state_arguments(function: ir.Function) -> list[str]:
    """What a function takes before its own arguments. A state implies the parameters."""
    if any(map(_reads_next_state, walk(function.body))):
        return ["s", "s'"]
    return ["s"] if reads(call_of(function)) else ["p"]


def _reads_next_state(expr: ir.Expr) -> bool:
    if isinstance(expr, ir.Call):
        return any(map(_reads_next_state, walk(expr.function.body)))
    return isinstance(expr, ir.StepsTo) or (isinstance(expr, ir.Field) and expr.after)


def is_plain(source: ir.Expr) -> bool:
    """Whether it can stand in `∀ x ∈ source`.

    Lean puts off parts of other terms, such as the numeral in `-1`, as if they could depend on
    `x`, and meanwhile fails to decide the whole.
    """
    return all(
        isinstance(part, ir.Var | ir.Field | ir.Param | ir.Call)
        or (isinstance(part, ir.Op) and part.op in _PLAIN)
        or (isinstance(part, ir.Const) and part.type == INT and part.value >= 0)
        for part in walk(source)
    )


def is_proposition(expr: ir.Expr) -> bool:
    if isinstance(expr, ir.Binder) and not is_plain(expr.source):
        return False
    return isinstance(expr, ir.StepsTo) or getattr(expr, "op", None) in _LOGIC


def _shows_type(expr: ir.Expr) -> bool:
    """Whether Lean finds the term's type unaided. It would take a bare numeral for a Nat."""
    match expr:
        case ir.Const(type=kind):
            return kind in (BOOL, STR) or isinstance(kind, EnumType)
        case ir.Op(op="add" | "sub" | "mul" | "div" | "mod" | "neg" | "min" | "max", args=args):
            return _shows_type(args[0]) or (expr.op in _INFIX and _shows_type(args[-1]))
        case ir.Op(op="tuple" | "some" | "set" | "list", args=args):
            return bool(args) and all(map(_shows_type, args))
        case ir.Op(op="record", type=RecordType() as kind, args=args):
            return not node_kinds(kind) or (not kind.is_union and all(map(_shows_type, args)))
        case ir.If(then=inner) | ir.Let(body=inner) | ir.Assert(body=inner):
            return _shows_type(inner)
    return True


class Printer:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.data = Data(names)
        self._locals: dict[str, str] = {}

    @contextmanager
    def binding(self, variables: Sequence[ir.Var]) -> Iterator[list[str]]:
        outer = dict(self._locals)
        for var in variables:
            self._locals[var.name] = self.names.globals.unused(var.label, self._locals.values())
        yield [self._locals[var.name] for var in variables]
        self._locals = outer

    def binders(self, variables: Sequence[ir.Var]) -> str:
        """`(i j : T) (k : U)` for variables that are bound, each with a space before it."""
        groups: list[tuple[list[str], str]] = []
        for var in variables:
            kind = self.data.type(var.type).text
            if not groups or groups[-1][1] != kind:
                groups.append(([], kind))
            groups[-1][0].append(self._locals[var.name])
        return "".join(f" ({' '.join(names)} : {kind})" for names, kind in groups)

    def typed(self, expr: ir.Expr) -> Text:
        """For a place where Lean does not know the type."""
        if _shows_type(expr):
            return self.term(expr)
        return Text(beside("(", self.term(expr).text, f" : {self.data.type(expr.type).text})"))

    def definition(self, body: ir.Expr) -> str:
        """The right side of a definition, where Lean turns a proposition into a Bool itself."""
        return (self.proposition(body) if is_proposition(body) else self.term(body)).text

    def proposition(self, expr: ir.Expr) -> Text:
        match expr:
            case ir.Op(op="not", args=(ir.Op(op="in", args=(item, collection)),)):
                return self._relation(self.typed(item), "∉", self.typed(collection))
            case ir.Op(op="not", args=(inner,)):
                return Text(beside("¬", self.proposition(inner).within(APPLICATION)), 40)
            case ir.Op(op="and" | "or" | "implies", args=args):
                symbol, level = {"and": ("∧", 35), "or": ("∨", 30), "implies": ("→", 25)}[expr.op]
                terms = [self.proposition(arg).within(level + 1) for arg in args]
                if expr.op == "implies":
                    return Text(
                        hanging(beside(terms[0], " →"), self.proposition(args[1]).text), OPEN
                    )
                return Text(series(terms, f" {symbol} "), level)
            case ir.Op(op="in", args=(item, collection)):
                return self._relation(self.typed(item), "∈", self.typed(collection))
            case ir.Op(op=name, args=(a, b)) if name in _RELATIONS:
                left = self.term(a) if a.type == INT and _shows_type(b) else self.typed(a)
                right = self.typed(b) if name == "subset" else self.term(b)
                return self._relation(left, _RELATIONS[name], right)
            case ir.Binder(op="all" | "any") if is_plain(expr.source):
                return self._quantifier(expr)
            case ir.StepsTo(action=action, args=args):
                step = apply("step", Text("s"), self.action(action, *map(self.term, args)))
                return self._relation(step, "=", Text("some s'", APPLICATION))
            case ir.Const(value=value):
                return Text(str(value))
        return (
            self._relation(self.term(expr), "=", Text("true"))
            if _is_open(expr)
            else self.term(expr)
        )

    def action(self, action: ir.Action, *args: Text) -> Text:
        return apply(f".{self.names.member('Action', action.name)}", *args)

    def _relation(self, left: Text, symbol: str, right: Text) -> Text:
        return Text(hanging(beside(left.within(51), f" {symbol}"), right.within(51)), 50)

    def _quantifier(self, expr: ir.Binder) -> Text:
        symbol = "∀" if expr.op == "all" else "∃"
        source = None if build.is_nodes(expr.source) else self.typed(expr.source).within(51)
        with self.binding([expr.var]) as (name,):
            bound = f"∈ {source}" if source else f": {self.data.type(expr.var.type).text}"
            body = self.proposition(expr.body).text
        return Text(hanging(beside(f"{symbol} {name} ", bound, ","), body), OPEN)

    def term(self, expr: ir.Expr) -> Text:
        match node := concrete(expr):
            case ir.Const():
                return self.data.constant(node.value, node.type)
            case ir.Var(name=name):
                return Text(self._locals[name])
            case ir.Param(name=name):
                text = f"p.{self.names.parameter(name)}"
                return Text(f"({text} : Int)" if self.names.is_count(name) else text)
            case ir.Field(name=name, after=after):
                return Text(("s'." if after else "s.") + self.names.member("State", name))
            case ir.Call(function=function, args=args):
                given = [*map(Text, state_arguments(function)), *map(self.term, args)]
                return apply(self.names.function(function), *given)
            case ir.Op():
                return self._operation(node)
            case ir.Binder():
                return self._binder(node)
            case ir.StepsTo():
                return self._decided(node)
            case ir.Fold():
                turn = self._function([node.carried, node.var], node.body)
                return self._method(self.typed(node.source), "foldl", turn, self.typed(node.start))
            case ir.Let(var=var, value=value, body=body):
                assigned = self.definition(value)
                with self.binding([var]) as (name,):
                    head = f"let {name} : {self.data.type(var.type).text} :="
                    rest = self.term(body).text
                    # Lean would read a leading minus as a subtraction from the line before.
                    rest = beside("(", rest, ")") if rest.startswith("-") else rest
                    return Text(f"{hanging(head, assigned)}\n{rest}", OPEN)
            case ir.If(condition=condition, then=then, otherwise=otherwise):
                return self.conditional(condition, self.term(then), self.term(otherwise))
            case ir.Require(condition=condition, body=body):
                return self.conditional(condition, self.term(body), Text("none"))
            case ir.Assert(body=body):
                return self.term(body)
            case ir.Commit():
                return self._commit(node)
            case _:
                assert_never(node)

    def _decided(self, expr: ir.Expr) -> Text:
        return apply("decide", self.proposition(expr))

    def conditional(self, condition: ir.Expr, then: Text, otherwise: Text) -> Text:
        head = beside("if ", self.proposition(condition).text, " then")
        if fits(head, then.text, otherwise.text, " else  "):
            return Text(f"{head} {then.text} else {otherwise.text}", OPEN)
        first = beside("  ", then.text)
        return Text(f"{head}\n{first}\n{hanging('else', otherwise.text)}", OPEN)

    def _commit(self, commit: ir.Commit) -> Text:
        fields = [
            hanging(f"{self.names.member('State', name)} :=", self.term(value).text)
            for name, value in commit.updates
        ]
        if not fields:
            return Text("some s", APPLICATION)
        head = "some {" if len(fields) == self.names.variable_count else "some { s with"
        body = ", ".join(fields) if fits(head, *fields) else "\n".join(fields)
        return Text(hanging(head, body) + " }", APPLICATION)

    def _function(self, variables: Sequence[ir.Var], body: ir.Expr, *, test: bool = False) -> Text:
        with self.binding(variables) as names:
            inner = self.definition(body) if test else self.typed(body).text
            head = self.binders(variables) if len(names) > 1 else f" {names[0]}"
            return Text(hanging(f"fun{head} =>", inner), OPEN)

    def _method(self, receiver: Text, name: str, *args: Text) -> Text:
        return apply(beside(receiver.within(ATOM), f".{name}"), *args)

    def _binder(self, expr: ir.Binder) -> Text:
        if is_proposition(expr):
            return self._decided(expr)
        function = self._function([expr.var], expr.body, test=expr.op in ("filter", "all", "any"))
        match expr.op:
            case "tabulate":
                if isinstance(expr.type, TableType):
                    return apply(f"Table.of (n := {self.data.count(expr.type.key).text})", function)
                return apply("Dict.of", self.typed(expr.source), function)
            case "sort":
                return apply("Py.sorted", self.as_list(expr.source), function)
            case "all" | "any":
                return self._method(self.as_list(expr.source), expr.op, function)
            case "sum":
                return self._method(self._method(self.as_list(expr.source), "map", function), "sum")
            case "filter" | "map":
                return self._method(self.typed(expr.source), expr.op, function)
            case "flat_map":
                return self._method(self.typed(expr.source), "flatMap", function)
            case _:
                assert_never(expr.op)

    def as_list(self, collection: ir.Expr) -> Text:
        text = self.typed(collection)
        return self._method(text, "toList") if isinstance(collection.type, SetType) else text

    def _operation(self, expr: ir.Op) -> Text:
        name, args, kind = expr.op, expr.args, expr.type
        match name:
            case "not" | "and" | "or" | "implies" | "in" | "subset":
                return self._decided(expr)
            case "eq" | "ne" | "lt" | "le" | "gt" | "ge":
                return self._decided(expr)
            case "add" | "sub" | "mul" | "union" | "intersection" | "difference" | "concat":
                return self._infix(expr)
            case "div" | "mod":
                # Lean's own operators round as Python's do only for a positive divisor.
                if isinstance(args[1], ir.Const) and args[1].value > 0:
                    return self._infix(expr)
                return apply(f"Int.f{name}", *map(self.term, args))
            case "min" | "max" | "some":
                return apply(name, *map(self.term, args))
            case "neg":
                return Text(beside("-", self.term(args[0]).within(APPLICATION)), 75)
            case "number":
                return Text(beside("(", self._on_first(expr, "val").text, " : Int)"))
            case "nodes":
                node = build.element_type(expr)
                assert isinstance(node, NodeType)
                return apply("List.finRange", self.data.count(node))
            case "range":
                return apply("Py.range", *map(self.term, args))
            case "tuple":
                return Text(enclosed("(", [self.term(arg).text for arg in args], ")"))
            case "item":
                is_last = expr.detail == len(args[0].type.parts()) - 1
                path = ".2" * expr.detail + ("" if is_last else ".1")
                return Text(beside(self.typed(args[0]).within(ATOM), path))
            case "record":
                assert isinstance(kind, RecordType)
                return apply(self.data.constructor(kind, expr.detail), *map(self.term, args))
            case "field":
                return self._on_first(expr, self.names.member(args[0].type, expr.detail))
            case "is_variant":
                test = self.names.member(args[0].type, f"is{expr.detail.__name__}", "test")
                return self._on_first(expr, test)
            case "list":
                return listing(list(map(self.term, args)))
            case "set":
                elements = listing(list(map(self.term, args)))
                return apply("FinSet.of", elements) if args else Text("∅")
            case "to_set":
                return self._applied("FinSet.of", expr)
            case "size":
                is_list = isinstance(args[0].type, ListType)
                return self._applied("Py.len", expr) if is_list else self._on_first(expr, "size")
            case "append":
                front = self.typed(args[0]).within(65)
                return Text(beside(front, " ++ ", listing([self.term(args[1])]).text), 65)
            case "take" | "drop":
                return self._applied(f"Py.{name}", expr)
            case "position":
                return apply("Int.ofNat", self._on_first(expr, "idxOf"))
            case "lookup" | "store":
                return self._indexed(expr)
            case "insert":
                return self._on_first(expr, "add")
            case "unwrap":
                return self._on_first(expr, "get!")
            case "discard" | "powerset" | "least" | "greatest" | "reverse" | "keys" | "without":
                return self._on_first(expr, name)
            case "copy":
                raise AssertionError("the front end removes every copy")
            case _:
                assert_never(name)

    def _infix(self, expr: ir.Op) -> Text:
        symbol, level = _INFIX[expr.op]
        left, right = map(self.term if expr.type == INT else self.typed, expr.args)
        # Lean's set difference does not associate.
        left_level = level + 1 if expr.op == "difference" else level
        head = beside(left.within(left_level), f" {symbol}")
        return Text(hanging(head, right.within(level + 1)), level)

    def _indexed(self, expr: ir.Op) -> Text:
        container, method = expr.args[0], "get" if expr.op == "lookup" else "set"
        if isinstance(container.type, ListType):
            return self._applied(f"Py.{method}", expr)
        if method == "get" and isinstance(container.type, TableType) and build.is_atom(container):
            return apply(self.typed(container).text, self.term(expr.args[1]))
        return self._on_first(expr, method)

    def _applied(self, function: str, expr: ir.Op) -> Text:
        return apply(function, self.typed(expr.args[0]), *map(self.term, expr.args[1:]))

    def _on_first(self, expr: ir.Op, method: str) -> Text:
        return self._method(self.typed(expr.args[0]), method, *map(self.term, expr.args[1:]))


def _is_open(expr: ir.Expr) -> bool:
    """Whether Lean, expecting a proposition, would push that type inside the term."""
    if isinstance(expr, ir.Op):
        return expr.op in ("lookup", "unwrap")
    return isinstance(expr, ir.If | ir.Let | ir.Assert | ir.Fold)
