"""Messages that their receivers have yet to take."""

from collections.abc import Collection

from sqlalchemy import Connection, select

from sitemine.store.rows import insert_rows
from sitemine.store.schema import outbox


def add(
    connection: Connection, job: str, receivers: Collection[str], title: str, body: str
) -> None:
    insert_rows(connection, outbox, [(job, receiver, title, body) for receiver in receivers])


def waiting(connection: Connection, job: str, receiver: str) -> list[tuple[int, str, str]]:
    """The id, title and body of each, the oldest first."""
    query = select(*outbox.c["id", "title", "body"]).order_by(outbox.c.id)
    rows = connection.execute(query.where(outbox.c.job == job, outbox.c.receiver == receiver))
    return [tuple(row) for row in rows]


def remove(connection: Connection, job: str, receiver: str, last_id: int) -> None:
    is_sent = (outbox.c.receiver == receiver) & (outbox.c.id <= last_id)
    connection.execute(outbox.delete().where(outbox.c.job == job, is_sent))
