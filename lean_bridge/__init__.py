"""Builds Lake packages, audits their axioms and replays them in Lean's kernel."""

from lean_bridge.errors import BadRequest, ToolFailure
from lean_bridge.lake_log import progress_in
from lean_bridge.metaprograms import imports_of
from lean_bridge.package import TOOLCHAIN_FILE, Package
from lean_bridge.results import (
    ALLOWED_AXIOMS,
    Build,
    Problem,
    Theorem,
    TheoremResult,
    Verification,
    Violation,
)
from lean_bridge.toolchain import Run, Toolchain, find_elan, find_toolchain, install_with_elan
from lean_bridge.workspace import workspace

__all__ = [
    "ALLOWED_AXIOMS",
    "TOOLCHAIN_FILE",
    "BadRequest",
    "Build",
    "Package",
    "Problem",
    "Run",
    "Theorem",
    "TheoremResult",
    "ToolFailure",
    "Toolchain",
    "Verification",
    "Violation",
    "find_elan",
    "find_toolchain",
    "imports_of",
    "install_with_elan",
    "progress_in",
    "workspace",
]
