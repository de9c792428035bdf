import csv
import io

import pytest
from markdown_it import MarkdownIt
from parsel import Selector
from playwright.sync_api import expect

import sitemine
from sitemine.features.map.forms import SiteMap, tree_lines
from sitemine_analysis.pages import Entry
from sitemine_analysis.sitemap.model import Section
from tests.support.workspace import Workspace

HOSTILE = [
    "<img src=x onerror=alert(1)></script>",
    "[a](javascript:b) *c* _d_ `e` &amp; #",
    "=HYPERLINK(1)",
    "1. [red]List[/red] ~~x~~",
    "- item",
]
URL = 'https://site.test/a_(b)"c'


def section(text, *children):
    return Section(
        title=text,
        url=URL,
        pages=(Entry(URL, text),),
        page_count=1 + len(children),
        keywords=(),
        summary=text,
        children=children,
    )


def map_of(root):
    return SiteMap(
        site="https://site.test/", crawled_at="2026-01-02T03:04:05Z", finished=True, root=root
    )


@pytest.mark.parametrize("text", HOSTILE)
def test_crawled_text_stays_text_in_markdown(text):
    markdown = map_of(section(text, section(text, section(text)))).to_markdown()
    shown = Selector(MarkdownIt("commonmark").enable("strikethrough").render(markdown))
    assert [link.xpath("string()").get() for link in shown.css("a")] == [text] * 3
    assert shown.xpath("string(//p)").get() == text
    assert len(shown.css("li")) == 1


def test_crawled_text_stays_text_in_a_spreadsheet():
    rows = csv.DictReader(
        io.StringIO(map_of(section("=1+1", section("-5"), section("@a"))).to_csv())
    )
    assert [row["title"] for row in rows] == ["'=1+1", "-5", "'@a"]


def test_crawled_text_stays_text_in_a_terminal():
    title = next(tree_lines(map_of(section("\x1b[2J[red]A\u202eB")), 80)).plain
    assert title.startswith(" [2J[red]A B")


def show(visit, tmp_path, site_map, **options):
    path = tmp_path / "map.html"
    path.write_text(site_map.to_html(), encoding="utf-8")
    return visit(path, **options)


def test_crawled_text_stays_text_in_a_browser(visit, tmp_path):
    tab = show(visit, tmp_path, map_of(section(HOSTILE[0], *map(section, HOSTILE))))
    assert tab.locator("#outline .title").all_inner_texts() == HOSTILE
    assert tab.locator("img").count() == 0
    assert tab.problems == []


def test_the_page_folds_filters_and_fits_a_phone(visit, tmp_path, sample_site):
    work = Workspace(tmp_path)
    work.store(sample_site)
    site_map = sitemine.open(work.db).site_map()
    tab = show(visit, tmp_path, site_map, viewport={"width": 320, "height": 640})
    shown = tab.locator("#outline .title").filter(visible=True)

    tab.get_by_role("button", name="Open all").click()
    expect(shown).to_have_count(13)
    assert tab.evaluate("document.documentElement.scrollWidth") <= 320
    tab.get_by_role("button", name="Close all").click()
    expect(shown).to_have_text(["Wheels and tyres", "Brakes", "Chain and gears"])
    tab.locator("summary").first.press("Enter")
    expect(shown).to_have_count(6)

    tab.get_by_role("searchbox").fill("RULER twelve")
    expect(shown).to_have_text(["Chain and gears", "Caring for the chain", "Measuring chain wear"])
    expect(tab.get_by_role("status")).to_have_text("1 match")
    tab.get_by_role("searchbox").fill("")
    expect(shown).to_have_count(6)
    assert tab.problems == []
