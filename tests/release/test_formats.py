"""Stored data opens whole in every later release."""

import json
import re
import shutil
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from sitemine.store import migrate, public
from sitemine.store.database import Database
from sitemine.store.pages.blobs import unpack, unpack_blocks
from tests.release.make_fixture import site
from tests.support.workspace import Workspace

FORMATS = range(1, migrate.FORMAT + 1)
NEXT_FORMAT = f"""
import os, signal
from alembic import op

revision, down_revision = "{migrate.FORMAT + 1}", "{migrate.FORMAT}"

def upgrade():
    op.execute("ALTER TABLE documents ADD COLUMN mood TEXT")
    op.execute("UPDATE documents SET title = upper(title)")
    if os.environ.get("DIE"):
        os.kill(os.getpid(), signal.SIGKILL)
"""
LATER_RELEASE = """
import pathlib
from sitemine.cli import main
from sitemine.store import migrate

migrate.FORMAT += 1
migrate._SCRIPTS = pathlib.Path("migrations")
main()
"""


def public_columns(path):
    with closing(sqlite3.connect(path)) as connection:
        views = connection.execute("SELECT name FROM sqlite_master WHERE type = 'view'")
        return {
            name: [row[1] for row in connection.execute(f"PRAGMA table_info({name})")]
            for name in (*(view for (view,) in views), *public.TABLES)
        }


def rows_of(work, columns):
    queries = {name: f"SELECT {', '.join(own)} FROM {name}" for name, own in columns.items() if own}
    return {name: sorted(work.rows(query), key=repr) for name, query in queries.items()}


@pytest.mark.parametrize("number", FORMATS)
def test_every_public_row_is_still_there(restore, number):
    work = restore(number)
    columns = public_columns(work.db)
    before = rows_of(work, columns)
    assert [name for name, rows in before.items() if not rows] == []
    Database(work.db).close()
    assert rows_of(work, columns) == before


@pytest.mark.parametrize("number", FORMATS)
def test_it_ends_with_the_schema_of_a_new_database(restore, number, tmp_path_factory):
    works = restore(number), Workspace(tmp_path_factory.mktemp("new"))
    for work in works:
        Database(work.db, create=True).close()
    query = (
        "SELECT m.name, c.name, c.type FROM sqlite_master m LEFT JOIN pragma_table_info(m.name) c"
    )
    old, new = (set(work.rows(query)) for work in works)
    assert old == new


@pytest.mark.parametrize("number", FORMATS)
def test_its_pages_history_and_index_are_read(restore, number):
    work = restore(number)
    printed = work.sitemine("changes", "--format", "json").stdout
    changes = json.loads(re.sub(r"http://127\.0\.0\.1:\d+", "", printed))
    assert [changes[kind] for kind in ("added", "removed", "edited", "moved")] == [
        ["/tea/new"],
        ["/bikes/4"],
        ["/tea/3"],
        [{"from": "/bikes/1", "to": "/bikes/moved"}],
    ]
    assert work.json("search", "cafe", "brief")["results"][0]["url"].endswith("/tea/3")
    assert work.json("map")["root"]["page_count"] == {1: 13, 2: 21, 3: 21}[number]
    bodies = {
        unpack(html).decode(): blocks
        for html, blocks in work.rows("SELECT html, blocks FROM bodies")
    }
    heading, *_, last = unpack_blocks(bodies[site()["/peaks"]])
    assert (heading.kind, heading.text, last.text) == (
        "h1",
        "The 3 tallest hills",
        "3\tGrey Knoll\t480",
    )


def test_a_migration_that_is_killed_changes_nothing_and_runs_again(restore, either):
    kept = restore(migrate.FORMAT)
    if either.postgres_url:
        kept.sitemine("export", "--to", either.db)
    shutil.copytree(migrate._SCRIPTS, either.folder / "migrations")
    either.write("migrations/versions/next.py", NEXT_FORMAT)
    later = ("python", "-c", LATER_RELEASE, "sql", "SELECT title FROM pages")
    before = either.snapshot()

    either.run(*later, env={"DIE": "1"}, status=-signal.SIGKILL)
    assert either.snapshot() == before
    assert "Home" in either.sitemine("sql", "SELECT title FROM pages").stdout

    assert "HOME" in either.run(*later).stdout
    assert "newer sitemine" in either.sitemine("sql", "SELECT 1", status=1).stderr
    if not either.postgres_url:
        Path(f"{either.db}.format-{migrate.FORMAT}.backup").replace(either.db)
        assert either.snapshot() == before
