"""Workers on this machine's cores, which start only for a large site."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from multiprocessing.context import SpawnContext, SpawnProcess

from sitemine.errors import SitemineError
from sitemine.runtime.memory import collect_seldom
from sitemine_analysis.shards import Workers, spreading

FEWEST_PAGES = 2000
# One process reads the pages and merges the results, and it cannot keep more of them busy.
_MOST_WORKERS = 4


@contextmanager
def on_local_cores() -> Iterator[None]:
    """Inside it, the analyses spread their shards over a pool of processes."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    size = min(cores or 1, _MOST_WORKERS)

    @cache
    def pool() -> Executor:
        return stack.enter_context(ProcessPoolExecutor(size, _Context(), _prepare_worker))

    workers = Workers(executor=pool, count=lambda: size, fewest_pages=FEWEST_PAGES)
    with ExitStack() as stack, spreading(workers if size > 1 else None):
        try:
            yield
        except BrokenExecutor:
            raise SitemineError(
                "A worker process was killed, most likely for lack of memory. "
                "Free some, and run this again."
            ) from None


class _Worker(SpawnProcess):
    def start(self) -> None:
        """It inherits that Ctrl-C is ignored, and so prints no traceback while it imports."""
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            super().start()
        finally:
            signal.signal(signal.SIGINT, handler)


class _Context(SpawnContext):
    Process = _Worker


def _prepare_worker() -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    collect_seldom()


def _end_with_parent() -> None:
    """A parent that is killed cannot end its children."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
