"""Saved results of analyses. A snapshot keeps the latest of each kind.

The rows behind a view are in the table `saved_VIEW`, whose columns are read from the database.
The first two are `analysis_id` and `position`.
"""

import json
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, TypeAlias

from sqlalchemy import Connection, MetaData, Row, Table, inspect, select

from sitemine.items import timestamp
from sitemine.store.crawls import Crawl
from sitemine.store.rows import as_json, chunks, insert_one, insert_rows
from sitemine.store.schema import analyses
from sitemine.version import __version__

Rows = Mapping[str, Iterable[tuple[Any, ...]]]
"""A result's rows by the name of their view, without the analysis's id and their position."""
SavedRow: TypeAlias = Row[*tuple[Any, ...]]

_PREFIX = "saved_"


@dataclass(frozen=True, slots=True)
class SavedResult:
    """It reads through the connection, so it is valid only while that is open."""

    connection: Connection
    id: int
    parameters: Mapping[str, Any]

    def rows(self, view: str, without: Container[str] = ()) -> Sequence[SavedRow]:
        """The rows as they were given to `save`, with their columns as attributes."""
        analysis_id, position, *columns = _table(self.connection, view).columns
        values = (column for column in columns if column.name not in without)
        query = select(*values).where(analysis_id == self.id).order_by(position)
        return self.connection.execute(query).all()


def save(
    connection: Connection,
    crawl_id: int | None,
    kind: str,
    parameters: Mapping[str, object],
    rows: Rows,
) -> None:
    connection.execute(
        analyses.delete().where(analyses.c.crawl_id == crawl_id, analyses.c.kind == kind)
    )
    record = {
        "crawl_id": crawl_id,
        "kind": kind,
        "parameters": as_json(parameters),
        "version": __version__,
        "created_at": timestamp(datetime.now(UTC)),
    }
    analysis = insert_one(connection, analyses, record)
    for view, of_view in rows.items():
        table = _table(connection, view)
        for chunk in chunks(enumerate(of_view), 10_000):
            insert_rows(connection, table, [(analysis, position, *row) for position, row in chunk])


def forget(connection: Connection, crawl_id: int, kind: str | None = None) -> None:
    """The result of that kind, or all."""
    statement = analyses.delete().where(analyses.c.crawl_id == crawl_id)
    connection.execute(statement.where(analyses.c.kind == kind) if kind else statement)


def latest(connection: Connection, crawl: Crawl, kind: str) -> SavedResult | None:
    """The result that this version saved. None for an unfinished crawl, which may have grown."""
    if not crawl.finished:
        return None
    query = select(analyses.c.id, analyses.c.parameters).where(
        analyses.c.crawl_id == crawl.id, analyses.c.kind == kind, analyses.c.version == __version__
    )
    row = connection.execute(query).first()
    return None if row is None else SavedResult(connection, row.id, json.loads(row.parameters))


def latest_of_each(connection: Connection, crawl: Crawl, prefix: str) -> list[SavedResult]:
    """Those whose kinds start so."""
    query = select(analyses.c.kind).where(analyses.c.crawl_id == crawl.id).order_by(analyses.c.kind)
    kinds = connection.scalars(query.where(analyses.c.kind.startswith(prefix))).all()
    return [saved for kind in kinds if (saved := latest(connection, crawl, kind))]


def table_names(connection: Connection) -> list[str]:
    return [name for name in inspect(connection).get_table_names() if name.startswith(_PREFIX)]


def _table(connection: Connection, view: str) -> Table:
    return Table(_PREFIX + view, MetaData(), autoload_with=connection, resolve_fks=False)
