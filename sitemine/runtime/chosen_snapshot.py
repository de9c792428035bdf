"""The snapshot that a command was asked to read, in place of its site's current one."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_snapshot: ContextVar[int | None] = ContextVar("snapshot", default=None)


def chosen_snapshot() -> int | None:
    return _snapshot.get()


@contextmanager
def reading_snapshot(number: int | None) -> Iterator[None]:
    token = _snapshot.set(number)
    try:
        yield
    finally:
        _snapshot.reset(token)
