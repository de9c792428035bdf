"""A snapshot's links, looked up by their targets."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, func, select

from sitemine.page.decoding import decode_as
from sitemine.store.pages.snapshot import Fetch, body_of_document
from sitemine.store.rows import as_json, chunks, insert_rows, plain_rows
from sitemine.store.schema import (
    document_links,
    fetches,
    frontier,
    link_checks,
    sitemap_entries,
    sitemap_languages,
    urls,
)
from sitemine_analysis.pages import Zone


class Inlink(NamedTuple):
    source_id: int
    target_id: int
    fragment: str
    anchor: str
    is_shown: bool


class Answer(NamedTuple):
    """What a check found at a URL that the crawl did not fetch."""

    problem: str | None = None
    status: int | None = None
    size: int | None = None
    dead_fragments: Collection[str] = ()


class Unfetched(NamedTuple):
    url: str
    reason: str
    detail: str | None


def links_to(connection: Connection, crawl_id: int, target_ids: Iterable[int]) -> Iterator[Inlink]:
    query = (
        select(fetches.c.url_id, *document_links.c["target_id", "fragment", "anchor"])
        .add_columns(document_links.c.block.is_not(None))
        .join_from(document_links, fetches, fetches.c.document_id == document_links.c.document_id)
        .where(fetches.c.crawl_id + 0 == crawl_id)  # So that SQLite starts from the targets.
    )
    for chunk in chunks(target_ids):
        yield from map(
            Inlink._make, connection.execute(query.where(document_links.c.target_id.in_(chunk)))
        )


def shown_links(connection: Connection, crawl_id: int) -> Iterable[Sequence[str]]:
    """The source, target, anchor and zone of each link that a reader sees, in each page's order."""
    sources = urls.alias()
    query = (
        select(sources.c.url, urls.c.url, *document_links.c["anchor", "zone"])
        .join_from(fetches, document_links, fetches.c.document_id == document_links.c.document_id)
        .join(sources, sources.c.id == fetches.c.url_id)
        .join(urls, urls.c.id == document_links.c.target_id)
        .where(fetches.c.crawl_id == crawl_id, fetches.c.duplicate_of_id.is_(None))
        .where(document_links.c.block.is_not(None), urls.c.id != sources.c.id)
        .order_by(fetches.c.url_id, document_links.c.position)
    )
    return connection.execute(query.execution_options(yield_per=10_000))


def fragments(connection: Connection, crawl_id: int) -> dict[int, set[str]]:
    """The fragments that links name, by their target."""
    query = (
        select(*document_links.c["target_id", "fragment"])
        .join_from(fetches, document_links, fetches.c.document_id == document_links.c.document_id)
        .where(fetches.c.crawl_id == crawl_id, document_links.c.fragment != "")
    )
    found: dict[int, set[str]] = {}
    for target_id, fragment in connection.execute(query.distinct()):
        found.setdefault(target_id, set()).add(fragment)
    return found


def count_citers(connection: Connection, crawl_id: int, url_ids: Sequence[int]) -> dict[int, int]:
    """How many pages link to each of these URLs from outside their menus, headers and footers."""
    links = document_links.c
    query = (
        select(links.target_id, func.count(links.document_id.distinct()))
        .join_from(fetches, document_links, links.document_id == fetches.c.document_id)
        .where(fetches.c.crawl_id == crawl_id, links.target_id != fetches.c.url_id)
        .where(links.zone.in_((Zone.MAIN, Zone.BODY)))
        .group_by(links.target_id)
    )
    parts = (query.where(links.target_id.in_(chunk)) for chunk in chunks(url_ids))
    return {url_id: count for part in parts for url_id, count in connection.execute(part)}


def html_of(connection: Connection, document_id: int) -> str:
    return decode_as(*body_of_document(connection, document_id))


def unfetched(
    connection: Connection, crawl_id: int, reasons: Collection[str]
) -> dict[int, Unfetched]:
    query = select(urls.c.id, urls.c.url, frontier.c.reason, frontier.c.detail).join_from(
        frontier, urls
    )
    rows = connection.execute(
        query.where(frontier.c.crawl_id == crawl_id, frontier.c.reason.in_(reasons))
    )
    return {url_id: Unfetched(*rest) for url_id, *rest in rows}


def in_sitemap(connection: Connection, crawl_id: int) -> set[str]:
    query = select(urls.c.url).join_from(sitemap_entries, urls)
    return set(connection.scalars(query.where(sitemap_entries.c.crawl_id == crawl_id)))


def languages_in_sitemap(connection: Connection, crawl_id: int) -> dict[int, list[tuple[str, str]]]:
    """The code and the address of each translation that a sitemap names, by the page's URL id."""
    named = sitemap_languages.c
    query = select(named.url_id, named.code, urls.c.url).join(urls, urls.c.id == named.target_id)
    found: dict[int, list[tuple[str, str]]] = {}
    for url_id, code, url in connection.execute(query.where(named.crawl_id == crawl_id)):
        found.setdefault(url_id, []).append((code, url))
    return found


def shown_targets(connection: Connection, page: Fetch) -> list[int]:
    """Where a reader can go from the page."""
    query = "SELECT DISTINCT target_id FROM document_links WHERE document_id = ? AND block >= 0"
    return [target for (target,) in plain_rows(connection, query, page.document_id)]


def save_weights(
    connection: Connection, crawl_id: int, weights: Iterable[tuple[int, int, float]]
) -> None:
    """Set the inlinks and the link score of each URL id."""
    statement = (
        fetches.update()
        .where(fetches.c.crawl_id == crawl_id, fetches.c.url_id == bindparam("page"))
        .values(inlinks=bindparam("count"), link_score=bindparam("score"))
    )
    for chunk in chunks(weights):
        rows = [dict(zip(("page", "count", "score"), row, strict=True)) for row in chunk]
        connection.execute(statement, rows)


def save_checks(
    connection: Connection, crawl_id: int, asked: Iterable[int], answers: Mapping[int, Answer]
) -> None:
    """A URL that was asked for and gave no clear answer loses its earlier one."""
    for chunk in chunks(asked):
        these = (link_checks.c.crawl_id == crawl_id) & link_checks.c.url_id.in_(chunk)
        connection.execute(link_checks.delete().where(these))
        rows = [
            (crawl_id, url_id, *answer[:-1], as_json(sorted(answer.dead_fragments)))
            for url_id in chunk
            if (answer := answers.get(url_id))
        ]
        insert_rows(connection, link_checks, rows)


def checks(connection: Connection, crawl_id: int) -> dict[int, Answer]:
    query = select(link_checks.c.url_id, *link_checks.c[Answer._fields])
    return {
        url_id: Answer(problem, status, size, json.loads(dead or "[]"))
        for url_id, problem, status, size, dead in connection.execute(
            query.where(link_checks.c.crawl_id == crawl_id)
        )
    }
