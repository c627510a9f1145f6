"""Going on after a mistake, so that one run reports them all, each with its line and a caret."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib.util import decode_source
from pathlib import Path

from translator.errors import Location, SpecError

LONGEST_EXCERPT = 200


class Consequence(SpecError):
    """Follows, or may follow, from a mistake that is already noted. It is not reported."""


class Abandoned(Exception):
    """The rest of a function cannot be read until the mistakes noted in it are mended."""


def raise_together(errors: Iterable[SpecError]) -> None:
    """Raises the first, with the others in it, unless there is none."""
    if found := list(errors):
        found[0].others = tuple(found[1:])
        raise found[0]


class Mistakes:
    def __init__(self) -> None:
        self._found: dict[tuple[Location, str], SpecError] = {}

    def __bool__(self) -> bool:
        return bool(self._found)

    def note(self, error: SpecError, *, unless_explained: bool = False) -> None:
        """With `unless_explained`, only if its line has no mistake yet."""
        if unless_explained and any(at == error.location for at, _ in self._found):
            return
        for each in (error, *error.others):
            if not isinstance(each, Consequence):
                self._found.setdefault((each.location, each.problem), each)

    @contextmanager
    def noting(self) -> Iterator[None]:
        """A mistake ends only this block."""
        try:
            yield
        except SpecError as error:
            self.note(error)
        except Abandoned:
            pass

    def raise_all(self, contents: Mapping[Path, bytes]) -> None:
        """In the order of their lines, each with its excerpt."""
        errors = sorted(self._found.values(), key=lambda it: (it.location.path, it.location.line))
        for error in errors:
            error.others = ()
            with_excerpt(error, contents)
        raise_together(errors)


def with_excerpt(error: SpecError, contents: Mapping[Path, bytes]) -> SpecError:
    if source := contents.get(error.location.path):
        error.excerpt = _excerpt(source, error.location)
    return error


def _excerpt(source: bytes, at: Location) -> tuple[str, ...]:
    line = "".join(decode_source(source).split("\n")[at.line - 1 : at.line]).rstrip().encode()
    start, end = at.columns or (len(line) - len(line.lstrip()), None)
    before, marked = (_printable(part) for part in (line[:start].lstrip(), line[start:end]))
    if not marked or len(line) > LONGEST_EXCERPT:
        return ()
    return _printable(line.lstrip()), " " * _width(before) + "^" * _width(marked)


def _printable(text: bytes) -> str:
    return "".join(c if c.isprintable() else " " for c in text.decode(errors="replace"))


def _width(text: str) -> int:
    shown = (c for c in text if not unicodedata.combining(c))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in shown)
