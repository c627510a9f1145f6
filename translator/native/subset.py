"""Compiles low-level Python, in which the explorer's runtime is written, to LLVM.

It is the part of Python that C has. A module holds integer constants, structs (classes of
annotated fields) and annotated functions. Every value is a 64-bit word that wraps: an int, a
bool, or the address of a struct, function or array (see `lowlevel`). Code means what it means in
CPython, or is refused with a `SyntaxError`. But nothing is checked while it runs: an index must be
from 0 up to the array's length, a divisor not 0, a shift below 64, and a variable assigned.
"""

import ast
import builtins
import inspect
from collections.abc import Callable, Iterable, Mapping
from types import FunctionType, ModuleType
from typing import Any, NamedTuple, cast

from translator.native import lowlevel
from translator.native.assembly import Join, Module, Operand
from translator.native.lowlevel import Bytes, Ints, Primitive, Words, fields_of, offset_of

ITEMS: dict[object, tuple[str, str]] = {
    Bytes: ("i8", "zext"),
    Ints: ("i32", "sext"),
    Words: ("i64", "bitcast"),
}
# fmt: off
OPERATIONS: dict[type, str] = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.LShift: "shl", ast.RShift: "ashr",
    ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor",
}
RELATIONS: dict[type, str] = {
    ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "slt", ast.LtE: "sle", ast.Gt: "sgt", ast.GtE: "sge",
}
# fmt: on
NUMBERS = (int, bool)


class Typed(NamedTuple):
    word: Operand
    kind: Any = int


class Place(NamedTuple):
    """Where a word is kept, and what kind of array keeps it there."""

    pointer: str
    kind: Any
    array: object = Words


def compile_modules(modules: Iterable[ModuleType]) -> Module:
    """One LLVM module with every function of these, and `lowlevel.words`, under its own name."""
    sources: list[Any] = [*modules, lowlevel.words]
    definitions: dict[FunctionType, ast.FunctionDef] = {}
    for source in sources:
        scope = vars(inspect.getmodule(source))
        for node in ast.parse(inspect.getsource(source)).body:
            if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                continue
            where = f"{scope['__name__']}:{node.lineno}"
            if isinstance(node, ast.AsyncFunctionDef) or not _has_plain_signature(node):
                raise SyntaxError(f"{where}: {node.name} must be a plain, annotated function")
            if any(node.name == other.name for other in definitions.values()):
                raise SyntaxError(f"{where}: two functions are called {node.name}")
            definitions[scope[node.name]] = node
    output = Module()
    for function in definitions:
        _FunctionCompiler(output, function, definitions).compile()
    return output


def _has_plain_signature(node: ast.FunctionDef) -> bool:
    given = node.args
    extras = (given.posonlyargs, given.vararg, given.kwonlyargs, given.kwarg, given.defaults)
    annotations = (node.returns, *(arg.annotation for arg in given.args))
    return not (node.decorator_list or any(extras)) and all(annotations)


class _FunctionCompiler:
    def __init__(
        self,
        module: Module,
        function: FunctionType,
        definitions: Mapping[FunctionType, ast.FunctionDef],
    ) -> None:
        self.source = function
        self.definitions = definitions
        self.out = module.define(function.__name__, function.__code__.co_argcount)
        self.locals: dict[str, Place] = {}
        self.loops: list[tuple[str, str]] = []
        """For each loop that is open, where `continue` and `break` go."""

    def compile(self) -> None:
        node = self.definitions[self.source]
        for arg, word in zip(node.args.args, self.out.args, strict=True):
            self.assign(ast.Name(arg.arg), Typed(word, self.source.__annotations__[arg.arg]))
        self.statements(node.body)
        self.out.give(0)

    def refuse(self, node: ast.stmt | ast.expr, why: str = "not low-level Python") -> SyntaxError:
        first_line = ast.unparse(node).partition("\n")[0]
        return SyntaxError(f"{self.source.__module__}:{node.lineno}: {why}: {first_line}")

    def resolve(self, node: ast.expr) -> Any:
        """What a global or built-in name stands for; None for any other expression."""
        if not isinstance(node, ast.Name) or node.id in self.source.__code__.co_varnames:
            return None
        return self.source.__globals__.get(node.id, vars(builtins).get(node.id))

    def is_compiled(self, value: object) -> bool:
        return isinstance(value, FunctionType) and value in self.definitions

    def statements(self, nodes: list[ast.stmt]) -> None:
        for node in nodes:
            self.statement(node)

    def statement(self, node: ast.stmt) -> None:
        out = self.out
        match node:
            case ast.Expr(ast.Constant(str())):
                pass
            case ast.Expr(value):
                self.expression(value)
            case ast.Assign([target], value):
                self.assign(target, self.expression(value))
            case ast.AugAssign(target, op, value):
                place = self.place(target)
                self.store(place, self.operate(node, op, self.load(place).word, self.word(value)))
            case ast.Return(value):
                out.give(0 if value is None else self.word(value))
                out.begin(out.new_label())
            case ast.Continue() | ast.Break():
                again, end = self.loops[-1]
                out.jump(end if isinstance(node, ast.Break) else again)
                out.begin(out.new_label())
            case ast.If(test, body, orelse):
                otherwise, end = out.new_label(), out.new_label()
                out.guard(self.condition(test), otherwise)
                self.statements(body)
                out.jump(end)
                out.begin(otherwise)
                self.statements(orelse)
                out.jump(end)
                out.begin(end)
            case ast.While(test, body, []):
                self.loop(lambda end: out.guard(self.condition(test), end), body)
            case ast.For(
                ast.Name() as target, ast.Call(callee, [_] | [_, _] as ends, []), body, []
            ):
                if self.resolve(callee) is not range:
                    raise self.refuse(node)
                self.count(target, [self.word(it) for it in ends], body)
            case _:
                raise self.refuse(node)

    def count(self, target: ast.Name, ends: list[Operand], body: list[ast.stmt]) -> None:
        """The loop keeps a counter of its own, since the body may assign to the target."""
        out, counter = self.out, Place(self.out.variable(), int)
        *_, start, stop = 0, *ends
        self.store(counter, start)

        def advance(end: str) -> None:
            current = self.load(counter)
            out.guard(out.compare("slt", current.word, stop), end)
            self.assign(target, current)
            self.store(counter, out.binary("add", current.word, 1))

        self.loop(advance, body)

    def loop(self, begin_round: Callable[[str], None], body: list[ast.stmt]) -> None:
        """`begin_round` is given the label at which the loop ends."""
        out = self.out
        top, end = out.new_label(), out.new_label()
        out.jump(top)
        out.begin(top)
        begin_round(end)
        self.loops.append((top, end))
        self.statements(body)
        self.loops.pop()
        out.jump(top)
        out.begin(end)

    def assign(self, target: ast.expr, value: Typed) -> None:
        if isinstance(target, ast.Name):
            if target.id not in self.locals:
                self.locals[target.id] = Place(self.out.variable(), value.kind)
            elif value.kind not in (*NUMBERS, self.locals[target.id].kind):
                raise self.refuse(target, "a variable keeps the type that it first had")
        self.store(self.place(target), value.word)

    def store(self, place: Place, word: Operand) -> None:
        item, _ = ITEMS[place.array]
        narrow = word if item == "i64" else self.out.value(f"trunc i64 {word} to {item}")
        self.out.do(f"store {item} {narrow}, ptr {place.pointer}")

    def load(self, place: Place) -> Typed:
        item, extend = ITEMS[place.array]
        loaded = self.out.value(f"load {item}, ptr {place.pointer}")
        return Typed(self.out.value(f"{extend} {item} {loaded} to i64"), place.kind)

    def place(self, node: ast.expr) -> Place:
        match node:
            case ast.Name(name) if name in self.locals:
                return self.locals[name]
            case ast.Attribute(owner, field):
                address, struct = self.expression(owner)
                if not inspect.isclass(struct) or field not in fields_of(struct):
                    raise self.refuse(node, "not a field of a struct")
                pointer = self.out.pointer(address, offset_of(struct, field))
                kind = fields_of(struct)[field]
                return Place(pointer, struct if kind == struct.__name__ else kind)
            case ast.Subscript(owner, index):
                address, array = self.expression(owner)
                if array not in ITEMS:
                    raise self.refuse(node, "not an item of an array")
                position = self.word(index)
                if isinstance(position, int) and position < 0:
                    raise self.refuse(node, "an array has no end to count from")
                return Place(self.out.pointer(address, position, ITEMS[array][0]), int, array)
        raise self.refuse(node)

    def word(self, node: ast.expr) -> Operand:
        return self.expression(node).word

    def condition(self, node: ast.expr) -> str:
        return self.out.compare("ne", self.word(node), 0)

    def expression(self, node: ast.expr) -> Typed:
        out = self.out
        match node:
            case ast.Constant(int() as number):
                return self.number(node, number)
            case ast.UnaryOp(ast.USub(), ast.Constant(int() as number)):
                return self.number(node, -number)
            case ast.Name(name) if name not in self.locals:
                known = self.resolve(node)
                if isinstance(known, int):
                    return self.number(node, known)
                if self.is_compiled(known):
                    return Typed(f"ptrtoint (ptr @{known.__name__} to i64)")
                raise self.refuse(node, "not an int, a compiled function or an assigned variable")
            case ast.Name() | ast.Attribute() | ast.Subscript():
                return self.load(self.place(node))
            case ast.BinOp(left, op, right):
                return Typed(self.operate(node, op, self.word(left), self.word(right)))
            case ast.Compare(left, [op], [right]) if type(op) in RELATIONS:
                holds = out.compare(RELATIONS[type(op)], self.word(left), self.word(right))
                return Typed(out.widen(holds))
            case ast.UnaryOp(ast.Not(), operand):
                return Typed(out.widen(out.compare("eq", self.word(operand), 0)))
            case ast.UnaryOp(ast.USub(), operand):
                return Typed(out.binary("sub", 0, self.word(operand)))
            case ast.UnaryOp(ast.Invert(), operand):
                return Typed(out.binary("xor", self.word(operand), -1))
            case ast.BoolOp(op, [*firsts, last]):
                decided = Join(out)
                for operand in firsts:
                    word, onward = self.word(operand), out.new_label()
                    decides = out.compare("eq" if isinstance(op, ast.And) else "ne", word, 0)
                    out.guard(decides, onward)
                    decided.enter(word)
                    out.begin(onward)
                decided.enter(self.word(last))
                return Typed(decided.begin()[0])
            case ast.IfExp(test, body, orelse):
                otherwise, end = out.new_label(), Join(out)
                out.guard(self.condition(test), otherwise)
                end.enter(self.word(body))
                out.begin(otherwise)
                end.enter(self.word(orelse))
                return Typed(end.begin()[0])
            case ast.Call(keywords=[]):
                return self.call(node)
        raise self.refuse(node)

    def number(self, node: ast.expr, number: int) -> Typed:
        """A mask or a multiplier may be written without its sign."""
        if not -(2**63) <= number < 2**64:
            raise self.refuse(node, "more than 64 bits")
        return Typed((number + 2**63) % 2**64 - 2**63)

    def operate(
        self, node: ast.stmt | ast.expr, op: ast.operator, left: Operand, right: Operand
    ) -> str:
        if isinstance(op, ast.FloorDiv | ast.Mod):
            quotient, rest = self.out.divide(left, right)
            return rest if isinstance(op, ast.Mod) else quotient
        if type(op) not in OPERATIONS:
            raise self.refuse(node)
        return self.out.binary(OPERATIONS[type(op)], left, right)

    def call(self, node: ast.Call) -> Typed:
        out, callee = self.out, self.resolve(node.func)
        if callee is cast and len(node.args) == 2:
            if not inspect.isclass(kind := self.resolve(node.args[0])):
                raise self.refuse(node, "not a struct, an array or int")
            return Typed(self.word(node.args[1]), kind)
        words = [self.word(it) for it in node.args]
        if callee in (min, max) and len(words) == 2:
            return Typed(out.select(out.compare("slt" if callee is min else "sgt", *words), *words))
        if isinstance(callee, Primitive):
            if len(words) == callee.arity or (words and callee.arity is None):
                return Typed(self.primitive(callee, words))
        elif not self.is_compiled(callee):
            raise self.refuse(node, "not a compiled function")
        elif len(words) == callee.__code__.co_argcount:
            return Typed(out.call(callee.__name__, *words), callee.__annotations__["return"])
        raise self.refuse(node, "the wrong number of arguments")

    def primitive(self, callee: Primitive, words: list[Operand]) -> Operand:
        out = self.out
        if callee in lowlevel.C_FUNCTIONS:
            return out.call(callee.name, *words)
        if callee == lowlevel.call:
            return out.call_address(*words)
        if callee == lowlevel.rarely:
            truth = f"i64 {out.widen(out.compare('ne', words[0], 0))}"
            return out.value(out.intrinsic("i64", "llvm.expect.i64", truth, "i64 0"))
        if callee == lowlevel.lowest_bit:
            return out.value(out.intrinsic("i64", "llvm.cttz.i64", f"i64 {words[0]}", "i1 true"))
        pointer = f"ptr {out.pointer(words[0])}"
        match callee:
            case lowlevel.load_acquire:
                return out.value(f"{callee.name} i64, {pointer} acquire, align 8")
            case lowlevel.add_atomically:
                return out.value(f"{callee.name} {pointer}, i64 {words[1]} monotonic")
            case lowlevel.store_release:
                out.do(f"{callee.name} i64 {words[1]}, {pointer} release, align 8")
            case lowlevel.prefetch:
                out.do(
                    out.intrinsic("void", "llvm.prefetch.p0", pointer, "i32 0", "i32 3", "i32 1")
                )
        return 0
