"""What is kept of each snapshot after it has been pruned: its changes and its statistics."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, case, func, literal_column, select, text

from sitemine.items import NO_CONTENT, Note
from sitemine.store.crawls import Crawl
from sitemine.store.rows import chunks, insert_rows
from sitemine.store.schema import changes, documents, fetches, snapshot_stats


class ChangeRow(NamedTuple):
    url: str
    kind: str
    field: str | None = None
    before: str | None = None
    after: str | None = None


class PageRow(NamedTuple):
    url: str
    snapshot: int
    fetched_at: str
    status: int
    title: str | None


def save_history(
    connection: Connection,
    crawl: Crawl,
    rows: Iterable[ChangeRow],
    stats: Mapping[str, float | None],
) -> None:
    for table in (changes, snapshot_stats):
        connection.execute(table.delete().where(table.c.snapshot == crawl.id))
    for chunk in chunks((crawl.site, crawl.id, *row) for row in rows):
        insert_rows(connection, changes, chunk)
    values = [(crawl.site, crawl.id, *pair, crawl.started_at) for pair in stats.items()]
    insert_rows(connection, snapshot_stats, values)


def measure(connection: Connection, crawl: Crawl) -> dict[str, float | None]:
    columns, note = fetches.c, func.coalesce(fetches.c.note, "")
    is_page = columns.document_id.is_not(None) & note.not_in(list(map(str, NO_CONTENT)))
    is_page &= columns.redirect_id.is_(None) & columns.duplicate_of_id.is_(None)
    counted = {
        "pages": is_page,
        "errors": (columns.status >= 400) | (note == Note.SOFT_404.value),
        "redirects": columns.redirect_id.is_not(None),
        "duplicates": columns.duplicate_of_id.is_not(None),
        "noindex": is_page & columns.robots.contains("noindex"),
    }
    query = select(
        *(func.count(case((test, 1))).label(name) for name, test in counted.items()),
        func.sum(case((is_page, documents.c.word_count), else_=0)).label("words"),
        func.avg(columns.response_ms).label("response_ms"),
    ).select_from(fetches.outerjoin(documents, documents.c.id == columns.document_id))
    row = connection.execute(query.where(columns.crawl_id == crawl.id)).mappings().one()
    return {name: None if value is None else round(float(value), 1) for name, value in row.items()}


def load_stats(connection: Connection, snapshots: Iterable[int]) -> dict[int, dict[str, float]]:
    found: defaultdict[int, dict[str, float]] = defaultdict(dict)
    query = select(*snapshot_stats.c["snapshot", "name", "value"])
    for chunk in chunks(snapshots):
        for id, name, value in connection.execute(
            query.where(snapshot_stats.c.snapshot.in_(chunk))
        ):
            found[id][name] = value
    return found


def start_times(connection: Connection, site: str, most: int | None = None) -> dict[int, str]:
    """Of the latest finished snapshots that the site has had, the oldest first."""
    columns = snapshot_stats.c
    query = select(columns.snapshot, columns.started_at).order_by(columns.snapshot.desc())
    query = query.where(columns.site == site, columns.name == "pages").limit(most)
    return dict(reversed(connection.execute(query).all()))


def changes_of_snapshot(connection: Connection, snapshot: int) -> list[ChangeRow]:
    query = select(*changes.c[ChangeRow._fields]).where(changes.c.snapshot == snapshot)
    return sorted(map(ChangeRow._make, connection.execute(query)), key=lambda row: row[:2])


def changes_of_page(connection: Connection, site: str, url: str) -> list[tuple[int, ChangeRow]]:
    """Each with its snapshot. A move is filed under its new address."""
    query = select(changes.c.snapshot, *changes.c[ChangeRow._fields])
    rows = connection.execute(query.where(changes.c.url == url, changes.c.site == site))
    return [(snapshot, ChangeRow(*row)) for snapshot, *row in rows]


def latest_changes(connection: Connection, crawl: Crawl, most: int) -> list[tuple[int, ChangeRow]]:
    """The site's, up to this snapshot, each with its snapshot and the latest first."""
    columns = changes.c
    query = select(columns.snapshot, *columns[ChangeRow._fields]).limit(most)
    query = query.where(columns.site == crawl.site, columns.snapshot <= crawl.id)
    query = query.order_by(columns.snapshot.desc(), *columns["url", "kind", "field"])
    return [(snapshot, ChangeRow(*row)) for snapshot, *row in connection.execute(query)]


def last_edits(connection: Connection, crawl: Crawl) -> dict[str, int]:
    """The snapshot that last saw each page appear or change, up to this one."""
    columns = changes.c
    query = select(columns.url, func.max(columns.snapshot)).group_by(columns.url)
    query = query.where(columns.site == crawl.site, columns.snapshot <= crawl.id)
    is_edit = columns.kind.in_(("added", "edited", "moved", "value"))
    return dict(connection.execute(query.where(is_edit)).all())


def moves_of_site(connection: Connection, site: str) -> list[tuple[int, str, str]]:
    """The snapshot, the old URL and the new one, the oldest first."""
    query = select(*changes.c["snapshot", "before", "after"]).order_by(changes.c.snapshot)
    # A literal, so that the database can use its index of moves.
    is_move = changes.c.kind == literal_column("'moved'")
    rows = connection.execute(query.where(is_move, changes.c.site == site))
    return [tuple(row) for row in rows]


def page_rows(connection: Connection, site: str, urls: Collection[str]) -> list[PageRow]:
    query = text(
        f"SELECT {', '.join(PageRow._fields)} FROM page_history "
        "WHERE site = :site AND url IN :urls ORDER BY snapshot"
    ).bindparams(bindparam("urls", expanding=True))
    return list(map(PageRow._make, connection.execute(query, {"site": site, "urls": list(urls)})))
