"""Just enough of Lean's syntax to tell code from comments, strings and quotations."""

import re

_TOKEN = re.compile(
    r"""(?P<raw_string>r\#*")
    | (?P<name>[^\W\d][\w'!?]*|«[^»]*»)
    | (?P<string>"(?:[^"\\]|\\.)*")
    | (?P<character>'(?:\\.[^']*|[^\\'])')
    | (?P<comment>--|/-)""",
    re.VERBOSE | re.DOTALL,
)
_IN_COMMENT = re.compile("/-|-/")
_LINE_IN_DOC = re.compile(r"/-[-!]\s*--")
"""Lean skips that line, even if it holds the end of the docstring."""
_OPENER = re.compile(r'--|/-|\\"|«')
STRING_WITH_OPENER = '"?"'
"""Stands for a string that holds the start of a comment, a string or a «name»."""


def code_of(source: str) -> str:
    """The source without its comments, the contents of its strings, and the quotes of «names».

    From a place where Lean could read it otherwise, all the rest is kept as code.
    """
    kept: list[str] = []
    position = 0
    while token := _TOKEN.search(source, position):
        kind, text, start = token.lastgroup, token[0], token.start()
        is_in_doubt = (
            kind == "raw_string"
            or (kind == "string" and "{" in text)  # It may be interpolated.
            or (kind == "character" and '"' in text)
            or (kind == "comment" and source[start - 1 : start].strip())  # As in `x <--1`.
            or _LINE_IN_DOC.match(source, start)
        )
        if is_in_doubt:
            break
        kept.append(source[position:start])
        if kind == "comment":
            kept.append(" ")
            position = _end_of_comment(source, start)
        else:
            blank = STRING_WITH_OPENER if _OPENER.search(text) else '""'
            kept.append(text if kind == "name" else blank)
            position = token.end()
    return re.sub("[«»]", "", "".join(kept) + source[position:])


def _end_of_comment(source: str, start: int) -> int:
    if source.startswith("--", start):
        end = source.find("\n", start)
        return len(source) if end < 0 else end
    depth = 1
    # Lean passes over the third character, which makes `/--` and `/-!` what they are.
    for mark in _IN_COMMENT.finditer(source, start + 3):
        depth += 1 if mark[0] == "/-" else -1
        if not depth:
            return mark.end()
    return len(source)


def without_quotations(code: str) -> tuple[str, list[str]]:
    """The code with a backtick in place of each syntax quotation, and those quotations."""
    outline, quotations = [], []
    position = depth = 0
    for mark in re.finditer(r"`?\(|\)", code):
        if not depth and mark[0] == "`(":
            outline.append(code[position : mark.start()])
            position, depth = mark.start(), 1
        elif depth:
            depth += -1 if mark[0] == ")" else 1
            if not depth:
                quotations.append(code[position : mark.end()])
                position = mark.end()
    return "`".join([*outline, code[position:]]), quotations
