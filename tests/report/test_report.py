"""A reader's trails through the report, in Chromium. Any console error or request fails a test."""

import csv
import re
from html import escape
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.support.lists import TREE_PAGE
from tests.support.server import Reply, page, redirect
from tests.support.workspace import Workspace

HOSTILE = "</script><img src=x onerror=alert(1)> <!-- &amp;"
FORMULA = '=HYPERLINK("https://other.test/", "緑茶")'
NOTES = 60
HIDDEN_COLUMNS = "[...document.querySelectorAll('td')].filter(c => c.offsetLeft > 340).length"
STEPS = [f"Step {n} of the checklist tightens bolt {n}." for n in range(70)]

# A view is drawn a moment after it is asked for, and a busy machine takes longer.
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def report(tmp_path_factory, sample_site):
    """The sample site twice. The second has a list, a copy, broken links, edits and markup."""
    work = Workspace(tmp_path_factory.mktemp("report"))
    steps = "".join(f"<p>{step}</p>" for step in STEPS)
    home = sample_site["/index.html"] + '<a href="/steps.html">Steps</a>'
    first = sample_site | {"/index.html": home, "/steps.html": page("Checklist", body=steps)}
    work.store(first)
    text = escape(HOSTILE)
    prose = f"<p>{text} " + "The chain and the brakes of a bicycle need oil and care. " * 5
    body = f'<h1>{text}</h1>{prose}<a href="/gone.html">{text}</a><img src="/oil.png">'
    odd = page(text, "/lost.html", "http://[bad/<b>", "javascript:alert(1)", body=body)
    notes = {
        f"/notes/{n}.html": page(f"Note {n}", "/missing.html", body=f"<p>Entry {n} of {n * n}.</p>")
        for n in range(NOTES)
    }
    added = {
        "/odd.html": odd,
        "/odd2.html": odd,
        "/trees.html": TREE_PAGE,
        "/sum.html": page(escape(FORMULA), body="<p>It adds up.</p>"),
        "/notes/": page("Notes", *notes),
    }
    edited = {
        "/index.html": home + "".join(f'<a href="{path}">More</a>' for path in added),
        "/steps.html": page("Checklist", body=steps.replace("tightens", "loosens")),
    }
    work.store(first | added | notes | edited)
    work.sitemine(
        "attach", work.write("a.csv", "Page,Clicks\n/steps.html,1200"), "--name", "search"
    )
    work.sitemine("report")
    return work.folder / "sitemine-report" / "index.html"


@pytest.fixture
def tab(visit, report):
    opened = visit(report)
    yield opened
    assert opened.problems == []
    opened.close()


def go(tab, name):
    menu = tab.get_by_role("navigation", name="Views")
    if menu.get_by_role("button").is_visible():
        menu.get_by_role("button").click()
    menu.get_by_role("link", name=name).press("Enter")
    return shown(tab, name)


def shown(tab, name):
    view = tab.get_by_role("region", name=name, exact=True)
    expect(view).to_be_visible()
    return view


def under(view, heading):
    return view.locator(f'h3:text-is("{heading}") + *')


def test_each_view_fits_a_dark_phone_and_shows_markup_as_text(visit, report):
    tab = visit(report, viewport={"width": 340, "height": 640}, color_scheme="dark")
    assert tab.get_by_role("navigation", name="Views").bounding_box()["height"] < 64
    views = {
        "Overview": "Mend these first",
        "Search": "sitemine search",
        "Findings": "Broken links",
        "Advice": HOSTILE,
        "Changes": "since",
        "Site map": HOSTILE,
        "Treemap": "Notes",
        "Topics": "Telling phrases",
        "Phrases": "The graph",
        "Lists": "trees",
        "Pages": "Save as CSV",
        "Redirects": "The crawl met no redirect.",
        "Resources": "/oil.png",
        "Not fetched": "http://[bad/<b>",
    }
    for name, words in views.items():
        expect(go(tab, name)).to_contain_text(words)
        assert tab.get_by_role("region").count() == 1
        assert tab.evaluate("document.documentElement.scrollWidth") <= 340, name
        assert tab.evaluate(HIDDEN_COLUMNS) == 0, name
    go(tab, "Advice").get_by_role("link", name=HOSTILE).last.click()
    expect(under(shown(tab, HOSTILE), "Links out")).to_contain_text(HOSTILE)
    assert tab.evaluate("document.documentElement.scrollWidth") <= 340
    assert tab.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(22, 25, 26)"
    assert (tab.locator("img").count(), tab.problems) == (0, [])


def test_from_the_overview_to_the_last_page_with_a_broken_link(tab):
    tab.locator(".first").get_by_role("link", name="Broken links").click()
    view = shown(tab, "Findings")
    expect(view.get_by_label("Kind")).to_have_value("broken-link")
    view.get_by_role("row").filter(has_text="/missing.html").get_by_text(str(NOTES)).click()
    view = shown(tab, "Broken links")
    expect(view.get_by_role("status")).to_have_text(f"{NOTES} places")
    view.get_by_role("button", name="Page", exact=True).click()
    view.get_by_role("button", name="Last").click()
    view.get_by_role("link", name="Note 59").click()
    expect(under(shown(tab, "Note 59"), "Links out")).to_contain_text("/missing.html")
    tab.go_back()
    expect(shown(tab, "Broken links").locator(".pager")).to_contain_text("51–60")


def test_each_bar_of_the_overview_leads_to_as_many_rows_as_it_counts(tab):
    bars = tab.locator("#view-overview .bars a")
    assert bars.count() > 10
    for href, count in bars.evaluate_all("all => all.map(a => [a.hash, a.lastChild.textContent])"):
        go(tab, "Overview").locator(f'.bars a[href="{href}"]').press("Enter")
        view = tab.get_by_role("region")
        counted = under(view, "Pages") if href.startswith("#section") else view
        expect(counted.get_by_role("status")).to_have_text(re.compile(f"^{count} "))


def test_a_sent_link_keeps_the_filters_and_the_order(tab, browser):
    view = go(tab, "Pages")
    view.get_by_label("Section").select_option(label="Notes")
    view.get_by_role("searchbox").fill("NOTE 5.html")
    view.get_by_role("button", name="Page", exact=True).dblclick()
    other = browser.new_page()
    other.goto(tab.url)
    expect(other.get_by_role("searchbox")).to_have_value("NOTE 5.html")
    expect(other.get_by_role("status")).to_have_text(re.compile("^6 of "))
    expect(other.locator("th[aria-sort=descending]")).to_have_text("Page")
    expect(other.locator("tbody tr").first).to_contain_text("Note 55")


def test_what_is_shown_is_saved_and_a_formula_stays_text(tab):
    view = go(tab, "Pages")
    view.get_by_role("searchbox").fill("hyperlink")
    with tab.expect_download() as saved:
        view.get_by_role("button", name="Save as CSV").click()
    with saved.value.path().open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["Page"], row["Page title"], row["Status"]) for row in csv.DictReader(file)]
    assert rows == [("https://site.test/sum.html", f"'{FORMULA}", "200")]


def test_from_a_search_to_a_page_its_neighbours_and_its_section(tab):
    view = go(tab, "Search")
    view.get_by_role("searchbox").fill("brakes")
    expect(view.get_by_role("link").first).to_have_text("Brakes")
    view.get_by_role("searchbox").fill("RULER twelve")
    expect(view.get_by_role("link")).to_have_text(["Measuring chain wear"])
    expect(view.locator("mark")).to_contain_text(["ruler"])
    view.get_by_role("link").click()
    view = shown(tab, "Measuring chain wear")
    live = view.get_by_role("link", name="Open the live page")
    expect(live).to_have_attribute("href", re.compile("^https://site.test/"))
    expect(under(view, "Links in")).to_contain_text("Caring for the chain")
    expect(under(view, "The most similar pages").get_by_role("row").nth(1)).to_contain_text("chain")
    view.get_by_role("navigation").get_by_role("link", name="Chain and gears").click()
    pages = under(shown(tab, "Chain and gears"), "Pages")
    expect(pages.get_by_role("status")).to_have_text("5 URLs")
    tab.go_back()
    tab.go_back()
    expect(shown(tab, "Search").get_by_role("searchbox")).to_have_value("RULER twelve")


def test_a_long_difference_is_whole_and_marks_its_words(tab):
    view = go(tab, "Changes")
    view.get_by_label("Kind").select_option("edited")
    view.get_by_role("link", name="Checklist").first.click()
    changes = under(shown(tab, "Checklist"), "Changes")
    expect(changes.locator("del")).to_have_text(["tightens"] * len(STEPS))


def test_a_topic_has_all_its_pages_and_a_dot_for_each(tab):
    view = go(tab, "Topics")
    topics = view.get_by_role("group", name="Table of topics").locator("tbody tr")
    sizes = list(map(int, topics.locator(".number").all_text_contents()))
    assert view.locator("circle").count() == sum(sizes) > 10
    topics.get_by_role("link").first.click()
    expect(tab.locator("#view-item").get_by_role("status")).to_have_text(f"{sizes[0]} URLs")
    tab.get_by_role("region").locator(".bars a").first.click()
    expect(tab).to_have_url(re.compile("section="))


def test_a_list_leads_to_its_items(tab):
    go(tab, "Lists").get_by_role("link").first.click()
    expect(tab.get_by_role("group", name="Table of items")).to_contain_text("Beech")


def test_the_treemap_is_to_scale_has_a_measure_and_zooms_by_keyboard(tab):
    view = go(tab, "Treemap")
    view.get_by_label("Colour by").select_option("age")
    expect(view.locator(".legend")).to_have_text("not known")
    view.get_by_label("Colour by").select_option("words")
    tiles = [view.get_by_role("link", name=name) for name in ("gears, 5 pages", "Brakes, 4 pages")]
    five, four = (box["width"] * box["height"] for box in (tile.bounding_box() for tile in tiles))
    assert five / four == pytest.approx(5 / 4, rel=0.02)
    notes, checklist = (view.get_by_role("link", name=name) for name in ("Notes, 61", "Checklist,"))
    heat = "tile => Number(tile.style.getPropertyValue('--heat'))"
    assert notes.evaluate(heat) < tiles[0].evaluate(heat) < checklist.evaluate(heat) == 1
    tiles[0].press("Enter")
    expect(view.get_by_role("link", name="Caring for the chain")).to_be_visible()
    expect(view.get_by_label("Colour by")).to_have_value("words")
    tab.keyboard.press("Escape")
    expect(tiles[1]).to_be_visible()


def test_the_map_unfolds_and_filters(tab):
    view = go(tab, "Site map")
    expect(view.get_by_role("link", name="Note 7")).to_have_count(0)
    view.locator("summary").filter(has_text=f"{NOTES + 1} pages").press("Enter")
    expect(view.get_by_role("link", name="Note 7")).to_be_visible()
    view.get_by_role("searchbox").fill("measuring wear")
    expect(view.get_by_role("link", name="Measuring chain wear")).to_be_visible()
    expect(view.get_by_role("link", name="Note 7")).to_have_count(0)


@pytest.mark.parametrize("text", [HOSTILE, "javascript:alert(1)", "constructor", "%"])
def test_text_that_comes_back_through_the_address_stays_text(tab, text):
    names = ("item", "of", "q", "kind", "section", "sort", "screen", "colour", "shown")
    query = "&".join(f"{name}={quote(text, safe='%')}" for name in names)
    for view in "page section topic list finding pages findings search map treemap".split():
        tab.evaluate("hash => location.hash = hash", f"{view}?{query}")
        expect(tab.locator("#view-overview")).to_be_hidden()
        assert tab.locator("img, a[href^=javascript]").count() == 0
        tab.evaluate("hash => location.hash = hash", text)
        shown(tab, "Overview")


def test_the_overview_prints_without_the_menu(tab):
    tab.emulate_media(media="print")
    expect(tab.get_by_role("navigation", name="Views")).to_be_hidden()
    expect(tab.get_by_role("heading", name="Mend these first")).to_be_visible()


def test_saved_results_give_the_same_report(report):
    work, first = Workspace(report.parents[1]), report.read_text()
    analyses = work.rows("SELECT id, kind FROM analyses")
    work.sitemine("report", "--out", "again")
    assert (work.folder / "again" / "index.html").read_text() == first
    assert work.rows("SELECT id, kind FROM analyses") == analyses


def test_the_index_of_several_sites_leads_to_each_even_if_it_is_one_blank_page(work, visit):
    work.store({"/": ""}, "https://a.test")
    work.store({"/": page("Beta", "/gone.html")}, "https://b.test")
    work.sitemine("report", "--site", "all")
    tab = visit(work.folder / "sitemine-report" / "index.html")
    expect(tab.get_by_role("rowheader")).to_contain_text(["b.test", "a.test"])
    tab.get_by_role("rowheader").get_by_role("link").last.click()
    tab.wait_for_url("**/a.test/index.html")
    for view in ("Treemap", "Topics", "Search", "Site map", "Changes", "Lists", "Advice"):
        go(tab, view)
    assert tab.problems == [(work.folder / "sitemine-report/a.test/index.html").as_uri()]


def saved_rows(tab, view):
    with tab.expect_download() as saved:
        view.get_by_role("button", name="Save as CSV").first.click()
    with saved.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_each_views_figures_are_those_of_sql(tab, report):
    work = Workspace(report.parents[1])
    latest = "snapshot = (SELECT max(id) FROM crawls)"
    for name, source in {
        "Findings": "findings",
        "Changes": f"changes WHERE kind <> 'error' AND {latest}",
        "Pages": "pages",
        "Lists": "lists",
        "Not fetched": "skipped",
        "Topics": "clusters WHERE parent IS NULL",
    }.items():
        [count] = work.column(f"SELECT count(*) FROM {source}")
        expect(go(tab, name).get_by_role("status").first).to_have_text(re.compile(f"^{count} "))
    views = ("competing_pages", "suggested_links", "overlap_pages")
    count = sum(work.column(f"SELECT count(*) FROM {view}")[0] for view in views)
    expect(tab.get_by_role("link", name=f"Advice {count}")).to_be_visible()

    for row in saved_rows(tab, go(tab, "Pages"))[:6]:
        tab.evaluate("hash => location.hash = hash", f"page?item={quote(row['Page'])}")
        view = tab.locator("#view-item")
        expect(view.locator(".actions").first).to_contain_text(row["Page"])
        for title in (title for title in ("Links in", "Findings") if row[title] != "0"):
            expect(under(view, title).get_by_role("status")).to_have_text(
                re.compile(f"^{row[title]} ")
            )
    tab.evaluate("location.hash = 'page?item=/odd.html'")
    nearest = saved_rows(tab, under(shown(tab, HOSTILE), "The most similar pages"))
    similar = work.json("similar", "/odd.html")["pages"][:5]
    assert [row["Page"] for row in nearest] == [page["url"] for page in similar]
    for title, name in {"Similarity": "similarity", "Cosine": "cosine"}.items():
        assert [float(row[title]) for row in nearest] == [round(p[name], 3) for p in similar]


def test_findings_of_one_section_are_its_own_and_a_template_fault_is_one_row(tab):
    view = go(tab, "Findings")
    view.get_by_label("Kind").select_option("missing-description")
    expect(view.locator("tbody tr")).to_have_count(1)
    view.get_by_label("Kind").select_option("broken-link")
    view.get_by_label("Section").select_option(label="Notes")
    rows = saved_rows(tab, view)
    assert len(rows) == NOTES
    assert {(row["Section"], row["Link text"]) for row in rows} == {("Notes", "/missing.html")}
    view.get_by_role("searchbox").fill("notes/59")
    expect(view.get_by_role("status")).to_have_text(re.compile("^1 of "))
    expect(view.locator("tbody tr")).to_contain_text("on /notes/59.html")
    view.get_by_role("link", name="Broken links").click()
    expect(shown(tab, "Broken links").get_by_label("Section")).to_have_value("/notes/")


def test_a_fault_of_most_pages_does_not_colour_the_treemap(tab):
    # No note has a heading or a description, and all link to one missing page.
    name = re.compile(r"^Notes.*Findings: (\d|[1-9]\.\d) of 100")
    expect(go(tab, "Treemap").get_by_role("link", name=name)).to_be_visible()


def test_links_to_a_duplicate_are_shown_with_its_original(tab):
    tab.evaluate("location.hash = 'page?item=/odd.html'")
    expect(under(shown(tab, HOSTILE), "Links to its duplicates").locator("tbody tr")).to_have_count(
        1
    )


def test_back_and_reload_keep_the_folds_the_scroll_and_the_keyboards_place(tab):
    tab.keyboard.press("Tab")
    expect(tab.get_by_role("link", name="Skip to the content")).to_be_focused()
    view = go(tab, "Site map")
    view.locator("summary").filter(has_text=f"{NOTES + 1} pages").press("Enter")
    (last := view.get_by_role("link", name="Note 59")).press("Enter")
    shown(tab, "Note 59")
    for step in (tab.go_back, tab.reload):
        step()
        expect(last).to_be_focused()
        expect(last).to_be_in_viewport()
    tab.problems.clear()


def test_the_past_and_attached_figures_are_shown(tab):
    expect(tab.get_by_role("list", name="Trends").locator("polyline")).to_have_count(3)
    tab.get_by_role("link", name=re.compile(r"^\d+ edited")).click()
    shown(tab, "Changes").get_by_role("link", name="Checklist").first.click()
    view = shown(tab, "Checklist")
    expect(under(view, "History")).to_contain_text("edited")
    expect(view.locator(".facts")).to_contain_text("search.Clicks1200")
    go(tab, "Treemap").get_by_label("Colour by").select_option("search.Clicks")
    expect(tab.get_by_role("link", name=re.compile("Checklist.*1,200"))).to_be_visible()
    go(tab, "Phrases").locator("svg a").first.click()
    expect(shown(tab, "Search").get_by_role("status")).to_contain_text("page")


def test_what_left_the_map_keeps_its_section_and_filters_read_what_is_on_screen(work, serve, visit):
    pages = {f"/sport/{n}": page(f"Match {n}", body=f"<p>It ended {n} all.</p>") for n in range(7)}
    pages |= {"/r%C3%A9sultats": page("Today’s scores", "/old"), "/old": redirect("/sport/gone")}
    server = serve(
        pages
        | {
            "/": page("Home", "/sport/", "/r%C3%A9sultats"),
            "/sport/": page("Sport", *list(pages)[:7]),
        }
    )
    work.sitemine("run", server.url)
    server.routes |= {"/sport/1": Reply(status=404), "/sport/2": Reply(status=500)}
    work.sitemine("run", server.url, "-s", "RETRY_TIMES=0")
    tab = visit(work.folder / "sitemine-report" / "index.html")
    rows = saved_rows(tab, go(tab, "Changes"))
    assert {row["Section"] for row in rows} == {"Sport"}
    assert {row["Page"][-1] for row in rows} == {"1", "2"}
    view = go(tab, "Pages")
    view.get_by_role("searchbox").fill("résultats today's")
    expect(view.locator("tbody tr")).to_have_count(1)
    view.get_by_role("searchbox").fill("")
    view.get_by_label("Section").select_option(label="Outside the map")
    view.get_by_role("link", name="/sport/gone").click()
    expect(under(tab.locator("#view-item"), "Links through a redirect")).to_contain_text("scores")
    tab.evaluate("location.hash = 'section?item=/sport/'")
    shown(tab, "Sport")
