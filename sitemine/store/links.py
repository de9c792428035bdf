"""A snapshot's links, looked up by their targets."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from sqlalchemy import Connection, select

from sitemine.page.decoding import decode_as
from sitemine.store.blobs import unpack
from sitemine.store.rows import chunks, insert_rows
from sitemine.store.schema import (
    bodies,
    document_links,
    documents,
    fetches,
    frontier,
    link_checks,
    urls,
)


class Inlink(NamedTuple):
    source_id: int
    target_id: int
    fragment: str
    anchor: str


class Unfetched(NamedTuple):
    url: str
    reason: str
    detail: str | None


def links_to(connection: Connection, crawl_id: int, target_ids: Iterable[int]) -> Iterator[Inlink]:
    query = (
        select(fetches.c.url_id, *document_links.c["target_id", "fragment", "anchor"])
        .join_from(document_links, fetches, fetches.c.document_id == document_links.c.document_id)
        .where(fetches.c.crawl_id + 0 == crawl_id)  # So that SQLite starts from the targets.
    )
    for chunk in chunks(target_ids):
        yield from map(
            Inlink._make, connection.execute(query.where(document_links.c.target_id.in_(chunk)))
        )


def fragments(connection: Connection, crawl_id: int) -> dict[int, set[str]]:
    """The fragments that links name, by their target."""
    query = (
        select(*document_links.c["target_id", "fragment"])
        .join_from(fetches, document_links, fetches.c.document_id == document_links.c.document_id)
        .where(fetches.c.crawl_id == crawl_id, document_links.c.fragment != "")
    )
    found: dict[int, set[str]] = {}
    for target_id, fragment in connection.execute(query.distinct()):
        found.setdefault(target_id, set()).add(fragment)
    return found


def html_of(connection: Connection, document_id: int) -> str:
    query = (
        select(bodies.c.html, bodies.c.encoding)
        .join(documents)
        .where(documents.c.id == document_id)
    )
    blob, encoding = connection.execute(query).one()
    return decode_as(unpack(blob), encoding)


def unfetched(
    connection: Connection, crawl_id: int, reasons: Collection[str]
) -> dict[int, Unfetched]:
    query = select(urls.c.id, urls.c.url, frontier.c.reason, frontier.c.detail).join_from(
        frontier, urls
    )
    rows = connection.execute(
        query.where(frontier.c.crawl_id == crawl_id, frontier.c.reason.in_(reasons))
    )
    return {url_id: Unfetched(*rest) for url_id, *rest in rows}


def save_checks(connection: Connection, crawl_id: int, problems: Mapping[int, str | None]) -> None:
    connection.execute(link_checks.delete().where(link_checks.c.crawl_id == crawl_id))
    insert_rows(connection, link_checks, [(crawl_id, *pair) for pair in problems.items()])


def checks(connection: Connection, crawl_id: int) -> dict[int, str | None]:
    query = select(link_checks.c.url_id, link_checks.c.problem).where(
        link_checks.c.crawl_id == crawl_id
    )
    return dict(connection.execute(query).all())
