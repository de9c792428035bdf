from datetime import UTC, datetime

import pytest

from sitemine.page.directives import read_directives, snippet_limit
from sitemine.page.meta import breadcrumb_trail
from tests.support.corpus import SITE, item_of


def test_everything_that_a_page_declares_is_read_in_any_case():
    item = item_of(
        """<HTML LANG="pt_BR"><TITLE> Green\n tea </TITLE>
        <META NAME="Description" CONTENT="How to brew it."><meta property="OG:Title" content="Tea">
        <meta name="keywords" content="tea; green tea，Tea、matcha；sencha">
        <meta name=ROBOTS content=NONE>
        <link rel="canonical" href="/tea"><svg><title>Icon</title></svg>
        <script type="application/ld+json">{"@type": "Recipe"}</script>
        <script type="application/ld+json">{"broken": NaN}</script><h1>Tea</h1><h3>Water</h3>"""
    )
    assert (item.title, item.description, item.lang) == ("Green tea", "How to brew it.", "pt-BR")
    assert item.keywords == ["tea", "green tea", "matcha", "sencha"]
    assert (item.canonical, item.open_graph) == (f"{SITE}/tea", {"title": "Tea"})
    assert item.robots == ["nofollow", "noindex"]
    assert item.headings == [(1, "Tea"), (3, "Water")]
    assert item.json_ld == [{"@type": "Recipe"}]
    assert item.meta_tags[0] == ("description", "How to brew it.")


def test_an_item_has_its_heading_author_and_date():
    item = item_of("<h1>Green tea</h1><p>By Ann Lee, 5 March 2024</p>")
    assert (item.h1, item.author, item.published_at) == ("Green tea", "Ann Lee", "2024-03-05")


def test_open_graph_and_headers_fill_the_gaps():
    html = '<meta property="og:title" content="T"><meta property="og:description" content="D">'
    item = item_of(html, content_language="de, en")
    assert (item.title, item.description, item.lang) == ("T", "D", "de")


@pytest.mark.parametrize(
    ("header", "rules"),
    [
        ("NoIndex, nofollow", ["nofollow", "noindex"]),
        ("otherbot: noindex, nofollow", []),
        ("otherbot: nofollow, sitemine: noindex", ["noindex"]),
        ("max-image-preview:none", ["max-image-preview:none"]),
        ("max-snippet: 20, noindex", ["max-snippet:20", "noindex"]),
        (
            "unavailable_after: Fri, 25 Jun 2010 15:00:00 GMT, noindex",
            ["noindex", "unavailable_after:fri, 25 jun 2010 15:00:00 gmt"],
        ),
        (
            "unavailable_after: 2010-11-03, nofollow",
            ["nofollow", "noindex", "unavailable_after:2010-11-03"],
        ),
        ("unavailable_after: 3 Nov 2999 10:00 PST", ["unavailable_after:3 nov 2999 10:00 pst"]),
        ("unavailable_after: soon", ["unavailable_after:soon"]),
        ("googlebot: noindex, nofollow", ["noindex"]),
        ("googlebot-news: noindex", []),
        ("noindex max-image-preview:large", ["max-image-preview:large", "noindex"]),
    ],
)
def test_robots_headers(header, rules):
    assert read_directives(tags=[], headers=[header], at=datetime.now(UTC)) == rules


@pytest.mark.parametrize(("name", "rules"), [("GoogleBot", ["noindex"]), ("otherbot", [])])
def test_a_page_that_google_may_not_list_is_noindex(name, rules):
    assert item_of(f'<meta name="{name}" content="none">').robots == rules


@pytest.mark.parametrize(
    ("html", "canonical"),
    [
        ('<title>A</title><link rel="canonical" href="/b"><p>Text', f"{SITE}/b"),
        ('<title>A</title><p>Text<link rel="canonical" href="/b">', None),
        ('<title>A</title><link rel="canonical" hreflang="de" href="/b">', None),
    ],
)
def test_a_canonical_counts_only_where_search_engines_take_it(html, canonical):
    assert item_of(html).canonical == canonical


def test_the_strictest_snippet_limit_wins():
    assert snippet_limit(["max-snippet:-1"]) is None
    assert snippet_limit(["max-snippet:90", "max-snippet:40"]) == 40
    assert snippet_limit(["max-snippet:90", "nosnippet"]) == 0


def test_a_breadcrumb_list_is_found_in_a_graph_and_put_in_order():
    steps = [
        {"position": 2, "item": {"@id": "/b"}},
        {"position": "1", "item": "/a"},
        {"position": 3},
    ]
    data = [{"@graph": [{"@type": "BreadcrumbList", "itemListElement": steps}]}]
    assert breadcrumb_trail(data, f"{SITE}/") == [f"{SITE}/a", f"{SITE}/b"]
