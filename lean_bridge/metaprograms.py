"""Finding the modules that can run code of their own while Lean checks them.

This reads sources, as `#eval` leaves no mark in a compiled module. What it cannot tell from a
metaprogram counts as one.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path

from lean_bridge.syntax import STRING_WITH_OPENER, code_of, without_quotations

_CORE = re.compile(r"(Init|Std)(\.\w+)*")
_IMPORT = re.compile(r"(?<![\w.'])import\b(?!')\s*(?:all\s+)?(\S+)")
_START, _END = r"(?<![A-Za-z_])", r"(?![\w'!?])"
_RUNS_CODE = re.compile(
    rf"#eval|{_START}(?:unsafe|(?:builtin_)?initialize|run_(?:cmd|elab|meta|tac)|by_elab"
    rf"|elab(?:_rules)?|binder_predicate){_END}"
)
_ATTRIBUTES = re.compile(r"(?:@|attribute\s*)\[((?:[^\[\]]|\[[^\[\]]*\])*)(\]?)")
_CODE_ATTRIBUTE = re.compile(
    rf"\$|{_START}(?:implemented_by|extern|export|(?:builtin_)?init|\w*_parser){_END}"
)
# Lean runs what has the name of its own syntax, or of a type of its elaborator, as that.
_IMPERSONATION = re.compile(
    r"(?:\b(?:namespace|def|abbrev|opaque|structure|class|inductive)|\(\s*name\s*:=)"
    r"\s*(?<!\w)(?:_root_\.)?Lean\b"
)
_HIDING_TOKEN = re.compile(
    rf"\b(?:syntax|macro|notation|infix[lr]?|prefix|postfix)\b.*{re.escape(STRING_WITH_OPENER)}"
)
_MACRO = re.compile(rf"{_START}macro(?:_rules)?{_END}")
_NEXT_COMMAND = (
    r"\Z|@\[|#|(?:theorem|def|abbrev|example|instance|structure|inductive|class|macro|macro_rules"
    r"|syntax|notation|namespace|section|end|open|variable|attribute|set_option|private|protected"
    rf"|noncomputable|local|scoped){_END}"
)
_TEMPLATE = re.compile(
    rf"(?:(?!=>).)*=>\s*(?:do\s*)?`(?:\s*\|\s*`\s*=>\s*`)*\s*(?:{_NEXT_COMMAND})", re.DOTALL
)

_CODE_KEYS = {"plugins", "dynlibs", "moreLinkObjs", "moreLinkLibs", "moreLinkArgs", "weakLinkArgs"}
_LEAN_ARGUMENT_KEYS = {"moreLeanArgs", "weakLeanArgs"}
_DECLARING = re.compile(r"\b(?:package|lean_lib|lean_exe|require)\s+[\w.]+|`[\w.]+|\bv!")
_DECLARATIVE_WORDS = """
    import open Lake DSL where default_target from git true false version description keywords
    license buildDir srcDir root roots globs submodules andSubmodules one leanOptions
"""


def imports_of(source: str) -> list[str]:
    """Every module that the source imports, and in doubtful text perhaps more."""
    return _IMPORT.findall(code_of(source))


def in_source(source: str) -> str | None:
    """What lets this module run code, if anything does. Its imports are not looked at."""
    code = code_of(source)
    if found := _RUNS_CODE.search(code):
        return f"uses `{found[0]}`"
    for attributes, closed in _ATTRIBUTES.findall(code):
        if _CODE_ATTRIBUTE.search(attributes) or not closed:
            return f"uses the attribute `{' '.join(attributes.split())}`"
    if _IMPERSONATION.search(code):
        return "declares things in Lean's own namespace"
    if _HIDING_TOKEN.search(code):
        return "has a notation that makes code look like a comment or a string"
    # A macro that only fills in a template can produce nothing but what the source shows.
    outline, quotations = without_quotations(code)
    macros = list(_MACRO.finditer(outline))
    computes = any(re.search(r"\$\(", text) or _MACRO.search(text) for text in quotations)
    if macros and (computes or not all(_TEMPLATE.match(outline, it.end()) for it in macros)):
        return "has a macro that is more than a template"
    return None


def in_lakefile(package: Path) -> str | None:
    """What lets the package's configuration run code, or load it into Lean, if anything does."""
    if (script := package / "lakefile.lean").is_file():
        words = re.findall(r"#?[^\W\d]\w*", _DECLARING.sub("", code_of(_read(script))))
        if other := next((word for word in words if word not in _DECLARATIVE_WORDS.split()), None):
            return f"{package.name}/{script.name} is more than a list of settings (`{other}`)"
    if (table := package / "lakefile.toml").is_file():
        try:
            key = next(_keys_that_load_code(tomllib.loads(_read(table))), None)
        except tomllib.TOMLDecodeError:
            return f"{package.name}/{table.name} could not be examined"
        if key:
            return f"{package.name}/{table.name} sets {key}"
    return None


def _keys_that_load_code(value: object) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _keys_that_load_code(item)
    elif isinstance(value, dict):
        for key, item in value.items():
            if (key in _CODE_KEYS and item) or (key in _LEAN_ARGUMENT_KEYS and _not_options(item)):
                yield key
            yield from _keys_that_load_code(item)


def _not_options(arguments: object) -> bool:
    return not isinstance(arguments, list) or not all(
        str(argument).startswith(("-D", "--tstack=")) for argument in arguments
    )


def _read(file: Path) -> str:
    return file.read_text("utf-8-sig", errors="replace")


class Metaprograms:
    """`libraries` gives the package of each folder of compiled modules, but for the toolchain's."""

    def __init__(self, libraries: Mapping[Path, Path]) -> None:
        self._libraries = libraries
        self._configured = next(filter(None, map(in_lakefile, libraries.values())), None)
        self._causes: dict[str, str | None] = {}
        self._files: dict[Path, list[Path]] = {}

    def cause(self, module: str) -> str | None:
        """Why the module, or one that it imports, can run a metaprogram."""
        module = re.sub("[«»]", "", module)
        if module not in self._causes:
            self._causes[module] = None  # The word `import` may also stand outside the header.
            self._causes[module] = self._configured or self._examine(module)
        return self._causes[module]

    def _examine(self, module: str) -> str | None:
        sources = list(map(_read, self._sources(module)))
        if not sources:
            return f"the source of {module} could not be examined"
        imports = []
        for source in sources:
            if found := in_source(source):
                return f"{module} {found}"
            imports += imports_of(source)
        for imported in imports:
            if not self._package(imported) and not _CORE.fullmatch(imported):
                return f"{module} imports {imported}"
        return next(filter(None, map(self.cause, filter(self._package, imports))), None)

    def _package(self, module: str) -> Path | None:
        compiled = f"{module.replace('.', '/').lstrip('/')}.olean"
        owners = (self._libraries[it] for it in self._libraries if (it / compiled).is_file())
        return next(owners, None)

    def _sources(self, module: str) -> list[Path]:
        """Each file that could be the module's, as a library may be anywhere in its package."""
        package = self._package(module)
        if package is None:
            return []
        if package not in self._files:
            inside = (file.relative_to(package) for file in package.rglob("*.lean"))
            self._files[package] = sorted(file for file in inside if file.parts[0] != ".lake")
        parts = Path(f"{module.replace('.', '/')}.lean").parts
        return [package / it for it in self._files[package] if it.parts[-len(parts) :] == parts]
