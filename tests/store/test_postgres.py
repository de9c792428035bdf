"""Every command gives on PostgreSQL what it gives on SQLite."""

import json
import re

import pytest

import sitemine
from tests.support.daemons import free_port
from tests.support.lists import TREE_PAGE
from tests.support.report import unpacked
from tests.support.server import Server, page, redirect
from tests.support.workspace import Workspace


@pytest.fixture(scope="module")
def both(tmp_path_factory, sample_site, new_postgres):
    """The same site, crawled into each."""
    long = "https://other.test/" + "".join(f"{n * 7919 % 10007}" for n in range(1500))
    odd = page(
        "100% ? and :x", "/gone", "/old", "/copy", "/trees", "/odd#no", long, body="<p>Café\0 緑茶"
    )
    extra = {"/odd": odd, "/copy": odd, "/old": redirect("/odd"), "/trees": TREE_PAGE}
    server = Server(
        sample_site | extra | {"/index.html": sample_site["/index.html"] + '<a href="/odd">Odd</a>'}
    )
    works = [Workspace(tmp_path_factory.mktemp("both"), url) for url in (None, new_postgres())]
    for work in works:
        work.sitemine("crawl", f"{server.url}/index.html")
    server.stop()
    return works


def timeless(text):
    return re.sub(r"\d{4}-\d\d-\d\d(?:T[\d:]+Z)?", "", text)


def test_a_crawl_leaves_the_same_rows(both):
    assert both[0].snapshot() == both[1].snapshot()
    assert len(sitemine.open(both[1].db).pages()) == len(both[0].pages) > 20


@pytest.mark.parametrize(
    "command",
    [
        ["map"],
        ["clusters"],
        ["similar", "/odd"],
        ["overlap"],
        ["dig"],
        ["lists"],
        ["top", "3 best trees for small gardens", "--offline"],
        ["audit"],
        ["inventory"],
        ["export"],
        ["sql"],
        [
            "sql",
            "SELECT status, count(*) AS n, sum(depth) AS d FROM pages "
            "WHERE url LIKE '%o%' GROUP BY 1 ORDER BY 1",
        ],
    ],
    ids=lambda command: command[0],
)
def test_the_results_are_the_same(both, command):
    first, second = (
        json.loads(timeless(work.sitemine(*command, "--format", "json").stdout)) for work in both
    )
    for row in (*first["pages"], *second["pages"]) if command[0] == "inventory" else ():
        del row["response_ms"]
    if command[0] == "top":
        first, second = first["items"], second["items"]
    assert first == second


def test_the_report_is_the_same(both):
    for work in both:
        work.sitemine("report")
    first, second = (timeless(unpacked(w.folder / "sitemine-report/index.html")) for w in both)
    assert first == second


@pytest.mark.parametrize(
    "words", ["brakes", '"twelve links" ruler', "AND -x*", "café", "緑茶", "or"]
)
def test_search_finds_the_same_pages(both, words):
    first, second = ({row["url"] for row in sitemine.open(work.db).search(words)} for work in both)
    assert first == second


@pytest.mark.parametrize("query", ["DELETE FROM leases", "COMMIT; DELETE FROM fetches", "SELEC 1"])
def test_sql_cannot_write(both, query):
    both[1].sitemine("sql", query, status=2)
    assert both[1].pages == both[0].pages


def test_a_site_is_copied_there_and_back(both, postgres_work):
    both[0].sitemine("export", "--to", postgres_work.db)
    postgres_work.sitemine("export", "--to", "sitemine.db")
    back = Workspace(postgres_work.folder)
    assert back.snapshot() == postgres_work.snapshot() == both[0].snapshot()
    assert back.json("search", "ruler") == both[0].json("search", "ruler")
    for copy in (postgres_work, back):
        assert [row["title"] for row in sitemine.open(copy.db).search("茶")] == ["100% ? and :x"]
    assert "already holds" in both[0].sitemine("export", "--to", postgres_work.db, status=1).stderr


def test_copying_every_site_passes_over_those_that_are_there(work):
    for name in "abc":
        work.store({"/": page(name)}, f"https://{name}.test")
    work.sitemine("export", "--site", "b.test", "--to", "copy.db")
    done = work.sitemine("export", "--site", "all", "--to", "copy.db")
    assert "already holds https://b.test/" in done.stderr
    assert sorted(row["title"] for row in sitemine.open(work.folder / "copy.db").pages()) == [
        *"abc"
    ]


def test_a_server_that_is_not_there_is_named_without_its_password(work):
    done = work.sitemine(
        "map", "--db", f"postgresql://me:hunter2@127.0.0.1:{free_port()}/x", status=1
    )
    assert "cannot be reached" in done.stderr
    assert "hunter2" not in done.stderr
