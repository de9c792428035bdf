"""Queries, their results, top-k lists and the taxonomy."""

import json
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, Connection, exists, func, select, true

from sitemine.answers import Answer
from sitemine.items import timestamp
from sitemine.store.crawls import Crawl
from sitemine.store.rows import as_json, chunks, insert_new, insert_one, insert_rows
from sitemine.store.schema import (
    crawls,
    item_attributes,
    list_items,
    lists,
    queries,
    search_results,
    taxonomy,
)
from sitemine_analysis.topk.model import Item, Title, TopList
from sitemine_analysis.topk.query import Query
from sitemine_analysis.topk.taxonomy import concept_key, instance_key

_LONGEST_NAME = 300


def save_answer(
    connection: Connection,
    answer: Answer,
    failure: tuple[str, str] | None = None,
    *,
    with_results: bool = True,
) -> None:
    """`failure` is the outcome and the message of a search that gave no reply to go by."""
    outcome, error = failure or (answer.outcome, None)
    row = {
        "query": answer.query.text,
        "provider": answer.provider,
        "asked_at": timestamp(datetime.now(UTC)),
        "outcome": outcome,
        "source": answer.source,
        "fallback": answer.fallback and answer.fallback.url,
        "error": error,
    }
    query_id = insert_one(connection, queries, row | _parsed_fields(answer.query))
    rows = [
        (query_id, r.position, r.url, r.title, bool(r.dust), r.dust, r.distance, r.verdict)
        for r in answer.results
    ]
    insert_rows(connection, search_results, rows if with_results else [])
    if answer.found and answer.source:
        _save_list(connection, answer.found, answer.query, query_id=query_id, url=answer.source)


def replace_lists(connection: Connection, site: str, found: Iterable[tuple[str, TopList]]) -> None:
    connection.execute(lists.delete().where(lists.c.site == site))
    for url, top_list in found:
        if top_list.promise:
            _save_list(connection, top_list, top_list.promise, site=site, url=url)


def lists_of_site(connection: Connection, site: str) -> list[tuple[str, TopList]]:
    return _load_lists(connection, lists.c.site == site)


def latest_answers(connection: Connection, reader: Crawl, most: int) -> list[tuple[str, TopList]]:
    """The last list that each query got, the latest first, to be shown beside the `reader`.

    Lists from the stored pages are left out if they may come from behind another's login.
    """
    others = (crawls.c.site != reader.site) if reader.is_private else true()
    may_leak = exists().where(crawls.c.is_private, others) & (queries.c.provider == "offline")
    last = (
        select(func.max(queries.c.id))
        .where(queries.c.source.is_not(None), ~may_leak)
        .group_by(queries.c.query)
    )
    recent = list(connection.scalars(last.order_by(func.max(queries.c.id).desc()).limit(most)))
    return _load_lists(connection, lists.c.query_id.in_(recent))[::-1]


def _load_lists(connection: Connection, which: ColumnElement[bool]) -> list[tuple[str, TopList]]:
    values: defaultdict[tuple[int, int], dict[str, str]] = defaultdict(dict)
    for row in connection.execute(select(item_attributes).join(lists).where(which)):
        values[row.list_id, row.rank][row.name] = row.value
    items: defaultdict[int, list[Item]] = defaultdict(list)
    for list_id, rank, name in connection.execute(
        select(list_items).join(lists).where(which).order_by(list_items.c.rank)
    ):
        items[list_id].append(Item(rank=rank, name=name, attributes=values[list_id, rank]))
    return [
        (
            row.url,
            TopList(
                title=row.title,
                columns=tuple(json.loads(row.columns)),
                items=tuple(items[row.id]),
                note=row.note,
            ),
        )
        for row in connection.execute(select(lists).where(which).order_by(lists.c.id))
    ]


def add_pairs(connection: Connection, pairs: Iterable[tuple[str, str]], source: str) -> None:
    """Each pair is a `concept_key` and an `instance_key`."""
    for chunk in chunks(
        (pair for pair in pairs if all(0 < len(part) < _LONGEST_NAME for part in pair)), 10_000
    ):
        insert_rows(
            connection,
            insert_new(connection, taxonomy),
            [(*pair, source) for pair in chunk],
        )


def remove_pairs(connection: Connection, source: str) -> None:
    connection.execute(taxonomy.delete().where(taxonomy.c.source == source))


def instances(connection: Connection, concept: str) -> frozenset[str]:
    query = select(taxonomy.c.instance).where(taxonomy.c.concept == concept_key(concept))
    return frozenset(connection.scalars(query))


def pairs_by_source(connection: Connection) -> dict[str, int]:
    query = (
        select(taxonomy.c.source, func.count())
        .group_by(taxonomy.c.source)
        .order_by(taxonomy.c.source)
    )
    return dict(connection.execute(query).all())


def _save_list(
    connection: Connection, found: TopList, parsed: Title | Query, **owner: object
) -> None:
    row = {"title": found.title, "columns": as_json(found.columns), "note": found.note}
    list_id = insert_one(connection, lists, row | owner | _parsed_fields(parsed))
    insert_rows(connection, list_items, [(list_id, item.rank, item.name) for item in found.items])
    values = [
        (list_id, item.rank, *pair) for item in found.items for pair in item.attributes.items()
    ]
    insert_rows(connection, item_attributes, values)
    if concept := concept_key(parsed.head or ""):
        add_pairs(connection, ((concept, instance_key(item.name)) for item in found.items), "list")


def _parsed_fields(parsed: Title | Query) -> dict[str, object]:
    return {
        name: getattr(parsed, name) for name in ("k", "concept", "criterion", "time", "location")
    }
