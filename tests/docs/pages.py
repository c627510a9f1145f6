"""Following a page of the manual as a reader would.

A `console` block holds `$ commands`, each with a stretch of its output, in which `...` stands for
any text. A command must exit with 0, or as its comment `# exits N` says. A block marked
`file=PATH` is that file's content or, if it is a `diff`, one edit to the file.
"""

import re
import shlex
import subprocess
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def _tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def follow(page, folder, env):
    """Does all that the page says, starting in `folder`. Returns the commands that it ran."""
    ran = []
    for block in (it for it in _tokens(page) if it.type == "fence"):
        language, _, file = block.info.partition(" file=")
        if file and language == "diff":
            _edit(folder / file, block.content)
        elif file:
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_text(block.content, "utf-8")
        elif language == "console":
            for entry in re.split(r"^\$ ", block.content, flags=re.MULTILINE)[1:]:
                command, _, shown = entry.partition("\n")
                if re.fullmatch(r"cd \S+", command):
                    folder = folder / command.removeprefix("cd ")
                else:
                    _run(command, shown, folder, env)
                ran.append(command)
    return ran


def _edit(path, diff):
    lines = [line or " " for line in diff.splitlines()]
    old, new = ("".join(f"{it[1:]}\n" for it in lines if it[0] != other) for other in "+-")
    text = "\n" + path.read_text("utf-8")
    assert text.count(f"\n{old}") == 1, f"{path.name} must hold this once:\n{old}"
    path.write_text(text.replace(f"\n{old}", f"\n{new}")[1:], "utf-8")


def _run(command, shown, folder, env):
    done = subprocess.run(
        command,
        shell=True,
        cwd=folder,
        env=env,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    code = re.search(r"# exits (\d)$", command)
    assert done.returncode == (int(code[1]) if code else 0), f"$ {command}\n{done.stdout}"
    assert shows(shown, done.stdout), f"$ {command}\n{done.stdout}\nThe page shows:\n{shown}"


def shows(shown, output):
    """Whether these whole lines are in the output, with gaps only where `...` stands."""
    lines = (
        r"(?:.*\n)*?" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + r"\n"
        for line in shown.splitlines()
    )
    return re.search("^" + "".join(lines), output, re.MULTILINE) is not None


def xval_commands(page):
    """The words after `xval` of each command line in a shell block or in inline code."""
    for token in _tokens(page):
        lines = [it.content for it in token.children or () if it.type == "code_inline"]
        if token.type == "fence" and token.info == "console":
            lines = re.findall(r"^\$ (.*)", token.content, re.MULTILINE)
        elif token.type == "fence" and token.info in ("sh", "bash", "shell"):
            lines = token.content.replace("\\\n", " ").splitlines()
        for line in lines:
            for found in re.findall(r"(?:^|&& |; )(?:[A-Z_]+=\S+ )*xval (.*?)(?= [|&>]|;|$)", line):
                yield shlex.split(found, comments=True)
