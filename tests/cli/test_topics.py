import csv
import io
from itertools import combinations

import networkx as nx
import pytest
from lxml import etree

import sitemine
from sitemine.snapshot.choice import choose_crawl
from sitemine.snapshot.results import SiteResults
from sitemine.store.database import Database
from tests.analysis.test_clusters import planted
from tests.support.corpus import RAFTING, SITE
from tests.support.server import page


def test_dig_as_json_graphml_and_sql(work):
    work.store(RAFTING)
    graphml = work.sitemine("dig", "--fields", "keywords", "--format", "graphml").stdout
    graph = nx.parse_graphml(graphml)
    assert (len(graph), graph.edges["river", "rafting"]["count"]) == (10, 4)
    assert work.rows("SELECT source, target, count FROM dig_edges LIMIT 1") == [
        ("river", "rafting", 4)
    ]
    assert work.column("SELECT url FROM dig_occurrences WHERE source = 'wild'") == [f"{SITE}/3"]

    own = work.json("dig", "/1", "--fields", "keywords")
    assert own["nodes"] == ["mild", "rafting", "river", "trips"]
    assert "mild river rafting" in own["phrases"]
    assert work.json("dig", "--base", f"{SITE}/1")["pages"] == [f"{SITE}/1", f"{SITE}/3"]


def test_similar_lists_the_nearest_pages_with_their_phrases(work):
    work.store(RAFTING)
    first, second = work.json("similar", f"{SITE}/1", "--fields", "keywords")["pages"]
    assert (first["url"], first["shared_phrases"], second["url"]) == (
        f"{SITE}/3",
        ["river rafting"],
        f"{SITE}/2",
    )
    assert "“vacation plan”" in work.sitemine("similar", "2", "3").stdout
    assert work.rows("SELECT url, other_url FROM similar_pages") == [(f"{SITE}/2", f"{SITE}/3")]


def test_clusters_as_json_csv_and_sql(work, sample_site):
    work.store(sample_site)
    found = work.json("clusters", "--k", "3")
    labels = sorted(cluster["label"] for cluster in found["clusters"])
    assert labels == ["Brakes", "Chain and gears", "Wheels and tyres"]
    rows = list(
        csv.DictReader(io.StringIO(work.sitemine("clusters", "--k", "3", "--format", "csv").stdout))
    )
    query = "SELECT url, label FROM cluster_pages JOIN clusters ON number = cluster WHERE depth = 0"
    assert work.mapping(query) == {row["url"]: row["cluster"] for row in rows}
    assert len(rows) == 14


def test_a_misfiled_post_in_text_json_sql_and_a_saved_result(work):
    posts = planted([8] * 3)
    pages = {"/": page("Home", "/a/", "/b/", "/c/")}
    for name, filed in zip("abc", (posts[:9], posts[9:16], posts[16:]), strict=True):
        own = {
            f"/{name}/{at}": page(f"Post {name}{at}", body=f"<p>{post.blocks[0].text}")
            for at, post in enumerate(filed)
        }
        pages |= own | {f"/{name}/": page(f"Part {name.upper() * 2}", *own)}
    work.store(pages)
    assert "is in Part AA, and would suit Part BB" in work.sitemine("clusters").stdout
    assert work.rows("SELECT url, suggested_url FROM misfiled_pages") == [
        (f"{SITE}/a/8", f"{SITE}/b/")
    ]
    found = sitemine.open(work.db).clusters()
    [topic] = [c for c in found.to_dict()["clusters"] if f"{SITE}/a/8" in c["pages"]]
    assert [(s["title"], s["page_count"]) for s in topic["sections"]] == [
        ("Part BB", 7),
        ("Part AA", 1),
    ]
    with Database(work.db) as database:
        assert SiteResults(database, choose_crawl(database, None)).get("clusters") == found


def test_a_site_with_no_topics_is_told_so(work):
    texts = (post.blocks[0].text for post in planted([60]))
    work.store({f"/{at}": page("", body=f"<p>{text}") for at, text in enumerate(texts)})
    assert work.sitemine("clusters").stdout.startswith("These pages have no real topics")


def test_overlap_shows_stored_duplicates(work):
    work.store(
        {"/": page("Home", body="<p>Tea"), "/copy": page("Home", body="<p>Tea"), "/b": page("B")}
    )
    assert f"Duplicates of {SITE}/\n  100%  {SITE}/copy" in work.sitemine("overlap").stdout
    assert work.rows("SELECT kind, url, other_url FROM overlap_pages") == [
        ("duplicate", f"{SITE}/copy", f"{SITE}/")
    ]


def test_several_sites_as_one_corpus(work):
    work.store({"/": page("Green tea"), "/b": page("Oak trees")})
    work.store({"/": page("Black tea")}, "https://other.test")
    (cluster,) = sitemine.open(work.db, site="all").clusters().clusters
    assert sorted(entry.title for entry in cluster.pages) == ["Black tea", "Green tea"]
    assert work.rows("SELECT site, label FROM clusters") == [(None, "tea")]
    assert sitemine.open(work.db).similar(f"{SITE}/", "https://other.test/").pages[0].cosine > 0
    work.store({"/": page("Coffee")}, "https://other.test")
    assert work.rows("SELECT label FROM clusters") == []


def test_titles_stay_text_in_the_dendrogram(work):
    titles = ["<b>Tea</b> & milk", "Tea </text>", "Oak"]
    work.store({f"/{n}": page(title.replace("<", "&lt;")) for n, title in enumerate(titles)})
    picture = etree.fromstring(sitemine.open(work.db).clusters(method="hierarchical").to_svg())
    assert set(titles) <= {element.text for element in picture.iter("{*}text")}


def test_no_word_hides_another_in_the_picture_of_a_large_graph(work, sample_site, browser):
    work.store(sample_site)
    dig = sitemine.open(work.db).dig(fields="body")
    tab = browser.new_page()
    tab.set_content(dig.to_svg())
    boxes = tab.locator(".word text").evaluate_all("all => all.map(e => e.getBoundingClientRect())")
    assert len(dig.nodes) > 200
    assert 40 < len(boxes) <= 120
    for a, b in combinations(boxes, 2):
        assert (
            a["right"] < b["left"]
            or b["right"] < a["left"]
            or a["bottom"] < b["top"]
            or b["bottom"] < a["top"]
        )


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["clusters", "--method", "threshold", "--threshold", "1.5"], 2, "from 0 to 1"),
        (["clusters", "--k", "9"], 2, "more than the number of pages"),
        (["clusters", "--fields", "description"], 1, "No page has a word"),
        (["dig", "--fields", "footer"], 2, "The fields are keywords"),
        (["similar", f"{SITE}/4"], 1, "Did you mean"),
        (["overlap", "--threshold", "0"], 2, "above 0"),
    ],
)
def test_bad_input_gets_one_line(work, arguments, status, words):
    work.store(RAFTING)
    (line,) = work.sitemine(*arguments, status=status).stderr.splitlines()
    assert words in line
