"""Lemmas as Python: methods of a subclass of the spec, and the file that keeps them."""

import ast
import json
import symtable
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from importlib.util import decode_source
from io import BytesIO
from keyword import iskeyword
from pathlib import Path
from tokenize import detect_encoding
from typing import TypeAlias

import xval
from translator import ir
from translator.errors import SpecError
from translator.frontend.compiler import compile_spec
from translator.immutable import immutable
from xval.project import found

Sources: TypeAlias = Mapping[str, str]
"""By a lemma's name, its method with the decorator, not indented."""

_WIDTH = 100


@immutable()
class Extended:
    """A spec with its own claims only, and lemmas that share its types and helpers."""

    spec: ir.Spec
    lemmas: tuple[ir.Invariant, ...]


def name_of(source: str) -> str:
    method = ast.parse(source).body[0]
    assert isinstance(method, ast.FunctionDef)
    return method.name


def extend(spec: ir.Spec, sources: Sources) -> Extended:
    """Compile the spec again with these lemmas. Its enums and dataclasses are new classes."""
    if not sources:
        return Extended(spec, ())
    path = spec.location.path
    # Added to the spec's own text, since a file such as queue.py or my-spec.py cannot be imported.
    homes = {name: it for name, it in _homes(spec, sources).items() if it != path.stem}
    addition = "\n".join(["", "", *_imports(homes), _subclass(spec, sources)])
    encoding, _ = detect_encoding(BytesIO(spec.sources[path]).readline)
    text = decode_source(spec.sources[path]) + addition
    whole = compile_spec(path, text.encode(encoding), check_slips=False)
    lemmas = [it for it in whole.claims if it.name in sources and isinstance(it, ir.Invariant)]
    own = tuple(it for it in whole.claims if it.name not in sources)
    return Extended(
        replace(whole, name=spec.name, doc=spec.doc, location=spec.location, claims=own),
        tuple(lemmas),
    )


def that_still_compile(spec: ir.Spec, sources: Sources) -> dict[str, str]:
    """Without the lemmas that an edit to the spec has left meaningless, or has taken over."""

    def compiles(some: Sources) -> bool:
        try:
            extend(spec, some)
        except SpecError:
            return False
        return True

    taken = {*dir(spec.cls), *(it.name for it in spec.variables)}
    free = {name: it for name, it in sources.items() if name not in taken}
    return (
        free if compiles(free) else {name: it for name, it in free.items() if compiles({name: it})}
    )


def saved_lemmas(spec: ir.Spec) -> dict[str, str]:
    tree = found.read_lemma_file(spec.location.path)
    if tree is None:
        return {}
    lines = decode_source(found.lemma_file(spec.location.path).read_bytes()).split("\n")
    classes = (it for it in tree.body if isinstance(it, ast.ClassDef))
    return {
        it.name: textwrap.dedent("\n".join(lines[it.decorator_list[0].lineno - 1 : it.end_lineno]))
        for cls in classes
        for it in cls.body
        if isinstance(it, ast.FunctionDef) and it.decorator_list
    }


def lemma_file_text(spec: ir.Spec, sources: Sources, proved: Sequence[str], stamp: str) -> str:
    homes = _homes(spec, sources)
    importable = {name: it for name, it in homes.items() if _can_import(it)}
    return "\n".join(
        [
            f"# {found.NOTICE}, which starts from this file and rewrites it.",
            '"""What is true of every reachable state, and lets Lean prove the claims below."""',
            "",
            *_imports(importable),
            "",
            "# `xval run` fails if one of these loses its proof.",
            _wrapped("PROVED = [{}]", [json.dumps(it, ensure_ascii=False) for it in proved]),
            "# Tells whether the spec has changed since.",
            f'STAMP = "{stamp}"',
            "",
            "",
            _subclass(spec, sources),
        ]
    )


def _subclass(spec: ir.Spec, sources: Sources) -> str:
    body = "\n\n".join(it.strip() for it in sources.values()) or '"""No lemma is needed."""'
    return f"class {spec.name}Lemmas({spec.name}):\n{textwrap.indent(body, '    ')}\n"


def _homes(spec: ir.Spec, sources: Sources) -> dict[str, str]:
    """For each global name that the subclass uses, a module that has it."""
    folder = spec.location.path.parent
    known = {}
    for path in sorted(spec.sources, key=lambda it: it == spec.location.path):
        table = symtable.symtable(decode_source(spec.sources[path]), str(path), "exec")
        for symbol in table.get_symbols():
            name = symbol.get_name()
            if symbol.is_assigned() or (symbol.is_imported() and name not in xval.__all__):
                known[name] = _module_name(path.relative_to(folder))
    known = dict.fromkeys(xval.__all__, "xval") | known
    used = _globals_of(symtable.symtable(_subclass(spec, sources), "lemmas", "exec"))
    return {name: known[name] for name in sorted(used) if name in known}


def _globals_of(table: symtable.SymbolTable) -> set[str]:
    own = {it.get_name() for it in table.get_symbols() if it.is_global() and it.is_referenced()}
    return own.union(*map(_globals_of, table.get_children()))


def _module_name(path: Path) -> str:
    return ".".join(path.with_suffix("").parts).removesuffix(".__init__")


def _can_import(module: str) -> bool:
    words = module.split(".")
    is_name = all(it.isidentifier() and not iskeyword(it) for it in words)
    return is_name and words[0] not in sys.stdlib_module_names


def _imports(homes: Mapping[str, str]) -> Iterable[str]:
    by_module = defaultdict(list)
    for name, module in homes.items():
        by_module[module].append(name)
    for module, names in sorted(by_module.items()):
        line = f"from {module} import {', '.join(names)}"
        yield line if len(line) <= _WIDTH else _wrapped(f"from {module} import ({{}})", names)


def _wrapped(frame: str, items: Sequence[str]) -> str:
    line = frame.format(", ".join(items))
    one_a_line = "".join(f"    {it},\n" for it in items)
    return line if len(line) <= _WIDTH else frame.format(f"\n{one_a_line}")
