"""Stale pages, by their dates, by our history of them, and by what they announce."""

import sqlite3
from contextlib import closing

import pytest

import sitemine
from tests.support.nights import framed, jug, shop

OLD = '<meta property="article:modified_time" content="2015-03-04">'
PUBLISHED = '<meta property="article:published_time" content="2015-03-04">'


def stale(work):
    rows = sitemine.open(work.db).audit()
    return {r["url"].partition(".test")[2]: r["cause"] for r in rows if r["kind"] == "stale-page"}


@pytest.mark.parametrize(
    ("path", "head", "text", "cause"),
    [
        ("/fees", OLD, "A class costs ten pounds.", "last modified on 2015-03-04"),
        ("/news/fees", OLD, "A class costs ten pounds.", None),
        ("/releases/kiln", OLD, "The kiln has a new door.", None),
        ("/fees", OLD + PUBLISHED, "The fair will be held on 2 May 2015.", None),
        ("/fair", "", "Register by May 2, 2015.", "the date has passed: “Register by May 2, 2015”"),
        ("/fair", "", "The fair was held on 2 May 2015.", None),
        ("/fair", "", "It will be held on 2 May 2015.</p><p>Join us on 2 May 2215.", None),
        ("/fair", "", "There is no deadline here. We opened on 2 May 2015.", None),
    ],
)
def test_a_page_is_stale_by_its_date_or_its_text(work, path, head, text, cause):
    work.store(shop() | {path: framed("Classes", f"<p>Come and learn with us. {text}</p>", head)})
    assert stale(work) == ({path: cause} if cause else {})


def test_the_date_of_a_whole_build_makes_no_page_stale(work):
    work.store({f"/{n}": framed(f"Pot {n}", f"<p>It holds {n} pints.</p>", OLD) for n in range(12)})
    assert stale(work) == {}


def test_our_own_history_outranks_what_a_page_says(work):
    work.store(shop() | {"/jug": jug(24, head=OLD)})
    with closing(sqlite3.connect(work.db)) as connection, connection:
        connection.execute("UPDATE snapshot_stats SET started_at = '2016-01-01T00:00:00Z'")
    work.store(shop() | {"/jug": jug(31, head=OLD)})
    found = stale(work)
    assert found.keys() == shop().keys() - {"/jug"}
    assert found["/firing"] == "unchanged in every crawl since 2016-01-01"
    assert not work.json("audit", "--stale", 10**5)["counts"]["stale-page"]
