"""Calling a function in a process of its own, so that the limits and Ctrl-C can stop a solver."""

import os
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias, TypeVar, cast

from translator.depth import deep_recursion
from xval.system import processes
from xval.system.errors import Incomplete
from xval.system.files import writing
from xval.system.limits import Limits

Answer = TypeVar("Answer")
Tell: TypeAlias = Callable[[str], None]
"""Takes a few words on how the work is going."""

_TOLD = "xval-progress: "
_LINES_OF_A_CRASH = 12


def call_in_child(name: str, task: Callable[[Tell], Answer], limits: Limits, tell: Tell) -> Answer:
    """The task and its answer must pickle. Raises `Incomplete` if it gives no answer."""

    def on_line(line: str) -> None:
        if line.startswith(_TOLD):
            tell(line.removeprefix(_TOLD))

    with processes.scratch() as folder:
        with writing(folder):
            (folder / "task").write_bytes(pickle.dumps(task))
        finished = processes.run(
            [sys.executable, "-P", "-m", __name__, folder],
            # The order of sets must not vary, or the same spec would get another proof each time.
            env=os.environ | {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"},
            limits=limits,
            on_line=on_line,
            name=name,
        )
        if finished.returncode:
            lines = [it for it in finished.output.splitlines() if not it.startswith(_TOLD)]
            tail = "\n".join(lines[-_LINES_OF_A_CRASH:])
            raise Incomplete(f"{name} crashed; this is a bug in xval\n{tail}")
        answer = pickle.loads((folder / "answer").read_bytes())
    if isinstance(answer, Incomplete):
        raise answer
    return cast(Answer, answer)


@deep_recursion()
def _serve(folder: Path) -> None:
    task = pickle.loads((folder / "task").read_bytes())
    try:
        answer = task(lambda words: print(_TOLD + words, file=sys.__stdout__, flush=True))
    except Incomplete as error:
        answer = error
    (folder / "answer").write_bytes(pickle.dumps(answer))


if __name__ == "__main__":
    _serve(Path(sys.argv[1]))
