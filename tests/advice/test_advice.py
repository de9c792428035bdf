"""Competing pages, links to add and gaps, on the sample blog."""

import csv
import io
from urllib.parse import urlsplit

import pytest

import sitemine
from tests.support.nights import framed

OLD, NEW = "/2024/pruning-apple-trees/", "/2025/how-to-prune-apple-trees/"
HEAP = "/2024/starting-a-compost-heap/"
FIRST_YEAR = "/2025/your-first-year-on-a-plot/"
PROSE = (
    "<p>Prune an apple tree in winter, once the leaves are down and you can see its branches. "
    "Start with the dead wood, and then remove branches that cross. Take a fifth at most.</p>"
)
OTHERS = {
    f"/{name}": framed(name.title(), f"<p>{f'All about {name}, which we like. ' * 8}</p>")
    for name in ("bees", "hens", "ponds", "sheds", "paths", "seeds")
}


def path(url):
    return urlsplit(url).path.removesuffix("index.html")


def test_attached_clicks_choose_the_page_to_keep(blog):
    groups = [set(map(path, group["pages"])) for group in blog.json("competing")["groups"]]
    assert groups == [{HEAP, "/2025/starting-a-compost-heap-again/"}, {OLD, NEW}]
    blog.sitemine("attach", blog.write("old.csv", f"Page,Clicks\n{OLD},9\n{NEW},2"), "--name", "s")
    blog.sitemine("sql", "SELECT * FROM competing_pages")
    assert path(blog.rows("SELECT keep FROM competing_pages ORDER BY position")[0][0]) == OLD
    blog.sitemine("attach", "Pages.csv", "--name", "s")
    group = sitemine.open(blog.db).competing().to_dict()["groups"][0]
    assert (path(group["keep"]), group["subject"]) == (NEW, "How to prune apple trees")
    assert [page["figure"] for page in group["evidence"]] == [1240, 95]


@pytest.mark.parametrize(
    ("one", "other", "competes"),
    [
        (("/pruning", "Pruning apple trees"), ("/how-to", "How to prune apple trees"), True),
        (("/a", "Pruning apple trees, part 1"), ("/b", "Pruning apple trees, part 2"), False),
        (("/a", "Pruning apple trees in 2024"), ("/b", "Pruning apple trees in 2025"), False),
        (("/en-gb/prune", "Pruning apple trees"), ("/en-us/prune", "Pruning apple trees"), False),
        (("/prune/", "Pruning apple trees"), ("/prune/how", "How to prune apple trees"), False),
        (("/red", "Apple tree pruning saw, red"), ("/blue", "Apple tree pruning saw, blue"), False),
    ],
)
def test_pages_that_are_alike_by_design_do_not_compete(work, one, other, competes):
    endings = ("<p>Then rest.</p>", "<p>Then have some tea.</p>")
    pages = zip((one, other), endings, strict=True)
    work.store(OTHERS | {url: framed(title, PROSE + end) for (url, title), end in pages})
    assert len(sitemine.open(work.db).competing().groups) == competes


def test_a_mention_of_another_page_is_suggested_with_its_anchor(blog):
    links = blog.json("suggest-links")["links"]
    found = {(path(k["source"]), path(k["target"]), k["anchor"]) for k in links}
    assert (FIRST_YEAR, "/2024/chitting-seed-potatoes/", "chitting seed potatoes") in found
    assert all(link["anchor"] in link["passage"] for link in links)
    assert blog.rows("SELECT count(*) FROM suggested_links") == [(len(links),)]

    inward = sitemine.open(blog.db).suggest_links("chitting-seed-potatoes/").links
    assert FIRST_YEAR in [path(link.source) for link in inward]
    assert all("chitting" in link.source + link.target for link in inward)


@pytest.mark.parametrize(
    ("head", "menu", "words", "suggested"),
    [
        ("", "", "grafting fruit trees", True),
        ('<meta name="robots" content="noindex">', "", "grafting fruit trees", False),
        ('<link rel="canonical" href="/bees">', "", "grafting fruit trees", False),
        ("", '<li><a href="/grafting">More</a>', "grafting fruit trees", False),
        ("", "", '<a href="https://else.test/">grafting fruit trees</a>', False),
    ],
)
def test_no_link_is_suggested_that_is_there_or_leads_nowhere(work, head, menu, words, suggested):
    pages = OTHERS | {
        "/grafting": framed("Grafting fruit trees", PROSE.replace("Prune", "Graft"), head),
        "/orchard": framed("Orchard", f"<p>For a new apple, read about {words} first.</p>"),
    }
    work.store({url: html.replace("<ul>", f"<ul>{menu}") for url, html in pages.items()})
    links = sitemine.open(work.db).suggest_links("/orchard").links
    assert ("/grafting" in [path(link.target) for link in links]) == suggested


def test_gaps_are_the_rivals_subjects_that_we_lack(blog, advice_sites):
    blog.sitemine("import", advice_sites / "theirs", "--base-url", "https://rival.test/")
    gaps = blog.json("gaps", "--site", "8000", "--against", "rival")["gaps"]
    assert sorted(map(path, gaps[0]["theirs"])) == [
        "/2025/taking-honey-from-the-hive/",
        "/2025/when-bees-swarm/",
        "/2025/your-first-hive-of-bees/",
    ]
    assert [path(gap["theirs"][0]) for gap in gaps[1:]] == ["/2025/keeping-hens/"]
    assert blog.rows("SELECT count(*) FROM gap_pages WHERE side = 'theirs'") == [(4,)]
    table = sitemine.open(blog.db, site="8000").gaps(against="rival").to_csv()
    assert {row["side"] for row in csv.DictReader(io.StringIO(table))} == {"ours", "theirs"}


def test_each_says_when_it_has_no_advice_or_cannot_compare(work):
    for site in ("https://a.test", "https://b.test"):
        work.store(OTHERS, site)
    assert work.sitemine("competing", "--site", "a.").stdout == "No pages compete.\n"
    assert work.sitemine("suggest-links", "--site", "a.").stdout == "No links to add.\n"
    gaps = ("gaps", "--site", "a.", "--against")
    assert work.sitemine(*gaps, "b.").stdout.startswith("No gaps")
    assert "both name" in work.sitemine(*gaps, "a.", status=2).stderr
    assert "with --against" in work.sitemine(*gaps, "c.", status=2).stderr
