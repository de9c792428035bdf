"""Open a database safely, and turn its failures into messages."""

import asyncio
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Self

from sqlalchemy import Connection, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from sitemine.errors import ConnectionLostError, DatabaseError, UsageError
from sitemine.output.terminal import say
from sitemine.store import migrate
from sitemine.store.backends.protocol import LOST, Access, Backend, Bounds, Parameters
from sitemine.store.backends.sqlite import SqliteFile
from sitemine.store.crawls import Crawl, is_stored
from sitemine.urls.identity import host_key

Location = str | os.PathLike[str]

_MINUTES_FOR_RESTART = 5


class Database:
    """One connection to a sitemine database. With `create`, a missing or empty one is set up.

    A `sealed` one is never written, and the files that it names are not read.
    """

    def __init__(self, location: Location, *, create: bool = False, sealed: bool = False) -> None:
        self.is_sealed = sealed
        self._backend = _backend_of(os.fspath(location), create=create)
        self.name = self._backend.name
        self.location = self._backend.location
        self.is_shared = self._backend.is_shared
        self._replacement: Database | None = None
        self._gives_up_at: float | None = None
        try:
            self._prepare(create=create)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._backend.close()
        if self._replacement:
            self._replacement.close()

    @contextmanager
    def read(self, snapshot: Crawl | None = None) -> Iterator[Connection]:
        """A transaction that sees one state of the database, even during a crawl.

        It names the `snapshot` that it reads, so that one which has been pruned never looks empty.
        """
        with self._transaction(Access(writes=False)) as connection:
            if snapshot and not is_stored(connection, snapshot):
                raise DatabaseError(
                    f"The snapshot of {snapshot.site} from {snapshot.started_at} was pruned while "
                    "this command was reading it. Run it again, to read the latest."
                )
            yield connection

    def write(self, site: str = "") -> AbstractContextManager[Connection]:
        """A transaction that takes its turn. It names the `site` whose snapshot it adds to."""
        return self._transaction(Access(writes=True, host=_host_of(site)))

    def rework(self, site: str) -> AbstractContextManager[Connection]:
        """A long transaction on one site's stored pages. A server lets other hosts go on."""
        return self._transaction(Access(writes=True, host=_host_of(site), only_host=True))

    async def reconnect(self, is_wanted: Callable[[], bool]) -> "Database":
        """A connection in place of this lost one, without its locks. All who ask get the same."""
        if self._gives_up_at is None:
            self._gives_up_at = time.monotonic() + 60 * _MINUTES_FOR_RESTART
            say(f"{self.name} went away. Waiting up to {_MINUTES_FOR_RESTART} minutes for it.")
        while self._replacement is None:
            try:
                self._replacement = Database(self.location)
            except DatabaseError:
                if time.monotonic() > self._gives_up_at or not is_wanted():
                    raise DatabaseError(f"{self.name} {LOST}.") from None
                await asyncio.sleep(0.5)
        return self._replacement

    @contextmanager
    def unguarded(self) -> Iterator[Connection]:
        """For single statements that need not wait for a writer."""
        with self._explained(), self._backend.engine.connect() as connection:
            yield connection

    def lock(self, name: str, *, shared: bool = False) -> bool:
        """Hold a lock until `unlock`, `close` or a crash. False if another process has it.

        Processes can hold it together if all ask for `shared` and the database `is_shared`.
        """
        with self._explained():
            return self._backend.lock(name, shared=shared)

    def unlock(self, name: str, *, shared: bool = False) -> None:
        """It does no harm if the lock is not held."""
        with self._explained():
            self._backend.unlock(name, shared=shared)

    def wait_for_writers(self) -> None:
        """For long work, which must outlast another site's crawl as that one finishes."""
        with self._explained():
            self._backend.wait_for_writers()

    def select(
        self, query: str, parameters: Parameters = (), bounds: Bounds | None = None
    ) -> tuple[list[str], list[tuple[Any, ...]]]:
        """The columns and rows of a user's query, which cannot write."""
        with self._explained():
            return self._backend.select(query, parameters, bounds)

    def share_permissions(self, location: Location) -> None:
        """Before a copy is made there: a new file gets the permissions of this one."""
        other = _backend_of(os.fspath(location), create=True)
        if isinstance(self._backend, SqliteFile) and isinstance(other, SqliteFile):
            self._backend.create_alike(other.path)

    def shrink(self) -> None:
        """Give free space back to the disk."""
        with self._explained():
            self._backend.shrink()

    @contextmanager
    def _transaction(self, access: Access) -> Iterator[Connection]:
        if access.writes and self.is_sealed:
            raise DatabaseError(f"{self.name} is open only for reading.")
        with self._explained(), self._backend.engine.begin() as connection:
            self._backend.begin(connection, access)
            yield connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            raise self._error(error.orig or error) from error
        except self._backend.errors as error:
            raise self._error(error) from error

    def _error(self, cause: BaseException) -> DatabaseError:
        problem = self._backend.problem(cause)
        kind = ConnectionLostError if problem == LOST else DatabaseError
        return kind(f"{self.name} {problem.removesuffix('.')}.")

    def _prepare(self, *, create: bool) -> None:
        with self.read() as connection:
            found = migrate.stored_format(connection)
        if found is None:
            raise DatabaseError(f"{self.name} is another program's database. Name another.")
        if found > migrate.FORMAT:
            raise DatabaseError(
                f"{self.name} was written by a newer sitemine (format {found}; this one reads "
                f"up to {migrate.FORMAT}). Upgrade sitemine."
            )
        if found == 0 and not create:
            raise DatabaseError(f"{self.name} is empty. Fill it with: sitemine crawl URL")
        if found < migrate.FORMAT and self.is_sealed:
            raise DatabaseError(f"{self.name} is in an older format. Run first: sitemine status")
        with self._explained():
            self._backend.prepare(
                create=create, old_format=found if found < migrate.FORMAT else None
            )
        if found < migrate.FORMAT:
            with self.write() as connection:
                migrate.upgrade(connection)
            self._backend.finish_migration()


def _host_of(site: str) -> str:
    """The snapshot of a search is named after its query, and stands for itself."""
    return host_key(site) if re.match(r"https?://[^/]+/", site) else site


def _backend_of(name: str, *, create: bool) -> Backend:
    if "://" in name:
        try:
            url = make_url(name)
        except (ArgumentError, ValueError):
            url = None
        if url and url.get_backend_name() in ("postgresql", "postgres"):
            if not find_spec("psycopg"):
                raise UsageError(
                    "PostgreSQL needs the cluster extra. In the clone: pip install '.[cluster]'"
                )
            from sitemine.store.backends.postgres import PostgresServer

            return PostgresServer(url)
        if url is None or url.get_backend_name() != "sqlite":
            raise UsageError(
                "The database must be a file name, or a sqlite:/// or postgresql:// URL."
            )
        name = url.database or ""
    if name in ("", ":memory:"):
        raise UsageError("The database must be a file, such as sitemine.db.")
    return SqliteFile(Path(name).expanduser(), create=create)
