"""What `Database` asks of SQLite and of PostgreSQL."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from sqlalchemy import Connection, Engine

from sitemine.errors import UsageError

LOST = "dropped the connection. What was saved is safe; run the same command again to go on"

Parameters = Sequence[Any] | Mapping[str, Any]


class Access(NamedTuple):
    """What a transaction does."""

    writes: bool
    host: str = ""
    """That of the site whose snapshot it changes."""
    only_host: bool = False
    """True if it changes nothing of another host, and adds no URL."""


class Bounds(NamedTuple):
    """On a query that someone other than the database's owner wrote."""

    rows: int
    seconds: float


class Backend(Protocol):
    name: str
    """For messages, so without a password."""
    location: str
    """What opens the same database from any folder."""
    engine: Engine
    is_shared: bool
    """Whether several processes can share one crawl."""

    @property
    def errors(self) -> tuple[type[Exception], ...]: ...

    def close(self) -> None: ...

    def begin(self, connection: Connection, access: Access) -> None: ...

    def problem(self, error: BaseException) -> str:
        """Words that follow the database's name."""

    def prepare(self, *, create: bool, old_format: int | None) -> None:
        """Called once the database is known to be ours, and before any migration."""

    def finish_migration(self) -> None: ...

    def lock(self, name: str, *, shared: bool) -> bool: ...

    def unlock(self, name: str, *, shared: bool) -> None: ...

    def wait_for_writers(self) -> None: ...

    def select(
        self, query: str, parameters: Parameters = (), bounds: Bounds | None = None
    ) -> tuple[list[str], list[tuple[Any, ...]]]: ...

    def shrink(self) -> None: ...


def query_writes() -> UsageError:
    return UsageError("Only a query that reads is allowed, such as SELECT.")


def query_too_slow(bounds: Bounds) -> UsageError:
    return UsageError(f"The query took over {bounds.seconds:g} seconds. Narrow it with WHERE.")


def query_failed(cause: str) -> UsageError:
    hint = "`sitemine sql` alone lists the views and their columns."
    return UsageError(f"The query failed: {cause.rstrip('.')}. {hint}")
