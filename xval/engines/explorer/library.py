"""The low-level Python of the explorer, compiled once into the user's cache and callable here."""

import ctypes
import hashlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from translator.native import lowlevel
from translator.native.lowlevel import C_FUNCTIONS, fields_of
from translator.native.runtime import changes, heap, memory, operations, recollection
from xval.engines.explorer import (
    expansion,
    jit,
    log,
    orbits,
    packing,
    pools,
    runs,
    search,
    sifting,
    slots,
    store,
    visits,
    watching,
    worker,
)
from xval.engines.graph import kernels
from xval.system.errors import Incomplete
from xval.system.files import cache_dir, replace_file

MODULES = (
    *(memory, heap, operations, changes, recollection),
    *(pools, packing, slots, store, orbits, worker),
    *(log, sifting, watching, expansion, search, visits, runs),
    kernels,
)
DIGEST_BYTES = 32
_NO_BYTES = ctypes.c_char * 0


class Library:
    """Has each function of the modules as an attribute, which lets go of the GIL when called."""

    def __init__(self) -> None:
        self._functions = {
            name: function for module in MODULES for name, function in _functions_of(module).items()
        }
        imports = {
            function.name: ctypes.cast(ctypes.pythonapi[function.name], ctypes.c_void_p).value or 0
            for function in C_FUNCTIONS
        }
        self.addresses: Mapping[str, int] = jit.link(_machine_code(), imports, self._functions)

    def on_words(self, name: str) -> Callable[..., int]:
        """The function for callers that have only ints to pass, and pass them often."""
        arity = self._functions[name].__code__.co_argcount
        return ctypes.CFUNCTYPE(*[ctypes.c_int64] * (1 + arity))(self.addresses[name])

    def __getattr__(self, name: str) -> Callable[..., int]:
        native = self.on_words(name)

        def call(*args: object) -> int:
            held = [_as_struct(it) if hasattr(it, "__dataclass_fields__") else it for it in args]
            return native(*map(word_for, held))

        setattr(self, name, call)
        return call


def library() -> Library:
    with jit.lock:
        return _library()


_library = cache(Library)


def word_for(thing: Any) -> int:
    """An int itself, or the address of a buffer."""
    if isinstance(thing, int):
        return thing
    is_struct = isinstance(thing, ctypes.Structure)
    return ctypes.addressof(thing if is_struct else _NO_BYTES.from_buffer(thing))


@cache
def struct_for(struct: type) -> Any:
    """The ctypes class for a struct of low-level Python."""
    fields = [(name, ctypes.c_int64) for name in fields_of(struct)]
    return type(struct.__name__, (ctypes.Structure,), {"_fields_": fields})


def _as_struct(record: Any) -> Any:
    struct: type = type(record)
    return struct_for(struct)(*map(word_for, vars(record).values()))


def _functions_of(module: ModuleType) -> dict[str, FunctionType]:
    return {
        name: member
        for name, member in vars(module).items()
        if isinstance(member, FunctionType) and member.__module__ == module.__name__
    }


def _machine_code() -> bytes:
    """The cached file begins with a hash of the rest, so that a damaged one is never run."""
    compiler = Path(lowlevel.__file__)
    sources = [compiler, compiler.with_name("subset.py"), compiler.with_name("assembly.py")]
    sources += [Path(str(module.__file__)) for module in (*MODULES, jit)]
    key = hashlib.sha256(jit.identity().encode() + b"".join(map(Path.read_bytes, sources)))
    path = cache_dir() / "explorer" / f"runtime-{key.hexdigest()[:32]}"
    with suppress(OSError):
        stored = path.read_bytes()
        if hashlib.sha256(stored[DIGEST_BYTES:]).digest() == stored[:DIGEST_BYTES]:
            return stored[DIGEST_BYTES:]
    from translator.native.subset import compile_modules

    code = jit.assemble(str(compile_modules(MODULES)), "optimized")
    with suppress(Incomplete):  # Without a cache the next run is only slower.
        replace_file(path, hashlib.sha256(code).digest() + code)
    return code
