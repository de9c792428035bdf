"""Write a crawl's pages and frontier in batches, one transaction each."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

from sqlalchemy import Connection

from sitemine.items import Fetched, Note, PageItem, timestamp
from sitemine.page.decoding import one_line, without_controls
from sitemine.page.document import Document
from sitemine.page.resources import Resource
from sitemine.page.scoring import score_pages
from sitemine.store.crawl import queue
from sitemine.store.crawl.earlier import StoredCopy
from sitemine.store.crawls import Crawl
from sitemine.store.database import Database
from sitemine.store.pages import blobs, snapshot
from sitemine.store.pages.entities import entity_columns
from sitemine.store.pages.headers import link_headers, public_headers, refreshed_headers
from sitemine.store.pages.markup import markup_columns
from sitemine.store.rows import as_json, ids_of, insert_new, insert_rows, number_urls
from sitemine.store.schema import (
    bodies,
    document_entities,
    document_fields,
    document_links,
    document_markup,
    document_resources,
    document_tags,
    documents,
    fetches,
    sitemap_entries,
    sitemap_languages,
)
from sitemine.version import __version__
from sitemine_analysis.pages import Link, PageBlocks, Zone
from sitemine_analysis.text.words import count_words

_BATCH_ROWS = 20_000
# The roles, the inlinks, the link score, the date and the language.
_NOT_KNOWN_YET = (None,) * 6
_ROWS_PER_PAGE = 100
_BATCH_SECONDS = 2.0
_MOST_IDS_KEPT = 300_000

_Scores = Mapping[bytes, bytes | None]
"""The scores of each document's blocks, by its digest."""


@dataclass(frozen=True, slots=True, kw_only=True)
class _Document:
    """A page's rows, less the ids that only the database can give."""

    digest: bytes
    url: str
    body: tuple[bytes, str, bytes, bytes]
    for_scoring: PageBlocks | None
    columns: tuple[Any, ...]
    links: list[Link]
    zones: list[str]
    tags: list[tuple[str, str]]
    fields: list[tuple[str, str]]
    resources: list[Resource]
    markup: tuple[str, bytes] | None
    entities: list[tuple[Any, ...]]


@dataclass(frozen=True, slots=True, kw_only=True)
class _Fetch:
    url: str
    status: int
    content_type: str | None
    document: _Document | None = None
    kept_document_id: int | None = None
    redirect_to: str | None = None
    duplicate_of: str | None = None
    columns: tuple[Any, ...]


class SnapshotWriter:
    """A page is held until its URL is settled, so that the two always commit together."""

    def __init__(self, database: Database, crawl: Crawl) -> None:
        self._database = database
        self._crawl = crawl
        self._url_ids: dict[str, int] = {}
        self._held: dict[str, _Fetch] = {}
        self._fetches: list[_Fetch] = []
        self._entries: dict[str, queue.Entry] = {}
        self._settled: set[str] = set()
        self._traps: set[str] = set()
        self._in_sitemap: dict[str, Sequence[tuple[str, str]]] = {}
        self._sitemap_dates: dict[str, str | None] = {}
        self._rows = 0
        self._flushed_at = time.monotonic()

    def note_trap(self, url: str) -> None:
        """Note that a page is one of a trap's empty ones. It is in this batch or an earlier one."""
        self._traps.add(url)

    def note_in_sitemap(
        self, url: str, languages: Sequence[tuple[str, str]], modified_at: str | None
    ) -> None:
        """`languages` has the code and the address of each translation that the entry names."""
        self._in_sitemap[url], self._sitemap_dates[url] = languages, modified_at

    def add_entry(self, entry: queue.Entry, *, is_settled: bool) -> None:
        self._entries[entry.url] = entry
        (self._settled.add if is_settled else self._settled.discard)(entry.url)

    def add_page(self, item: PageItem) -> None:
        # Rows are made now, so that the batch does not keep each page's tree alive.
        self._held[item.parsed.url] = _fetch_of(item)

    def release_page(self, url: str) -> bool:
        """Put the page that is held for this URL in the batch. False if none has come."""
        if fetch := self._held.pop(url, None):
            self._fetches.append(fetch)
            self._rows += _ROWS_PER_PAGE + len(fetch.document.links) if fetch.document else 1
        return fetch is not None

    def add_unchanged(self, fetched: Fetched, copy: StoredCopy, depth: int | None) -> None:
        of_response = (
            fetched.header("etag") or copy.etag,
            fetched.header("last-modified") or copy.last_modified,
            timestamp(fetched.fetched_at),
            copy.link_headers,
            fetched.response_ms,
            fetched.size if fetched.body else copy.size,
            public_headers(fetched) if fetched.body else refreshed_headers(copy.headers, fetched),
        )
        self._fetches.append(
            _Fetch(
                url=fetched.url,
                status=copy.status,
                content_type=copy.content_type,
                kept_document_id=copy.document_id,
                columns=(depth, copy.robots, copy.note, *of_response),
            )
        )
        self._rows += 1

    def forget_ids(self) -> None:
        self._url_ids.clear()

    def flush_if_due(self) -> None:
        waited = time.monotonic() - self._flushed_at
        if self._rows + len(self._entries) >= _BATCH_ROWS or waited >= _BATCH_SECONDS:
            self.flush()

    def flush(self) -> None:
        """Commit the batch. If that fails, the database is as it was before it."""
        if self._fetches or self._entries or self._traps or self._in_sitemap:
            pages = [fetch.document for fetch in self._fetches if fetch.document]
            # Before the transaction, so that no other writer waits for the model.
            scored = score_pages([page.for_scoring for page in pages])
            scores = {page.digest: found for page, found in zip(pages, scored, strict=True)}
            try:
                with self._database.write(self._crawl.site) as connection:
                    self._write(connection, pages, scores)
            except BaseException:
                # Some of the ids may belong to rows that were rolled back.
                self.forget_ids()
                raise
        self._fetches, self._entries, self._rows = [], {}, 0
        self._settled.clear()
        self._traps.clear()
        self._in_sitemap.clear()
        self._sitemap_dates.clear()
        if len(self._url_ids) > _MOST_IDS_KEPT:
            self.forget_ids()
        self._flushed_at = time.monotonic()

    def _write(self, connection: Connection, pages: list[_Document], scores: _Scores) -> None:
        self._number_urls(connection, pages)
        document_ids = self._write_documents(connection, pages, scores)
        ids = self._url_ids
        rows = [
            (
                self._crawl.id,
                ids[fetch.url],
                fetch.status,
                fetch.content_type,
                document_ids[fetch.document.digest] if fetch.document else fetch.kept_document_id,
                ids[fetch.redirect_to] if fetch.redirect_to else None,
                ids[fetch.duplicate_of] if fetch.duplicate_of else None,
                *fetch.columns,
                *_NOT_KNOWN_YET,
            )
            for fetch in self._fetches
        ]
        # A worker that outlived its lease may bring a page that another has stored since.
        insert_rows(connection, insert_new(connection, fetches), rows)
        traps = (ids[url] for url in self._traps)
        snapshot.save_notes(connection, self._crawl.id, traps, Note.TRAP.value)
        if listed := [(self._crawl.id, ids[u], d) for u, d in sorted(self._sitemap_dates.items())]:
            insert_rows(connection, insert_new(connection, sitemap_entries), listed)
        if translations := [
            (self._crawl.id, ids[url], code, ids[target])
            for url, languages in self._in_sitemap.items()
            for code, target in languages
        ]:
            insert_rows(connection, insert_new(connection, sitemap_languages), translations)
        offered = [entry for url, entry in self._entries.items() if url not in self._settled]
        queue.offer(connection, self._crawl.id, offered, ids)
        queue.save(
            connection, self._crawl.id, [self._entries[url] for url in sorted(self._settled)], ids
        )

    def _number_urls(self, connection: Connection, pages: list[_Document]) -> None:
        mentioned = {link.target for page in pages for link in page.links} | self._traps
        mentioned |= {resource.url for page in pages for resource in page.resources}
        mentioned.update(self._in_sitemap)
        mentioned |= {url for languages in self._in_sitemap.values() for _, url in languages}
        for fetch in self._fetches:
            mentioned.update(filter(None, (fetch.url, fetch.redirect_to, fetch.duplicate_of)))
        # The entries' order is that of discovery, which the queue then follows.
        wanted = [*self._entries, *sorted(mentioned - self._entries.keys())]
        self._url_ids |= number_urls(connection, [u for u in wanted if u not in self._url_ids])

    def _write_documents(
        self, connection: Connection, pages: list[_Document], scores: _Scores
    ) -> dict[bytes, int]:
        known = ids_of(connection, documents.c.digest, (page.digest for page in pages))
        pages = [page for page in pages if page.digest not in known]

        new_bodies = {page.body[0]: page for page in pages}
        body_ids = ids_of(connection, bodies.c.digest, new_bodies)
        missing = [page for key, page in new_bodies.items() if key not in body_ids]
        insert_rows(connection, bodies, [(*page.body, scores[page.digest]) for page in missing])
        body_ids = ids_of(connection, bodies.c.digest, new_bodies)

        url_ids = self._url_ids
        insert_rows(
            connection,
            documents,
            [
                (page.digest, url_ids[page.url], body_ids[page.body[0]], *page.columns)
                for page in pages
            ],
        )
        ids = ids_of(connection, documents.c.digest, (page.digest for page in pages))
        links: list[tuple[Any, ...]] = []
        tags: list[tuple[Any, ...]] = []
        fields: list[tuple[Any, ...]] = []
        resources: list[tuple[Any, ...]] = []
        for page in pages:
            number, zones = ids[page.digest], page.zones
            links += [
                (
                    number,
                    position,
                    url_ids[target],
                    fragment,
                    anchor,
                    rel,
                    block,
                    +leads,
                    Zone.HEAD if block is None else zones[block],
                )
                for position, (target, fragment, anchor, rel, block, leads) in enumerate(page.links)
            ]
            tags += [(number, position, *tag) for position, tag in enumerate(page.tags)]
            fields += [(number, position, *pair) for position, pair in enumerate(page.fields)]
            resources += [(number, url_ids[url], *rest) for url, *rest in page.resources]
        markups = [(ids[page.digest], *page.markup) for page in pages if page.markup]
        insert_rows(connection, document_markup, markups)
        entities = [(ids[page.digest], *entity) for page in pages for entity in page.entities]
        insert_rows(connection, document_entities, entities)
        insert_rows(connection, document_links, links)
        insert_rows(connection, document_resources, resources)
        insert_rows(connection, document_tags, tags)
        insert_rows(connection, document_fields, fields)
        return known | ids


def _fetch_of(item: PageItem) -> _Fetch:
    fetched, document = item.parsed.fetched, item.parsed.document
    return _Fetch(
        url=fetched.url,
        status=item.status,
        content_type=item.content_type,
        document=_document_of(item, document) if document else None,
        redirect_to=item.redirect_to,
        duplicate_of=item.duplicate_of,
        columns=(
            item.depth,
            as_json(item.robots),
            item.note,
            fetched.header("etag") or None,
            fetched.header("last-modified") or None,
            item.fetched_at,
            link_headers(fetched),
            fetched.response_ms,
            fetched.size,
            public_headers(fetched),
        ),
    )


def digest_of_body(body: bytes, encoding: str) -> bytes:
    # The version counts, because another one may read the same bytes into other blocks.
    return _digest(f"{__version__} {encoding} ".encode(), body)


def _document_of(item: PageItem, document: Document) -> _Document:
    body_digest = digest_of_body(document.body, document.encoding)
    declared = (
        item.title,
        item.description,
        as_json(item.keywords),
        item.lang,
        item.canonical,
        as_json(item.open_graph),
        as_json(item.json_ld),
        as_json(item.headings),
    )
    text, byline = item.text or "", (item.h1, item.author, item.published_at, item.modified_at)
    url, fields = item.parsed.url, _field_rows(item.extracted)
    headers = link_headers(item.parsed.fetched)
    identity = [
        item.site,
        url,
        declared,
        item.parsed.targets,
        item.meta_tags,
        fields,
        headers,
        byline,
    ]
    return _Document(
        digest=_digest(body_digest, as_json(identity).encode()),
        url=url,
        body=(
            body_digest,
            document.encoding,
            blobs.pack_blocks(document.blocks),
            blobs.pack(document.body),
        ),
        for_scoring=document.for_scoring,
        columns=(document.fingerprint, False, count_words(text), *declared, text, *byline),
        links=item.parsed.links,
        zones=[block.zone for block in document.blocks],
        tags=item.meta_tags,
        fields=fields,
        resources=document.resources,
        entities=entity_columns(document.entities),
        markup=markup_columns(document.markup) if document.markup else None,
    )


def _field_rows(extracted: Mapping[str, Any]) -> list[tuple[str, str]]:
    """A user's pipeline may have put any value there."""
    return [
        (one_line(str(name)), without_controls(str(value)))
        for name, values in extracted.items()
        for value in (values if isinstance(values, list | tuple) else [values])
        if value is not None
    ]


def _digest(prefix: bytes, data: bytes) -> bytes:
    state = blake2b(prefix, digest_size=16)
    state.update(data)
    return state.digest()
