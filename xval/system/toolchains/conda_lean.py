"""conda-forge's Lean, for Linux machines that cannot reach an official release.

It is built for x86_64 only, so on aarch64 its programs run under QEMU.
"""

import shutil
from pathlib import Path

from xval.system.console import announce
from xval.system.errors import Incomplete
from xval.system.platforms import this_platform
from xval.system.toolchains import store
from xval.system.toolchains.downloads import Pinned

VERSION = "4.33.0"
PLATFORMS = ("linux-x86_64", "linux-aarch64")
CHANNEL = "https://conda.anaconda.org/conda-forge"
# Lean and the libraries it loads. The C compiler is left out: checking proofs needs none.
PACKAGES = {
    "linux-64/libgcc-16.2.0-ha9f2e26_7": (
        "e031634c3a928f9594eba868bc46ef5230d6571a364a0c63215b06c4563bfcea"
    ),
    "linux-64/libstdcxx-16.2.0-h934c35e_7": (
        "fa7018298629fc429971fffd6ecba3d27a7b02e4e890d6a93ea01ffebe8cb745"
    ),
    "linux-64/gmp-6.3.0-hfd2156b_3": (
        "f36c336efc874f346a53a9011f67e997f9faac505562cc18c13b6d399cfe61c7"
    ),
    "linux-64/libuv-1.52.1-h280c20c_1": (
        "67761d0206f84140047a367eaf9befe03a7e157a29ee25aee0047b40801cc6b6"
    ),
    "linux-64/cadical-2.1.3-h7aa8ee6_0": (
        "8ee949a9af6ec5b15ca500f3cebfc635f6d7804e154e6c0f852e708a60d39140"
    ),
    "linux-64/lean4-4.33.0-h6c1889d_0": (
        "cb623d648243b9668c8753fb2efd61a00163cf92eb133ccdfd51bc48c2023f29"
    ),
}
SYSROOT = Pinned(
    f"{CHANNEL}/noarch/sysroot_linux-64-2.34-h087de78_3.conda",
    "08c50c314b331730eeb8f87c39a45e5426a5463e078392ab283e2552d753443e",
)
EMULATOR = "qemu-x86_64-static"
EMULATED_PROGRAMS = ("lean", "lake", "leanchecker", "leanir", "leantar", "cadical")
LIBRARIES = "x86_64-conda-linux-gnu/sysroot/lib64"
LOADER = "ld-linux-x86-64.so.2"
# A child that Lake forks hangs for ever if another thread held a lock of QEMU's just then. One is
# around the paths under a prefix, so there is no prefix; another is in GLib's slice allocator.
WRAPPER = f"""\
#!/bin/sh
bin=${{0%/*}}
export G_SLICE=always-malloc
exec "$bin/{EMULATOR}" -L / "$bin/{LOADER}" \\
    --library-path '$ORIGIN/../{LIBRARIES}' "$0.x86_64" "$@"
"""


def fill(folder: Path) -> None:
    emulated = this_platform() != "linux-x86_64"
    if emulated:
        (folder / "bin").mkdir()
        fetch_emulator(folder / "bin" / EMULATOR)
        store.download_and_unpack(SYSROOT, folder)
        # Lean looks for its library beside the running program, which is then the loader.
        shutil.copy(folder / LIBRARIES / LOADER, folder / "bin")
    for name, sha256 in PACKAGES.items():
        store.download_and_unpack(Pinned(f"{CHANNEL}/{name}.conda", sha256), folder)
    for name in EMULATED_PROGRAMS if emulated else ():
        program = folder / "bin" / name
        program.rename(f"{program}.x86_64")
        program.write_text(WRAPPER)
        program.chmod(0o755)


def fetch_emulator(target: Path) -> None:
    """Copy the machine's QEMU, or take it from the distribution's signed package, without root."""
    if own := shutil.which(EMULATOR):
        shutil.copy(own, target)
        return
    if not shutil.which("apt-get"):
        raise Incomplete(f"this Lean needs {EMULATOR} on PATH, from the package qemu-user-static")
    announce("Downloading qemu-user-static with apt-get")
    work = target.with_name("apt")
    (work / "lists" / "partial").mkdir(parents=True)
    apt: list[str | Path] = ["apt-get", f"-oDir::State::Lists={work}/lists", f"-oDir::Cache={work}"]
    store.run_step([*apt, "update"], "list the distribution's packages")
    # From Debian 13 on, the first package holds only links to the programs of the second.
    for package, program in (("qemu-user-static", EMULATOR), ("qemu-user", "qemu-x86_64")):
        store.run_step([*apt, "download", package], f"download {package}", cwd=work)
        (archive,) = work.glob(f"{package}_*.deb")
        store.run_step(["dpkg-deb", "-x", archive, work / package], f"unpack {package}")
        found = work / package / "usr" / "bin" / program
        if found.is_file() and not found.is_symlink():
            found.rename(target)
            shutil.rmtree(work)
            return
    raise Incomplete(f"the distribution's packages hold no {EMULATOR}")
