"""The part of format 3 that reads robots rules and canonicals again, as search engines do.

Otherwise the first recrawl would report the better reading as a change.
"""

import json
from collections import defaultdict
from datetime import datetime

from sqlalchemy import Connection, text

from sitemine.output.terminal import say
from sitemine.page.decoding import decode_as
from sitemine.page.directives import read_directives
from sitemine.store.pages.blobs import unpack
from sitemine.store.rows import as_json
from sitemine.urls.dust import DustRules

_MAY_UNLIST = """(name = 'googlebot' OR name IN ('robots', 'sitemine')
  AND (lower(content) LIKE '%unavailable_after%' OR lower(content) LIKE '%no%:%'))"""
_TAGS = text(f"SELECT document_id, name, content FROM document_tags WHERE {_MAY_UNLIST}")
_FETCHES = text(
    "SELECT crawl_id, url_id, document_id, robots, headers, fetched_at FROM fetches "
    "WHERE robots NOT LIKE '%noindex%' AND (headers LIKE '%x-robots-tag%' "
    f"OR document_id IN (SELECT document_id FROM document_tags WHERE {_MAY_UNLIST}))"
)
_SET_ROBOTS = text("UPDATE fetches SET robots = :robots WHERE crawl_id = :crawl AND url_id = :url")
_WITH_CANONICAL = text("SELECT id FROM documents WHERE canonical IS NOT NULL ORDER BY id")
_BODY = text(
    "SELECT u.url, b.html, b.encoding, "
    "(SELECT link_headers FROM fetches f WHERE f.document_id = d.id LIMIT 1) "
    "FROM documents d JOIN urls u ON u.id = d.url_id JOIN bodies b ON b.id = d.body_id "
    "WHERE d.id = :id"
)
_SET_CANONICAL = text("UPDATE documents SET canonical = :canonical WHERE id = :id")
_PAGES_READ_QUICKLY = 5000


def apply(connection: Connection) -> None:
    _add_noindex(connection)
    if ids := connection.scalars(_WITH_CANONICAL).all():
        if len(ids) > _PAGES_READ_QUICKLY:
            say(f"Upgrading the database, once. This reads {len(ids):,} of its pages again.")
        dust = DustRules()
        for document_id in ids:
            _correct_canonical(connection, document_id, dust)


def _add_noindex(connection: Connection) -> None:
    tags: defaultdict[int, list[tuple[str, str]]] = defaultdict(list)
    for document_id, name, content in connection.execute(_TAGS):
        tags[document_id].append((name, content))
    for row in connection.execute(_FETCHES).all():
        rules = read_directives(
            tags=tags.get(row.document_id, ()),
            headers=[json.loads(row.headers or "{}").get("x-robots-tag", "")],
            at=datetime.fromisoformat(row.fetched_at),
        )
        if "noindex" in rules:
            robots = as_json(sorted({*json.loads(row.robots), "noindex"}))
            place = {"crawl": row.crawl_id, "url": row.url_id}
            connection.execute(_SET_ROBOTS, place | {"robots": robots})


def _correct_canonical(connection: Connection, document_id: int, dust: DustRules) -> None:
    from sitemine.page.html.declarations import (
        read_declarations,  # A new database needs none of it.
    )

    url, blob, encoding, headers = connection.execute(_BODY, {"id": document_id}).one()
    if encoding:
        links = json.loads(headers or "{}").get("link", [])
        declared = read_declarations(url, decode_as(unpack(blob), encoding), links)
        if declared.ignored_canonicals:
            canonical = next(map(dust.clean, declared.canonicals), None)
            connection.execute(_SET_CANONICAL, {"id": document_id, "canonical": canonical})
