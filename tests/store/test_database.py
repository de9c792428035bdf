import os
import signal
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import sitemine
from sitemine.errors import DatabaseError, UsageError
from sitemine.store import migrate
from sitemine.store.backends import sqlite
from sitemine.store.database import Database
from sitemine.store.pages.blobs import unpack
from sitemine.store.schema import metadata
from tests.support.server import page
from tests.support.workspace import Workspace


def execute(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def test_migrations_build_the_schema_that_the_queries_use(work):
    def is_ours(name, kind, parents):
        only_in_migrations = ("search_index", "saved_", migrate.VERSION_TABLE)
        return kind != "table" or not name.startswith(only_in_migrations)

    with Database(work.db, create=True) as opened, opened.read() as connection:
        context = MigrationContext.configure(connection, opts={"include_name": is_ours})
        assert compare_metadata(context, metadata) == []
        assert migrate.stored_format(connection) == migrate.FORMAT


def test_a_migration_that_fails_leaves_nothing_behind(either, monkeypatch):
    upgrade = migrate.upgrade

    def interrupted(connection):
        upgrade(connection)
        raise KeyboardInterrupt

    monkeypatch.setattr(migrate, "upgrade", interrupted)
    with pytest.raises(KeyboardInterrupt):
        Database(either.db, create=True)
    with pytest.raises(DatabaseError, match="is empty"):
        Database(either.db)


def newer(work):
    work.store({"/": page("Home")})
    execute(work.db, "UPDATE sitemine_format SET version_num = '99'")


def corrupt(work):
    work.store({"/": page("Home")})
    data = work.db.read_bytes()
    work.db.write_bytes(data[:100] + bytes(len(data) - 100))


@pytest.mark.parametrize("create", [False, True])
@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda work: work.write("sitemine.db", "url,title\n" * 50), "not a SQLite database"),
        (lambda work: execute(work.db, "CREATE TABLE orders (id)"), "another program's"),
        (newer, "newer sitemine"),
        (corrupt, "is corrupt"),
    ],
)
def test_a_wrong_file_is_named_as_such_and_untouched(work, make, words, create):
    make(work)
    before = work.db.read_bytes()
    with pytest.raises(DatabaseError, match=words):
        Database(work.db, create=create)
    assert work.db.read_bytes() == before


def test_reading_never_creates_a_database(work):
    with pytest.raises(DatabaseError, match="There is no database"):
        Database(work.db)
    assert not work.db.exists()
    work.db.touch()
    with pytest.raises(DatabaseError, match="is empty"):
        Database(work.db)
    assert work.db.read_bytes() == b""


def test_a_locked_database(work, monkeypatch):
    work.store({"/": page("Home")})
    monkeypatch.setattr(sqlite, "_LOCK_WAIT_SECONDS", 0.05)
    with closing(sqlite3.connect(work.db)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(DatabaseError, match="is locked"):
            work.store({"/": page("Changed")})
        assert [row["title"] for row in sitemine.open(work.db).pages()] == ["Home"]


@pytest.mark.parametrize("location", [":memory:", "sqlite://", "mysql://site.test/db"])
def test_a_location_that_is_no_file(location):
    with pytest.raises(UsageError, match="must be a file"):
        Database(location, create=True)


@contextmanager
def without_privileges():
    """Root may write anywhere, so give that up for a moment."""
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)


def test_a_read_only_database_is_mapped_but_not_crawled_into(capsys):
    # Not tmp_path, which other users cannot enter.
    with tempfile.TemporaryDirectory() as folder:
        work = Workspace(Path(folder))
        work.store({"/": page("Home")})
        sitemine.open(work.db).site_map()
        work.db.chmod(0o444)
        work.folder.chmod(0o555)
        with without_privileges():
            with pytest.raises(DatabaseError, match="cannot be written"):
                Database(work.db, create=True)
            assert sitemine.open(work.db).site_map().root.title == "Home"
    assert "The result was not saved" in capsys.readouterr().err


def test_the_html_is_kept_byte_for_byte(either):
    html = page("Café", body="<p>Crème</p>")
    either.store({"/a": html, "/b": html})
    assert [unpack(blob) for blob in either.column("SELECT html FROM bodies")] == [html.encode()]


def test_a_long_wait_for_the_lock_can_be_interrupted(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "_LOCK_WAIT_SECONDS", 0.05)
    path = tmp_path / "sitemine.db"
    with Database(path, create=True) as database, closing(sqlite3.connect(path)) as other:
        database.wait_for_writers()
        other.execute("BEGIN IMMEDIATE")
        handler = signal.signal(signal.SIGALRM, signal.default_int_handler)
        try:
            signal.setitimer(signal.ITIMER_REAL, 0.3)
            with pytest.raises(KeyboardInterrupt), database.write():
                pass
        finally:
            signal.signal(signal.SIGALRM, handler)
