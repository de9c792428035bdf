"""Read two snapshots in one way, so that a better reader does not pass for an edit."""

from collections.abc import Container, Iterator, Sequence

from sitemine.page.limits import PageLimits
from sitemine.page.readers import read_body
from sitemine.page.scoring import score_pages
from sitemine.store import Connection, snapshot
from sitemine.store.rows import chunks
from sitemine.store.snapshot import Content, Visit

_PAGES_AT_ONCE = 50
_AS_STORED = PageLimits(nesting=0, links=0, elements=0)


def contents(
    connection: Connection, pages: Sequence[Visit], outdated: Container[Visit]
) -> Iterator[tuple[Visit, Content]]:
    """As `snapshot.contents`, but the `outdated` pages are read again from their stored bytes."""
    for chunk in chunks(snapshot.contents(connection, pages), _PAGES_AT_ONCE):
        again = {}
        for visit in (visit for visit, _ in chunk if visit in outdated):
            body, encoding = snapshot.body_of(connection, visit)
            content_type = f"{visit.content_type}; charset={encoding}"
            if document := read_body(visit.url, body, content_type, _AS_STORED):
                again[visit] = document
        scored = score_pages([document.for_scoring for document in again.values()])
        scores = dict(zip(again, scored, strict=True))
        for visit, content in chunk:
            if document := again.get(visit):
                content = content._replace(
                    title=document.title,
                    description=document.description,
                    blocks=document.blocks,
                    scores=scores[visit],
                )
            yield visit, content
