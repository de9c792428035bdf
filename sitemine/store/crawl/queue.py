"""The frontier table: every URL that a crawl has seen, and what became of it."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, TextClause, func, literal_column, select, text

from sitemine.reasons import DISCARDED, TRANSIENT, TRANSIENT_STATUSES, Reason
from sitemine.store.rows import chunks, insert_rows, upsert
from sitemine.store.schema import fetches, frontier, urls

QUEUED, DONE, SKIPPED = "queued", "done", "skipped"
OPEN_TO_LINKS = frozenset(
    {Reason.NOFOLLOW, Reason.ACTION, Reason.NOT_LISTED, Reason.FILTERED}
    | {Reason.TRAP_ENDLESS, Reason.TRAP_PATH}
)
"""Reasons that lie with the linking page, so that a link from another may cure them."""

# A literal, so that the database can use its index of queued rows.
IS_QUEUED: ColumnElement[bool] = frontier.c.state == literal_column(f"'{QUEUED}'")


class Entry(NamedTuple):
    url: str
    depth: int
    state: str = QUEUED
    reason: str | None = None
    detail: str | None = None


def save(
    connection: Connection, crawl_id: int, entries: Collection[Entry], url_ids: dict[str, int]
) -> None:
    _upsert(connection, [(crawl_id, url_ids[url], *rest) for url, *rest in entries], None)


def offer(
    connection: Connection, crawl_id: int, entries: Collection[Entry], url_ids: dict[str, int]
) -> None:
    """As `save`, for URLs that links give. Another worker may know more of them already."""
    shorter = f"frontier.state = '{QUEUED}' AND excluded.depth < frontier.depth"
    reopened = f"frontier.reason IN {tuple(sorted(map(str, OPEN_TO_LINKS)))}"
    condition = text(f"excluded.state = '{QUEUED}' AND (({shorter}) OR {reopened})")
    _upsert(connection, [(crawl_id, url_ids[url], *rest) for url, *rest in entries], condition)


def _upsert(connection: Connection, rows: list[tuple[Any, ...]], where: TextClause | None) -> None:
    if not rows:
        return
    statement = upsert(connection, frontier)
    changed = {name: statement.excluded[name] for name in Entry._fields[1:]}
    keys = ["crawl_id", "url_id"]
    insert_rows(
        connection,
        statement.on_conflict_do_update(index_elements=keys, set_=changed, where=where),
        rows,
    )


def load(connection: Connection, crawl_id: int) -> Iterator[Entry]:
    columns = (frontier.c[name] for name in Entry._fields[1:])
    query = select(urls.c.url, *columns).join_from(frontier, urls)
    return (Entry(*row) for row in connection.execute(query.where(frontier.c.crawl_id == crawl_id)))


def skipped_urls(connection: Connection, crawl_id: int, reason: str) -> list[str]:
    query = select(urls.c.url).join_from(frontier, urls).order_by(urls.c.url)
    return list(
        connection.scalars(
            query.where(frontier.c.crawl_id == crawl_id, frontier.c.reason == reason)
        )
    )


def shallowest(connection: Connection, crawl_id: int, limit: int) -> list[Entry]:
    query = (
        select(urls.c.url, frontier.c.depth)
        .join_from(frontier, urls)
        .where(frontier.c.crawl_id == crawl_id, IS_QUEUED)
        .order_by(frontier.c.depth, frontier.c.url_id)
    )
    return [Entry(*row) for row in connection.execute(query.limit(limit))]


def next_level(connection: Connection, crawl_id: int) -> list[Entry]:
    """All the queued URLs of the least depth."""
    queued = (frontier.c.crawl_id == crawl_id) & IS_QUEUED
    depth = connection.scalar(select(func.min(frontier.c.depth)).where(queued))
    query = select(urls.c.url, frontier.c.depth).join_from(frontier, urls)
    return [
        Entry(*row) for row in connection.execute(query.where(queued, frontier.c.depth == depth))
    ]


def skip_queued(connection: Connection, crawl_id: int, reason: str, *, from_depth: int = 0) -> int:
    """Returns how many URLs it skipped."""
    return connection.execute(
        frontier.update()
        .where(frontier.c.crawl_id == crawl_id, IS_QUEUED, frontier.c.depth >= from_depth)
        .values(state=SKIPPED, reason=reason)
    ).rowcount


def skip_fetched(
    connection: Connection, crawl_id: int, url_ids: Iterable[int], reason: str
) -> None:
    """Take back responses that turn out not to be their URLs' own."""
    for chunk in chunks(url_ids):
        connection.execute(
            fetches.delete().where(fetches.c.crawl_id == crawl_id, fetches.c.url_id.in_(chunk))
        )
        connection.execute(
            frontier.update()
            .where(frontier.c.crawl_id == crawl_id, frontier.c.url_id.in_(chunk))
            .values(state=SKIPPED, reason=reason)
        )


def requeue_failures(connection: Connection, crawl_id: int) -> None:
    """Queue again what failed for a reason that may have passed."""
    failed = (fetches.c.crawl_id == crawl_id) & fetches.c.status.in_(TRANSIENT_STATUSES)
    again = frontier.c.reason.in_(TRANSIENT) | frontier.c.url_id.in_(
        select(fetches.c.url_id).where(failed)
    )
    connection.execute(
        frontier.update()
        .where(frontier.c.crawl_id == crawl_id, again)
        .values(state=QUEUED, reason=None, detail=None)
    )
    connection.execute(fetches.delete().where(failed))


def count_failures(connection: Connection, crawl_id: int) -> int:
    """How many URLs failed for a reason that may pass."""
    return _count(connection, crawl_id, TRANSIENT, fetches.c.status.in_(TRANSIENT_STATUSES))


def count_fetched(connection: Connection, crawl_id: int) -> int:
    """How many URLs count against the limit on pages."""
    return _count(connection, crawl_id, DISCARDED)


def _count(
    connection: Connection, crawl_id: int, reasons: Collection[str], *which: ColumnElement[bool]
) -> int:
    """The URLs that were skipped for these reasons, and the fetched ones that meet `which`."""
    skipped = (frontier.c.crawl_id == crawl_id, frontier.c.reason.in_(reasons))
    fetched = (fetches.c.crawl_id == crawl_id, *which)
    return sum(
        connection.scalar(select(func.count()).where(*terms)) or 0 for terms in (skipped, fetched)
    )
