"""Each page's role: as sitemine found it, and as the user pinned it."""

from collections.abc import Iterable

from sqlalchemy import Connection, bindparam, select

from sitemine.store.rows import chunks
from sitemine.store.schema import documents, fetches


def headlines(connection: Connection, crawl_id: int) -> dict[int, tuple[str, str]]:
    """The title and the headline of each page, by its URL's id."""
    query = select(fetches.c.url_id, documents.c.title, documents.c.h1).join(documents)
    rows = connection.execute(query.where(fetches.c.crawl_id == crawl_id))
    return {url_id: (title or "", h1 or "") for url_id, title, h1 in rows}


def found(connection: Connection, crawl_id: int) -> dict[int, str]:
    return _read(connection, crawl_id, "role")


def pinned(connection: Connection, crawl_id: int) -> dict[int, str]:
    return _read(connection, crawl_id, "pinned_role")


def save_found(connection: Connection, crawl_id: int, roles: Iterable[tuple[int, str]]) -> None:
    _save(connection, crawl_id, "role", roles)


def save_pinned(connection: Connection, crawl_id: int, roles: Iterable[tuple[int, str]]) -> None:
    """They replace those that were pinned before."""
    were_pinned = (fetches.c.crawl_id == crawl_id, fetches.c.pinned_role.is_not(None))
    connection.execute(fetches.update().where(*were_pinned).values(pinned_role=None))
    _save(connection, crawl_id, "pinned_role", roles)


def _read(connection: Connection, crawl_id: int, column: str) -> dict[int, str]:
    query = select(fetches.c.url_id, fetches.c[column]).where(fetches.c.crawl_id == crawl_id)
    return dict(connection.execute(query.where(fetches.c[column].is_not(None))).all())


def _save(
    connection: Connection, crawl_id: int, column: str, roles: Iterable[tuple[int, str]]
) -> None:
    statement = (
        fetches.update()
        .where(fetches.c.crawl_id == crawl_id, fetches.c.url_id == bindparam("page"))
        .values({column: bindparam("value")})
    )
    for chunk in chunks(roles):
        connection.execute(statement, [{"page": page, "value": str(role)} for page, role in chunk])
