"""Read one crawl's pages and links, and correct them when the crawl finishes."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, func, select

from sitemine.items import NO_CONTENT
from sitemine.page.html.parse import may_be_html
from sitemine.store.pages.blobs import unpack, unpack_blocks
from sitemine.store.rows import chunks, plain_rows
from sitemine.store.schema import (
    bodies,
    document_fields,
    document_links,
    documents,
    fetches,
    frontier,
    urls,
)
from sitemine_analysis.pages import Block

_DOCUMENTS_AT_ONCE = 100
_LINKS = (
    "SELECT target_id, fragment, anchor, rel, block, leads FROM document_links "
    "WHERE document_id = ?"
)


class Fetch(NamedTuple):
    """A fetched URL."""

    url: str
    url_id: int
    document_id: int | None
    redirect_id: int | None
    duplicate_of_id: int | None
    fingerprint: bytes | None
    canonical: str | None
    robots: str
    note: str | None
    is_seed: bool
    status: int
    depth: int | None
    content_type: str | None
    role: str | None
    """As pinned, or else as found. None until the crawl has finished."""
    language: str | None

    @property
    def is_html(self) -> bool:
        return may_be_html(self.content_type or "")

    @property
    def is_page(self) -> bool:
        return (
            self.document_id is not None
            and self.redirect_id is None
            and self.note not in NO_CONTENT
        )

    @property
    def is_noindex(self) -> bool:
        return "noindex" in self.robots

    @property
    def is_original(self) -> bool:
        """Whether it is a page, and no duplicate of another."""
        return self.is_page and self.duplicate_of_id is None


class Details(NamedTuple):
    response_ms: int | None
    title: str
    description: str
    word_count: int


class Content(NamedTuple):
    title: str
    description: str
    keywords: list[str]
    lang: str
    h1: str | None
    open_graph: str | None
    """As JSON."""
    author: str | None
    published_at: str | None
    json_ld: list[Any]
    blocks: Sequence[Block]
    scores: bytes | None
    is_html: bool


def load_fetches(connection: Connection, crawl_id: int) -> list[Fetch]:
    """In order of URL."""
    entry = (frontier.c.crawl_id == fetches.c.crawl_id) & (frontier.c.url_id == fetches.c.url_id)
    query = (
        select(
            urls.c.url,
            *fetches.c["url_id", "document_id", "redirect_id", "duplicate_of_id"],
            *documents.c["fingerprint", "canonical"],
            *fetches.c["robots", "note"],
            frontier.c.depth == 0,
            *fetches.c["status", "depth", "content_type"],
            func.coalesce(fetches.c.pinned_role, fetches.c.role),
            fetches.c.language,
        )
        .join_from(fetches, urls, urls.c.id == fetches.c.url_id)
        .join(frontier, entry)
        .outerjoin(documents, documents.c.id == fetches.c.document_id)
        .where(fetches.c.crawl_id == crawl_id)
    )
    return sorted(Fetch._make(row) for row in connection.execute(query))


def contents(connection: Connection, pages: Sequence[Fetch]) -> Iterator[tuple[Fetch, Content]]:
    """In the order given, a few in memory at a time."""
    query = select(
        *documents.c["id", "title", "description", "keywords", "lang", "json_ld"],
        *documents.c["h1", "open_graph", "author", "published_at"],
        *bodies.c["blocks", "scores"],
    ).join_from(documents, bodies)
    for chunk in chunks(pages, _DOCUMENTS_AT_ONCE):
        wanted = documents.c.id.in_([page.document_id for page in chunk])
        rows = {row.id: row for row in connection.execute(query.where(wanted))}
        yield from ((page, _content(rows[page.document_id], page)) for page in chunk)


def texts(
    connection: Connection, pages: Sequence[Fetch]
) -> Iterator[tuple[Fetch, tuple[str, str, str]]]:
    """The title, the headline and the main text, a few pages in memory at a time."""
    query = select(*documents.c["id", "title", "h1", "text"])
    for chunk in chunks(pages, _DOCUMENTS_AT_ONCE):
        wanted = documents.c.id.in_([page.document_id for page in chunk])
        rows = {
            r.id: (r.title or "", r.h1 or "", r.text)
            for r in connection.execute(query.where(wanted))
        }
        yield from ((page, rows[page.document_id]) for page in chunk)


def body_of(connection: Connection, page: Fetch) -> tuple[bytes, str]:
    """The bytes as they were served, and their encoding."""
    return body_of_document(connection, page.document_id)


def body_of_document(connection: Connection, document_id: int | None) -> tuple[bytes, str]:
    query = "SELECT html, encoding FROM bodies JOIN documents ON body_id = bodies.id"
    [(blob, encoding)] = plain_rows(connection, f"{query} WHERE documents.id = ?", document_id)
    return unpack(blob), encoding


def extracted_names(connection: Connection, crawl_id: int) -> list[str]:
    query = select(document_fields.c.name).join_from(
        fetches, document_fields, document_fields.c.document_id == fetches.c.document_id
    )
    return sorted(connection.scalars(query.where(fetches.c.crawl_id == crawl_id).distinct()))


def extracted_values(connection: Connection, page: Fetch) -> dict[str, list[str]]:
    query = select(*document_fields.c["name", "value"]).order_by(document_fields.c.position)
    values: dict[str, list[str]] = {}
    for name, value in connection.execute(
        query.where(document_fields.c.document_id == page.document_id)
    ):
        values.setdefault(name, []).append(value)
    return values


def details(connection: Connection, crawl_id: int) -> dict[int, Details]:
    """By the id of each fetched URL."""
    query = select(
        *fetches.c["url_id", "response_ms"],
        func.coalesce(documents.c.title, ""),
        func.coalesce(documents.c.description, ""),
        func.coalesce(documents.c.word_count, 0),
    ).outerjoin(documents)
    rows = connection.execute(query.where(fetches.c.crawl_id == crawl_id))
    return {url_id: Details(*rest) for url_id, *rest in rows}


def modified(connection: Connection, crawl_id: int) -> dict[str, str]:
    """When each URL was last changed, where that is known."""
    query = select(urls.c.url, fetches.c.modified_at).join_from(
        fetches, urls, urls.c.id == fetches.c.url_id
    )
    return dict(
        connection.execute(
            query.where(fetches.c.crawl_id == crawl_id, fetches.c.modified_at.is_not(None))
        ).all()
    )


def url_of(connection: Connection, url_id: int) -> str:
    url: str = connection.scalars(select(urls.c.url).where(urls.c.id == url_id)).one()
    return url


def link_targets(connection: Connection, document_ids: Iterable[int]) -> set[int]:
    query = select(document_links.c.target_id).distinct()
    return {
        target
        for chunk in chunks(document_ids)
        for target in connection.scalars(query.where(document_links.c.document_id.in_(chunk)))
    }


def links_of(connection: Connection, page: Fetch) -> Iterable[Sequence[Any]]:
    """The page's links in order, with the fields of `Link` but an id for the target."""
    return plain_rows(connection, f"{_LINKS} ORDER BY position", page.document_id)


def links_to_pages(connection: Connection, page: Fetch) -> Iterable[Sequence[Any]]:
    """As `links_of`, without the links to passages, which are most of a manual's."""
    return plain_rows(connection, f"{_LINKS} AND fragment = '' ORDER BY position", page.document_id)


def unfetched_ids(connection: Connection, crawl_id: int, reason: str) -> dict[str, int]:
    """The id of each URL that was skipped for this reason."""
    query = select(urls.c.url, urls.c.id).join_from(frontier, urls)
    skipped = (frontier.c.crawl_id == crawl_id) & (frontier.c.reason == reason)
    rows = connection.execute(query.where(skipped))
    return dict(rows.all())


def session_twins(connection: Connection, crawl_id: int, reason: str) -> dict[int, int]:
    """For each URL id that was skipped for this reason, the id of the URL in its detail."""
    query = select(frontier.c.url_id, urls.c.id).join_from(
        frontier, urls, urls.c.url == frontier.c.detail
    )
    skipped = (frontier.c.crawl_id == crawl_id) & (frontier.c.reason == reason)
    return dict(connection.execute(query.where(skipped)).all())


def save_notes(connection: Connection, crawl_id: int, url_ids: Iterable[int], note: str) -> None:
    for chunk in chunks(url_ids):
        these = (fetches.c.crawl_id == crawl_id) & fetches.c.url_id.in_(chunk)
        connection.execute(fetches.update().where(these).values(note=note))


def save_depths_and_originals(
    connection: Connection, crawl_id: int, triples: Iterable[tuple[int, int | None, int | None]]
) -> None:
    """Set the depth and the original of each URL id."""
    statement = (
        fetches.update()
        .where(fetches.c.crawl_id == crawl_id, fetches.c.url_id == bindparam("page"))
        .values(depth=bindparam("clicks"), duplicate_of_id=bindparam("original"))
    )
    for chunk in chunks(triples):
        rows = [dict(zip(("page", "clicks", "original"), each, strict=True)) for each in chunk]
        connection.execute(statement, rows)


def _content(row: Any, page: Fetch) -> Content:
    return Content(
        title=row.title or "",
        description=row.description or "",
        keywords=json.loads(row.keywords),
        lang=row.lang or "",
        h1=row.h1,
        open_graph=row.open_graph,
        author=row.author,
        published_at=row.published_at,
        json_ld=json.loads(row.json_ld),
        blocks=unpack_blocks(row.blocks),
        scores=row.scores,
        is_html=page.is_html,
    )
