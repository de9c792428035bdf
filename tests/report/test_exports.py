import csv
import io
import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from parsel import Selector

from sitemine.errors import UsageError
from sitemine.features.map.command import _show_xml
from sitemine.features.map.llms import llms_text
from tests.report.test_site_map_formats import map_of, section
from tests.support.corpus import SITE
from tests.support.server import Reply, page

NAMESPACE = "{http://www.sitemaps.org/schemas/sitemap/0.9}"
ARTICLE = """<title>=Tea [a]</title><nav>Menu</nav><h1>=Tea [a]</h1>
<p># Not a *heading* &lt;b&gt;</p>
<h2>Kinds</h2><ul><li>Green<ul><li>Sencha</ul><li>Black</ul><pre>  ```\n  brew()</pre>"""


def locations(text):
    return [loc.text for loc in ElementTree.fromstring(text).iter(f"{NAMESPACE}loc")]


def test_llms_txt_has_its_fixed_order_and_one_link_for_each_page(work, sample_site):
    hidden = page("Hidden", head='<meta name="robots" content="noindex">')
    work.store(sample_site | {"/a_(b).html": ARTICLE, "/hidden.html": hidden})
    work.sitemine("map", "--with-noindex", "-o", "llms.txt")
    title, summary, *rest = filter(None, (work.folder / "llms.txt").read_text().splitlines())
    assert (title, summary[:19]) == ("# Spoke and Spanner", "> Spoke and Spanner")
    assert [line for line in rest if line[0] == "#"] == [
        "## Pages",
        "## Wheels and tyres",
        "## Brakes",
        "## Chain and gears",
    ]
    links = [
        re.fullmatch(r"- \[[^\]]+\]\(([^)]+)\)(?:: .*)?", line)[1]
        for line in rest
        if line[0] != "#"
    ]
    assert sorted(links) == sorted(SITE + path for path in (*sample_site, "/a_%28b%29.html"))


def test_llms_txt_gives_up_notes_and_then_the_deepest_links_to_fit():
    def named(name, *children):
        return replace(
            section(f"{name} is a fine page.", *children), page_count=9 if children else 1
        )

    root = named(
        "Root",
        named("Optional", *(named(f"Leaf {n}") for n in range(20))),
        named("Optional", named("X")),
    )
    whole = llms_text(root, (), 10_000)[0]
    assert len(set(re.findall("(?m)^## .*", whole))) == 3
    terse, dropped = llms_text(root, (), len(whole) - 200)
    assert (terse.count("]("), dropped) == (24, 0)
    cut, dropped = llms_text(root, (), 600)
    assert len(cut.encode()) <= 600
    assert cut.count("](") == 24 - dropped < 24
    assert cut.count("[Optional") == 2


def test_a_sitemap_has_only_canonical_indexable_pages_and_the_servers_dates(work, serve):
    text = "<p>Green tea is steamed soon after it is picked, and so it keeps its colour.</p>"
    server = serve(
        {
            "/": page("Home", "/a?x=1&y='2'", "/hidden", "/print", "/gone"),
            "/a?x=1&y=%272%27": Reply(
                page("A", body=text), headers={"Last-Modified": "Mon, 02 Mar 2020 10:00:00 GMT"}
            ),
            "/hidden": page("Hidden", head='<meta name="robots" content="noindex">'),
            "/print": page("Print", head='<link rel="canonical" href="/">'),
        }
    )
    work.sitemine("crawl", server.url)
    text = work.sitemine("map", "--format", "xml").stdout
    assert locations(text) == [f"{server.url}/", f"{server.url}/a?x=1&y=%272%27"]
    assert re.findall("<lastmod>(.*?)<", text) == ["2020-03-02T10:00:00Z"]


def test_a_sitemap_is_split_past_50000_urls(tmp_path):
    root = section("Home")
    entries = tuple(root.pages[0]._replace(url=f"{SITE}/{n}") for n in range(50_001))
    site_map = map_of(replace(root, pages=entries))
    with pytest.raises(UsageError, match="Name it with -o"):
        _show_xml(site_map, None)
    _show_xml(site_map, tmp_path / "sitemap.xml")
    assert locations((tmp_path / "sitemap.xml").read_text()) == [
        f"{SITE}/sitemap-{n}.xml" for n in (1, 2)
    ]
    assert [len(locations((tmp_path / f"sitemap-{n}.xml").read_text())) for n in (1, 2)] == [
        50_000,
        1,
    ]


def test_the_corpus_in_each_format(work):
    work.store({"/": ARTICLE, "/copy": ARTICLE})
    (record,) = map(json.loads, work.sitemine("export").stdout.splitlines())
    assert record["text"].startswith("=Tea [a]\n# Not a *heading* <b>\nKinds\nGreen\n  Sencha")
    assert work.json("export") == [record]
    (row,) = csv.DictReader(io.StringIO(work.sitemine("export", "--format", "csv").stdout))
    assert (row["title"], row["text"]) == ("'=Tea [a]", "'" + record["text"])

    work.sitemine("export", "-o", "site.md")
    shown = Selector(MarkdownIt().render((work.folder / "site.md").read_text()))
    assert shown.css("h1 a::text, body > p::text, h2::text").getall() == [
        "=Tea [a]",
        "# Not a *heading* <b>",
        "Kinds",
    ]
    assert shown.css("li li::text").getall() == ["Sencha"]
    assert shown.css("pre code::text").get() == "  ```\n  brew()\n"
