"""One and two workers against a slow server, and what a page costs on PostgreSQL.

python -m benchmarks.workers postgresql://USER@127.0.0.1/postgres

It makes a database of its own on that server for each run, and drops it.
"""

import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from uuid import uuid4

import psycopg

from benchmarks import made_up_site
from benchmarks.costs import crawl
from sitemine.store.backends.postgres import lock_key
from sitemine.store.database import Database
from sitemine.urls.identity import host_key
from training import real_sites

PAGES, LATENCY = 4000, 0.2
_SAMPLE = """
SELECT EXISTS (SELECT FROM pg_locks WHERE locktype = 'advisory' AND granted
               AND mode = 'ExclusiveLock' AND (classid::bigint << 32 | objid::bigint) = ANY(%s)),
       EXISTS (SELECT FROM frontier WHERE state = 'queued')
"""
_SAMPLE_SECONDS = 0.02


@contextmanager
def scratch_database(server: str) -> Iterator[str]:
    name = f"sitemine_benchmark_{uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            db = f"{server.rpartition('/')[0]}/{name}"
            Database(db, create=True).close()
            yield db
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def measure(server: str, url: str, workers: int, *, per_host: int, per_worker: int) -> str:
    limits = ("--concurrency", per_host, "-s", f"CONCURRENT_REQUESTS={per_worker}")
    locked = finishing = 0.0
    keys = [lock_key("write"), lock_key(f"host {host_key(url)}")]
    with (
        scratch_database(server) as db,
        psycopg.connect(db, autocommit=True) as watcher,
        ThreadPoolExecutor() as threads,
    ):
        empty = _number(watcher, "SELECT pg_database_size(current_database())")
        start = last = time.monotonic()
        runs = [threads.submit(crawl, url, db, *limits) for _ in range(workers)]
        while wait(runs, timeout=_SAMPLE_SECONDS).not_done:
            is_locked, has_queue = watcher.execute(_SAMPLE, [keys]).fetchall()[0]
            step, last = time.monotonic() - last, time.monotonic()
            locked += step * (is_locked and has_queue)
            finishing += step * (is_locked and not has_queue)
        pages = _number(watcher, "SELECT count(*) FROM pages")
        size = _number(watcher, "SELECT pg_database_size(current_database())") - empty
    cpu = sum(run.result().cpu_seconds for run in runs)
    return (
        f"{pages / (last - start):.0f} pages a second. A page takes {1000 * cpu / pages:.1f} ms of "
        f"the workers' CPU, {1000 * locked / pages:.1f} ms of the write lock, "
        f"{1000 * finishing / pages:.1f} ms to finish, and {size / pages / 1000:.0f} kB."
    )


def _number(connection: psycopg.Connection, query: str) -> int:
    return int(connection.execute(query).fetchall()[0][0])


def main(server: str) -> None:
    with made_up_site.served(PAGES, latency=LATENCY) as url:
        for workers, per_host in ((1, 16), (2, 16), (2, 32)):
            result = measure(server, url, workers, per_host=per_host, per_worker=16)
            print(f"Slow server, {workers} workers, {per_host} for the host: {result}", flush=True)
    with real_sites.served("postgresql") as url:
        print(f"A real manual, 1 worker: {measure(server, url, 1, per_host=16, per_worker=16)}")


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else sys.exit(__doc__))
