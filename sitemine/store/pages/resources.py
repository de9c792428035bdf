"""The images, scripts, style sheets and media of a snapshot's pages."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from sitemine.store.schema import document_resources, fetches, link_checks, urls

_USED = fetches.join(
    document_resources, document_resources.c.document_id == fetches.c.document_id
).join(urls, urls.c.id == document_resources.c.target_id)


class Use(NamedTuple):
    page_id: int
    url_id: int
    url: str
    kind: str
    lacks_alt: bool


def uses(connection: Connection, crawl_id: int) -> Iterator[Use]:
    query = select(fetches.c.url_id, urls.c.id, urls.c.url)
    query = query.add_columns(*document_resources.c["kind", "lacks_alt"]).select_from(_USED)
    return map(Use._make, connection.execute(query.where(fetches.c.crawl_id == crawl_id)))


def addresses(connection: Connection, crawl_id: int) -> dict[int, str]:
    query = select(urls.c.id, urls.c.url).select_from(_USED).distinct()
    return dict(connection.execute(query.where(fetches.c.crawl_id == crawl_id)).all())


def with_answers(connection: Connection, crawl_id: int) -> Iterable[Sequence[Any]]:
    """Each use by an original: the page, the resource, its kind, and any status and size."""
    pages = urls.alias()
    is_checked = (link_checks.c.crawl_id == crawl_id) & (link_checks.c.url_id == urls.c.id)
    query = (
        select(pages.c.url, urls.c.url, document_resources.c.kind, *link_checks.c["status", "size"])
        .select_from(_USED.join(pages, pages.c.id == fetches.c.url_id))
        .outerjoin(link_checks, is_checked)
        .where(fetches.c.crawl_id == crawl_id, fetches.c.duplicate_of_id.is_(None))
        .order_by(fetches.c.url_id, urls.c.url)
    )
    return connection.execute(query.execution_options(yield_per=10_000))
