"""Which machine this is, and whether xval runs on it."""

import os
import sys

from xval.system.errors import Incomplete


def this_platform() -> str:
    """Such as `linux-x86_64` or `darwin-aarch64`."""
    return f"{sys.platform}-{os.uname().machine.replace('arm64', 'aarch64')}"


def require_supported() -> None:
    """Where this refuses, pyproject.toml leaves llvmlite out, so that pip gets this far."""
    if sys.platform == "win32":
        # llvmlite has no JITLink there, which loads the machine code of every check.
        raise Incomplete(
            "xval does not run on Windows itself. Run `wsl --install`, then install and use xval "
            "in the Linux shell that `wsl` opens."
        )
    if this_platform() == "darwin-x86_64" and sys.version_info >= (3, 14):
        raise Incomplete(
            "on macOS, xval needs Python 3.11 to 3.13 if Python is built for Intel: llvmlite, "
            "which xval compiles with, has no later release. On Apple silicon, use a Python that "
            "is built for arm64."
        )
