"""Busy, broken and oversized answers."""

import gzip
import time
from email.utils import formatdate

import pytest

from tests.support.server import Reply, page, redirect


@pytest.mark.parametrize(("status", "as_date"), [(429, False), (503, True)])
def test_the_host_waits_as_long_as_retry_after_says(work, serve, status, as_date):
    server = serve({"/": page("Home", "/busy", "/a", "/b"), "/a": page("A"), "/b": page("B")})

    def busy(handler):
        server.routes["/busy"] = page("At last")
        return Reply(
            status=status,
            headers={"Retry-After": formatdate(time.time() + 3, usegmt=True) if as_date else 2},
        )

    server.routes["/busy"] = busy
    work.sitemine("crawl", server.url, "--concurrency", 1)
    refused = server.paths.index("/busy")
    assert server.seen[refused + 1].at - server.seen[refused].at >= 1.9
    assert work.column("SELECT title FROM pages") == ["A", "At last", "B", "Home"]


def test_the_wait_has_a_cap(work, serve):
    server = serve(
        {"/": page("Home", "/busy"), "/busy": Reply(status=429, headers={"Retry-After": 86400})}
    )
    work.sitemine("crawl", server.url, "-s", "SITEMINE_MAX_RETRY_AFTER=0")
    assert work.mapping("SELECT url, status FROM pages") == {"/": 200, "/busy": 429}


def test_each_limit_refuses_with_a_reason_and_the_crawl_goes_on(work, serve):
    def stream(chunk, pause):
        def answer(handler):
            handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n")
            for _ in range(3200):
                handler.wfile.write(chunk)
                time.sleep(pause)

        return answer

    bomb = gzip.compress(b" " * 200_000_000, 1)
    routes = {
        "/huge": stream(b" " * 65536, 0),
        "/drip": stream(b" ", 0.1),
        "/bomb": Reply(bomb, headers={"Content-Encoding": "gzip"}),
        "/deep": "<div>" * 3000,
        "/links": '<a href="/">x</a>' * 100_001,
        "/" + "x" * 3000: page("Long"),
        "/fine": page("Fine"),
    }
    server = serve(
        routes | {"/": page("Home", *routes), "/sitemap.xml": Reply(bomb, type="application/gzip")}
    )
    work.sitemine("crawl", server.url, "-s", "DOWNLOAD_TIMEOUT=4")
    assert work.pages == ["/", "/fine"]
    assert {path[:12]: reason for path, reason in work.skipped.items()} == {
        "/huge": "too-large",
        "/bomb": "too-large",
        "/sitemap.xml": "too-large",
        "/drip": "too-slow",
        "/deep": "too-deep",
        "/links": "too-many-links",
        "/xxxxxxxxxxx": "url-too-long",
    }


def test_the_limits_hold_for_imports_and_can_be_changed(work):
    pages = {
        "index": page("Home"),
        "big": "x" * 3000,
        "deep": "<div>" * 60,
        "links": "<a href=a>a</a> " * 20,
        "n" * 99: "Long",
    }
    for name, html in pages.items():
        work.write(f"site/{name}.html", html)
    limits = (
        "DOWNLOAD_MAXSIZE=2000",
        "SITEMINE_MAX_NESTING=50",
        "SITEMINE_MAX_LINKS=10",
        "URLLENGTH_LIMIT=99",
    )
    work.sitemine("import", "site", *(f"--set={limit}" for limit in limits))
    assert sorted(work.skipped.values()) == [
        "too-deep",
        "too-large",
        "too-many-links",
        "url-too-long",
    ]
    assert len(work.pages) == 1


def test_soft_404s_are_noted_and_left_out_of_analyses(work, serve):
    article = page("404 Not Found", body="<p>" + "What this status means, and why. " * 40)
    server = serve(
        {"/": page("Home", "/a", "/lost", "/gone/too", "/404"), "/a": page("A"), "/404": article}
    )
    server.fallback = lambda handler: page("Hoppla", "/", body=f"<p>{handler.path} gibt es nicht.")
    assert "Soft 404s" in work.sitemine("crawl", server.url).stderr
    assert work.column("SELECT url FROM pages WHERE note = 'soft-404'") == ["/gone/too", "/lost"]
    assert work.json("map")["root"]["page_count"] == 3


def test_a_page_that_says_not_found_is_one_even_where_other_addresses_get_404(work, serve):
    server = serve({"/": page("Home", "/shop/old"), "/shop/old": page("Page not found | Shop")})
    work.sitemine("crawl", server.url)
    assert work.mapping("SELECT url, note FROM pages") == {"/": None, "/shop/old": "soft-404"}


def test_a_missing_sitemap_does_not_vouch_for_404s_and_a_page_about_404_is_none(work, serve):
    about = "The API gives this status when the id of an invoice is unknown. Check it, and retry."
    routes = {"/": page("Home", "/gone", "/errors/404"), "/sitemap.xml": Reply(status=404)}
    server = serve(routes | {"/errors/404": page("404 Not Found - API", body=f"<p>{about}</p>")})
    server.fallback = page("Acme", body="<p>We looked everywhere.</p>")
    work.sitemine("crawl", server.url)
    assert work.column("SELECT url FROM pages WHERE note = 'soft-404'") == ["/gone"]


def test_a_site_that_shows_its_home_page_for_any_address_has_soft_404s(work, serve):
    home = page("Mühle", "/laden", "/weg", "/index.html", body="<p>Wir mahlen seit 1850 Korn.</p>")
    server = serve({"/": home, "/laden": page("Laden", body="<p>Hier gibt es Mehl.</p>")})
    server.fallback = home
    work.sitemine("crawl", server.url)
    assert work.column("SELECT url FROM pages WHERE note = 'soft-404'") == ["/weg"]


def test_a_redirect_loop_is_noted(work, serve):
    server = serve(
        {
            "/": page("Home", "/a", "/c"),
            "/a": redirect("/b"),
            "/b": redirect("/a"),
            "/c": redirect("/"),
        }
    )
    assert "redirect in a loop: 2" in work.sitemine("crawl", server.url).stderr
    assert work.column("SELECT url FROM pages WHERE note = 'redirect-loop'") == ["/a", "/b"]


def test_robots_txt_that_times_out_bars_the_site(work, serve):
    server = serve({"/": page("Home"), "/robots.txt": lambda handler: time.sleep(3)})
    done = work.sitemine("crawl", server.url, "-s", "DOWNLOAD_TIMEOUT=1", status=1)
    assert "did not answer in time" in done.stderr
    assert "/" not in server.paths
