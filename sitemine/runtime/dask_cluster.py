"""Run analyses on a Dask cluster: whole sites, and shards of one site's pages."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

import dask.config
from distributed import Client, KilledWorker, Security, get_worker, worker_client
from distributed.client import FutureCancelledError
from distributed.comm.core import CommClosedError, connect

from sitemine.errors import SitemineError, UsageError
from sitemine.output.terminal import say
from sitemine.version import __version__
from sitemine_analysis.shards import Workers, spreading

_T = TypeVar("_T")
_R = TypeVar("_R")

_SECONDS_TO_CONNECT = 10
_SECONDS_FOR_A_WORKER = 60
_DISCONNECTED = (CommClosedError, FutureCancelledError, CancelledError)
# A client would keep its last 1,000 messages for debugging, and each of ours holds a shard.
_KEEP_NO_MESSAGES = {"distributed.admin.low-level-log-length": 0}


@contextmanager
def connected(address: str) -> Iterator[Client]:
    """Inside it, the analyses spread their shards over the cluster."""
    # Dask's log would tell again, with tracebacks, what the errors below tell.
    logging.disable()
    with dask.config.set(_KEEP_NO_MESSAGES), _connect(address) as client:
        try:
            _count_threads(client)
            _check_versions(client)
            with spreading(_workers(client)):
                yield client
        except KilledWorker:
            raise SitemineError(
                f"The workers of {address} died of this work. Give them more memory."
            ) from None
        except Exception as error:
            # A lost connection comes as any of half a dozen kinds of error.
            if client.status == "running" and not isinstance(error, _DISCONNECTED):
                raise
            raise SitemineError(
                f"The Dask scheduler at {address} went away. Start it, and run this again."
            ) from None


def _connect(address: str) -> Client:
    async def greet() -> None:
        # A client would wait for ever on a port that is open and silent, as the dashboard's is.
        async with asyncio.timeout(_SECONDS_TO_CONNECT):
            await (await connect(address, **Security().get_connection_args("client"))).close()

    try:
        asyncio.run(greet())
        return Client(address, timeout=_SECONDS_TO_CONNECT, name="sitemine")
    except (ValueError, TypeError):
        raise UsageError(
            f"A scheduler's address is like tcp://HOST:8786, or tls://HOST:8786 with "
            f"certificates in Dask's settings, not {address!r}."
        ) from None
    except OSError:
        raise SitemineError(
            f"No Dask scheduler answers at {address}. Check the port, which is not the "
            "dashboard's, or start one with: dask scheduler"
        ) from None


def by_site(client: Client, function: Callable[[_T], _R], sites: Iterable[_T]) -> Iterator[_R]:
    """Each site is a task on a worker, from where its shards spread in turn."""
    return _workers(client).map(partial(_from_worker, function), sites)


def _from_worker(function: Callable[[_T], _R], site: _T) -> _R:
    with worker_client() as client, spreading(_workers(client)):
        try:
            return function(site)
        except SitemineError as error:
            raise SitemineError(f"On the Dask worker {get_worker().address}: {error}") from None


def _workers(client: Client) -> Workers:
    executor = client.get_executor(pure=False)
    return Workers(executor=lambda: executor, count=partial(_count_threads, client))


def _count_threads(client: Client) -> int:
    """If the cluster has no worker, this waits a while for one."""
    if not client.nthreads():
        say(f"Waiting up to {_SECONDS_FOR_A_WORKER} seconds for a Dask worker.")
        try:
            client.wait_for_workers(1, timeout=_SECONDS_FOR_A_WORKER)
        except TimeoutError:
            raise SitemineError(
                "The Dask scheduler has no worker. Start one with: dask worker ADDRESS"
            ) from None
    return max(1, sum(client.nthreads().values()))


def _check_versions(client: Client) -> None:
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
