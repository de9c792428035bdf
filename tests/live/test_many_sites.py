import resource
import socket
import threading
from contextlib import ExitStack

from benchmarks.small_sites import small_sites
from tests.support.daemons import until
from tests.support.server import Reply, page, redirect


def few_files(limit):
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (limit, limit))}


def test_300_sites_finish_with_256_open_files(work):
    with small_sites(300, pages=2) as urls:
        work.write("urls.txt", "\n".join(urls))
        result = work.sitemine("crawl", "--urls", "urls.txt", **few_files(256))
    assert result.stderr == "Crawled 300 sites: 600 pages.\n"
    assert work.rows("SELECT state, count(*) FROM crawls GROUP BY 1") == [("finished", 300)]
    work.sitemine("prune", "--keep", 1, **few_files(256))


def test_dead_and_slow_sites_do_not_hold_up_the_rest(work, serve):
    release = threading.Event()

    def stall(handler):
        release.wait(120)
        return page(handler.path)

    slow_pages = [f"/{n}" for n in range(9)]
    slow = [
        serve({"/": page("Home", *slow_pages), **dict.fromkeys(slow_pages, stall)})
        for _ in range(9)
    ]
    slow += [serve({"/": stall}) for _ in range(3)]
    with small_sites(70, pages=3) as urls, ExitStack() as held:
        dead = [held.enter_context(socket.socket()) for _ in range(12)]
        for closed in dead:
            closed.bind(("127.0.0.1", 0))
        first = [*(site.url for site in slow), *(f"127.0.0.1:{s.getsockname()[1]}" for s in dead)]
        work.write("urls.txt", "\n".join([*first, *urls]))
        work.store({"/": page("So that the tables exist")})
        with work.start("sitemine", "crawl", "--urls", "urls.txt") as process:
            finished = "SELECT count(*) FROM crawls WHERE state = 'finished' AND source = 'crawl'"
            try:
                until(lambda: work.column(finished) == [70], seconds=50)
            finally:
                release.set()
            lines = process.communicate()[1].splitlines()
    assert process.returncode == 1
    assert lines[0].startswith("Crawled 82 sites")
    assert len(lines) == 12
    assert "And 2 more" in lines[-1]


def test_seeds_that_lead_to_one_site_make_one_snapshot(work, serve):
    site = serve({"/": page("Home", "/a/"), "/a/": page("A")})
    aliases = [serve({"/": redirect(site.url + path)}) for path in ("/", "/a/")]
    work.sitemine("crawl", *(alias.url for alias in aliases), site.url)
    assert work.rows("SELECT site, state FROM crawls") == [("/", "finished")]


HOG = """
import os
from scrapy import signals

class Hog:
    @classmethod
    def from_crawler(cls, crawler):
        crawler.signals.connect(cls.take_all, signals.request_reached_downloader)
        return cls()

    @staticmethod
    def take_all(request):
        try:
            while request.url.endswith("/b"):
                os.dup(0)
        except OSError:
            pass
"""


def test_a_local_shortage_is_never_stored_as_a_sites_failure(work, serve):
    site = serve({"/": page("Home", "/a"), "/a": page("A", "/b"), "/b": page("B")})
    closing = {"Connection": "close"}
    site.routes = {path: Reply(html, headers=closing) for path, html in site.routes.items()}
    work.write("hog.py", HOG)
    options = ("-s", 'EXTENSIONS={"hog.Hog": 0}')
    result = work.scrapy(site.url, *options, env={"PYTHONPATH": "."}, status=1, **few_files(256))
    assert "ulimit" in result.stderr
    assert work.skipped == {"/b": "not-yet-fetched"}
    work.scrapy(site.url)
    assert work.pages == ["/", "/a", "/b"]


def test_run_reports_on_every_site_that_is_up(work, serve):
    sites = [serve({"/": page(f"Site {n}")}) for n in range(2)] + [serve()]
    work.write("urls.txt", "\n".join(site.url for site in sites))
    work.sitemine("run", "--urls", "urls.txt", "--site", "all", "--out", "out", status=1)
    assert len(list((work.folder / "out").glob("*/index.html"))) == 2
