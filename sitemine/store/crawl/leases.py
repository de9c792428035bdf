"""How the workers of one crawl share its queue and its hosts. Only PostgreSQL has workers.

Times are the server's, so the workers' clocks need not agree.
"""

from typing import Any

from sqlalchemy import Connection, Float, Integer, Select, cast, exists, extract, func, select

from sitemine.store.crawl.queue import IS_QUEUED, Entry, count_fetched
from sitemine.store.rows import upsert
from sitemine.store.schema import frontier, hosts, leases, urls

_NOW = cast(extract("epoch", func.clock_timestamp()), Float)
_SAME_URL = (leases.c.crawl_id == frontier.c.crawl_id) & (leases.c.url_id == frontier.c.url_id)


def join(connection: Connection, crawl_id: int) -> bool:
    """Count as one of the crawl's workers until the connection ends. False if there are others."""
    key = (func.hashtext("sitemine workers"), cast(crawl_id, Integer))
    is_alone = connection.scalar(select(func.pg_try_advisory_xact_lock(*key)))
    connection.execute(select(func.pg_advisory_lock_shared(*key)))
    return bool(is_alone)


def take(
    connection: Connection,
    crawl_id: int,
    worker: str,
    *,
    most: int,
    seconds: float,
    max_pages: int | None,
    depth_limit: int | None,
) -> list[Entry]:
    """Lease queued URLs that nobody holds. Under a limit, in the order of a single crawl."""
    of_crawl = leases.c.crawl_id == crawl_id
    is_over = (leases.c.ends_at < _NOW) | ~exists().where(_SAME_URL, IS_QUEUED)
    connection.execute(leases.delete().where(of_crawl, is_over))

    free = (
        _queued(crawl_id, depth_limit)
        .add_columns(urls.c.url)
        .join(urls)
        .where(~exists().where(_SAME_URL))
    )
    if max_pages is not None:
        held = connection.scalar(select(func.count()).where(of_crawl)) or 0
        most = min(most, max_pages - count_fetched(connection, crawl_id) - held)
    if max_pages is None and depth_limit is None:
        free = free.order_by(frontier.c.depth, frontier.c.url_id)
    else:
        level = connection.scalar(
            select(func.min(frontier.c.depth)).where(frontier.c.crawl_id == crawl_id, IS_QUEUED)
        )
        trimmed = func.rtrim(urls.c.url, "/")
        slashes = func.length(trimmed) - func.length(func.replace(trimmed, "/", ""))
        free = free.where(frontier.c.depth == level).order_by(
            slashes, func.length(urls.c.url), urls.c.url
        )
    rows = connection.execute(free.limit(max(0, most))).all()
    if rows:
        lease = {"crawl_id": crawl_id, "worker": worker, "ends_at": _NOW + seconds}
        connection.execute(leases.insert().values([lease | {"url_id": row.url_id} for row in rows]))
    return [Entry(row.url, row.depth) for row in rows]


def renew(connection: Connection, worker: str, seconds: float) -> None:
    connection.execute(
        leases.update().where(leases.c.worker == worker).values(ends_at=_NOW + seconds)
    )


def release(connection: Connection, worker: str) -> None:
    connection.execute(leases.delete().where(leases.c.worker == worker))


def has_work(
    connection: Connection, crawl_id: int, *, max_pages: int | None, depth_limit: int | None
) -> bool:
    """Whether any URL is still to be fetched, by anyone."""
    is_full = max_pages is not None and count_fetched(connection, crawl_id) >= max_pages
    return (
        not is_full
        and connection.execute(_queued(crawl_id, depth_limit).limit(1)).first() is not None
    )


def wait_for_turn(connection: Connection, host: str, delay: float) -> float:
    """0 if a request to the host may start now, and then the next must wait `delay`."""
    statement = upsert(connection, hosts).values(host=host, free_at=_NOW + delay)
    taken = statement.on_conflict_do_update(
        index_elements=["host"], set_={"free_at": _NOW + delay}, where=hosts.c.free_at <= _NOW
    )
    if connection.execute(taken.returning(hosts.c.host)).first():
        return 0
    return max(
        0.001,
        float(connection.scalar(select(hosts.c.free_at - _NOW).where(hosts.c.host == host)) or 0),
    )


def close_host(connection: Connection, host: str, seconds: float) -> None:
    until = func.greatest(hosts.c.free_at, _NOW + seconds)
    connection.execute(hosts.update().where(hosts.c.host == host).values(free_at=until))


def take_slot(connection: Connection, host: str, slot: int) -> bool:
    """A host has one slot for each request that may be open. Those of a dead worker are freed."""
    return bool(connection.scalar(select(func.pg_try_advisory_lock(func.hashtext(host), slot))))


def release_slot(connection: Connection, host: str, slot: int) -> None:
    connection.execute(select(func.pg_advisory_unlock(func.hashtext(host), slot)))


def _queued(crawl_id: int, depth_limit: int | None) -> Select[Any, Any]:
    query = select(frontier.c.url_id, frontier.c.depth).where(
        frontier.c.crawl_id == crawl_id, IS_QUEUED
    )
    return query if depth_limit is None else query.where(frontier.c.depth <= depth_limit)
