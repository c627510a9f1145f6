"""Laying out generated text. A piece may span lines, which stay aligned wherever it is put."""

from collections.abc import Sequence
from typing import NamedTuple

WIDTH = 76
ATOM = 100


class Text(NamedTuple):
    """`binding` says how tightly the text holds together, to decide on brackets."""

    text: str
    binding: int = ATOM

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else beside("(", self.text, ")")


def beside(*pieces: str) -> str:
    """Each piece starts where the one before it ends."""
    result = ""
    for piece in pieces:
        if "\n" in piece:
            column = len(result) - result.rfind("\n") - 1
            result += piece.replace("\n", "\n" + " " * column)
        else:
            result += piece
    return result


def fits(*pieces: str) -> bool:
    whole = "".join(pieces)
    return len(whole) <= WIDTH and "\n" not in whole


def hanging(head: str, body: str, indent: int = 2) -> str:
    """`body` after `head`, or under it if that is too long."""
    if fits(head, body):
        return f"{head} {body}"
    return f"{head}\n{beside(' ' * indent, body)}"


def series(pieces: Sequence[str], separator: str) -> str:
    """On one line if they fit, else one to a line."""
    flat = separator.join(pieces)
    return flat if fits(flat) else f"{separator.rstrip()}\n".join(pieces)


def enclosed(opening: str, pieces: Sequence[str], closing: str) -> str:
    return beside(opening, series(pieces, ", "), closing)
