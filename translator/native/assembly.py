"""Writes LLVM's text. Every value is an `i64`, addresses too; only conditions are `i1`.

`llvmlite.ir` would do, but importing it and building its objects takes longer than compiling.
"""

from collections.abc import Callable, Sequence
from typing import TypeAlias

Operand: TypeAlias = str | int


class Module:
    def __init__(self) -> None:
        self.functions: dict[str, Function] = {}
        self.declarations: dict[str, str] = {}

    def define(self, name: str, arity: int, *, exported: bool = True) -> "Function":
        function = self.functions[name] = Function(self, name, arity, exported)
        return function

    @property
    def imports(self) -> list[str]:
        undefined = (name for name in self.declarations if name not in self.functions)
        return [name for name in undefined if not name.startswith("llvm.")]

    def __str__(self) -> str:
        declared = (text for name, text in self.declarations.items() if name not in self.functions)
        return "\n".join([*declared, *map(str, self.functions.values())])


class Function:
    """Instructions go at the end of the current `block`."""

    def __init__(self, module: Module, name: str, arity: int, exported: bool) -> None:
        self.module = module
        self.args = [f"%a{k}" for k in range(arity)]
        self.block = "entry"
        linkage = "" if exported else "internal "
        self._head = [f"define {linkage}i64 @{name}({_typed(self.args)}) nounwind {{", "entry:"]
        self._lines: list[str] = []
        self._count = 0

    def __str__(self) -> str:
        return "\n".join([*self._head, *self._lines, "}"])

    def new_label(self) -> str:
        self._count += 1
        return f"n{self._count}"

    def begin(self, label: str) -> None:
        self._lines.append(f"{label}:")
        self.block = label

    def do(self, instruction: str) -> None:
        self._lines.append(instruction)

    def value(self, instruction: str) -> str:
        name = f"%{self.new_label()}"
        self._lines.append(f"{name} = {instruction}")
        return name

    def binary(self, operation: str, left: Operand, right: Operand) -> str:
        return self.value(f"{operation} i64 {left}, {right}")

    def compare(self, relation: str, left: Operand, right: Operand) -> str:
        return self.binary(f"icmp {relation}", left, right)

    def widen(self, condition: str) -> str:
        return self.value(f"zext i1 {condition} to i64")

    def select(self, condition: str, then: Operand, otherwise: Operand) -> str:
        return self.value(f"select i1 {condition}, i64 {then}, i64 {otherwise}")

    def divide(self, left: Operand, right: Operand) -> tuple[str, str]:
        """Python's `divmod`, which rounds down where the machine rounds toward zero."""
        rest = self.binary("srem", left, right)
        signs_differ = self.binary("ashr", self.binary("xor", rest, right), 63)
        adjust = self.select(self.compare("ne", rest, 0), signs_differ, 0)
        quotient = self.binary("add", self.binary("sdiv", left, right), adjust)
        return quotient, self.binary("add", rest, self.binary("and", right, adjust))

    def reserve(self, words: int) -> str:
        """The address of some words in the function's frame."""
        name = f"%{self.new_label()}"
        self._head.append(f"{name}.slot = alloca [{words} x i64]")
        self._head.append(f"{name} = ptrtoint ptr {name}.slot to i64")
        return name

    def variable(self) -> str:
        """A pointer to a word that LLVM may keep in a register."""
        name = f"%{self.new_label()}"
        self._head.append(f"{name} = alloca i64")
        return name

    def pointer(self, address: Operand, index: Operand = 0, item: str = "i64") -> str:
        base = self.value(f"inttoptr i64 {address} to ptr")
        return base if index == 0 else self.value(f"getelementptr {item}, ptr {base}, i64 {index}")

    def load(self, address: Operand, index: Operand) -> str:
        return self.value(f"load i64, ptr {self.pointer(address, index)}")

    def store(self, address: Operand, index: Operand, word: Operand) -> None:
        self.do(f"store i64 {word}, ptr {self.pointer(address, index)}")

    def call(self, name: str, *args: Operand) -> str:
        signature = ", ".join(["i64"] * len(args))
        self.module.declarations[name] = f"declare i64 @{name}({signature}) nounwind"
        return self.value(f"call i64 @{name}({_typed(args)})")

    def call_address(self, address: Operand, *args: Operand) -> str:
        return self.value(f"call i64 {self.pointer(address)}({_typed(args)})")

    def intrinsic(self, result: str, name: str, *args: str) -> str:
        """The instruction that calls one of LLVM's own functions. Each argument has its type."""
        signature = ", ".join(it.split()[0] for it in args)
        self.module.declarations[name] = f"declare {result} @{name}({signature})"
        return f"call {result} @{name}({', '.join(args)})"

    def jump(self, label: str) -> None:
        self.do(f"br label %{label}")

    def branch(self, condition: str, then: str, otherwise: str) -> None:
        self.do(f"br i1 {condition}, label %{then}, label %{otherwise}")

    def guard(self, condition: str, otherwise: str) -> None:
        """Go on if the condition holds."""
        then = self.new_label()
        self.branch(condition, then, otherwise)
        self.begin(then)

    def give(self, word: Operand) -> None:
        self.do(f"ret i64 {word}")

    def phi(self) -> tuple[str, Callable[[Operand, str], None]]:
        """A value that depends on the block before this one, and the way to add a case."""
        name, place = self.value("phi i64"), len(self._lines) - 1

        def add(word: Operand, block: str) -> None:
            comma = "," if self._lines[place].endswith("]") else ""
            self._lines[place] += f"{comma} [{word}, %{block}]"

        return name, add


class Join:
    """A block that several paths enter, each bringing the same number of words."""

    def __init__(self, function: Function) -> None:
        self._function = function
        self._label = function.new_label()
        self._early: list[tuple[Sequence[Operand], str]] = []
        self._adders: list[Callable[[Operand, str], None]] = []

    def enter(self, *words: Operand) -> None:
        """From the current block, before or after `begin`."""
        self._early.append((words, self._function.block))
        for add, word in zip(self._adders, words, strict=False):
            add(word, self._function.block)
        self._function.jump(self._label)

    def begin(self) -> list[str]:
        self._function.begin(self._label)
        names = []
        for k in range(len(self._early[0][0])):
            name, add = self._function.phi()
            for words, block in self._early:
                add(words[k], block)
            names.append(name)
            self._adders.append(add)
        return names


def _typed(words: Sequence[Operand]) -> str:
    return ", ".join(f"i64 {it}" for it in words)
