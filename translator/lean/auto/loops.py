"""What is known of a `for` loop: each part of what it carries was last changed by some turn."""

from collections.abc import Iterator
from dataclasses import replace

from translator import ir
from translator.ir.datatypes import BOOL, DictType, MapType, SetType, TupleType, is_mutable
from translator.lean.auto.axioms import Axiom
from translator.lean.auto.comprehensions import Description
from translator.lean.auto.terms import (
    PROP,
    Term,
    binders,
    connect,
    equal,
    function,
    negation,
    quantify,
    substitute,
)
from translator.lean.auto.vocabulary import half, operation
from translator.lean.data import apply
from translator.lean.expressions import OPEN
from translator.text.layout import Text


class Loop(Description):
    def facts(self) -> Iterator[Axiom]:
        loop, name, reader = self._part.expr, self._part.name, self._reader
        assert isinstance(loop, ir.Fold)
        self._loop = loop
        self._source, self._start = (
            reader.term(it, self._scope) for it in (loop.source, loop.start)
        )
        self._carried = reader.variable("carried", loop.type)
        with self._printer.binding(self._part.variables):
            self._define(f"{name}_turn", (loop.carried, loop.var), loop.body)
        turn = function(name, f"{name}_turn p", PROP, self._args)
        self._operands = [turn.lean, self._start.lean, self._source.lean]
        self._abbreviate(f"{name}_before", apply("Auto.before", *self._operands))
        idle = connect("→", self._idles(), equal(self._whole, self._start))
        yield self._fact("idle", (), idle, apply("Auto.loop_idle", *self._operands))
        # A flag among plain values is the mark of a loop that is left early.
        parts = loop.type.parts() if isinstance(loop.type, TupleType) else (loop.type,)
        is_search = BOOL in parts and not is_mutable(loop.type)
        for number, (variables, look) in enumerate(self._looks(self._carried), 1):
            for fact in self._about(number, variables, look):
                yield replace(fact, is_rare=True) if is_search else fact
        yield from self._of_first_change() if is_search else ()

    def _idles(self) -> Term:
        x = self._reader.variable("x", self._loop.var.type)
        same = equal(self._turn(self._start, x), self._start)
        return quantify("∀", [x], connect("→", operation("∈", x, self._source), same))

    def _of_first_change(self) -> Iterator[Axiom]:
        x, y = (self._reader.variable(label, self._loop.var.type) for label in "xy")
        found = self._turn(self._start, x)
        stays = quantify("∀", [y], equal(self._turn(found, y), found))
        is_result = connect("→", stays, equal(self._whole, found))
        first = connect(
            "∧", operation("∈", x, self._source), negation(equal(found, self._start)), is_result
        )
        body = connect("∨", self._idles(), quantify("∃", [x], first))
        yield self._fact("first", (), body, apply("Auto.loop_first", *self._operands))

    def _looks(self, value: Term) -> Iterator[tuple[list[Term], Term]]:
        """The smallest parts of a value, with the variables that pick each."""
        match value.type:
            case TupleType():
                yield from self._looks(half(value, 0))
                yield from self._looks(half(value, 1))
            case SetType(item):
                member = self._reader.variable("member", item)
                yield [member], operation("∈", member, value)
            case MapType(key=kind):
                key = self._reader.variable("key", kind)
                for more, look in self._looks(operation("get", value, key)):
                    yield [key, *more], look
                if isinstance(value.type, DictType):
                    yield from self._looks(operation("keys", value))
            case _:
                yield [], value

    def _before(self, item: Term) -> Term:
        name = f"{self._part.name}_before"
        return function(name, f"{name} p", self._loop.type, [*self._args, item])

    def _turn(self, carried: Term, item: Term) -> Term:
        scope = {**self._scope, self._loop.carried.name: carried, self._loop.var.name: item}
        return self._reader.term(self._loop.body, scope)

    def _about(self, number: int, variables: list[Term], look: Term) -> Iterator[Axiom]:
        whole, start = self._whole, self._start
        x, y = (self._reader.variable(label, self._loop.var.type) for label in "xy")

        def seen(carried: Term) -> Term:
            return substitute(look, {self._carried: carried})

        def same(first: Term, second: Term) -> Term:
            sides = seen(first), seen(second)
            return connect("↔", *sides) if look.type == PROP else equal(*sides)

        def some_turn(*conditions: Term) -> Term:
            return quantify("∃", [y], connect("∧", operation("∈", y, self._source), *conditions))

        def fact(word: str, more: list[Term], body: Term, when: Term) -> Axiom:
            relation = Text("Auto.iff_isEq" if look.type == PROP else "Auto.eq_isEq")
            picks = Text(f"fun{binders([self._carried])} => {look!r}", OPEN)
            given = [relation, *self._operands, picks, *(variable.lean for variable in more)]
            proof = apply(f"Auto.loop_{word}", *given)
            return self._fact(f"{word}_{number}", [*variables, *more], body, proof, (seen(when),))

        nodup, inside = operation("Nodup", self._source), operation("∈", x, self._source)
        other, after = negation(equal(y, x)), self._turn(self._before(y), y)
        changes, is_last = negation(same(after, self._before(y))), same(whole, after)
        cases = connect("∨", same(whole, start), some_turn(changes, is_last))
        yield fact("end", [], connect("→", nodup, cases), whole)
        cases = connect("∨", same(self._before(x), start), some_turn(other, changes))
        yield fact("before", [x], connect("→", nodup, inside, cases), self._before(x))
        lasts = same(whole, self._turn(self._before(x), x))
        cases = connect("∨", lasts, some_turn(other, changes, is_last))
        yield fact("after", [x], connect("→", nodup, inside, cases), whole)
        state = self._reader.variable("state", self._loop.type)
        after = self._turn(state, y)
        last_change = connect("∧", negation(same(after, state)), same(whole, after))
        cases = connect("∨", same(whole, start), some_turn(quantify("∃", [state], last_change)))
        yield replace(fact("any", [], cases, whole), is_rare=True)
