"""Older SQLite, and files that are not on a local disk."""

import sqlite3
from pathlib import PurePosixPath, PureWindowsPath
from types import SimpleNamespace

import psutil
import pytest
from sqlalchemy import Engine, event

from sitemine.errors import DatabaseError
from sitemine.store.backends.sqlite import file_uri
from sitemine.store.database import Database
from tests.support.server import page


def test_nothing_needs_the_returning_clause_that_sqlite_3_34_lacks(work, monkeypatch):
    statements = []

    def note(connection, cursor, statement, *rest):
        statements.append(statement)

    monkeypatch.setattr(sqlite3.dbapi2, "sqlite_version_info", (3, 34, 0))
    event.listen(Engine, "before_cursor_execute", note)
    try:
        work.store({"/": page("Home", body="<p>Tea</p>")})
    finally:
        event.remove(Engine, "before_cursor_execute", note)
    assert any(statement.startswith("UPDATE documents") for statement in statements)
    assert [statement for statement in statements if "RETURNING" in statement] == []


def test_a_sqlite_that_is_too_old_is_refused_at_once(work, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(DatabaseError, match=r"needs 3\.33"):
        Database(work.db, create=True)
    assert not work.db.exists()


@pytest.mark.parametrize(("kind", "journal"), [("nfs4", "delete"), ("ext4", "wal")])
def test_a_file_on_a_network_share_has_no_write_ahead_log(work, monkeypatch, kind, journal):
    mounts = {"/": "ext4", str(work.folder): kind, f"{work.folder}-other": "cifs"}
    listed = [SimpleNamespace(mountpoint=at, fstype=fstype) for at, fstype in mounts.items()]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: listed)
    work.store({"/": page("Home")})
    assert work.column("PRAGMA journal_mode") == [journal]


def test_a_windows_share_is_a_path_and_no_host(work):
    assert file_uri(PureWindowsPath(r"\\server\share\a b.db")) == "file:////server/share/a%20b.db"
    assert file_uri(PureWindowsPath(r"C:\a.db")) == "file:///C:/a.db"
    assert file_uri(PurePosixPath("/a.db")) == "file:///a.db"
