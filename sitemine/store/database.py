"""Open a database safely, and turn its failures into messages."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from hashlib import blake2b
from pathlib import Path
from typing import Any, Self

from sqlalchemy import Connection, create_engine, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.pool import StaticPool

from sitemine.errors import DatabaseError, UsageError
from sitemine.store import migrate

Location = str | os.PathLike[str]

_LOCK_WAIT_SECONDS = 10
_LONG_WAIT_SECONDS = 1800
_UNWRITABLE = "cannot be written. Check the permissions of the file and of its folder"
_PROBLEMS = {
    sqlite3.SQLITE_BUSY: "is locked by another program. Close that program and try again",
    sqlite3.SQLITE_NOTADB: "is not a SQLite database. Name another file",
    sqlite3.SQLITE_CORRUPT: "is corrupt. Restore a backup, or crawl into a new file",
    sqlite3.SQLITE_FULL: "cannot grow: the disk is full. Free some space and run this again",
    sqlite3.SQLITE_IOERR: "hit a disk error. Check the disk and its free space, and run this again",
    sqlite3.SQLITE_READONLY: _UNWRITABLE,
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check the permissions of the file and its folder",
}


class Database:
    """One connection to a sitemine database. With `create`, a missing one is made."""

    def __init__(self, location: Location, *, create: bool = False) -> None:
        self.path = _file_path(location)
        _check_path(self.path, create=create)
        self._locks = ExitStack()
        self._engine = create_engine(
            "sqlite://", creator=self._connect, poolclass=StaticPool, isolation_level="AUTOCOMMIT"
        )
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
        self._engine.dispose()
        self._locks.close()

    def lock(self, name: str) -> bool:
        """Hold a lock until `close`. False if another process has it. A crash releases it."""
        from filelock import FileLock, Timeout

        digest = blake2b(name.encode(errors="replace"), digest_size=6).hexdigest()
        folder = (path := self.path.resolve()).with_name(f".{path.name}-locks")
        try:
            folder.mkdir(exist_ok=True)
            self._locks.enter_context(FileLock(folder / digest, blocking=False))
        except Timeout:
            return False
        except OSError as error:
            raise DatabaseError(f"Cannot write in {folder}: {error.strerror}.") from None
        return True

    def wait_for_writers(self) -> None:
        """For long work, which must outlast another site's crawl as that one finishes."""
        with self.read() as connection:
            connection.exec_driver_sql(f"PRAGMA busy_timeout = {_LONG_WAIT_SECONDS * 1000}")

    def select(self, query: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        """The columns and rows of a user's query, on a connection that cannot write."""
        with self._explained(), closing(self._connect(read_only=True)) as connection:
            # ATTACH and VACUUM INTO could still write other files.
            connection.set_authorizer(
                lambda action, *_: (
                    sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_ATTACH else sqlite3.SQLITE_OK
                )
            )
            connection.execute("PRAGMA query_only = ON")
            # Gives Python the chance to notice Ctrl-C.
            connection.set_progress_handler(lambda: 0, 100_000)
            try:
                cursor = connection.execute(query)
                return [column[0] for column in cursor.description or ()], cursor.fetchall()
            except (
                sqlite3.OperationalError,
                sqlite3.ProgrammingError,
                sqlite3.DataError,
                ValueError,
            ) as error:
                raise _query_error(error) from None
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_AUTH:
                    raise
                raise _query_error(error) from None

    def shrink(self) -> None:
        """Give free space back to the disk."""
        with self._explained(), self._engine.connect() as connection:
            connection.exec_driver_sql("VACUUM")
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def read(self) -> AbstractContextManager[Connection]:
        """A transaction that sees one state of the database, even during a crawl."""
        return self._transaction("BEGIN")

    def write(self) -> AbstractContextManager[Connection]:
        return self._transaction("BEGIN IMMEDIATE")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        # Begun by hand, because the driver would leave schema changes and reads outside it.
        with self._explained(), self._engine.begin() as connection:
            connection.exec_driver_sql(begin)
            yield connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, sqlite3.Error) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            problem = _PROBLEMS.get(getattr(cause, "sqlite_errorcode", 0) & 0xFF)
            raise DatabaseError(f"{self.path} {problem or f'failed: {cause}'}.") from error

    def _connect(self, *, read_only: bool = False) -> sqlite3.Connection:
        address = self.path.absolute().as_uri()
        in_use = Path(f"{self.path}-wal").exists()
        if self.path.exists() and not in_use and not _may_write(self.path):
            # Otherwise SQLite would need to create its log beside the file, even to read.
            address += "?immutable=1"
        elif read_only:
            address += "?mode=ro"
        connection = sqlite3.connect(
            address, uri=True, timeout=_LOCK_WAIT_SECONDS, check_same_thread=False
        )
        connection.execute("PRAGMA foreign_keys = ON")
        return connection

    def _prepare(self, *, create: bool) -> None:
        with self.read() as connection:
            found = migrate.stored_format(connection)
        if found is None:
            raise DatabaseError(f"{self.path} is another program's database. Name another file.")
        if found > migrate.FORMAT:
            raise DatabaseError(
                f"{self.path} was written by a newer sitemine (format {found}; this one reads "
                f"up to {migrate.FORMAT}). Upgrade sitemine."
            )
        if found == 0 and not create:
            raise DatabaseError(f"{self.path} is empty. Fill it with: sitemine crawl URL")
        if create and not _may_write(self.path):
            raise DatabaseError(f"{self.path} {_UNWRITABLE}.")
        with self._explained(), self._engine.connect() as connection:
            driver = connection.connection.driver_connection
            assert isinstance(driver, sqlite3.Connection)
            if create:
                driver.execute("PRAGMA journal_mode = WAL")
            # With a write-ahead log, this can lose the last commits to a power cut, never the file.
            driver.execute("PRAGMA synchronous = NORMAL")
            driver.execute("PRAGMA cache_size = -16000")
            if 0 < found < migrate.FORMAT:
                with closing(sqlite3.connect(f"{self.path}.format-{found}.backup")) as backup:
                    driver.backup(backup)
        if found < migrate.FORMAT:
            with self.write() as connection:
                migrate.upgrade(connection)


def _query_error(error: Exception) -> UsageError:
    if getattr(error, "sqlite_errorcode", 0) & 0xFF in (
        sqlite3.SQLITE_READONLY,
        sqlite3.SQLITE_AUTH,
    ) or "cannot modify" in str(error):
        return UsageError("Only a query that reads is allowed, such as SELECT.")
    return UsageError(
        f"The query failed: {str(error).rstrip('.')}. "
        "`sitemine sql` alone lists the views and their columns."
    )


def _file_path(location: Location) -> Path:
    name = os.fspath(location)
    if "://" in name:
        try:
            url = make_url(name)
        except (ArgumentError, ValueError):
            url = None
        if url is None or url.get_backend_name() != "sqlite":
            raise UsageError("The database must be a file name or a sqlite:/// URL.")
        name = url.database or ""
    if name in ("", ":memory:"):
        raise UsageError("The database must be a file, such as sitemine.db.")
    return Path(name).expanduser()


def _check_path(path: Path, *, create: bool) -> None:
    try:
        if path.is_dir():
            raise DatabaseError(f"{path} is a folder. Name a file, such as {path / 'sitemine.db'}.")
        if not create and not path.exists():
            raise DatabaseError(
                f"There is no database at {path}. Name one with --db, or run: sitemine crawl URL"
            )
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DatabaseError(
            f"{path} cannot be used: {error.strerror}. Name another file."
        ) from None


def _may_write(path: Path) -> bool:
    effective = os.access in os.supports_effective_ids
    return all(os.access(part, os.W_OK, effective_ids=effective) for part in (path, path.parent))
