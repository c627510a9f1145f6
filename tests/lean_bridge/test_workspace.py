import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from lean_bridge import BadRequest, Toolchain, workspace
from lean_bridge.seals import Seals, find_products

LEAN = Toolchain(Path("lean/bin"), "4.33.0")
FILES = {"A.lean": b"a", "B/C.lean": b"c"}
LIBRARY = Path(".lake/build/lib/lean")


def build(root):
    for name in ("A.olean", "A.trace", "B/C.olean", "B/C.trace"):
        (root / LIBRARY / name).parent.mkdir(parents=True, exist_ok=True)
        (root / LIBRARY / name).write_text(name)


def modules(root):
    return [products.module for products in find_products(root / LIBRARY)]


def test_a_folder_is_put_right_and_otherwise_untouched(tmp_path):
    with workspace(FILES, LEAN, tmp_path) as root:
        os.utime(root / "A.lean", (1, 1))
        (root / "B/C.lean").write_text("tampered")
        (root / "Stray.lean").write_text("stray")
    with workspace(FILES, LEAN, tmp_path) as again:
        assert again == root
        assert (root / "A.lean").stat().st_mtime == 1
        assert (root / "B/C.lean").read_bytes() == b"c"
        assert not (root / "Stray.lean").exists()


def test_differing_sources_start_from_the_products_of_those_they_keep(tmp_path):
    with workspace(FILES, LEAN, tmp_path) as first:
        build(first)
    with (
        workspace(FILES, LEAN, tmp_path),
        workspace({"A.lean": b"a"}, LEAN, tmp_path) as second,
        workspace(FILES, Toolchain(LEAN.bin_dir, "4.34.0"), tmp_path) as other_lean,
    ):
        assert (modules(first), modules(second), modules(other_lean)) == (["A", "B.C"], ["A"], [])


def test_runs_on_the_same_sources_take_turns(tmp_path):
    def take_turn(_):
        with workspace(FILES, LEAN, tmp_path) as root:
            (root / "turn").mkdir()
            build(root)
            (root / "turn").rmdir()
            return root

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(take_turn, range(8)))) == 1


def test_waiting_for_a_folder_can_be_given_up(tmp_path):
    def give_up():
        raise InterruptedError

    with workspace(FILES, LEAN, tmp_path), ThreadPoolExecutor() as pool:
        waiting = pool.submit(workspace(FILES, LEAN, tmp_path, give_up).__enter__)
        assert isinstance(waiting.exception(), InterruptedError)


def test_a_folder_long_unused_is_removed_unless_it_is_in_use(tmp_path):
    with workspace(FILES, LEAN, tmp_path) as old:
        pass
    with workspace({"D.lean": b"d"}, LEAN, tmp_path) as busy:
        pass
    with workspace({"D.lean": b"d"}, LEAN, tmp_path):
        for root in (old, busy):
            os.utime(root.with_suffix(".json"), (1, 1))
        with workspace({"E.lean": b"e"}, LEAN, tmp_path):
            pass
        assert (old.exists(), busy.exists()) == (False, True)


@pytest.mark.parametrize("name", ["../A.lean", "/A.lean", ".lake/build/A.olean", ""])
def test_a_file_cannot_be_put_outside_the_sources(tmp_path, name):
    with pytest.raises(BadRequest, match="not a place"), workspace({name: b""}, LEAN, tmp_path):
        pass


def test_a_product_newer_than_its_trace_is_not_sealed(tmp_path):
    build(tmp_path)
    os.utime(tmp_path / LIBRARY / "A.trace", (1, 1))
    seals, products = Seals(tmp_path / "seals"), find_products(tmp_path / LIBRARY)
    seals.add(products)
    assert [seals.covers(each) for each in products] == [False, True]
