"""The part of format 3 that reads robots rules again, as search engines do.

Otherwise the first recrawl would report the better reading as a change.
"""

import json
from collections import defaultdict
from datetime import datetime

from sqlalchemy import Connection, text

from sitemine.page.directives import read_directives
from sitemine.store.rows import as_json

_MAY_UNLIST = """(name = 'googlebot' OR name IN ('robots', 'sitemine')
  AND (lower(content) LIKE '%unavailable_after%' OR lower(content) LIKE '%no%:%'))"""
_TAGS = text(f"SELECT document_id, name, content FROM document_tags WHERE {_MAY_UNLIST}")
_FETCHES = text(
    "SELECT crawl_id, url_id, document_id, robots, headers, fetched_at FROM fetches "
    "WHERE robots NOT LIKE '%noindex%' AND (headers LIKE '%x-robots-tag%' "
    f"OR document_id IN (SELECT document_id FROM document_tags WHERE {_MAY_UNLIST}))"
)
_SET_ROBOTS = text("UPDATE fetches SET robots = :robots WHERE crawl_id = :crawl AND url_id = :url")


def apply(connection: Connection) -> None:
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
            key = {"crawl": row.crawl_id, "url": row.url_id}
            connection.execute(_SET_ROBOTS, key | {"robots": robots})
