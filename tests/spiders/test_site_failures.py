"""A crawl that fails says why in one line, exits non-zero, and loses nothing."""

import signal
import socket
import threading

import pytest

from tests.support.server import Reply, page, redirect


def one_line(done):
    (line,) = done.stderr.splitlines()
    return line


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["-a", "url=not a url"], "is not a web address"),
        (["-a", "max_pages=many"], "max_pages must be a whole number"),
        (["-a", "max_page=2"], "takes max_pages, not max_page"),
        (["-s", "SITEMINE_DBB=x.db"], "Did you mean SITEMINE_DB?"),
        (["-s", "LOG_LEVEL=loud"], "LOG_LEVEL must be"),
        (["-s", "AUTOTHROTTLE_START_DELAY=x"], "must be a number"),
        (["-s", "DEPTH_LIMIT=two"], "DEPTH_LIMIT must be a whole number"),
    ],
)
def test_wrong_usage(work, serve, arguments, words):
    assert words in one_line(work.scrapy(serve().url, *arguments, status=2))
    assert not work.db.exists()


def test_a_dead_host(work):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        done = work.scrapy(f"http://127.0.0.1:{closed.getsockname()[1]}/", status=1)
    assert "the connection was refused" in one_line(done)
    assert work.skipped == {"/": "unreachable"}
    assert work.column("SELECT state FROM crawls") == ["failed"]


@pytest.mark.parametrize(
    ("routes", "words"),
    [
        ({"/robots.txt": Reply("User-agent: *\nDisallow: /")}, "robots.txt forbids it"),
        ({"/robots.txt": Reply(status=503)}, "robots.txt answered 503"),
        ({"/": Reply(status=403)}, "answered 403 Forbidden"),
        ({"/": redirect("/a"), "/a": redirect("/")}, "redirects in a loop"),
        ({"/": Reply("{}", type="application/json")}, "not an HTML page"),
    ],
)
def test_a_site_that_gives_no_page_leaves_the_last_snapshot(work, serve, routes, words):
    server = serve(routes)
    work.store({"/": page("Kept")}, server.url)
    assert words in one_line(work.scrapy(server.url, status=1))
    assert ("/" in server.paths) == ("/robots.txt" not in routes)
    assert work.column("SELECT title FROM pages") == ["Kept"]


def test_an_unusable_database_is_reported_before_any_request(work, serve):
    server = serve({"/": page("Home")})
    work.write("sitemine.db", "My shopping list, which is long enough to have a header.")
    assert "is not a SQLite database" in one_line(work.scrapy(server.url, status=1))
    assert server.paths == []


@pytest.mark.parametrize(
    ("stop", "status"), [(signal.SIGINT, 1), (signal.SIGKILL, -signal.SIGKILL)]
)
def test_a_stopped_crawl_resumes(work, serve, stop, status):
    server = serve({f"/{n}": page(f"Page {n}", f"/{n + 1}") for n in range(40)})
    reached, release = threading.Event(), threading.Event()

    def hold(handler):
        reached.set()
        release.wait(60)
        return page("Page 20", "/21")

    server.routes["/20"] = hold
    with work.start("sitemine", "crawl", f"{server.url}/0", "--delay", "0.02") as process:
        assert reached.wait(60)
        process.send_signal(stop)
        release.set()
        process.communicate()
    assert process.returncode == status
    assert work.column("SELECT state FROM crawls") == ["unfinished"]
    assert "unfinished" in work.sitemine("map").stderr

    assert "Resuming" in work.scrapy(f"{server.url}/0").stderr
    assert work.column("SELECT state FROM crawls") == ["finished"]
    assert work.column("SELECT depth FROM pages") == list(range(41))
    assert server.paths.count("/10") == 1


def test_a_server_that_goes_away_leaves_the_crawl_to_be_finished(work, serve):
    routes = {"/": page("Home", "/a"), "/a": page("A", "/b"), "/b": page("B")}
    server = serve(routes)

    def vanish(handler):
        server.routes, server.fallback = {}, lambda handler: None

    server.routes["/b"] = vanish
    assert "stopped answering" in one_line(work.scrapy(server.url, status=1))
    server.routes, server.fallback = routes, Reply(status=404)
    work.scrapy(server.url)
    assert work.pages == ["/", "/a", "/b"]
    assert work.column("SELECT state FROM crawls") == ["finished"]


def test_an_outage_does_not_replace_a_good_snapshot_and_new_rules_apply_on_resuming(work, serve):
    paths = [f"/{n}" for n in range(8)]
    routes = {
        "/": page("Home", *paths, "/blog"),
        **{path: page(path) for path in (*paths, "/blog")},
    }
    server = serve({"/": routes["/"]})
    work.store({"/": page("Kept")}, server.url)
    server.fallback = lambda handler: Reply(status=503 if handler.path in routes else 404)
    done = work.sitemine("crawl", server.url, "--exclude", "/blog", status=1)
    assert "8 requests failed" in one_line(done)
    assert work.column("SELECT title FROM pages") == ["Kept"]

    server.routes = routes
    work.sitemine("crawl", server.url, "--exclude", "/7$")
    assert work.pages == sorted(routes.keys() - {"/7"})
    assert work.skipped == {"/7": "excluded"}
    assert set(work.column("SELECT status FROM pages")) == {200}
