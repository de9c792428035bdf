"""Run analyses on a Dask cluster: whole sites, and shards of one site's pages."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeVar
from uuid import uuid4

from distributed import Client, Future, KilledWorker, worker_client
from distributed.client import FutureCancelledError

from sitemine.errors import SitemineError, UsageError
from sitemine.version import __version__
from sitemine_analysis.shards import spreading

_T = TypeVar("_T")
_R = TypeVar("_R")

_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_A_WORKER = 60
_TASKS_PER_THREAD = 2


@contextmanager
def connected(address: str) -> Iterator[Client]:
    """Inside it, the analyses spread their shards over the cluster."""
    # Its log would tell again, with tracebacks, what the errors below tell.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, name="sitemine")
    except (ValueError, TypeError):
        raise UsageError(
            f"A scheduler's address is like tcp://HOST:8786, not {address!r}."
        ) from None
    except OSError:
        raise SitemineError(
            f"No Dask scheduler answers at {address}. Start one with: dask scheduler"
        ) from None
    with client:
        _check_workers(client, address)
        try:
            with spreading(partial(_in_order, client)):
                yield client
        except KilledWorker:
            raise SitemineError(
                f"The workers of {address} died of this work. Give them more memory."
            ) from None
        except FutureCancelledError:
            raise SitemineError(
                f"The Dask scheduler at {address} went away. Start it, and run this again."
            ) from None


def by_site(client: Client, function: Callable[[_T], _R], sites: Iterable[_T]) -> Iterator[_R]:
    """Each site is a task on a worker, from where its shards spread in turn."""
    return _in_order(client, partial(_from_worker, function), sites)


def _from_worker(function: Callable[[_T], _R], site: _T) -> _R:
    with worker_client() as client, spreading(partial(_in_order, client)):
        return function(site)


def _in_order(client: Client, function: Callable[[_T], _R], items: Iterable[_T]) -> Iterator[_R]:
    """Only a few tasks are out at once, so that a large site is never all in the scheduler."""
    most = _TASKS_PER_THREAD * max(1, sum(client.nthreads().values()))
    pending: deque[Future[_R]] = deque()
    for item in items:
        # Bound, or Dask would search every list and tuple of the item for tasks.
        pending.append(client.submit(partial(function, item), key=f"sitemine-{uuid4().hex}"))
        if len(pending) >= most:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def _check_workers(client: Client, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER)
    except TimeoutError:
        raise SitemineError(
            f"The Dask scheduler has no worker. Start one with: dask worker {address}"
        ) from None

    # Local, so that it is sent whole, and runs on a worker that has no sitemine too.
    def version() -> str | None:
        try:
            from sitemine.version import __version__
        except ImportError:
            return None
        return __version__

    for worker, found in sorted(client.run(version).items()):
        if found != __version__:
            has = f"sitemine {found}" if found else "no sitemine"
            raise SitemineError(f"The worker {worker} has {has}. Install {__version__} there.")
