"""Terms as Z3 reads them, and back. Only ints are interpreted: all else needs stated facts."""

from collections.abc import Callable, Sequence

import z3

from translator.ir.datatypes import INT, Type
from translator.lean.auto.terms import PROP, Role, Symbol, Term, is_numeral, make, numeral
from translator.lean.auto.vocabulary import operation

_BUILT_IN = {
    **{"∧": "and", "∨": "or", "→": "=>", "↔": "=", "¬": "not", "True": "true", "False": "false"},
    **{"≤": "<=", "<": "<", "+": "+", "-": "-", "*": "*", "/": "div", "%": "mod", "=": "="},
}
_ARITHMETIC = {
    z3.Z3_OP_ADD: "+",
    z3.Z3_OP_SUB: "-",
    z3.Z3_OP_MUL: "*",
    z3.Z3_OP_IDIV: "/",
    z3.Z3_OP_MOD: "%",
}


class Script:
    """The text for one solver, with each sort and symbol declared before its first use."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._sorts: dict[Type, str] = {INT: "Int", PROP: "Bool"}
        self._names: dict[Symbol, str] = {}
        self._symbols: dict[str, Symbol] = {}
        self._texts: dict[Term, str] = {}
        self._helpers = 0

    def sort(self, kind: Type) -> str:
        if kind not in self._sorts:
            self._sorts[kind] = f"S{len(self._sorts)}"
            self._lines.append(f"(declare-sort {self._sorts[kind]} 0)")
        return self._sorts[kind]

    def name(self, head: Symbol, ground: bool = False) -> str:
        if head.name == "=" or head.role in (Role.CONNECTIVE, Role.ARITHMETIC):
            return _BUILT_IN[head.name]
        if head not in self._names:
            name = self._names[head] = f"f{len(self._names)}"
            self._symbols[name] = head
            if ground or head.role is not Role.VARIABLE:
                takes, result = " ".join(map(self.sort, head.takes)), self.sort(head.result)
                self._lines.append(f"(declare-fun {name} ({takes}) {result})")
        return self._names[head]

    def text(self, term: Term, ground: bool = False) -> str:
        """With `ground`, variables are constants."""
        if term not in self._texts:
            if is_numeral(term):
                text = f"(- {term.name[1:]})" if term.name.startswith("-") else term.name
            else:
                parts = [
                    self.name(term.symbol, ground),
                    *(self.text(it, ground) for it in term.args),
                ]
                text = f"({' '.join(parts)})" if term.args else parts[0]
            self._texts[term] = text
        return self._texts[term]

    def state(self, text: str) -> None:
        self._lines.append(f"(assert {text})")

    def send(self, solver: z3.Solver) -> None:
        solver.from_string("\n".join(self._lines))
        self._lines.clear()

    def symbols(self) -> list[Symbol]:
        return list(self._names)

    def helper(self, takes: Sequence[Type], result: Type) -> str:
        """Declares a function that no term has."""
        self._helpers += 1
        name, sorts = f"g{self._helpers}", " ".join(map(self.sort, takes))
        self._lines.append(f"(declare-fun {name} ({sorts}) {self.sort(result)})")
        return name

    def switch(self, formula: Term, ground: bool = False) -> str:
        """An assumption under which the solver takes the formula to hold."""
        name = self.helper([], PROP)
        self.state(f"(=> {name} {self.text(formula, ground)})")
        return name

    def read(self, expr: z3.ExprRef, example: Callable[[Type], Term]) -> Term:
        """A value that the solver made up becomes the example of its type."""
        if z3.is_int_value(expr):
            return numeral(expr.as_long())
        head = expr.decl()
        name, kind = head.name(), head.kind()
        if name in self._symbols:
            return make(self._symbols[name], *(self.read(it, example) for it in expr.children()))
        if kind == z3.Z3_OP_UMINUS:
            return operation("neg", self.read(expr.arg(0), example))
        if kind in _ARITHMETIC:
            result, *rest = (self.read(arg, example) for arg in expr.children())
            for arg in rest:
                result = operation(_ARITHMETIC[kind], result, arg)
            return result
        sort = expr.sort().name()
        return example(next(kind for kind, text in self._sorts.items() if text == sort))


def _is_unsatisfiable(solver: z3.Solver, switches: Sequence[z3.BoolRef]) -> bool:
    # `Solver.check` spends longer on checking its arguments than Z3 does on these problems.
    array = (z3.Ast * len(switches))(*(switch.ast for switch in switches))
    result = z3.Z3_solver_check_assumptions(solver.ctx.ref(), solver.solver, len(switches), array)
    return bool(result == z3.Z3_L_FALSE)


def minimal_core(solver: z3.Solver, switches: Sequence[z3.BoolRef]) -> list[int] | None:
    """The positions of assumptions that contradict each other, with none to spare."""
    if not _is_unsatisfiable(solver, switches):
        return None
    positions = {switch.get_id(): position for position, switch in enumerate(switches)}

    def core() -> list[int]:
        return sorted(positions[switch.get_id()] for switch in solver.unsat_core())

    kept = core()
    for position in reversed(kept):
        others = [switches[other] for other in kept if other != position]
        if position in kept and _is_unsatisfiable(solver, others):
            kept = core()
    return kept
