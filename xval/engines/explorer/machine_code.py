"""A spec's machine code. Each entry is compiled when first needed, and serves every instance."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from translator import ir
from translator.native.entries import Entry, compile_entries
from translator.native.layout import Layout
from xval.engines.explorer import jit
from xval.engines.explorer.library import library


class MachineCode:
    """Use it, and its layout, under `jit.lock`."""

    def __init__(self, spec: ir.Spec) -> None:
        self.layout = Layout(spec)
        self.addresses: dict[Entry, int] = {}
        self._loaded: list[Mapping[str, int]] = []

    def compile(self, entries: Sequence[Entry]) -> None:
        missing = [it for it in entries if it not in self.addresses]
        if not missing:
            return
        module = compile_entries(missing, self.layout)
        imports = {name: library().addresses[name] for name in module.imports}
        symbols = {it: f"entry{k}" for k, it in enumerate(missing)}
        loaded = jit.link(jit.assemble(str(module), optimize=False), imports, symbols.values())
        self._loaded.append(loaded)
        self.addresses |= {entry: loaded[symbol] for entry, symbol in symbols.items()}


machine_code_for = lru_cache(maxsize=16)(MachineCode)
