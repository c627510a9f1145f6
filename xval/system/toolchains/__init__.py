"""Finds Java, TLC and Lean, or installs them in the user's cache.

`lean.find_lean` is not named here, since what it imports would slow every run of TLC.
"""

from xval.system.toolchains.java import Java, find_java
from xval.system.toolchains.tlc import TlcJar, find_tlc

__all__ = ["Java", "TlcJar", "find_java", "find_tlc"]
