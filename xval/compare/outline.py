"""The names that a hand-written TLA+ module declares and defines. TLC does the real parsing."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path

from translator.immutable import immutable
from xval.project.tla_modules import NAME, code_of, extended, read_modules

_DECLARED = rf"{NAME}(?:\s*\([\s_,]*\))?"
_UNIT_BEGINS = re.compile(
    rf"\b(?P<let>LET|IN)\b|\b(?P<name>{NAME})\s*(?:\([\w\s,()]*\)|\[[^\]=]*\])?\s*==(?!=)"
    r"|-{4,}|\b(?:ASSUME|ASSUMPTION|AXIOM|THEOREM|LEMMA|COROLLARY|PROPOSITION|RECURSIVE|LOCAL"
    r"|CONSTANTS?|VARIABLES?)\b"
)
# After the end of an expression, [] only parts the arms of a CASE.
_CASE_ARM = re.compile(r"(?:\b(?!IN\b|THEN\b|ELSE\b)\w+|[)}\"'@]|(?<!\[)\]|>>)\s*\[\]")
_TEMPORAL = re.compile(r"\[\]|(?<!<)<>(?!>)|~>|-\+->|\b[WS]F_|\\(?:EE|AA)\b")
_FAIRNESS = re.compile(r"(?<!<)<>(?!>)|~>|\b[WS]F_")
_BEHAVIOUR = re.compile(
    rf"(?:/\\)?\s*(?P<init>{NAME})\s*/\\\s*\[\]\s*\[\s*(?P<next>{NAME})\s*\]_", re.DOTALL
)


@immutable()
class Outline:
    """`texts` has the module and those that it builds on, by name."""

    name: str
    texts: Mapping[str, str]

    @property
    def files(self) -> dict[str, str]:
        return {f"{name}.tla": text for name, text in self.texts.items()}

    @cached_property
    def code(self) -> str:
        """Of the module and all that it extends."""
        codes: dict[str, str] = {}
        waiting = [self.name]
        while waiting:
            if (name := waiting.pop()) in self.texts and name not in codes:
                codes[name] = code_of(self.texts[name])
                waiting += extended(codes[name])
        return "\n----\n".join(codes.values())

    @cached_property
    def variables(self) -> list[str]:
        return self._declared("VARIABLE")

    @cached_property
    def constants(self) -> list[str]:
        return self._declared("CONSTANT")

    @cached_property
    def definitions(self) -> dict[str, str]:
        return dict(_definitions(self.code))

    def behaviours(self) -> dict[str, tuple[str, str]]:
        """By each definition that starts as `Init /\\ [][Next]_vars` does, those two names."""
        matches = {name: _BEHAVIOUR.match(body) for name, body in self.definitions.items()}
        return {name: (it["init"], it["next"]) for name, it in matches.items() if it}

    def names_under(self, name: str) -> set[str]:
        """The name, and all that its definition uses, however indirectly."""
        found, waiting = set(), [name]
        while waiting:
            if (current := waiting.pop()) not in found:
                found.add(current)
                waiting += re.findall(rf"(?<![.\w]){NAME}", self._bodies.get(current, ""))
        return found

    def is_state_predicate(self, name: str) -> bool:
        bodies = (self._bodies.get(used, "") for used in self.names_under(name))
        is_temporal = any(_TEMPORAL.search(_CASE_ARM.sub(" ", body)) for body in bodies)
        return name in self._bodies and not is_temporal

    def has_fairness(self, name: str) -> bool:
        return any(_FAIRNESS.search(self._bodies.get(it, "")) for it in self.names_under(name))

    def is_used_as_set(self, constant: str) -> bool:
        before = r"(?:\\in|\\notin|\\subseteq|\\X|SUBSET|Cardinality\s*\()"
        return bool(
            re.search(
                rf"{before}\s*{constant}\b(?!\s*(?:\.\.|[-+*]))|\[\s*{constant}\s*->", self.code
            )
        )

    @cached_property
    def _bodies(self) -> dict[str, str]:
        """With the definitions of instantiated modules, where the module has none of that name."""
        others = (it for text in self.texts.values() for it in _definitions(code_of(text)))
        bodies: dict[str, str] = {}
        for name, body in others:
            if name not in self.definitions or re.search(rf"!\s*{name}\b", self.code):
                bodies[name] = f"{bodies.get(name, '')}; {body}"
        return self.definitions | bodies

    def _declared(self, keyword: str) -> list[str]:
        code = re.sub(rf"\bNEW\s+{keyword}\b", "", self.code)
        lists = re.findall(rf"\b{keyword}S?\s+({_DECLARED}(?:\s*,\s*{_DECLARED})*)", code)
        return [name for name in re.findall(NAME, " ".join(lists)) if name != "_"]


def read_outline(path: Path) -> Outline:
    return Outline(path.stem, {file.stem: text for file, text in read_modules(path).items()})


def _definitions(code: str) -> Iterator[tuple[str, str]]:
    name, start, lets = None, 0, 0
    for found in _UNIT_BEGINS.finditer(f"{code}\n----"):
        if found["let"]:
            lets += 1 if found["let"] == "LET" else -1
        elif not lets:
            if name:
                yield name, code[start : found.start()].strip()
            name, start = found["name"], found.end()
