"""A part of a site never stands in for the whole."""

import json

import pytest

from tests.support.server import page

PATHS = ["/a/", "/a/1", "/a/2", "/b/", "/b/1", "/b/2"]
ONE_PAGE_SPIDER = """
import scrapy

class One(scrapy.Spider):
    name = "one"
    custom_settings = {"ADDONS": {"sitemine.addon.Addon": 0}}

    async def start(self):
        yield scrapy.Request(self.url)

    def parse(self, response):
        pass
"""


def site():
    def text(path):
        return f"<p>{' '.join(f'word{n}{path}' for n in range(20))}</p>"

    links = {"/": ["/a/", "/b/"], "/a/": ["/a/1", "/a/2"], "/b/": ["/b/1", "/b/2"]}
    return {
        path: page(f"At {path}", *links.get(path, ()), body=text(path)) for path in ["/", *PATHS]
    }


def import_one_page(work, url):
    work.write("one.jsonl", json.dumps({"url": f"{url}/extra", "title": "Extra", "text": "More."}))
    work.sitemine("import", "one.jsonl")


def run_add_on(work, url):
    outside = {"SCRAPY_SETTINGS_MODULE": None}
    work.run(
        "scrapy",
        "runspider",
        work.write("one.py", ONE_PAGE_SPIDER),
        "-a",
        f"url={url}/",
        env=outside,
    )


PARTS = {
    "list": lambda work, url: work.sitemine("crawl", "--list", f"{url}/a/1"),
    "max-pages": lambda work, url: work.sitemine("crawl", url, "--max-pages", 2),
    "depth-limit": lambda work, url: work.sitemine("crawl", url, "--depth-limit", 1),
    "include": lambda work, url: work.sitemine("crawl", url, "--include", "/a/"),
    "exclude": lambda work, url: work.sitemine("crawl", url, "--exclude", "/b/"),
    "folders": lambda work, url: work.sitemine("crawl", f"{url}/a/", f"{url}/b/"),
    "import": import_one_page,
    "add-on": run_add_on,
}


def extents(work):
    return [bool(is_whole) for (is_whole,) in work.rows("SELECT is_whole FROM crawls ORDER BY id")]


@pytest.fixture
def server(work, serve):
    server = serve(site())
    work.sitemine("crawl", server.url)
    return server


@pytest.mark.parametrize("part", PARTS)
def test_after_a_part_the_whole_is_still_kept_published_and_compared_with(work, server, part):
    PARTS[part](work, server.url)
    assert extents(work) == [True, False]
    assert work.sitemine("sql", "SELECT 1").stderr.count("is partial") == 1
    assert "Kept 1 older" in work.sitemine("prune", "--keep", 1).stderr
    assert work.sitemine("map", "--format", "xml").stdout.count("<loc>") == 7

    server.routes["/b/"] += '<a href="/b/3">New</a>'
    server.routes["/b/3"] = page("New")
    work.sitemine("crawl", server.url)
    found = work.json("changes")
    assert (found["added"], found["removed"]) == ([f"{server.url}/b/3"], [])


def test_an_outage_is_judged_against_the_last_whole_snapshot(work, server):
    PARTS["max-pages"](work, server.url)
    server.routes = {"/": server.routes["/"]}
    assert "of 7 pages" in work.sitemine("crawl", server.url, status=1).stderr


def test_a_limit_that_is_never_met_and_an_exclusion_that_stays_leave_it_whole(work, server):
    work.sitemine("crawl", server.url, "--max-pages", 100, "--depth-limit", 9)
    for _ in range(2):
        work.sitemine("crawl", server.url, "--exclude", "/b/2")
    assert extents(work) == [True, True, False, True]


@pytest.mark.parametrize("first", [["--max-pages", 2], ["--exclude", "/b/"]])
def test_what_a_first_trial_never_saw_is_not_added(work, serve, first):
    server = serve(site())
    work.sitemine("crawl", server.url, *first)
    server.routes["/"] += '<a href="/new">New</a>'
    server.routes["/new"] = page("New")
    work.sitemine("crawl", server.url)
    assert work.json("changes")["added"] == [f"{server.url}/new"]


def test_a_part_is_compared_with_the_latest_copy_of_each_page(work, server):
    def changed_in_list(*paths):
        work.sitemine("crawl", "--list", *(server.url + path for path in ("/", *paths)))
        found = work.json("changes")
        return [url.removeprefix(server.url) for url in found["edited"] + found["added"]]

    for path in ("/a/1", "/b/1"):
        server.routes[path] = server.routes[path].replace("word1", "edit")
    assert changed_in_list("/a/1") == ["/a/1"]
    assert changed_in_list("/b/2") == []
    assert changed_in_list("/a/1", "/b/1") == ["/b/1"]


def test_redirect_rules_come_from_the_whole_snapshot(work, server, serve):
    new = serve({p.replace("/1", "/one"): h.replace('/1"', '/one"') for p, h in site().items()})
    work.sitemine("crawl", new.url)
    work.sitemine("crawl", "--list", f"{server.url}/", f"{new.url}/")
    found = work.json("redirects", "--from", server.url, "--to", new.url, "--same-host")
    assert [rule["to"] for rule in found["redirects"]] == [f"{new.url}/a/one", f"{new.url}/b/one"]


def test_a_site_that_has_shrunk_is_imported_with_accept(work):
    for path, html in site().items():
        work.write(f"site{path}{'index' * path.endswith('/')}.html", html)
    work.sitemine("import", "site")
    for file in work.folder.glob("site/*/*.html"):
        file.unlink()
    assert "--accept" in work.sitemine("import", "site").stderr
    assert work.json("changes")["removed"] == []
    work.sitemine("import", "site", "--accept")
    assert len(work.json("changes")["removed"]) == 6


def test_keep_prunes_only_the_sites_that_were_crawled(work, server, serve):
    work.sitemine("crawl", server.url)
    other = serve(site())
    work.sitemine("crawl", other.url)
    work.sitemine("run", other.url, "--site", "all", "--keep", 1)
    assert work.column("SELECT id FROM crawls") == [1, 2, 4]


def test_the_report_says_that_it_is_partial(work, server):
    work.sitemine("run", server.url, "--max-pages", 3)
    assert "snapshot is partial" in (work.folder / "sitemine-report/index.html").read_text()
