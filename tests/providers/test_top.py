"""`sitemine top`, `sitemine lists` and `scrapy crawl search`, against loopback servers."""

import json
import socket
import subprocess
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import pytest
from parsel import Selector

import sitemine
from tests.support import cms, needs
from tests.support.lists import LAKES, TREE_PAGE, TREES, article, headed
from tests.support.server import Reply, redirect

QUERY = "top 5 trees for small gardens"


@pytest.fixture
def search(serve):
    """A server that is both a SearXNG instance and the web that it searches."""

    def start(hits, pages):
        server = serve(pages)

        def reply(handler):
            if not handler.path.startswith("/search?"):
                return Reply(status=404)
            rows = [
                {"url": server.url + url if url[0] == "/" else url, "title": title}
                for url, title in hits.items()
            ]
            return Reply(json.dumps({"results": rows}), type="application/json")

        server.fallback = reply
        server.env = {"SITEMINE_SEARCH_URL": server.url}
        return server

    return start


def names(answer):
    return [item["name"] for item in answer["items"]]


def test_dust_then_distance_then_the_first_page_that_answers(work, search):
    hits = {
        "/trees": "The 6 best trees for small gardens",
        "/film.mp4": QUERY,
        "/gone": "Top 5 trees for small garden",
        "/shrubs": "Top 6 shrubs for small gardens",
    }
    server = search(
        hits, {"/trees": TREE_PAGE, "/shrubs": article(hits["/shrubs"], headed(list("ABCDEF")))}
    )
    done = work.sitemine("top", QUERY, "--explain", "--format", "json", env=server.env)
    answer = json.loads(done.stdout)
    assert (names(answer), answer["source"], answer["fallback"]) == (
        TREES[:5],
        f"{server.url}/trees",
        None,
    )
    assert answer["query"]["k"] == 5
    assert [(r["distance"], r["dust"]) for r in answer["results"]][:2] == [(0, True), (1, False)]
    assert "/film.mp4" not in server.paths
    assert "dust-media, so not fetched" in done.stderr
    assert work.rows(
        "SELECT position, dust_reason, verdict FROM search_results ORDER BY distance"
    ) == [
        (2, "dust-media", None),
        (3, None, "not read: the server answered 404 Not Found"),
        (4, None, "has no list that answers the query"),
        (1, None, "answers, with 5 items"),
    ]
    assert work.pages == ["/gone", "/shrubs", "/trees"]
    assert work.column("SELECT name FROM list_items") == sorted(TREES[:5])
    assert work.column("SELECT DISTINCT name FROM item_attributes") == ["description"]


def test_scrapy_crawl_search_follows_a_countdown_over_its_pages(work, search):
    title = "The 6 best trees for small gardens"
    pages = {
        "/trees": article(title, headed(TREES[:2:-1], 6, -1) + '<a href="/trees/2">Next page</a>'),
        "/trees/2": article(title, headed(TREES[2::-1], 3, -1)),
    }
    server = search({"/trees": title}, pages)
    done = work.run(
        "scrapy",
        "crawl",
        "search",
        "-a",
        f"query={QUERY}",
        "-a",
        "provider=searxng",
        env=server.env,
    )
    assert "Found 5 items" in done.stderr
    assert work.rows("SELECT rank, name FROM list_items ORDER BY rank") == list(
        enumerate(TREES[:5], 1)
    )
    assert work.pages == ["/trees", "/trees/2"]


def test_with_no_answer_the_closest_page_is_shown(work, search):
    server = search({"/trees": "Trees"}, {"/trees": TREE_PAGE})
    done = work.sitemine("top", "top 5 tallest towers", env=server.env, status=3)
    assert "No list among 1 result answers" in done.stderr
    assert "We planted many trees" in done.stdout
    assert work.rows("SELECT outcome, fallback FROM queries") == [("no-answer", "/trees")]


def test_no_results_refusal_and_breakage_are_told_apart(work, search):
    server = search({}, {})
    assert "gave no results" in work.sitemine("top", QUERY, env=server.env, status=3).stderr
    server.fallback = Reply(status=403)
    assert (
        "refused the search: JSON is off"
        in work.sitemine("top", QUERY, env=server.env, status=1).stderr
    )
    server.fallback = Reply(status=500)
    assert "is not working" in work.sitemine("top", QUERY, env=server.env, status=1).stderr
    assert work.column("SELECT outcome FROM queries") == ["broken", "no-results", "refused"]
    assert len(server.paths) == 3


def test_a_private_host_that_the_user_did_not_name_is_not_contacted(work, search, serve):
    inside = serve({"/trees": TREE_PAGE})
    unnamed = f"http://localhost:{inside.server_port}/trees"
    server = search({unnamed: "Trees", "/hop": "More trees"}, {"/hop": redirect(unnamed)})
    work.sitemine("top", QUERY, env=server.env, status=3)
    assert "private or loopback" in work.scrapy(f"{server.url}/hop", status=1).stderr
    assert inside.paths == []
    assert set(work.skipped.values()) == {"private-address"}
    assert names(work.json("top", QUERY, "--allow-private", env=server.env)) == TREES[:5]


def test_wikipedia_is_searched_despite_robots_txt_and_its_table_is_cut(work, serve):
    server = serve(
        {
            "/robots.txt": Reply("User-agent: *\nDisallow: /w/"),
            "/wiki/List_of_lakes_of_Norland": LAKES,
        }
    )
    server.fallback = Reply(
        json.dumps({"query": {"search": [{"title": "List of lakes of Norland"}]}})
    )
    done = work.sitemine(
        "top",
        "2 deepest lakes in Norland",
        "--provider",
        "wikipedia",
        env={"SITEMINE_SEARCH_URL": server.url},
    )
    assert "srsearch=lakes+Norland" in server.paths[0]
    assert [line.split()[:2] for line in done.stdout.splitlines()[1:4]] == [
        ["#", "name"],
        ["1", "Mere"],
        ["2", "Tarn"],
    ]


def test_a_key_reaches_only_its_provider(work, serve):
    server = serve({"/trees": TREE_PAGE, "/robots.txt": Reply(status=404)})
    server.fallback = Reply(
        json.dumps(
            {
                "type": "search",
                "web": {"results": [{"url": f"{server.url}/trees", "title": "Trees"}]},
            }
        )
    )
    env = {"BRAVE_API_KEY": "sesame-123", "SITEMINE_BRAVE_URL": server.url}
    done = work.sitemine("top", QUERY, "--provider", "brave", "-s", "LOG_LEVEL=DEBUG", env=env)
    assert [seen.headers["X-Subscription-Token"] for seen in server.seen] == [
        "sesame-123",
        None,
        None,
    ]
    assert "sesame" not in done.stderr + done.stdout
    assert b"sesame" not in work.db.read_bytes()
    assert work.column("SELECT outcome FROM queries") == ["answered"]
    assert work.column("SELECT url FROM search_results") == []
    work.sitemine("top", QUERY, "--provider", "brave", "-s", "SITEMINE_BRAVE_MAY_STORE=1", env=env)
    assert work.column("SELECT url FROM search_results") == ["/trees"]


def test_from_a_file_a_page_or_a_saved_reply(work, serve):
    url = f"{serve({'/trees': TREE_PAGE}).url}/trees"
    work.write("trees.html", TREE_PAGE)
    work.write("reply.json", json.dumps({"results": [{"url": url, "title": "Trees"}]}))
    for source in (
        ["--from", "trees.html"],
        ["--from", url],
        ["--provider", "reply.json", "--allow-private"],
    ):
        assert names(work.json("top", QUERY, *source)) == TREES[:5]


def test_lists_and_offline_search_in_a_stored_site(work):
    title = "6 best trees"
    work.store(
        {
            "/lakes": LAKES,
            "/notes": article("Notes", "<p>We like shrubs such as Broom and Gorse.</p>"),
            "/trees": article(
                title, headed(TREES[:3]) + '<a rel="next" href="/trees?page=2">On</a>'
            ),
            "/trees?page=2": article(title, headed(TREES[3:], 4)),
        }
    )
    (found,) = work.json("lists")["lists"]
    assert (names(found), found["note"]) == (TREES, None)
    assert len(sitemine.open(work.db).lists().lists) == len(work.rows("SELECT * FROM lists")) == 1
    assert {("shrub", "gorse", "pattern"), ("tree", "oak", "list")} <= set(
        work.rows("SELECT * FROM taxonomy")
    )
    assert names(work.json("top", "2 deepest lakes in Norland", "--offline")) == ["Mere", "Tarn"]


def test_an_imported_taxonomy_lets_a_list_answer_a_wider_query(work):
    work.write("trees.html", TREE_PAGE)
    work.sitemine("top", "top 3 plants", "--from", "trees.html", status=3)
    pairs = "My plants\r\n\r\nInstance;Concept\r\n" + "".join(
        f"{name};Plants\r\n" for name in TREES
    )
    assert (
        "6 pairs"
        in work.sitemine("taxonomy", work.write("pairs.csv", pairs.encode("utf-16"))).stderr
    )
    assert names(work.json("top", "top 3 plants", "--from", "trees.html")) == TREES[:3]
    work.store({"/": TREE_PAGE.replace("planted", "grew")})
    assert names(work.json("top", "top 3 plants", "--offline")) == TREES[:3]


def test_a_wrong_taxonomy_is_refused_or_replaced(work):
    page = work.write("trees.html", TREE_PAGE.replace("</p>", "</p>\n"))
    assert "not a list of pairs" in work.sitemine("taxonomy", page, status=1).stderr
    work.sitemine("taxonomy", work.write("first.csv", "tree,spade"))
    work.sitemine("taxonomy", work.write("second.csv", "tree,oak"), "--replace")
    assert work.column("SELECT instance FROM taxonomy") == ["oak"]


def test_wordnet_is_a_taxonomy(work):
    if not Path("/usr/share/wordnet/data.noun").exists():
        needs.missing("needs Debian's wordnet-base")
    work.sitemine("taxonomy", "/usr/share/wordnet")
    assert {"oak", "beech"} <= set(
        work.column("SELECT instance FROM taxonomy WHERE concept = 'tree'")
    )
    assert "mount everest" in work.column("SELECT instance FROM taxonomy WHERE concept = 'peak'")


def test_names_stay_text_in_every_format(work):
    hostile = ["=SUM(1)", "&lt;img src=x&gt; | b", *TREES[2:]]
    work.store(
        {
            "/": article(
                "6 best trees",
                headed([f"A{name}" for name in hostile])
                .replace("A=", "(=")
                .replace("<p>", "<p>Cost: =1+1</p><p>"),
            )
        }
    )
    report = sitemine.open(work.db).lists()
    assert "A<img src=x> | b" in Selector(report.to_html()).css("tbody th::text").getall()
    assert r"| A\<img src=x\> \| b |" in report.to_markdown()
    assert ",'=1+1," in report.to_csv()


def test_a_real_searx(work, serve):
    program = needs.program("searx-run")
    server = serve({"/trees": TREE_PAGE, "/robots.txt": Reply(status=404)})
    hits = [{"url": f"{server.url}/trees", "title": "Six trees", "text": ""}]
    server.fallback = lambda handler: Reply(
        json.dumps({"hits": hits * ("trees" in handler.path)}),
        500 if "broken" in handler.path else 200,
    )
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    settings = (needs.shared_data() / "data/search/searx-1.1/settings.example.yml").read_text()
    for old, new in (
        ("PACKAGE_DATA", "/usr/share/python3-searx"),
        ("18888", port),
        ("18889", server.server_port),
    ):
        settings = settings.replace(old, str(new))
    env = {"SITEMINE_SEARCH_URL": f"http://127.0.0.1:{port}"}
    own = {"SEARX_SETTINGS_PATH": str(work.write("searx.yml", settings))}
    with subprocess.Popen(
        [program], env=own, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as searx:
        try:
            for _ in range(300):
                with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/config"):
                    break
                time.sleep(0.2)
            assert names(work.json("top", QUERY, env=env)) == TREES[:5]
            assert "no results" in work.sitemine("top", "top 5 nothings", env=env, status=3).stderr
            assert (
                "engines failed" in work.sitemine("top", "broken things", env=env, status=1).stderr
            )
        finally:
            searx.kill()


RIVALS = {
    "/a": article(
        "The 4 best cars", headed(["Tesla Model 3", "Fiat Panda", "Škoda Octavia", "Kia Ceed"])
    ),
    "/b": article(
        "Top 4 cars", headed(["Model Y", "Skoda Octavia (2024)", "Model 3", "Fiat Pandas"])
    ),
    "/c": article(
        "The best cars of the year", headed(["Skoda Oktavia", "Kia EV6", "Mini", "Smart"])
    ),
    "/d": article("The 4 best boats", headed(["Punt", "Skiff", "Yawl", "Ketch"])),
}


def test_combine_merges_every_list_that_answers(work, search):
    pages = RIVALS | {"/print": RIVALS["/a"] + "<p>Printed."}
    server = search({path: f"top 3 cars{path}" for path in pages}, pages)
    done = work.sitemine(
        "top", "top 3 cars", "--combine", "--explain", "--format", "json", env=server.env
    )
    answer = json.loads(done.stdout)
    assert [(item["name"], item["attributes"]["pages"]) for item in answer["items"]] == [
        ("Škoda Octavia", "3"),
        ("Tesla Model 3", "2"),
        ("Fiat Panda", "2"),
    ]
    place = server.url.removeprefix("http://")
    assert answer["items"][1]["attributes"]["ranks"] == f"#1 at {place}/a; #3 at {place}/b"
    assert [source["url"][-2:] for source in answer["sources"]] == ["/a", "/b", "/c"]
    assert "repeats the list of" in done.stderr
    for step in ("Title classifier", "Candidate picker", "Ranker", "Content processor"):
        assert done.stderr.count(f"  {step}: ") == 3


@pytest.mark.parametrize("format", ["text", "json", "csv", "markdown", "html"])
def test_every_format_keeps_the_sources_and_the_note(work, format):
    work.store(RIVALS)
    combined = work.sitemine("top", "top 3 cars", "--offline", "--combine", "--format", format)
    assert all(f"https://site.test/{name}" in combined.stdout for name in "abc")
    short = work.sitemine("top", "top 9 boats", "--offline", "--format", format).stdout
    assert "https://site.test/d" in short
    assert "9 were asked for, and the page has 4" in short


def test_a_real_mediawiki_gives_the_addresses_of_its_articles(work):
    table = "{|\n! Lake !! Depth (m)\n|-\n| Pool || 8\n|-\n| Mere || 1,010\n|-\n| Tarn || 200\n|}"
    with cms.running("mediawiki") as wiki:
        settings = ["--conf", wiki.folder / "LocalSettings.php"]
        edit = ["php", "/usr/share/mediawiki/maintenance/edit.php", *settings, "Lakes of Norland"]
        subprocess.run(edit, input=f"The lakes of Norland.\n{table}", text=True, check=True)
        for address in (wiki.url, f"{wiki.url}api.php"):
            query = ["top", "2 deepest lakes in Norland", "--provider", "wikipedia"]
            answer = work.json(*query, env={"SITEMINE_SEARCH_URL": address})
            assert names(answer) == ["Mere", "Tarn"]
            assert answer["source"] == f"{wiki.url}index.php/Lakes_of_Norland"


def test_a_taxonomy_row_with_markup_is_named(work):
    work.write("pairs.csv", "concept,instance\nlake,<b>Mere</b>\nlake,Tarn\n")
    assert "line 2" in work.sitemine("taxonomy", "pairs.csv").stderr
