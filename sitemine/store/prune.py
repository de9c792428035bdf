"""Delete snapshots, and the pages that only they hold."""

from collections.abc import Sequence

from sqlalchemy import Connection, exists, select

from sitemine.store.rows import chunks
from sitemine.store.schema import (
    DOCUMENT_PARTS,
    SNAPSHOT_PARTS,
    analyses,
    bodies,
    crawls,
    documents,
    fetches,
    leases,
)


def delete_crawls(connection: Connection, ids: Sequence[int]) -> None:
    for chunk in chunks(ids):
        for table in (analyses, leases, *SNAPSHOT_PARTS):
            connection.execute(table.delete().where(table.c.crawl_id.in_(chunk)))
        connection.execute(crawls.delete().where(crawls.c.id.in_(chunk)))


def delete_unused_pages(connection: Connection) -> None:
    unused = select(documents.c.id).where(~exists().where(fetches.c.document_id == documents.c.id))
    for chunk in chunks(list(connection.scalars(unused))):
        for table in DOCUMENT_PARTS:
            connection.execute(table.delete().where(table.c.document_id.in_(chunk)))
        connection.execute(documents.delete().where(documents.c.id.in_(chunk)))
    connection.execute(bodies.delete().where(~exists().where(documents.c.body_id == bodies.c.id)))
