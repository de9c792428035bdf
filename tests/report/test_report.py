"""The report, in Chromium."""

from html import escape

import pytest
from playwright.sync_api import expect

from tests.support.lists import TREE_PAGE
from tests.support.server import page
from tests.support.workspace import Workspace

HOSTILE = "</script><img src=x onerror=alert(1)> <!-- &amp;"


@pytest.fixture(scope="module")
def report(tmp_path_factory, sample_site):
    """The sample site twice, the second time with a list, a copy, a broken link and markup."""
    work = Workspace(tmp_path_factory.mktemp("report"))
    work.store(sample_site)
    text = escape(HOSTILE)
    prose = f"<p>{text} " + "The chain and the brakes of a bicycle need oil and care. " * 5
    odd = page(
        text,
        "/lost.html",
        "http://[bad/<b>",
        body=f'<h1>{text}</h1>{prose}<a href="/gone.html">{text}</a>',
    )
    home = sample_site["/index.html"] + '<a href="/odd.html">Odd</a><a href="/trees.html">Trees</a>'
    work.store(
        sample_site
        | {"/index.html": home, "/odd.html": odd, "/odd2.html": odd, "/trees.html": TREE_PAGE}
    )
    work.sitemine("report")
    return work.folder / "sitemine-report" / "index.html"


def go(tab, name):
    tab.get_by_role("navigation", name="Views").get_by_role("link", name=name).press("Enter")
    view = tab.get_by_role("region", name=name)
    expect(view).to_be_visible()
    return view


@pytest.mark.parametrize(
    ("view", "words"),
    [
        ("Overview", "broken links"),
        ("Site map", HOSTILE),
        ("Treemap", "Chain and gears"),
        ("Topics", "How the topics would merge"),
        ("Phrases", "Commonest phrases"),
        ("Lists", "Beech"),
        ("Overlap", HOSTILE),
        ("Findings", HOSTILE),
        ("Changes", HOSTILE),
        ("Search", "sitemine search"),
    ],
)
def test_each_view_fits_a_dark_phone_and_shows_markup_as_text(visit, report, view, words):
    tab = visit(report, viewport={"width": 340, "height": 640}, color_scheme="dark")
    expect(go(tab, view)).to_contain_text(words)
    assert tab.get_by_role("region").count() == 1
    assert tab.evaluate("document.documentElement.scrollWidth") <= 340
    assert tab.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(22, 25, 26)"
    assert (tab.locator("img").count(), tab.problems) == (0, [])


def test_the_treemap_is_to_scale_and_zooms_by_keyboard(visit, report):
    tab = visit(report)
    view = go(tab, "Treemap")
    tiles = [
        view.get_by_role("button", name=name)
        for name in ("Chain and gears, 5 pages", "Brakes, 4 pages")
    ]
    five, four = (box["width"] * box["height"] for box in (tile.bounding_box() for tile in tiles))
    assert five / four == pytest.approx(5 / 4, rel=0.02)
    tiles[0].press("Enter")
    expect(view.get_by_role("button", name="Caring for the chain")).to_be_focused()
    tab.keyboard.press("Escape")
    expect(tiles[1]).to_be_visible()


def test_the_topic_map_has_a_dot_for_each_page_and_follows_the_list(visit, report):
    view = go(visit(report), "Topics")
    assert view.locator("circle").count() == view.locator(".topic li").count() > 10
    view.locator(".topic summary").first.press("Enter")
    expect(view.locator("g.chosen")).to_have_count(1)


def test_search_reads_the_text_and_ranks_titles_first(visit, report):
    tab = visit(report)
    view = go(tab, "Search")
    view.get_by_role("searchbox").fill("RULER twelve")
    expect(view.get_by_role("link")).to_have_text(["Measuring chain wear"])
    view.get_by_role("searchbox").fill("brakes")
    expect(view.get_by_role("link").first).to_have_text("Brakes")
    view.get_by_role("searchbox").fill("onerror")
    expect(view.get_by_role("link")).to_have_text([HOSTILE])
    assert tab.problems == []


def test_saved_results_give_the_same_report(report):
    work, first = Workspace(report.parents[1]), report.read_text()
    analyses = work.rows("SELECT id, kind FROM analyses")
    work.sitemine("report", "--out", "again")
    assert (work.folder / "again" / "index.html").read_text() == first
    assert work.rows("SELECT id, kind FROM analyses") == analyses


def test_one_blank_page_has_a_report(work, visit):
    work.store({"/": ""})
    work.sitemine("report")
    tab = visit(work.folder / "sitemine-report" / "index.html")
    for view in ("Treemap", "Topics", "Search"):
        go(tab, view)
    assert tab.problems == []
