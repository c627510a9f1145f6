"""Z3 as a solver for formulas with no quantifier. Nothing that it says is trusted.

It interprets ints, and knows that constructors are distinct and one to one. The calls go to its C
interface, since the Python one spends longer on checking arguments than Z3 does on these problems.
"""

from collections.abc import Sequence
from typing import Any

import z3

from translator.ir.datatypes import INT, Type
from translator.lean.auto.terms import PROP, Role, Symbol, Term, is_numeral

_OF_ARRAY = {
    "∧": z3.Z3_mk_and,
    "∨": z3.Z3_mk_or,
    "+": z3.Z3_mk_add,
    "-": z3.Z3_mk_sub,
    "*": z3.Z3_mk_mul,
}
_OF_OPERANDS = {
    "True": z3.Z3_mk_true,
    "False": z3.Z3_mk_false,
    "¬": z3.Z3_mk_not,
    "→": z3.Z3_mk_implies,
    "↔": z3.Z3_mk_eq,
    "=": z3.Z3_mk_eq,
    "≤": z3.Z3_mk_le,
    "<": z3.Z3_mk_lt,
    "/": z3.Z3_mk_div,
    "%": z3.Z3_mk_mod,
    "neg": z3.Z3_mk_unary_minus,
}
_MOST_WORK = 5_000_000
"""For one check, in Z3's own units, so that no outcome depends on the machine's load."""


def _array(asts: Sequence[Any]) -> Any:
    return (z3.Ast * len(asts))(*asts)


class Solver:
    def __init__(self) -> None:
        z3.set_param("model.compact", False)  # A table of values is quicker to make and to read.
        self._context = z3.Context()
        self._c = self._context.ref()
        self._solver = z3.SimpleSolver(ctx=self._context)
        self._solver.set(rlimit=_MOST_WORK, auto_config=False, relevancy=0)
        self._sorts: dict[Type, z3.SortRef] = {
            INT: z3.IntSort(self._context),
            PROP: z3.BoolSort(self._context),
        }
        self._functions: dict[object, z3.FuncDeclRef] = {}
        self._asts: dict[Term, Any] = {}
        self._switches: dict[Term, Any] = {}
        self._positions: dict[Term, int] = {}
        self._term_sorts: list[Any] = []
        self._model: z3.ModelRef | None = None

    def _kept(self, ast: Any) -> Any:
        """It lives as long as the context."""
        z3.Z3_inc_ref(self._c, ast)
        return ast

    def _sort(self, kind: Type) -> z3.SortRef:
        if kind not in self._sorts:
            self._sorts[kind] = z3.DeclareSort(f"S{len(self._sorts)}", self._context)
        return self._sorts[kind]

    def _apply(self, key: object, takes: Sequence[Type], result: Type, args: Sequence[Any]) -> Any:
        if key not in self._functions:
            sorts = map(self._sort, (*takes, result))
            self._functions[key] = z3.Function(f"f{len(self._functions)}", *sorts)
        return self._kept(z3.Z3_mk_app(self._c, self._functions[key].ast, len(args), _array(args)))

    def _numeral(self, value: int) -> Any:
        return self._kept(z3.Z3_mk_numeral(self._c, str(value), self._sorts[INT].ast))

    def _ast(self, term: Term) -> Any:
        if term not in self._asts:
            head, args = term.symbol, [self._ast(arg) for arg in term.args]
            if is_numeral(term):
                ast = self._numeral(int(term.name))
            elif not term.is_interpreted:
                ast = self._apply(head, head.takes, head.result, args)
                self._positions[term] = len(self._positions)
                self._term_sorts.append(self._sort(term.type).ast)
            elif head.name in _OF_ARRAY:
                ast = self._kept(_OF_ARRAY[head.name](self._c, len(args), _array(args)))
            else:
                ast = self._kept(_OF_OPERANDS[head.name](self._c, *args))
            self._asts[term] = ast
            if head.role is Role.CONSTRUCTOR:
                self._constructed(head, ast, args)
        return self._asts[term]

    def _constructed(self, head: Symbol, ast: Any, args: Sequence[Any]) -> None:
        tag = self._numeral(list(self._functions).index(head))
        self._equate(self._apply(head.result, [head.result], INT, [ast]), tag)
        for position, (kind, arg) in enumerate(zip(head.takes, args, strict=True)):
            self._equate(self._apply((head, position), [head.result], kind, [ast]), arg)

    def _equate(self, left: Any, right: Any) -> None:
        self._assert(z3.Z3_mk_eq(self._c, left, right))

    def _assert(self, ast: Any) -> None:
        z3.Z3_solver_assert(self._c, self._solver.solver, self._kept(ast))

    def add(self, formula: Term) -> None:
        self._assert(self._ast(formula))

    def _switch(self, formula: Term) -> Any:
        if formula not in self._switches:
            self._switches[formula] = switch = self._apply(formula, [], PROP, [])
            self._assert(z3.Z3_mk_implies(self._c, switch, self._ast(formula)))
        return self._switches[formula]

    def is_satisfiable(self, assumed: Sequence[Term] = ()) -> bool | None:
        """None if Z3 gave up."""
        self._model, switches = None, _array([self._switch(formula) for formula in assumed])
        result = z3.Z3_solver_check_assumptions(
            self._c, self._solver.solver, len(assumed), switches
        )
        return {z3.Z3_L_TRUE: True, z3.Z3_L_FALSE: False}.get(result)

    def value(self, term: Term) -> int:
        """In the model just found: an int, a bool for an atom, or else a number for the value."""
        if self._model is None:
            self._model = self._solver.model()
            self._values = self._evaluate_all()
        value = z3.Z3_get_app_arg(self._c, self._values.ast, self._positions[term])
        if z3.Z3_get_ast_kind(self._c, value) != z3.Z3_NUMERAL_AST:
            if term.type is not PROP and term.type != INT:
                return int(value.value)
            if term.type is PROP and (truth := z3.Z3_get_bool_value(self._c, value)):
                return bool(truth == z3.Z3_L_TRUE)
            # The model leaves it open.
            chosen = self._model.eval(z3.ExprRef(value, self._context), model_completion=True)
            return bool(z3.is_true(chosen)) if term.type is PROP else int(chosen.as_long())
        return int(z3.Z3_get_numeral_string(self._c, value))

    def _evaluate_all(self) -> z3.ExprRef:
        """As the arguments of one function, since Z3 forgets between calls what it has computed."""
        assert self._model is not None
        count, sorts = len(self._term_sorts), (z3.Sort * len(self._term_sorts))(*self._term_sorts)
        pack = z3.FuncDeclRef(
            z3.Z3_mk_fresh_func_decl(self._c, "all", count, sorts, self._sorts[PROP].ast),
            self._context,
        )
        terms = _array([self._asts[term] for term in self._positions])
        return self._model.eval(
            z3.ExprRef(z3.Z3_mk_app(self._c, pack.ast, count, terms), self._context)
        )

    def minimal_core(
        self, formulas: Sequence[Term], given: Sequence[Term] = ()
    ) -> list[Term] | None:
        """Some that contradict what is given, with none to spare. Later ones are dropped first."""
        if self.is_satisfiable([*given, *formulas]) is not False:
            return None

        def core(among: Sequence[Term]) -> list[Term]:
            used = {switch.ast.value for switch in self._solver.unsat_core()}
            return [formula for formula in among if self._switches[formula].value in used]

        kept = core(formulas)
        for formula in reversed(kept):
            others = [other for other in kept if other is not formula]
            if formula in kept and self.is_satisfiable([*given, *others]) is False:
                kept = core(others)
        return kept
