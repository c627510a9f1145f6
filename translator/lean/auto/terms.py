"""First-order terms and formulas, each of which prints as the Lean that it stands for."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from functools import cache, cached_property, reduce

from translator.immutable import immutable
from translator.ir.datatypes import INT, Scalar, Type
from translator.lean.data import APPLICATION
from translator.lean.expressions import OPEN
from translator.text.layout import ATOM, Text, beside, hanging, series

PROP = Scalar("Prop")
STATE = Scalar("State")


class Role(Enum):
    VARIABLE = auto()
    FUNCTION = auto()
    CONSTRUCTOR = auto()
    ARITHMETIC = auto()
    CONNECTIVE = auto()
    QUANTIFIER = auto()


@immutable(eq=False)
class Symbol:
    """`template` has a `{k}` for each argument, which must bind as tightly as `slots[k]`.

    Arguments are in the order in which Lean applies them. A variable's `annotation` is its type.
    """

    name: str
    role: Role
    result: Type
    takes: tuple[Type, ...]
    template: str
    binding: int
    slots: tuple[int, ...]
    annotation: str


symbol = cache(Symbol)


@immutable(eq=False)
class Term:
    """Made only by `make`, so equal terms are one object. A quantifier has (variable, body)."""

    symbol: Symbol
    args: tuple["Term", ...]

    @cached_property
    def name(self) -> str:
        return self.symbol.name

    @cached_property
    def role(self) -> Role:
        return self.symbol.role

    @cached_property
    def type(self) -> Type:
        return self.symbol.result

    @cached_property
    def is_interpreted(self) -> bool:
        """Whether its outermost symbol is one of logic or of linear arithmetic."""
        return self.role in (Role.ARITHMETIC, Role.CONNECTIVE) or self.name == "="

    @cached_property
    def free(self) -> tuple["Term", ...]:
        if self.role is Role.VARIABLE:
            return (self,)
        found = dict.fromkeys(variable for arg in self.args for variable in arg.free)
        if self.role is Role.QUANTIFIER:
            del found[self.args[0]]
        return tuple(found)

    @cached_property
    def has_quantifier(self) -> bool:
        return self.role is Role.QUANTIFIER or any(arg.has_quantifier for arg in self.args)

    @cached_property
    def lean(self) -> Text:
        if self.role is Role.QUANTIFIER:
            variables, body = unbind(self, self.name)
            head = f"{self.name}{binders(variables)},"
            return Text(hanging(head, body.lean.text), OPEN)
        if self.role is Role.CONNECTIVE and len(self.args) == 2:
            left, right = map(Text.within, (arg.lean for arg in self.args), self.symbol.slots)
            return Text(series([left, right], f" {self.name} "), self.symbol.binding)
        if self.role is Role.CONNECTIVE and self.args:
            return Text(beside("¬", self.args[0].lean.within(APPLICATION)), self.symbol.binding)
        args = map(Text.within, (arg.lean for arg in self.args), self.symbol.slots)
        return Text(self.symbol.template.format(*args), self.symbol.binding)

    def __repr__(self) -> str:
        return " ".join(self.lean.text.split())


@cache
def make(head: Symbol, *args: Term) -> Term:
    if head.name == "*" and head.role is Role.FUNCTION and any(map(is_numeral, args)):
        # A product becomes linear when a numeral takes the place of a variable.
        return make(symbol(*{**vars(head), "role": Role.ARITHMETIC}.values()), *args)
    return Term(head, args)


def leaf(text: str, kind: Type, role: Role = Role.FUNCTION, annotation: str = "") -> Term:
    template = text.replace("{", "{{").replace("}", "}}")
    return make(symbol(text, role, kind, (), template, ATOM, (), annotation))


def function(
    name: str, head: str, result: Type, args: Sequence[Term], role: Role = Role.FUNCTION
) -> Term:
    """`head` applied to the arguments."""
    template = " ".join([head, *(f"{{{position}}}" for position in range(len(args)))])
    binding = APPLICATION if " " in template else ATOM
    takes = tuple(arg.type for arg in args)
    return make(
        symbol(name, role, result, takes, template, binding, (ATOM,) * len(args), ""), *args
    )


def notation(
    name: str,
    template: str,
    result: Type,
    args: Sequence[Term],
    levels: Sequence[int],
    role: Role = Role.FUNCTION,
) -> Term:
    """`levels` says how tightly the whole binds, and then each argument."""
    takes = tuple(arg.type for arg in args)
    return make(
        symbol(name, role, result, takes, template, levels[0], tuple(levels[1:]), ""), *args
    )


def numeral(value: int) -> Term:
    template = f"({value} : Int)"
    return make(symbol(str(value), Role.ARITHMETIC, INT, (), template, ATOM, (), ""))


def is_numeral(term: Term) -> bool:
    return term.role is Role.ARITHMETIC and not term.args


TRUE = leaf("True", PROP, Role.CONNECTIVE)
FALSE = leaf("False", PROP, Role.CONNECTIVE)
BEFORE = leaf("s", STATE)
AFTER = leaf("s'", STATE)

_LEVELS = {"∧": (35, 36, 35), "∨": (30, 31, 30), "→": (OPEN, 26, OPEN), "↔": (OPEN, 21, 21)}


def connect(name: str, *parts: Term) -> Term:
    """Two or more formulas joined by ∧, ∨, → or ↔, nested to the right."""

    def join(right: Term, left: Term) -> Term:
        return notation(name, "", PROP, (left, right), _LEVELS[name], Role.CONNECTIVE)

    return reduce(join, reversed(parts))


def negation(formula: Term) -> Term:
    return notation("¬", "", PROP, (formula,), (40, APPLICATION), Role.CONNECTIVE)


def signed(formula: Term, value: bool) -> Term:
    return formula if value else negation(formula)


def equal(left: Term, right: Term) -> Term:
    return notation("=", "{0} = {1}", PROP, (left, right), (50, 51, 51))


def quantify(name: str, variables: Sequence[Term], body: Term) -> Term:
    for variable in reversed(variables):
        body = notation(name, "", PROP, (variable, body), (OPEN,), Role.QUANTIFIER)
    return body


def unbind(formula: Term, quantifier: str) -> tuple[list[Term], Term]:
    """The variables of the outermost quantifiers of this kind, and what is under them."""
    variables = []
    while formula.name == quantifier:
        variable, formula = formula.args
        variables.append(variable)
    return variables, formula


def binders(variables: Iterable[Term], brackets: str = "()") -> str:
    """`(x : T) (y : U)`, each with a space before it."""
    return "".join(
        f" {brackets[0]}{variable.name} : {variable.symbol.annotation}{brackets[1]}"
        for variable in variables
    )


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """No quantifier in the term may bind a key, or a variable of a value."""
    done = dict(values)

    def visit(part: Term) -> Term:
        if part not in done:
            done[part] = make(part.symbol, *map(visit, part.args)) if part.args else part
        return done[part]

    return visit(term)


def instantiate(quantified: Term, value: Term) -> Term:
    variable, body = quantified.args
    return substitute(body, {variable: value})


def subterms(roots: Iterable[Term]) -> Iterator[Term]:
    """Each once, after its arguments."""
    seen: set[Term] = set()

    def visit(term: Term) -> Iterator[Term]:
        if term not in seen:
            seen.add(term)
            for arg in term.args:
                yield from visit(arg)
            yield term

    for root in roots:
        yield from visit(root)
