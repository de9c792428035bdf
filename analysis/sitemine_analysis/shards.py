"""Work that is done page by page, and so can be spread over other machines in shards."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from itertools import chain, islice, starmap
from typing import Any, TypeVar

_T = TypeVar("_T")
_R = TypeVar("_R")

Spread = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]
"""Does what `map` does, elsewhere. Functions, shards and results are pickled."""

_PAGES_IN_SHARD = 100
_spread: ContextVar[Spread | None] = ContextVar("spread", default=None)


@contextmanager
def spreading(spread: Spread) -> Iterator[None]:
    token = _spread.set(spread)
    try:
        yield
    finally:
        _spread.reset(token)


def is_spreading() -> bool:
    return _spread.get() is not None


def by_shard(function: Callable[[Iterable[_T]], _R], items: Iterable[_T]) -> Iterable[_R]:
    """The result for each shard, in order. On one machine, all the items are one shard."""
    if (spread := _spread.get()) is None:
        return [function(items)]
    rest = iter(items)
    return spread(function, iter(lambda: list(islice(rest, _PAGES_IN_SHARD)), []))


def for_each(function: Callable[..., _R], calls: Iterable[tuple[Any, ...]]) -> Iterator[_R]:
    """The result for each tuple of arguments, in order."""
    if not is_spreading():
        return starmap(function, calls)
    return chain.from_iterable(by_shard(partial(_call_each, function), calls))


def one_by_one(function: Callable[..., _R], calls: Iterable[tuple[Any, ...]]) -> Iterable[_R]:
    """As `for_each`, where one call is enough work for a shard."""
    spread = _spread.get()
    return spread(partial(_call, function), calls) if spread else starmap(function, calls)


def _call(function: Callable[..., _R], call: tuple[Any, ...]) -> _R:
    return function(*call)


def _call_each(function: Callable[..., _R], calls: Iterable[tuple[Any, ...]]) -> list[_R]:
    return list(starmap(function, calls))
