"""A spec's machine code. Each entry is compiled when first needed, and serves every instance.

It is compiled in haste at first. Care takes twice as long, for a search that is a quarter faster,
so it is worth it only for one that goes on for a while.
"""

import time
from collections.abc import Mapping, Sequence
from functools import lru_cache

from translator import ir
from translator.native.assembly import Module
from translator.native.entries import Entry, compile_entries
from translator.native.layout import Layout
from xval.engines.explorer import jit
from xval.engines.explorer.library import library

PATIENCE = 5
"""How many times as long as the hasty compilation a search runs before a careful one."""


class MachineCode:
    """Use it, and its layout, under `jit.lock`. An address stays valid once it is replaced."""

    def __init__(self, spec: ir.Spec) -> None:
        self.layout = Layout(spec)
        self.addresses: dict[Entry, int] = {}
        self._loaded: list[Mapping[str, int]] = []
        self._hasty: list[tuple[Sequence[Entry], Module]] = []
        self._seconds_to_wait = 0.0

    def compile(self, entries: Sequence[Entry]) -> None:
        if missing := [it for it in entries if it not in self.addresses]:
            module = compile_entries(missing, self.layout)
            started = time.thread_time()
            self._load(missing, module, care="hasty")
            self._seconds_to_wait += PATIENCE * (time.thread_time() - started)
            self._hasty.append((missing, module))

    def has_run(self, seconds: float) -> None:
        self._seconds_to_wait = max(self._seconds_to_wait - seconds, 0.0)
        while self._hasty and not self._seconds_to_wait:
            self._load(*self._hasty.pop(), care="careful")

    def _load(self, entries: Sequence[Entry], module: Module, care: jit.Care) -> None:
        imports = {name: library().addresses[name] for name in module.imports}
        symbols = {it: f"entry{k}" for k, it in enumerate(entries)}
        loaded = jit.link(jit.assemble(str(module), care), imports, symbols.values())
        self._loaded.append(loaded)
        self.addresses |= {entry: loaded[symbol] for entry, symbol in symbols.items()}


machine_code_for = lru_cache(maxsize=16)(MachineCode)
