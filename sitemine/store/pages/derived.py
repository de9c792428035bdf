"""What is worked out for each page when its crawl ends: its role, its language and its date."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, select

from sitemine.store.rows import chunks
from sitemine.store.schema import documents, fetches, sitemap_entries


def headlines(connection: Connection, crawl_id: int) -> dict[int, tuple[str, str]]:
    """The title and the headline of each page, by its URL's id."""
    query = select(fetches.c.url_id, documents.c.title, documents.c.h1).join(documents)
    rows = connection.execute(query.where(fetches.c.crawl_id == crawl_id))
    return {url_id: (title or "", h1 or "") for url_id, title, h1 in rows}


def load_roles(connection: Connection, crawl_id: int) -> dict[int, str]:
    return load_column(connection, crawl_id, "role")


def load_pinned_roles(connection: Connection, crawl_id: int) -> dict[int, str]:
    return load_column(connection, crawl_id, "pinned_role")


def save_roles(connection: Connection, crawl_id: int, roles: Iterable[tuple[int, str]]) -> None:
    save_column(connection, crawl_id, "role", roles)


def save_pinned_roles(
    connection: Connection, crawl_id: int, roles: Iterable[tuple[int, str]]
) -> None:
    """They replace those that were pinned before."""
    were_pinned = (fetches.c.crawl_id == crawl_id, fetches.c.pinned_role.is_not(None))
    connection.execute(fetches.update().where(*were_pinned).values(pinned_role=None))
    save_column(connection, crawl_id, "pinned_role", roles)


def load_dates(connection: Connection, crawl_id: int) -> Sequence[Any]:
    """For each fetch that succeeded, what each source says of its last change."""
    entry = sitemap_entries.c["crawl_id", "url_id"]
    query = (
        select(
            *fetches.c["url_id", "fetched_at"],
            documents.c.modified_at.label("on_page"),
            sitemap_entries.c.modified_at.label("in_sitemap"),
            fetches.c.last_modified.label("in_header"),
        )
        .outerjoin_from(fetches, documents)
        .outerjoin(sitemap_entries, (entry[0] == crawl_id) & (entry[1] == fetches.c.url_id))
    )
    return connection.execute(
        query.where(fetches.c.crawl_id == crawl_id, fetches.c.status < 300)
    ).all()


def load_column(connection: Connection, crawl_id: int, column: str) -> dict[int, Any]:
    query = select(fetches.c.url_id, fetches.c[column]).where(fetches.c.crawl_id == crawl_id)
    return dict(connection.execute(query.where(fetches.c[column].is_not(None))).all())


def save_column(
    connection: Connection, crawl_id: int, column: str, values: Iterable[tuple[int, str]]
) -> None:
    statement = (
        fetches.update()
        .where(fetches.c.crawl_id == crawl_id, fetches.c.url_id == bindparam("page"))
        .values({column: bindparam("value")})
    )
    for chunk in chunks(values):
        connection.execute(statement, [{"page": page, "value": str(new)} for page, new in chunk])
