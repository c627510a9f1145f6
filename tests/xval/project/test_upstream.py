"""On a stand-in with the shape of the upstream repository, whose own files need Mathlib."""

import hashlib
import json
from dataclasses import replace

import pytest

from xval.project.upstream import Upstream, UpstreamModule, compare_hashes
from xval.proofs.upstream import verify_upstream
from xval.system.errors import UsageError
from xval.system.limits import Limits

# Like upstream's files, the first relies on auto-bound implicits.
SOURCES = {
    "Lock": b"namespace Lock\ntheorem Invariant.order (h : a < b + 0) : a < b := h\nend Lock\n",
    "Token": b"import Math\ntheorem Token.safety : True := fact\n"
    b"theorem Token.leap : False := faith\n",
}
HASHES = {name: hashlib.sha256(source).hexdigest() for name, source in SOURCES.items()}
UPSTREAM = Upstream(
    "example/stand-in",
    "0" * 40,
    "tools/validation_snapshot.json",
    (
        UpstreamModule(
            "Verification.Lock", HASHES["Lock"], "lock", "Lock", {"order": "Invariant.order"}
        ),
        UpstreamModule(
            "Verification.Token",
            HASHES["Token"],
            "token",
            "Token",
            {name: name for name in ("safety", "leap", "x")},
        ),
    ),
)


@pytest.fixture
def checkout(tmp_path):
    root = tmp_path / "checkout"
    (root / "Verification").mkdir(parents=True)
    (root / "tools").mkdir()
    (root / "lean-toolchain").write_text("leanprover/lean4:v4.33.1\n")
    (root / "lakefile.toml").write_text(
        'name = "v"\n[[lean_lib]]\nname = "Verification"\n'
        '[[require]]\nname = "math"\npath = "math"\n'
    )
    (root / "math").mkdir()
    (root / "math/lakefile.toml").write_text('name = "math"\n[[lean_lib]]\nname = "Math"\n')
    (root / "math/Math.lean").write_text("theorem fact : True := trivial\naxiom faith : False\n")
    for name, source in SOURCES.items():
        (root / f"Verification/{name}.lean").write_bytes(source)
    theirs = {f"Verification.{name}": digest for name, digest in HASHES.items()}
    (root / UPSTREAM.snapshot).write_text(json.dumps({"source_sha256": theirs, "audit": {}}))
    return root


def problems(checkout, upstream=UPSTREAM):
    return [problem for each in compare_hashes(upstream, checkout) for problem in each.problems]


def test_matching_hashes(checkout):
    assert [each.actual for each in compare_hashes(UPSTREAM, checkout)] == list(HASHES.values())
    assert problems(checkout) == []


def test_changed_and_missing_files_are_named(checkout):
    (checkout / "Verification/Lock.lean").write_bytes(SOURCES["Lock"].replace(b"\n", b"\r\n"))
    (checkout / "Verification/Token.lean").unlink()
    changed, missing = problems(checkout)
    assert changed.startswith("Verification/Lock.lean") and "only its line ends" in changed
    assert missing.startswith("cannot read") and "Token.lean" in missing


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('{"source_sha256": {"Verification.Lock": "00"}}', "gives 00 for Verification.Lock"),
        ('{"source_sha256": {}}', "gives no hash"),
        ("[", 'cannot read "source_sha256"'),
    ],
)
def test_upstreams_own_snapshot_must_agree(checkout, text, complaint):
    (checkout / UPSTREAM.snapshot).write_text(text)
    assert complaint in problems(checkout)[0]


def test_no_path_leads_outside_the_checkout(checkout, tmp_path):
    with pytest.raises(UsageError, match="outside the checkout"):
        problems(checkout, replace(UPSTREAM, snapshot="../snapshot.json"))
    (checkout / "Verification").rename(tmp_path / "elsewhere")
    (checkout / "Verification").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(UsageError, match="outside the checkout"):
        problems(checkout)


def test_an_absent_checkout_is_an_error(tmp_path):
    with pytest.raises(UsageError, match="no upstream checkout"):
        compare_hashes(UPSTREAM, tmp_path / "absent")
    with pytest.raises(UsageError, match="no upstream checkout"):
        verify_upstream(UPSTREAM, tmp_path / "absent", Limits())


def test_each_claim_gets_the_result_of_its_theorem(checkout):
    proofs = verify_upstream(UPSTREAM, checkout, Limits())
    assert {
        spec: {claim: (result.name, result.status) for claim, result in claims.items()}
        for spec, claims in proofs.claims.items()
    } == {
        "lock": {"order": ("Lock.Invariant.order", "proved")},
        "token": {
            "safety": ("Token.safety", "proved"),
            "leap": ("Token.leap", "forbidden_axioms"),
            "x": ("Token.x", "missing"),
        },
    }
    assert (proofs.verification.verdict, proofs.verification.problems) == ("fail", ())
    assert [each.declaration for each in proofs.verification.violations] == ["Token.leap"]
