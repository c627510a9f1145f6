"""A hand-written .cfg file of TLC's, by its sections."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path

from translator.immutable import immutable
from xval.project.tla_modules import NAME, STRING, read_text, without_comments
from xval.system.errors import UsageError

_PLURALS = {
    "CONSTANTS": "CONSTANT",
    "CONSTRAINTS": "CONSTRAINT",
    "ACTION_CONSTRAINTS": "ACTION_CONSTRAINT",
    "INVARIANTS": "INVARIANT",
    "PROPERTIES": "PROPERTY",
    "POSTCONDITIONS": "POSTCONDITION",
}
_KEYWORDS = {
    *_PLURALS,
    *_PLURALS.values(),
    *("INIT", "NEXT", "SPECIFICATION", "SYMMETRY", "VIEW", "ALIAS", "CHECK_DEADLOCK"),
    *("TYPE", "TYPE_CONSTRAINT"),
}
_WORD = re.compile(rf"{STRING}|<-|-?\w+|\S")
_CONSTANT_BEGINS = re.compile(rf"{STRING}|\b({NAME})(?: \([^()]*\))? (?:=|<-) ")


@immutable()
class Config:
    sections: Mapping[str, Sequence[str]]
    """The words after each keyword, which is in the singular."""

    def __getitem__(self, keyword: str) -> Sequence[str]:
        return self.sections.get(keyword, ())

    def constants(self) -> list[tuple[str, str]]:
        """Each name that is given a value, with the whole line that gives it."""
        text = " ".join(self["CONSTANT"])
        starts = [found for found in _CONSTANT_BEGINS.finditer(text) if found[1]]
        spans = pairwise([*(found.start() for found in starts), len(text)])
        lines = (text[start:end].strip() for start, end in spans)
        return [(line.partition(" ")[0], line) for line in lines]

    def text_without(self, *keywords: str) -> str:
        kept = (it for it in self.sections if it not in keywords)
        return "".join(f"{keyword} {' '.join(self[keyword])}\n" for keyword in kept)


def read_config(path: Path) -> Config:
    sections: dict[str, list[str]] = {}
    current = None
    for word in _WORD.findall(without_comments(read_text(path))):
        if word in _KEYWORDS:
            current = sections.setdefault(_PLURALS.get(word, word), [])
        elif current is None:
            raise UsageError(f"{path}: it starts with {word}, which is no keyword of a .cfg file")
        else:
            current.append(word)
    return Config(sections)
