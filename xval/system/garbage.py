"""Python's garbage collector, in the processes that are xval's own."""

import gc


def collect_garbage_seldom() -> None:
    """Little of what xval makes is garbage that only the collector can free."""
    gc.set_threshold(500_000)
