"""The stored facts of each URL of a snapshot."""

from collections import defaultdict
from typing import Any

from sqlalchemy import Connection, func, select

from sitemine.reasons import Reason
from sitemine.store.crawls import Crawl
from sitemine.store.pages import links
from sitemine.store.schema import (
    document_fields,
    document_links,
    documents,
    fetches,
    frontier,
    urls,
)

_TARGETS, _ORIGINALS = urls.alias(), urls.alias()
_FACTS = (
    select(urls.c.url, *fetches.c["status", "content_type"], _TARGETS.c.url.label("redirect_to"))
    .add_columns(func.coalesce(fetches.c.pinned_role, fetches.c.role).label("role"))
    .add_columns(*documents.c["title", "h1", "description", "author", "published_at", "word_count"])
    .add_columns(fetches.c.depth, documents.c.canonical, _ORIGINALS.c.url.label("duplicate_of"))
    .add_columns(*fetches.c["robots", "note", "inlinks", "link_score", "response_ms", "size"])
    .add_columns(*fetches.c["modified_at", "language"])
    .join_from(fetches, urls, urls.c.id == fetches.c.url_id)
    .outerjoin(documents, documents.c.id == fetches.c.document_id)
    .outerjoin(_TARGETS, _TARGETS.c.id == fetches.c.redirect_id)
    .outerjoin(_ORIGINALS, _ORIGINALS.c.id == fetches.c.duplicate_of_id)
)


def facts(connection: Connection, crawl: Crawl) -> list[dict[str, Any]]:
    """Of what was fetched, and of what robots.txt kept from being fetched, which has no status."""
    fetched = connection.execute(_FACTS.where(fetches.c.crawl_id == crawl.id))
    columns, rows = list(fetched.keys()), [dict(row) for row in fetched.mappings()]
    blocked = select(urls.c.url).join_from(frontier, urls)
    blocked = blocked.where(frontier.c.crawl_id == crawl.id, frontier.c.reason == Reason.ROBOTS)
    rows += (dict.fromkeys(columns) | {"url": url} for url in connection.scalars(blocked))
    inlinks, outlinks = _link_counts(connection, crawl.id)
    listed = links.in_sitemap(connection, crawl.id)
    for row in rows:
        url = row["url"]
        row |= {"outlinks": outlinks.get(url, 0), "in_sitemap": url in listed if listed else None}
        if row["inlinks"] is None:
            row["inlinks"] = inlinks.get(url, 0)
    return rows


def extracted(connection: Connection, crawl_id: int) -> dict[str, dict[str, list[str]]]:
    query = (
        select(urls.c.url, *document_fields.c["name", "value"])
        .join_from(fetches, urls, urls.c.id == fetches.c.url_id)
        .join(document_fields, document_fields.c.document_id == fetches.c.document_id)
        .where(fetches.c.crawl_id == crawl_id)
        .order_by(document_fields.c.position)
    )
    found: defaultdict[str, dict[str, list[str]]] = defaultdict(dict)
    for url, name, value in connection.execute(query):
        found[url].setdefault(name, []).append(value)
    return found


def _link_counts(connection: Connection, crawl_id: int) -> list[dict[str, int]]:
    """For each URL, how many other pages link to it, and how many other URLs it links to."""
    pairs = (
        select(fetches.c.url_id, document_links.c.target_id, fetches.c.duplicate_of_id)
        .join_from(fetches, document_links, fetches.c.document_id == document_links.c.document_id)
        .where(fetches.c.crawl_id == crawl_id, document_links.c.block.is_not(None))
        .where(document_links.c.target_id != fetches.c.url_id)
        .distinct()
        .subquery()
    )
    counted = select(urls.c.url, func.count()).group_by(urls.c.url)
    inward = counted.join(pairs, pairs.c.target_id == urls.c.id)
    outward = counted.join(pairs, pairs.c.url_id == urls.c.id)
    queries = inward.where(pairs.c.duplicate_of_id.is_(None)), outward
    return [dict(connection.execute(query).all()) for query in queries]
