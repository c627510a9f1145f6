"""Adding to a person's pyproject.toml, .gitattributes and .gitignore, keeping what is there."""

import codecs
import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import PurePath

import tomlkit
from tomlkit.items import InlineTable


def _appended(content: bytes, text: str) -> bytes:
    """`text` as a paragraph of its own, with the file's line ends."""
    written = content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
    ends = len(written) - len(written.rstrip(b"\n"))
    paragraph = ("\n" * (2 - ends) if written else "") + text
    return content + (paragraph.replace("\n", "\r\n") if b"\r\n" in content else paragraph).encode()


def with_lines(content: bytes, reason: str, lines: Sequence[str]) -> bytes:
    present = content.removeprefix(codecs.BOM_UTF8).splitlines()
    lacking = "".join(f"{line}\n" for line in lines if line.encode() not in present)
    return _appended(content, f"# {reason}\n{lacking}") if lacking else content


def with_settings(content: bytes, settings: Mapping[str, object]) -> bytes:
    """A pyproject.toml with `[tool.xval]` added. Raises ValueError if there is no place for it."""
    text = content.decode("utf-8-sig")
    document = tomlkit.parse(text)
    if isinstance(tools := document.get("tool"), InlineTable):
        tools["xval"] = dict(settings)
        mark = codecs.BOM_UTF8 * content.startswith(codecs.BOM_UTF8)
        added = mark + document.as_string().encode()
    else:
        # At the end, so that no comment is parted from the table that it stands above.
        added = _appended(content, f"[tool.xval]\n{tomlkit.dumps(settings)}")
    if not isinstance(tomllib.loads(added.decode("utf-8-sig"))["tool"], dict):
        raise ValueError("tool is not a table")
    return added


def git_pattern(path: PurePath) -> str:
    """Matches the path, from the file's own folder, in .gitignore and in .gitattributes."""
    literal = "".join(f"/{part}" for part in path.parts)
    return re.sub(r"[][*?\\]", r"\\\g<0>", literal).replace(" ", "[[:space:]]")
