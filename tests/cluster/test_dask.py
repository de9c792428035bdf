"""A real scheduler with two workers gives what one machine gives."""

import json
import random
import re
import shutil
from contextlib import ExitStack, contextmanager

import pytest

from tests.support.daemons import daemon, free_port, is_listening, until
from tests.support.lists import TREE_PAGE
from tests.support.report import unpacked
from tests.support.server import page
from tests.support.workspace import Workspace

TOPICS = {
    "en": "kettle teapot leaves brewing steeping cups Assam oolong caddy strainer",
    "de": "Fahrrad Kette Bremsen Speichen Sattel Reifen Lenker Felgen Pedale Nabe",
    "fr": "jardin rosiers taille semis compost arrosage racines graines serre haies",
}
COUNT_TASKS = """
import sys, distributed
with distributed.Client(sys.argv[1]) as client:
    print(*client.run(lambda dask_worker: dask_worker.state.executed_count).values())
"""
BYTES_KEPT = """
import sys, tracemalloc
from sitemine.runtime.dask_cluster import connected
from sitemine_analysis.shards import one_by_one
with connected(sys.argv[1]):
    tracemalloc.start()
    assert sum(one_by_one(len, ((bytes(200_000),) for _ in range(50)))) == 10_000_000
    print(tracemalloc.get_traced_memory()[0])
"""


def site_of(size):
    """Topics in several languages, copies, a list, is-a pairs and dead fragments."""
    chance = random.Random(size)
    pages = {"/": page("Home", *(f"/{lang}/" for lang in TOPICS), "/trees"), "/trees": TREE_PAGE}
    for lang, topic in TOPICS.items():
        paths = [f"/{lang}/{n}" for n in range(size // len(TOPICS))]
        pages[f"/{lang}/"] = page(topic.split()[0], *paths)
        for n, path in enumerate(paths):
            words = topic.split() + [f"{word}{'x' * (n // 20)}" for word in topic.split()]
            text = " ".join(random.Random(n // 2 if n < 10 else n).choices(words, k=60))
            body = (
                f'<p id="a">This is {text} {n}.</p><p>We stock tools such as {words[n % 20]}.</p>'
            )
            link = f"{chance.choice(paths)}#{chance.choice('ab')}"
            title = " ".join(chance.sample(words, 2))
            pages[path] = page(title, link, body=body).replace("<html>", f'<html lang="{lang}">')
    return pages


@contextmanager
def dask_cluster(work, workers, env=None):
    port = free_port()
    address, here = f"tcp://127.0.0.1:{port}", ("--host", "127.0.0.1", "--no-dashboard")
    quiet = ("--dashboard-address", "127.0.0.1:0")
    with ExitStack() as stack:
        process = stack.enter_context(
            daemon(work, "dask", "scheduler", "--port", port, *here, *quiet)
        )
        until(lambda: is_listening(port))
        for _ in range(workers):
            options = ("--nthreads", 1, "--no-nanny", *here, *quiet)
            stack.enter_context(daemon(work, "dask", "worker", address, *options, env=env))
        until(lambda: len(tasks_done(work, address)) == workers)
        yield address, process


def tasks_done(work, address):
    done = work.run("python", "-c", COUNT_TASKS, address, env={"PYTHONWARNINGS": "ignore"})
    return list(map(int, done.stdout.split()))


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    work = Workspace(tmp_path_factory.mktemp("dask"))
    work.store(site_of(450), "https://large.test")
    work.store(site_of(120), "https://small.test")
    return work


@pytest.fixture(scope="module")
def scheduler(stored):
    with dask_cluster(stored, 2) as (address, _):
        yield address


def timeless(path):
    return re.sub(r"\d{4}-\d\d-\d\d(?:T[\d:]+Z)?", "", unpacked(path))


def test_shards_are_not_kept_once_they_are_sent(scheduler, work):
    done = work.run("python", "-c", BYTES_KEPT, scheduler, env={"PYTHONWARNINGS": "ignore"})
    assert int(done.stdout) < 3_000_000


def test_shards_give_the_same_results(stored, scheduler, work):
    shutil.copy(stored.db, work.db)
    first = tasks_done(work, scheduler)
    for command in ("map", "clusters", "overlap", "lists"):
        before = sum(tasks_done(work, scheduler))
        spread = work.json(command, "--site", "large", "--scheduler", scheduler)
        assert sum(tasks_done(work, scheduler)) >= before + 3
        assert spread == work.json(command, "--site", "large")
        assert "large.test" in json.dumps(spread)
    assert all(now > then for now, then in zip(tasks_done(work, scheduler), first, strict=True))


def test_sites_give_the_same_reports_and_rows(stored, scheduler, postgres_work):
    alone = Workspace(postgres_work.folder)
    shutil.copy(stored.db, alone.db)
    for site in ("large", "small"):
        alone.sitemine("export", "--site", site, "--to", postgres_work.db)
    alone.sitemine("report", "--site", "all", "--out", "alone")
    before = sum(tasks_done(alone, scheduler))
    postgres_work.sitemine("report", "--site", "all", "--out", "spread", "--scheduler", scheduler)
    assert sum(tasks_done(alone, scheduler)) > before + 20
    for name in ("large.test", "small.test"):
        first, second = (alone.folder / out / name / "index.html" for out in ("alone", "spread"))
        assert timeless(first) == timeless(second)
    for view in ("sections", "cluster_pages", "overlap_pages", "findings", "taxonomy"):
        first, second = (set(work.rows(f"SELECT * FROM {view}")) for work in (alone, postgres_work))
        assert first == second != set()


def test_a_worker_of_another_version_is_refused(stored, work):
    work.write("old/sitemine/__init__.py", "")
    work.write("old/sitemine/version.py", "__version__ = '0.0.1'")
    with dask_cluster(work, 1, {"PYTHONPATH": str(work.folder / "old")}) as (address, _):
        done = stored.sitemine("overlap", "--site", "all", "--scheduler", address, status=1)
    assert "has sitemine 0.0.1" in done.stderr


def test_a_scheduler_that_dies_is_one_line(stored, work):
    with (
        dask_cluster(work, 0) as (address, process),
        stored.start("sitemine", "overlap", "--site", "all", "--scheduler", address) as waiting,
    ):
        assert waiting.stderr.readline().startswith("Waiting up to")
        process.kill()
        (message,) = waiting.stderr.readlines()
    assert (waiting.returncode, "went away" in message) == (1, True)


@pytest.mark.parametrize(
    ("scheme", "status", "words"), [("tcp", 1, "No Dask scheduler"), ("http", 2, "is like tcp://")]
)
def test_the_address_of_a_web_server_is_refused(stored, serve, scheme, status, words):
    address = serve().url.replace("http", scheme)
    done = stored.sitemine("overlap", "--site", "all", "--scheduler", address, status=status)
    (message,) = done.stderr.splitlines()
    assert words in message
