import pytest
from openpyxl import load_workbook

from tests.support.blog import blog_pages
from tests.support.corpus import SITE
from tests.support.server import Reply, page, redirect


def rows(work, *options):
    return {row["url"]: row for row in work.json("inventory", *options)["pages"]}


def test_each_url_has_its_facts_and_why_it_is_not_indexed(work, serve):
    paths = ["/tea", "/copy", "/old", "/gone", "/hidden", "/print", "/private"]
    tea = page("Tea", "/gone", "/gone", body="<h1>Green tea</h1><p>Leaves cost <b>£3</b>.")
    server = serve(
        {
            "/": page("Home", *paths),
            "/tea": tea,
            "/copy": tea,
            "/old": redirect("/tea"),
            "/hidden": page("Hidden", head="<meta name=robots content=noindex>"),
            "/print": page("Print", head='<link rel=canonical href="/tea">'),
            "/robots.txt": Reply("User-agent: *\nDisallow: /private", type="text/plain"),
        }
    )
    work.sitemine("crawl", server.url, "--delay", 0, "--extract", "price=b")
    found = {url.removeprefix(server.url): row for url, row in rows(work).items()}
    assert {path: row["unindexable_because"] for path, row in found.items()} == {
        **dict.fromkeys(("/", "/tea", "/copy")),
        "/old": "redirects",
        "/gone": "error",
        "/hidden": "noindex",
        "/print": "canonical is elsewhere",
        "/private": "blocked by robots.txt",
    }
    row = found["/tea"]
    assert (row["h1"], row["inlinks"], row["outlinks"], row["depth"]) == ("Green tea", 1, 1, 1)
    assert (row["indexable"], row["extracted"]) == (True, {"price": ["£3"]})
    assert "broken-link" in row["findings"]
    assert (found["/gone"]["inlinks"], found["/copy"]["duplicate_of"]) == (2, row["url"])
    assert list(rows(work, "--status", "3xx,404")) == [f"{server.url}/gone", f"{server.url}/old"]
    work.sitemine("inventory", "-o", "all.xlsx")
    header, *cells = load_workbook(work.folder / "all.xlsx").active.values
    assert (header[0], len(cells), cells[-1][header.index("price")]) == ("url", 8, "£3")


def test_it_is_narrowed_by_section_and_role(work):
    work.store(blog_pages())
    fruit = rows(work, "--section", "fruit")
    assert [row["section"] for row in fruit.values()] == ["Fruit"] * 5
    assert list(rows(work, "--section", "Fruit", "--role", "listing")) == [
        f"{SITE}/category/fruit/"
    ]
    assert "5 URLs." in work.sitemine("inventory", "--section", "Fruit").stdout


def test_pages_with_no_words_have_rows_too(work):
    work.store({"/": page("")})
    assert list(rows(work)) == [f"{SITE}/"]


@pytest.mark.parametrize(
    ("options", "words"),
    [(["--section", "Nuts"], "include About us, Fruit"), (["--status", "bad"], "such as 404")],
)
def test_a_wrong_filter_names_the_right_ones(work, options, words):
    work.store(blog_pages())
    assert words in work.sitemine("inventory", *options, status=2).stderr
