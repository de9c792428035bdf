"""Pages of the current snapshots, with their HTML."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, text

from sitemine.items import NO_CONTENT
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
    html = unpack(row.html).decode(row.encoding, "replace").removeprefix("\ufeff")
    return StoredPage(row.url, row.title or "", row.text, html)


def summaries(connection: Connection, site: str) -> Iterator[tuple[str, str, str, str]]:
    """URL, title, headings (as JSON) and main text of a site's original pages."""
    query = text(
        "SELECT p.url, coalesce(p.title, ''), p.headings, p.text FROM pages p "
        f"WHERE p.site = :site AND {ORIGINALS}"
    )
    return (tuple(row) for row in connection.execute(query, {"site": site}))


def openings(connection: Connection, site: str, letters: int) -> dict[str, tuple[str, str]]:
    """The title and the start of the main text of a site's original pages, by URL."""
    query = text(
        "SELECT p.url, coalesce(p.title, ''), substr(p.text, 1, :letters) FROM pages p "
        f"WHERE p.site = :site AND {ORIGINALS} ORDER BY p.url"
    )
    rows = connection.execute(query, {"site": site, "letters": letters})
    return {url: (title, start) for url, title, start in rows}


def best_matches(
    connection: Connection, words: Sequence[str], sites: Sequence[str], limit: int
) -> list[tuple[str, str]]:
    """URL and title of the pages that best match any of the words, titles counting most."""
    query = text(
        "SELECT p.url, coalesce(p.title, ''), p.site FROM search_index "
        "JOIN pages p ON p.document_id = search_index.rowid "
        f"WHERE search_index MATCH :words AND {ORIGINALS} ORDER BY bm25(search_index, 20, "
        f"3, 1), p.url"
    )
    quoted = " OR ".join('"{}"'.format(word.replace('"', '""')) for word in words)
    found: dict[str, str] = {}
    for url, title, site in connection.execute(query, {"words": quoted}) if words else ():
        if site in sites and len(found) < limit:
            found.setdefault(url, title)
    return list(found.items())
