"""Run some of a site's analyses in other processes, while this one runs the rest."""

import gc
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.process import BaseProcess

from sitemine.errors import SitemineError
from sitemine.operations.analyses import Analyses
from sitemine.store import crawls
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine_analysis.shards import is_spreading

# The map and the clusters share their word counts, and stay. The second pair loads no corpus.
_PAIRS = (("dig", "overlap"), ("lists", "audit"))
# For fewer pages, starting a process takes as long as the work.
_FEWEST_PAGES = 300


@contextmanager
def on_other_cores(analyses: Analyses) -> Iterator[Callable[[], None]]:
    """Gives a function that waits for them. They leave their results in the database."""
    context = multiprocessing.get_context("spawn")
    place = (analyses.database.location, analyses.crawl)
    processes = [
        context.Process(target=_run, args=(*place, names), daemon=True)
        for names in _shares(analyses)
    ]

    def wait() -> None:
        for process in processes:
            process.join()

    with ExitStack() as stack:
        stack.callback(wait)
        for process in processes:
            analyses.database.wait_for_writers()
            _start_ignoring_interrupts(process)
            stack.callback(process.terminate)
        yield wait


def _start_ignoring_interrupts(process: BaseProcess) -> None:
    """It inherits that Ctrl-C is ignored, and so cannot print a traceback as it starts."""
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        process.start()
    finally:
        signal.signal(signal.SIGINT, handler)


def _shares(analyses: Analyses) -> list[list[str]]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    database, crawl = analyses.database, analyses.crawl
    if (cores or 1) < 2 or is_spreading() or not crawl.finished:
        return []
    with database.read() as connection:
        if crawls.count_snapshot(connection, crawl).pages < _FEWEST_PAGES:
            return []
    first, second = ([name for name in pair if not analyses.is_saved(name)] for pair in _PAIRS)
    return list(filter(None, [first + second] if cores == 2 else [first, second]))


def _run(location: str, crawl: Crawl, names: Sequence[str]) -> None:
    """Whatever fails here is still missing afterwards, so the parent runs it and says why."""
    gc.set_threshold(100_000, 20, 20)
    with suppress(SitemineError), Database(location, create=True) as database:
        database.wait_for_writers()
        analyses = Analyses(database, crawl, links=False)
        for name in names:
            getattr(analyses, name)()
    gc.freeze()
