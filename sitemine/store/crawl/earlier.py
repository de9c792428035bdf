"""What earlier snapshots know of a site, for a recrawl and for `changes`."""

from collections.abc import Collection, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, literal, select

from sitemine.reasons import TRANSIENT, UNREACHED, UNREACHED_STATUSES, Reason
from sitemine.store.crawls import Crawl
from sitemine.store.pages import snapshot
from sitemine.store.pages.blobs import unpack, unpack_blocks
from sitemine.store.pages.snapshot import Fetch
from sitemine.store.rows import insert_new
from sitemine.store.schema import bodies, document_links, documents, fetches, frontier, urls

# A job whose limit is always reached makes nothing but partial snapshots.
_MOST_PARTS = 10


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


def texts_of(connection: Connection, copy: StoredCopy) -> list[str]:
    """The title, and the text of each block."""
    query = select(documents.c.title, bodies.c.blocks).join_from(documents, bodies)
    title, blocks = connection.execute(query.where(documents.c.id == copy.document_id)).one()
    return [title or "", *(block.text for block in unpack_blocks(blocks))]


def links_in(connection: Connection, copy: StoredCopy) -> Sequence[tuple[str, str]]:
    """Each distinct pair of target and relations."""
    return connection.execute(_TARGETS, {"document": copy.document_id}).all()


def body_of(connection: Connection, copy: StoredCopy) -> bytes:
    return unpack(
        connection.scalars(select(bodies.c.html).where(bodies.c.digest == copy.body_digest)).one()
    )


def up_to_whole(snapshots: Sequence[Crawl]) -> list[Crawl]:
    """The first whole snapshot and the partial ones before it, which together know the site."""
    partial = list(takewhile(lambda crawl: not crawl.is_whole, snapshots))
    return [*partial[:_MOST_PARTS], *snapshots[len(partial) :][:1]]


def latest_fetches(connection: Connection, snapshots: Sequence[Crawl]) -> list[Fetch]:
    """Each URL's fetch in the first of `up_to_whole` that asked for it, if it got an answer."""
    fetched: dict[int, Fetch] = {}
    for crawl in reversed(up_to_whole(snapshots)):
        for url_id in skipped_ids(connection, crawl.id, {*TRANSIENT, Reason.ROBOTS}):
            fetched.pop(url_id, None)
        fetched |= {fetch.url_id: fetch for fetch in snapshot.load_fetches(connection, crawl.id)}
    return list(fetched.values())


def last_seen(
    connection: Connection, snapshots: Sequence[Crawl], leading: Collection[Crawl]
) -> Iterator[tuple[Crawl, Fetch]]:
    """Each URL that the `leading` snapshots know of, as the first that reached it saw it."""
    wanted, found = set[int](), set[int]()
    for crawl in snapshots:
        if not wanted and crawl not in leading:
            continue
        fetched = snapshot.load_fetches(connection, crawl.id)
        if crawl in leading:
            wanted |= {v.url_id for v in fetched} | skipped_ids(connection, crawl.id, UNREACHED)
            wanted -= found
        for fetch in fetched:
            if fetch.url_id in wanted and fetch.status not in UNREACHED_STATUSES:
                wanted.remove(fetch.url_id)
                found.add(fetch.url_id)
                yield crawl, fetch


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


def carry_over(
    connection: Connection, earlier: Crawl, crawl: Crawl, reasons: Collection[str]
) -> None:
    """Copy the rows that were skipped for these reasons, which only parsing would find again."""
    columns = frontier.c["url_id", "depth", "state", "reason", "detail"]
    rows = select(literal(crawl.id), *columns).where(
        frontier.c.crawl_id == earlier.id, frontier.c.reason.in_(reasons)
    )
    connection.execute(insert_new(connection, frontier).from_select(list(frontier.c), rows))


def ids_without_headers(connection: Connection, snapshots: Sequence[Crawl]) -> set[int]:
    """The URLs whose response headers are not known to one of `up_to_whole`."""
    crawl_ids = [crawl.id for crawl in up_to_whole(snapshots)]
    unknown = fetches.c.crawl_id.in_(crawl_ids) & fetches.c.headers.is_(None)
    return set(connection.scalars(select(fetches.c.url_id).where(unknown)))
