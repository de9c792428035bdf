"""Give memory back to the system between the long steps of a command."""

import ctypes
import sys


def release_freed_memory() -> None:
    """glibc keeps the room of freed arrays, where Python cannot put the next step's objects."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
