"""What is particular to a database in a SQLite file."""

import math
import os
import sqlite3
import time
from contextlib import ExitStack, closing, suppress
from hashlib import blake2b
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, create_engine
from sqlalchemy.exc import OperationalError
from sqlalchemy.pool import StaticPool

from sitemine.disk import create_like, is_on_network
from sitemine.errors import DatabaseError
from sitemine.store.backends.protocol import (
    Access,
    Bounds,
    Parameters,
    query_failed,
    query_too_slow,
    query_writes,
)

if TYPE_CHECKING:
    from filelock import BaseFileLock

_LOCK_WAIT_SECONDS = 10
_LONG_WAIT_SECONDS = 1800
_LONGEST_BOUNDED_VALUE = 5_000_000
_SHARE_WORTH_FREEING = 0.01
# The first with UPDATE … FROM.
_OLDEST_VERSION = (3, 33)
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


class SqliteFile:
    errors = (sqlite3.Error,)
    is_shared = False

    def __init__(self, path: Path, *, create: bool) -> None:
        if sqlite3.sqlite_version_info < _OLDEST_VERSION:
            raise DatabaseError(
                f"This Python has SQLite {sqlite3.sqlite_version}, and sitemine needs 3.33 or "
                "later. Use a newer Python, or PostgreSQL."
            )
        _check_path(path, create=create)
        self.path = path
        self.name = str(path)
        self.location = str(path.resolve())
        self.engine = create_engine(
            "sqlite://", creator=self._connect, poolclass=StaticPool, isolation_level="AUTOCOMMIT"
        )
        self._copy: Path | None = None
        self._held = ExitStack()
        self._locks: dict[str, BaseFileLock] = {}
        self._patience = 0

    def close(self) -> None:
        self.engine.dispose()
        self._held.close()
        for name in list(self._locks):
            self.unlock(name, shared=False)

    def begin(self, connection: Connection, access: Access) -> None:
        # Begun by hand, because the driver would leave schema changes and reads outside it.
        deadline = time.monotonic() + self._patience
        # Many short waits, because Python cannot notice Ctrl-C while SQLite waits.
        while True:
            try:
                connection.exec_driver_sql("BEGIN IMMEDIATE" if access.writes else "BEGIN")
                return
            except OperationalError as error:
                if _code(error.orig) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise

    def problem(self, error: BaseException) -> str:
        return _PROBLEMS.get(_code(error)) or f"failed: {error}"

    def prepare(self, *, create: bool, old_format: int | None) -> None:
        if create and not _may_write(self.path):
            raise DatabaseError(f"{self.path} {_UNWRITABLE}.")
        if old_format and not _may_write(self.path):
            self._read_from_copy()
            return
        with self.engine.connect() as connection:
            driver = connection.connection.driver_connection
            assert isinstance(driver, sqlite3.Connection)
            if create:
                # A write-ahead log needs memory that all its users share, so one machine.
                journal = "DELETE" if is_on_network(self.path) else "WAL"
                driver.execute(f"PRAGMA journal_mode = {journal}")
            # With a write-ahead log, this can lose the last commits to a power cut, never the file.
            driver.execute("PRAGMA synchronous = NORMAL")
            driver.execute("PRAGMA cache_size = -16000")
            # Each batch rewrites much the same index pages, so copy the log back only every 40 MB.
            driver.execute("PRAGMA wal_autocheckpoint = 10000")
            if old_format:
                self.create_alike(name := Path(f"{self.path}.format-{old_format}.backup"))
                with closing(sqlite3.connect(name)) as backup:
                    driver.backup(backup)

    def create_alike(self, path: Path) -> None:
        """Make an empty file with this one's permissions, unless there is a file already."""
        try:
            with suppress(FileExistsError):
                create_like(path, self.path)
        except OSError as error:
            raise DatabaseError(f"Cannot write {path}: {error.strerror}.") from None

    def finish_migration(self) -> None:
        if self._copy:
            with self.engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA query_only = ON")

    def _read_from_copy(self) -> None:
        """A file of an older format that cannot be written is migrated in a temporary copy."""
        copy = Path(self._held.enter_context(TemporaryDirectory()), "migrated.db")
        with closing(self._connect()) as original, closing(sqlite3.connect(copy)) as target:
            original.backup(target)
        self._copy = copy
        self.engine.dispose()

    def lock(self, name: str, *, shared: bool) -> bool:
        from filelock import FileLock, Timeout

        digest = blake2b(name.encode(errors="replace"), digest_size=6).hexdigest()
        folder = (path := self.path.resolve()).with_name(f".{path.name}-locks")
        try:
            folder.mkdir(exist_ok=True)
            lock = FileLock(folder / digest, blocking=False)
            lock.acquire()
        except Timeout:
            return False
        except OSError as error:
            raise DatabaseError(f"Cannot write in {folder}: {error.strerror}.") from None
        self._locks[name] = lock
        return True

    def unlock(self, name: str, *, shared: bool) -> None:
        if lock := self._locks.pop(name, None):
            lock.release()

    def wait_for_writers(self) -> None:
        self._patience = _LONG_WAIT_SECONDS

    def select(
        self, query: str, parameters: Parameters = (), bounds: Bounds | None = None
    ) -> tuple[list[str], list[tuple[Any, ...]]]:
        # ATTACH and VACUUM INTO could still write other files.
        denied = {sqlite3.SQLITE_ATTACH, *([sqlite3.SQLITE_PRAGMA] if bounds else [])}
        deadline = time.monotonic() + (bounds.seconds if bounds else math.inf)
        with closing(self._connect(read_only=True)) as connection:
            connection.execute("PRAGMA query_only = ON")
            connection.set_authorizer(
                lambda action, first, *_: (
                    # The full-text index asks for this one.
                    sqlite3.SQLITE_DENY
                    if action in denied and first != "data_version"
                    else sqlite3.SQLITE_OK
                )
            )
            if bounds:
                connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_BOUNDED_VALUE)
            # It also gives Python the chance to notice Ctrl-C.
            connection.set_progress_handler(lambda: time.monotonic() > deadline, 1000)
            try:
                cursor = connection.execute(query, parameters)
                rows = cursor.fetchmany(bounds.rows) if bounds else cursor.fetchall()
                return [column[0] for column in cursor.description or ()], rows
            except (
                sqlite3.OperationalError,
                sqlite3.ProgrammingError,
                sqlite3.DataError,
                ValueError,
            ) as error:
                if bounds and time.monotonic() > deadline:
                    raise query_too_slow(bounds) from None
                raise _query_error(error) from None
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_AUTH:
                    raise
                raise _query_error(error) from None

    def shrink(self) -> None:
        with self.engine.connect() as connection:
            free, size = (
                connection.exec_driver_sql(f"PRAGMA {count}").scalar_one()
                for count in ("freelist_count", "page_count")
            )
            if free > _SHARE_WORTH_FREEING * size:
                # A deletion makes a full-text index larger, until its segments are merged.
                for index in ("search_index", "search_index_lookup"):
                    connection.exec_driver_sql(f"INSERT INTO {index}({index}) VALUES ('optimize')")
                connection.exec_driver_sql("VACUUM")
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def _connect(self, *, read_only: bool = False) -> sqlite3.Connection:
        path = self._copy or self.path
        address = file_uri(path.absolute())
        in_use = Path(f"{path}-wal").exists()
        if path.exists() and not in_use and not _may_write(path):
            # Otherwise SQLite would need to create its log beside the file, even to read.
            address += "?immutable=1"
        elif read_only:
            address += "?mode=ro"
        connection = sqlite3.connect(
            address, uri=True, timeout=_LOCK_WAIT_SECONDS, check_same_thread=False
        )
        connection.execute("PRAGMA foreign_keys = ON")
        return connection


def file_uri(path: PurePath) -> str:
    """SQLite takes no host in a URI, so that of a Windows share goes into the path."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else f"file://{uri.removeprefix('file:')}"


def _query_error(error: Exception) -> Exception:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    writes = code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_AUTH) or "cannot modify" in str(error)
    return query_writes() if writes else query_failed(str(error))


def _code(error: BaseException | None) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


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
