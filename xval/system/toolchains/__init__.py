"""Finds Java, TLC and Lean, or installs them in the user's cache."""

from xval.system.toolchains.java import Java, find_java
from xval.system.toolchains.lean import find_lean
from xval.system.toolchains.tlc import TlcJar, find_tlc

__all__ = ["Java", "TlcJar", "find_java", "find_lean", "find_tlc"]
