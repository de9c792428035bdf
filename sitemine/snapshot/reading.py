"""Read two snapshots in one way, so that a better reader does not pass for an edit."""

from collections.abc import Container, Iterator, Sequence

from sitemine.page.limits import PageLimits
from sitemine.page.readers import read_body
from sitemine.page.scoring import score_pages
from sitemine.store import Connection
from sitemine.store.pages import snapshot
from sitemine.store.pages.snapshot import Content, Fetch
from sitemine.store.rows import chunks

_PAGES_AT_ONCE = 50
_AS_STORED = PageLimits(nesting=0, links=0, elements=0)


def contents(
    connection: Connection, pages: Sequence[Fetch], outdated: Container[Fetch]
) -> Iterator[tuple[Fetch, Content]]:
    """As `snapshot.contents`, but the `outdated` pages are read again from their stored bytes."""
    for chunk in chunks(snapshot.contents(connection, pages), _PAGES_AT_ONCE):
        again = {}
        for fetch in (fetch for fetch, _ in chunk if fetch in outdated):
            body, encoding = snapshot.body_of(connection, fetch)
            content_type = f"{fetch.content_type}; charset={encoding}"
            if document := read_body(fetch.url, body, content_type, _AS_STORED):
                again[fetch] = document
        scored = score_pages([document.for_scoring for document in again.values()])
        scores = dict(zip(again, scored, strict=True))
        for fetch, content in chunk:
            if document := again.get(fetch):
                content = content._replace(
                    title=document.title,
                    description=document.description,
                    blocks=document.blocks,
                    scores=scores[fetch],
                )
            yield fetch, content
