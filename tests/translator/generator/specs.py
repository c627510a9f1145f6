"""Whole random specs.

The variable `path` records which actions were taken, and ends every run after two steps. The k-th
declaration that may raise does nothing where `path * SLOTS + k` is in the parameter `fence`, so one
spec serves to compare both what raises and what does not.
"""

from dataclasses import dataclass, replace
from random import Random

from hypothesis import strategies

from tests.translator.generator.expressions import Scope
from tests.translator.generator.statements import Block, Statements, indented
from tests.translator.generator.vocabulary import BOOL, INT, SETS, TEXTS, Kind, of

SLOTS = 16
LONGEST = 6000
"""In characters. Longer specs are slow, and their failures hard to read."""

_IMPORTS = """\
from collections import Counter, deque
from copy import deepcopy
from dataclasses import dataclass, replace
from enum import Enum, IntEnum, auto
from itertools import combinations, pairwise, permutations, product
from math import ceil, floor
from typing import Literal, NamedTuple, NewType, Self

from xval import (
    LeadsTo, Node, Nodes, Spec, action, assumption, contract, initial, invariant, law, parameter,
    present, progress, proper_end, reduction, require, step_property, strongly_fair, transient,
    weakly_fair, witness,
)"""


@dataclass(frozen=True)
class RandomSpec:
    """`fenced` names the declarations that may raise; the first is number 1."""

    source: str
    fenced: tuple[str, ...]


def random_specs(*, shrinkable: bool) -> strategies.SearchStrategy[RandomSpec]:
    """Those that cannot shrink are quicker to draw, and more varied."""
    return strategies.randoms(use_true_random=not shrinkable).map(_write)


def _write(random: Random) -> RandomSpec:
    while len((spec := _Writer(random).write()).source) > LONGEST:
        pass
    return spec


class _Writer(Statements):
    def __init__(self, random: Random) -> None:
        super().__init__(random)
        self.fenced: list[str] = []
        self.actions: dict[str, dict[str, Kind]] = {}
        self.parameters = {self.member(): self.kind(2, mutable=True) for _ in self.some(0, 2)}
        self.variables = {
            self.member(): self.kind(self.pick([1, 2, 2, 3]), mutable=True) for _ in self.some(2, 4)
        }
        self.variables[self.member()] = INT
        self.constants: dict[str, Kind] = {}
        if not (kind := self.kind(1)).has("node", "optional", "frozenset", "sequence"):
            name = self.module_name()
            self.declarations.append(f"{name} = {self.constant(kind)}")
            self.constants[name] = kind

    def write(self) -> RandomSpec:
        self._initial()
        for _ in self.some(2, 3):
            self._action()
        claims = [self._invariant, self._witness, self._step_property, self._progress]
        claims += [self._law, self._restricted, self._reduction, self._proper_end, self._assumption]
        for declare in self.random.sample(claims, len(self.some(1, 3))):
            declare()
        members = [
            *(
                f"{kind.labels[0]}: Nodes[{kind}] = parameter({n})"
                for kind, n in self.counts.items()
            ),
            *(
                f"{name}: {kind} = parameter({self.constant(kind)})"
                for name, kind in self.parameters.items()
            ),
            "fence: frozenset[int] = parameter(frozenset())",
            "path: int",
            *(f"{name}: {it}" for name, it in self.variables.items()),
        ]
        name = f"{self.pick(['Random', 'WF_', 'größe', '_'])}{self.random.randrange(10**9)}"
        body = [repr(self.pick(TEXTS) + self.pick(TEXTS)), *members]
        body += [line for method in self.methods for line in ["", *method]]
        spec = "\n".join([f"class {name}(Spec):", *indented(body)])
        return RandomSpec(
            "\n\n".join([_IMPORTS, *self.declarations, spec]) + "\n", tuple(self.fenced)
        )

    def _scope(self, *, state: bool = True, writes: bool = False, risky: bool = False) -> Scope:
        variables = {f"self.{name}": it for name, it in self.variables.items()}
        parameters = {f"self.{name}": it for name, it in self.parameters.items()}
        scope = Scope({**parameters, **self.constants}, risky=risky, names=set(self.constants))
        return scope.plus(variables, owned=writes) if state else scope

    def _arguments(self, scope: Scope, most: int) -> tuple[dict[str, Kind], list[str]]:
        """With the options that give their domains, which are small and never raise."""
        arguments: dict[str, Kind] = {}
        options = []
        calm = replace(scope, risky=False, depth=1)
        if most > 1 and self.chance(0.15):
            arguments = {self.local(scope.names): self.handy(scope) for _ in range(2)}
            pairs = self.value(of("set", of("tuple", *arguments.values())), calm)
            return arguments, [f"among=lambda self: {pairs}"]
        for _ in self.some(0, most):
            name, kind = self.local(scope.names), self.handy(scope)
            finite = not kind.has("int", "str", "sequence")
            if self.chance(0.1):
                node = self.pick(self.nodes)
                kind = self.pick([of("set", node), of("table", node, BOOL)])
            elif kind.form in ("int", "str", "enum") and self.chance(0.3):
                options.append(f"{name}=[{self.constant(kind)}, {self.constant(kind)}]")
            elif not finite or len(list(kind.walk())) > 3 or self.chance(0.3):
                values = self.value(of(self.pick([*SETS, "list"]), kind), calm.plus(arguments))
                options.append(f"{name}=lambda {', '.join(['self', *arguments])}: {values}")
            arguments[name] = kind
        return arguments, options

    def _declare(
        self,
        role: str,
        options: list[str],
        arguments: dict[str, Kind],
        returns: object,
        body: list[str],
        name: str = "",
    ) -> str:
        name = name or self.member()
        decorator = f"@{role}({', '.join(options)})" if options else f"@{role}"
        self.methods.append([decorator, *self.method(name, arguments, returns, body)])
        return name

    def _fence(self) -> tuple[str, str]:
        """A new name, and its code."""
        self.fenced.append(self.member())
        return self.fenced[-1], f"self.path * {SLOTS} + {len(self.fenced)}"

    def _initial(self) -> None:
        scope = replace(self._scope(state=False), depth=1)
        arguments, options = self._arguments(scope, 1) if self.chance(0.2) else ({}, [])
        number = self.local(scope.names)
        arguments[number] = INT
        options.append(f"{number}=lambda self: {self.random.sample(range(-3, 4), 3)}")
        scope, body = scope.plus(arguments), ["self.path = 0"]
        for name, kind in self.variables.items():
            body.append(f"self.{name} = {number if kind == INT else self.stored(kind, scope)}")
            scope = scope.plus({f"self.{name}": kind})
        self._declare("initial", options, arguments, None, body)

    def _action(self) -> None:
        scope = self._scope(writes=True, risky=self.chance(0.7))
        arguments, options = self._arguments(scope, self.pick([1, 1, 2]))
        name, code = self._fence()
        body = [f"require(self.path < {SLOTS} and {code} not in self.fence)", f"self.path = {code}"]
        body += self.body(scope.plus(arguments), Block(2, requires=True), 2, 4)
        self.actions[self._declare("action", options, arguments, None, body, name)] = arguments

    def _predicate(self, role: str, most: int, scope: Scope) -> str:
        arguments, options = self._arguments(scope, most)
        name, body = "", self.body(scope.plus(arguments), Block(1, returns=BOOL))
        by_asserts = role in ("invariant", "law") and self.chance(0.3)
        if by_asserts:
            body = [f"assert {self.value(BOOL, scope.plus(arguments))}" for _ in self.some(1, 2)]
        if scope.risky:
            name, code = self._fence()
            body = [f"if {code} in self.fence:", "    return" + " True" * (not by_asserts), *body]
        return self._declare(role, options, arguments, BOOL, body, name)

    def _invariant(self) -> None:
        self._predicate("invariant", 2, self._scope(risky=True))

    def _witness(self) -> None:
        self._predicate("witness", 0, self._scope(risky=True))

    def _proper_end(self) -> None:
        self._predicate("proper_end", 0, self._scope())

    def _law(self) -> None:
        self._predicate("law", 2, self._scope(state=False))

    def _assumption(self) -> None:
        body = [f"return {self.value(BOOL, self._scope(state=False))} or len(self.fence) < 999"]
        self._declare("assumption", [], {}, BOOL, body)

    def _step_property(self) -> None:
        scope = self._scope().plus({f"after.{name}": it for name, it in self.variables.items()})
        test = self.value(BOOL, scope)
        if self.chance(0.5):
            action, arguments = self.pick(list(self.actions.items()))
            given = "".join(f", {self.value(it, scope.deeper)}" for it in arguments.values())
            test = f"self.steps_to(after, self.{action}{given}) {self.pick(['or', '=='])} {test}"
        after = Kind("self", name="Self")
        self._declare("step_property", [], {"after": after}, BOOL, [f"return {test}"])

    def _progress(self) -> None:
        pending = self._predicate("transient", 1, self._scope())
        fair = f"{self.pick(['weakly_fair', 'strongly_fair'])}({self.pick(list(self.actions))})"
        self.methods.append(
            [f"{self.member()} = contract({self.pick(TEXTS)!r}, {pending}, {fair})"]
        )
        scope = self._scope()
        arguments, options = self._arguments(scope, 2)
        premise, goal = (self.value(BOOL, scope.plus(arguments)) for _ in range(2))
        self._declare(
            "progress", options, arguments, "LeadsTo", [f"return LeadsTo({premise}, {goal})"]
        )

    def _restricted(self) -> None:
        scope = self._scope()
        action, given = self.pick(list(self.actions.items()))
        scope.names.update(given)
        arguments, options = self._arguments(
            replace(self._scope(state=False), names=scope.names), 1
        )
        guard = self.value(BOOL, scope.plus(given).plus(arguments))
        options.append(
            f"only={{{action}: lambda {', '.join(['self', *given, *arguments])}: {guard}}}"
        )
        body = [f"return {self.value(BOOL, scope.plus(arguments))}"]
        self._declare("invariant", options, arguments, BOOL, body)

    def _reduction(self) -> None:
        body = self.body(self._scope(writes=True), Block(1))
        self._declare("reduction", ["validate=[{}]"], {}, None, body)
