"""Several processes share one crawl."""

import time
from contextlib import ExitStack

import pytest

from sitemine.store.database import Database
from tests.support.daemons import until
from tests.support.kills import tangled_site
from tests.support.server import Gate, Reply, page
from tests.support.workspace import Workspace


@pytest.fixture
def start(postgres_work):
    with ExitStack() as stack:

        def start_workers(url, count, *options):
            arguments = (
                "crawl",
                "site",
                "-a",
                f"url={url}",
                "-s",
                "SITEMINE_LEASE_SECONDS=3",
                *options,
            )
            workers = [
                postgres_work.start("scrapy", *arguments, "-s", f"USER_AGENT=w{n}")
                for n in range(count)
            ]
            for worker in workers:
                stack.enter_context(worker)
                stack.callback(worker.kill)
            return workers

        yield start_workers


def succeed(workers):
    for worker in workers:
        errors = worker.communicate(timeout=120)[1]
        assert (worker.returncode, "Traceback" in errors) == (0, False), errors


@pytest.mark.parametrize("options", [[], ["-a", "max_pages=150"]], ids=["whole", "limited"])
def test_three_workers_of_which_one_is_killed_end_as_one_unbroken_crawl(
    postgres_work, serve, start, options
):
    routes = tangled_site(400)
    server = serve(routes)
    alone = Workspace(postgres_work.folder)
    alone.scrapy(server.url, *options)

    server.routes = {}
    gate = Gate(server, routes, workers=3, seconds=0.05)
    workers = start(server.url, 3, *options)
    while not (busy := [name for name, paths in list(gate.by_worker.items()) if len(paths) > 15]):
        assert all(worker.poll() is None for worker in workers)
        time.sleep(0.01)
    workers.pop(int(busy[0][1:])).kill()
    succeed(workers)
    assert postgres_work.snapshot() == alone.snapshot()
    assert postgres_work.column("SELECT state FROM crawls") == ["finished"]
    assert sum(map(len, gate.by_worker.values())) < len(alone.pages) + 60


def flat_site(size):
    return {"/": page("Home", *(f"/{n}" for n in range(size)))} | {
        f"/{n}": page(f"P{n}") for n in range(size)
    }


def test_the_most_open_requests_holds_across_workers(serve, start):
    server = serve()
    gate = Gate(server, flat_site(150), workers=2, seconds=0.05)
    succeed(start(server.url, 2, "-s", "CONCURRENT_REQUESTS_PER_DOMAIN=3"))
    assert gate.most_open == 3
    assert min(map(len, gate.by_worker.values())) > 10


def test_the_delay_holds_across_workers(serve, start):
    server = serve()
    gate = Gate(
        server, flat_site(70) | {"/robots.txt": Reply("User-agent: *\nCrawl-delay: 0.1")}, 2, 0
    )
    succeed(start(server.url, 2))
    times = [seen.at for seen in server.seen if seen.path[1:].isdecimal()]
    assert min(map(len, gate.by_worker.values())) > 10
    assert times[-1] - times[0] > 0.095 * 69


def test_a_worker_with_other_limits_is_refused_only_while_others_work(postgres_work, serve, start):
    server = serve(flat_site(30))
    (first,) = start(server.url, 1, "-s", "DOWNLOAD_DELAY=1")
    until(lambda: len(server.seen) > 2)
    refused = postgres_work.scrapy(server.url, "-a", "max_pages=5", status=1)
    assert '{"max_pages": null}' in refused.stderr
    assert '"max_pages":null' in postgres_work.column("SELECT options FROM crawls")[0]
    first.terminate()
    first.wait()
    assert "Resuming" in postgres_work.scrapy(server.url, "-a", "max_pages=25").stderr
    assert len(postgres_work.pages) == 25


@pytest.mark.parametrize("is_recrawl", [False, True])
def test_workers_outlast_a_restart_of_the_database(
    postgres_work, new_postgres, serve, start, is_recrawl
):
    server = serve(flat_site(80))
    if is_recrawl:
        postgres_work.scrapy(server.url)
        server.seen.clear()
    workers = start(server.url, 2, "-s", "DOWNLOAD_DELAY=0.04", "-s", "SITEMINE_LEASE_SECONDS=600")
    until(lambda: len({request.headers["User-Agent"] for request in server.seen}) == 2)
    until(lambda: len(server.seen) > 15)
    with new_postgres.stopped():
        for worker in workers:
            assert any("went away" in line for line in worker.stderr)
    succeed(workers)
    assert (len(postgres_work.pages), postgres_work.skipped) == (81, {})
    assert postgres_work.column("SELECT state FROM crawls") == ["finished"] * (1 + is_recrawl)


def test_a_worker_that_waits_for_the_database_can_be_stopped(
    postgres_work, new_postgres, serve, start
):
    server = serve(flat_site(40))
    (worker,) = start(server.url, 1, "-s", "DOWNLOAD_DELAY=0.1")
    until(lambda: len(server.seen) > 5)
    with new_postgres.stopped():
        assert any("went away" in line for line in worker.stderr)
        worker.terminate()
        errors = worker.communicate(timeout=60)[1]
    assert (worker.returncode, "Traceback" in errors) == (1, False), errors
    postgres_work.scrapy(server.url)
    assert (len(postgres_work.pages), postgres_work.skipped) == (41, {})


def test_a_site_that_is_being_finished_holds_up_only_its_own_host(postgres_work, serve):
    server = serve(flat_site(3))
    with Database(postgres_work.db, create=True) as database:
        with database.rework("https://large.example/"):
            postgres_work.scrapy(server.url)
            assert len(postgres_work.pages) == 4
        with database.rework(f"{server.url}/"):
            worker = postgres_work.start("scrapy", "crawl", "site", "-a", f"url={server.url}")
            until(lambda: postgres_work.rows("SELECT 1 FROM pg_locks WHERE NOT granted"))
        succeed([worker])
