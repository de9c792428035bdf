"""The part of format 2 that adds `h1`, `author` and `published_at` to `pages`."""

from sqlalchemy import Connection, text

from sitemine.page.html import parse_document
from sitemine.page.limits import PageLimits
from sitemine.store.blobs import unpack
from sitemine.store.rows import is_postgres
from sitemine.terminal import say

_PAGES = """VIEW pages AS
SELECT u.url, c.site, f.status, f.content_type, d.title, d.description,
       coalesce(d.keywords, '[]') AS keywords, d.lang, d.text, d.word_count, f.depth,
       original.url AS duplicate_of, f.fetched_at, target.url AS redirect_to, d.canonical,
       f.robots, d.open_graph, d.headings, d.json_ld, f.note, f.document_id,
       d.h1, d.author, d.published_at
FROM crawls c
JOIN fetches f ON f.crawl_id = c.id
JOIN urls u ON u.id = f.url_id
LEFT JOIN documents d ON d.id = f.document_id
LEFT JOIN urls original ON original.id = f.duplicate_of_id
LEFT JOIN urls target ON target.id = f.redirect_id
WHERE c.is_current"""
# No other snapshot can become the current one.
_SHOWN = text(
    "SELECT DISTINCT f.document_id FROM fetches f JOIN crawls c ON c.id = f.crawl_id "
    "WHERE f.document_id IS NOT NULL AND (c.is_current OR c.state = 'unfinished') ORDER BY 1"
)
_BODY = text(
    "SELECT u.url, b.html, b.encoding FROM documents d "
    "JOIN urls u ON u.id = d.url_id JOIN bodies b ON b.id = d.body_id WHERE d.id = :id"
)
_FILL = text("UPDATE documents SET h1 = :h1, author = :author, published_at = :at WHERE id = :id")
_AS_STORED = PageLimits(nesting=0, links=0, elements=0)
_PAGES_READ_QUICKLY = 2000


def apply(connection: Connection) -> None:
    for name in ("h1", "author", "published_at"):
        connection.exec_driver_sql(f"ALTER TABLE documents ADD COLUMN {name} TEXT")
    if is_postgres(connection):
        # A user's own views may depend on it.
        connection.exec_driver_sql(f"CREATE OR REPLACE {_PAGES}")
    else:
        connection.exec_driver_sql("DROP VIEW pages")
        connection.exec_driver_sql(f"CREATE {_PAGES}")
    ids = connection.scalars(_SHOWN).all()
    if len(ids) > _PAGES_READ_QUICKLY:
        say(f"Upgrading the database, once. This reads its {len(ids):,} pages again.")
    for document_id in ids:
        url, blob, encoding = connection.execute(_BODY, {"id": document_id}).one()
        page = parse_document(url, unpack(blob), f"text/html; charset={encoding}", _AS_STORED)
        values = {"h1": page.h1, "author": page.author, "at": page.published_at}
        if any(values.values()):
            connection.execute(_FILL, values | {"id": document_id})
