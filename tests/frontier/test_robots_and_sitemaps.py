import gzip

import pytest

from sitemine.frontier.sitemaps import parse_sitemap, unzipped
from sitemine.middlewares.robots import parse_robots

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
