"""IR expressions as Lean terms. A condition is written as a proposition, which Lean decides."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from translator import ir
from translator.ir import build
from translator.ir.datatypes import (
    BOOL,
    INT,
    STR,
    DictType,
    EnumType,
    ListType,
    NodeType,
    RecordType,
    SetType,
    TableType,
    node_kinds,
)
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
_METHODS = {
    "insert": "add",
    "discard": "discard",
    "powerset": "powerset",
    "least": "least",
    "greatest": "greatest",
    "reverse": "reverse",
    "keys": "keys",
    "without": "without",
    "unwrap": "get!",
}
_PLAIN = (
    *("nodes", "range", "lookup", "field", "item", "keys", "unwrap", "number", "size"),
    *("union", "intersection", "difference"),
)
_LOGIC = ("not", "and", "or", "implies", "in", "all", "any", *_RELATIONS)


def state_arguments(function: ir.Function) -> list[str]:
    """What a function takes before its own arguments. A state implies the parameters."""
    parts = list(walk(function.body))
    if any(isinstance(it, ir.StepsTo) or getattr(it, "after", False) for it in parts):
        return ["s", "s'"]
    return ["s"] if reads(call_of(function)) else ["p"]


def is_plain(source: ir.Expr) -> bool:
    """Whether it can stand in `∀ x ∈ source`.

    Lean puts off parts of other terms, such as the numeral in `-1`, as if they could depend on
    `x`, and meanwhile fails to decide the whole.
    """
    return all(
        isinstance(it, ir.Var | ir.Field | ir.Param | ir.Call)
        or (isinstance(it, ir.Op) and it.op in _PLAIN)
        or (isinstance(it, ir.Const) and it.type == INT and it.value >= 0)
        for it in walk(source)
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
        if is_proposition(expr):
            return apply("decide", self.proposition(expr))
        match expr:
            case ir.Const():
                return self.data.constant(expr.value, expr.type)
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
                return self._operation(expr)
            case ir.Binder():
                return self._binder(expr)
            case ir.Fold():
                source, start = self.typed(expr.source), self.typed(expr.start)
                return self._method(
                    source, "foldl", self._function([expr.carried, expr.var], expr.body), start
                )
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
        assert isinstance(expr, ir.Commit)
        return self._commit(expr)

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
        source = self.typed(expr.source)
        function = self._function([expr.var], expr.body, test=expr.op in ("filter", "all", "any"))
        as_list = self.as_list(expr.source)
        match expr.op:
            case "tabulate" if isinstance(expr.type, TableType):
                return apply(f"Table.of (n := {self.data.count(expr.type.key).text})", function)
            case "tabulate":
                return apply("Dict.of", source, function)
            case "sort":
                return apply("Py.sorted", as_list, function)
            case "all" | "any":
                return self._method(as_list, expr.op, function)
            case "sum":
                return self._method(self._method(as_list, "map", function), "sum")
        return self._method(source, "flatMap" if expr.op == "flat_map" else expr.op, function)

    def as_list(self, collection: ir.Expr) -> Text:
        text = self.typed(collection)
        return self._method(text, "toList") if isinstance(collection.type, SetType) else text

    def _operation(self, expr: ir.Op) -> Text:
        name, args, kind = expr.op, expr.args, expr.type
        if name in ("div", "mod") and not (isinstance(args[1], ir.Const) and args[1].value > 0):
            return apply(f"Int.f{name}", *map(self.term, args))
        if name in _INFIX:
            symbol, level = _INFIX[name]
            left, right = map(self.term if kind == INT else self.typed, args)
            # Lean's set difference does not associate.
            head = beside(left.within(level + (name == "difference")), f" {symbol}")
            return Text(hanging(head, right.within(level + 1)), level)
        match name:
            case "min" | "max" | "some":
                return apply(name, *map(self.term, args))
            case "neg":
                return Text(beside("-", self.term(args[0]).within(APPLICATION)), 75)
            case "nodes":
                node = build.element_type(expr)
                assert isinstance(node, NodeType)
                return apply("List.finRange", self.data.count(node))
            case "range":
                return apply("Py.range", *map(self.term, args))
            case "tuple":
                return Text(enclosed("(", [self.term(arg).text for arg in args], ")"))
            case "record":
                assert isinstance(kind, RecordType)
                return apply(self.data.constructor(kind, expr.detail), *map(self.term, args))
            case "list":
                return listing(list(map(self.term, args)))
            case "set":
                return (
                    apply("FinSet.of", listing(list(map(self.term, args)))) if args else Text("∅")
                )
        return self._on_first(expr, self.typed(args[0]), [self.term(arg) for arg in args[1:]])

    def _on_first(self, expr: ir.Op, first: Text, rest: list[Text]) -> Text:
        kind = expr.args[0].type
        match expr.op:
            case "number":
                return Text(beside("(", self._method(first, "val").text, " : Int)"))
            case "item":
                is_last = expr.detail == len(kind.parts()) - 1
                return Text(beside(first.within(ATOM), ".2" * expr.detail, "" if is_last else ".1"))
            case "field":
                return self._method(first, self.names.member(kind, expr.detail))
            case "is_variant":
                return self._method(
                    first, self.names.member(kind, f"is{expr.detail.__name__}", "test")
                )
            case "size":
                return (
                    apply("Py.len", first)
                    if isinstance(kind, ListType)
                    else self._method(first, "size")
                )
            case "to_set":
                return apply("FinSet.of", first)
            case "append":
                return Text(beside(first.within(65), " ++ ", listing(rest).text), 65)
            case "take" | "drop":
                return apply(f"Py.{expr.op}", first, *rest)
            case "position":
                return apply("Int.ofNat", self._method(first, "idxOf", *rest))
            case "lookup" | "store":
                action = "get" if expr.op == "lookup" else "set"
                if isinstance(kind, ListType):
                    return apply(f"Py.{action}", first, *rest)
                if (
                    action == "get"
                    and not isinstance(kind, DictType)
                    and build.is_atom(expr.args[0])
                ):
                    return apply(first.text, *rest)
                return self._method(first, action, *rest)
        return self._method(first, _METHODS[expr.op], *rest)


def _is_open(expr: ir.Expr) -> bool:
    """Whether Lean, expecting a proposition, would push that type inside the term."""
    return isinstance(expr, ir.If | ir.Let | ir.Assert | ir.Fold) or getattr(expr, "op", "") in (
        "lookup",
        "unwrap",
    )
