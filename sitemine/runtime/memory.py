"""When garbage is collected, and giving memory back between the long steps of a command."""

import gc
import sys


def collect_seldom() -> None:
    """Imports and analyses make millions of objects and hardly a cycle."""
    gc.set_threshold(1_000_000, 20, 20)


def collect_for_crawl() -> None:
    """Requests leave cycles that hold their pages, but far fewer than Python expects."""
    gc.freeze()
    gc.set_threshold(50_000, 10, 20)


def release_freed_memory() -> None:
    """glibc keeps the room of freed arrays, where Python cannot put the next step's objects."""
    import ctypes  # Every command imports this module, and few come here.

    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
