"""The frontier table: every URL that a crawl has seen, and what became of it."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, func, literal_column, select
from sqlalchemy.dialects.sqlite import insert

from sitemine.store.rows import insert_rows
from sitemine.store.schema import fetches, frontier, urls

QUEUED, DONE, SKIPPED = "queued", "done", "skipped"

# A literal, so that the database can use its index of queued rows.
_IS_QUEUED: ColumnElement[bool] = frontier.c.state == literal_column(f"'{QUEUED}'")


class Entry(NamedTuple):
    url: str
    depth: int
    state: str = QUEUED
    reason: str | None = None
    detail: str | None = None


def save(
    connection: Connection, crawl_id: int, entries: Collection[Entry], url_ids: dict[str, int]
) -> None:
    statement = insert(frontier)
    statement = statement.on_conflict_do_update(
        index_elements=["crawl_id", "url_id"],
        set_={name: statement.excluded[name] for name in Entry._fields[1:]},
    )
    rows = [(crawl_id, url_ids[url], *rest) for url, *rest in entries]
    insert_rows(connection, statement, rows)


def load(connection: Connection, crawl_id: int) -> Iterator[Entry]:
    columns = (frontier.c[name] for name in Entry._fields[1:])
    query = select(urls.c.url, *columns).join_from(frontier, urls)
    return (Entry(*row) for row in connection.execute(query.where(frontier.c.crawl_id == crawl_id)))


def shallowest(connection: Connection, crawl_id: int, limit: int) -> list[Entry]:
    query = (
        select(urls.c.url, frontier.c.depth)
        .join_from(frontier, urls)
        .where(frontier.c.crawl_id == crawl_id, _IS_QUEUED)
        .order_by(frontier.c.depth, frontier.c.url_id)
    )
    return [Entry(*row) for row in connection.execute(query.limit(limit))]


def next_level(connection: Connection, crawl_id: int) -> list[Entry]:
    """All the queued URLs of the least depth."""
    queued = (frontier.c.crawl_id == crawl_id) & _IS_QUEUED
    depth = connection.scalar(select(func.min(frontier.c.depth)).where(queued))
    query = select(urls.c.url, frontier.c.depth).join_from(frontier, urls)
    return [
        Entry(*row) for row in connection.execute(query.where(queued, frontier.c.depth == depth))
    ]


def skip_queued(connection: Connection, crawl_id: int, reason: str, *, from_depth: int = 0) -> None:
    connection.execute(
        frontier.update()
        .where(frontier.c.crawl_id == crawl_id, _IS_QUEUED, frontier.c.depth >= from_depth)
        .values(state=SKIPPED, reason=reason)
    )


def requeue(
    connection: Connection, crawl_id: int, reasons: Collection[str], statuses: Collection[int]
) -> None:
    """Queue again what was skipped for one of these reasons, or answered with such a status."""
    failed = (fetches.c.crawl_id == crawl_id) & fetches.c.status.in_(statuses)
    again = frontier.c.reason.in_(reasons) | frontier.c.url_id.in_(
        select(fetches.c.url_id).where(failed)
    )
    connection.execute(
        frontier.update()
        .where(frontier.c.crawl_id == crawl_id, again)
        .values(state=QUEUED, reason=None, detail=None)
    )
    connection.execute(fetches.delete().where(failed))
