"""Reading a hand-written TLA+ module, and those that it builds on."""

import re
from pathlib import Path

from xval.system.errors import UsageError

NAME = r"\d*[A-Za-z_]\w*"
STRING = r'"(?:[^"\\\n]|\\.)*"'

_OPENING = re.compile(r"-{4,}\s*MODULE\s+\w+")
_BOUNDARY = re.compile(rf"{_OPENING.pattern}|={{4,}}")
_COMMENT_OR_STRING = re.compile(rf"{STRING}|\\\*[^\n]*|\(\*")
_BRACKET = re.compile(r"\(\*|\*\)")


def read_text(path: Path) -> str:
    """Old modules have Latin-1 in their comments, and TLC takes no byte order mark."""
    try:
        return path.read_text("utf-8-sig", "replace")
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None


def without_comments(text: str) -> str:
    """Comments in brackets nest."""
    kept, position = [], 0
    while found := _COMMENT_OR_STRING.search(text, position):
        kept += [text[position : found.start()], found[0] if found[0][0] == '"' else " "]
        position, depth = found.end(), int(found[0] == "(*")
        while depth and (bracket := _BRACKET.search(text, position)):
            position = bracket.end()
            depth += 1 if bracket[0] == "(*" else -1
    return "".join([*kept, text[position:]])


def code_of(text: str) -> str:
    """The module in a file, without its comments, the text of its strings, or inner modules."""
    opening = _OPENING.search(text)
    code = re.sub(STRING, '""', without_comments(text[opening.end() :])) if opening else ""
    kept, position, depth = [], 0, 0
    for boundary in _BOUNDARY.finditer(code):
        if depth == 0:
            kept.append(code[position : boundary.start()])
        position = boundary.end()
        depth += -1 if boundary[0][0] == "=" else 1
        if depth < 0:
            return "\n".join(kept)
    return "\n".join([*kept, code[position:]])


def extended(code: str) -> list[str]:
    lists = re.findall(r"\bEXTENDS\s+(\w+(?:\s*,\s*\w+)*)", code)
    return re.findall(r"\w+", " ".join(lists))


def read_modules(path: Path) -> dict[Path, str]:
    """The text of this module, and of each beside it that it extends or instantiates.

    TLC has the standard modules itself, and reports any other that is missing.
    """
    texts: dict[Path, str] = {}
    waiting = [path]
    while waiting:
        if (current := waiting.pop()) not in texts:
            texts[current] = read_text(current)
            opening = _OPENING.search(texts[current])
            code = without_comments(texts[current][opening.end() :]) if opening else ""
            names = [*extended(code), *re.findall(r"\bINSTANCE\s+(\w+)", code)]
            waiting += filter(Path.is_file, (path.with_name(f"{name}.tla") for name in names))
    return texts
