"""Bulk reads and writes."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from importlib import import_module
from itertools import chain, islice
from typing import Any, TypeVar

from sqlalchemy import Column, Connection, Dialect, Insert, Table, select

from sitemine.store.schema import urls

_T = TypeVar("_T")

# Under the fewest variables that any SQLite build allows in one statement.
_CHUNK = 900
_JSON = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False)


def chunks(values: Iterable[_T], size: int = _CHUNK) -> Iterator[list[_T]]:
    iterator = iter(values)
    while chunk := list(islice(iterator, size)):
        yield chunk


def insert_rows(
    connection: Connection, into: Table | Insert, rows: Sequence[tuple[Any, ...]]
) -> None:
    """Insert tuples in the table's column order, less an `id`, which the database assigns.

    Tuples go straight to the driver, at a fraction of the cost of SQLAlchemy's dictionaries.
    """
    if rows:
        is_plain = isinstance(into, Table)
        sql = (_plain_insert if is_plain else _as_sql)(into, connection.dialect)
        at_once = _CHUNK // len(rows[0])
        if is_plain and (whole := len(rows) - len(rows) % at_once):
            # Many rows in a statement take a sixth less time again.
            marks = f", {sql.rpartition(' VALUES ')[2]}" * (at_once - 1)
            groups = [tuple(chain.from_iterable(part)) for part in chunks(rows[:whole], at_once)]
            connection.exec_driver_sql(sql + marks, groups)
            rows = rows[whole:]
        if rows:
            connection.exec_driver_sql(sql, rows)


def _as_sql(into: Table | Insert, dialect: Dialect) -> str:
    statement = into.insert() if isinstance(into, Table) else into
    names = [column.name for column in statement.table.columns if column.name != "id"]
    return str(statement.inline().compile(dialect=dialect, column_keys=names))


_plain_insert = lru_cache(maxsize=64)(_as_sql)


def plain_rows(connection: Connection, sql: str, *values: object) -> Sequence[tuple[Any, ...]]:
    """The driver's own tuples, for a query that is asked of every page. `?` stands for a value."""
    result = connection.exec_driver_sql(sql.replace("?", placeholder(connection)), values)
    with result:
        rows: Sequence[tuple[Any, ...]] = result.cursor.fetchall()
    return rows


def insert_new(connection: Connection, table: Table) -> Insert:
    """An insert that passes over the rows that are there already."""
    statement: Insert = upsert(connection, table).on_conflict_do_nothing()
    return statement


def upsert(connection: Connection, table: Table) -> Any:
    """An insert with the `on_conflict_` methods, which each dialect has its own class for."""
    return import_module(f"sqlalchemy.dialects.{connection.dialect.name}").insert(table)


def is_postgres(connection: Connection) -> bool:
    return connection.dialect.name == "postgresql"


def placeholder(connection: Connection) -> str:
    return "%s" if is_postgres(connection) else "?"


def ids_of(connection: Connection, column: Column[_T], keys: Iterable[_T]) -> dict[_T, int]:
    """The id of each row whose unique `column` holds one of the keys."""
    query = select(column, column.table.c.id)
    return {
        key: row_id
        for chunk in chunks(keys)
        for key, row_id in connection.execute(query.where(column.in_(chunk)))
    }


def insert_one(connection: Connection, table: Table, row: Mapping[str, object]) -> int:
    """Insert a row, and return its id."""
    key = connection.execute(table.insert(), row).inserted_primary_key
    assert key is not None
    return int(key[0])


def number_urls(connection: Connection, distinct: Sequence[str]) -> dict[str, int]:
    """The id of each URL, which is added if it is new."""
    ids = ids_of(connection, urls.c.url, distinct)
    new = [url for url in distinct if url not in ids]
    insert_rows(connection, urls, [(url,) for url in new])
    return ids | ids_of(connection, urls.c.url, new)


def as_json(value: object) -> str:
    return _JSON.encode(value)
