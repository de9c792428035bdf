"""Follow a page through a site's snapshots, and across its moves."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Annotated

from sitemine.errors import SitemineError
from sitemine.features.history.forms import History, Version
from sitemine.registry.commands import Help
from sitemine.snapshot.choice import choose_crawls
from sitemine.store import Connection, crawls
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.history import (
    ChangeRow,
    changes_of_page,
    moves_of_site,
    page_rows,
    start_times,
)
from sitemine.urls import identity


def history(
    database: Database,
    url: Annotated[str, Help("A page that the site has or had, or its path.", metavar="URL")],
    *,
    site: str | None,
) -> History:
    """Show a page's life: its status, title, edits, values and moves."""
    crawl = choose_crawls(database, site, url)[0]
    with database.read(crawl) as connection:
        for address in _meant(crawl, url):
            if versions := tuple(_versions(connection, crawl, address)):
                return History(url=address, versions=versions)
    raise SitemineError(f"No snapshot of {crawl.site} has had {url}. Give its URL or its path.")


def _meant(crawl: Crawl, typed: str) -> Iterator[str]:
    """A path may start from the host or from the site's folder, and may lack its last slash."""
    for path in (typed.strip(), f"./{typed.strip().lstrip('/')}"):
        if url := identity.resolve(crawl.site, path):
            yield from (url, url.removesuffix("/") if url.endswith("/") else f"{url}/")


def past_of(connection: Connection, crawl: Crawl) -> dict[int, str]:
    """When each snapshot up to this one began. A private and a public one share no past."""
    stored = crawls.of_site(connection, crawl.site)
    others = {other.id for other in stored if other.is_private != crawl.is_private}
    times = start_times(connection, crawl.site).items()
    return {number: time for number, time in times if number <= crawl.id and number not in others}


def _versions(connection: Connection, crawl: Crawl, url: str) -> Iterator[Version]:
    times = past_of(connection, crawl)
    snapshots = list(times)
    address_in = _addresses(url, moves_of_site(connection, crawl.site))
    urls = set(map(address_in, snapshots))
    rows = {(row.snapshot, row.url): row for row in page_rows(connection, crawl.site, urls)}
    changes: defaultdict[tuple[int, str], list[ChangeRow]] = defaultdict(list)
    for address in sorted(urls):
        for snapshot, change in changes_of_page(connection, crawl.site, address):
            # A new error of a page that worked is a signal too.
            if change.kind != "error":
                changes[snapshot, address].append(change)
    last = None
    for snapshot in snapshots:
        key = snapshot, address_in(snapshot)
        row = rows.get(key)
        if changes[key] or (row and (row.status, row.title) != last):
            status, title = (row.status, row.title) if row else (None, None)
            fetched_at = row.fetched_at if row else times[snapshot]
            yield Version(snapshot, fetched_at, key[1], status, title, changes[key])
        last = (row.status, row.title) if row else last


def _addresses(url: str, moves: Sequence[tuple[int, str, str]]) -> Callable[[int], str]:
    """Gives the page's address in each snapshot, whichever of them `url` is."""
    first, arrived = url, math.inf
    for snapshot, old, new in reversed(moves):
        if new == first and snapshot < arrived:
            first, arrived = old, snapshot
    steps = [(0, first)]
    for snapshot, old, new in moves:
        if old == steps[-1][1] and snapshot > steps[-1][0]:
            steps.append((snapshot, new))
    return lambda snapshot: next(own for since, own in reversed(steps) if since <= snapshot)
