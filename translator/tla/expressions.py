"""IR expressions as TLA+."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from translator import ir
from translator.ir import build
from translator.ir.datatypes import DictType, ListType, NodeType, RecordType, SetType, TableType
from translator.ir.traversal import can_fault
from translator.text.layout import ATOM, Text, beside, enclosed, fits, hanging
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
_CALLS = {
    "min": "Min",
    "max": "Max",
    "div": "FloorDiv",
    "mod": "FloorMod",
    "range": "Interval",
    "least": "Least",
    "greatest": "Greatest",
    "reverse": "Reverse",
    "append": "Append",
    "take": "Take",
    "drop": "Drop",
    "position": "Position",
    "without": "Without",
}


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
    def __init__(self, names: Names) -> None:
        self.names = names
        self._locals: dict[str, str] = {}
        self._replaced: ir.Expr | None = None
        self.costs = Costs()

    @contextmanager
    def binding(self, variables: Sequence[ir.Var]) -> Iterator[list[str]]:
        outer = dict(self._locals)
        for var in variables:
            name = self.names.local(var.label, list(self._locals.values()))
            # A name that this one hides stays taken.
            self._locals[f"{var.name} {name}"] = self._locals[var.name] = name
        yield [self._locals[var.name] for var in variables]
        self._locals = outer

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
        has_domain = build.in_domain(action.choices) != build.TRUE
        return call(self.names.operator(action.name, "Step" * has_domain), *args)

    def expression(self, expr: ir.Expr) -> Text:
        if self._replaced is not None and expr == self._replaced:
            return Text("@")
        match expr:
            case ir.Const():
                return constant(expr.value, expr.type, self.names)
            case ir.Var(name=name):
                return Text(self._locals[name])
            case ir.Param(name=name):
                return Text(self.names.member(name))
            case ir.Field(name=name, after=after):
                return Text(self.names.member(name) + "'" * after)
            case ir.Call() if named := self.costs.with_costly_argument_named(expr):
                return self.expression(named)
            case ir.Call(function=function, args=args):
                return call(self.names.function(function), *map(self.text, args))
            case ir.StepsTo(action=action, args=args):
                return self.guarded_step(action, *map(self.text, args))
            case ir.Op():
                return self._logic(expr) or self._operation(expr)
            case ir.Binder():
                return self._binder(expr)
            case ir.Fold(var=var, carried=carried):
                step = self._lambda([carried, var], expr.body)
                return call("Fold", self.text(expr.source), self.text(expr.start), step)
            case ir.Let(var=var, value=value, body=body) if self.costs.is_high(value):
                return call("With", self.text(value), self._lambda([var], body))
            case ir.Let(body=body):
                with self.let(expr) as head:
                    return self.within_let(head, self.expression(body))
            case ir.If(condition=condition, then=then, otherwise=otherwise):
                return conditional(*map(self.expression, (condition, then, otherwise)))
        assert isinstance(expr, ir.Assert)
        return self.asserted(expr.condition, self.expression(expr.body))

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
                last: ir.Expr = build.op(stop.type, "sub", stop, build.integer(1))
                last = build.integer(stop.value - 1) if isinstance(stop, ir.Const) else last
                ends = (self.expression(it).within(ATOM) for it in (start, last))
                return Text(beside(next(ends), "..", next(ends)), OPERATION)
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
        if expr.op in ("sum", "sort") or (is_list and expr.op in ("filter", "map", "flat_map")):
            name = {"filter": "SelectSeq", "sort": "SortBy"}.get(expr.op, "Map")
            result = call(name, self._as_sequence(expr.source), self._lambda([expr.var], expr.body))
            outer = {"sum": "Sum", "flat_map": "Flatten"}.get(expr.op)
            return call(outer, result.text) if outer else result
        counted = getattr(expr.source, "op", "") in ("nodes", "range")
        if is_list and not counted and can_fault(expr.body):
            return self._binder(_by_position(expr))
        source = self.as_set(expr.source).within(OPERATION)
        with self.binding([expr.var]) as (name,):
            bound, body = beside(f"{name} \\in ", source), self.expression(expr.body)
        match expr.op:
            case "all" | "any":
                head = beside("\\A " if expr.op == "all" else "\\E ", bound, " :")
                return Text(hanging(head, body.text, indent=4), OPEN)
            case "filter":
                return Text(beside("{", hanging(beside(bound, " :"), body.text, indent=4), "}"))
            case "tabulate":
                function = beside("[", hanging(beside(bound, " |->"), body.text, indent=4), "]")
                return call("TLCEval", function)
        image = beside("{", hanging(beside(body.within(OPERATION), " :"), bound, indent=4), "}")
        return Text(image) if expr.op == "map" else Text(beside("UNION ", image), OPEN)

    def _logic(self, expr: ir.Op) -> Text | None:
        args = expr.args
        match expr.op, args:
            case "not", (ir.Op(op="in", args=(item, collection)),):
                return infix(self.expression(item), "\\notin", self.as_set(collection), RELATION)
            case "not", _:
                return negation(self.expression(args[0]))
            case "and" | "or", _:
                return junction("/\\" if expr.op == "and" else "\\/", [*map(self.expression, args)])
            case "implies", (premise, conclusion):
                head = beside(self.expression(premise).within(LOGIC), " =>")
                then = self.expression(conclusion)
                is_quantifier = isinstance(conclusion, ir.Binder)
                return Text(
                    hanging(head, then.text if is_quantifier else then.within(LOGIC), 4), OPEN
                )
            case "in", (item, collection):
                return infix(self.expression(item), "\\in", self.as_set(collection), RELATION)
            case "is_variant", (ir.Expr(type=RecordType() as kind) as value,):
                tag = Text(beside(self.expression(value).within(ATOM), f".{self.names.tag(kind)}"))
                return infix(tag, "=", Text(string(expr.detail.__name__)), RELATION)
            case name, (a, b) if name in _RELATIONS:
                return infix(self.expression(a), _RELATIONS[name], self.expression(b), RELATION)
        return None

    def _operation(self, expr: ir.Op) -> Text:
        name, args, kind = expr.op, expr.args, expr.type
        match name, args:
            case "store", _:
                return self._store(*args)
            case "to_set", (items,):
                return self.as_set(items)
            case "lookup", (ir.Op(op="nodes") as nodes, ir.Const(value=int(k))) if k >= 0:
                return self.asserted(build.test("in", args[1], nodes), Text(str(k)))
        parts = [self.expression(arg) for arg in args]
        texts = [part.text for part in parts]
        if name in _ARITHMETIC:
            symbol, binding = _ARITHMETIC[name]
            # TLA+ binds - more tightly than +, which here would not change the value.
            head = beside(parts[0].within(binding), f" {symbol}")
            return Text(hanging(head, parts[1].within(binding + 1), indent=4), binding)
        if name in ("div", "mod") and isinstance(args[1], ir.Const) and args[1].value > 0:
            symbol = "\\div" if name == "div" else "%"
            return Text(beside(parts[0].within(ATOM), f" {symbol} {texts[1]}"), OPERATION)
        if name in _OPERATIONS:
            return infix(parts[0], _OPERATIONS[name], parts[1], OPERATION)
        if name in _CALLS:
            return call(_CALLS[name], *texts)
        match name:
            case "number" | "some" | "unwrap":
                return parts[0]
            case "neg" | "keys" | "powerset":
                prefix = {"neg": "-", "keys": "DOMAIN ", "powerset": "SUBSET "}[name]
                return Text(beside(prefix, parts[0].within(ATOM)), OPEN)
            case "nodes":
                return call("Interval", "0", self.text(build.size(expr)))
            case "tuple" | "list":
                return sequence(texts)
            case "set":
                # {x \in S} would begin a filter.
                return Text(enclosed("{", [part.within(OPERATION) for part in parts], "}"))
            case "insert" | "discard":
                single = Text(beside("{", parts[1].within(OPERATION), "}"))
                return infix(parts[0], "\\cup" if name == "insert" else "\\", single, OPERATION)
            case "size":
                return call("Cardinality" if isinstance(args[0].type, SetType) else "Len", *texts)
            case "record":
                assert isinstance(kind, RecordType)
                return record(kind, expr.detail, texts, self.names)
            case "field":
                return Text(beside(parts[0].within(ATOM), f".{self.names.field(expr.detail)}"))
            case "item":
                return Text(beside(parts[0].within(ATOM), f"[{expr.detail + 1}]"))
        assert name == "lookup", name
        if not isinstance(args[0].type, ListType):
            return Text(beside(parts[0].within(ATOM), "[", texts[1], "]"))
        end = {0: "Head", -1: "Last"}.get(args[1].value) if isinstance(args[1], ir.Const) else None
        return call(end, texts[0]) if end else call("At", *texts)

    def _store(self, container: ir.Expr, key: ir.Expr, value: ir.Expr) -> Text:
        outer, self._replaced = self._replaced, None
        whole, index = self.expression(container), self.expression(key)
        if isinstance(container.type, ListType):
            result = call("Put", whole.text, index.text, self.text(value))
        elif isinstance(container.type, DictType):
            entry = beside(
                "(", index.within(ATOM), " :> ", self.expression(value).within(ATOM), ")"
            )
            result = Text(beside("(", hanging(beside(entry, " @@"), whole.within(ATOM)), ")"))
        else:
            self._replaced = build.op(value.type, "lookup", container, key)
            head = beside("[", whole.within(ATOM), " EXCEPT ![", index.text, "] =")
            result = Text(hanging(head, self.text(value), indent=4) + "]")
        self._replaced = outer
        return result


def _is_named_after_its_variable(let: ir.Let) -> bool:
    """As in `mode = self.mode[i]`, where a LET would need another name."""
    match let.value:
        case ir.Op(op="lookup", args=(ir.Field(name=name, type=TableType()), ir.Var())):
            return name == let.var.label
    return False


def _by_position(expr: ir.Binder) -> ir.Binder:
    """The quantifier over the list's indexes, so that it stops where Python stops."""
    zero = build.integer(0)
    index = ir.Var(zero.type, "k#position")
    indexes = build.op(ListType(zero.type), "range", zero, build.size(expr.source))
    element = build.op(expr.var.type, "lookup", expr.source, index)
    return ir.Binder(
        expr.type, expr.op, index, indexes, ir.Let(expr.type, expr.var, element, expr.body)
    )
