"""A stand-in for a disk that keeps the case of names but ignores it, as macOS's does."""

import io
import os
from pathlib import Path


def ignore_case_under(root, monkeypatch):
    listdir, rename = os.listdir, os.rename

    def folded(path):
        if isinstance(path, int) or not Path(os.fsdecode(path)).is_relative_to(root):
            return path
        found = root
        for part in Path(path).relative_to(root).parts:
            try:
                names = listdir(found)
            except OSError:
                names = []
            found /= next((name for name in names if name.lower() == part.lower()), part)
        return os.fspath(found)

    def folding(function):
        return lambda path=".", *rest, **options: function(folded(path), *rest, **options)

    def move(source, target):
        """A file that is replaced keeps its spelling; one that is renamed to itself does not."""
        respelt = Path(folded(Path(target).parent), Path(target).name)
        rename(folded(source), respelt if folded(source) == folded(target) else folded(target))

    for name in ("stat", "lstat", "mkdir", "rmdir", "unlink", "listdir", "chmod"):
        monkeypatch.setattr(os, name, folding(getattr(os, name)))
    monkeypatch.setattr(io, "open", folding(io.open))
    monkeypatch.setattr(os, "rename", move)
    monkeypatch.setattr(os, "replace", move)
