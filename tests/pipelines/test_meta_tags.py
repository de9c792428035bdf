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
            ["noindex", "unavailable_after:fri"],
        ),
    ],
)
def test_robots_headers(header, rules):
    assert read_directives(tags=[], headers=[header]) == rules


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
