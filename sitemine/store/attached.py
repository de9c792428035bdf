"""The user's own tables of URLs. They outlive every snapshot."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from sitemine.store.rows import chunks, insert_rows
from sitemine.store.schema import attached


class Cell(NamedTuple):
    url: str
    name: str
    """That of its table."""
    field: str
    value: str
    number: float | None


def replace_cells(connection: Connection, site: str, name: str, cells: Iterable[Cell]) -> None:
    connection.execute(attached.delete().where(attached.c.site == site, attached.c.name == name))
    for chunk in chunks(enumerate(cells), 10_000):
        insert_rows(connection, attached, [(site, *cell, position) for position, cell in chunk])


def load_cells(connection: Connection, site: str) -> list[Cell]:
    query = select(*attached.c[Cell._fields]).where(attached.c.site == site)
    return list(map(Cell._make, connection.execute(query.order_by("name", "position"))))


def table_names(connection: Connection, site: str) -> list[str]:
    query = select(attached.c.name).where(attached.c.site == site).distinct()
    return sorted(connection.scalars(query))


def numeric_fields(connection: Connection, site: str | None) -> list[tuple[str, str]]:
    """Each with its table's name before it, in the order of the columns."""
    query = select(*attached.c["name", "field"]).where(attached.c.number.is_not(None))
    query = query.where(attached.c.site == site) if site else query
    query = query.group_by("name", "field").order_by("name", func.min(attached.c.position))
    return [(name, field) for name, field in connection.execute(query)]


def load_numbers(connection: Connection, site: str, name: str, field: str) -> dict[str, float]:
    columns = attached.c
    query = select(columns.url, columns.number).where(
        columns.site == site, columns.name == name, columns.field == field
    )
    return dict(connection.execute(query.where(columns.number.is_not(None))).all())
