"""Pages of the current snapshots, with their HTML."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import Connection, text

from sitemine.items import NO_CONTENT
from sitemine.page.decoding import decode_as
from sitemine.store.blobs import unpack

ORIGINALS = (
    "p.document_id IS NOT NULL AND p.duplicate_of IS NULL AND p.redirect_to IS NULL "
    f"AND coalesce(p.note, '') NOT IN {tuple(map(str, NO_CONTENT))}"
)
"""The condition for the rows of `pages p` that the analyses see."""


class StoredPage(NamedTuple):
    url: str
    title: str
    text: str
    html: str
    """Empty for a PDF."""


def page_at(connection: Connection, url: str) -> StoredPage | None:
    """The latest copy of the page at this URL, in any site."""
    query = text(
        "SELECT p.url, p.title, p.text, b.html, b.encoding FROM pages p "
        "JOIN documents d ON d.id = p.document_id JOIN bodies b ON b.id = d.body_id "
        "WHERE p.url = :url ORDER BY p.fetched_at DESC"
    )
    row = connection.execute(query, {"url": url}).first()
    if row is None:
        return None
    html = decode_as(unpack(row.html), row.encoding) if row.encoding else ""
    return StoredPage(row.url, row.title or "", row.text, html)


def summaries(connection: Connection, site: str) -> Iterator[tuple[str, str, str, str]]:
    """URL, title, headings (as JSON) and main text of a site's original pages."""
    query = text(
        "SELECT p.url, coalesce(p.title, ''), p.headings, p.text FROM pages p "
        f"WHERE p.site = :site AND {ORIGINALS}"
    )
    return (tuple(row) for row in connection.execute(query, {"site": site}))


def openings(connection: Connection, site: str, letters: int) -> dict[str, str]:
    """The start of the main text of each page that is shown."""
    query = text(
        "SELECT p.url, substr(p.text, 1, :letters) FROM pages p "
        f"WHERE p.site = :site AND {ORIGINALS} "
        "AND coalesce(p.role, '') NOT IN ('archive', 'utility')"
    )
    rows = connection.execute(query, {"site": site, "letters": letters})
    return dict(rows.all())
