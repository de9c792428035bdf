"""Run some of a site's analyses in other processes, while this one runs the rest."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.process import BaseProcess

from sitemine.errors import SitemineError
from sitemine.snapshot.results import Process, SiteResults, default_runs
from sitemine.store import crawls
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine_analysis.shards import is_spreading

# For fewer pages, starting a process takes as long as the work.
_FEWEST_PAGES = 300


@contextmanager
def on_other_cores(site: SiteResults) -> Iterator[Callable[[], None]]:
    """Start the child processes, and give a function that waits until they have saved."""
    context = multiprocessing.get_context("spawn")
    snapshot = (site.database.location, site.crawl)
    processes = [
        context.Process(target=_run, args=(*snapshot, names), daemon=True)
        for names in _assignments(site)
    ]

    def wait() -> None:
        for process in processes:
            process.join()

    with ExitStack() as stack:
        for process in processes:
            site.database.wait_for_writers()
            _start_ignoring_interrupts(process)
            stack.callback(process.join)
            stack.callback(process.kill)
        yield wait


def _start_ignoring_interrupts(process: BaseProcess) -> None:
    """Start a child that ignores Ctrl-C, so that it prints no traceback while it imports."""
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        process.start()
    finally:
        signal.signal(signal.SIGINT, handler)


def _assignments(site: SiteResults) -> list[list[str]]:
    """The names of the analyses that each child process is to run."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    database, crawl = site.database, site.crawl
    if (cores or 1) < 2 or is_spreading() or not crawl.finished:
        return []
    with database.read(crawl) as connection:
        if crawls.count_snapshot(connection, crawl).pages < _FEWEST_PAGES:
            return []
    first, second = (
        [
            name
            for name, run in default_runs().items()
            if run.process is process and not site.is_saved(name)
        ]
        for process in (Process.WITH_CORPUS, Process.WITHOUT_CORPUS)
    )
    return list(filter(None, [first + second] if cores == 2 else [first, second]))


def _run(location: str, crawl: Crawl, names: Sequence[str]) -> None:
    """Whatever fails here is still missing afterwards, so the parent runs it and says why."""
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.set_threshold(100_000, 20, 20)
    with suppress(SitemineError), Database(location, create=True) as database:
        database.wait_for_writers()
        site = SiteResults(database, crawl, links=False)
        for name in names:
            site.get(name)
    gc.freeze()


def _end_with_parent() -> None:
    """A parent that is killed cannot end its children. The database undoes a half-saved result."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
