"""A Lake package, and the three things to do with one: build, verify, run a script."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from lean_bridge.auditor import Record, compiled, run_auditor
from lean_bridge.errors import BadRequest, ToolFailure
from lean_bridge.kernel import has_published_holes, note_on_pin, with_metaprograms
from lean_bridge.lake_log import describe_exit, ran_out, read_build, read_log
from lean_bridge.locks import OnWait, keep_waiting, locked
from lean_bridge.metaprograms import Metaprograms
from lean_bridge.results import ALLOWED_AXIOMS, Build, Theorem, Verification
from lean_bridge.seals import Seals, find_products
from lean_bridge.toolchain import Finished, Run, Toolchain
from lean_bridge.verdict import judge

TOOLCHAIN_FILE = "lean-toolchain"
LAKEFILES = ("lakefile.toml", "lakefile.lean")
MANIFEST = "lake-manifest.json"
_MODULE_NAME = re.compile(r"([^\W\d][\w']*|«[^»./\\:]+»)(\.([^\W\d][\w']*|«[^»./\\:]+»))*")


@dataclass(frozen=True)
class Package:
    root: Path
    toolchain: Toolchain
    run: Run
    cache: Path
    """Where the compiled audit, the seals and the locks are kept."""
    on_wait: OnWait = keep_waiting
    accepted_kernel: str = ""
    """A version of Lean on which metaprograms are trusted, though its kernel has holes."""
    on_phase: Callable[[str], None] = lambda _text: None
    """Is told of each long piece of work as it starts."""

    def build(self, modules: Sequence[str], *, fresh: bool = False) -> Build:
        """`lake build --wfail`. With `fresh`, no earlier product of these modules is reused."""
        with self._lock():
            return self._build(modules, fresh)

    def verify(
        self,
        modules: Sequence[str],
        theorems: Sequence[Theorem] = (),
        *,
        replay: bool = True,
        fresh: bool = False,
        every_source: bool = False,
        on_demand: Sequence[str] = (),
    ) -> Verification:
        """Build, audit and replay the modules, their imports here, and the statements' modules.

        With `every_source`, a Lean file under the root that this leaves out is a problem.
        Of the modules `on_demand`, only what the theorems or other modules rest on is examined.
        """
        for theorem in theorems:
            if (theorem.statement is None) != (theorem.statement_module is None):
                raise BadRequest(
                    f"{theorem.name}: give both a statement and its module, or neither"
                )
        homes = [theorem.statement_module for theorem in theorems if theorem.statement_module]
        named = list(dict.fromkeys([*modules, *homes]))
        records: list[Record] = []
        with self._lock():
            build = self._build(named, fresh)
            try:
                records = self._audit(build, theorems, replay, on_demand)
            except ToolFailure as failure:
                build = replace(build, crashes=(*build.crashes, str(failure)))
            verification = judge(
                build,
                records,
                theorems,
                required=[*named, *(self.sources().values() if every_source else [])],
                lean_version=self.toolchain.version,
                replay=replay,
            )
            audited = set(map(_unquoted, verification.modules))
            left_out = [file for file, module in self.sources().items() if module not in audited]
            return self._on_this_kernel(replace(verification, left_out=tuple(left_out)))

    def run_script(
        self,
        file: Path,
        arguments: Sequence[str] = (),
        *,
        main: bool = True,
        helper: Path | None = None,
    ) -> Finished:
        """Check a Lean file against the modules already built and, with `main`, run it.

        A relative `file` is relative to the root. Exit code 1 means an error in the file. The
        file may also import `helper`, a source that imports only Lean's own modules.
        """
        search_path = [self._lean_path]
        if helper:
            folder = compiled(helper, self.toolchain, self.run, self.cache, self.on_wait)
            search_path.insert(0, str(folder))
        mode = ["--run"] if main else []
        finished = self.run(
            [self.toolchain.program("lean"), *mode, str(self._root / file), *arguments],
            cwd=self._root,
            env=self.toolchain.environment() | {"LEAN_PATH": os.pathsep.join(search_path)},
        )
        if finished.returncode and ran_out(finished.output):
            raise ToolFailure(describe_exit(f"Lean, on {file.name},", finished))
        return finished

    def mathlib_revision(self) -> str | None:
        """From the manifest, if the package gets Mathlib from Git, directly or not."""
        try:
            packages = json.loads((self._root / MANIFEST).read_bytes())["packages"]
            return next((it.get("rev") for it in packages if it["name"] == "mathlib"), None)
        except (FileNotFoundError, ValueError, LookupError, TypeError):
            return None  # Lake says what is wrong with a manifest.

    def sources(self) -> dict[str, str]:
        """The module of each Lean file of this package, by its path from the root."""
        listed = map(Path, self._environment.get("LEAN_SRC_PATH", "").split(os.pathsep))
        folders = [(self._root / it).resolve() for it in listed]
        found = {}
        for parent, inner, files in os.walk(self._root):
            here = Path(parent)
            inner[:] = [it for it in inner if it[0] != "." and not _is_package(here / it)]
            base = next(it for it in (here, *here.parents) if it in folders or it == self._root)
            for file in (here / it for it in files if it.endswith(".lean") and it not in LAKEFILES):
                module = ".".join(file.relative_to(base).with_suffix("").parts)
                found[file.relative_to(self._root).as_posix()] = module
        return dict(sorted(found.items()))

    def library(self, name: str) -> list[str]:
        """The module of that name and every one below it, whether or not anything imports them."""
        modules = [it for it in self.sources().values() if f"{it}.".startswith(f"{name}.")]
        if not modules:
            roots = ", ".join(sorted({it.partition(".")[0] for it in self.sources().values()}))
            raise BadRequest(f"no module of {self.root} is or is below {name}; there are: {roots}")
        return [".".join(map(_quoted, module.split("."))) for module in modules]

    def _build(self, modules: Sequence[str], fresh: bool) -> Build:
        if not modules:
            raise BadRequest("name at least one module")
        for module in modules:
            if not _MODULE_NAME.fullmatch(module):
                raise BadRequest(f"{module!r} is not a module name, such as Folder.File")
        self._get_mathlib()
        self.on_phase(f"Building {len(modules)} of the package's modules, and their imports")
        seals = Seals(self.cache / "seals")
        doubtful = [
            each for each in find_products(self._library) if fresh or not seals.covers(each)
        ]
        # What this build will not read is somebody's own work: it is neither deleted nor sealed.
        needed = self._with_imports(modules) if doubtful else None
        bystanders = {each.module for each in doubtful if needed and each.module not in needed}
        for products in doubtful:
            if products.module not in bystanders:
                products.discard()
        try:
            targets = [f"+{module}" for module in modules]
            return read_build(self._lake("build", "--wfail", "--verbose", *targets), modules)
        except ToolFailure as failure:
            return replace(read_log(failure.output, modules), crashes=(str(failure),))
        finally:
            # Also after a time limit or Ctrl-C, so that the modules that finished are kept.
            seals.add(
                each for each in find_products(self._library) if each.module not in bystanders
            )

    def _get_mathlib(self) -> None:
        """Lake would otherwise build it, which takes hours."""
        libraries = list(self._libraries)  # Loading the package writes a manifest if it has none.
        if self.mathlib_revision() is None:
            return
        self.on_phase("Getting Mathlib's build cache")
        finished = self._lake("exe", "cache", "get")
        # Somebody who is offline may have it already.
        if finished.returncode and not any((it / "Mathlib").is_dir() for it in libraries):
            raise ToolFailure(describe_exit("`lake exe cache get`, for Mathlib,", finished))

    def _with_imports(self, modules: Sequence[str]) -> set[str] | None:
        """The modules and all that they import, or None if Lake cannot tell."""
        finished = self._lake("query", "--json", *(f"+{name}:transImports" for name in modules))
        lists = re.findall(r'^\[(?:".*")?\]$', finished.output, re.MULTILINE)
        if finished.returncode or len(lists) != len(modules):
            return None
        return {_unquoted(name) for name in set(modules).union(*map(json.loads, lists))}

    def _audit(
        self, build: Build, theorems: Sequence[Theorem], replay: bool, on_demand: Sequence[str]
    ) -> list[Record]:
        here = {products.module for products in find_products(self._library)}
        modules = [module for module in build.built if _unquoted(module) in here]
        if not modules:
            return []
        self.on_phase("Auditing and replaying" if replay else "Auditing")
        request = {
            "modules": modules,
            "library": str(self._library),
            "search_path": self._lean_path.split(os.pathsep),
            "allowed": ALLOWED_AXIOMS,
            "theorems": [vars(theorem) for theorem in theorems],
            "replay": replay,
            "on_demand": on_demand,
        }
        return run_auditor(request, self.toolchain, self.run, self.cache, self.on_wait)

    def _on_this_kernel(self, verification: Verification) -> Verification:
        version, pin = self.toolchain.version, self._root / TOOLCHAIN_FILE
        pinned = pin.read_text("utf-8-sig", errors="replace") if pin.is_file() else ""
        verification = replace(verification, notes=tuple(note_on_pin(version, pinned)))
        if not (verification.modules and has_published_holes(version)):
            return verification
        metaprograms = Metaprograms(self._libraries)
        causes = {
            module: cause
            for module in verification.modules
            if (cause := metaprograms.cause(module))
        }
        accepted = self.accepted_kernel.removeprefix("v") == version
        return with_metaprograms(verification, causes, accepted=accepted)

    @cached_property
    def _root(self) -> Path:
        if not _is_package(self.root):
            raise BadRequest(
                f"{self.root} is not a Lake package: it has no {' or '.join(LAKEFILES)}"
            )
        return self.root.resolve()

    @property
    def _lean_path(self) -> str:
        return self._environment["LEAN_PATH"]

    @cached_property
    def _environment(self) -> dict[str, str]:
        self.on_phase("Loading the package, and fetching any dependencies")
        finished = self._lake("env")
        found = dict(re.findall(r"^(LEAN_(?:SRC_)?PATH)=(.*)", finished.output, re.MULTILINE))
        if "LEAN_PATH" in found and not finished.returncode:
            return found
        if re.search(r"lakefile\.\w+:\d+:\d+", finished.output) and not ran_out(finished.output):
            raise BadRequest(f"Lake cannot load {self.root}:\n{finished.output.strip()}")
        raise ToolFailure(describe_exit(f"Lake, loading {self.root},", finished))

    @cached_property
    def _libraries(self) -> dict[Path, Path]:
        """The package of each folder of .olean files, for this one and its dependencies."""
        return {
            entry: owner
            for entry in map(Path, self._lean_path.split(os.pathsep))
            if not entry.is_relative_to(self.toolchain.bin_dir.parent)
            and (owner := next(filter(_is_package, entry.parents), None))
        }

    @cached_property
    def _library(self) -> Path:
        """The folder of this package's own .olean files."""
        for entry, owner in self._libraries.items():
            if owner == self._root:
                return entry
        raise BadRequest(f"{self.root} keeps its build folder outside itself, which is unsupported")

    def _lake(self, *arguments: str) -> Finished:
        return self.run(
            [self.toolchain.program("lake"), "--no-ansi", "--keep-toolchain", *arguments],
            cwd=self._root,
            env=self.toolchain.environment(),
        )

    def _lock(self) -> AbstractContextManager[None]:
        name = hashlib.sha256(bytes(self._root)).hexdigest()
        return locked(self.cache / "locks" / name, self.on_wait)


def _is_package(folder: Path) -> bool:
    return any((folder / name).is_file() for name in LAKEFILES)


def _quoted(part: str) -> str:
    return part if _MODULE_NAME.fullmatch(part) else f"«{part}»"


def _unquoted(module: str) -> str:
    return module.replace("«", "").replace("»", "")
