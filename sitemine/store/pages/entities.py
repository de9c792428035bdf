"""The things that each page describes in its structured data."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, select

from sitemine.page.entities.rows import EntityRow
from sitemine.store.pages.snapshot import Fetch
from sitemine.store.rows import as_json
from sitemine.store.schema import document_entities, fetches, urls

_FACTS = EntityRow._fields[:-1]


def entity_columns(entities: Iterable[EntityRow]) -> list[tuple[Any, ...]]:
    """The rows of `document_entities`, less the document's id."""
    return [(at, *entity[:-1], as_json(entity.data)) for at, entity in enumerate(entities)]


def load_entities(connection: Connection, crawl_id: int) -> dict[str, list[dict[str, Any]]]:
    """By URL, without their raw data and without the facts that they lack."""
    query = (
        select(urls.c.url, *document_entities.c[_FACTS])
        .join_from(fetches, urls, urls.c.id == fetches.c.url_id)
        .join(document_entities, document_entities.c.document_id == fetches.c.document_id)
        .where(fetches.c.crawl_id == crawl_id)
        .order_by(document_entities.c.position)
    )
    found: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
    for url, *facts in connection.execute(query):
        found[url].append({k: v for k, v in zip(_FACTS, facts, strict=True) if v is not None})
    return found


def entities_of(connection: Connection, page: Fetch) -> list[dict[str, Any]]:
    """As `load_entities`, for one page."""
    columns = document_entities.c
    query = select(*columns[_FACTS]).where(columns.document_id == page.document_id)
    rows = connection.execute(query.order_by(columns.position)).mappings()
    return [{name: fact for name, fact in row.items() if fact is not None} for row in rows]


def offer_of(entities: list[dict[str, Any]]) -> dict[str, Any]:
    """The price, currency and availability of the first thing that a page offers, as columns."""
    first = next((e for e in entities if "price" in e or "availability" in e), {})
    return {f"offer_{name}": first.get(name) for name in ("price", "currency", "availability")}
