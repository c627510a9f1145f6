"""Random statements and helpers, as lines of Python."""

from dataclasses import dataclass, replace
from random import Random

from tests.translator.generator.expressions import Scope
from tests.translator.generator.operations import Operations
from tests.translator.generator.vocabulary import BOOL, INT, LISTS, TEXTS, Kind, of

MOST_HELPERS = 3


@dataclass(frozen=True)
class Block:
    """What may be written where a statement stands."""

    depth: int
    requires: bool = False
    in_loop: bool = False
    returns: Kind | None = None


@dataclass(frozen=True)
class Helper:
    name: str
    arguments: dict[str, Kind]
    returns: Kind | None
    risky: bool
    reads: frozenset[str]


def indented(lines: list[str]) -> list[str]:
    return [f"    {it}" for it in lines]


class Statements(Operations):
    def __init__(self, random: Random) -> None:
        super().__init__(random)
        self.methods: list[list[str]] = []
        self._helpers: list[Helper] = []
        self._begun = 0

    def method(
        self, name: str, arguments: dict[str, Kind], returns: object, body: list[str]
    ) -> list[str]:
        signature = "".join(f", {it}: {kind}" for it, kind in arguments.items())
        doc = [repr(self.pick(TEXTS) + self.pick(TEXTS))] if self.chance(0.5) else []
        return [f"def {name}(self{signature}) -> {returns}:", *indented([*doc, *body])]

    def call(self, kind: Kind | None, scope: Scope) -> str | None:
        """With no type, of a method that may require and write."""
        members = {it: of for it, of in scope.places.items() if it.startswith("self.")}
        fitting = [
            helper
            for helper in self._helpers
            if helper.returns == kind
            and helper.risky <= scope.risky
            and helper.reads <= members.keys()
        ]
        if not fitting and self._begun >= MOST_HELPERS:
            return None
        helper = self.pick(fitting) if fitting else self._helper(kind, members, scope)
        given = [
            self.value(argument, replace(scope, depth=1)) for argument in helper.arguments.values()
        ]
        if given and self.chance(0.2):
            given[-1] = f"{list(helper.arguments)[-1]}={given[-1]}"
        return f"self.{helper.name}({', '.join(given)})"

    def _helper(self, kind: Kind | None, members: dict[str, Kind], caller: Scope) -> Helper:
        self._begun += 1
        owned = frozenset() if kind else caller.owned & members.keys()
        scope = Scope(members, owned, caller.risky)
        kinds = [self.pick([self.handy(scope), *members.values()]) for _ in self.some(0, 2)]
        arguments = {
            self.local(scope.names): argument
            for argument in kinds
            if kind or not argument.is_mutable
        }
        scope = scope.plus(arguments)
        helper = Helper(self.member(), arguments, kind, scope.risky, frozenset(members))
        body = self.body(scope, Block(2, requires=kind is None, returns=kind))
        self.methods.append(self.method(helper.name, arguments, kind, body))
        self._helpers.append(helper)
        return helper

    def body(self, scope: Scope, block: Block, least: int = 1, most: int = 3) -> list[str]:
        lines: list[str] = []
        for _ in self.some(0 if block.returns else least, most - bool(block.returns)):
            more, scope = self.statement(scope, block)
            lines += more
        return [*lines, f"return {self.stored(block.returns, scope)}"] if block.returns else lines

    def suite(self, head: str, scope: Scope, block: Block) -> list[str]:
        inner, lines = replace(block, depth=block.depth - 1), []
        for _ in self.some(1, 2):
            more, scope = self.statement(scope, inner)
            lines += more
        if self.chance(0.15) and not head.startswith("for "):
            result = f" {self.stored(block.returns, scope)}" if block.returns else ""
            exits = ["break", "continue"] if block.in_loop else []
            lines.append(self.pick([f"return{result}", *exits]))
        return [head, *indented(lines)]

    def statement(self, scope: Scope, block: Block) -> tuple[list[str], Scope]:
        low = scope.deeper
        match self.random.randrange(21):
            case 0 | 1 if block.depth:
                lines = self.suite(f"if {self.test(low)}:", scope, block)
                for head in self.pick([[], [], ["else:"], [f"elif {self.test(low)}:", "else:"]]):
                    lines += self.suite(head, scope, block)
                return lines, scope
            case 2 | 3 if block.depth:
                head, inner = self.loop(scope, ordered=True)
                lines = self.suite(f"for {head}:", inner, replace(block, in_loop=True))
                return lines + (
                    self.suite("else:", scope, block) if self.chance(0.1) else []
                ), scope
            case 4 if block.depth:
                return self._match(scope, block), scope
            case 5 if block.requires:
                if self.chance(0.5) and (found := self.place(scope, "optional")):
                    name = self._assigned(scope)
                    return [f"{name} = present({found[0]})"], scope.plus({name: found[1].item})
                reason = self.pick(["", f", {self.pick(TEXTS)!r}"])
                return [f"require({self.test(scope)} or {self.test(low)}{reason})"], scope
            case 6 if scope.risky and self.chance(0.3):
                return [f"assert {self.test(low)} or {self.test(low)}"], scope
            case 7 if block.requires and (text := self.call(None, scope)):
                return [text], scope
            case 8:
                pass
            case 16:
                return [f"print({self.value(self.handy(scope), low)})"], scope
            case 17 if block.depth:
                return self._in_no_order(scope)
            case 18 | 19 if lines := self._through_alias(scope):
                return lines, scope
            case 20:
                return self._unpacking(scope)
            case _ if scope.owned:
                return self._change(scope)
        name = self._assigned(scope)
        kind = self.pick([INT, *scope.places.values()])
        if self.chance(0.15) and kind.form != "optional":
            return [f"{name} = {self.value(kind, scope)}"], scope.plus({name: kind})
        return [f"{name}: {kind} = {self.stored(kind, scope)}"], scope.plus(
            {name: kind}, owned=True
        )

    def _in_no_order(self, scope: Scope) -> tuple[list[str], Scope]:
        """A loop over a set, which counts and collects in locals that have no annotation."""
        item, name = self.handy(scope), self.local(scope.names)
        inner = replace(scope.deeper, risky=False).plus({name: item})
        total, seen = self._assigned(scope), self._assigned(scope)
        body = [f"{total} += {self.value(INT, inner)}", f"{seen}.add({name})"]
        body = [f"if {self.test(inner)}:", *indented(body)] if self.chance(0.5) else body
        items = self.value(of("set", item), scope.deeper)
        lines = [f"{total}, {seen} = 0, set()", f"for {name} in {items}:", *indented(body)]
        return lines, scope.plus({total: INT, seen: of("set", item)}, owned=True)

    def _through_alias(self, scope: Scope) -> list[str]:
        state = frozenset(it for it in scope.owned if it.startswith("self."))
        if not state:
            return []
        target, kind, tests = self._target(replace(scope, owned=state))
        if not kind.is_mutable or kind.form == "optional":
            return []
        name = self._assigned(scope)
        inner = replace(scope.plus({name: kind}), owned=frozenset([name]))
        lines = [f"{name} = {target}", *self._change(inner)[0]]
        return [f"if {' and '.join(tests)}:", *indented(lines)] if tests else lines

    def _unpacking(self, scope: Scope) -> tuple[list[str], Scope]:
        item, first, rest = self.handy(scope), self._assigned(scope), self._assigned(scope)
        if self.chance(0.3):
            line = f"{first} = {rest} = {self.value(item, scope.deeper)}"
            return [line], scope.plus({first: item, rest: item})
        items = self.value(of("list", item), scope.deeper)
        items = items if scope.risky else f"[*{items}, {self.atom(item, scope)}]"
        targets = self.pick([f"{first}, *{rest}", f"*{rest}, {first}"])
        return [f"{targets} = {items}"], scope.plus({first: item, rest: of("list", item)})

    def _assigned(self, scope: Scope) -> str:
        """An unread local with a state variable's name is refused as a slip."""
        return self.local(scope.names, [*self.member_names])

    def _target(self, scope: Scope) -> tuple[str, Kind, list[str]]:
        """A place to change, and the tests that say that it is there."""
        text = self.pick(sorted(scope.owned))
        kind, tests = scope.places[text], []
        while kind.is_mutable and kind.form != "set" and self.chance(0.55):
            if kind.form == "optional":
                tests.append(f"{text} is not None")
                kind = kind.item
                if kind.form == "set" or self.chance(0.5):
                    break
            if kind.form == "object":
                label, kind = self.pick(list(zip(kind.labels, kind.parts, strict=True)))
                text = f"{text}.{label}"
                continue
            is_series = kind.form in ("list", "deque")
            key = self.atom(INT if is_series else kind.parts[0], scope)
            if kind.form != "table" and not (scope.risky and self.chance(0.3)):
                present = f"-len({text}) <= {key} < len({text})"
                tests.append(present if is_series else f"{key} in {text}")
            text, kind = f"{text}[{key}]", kind.item
        return text, kind, tests

    def _change(self, scope: Scope) -> tuple[list[str], Scope]:
        target, kind, tests = self._target(scope)
        lines, test = self._changes(target, kind, scope)
        if test and not (scope.risky and self.chance(0.3)):
            tests.append(test)
        return [f"if {' and '.join(tests)}:", *indented(lines)] if tests else lines, scope

    def _changes(self, target: str, kind: Kind, scope: Scope) -> tuple[list[str], str]:
        """Lines that change the target, and the test under which they do not raise."""
        low, choice = scope.deeper, self.random.randrange(10)
        match kind.form, choice:
            case "int", 0 | 1 | 2:
                return [f"{target} {self.pick('+-')}= {self.value(INT, scope)}"], ""
            case "int", 3:
                return [f"{target} {self.pick(['*=', '//=', '%='])} {self.pick([2, -3])}"], ""
            case "set" | "frozenset", 0 | 1:
                return [f"{target} {self.pick('|&-^')}= {self.value(kind, low)}"], ""
            case "set", 2 | 3 | 4:
                method = self.pick(["add", "add", "discard"])
                return [f"{target}.{method}({self.value(kind.item, scope)})"], ""
            case "set", 5:
                method = self.pick(["update", "difference_update", "intersection_update"])
                return [f"{target}.{method}({self.value(of('list', kind.item), low)})"], ""
            case "set" | "list", 6 if not kind.item.is_mutable:
                item = self.atom(kind.item, scope)
                return [f"{target}.remove({item})"], f"{item} in {target}"
            case "deque", 0 | 1 | 2:
                method = self.pick(["append", "appendleft"])
                return [f"{target}.{method}({self.stored(kind.item, low)})"], ""
            case "deque", 3 | 4 | 5:
                taken = f"{target}.{self.pick(['pop', 'popleft'])}()"
                return [self.pick([taken, f"{target}.append({taken})"])], target
            case "list", 9:
                start, stop = (self.pick(["", self.atom(INT, scope)]) for _ in range(2))
                return [f"del {target}[{start}:{stop}]"], ""
            case "dict", 9:
                key = self.value(kind.parts[0], low)
                return [f"{target}.setdefault({key}, {self.new(kind.item, low)})"], ""
            case "list", 0 | 1:
                where = self.pick(["append(", f"insert({self.value(INT, low)}, "])
                return [f"{target}.{where}{self.stored(kind.item, low)})"], ""
            case "list", 2:
                form = self.pick(["{}.extend({}[:3])", "{} += {}[:3]"])
                return [form.format(target, self.new(kind, low))], ""
            case "list", 3 if kind.item.is_ordered:
                key = self.key(kind.item, low)[2:]
                return [f"{target}.sort({key or self.pick(['', 'reverse=True'])})"], ""
            case "list" | "set" | "dict", 7:
                method = "reverse" if kind.form == "list" and self.chance(0.7) else "clear"
                return [f"{target}.{method}()"], ""
            case "list" | "dict", 4 | 5:
                return self._removal(target, kind, scope)
            case "dict", 0 | 1 | 2:
                key = self.value(kind.parts[0], low)
                return [f"{target}[{key}] = {self.stored(kind.item, low)}"], ""
            case "dict" | "table", 3:
                return [f"{target}.update({self.new(kind, low)})"], ""
            case _, 8 if not kind.is_mutable:
                other, its_kind, tests = self._target(scope)
                if not (tests or its_kind.is_mutable or "[" in other):
                    values = f"{self.value(kind, low)}, {self.value(its_kind, low)}"
                    return [f"{target}, {other} = {values}"], ""
        return [f"{target} = {self.stored(kind, scope)}"], ""

    def _removal(self, target: str, kind: Kind, scope: Scope) -> tuple[list[str], str]:
        key = self.atom(INT if kind.form == "list" else kind.parts[0], scope)
        test = f"{key} in {target}"
        if kind.form == "list":
            test = f"-len({target}) <= {key} < len({target})"
        if self.chance(0.3):
            return [f"del {target}[{key}]"], test
        if kind.form == "list" and self.chance(0.5):
            key, test = self.pick(["", "0"]), target
        name = self._assigned(scope)
        rest = replace(scope.plus({name: kind.item}, owned=True), depth=1)
        return [f"{name} = {target}.pop({key})", *self._change(rest)[0]], test

    def _match(self, scope: Scope, block: Block) -> list[str]:
        kind = self.pick([self.handy(scope), of("tuple", self.handy(scope), self.handy(scope))])
        subject, kind = self.place(scope, "union", "enum", "optional", *LISTS) or ("", kind)
        if not subject or kind.is_mutable or self.chance(0.3):
            kind = self.handy(scope)
            subject = self.value(kind, scope.deeper)
        lines = []
        for _ in self.some(1, 3):
            captures: dict[str, Kind] = {}
            pattern = self._pattern(kind, captures, scope)
            inner = scope.plus(captures)
            needs_guard = pattern.isidentifier() and pattern not in ("None", "True", "False")
            test = self.value(BOOL, inner.deeper)
            guard = f" if {test}" if needs_guard or self.chance(0.2) else ""
            lines += self.suite(f"case {pattern}{guard}:", inner, block)
        lines += self.suite("case _:", scope, block) if self.chance(0.4) else []
        return [f"match {subject}:", *indented(lines)]

    def _pattern(self, kind: Kind, captures: dict[str, Kind], scope: Scope) -> str:
        def part(of: Kind) -> str:
            return self._pattern(of, captures, scope) if self.chance(0.4) else capture(of)

        def capture(of: Kind) -> str:
            name = self.local(scope.names)
            captures[name] = of
            return name

        match kind.form:
            case "int" | "bool" | "str" | "enum":
                return " | ".join(self.constant(kind) for _ in self.some(1, 2))
            case "optional":
                if self.chance(0.4):
                    return "None"
                return (
                    capture(kind)
                    if kind.item.form in ("node", "frozenset")
                    else self._pattern(kind.item, captures, scope)
                )
            case "union":
                return self._pattern(self.pick(kind.parts), captures, scope)
            case "record" | "variant":
                named = self.chance(0.5)
                fields = zip(kind.labels, kind.parts, strict=True)
                given = (f"{name}={part(it)}" if named else part(it) for name, it in fields)
                return f"{kind}({', '.join(given)})"
            case "tuple":
                return f"({', '.join(map(part, kind.parts))})"
            case "sequence":
                parts = [part(kind.item) for _ in self.some(0, 2)]
                parts += [f"*{capture(of('list', kind.item))}"] if self.chance(0.5) else []
                return f"[{', '.join(parts)}]"
        return capture(kind)
