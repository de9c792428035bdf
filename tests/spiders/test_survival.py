"""Whatever stops a crawl, the same command ends with the rows of an unbroken one."""

import random
import resource
import threading

import pytest

from tests.support.kills import crawl_and_kill, tangled_site
from tests.support.server import Reply, Server, page
from tests.support.workspace import Workspace


@pytest.fixture(scope="module")
def site():
    server = Server(tangled_site(500))
    yield server
    server.stop()


@pytest.fixture(scope="module")
def unbroken(site, tmp_path_factory):
    work = Workspace(tmp_path_factory.mktemp("unbroken"))
    work.sitemine("crawl", site.url)
    assert len(work.pages) > 600
    return work.snapshot()


@pytest.mark.parametrize("seed", range(2))
def test_kills_at_random_moments(work, site, unbroken, seed):
    chance = random.Random(seed)
    command = [
        ("sitemine", "crawl", site.url),
        ("scrapy", "crawl", "site", "-a", f"url={site.url}"),
    ][seed]
    kills = sum(crawl_and_kill(work, site, command, chance, longest) for longest in (0.3, 1, 2, 3))
    assert kills >= 2
    work.run(*command)
    assert work.snapshot() == unbroken
    assert work.column("PRAGMA integrity_check") == ["ok"]


def test_a_full_disk(work, site, unbroken):
    def fill_at_600_kb():
        resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))

    done = work.sitemine(
        "crawl", site.url, status=1, preexec_fn=fill_at_600_kb, env={"PYTHONDONTWRITEBYTECODE": "1"}
    )
    assert "free space" in done.stderr
    assert work.column("SELECT state FROM crawls") == ["unfinished"]
    work.sitemine("crawl", site.url)
    assert work.snapshot() == unbroken


def test_a_server_that_is_away_for_a_moment_leaves_no_holes(work, serve):
    paths = [f"/{n}" for n in range(6)]
    server = serve({"/": page("Home", *paths)})

    def flaky(handler):
        if handler.path not in paths:
            return Reply(status=404)
        return None if server.paths.count(handler.path) <= 3 else page(handler.path)

    server.fallback = flaky
    work.sitemine("crawl", server.url)
    assert work.pages == ["/", *paths]


def test_a_dead_server_is_not_asked_for_its_whole_queue(work, serve):
    server = serve()

    def last_words(handler):
        server.routes, server.fallback = {}, lambda handler: None
        return page("Home", *(f"/{n}" for n in range(2000)))

    server.routes["/"] = last_words
    assert "stopped answering" in work.sitemine("crawl", server.url, status=1).stderr
    assert len(server.seen) < 300


def test_during_a_crawl_readers_read_and_a_second_crawl_is_refused(work, serve):
    server = serve({"/": page("Home", "/slow"), "/slow": page("Old")})
    work.sitemine("crawl", server.url)
    reached, release = threading.Event(), threading.Event()
    server.routes["/slow"] = lambda handler: (reached.set(), release.wait(60), page("New"))[2]
    with work.start("sitemine", "crawl", server.url) as first:
        try:
            assert reached.wait(60)
            assert "already crawling" in work.scrapy(server.url, status=1).stderr
            done = work.sitemine("map")
            assert "Old" in done.stdout
            assert "latest crawl" in done.stderr
            work.sitemine("crawl", serve({"/": page("Another site")}).url)
        finally:
            release.set()
        first.communicate()
    assert first.returncode == 0
    assert work.column("SELECT title FROM pages") == ["Another site", "Home", "New"]
