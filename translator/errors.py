"""Mistakes in a spec, as opposed to faults of the translator."""

from dataclasses import field
from pathlib import Path

from translator.immutable import immutable


@immutable()
class Location:
    """`columns` are the start and end of a part of the line, in bytes, as `ast` counts them."""

    path: Path
    line: int
    columns: tuple[int, int | None] | None = field(default=None, compare=False, repr=False)

    def __str__(self) -> str:
        here = Path.cwd()
        shown = self.path.relative_to(here) if self.path.is_relative_to(here) else self.path
        return f"{shown}:{self.line}"


class SpecError(Exception):
    """What is wrong, where, and what to write instead.

    `excerpt` shows the line. `others` are the further mistakes that were found with this one.
    """

    def __init__(self, location: Location, problem: str, advice: str = "") -> None:
        super().__init__(location, problem, advice)
        self.location = location
        self.problem = problem
        self.advice = advice
        self.excerpt: tuple[str, ...] = ()
        self.others: tuple[SpecError, ...] = ()

    def __str__(self) -> str:
        lines = [f"{self.location}: {self.problem}", *(f"    {line}" for line in self.excerpt)]
        if self.advice:
            lines.append(f"  {self.advice}")
        return "\n\n".join(["\n".join(lines), *map(str, self.others)])


def one(thing: object) -> str:
    """The name of a type with its article: "an int"."""
    return f"{'an' if str(thing)[0] in 'aeioAEIO' else 'a'} {thing}"


def translator_fault(location: Location, error: Exception) -> SpecError:
    """A fault of the translator, at the line that brought it out."""
    return SpecError(
        location,
        f"xval failed to translate this ({error!r})",
        "That is a bug in xval; please report it. Writing this in smaller steps may avoid it.",
    )
