"""Stored pages with their text, or their HTML."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, select, text

from sitemine.items import NO_CONTENT
from sitemine.page.decoding import decode_as
from sitemine.store.pages.blobs import unpack, unpack_blocks
from sitemine.store.pages.templates import load_splits
from sitemine.store.schema import bodies, documents, fetches, urls
from sitemine_analysis.pages import Zone

ORIGINALS = f"""(
SELECT f.crawl_id, f.document_id, u.url, d.title, d.description, d.headings, d.text, d.word_count,
       coalesce(f.pinned_role, f.role) AS role
FROM fetches f JOIN urls u ON u.id = f.url_id JOIN documents d ON d.id = f.document_id
WHERE f.duplicate_of_id IS NULL AND f.redirect_id IS NULL
  AND coalesce(f.note, '') NOT IN {tuple(map(str, NO_CONTENT))})"""
"""The pages that the analyses see, of any snapshot. The views may move on while a command runs."""


class StoredPage(NamedTuple):
    url: str
    title: str
    text: str
    html: str
    """Empty for a PDF."""
    template: frozenset[str]
    """The texts of its blocks that are its site's, and none of its own."""


def page_at(connection: Connection, crawl_ids: Sequence[int], url: str) -> StoredPage | None:
    """The latest copy of the page at this URL in these snapshots."""
    query = (
        select(urls.c.url, *documents.c["title", "text"], *bodies.c["html", "encoding", "blocks"])
        .add_columns(*fetches.c["crawl_id", "url_id"])
        .join_from(urls, fetches, fetches.c.url_id == urls.c.id)
        .join(documents, documents.c.id == fetches.c.document_id)
        .join(bodies)
        .where(urls.c.url == url, fetches.c.crawl_id.in_(crawl_ids))
    )
    row = connection.execute(query.order_by(fetches.c.fetched_at.desc())).first()
    if row is None:
        return None
    html = decode_as(unpack(row.html), row.encoding) if row.encoding else ""
    template = frozenset[str]()
    for split in load_splits(connection, row.crawl_id, [row.url_id]).values():
        blocks = unpack_blocks(row.blocks)
        # What only its markup sets aside, such as a hidden slide, may be an item.
        shown = (block.text for block in blocks if block.zone in (Zone.BODY, Zone.MAIN))
        template = frozenset(shown).difference(blocks[at].text for at in split.left)
    return StoredPage(row.url, row.title or "", row.text, html, template)


def summaries(connection: Connection, crawl_id: int) -> Iterator[tuple[str, str, str, str]]:
    """URL, title, headings (as JSON) and main text of a site's original pages."""
    query = text(
        "SELECT p.url, coalesce(p.title, ''), p.headings, p.text "
        f"FROM {ORIGINALS} p WHERE p.crawl_id = :crawl"
    )
    return (tuple(row) for row in connection.execute(query, {"crawl": crawl_id}))


_SHOWN = f"""FROM {ORIGINALS} p WHERE p.crawl_id = :crawl
AND coalesce(p.role, '') NOT IN ('archive', 'utility')"""


def text_lengths(connection: Connection, crawl_id: int) -> list[int]:
    return list(connection.scalars(text(f"SELECT length(p.text) {_SHOWN}"), {"crawl": crawl_id}))


def openings(connection: Connection, crawl_id: int, letters: int) -> dict[str, str]:
    """The start of the main text of each page that is shown, and then its later headings."""
    query = text(
        "SELECT p.url, substr(p.text, 1, :letters), "
        f"CASE WHEN length(p.text) > :letters THEN p.headings ELSE '[]' END {_SHOWN}"
    )
    rows = connection.execute(query, {"crawl": crawl_id, "letters": letters})
    return {
        url: "\n".join([start, *(own for _, own in json.loads(headings) if own not in start)])
        for url, start, headings in rows
    }


def beginnings(
    connection: Connection, crawl_id: int, letters: int
) -> Iterator[tuple[str, str, str, str]]:
    """URL, title, description and the start of the main text of a site's original pages."""
    query = text(
        "SELECT p.url, coalesce(p.title, ''), coalesce(p.description, ''), "
        f"substr(p.text, 1, :letters) FROM {ORIGINALS} p WHERE p.crawl_id = :crawl"
    )
    rows = connection.execute(query, {"crawl": crawl_id, "letters": letters})
    return (tuple(row) for row in rows)
