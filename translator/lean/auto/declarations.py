"""Lean declarations that a proof may need. Only those that it names are written out."""

import re
from collections.abc import Iterable

_NAME = re.compile(r"[^\W\d][\w']*(?:\.[^\W\d][\w']*)*")


def names_in(text: str) -> list[str]:
    """Each identifier, and each part of it that ends before a dot."""
    found: dict[str, None] = {}
    for name in dict.fromkeys(_NAME.findall(text)):
        parts = name.split(".")
        found.update((".".join(parts[: k + 1]), None) for k in range(len(parts)))
    return list(found)


class Declarations:
    def __init__(self) -> None:
        self._texts: dict[str, str] = {}

    def add(self, name: str, text: str) -> None:
        self._texts[name] = text

    def needed_by(self, texts: Iterable[str]) -> dict[str, str]:
        """By name, each after those that it names."""
        seen: set[str] = set()
        ordered: dict[str, str] = {}

        def visit(text: str) -> None:
            for name in names_in(text):
                if name in self._texts and name not in seen:
                    seen.add(name)
                    visit(self._texts[name])
                    ordered[name] = self._texts[name]

        for text in texts:
            visit(text)
        return ordered
