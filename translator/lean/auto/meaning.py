"""What the IR means in plain logic, with a proof that the generated Lean means the same.

A term is equal by definition to what `Printer` prints. A formula comes with a proof of `↔`, built
from one rule for each construct, so these functions follow `Printer` case by case.
"""

from collections.abc import Callable, Iterable
from typing import TypeAlias

from translator import ir
from translator.ir import build
from translator.ir.datatypes import (
    BOOL,
    INT,
    ListType,
    MapType,
    NodeType,
    RecordType,
    SetType,
    TupleType,
    Type,
)
from translator.lean.auto.equivalences import (
    Meaning,
    Predicate,
    binding,
    branching,
    by,
    denied,
    joined,
    quantified,
    through,
)
from translator.lean.auto.parts import STATES, Parts, Scope
from translator.lean.auto.terms import (
    FALSE,
    TRUE,
    Term,
    connect,
    equal,
    negation,
    numeral,
)
from translator.lean.auto.vocabulary import YES, Vocabulary, element, item, operation, pair
from translator.lean.expressions import is_plain, is_proposition

_OPERATIONS = {
    **{"add": "+", "sub": "-", "mul": "*", "neg": "neg", "min": "min", "max": "max"},
    **{"number": "number", "range": "Py.range", "some": "some", "unwrap": "get!"},
    **{"to_set": "FinSet.of", "insert": "add", "discard": "discard", "powerset": "powerset"},
    **{"union": "∪", "intersection": "∩", "difference": "\\", "concat": "++"},
    **{"least": "least", "greatest": "greatest", "reverse": "reverse", "position": "position"},
    **{"take": "Py.take", "drop": "Py.drop", "keys": "keys", "without": "without"},
    **{"size": "size", "lookup": "get", "store": "set"},
}
_ON_LISTS = {"size": "Py.len", "lookup": "Py.get", "store": "Py.set"}
_UNIONS = {"∪": ("∨", "in_union"), "∩": ("∧", "in_inter"), "++": ("∨", "in_append")}


def _collection(kind: Type) -> str:
    return "set" if isinstance(kind, SetType) else "list"


class Reader:
    """Reads one declaration. Each variable that it binds gets a name of its own."""

    def __init__(
        self, spec: ir.Spec, vocabulary: Vocabulary, parts: Parts, bodies: "Bodies"
    ) -> None:
        self.spec = spec
        self.vocabulary = vocabulary
        self.parts = parts
        self._body_of = bodies
        self._taken: set[str] = set()

    def variable(self, label: str, kind: Type) -> Term:
        name = self.vocabulary.names.globals.unused(label, self._taken)
        self._taken.add(name)
        return self.vocabulary.variable(name, kind)

    def variables(self, variables: Iterable[ir.Var]) -> dict[str, Term]:
        return {var.name: self.variable(var.label, var.type) for var in variables}

    # Terms

    def term(self, expr: ir.Expr, scope: Scope) -> Term:
        match expr:
            case ir.Const(value=value):
                return self.vocabulary.constant(value, expr.type)
            case ir.Var(name=name):
                return scope[name]
            case ir.Param(name=name):
                return self.vocabulary.parameter(name, expr.type)
            case ir.Field(after=after):
                return self.vocabulary.state_variable(expr, scope[STATES[after]])
            case ir.Let() | ir.Assert() | ir.Call():
                return self.term(*self.entered(expr, scope))
            case ir.Op() if not is_proposition(expr):
                return self._operation(expr, [self.term(arg, scope) for arg in expr.args])
        return self.parts.term(expr, scope)

    def entered(self, expr: ir.Expr, scope: Scope) -> tuple[ir.Expr, Scope]:
        """What is left after each `let`, assertion and call that Lean sees through."""
        match expr:
            case ir.Let(var=var, value=value, body=body):
                return self.entered(body, {**scope, var.name: self.term(value, scope)})
            case ir.Assert(body=body):
                return self.entered(body, scope)
            case ir.Call(function=function, args=args):
                return self.entered(self._body_of(function), self._call(function.args, args, scope))
        return expr, scope

    def _call(self, names: Iterable[ir.Var], args: Iterable[ir.Expr], scope: Scope) -> Scope:
        given = {var.name: self.term(arg, scope) for var, arg in zip(names, args, strict=True)}
        return {name: scope[name] for name in STATES if name in scope} | given

    def _operation(self, expr: ir.Op, args: list[Term]) -> Term:
        kind, words = expr.type, self.vocabulary
        match expr.op:
            case "div" | "mod":
                if isinstance(expr.args[1], ir.Const) and expr.args[1].value > 0:
                    return operation("/" if expr.op == "div" else "%", *args)
                return operation(f"Int.f{expr.op}", *args)
            case "nodes":
                node = element(kind)
                assert isinstance(node, NodeType)
                return words.nodes(node)
            case "tuple":
                assert isinstance(kind, TupleType)
                return pair(kind, args)
            case "item":
                return item(args[0], expr.detail)
            case "record":
                assert isinstance(kind, RecordType)
                return words.record(kind, kind.variant(expr.detail), args)
            case "field":
                return words.accessor(args[0], expr.detail)
            case "is_variant":
                assert isinstance(args[0].type, RecordType)
                return words.tester(args[0], args[0].type.variant(expr.detail))
            case "set" | "list":
                return words.listing(kind, args)
            case "append":
                return operation("++", args[0], words.listing(kind, args[1:]))
        is_on_list = expr.op in _ON_LISTS and isinstance(args[0].type, ListType)
        return operation((_ON_LISTS if is_on_list else _OPERATIONS)[expr.op], *args)

    # Conditions

    def truth(self, expr: ir.Expr, scope: Scope) -> Meaning:
        """Of `term = true`, for what `Printer.term` prints."""
        expr, scope = self.entered(expr, scope)
        if is_proposition(expr):
            return through("decide_iff", self.proposition(expr, scope))
        match expr:
            case ir.If(condition=condition, then=then, otherwise=otherwise):
                yes, no = self.truth(then, scope), self.truth(otherwise, scope)
                return branching("ite_true", self.proposition(condition, scope), yes, no)
            case ir.Binder(op=name, source=source):
                meaning = self._over(expr, scope, lambda inner: self.truth(expr.body, inner))
                return through(f"{_collection(source.type)}_{name}", meaning)
        value = self.term(expr, scope)
        inner, inner_scope = self.parts.opened(value)
        if inner is None or isinstance(inner, ir.Fold):
            return Meaning(equal(value, YES))
        return self.truth(inner, inner_scope)

    def proposition(self, expr: ir.Expr, scope: Scope) -> Meaning:
        """Of what `Printer.proposition` prints."""
        match expr:
            case ir.Op(op="not", args=(inner,)):
                return denied(self.proposition(inner, scope))
            case ir.Op(op="and" | "or" | "implies", args=args):
                connective = {"and": "∧", "or": "∨", "implies": "→"}[expr.op]
                return joined(connective, *(self.proposition(arg, scope) for arg in args))
            case ir.Op(op="in", args=(value, collection)):
                return self.member(self.term(value, scope), self.term(collection, scope))
            case ir.Op(op="eq" | "ne", args=(left, right)):
                meaning = self._equality(left, right, scope)
                return meaning if expr.op == "eq" else denied(meaning)
            case ir.Op(op="lt" | "le" | "gt" | "ge", args=args):
                left_term, right_term = (self.term(arg, scope) for arg in args)
                if expr.op in ("gt", "ge"):
                    left_term, right_term = right_term, left_term
                return self._order(expr.op in ("lt", "gt"), left_term, right_term)
            case ir.Op(op="subset", args=args):
                small, large = (self.term(arg, scope) for arg in args)
                return through("subset_iff", self.each(small, lambda x: self.member(x, large)))
            case ir.Binder(op="all" | "any", var=var) if is_plain(expr.source):
                if not build.is_nodes(expr.source):
                    return self._over(expr, scope, lambda it: self.proposition(expr.body, it))
                bound = self.variable(var.label, var.type)
                body = self.proposition(expr.body, {**scope, var.name: bound})
                return quantified("∀" if expr.op == "all" else "∃", bound, body)
            case ir.StepsTo(action=action, args=args):
                return self.step(action, self._call(action.args, args, scope))
            case ir.Const(value=value):
                return Meaning(TRUE if value else FALSE)
        return self.truth(expr, scope)

    def _equality(self, left: ir.Expr, right: ir.Expr, scope: Scope) -> Meaning:
        if left.type == BOOL:
            first, second = self.truth(left, scope), self.truth(right, scope)
            return by("Auto.bool_eq", connect("↔", first.formula, second.formula), first, second)
        one, other = self.term(left, scope), self.term(right, scope)
        if other.name == "[]" and one.name not in self.parts.by_name:
            return by("Auto.length_zero", equal(operation("Py.len", one), numeral(0)))
        if other.name in ("[]", "∅") and not isinstance(one.type, MapType):
            nothing = self.each(one, lambda _: Meaning(FALSE))
            return through(f"{_collection(one.type)}_empty", nothing)
        if isinstance(one.type, ListType | MapType | SetType):
            return Meaning(operation("Same", one, other))
        return Meaning(equal(one, other))

    def _order(self, is_strict: bool, left: Term, right: Term) -> Meaning:
        name = "<" if is_strict else "≤"
        if left.type != INT:
            numbers = operation("number", left), operation("number", right)
            return by("Auto.node_lt" if is_strict else "Auto.node_le", operation(name, *numbers))
        if not is_strict and left.name == "size" and right is numeral(1):
            (members,) = left.args
            alike = self.each(members, lambda x: self.each(members, lambda y: Meaning(equal(x, y))))
            return through("at_most_one", alike)
        return Meaning(operation(name, left, right))

    # Collections

    def _over(self, expr: ir.Binder, scope: Scope, body: Callable[[Scope], Meaning]) -> Meaning:
        source, label = self.term(expr.source, scope), expr.var.label

        def holds(value: Term) -> Meaning:
            return body({**scope, expr.var.name: value})

        if expr.op == "all":
            return self.each(source, holds, label)
        if self._is_built(source):
            none = self.each(source, lambda value: denied(holds(value)), label)
            return by("Auto.any_iff", negation(none.formula), none)
        bound = self.variable(label, expr.var.type)
        return quantified("∃", bound, joined("∧", self.member(bound, source), holds(bound)))

    def _is_built(self, source: Term) -> bool:
        """Whether its members are better named by how they were made than by a variable."""
        expr, scope = self.parts.opened(source)
        match expr:
            case ir.Binder(op="filter"):
                return self._is_built(self.term(expr.source, scope))
            case ir.Binder(op="map" | "flat_map") | ir.If():
                return True
        if source.name == "FinSet.of":
            return self._is_built(source.args[0])
        return source.name in ("::", "[]", "∅", "List.finRange")

    def each(self, source: Term, holds: Predicate, label: str = "x") -> Meaning:
        """Of `∀ x ∈ source, holds x`."""
        if not self._is_built(source):
            bound = self.variable(label, element(source.type))
            return quantified("∀", bound, joined("→", self.member(bound, source), holds(bound)))
        expr, scope = self.parts.opened(source)
        if isinstance(expr, ir.Binder):
            return self._each_of_comprehension(expr, scope, holds, label)
        if isinstance(expr, ir.If):
            branches = (self.term(branch, scope) for branch in (expr.then, expr.otherwise))
            yes, no = (self.each(branch, holds, label) for branch in branches)
            return branching("all_ite", self.proposition(expr.condition, scope), yes, no)
        match source.name, source.args:
            case "FinSet.of", (inner,):
                return through("all_of", self.each(inner, holds, label))
            case "::", (head, tail) if tail.name == "[]":
                return through("all_single", holds(head))
            case "::", (head, tail):
                first, rest = holds(head), self.each(tail, holds, label)
                return by("Auto.all_cons", connect("∧", first.formula, rest.formula), first, rest)
            case "List.finRange", _:
                bound = self.variable(label, element(source.type))
                return binding("Auto.all_nodes", "∀", bound, holds(bound))
        return by("Auto.all_nil" if source.name == "[]" else "Auto.all_empty", TRUE)

    def _each_of_comprehension(
        self, expr: ir.Binder, scope: Scope, holds: Predicate, label: str
    ) -> Meaning:
        def of_element(value: Term) -> Meaning:
            inner = {**scope, expr.var.name: value}
            if expr.op == "filter":
                return joined("→", self.truth(expr.body, inner), holds(value))
            image = self.term(expr.body, inner)
            return holds(image) if expr.op == "map" else self.each(image, holds, label)

        meaning = self.each(self.term(expr.source, scope), of_element, expr.var.label)
        return through(f"all_{_collection(expr.type)}_{expr.op}", meaning)

    def member(self, value: Term, source: Term) -> Meaning:
        expr, scope = self.parts.opened(source)
        match expr:
            case ir.Binder(op="filter"):
                inside = self.member(value, self.term(expr.source, scope))
                kept = self.truth(expr.body, {**scope, expr.var.name: value})
                rule = f"Auto.in_{_collection(expr.type)}_filter"
                return by(rule, connect("∧", inside.formula, kept.formula), inside, kept)
            case ir.Binder(op="map" | "flat_map"):
                none = self.each(source, lambda other: Meaning(negation(equal(value, other))))
                return by("Auto.mem_iff", negation(none.formula), none)
            case ir.Binder(op="sort"):
                return through("in_sorted", self.member(value, self.as_list(expr.source, scope)))
            case ir.If(condition=condition, then=then, otherwise=otherwise):
                yes, no = (self.member(value, self.term(it, scope)) for it in (then, otherwise))
                return branching("in_ite", self.proposition(condition, scope), yes, no)
        return self._member_by_operation(value, source)

    def _member_by_operation(self, value: Term, source: Term) -> Meaning:
        match source.name, source.args:
            case ((("∪" | "∩" | "++") as name), operands):
                connective, rule = _UNIONS[name]
                left, right = (self.member(value, operand) for operand in operands)
                formula = connect(connective, left.formula, right.formula)
                return by(f"Auto.{rule}", formula, left, right)
            case "\\", operands:
                left, right = (self.member(value, operand) for operand in operands)
                formula = connect("∧", left.formula, negation(right.formula))
                return by("Auto.in_sdiff", formula, left, right)
            case "FinSet.of" | "toList", (inner,):
                rule = "in_toList" if source.name == "toList" else "in_of"
                return through(rule, self.member(value, inner))
            case "::", (head, tail) if tail.name == "[]":
                return by("Auto.in_single", equal(value, head))
            case "::", (head, tail):
                rest = self.member(value, tail)
                return by("Auto.in_cons", connect("∨", equal(value, head), rest.formula), rest)
            case "Py.range", (start, stop):
                bounds = operation("≤", start, value), operation("<", value, stop)
                return by("Auto.in_range", connect("∧", *bounds))
            case "List.finRange", _:
                return by("Auto.in_nodes", TRUE)
            case "[]" | "∅", _:
                return by("Auto.in_nil" if source.name == "[]" else "Auto.in_empty", FALSE)
        return Meaning(operation("∈", value, source))

    def as_list(self, collection: ir.Expr, scope: Scope) -> Term:
        term = self.term(collection, scope)
        return operation("toList", term) if isinstance(term.type, SetType) else term

    # Steps

    def step(self, action: ir.Action, scope: Scope) -> Meaning:
        """Of `step s action = some s'`, given the action's arguments."""
        return self.effect(with_domain(action), scope)

    def effect(self, body: ir.Expr, scope: Scope) -> Meaning:
        """Of `body = some s'`."""
        body, scope = self.entered(body, scope)
        if isinstance(body, ir.Require):
            test, rest = self.proposition(body.condition, scope), self.effect(body.body, scope)
            return by("Auto.require_iff", connect("∧", test.formula, rest.formula), test, rest)
        if isinstance(body, ir.If):
            yes, no = self.effect(body.then, scope), self.effect(body.otherwise, scope)
            return branching("ite_eq", self.proposition(body.condition, scope), yes, no)
        assert isinstance(body, ir.Commit)
        updates = dict(body.updates)
        equations = [
            equal(
                self.vocabulary.state_variable(variable, scope[STATES[1]]),
                self.term(updates.get(variable.name, variable), scope),
            )
            for variable in self.spec.variables
        ]
        return by(COMMIT, connect("∧", *equations) if equations else TRUE)


Bodies: TypeAlias = Callable[[ir.Function], ir.Expr]
COMMIT = "commit_iff'"
"""The theorem that says when two states are equal. No name from a spec has a prime."""


def with_domain(action: ir.Action) -> ir.Expr:
    domain = build.in_domain(action.choices)
    return (
        action.body if domain == build.TRUE else ir.Require(action.body.type, domain, action.body)
    )
