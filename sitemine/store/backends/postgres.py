"""What is particular to a database on a PostgreSQL server."""

from hashlib import blake2b
from typing import Any

import psycopg
from sqlalchemy import URL, Connection, create_engine, event, func, select
from sqlalchemy.pool import StaticPool

from sitemine.errors import ConnectionLostError, DatabaseError, UsageError
from sitemine.store.backends.protocol import (
    LOST,
    Access,
    Bounds,
    Parameters,
    query_failed,
    query_too_slow,
    query_writes,
)

_SECONDS_TO_CONNECT = 10
# A machine that vanishes must not keep its locks, and so the other workers, for hours.
_SESSION = """
SET tcp_keepalives_idle = 20; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 4;
SET synchronous_commit = off; SET jit = off
"""
_MAY_READ_FILES = """
SELECT 1 FROM pg_roles WHERE pg_has_role(session_user, oid, 'member')
AND (rolsuper OR rolname IN ('pg_read_server_files', 'pg_execute_server_program'))
"""


class PostgresServer:
    errors = (psycopg.Error,)
    is_shared = True

    def __init__(self, url: URL) -> None:
        self.name = url.set(query={}).render_as_string(hide_password=True)
        self.location = url.render_as_string(hide_password=False)
        self.engine = create_engine(
            url.set(drivername="postgresql+psycopg"),
            poolclass=StaticPool,
            isolation_level="AUTOCOMMIT",
            paramstyle="format",
            connect_args={"connect_timeout": _SECONDS_TO_CONNECT, "client_encoding": "utf8"},
        )
        self._has_connected = False
        event.listen(self.engine, "do_connect", self._connect_only_once)

    def _connect_only_once(self, *_: object) -> None:
        """A new connection would go on without the locks that the old one held."""
        if self._has_connected:
            raise ConnectionLostError(f"{self.name} {LOST}.")

    def close(self) -> None:
        self.engine.dispose()

    def begin(self, connection: Connection, access: Access) -> None:
        """Writers take turns, as in SQLite, so their batches can never deadlock."""
        if not access.writes:
            connection.exec_driver_sql("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
            return
        host, turn = lock_key(f"host {access.host}"), lock_key("write")
        # The host's lock comes first, so that whoever waits for it holds up nobody else.
        locks = f"pg_advisory_xact_lock_shared({host}); SELECT pg_advisory_xact_lock({turn})"
        if access.only_host:
            locks = f"pg_advisory_xact_lock({host})"
        connection.exec_driver_sql(f"BEGIN; SELECT {locks}")

    def problem(self, error: BaseException) -> str:
        cause = str(error).strip().partition("\n")[0].rpartition("failed: ")[2].rstrip(".")
        if isinstance(error, psycopg.errors.DiskFull):
            return "cannot grow: the server's disk is full. Free some space and run this again"
        if self._has_connected and _ends_connection(error):
            return LOST
        if isinstance(error, psycopg.OperationalError) and not self._has_connected:
            cure = "Check the server, the password and that the database exists"
            return f"cannot be reached: {cause}. {cure}"
        return f"failed: {cause}"

    def prepare(self, *, create: bool, old_format: int | None) -> None:
        with self.engine.connect() as connection:
            self._has_connected = True
            connection.exec_driver_sql(_SESSION)
            encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
        if encoding != "UTF8":
            raise DatabaseError(
                f"{self.name} is in {encoding}. Make one with: createdb -E UTF8 -T template0"
            )

    def finish_migration(self) -> None:
        """There is nothing to tidy up."""

    def lock(self, name: str, *, shared: bool) -> bool:
        attempt = func.pg_try_advisory_lock_shared if shared else func.pg_try_advisory_lock
        with self.engine.connect() as connection:
            return bool(connection.scalar(select(attempt(lock_key(name)))))

    def unlock(self, name: str, *, shared: bool) -> None:
        release = func.pg_advisory_unlock_shared if shared else func.pg_advisory_unlock
        with self.engine.connect() as connection:
            connection.execute(select(release(lock_key(name))))

    def wait_for_writers(self) -> None:
        """Writers here always wait."""

    def select(
        self, query: str, parameters: Parameters = (), bounds: Bounds | None = None
    ) -> tuple[list[str], list[tuple[Any, ...]]]:
        with self.engine.connect() as connection:
            driver = connection.connection.driver_connection
            assert isinstance(driver, psycopg.Connection)
            try:
                with driver.transaction(force_rollback=True):
                    driver.execute("SET TRANSACTION READ ONLY")
                    if bounds:
                        return _bounded(driver, query, parameters, bounds)
                    # Prepared, it is one statement, and so cannot end the transaction and go on.
                    cursor = driver.execute(query.encode(), parameters or None, prepare=True)
                    columns = [column.name for column in cursor.description or ()]
                    return columns, cursor.fetchall() if columns else []
            except psycopg.errors.ReadOnlySqlTransaction:
                raise query_writes() from None
            except (
                psycopg.ProgrammingError,
                psycopg.DataError,
                psycopg.NotSupportedError,
            ) as error:
                raise query_failed(str(error).partition("\n")[0]) from None

    def shrink(self) -> None:
        """The server's own vacuuming reuses the space."""


def _bounded(
    driver: psycopg.Connection[Any], query: str, parameters: Parameters, bounds: Bounds
) -> tuple[list[str], list[tuple[Any, ...]]]:
    if driver.execute(_MAY_READ_FILES).fetchone():
        raise UsageError(
            "This role could read the server's files with SQL. Connect as one that is no superuser."
        )
    driver.execute(f"SET LOCAL statement_timeout = {round(1000 * bounds.seconds)}")
    try:
        # The server keeps the rows that are not fetched, and a cursor is one statement.
        with driver.cursor("bounded") as cursor:
            rows = cursor.execute(query.encode(), parameters or None).fetchmany(bounds.rows)
            return [column.name for column in cursor.description or ()], rows
    except psycopg.errors.QueryCanceled:
        raise query_too_slow(bounds) from None


def _ends_connection(error: BaseException) -> bool:
    """Codes from 08 are for connections, and from 57P for shutdowns. With none, nobody answered."""
    return isinstance(error, psycopg.OperationalError) and (error.sqlstate or "08").startswith(
        ("08", "57P")
    )


def lock_key(name: str) -> int:
    digest = blake2b(f"sitemine {name}".encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest) >> 1 | 1 << 62
