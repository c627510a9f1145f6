"""Import this from `translator.depth`."""

from translator.depth import deep_recursion

__all__ = ["deep_recursion"]
