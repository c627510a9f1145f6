"""Lean's official releases: where each is, and the hash that it must have."""

import os
from http import HTTPStatus
from pathlib import Path
from typing import TYPE_CHECKING

from xval.system.errors import Incomplete
from xval.system.platforms import this_platform
from xval.system.toolchains import store
from xval.system.toolchains.downloads import Pinned
from xval.system.toolchains.faults import PassingFault

if TYPE_CHECKING:
    import requests

DOWNLOADS = "https://github.com/leanprover/lean4/releases/download"
API = "https://api.github.com/repos/leanprover/lean4/releases/tags"
PLATFORMS = {
    "linux-x86_64": "linux",
    "linux-aarch64": "linux_aarch64",
    "darwin-x86_64": "darwin",
    "darwin-aarch64": "darwin_aarch64",
}
# As manifests/v4.33.1.nix of lenianiva/lean4-nix records them, in base 64, at commit 073c7bbd.
HASHES = {
    "lean-4.33.1-linux": "890afd185370f85666025b883914ab4f4b339136f8c96167b69cfb62aecaf235",
    "lean-4.33.1-linux_aarch64": "f7353a8b2a8741c84558523e450556f9a1c45e3cafcf54399ce68c6a24c55f07",
    "lean-4.33.1-darwin": "93c475c1600360df35471bf6ed1c7fe118d7fb42be6915ead67724f7ad58dfaf",
    "lean-4.33.1-darwin_aarch64": (
        "88c45aad985b5d2a8d925fe10bd1296bd35f66f408480ab182d3facccd065a9d"
    ),
}


def fill(version: str, folder: Path) -> None:
    name = f"lean-{version}-{PLATFORMS[this_platform()]}"
    file = f"{name}.tar.zst"
    sha256 = HASHES.get(name) or _recorded_hash(version, file)
    store.download_and_unpack(Pinned(f"{DOWNLOADS}/v{version}/{file}", sha256), folder)
    (top,) = folder.iterdir()
    for part in list(top.iterdir()):
        part.rename(folder / part.name)
    top.rmdir()


def _recorded_hash(version: str, file: str) -> str:
    """From GitHub's API, which allows an address 60 calls an hour without a token."""
    from xval.system.toolchains import network

    url = f"{API}/v{version}"
    token = os.environ.get("GITHUB_TOKEN", "").strip()

    def read(response: "requests.Response") -> str:
        if response.status_code == HTTPStatus.UNAUTHORIZED and token:
            raise Incomplete("GitHub does not accept GITHUB_TOKEN; renew it or unset it")
        if not response.ok and response.headers.get("X-RateLimit-Remaining") == "0":
            advice = "wait for up to an hour" + ("" if token else ", or set GITHUB_TOKEN")
            raise PassingFault(f"GitHub's limit on calls to its API is used up; {advice}")
        response.raise_for_status()
        digests = {asset["name"]: asset.get("digest") for asset in response.json()["assets"]}
        if not digests.get(file):
            raise Incomplete(f"{url} records no hash for {file}")
        return str(digests[file]).removeprefix("sha256:")

    return network.get(url, read, lambda: {"Authorization": f"Bearer {token}"} if token else {})
