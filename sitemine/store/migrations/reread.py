"""The part of format 2 that reads stored pages again, for their bylines and resources."""

from sqlalchemy import Connection, text

from sitemine.output.terminal import say
from sitemine.page.html.parse import parse_document
from sitemine.page.limits import AS_STORED
from sitemine.store.pages.blobs import unpack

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
_ADD_URL = text("INSERT INTO urls (url) VALUES (:url) ON CONFLICT DO NOTHING")
_ADD_RESOURCE = text(
    "INSERT INTO document_resources SELECT :id, id, :kind, :alt, :lacks_alt FROM urls "
    "WHERE url = :url"
)
_FILL_SIZE = text("UPDATE fetches SET size = :size WHERE document_id = :id")
_PAGES_READ_QUICKLY = 2000


def apply(connection: Connection) -> None:
    for name in ("h1", "author", "published_at"):
        connection.exec_driver_sql(f"ALTER TABLE documents ADD COLUMN {name} TEXT")
    ids = connection.scalars(_SHOWN).all()
    if len(ids) > _PAGES_READ_QUICKLY:
        say(f"Upgrading the database, once. This reads its {len(ids):,} pages again.")
    for document_id in ids:
        url, blob, encoding = connection.execute(_BODY, {"id": document_id}).one()
        page = parse_document(url, unpack(blob), f"text/html; charset={encoding}", AS_STORED)
        connection.execute(_FILL_SIZE, {"id": document_id, "size": len(page.body)})
        if rows := [resource._asdict() | {"id": document_id} for resource in page.resources]:
            connection.execute(_ADD_URL, rows)
            connection.execute(_ADD_RESOURCE, rows)
        values = {"h1": page.h1, "author": page.author, "at": page.published_at}
        if any(values.values()):
            connection.execute(_FILL, values | {"id": document_id})
