"""Read the stored HTML again, so that old pages and new ones are cut into blocks alike.

Otherwise a better reading would pass for an edit. Titles, texts and links stay as they were
stored, since a user's pipelines may have made them.
"""

import json
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import Any

from sqlalchemy import Connection, Row, bindparam, select

from sitemine.output.terminal import say
from sitemine.page.document import Document
from sitemine.page.html.parse import parse_document
from sitemine.page.limits import AS_STORED
from sitemine.page.scoring import score_pages
from sitemine.store.pages.blobs import pack_blocks, unpack, unpack_blocks
from sitemine.store.pages.entities import entity_columns
from sitemine.store.pages.markup import markup_columns
from sitemine.store.rows import chunks, insert_rows, number_urls
from sitemine.store.schema import (
    bodies,
    document_entities,
    document_links,
    document_markup,
    document_resources,
    documents,
    fetches,
    urls,
)
from sitemine.urls.dust import DustRules
from sitemine_analysis.pages import Link

_PAGES_READ_QUICKLY = 2000
_PAGES_AT_ONCE = 20
_HEADERS = select(fetches.c.link_headers).where(fetches.c.document_id == documents.c.id).limit(1)
_PAGES = (
    select(
        *documents.c["id", "body_id", "canonical"],
        urls.c.url,
        *bodies.c["html", "encoding", "blocks"],
        _HEADERS.scalar_subquery().label("headers"),
    )
    .join_from(documents, urls)
    .join(bodies)
)


def reread_pages(connection: Connection, old_format: int) -> None:
    # A file that is no HTML has no encoding.
    html = select(documents.c.id).join(bodies).where(bodies.c.encoding != "")
    ids = connection.scalars(html.order_by(documents.c.id)).all()
    if len(ids) > _PAGES_READ_QUICKLY:
        say(f"Upgrading the database, once. This reads its {len(ids):,} pages again.")
    for table in (document_markup, document_entities):
        connection.execute(table.delete())
    recut: set[int] = set()
    for row, page, scores in _parsed(connection, ids):
        assert page.markup
        insert_rows(connection, document_markup, [(row.id, *markup_columns(page.markup))])
        entities = [(row.id, *entity) for entity in entity_columns(page.entities)]
        insert_rows(connection, document_entities, entities)
        values: dict[str, Any] = {"scores": scores}
        if row.body_id in recut or list(unpack_blocks(row.blocks)) != page.blocks:
            recut.add(row.body_id)
            values["blocks"] = pack_blocks(page.blocks)
            _move_links(connection, row.id, page)
        connection.execute(bodies.update().where(bodies.c.id == row.body_id).values(values))
        this = documents.update().where(documents.c.id == row.id)
        if page.modified_at:
            connection.execute(this.values(modified_at=page.modified_at))
        if row.canonical and (declared := page.markup.declarations()).ignored_canonicals:
            canonical = next(map(DustRules().clean, declared.canonicals), None)
            connection.execute(this.values(canonical=canonical))
        if old_format == 1:
            byline = {"h1": page.h1, "author": page.author, "published_at": page.published_at}
            connection.execute(this.values(byline))
            _add_size_and_resources(connection, row.id, page)


def _parsed(
    connection: Connection, ids: Iterable[int]
) -> Iterator[tuple[Row[Any], Document, bytes | None]]:
    for chunk in chunks(ids, _PAGES_AT_ONCE):
        rows = connection.execute(_PAGES.where(documents.c.id.in_(chunk))).all()
        pages = [
            parse_document(
                row.url,
                unpack(row.html),
                f"text/html; charset={row.encoding}",
                AS_STORED,
                json.loads(row.headers or "{}"),
            )
            for row in rows
        ]
        yield from zip(rows, pages, score_pages([page.for_scoring for page in pages]), strict=True)


def _move_links(connection: Connection, document_id: int, page: Document) -> None:
    """Point each stored link at the block that holds it now, or else at that of the link before."""
    found: defaultdict[tuple[str, str], deque[Link]] = defaultdict(deque)
    for link in page.links:
        if link.block is not None:
            # Without the query, from which dust was removed.
            found[link.target.partition("?")[0], link.fragment].append(link)
    own = (document_links.c.document_id == document_id) & document_links.c.block.is_not(None)
    query = select(urls.c.url, *document_links.c["position", "fragment"]).join_from(
        document_links, urls
    )
    block, moved = 0 if page.blocks else None, []
    for url, position, fragment in connection.execute(query.where(own).order_by("position")):
        twins = found[url.partition("?")[0], fragment]
        block, leads = (twins[0].block, twins.popleft().leads) if twins else (block, False)
        moved.append({"at": position, "block": block, "leads": +leads})
    if moved:
        each = own & (document_links.c.position == bindparam("at"))
        connection.execute(document_links.update().where(each), moved)


def _add_size_and_resources(connection: Connection, document_id: int, page: Document) -> None:
    sized = fetches.update().where(fetches.c.document_id == document_id)
    connection.execute(sized.values(size=len(page.body)))
    ids = number_urls(connection, [resource.url for resource in page.resources])
    rows = [(document_id, ids[url], *rest) for url, *rest in page.resources]
    insert_rows(connection, document_resources, rows)
