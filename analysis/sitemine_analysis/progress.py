"""Tell whoever is watching how far a long step has come."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

_T = TypeVar("_T")

Watcher = Callable[[str, int, int], None]
"""Takes the step, how many of its items are done, and how many it has."""

_REPORTS = 200
_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watched(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def tracked(step: str, items: Iterable[_T], total: int) -> Iterator[_T]:
    watcher = _watcher.get()
    for done, item in enumerate(items):
        if watcher and done % (total // _REPORTS + 1) == 0:
            watcher(step, done, total)
        yield item
    if watcher:
        watcher(step, total, total)
