"""What the audit needs of each page's markup, stored so that no page is parsed again."""

import json

from sqlalchemy import Connection, select

from sitemine.page.document import Markup
from sitemine.store.pages.blobs import pack, unpack
from sitemine.store.rows import as_json, plain_rows
from sitemine.store.schema import document_markup, fetches
from sitemine_analysis.pages import Declarations


def markup_columns(markup: Markup) -> tuple[str, bytes]:
    """A row of `document_markup`, less the document's id."""
    names = "\0".join(sorted(markup.element_names()))
    return as_json(markup.declarations()), pack(names.encode())


def load_declarations(connection: Connection, crawl_id: int) -> dict[int, Declarations]:
    """By the id of each HTML page's URL."""
    query = select(fetches.c.url_id, document_markup.c.declarations).join_from(
        fetches, document_markup, document_markup.c.document_id == fetches.c.document_id
    )
    found = {}
    for url_id, stored in connection.execute(query.where(fetches.c.crawl_id == crawl_id)):
        read = Declarations(*json.loads(stored))
        found[url_id] = read._replace(languages=[(code, url) for code, url in read.languages])
    return found


def load_element_names(connection: Connection, document_id: int | None) -> set[str]:
    query = "SELECT element_names FROM document_markup WHERE document_id = ?"
    rows = plain_rows(connection, query, document_id)
    return {name for (names,) in rows for name in unpack(names).decode().split("\0")}
