"""Attaching a table as its tool saved it, and ordering results by it."""

import pytest
from openpyxl import Workbook

import sitemine
from tests.support.nights import BAD_NIGHT, crawl_nights, shop
from tests.support.server import redirect

CELLS = "SELECT url, field, value FROM attached ORDER BY position"
FILES = {
    "plain": "Page,Clicks,CTR\nhttps://site.test/jug,1234,0.125\nhttps://site.test/,5,0.5\n",
    "search console": 'Page,Clicks,CTR\nhttps://site.test/jug,"1,234",12.5%\n/,5,50%\n',
    "german excel": "\ufeffPage;Clicks;CTR\r\n/jug;1.234;12,5 %\r\n/;5;50 %\r\n",
    "french": "Page\tClicks\tCTR\n/jug\t1\u202f234\t12,50\xa0%\n/\t5\t50\xa0%\n",
    "analytics": "# ----\n# Pages, by path\n# ----\n\n# All users\n# Start: 20260101\n"
    "Page,Clicks,CTR\n,1239,0.2,Grand total\n/jug,1234,0.125\n/,5,0.5\n"
    "\nDay,Users,X\n1,4,2\n2,5,2\n",
    "title and total": "Report,,\nPage,Clicks,CTR\n/jug,1234,0.125\n/,5,0.5\nTotal,1239,\n",
    "other spellings": "Clicks,Page,CTR\n1000,http://www.site.test/jug/?utm_source=a,0.125\n"
    "234,site.test/jug#base,0.9\n5,/index.html,0.5\n",
}
EXPECTED = [
    ("https://site.test/jug", "Clicks", "1234"),
    ("https://site.test/jug", "CTR", "0.125"),
    ("https://site.test/", "Clicks", "5"),
    ("https://site.test/", "CTR", "0.5"),
]


@pytest.fixture
def mine(work):
    work.store(shop())
    return sitemine.open(work.db)


@pytest.mark.parametrize("kind", FILES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_an_export_reads_the_same_however_it_was_saved(work, mine, kind, encoding):
    result = mine.attach(work.write("pages.csv", FILES[kind].encode(encoding)), name="search")
    assert (work.rows(CELLS), result.unmatched) == (EXPECTED, ())


def test_the_sheet_with_the_pages_is_found_in_a_workbook(work, mine):
    book = Workbook()
    book.active.append(["Top queries", "Clicks"])
    book.active.append(["/r/pottery jug", 7])
    pages = book.create_sheet("Pages")
    for row in (["Page", "Clicks", "CTR"], ["https://site.test/jug", 1234, 0.125], ["/", 5, 0.5]):
        pages.append(row)
    book.save(work.folder / "search.xlsx")
    mine.attach(work.folder / "search.xlsx", name="search")
    assert work.rows(CELLS) == EXPECTED


def test_positions_and_text_are_not_added_up(work, mine):
    text = "URL,Views,Position,Owner,Code\n/jug,1,9,Bo,007\n/jug?gclid=1,4,2,Al,007\n"
    mine.attach(work.write("cms.csv", text), name="cms")
    [row] = [row for row in mine.inventory() if row["attached"]]
    assert row["attached"] == {
        "cms.Views": 5,
        "cms.Position": 2,
        "cms.Owner": "Al",
        "cms.Code": "007",
    }


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("Query,Clicks\njug,4\n", "no column of URLs"),
        ("Page,Clicks\nhttps://other.test/jug,4\n", "No row of"),
        ("Page\n/jug\n", "has only URLs"),
    ],
)
def test_a_wrong_file_replaces_nothing(work, mine, text, error):
    mine.attach(work.write("good.csv", FILES["plain"]), name="search")
    with pytest.raises(sitemine.SitemineError, match=error):
        mine.attach(work.write("bad.csv", text), name="search")
    assert work.rows(CELLS) == EXPECTED
    mine.attach(name="search", remove=True)
    assert work.rows(CELLS) == []


def test_figures_outlive_snapshots_and_order_findings_and_changes(either, serve):
    server = serve(shop() | {"/throwing": redirect("/trimming")})
    crawl_nights(either, server)
    either.write("a.csv", "Page,Clicks\n/jug,7\n/glazing,90\n/throwing,2\n/trimming,1\n/lost,3\n")
    done = either.json("attach", "a.csv", "--name", "search")
    assert (done["rows"], done["matched"], done["pages"]) == (5, 4, 3)
    assert [row["url"] for row in done["unmatched"]] == [f"{server.url}/lost"]

    server.routes |= BAD_NIGHT
    either.sitemine("crawl", server.url)
    changes = sitemine.open(either.db).changes(order_by="clicks")
    assert [row["search.Clicks"] for row in changes] == [90, 90, 7, None]
    either.sitemine("prune", "--keep", 1)
    numbers = either.mapping("SELECT url, number FROM attached")
    assert numbers == {"/jug": 7, "/glazing": 90, "/trimming": 3, "/lost": 3}
    findings = either.json("audit", "--order-by", "search.clicks")["findings"]
    assert findings[0]["url"].endswith("/glazing")
    assert "search.Clicks" in either.sitemine("audit", "--order-by", "views", status=2).stderr
    header = either.sitemine("inventory", "--format", "csv").stdout.splitlines()[0]
    assert header.endswith(",search.Clicks")
