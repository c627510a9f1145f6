"""A small project to run the real command on."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from xval.system.files import cache_dir

SPECS = Path(__file__).parents[1] / "specs"

LOCK = '''\
from xval import (
    LeadsTo, Node, Nodes, Spec, action, contract, initial, instance, invariant, needs, parameter,
    progress, require, scenario, transient, witness,
)


class Lock(Spec):
    """A lock that counts its holders."""

    nodes: Nodes[Node] = parameter()
    holders: set[Node]
    count: int

    instances = (instance(nodes=2), instance(nodes=3, deep=True))

    @initial
    def start(self) -> None:
        self.holders = set()
        self.count = 0

    @action
    def acquire(self, i: Node) -> None:
        require(self.count == 0)
        self.holders.add(i)
        self.count += 1

    @action(i=lambda self: self.holders)
    def release(self, i: Node) -> None:
        self.holders.remove(i)
        self.count -= 1

    @invariant
    def at_most_one(self) -> bool:
        return self.count <= 1

    @invariant
    def counted(self) -> bool:
        return len(self.holders) == self.count

    @transient
    def taken(self) -> bool:
        return self.count > 0

    Finite = contract("The lock is let go.", taken)

    @progress
    def freed(self, i: Node) -> LeadsTo:
        return LeadsTo(i in self.holders, i not in self.holders)
'''


def replaced(text, changes):
    for old, new in changes.items():
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    return text


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def findings(self):
        return [f"{it.get('file', '')}: {it['message']}" for it in self.json["findings"]]

    def row(self, claim):
        return next(
            it for spec in self.json["specs"] for it in spec["claims"] if it["name"] == claim
        )


class Folder:
    """It shares the user's tools and Lean builds, but no cached result."""

    def __init__(self, root):
        self.root = root
        self.cache = root.parent / f"{root.name} cache"
        self.cache.mkdir(parents=True)
        for name in ("toolchains", "lean-builds", "explorer"):
            (cache_dir() / name).mkdir(parents=True, exist_ok=True)
            (self.cache / name).symlink_to(cache_dir() / name)
        self.settings("lean = false")
        self.write("specs/lock.py", LOCK)

    def settings(self, text):
        self.write("pyproject.toml", f"[tool.xval]\n{text}\n")

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def edit(self, name, changes):
        self.write(name, replaced(self.read(name), changes))

    def files(self):
        return {it: it.read_bytes() for it in self.root.rglob("*") if it.is_file()}

    def start(self, *args, cwd=".", **env):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("GITHUB_")}
        return subprocess.Popen(
            [sys.executable, "-m", "xval", *map(str, args)],
            cwd=self.root / cwd,
            env={**inherited, "XVAL_CACHE_DIR": str(self.cache), **env},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )

    def xval(self, *args, expect=None, **options):
        return finished(self.start(*args, **options), expect)


def finished(process, expect=None):
    out, err = process.communicate()
    assert "Traceback" not in err, err
    assert expect in (None, process.returncode), f"exit {process.returncode}\n{out}\n{err}"
    return Ran(process.returncode, out, err)
