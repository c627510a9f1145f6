"""IR expressions as TLA+."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import assert_never

from translator import ir
from translator.ir import build
from translator.ir.datatypes import DictType, ListType, NodeType, RecordType, SetType, TableType
from translator.ir.dispatch import concrete
from translator.ir.traversal import can_fault, children
from translator.text.layout import ATOM, Text, beside, enclosed, fits, hanging
from translator.tla import idioms
from translator.tla.costs import Costs
from translator.tla.data import OPEN, constant, record, sequence, string
from translator.tla.names import Names

LOGIC, RELATION, OPERATION, SUM, PRODUCT = 10, 20, 30, 40, 50

_RELATIONS = {
    "eq": "=",
    "ne": "#",
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
    "subset": "\\subseteq",
}
_ARITHMETIC = {"add": ("+", SUM), "sub": ("-", SUM), "mul": ("*", PRODUCT)}
_OPERATIONS = {"union": "\\cup", "intersection": "\\cap", "difference": "\\", "concat": "\\o"}


def call(name: str, *args: str) -> Text:
    return Text(enclosed(f"{name}(", args, ")") if args else name)


def infix(left: Text, symbol: str, right: Text, binding: int) -> Text:
    head = beside(left.within(binding + 1), f" {symbol}")
    return Text(hanging(head, right.within(binding + 1), indent=4), binding)


def bullets(symbol: str, terms: Sequence[Text]) -> Text:
    if len(terms) == 1:
        return terms[0]
    return Text("\n".join(beside(f"{symbol} ", term.text) for term in terms), OPEN)


def junction(symbol: str, terms: Sequence[Text]) -> Text:
    flat = f" {symbol} ".join(term.within(LOGIC + 1) for term in terms)
    return Text(flat, LOGIC) if len(terms) > 1 and fits(flat, " " * 12) else bullets(symbol, terms)


def negation(condition: Text) -> Text:
    return Text(beside("~", condition.within(ATOM)), RELATION)


def conditional(condition: Text, then: Text, otherwise: Text) -> Text:
    parts = [
        beside("IF ", condition.text),
        beside("THEN ", then.text),
        beside("ELSE ", otherwise.text),
    ]
    return Text((" " if fits(*parts) else "\n").join(parts), OPEN)


class Printer:
    def __init__(self, names: Names, *, eager: bool = False) -> None:
        self.names = names
        self._locals: dict[str, str] = {}
        self._least: dict[str, int] = {}
        self._replaced: ir.Expr | None = None
        self.costs = Costs(eager=eager)

    @contextmanager
    def binding(
        self, variables: Sequence[ir.Var], choices: Sequence[ir.Choice] = ()
    ) -> Iterator[list[str]]:
        """`choices` say where some of them come from."""
        outer = dict(self._locals), dict(self._least)
        for var in variables:
            self._least.pop(var.name, None)
            name = self.names.local(var.label, list(self._locals.values()))
            # A name that this one hides stays taken.
            self._locals[f"{var.name} {name}"] = self._locals[var.name] = name
        for choice in choices:
            if (least := idioms.least_of(choice.source)) is not None:
                self._least[choice.vars[0].name] = least
        yield [self._locals[var.name] for var in variables]
        self._locals, self._least = outer

    def text(self, expr: ir.Expr) -> str:
        return self.expression(expr).text

    def quantified(self, symbol: str, choices: Sequence[ir.Choice], body: Text) -> Text:
        """Over a declaration's arguments, which must be bound."""
        bounds: list[str] = []
        for choice in reversed(choices):
            source = self.as_set(choice.source).within(OPERATION)
            bounds.insert(0, beside(f"{self.text(build.pack(choice.vars))} \\in ", source))
            # All nodes of a kind depend on nothing, so they can join the quantifier before them.
            if choice is choices[0] or not build.is_nodes(choice.source):
                head = beside(f"{symbol} ", bounds[0], *(f", {it}" for it in bounds[1:]), " :")
                body, bounds = Text(hanging(head, body.text, indent=4), OPEN), []
        return body

    def guarded_step(self, action: ir.Action, *args: str) -> Text:
        """The action together with the domains of its arguments."""
        suffix = "" if build.in_domain(action.choices) == build.TRUE else "Step"
        return call(self.names.operator(action.name, suffix), *args)

    def expression(self, expr: ir.Expr) -> Text:
        if self._replaced is not None and expr == self._replaced:
            return Text("@")
        match expr := concrete(expr):
            case ir.Const():
                return constant(expr.value, expr.type, self.names)
            case ir.Var(name=name):
                return Text(self._locals[name])
            case ir.Param(name=name):
                return Text(self.names.member(name))
            case ir.Field(name=name, after=after):
                return Text(self.names.member(name) + ("'" if after else ""))
            case ir.Call() | ir.StepsTo() if named := self.costs.with_argument_named(expr):
                return self.expression(named)
            case ir.Call(function=function, args=args):
                return call(self.names.function(function), *map(self.text, args))
            case ir.StepsTo(action=action, args=args):
                return self.guarded_step(action, *map(self.text, args))
            case ir.Op():
                return self._idiom(expr) or self._operation(expr)
            case ir.Binder() | ir.Fold() if named := self.costs.with_list_named(expr):
                return self.expression(named)
            case ir.Binder():
                return self._binder(expr)
            case ir.Fold(var=var, carried=carried):
                step = self._lambda([carried, var], expr.body)
                return call("Fold", self.text(expr.source), self.text(expr.start), step)
            case ir.Let(_, var, value, body) if self.costs.is_computed_once(var, value, body):
                return call("With", self.text(value), self._lambda([var], body))
            case ir.Let(body=body):
                with self.let(expr) as head:
                    return self.within_let(head, self.expression(body))
            case ir.If(condition=condition, then=then, otherwise=otherwise):
                return conditional(*map(self.expression, (condition, then, otherwise)))
            case ir.Assert(condition=condition, body=body):
                return self.asserted(condition, self.expression(body))
            case ir.Require() | ir.Commit():
                raise AssertionError("a step is not a value; `steps` writes it")
        assert_never(expr)

    @contextmanager
    def let(self, let: ir.Let) -> Iterator[str]:
        """Yields the head of the LET, or nothing if the value is better written out at each use."""
        value = self.text(let.value)
        with self.binding([let.var]) as (name,), self.costs.deferring(let):
            if _is_named_after_its_variable(let) and "@" not in value:
                self._locals[let.var.name] = value
                yield ""
            else:
                yield hanging(f"LET {name} ==", value, indent=8)

    def within_let(self, head: str, body: Text) -> Text:
        if not head:
            return body
        if body.text.startswith("LET ") and body.binding == OPEN:
            return Text(f"{head}\n    {body.text.removeprefix('LET ')}", OPEN)
        return Text(f"{head}\n{beside('IN ', body.text)}", OPEN)

    def asserted(self, condition: ir.Expr, body: Text) -> Text:
        """Unlike Assert, a CASE with no match makes every TLC print the trace."""
        head = beside("CASE ", self.expression(condition).within(RELATION), " ->")
        return Text(beside("(", hanging(head, body.text, indent=4), ")"))

    def as_set(self, collection: ir.Expr) -> Text:
        match collection:
            case ir.Op(op="nodes", type=ListType(NodeType() as kind)):
                return Text(self.names.kind(kind))
            case ir.Op(op="range", args=(start, stop)):
                ends = (self.expression(it).within(ATOM) for it in (start, idioms.plus(stop, -1)))
                return Text(beside(next(ends), "..", next(ends)), OPERATION)
            case ir.Assert(_, condition, lists) if rows := idioms.all_rows(lists):
                length, items = self.expression(rows[0]).within(ATOM), self.as_set(rows[1]).text
                return self.asserted(condition, Text(beside("[1..", length, " -> ", items, "]")))
            case ir.Op(op="list") | ir.Expr(type=SetType()):
                return self.expression(build.to_set(collection))
        return call("Range", self.text(collection))

    def _as_sequence(self, collection: ir.Expr) -> str:
        text = self.text(collection)
        return call("InAnyOrder", text).text if isinstance(collection.type, SetType) else text

    def _lambda(self, variables: Sequence[ir.Var], body: ir.Expr) -> str:
        replaced, self._replaced = self._replaced, None
        with self.binding(variables) as names:
            text = hanging(f"LAMBDA {', '.join(names)} :", self.text(body), indent=4)
        self._replaced = replaced
        return text

    def _binder(self, expr: ir.Binder) -> Text:
        is_list = isinstance(expr.source.type, ListType)
        match expr.op:
            case "all" | "any":
                return self._quantifier(expr)
            case "sum":
                return call("Sum", self._over_sequence("Map", expr).text)
            case "sort":
                return self._over_sequence("SortBy", expr)
            case "filter" if is_list:
                return self._over_sequence("SelectSeq", expr)
            case "filter":
                bound, body = self._over_set(expr)
                subset = beside("{", hanging(beside(bound, " :"), body.text, indent=4), "}")
                return call("TLCEval", subset) if self.costs.is_forced(expr.body) else Text(subset)
            case "map" if expr.body == expr.var:
                return self.expression(expr.source)
            case "map":
                return self._over_sequence("Map", expr) if is_list else self._image(expr)
            case "flat_map" if is_list:
                return call("Flatten", self._over_sequence("Map", expr).text)
            case "flat_map":
                return Text(beside("UNION ", self._image(expr).text), OPEN)
            case "tabulate":
                bound, body = self._over_set(expr)
                function = beside("[", hanging(beside(bound, " |->"), body.text, indent=4), "]")
                return call("TLCEval", function)
        assert_never(expr.op)

    def _quantifier(self, expr: ir.Binder) -> Text:
        is_counted = isinstance(expr.source, ir.Op) and expr.source.op in ("nodes", "range")
        if isinstance(expr.source.type, ListType):
            if not is_counted and can_fault(expr.body):
                return self.expression(_by_position(expr))
        elif self.costs.is_forced(expr.body):
            # A set has no order, so an exception at any of its elements counts.
            value, symbol = ("FALSE", "\\notin") if expr.op == "all" else ("TRUE", "\\in")
            return infix(Text(value), symbol, self._image(expr), RELATION)
        bound, body = self._over_set(expr)
        head = beside("\\A " if expr.op == "all" else "\\E ", bound, " :")
        return Text(hanging(head, body.text, indent=4), OPEN)

    def _over_sequence(self, operator: str, expr: ir.Binder) -> Text:
        return call(operator, self._as_sequence(expr.source), self._lambda([expr.var], expr.body))

    def _over_set(self, expr: ir.Binder) -> tuple[str, Text]:
        """The text that binds the variable, and the body."""
        source = self.as_set(expr.source).within(OPERATION)
        with self.binding([expr.var], [ir.Choice((expr.var,), expr.source)]) as (name,):
            return beside(f"{name} \\in ", source), self.expression(expr.body)

    def _image(self, expr: ir.Binder) -> Text:
        bound, body = self._over_set(expr)
        return Text(beside("{", hanging(beside(body.within(OPERATION), " :"), bound, 4), "}"))

    def _idiom(self, expr: ir.Op) -> Text | None:
        """What TLA+ says more plainly than `_operation` would."""
        match expr.op, expr.args:
            case "not", (ir.Op(op="in", args=(item, collection)),):
                return infix(self.expression(item), "\\notin", self.as_set(collection), RELATION)
            case "div" | "mod", (dividend, ir.Const(value=int(divisor))) if divisor > 0:
                symbol = "\\div" if expr.op == "div" else "%"
                left = self.expression(dividend).within(ATOM)
                return Text(beside(left, f" {symbol} {divisor}"), OPERATION)
            case "lookup", (ir.Op(op="nodes") as nodes, ir.Const(value=int(k)) as node) if k >= 0:
                return self.asserted(build.test("in", node, nodes), Text(str(k)))
            case "lookup", (ir.Expr(type=ListType()) as items, ir.Const(value=0 | -1 as index)):
                return call("Last" if index else "Head", self.text(items))
            case "lookup", (ir.Expr(type=ListType()) as items, index) if idioms.is_never_negative(
                index, self._least
            ):
                position = self.text(idioms.plus(index, 1))
                return Text(beside(self.expression(items).within(ATOM), "[", position, "]"))
        return None

    def _operation(self, expr: ir.Op) -> Text:
        args = expr.args

        def part(position: int) -> Text:
            return self.expression(args[position])

        def applied(operator: str) -> Text:
            return call(operator, *map(self.text, args))

        match expr.op:
            case "not":
                return negation(part(0))
            case "and" | "or":
                return junction("/\\" if expr.op == "and" else "\\/", [*map(self.expression, args)])
            case "implies":
                head, then = beside(part(0).within(LOGIC), " =>"), part(1)
                is_quantifier = isinstance(args[1], ir.Binder)
                conclusion = then.text if is_quantifier else then.within(LOGIC)
                return Text(hanging(head, conclusion, indent=4), OPEN)
            case "eq" | "ne" | "lt" | "le" | "gt" | "ge" | "subset":
                return infix(part(0), _RELATIONS[expr.op], part(1), RELATION)
            case "in":
                return infix(part(0), "\\in", self.as_set(args[1]), RELATION)
            case "add" | "sub" | "mul":
                symbol, binding = _ARITHMETIC[expr.op]
                # TLA+ binds - more tightly than +, which here would not change the value.
                head = beside(part(0).within(binding), f" {symbol}")
                return Text(hanging(head, part(1).within(binding + 1), indent=4), binding)
            case "div" | "mod":
                return applied(f"Floor{expr.op.title()}")
            case "min" | "max" | "least" | "greatest":
                return applied(expr.op.title())
            case "drop":
                return self._drop(*args)
            case "reverse" | "append" | "take" | "position" | "without":
                return applied(expr.op.title())
            case "union" | "intersection" | "difference" | "concat":
                return infix(part(0), _OPERATIONS[expr.op], part(1), OPERATION)
            case "number" | "some" | "unwrap" | "copy":
                return part(0)
            case "neg" | "keys" | "powerset":
                prefix = {"neg": "-", "keys": "DOMAIN ", "powerset": "SUBSET "}[expr.op]
                return Text(beside(prefix, part(0).within(ATOM)), OPEN)
            case "nodes":
                return call("Interval", "0", self.text(build.size(expr)))
            case "range":
                return applied("Interval")
            case "tuple" | "list":
                return sequence([*map(self.text, args)])
            case "set":
                # {x \in S} would begin a filter.
                members = [self.expression(it).within(OPERATION) for it in args]
                return Text(enclosed("{", members, "}"))
            case "to_set":
                return self.as_set(args[0])
            case "insert" | "discard":
                whole, single = part(0), Text(beside("{", part(1).within(OPERATION), "}"))
                return infix(whole, "\\cup" if expr.op == "insert" else "\\", single, OPERATION)
            case "size":
                return applied("Cardinality" if isinstance(args[0].type, SetType) else "Len")
            case "record":
                assert isinstance(expr.type, RecordType)
                return record(expr.type, expr.detail, [*map(self.text, args)], self.names)
            case "field":
                return Text(beside(part(0).within(ATOM), f".{self.names.field(expr.detail)}"))
            case "is_variant":
                assert isinstance(args[0].type, RecordType)
                tag = Text(beside(part(0).within(ATOM), f".{self.names.tag(args[0].type)}"))
                return infix(tag, "=", Text(string(expr.detail.__name__)), RELATION)
            case "item":
                return Text(beside(part(0).within(ATOM), f"[{expr.detail + 1}]"))
            case "lookup" if isinstance(args[0].type, ListType):
                return applied("At" if all(map(self.costs.is_slight, args)) else "AtOnce")
            case "lookup":
                return Text(beside(part(0).within(ATOM), "[", part(1).text, "]"))
            case "store":
                return self._store(*args)
        assert_never(expr.op)

    def _drop(self, items: ir.Expr, count: ir.Expr) -> Text:
        """TLC takes a tenth longer over a model of queues if each `pop(0)` goes through `Drop`."""
        whole = self.text(items)
        if count == build.integer(1) and (items == self._replaced or self.costs.is_slight(items)):
            return call("SubSeq", whole, "2", call("Len", whole).text)
        return call("Drop", whole, self.text(count))

    def _store(self, container: ir.Expr, key: ir.Expr, value: ir.Expr) -> Text:
        outer, self._replaced = self._replaced, None
        whole, index = self.expression(container), self.expression(key)
        if isinstance(container.type, ListType):
            is_slight = self.costs.is_slight(container) and self.costs.is_slight(key)
            result = call(
                "Put" if is_slight else "PutOnce", whole.text, index.text, self.text(value)
            )
        elif isinstance(container.type, DictType):
            entry = beside(
                "(", index.within(ATOM), " :> ", self.expression(value).within(ATOM), ")"
            )
            result = Text(beside("(", hanging(beside(entry, " @@"), whole.within(ATOM)), ")"))
        else:
            path = beside("![", index.text, "]")
            place = build.op(value.type, "lookup", container, key)
            while _stores_into(place, value):
                _, key, value = children(value)
                path = beside(path, "[", self.text(key), "]")
                place = build.op(value.type, "lookup", place, key)
            self._replaced = place
            head = beside("[", whole.within(ATOM), " EXCEPT ", path, " =")
            result = Text(hanging(head, self.text(value), indent=4) + "]")
        self._replaced = outer
        return result


def _stores_into(table: ir.Expr, value: ir.Expr) -> bool:
    match value:
        case ir.Op(TableType(), "store", (container, _, _)):
            return container == table
    return False


def _is_named_after_its_variable(let: ir.Let) -> bool:
    """As in `mode = self.mode[i]`, where a LET would need another name."""
    match let.value:
        case ir.Op(op="lookup", args=(ir.Field(name=name, type=TableType()), ir.Var())):
            return name == let.var.label
    return False


def _by_position(expr: ir.Binder) -> ir.Expr:
    """The quantifier over the list's indexes, so that it stops where Python stops."""
    if not isinstance(expr.source, ir.Var | ir.Field | ir.Param):
        items = ir.Var(expr.source.type, f"items#of {expr.var.name}")
        return ir.Let(expr.type, items, expr.source, _by_position(replace(expr, source=items)))
    zero = build.integer(0)
    index = ir.Var(zero.type, "k#position")
    indexes = build.op(ListType(zero.type), "range", zero, build.size(expr.source))
    element = build.op(expr.var.type, "lookup", expr.source, index)
    return ir.Binder(
        expr.type, expr.op, index, indexes, ir.Let(expr.type, expr.var, element, expr.body)
    )
