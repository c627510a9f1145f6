"""Judging mutants in processes of their own, since compiling one holds the interpreter's lock."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache, partial
from pathlib import Path

from translator import ir
from translator.depth import deep_recursion
from translator.errors import SpecError
from translator.frontend.compiler import compile_spec
from xval.mutation.judge import Judgement, Yardstick, judge
from xval.system import processes
from xval.system.errors import Incomplete
from xval.system.files import writing
from xval.system.garbage import collect_garbage_seldom


def judge_all(
    spec: ir.Spec, variants: Sequence[Mapping[Path, str]], yardstick: Yardstick, jobs: int
) -> Generator[Judgement, None, None]:
    """A judgement for each variant of the spec's files, in order."""

    def start() -> ProcessPoolExecutor:
        return ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _serve_parent)

    with processes.scratch() as scratch, processes.owning(start, _stop) as pool:
        original = _write(spec, spec.sources, scratch / "original")
        paths = [
            _write(spec, {path: text.encode() for path, text in texts.items()}, scratch / str(k))
            for k, texts in enumerate(variants)
        ]
        try:
            yield from pool.map(partial(_judge_file, original, yardstick), paths)
        except BrokenProcessPool:
            raise Incomplete(
                "a process that judges mutants died; the system may have run out of memory"
            ) from None


def _write(spec: ir.Spec, files: Mapping[Path, bytes], folder: Path) -> Path:
    """Lay the files out as the spec's own are, and return the main one."""
    for path, data in files.items():
        target = folder / path.relative_to(spec.location.path.parent)
        with writing(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(data)
    return folder / spec.location.path.name


def _stop(pool: ProcessPoolExecutor) -> None:
    # Before Python 3.14 a pool has no public way to end a busy worker.
    for worker in list((pool._processes or {}).values()):
        worker.kill()
    pool.shutdown(cancel_futures=True)


def _serve_parent() -> None:
    """Leave Ctrl-C to the parent, and never outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_garbage_seldom()
    parent = multiprocessing.parent_process()
    assert parent is not None

    def follow() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=follow, daemon=True).start()


_compile_once = cache(compile_spec)


@deep_recursion()
def _judge_file(original: Path, yardstick: Yardstick, path: Path) -> Judgement:
    try:
        mutant = compile_spec(path, check_slips=False)
    except SpecError as error:
        return Judgement("invalid", error.problem)
    return judge(mutant, _compile_once(original), yardstick)
