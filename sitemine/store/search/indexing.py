"""Put pages in the full-text index, once their text is final.

On SQLite, triggers put every page in `search_index`. Only a page that its tokenizer misreads gets
a row in `search_index_terms` too, so most English pages cost nothing more. On PostgreSQL every
page gets a row.
"""

from collections.abc import Iterable

from sqlalchemy import Connection, column, select, table

from sitemine.store.pages.snapshot import Fetch
from sitemine.store.rows import chunks, is_postgres, placeholder
from sitemine.store.schema import documents
from sitemine.store.search.terms import Stemmer, is_plain
from sitemine_analysis.text.words import count_words

page_terms = table("search_index_terms", column("document_id"), column("terms"))

_DOCUMENTS_AT_ONCE = 100


def save_texts(
    connection: Connection, texts: Iterable[tuple[Fetch, str]], *, only_new: bool
) -> None:
    """Save and index each page's final main text. With `only_new`, one that has it keeps it."""
    stemmer = Stemmer()
    query = select(*documents.c["id", "title", "description", "settled", "text"])
    for chunk in chunks(texts, _DOCUMENTS_AT_ONCE):
        text_of = {page.document_id: text for page, text in chunk}
        rows = connection.execute(query.where(documents.c.id.in_(text_of)))
        pages = {
            id: (title or "", about or "", text_of[id])
            for id, title, about, is_settled, stored in rows
            if not is_settled or (not only_new and stored != text_of[id])
        }
        if pages:
            # One statement for many pages, since SQLite's index starts a new segment at each.
            connection.exec_driver_sql(
                "UPDATE documents SET settled = TRUE, text = new.column2, word_count = new.column3 "
                f"FROM ({_values(connection, len(pages), 3)}) AS new WHERE id = new.column1",
                tuple(v for id, (*_, text) in pages.items() for v in (id, text, count_words(text))),
            )
            _index(connection, pages, stemmer)


def index_documents(connection: Connection, ids: Iterable[int]) -> None:
    """For documents that were written by other means. Unsettled ones are passed over."""
    stemmer = Stemmer()
    query = select(*documents.c["id", "title", "description", "text"]).where(documents.c.settled)
    for chunk in chunks(ids, _DOCUMENTS_AT_ONCE):
        rows = connection.execute(query.where(documents.c.id.in_(chunk)))
        pages = {id: (title or "", about or "", text) for id, title, about, text in rows}
        _index(connection, pages, stemmer)


def index_every_document(connection: Connection) -> None:
    index_documents(connection, connection.scalars(select(documents.c.id)).all())


def _index(
    connection: Connection, pages: dict[int, tuple[str, str, str]], stemmer: Stemmer
) -> None:
    if not pages:
        return
    connection.execute(page_terms.delete().where(page_terms.c.document_id.in_(pages)))
    if not is_postgres(connection):
        pages = {id: fields for id, fields in pages.items() if not all(map(is_plain, fields))}
    if ids := sorted(pages):
        terms = stemmer.of_pages(pages[id] for id in ids)
        connection.exec_driver_sql(
            f"INSERT INTO search_index_terms {_values(connection, len(ids), 2)}",
            tuple(value for row in zip(ids, terms, strict=True) for value in row),
        )


def _values(connection: Connection, rows: int, columns: int) -> str:
    return "VALUES " + ", ".join([f"({', '.join([placeholder(connection)] * columns)})"] * rows)
