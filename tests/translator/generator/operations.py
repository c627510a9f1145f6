"""The operations that give a value of one particular type."""

from dataclasses import replace

from tests.translator.generator.expressions import Expressions, Scope
from tests.translator.generator.vocabulary import (
    BOOL,
    INT,
    LISTS,
    MAPS,
    SETS,
    Kind,
    constructor,
    of,
)

LARGE = ["2147483647", "-2147483647", "(-2147483647 - 1)", "1073741824", "46340 * 46340"]


class Operations(Expressions):
    """`Expressions.value` finds each method by the type's form."""

    def _int(self, kind: Kind, scope: Scope) -> str:
        a, choice = self.value(INT, scope), self.random.randrange(17)
        match choice:
            case 0 | 1:
                b = self.value(self.pick([INT, INT, *self.nodes]), scope)
                return f"({a} {self.pick('+-')} {b})"
            case 2:
                return f"({a} * ({self.value(INT, scope)} % 5 - 2))"
            case 3:
                return f"({a} {self.pick(['//', '%'])} {self.pick([2, 3, -2, -3, 1, -1])})"
            case 4:
                divisor = self.atom(INT, scope)
                text = f"({a} {self.pick(['//', '%'])} {divisor})"
                return self.guarded(text, f"{divisor} != 0", INT, scope)
            case 5:
                return f"({self.pick(['-', 'abs', '+'])}({a}))"
            case 6 if self.chance(0.3):
                return f"(({self.pick(LARGE)} {self.pick(['// 7', '// -7', '% -11', '+ 0'])}) % 5)"
            case 7:
                return f"int({self.value(self.pick([BOOL, *self.nodes]), scope)})"
            case 8:
                loops, inner = self.clauses(scope, ordered=False)
                return f"sum({self.value(self.pick([INT, INT, BOOL]), inner)}{loops})"
            case 9:
                item = self.handy(scope)
                items, wanted = self.value(of("list", item), scope), self.atom(item, scope)
                if self.chance(0.5):
                    return f"{items}.count({wanted})"
                return self.guarded(f"{items}.index({wanted})", f"{wanted} in {items}", INT, scope)
            case 12:
                small = f"({self.atom(INT, scope)} % 4)"
                forms = [
                    "{} & {}",
                    "{} | -{}",
                    "{} ^ {}",
                    "{} % 9 << {}",
                    "{} >> {}",
                    "({} % 5) ** 2 + ~{}",
                ]
                return f"({self.pick(forms).format(a, small)})"
            case 13:
                return f"{self.pick(['int', 'ceil', 'floor'])}({a} / {self.pick([2, 3, 4])})"
            case 14 if self.int_enums:
                member = self.value(self.pick(self.int_enums), scope)
                return self.pick([f"{member}.value", f"({member} + {a})"])
            case 15:
                item = self.handy(scope)
                items, wanted = self.iterable(item, scope), self.atom(item, scope)
                return self.pick([f"Counter({items})[{wanted}]", f"list({items}).count({wanted})"])
            case 10 if found := self.place(scope, *MAPS, *SETS, *LISTS, "deque"):
                return f"len({found[0]})"
        return f"len({self.value(of(self.pick([*SETS, *LISTS]), self.handy(scope)), scope)})"

    def _bool(self, kind: Kind, scope: Scope) -> str:
        value, item = self.value, self.handy(scope)
        order = self.pick(["<", "<=", ">", ">="])
        match self.random.randrange(15) if scope.depth >= 0 else self.pick([2, 3, 5]):
            case 0 | 1:
                terms = (value(BOOL, scope) for _ in self.some(2, 3))
                return f"({self.pick([' and ', ' or ']).join(terms)})"
            case 2:
                item = self.handy(scope, ordered=True)
                return f"({f' {order} '.join(value(item, scope) for _ in self.some(2, 3))})"
            case 3 if found := self.place(scope):
                return f"({found[0]} {self.pick(['==', '!='])} {value(found[1], scope)})"
            case 4:
                return f"(not {self.test(scope)})"
            case 5 if found := self.place(scope, "optional", "union"):
                if found[1].form == "union":
                    return f"isinstance({found[0]}, {self.pick(found[1].parts)})"
                return f"({found[0]} is {self.pick(['', 'not '])}None)"
            case 6:
                items = self.iterable(item, scope)
                return f"({value(item, scope)} {self.pick(['in', 'not in'])} {items})"
            case 7:
                a, b = (value(of(self.pick(SETS), item), scope) for _ in range(2))
                method = self.pick(["issubset", "issuperset", "isdisjoint"])
                return self.pick([f"({a} {order} {b})", f"{a}.{method}({b})"])
            case 8 | 9:
                # Over a set, whether an exception is reached depends on the order.
                ordered = self.chance(0.5)
                calm = replace(scope, risky=scope.risky and ordered)
                loops, inner = self.clauses(calm, ordered=ordered)
                return f"{self.pick(['all', 'any'])}({self.test(inner)}{loops})"
            case 12:
                return f"({value(BOOL, scope)} {self.pick('&|^')} {value(BOOL, scope)})"
            case 13:
                return f"({value(INT, scope)} {order} {value(INT, scope)} / {self.pick([2, 3])})"
            case 14 if self.int_enums:
                kind = self.pick(self.int_enums)
                return f"({value(kind, scope)} {order} {value(self.pick([kind, INT]), scope)})"
            case 10 if found := self.place(scope, *MAPS):
                return f"({value(found[1].parts[0], scope)} in {found[0]})"
        return f"({value(item, scope)} {self.pick(['==', '!='])} {value(item, scope)})"

    def _node(self, kind: Kind, scope: Scope) -> str:
        nodes = self.all_nodes(kind)
        wrap = "" if scope.risky and self.chance(0.15) else f" % len({nodes})"
        return f"{nodes}[({self.value(INT, scope)}){wrap}]"

    def _record(self, kind: Kind, scope: Scope) -> str:
        if not kind.parts or self.chance(0.5):
            return self._built(kind, scope)
        name, part = self.pick(list(zip(kind.labels, kind.parts, strict=True)))
        if kind in self.named_tuples:
            return f"{self.value(kind, scope)}._replace({name}={self.value(part, scope)})"
        return f"replace({self.value(kind, scope)}, {name}={self.value(part, scope)})"

    def _set(self, kind: Kind, scope: Scope) -> str:
        value = self.value
        match self.random.randrange(7):
            case 0 | 1:
                other = value(of(self.pick(SETS), kind.item), scope)
                return f"({value(kind, scope)} {self.pick('|&-^')} {other})"
            case 2:
                loops, inner = self.clauses(scope, ordered=False)
                element = value(kind.item, inner)
                return (
                    f"{{{element}{loops}}}"
                    if kind.form == "set"
                    else f"frozenset({element}{loops})"
                )
            case 3:
                return f"{kind.form}({self.iterable(kind.item, scope)})"
            case 5:
                groups = value(of("list", of("frozenset", kind.item)), scope)
                return f"{kind.form}().union(*{groups})"
            case 4:
                method = self.pick(["union", "intersection", "difference"])
                return f"{value(kind, scope)}.{method}({value(of('list', kind.item), scope)})"
        return self._built(kind, scope)

    def _list(self, kind: Kind, scope: Scope) -> str:
        """What grows is cut short, or a loop could double it again and again."""
        value, item = self.value, kind.item
        match self.random.randrange(9):
            case 7 if not item.is_mutable:
                return f"{constructor(kind)}([*{value(kind, scope)}, {value(item, scope)}])[:6]"
            case 8 if not item.is_mutable:
                name, other = self.local(scope.names), self.handy(scope)
                function = f"lambda {name}: {value(item, scope.plus({name: other}))}"
                return f"{constructor(kind)}(map({function}, {value(of('list', other), scope)}))"
            case 0:
                return f"({value(kind, scope)} + {value(kind, scope)})[:6]"
            case 1 | 2:
                start, stop = (value(INT, scope) if self.chance(0.6) else "" for _ in range(2))
                return f"{value(kind, scope)}[{start}:{stop}]"
            case 3:
                loops, inner = self.clauses(scope, ordered=True)
                return f"{constructor(kind)}({self.new(item, inner)}{loops})[:6]"
            case 4 if item.is_ordered:
                key = self.key(item, scope)
                items = value(of("list", item), scope) if key else self.iterable(item, scope)
                text = f"sorted({items}{key}{self.pick(['', ', reverse=True'])})"
                return text if kind.form == "list" else f"tuple({text})"
            case 5 if not item.is_mutable:
                return f"({value(kind, scope)} * ({value(INT, scope)} % 4 - 1))[:6]"
        return self._built(kind, scope)

    def _dict(self, kind: Kind, scope: Scope) -> str:
        key, item = kind.parts
        keys = self.all_nodes(key) if kind.form == "table" else self.iterable(key, scope)
        if self.chance(0.3) and not item.is_mutable:
            return f"dict.fromkeys({keys}, {self.value(item, scope)})"
        if kind.form == "table" or self.chance(0.4):
            return self._built(kind, scope)
        if self.chance(0.4):
            loops, inner = self.clauses(scope, ordered=True)
            return f"{{{self.value(key, inner)}: {self.new(item, inner)}{loops}}}"
        name = self.local(scope.names)
        inner = scope.plus({name: key})
        only = f" if {self.test(inner)}" if self.chance(0.3) else ""
        return f"{{{name}: {self.new(item, inner)} for {name} in {keys}{only}}}"

    _frozenset, _sequence, _table = _set, _list, _dict
