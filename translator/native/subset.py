"""Compiles low-level Python, in which the explorer's runtime is written, to LLVM.

It is the part of Python that C has. A module holds integer constants, structs (classes of
annotated fields) and annotated functions. Every value is a 64-bit word that wraps: an int, a
bool, or the address of a struct, function or array (see `lowlevel`). Nothing is checked. `//` and
`%` are for operands that are not negative, `and` and `or` give 0 or 1, and `for` needs a `range`.
"""

import ast
import inspect
from collections.abc import Iterable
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
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.FloorDiv: "udiv", ast.Mod: "urem",
    ast.LShift: "shl", ast.RShift: "ashr", ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor",
}
RELATIONS: dict[type, str] = {
    ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "slt", ast.LtE: "sle", ast.Gt: "sgt", ast.GtE: "sge",
}
# fmt: on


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
    output = Module()
    sources: list[Any] = [*modules, lowlevel.words]
    for source in sources:
        scope = vars(inspect.getmodule(source))
        for node in ast.parse(inspect.getsource(source)).body:
            if isinstance(node, ast.FunctionDef):
                assert node.name not in output.functions, f"two functions are called {node.name}"
                _FunctionCompiler(output, scope[node.name]).compile(node)
    return output


class _FunctionCompiler:
    def __init__(self, module: Module, function: FunctionType) -> None:
        self.source = function
        self.out = module.define(function.__name__, function.__code__.co_argcount)
        self.locals: dict[str, Place] = {}
        self.loops: list[tuple[str, str]] = []

    def compile(self, node: ast.FunctionDef) -> None:
        for arg, word in zip(node.args.args, self.out.args, strict=True):
            self.assign(ast.Name(arg.arg), Typed(word, self.source.__annotations__[arg.arg]))
        self.statements(node.body)
        self.out.give(0)

    def refuse(self, node: ast.stmt | ast.expr) -> SyntaxError:
        where = f"{self.source.__module__}:{node.lineno}"
        return SyntaxError(f"{where}: not low-level Python: {ast.unparse(node)}")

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
                self.assign(target, self.expression(ast.BinOp(target, op, value)))
            case ast.Return(value):
                out.give(0 if value is None else self.word(value))
                out.begin(out.new_label())
            case ast.Continue() | ast.Break():
                out.jump(self.loops[-1][isinstance(node, ast.Break)])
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
                self.loop(test, body, [])
            case ast.For(ast.Name() as counter, ast.Call(ast.Name("range"), bounds), body, []):
                *start, stop = (self.expression(it) for it in bounds)
                limit = ast.Name(f"stop at line {node.lineno}")
                self.assign(limit, stop)
                self.assign(counter, Typed(0) if not start else start[0])
                step = ast.AugAssign(counter, ast.Add(), ast.Constant(1))
                self.loop(ast.Compare(counter, [ast.Lt()], [limit]), body, [step])
            case _:
                raise self.refuse(node)

    def loop(self, test: ast.expr, body: list[ast.stmt], step: list[ast.stmt]) -> None:
        out = self.out
        top, again, end = out.new_label(), out.new_label(), out.new_label()
        out.jump(top)
        out.begin(top)
        out.guard(self.condition(test), end)
        self.loops.append((again, end))
        self.statements(body)
        self.loops.pop()
        out.jump(again)
        out.begin(again)
        self.statements(step)
        out.jump(top)
        out.begin(end)

    def assign(self, target: ast.expr, value: Typed) -> None:
        if isinstance(target, ast.Name) and target.id not in self.locals:
            self.locals[target.id] = Place(self.out.variable(), value.kind)
        place = self.place(target)
        item, _ = ITEMS[place.array]
        word = value.word if item == "i64" else self.out.value(f"trunc i64 {value.word} to {item}")
        self.out.do(f"store {item} {word}, ptr {place.pointer}")

    def place(self, node: ast.expr) -> Place:
        match node:
            case ast.Name(name):
                return self.locals[name]
            case ast.Attribute(owner, field):
                address, struct = self.expression(owner)
                pointer = self.out.pointer(address, offset_of(struct, field))
                kind = fields_of(struct)[field]
                return Place(pointer, struct if kind == struct.__name__ else kind)
            case ast.Subscript(owner, index):
                address, array = self.expression(owner)
                item, _ = ITEMS[array]
                return Place(self.out.pointer(address, self.word(index), item), int, array)
        raise self.refuse(node)

    def word(self, node: ast.expr) -> Operand:
        return self.expression(node).word

    def condition(self, node: ast.expr) -> str:
        return self.out.compare("ne", self.word(node), 0)

    def expression(self, node: ast.expr) -> Typed:
        out = self.out
        match node:
            case ast.Constant(int() as number):
                return Typed(_signed(number))
            case ast.Name(name) if name not in self.locals:
                known = self.source.__globals__[name]
                is_number = isinstance(known, int)
                return Typed(_signed(known) if is_number else f"ptrtoint (ptr @{name} to i64)")
            case ast.Name() | ast.Attribute() | ast.Subscript():
                place = self.place(node)
                item, extend = ITEMS[place.array]
                loaded = out.value(f"load {item}, ptr {place.pointer}")
                return Typed(out.value(f"{extend} {item} {loaded} to i64"), place.kind)
            case ast.BinOp(left, op, right):
                return Typed(out.binary(OPERATIONS[type(op)], self.word(left), self.word(right)))
            case ast.Compare(left, [op], [right]):
                holds = out.compare(RELATIONS[type(op)], self.word(left), self.word(right))
                return Typed(out.widen(holds))
            case ast.UnaryOp(ast.Not(), operand):
                return Typed(out.widen(out.compare("eq", self.word(operand), 0)))
            case ast.UnaryOp(ast.USub(), operand):
                return Typed(out.binary("sub", 0, self.word(operand)))
            case ast.UnaryOp(ast.Invert(), operand):
                return Typed(out.binary("xor", self.word(operand), -1))
            case ast.BoolOp(op, [first, *others]):
                rest = ast.BoolOp(op, others) if others else ast.Constant(isinstance(op, ast.And))
                if isinstance(op, ast.And):
                    return self.expression(ast.IfExp(first, rest, ast.Constant(False)))
                return self.expression(ast.IfExp(first, ast.Constant(True), rest))
            case ast.IfExp(test, body, orelse):
                otherwise, end = out.new_label(), Join(out)
                out.guard(self.condition(test), otherwise)
                end.enter(self.word(body))
                out.begin(otherwise)
                end.enter(self.word(orelse))
                return Typed(end.begin()[0])
            case ast.Call(ast.Name("min" | "max" as name), [left, right]):
                a, b = self.word(left), self.word(right)
                return Typed(out.select(out.compare("slt" if name == "min" else "sgt", a, b), a, b))
            case ast.Call(ast.Name(name), args, []):
                return self.call(self.source.__globals__[name], args)
        raise self.refuse(node)

    def call(self, callee: Any, args: list[ast.expr]) -> Typed:
        if callee is cast:
            return Typed(self.word(args[1]), self.source.__globals__.get(ast.unparse(args[0]), int))
        words = [self.word(it) for it in args]
        if isinstance(callee, Primitive):
            return Typed(self.primitive(callee, words))
        return Typed(self.out.call(callee.__name__, *words), callee.__annotations__["return"])

    def primitive(self, callee: Primitive, words: list[Operand]) -> Operand:
        out = self.out
        if callee in lowlevel.C_FUNCTIONS:
            return out.call(callee.name, *words)
        if callee == lowlevel.call:
            return out.call_address(*words)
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
                    out.intrinsic("void", "llvm.prefetch.p0", pointer, "i32 0", "i32 2", "i32 1")
                )
        return 0


def _signed(number: int) -> int:
    return (number + 2**63) % 2**64 - 2**63
