"""Seeds, scope, limits and politeness, through real crawls."""

import os
import pty
import re
from itertools import pairwise

from tests.support.server import Reply, page, redirect
from tests.support.workspace import ROOT, Workspace


def tree():
    routes = {"/": page("Home", "/c", "/b", "/a")}
    for name in "abc":
        routes[f"/{name}"] = page(name, f"/{name}1")
        routes[f"/{name}1"] = page(f"{name}1")
    return routes


def gaps(server):
    return [later.at - earlier.at for earlier, later in pairwise(server.seen[1:])]


def test_scrapy_crawl_and_sitemine_crawl_are_one_crawl(work, serve):
    server = serve(tree())
    query = "SELECT url, status, title, text, depth FROM pages ORDER BY url"
    work.scrapy(server.url)
    through_scrapy = work.rows(query)
    work.db.unlink()
    work.sitemine("crawl", server.url.removeprefix("http://"))
    assert work.rows(query) == through_scrapy
    assert len(through_scrapy) == 7


def test_the_checkout_needs_no_settings_variable(work, serve):
    env = {"SITEMINE_DB": f"sqlite:///{work.db}"}
    Workspace(ROOT).scrapy(serve(tree()).url, env=env)
    assert len(work.pages) == 7


def test_max_pages_takes_the_same_shallow_pages_every_time(work, serve):
    work.scrapy(serve(tree()).url, "-a", "max_pages=3")
    assert work.pages == ["/", "/a", "/b"]
    assert work.skipped == dict.fromkeys(["/c", "/a1", "/b1"], "max-pages")


def test_the_depth_limit_counts_clicks_and_not_redirects(work, serve):
    server = serve(tree() | {"/a": redirect("/c1")})
    work.scrapy(server.url, "-s", "DEPTH_LIMIT=1")
    assert work.pages == ["/", "/a", "/b", "/c", "/c1"]
    assert work.skipped == {"/b1": "depth-limit"}


def test_include_and_exclude(work, serve):
    work.sitemine(
        "crawl", serve(tree()).url, "--include", "/a", "--include", "/b", "--exclude", "/b1$"
    )
    assert work.pages == ["/", "/a", "/a1", "/b"]


def test_a_nofollow_link_does_not_bar_a_page_that_another_link_gives(work, serve):
    links = '<a rel="nofollow" href="/b">b</a><a rel="ugc nofollow" href="/c">c</a>'
    work.scrapy(serve(tree() | {"/": page("Home", "/a", body=links), "/a": page("a", "/b")}).url)
    assert work.pages == ["/", "/a", "/b", "/b1"]
    assert work.skipped == {"/c": "nofollow"}


def test_the_seeds_final_address_sets_the_scope_and_its_robots_apply(work, serve):
    final = serve(
        {
            "/robots.txt": Reply("User-agent: *\nDisallow: /docs/secret"),
            "/docs": redirect("/docs/"),
            "/docs/": page("Docs", "a", "secret", "/shop"),
            "/docs/a": page("A"),
        }
    )
    work.scrapy(serve({"/": redirect(f"{final.url}/docs")}).url)
    assert work.pages == ["/", "/docs", "/docs/", "/docs/a"]
    assert work.skipped == {"/docs/secret": "robots", "/shop": "out-of-scope"}
    assert work.column("SELECT site FROM crawls") == ["/docs/"]


def test_a_file_of_seeds_fills_one_database_with_several_sites(work, serve):
    many = serve({f"/{n}": page(f"Page {n}") for n in range(30)})
    other = serve(tree())
    lines = ["Address;Note", *(f"{many.url}/{n};x" for n in range(31))]
    work.scrapy(other.url, "-a", f"urls={work.write('seeds.csv', chr(10).join(lines))}")
    assert work.column("SELECT count(*) FROM pages GROUP BY site") == [7, 31]
    assert "Choose one with --site" in work.sitemine("map", status=2).stderr
    assert work.json("map", "--site", other.url)["root"]["page_count"] == 7


def test_a_second_crawl_is_a_new_snapshot_that_shares_unchanged_pages(work, serve):
    server = serve(tree())
    work.sitemine("crawl", server.url)
    server.routes["/a"] = page("Edited")
    work.sitemine("crawl", server.url)
    assert work.column("SELECT state FROM crawls") == ["finished", "finished"]
    assert "Edited" in work.column("SELECT title FROM pages")
    assert work.pages == ["/", "/a", "/a1", "/b", "/b1", "/c", "/c1"]
    assert work.column("SELECT count(*) FROM bodies") == [8]


# The waits below are lower bounds that the crawler must keep, so a slow machine cannot fail them.


def test_crawl_delay_is_obeyed_even_with_throttling_off(work, serve):
    server = serve(tree() | {"/robots.txt": Reply("User-agent: *\nCrawl-delay: 0.3")})
    work.sitemine("crawl", server.url, "--delay", "0", "--max-pages", "5")
    assert sum(gaps(server)) > 3 * 0.3


def test_the_delay_option_applies_to_loopback_too(work, serve):
    server = serve(tree())
    work.sitemine("crawl", server.url, "--delay", "0.3", "--max-pages", "5")
    assert sum(gaps(server)) > 3 * 0.3


def test_autothrottle_spares_loopback_unless_asked(work, serve):
    server = serve(tree())
    log = ["-L", "INFO", "-s", "AUTOTHROTTLE_DEBUG=1", "-a", "max_pages=2"]
    assert "delay:" not in work.scrapy(server.url, *log).stderr
    assert "delay:" in work.scrapy(server.url, *log, "-s", "AUTOTHROTTLE_ENABLED=1").stderr


def shown_on_terminal(work, url, until):
    ours, theirs = pty.openpty()
    with work.start("sitemine", "crawl", url, stderr=theirs, env={"TERM": "xterm"}):
        os.close(theirs)
        shown = b""
        while until not in shown:
            shown += os.read(ours, 4096)
    os.close(ours)
    return shown


def test_a_terminal_gets_a_progress_bar(work, serve):
    shown = shown_on_terminal(work, serve(tree()).url, b"7 pages")
    assert b"URLs found so far" in shown
    assert b"Finishing" not in shown


def test_the_last_step_of_a_large_crawl_shows_how_far_it_has_come(work, serve):
    routes = {f"/{number}": page(f"Page {number}") for number in range(499)}
    shown = shown_on_terminal(work, serve(routes | {"/": page("Home", *routes)}).url, b"500 pages")
    assert re.search(rb"Finishing: finding main texts[^\r]*249 of 500", shown)


def test_a_page_that_the_users_pipeline_drops_has_a_reason(work, serve):
    work.write(
        "mine.py",
        "from scrapy.exceptions import DropItem\n"
        "class NoB:\n"
        "    def process_item(self, item):\n"
        "        if item.title == 'b': raise DropItem('unwanted')\n"
        "        return item\n",
    )
    work.write(
        "my_settings.py", "from sitemine.settings import *\nITEM_PIPELINES['mine.NoB'] = 300"
    )
    env = {"PYTHONPATH": str(work.folder), "SCRAPY_SETTINGS_MODULE": "my_settings"}
    work.scrapy(serve(tree()).url, env=env)
    assert work.rows("SELECT url, reason, detail FROM skipped") == [("/b", "dropped", "unwanted")]


def test_a_seed_loses_its_tracking_parameters_and_the_scope_can_be_widened(work, serve):
    server = serve(tree() | {"/home/": page("Start", "/a")})
    assert "SITEMINE_SCOPE=/" in work.scrapy(f"{server.url}/home/?utm_source=news").stderr
    work.db.unlink()
    work.scrapy(f"{server.url}/home/?utm_source=news", "-s", "SITEMINE_SCOPE=/")
    assert work.pages == ["/a", "/a1", "/home/"]
