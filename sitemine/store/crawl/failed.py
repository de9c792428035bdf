"""Record a crawl that could not start."""

from collections.abc import Mapping

from sqlalchemy import Connection

from sitemine.store import crawls
from sitemine.store.crawl import queue
from sitemine.store.rows import number_urls


def record(
    connection: Connection,
    site: str,
    seeds: Mapping[str, tuple[str, str]],
    error: str,
    *,
    is_private: bool,
) -> None:
    """`seeds` gives the reason and the detail for each URL that was tried."""
    crawl = crawls.begin(connection, site, crawls.Source.CRAWL, {}, is_private=is_private)
    entries = [queue.Entry(url, 0, queue.SKIPPED, *why) for url, why in seeds.items()]
    queue.save(connection, crawl.id, entries, number_urls(connection, list(seeds)))
    crawls.end(connection, crawl, crawls.State.FAILED, error)
