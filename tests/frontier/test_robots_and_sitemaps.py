import asyncio
import gzip
from types import SimpleNamespace

import pytest

from sitemine.frontier.sitemaps import parse_sitemap, unzipped
from sitemine.items import Fetched
from sitemine.middlewares import robots
from sitemine.middlewares.robots import parse_robots
from sitemine.page.directives import ROBOT_NAME
from tests.support.server import page

SITE = "https://site.test"


@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        ("User-agent: site\nDisallow: /", True),
        ("User-agent: sitemine-pro\nDisallow: /", True),
        ("User-agent: SiteMine/2.0\nDisallow: /", False),
        ("User-agent: *\rDisallow: /\r", False),
        ("User-agent: *\nDisallow: /\nUser-agent: sitemine\nAllow: /", True),
        ("User-agent: other\nUser-agent: sitemine\nDisallow: /a", False),
        ("User-agent: *\nAllow: /\nUser-agent: site\nDisallow: /", True),
        ("User-agent: *\nDisallow: /*.html$", False),
    ],
)
def test_only_our_own_token_or_the_star_applies(text, allowed):
    assert parse_robots(text, "sitemine").can_fetch(f"{SITE}/a.html", "sitemine") is allowed


def urls(body):
    return parse_sitemap(
        f"{SITE}/sitemap.xml", unzipped(body.encode() if isinstance(body, str) else body, 0)
    ).urls


def test_a_bare_ampersand_stays_in_its_url():
    xml = f"""<urlset><url><loc>{SITE}/a?x=1&y=2&copy=3</loc><image:loc>{SITE}/i</image:loc></url>
    <!-- <url><loc>{SITE}/old</loc></url> --><url><loc> <![CDATA[{SITE}/b?x&amp]]> </loc></url>
    <url><loc>{SITE}/c?x=1&amp;y=2</loc></url></urlset>"""
    assert urls(xml) == [f"{SITE}/a?x=1&y=2&copy=3", f"{SITE}/b?x&amp", f"{SITE}/c?x=1&y=2"]


@pytest.mark.parametrize(
    "body",
    [
        gzip.compress(f"<urlset><url><loc>{SITE}/a</loc></url></urlset>".encode(), mtime=0),
        f"<sm:urlset><sm:url><sm:loc>{SITE}/a</sm:loc></sm:url></sm:urlset>".encode("utf-16"),
        f"\ufeff{SITE}/a\r\n\r\nnot a url\r\n",
        f"<rss><channel><item><link>{SITE}/a</link></item></channel></rss>",
        f'<feed><link rel="self" href="/feed"/><entry><link href="{SITE}/a"/></entry></feed>',
    ],
    ids=["gzip", "prefixed-utf16", "text", "rss", "atom"],
)
def test_every_form_of_sitemap_is_read(body):
    assert urls(body) == [f"{SITE}/a"]


def test_an_error_page_is_no_sitemap():
    assert urls(f"<html><body>\n{SITE}/a\n</body></html>") == []


@pytest.mark.parametrize(
    ("agent", "group", "allowed"),
    [
        ("AcmeBot/1.0", "acmebot", False),
        ("Acme2Bot", "Acme2Bot", False),
        ("Mozilla/5.0 (compatible; AcmeBot/1.0; +https://site.test/)", "AcmeBot", False),
        ("Mozilla/5.0 (compatible; AcmeBot/1.0)", "Mozilla", True),
        ("AcmeBot/1.0", "Acme", True),
        ("AcmeBot/1.0", "sitemine", True),
    ],
)
def test_the_users_own_agent_is_known_by_its_product(agent, group, allowed):
    rules = parse_robots(f"User-agent: {group}\nDisallow: /", agent)
    assert rules.can_fetch(f"{SITE}/a", ROBOT_NAME) is allowed


def test_robots_txt_is_read_again_after_a_day(monkeypatch):
    downloads, now = [], [0]

    async def download(crawler, url, **meta):
        downloads.append(now[0])
        return Fetched(url=url)

    async def crawl():
        middleware = robots.RobotsMiddleware(None, name=ROBOT_NAME, obey=True)
        for hours in (0, 23, 25):
            now[0] = hours
            await middleware.robots_for(f"{SITE}/a")

    monkeypatch.setattr(robots, "download_file", download)
    monkeypatch.setattr(robots, "time", SimpleNamespace(monotonic=lambda: now[0] * 3600))
    asyncio.run(crawl())
    assert downloads == [0, 25]


@pytest.mark.parametrize(
    "text",
    [
        "<urlset><url>\n{0}/a\n</url><url><loc>{0}/b</loc></url></urlset>",
        "<sitemapindex><sitemap>{0}/a</sitemap><sitemap><![CDATA[{0}/b]]></sitemap></sitemapindex>",
        '<URLSET><URL><LOC>{0}/a</LOC></URL><URL><LOC xml:lang="en">{0}/b</LOC></URL></URLSET>',
        "<url><loc>{0}/a</loc></url><url><loc>{0}/b</loc></url>",
        "<urlset><loc>{0}/a</loc><loc>{0}/b</loc></urlset>",
        "<s:urlset><url><loc>{0}/a</loc></url><s:url><s:loc>{0}/b</s:loc></s:url></s:urlset>",
        "Warning: headers already sent\n" * 200 + "<urlset><url><loc>{0}/a<url><loc>{0}/b</urlset>",
        "<urlset><s:url><s:loc>{0}/a</s:loc></s:url><s:url><s:loc>{0}/b</s:loc></s:url></urlset>",
        "<rss><item><guid>{0}/a</guid></item><item><guid>{0}/b</guid></item></rss>",
    ],
)
def test_loose_sitemaps(text):
    sitemap = parse_sitemap(f"{SITE}/sitemap.xml", text.format(SITE).encode())
    assert (sitemap.urls, sitemap.problem) == ([f"{SITE}/a", f"{SITE}/b"], None)


def test_a_sitemap_that_is_cut_gives_no_half_address():
    text = f"<urlset><url><loc>{SITE}/one</loc></url><url><loc>{SITE}/tw"
    sitemap = parse_sitemap(f"{SITE}/sitemap.xml", text.encode())
    assert (sitemap.urls, sitemap.problem) == ([f"{SITE}/one"], "it is cut short")


def test_every_member_of_a_gzip_file_is_read():
    assert unzipped(gzip.compress(b"one\n") + gzip.compress(b"two\n"), 100) == b"one\ntwo\n"


def test_a_sitemap_that_loses_urls_is_named_and_one_listed_as_a_page_is_read(work, serve):
    server = serve({"/": page("Home"), "/a": page("A")})
    server.routes |= {
        "/robots.txt": "Sitemap: /one.xml\nSitemap: /two.xml",
        "/one.xml": "<urlset><url><loc>/sitemap-2.xml</loc></url><url><lastmod>2020</lastmod>",
        "/two.xml": "<!doctype html><html><title>Oops</title>",
        "/sitemap-2.xml": "<urlset><url><loc>/a</loc></url></urlset>",
    }
    said = work.sitemine("crawl", server.url).stderr
    assert "one.xml was not read whole: no web address stands in 1 of its entries" in said
    assert "two.xml was not read whole: it is not a sitemap" in said
    assert work.pages == ["/", "/a"]
