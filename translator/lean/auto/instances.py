"""Asks Z3 which instances of some clauses contradict each other. Nothing it says is trusted."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import z3

from translator.ir.datatypes import INT, Type
from translator.lean.auto.axioms import Trigger
from translator.lean.auto.clauses import Clause
from translator.lean.auto.smt import Script, minimal_core
from translator.lean.auto.terms import PROP, Role, Symbol, Term, substitute, subterms


@dataclass(frozen=True)
class Effort:
    """`work` is in Z3's own units, so that the outcome does not depend on the machine's load."""

    work: int
    uses_rare_facts: bool = False
    uses_models: bool = True
    eager: int = 12
    depth: int = 24
    seed: int = 0


class Instance(NamedTuple):
    clause: Clause
    values: Mapping[Term, Term]


def _is_pattern(term: Term) -> bool:
    return all(
        not part.free
        or (part.role in (Role.VARIABLE, Role.FUNCTION, Role.CONSTRUCTOR) and part.name != "=")
        for part in subterms([term])
    )


def _completed(trigger: Trigger, clause: Clause) -> Trigger | None:
    """With more terms for the variables that it leaves out."""
    terms = list(trigger)
    candidates = [
        term
        for term in subterms([clause.body])
        if term.args and _is_pattern(term) and not set(trigger) & set(subterms([term]))
    ]
    candidates.sort(key=lambda term: term.name != "∈")
    for variable in clause.variables:
        if not any(variable in term.free for term in terms):
            terms.append(next((term for term in candidates if variable in term.free), variable))
    return (
        None
        if any(term.role is Role.VARIABLE and term.type == INT for term in terms)
        else tuple(terms)
    )


def _mark(predicate: str, term: str, args: list[str]) -> str:
    return f"({predicate} {term})"


class _Problem(Script):
    def __init__(self) -> None:
        super().__init__()
        self._matched: dict[Type, str] = {}

    def _any(self, kind: Type) -> str:
        """A predicate that is said of every term of the type, for a lone variable to match."""
        if kind not in self._matched:
            self._matched[kind] = self.helper([kind], PROP)
        return self._matched[kind]

    def _pattern(self, trigger: Trigger) -> str:
        terms = (
            f"({self._any(term.type)} {self.text(term)})"
            if term.role is Role.VARIABLE
            else self.text(term)
            for term in trigger
            if term.free
        )
        return f" :pattern ({' '.join(terms)})"

    def add(self, number: int, clause: Clause, triggers: Sequence[Trigger]) -> None:
        body = self.text(clause.body)
        if clause.variables:
            bound = " ".join(f"({self.text(it)} {self.sort(it.type)})" for it in clause.variables)
            patterns = [full for trigger in triggers if (full := _completed(trigger, clause))]
            name = f"fact{number}" if patterns else f"model{number}"
            body = (
                f"(forall ({bound}) (! {body} :qid {name}{''.join(map(self._pattern, patterns))}))"
            )
        self.state(body)

    def _for_each_use(self, head: Symbol, says: Callable[[str, list[str]], str]) -> None:
        args = [f"x{position}" for position in range(len(head.takes))]
        if not args:
            self.state(says(self.name(head), args))
            return
        term = f"({' '.join([self.name(head), *args])})"
        bound = " ".join(
            f"({arg} {self.sort(kind)})" for arg, kind in zip(args, head.takes, strict=True)
        )
        self.state(
            f"(forall ({bound}) (! {says(term, args)} :weight 0 :qid free :pattern ({term})))"
        )

    def close(self) -> None:
        """States what needs no proof: constructors are distinct and one to one."""
        tags: dict[Type, str] = {}
        for number, head in enumerate(self.symbols()):
            if head.role is not Role.VARIABLE and head.result in self._matched:
                self._for_each_use(head, partial(_mark, self._matched[head.result]))
            if head.role is Role.CONSTRUCTOR:
                if head.result not in tags:
                    tags[head.result] = self.helper([head.result], INT)
                self._constructor(head, tags[head.result], number)

    def _constructor(self, head: Symbol, tag: str, number: int) -> None:
        inverses = [self.helper([head.result], kind) for kind in head.takes]

        def says(term: str, args: list[str]) -> str:
            parts = [f"(= ({name} {term}) {arg})" for name, arg in zip(inverses, args, strict=True)]
            return f"(and (= ({tag} {term}) {number}) {' '.join(parts)})"

        self._for_each_use(head, says)


@contextmanager
def _settings(effort: Effort) -> Iterator[None]:
    """Those that Z3 takes only for the whole process."""
    settings = {
        # The library's facts have no finite model, so only their triggers instantiate them.
        "smt.mbqi.id": "model",
        "smt.qi.eager_threshold": str(effort.eager),
        "smt.qi.lazy_threshold": str(effort.depth),
    }
    before = {name: z3.get_param(name) for name in settings}
    z3.set_param(**settings)
    try:
        yield
    finally:
        z3.set_param(**before)


def _solver(effort: Effort, *, with_proofs: bool) -> z3.Solver:
    solver = z3.SimpleSolver(ctx=z3.Context(proof=with_proofs))
    uses_models = effort.uses_models and with_proofs
    solver.set(auto_config=False, rlimit=effort.work, random_seed=effort.seed, mbqi=uses_models)
    return solver


def _instantiations(proof: z3.ExprRef) -> Iterator[tuple[str, dict[str, z3.ExprRef]]]:
    """The name of each quantifier that the proof instantiates, and its variables' values."""
    context, seen, pending = proof.ctx.ref(), set(), [proof.ast]
    while pending:
        step = pending.pop()
        if step.value in seen or z3.Z3_get_ast_kind(context, step) != z3.Z3_APP_AST:
            continue
        seen.add(step.value)
        if (
            z3.Z3_get_decl_kind(context, z3.Z3_get_app_decl(context, step))
            == z3.Z3_OP_PR_QUANT_INST
        ):
            rule = z3.ExprRef(step, proof.ctx)
            quantifier = rule.arg(0).arg(0).arg(0)
            names = map(quantifier.var_name, range(quantifier.num_vars()))
            yield quantifier.qid(), dict(zip(names, rule.decl().params(), strict=True))
        # The last argument of a step is what it proves.
        premises = range(z3.Z3_get_app_num_args(context, step) - 1)
        pending += [z3.Z3_get_app_arg(context, step, position) for position in premises]


def _solved(clause: Clause, values: dict[Term, Term], example: Callable[[Type], Term]) -> Instance:
    """Z3 drops a variable that is unused, or that an equation determines."""
    equations = [term.args for term in subterms([clause.body]) if term.name == "="]
    equations += [sides[::-1] for sides in equations]
    for _ in clause.variables:
        for variable, value in equations:
            if variable.role is Role.VARIABLE and values.keys() >= set(value.free):
                values.setdefault(variable, substitute(value, values))
    return Instance(clause, {it: values.get(it) or example(it.type) for it in clause.variables})


def find_instances(
    clauses: Mapping[Clause, Sequence[Trigger]], example: Callable[[Type], Term], effort: Effort
) -> list[Instance] | None:
    problem, ordered = _Problem(), list(clauses)
    for number, clause in enumerate(ordered):
        problem.add(number, clause, clauses[clause])
    problem.close()
    with _settings(effort):
        solver = _solver(effort, with_proofs=True)
        problem.send(solver)
        if solver.check() != z3.unsat:
            return None
    found = [Instance(clause, {}) for clause in ordered if not clause.variables]
    for name, exprs in _instantiations(solver.proof()):
        if name.startswith(("fact", "model")):
            clause = ordered[int(name.removeprefix("fact").removeprefix("model"))]
            values = {
                variable: problem.read(exprs[problem.text(variable)], example)
                for variable in clause.variables
                if problem.text(variable) in exprs
            }
            found.append(_solved(clause, values, example))
    return _needed(found, effort)


def _needed(instances: Sequence[Instance], effort: Effort) -> list[Instance] | None:
    by_formula = {substitute(it.clause.body, it.values): it for it in reversed(instances)}
    formulas = list(reversed(by_formula))
    problem, solver = _Problem(), _solver(effort, with_proofs=False)
    switches = list(map(problem.switch, formulas))
    problem.close()
    problem.send(solver)
    core = minimal_core(solver, [z3.Bool(name, solver.ctx) for name in switches])
    return None if core is None else [by_formula[formulas[position]] for position in core]
