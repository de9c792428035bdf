"""What earlier snapshots know of a site, for a recrawl and for `changes`."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, literal, select

from sitemine.reasons import UNREACHED, UNREACHED_STATUSES
from sitemine.store import snapshot
from sitemine.store.blobs import unpack
from sitemine.store.crawls import Crawl
from sitemine.store.rows import insert_new
from sitemine.store.schema import bodies, document_links, documents, fetches, frontier, urls
from sitemine.store.snapshot import Visit


class StoredCopy(NamedTuple):
    """A page as the last snapshot has it."""

    status: int
    content_type: str | None
    document_id: int
    robots: str
    note: str | None
    etag: str | None
    last_modified: str | None
    link_headers: str | None
    headers: str | None
    size: int | None
    canonical: str | None
    body_digest: bytes
    encoding: str


_COPY = (
    select(*fetches.c[StoredCopy._fields[:-3]], documents.c.canonical)
    .add_columns(bodies.c.digest, bodies.c.encoding)
    .join_from(urls, fetches, fetches.c.url_id == urls.c.id)
    .join(documents, documents.c.id == fetches.c.document_id)
    .join(bodies)
    .where(urls.c.url == bindparam("url"), fetches.c.crawl_id == bindparam("crawl"))
    .where(fetches.c.redirect_id.is_(None))
)
_DISTINCT_LINKS = (
    select(document_links.c.target_id, document_links.c.rel)
    .where(document_links.c.document_id == bindparam("document"))
    .distinct()
    .subquery()
)
_TARGETS = select(urls.c.url, _DISTINCT_LINKS.c.rel).join_from(
    _DISTINCT_LINKS, urls, urls.c.id == _DISTINCT_LINKS.c.target_id
)


def copy_of(connection: Connection, crawl_id: int, url: str) -> StoredCopy | None:
    row = connection.execute(_COPY, {"url": url, "crawl": crawl_id}).first()
    return None if row is None else StoredCopy._make(row)


def links_in(connection: Connection, copy: StoredCopy) -> Sequence[tuple[str, str]]:
    """Each distinct pair of target and relations."""
    return connection.execute(_TARGETS, {"document": copy.document_id}).all()


def body_of(connection: Connection, copy: StoredCopy) -> bytes:
    return unpack(
        connection.scalars(select(bodies.c.html).where(bodies.c.digest == copy.body_digest)).one()
    )


def last_seen(connection: Connection, snapshots: Sequence[Crawl]) -> Iterator[tuple[Crawl, Visit]]:
    """Each URL's visit in the first snapshot; if that did not reach it, in the next that did."""
    wanted: set[int] | None = None
    for crawl in snapshots:
        visits = snapshot.visits(connection, crawl.id)
        if wanted is None:
            wanted = {v.url_id for v in visits} | skipped_ids(connection, crawl.id, UNREACHED)
        for visit in visits:
            if visit.url_id in wanted and visit.status not in UNREACHED_STATUSES:
                wanted.remove(visit.url_id)
                yield crawl, visit
        if not wanted:
            break


def skipped_ids(connection: Connection, crawl_id: int, reasons: Collection[str]) -> set[int]:
    skipped = (frontier.c.crawl_id == crawl_id) & frontier.c.reason.in_(reasons)
    return set(connection.scalars(select(frontier.c.url_id).where(skipped)))


def noted_urls(connection: Connection, crawl_id: int, note: str) -> set[str]:
    query = select(urls.c.url).join_from(fetches, urls, urls.c.id == fetches.c.url_id)
    return set(
        connection.scalars(query.where(fetches.c.crawl_id == crawl_id, fetches.c.note == note))
    )


def unreached_urls(connection: Connection, crawl_id: int) -> set[str]:
    """Those that a crawl saw a link to, and could not fetch."""
    failed = select(fetches.c.url_id).where(
        fetches.c.crawl_id == crawl_id, fetches.c.status.in_(UNREACHED_STATUSES)
    )
    missed = frontier.c.reason.is_not(None) | frontier.c.url_id.in_(failed)
    query = (
        select(urls.c.url).join_from(frontier, urls).where(frontier.c.crawl_id == crawl_id, missed)
    )
    return set(connection.scalars(query))


def carry_over(connection: Connection, earlier: Crawl, crawl: Crawl, reason: str) -> None:
    """Copy the rows that were skipped for this reason, which only parsing would find again."""
    columns = frontier.c["url_id", "depth", "state", "reason", "detail"]
    rows = select(literal(crawl.id), *columns).where(
        frontier.c.crawl_id == earlier.id, frontier.c.reason == reason
    )
    connection.execute(insert_new(connection, frontier).from_select(list(frontier.c), rows))
