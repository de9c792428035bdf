"""One real `scrapy crawl` of a site with a little of everything, and the rows that it leaves."""

import gzip
import json
import subprocess

import pytest

from tests.support import needs
from tests.support.server import Reply, Server, page, redirect
from tests.support.workspace import Workspace

FOOTER = "<div class='end'><p>Written by the tea committee, who meet on Mondays.</p></div>"


def article(title, *links, head=""):
    body = f"<h1>{title}</h1><p>All about {title.lower()}, at some length.</p>{FOOTER}"
    return page(title, *links, body=body, head=head)


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    server, elsewhere = Server(), Server()
    home = article(
        "Home",
        *[
            "green.html#water",
            "index.html",
            "/?utm_source=x",
            "list?page=2",
            "list?page=3",
            "guide/",
        ],
        *[
            "old",
            "away",
            "missing",
            "Year Plan.pdf",
            "cup.png",
            "private/a",
            "http://[bad/x",
            "quiet",
        ],
        *["https://twitter.com/tea", "mailto:tea@site.test", "loop", "header-noindex"],
        head='<meta name="Keywords" content="tea, green tea"><meta name=description content=Tea.>',
    )
    server.routes = {
        "/robots.txt": Reply(
            "User-agent: *\nDisallow: /private/\nSitemap: /maps.txt", type="text/plain"
        ),
        "/maps.txt": Reply(
            "<sitemapindex><sitemap><loc>/maps.txt</loc></sitemap>"
            "<sitemap><loc>/inner</loc></sitemap>"
        ),
        "/inner": Reply(gzip.compress(b"<urlset><url><loc>/orphan?x=1&y=2</loc></url></urlset>")),
        "/": home,
        "/index.html": home,
        "/green.html": article("Green", "deep/1"),
        "/deep/1": article("Deep", "/new"),
        "/list?page=2": article("Second"),
        "/list?page=3": article("Third"),
        "/guide/": article("Guide"),
        "/old": redirect("/new"),
        "/new": article("New"),
        "/away": redirect(f"{elsewhere.url}/there", 302),
        "/loop": redirect("/loop"),
        "/Year%20Plan.pdf": Reply(
            b"%PDF-<a href='/inside'>" + bytes(300_000), type="application/pdf"
        ),
        "/quiet": article("Quiet", "/unfollowed", head='<meta name="robots" content="nofollow">'),
        "/header-noindex": Reply(article("Hidden"), headers={"X-Robots-Tag": "noindex"}),
        "/orphan?x=1&y=2": article("Orphan"),
    }
    work = Workspace(tmp_path_factory.mktemp("crawled"))
    work.done = work.scrapy(
        server.url, "-O", "items.jsonl", env={"SITEMINE_CONTACT": "me@site.test"}
    )
    work.server, work.elsewhere = server, elsewhere
    server.stop()
    elsewhere.stop()
    return work


def test_each_fetched_url_has_a_row_with_its_status_and_fewest_clicks(crawled):
    assert {url: rest for url, *rest in crawled.rows("SELECT url, status, depth FROM pages")} == {
        "/": [200, 0],
        **{path: [200, 1] for path in ("/index.html", "/green.html", "/guide/", "/new", "/quiet")},
        **{path: [200, 1] for path in ("/list?page=2", "/list?page=3", "/Year%20Plan.pdf")},
        "/header-noindex": [200, 1],
        "/old": [301, 1],
        "/loop": [301, 1],
        "/away": [302, 1],
        "/missing": [404, 1],
        "/deep/1": [200, 2],
        "/orphan?x=1&y=2": [200, None],
    }


def test_each_other_url_has_a_reason(crawled):
    assert crawled.skipped == {
        "/?utm_source=x": "dust-parameter",
        "/cup.png": "dust-media",
        "/private/a": "robots",
        "/unfollowed": "nofollow",
        "/there": "out-of-scope",
        "http://[bad/x": "malformed",
        "https://twitter.com/tea": "dust-host",
        "mailto:tea@site.test": "not-http",
    }


def test_nothing_is_asked_for_twice_or_against_the_rules(crawled):
    extras = ["/robots.txt", "/maps.txt", "/inner", "/sitemap.xml"]
    assert sorted(crawled.server.paths) == sorted(crawled.pages + extras)
    assert crawled.elsewhere.paths == []


def test_the_user_agent_is_honest(crawled):
    (agent,) = {request.headers["User-Agent"] for request in crawled.server.seen}
    assert agent.startswith("sitemine/")
    assert agent.endswith("(+me@site.test)")


def test_a_duplicate_keeps_its_row(crawled):
    query = "SELECT url, duplicate_of FROM pages WHERE duplicate_of IS NOT NULL"
    assert crawled.mapping(query) == {"/index.html": "/"}


def test_meta_tags_and_main_text(crawled):
    query = "SELECT site, title, description, keywords, content_type FROM pages WHERE depth = 0"
    assert crawled.rows(query) == [("/", "Home", "Tea.", '["tea","green tea"]', "text/html")]
    assert crawled.rows("SELECT text, word_count FROM pages WHERE title = 'Guide'") == [
        ("Guide\nAll about guide, at some length.", 7)
    ]
    assert ("/", "keywords", "tea, green tea") in crawled.rows(
        "SELECT url, name, content FROM meta_tags"
    )
    assert crawled.rows("SELECT robots FROM pages WHERE title = 'Hidden'") == [('["noindex"]',)]


def test_a_file_is_never_parsed(crawled):
    query = "SELECT content_type, text FROM pages WHERE url LIKE '%.pdf'"
    assert crawled.rows(query) == [("application/pdf", None)]


def test_links_join_to_pages_or_to_skipped(crawled):
    assert ("/", "/green.html", "water", "green.html#water") in crawled.rows(
        "SELECT source_url, target_url, fragment, anchor FROM links"
    )
    assert set(crawled.column("SELECT target_url FROM links")) <= {*crawled.pages, *crawled.skipped}


def test_full_text_search_sees_main_text_only(crawled):
    query = "SELECT title FROM search_index WHERE search_index MATCH ?"
    assert crawled.column(query, "orphans") == ["Orphan"]
    assert crawled.column(query, "committee") == []


def test_the_views_work_in_the_sqlite3_shell(crawled):
    query = "SELECT state, (SELECT count(*) FROM pages), (SELECT count(*) FROM skipped) FROM crawls"
    shell = subprocess.run(
        [needs.program("sqlite3"), crawled.db, query], capture_output=True, check=True
    )
    assert shell.stdout == b"finished|16|8\n"


def test_items_are_plain_data_for_feeds(crawled):
    lines = (crawled.folder / "items.jsonl").read_text().splitlines()
    items = {item["url"].removeprefix(crawled.server.url): item for item in map(json.loads, lines)}
    assert sorted(items) == crawled.pages
    assert items["/"]["keywords"] == ["tea", "green tea"]
    assert items["/green.html"]["links"] == [f"{crawled.server.url}/deep/1"]


def test_a_summary_stands_in_for_the_log(crawled):
    first, second, third, fourth = crawled.done.stderr.splitlines()
    assert third == "  PDFs that were not read: 1 damaged."
    assert "redirect in a loop" in fourth
    assert first.endswith("10 pages, 1 duplicate, 3 redirects, 1 error, 1 other file.")
    assert "1 robots" in second
    assert crawled.done.stdout == ""
