"""The process that runs a reader, so that a file can hang or crash nothing but this."""

import pickle
import signal
import sys
from contextlib import suppress
from dataclasses import replace
from importlib import import_module

from sitemine.page.document import Document
from sitemine.page.limits import PageLimits, Unread, UnreadError

_SECONDS_OF_GRACE = 5


def serve() -> None:
    """Answer each job on standard input, until the parent closes that or dies."""
    with suppress(EOFError, pickle.UnpicklingError, BrokenPipeError):
        while True:
            pickle.dump(_read(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
            sys.stdout.buffer.flush()


def _read(module: str, url: str, body: bytes, limits: PageLimits) -> Document | Unread:
    read = import_module(module).read
    _restrict(limits.file_seconds, limits.file_memory)
    try:
        # The parent has the body already.
        document: Document = replace(read(url, body, limits), body=b"")
    except UnreadError as error:
        return error.cause
    except MemoryError:
        return Unread.OUT_OF_MEMORY
    except Exception:
        return Unread.DAMAGED
    finally:
        _restrict(0, 0)
    return document


def _restrict(seconds: int, memory: int) -> None:
    """0 lifts a limit."""
    if sys.platform == "win32":
        return
    import resource

    # The parent keeps the time. This ends a worker whose parent has been killed.
    signal.alarm(seconds and min(seconds + _SECONDS_OF_GRACE, 2**31 - 1))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    ceiling = resource.getrlimit(resource.RLIMIT_AS)[1]
    # macOS refuses this limit, and any system refuses one above its own.
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_AS, (memory or ceiling, ceiling))


if __name__ == "__main__":
    serve()
