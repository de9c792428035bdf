"""Spread work that is done page by page over an executor, in shards."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, wait
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, starmap
from typing import Any, TypeVar

_T = TypeVar("_T")
_R = TypeVar("_R")

_PAGES_IN_SHARD = 100
_TASKS_PER_WORKER = 2
_SECONDS_BETWEEN_LOOKS = 2


@dataclass(kw_only=True)
class Workers:
    """Other processes, here or on a cluster. Functions, shards and results are pickled."""

    executor: Callable[[], Executor]
    count: Callable[[], int]
    """Gives how many there are. It raises an error if none is left."""
    fewest_pages: int = 0
    """For fewer, starting them costs more than they save. It is 0 once they have started."""

    def map(self, function: Callable[[_T], _R], items: Iterable[_T]) -> Iterator[_R]:
        """Unlike `Executor.map`, it takes few items ahead, so they need not fit in memory."""
        most, pending = _TASKS_PER_WORKER * self.count(), deque[Future[_R]]()
        for item in items:
            # Bound, or Dask would search every list and tuple of the item for tasks.
            pending.append(self.executor().submit(partial(function, item)))
            if len(pending) >= most:
                yield self._result(pending.popleft())
        while pending:
            yield self._result(pending.popleft())

    def _result(self, future: Future[_R]) -> _R:
        while not wait([future], _SECONDS_BETWEEN_LOOKS).done:
            self.count()
        return future.result()


_workers: ContextVar[Workers | None] = ContextVar("workers", default=None)


@contextmanager
def spreading(workers: Workers | None) -> Iterator[None]:
    token = _workers.set(workers)
    try:
        yield
    finally:
        _workers.reset(token)


def by_shard(function: Callable[[Iterable[_T]], _R], items: Iterable[_T]) -> Iterable[_R]:
    """The result for each shard, in order. With no workers, all the items are one shard."""
    workers, rest = _workers.get(), iter(items)
    first = list(islice(rest, workers.fewest_pages)) if workers else []
    rest = chain(first, rest)
    if workers is None or len(first) < workers.fewest_pages:
        return [function(rest)]
    workers.fewest_pages = 0
    return workers.map(function, iter(lambda: list(islice(rest, _PAGES_IN_SHARD)), []))


def for_each(function: Callable[..., _R], calls: Iterable[tuple[Any, ...]]) -> Iterator[_R]:
    """The result for each tuple of arguments, in order."""
    if _workers.get() is None:
        return starmap(function, calls)
    return chain.from_iterable(by_shard(partial(_call_each, function), calls))


def one_by_one(function: Callable[..., _R], calls: Iterable[tuple[Any, ...]]) -> Iterable[_R]:
    """As `for_each`, where one call is enough work for a shard."""
    if (workers := _workers.get()) is None or workers.fewest_pages:
        return starmap(function, calls)
    return workers.map(partial(_call, function), calls)


def _call(function: Callable[..., _R], call: tuple[Any, ...]) -> _R:
    return function(*call)


def _call_each(function: Callable[..., _R], calls: Iterable[tuple[Any, ...]]) -> list[_R]:
    return list(starmap(function, calls))
