"""Writes the IR as Python over frozen values. The code raises wherever the IR faults.

Only the names of dataclass fields come from the spec; every other value is passed in by name.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain, combinations, count
from typing import Any, assert_never

from translator import ir
from translator.ir import build
from translator.ir.datatypes import DictType, ListType, NodeType, RecordType, SetType, TableType
from translator.ir.dispatch import concrete
from translator.ir.values import Value
from xval.conform.steps import history
from xval.conform.steps.history import flattener, hides_long, may_be_long
from xval.conform.steps.searches import fused, search_in
from xval.conform.steps.versions import LongSet

# fmt: off
_SYMBOLS = {
    "eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">=",
    "add": "+", "sub": "-", "mul": "*", "div": "//", "mod": "%",
    "union": "|", "intersection": "&", "difference": "-", "subset": "<=",
}
# fmt: on


def _subsets(items: Iterable[Value]) -> Iterator[frozenset[Value]]:
    pool = list(items)
    return map(frozenset, chain.from_iterable(combinations(pool, k) for k in range(len(pool) + 1)))


def tuple_of(items: Iterable[str]) -> str:
    return f"({''.join(f'{item}, ' for item in items)})"


class Module:
    """The functions and constants of one instance of a spec."""

    def __init__(self, spec: ir.Spec, instance: ir.Instance) -> None:
        self.parameters = dict(instance.values)
        self.positions = {variable.name: k for k, variable in enumerate(spec.variables)}
        self._scope: dict[str, Any] = {}
        self._numbers = count()
        self._helpers: dict[ir.Function, str] = {}

    def fresh(self) -> str:
        return f"x{next(self._numbers)}"

    def constant(self, value: object) -> str:
        name = self.fresh()
        self._scope[name] = value
        return name

    def define(self, arguments: Sequence[str], writer: "Writer") -> Callable[..., Any]:
        name = self.fresh()
        exec("\n ".join([f"def {name}({', '.join(arguments)}):", *writer.lines]), self._scope)
        function: Callable[..., Any] = self._scope[name]
        return function

    def function(self, args: Sequence[ir.Var], body: ir.Expr) -> Callable[..., Any]:
        """It takes a state and then the arguments."""
        writer = Writer(self)
        names = [writer.declare(arg) for arg in args]
        writer.write(f"return {writer.value(body)}")
        return self.define(["state", *names], writer)

    def helper(self, function: ir.Function) -> str:
        if function not in self._helpers:
            compiled = self.function(function.args, function.body)
            self._helpers[function] = self.constant(compiled)
        return self._helpers[function]


class Writer:
    """The body of one function, in which `state` is the state."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self.lines: list[str] = []
        self._names: dict[str, str] = {}
        self._depth = 0

    def write(self, line: str) -> None:
        self.lines.append(" " * self._depth + line)

    @contextmanager
    def block(self, head: str) -> Iterator[None]:
        self.write(f"{head}:")
        self._depth += 1
        yield
        self._depth -= 1

    def declare(self, var: ir.Var) -> str:
        name = self._names[var.name] = self.module.fresh()
        return name

    def hold(self, code: str) -> str:
        name = self.module.fresh()
        self.write(f"{name} = {code}")
        return name

    def bind(self, var: ir.Var, code: str) -> None:
        self._names[var.name] = code if code.isidentifier() else self.hold(code)

    def check(self, condition: ir.Expr, otherwise: str) -> None:
        for term in build.operands("and", condition):
            self.write(f"if not {self.value(term)}: {otherwise}")

    def value(self, expr: ir.Expr) -> str:
        """A Python expression for the value. Statements that it needs are written first."""
        match node := concrete(expr):
            case ir.Const():
                return self.module.constant(node.value)
            case ir.Param():
                return self.module.constant(self.module.parameters[node.name])
            case ir.Var():
                return self._names[node.name]
            case ir.Field():
                return f"state[{self.module.positions[node.name]}]"
            case ir.Op():
                return self._operation(node)
            case ir.Binder():
                return self._loop(fused(node))
            case ir.Fold():
                source, carried = self.items(node.source), self.hold(self.value(node.start))
                self.bind(node.carried, carried)
                with self.block(f"for {self.declare(node.var)} in {source}"):
                    self.write(f"{carried} = {self.value(node.body)}")
                return carried
            case ir.Let():
                self.bind(node.var, self.value(node.value))
                return self.value(node.body)
            case ir.If():
                result = self.module.fresh()
                with self.block(f"if {self.value(node.condition)}"):
                    self.write(f"{result} = {self.value(node.then)}")
                with self.block("else"):
                    self.write(f"{result} = {self.value(node.otherwise)}")
                return result
            case ir.Assert():
                self.check(node.condition, "raise AssertionError")
                return self.value(node.body)
            case ir.Call():
                args = ["state", *map(self.value, node.args)]
                return self.module.helper(node.function) + tuple_of(args)
            case ir.StepsTo() | ir.Require() | ir.Commit():
                raise AssertionError(f"{type(node).__name__} is no value in a step")
            case _:
                assert_never(node)

    def items(self, collection: ir.Expr) -> str:
        """As `value`, for a set or list that is only looped over or searched."""
        match collection:
            case (
                ir.Op(op="range", args=args)
                | ir.Op(op="to_set", args=(ir.Op(op="range", args=args),))
            ):
                return "range" + tuple_of(map(self.value, args))
            case ir.Op(op="powerset", args=(pool,)):
                return self._call(_subsets, self.value(pool))
        return self.value(collection)

    def _plain(self, expr: ir.Expr) -> str:
        code = self.value(expr)
        return self._call(flattener(expr.type), code) if may_be_long(expr.type) else code

    def _call(self, function: Callable[..., Any], *args: str) -> str:
        return self.module.constant(function) + tuple_of(args)

    def _operation(self, node: ir.Op) -> str:
        args, value, plain, call = node.args, self.value, self._plain, self._call
        kind = args[0].type if args else node.type
        match name := node.op:
            case "and" | "or":
                return self._lazily(name, args)
            case "implies":
                return self._lazily("or", [build.negate(args[0]), args[1]])
            case "not":
                return f"(not {value(args[0])})"
            case "neg":
                return f"(-{value(args[0])})"
            case "eq" | "ne" if args[1] == ir.Const(kind, None):
                return f"({value(args[0])} {'is' if name == 'eq' else 'is not'} None)"
            case "eq" | "ne" if hides_long(kind):
                return f"({plain(args[0])} {_SYMBOLS[name]} {plain(args[1])})"
            case "difference" if may_be_long(kind):
                return call(history.Difference(), *map(value, args))
            case "union" | "intersection" | "subset" if may_be_long(kind):
                return call(getattr(history, name), *map(value, args))
            case (
                "eq" | "ne" | "lt" | "le" | "gt" | "ge" | "add" | "sub" | "mul" | "div" | "mod"
                | "union" | "intersection" | "difference" | "subset"
            ):  # fmt: skip
                return f"({value(args[0])} {_SYMBOLS[name]} {value(args[1])})"
            case "min" | "least":
                return "min" + tuple_of(map(value, args))
            case "max" | "greatest":
                return "max" + tuple_of(map(value, args))
            case "number" | "some" | "unwrap" | "copy":
                return value(args[0])
            case "nodes":
                nodes = build.element_type(node)
                assert isinstance(nodes, NodeType)
                return self.module.constant(tuple(range(self.module.parameters[nodes.count])))
            case "range":
                return f"tuple({self.items(node)})"
            case "powerset":
                return f"frozenset({self.items(node)})"
            case "tuple" | "list":
                return tuple_of(map(value, args))
            case "set":
                return f"frozenset({tuple_of(map(plain, args))})"
            case "to_set" if hides_long(kind):
                return f"frozenset({plain(args[0])})"
            case "to_set":
                return f"frozenset({self.items(args[0])})"
            case "item":
                return f"{value(args[0])}[{node.detail}]"
            case "record":
                assert isinstance(node.type, RecordType)
                fields = zip(node.type.variant(node.detail).fields, args, strict=True)
                return call(node.detail, *(f"{field}={value(it)}" for (field, _), it in fields))
            case "field":
                return f"{value(args[0])}.{node.detail}"
            case "is_variant":
                return f"(type({value(args[0])}) is {self.module.constant(node.detail)})"
            case "size":
                return f"len({self._searched(args[0])})"
            case "in" if isinstance(args[1].type, ListType) and hides_long(args[1].type):
                return f"({plain(args[0])} in {plain(args[1])})"
            case "in":
                return f"({plain(args[0])} in {self._searched(args[1])})"
            case "insert" | "discard" if not may_be_long(kind):
                return f"({value(args[0])} {'|' if name == 'insert' else '-'} {{{value(args[1])}}})"
            case "insert" | "discard" | "without":
                return call(getattr(history, name), value(args[0]), plain(args[1]))
            case "append" | "concat":
                return call(getattr(history, name), *map(value, args))
            case "reverse":
                return f"{plain(args[0])}[::-1]"
            case "take":
                return f"{value(args[0])}[:{value(args[1])}]"
            case "drop":
                return f"{value(args[0])}[{value(args[1])}:]"
            case "position":
                return f"{plain(args[0])}.index({plain(args[1])})"
            case "keys":
                return f"frozenset({self._searched(node)})"
            case "lookup" if isinstance(kind, DictType):
                return call(history.lookup, value(args[0]), plain(args[1]))
            case "lookup":
                return f"{value(args[0])}[{value(args[1])}]"
            case "store" if isinstance(kind, DictType):
                return call(history.store, value(args[0]), plain(args[1]), value(args[2]))
            case "store" if isinstance(kind, ListType):
                return call(history.replace_item, *map(value, args))
            case "store":
                table = self.hold(f"[*{value(args[0])}]")
                self.write(f"{table}[{value(args[1])}] = {value(args[2])}")
                return f"tuple({table})"
            case _:
                assert_never(name)

    def _searched(self, collection: ir.Expr) -> str:
        """As `value`, for a set or list that is only asked for its size or for one item."""
        match collection:
            case ir.Op(op="keys", args=(pairs,)):
                return self._call(history.entries, self.value(pairs))
            case ir.Op(op="powerset"):
                return self.value(collection)
        return self.items(collection)

    def _lazily(self, operator: str, terms: Sequence[ir.Expr]) -> str:
        result = self.hold(self.value(terms[0]))
        for term in terms[1:]:
            with self.block(f"if {result}" if operator == "and" else f"if not {result}"):
                self.write(f"{result} = {self.value(term)}")
        return result

    def _loop(self, loop: ir.Binder) -> str:
        source = self._narrowed(loop)
        result = self.hold({"all": "True", "any": "False", "sum": "0"}.get(loop.op, "[]"))
        item = self.declare(loop.var)
        with self.block(f"for {item} in {source}"):
            match name := loop.op:
                case "all":
                    self.write(f"if not {self.value(loop.body)}: {result} = False; break")
                case "any":
                    self.write(f"if {self.value(loop.body)}: {result} = True; break")
                case "sum" | "flat_map":
                    self.write(f"{result} += {self.value(loop.body)}")
                case "filter":
                    self.write(f"if {self.value(loop.body)}: {result}.append({item})")
                case "map" if isinstance(loop.type, SetType):
                    self.write(f"{result}.append({self._plain(loop.body)})")
                case "tabulate" if isinstance(loop.type, DictType):
                    self.write(f"{result}.append(({item}, {self.value(loop.body)}))")
                case "map" | "tabulate":
                    self.write(f"{result}.append({self.value(loop.body)})")
                case "sort":
                    self.write(f"{result}.append(({item}, {self._plain(loop.body)}))")
                case _:
                    assert_never(name)
        if loop.op == "sort":
            return f"tuple([pair[0] for pair in sorted({result}, key=lambda pair: pair[1])])"
        if isinstance(loop.type, SetType | DictType):
            return f"frozenset({result})"
        return f"tuple({result})" if isinstance(loop.type, ListType | TableType) else result

    def _narrowed(self, loop: ir.Binder) -> str:
        """The loop's source, or of a long one the part in which an index says to look."""
        source = self.hold(self.items(loop.source))
        if search := search_in(loop):
            # The keys are packed as a list, since a tuple in the IR has two items or more.
            keys = build.op(ListType(loop.var.type), "list", *search.keys)
            key = build.choose(build.all_of(search.tests), keys, ir.Const(keys.type, None))
            index = history.Index(
                partial(self.module.function([loop.var, *search.others], key), None)
            )
            with self.block(f"if type({source}) is {self.module.constant(LongSet)}"):
                wanted = tuple_of(map(self.value, search.wanted))
                others = map(self.value, search.others.values())
                self.write(f"{source} = {self._call(index.group, wanted, source, *others)}")
        return source
