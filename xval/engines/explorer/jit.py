"""The one door to LLVM: from its text to machine code, and from that into this process."""

import itertools
import threading
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, Literal, TypeAlias

import llvmlite  # type: ignore[import-untyped]
import llvmlite.binding as llvm  # type: ignore[import-untyped]

Care: TypeAlias = Literal["hasty", "careful", "optimized"]
"""Careful code is hasty code with good use of registers: as fast as LLVM's level 1, in a third of
the time. Optimized code is of level 2."""

lock = threading.RLock()
"""Held while using LLVM, or anything that is compiled only once."""

_library_numbers = itertools.count()


def identity() -> str:
    """All that machine code depends on, beside its text."""
    return f"{llvmlite.__version__} {llvm.get_process_triple()}"


def assemble(text: str, care: Care) -> bytes:
    """An object file for any processor of this kind."""
    with lock, llvm.create_context() as context, llvm.parse_assembly(text, context) as module:
        module.verify()
        machine = _machine(2 if care == "optimized" else 0)
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        if care == "optimized":
            tuning = llvm.create_pipeline_tuning_options(speed_level=2)
            # Nearly every loop runs a few times.
            tuning.loop_unrolling = tuning.loop_vectorization = tuning.loop_interleaving = False
            builder = llvm.create_pass_builder(machine, tuning)
            builder.getModulePassManager().run(module, builder)
        llvm.set_option("xval", f"-optimize-regalloc={int(care != 'hasty')}")
        try:
            return bytes(machine.emit_object(module))
        finally:
            llvm.set_option("xval", "-optimize-regalloc=1")  # The option is the whole process's.


def link(code: bytes, imports: Mapping[str, int], exports: Iterable[str]) -> Mapping[str, int]:
    """The addresses of the exports. The code is unloaded when the result is dropped."""
    builder = llvm.JITLibraryBuilder().add_object_img(code).add_current_process()
    for name, address in imports.items():
        builder.import_symbol(name, address)
    for name in exports:
        builder.export_symbol(name)
    with lock:
        library: Mapping[str, int] = builder.link(_linker(), f"xval{next(_library_numbers)}")
    return library


@cache
def _machine(level: int) -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    # At level 0 on Arm, the selector that other processors use is a quarter quicker.
    llvm.set_option("xval", "-global-isel=0")
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(opt=level, reloc="pic", codemodel="small", jit=True)


@cache
def _linker() -> Any:
    return llvm.create_lljit_compiler(_machine(0), use_jit_link=True)
