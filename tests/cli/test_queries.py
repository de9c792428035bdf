import json
import re
import signal
from urllib.request import ProxyHandler, build_opener

import pandas
import pytest

import sitemine
from sitemine.store.public import example_queries
from tests.support.lists import TREE_PAGE
from tests.support.server import Server, page, redirect
from tests.support.workspace import ROOT, Workspace


@pytest.fixture(scope="module")
def site(tmp_path_factory, sample_site):
    odd = page(
        "C++ and R&D",
        "/gone",
        "/old",
        "/copy",
        "/trees",
        "https://other.test/",
        body="<p>=1+1 緑茶は日本のお茶です。 AND -x*",
        head='<meta name="keywords" content="tea">',
    )
    home = sample_site["/index.html"] + '<a href="/odd">Odd</a>'
    server = Server(
        sample_site
        | {
            "/index.html": home,
            "/odd": odd,
            "/copy": odd,
            "/old": redirect("/odd"),
            "/trees": TREE_PAGE,
        }
    )
    work = Workspace(tmp_path_factory.mktemp("queries"))
    work.sitemine("crawl", f"{server.url}/index.html")
    server.stop()
    return work


def test_search_groups_by_section_and_puts_the_leader_first(site):
    found = site.json("search", "brake")
    assert found["results"][0]["title"] == found["sections"][0]["title"] == "Brakes"
    assert "brake" in found["results"][1]["snippet"].lower()
    assert site.json("search", "zeppelin", status=3)["results"] == []


@pytest.mark.parametrize(
    "words", ["AND", '"and', "-x*", "C++", "R&D", "日本", "*", '"c++ and" NEAR(', "title:and"]
)
def test_no_words_are_syntax(site, words):
    titles = [row["title"] for row in sitemine.open(site.db).search(words, limit=50)]
    assert ("C++ and R&D" in titles) == (words != "title:and")


def test_words_of_a_mixed_query_keep_their_forms(work):
    work.store({"/": "<title>Trip</title><p>東京の喫茶店 are cafés.</p>", "/b": "<p>東京</p>"})
    found = work.json("search", "東京", "cafe")["results"]
    assert [row["title"] for row in found] == ["Trip", "B"]


def test_a_file_name_that_promises_another_format_is_refused(site):
    assert "no ods form" in site.sitemine("export", "-o", "pages.ods", status=2).stderr
    assert not (site.folder / "pages.ods").exists()


def test_sql_prints_three_formats(site):
    query = "SELECT -1 AS n, '=1' AS n, x'ff' AS b, NULL AS z"
    assert site.json("sql", query) == [{"n": -1, "n_2": "=1", "b": "ff", "z": None}]
    assert site.sitemine("sql", query, "--format", "csv").stdout == "n,n_2,b,z\n-1,'=1,ff,\n"
    assert site.sitemine("sql", query).stdout.split() == ["n", "n_2", "b", "z", "-1", "=1", "ff"]
    assert re.search(r"\npages +url, site, status", site.sitemine("sql").stdout)


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM crawls",
        "DROP VIEW pages",
        "ATTACH 'x.db' AS x",
        "VACUUM INTO 'x.db'",
        "PRAGMA user_version = 9",
        "SELECT 1; DELETE FROM urls",
        "SELEC 1",
    ],
)
def test_sql_cannot_write(site, query):
    assert site.sitemine("sql", query, status=2).stderr.startswith("Error: ")
    assert not (site.folder / "x.db").exists()
    assert site.column("SELECT state FROM crawls") == ["finished"]


@pytest.mark.parametrize("name", example_queries())
def test_each_example_query_finds_rows(site, name):
    assert sitemine.open(site.db).sql(example_queries()[name]["sql"].replace(":word", "'chain'"))


def test_the_queries_in_the_manual_are_among_those():
    shown = re.findall(r"(?s)```sql\n(.*?);\n```", (ROOT / "docs/queries.md").read_text("utf-8"))
    assert set() < set(shown) <= {query["sql"].strip() for query in example_queries().values()}


def test_rows_go_into_pandas_and_results_display_in_a_notebook(site):
    mine = sitemine.open(site.db)
    assert set(pandas.DataFrame(mine.pages()).status) == {200, 301, 404}
    assert pandas.DataFrame(mine.audit()).query("kind == 'broken-link'").shape[0] >= 1
    assert "C++ and R&amp;D" in mine.site_map()._repr_html_()
    assert "Beech" in mine.lists()._repr_html_()
    assert "<td>Beech</td>" in sitemine.extract_list(TREE_PAGE)._repr_html_()


def test_datasette_has_a_search_box_links_and_canned_queries(site):
    with site.start("sitemine", "serve", "--port", 0, env={"PYTHONWARNINGS": ""}) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", process.stderr.readline())[0]

            def get(path):
                with build_opener(ProxyHandler({})).open(f"{url}/sitemine{path}") as reply:
                    return reply.read().decode()

            assert 'name="_search"' in get("/pages")
            found = json.loads(get("/pages.json?_search=ruler+twelve&_shape=array"))
            assert [row["title"] for row in found] == ["Measuring chain wear | Spoke and Spanner"]
            assert re.search(r'href="/sitemine/urls/\d+">http', get("/fetches"))
            for name in example_queries():
                assert json.loads(get(f"/{name}.json?word=chain"))["rows"]
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[1]


def test_search_names_sections_without_building_a_map(work):
    def story(title, head="", trail=""):
        return page(f"{title} | Mill", body=f"{trail}<p>The quince is in {title}.</p>", head=head)

    crumbs = '<nav aria-label="breadcrumb"><a href="/">Home</a> <a href="/shop">Shop</a></nav>'
    work.store(
        {
            "/": page("Mill", "/guide/", "/shop", "/manual", "/loose"),
            "/guide/": page("Guide | Mill", "/guide/trees/pruning"),
            "/guide/trees/pruning": story("Pruning"),
            "/shop": page("Shop | Mill"),
            "/jam": story("Jam", trail=crumbs),
            "/manual": page("Manual | Mill"),
            "/grafts": story("Grafts", head='<link rel="up" href="/manual">'),
            "/old-notes/a": story("Note A"),
            "/old-notes/b": page("Note B | Mill"),
            "/loose": story("Loose"),
        }
    )
    assert {hit["title"]: hit["section"] for hit in work.json("search", "quince")["results"]} == {
        "Pruning": "Guide",
        "Jam": "Shop",
        "Grafts": "Manual",
        "Note A": "Old notes",
        "Loose": "Mill",
    }
    assert work.rows("SELECT kind FROM analyses") == []
