"""The vectors of texts, by a hash of the text and of the model's name."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, select

from sitemine.store.rows import chunks, insert_rows, upsert
from sitemine.store.schema import documents, vectors


class Vector(NamedTuple):
    hash: bytes
    document_id: int
    data: bytes


def load_vectors(connection: Connection, hashes: Iterable[bytes]) -> dict[bytes, Vector]:
    return {
        row.hash: Vector(*row)
        for chunk in chunks(hashes)
        for row in connection.execute(select(vectors).where(vectors.c.hash.in_(chunk)))
    }


def save_vectors(connection: Connection, rows: Sequence[Vector]) -> None:
    """But for those whose documents have been pruned meanwhile."""
    statement = upsert(connection, vectors)
    statement = statement.on_conflict_do_update(
        index_elements=["hash"], set_={"document_id": statement.excluded.document_id}
    )
    for chunk in chunks(rows):
        wanted = documents.c.id.in_({row.document_id for row in chunk})
        stored = set(connection.scalars(select(documents.c.id).where(wanted)))
        insert_rows(connection, statement, [row for row in chunk if row.document_id in stored])
